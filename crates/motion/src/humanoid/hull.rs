use glam::{DVec3, dvec3};

use super::{Body, Limb, Role, Roles, Side, palm::arm_size};
use crate::{Capsule, Part, Pose, Primitive, Skin, math::percentile};

/// A point that rides on a joint.
#[derive(Clone, Copy, Debug)]
struct Mount {
    node: usize,
    offset_m: DVec3,
}

impl Mount {
    fn on(body: &Body, role: Role, in_t_pose: DVec3) -> Self {
        let (roles, pose) = (body.roles(), body.t_pose());
        let node =
            roles.get(role).or(roles.parent_of(role).map(|(_, node)| node)).unwrap_or_default();
        Self { node, offset_m: pose.rotation(node).conjugate() * (in_t_pose - pose.position(node)) }
    }

    #[inline(always)]
    fn position(&self, pose: &Pose) -> DVec3 {
        pose.point_on(self.node, self.offset_m)
    }
}

/// Capsules fitted to a character, which stand in for its skin.
#[derive(Clone, Debug)]
pub struct Hull {
    /// The left and right halves of the torso, then the head.
    trunk: [([Mount; 2], f64); 3],
    /// For arms, then legs: the upper bone, the lower bone, and the hand or foot.
    radii_m: [[f64; 3]; 2],
    /// For arms, then legs: the far end of each hand or foot.
    tips: [[Mount; 2]; 2],
    roles: Roles,
}

impl Hull {
    /// Measures the mesh in `parts`. With none, the radii are the mannequin's.
    pub fn fit(body: &Body, parts: &[Part]) -> Self {
        let (pose, roles, size) = (body.t_pose(), body.roles(), body.size());
        let skin = skin_by_role(body, parts);
        // Low percentiles pass over capes, hair and held things.
        let measure = |owners: &[Role], adult_m: f64, share: f64, of: &dyn Fn(DVec3) -> f64| {
            let points = || owners.iter().flat_map(|&role| &skin[role as usize]);
            if points().count() < 8 {
                adult_m * size
            } else {
                percentile(points().map(|&point| of(point)), share)
            }
        };

        let (pelvis, shoulders) =
            (roles.midpoint(Role::LeftUpperLeg, pose), roles.midpoint(Role::LeftUpperArm, pose));
        let torso = [Role::Hips, Role::Spine, Role::Chest, Role::UpperChest];
        let [back, front] = [0.15, 0.85]
            .map(|share| measure(&torso, (share - 0.5) * 0.25, share, &|point| point.z - pelvis.z));
        let half_depth = (front - back) / 2.0;
        let half_width = measure(&torso, 0.125, 0.7, &|point| (point.x - pelvis.x).abs());
        let half = |side: Side| {
            let low = pelvis
                + dvec3(
                    (half_width - half_depth).max(0.0) * side.sign(),
                    0.0,
                    front.midpoint(back),
                );
            let high = low.with_y(pelvis.y.max(shoulders.y - half_depth));
            (
                [Mount::on(body, Role::Hips, low), Mount::on(body, Role::UpperChest, high)],
                half_depth.min(half_width),
            )
        };
        let middle = |axis: usize, adult_m: f64| {
            let [low, high] = [0.1, 0.9].map(|share| {
                measure(&[Role::Head], adult_m, share, &|point| (point - shoulders)[axis])
            });
            low.midpoint(high)
        };
        let skull = shoulders + dvec3(0.0, middle(1, 0.22), middle(2, 0.015));
        let head = (
            [Mount::on(body, Role::Head, skull); 2],
            measure(&[Role::Head], 0.09, 0.5, &|point| point.distance(skull)),
        );

        let radii_m = [(Limb::Arm, [0.042, 0.03, 0.014]), (Limb::Leg, [0.065, 0.042, 0.03])].map(
            |(limb, adult_m)| {
                let bones = limb.roles(Side::Left);
                let joints = [
                    pose.position(roles.core(bones[0])),
                    pose.position(roles.core(bones[1])),
                    body.limb_end(limb, Side::Left, pose),
                ];
                let radius = |bone: usize| {
                    let axis = Capsule { ends: [joints[bone], joints[bone + 1]], radius_m: 0.0 };
                    measure(&[bones[bone]], adult_m[bone], 0.5, &|point| {
                        point.distance(axis.point_at(axis.nearest_along(point)))
                    })
                };
                [radius(0), radius(1), adult_m[2] * arm_size(body).min(2.0 * size)]
            },
        );
        let tip = |limb: Limb, side: Side| {
            let reach = if limb == Limb::Arm {
                DVec3::X * side.sign() * 0.13 * arm_size(body)
            } else {
                body.ankle_to_ball(side)
            };
            Mount::on(body, limb.roles(side)[2], body.limb_end(limb, side, pose) + reach)
        };
        Self {
            trunk: [half(Side::Left), half(Side::Right), head],
            radii_m,
            roles: roles.clone(),
            tips: Limb::BOTH.map(|limb| Side::BOTH.map(|side| tip(limb, side))),
        }
    }

