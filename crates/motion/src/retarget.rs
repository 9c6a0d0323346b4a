use glam::{DQuat, DVec3};

use crate::{Body, Pose, Role, Roles};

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
            loose_feet: target.loose_feet(target.t_pose()),
        }
    }

    /// The target's legs over the source's.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Poses `target`, which must hold its rest pose, like `source`. Travel scales about `origin`.
    pub fn apply(&self, source: &Pose, origin: DVec3, target: &mut Pose) {
        target.set_rotations(|node| {
            self.drivers[node].map(|(twin, turn)| source.rotation(twin) * turn)
        });
        // Rigs put the hips joint anywhere near the pelvis, so the hip sockets are matched instead.
        let sockets = self.source_roles.midpoint(Role::LeftUpperLeg, source);
        let wanted = origin + (sockets - origin) * self.scale + DVec3::Y * self.lift_m;
        let hips = self.target_roles.core(Role::Hips);
        let to_hips =
            target.position(hips) - self.target_roles.midpoint(Role::LeftUpperLeg, target);
        target.set_position(hips, wanted + to_hips);
        for &(foot, shin, offset) in &self.loose_feet {
            target.set_position(foot, target.world_from_node(shin).transform_point3(offset));
        }
    }
}

/// The same role, except that the top joints of two spines pair up, since they carry the arms.
fn twin_of(role: Role, source: &Roles, target: &Roles) -> Role {
    let top = |roles: &Roles| roles.parent_of(Role::Neck).map_or(Role::Hips, |(role, _)| role);
    if role != Role::Hips && role == top(target) { top(source) } else { role }
}
