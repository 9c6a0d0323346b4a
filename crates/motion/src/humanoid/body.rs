use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{
    Limb, Role, Roles, Side,
    anatomy::{Evidence, Frames},
    loose::Loose,
    reference,
    stance::{self, ADULT_LEG_M},
};
use crate::{
    Clip, Model, Pose, Space, Transform,
    math::{horizontal, percentile},
};

/// The height of an adult's head joint.
const ADULT_HEAD_M: f64 = 1.55;

/// The two points that a foot rolls about.
#[derive(Clone, Copy, Debug)]
pub struct Sole {
    foot: usize,
    /// On the underside, as an offset from the ankle along the foot joint's axes.
    heel_m: DVec3,
    /// Likewise, but inside the foot, where it bends.
    ball_m: DVec3,
    /// Of the ball above the floor, when the foot is flat.
    pub ball_height_m: f64,
    /// Likewise. It is 0 unless the foot is only a point.
    heel_height_m: f64,
}

impl Sole {
    /// The heel, and the ball lowered so that both have a height of 0 when the foot is flat.
    #[inline]
    pub fn points(&self, pose: &Pose) -> [DVec3; 2] {
        let place = |offset| pose.point_on(self.foot, offset);
        [
            place(self.heel_m) - DVec3::Y * self.heel_height_m,
            place(self.ball_m) - DVec3::Y * self.ball_height_m,
        ]
    }
}

/// A humanoid, measured in metres.
#[derive(Clone, Debug)]
pub struct Body {
    roles: Roles,
    frames: Frames,
    t_pose: Pose,
    leg_length_m: f64,
    ankle_height_m: f64,
    /// Whether the file shows no pose that it was built in, so that its frames are estimates.
    pub(crate) is_from_take: bool,
    /// Whether its legs end in ankles that never turn, with nothing on them.
    pub(crate) has_point_feet: bool,
}

impl Body {
    /// Measures `model` at rest and, where that is not enough, in `clip`.
    ///
    /// Gives nothing where a needed role is unfilled or the legs have no length.
    pub fn measure(model: &Model, clip: &Clip, roles: &Roles, space: Space) -> Option<Self> {
        if roles.first_missing().is_some() {
            return None;
        }
        let to_metres = Space { floor_m: 0.0, ..space }.world_from_model();
        let rest = Pose::rest(&model.skeleton, to_metres);
        let built = reference::find(model, roles, &rest);
        let from_take = built.is_none() && !clip.tracks.is_empty();
        let stands_flat = model.has_mesh() && !from_take;
        let survey = if stands_flat { Vec::new() } else { clip.survey(&rest) };
        let rest = built.unwrap_or(rest);
        let poses = if from_take { &survey } else { std::slice::from_ref(&rest) };
        let footing = (!stands_flat).then_some(&survey[..]);
        let frames = Evidence { roles, poses, from_take, footing }.frames();

        // Bone lengths come from the take, whose position channels may replace the rest offsets.
        let usual_m = percentile(survey.iter().map(|pose| roles.leg_length(pose)), 0.5);
        // A take may grow from nothing.
        let is_full_size = |pose: &&Pose| {
            usual_m > 0.0 && (roles.leg_length(pose) - usual_m).abs() < 0.02 * usual_m
        };
        let mut t_pose = survey.iter().find(is_full_size).unwrap_or(&rest).clone();
        t_pose.edit(|_, locals, _| {
            for (local, built) in locals.iter_mut().zip(rest.locals()) {
                local.rotation = built.rotation;
            }
        });
        t_pose.set_rotations(|node| {
            roles.role_of(node).map(|role| frames[role as usize].conjugate())
        });
        let leg_length_m = roles.leg_length(&t_pose);
        if !(leg_length_m > 1e-6 && leg_length_m.is_finite()) {
            return None;
        }
        let is_point = |foot| {
            // A file of arrays has keys for every joint, whether it turns or not.
            let is_driven = |clip: &Arc<Clip>| match model.is_of_arrays() {
                true => clip.turns(foot),
                false => clip.tracks.iter().any(|track| track.node == foot),
            };
            model.skeleton.children(foot).is_empty()
                && !model.has_mesh()
                && !model.clips.iter().any(is_driven)
        };
        let mut body = Self {
            roles: roles.clone(),
            frames,
            t_pose,
            leg_length_m,
            ankle_height_m: 0.0,
            is_from_take: from_take,
            has_point_feet: !clip.tracks.is_empty()
                && roles.get(Role::LeftFoot).is_some_and(is_point),
        };
        body.ankle_height_m = match stands_flat {
            true => body.modelled_ankle_height(model, &rest),
            false => body.ankle_drop() + body.sole_thickness(&survey),
        };
        body.stand_on_origin(to_metres, &rest);
        Some(body)
    }

    pub fn roles(&self) -> &Roles {
        &self.roles
    }

    /// Standing on the origin and facing +Z, with legs straight, arms level and palms down.
    pub fn t_pose(&self) -> &Pose {
        &self.t_pose
    }

    /// Whether its file shows no pose that it was built in, so that how its bones are rolled is an estimate.
    #[doc(hidden)]
    pub fn is_from_take(&self) -> bool {
        self.is_from_take
    }

