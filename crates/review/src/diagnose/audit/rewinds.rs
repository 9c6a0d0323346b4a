//! Jumps as a player with no record of the run must: the base stages go ahead at once, and all then play on.

use super::{Auditor, Rewind, gap};
use crate::{
    document::Failure,
    session::{Plan, Probe, Request},
};

const REWINDS_S: [f64; 5] = [0.0, 0.5, 1.5, 5.0, 15.0];
/// The shares of the take at which it jumps in.
const STARTS: [f64; 4] = [0.13, 0.31, 0.47, 0.71];
/// A pose that is this near to playback's is true.
const TRUE_M: f64 = 0.001;
/// A time that is summed in other steps rounds otherwise, so what starts at it may be a frame early or late.
const MOST_BLIP_FRAMES: usize = 2;

/// For each frame after a jump: how many frames after, and its gap from playback.
type Gaps = Vec<(u64, f64)>;

pub(super) struct Rewinds {
    pub(super) horizon: Vec<Rewind>,
    /// The shortest that is always enough.
    pub(super) needed_s: Option<f64>,
    /// The first stage with which that much is needed.
    pub(super) stage: Option<&'static str>,
}

/// How many frames pass until all are true. The most that there is where they never are.
fn frames_needed(gaps: &Gaps) -> u64 {
    match gaps.iter().rposition(|(_, gap_m)| *gap_m > TRUE_M) {
        None if !gaps.is_empty() => 0,
        last => last.and_then(|last| gaps.get(last + 1)).map_or(u64::MAX, |(after, _)| *after),
    }
}

fn gaps(straight: &Probe, run: Result<Probe, Failure>, to: u64) -> Result<Gaps, Failure> {
    match run {
        Ok(run) if run.header.stop.is_none() => {
            let gaps = gap::between(straight, &run).map(|(frame, gap)| (frame - to, gap.shown_m()));
            let mut gaps = Vec::from_iter(gaps);
            let is_untrue = |(_, gap_m): &(u64, f64)| *gap_m > TRUE_M;
            for blip in gaps.chunk_by_mut(|a, b| is_untrue(a) == is_untrue(b)).skip(1) {
                if is_untrue(&blip[0]) && blip.len() <= MOST_BLIP_FRAMES {
                    blip.iter_mut().for_each(|(_, gap_m)| *gap_m = 0.0);
                }
            }
            Ok(gaps)
        }
        // One that a jump breaks never comes true.
        Ok(_) | Err(Failure::RunStopped(_)) => Ok(Vec::new()),
        Err(other) => Err(other),
    }
}

impl Auditor<'_> {
    pub(super) fn rewinds(&self, straight: &Probe) -> Result<Rewinds, Failure> {
        let starts = STARTS.map(|share| (share * self.last_frame as f64) as u64);
        let starts = Vec::from_iter(starts.into_iter().filter(|&start| start > 1));
        let jumps = [0, 1].map(|halves| starts.iter().map(move |&to| [halves * to / 2, to]));
        let jumps = Vec::from_iter(jumps.into_iter().flatten());
        let runs = self.probe(&Vec::from_iter(jumps.iter().map(|&jump| self.jumping(jump))));
        let all = runs.into_iter().zip(&jumps).map(|(run, [_, to])| gaps(straight, run, *to));
        let (all, rate) = (all.collect::<Result<Vec<_>, _>>()?, self.session.rate);
        let (fresh, held) = all.split_at(starts.len());
        let rewind = |rewind_seconds: f64| {
            let worst = |runs: &[Gaps]| {
                let later = runs
                    .iter()
                    .flatten()
                    .filter(|(after, _)| *after >= rate.frames_in(rewind_seconds));
                later.map(|(_, gap_m)| *gap_m).fold(0.0, f64::max)
            };
            let (fresh_gap_m, held_gap_m) = (worst(fresh), worst(held));
            Rewind {
                rewind_seconds,
                worst_gap_m: fresh_gap_m.max(held_gap_m),
                fresh_gap_m,
                held_gap_m,
            }
        };
        let (needed, jump) = all.iter().map(frames_needed).zip(jumps).max().unwrap_or_default();
        Ok(Rewinds {
            horizon: REWINDS_S.map(rewind).into(),
            needed_s: (needed < u64::MAX).then(|| rate.seconds_at(needed)),
            stage: if needed > 0 { self.slowest_stage(jump, needed) } else { None },
        })
    }

    fn jumping(&self, [from, to]: [u64; 2]) -> Request {
        let mut plan = Plan::start(false);
        (0..from).for_each(|_| plan.step(1, false));
        plan.jump(to - from);
        self.play(&mut plan, [to, self.last_frame], 1);
        self.module.request(plan)
    }

    /// Adds one stage at a time, until `jump` takes most of the frames that are `needed` with them all.
    fn slowest_stage(&self, jump: [u64; 2], needed: u64) -> Option<&'static str> {
        let stages = self.stages_in_turn();
        let mut requests = [self.module.request(self.straight(1)), self.jumping(jump)];
        requests.iter_mut().for_each(|own| own.stages = self.all_off());
        let (last, earlier) = stages.split_last()?;
        let is_slow = |stage: &&&'static str| {
            requests.iter_mut().for_each(|own| _ = own.stages.insert(stage.to_string(), true));
            let mut runs = self.probe(&requests).into_iter();
            let straight = runs.next().and_then(Result::ok).filter(|own| own.header.stop.is_none());
            let own = straight
                .zip(runs.next())
                .and_then(|(straight, run)| gaps(&straight, run, jump[1]).ok());
            own.is_some_and(|own| frames_needed(&own) >= needed - needed / 4)
        };
        Some(earlier.iter().find(is_slow).unwrap_or(last))
    }
}
