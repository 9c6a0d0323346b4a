use std::{iter::successors, sync::Arc};

use glam::{DAffine3, DQuat, DVec3};

use crate::{
    Skeleton, Transform,
    math::{turned, unit_rotation},
    placed::Placed,
    posture,
};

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
    /// The nodes that an edit leaves for [`Self::settle`] to place. All below one are deferred too.
    is_deferred: Arc<[bool]>,
    /// Whether `world` is out of date for those.
    is_unsettled: bool,
    /// Whether those are never placed at all.
    is_outline: bool,
    /// The first node that was given a place or a rotation which is no number, since this pose was last copied into.
    misplaced: Option<usize>,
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
            is_deferred: vec![false; nodes.len()].into(),
            is_unsettled: false,
            is_outline: false,
            misplaced: None,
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
        (self.is_unsettled, self.misplaced) = (false, None);
        if other.is_unsettled {
            self.edit(|_, _, _| {});
        }
    }

    /// Makes later edits quicker: they place only `nodes` and what those hang from.
    ///
    /// No result changes. Any other node is worked out each time that it is read, until [`Self::settle`].
    pub fn focus_on(&mut self, nodes: impl Iterator<Item = usize>) {
        self.settle();
        let mut is_deferred = vec![true; self.locals.len()];
        nodes
            .flat_map(|node| self.skeleton.lineage(node))
            .for_each(|node| is_deferred[node] = false);
        self.is_deferred = is_deferred.into();
    }

    /// For measuring the body alone: from now on, the places of the nodes that are out of focus are false.
    pub fn keep_to_focus(&mut self) {
        self.settle();
        self.is_outline = true;
    }

    pub(crate) fn is_in_focus(&self, node: usize) -> bool {
        !self.is_deferred[node]
    }

    /// Places the nodes that are out of focus.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_unsettled) {
            for index in 0..self.locals.len() {
                let node = self.skeleton.order()[index];
                if self.is_deferred[node] {
                    self.place(node);
                }
            }
        }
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
    #[inline]
    pub fn position(&self, node: usize) -> DVec3 {
        self.read(node, |placed| placed.position)
    }

    /// Of every node, in the world.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        (0..self.locals.len()).map(|node| self.position(node))
    }

    /// In the world.
    #[inline]
    pub fn rotation(&self, node: usize) -> DQuat {
        self.read(node, |placed| placed.rotation)
    }

    /// Of a point that rides on `node`, at an offset in metres along its axes.
    #[inline(always)]
    pub fn point_on(&self, node: usize, offset_m: DVec3) -> DVec3 {
        self.read(node, |placed| placed.position + turned(placed.rotation, offset_m))
    }

    #[inline]
    pub fn world_from_node(&self, node: usize) -> DAffine3 {
        self.read(node, Placed::affine)
    }

    /// The first node whose place or size is not a number, or is too large to work with.
    pub fn unsound_node(&self) -> Option<usize> {
        if !self.is_unsettled && self.world.iter().all(Placed::is_sound) {
            return None;
        }
        self.skeleton.order().iter().copied().find(|&node| !self.read(node, Placed::is_sound))
    }

    /// The first node that was given a place or a rotation which is no number. The pose itself stays sound.
    #[doc(hidden)]
    pub fn misplaced_node(&self) -> Option<usize> {
        self.misplaced
    }

    /// Goes `share` of the way to `other`, which must be a pose of the same skeleton.
    pub fn mix_in(&mut self, other: &Self, share: f64) {
        self.edit(|_, locals, morph_weights| {
            posture::mix((locals, morph_weights), (&other.locals, &other.morph_weights), share)
        });
    }

    /// Turns `node`, and all below it, to a rotation in the world.
    #[inline]
    pub fn set_rotation(&mut self, node: usize, rotation: DQuat) {
        self.set_chain(&[(node, rotation)]);
    }

    /// As [`Self::set_rotation`] for each in turn, in one pass. One that does not lie below the one before is left out.
    #[inline]
    pub fn set_chain(&mut self, rotations: &[(usize, DQuat)]) {
        if let Some(&(node, _)) =
            rotations.iter().find(|(_, rotation)| !rotation.length_squared().is_finite())
        {
            self.misplaced.get_or_insert(node);
        }
        if let Some(&(top, _)) = rotations.first() {
            self.place_subtree(top, rotations);
        }
    }

    /// Moves `node`, and all below it, to a position in the world.
    pub fn set_position(&mut self, node: usize, position: DVec3) {
        if !position.is_finite() {
            self.misplaced.get_or_insert(node);
        }
        self.move_local(node, position);
        self.place_subtree(node, &[]);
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
        self.place_subtree(top, &[]);
        // A rig may hang its fingers from another joint than the one that has the hand's role.
        for &node in nodes {
            if !self.skeleton.is_within(node, top) {
                self.place_subtree(node, &[]);
            }
        }
    }

    /// Lets `change` write local transforms, then places every node.
    #[doc(hidden)]
    pub fn edit_locals(&mut self, change: impl FnOnce(&mut [Transform])) {
        self.edit(|_, locals, _| change(locals));
    }

    #[doc(hidden)]
    pub fn all_morph_weights(&self) -> &[f64] {
        &self.morph_weights
    }

    /// The matrix and the rotation that take `node`'s local transform to the world.
    #[doc(hidden)]
    pub fn world_from_parent(&self, node: usize) -> (DAffine3, DQuat) {
        self.read_parent(node, |placed| (placed.affine(), placed.rotation))
    }

    /// The matrix and the rotation that take the file's own coordinates to the world.
    pub(crate) fn world_from_model(&self) -> (DAffine3, DQuat) {
        (self.world_from_model.affine(), self.world_from_model.rotation)
    }

    pub(crate) fn metres_per_unit(&self) -> DVec3 {
        DVec3::splat(self.world_from_model.affine().x_axis.length())
    }

    /// Until the next edit that places every node, only the local transforms are right.
    pub(crate) fn locals_mut(&mut self) -> &mut [Transform] {
        &mut self.locals
    }

    /// As [`Self::locals_mut`], for a node whose parent is in its place.
    pub(crate) fn aim(&mut self, node: usize, position: DVec3, rotation: DQuat) {
        self.move_local(node, position);
        self.turn_local(node, rotation);
    }

    /// Places `node` and all below it.
    pub(crate) fn place_below(&mut self, node: usize) {
        self.place_subtree(node, &[]);
    }

    pub(crate) fn set_world_from_model(&mut self, world_from_model: Transform) {
        self.world_from_model = Placed::new(world_from_model);
        self.edit(|_, _, _| {});
    }

    /// Lets `change` write local transforms and morph weights, then places every node.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&Skeleton, &mut [Transform], &mut [f64])) {
        change(&self.skeleton, &mut self.locals, &mut self.morph_weights);
        if self.is_outline {
            return self.set_rotations(|_| None);
        }
        self.is_unsettled = false;
        (0..self.locals.len()).for_each(|index| self.place(self.skeleton.order()[index]));
    }

    /// Gives world rotations to many nodes in one pass; the others follow their parents.
    pub(crate) fn set_rotations(&mut self, rotation_of: impl Fn(usize) -> Option<DQuat>) {
        self.is_unsettled = false;
        let mut has_deferred = false;
        for index in 0..self.locals.len() {
            let node = self.skeleton.order()[index];
            if self.is_outline && self.is_deferred[node] {
                continue;
            }
            if let Some(rotation) = rotation_of(node) {
                self.turn_local(node, rotation);
            }
            if self.is_deferred[node] {
                // Those below it need only its rotation.
                self.world[node].rotation =
                    self.read_parent(node, |placed| placed.rotation) * self.locals[node].rotation;
                has_deferred = true;
            } else {
                self.place(node);
            }
        }
        self.is_unsettled = has_deferred;
    }

    #[inline(always)]
    fn read<T>(&self, node: usize, of: impl Fn(&Placed) -> T) -> T {
        match self.is_unsettled && self.is_deferred[node] {
            true => of(&self.worked_out(node)),
            false => of(&self.world[node]),
        }
    }

    #[inline]
    fn read_parent<T>(&self, node: usize, of: impl Fn(&Placed) -> T) -> T {
        self.skeleton
            .parent(node)
            .map_or_else(|| of(&self.world_from_model), |parent| self.read(parent, &of))
    }

    /// Of a deferred node, from the nearest above it that is placed.
    #[cold]
    fn worked_out(&self, node: usize) -> Placed {
        let skeleton = &*self.skeleton;
        let top = skeleton
            .lineage(node)
            .take_while(|&above| self.is_deferred[above])
            .last()
            .unwrap_or(node);
        let below = |&above: &usize| {
            skeleton.children(above).iter().copied().find(|&child| skeleton.is_within(node, child))
        };
        let start = self.read_parent(top, |placed| *placed);
        successors(Some(top), below).fold(start, |placed, next| placed.child(&self.locals[next]))
    }

    #[inline(always)]
    fn turn_local(&mut self, node: usize, rotation: DQuat) {
        let local = self.read_parent(node, |placed| placed.rotation).conjugate() * rotation;
        self.locals[node].rotation = unit_rotation(local.into());
    }

    fn move_local(&mut self, node: usize, position: DVec3) {
        let local = self.read_parent(node, |parent| parent.offset_to(position));
        // Under a parent of zero scale no translation can move the node.
        if local.is_finite() {
            self.locals[node].translation = local;
        }
    }

    /// It turns each of `rotations` as it comes to it.
    fn place_subtree(&mut self, top: usize, mut rotations: &[(usize, DQuat)]) {
        let mut rest = self.skeleton.run_of(top);
        while !rest.is_empty() {
            let node = self.skeleton.order()[rest.start];
            if let [(next, rotation), later @ ..] = rotations
                && *next == node
            {
                self.turn_local(node, *rotation);
                rotations = later;
            }
            rest.start += 1;
            if !self.is_deferred[node] {
                self.place(node);
                continue;
            }
            self.is_unsettled = !self.is_outline;
            if rotations.is_empty() {
                rest.start = self.skeleton.run_of(node).end;
            }
        }
    }

    #[inline(always)]
    fn place(&mut self, node: usize) {
        let parent =
            self.skeleton.parent(node).map_or(&self.world_from_model, |parent| &self.world[parent]);
        self.world[node] = parent.child(&self.locals[node]);
    }
}

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        let is_placed_alike =
            |node| self.read(node, |own| other.read(node, |theirs| own == theirs));
        (&self.locals, &self.morph_weights) == (&other.locals, &other.morph_weights)
            && (0..self.locals.len()).all(is_placed_alike)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Node, math::Turn};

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
        pose.set_rotation(0, DQuat::about_z(90f64.to_radians()));
        assert!(pose.position(1).abs_diff_eq(DVec3::Y * 0.01, 1e-12));
        pose.set_position(1, DVec3::ONE);
        assert!(pose.position(1).abs_diff_eq(DVec3::ONE, 1e-12));
    }

    #[test]
    fn a_focus_changes_no_result() {
        let parents = [None, Some(0), Some(1), Some(2), Some(1), Some(0)];
        let nodes =
            parents.map(|parent| Node::new(None, parent, Transform::from_translation(DVec3::ONE)));
        let plain =
            Pose::rest(&Arc::new(Skeleton::new(nodes.into()).unwrap()), Transform::IDENTITY);
        let mut poses = [plain.clone(), plain.clone()];
        poses[1].focus_on([1].into_iter());
        for pose in &mut poses {
            pose.set_rotation(0, DQuat::about_x(0.3));
            pose.set_position(3, DVec3::Y);
            pose.set_chain(&[(1, DQuat::about_y(1.0)), (3, DQuat::about_z(2.0))]);
        }
        let ([unfocused, mut focused], mut copy) = (poses, plain);
        assert!(unfocused.rotation(3).abs_diff_eq(DQuat::about_z(2.0), 1e-12));
        assert_eq!(focused, unfocused);
        copy.copy_from(&focused);
        focused.settle();
        assert_eq!([&copy.world, &focused.world], [&unfocused.world; 2]);
    }

    #[test]
    fn a_node_under_zero_scale_stays_put() {
        let mut pose = pair(Transform { scale: DVec3::ZERO, ..Transform::IDENTITY }, DVec3::X);
        pose.set_position(1, DVec3::ONE);
        assert_eq!(pose.position(1), DVec3::ZERO);
    }
}