    /// The left and right halves of the torso, then the head.
    #[inline]
    pub fn trunk(&self, pose: &Pose) -> [Capsule; 3] {
        let posed = |([low, high], radius_m): &([Mount; 2], f64)| Capsule {
            ends: [low.position(pose), high.position(pose)],
            radius_m: *radius_m,
        };
        [posed(&self.trunk[0]), posed(&self.trunk[1]), posed(&self.trunk[2])]
    }

    /// The upper and lower bone of a limb whose three joints are at `joints`.
    #[inline]
    pub fn bones(&self, limb: Limb, joints: [DVec3; 3]) -> [Capsule; 2] {
        let [upper_m, lower_m, end_m] = self.radii_m[limb as usize];
        // The round end of a thick forearm would bulge past the wrist, and over what the hand holds.
        let bulge_m = if limb == Limb::Arm { (lower_m - 2.0 * end_m).max(0.0) } else { 0.0 };
        let end = if bulge_m > 0.0 {
            joints[2].move_towards(joints[1], 2.0 * bulge_m)
        } else {
            joints[2]
        };
        [
            Capsule { ends: [joints[0], joints[1]], radius_m: upper_m },
            Capsule { ends: [joints[1], end], radius_m: lower_m },
        ]
    }

    /// The upper and lower bone of a limb of `pose`.
    #[inline]
    pub fn limb(&self, limb: Limb, side: Side, pose: &Pose) -> [Capsule; 2] {
        let [upper, lower, _] = limb.roles(side);
        let [root, middle] = [upper, lower].map(|role| pose.position(self.roles.core(role)));
        self.bones(limb, [root, middle, self.roles.limb_end(limb, side, pose)])
    }

    /// The trunk, arms, legs and feet, each with its role. Hands are left to their grips.
    pub fn parts(&self, pose: &Pose) -> impl Iterator<Item = (Role, Capsule)> {
        let limbs = Limb::EACH.into_iter().flat_map(|(limb, side)| {
            let foot = (limb == Limb::Leg).then(|| self.extremity(limb, side, pose));
            limb.roles(side).into_iter().zip(self.limb(limb, side, pose).into_iter().chain(foot))
        });
        [Role::Hips, Role::Hips, Role::Head].into_iter().zip(self.trunk(pose)).chain(limbs)
    }

    /// How deep any of [`Self::parts`] lies in any of `props`.
    pub fn depth_in(&self, props: &[Capsule], pose: &Pose) -> f64 {
        let depths =
            |(_, part): (_, Capsule)| props.iter().map(move |prop| -part.distance_to(prop));
        self.parts(pose).flat_map(depths).fold(0.0, f64::max)
    }

    /// A hand or a foot.
    #[inline]
    pub fn extremity(&self, limb: Limb, side: Side, pose: &Pose) -> Capsule {
        let tip = self.tips[limb as usize][side as usize];
        Capsule {
            ends: [pose.position(tip.node), tip.position(pose)],
            radius_m: self.radii_m[limb as usize][2],
        }
    }
}

/// Each primitive, with its vertices in the T-pose and the role that moves each of them most.
pub(super) fn owned_vertices<'a>(
    body: &'a Body,
    parts: &'a [Part],
) -> impl Iterator<Item = (&'a Primitive, Vec<(DVec3, Option<Role>)>)> {
    let skeleton = body.t_pose().skeleton();
    let mut owners: Vec<Option<Role>> = vec![None; skeleton.nodes().len()];
    for &node in skeleton.order() {
        owners[node] =
            body.roles().role_of(node).or(skeleton.parent(node).and_then(|parent| owners[parent]));
    }
    let primitives =
        parts.iter().flat_map(|part| (0..part.primitives.len()).map(move |index| (part, index)));
    primitives.map(move |(part, index)| {
        let primitive = &part.primitives[index];
        let owned = |(vertex, point)| {
            let heaviest =
                |skin: &Skin| skin.joints[usize::from(primitive.influences_of(vertex)[0].joint)].0;
            (point, owners[part.skin.as_deref().map_or(part.node, heaviest)])
        };
        (
            primitive,
            part.posed_vertices(index, body.t_pose()).into_iter().enumerate().map(owned).collect(),
        )
    })
}

/// The mesh's vertices in the T-pose, sorted by the role that moves them most.
pub(super) fn skin_by_role(body: &Body, parts: &[Part]) -> Vec<Vec<DVec3>> {
    let mut skin = vec![Vec::new(); Role::ALL.len()];
    for (point, role) in owned_vertices(body, parts).flat_map(|(_, vertices)| vertices) {
        if let Some(role) = role {
            skin[role as usize].push(point);
        }
    }
    skin
}
