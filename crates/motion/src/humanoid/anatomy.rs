//! Works out how each joint is turned when the body stands in a T-pose facing +Z.
//!
//! A joint's frame is `joint_from_body`: the body's left, up and forward axes in that T-pose, as
//! the joint sees them. Each joint takes its parent's frame, then corrects it from its own bone.

use glam::{DQuat, DVec3};

use super::{Finger, Limb, Role, Roles, Side, stance};
use crate::{
    Pose,
    math::{
        Angle, Turn, angle_about, arc, frame_from_up_and_left, mean_rotation, nearest_axis,
        snap_to_axes,
    },
};

/// Rigs with bones along an axis have square frames; a take's mean posture is within this of them.
const POSTURE_DEG: f64 = 30.0;

/// A neck or a wrist may be held this far from neutral throughout a take.
const HELD_DEG: f64 = 65.0;

pub(super) type Frames = [DQuat; Role::ALL.len()];

pub(super) struct Evidence<'a> {
    pub(super) roles: &'a Roles,
    /// The pose that the body was built in where that is known, else poses from the take.
    pub(super) poses: &'a [Pose],
    pub(super) from_take: bool,
    /// Poses from the take that show the feet flat; none where a mesh already stands flat at rest.
    pub(super) footing: Option<&'a [Pose]>,
}

