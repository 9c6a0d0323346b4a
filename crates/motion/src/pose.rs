use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use crate::{Skeleton, Transform, math::unit_rotation, posture};

/// Past this, the squares that solving takes would soon overflow, and a GPU's numbers do.
const LARGEST_SOUND: f64 = 1e30;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Placed {
    /// A matrix, because uneven scale under rotation gives shear.
    affine: DAffine3,
    /// The product of the local rotations.
    rotation: DQuat,
}

impl Placed {
    fn new(transform: Transform) -> Self {
        Self { affine: transform.to_affine(), rotation: transform.rotation }
    }
}

/// A skeleton's local transforms and morph weights, with world transforms kept in step.
///
/// Only making or cloning a pose allocates.
#[derive(Clone, Debug)]
pub struct Pose {
    skeleton: Arc<Skeleton>,
    world_from_model: Placed,
    locals: Vec<Transform>,
    morph_weights: Vec<f64>,
    world: Vec<Placed>,
}

impl Pose {
    /// The rest pose, placed in the world by `world_from_model`.
    pub fn rest(skeleton: &Arc<Skeleton>, world_from_model: Transform) -> Self {
        let nodes = skeleton.nodes();
        let world_from_model = Placed::new(world_from_model);
        let mut pose = Self {
            skeleton: Arc::clone(skeleton),
            world_from_model,
            locals: nodes.iter().map(|node| node.rest).collect(),
            morph_weights: nodes.iter().flat_map(|node| node.morph_weights.clone()).collect(),
            world: vec![world_from_model; nodes.len()],
        };
        pose.edit(|_, _, _| {});
        pose
    }

    /// Becomes `other`, which must be a pose of the same skeleton.
    pub fn copy_from(&mut self, other: &Self) {
        self.world_from_model = other.world_from_model;
        self.locals.copy_from_slice(&other.locals);
        self.morph_weights.copy_from_slice(&other.morph_weights);
        self.world.copy_from_slice(&other.world);
    }

    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    pub fn locals(&self) -> &[Transform] {
        &self.locals
    }

    pub fn morph_weights(&self, node: usize) -> &[f64] {
        &self.morph_weights[self.skeleton.morph_range(node)]
    }

    /// In the world.
    pub fn position(&self, node: usize) -> DVec3 {
        self.world[node].affine.translation
    }

