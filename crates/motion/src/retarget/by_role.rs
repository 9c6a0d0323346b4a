use glam::{DQuat, DVec3};

use super::{
    handstand::Handstand,
    root::Root,
    spacing::Spacing,
    twins::{Copied, Twins},
};
use crate::{
    Body, Helpers, Limb, Pose, Role, Roles, Side, Sole,
    humanoid::loose::Loose,
    math::{Angle, Turn, arc, slerp, smoothstep},
};

/// A sole this far above another has little say in how high an adult stands.
const SUPPORT_HEIGHT_M: f64 = 0.06;

/// Joints whose frames differ by less than this have the same axes.
pub(super) const SAME_AXES_DEG: f64 = 25.0;
/// By this height, an adult's foot that is only a point has turned from level to in line with its shin.
const STEP_HEIGHT_M: f64 = 0.25;

/// Carries poses from one humanoid to another, role by role.
///
/// Each joint is given the turn that its twin has made from the T-pose, so the rest poses and the
/// joints' own axes need not agree. Travel scales with the legs, which keeps strides in step.
#[derive(Clone, Debug)]
pub(super) struct ByRole {
    /// For each target node that is driven: its source node, and `source_joint_from_target_joint`.
    drivers: Vec<Option<(usize, DQuat)>>,
    source_roles: Roles,
    target_roles: Roles,
    /// The parts that both rigs share, such as hands or a face.
    copies: Vec<Copied>,
    root: Option<Root>,
    helpers: Helpers,
    /// The target's legs over the source's.
    pub(super) scale: f64,
    /// What scaling misses of the difference in ankle height.
    lift_m: f64,
    pub(super) loose: Vec<Loose>,
    /// The target's feet and their frames, where the source's are only points.
    level_feet: Vec<(usize, DQuat)>,
    /// Each of the source's soles, with the target's.
    soles: Vec<(Sole, Sole)>,
    source_size: f64,
    /// From the source's right hip socket to its left in the T-pose, as its hips joint sees it.
    across_hips: DVec3,
    handstand: Handstand,
    pub(super) spacing: Spacing,
}

impl ByRole {
    pub(super) fn new(source: &Body, target: &Body) -> Self {
        let mut drivers = vec![None; target.t_pose().locals().len()];
        let twins = Twins::new(source.t_pose(), target.t_pose());
        // A rig of the same family knows the source's axes better than a take shows them.
        let is_kin = source.is_from_take && twins.have_same_axes(source.roles(), target.roles());
        for (role, node) in target.roles().iter() {
            let twin = twin_of(role, source.roles(), target.roles());
            drivers[node] = source.roles().get(twin).map(|source_node| {
                let turn = source.joint_from_body(twin) * target.joint_from_body(role).conjugate();
                let is_namesake = is_kin && twins.of(node) == Some(source_node);
                (source_node, if is_namesake { DQuat::IDENTITY } else { turn })
            });
        }
        let has_same_axes = |node: usize| {
            drivers[node].is_some_and(|(_, turn)| {
                turn.angle_from(DQuat::IDENTITY).to_degrees() < SAME_AXES_DEG
            })
        };
        let copies = twins.shared_parts(target.roles(), has_same_axes);
        copies.iter().for_each(|copied| drivers[copied.node] = None);
        let helpers = Helpers::of(target).without(|node| copies.iter().any(|it| it.node == node));
        let foot = |side| {
            let role = Limb::Leg.roles(side)[2];
            Some((
                target.roles().get(role).filter(|_| source.has_point_feet)?,
                target.joint_from_body(role),
            ))
        };
        let scale = target.leg_length_m() / source.leg_length_m();
        Self {
            drivers,
            copies,
            root: Root::new(source, target),
            helpers,
            source_roles: source.roles().clone(),
            target_roles: target.roles().clone(),
            scale,
            lift_m: target.ankle_height_m() - source.ankle_height_m() * scale,
            soles: Side::BOTH
                .into_iter()
                .filter_map(|side| source.sole(side).zip(target.sole(side)))
                .collect(),
            source_size: source.size(),
            across_hips: source.joint_from_body(Role::Hips)
                * source.roles().leftward(Role::LeftUpperLeg, source.t_pose()),
            loose: Loose::all(target.roles(), target.t_pose()),
            level_feet: Side::BOTH.into_iter().filter_map(foot).collect(),
            handstand: Handstand::new(source, target),
            spacing: Spacing::default(),
        }
    }