impl Evidence<'_> {
    pub(super) fn frames(&self) -> Frames {
        let mut frames = [DQuat::IDENTITY; _];
        for (role, node) in self.roles.iter() {
            let frame = match self.roles.parent_of(role) {
                None => self.hips_frame(node),
                Some((parent, parent_node)) => {
                    let carried = self.carry(frames[parent as usize], parent_node, node);
                    self.refine(role, node, carried, &frames)
                }
            };
            frames[role as usize] = frame;
        }
        frames
    }

    fn hips_frame(&self, hips: usize) -> DQuat {
        let in_hips = |pose: &Pose| {
            let leftward = self.roles.leftward(Role::LeftUpperLeg, pose);
            let body = frame_from_up_and_left(self.roles.trunk(pose), leftward).unwrap_or_default();
            // A modelled body stands square to its file's axes, however its trunk leans.
            let body = if self.from_take { body } else { square_up(body) };
            pose.rotation(hips).conjugate() * body
        };
        self.snapped(mean_rotation(self.poses.iter().map(in_hips)))
    }

    fn carry(&self, frame: DQuat, from: usize, to: usize) -> DQuat {
        let carried = |pose: &Pose| pose.rotation(to).conjugate() * pose.rotation(from) * frame;
        mean_rotation(self.poses.iter().map(carried))
    }

    fn snapped(&self, frame: DQuat) -> DQuat {
        if self.from_take { snap_to_axes(frame, POSTURE_DEG) } else { frame }
    }

    /// The mean of a world vector, as `node` sees it.
    fn seen_by(&self, node: usize, vector: impl Fn(&Pose) -> DVec3) -> DVec3 {
        let local = |pose: &Pose| pose.rotation(node).conjugate() * vector(pose);
        self.poses.iter().map(local).sum::<DVec3>() / self.poses.len() as f64
    }

    fn refine(&self, role: Role, node: usize, carried: DQuat, frames: &Frames) -> DQuat {
        let (parent, parent_node) = self.roles.parent_of(role).unwrap_or((role, node));
        let (above, hips_frame) = (frames[parent as usize], frames[Role::Hips as usize]);
        for (limb, side) in Limb::EACH {
            match limb.roles(side).iter().position(|&limb_role| limb_role == role) {
                Some(bone @ (0 | 1)) => return self.limb_frame(limb, side, bone, node, carried),
                Some(_) if limb == Limb::Arm => {
                    return self.hand_frame(side, node, carried, frames);
                }
                Some(_) => return self.foot_frame(side, node, carried, hips_frame),
                None => {}
            }
        }
        if !self.from_take {
            return carried;
        }
        for side in Side::BOTH {
            if let Some(survey) = self.footing.filter(|_| role == side.of(Role::LeftToes)) {
                let flat = stance::flat_foot_poses(self.roles, side, survey).into_iter();
                let own = |pose: &Pose| {
                    pose.rotation(node).conjugate() * pose.rotation(parent_node) * above
                };
                return mean_rotation(flat.map(own));
            }
            let is_of = |finger: &Finger| finger.roles(side).contains(&role);
            match Finger::ALL.into_iter().find(is_of) {
                Some(Finger::Thumb) => return self.snapped(carried),
                Some(_) => return self.finger_frame(side, node, carried, above),
                None => {}
            }
        }
        let is_collarbone = [Role::LeftShoulder, Role::RightShoulder].contains(&role);
        if is_collarbone {
            self.snapped(carried)
        } else {
            self.like_parent(role, self.upright(role, node, carried), frames)
        }
    }

    /// A back that is bent throughout is still straight in the T-pose.
    fn upright(&self, role: Role, node: usize, carried: DQuat) -> DQuat {
        let is_above =
            |&own: &Role| self.roles.parent_of(own).is_some_and(|(parent, _)| parent == role);
        let trunk = [Role::Chest, Role::UpperChest, Role::Neck, Role::Head];
        let Some(next) = trunk.into_iter().filter(is_above).find_map(|own| self.roles.get(own))
        else {
            return carried;
        };
        arc(
            carried * DVec3::Y,
            self.seen_by(node, |pose| pose.position(next) - pose.position(node)),
        ) * carried
    }

    /// A joint that the take holds far from neutral has its parent's axes, in a rig that hands them down.
    fn like_parent(&self, role: Role, carried: DQuat, frames: &Frames) -> DQuat {
        let above = |role| self.roles.parent_of(role).map(|(parent, _)| parent);
        let frame = |role: Role| self.snapped(frames[role as usize]);
        let is_within =
            |one: DQuat, other, limit_deg| one.angle_from(other).to_degrees() < limit_deg;
        let handed_down = above(role).filter(|&parent| {
            above(parent).is_some_and(|top| is_within(frame(top), frame(parent), POSTURE_DEG))
        });
        handed_down
            .map(frame)
            .filter(|&own| is_within(own, carried, HELD_DEG))
            .unwrap_or(self.snapped(carried))
    }

    /// A finger that is curled throughout is still straight in the T-pose.
    fn finger_frame(&self, side: Side, node: usize, carried: DQuat, above: DQuat) -> DQuat {
        let Some(&tip) = self.poses[0].skeleton().children(node).first() else { return above };
        let bone = self.seen_by(node, |pose| pose.position(tip) - pose.position(node));
        self.snapped(arc(carried * DVec3::X * side.sign(), bone) * carried)
    }

    fn limb_frame(
        &self,
        limb: Limb,
        side: Side,
        bone: usize,
        node: usize,
        carried: DQuat,
    ) -> DQuat {
        // In the T-pose, elbows bend forward and knees backward.
        let (along, hinge) = match limb {
            Limb::Arm => (DVec3::X * side.sign(), DVec3::NEG_Y * side.sign()),
            Limb::Leg => (DVec3::NEG_Y, DVec3::X),
        };
        let bones = |pose: &Pose| self.roles.bones(limb, side, pose).map(DVec3::normalize_or_zero);
        let straight = arc(carried * along, self.seen_by(node, |pose| bones(pose)[bone])) * carried;
        let seen_hinge = self.seen_by(node, |pose| bones(pose)[0].cross(bones(pose)[1]));
        match self.from_take && seen_hinge.length() > 0.1 {
            true => roll(straight, along, hinge, seen_hinge),
            false => straight,
        }
    }

    /// A take's mean wrist is seldom neutral, but the knuckles show which way the palm faces.
    fn hand_frame(&self, side: Side, hand: usize, carried: DQuat, frames: &Frames) -> DQuat {
        if !self.from_take {
            return carried;
        }
        let knuckle = |finger: Finger| self.roles.get(finger.roles(side)[0]);
        let Some((index, little)) = knuckle(Finger::Index).zip(knuckle(Finger::Little)) else {
            return self.like_parent(side.of(Role::LeftHand), carried, frames);
        };
        let [index, little] = [index, little]
            .map(|node| self.seen_by(hand, |pose| pose.position(node) - pose.position(hand)));
        let straight = arc(carried * DVec3::X * side.sign(), index + little) * carried;
        self.snapped(roll(straight, DVec3::X, DVec3::Z, index - little))
    }

    fn foot_frame(&self, side: Side, foot: usize, carried: DQuat, hips_frame: DQuat) -> DQuat {
        let Some(survey) = self.footing else {
            return self.carry(hips_frame, self.roles.core(Role::Hips), foot);
        };
        let flat = stance::flat_foot_poses(self.roles, side, survey);
        let up: DVec3 = flat.iter().map(|pose| pose.rotation(foot).conjugate() * DVec3::Y).sum();
        // Far from the rest pose's own sole, the take is more likely on tiptoe or lying down.
        let limit_deg: f64 = if self.from_take { 60.0 } else { 25.0 };
        let level = arc(carried * DVec3::Y, up);
        match level.angle_from(DQuat::IDENTITY) < limit_deg.to_radians() {
            true => level * carried,
            false => carried,
        }
    }
}

/// Turns `frame` about its `axis` until its `marker` points as near to `seen` as it can.
fn roll(frame: DQuat, axis: DVec3, marker: DVec3, seen: DVec3) -> DQuat {
    frame * DQuat::about(axis, angle_about(axis, marker, frame.conjugate() * seen))
}

/// Sets a body frame's up axis on the nearest world axis, and keeps its heading.
fn square_up(body: DQuat) -> DQuat {
    let up = body * DVec3::Y;
    let axis = nearest_axis(up);
    let upright = if up.dot(axis) > 0.9 { arc(up, axis) * body } else { body };
    snap_to_axes(upright, 5.0)
}
