//! Proportions of our own, for files that give none: an adult, in round figures.
//!
//! Skeletons differ in where they put a joint within the body. SMPL's head joint lies low and ahead of its neck,
//! for one, so the same positions mean another pose on it than on a rig with a straight back.

use glam::DVec3;
use stillpoint_motion::{
    Role::{self, *},
    Side,
};

use super::layouts::Layout;

/// Where a skeleton puts its joints.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Build {
    /// As SMPL and SMPL-H do.
    Smpl,
    SmplX,
    /// One above the other along the back.
    Straight,
}

impl Build {
    /// Where the pelvis is while an SMPL take's `trans` is zero.
    pub(super) fn rest_pelvis_m(self) -> DVec3 {
        DVec3::from(if self == Self::SmplX { [0.0, -0.35, 0.01] } else { [0.0, -0.23, 0.03] })
    }

    /// From its parent to the joint in `role`, in centimetres, in a T-pose that faces +Z. A side's are the left ones.
    fn offset_cm(self, role: Role) -> [f64; 3] {
        match (self, role) {
            (Self::Straight, Spine | Chest | UpperChest | Neck | Head) => [0.0, 12.0, 0.0],
            (Self::Straight, LeftUpperLeg) => [9.0, -4.0, 0.0],
            (Self::Straight, LeftLowerLeg | LeftFoot) => [0.0, -41.0, 0.0],
            (Self::Straight, LeftLowerArm | LeftHand) => [26.0, 0.0, 0.0],
            (Self::Straight, LeftToes) => [0.0, -6.0, 13.0],
            (Self::Straight, LeftShoulder) => [5.0, 12.0, 0.0],
            (Self::Straight, LeftUpperArm) => [14.0, 0.0, 0.0],

            (Self::SmplX, Spine) => [0.0, 11.0, -2.5],
            (Self::SmplX, Chest) => [0.0, 14.0, -0.5],
            (Self::SmplX, UpperChest) => [0.0, 5.5, 2.5],
            (Self::SmplX, Neck) => [0.0, 17.0, -3.0],
            (Self::SmplX, Head) => [0.0, 16.5, 2.5],
            (Self::SmplX, LeftUpperLeg) => [5.5, -10.0, -2.5],
            (Self::SmplX, LeftLowerLeg) => [5.0, -39.0, -1.0],
            (Self::SmplX, LeftFoot) => [-3.0, -42.0, -2.5],
            (Self::SmplX, LeftShoulder) => [4.5, 8.5, -1.0],
            (Self::SmplX, LeftUpperArm) => [11.5, 5.5, -1.0],
            (Self::SmplX, LeftLowerArm) => [26.5, -5.0, -3.0],
            (Self::SmplX, LeftHand) => [26.0, 1.0, -1.0],

            (_, Spine) => [0.0, 12.0, -3.0],
            (_, Chest) => [0.0, 14.0, 2.0],
            (_, UpperChest) => [0.0, 5.5, 1.0],
            (_, Neck) => [0.0, 21.0, -3.5],
            (_, Head) => [0.0, 8.5, 5.0],
            (_, Jaw) => [0.0, -1.0, 1.0],
            (_, LeftEye) => [3.0, 4.0, 6.5],
            (_, RightEye) => [-3.0, 4.0, 6.5],
            (_, LeftUpperLeg) => [6.5, -9.0, -1.0],
            (_, LeftLowerLeg) => [4.0, -38.0, 0.0],
            (_, LeftFoot) => [-1.5, -41.5, -4.0],
            (_, LeftToes) => [3.5, -6.0, 12.5],
            (_, LeftShoulder) => [8.0, 11.5, -2.5],
            (_, LeftUpperArm) => [11.0, 4.0, -1.0],
            (_, LeftLowerArm) => [26.0, -1.5, -2.5],
            (_, LeftHand) => [26.0, 1.0, -0.5],
            (_, LeftThumbMetacarpal) => [4.0, -2.0, 2.5],
            (_, LeftThumbProximal | LeftThumbDistal) => [2.0, -0.5, 2.0],
            (_, LeftIndexProximal) => [9.5, -0.5, 2.0],
            (_, LeftMiddleProximal) => [10.5, -0.5, -0.5],
            (_, LeftRingProximal) => [9.5, -1.0, -2.5],
            (_, LeftLittleProximal) => [8.5, -1.5, -4.5],
            (_, LeftLittleIntermediate | LeftLittleDistal) => [1.5, 0.0, -1.0],
            (_, LeftIndexIntermediate | LeftMiddleIntermediate | LeftRingIntermediate) => {
                [3.0, 0.0, 0.0]
            }
            (_, LeftIndexDistal | LeftMiddleDistal | LeftRingDistal) => [2.5, 0.0, 0.0],
            _ => [0.0; 3],
        }
    }

    /// Of each joint from its parent, in metres. It is zero for one that has no role.
    pub(super) fn offsets_m(self, layout: &Layout) -> Vec<DVec3> {
        let lefts = &Role::ALL[LeftUpperLeg as usize..RightUpperLeg as usize];
        let offset_cm = |role| match lefts.iter().find(|&&left| Side::Right.of(left) == role) {
            Some(&left) => DVec3::from(self.offset_cm(left)) * DVec3::new(-1.0, 1.0, 1.0),
            None => self.offset_cm(role).into(),
        };
        layout.joints.iter().map(|own| own.role.map_or(DVec3::ZERO, offset_cm) / 100.0).collect()
    }
}
