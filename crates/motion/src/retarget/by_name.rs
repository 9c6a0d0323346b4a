//! Plays a clip on the skeleton that it was made for, just as it was keyed.

use glam::{DQuat, DVec3};

use super::{
    Rigged,
    by_role::SAME_AXES_DEG,
    twins::{Copied, Twins, ends_a_limb_bone},
};
use crate::{Body, Limb, Model, Pose, Property, Role, Space, Track, math::Angle};

/// Of a rig that is no humanoid, this share of the bones must agree.
const MOST_BONES: f64 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct ByName {
    copies: Vec<Copied>,
    /// Nodes that hang from other nodes in the two files, with their twins. They are placed in the world.
    tops: Vec<(usize, usize)>,
    /// Meshes that have the same morphs, with their twins.
    morphs: Vec<(usize, usize)>,
    pub(super) scale: f64,
    pub(super) is_one_skeleton: bool,
    /// Whether most of the joints that the clips drive have namesakes.
    pub(super) carries_most: bool,
}

/// What the clips of a model do to one node.
#[derive(Clone, Copy, Default)]
struct Keyed {
    is_driven: bool,
    slides: bool,
    is_scaled: bool,
}

fn keyed(model: &Model) -> Vec<Keyed> {
    let mut all = vec![Keyed::default(); model.skeleton.nodes().len()];
    for Track { node, property, curve } in model.clips.iter().flat_map(|clip| &clip.tracks) {
        let own = &mut all[*node];
        own.is_driven |= *property != Property::MorphWeights;
        own.is_scaled |= *property == Property::Scale;
        if *property == Property::Translation && !own.slides {
            let rest = model.skeleton.nodes()[*node].rest.translation;
            let times_s = curve.times_s().iter().step_by(curve.times_s().len() / 32 + 1);
            // Exporters key every offset, with the noise of their rounding.
            own.slides = times_s
                .into_iter()
                .any(|&at| curve.vector(curve.locate(at)).distance(rest) > 0.01 * rest.length());
        }
    }
    all
}

/// Without its floor. A humanoid's has the bones' lengths that its take gives them.
fn in_metres(rig: Rigged) -> Pose {
    let rest =
        || Pose::rest(&rig.model.skeleton, Space { floor_m: 0.0, ..rig.space }.world_from_model());
    rig.body.map_or_else(rest, |body| body.t_pose().clone())
}

/// Bones of one length may still be rolled about it, which only two sound rest poses show.
fn is_rolled(source: &Body, target: &Body) -> bool {
    let differs = |role: Role| {
        let turn = source.joint_from_body(role) * target.joint_from_body(role).conjugate();
        turn.angle_from(DQuat::IDENTITY).to_degrees() > SAME_AXES_DEG
    };
    let mut bones =
        Limb::EACH.into_iter().flat_map(|(limb, side)| limb.roles(side).into_iter().take(2));
    !source.is_from_take && !target.is_from_take && bones.any(differs)
}

impl ByName {
    pub(super) fn new(source: Rigged, target: Rigged) -> Option<Self> {
        let [from, to] = [source, target].map(in_metres);
        let (twins, keyed, skeleton) = (Twins::new(&from, &to), keyed(source.model), to.skeleton());
        let hips = target.body.map(|body| body.roles().core(Role::Hips));
        // What only holds a skeleton, such as an armature, is each file's own affair.
        let mut is_joint = vec![false; skeleton.nodes().len()];
        let skins = target.model.parts.iter().filter_map(|part| part.skin.as_deref());
        skins.flat_map(|skin| &skin.joints).for_each(|&(node, _)| is_joint[node] = true);
        let mut own = Self {
            copies: Vec::new(),
            tops: Vec::new(),
            morphs: Vec::new(),
            scale: twins.scale,
            is_one_skeleton: false,
            carries_most: false,
        };
        // Bipeds and many other rigs key the places of the trunk's joints, so a frame may have them a little off.
        let is_in_trunk = |node| {
            target.body.map(Body::roles).is_some_and(|roles| {
                roles.role_of(node).is_some_and(Role::is_major) && !ends_a_limb_bone(roles, node)
            })
        };
        let fits = |node| twins.fits(node) || is_in_trunk(node) && twins.is_near(node);
        let (mut bones, mut fitting) = (0, 0);
        for &node in skeleton.order() {
            let has_joint_above = skeleton.parent(node).is_some_and(|parent| is_joint[parent]);
            let Some(twin) = twins.of(node) else {
                is_joint[node] = false;
                continue;
            };
            let morphs = to.morph_weights(node).len();
            own.morphs.extend(
                (morphs > 0 && morphs == from.morph_weights(twin).len()).then_some((node, twin)),
            );
            let is_bone = twins.linked(node).is_some() && !keyed[twin].slides;
            bones += usize::from(is_bone);
            fitting += usize::from(is_bone && twins.fits(node));
            is_joint[node] |= has_joint_above || keyed[twin].is_driven || hips == Some(node);
            if !is_joint[node] {
                continue;
            }
            let is_linked = has_joint_above && twins.linked(node).is_some();
            own.tops.extend((!is_linked).then_some((node, twin)));
            // A face or a hand of another size keeps its own.
            let is_in_body = hips.is_none_or(|hips| node != hips && skeleton.is_within(node, hips));
            let keeps_offset = is_linked && is_bone && is_in_body && !fits(node);
            let ratio =
                skeleton.nodes()[node].rest.scale / from.skeleton().nodes()[twin].rest.scale;
            // An armature's scale is a matter of units.
            let is_unit = ratio.is_finite() && !(0.2..5.0).contains(&ratio.x) && !is_linked;
            own.copies.push(Copied {
                node,
                twin,
                translation: twins.units(node, twin).filter(|_| !keeps_offset),
                scale: keyed[twin].is_scaled.then_some(if is_unit { ratio } else { DVec3::ONE }),
            });
        }
        let driven = keyed.iter().filter(|keyed| keyed.is_driven).count();
        let carried = own.copies.iter().filter(|copied| keyed[copied.twin].is_driven).count();
        own.carries_most = driven > 0 && carried as f64 >= MOST_BONES * driven as f64;
        own.is_one_skeleton = match source.body.zip(target.body) {
            Some((from, to)) => {
                twins.have_one_body(from.roles(), to.roles(), fits) && !is_rolled(from, to)
            }
            None => {
                bones > 0 && fitting as f64 >= MOST_BONES * bones as f64 && 2 * carried >= driven
            }
        };
        (!own.copies.is_empty()).then_some(own)
    }

    pub(super) fn driven(&self) -> Vec<(usize, usize)> {
        self.copies.iter().map(|copied| (copied.node, copied.twin)).collect()
    }

    pub(super) fn apply(&self, source: &Pose, origin: DVec3, target: &mut Pose) {
        self.copies.iter().for_each(|copied| copied.write(source, target));
        target.set_rotations(|_| None);
        for &(node, twin) in &self.tops {
            let position = origin + (source.position(twin) - origin) * self.scale;
            target.aim(node, position, source.rotation(twin));
            target.place_below(node);
        }
        for &(node, twin) in &self.morphs {
            for (morph, &weight) in source.morph_weights(twin).iter().enumerate() {
                target.set_morph_weight(node, morph, weight);
            }
        }
    }
}
