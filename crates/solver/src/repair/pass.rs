//! The pass that repairs form. It comes first, and the correctors follow its pose in place of the ghost.

use std::{
    cell::{Ref, RefCell},
    rc::Rc,
};

use stillpoint_motion::Pose;

use super::Repair;
use crate::{Channel, Corrector, FrameInput, Goals, Step, Take, Telemetry};

#[derive(Clone)]
pub struct Repairing(Rc<Shared>);

struct Shared {
    take: Take,
    scratch: RefCell<Scratch>,
}

/// The frame that was asked for last. It depends on nothing but its number, so it is no state.
struct Scratch {
    frame: Option<u64>,
    source: Pose,
    character: Pose,
    moved_m: f64,
}

impl Repairing {
    /// `take` is a [`Repaired`](super::Repaired) one.
    pub fn new(take: Take) -> Self {
        let (source, character) = take.rest_poses();
        let scratch = RefCell::new(Scratch { frame: None, source, character, moved_m: 0.0 });
        Self(Rc::new(Shared { take, scratch }))
    }

    fn count_on(&self, frame: u64) -> usize {
        self.0.take.patches().count_on(frame.min(self.0.take.last_frame()))
    }

    /// What the repairs make of `ghost` on `frame`. None where they leave it alone.
    pub fn pose_on(&self, frame: u64, ghost: &Pose) -> Option<Ref<'_, Pose>> {
        let Shared { take, scratch } = &*self.0;
        if self.count_on(frame) == 0 {
            return None;
        }
        if scratch.borrow().frame != Some(frame) {
            let own = &mut *scratch.borrow_mut();
            take.pose(frame.min(take.last_frame()), None, &mut own.source, &mut own.character);
            let moves =
                ghost.positions().zip(own.character.positions()).map(|(a, b)| a.distance(b));
            (own.frame, own.moved_m) = (Some(frame), moves.fold(0.0, f64::max));
        }
        Some(Ref::map(scratch.borrow(), |own| &own.character))
            .filter(|pose| pose.unsound_node().is_none())
    }
}

/// The stack has already put its pose in the ghost's place, so all that is left is to report.
impl Corrector for Repairing {
    type State = ();

    fn name(&self) -> &'static str {
        Repair::PASS
    }

    fn channels(&self) -> Vec<Channel> {
        vec![Channel::new("active", ""), Channel::new("correction", "mm")]
    }

    fn init(&self, _: &FrameInput) {}

    fn advance(&self, (): &mut (), _: &FrameInput, _: &Goals, _: &Pose, _: Step) {}

    fn apply(&self, (): &(), input: &FrameInput, _: &Goals, _: &mut Pose, out: &mut Telemetry) {
        let count = self.count_on(input.frame);
        out.report(count as f64);
        out.report(if count > 0 { 1000.0 * self.0.scratch.borrow().moved_m } else { 0.0 });
    }
}
