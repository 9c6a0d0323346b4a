use glam::{DQuat, DVec3, dvec3};

use super::{Body, Limb, Role, Side};
use crate::Pose;

/// The palm of one hand.
#[derive(Clone, Copy, Debug)]
pub struct Palm {
    hand: usize,
    joint_from_body: DQuat,
    /// From the wrist to the middle of the palm's surface, in the T-pose.
    pub offset_m: DVec3,
}

impl Palm {
    /// How the hand is turned from the T-pose, in which its back faces +Y and its thumb +Z.
    #[inline]
    pub fn turn(&self, pose: &Pose) -> DQuat {
        pose.rotation(self.hand) * self.joint_from_body
    }

    /// The hand joint's rotation for a given [`Self::turn`].
    #[inline]
    pub fn rotation_for(&self, turn: DQuat) -> DQuat {
        turn * self.joint_from_body.conjugate()
    }

    #[inline]
    pub fn position(&self, pose: &Pose) -> DVec3 {
        pose.position(self.hand) + self.turn(pose) * self.offset_m
    }
}

/// 1 for an adult's arms, which on a stylised body need not be in proportion to the legs.
pub(super) fn arm_size(body: &Body) -> f64 {
    body.roles()
        .bones(Limb::Arm, Side::Left, body.t_pose())
        .iter()
        .map(|bone| bone.length())
        .sum::<f64>()
        / 0.53
}

impl Body {
    /// Only where the body has that hand.
    pub fn palm(&self, side: Side) -> Option<Palm> {
        let role = side.of(Role::LeftHand);
        let offset_m = dvec3(0.075 * side.sign(), -0.016, 0.0) * arm_size(self);
        Some(Palm {
            hand: self.roles().get(role)?,
            joint_from_body: self.joint_from_body(role),
            offset_m,
        })
    }
}
