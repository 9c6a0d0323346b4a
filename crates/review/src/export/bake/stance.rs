//! Where a body stands on the floor and which way it faces, and moving a node in the world.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};
use stillpoint_motion::{Pose, Transform, math::Turn};

/// Less than this is rounding, in metres or as a share.
pub(super) const ROUNDING: f64 = 1e-9;

/// A turn about the vertical, and then a move over the floor.
#[derive(Clone, Copy, Default)]
pub(super) struct Stance {
    pub(super) place_m: DVec3,
    /// In radians to the left of +Z. It may count whole turns.
    pub(super) heading: f64,
}

impl Stance {
    pub(super) fn turn(self) -> DQuat {
        DQuat::about_y(self.heading)
    }

    pub(super) fn to_affine(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.turn(), self.place_m)
    }

    /// `other`, turned and moved by this.
    pub(super) fn carry(self, other: Self) -> Self {
        Self {
            place_m: self.place_m + self.turn() * other.place_m,
            heading: self.heading + other.heading,
        }
    }

    pub(super) fn inverse(self) -> Self {
        Self { place_m: self.turn().conjugate() * -self.place_m, heading: -self.heading }
    }
}

/// `angle`, give or take whole turns, as near to `other` as it comes.
pub(super) fn angle_near(angle: f64, other: f64) -> f64 {
    angle + ((other - angle) / TAU).round() * TAU
}

/// Unlike [`Pose::rotation`], this is true under a mirrored parent too.
pub(super) fn world_of(pose: &Pose, node: usize) -> Transform {
    Transform::from_affine(pose.world_from_node(node))
}

/// Gives `node` a matrix in the world, as nearly as a transform with no shear can.
pub(super) fn put(pose: &mut Pose, node: usize, world_from_node: DAffine3) {
    if pose.world_from_node(node).abs_diff_eq(world_from_node, ROUNDING) {
        return;
    }
    let local = Transform::from_affine(pose.world_from_parent(node).0.inverse() * world_from_node);
    // Under a parent of zero scale nothing can move it.
    if local.to_affine().is_finite() {
        pose.edit_locals(|locals| {
            let scale = locals[node].scale;
            // Or a scale that never changes would get keys.
            let is_same = local.scale.abs_diff_eq(scale, 1e-5 * scale.length());
            locals[node] = Transform { scale: if is_same { scale } else { local.scale }, ..local };
        });
    }
}
