//! The bones that an engine keeps beside a humanoid's own: IK targets and twist bones.

use glam::{DQuat, DVec3};

use super::{Body, Limb, Role, Side, names::words_of};
use crate::{Pose, Transform, math::Turn};

/// A target lies within this share of a leg's length of its wrist or ankle.
const TARGET_REACH: f64 = 0.12;

/// An IK target, which an engine pins a limb to.
#[derive(Clone, Debug)]
struct Target {
    node: usize,
    end: usize,
    /// Along the end's axes.
    offset_m: DVec3,
    end_from_own: DQuat,
}

/// A bone that takes some of the roll between a limb's bone and the next, so that the skin does not wring.
#[derive(Clone, Debug)]
struct Twist {
    node: usize,
    /// The joints that the roll is between, each with its `joint_from_body`.
    between: [(usize, DQuat); 2],
    /// Along the limb in the T-pose.
    axis: DVec3,
    /// The limb's bone that it lies on, with its `joint_from_body`.
    bone: (usize, DQuat),
    bone_from_own: DQuat,
    share: f64,
    /// The joint of a role that hangs from it, and must not turn with it.
    carried: Option<usize>,
}

impl Twist {
    fn roll(&self, pose: &Pose) -> f64 {
        let [from, to] = self.between.map(|(node, frame)| pose.rotation(node) * frame);
        let turn = from.conjugate() * to;
        let turn = if turn.w < 0.0 { -turn } else { turn };
        2.0 * libm::atan2(turn.xyz().dot(self.axis), turn.w)
    }

    /// Rolls it by its share of `roll`, from `bone_from_own`.
    fn turn(&self, pose: &mut Pose, roll: f64, bone_from_own: DQuat) {
        let (bone, frame) = self.bone;
        let carried = self.carried.map(|node| (node, pose.rotation(node)));
        let share = DQuat::about(frame * self.axis, self.share * roll);
        pose.set_rotation(self.node, pose.rotation(bone) * share * bone_from_own);
        carried.into_iter().for_each(|(node, rotation)| pose.set_rotation(node, rotation));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Helpers {
    targets: Vec<Target>,
    twists: Vec<Twist>,
    reach_m: f64,
}

impl Helpers {
    pub fn of(body: &Body) -> Self {
        let (t_pose, roles) = (body.t_pose(), body.roles());
        let skeleton = t_pose.skeleton();
        let scale = Transform { scale: t_pose.metres_per_unit(), ..Transform::IDENTITY };
        let rest = Pose::rest(skeleton, scale);
        let mut helpers = Self { reach_m: TARGET_REACH * body.leg_length_m(), ..Self::default() };
        for &node in skeleton.order().iter().filter(|&&node| roles.role_of(node).is_none()) {
            let words = words_of(skeleton.nodes()[node].name.as_deref().unwrap_or_default());
            let has = |own: &[&str]| words.iter().any(|word| own.contains(&word.as_str()));
            if has(&["ik"]) && !has(&["pole", "root"]) {
                helpers.targets.extend(target(body, &rest, node, helpers.reach_m));
            } else {
                helpers.twists.extend(twist(body, node, has(&["twist", "roll"])));
            }
        }
        helpers
    }

    /// Without those that are driven otherwise.
    pub(crate) fn without(mut self, is_driven: impl Fn(usize) -> bool) -> Self {
        self.twists.retain(|twist| !is_driven(twist.node));
        self
    }

    /// Puts each where the limbs of `pose` want it.
    pub(crate) fn place(&self, pose: &mut Pose) {
        for twist in &self.twists {
            twist.turn(pose, twist.roll(pose), twist.bone_from_own);
        }
        for &Target { node, end, offset_m, end_from_own } in &self.targets {
            pose.set_rotation(node, pose.rotation(end) * end_from_own);
            pose.set_position(node, pose.point_on(end, offset_m));
        }
    }

    /// Changes each by as much as its limb has changed from `before` to `pose`.
    pub fn follow(&self, before: &Pose, pose: &mut Pose) {
        for twist in &self.twists {
            let [(from, _), (to, _)] = twist.between;
            if [from, to].iter().all(|&node| before.rotation(node) == pose.rotation(node)) {
                continue;
            }
            let change = twist.roll(pose) - twist.roll(before);
            let change = libm::remainder(change, std::f64::consts::TAU);
            let own = before.rotation(twist.bone.0).conjugate() * before.rotation(twist.node);
            twist.turn(pose, change, own);
        }
        for &Target { node, end, .. } in &self.targets {
            let is_same = |own| {
                (before.position(own), before.rotation(own))
                    == (pose.position(own), pose.rotation(own))
            };
            let offset_m = before.position(node) - before.position(end);
            // A clip may leave its targets where they were modelled. One may also hang from another, which has just moved.
            let (position, rotation) = match is_same(end) || offset_m.length() > self.reach_m {
                true if is_same(node) => continue,
                true => (before.position(node), before.rotation(node)),
                false => {
                    let turn = pose.rotation(end) * before.rotation(end).conjugate();
                    (pose.position(end) + turn * offset_m, turn * before.rotation(node))
                }
            };
            pose.set_rotation(node, rotation);
            pose.set_position(node, position);
        }
    }
}

fn target(body: &Body, rest: &Pose, node: usize, reach_m: f64) -> Option<Target> {
    let (roles, skeleton) = (body.roles(), rest.skeleton());
    let gap_m = |&end: &usize| rest.position(end).distance(rest.position(node));
    let ends = Limb::EACH.into_iter().filter_map(|(limb, side)| roles.get(limb.roles(side)[2]));
    let end =
        ends.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b))).filter(|end| gap_m(end) < reach_m)?;
    let bears_a_role = roles.iter().any(|(_, own)| skeleton.is_within(own, node));
    let end_from_world = rest.rotation(end).conjugate();
    (!bears_a_role && !skeleton.is_within(node, end)).then(|| Target {
        node,
        end,
        offset_m: end_from_world * (rest.position(node) - rest.position(end)),
        end_from_own: end_from_world * rest.rotation(node),
    })
}

