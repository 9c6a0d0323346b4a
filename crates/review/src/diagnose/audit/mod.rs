//! What is wrong with a module's own time: how it takes a pause, another rate and a jump.
//!
//! Stillpoint never does those things to it. Its own player does.

mod gap;
mod pauses;
mod rates;
mod rewinds;
mod words;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::Sorting;

use self::gap::Gap;
use crate::{
    document::Failure,
    session::{ALL_STAGES, Module, Plan, Probe, Reads, Request, Session},
};

/// Of a longer take, this many stretches of frames are compared.
const STRETCHES: u64 = 24;
const STRETCH_FRAMES: u64 = 150;
/// The host's name for the timers and animation frames that run between frames.
const TIMERS: &str = "(timers)";

/// It has the fields of the audit of Stillpoint's own correctors, and more.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModuleAudit {
    /// Whether each stage holds still through 30 steps of dt = 0.
    pub frozen: Vec<StageCheck>,
    /// Whether it then goes on as if there had been no pause.
    pub checkpoints: Vec<StageCheck>,
    /// Whether it gives the same poses at half the rate. It has no bearing on passing.
    pub frame_rate: Vec<StageCheck>,
    /// It has no bearing on passing.
    pub reads: Vec<StageReads>,
    /// The frames of a second run, against those of the first.
    pub seeks: Agreement,
    /// How far a run with other random numbers is from this one.
    pub other_seed_gap_m: f64,
    /// It has no bearing on passing.
    pub horizon: Vec<Rewind>,
    /// The shortest rewind that always gives a true pose. None where only playing from the start does.
    pub rewind_needed_s: Option<f64>,
    /// The stage that takes the longest to come true after a jump.
    pub rewind_needed_by: Option<&'static str>,
    /// All of that, in sentences.
    pub summary: Vec<String>,
    pub passed: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StageCheck {
    /// The stage's name.
    pub corrector: &'static str,
    pub ok: bool,
    /// The frame on which it was worst.
    pub frame: Option<u64>,
    #[serde(flatten)]
    gap: Gap,
    /// Whether it gave NaN or an infinity.
    pub nan: bool,
    /// Why its run ended early, or could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// False where it cannot run without a stage that had to be left out. It is then `ok` too.
    pub tested: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct StageReads {
    corrector: &'static str,
    #[serde(flatten)]
    reads: Reads,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Agreement {
    tried: usize,
    mismatches: usize,
}

/// The worst gap of any object from playback, after a jump that is followed by only this much playing.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rewind {
    rewind_seconds: f64,
    /// The larger of the two below.
    worst_gap_m: f64,
    /// In an instance that was made for the jump.
    fresh_gap_m: f64,
    /// In one that has been playing an earlier part.
    held_gap_m: f64,
}

impl StageCheck {
    fn of(stage: &'static str, frame: Option<u64>, gap: Gap) -> Self {
        let ok = !gap.is_seen();
        Self {
            corrector: stage,
            ok,
            frame: frame.filter(|_| !ok),
            gap,
            nan: false,
            error: None,
            tested: true,
        }
    }

    fn untested(stage: &'static str, error: String) -> Self {
        Self { error: Some(error), tested: false, ..Self::of(stage, None, Gap::default()) }
    }
}

struct Auditor<'a> {
    session: &'a Session,
    module: &'a Module,
    last_frame: u64,
    has_timers: bool,
}

