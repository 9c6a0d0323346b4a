use std::iter::successors;

use glam::DVec3;

use super::{Limb, Role, Side};
use crate::Pose;

/// Which node plays each role.
#[derive(Clone, Debug, PartialEq)]
pub struct Roles([Option<usize>; Role::ALL.len()]);

impl Default for Roles {
    fn default() -> Self {
        Self([None; _])
    }
}

impl Roles {
    pub fn get(&self, role: Role) -> Option<usize> {
        self.0[role as usize]
    }

    pub fn set(&mut self, role: Role, node: Option<usize>) {
        self.0[role as usize] = node;
    }

    /// Each role that is filled, after its parent, with its node.
    pub fn iter(&self) -> impl Iterator<Item = (Role, usize)> {
        Role::ALL.into_iter().filter_map(|role| Some((role, self.get(role)?)))
    }

    pub fn role_of(&self, node: usize) -> Option<Role> {
        self.iter().find(|&(_, player)| player == node).map(|(role, _)| role)
    }

    /// The nearest filled role toward the hips, with its node.
    pub fn parent_of(&self, role: Role) -> Option<(Role, usize)> {
        successors(role.parent(), |role| role.parent())
            .find_map(|role| Some((role, self.get(role)?)))
    }

    /// The first unfilled role that a humanoid cannot do without.
    pub fn first_missing(&self) -> Option<Role> {
        let limbs = Limb::EACH.into_iter().map(|(limb, side)| limb.roles(side));
        let bones = limbs.flat_map(|[upper, lower, _]| [upper, lower]);
        [Role::Hips].into_iter().chain(bones).find(|&role| self.get(role).is_none())
    }

    /// The node of a role that [`Self::first_missing`] has vouched for.
    pub(crate) fn core(&self, role: Role) -> usize {
        self.get(role).expect("only humanoids are measured")
    }

    /// The positions of a left role and its right twin.
    fn pair(&self, left: Role, pose: &Pose) -> [DVec3; 2] {
        Side::BOTH.map(|side| pose.position(self.core(side.of(left))))
    }

    pub(crate) fn midpoint(&self, left: Role, pose: &Pose) -> DVec3 {
        let [left, right] = self.pair(left, pose);
        left.midpoint(right)
    }

    pub(crate) fn leftward(&self, left: Role, pose: &Pose) -> DVec3 {
        let [left, right] = self.pair(left, pose);
        left - right
    }

    /// From between the hip sockets to between the shoulders.
    pub(crate) fn trunk(&self, pose: &Pose) -> DVec3 {
        self.midpoint(Role::LeftUpperArm, pose) - self.midpoint(Role::LeftUpperLeg, pose)
    }

    /// The wrist or ankle. Where no hand or foot hangs from the lower bone, that bone's own end.
    pub(crate) fn limb_end(&self, limb: Limb, side: Side, pose: &Pose) -> DVec3 {
        let [upper, lower, end] = limb.roles(side);
        let (skeleton, lower) = (pose.skeleton(), self.core(lower));
        if let Some(end) = self.get(end).filter(|&end| skeleton.is_within(end, lower)) {
            return pose.position(end);
        }
        let joint = pose.position(lower);
        let upper_bone = joint - pose.position(self.core(upper));
        let reaches = skeleton.children(lower).iter().map(|&child| pose.position(child) - joint);
        let reaches: Vec<_> =
            reaches.filter(|reach| reach.length() > 0.3 * upper_bone.length()).collect();
        // Fingers fan out round a forearm's end, but what lies short of a shin's end is its mesh.
        match reaches.iter().max_by(|a, b| a.length().total_cmp(&b.length())) {
            None => joint + upper_bone,
            Some(farthest) if limb == Limb::Leg => joint + *farthest,
            Some(_) => joint + reaches.iter().sum::<DVec3>() / reaches.len() as f64,
        }
    }

    /// The upper and lower bone of a limb, each pointing away from the body.
    pub(crate) fn bones(&self, limb: Limb, side: Side, pose: &Pose) -> [DVec3; 2] {
        let [upper, lower, _] = limb.roles(side);
        let joint = pose.position(self.core(lower));
        [joint - pose.position(self.core(upper)), self.limb_end(limb, side, pose) - joint]
    }

    /// Thigh plus shin, as the mean of both legs.
    pub(crate) fn leg_length(&self, pose: &Pose) -> f64 {
        let bones = Side::BOTH.map(|side| self.bones(Limb::Leg, side, pose));
        bones.as_flattened().iter().map(|bone| bone.length()).sum::<f64>() / 2.0
    }

    /// How far a leg hangs in line with the trunk: 1 for a person standing, 0 on all fours.
    pub(crate) fn uprightness(&self, side: Side, pose: &Pose) -> f64 {
        let [thigh, shin] = self.bones(Limb::Leg, side, pose);
        let along =
            |bone: DVec3| -bone.normalize_or_zero().dot(self.trunk(pose).normalize_or_zero());
        along(thigh).min(along(thigh + shin))
    }

    /// Whether this is a T-pose, an A-pose or the like, and not bones laid out along one axis.
    pub(crate) fn is_standing_pose(&self, pose: &Pose) -> bool {
        let leftward = self.leftward(Role::LeftUpperArm, pose).normalize_or_zero();
        let hips_agree =
            self.leftward(Role::LeftUpperLeg, pose).normalize_or_zero().dot(leftward) > 0.9;
        let arms = Side::BOTH.map(|side| self.bones(Limb::Arm, side, pose)[0].normalize_or_zero());
        let mirrored = arms[0].reflect(leftward).dot(arms[1]) > 0.8;
        let raised = arms[0].dot(self.trunk(pose).normalize_or_zero()) > 0.7;
        let upright = Side::BOTH.into_iter().all(|side| self.uprightness(side, pose) > 0.75);
        upright && hips_agree && mirrored && !raised
    }
}
