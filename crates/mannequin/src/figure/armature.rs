use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Body, Limb, Pose, Role, Side, Skin,
    math::{Turn, smoothstep},
};

/// Weights by role, which is also the index of a joint in the skin.
pub(super) type Weights = [f64; Role::ALL.len()];

/// A body in the pose that it is sculpted in.
pub(super) struct Armature<'a> {
    pub(super) body: &'a Body,
    pose: Pose,
}

impl<'a> Armature<'a> {
    /// Lowered arms deform best at the shoulder, and parted legs do not melt together.
    pub(super) fn new(body: &'a Body) -> Self {
        let mut pose = body.t_pose().clone();
        for side in Side::BOTH {
            for (role, degrees) in
                [(Role::LeftUpperArm, -40.0), (Role::LeftUpperLeg, 8.0), (Role::LeftFoot, -8.0)]
            {
                if let Some(node) = body.roles().get(side.of(role)) {
                    let turn = DQuat::about_z(f64::to_radians(degrees * side.sign()));
                    pose.set_rotation(node, turn * pose.rotation(node));
                }
            }
        }
        Self { body, pose }
    }

    /// `role` if the body has it, else the nearest toward the hips that it has.
    fn stand_in(&self, role: Role) -> (Role, usize) {
        let roles = self.body.roles();
        roles
            .get(role)
            .map(|node| (role, node))
            .or_else(|| roles.parent_of(role))
            .unwrap_or((Role::Hips, 0))
    }

    pub(super) fn position(&self, role: Role) -> Option<DVec3> {
        self.body.roles().get(role).map(|node| self.pose.position(node))
    }

    /// The shoulder, elbow and wrist, or the hip, knee and ankle.
    pub(super) fn limb(&self, limb: Limb, side: Side) -> [DVec3; 3] {
        let [upper, lower, _] =
            limb.roles(side).map(|role| self.pose.position(self.stand_in(role).1));
        [upper, lower, self.body.limb_end(limb, side, &self.pose)]
    }

    /// How far the part in `role` is turned from the T-pose.
    pub(super) fn turn(&self, role: Role) -> DQuat {
        let (role, node) = self.stand_in(role);
        self.pose.rotation(node) * self.body.joint_from_body(role)
    }

    /// Gives `weight` to `role`. The hips' share is spread up the spine by the height of `point`.
    pub(super) fn add_weight(
        &self,
        role: Role,
        point: DVec3,
        mut weight: f64,
        weights: &mut Weights,
    ) {
        if role == Role::Hips {
            for joint in [Role::UpperChest, Role::Chest, Role::Spine] {
                let Some(position) = self.position(joint) else { continue };
                let share = smoothstep(0.5 + (point.y - position.y) / (0.16 * self.body.size()));
                weights[joint as usize] += weight * share;
                weight *= 1.0 - share;
            }
        }
        weights[self.stand_in(role).0 as usize] += weight;
    }

    pub(super) fn skin(&self) -> Skin {
        let joint = |role| {
            let node = self.stand_in(role).1;
            (node, self.pose.world_from_node(node).inverse())
        };
        Skin { joints: Role::ALL.map(joint).into() }
    }
}