    /// Of every node, in the world.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.world.iter().map(|placed| placed.affine.translation)
    }

    /// In the world.
    pub fn rotation(&self, node: usize) -> DQuat {
        self.world[node].rotation
    }

    pub fn world_from_node(&self, node: usize) -> DAffine3 {
        self.world[node].affine
    }

    /// The first node whose place or size is not a number, or is too large to work with.
    pub fn unsound_node(&self) -> Option<usize> {
        let is_unsound = |&node: &usize| {
            let DAffine3 { matrix3, translation } = self.world[node].affine;
            let columns = [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis, translation];
            let sum: DVec3 = columns.into_iter().map(DVec3::abs).sum();
            !sum.cmplt(DVec3::splat(LARGEST_SOUND)).all()
        };
        self.skeleton.order().iter().copied().find(is_unsound)
    }

    /// Goes `share` of the way to `other`, which must be a pose of the same skeleton.
    pub fn mix_in(&mut self, other: &Self, share: f64) {
        self.edit(|_, locals, morph_weights| {
            posture::mix((locals, morph_weights), (&other.locals, &other.morph_weights), share)
        });
    }

    /// Turns `node`, and all below it, to a rotation in the world.
    pub fn set_rotation(&mut self, node: usize, rotation: DQuat) {
        self.turn_local(node, rotation);
        self.place_subtree(node);
    }

    /// Moves `node`, and all below it, to a position in the world.
    pub fn set_position(&mut self, node: usize, position: DVec3) {
        self.move_local(node, position);
        self.place_subtree(node);
    }

    pub fn set_morph_weight(&mut self, node: usize, target: usize, weight: f64) {
        self.morph_weights[self.skeleton.morph_range(node)][target] = weight;
    }

    /// Sets the local rotation of each of `nodes`, which mostly lie below `top`. `turn` is given its
    /// place in that list and its present one.
    pub fn turn_locals(
        &mut self,
        top: usize,
        nodes: &[usize],
        turn: impl Fn(usize, DQuat) -> DQuat,
    ) {
        for (index, &node) in nodes.iter().enumerate() {
            self.locals[node].rotation = turn(index, self.locals[node].rotation);
        }
        self.place_subtree(top);
        // A rig may hang its fingers from another joint than the one that has the hand's role.
        for &node in nodes {
            if !self.skeleton.is_within(node, top) {
                self.place_subtree(node);
            }
        }
    }

    pub(crate) fn all_morph_weights(&self) -> &[f64] {
        &self.morph_weights
    }

    /// The matrix and the rotation that take `node`'s local transform to the world.
    pub(crate) fn world_from_parent(&self, node: usize) -> (DAffine3, DQuat) {
        (self.parent_of(node).affine, self.parent_of(node).rotation)
    }

    pub(crate) fn set_world_from_model(&mut self, world_from_model: Transform) {
        self.world_from_model = Placed::new(world_from_model);
        self.edit(|_, _, _| {});
    }

    /// Lets `change` write local transforms and morph weights, then places every node.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&Skeleton, &mut [Transform], &mut [f64])) {
        change(&self.skeleton, &mut self.locals, &mut self.morph_weights);
        self.set_rotations(|_| None);
    }

    /// Gives world rotations to many nodes in one pass; the others follow their parents.
    pub(crate) fn set_rotations(&mut self, rotation_of: impl Fn(usize) -> Option<DQuat>) {
        for index in 0..self.locals.len() {
            let node = self.skeleton.order()[index];
            if let Some(rotation) = rotation_of(node) {
                self.turn_local(node, rotation);
            }
            self.place(node);
        }
    }

    fn parent_of(&self, node: usize) -> &Placed {
        self.skeleton.parent(node).map_or(&self.world_from_model, |parent| &self.world[parent])
    }

    fn turn_local(&mut self, node: usize, rotation: DQuat) {
        let local = self.parent_of(node).rotation.conjugate() * rotation;
        self.locals[node].rotation = unit_rotation(local.into());
    }

    fn move_local(&mut self, node: usize, position: DVec3) {
        let parent = self.parent_of(node).affine;
        let local = parent.matrix3.inverse() * (position - parent.translation);
        // Under a parent of zero scale no translation can move the node.
        if local.is_finite() {
            self.locals[node].translation = local;
        }
    }

    fn place_subtree(&mut self, node: usize) {
        for index in 0..self.skeleton.subtree(node).len() {
            self.place(self.skeleton.subtree(node)[index]);
        }
    }

    fn place(&mut self, node: usize) {
        let (parent, local) = (self.parent_of(node), self.locals[node]);
        self.world[node] = Placed {
            affine: parent.affine * local.to_affine(),
            rotation: parent.rotation * local.rotation,
        };
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        (&self.locals, &self.morph_weights, &self.world)
            == (&other.locals, &other.morph_weights, &other.world)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Node;

    fn pair(parent: Transform, child_offset: DVec3) -> Pose {
        let child = Node::new(None, Some(0), Transform::from_translation(child_offset));
        let skeleton = Skeleton::new(vec![Node::new(None, None, parent), child]).unwrap();
        Pose::rest(&Arc::new(skeleton), Transform::IDENTITY)
    }

    #[test]
    fn a_child_far_from_the_origin_is_placed_exactly() {
        let pose = pair(Transform::from_translation(DVec3::X * 16_777_216.0), DVec3::X * 1.75);
        assert_eq!(pose.position(1).x, 16_777_217.75);
    }

    #[test]
    fn world_edits_carry_children_and_see_through_scale() {
        let mut pose =
            pair(Transform { scale: DVec3::splat(0.01), ..Transform::IDENTITY }, DVec3::X);
        pose.set_rotation(0, DQuat::from_rotation_z(90f64.to_radians()));
        assert!(pose.position(1).abs_diff_eq(DVec3::Y * 0.01, 1e-12));
        pose.set_position(1, DVec3::ONE);
        assert!(pose.position(1).abs_diff_eq(DVec3::ONE, 1e-12));
    }

    #[test]
    fn a_node_under_zero_scale_stays_put() {
        let mut pose = pair(Transform { scale: DVec3::ZERO, ..Transform::IDENTITY }, DVec3::X);
        pose.set_position(1, DVec3::ONE);
        assert_eq!(pose.position(1), DVec3::ZERO);
    }
}
