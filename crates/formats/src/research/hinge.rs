//! Finds how a thigh or an upper arm is rolled about its bone, from the way that its limb bends.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Limb,
    math::{Turn, angle_about, horizontal, smoothstep},
};

/// The sine of the bend by which a limb that is not bowed shows its plane clearly.
const CLEAR_BEND: f64 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Hinge {
    joints: [usize; 3],
    /// Where the middle goes in the T-pose when it bends.
    bends: DVec3,
    /// The sine of a bend to the side that the limb has even when it is straight. SMPL's legs are bowed.
    bow: f64,
    /// The toes, and how far they are turned out from the knee's way at rest.
    toes: Option<(usize, f64)>,
}

impl Hinge {
    /// `offsets` are those of a build.
    pub(super) fn new(
        limb: Limb,
        joints: [usize; 3],
        toes: Option<usize>,
        offsets: &[DVec3],
    ) -> Self {
        let bends = if limb == Limb::Leg { DVec3::Z } else { DVec3::NEG_Z };
        let [upper, lower] = [1, 2].map(|bone| offsets[joints[bone]].normalize());
        let turned_out = |toes: usize| angle_about(DVec3::NEG_Y, bends, horizontal(offsets[toes]));
        let bow = -lower.dot(upper.cross(bends));
        Self { joints, bends, bow, toes: toes.map(|toes| (toes, turned_out(toes))) }
    }

    pub(super) fn middle(self) -> usize {
        self.joints[1]
    }

    /// `turn`, which points the upper bone the right way, with the roll that the joints `at` these places show.
    pub(super) fn rolled(self, turn: DQuat, at: &[DVec3]) -> DQuat {
        let [start, middle, end] = self.joints.map(|joint| at[joint]);
        let (axis, lower) =
            ((middle - start).normalize_or(DVec3::Y), (end - middle).normalize_or_zero());
        let roll_to = |way: DVec3| angle_about(axis, turn * self.bends, way);
        // A straight leg shows no plane, but its knee faces about where its toes do.
        let guess = self.toes.map_or(0.0, |(toes, turned_out)| {
            let way = (at[toes] - end).normalize_or_zero().reject_from_normalized(lower);
            believed(roll_to(way) - turned_out) * smoothstep(way.length() / 0.6)
        });
        let out = -lower.reject_from_normalized(axis);
        let bend = (out.length_squared() - self.bow * self.bow).max(0.0).sqrt();
        let seen = roll_to(out) - libm::atan2(self.bow, bend);
        // An elbow may be a little past straight, so a slight bend cannot prove a large roll.
        let least = 0.03 + 0.5 * self.bow.abs() + 0.08 * seen * seen;
        let trust = smoothstep((bend - least.min(0.5)) / CLEAR_BEND);
        DQuat::about(axis, guess + (believed(seen) - guess) * trust) * turn
    }
}

/// A limb that seems to bend backward is not rolled over.
fn believed(roll: f64) -> f64 {
    roll * smoothstep(3.0 - roll.abs())
}