/// One that is not named so counts where it is a segment of a forearm or a shin.
fn twist(body: &Body, node: usize, is_named: bool) -> Option<Twist> {
    let (roles, pose) = (body.roles(), body.t_pose());
    let skeleton = pose.skeleton();
    let (bone, role) =
        skeleton.lineage(node).take(4).find_map(|above| Some((above, roles.role_of(above)?)))?;
    let (limb, side) =
        Limb::EACH.into_iter().find(|(limb, side)| limb.roles(*side)[..2].contains(&role))?;
    let [upper, lower, end] = limb.roles(side);
    let next = if role == upper { lower } else { end };
    let carried = roles.get(next).filter(|&next| skeleton.is_within(next, node));
    // A segment of an upper bone already has all its roll, which only that bone could shed.
    if carried.map_or(!is_named, |_| role == upper) {
        return None;
    }
    let length = roles.bones(limb, side, pose)[usize::from(role == lower)];
    let along = ((pose.position(node) - pose.position(bone)).dot(length) / length.length_squared())
        .clamp(0.0, 1.0);
    let joint = |role: Role| Some((roles.get(role)?, body.joint_from_body(role)));
    let (between, share) = match role == upper {
        true => ([joint(roles.parent_of(role)?.0)?, joint(role)?], along - 1.0),
        false => ([joint(role)?, joint(next)?], along),
    };
    let axis = if limb == Limb::Arm { DVec3::X * Side::sign(side) } else { DVec3::NEG_Y };
    let bone_from_own = pose.rotation(bone).conjugate() * pose.rotation(node);
    share.is_finite().then_some(Twist {
        node,
        between,
        axis,
        bone: joint(role)?,
        bone_from_own,
        share,
        carried,
    })
}
