//! Raises a character that stands on its hands.
//!
//! Height is scaled by the legs. Upside down, a body with short legs and a long trunk would have its arms and its head in the floor.

use crate::{Body, Limb, Pose, Role, Side, math::smoothstep};

/// An adult whose lowest hip, knee or ankle is at the first height rests on it, and by the second does not at all.
const ALOFT_M: [f64; 2] = [0.2, 0.7];
/// The lift sets in over this share of the arm.
const ONSET: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Handstand {
    /// The source's hips, knees and ankles.
    legs: Vec<usize>,
    source_size: f64,
    /// Of the source and of the target: the shoulders, and the length of an arm.
    arms: [([usize; 2], f64); 2],
}

fn arms_of(body: &Body) -> ([usize; 2], f64) {
    let (roles, pose) = (body.roles(), body.t_pose());
    let shoulders = Side::BOTH.map(|side| roles.core(side.of(Role::LeftUpperArm)));
    (shoulders, pose.position(shoulders[0]).distance(body.limb_end(Limb::Arm, Side::Left, pose)))
}

impl Handstand {
    pub(super) fn new(source: &Body, target: &Body) -> Self {
        let legs = Side::BOTH.into_iter().flat_map(|side| Limb::Leg.roles(side));
        Self {
            legs: legs.filter_map(|role| source.roles().get(role)).collect(),
            source_size: source.size(),
            arms: [source, target].map(arms_of),
        }
    }

    /// How far the target must rise for its shoulders to be as high, in arms, as the source's.
    pub(super) fn lift_m(&self, source: &Pose, target: &Pose) -> f64 {
        let [(theirs, their_arm_m), (own, arm_m)] = self.arms;
        let lowest_m = |pose: &Pose, nodes: &[usize]| {
            nodes.iter().map(|&node| pose.position(node).y).fold(f64::MAX, f64::min)
        };
        let legs_m = lowest_m(source, &self.legs) / self.source_size;
        let aloft = smoothstep((legs_m - ALOFT_M[0]) / (ALOFT_M[1] - ALOFT_M[0]));
        if aloft == 0.0 || !target.is_in_focus(own[0]) || !(arm_m / their_arm_m).is_normal() {
            return 0.0;
        }
        let wanted_m = (lowest_m(source, &theirs) / their_arm_m).min(1.0) * arm_m;
        let short_m = wanted_m - lowest_m(target, &own);
        aloft * short_m.max(0.0) * smoothstep(short_m / (ONSET * arm_m))
    }
}