    /// Each target node that is driven, with the source's that drives it.
    pub(super) fn driven(&self) -> Vec<(usize, usize)> {
        let turned =
            self.drivers.iter().enumerate().filter_map(|(node, by)| Some((node, (*by)?.0)));
        let copied = self.copies.iter().map(|copied| (copied.node, copied.twin));
        turned.chain(copied).chain(self.root.iter().map(|root| (root.node, root.twin))).collect()
    }

    pub(super) fn apply(&self, source: &Pose, origin: DVec3, target: &mut Pose) {
        self.copies.iter().for_each(|copied| copied.write(source, target));
        self.root.iter().for_each(|root| root.aim(source, origin, self.scale, target));
        // Some rigs turn the pelvis with helper joints below the hips, which only the sockets show.
        let (hips, source_hips) =
            (self.target_roles.core(Role::Hips), self.source_roles.core(Role::Hips));
        let tilt = arc(
            source.rotation(source_hips) * self.across_hips,
            self.source_roles.leftward(Role::LeftUpperLeg, source),
        );
        target.set_rotations(|node| {
            let rotation = self.drivers[node].map(|(twin, turn)| source.rotation(twin) * turn)?;
            Some(if node == hips { tilt * rotation } else { rotation })
        });
        self.loose.iter().for_each(|joint| joint.carry(target));
        self.level_feet(source, target);
        self.spacing.apply(&self.target_roles, target);
        // Rigs put the hips joint anywhere near the pelvis, so the hip sockets are matched instead.
        let sockets = self.source_roles.midpoint(Role::LeftUpperLeg, source);
        let wanted = origin + (sockets - origin) * self.scale + DVec3::Y * self.lift_m;
        let to_hips =
            target.position(hips) - self.target_roles.midpoint(Role::LeftUpperLeg, target);
        self.place_hips(target, wanted + to_hips);
        let rise_m = self.missing_height(source, target) + self.handstand.lift_m(source, target);
        self.place_hips(target, wanted + to_hips + DVec3::Y * rise_m);
        self.helpers.place(target);
    }

    /// A foot that turned with its shin would dig into the floor.
    fn level_feet(&self, source: &Pose, target: &mut Pose) {
        for (&(foot, frame), (sole, _)) in self.level_feet.iter().zip(&self.soles) {
            let rigid = target.rotation(foot) * frame;
            let left = rigid * DVec3::X;
            let level = DQuat::about_y(libm::atan2(-left.z, left.x));
            let is_kneeling = 1.0 - smoothstep(2.0 * (rigid * DVec3::Y).y);
            let is_raised =
                smoothstep(sole.points(source)[0].y / (STEP_HEIGHT_M * self.source_size));
            target.set_rotation(
                foot,
                slerp(level, rigid, is_raised.max(is_kneeling)) * frame.conjugate(),
            );
        }
    }

    fn place_hips(&self, target: &mut Pose, position: DVec3) {
        target.set_position(self.target_roles.core(Role::Hips), position);
        self.loose.iter().for_each(|joint| joint.carry(target));
    }

    /// How far the target must rise for the soles that bear the source to be as high on it.
    ///
    /// Legs of other proportions, and longer feet on tiptoe, would otherwise sink or float.
    fn missing_height(&self, source: &Pose, target: &Pose) -> f64 {
        // The air has a small say too, so that the lift fades out in a jump.
        let (mut sum, mut total) = (0.0, 0.02);
        for (from, to) in &self.soles {
            for (from, to) in from.points(source).into_iter().zip(to.points(target)) {
                let say = libm::exp((-from.y / (SUPPORT_HEIGHT_M * self.source_size)).min(20.0));
                sum += say * (from.y * self.scale - to.y);
                total += say;
            }
        }
        sum / total
    }
}

/// The same role, except that the top joints of two spines pair up, since they carry the arms.
fn twin_of(role: Role, source: &Roles, target: &Roles) -> Role {
    let top = |roles: &Roles| roles.parent_of(Role::Neck).map_or(Role::Hips, |(role, _)| role);
    if role != Role::Hips && role == top(target) { top(source) } else { role }
}
