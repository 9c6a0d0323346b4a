use glam::{DQuat, DVec3};

use crate::{Body, Pose, Role, Roles, Side, Sole, math::arc};

/// A sole this far above another has little say in how high an adult stands.
const SUPPORT_HEIGHT_M: f64 = 0.06;

/// Carries poses from one humanoid to another, role by role.
///
/// Each joint is given the turn that its twin has made from the T-pose, so the rest poses and the
/// joints' own axes need not agree. Travel scales with the legs, which keeps strides in step.
#[derive(Clone, Debug)]
pub struct Retarget {
    /// For each target node that is driven: its source node, and `source_joint_from_target_joint`.
    drivers: Vec<Option<(usize, DQuat)>>,
    source_roles: Roles,
    target_roles: Roles,
    scale: f64,
    /// What scaling misses of the difference in ankle height.
    lift_m: f64,
    loose_feet: Vec<(usize, usize, DVec3)>,
    /// Each of the source's soles, with the target's.
    soles: Vec<(Sole, Sole)>,
    source_size: f64,
    /// From the source's right hip socket to its left in the T-pose, as its hips joint sees it.
    across_hips: DVec3,
}

impl Retarget {
    pub fn new(source: &Body, target: &Body) -> Self {
        let mut drivers = vec![None; target.t_pose().locals().len()];
        for (role, node) in target.roles().iter() {
            let twin = twin_of(role, source.roles(), target.roles());
            drivers[node] = source.roles().get(twin).map(|source_node| {
                (
                    source_node,
                    source.joint_from_body(twin) * target.joint_from_body(role).conjugate(),
                )
            });
        }
        let scale = target.leg_length_m() / source.leg_length_m();
        Self {
            drivers,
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
            loose_feet: target.loose_feet(target.t_pose()),
        }
    }

    /// The target's legs over the source's.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The source's nodes that turn those in the focus of `target`.
    pub fn sources_for(&self, target: &Pose) -> impl Iterator<Item = usize> {
        let drivers = self.drivers.iter().enumerate().filter(|(node, _)| target.is_in_focus(*node));
        drivers.filter_map(|(_, driver)| driver.map(|(twin, _)| twin))
    }

    /// Poses `target`, which must hold its rest pose, like `source`. Travel scales about `origin`.
    pub fn apply(&self, source: &Pose, origin: DVec3, target: &mut Pose) {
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
        // Rigs put the hips joint anywhere near the pelvis, so the hip sockets are matched instead.
        let sockets = self.source_roles.midpoint(Role::LeftUpperLeg, source);
        let wanted = origin + (sockets - origin) * self.scale + DVec3::Y * self.lift_m;
        let to_hips =
            target.position(hips) - self.target_roles.midpoint(Role::LeftUpperLeg, target);
        self.place_hips(target, wanted + to_hips);
        self.place_hips(target, wanted + to_hips + DVec3::Y * self.missing_height(source, target));
    }

    fn place_hips(&self, target: &mut Pose, position: DVec3) {
        target.set_position(self.target_roles.core(Role::Hips), position);
        for &(foot, shin, offset) in &self.loose_feet {
            target.set_position(foot, target.world_from_node(shin).transform_point3(offset));
        }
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