    /// Thigh plus shin.
    pub fn leg_length_m(&self) -> f64 {
        self.leg_length_m
    }

    /// 1 for an adult. Distances and speeds that are stated for an adult scale by this.
    pub fn size(&self) -> f64 {
        self.leg_length_m / ADULT_LEG_M
    }

    /// As [`Self::size`], but by the height of the head where a stylised body has short legs.
    pub fn bulk(&self) -> f64 {
        let head_m = self.roles.get(Role::Head).map_or(0.0, |head| self.t_pose.position(head).y);
        self.size().max(head_m / ADULT_HEAD_M)
    }

    /// Above the floor, when the foot is flat on it.
    pub fn ankle_height_m(&self) -> f64 {
        self.ankle_height_m
    }

    /// The wrist or ankle. Where no hand or foot hangs from the lower bone, that bone's own end.
    pub fn limb_end(&self, limb: Limb, side: Side, pose: &Pose) -> DVec3 {
        self.roles.limb_end(limb, side, pose)
    }

    /// The body's left, up and forward axes in the T-pose, as the joint in `role` sees them.
    pub fn joint_from_body(&self, role: Role) -> DQuat {
        self.frames[role as usize]
    }

    /// From the ankle to the ball of the foot, in the T-pose.
    pub fn ankle_to_ball(&self, side: Side) -> DVec3 {
        let ankle = self.limb_end(Limb::Leg, side, &self.t_pose);
        stance::ball(&self.roles, side, &self.t_pose)
            .map(|ball| ball - ankle)
            .filter(|&reach| horizontal(reach).length() > 0.04 * self.size())
            .unwrap_or(DVec3::new(0.0, -0.75 * self.ankle_height_m, 0.13 * self.size()))
    }

    /// Only where the body has that foot.
    pub fn sole(&self, side: Side) -> Option<Sole> {
        let (foot, to_ball) = (self.roles.get(side.of(Role::LeftFoot))?, self.ankle_to_ball(side));
        if self.has_point_feet {
            let (ankle, height_m) = (DVec3::ZERO, self.ankle_height_m);
            return Some(Sole {
                foot,
                heel_m: ankle,
                ball_m: ankle,
                ball_height_m: height_m,
                heel_height_m: height_m,
            });
        }
        let to_heel = DVec3::NEG_Y * self.ankle_height_m - 0.25 * horizontal(to_ball);
        let frame = self.joint_from_body(side.of(Role::LeftFoot));
        // Not zero only where the foot does not hang from the shin.
        let to_ankle = self.limb_end(Limb::Leg, side, &self.t_pose) - self.t_pose.position(foot);
        let ball_height_m = self.ankle_height_m + to_ball.y;
        Some(Sole {
            foot,
            heel_m: frame * (to_ankle + to_heel),
            ball_m: frame * (to_ankle + to_ball),
            ball_height_m,
            heel_height_m: 0.0,
        })
    }

    /// How far the ankle is above the foot's lowest joint.
    fn ankle_drop(&self) -> f64 {
        let drop = |side| {
            let ankle = self.limb_end(Limb::Leg, side, &self.t_pose);
            ankle.y - stance::foot_height(&self.roles, side, &self.t_pose)
        };
        (drop(Side::Left) + drop(Side::Right)) / 2.0
    }

    /// How far the foot's lowest joint is above the floor that the take suggests.
    fn sole_thickness(&self, survey: &[Pose]) -> f64 {
        let level_m = stance::ground_level(&self.roles, survey);
        level_m - crate::space::floor_under(level_m, self.ankle_drop(), self.size())
    }

    fn modelled_ankle_height(&self, model: &Model, rest: &Pose) -> f64 {
        let hips = self.roles.core(Role::Hips);
        let up = rest.rotation(hips) * self.joint_from_body(Role::Hips) * DVec3::Y;
        let ankle = self.limb_end(Limb::Leg, Side::Left, rest);
        // A VRM stands on its file's zero.
        if model.declared.as_ref().is_some_and(|declared| declared.roles.is_some())
            && (0.0..0.3 * self.leg_length_m).contains(&ankle.y)
        {
            return ankle.y;
        }
        // Only what is near the foot counts, since a sword or a robe may reach below the floor.
        let near =
            |point: &DVec3| (*point - ankle).reject_from(up).length() < 0.3 * self.leg_length_m;
        let vertices = model.parts.iter().flat_map(|part| {
            (0..part.primitives.len()).flat_map(|index| part.posed_vertices(index, rest))
        });
        let depth = vertices.filter(near).map(|point| (ankle - point).dot(up)).fold(0.0, f64::max);
        let plausible = depth > 0.0 && depth < 0.6 * self.leg_length_m;
        if plausible { depth } else { self.ankle_drop() + 0.02 * self.size() }
    }

    fn stand_on_origin(&mut self, to_metres: Transform, rest: &Pose) {
        Loose::all(&self.roles, rest).iter().for_each(|joint| joint.carry(&mut self.t_pose));
        let ankles = Side::BOTH.map(|side| self.limb_end(Limb::Leg, side, &self.t_pose));
        let under = ankles[0].midpoint(ankles[1]) - DVec3::Y * self.ankle_height_m;
        self.t_pose.set_world_from_model(Transform { translation: -under, ..to_metres });
    }
}
