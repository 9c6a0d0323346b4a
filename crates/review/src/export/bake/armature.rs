//! The skeleton that a bake writes: the character's own, with a root bone added where one is needed.

use std::{f64::consts::FRAC_PI_2, sync::Arc};

use glam::{DQuat, DVec3};
use stillpoint_motion::{Node, Part, Pose, Role, Skeleton, Transform, math::horizontal};

use super::stance::{Stance, angle_near, put, world_of};
use crate::{
    document::Failure,
    session::{LoadedRig, Session},
};

const ADULT_HEIGHT_M: f64 = 1.7;
/// A node this near to the floor lies on it, for an adult.
const ON_FLOOR_M: f64 = 0.04;
const HIGHEST_ZERO_M: f64 = 0.3;

pub(super) struct Armature {
    pub(super) rest: Pose,
    pub(super) world_from_model: Transform,
    /// 1 for an adult.
    pub(super) size: f64,
    /// A humanoid's hips, or the joint at which another body branches.
    pub(super) hips: usize,
    /// Their rotation when the body stands and faces +Z.
    upright: DQuat,
    /// Where the root rests, and which way the body faces then.
    pub(super) home: Stance,
    /// The nodes above the hips that are no part of the body, from the top down.
    pub(super) stand: Vec<usize>,
    /// The one of those that travel and turn belong on.
    pub(super) root: Option<usize>,
    pub(super) added_root: Option<usize>,
    /// The joints that the body is made of, and no controls.
    pub(super) figure: Vec<usize>,
    /// All that other programs are to take for bones, in rising order.
    pub(super) bones: Vec<usize>,
}

impl Armature {
    /// Of the chosen actor's character.
    pub(super) fn of(session: &Session) -> Self {
        let (rig, placement) = (session.played(), session.setup().actor().placement);
        let (model, rest) = (&rig.source.model, placement.rest_pose(rig));
        let (skeleton, world_from_model) = (&model.skeleton, placement.world_from_model(rig));
        let figure = rig.figure_joints();
        // A file's first frame is often its rest pose too, and shows nothing of what moves.
        let soon = session.first_true_frame() + session.rate.frames_in(0.3);
        let shown = session.player().layers_at(soon.min(session.last_frame())).solved;
        let size = rig.body.as_ref().map_or_else(|| size_of(&shown, &figure), |body| body.size());
        let is_on_floor = |node: usize| {
            // The file's own zero will do, unless that is up at the hips.
            let zero_m = world_from_model.translation.y.min(HIGHEST_ZERO_M * size);
            let is_at = |y_m: f64| y_m.abs().min((y_m - zero_m).abs()) < ON_FLOOR_M * size;
            [&rest, &shown].iter().all(|pose| is_at(pose.position(node).y))
        };
        let hips =
            rig.roles.get(Role::Hips).unwrap_or_else(|| fork(skeleton, &figure, &is_on_floor));

        let skins = model.parts.iter().filter_map(|part| part.skin.as_deref());
        let skinned = Vec::from_iter(skins.flat_map(|skin| skin.joints.iter().map(|own| own.0)));
        let is_joint = |node: &usize| model.declared.is_none() || skinned.contains(node);
        let mut stand = Vec::from_iter(skeleton.lineage(hips).skip(1));
        stand.reverse();
        let is_of_stand = |&&node: &&usize| {
            let is_holder = !skinned.is_empty() && !is_joint(&node);
            is_on_floor(node) || is_holder && shown.locals()[node] == rest.locals()[node]
        };
        stand.truncate(stand.iter().take_while(is_of_stand).count());
        let is_named = |&node: &usize| {
            // What holds a skinned mesh too is a scene's root, and no bone.
            let holds = |part: &Part| part.skin.is_some() && skeleton.is_within(part.node, node);
            skeleton.nodes()[node].is_named_as_root()
                && (is_joint(&node) || !model.parts.iter().any(holds))
        };
        let roots = stand.iter().copied().filter(|&node| is_on_floor(node));
        let root = roots
            .filter(|node| is_joint(node) || is_named(node))
            .max_by_key(|node| (is_joint(node), is_named(node)));

        let upright =
            world_of(rig.body.as_ref().map_or(&rest, |body| body.t_pose()), hips).rotation;
        let mut bones = bones(rig, [&figure[..], &skinned, root.as_slice()].concat());
        // One that carries the unit is a skeleton's holder, and Blender has no scaled bones.
        let is_scaled = |node: usize| !rest.locals()[node].scale.abs_diff_eq(DVec3::ONE, 1e-3);
        bones.retain(|&node| Some(node) != root || is_joint(&node) || !is_scaled(node));
        let mut armature = Self {
            home: Stance {
                place_m: root.map_or(placement.origin(), |root| horizontal(rest.position(root))),
                heading: 0.0,
            },
            added_root: None,
            rest,
            world_from_model,
            size,
            hips,
            upright,
            stand,
            root,
            figure,
            bones,
        };
        // A rest pose may be a frame from the middle of a turn, or lie on its back.
        let (yaw, (at_rest, up)) =
            (placement.yaw_deg.to_radians(), armature.stance(&armature.rest));
        let quarters = if up > 0.7 { ((at_rest.heading - yaw) / FRAC_PI_2).round() } else { 0.0 };
        armature.home.heading = if rig.body.is_some() { yaw + quarters * FRAC_PI_2 } else { 0.0 };
        armature
    }

