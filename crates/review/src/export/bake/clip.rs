//! One clip of a bake: the frames that it has, and what is done to each.

use std::{cell::Cell, ops::Range};

use stillpoint_motion::Pose;

use super::{
    BakeOptions, Cycle, RootMotion, armature::Armature, cycle, root_motion::Travel, seam::Seam,
};
use crate::{
    document::{Failure, Finding, Layer, Origin},
    session::Session,
};

/// A seam shows if it is wider than this share of the cycle's own motion.
const WIDE_SEAM_SHARE: f64 = 0.5;
/// A seam or a slide below this goes unseen, on an adult.
const UNSEEN_M: f64 = 0.01;
/// A cycle with less than this share of the take's motion is only a pause in it.
const PAUSE_SHARE: f64 = 0.25;

pub(super) struct Clip<'a> {
    session: &'a Session,
    armature: &'a Armature,
    pub(super) frames: Range<u64>,
    seam: Option<Seam>,
    travel: Option<Travel<'a>>,
    pub(super) cycle: Option<Cycle>,
    pub(super) warnings: Vec<String>,
    /// The first frame and node that could not be evaluated.
    unsound: Cell<Option<(u64, usize)>>,
}

impl<'a> Clip<'a> {
    /// With its frames as they are asked for. None is played yet.
    pub(super) fn of(
        session: &'a Session,
        armature: &'a Armature,
        options: &BakeOptions,
    ) -> Result<Self, Failure> {
        let (end, moves_from) = (session.last_frame(), session.first_true_frame());
        let [mut first, last] =
            options.frames.unwrap_or([if options.skips_t_pose { moves_from } else { 0 }, end]);
        if last > end {
            return Err(Failure::FrameOutOfRange { frame: last, first: 0, last: end });
        }
        let mut warnings = Vec::new();
        match first < moves_from && moves_from <= last {
            true if options.loops => first = moves_from,
            true => warnings.push(format!(
                "it starts with a T-pose or another pose that is no part of the motion. --frames {moves_from}..{last} leaves that out"
            )),
            false => {}
        }
        let (frames, unsound) = (first..last + 1, Cell::new(None));
        Ok(Self {
            session,
            armature,
            frames,
            seam: None,
            travel: None,
            cycle: None,
            warnings,
            unsound,
        })
    }

    pub(super) fn count(&self) -> u64 {
        self.frames.end - self.frames.start
    }

    /// Trims it to its best cycle, and closes that.
    pub(super) fn make_loop(&mut self) -> Result<(), Failure> {
        let (session, armature, count) = (self.session, self.armature, self.count());
        let (fewest, most) = (cycle::FEWEST_FRAMES, cycle::MOST_FRAMES);
        if !(fewest..=most).contains(&count) {
            return Err(Failure::CannotLoop { count, fewest, most });
        }
        let major = session.played().roles.iter().filter(|(role, _)| role.is_major());
        let joints = match session.body() {
            Some(_) => major.map(|(_, node)| node).collect(),
            None => [&armature.figure[..], &[armature.hips]].concat(),
        };
        let found = cycle::find(&|visit| self.play(visit), armature, &joints, session.rate);
        let [first, last] = [found.first, found.last].map(|at| self.frames.start + at as u64);
        self.frames = first..last + 1;
        let seam = Seam::of(session, self.frames.clone(), &|visit| self.play(visit), armature);
        let (seam_m, slide_m) = (found.seam_m, seam.slide_m(&|visit| self.play(visit)));
        let (seam_cm, slide_cm) = (100.0 * seam_m, 100.0 * slide_m);

        let ([spread_m, whole_m], unseen_m) = (found.spreads_m, UNSEEN_M * armature.size);
        let widest_m =
            (WIDE_SEAM_SHARE * spread_m).clamp(unseen_m, cycle::WIDE_SEAM_M * armature.size);
        let doubt = if seam_m > widest_m {
            Some(format!(
                "ends {seam_cm:.1} cm from how it starts, so closing it changes the motion"
            ))
        } else if spread_m < PAUSE_SHARE * whole_m && whole_m > unseen_m {
            Some("is only a pause in the motion".into())
        } else {
            (slide_m > unseen_m)
                .then(|| format!("closes only if a planted hand or foot slides {slide_cm:.1} cm"))
        };
        self.warnings.extend(doubt.map(|doubt| {
            format!("it has no good cycle. The best, frames {first}..{last}, {doubt}. Try other --frames")
        }));
        let (travel_m, turn_deg) = (seam.travel_m, seam.lap.heading.to_degrees());
        (self.seam, self.cycle) =
            (Some(seam), Some(Cycle { seam_cm, slide_cm, travel_m, turn_deg }));
        Ok(())
    }

    /// It must come after [`Self::make_loop`].
    pub(super) fn move_root(&mut self, way: RootMotion) {
        let (lap, is_in_place) =
            (self.seam.as_ref().map(|seam| seam.lap), way == RootMotion::InPlace);
        if way != RootMotion::Keep {
            let travel = Travel::of(
                &|visit| self.play(visit),
                self.armature,
                self.session.rate,
                lap,
                is_in_place,
            );
            self.travel = Some(travel);
        }
    }

    /// Visits each pose, with all that has been done to it so far.
    pub(super) fn play(&self, visit: &mut dyn FnMut(&Pose)) {
        let mut pose = self.armature.rest.clone();
        self.session.player().replay(
            self.frames.start..=self.frames.end - 1,
            |frame, layers, _| {
                if let Some(node) = layers.solved.unsound_node() {
                    self.unsound.set(self.unsound.get().or(Some((frame, node))));
                    // The file is thrown away, but its writer must still be given sound numbers.
                    return visit(&self.armature.rest);
                }
                let at = (frame - self.frames.start) as usize;
                self.armature.copy(&layers.solved, &mut pose);
                self.seam.iter().for_each(|seam| seam.close(at, &mut pose));
                self.travel.iter().for_each(|travel| travel.apply(at, &mut pose));
                visit(&pose);
            },
        );
    }

    /// Refuses where a frame that was played could not be evaluated.
    pub(super) fn check_was_sound(&self) -> Result<(), Failure> {
        let refusal =
            |(frame, node)| self.session.actor().unsound(self.session.played(), frame, node);
        self.unsound.get().map(refusal).map_or(Ok(()), Err)
    }

    /// Names the findings in its frames that the solver has caused. It scans the take.
    pub(super) fn solver_warning(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        self.session.player().correctors().next()?;
        let scan = crate::diagnose::scan(self.session, Layer::Solved);
        let is_caused = |own: &&Finding| {
            matches!(own.origin, Origin::Solver(_) | Origin::Unclear)
                && own.start.0 < self.frames.end
                && own.end.0 >= self.frames.start
                && !(self.seam.is_some() && own.check.id() == "loop-seam")
        };
        let caused = Vec::from_iter(scan.failures().into_iter().filter(is_caused));
        let named = caused
            .iter()
            .take(MOST_NAMED)
            .map(|own| format!("{} ({}): {}", own.check, own.origin, own.summary));
        let count = match caused.len() {
            0 => return None,
            1 => "1 finding".into(),
            count => format!("{count} findings"),
        };
        Some(format!(
            "it has {count} that the solver caused, which `fix` may remove. {}",
            Vec::from_iter(named).join("; ")
        ))
    }
}