impl Auditor<'_> {
    /// Whether the pose of `frame` is compared.
    fn is_kept(&self, frame: u64) -> bool {
        frame % STRETCH_FRAMES.max(self.last_frame.div_ceil(STRETCHES)) < STRETCH_FRAMES
    }

    /// Steps of `stride` frames, from the frame after `from` to `to`.
    fn play(&self, plan: &mut Plan, [from, to]: [u64; 2], stride: u64) {
        let frames = (from + stride..=to).step_by(stride as usize);
        frames.for_each(|frame| plan.step(stride, self.is_kept(frame)));
    }

    fn straight(&self, stride: u64) -> Plan {
        let mut plan = Plan::start(true);
        self.play(&mut plan, [0, self.last_frame], stride);
        plan
    }

    fn probe(&self, requests: &[Request]) -> Vec<Result<Probe, Failure>> {
        self.session.probe(self.module, requests)
    }

    /// Those that are on, the base stages first.
    fn stages_in_turn(&self) -> Vec<&'static str> {
        let mut stages = Vec::from_iter(self.module.stages.iter().filter(|stage| stage.enabled));
        stages.order_by_key(|stage| !stage.base);
        stages.iter().map(|stage| stage.name).collect()
    }

    fn all_off(&self) -> BTreeMap<String, bool> {
        self.stages_in_turn()
            .into_iter()
            .chain([ALL_STAGES])
            .map(|name| (name.into(), false))
            .collect()
    }

    /// Adds one stage at a time, and has `judge` hold a run by `plan` against straight playback.
    ///
    /// So that no other is blamed for a stage that fails, that is mended from then on if `can_mend` it, and else left out.
    fn by_stage(
        &self,
        plan: &Plan,
        can_mend: impl Fn(&str) -> bool,
        judge: impl Fn(&'static str, &Probe, &Probe) -> StageCheck,
    ) -> Vec<StageCheck> {
        let mut straight = self.module.request(self.straight(1));
        straight.stages = self.all_off();
        let (mut checks, mut mended) = (BTreeMap::<_, StageCheck>::new(), Vec::new());
        let stages = Vec::from_iter(self.timers().into_iter().chain(self.stages_in_turn()));
        // One that needs a later stage gets a second turn.
        for &stage in stages.iter().chain(&stages) {
            if checks.get(stage).is_some_and(|check| check.tested) {
                continue;
            }
            straight.stages.insert(stage.into(), true);
            let mut other = straight.clone();
            (other.plan, other.mended) = (plan.clone(), mended.clone());
            let runs = self.probe(&[straight.clone(), other.clone()]);
            let mut check = match &runs[..] {
                [Ok(Probe { header, .. }), _] if header.stop.is_some() => StageCheck::untested(
                    stage,
                    header.stop.iter().map(|stop| stop.in_words()).collect(),
                ),
                [Ok(straight), Ok(other)] => judge(stage, straight, other),
                runs => StageCheck::untested(
                    stage,
                    runs.iter()
                        .find_map(|run| Some(run.as_ref().err()?.to_string()))
                        .unwrap_or_default(),
                ),
            };
            if let (false, Ok(usual)) = (check.ok, &runs[0]) {
                // A pass that only works out a value shows its fault through the one that uses it.
                let passes = self.module.stages.iter().filter(|own| !own.base).map(|own| own.name);
                let is_sound = |own: &&str| checks.get(own).is_some_and(|own| own.ok && own.tested);
                let feeders = Vec::from_iter(passes.filter(is_sound));
                let with_mended = |&feeder: &&'static str| {
                    let mut request = other.clone();
                    request.mended.push(feeder);
                    request
                };
                let runs = self.probe(&Vec::from_iter(feeders.iter().map(with_mended)));
                let mut cures =
                    runs.iter().map(|run| Some(judge(stage, usual, run.as_ref().ok()?)));
                let found = feeders
                    .iter()
                    .find_map(|feeder| Some((*feeder, cures.next()??)).filter(|(_, own)| own.ok));
                if let Some((feeder, cured)) = found {
                    checks.insert(
                        feeder,
                        StageCheck { corrector: feeder, ..std::mem::replace(&mut check, cured) },
                    );
                    mended.push(feeder);
                }
            }
            let is_mended = !check.ok && can_mend(stage);
            mended.extend(is_mended.then_some(stage));
            straight.stages.insert(stage.into(), check.tested && (check.ok || is_mended));
            checks.insert(stage, check);
        }
        let in_order = self.module.stages.iter().map(|stage| stage.name);
        in_order.chain([TIMERS]).filter_map(|stage| checks.remove(stage)).collect()
    }

    /// What runs between frames is tried as a stage, before all others.
    fn timers(&self) -> Option<&'static str> {
        self.has_timers.then_some(TIMERS)
    }
}

/// None unless the chosen actor plays a module.
pub(crate) fn audit(session: &Session) -> Option<Result<ModuleAudit, Failure>> {
    let auditor = Auditor {
        session,
        module: session.actor().module.as_ref()?,
        last_frame: session.last_frame(),
        has_timers: false,
    };
    Some(
        auditor
            .module
            .check_is_whole()
            .and_then(|()| auditor.audit().map_err(|cause| cause.of(session.setup().take_name()))),
    )
}

impl Auditor<'_> {
    fn audit(mut self) -> Result<ModuleAudit, Failure> {
        let mut requests = [(); 3].map(|()| self.module.request(self.straight(1)));
        (requests[1].attempt, requests[2].seed) = (1, 1);
        let runs = self.probe(&requests).into_iter().collect::<Result<Vec<_>, _>>()?;
        let [first, second, reseeded] = &runs[..] else { return Err(Failure::BadTape) };
        self.has_timers = first.header.reads.get(TIMERS).is_some_and(|reads| reads.clock > 0);
        let ([mut frozen, mut checkpoints], mut frame_rate) = (self.pauses(), self.rates());
        let mut parts = [&mut frozen, &mut checkpoints, &mut frame_rate];
        if self.has_timers && parts.iter().all(|part| part.last().is_some_and(|timers| timers.ok)) {
            parts.iter_mut().for_each(|part| _ = part.pop());
        }
        let differences = Vec::from_iter(gap::between(first, second).map(|(_, gap)| gap));
        let mismatches = differences.iter().filter(|gap| !gap.is_nothing()).count();
        let reads = frozen.iter().map(|check| StageReads {
            corrector: check.corrector,
            reads: first.header.reads.get(check.corrector).copied().unwrap_or_default(),
        });
        let rewinds = self.rewinds(first)?;
        let mut audit = ModuleAudit {
            passed: mismatches == 0 && frozen.iter().chain(&checkpoints).all(|check| check.ok),
            reads: reads.collect(),
            seeks: Agreement { tried: differences.len(), mismatches },
            other_seed_gap_m: gap::between(first, reseeded)
                .map(|(_, gap)| gap.shown_m())
                .fold(0.0, f64::max),
            summary: Vec::new(),
            frozen,
            checkpoints,
            frame_rate,
            horizon: rewinds.horizon,
            rewind_needed_s: rewinds.needed_s,
            rewind_needed_by: rewinds.stage,
        };
        audit.summary = words::summary(&audit, self.session.rate);
        Ok(audit)
    }
}