    /// With a root bone on the floor, unless it has one.
    pub(super) fn with_root(mut self) -> Result<Self, Failure> {
        if self.root.is_some() {
            return Ok(self);
        }
        let (skeleton, root) = (self.rest.skeleton().clone(), self.rest.locals().len());
        let bones_in = skeleton.counts_within(&self.bones);
        let parent = self.stand.last().copied();
        let above = parent
            .map_or(self.world_from_model.to_affine(), |parent| self.rest.world_from_node(parent));
        let offset =
            Some(above.inverse().transform_point3(self.home.place_m)).filter(|own| own.is_finite());
        let (offset, mut nodes) = (offset.unwrap_or_default(), skeleton.nodes().to_vec());
        for (node, bones) in nodes.iter_mut().zip(bones_in) {
            if node.parent == parent && bones > 0 {
                node.parent = Some(root);
                node.rest.translation -= offset;
            }
        }
        nodes.push(Node::new(
            Some(skeleton.name_for_root()),
            parent,
            Transform::from_translation(offset),
        ));
        let skeleton =
            Skeleton::new(nodes).map_err(|error| Failure::Reported(error.to_string()))?;
        self.rest = Pose::rest(&Arc::new(skeleton), self.world_from_model);
        self.stand.push(root);
        self.bones.push(root);
        Ok(Self { root: Some(root), added_root: Some(root), ..self })
    }

    /// Makes `pose`, which is of this armature, stand in the world as `solved` does.
    pub(super) fn copy(&self, solved: &Pose, pose: &mut Pose) {
        let (count, skeleton) = (solved.locals().len(), self.rest.skeleton());
        pose.edit_locals(|locals| {
            locals[..count].copy_from_slice(solved.locals());
            if let Some(root) = self.added_root {
                let rest = self.rest.locals()[root];
                locals[root] = rest;
                skeleton
                    .children(root)
                    .iter()
                    .for_each(|&node| locals[node].translation -= rest.translation);
            }
        });
        for node in 0..count {
            for (target, &weight) in solved.morph_weights(node).iter().enumerate() {
                pose.set_morph_weight(node, target, weight);
            }
            // A later clip may have another floor or placement than the first.
            if solved.skeleton().parent(node).is_none() {
                put(pose, node, solved.world_from_node(node));
            }
        }
    }

    /// Of the hips, and how upright they are: from 1 down to -1, where the heading means nothing.
    pub(super) fn stance(&self, pose: &Pose) -> (Stance, f64) {
        let hips = world_of(pose, self.hips);
        let turn = hips.rotation * self.upright.conjugate();
        let twist = 2.0 * libm::atan2(turn.y, turn.w);
        // Face down or up, a roll about the spine reads as a twist. The line across the hips still holds.
        let (across, pitch) = (turn * DVec3::X, (turn * DVec3::Z).y);
        let square = angle_near(libm::atan2(-across.z, across.x), twist);
        let heading = twist + (2.0 * pitch * pitch).min(1.0) * (square - twist);
        (Stance { place_m: horizontal(hips.translation), heading }, (turn * DVec3::Y).y)
    }
}

fn size_of(pose: &Pose, figure: &[usize]) -> f64 {
    let first = pose.position(figure.first().copied().unwrap_or(0));
    let places = figure.iter().map(|&node| pose.position(node));
    let [low, high] = places.fold([first; 2], |[low, high], at| [low.min(at), high.max(at)]);
    Some(low.distance(high) / ADULT_HEIGHT_M).filter(|size| size.is_normal()).unwrap_or(1.0)
}

/// Down from the top, the first joint off the floor that has several limbs. A mere chain gives its top joint.
fn fork(skeleton: &Skeleton, figure: &[usize], is_on_floor: &dyn Fn(usize) -> bool) -> usize {
    let joints_in = skeleton.counts_within(figure);
    let tops = Vec::from_iter((0..joints_in.len()).filter(|&node| skeleton.parent(node).is_none()));
    let largest = |nodes: &[usize]| nodes.iter().copied().max_by_key(|&node| joints_in[node]);
    let down = std::iter::successors(largest(&tops), |&node| largest(skeleton.children(node)));
    let mut joints = down.filter(|node| figure.contains(node));
    let top = joints.clone().next().unwrap_or(0);
    let limbs = |node| skeleton.children(node).iter().filter(|&&own| joints_in[own] > 1).count();
    joints.find(|&node| limbs(node) > 1 && !is_on_floor(node)).unwrap_or(top)
}

/// `joints` and all below them, but for the meshes that hang there.
fn bones(rig: &LoadedRig, joints: Vec<usize>) -> Vec<usize> {
    let (model, skeleton) = (&rig.source.model, &rig.source.model.skeleton);
    let mut is_bone = vec![model.declared.is_none(); skeleton.nodes().len()];
    joints.iter().for_each(|&node| is_bone[node] = true);
    for &node in skeleton.order() {
        is_bone[node] |= skeleton.parent(node).is_some_and(|parent| is_bone[parent]);
    }
    for part in model.parts.iter().filter(|part| !joints.contains(&part.node)) {
        if skeleton.children(part.node).is_empty() {
            is_bone[part.node] = false;
        }
    }
    (0..is_bone.len()).filter(|&node| is_bone[node]).collect()
}
