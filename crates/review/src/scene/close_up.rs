//! A camera on one joint, as near as suits that joint.

use glam::DVec3;
use stillpoint_motion::{Limb, Role, math::horizontal};

use super::Framing;
use crate::{
    document::{Camera, Joint, Layer},
    session::Session,
};

/// How far off the camera is, for each metre that it must show round its target.
const DISTANCE_PER_REACH: f64 = 3.5;

/// How much to show round a joint, as a share of the figure's height.
fn reach_of(role: Role) -> f64 {
    use Role::*;
    match role {
        LeftHand | RightHand => 0.125,
        LeftFoot | RightFoot | LeftToes | RightToes => 0.14,
        Neck | Head | LeftEye | RightEye | Jaw => 0.15,
        LeftLowerArm | RightLowerArm | LeftShoulder | RightShoulder => 0.22,
        LeftUpperArm | RightUpperArm => 0.26,
        LeftLowerLeg | RightLowerLeg | LeftUpperLeg | RightUpperLeg => 0.33,
        Hips | Spine | Chest | UpperChest => 0.4,
        _finger => 0.07,
    }
}

impl Framing {
    /// On `node` as `layer` has it on the live frame, from a side on which the body does not hide it.
    pub(crate) fn close_up_in(&self, session: &Session, node: usize, layer: Layer) -> Camera {
        let (pose, roles) = (layer.of(session.player().layers()), &session.played().roles);
        let (target_m, role) = (pose.position(node), roles.role_of(node));
        let longest_bone_m = || {
            let ends = pose.skeleton().children(node).iter().copied();
            let ends = ends.chain(pose.skeleton().parent(node));
            ends.map(|end| pose.position(end).distance(target_m)).fold(0.0, f64::max)
        };
        let share =
            role.map_or_else(|| (1.5 * longest_bone_m() / self.size_m).clamp(0.1, 0.6), reach_of);
        let ahead = self.facing(session).normalize_or(DVec3::Z);
        let left = DVec3::Y.cross(ahead);
        let trunk = roles.get(Role::Chest).or(roles.get(Role::Hips));
        let to_eye = match role.and_then(|role| Joint::Role(role).limb()).zip(trunk) {
            // A knee bends, and a foot rolls, in a plane that is seen best from the side.
            Some(((Limb::Leg, side), _)) => 0.6 * ahead + side.sign() * left,
            // A hand may be anywhere, even behind the back.
            Some(((Limb::Arm, _), trunk)) => {
                0.6 * ahead + horizontal(target_m - pose.position(trunk)).normalize_or_zero()
            }
            None => ahead + 0.45 * left,
        };
        let yaw_deg = libm::atan2(to_eye.x, to_eye.z).to_degrees();
        Camera::following(target_m.into(), yaw_deg, 12.0, DISTANCE_PER_REACH * share * self.size_m)
    }
}
