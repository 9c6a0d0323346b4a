use std::cell::Cell;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::Pose;
use stillpoint_review::Audit;
use stillpoint_solver::{Corrector, FrameInput, Goals, Step, Telemetry};

use crate::open;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    DriftsWhenFrozen,
    HidesState,
    SkipsStateWhenSaved,
}

/// Raises the body a little more on each step, and keeps count in the wrong place.
struct Rise {
    fault: Fault,
    hidden: Cell<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Unsaved {
    #[serde(skip)]
    steps: f64,
}

impl Corrector for Rise {
    type State = Unsaved;

    fn name(&self) -> &'static str {
        "rise"
    }

    fn init(&self, _: &FrameInput) -> Unsaved {
        Unsaved::default()
    }

    fn advance(&self, state: &mut Unsaved, _: &FrameInput, _: &Goals, _: &Pose, _: Step) {
        self.hidden.set(self.hidden.get() + f64::from(self.fault == Fault::HidesState));
        state.steps += f64::from(self.fault == Fault::SkipsStateWhenSaved);
    }

    fn apply(
        &self,
        state: &Unsaved,
        _: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        _: &mut Telemetry,
    ) {
        self.hidden.set(self.hidden.get() + f64::from(self.fault == Fault::DriftsWhenFrozen));
        pose.set_position(
            0,
            pose.position(0) + DVec3::Y * 1e-6 * (self.hidden.get() + state.steps),
        );
    }
}

/// The correctors that fail when frozen, those that fail from a checkpoint, and the whole audit.
fn audited(fault: Fault) -> (Vec<&'static str>, Vec<&'static str>, Audit) {
    let mut player = open("walk.bvh", &[]).into_player();
    player.push(Rise { fault, hidden: Cell::new(0.0) });
    let audit = player.audit().unwrap();
    let [frozen, restored] = [&audit.frozen, &audit.checkpoints].map(|checks| {
        checks.iter().filter(|check| !check.ok).map(|check| check.corrector).collect()
    });
    assert!(!audit.passed());
    (frozen, restored, audit)
}

#[test]
fn catches_a_corrector_that_drifts_when_frozen() {
    assert_eq!(audited(Fault::DriftsWhenFrozen).0, ["rise"]);
}

#[test]
fn catches_state_that_is_hidden_or_not_saved() {
    let (frozen, restored, audit) = audited(Fault::HidesState);
    assert_eq!((frozen, restored), (vec![], vec!["rise"]));
    assert!(audit.seeks.mismatches > 0);
    assert_eq!(audited(Fault::SkipsStateWhenSaved).1, ["rise"]);
}

#[test]
fn the_demo_passes_and_its_long_grip_outlasts_a_short_rewind() {
    let audit = open("demo", &[]).into_player().audit().unwrap();
    assert!(audit.passed() && audit.frozen.len() == 6);
    let gaps_m: Vec<f64> = audit.horizon.iter().map(|row| row.worst_gap_m).collect();
    assert!(gaps_m[2] > 0.05 && gaps_m[4] < gaps_m[2] / 5.0, "{gaps_m:?}");
}
