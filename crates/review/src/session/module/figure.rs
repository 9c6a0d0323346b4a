//! The skeleton that a module's poses are shown on, and how its objects drive that.

use std::{collections::BTreeSet, sync::Arc};

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Clip, Declared, Guess, Model, Node, Roles, Skeleton, Space, Transform, math::unit_rotation,
};

use super::{header::Object, tape::Tape, twins};
use crate::document::Failure;

/// A module that scales its character by no more than this either way has a world in metres.
const MOST_SCALING: f64 = 5.0;

pub(super) struct Figure {
    pub(super) model: Model,
    /// The index of each node's object.
    pub(super) twins: Vec<Option<usize>>,
    /// From the module's world to the model's own units and axes.
    pub(super) model_from_scene: Transform,
    /// Of the model.
    pub(super) space: Space,
}

pub(super) fn transform_of([translation, rotation, scale]: [&[f64]; 3]) -> Transform {
    Transform {
        translation: DVec3::from_slice(translation),
        rotation: unit_rotation(DQuat::from_slice(rotation).into()),
        scale: DVec3::from_slice(scale),
    }
}

impl Object {
    pub(super) fn rest(&self) -> Transform {
        transform_of([0, 1, 2].map(|property| &self.values[property][..]))
    }
}

impl Figure {
    /// Of the objects themselves. It has the bones and the morphs, or everything where there is no bone.
    pub(super) fn of_joints(objects: &[Object]) -> Result<Self, Failure> {
        let kinds: [fn(&Object) -> bool; 3] =
            [|own| own.is_skinned && !own.is_hidden, |own| own.is_skinned, |own| own.is_bone];
        let is_joint = kinds.into_iter().find(|kind| objects.iter().any(kind)).unwrap_or(|_| true);
        let is_wanted =
            |own: &usize| is_joint(&objects[*own]) || !objects[*own].values[3].is_empty();
        let wanted = (0..objects.len()).filter(is_wanted);
        let mut figure = Self::of(objects, wanted.flat_map(|own| twins::lineage(objects, own)))?;
        let roles = Roles::detect(&figure.model, &Clip::REST);
        figure.space.metres_per_unit = Guess::of_unit(&figure.model, &Clip::REST, &roles).value;
        Ok(figure)
    }

    /// Of those objects that are `kept`, which must include their ancestors.
    pub(super) fn of(
        objects: &[Object],
        kept: impl Iterator<Item = usize>,
    ) -> Result<Self, Failure> {
        let kept = Vec::from_iter(BTreeSet::from_iter(kept));
        let node = |&index: &usize| {
            let object = &objects[index];
            // That is what three calls the tip of a BVH's limb, which has no name.
            let name = Some(&object.name).filter(|name| !["", "ENDSITE"].contains(&name.as_str()));
            let parent = object.parent.and_then(|parent| kept.binary_search(&parent).ok());
            let morph_weights = object.values[3].clone();
            Node { name: name.cloned(), parent, rest: object.rest(), morph_weights }
        };
        let nodes = Vec::from_iter(kept.iter().map(node));
        let skeleton = Skeleton::new(nodes).ok().filter(|_| !kept.is_empty());
        let model = Model {
            skeleton: Arc::new(skeleton.ok_or(Failure::BadTape)?),
            clips: Vec::new(),
            parts: Vec::new(),
            declared: Some(Declared::METRES),
        };
        let twins = kept.into_iter().map(Some).collect();
        Ok(Self { model, twins, model_from_scene: Transform::IDENTITY, space: Space::WORLD })
    }

    /// Of the `model` that the module names as its character.
    pub(super) fn of_character(
        objects: &[Object],
        name: &str,
        mut model: Model,
    ) -> Result<Self, Failure> {
        let skins = model.parts.iter().filter_map(|part| part.skin.as_deref());
        let mut joints = BTreeSet::from_iter(skins.flat_map(|own| &own.joints).map(|own| own.0));
        let twins = twins::by_name(&model.skeleton, &joints, objects);
        if joints.is_empty() {
            joints.extend(0..twins.len());
        }
        let (found, count) = (joints.iter().filter_map(|&node| twins[node]).count(), joints.len());
        if 2 * found < count {
            return Err(Failure::WrongCharacter { character: name.into(), found, count });
        }

        let roles = Roles::detect(&model, &Clip::REST);
        let own_m = Guess::of_unit(&model, &Clip::REST, &roles).value;
        let up = Guess::of_up(&model, &Clip::REST, &roles).value;
        let top = model.skeleton.order().iter().find_map(|&node| twins[node]).unwrap_or(0);
        let holders = twins::lineage(objects, top).skip(1);
        let scale: f64 = holders.map(|own| objects[own].values[2][1].abs()).product();
        let scale = if scale.is_normal() { scale } else { 1.0 };
        let is_in_metres = (1.0 / MOST_SCALING..MOST_SCALING).contains(&(scale / own_m));
        let space =
            Space { metres_per_unit: if is_in_metres { scale } else { own_m }, up, floor_m: 0.0 };
        let model_from_scene = Transform {
            rotation: space.world_from_model().rotation.conjugate(),
            scale: DVec3::splat(1.0 / scale),
            ..Transform::IDENTITY
        };
        // It faces wherever the module turns it.
        model.declared.iter_mut().for_each(|declared| declared.faces_back = false);
        Ok(Self { model, twins, model_from_scene, space })
    }

    /// Those whose own objects `tape` turns or shifts.
    pub(super) fn moving_nodes(&self, tape: &Tape) -> Vec<usize> {
        let slots = tape
            .parts
            .iter()
            .flatten()
            .filter(|((_, property), own)| *property < 2 && own.rows.len() > 1);
        let objects = BTreeSet::from_iter(slots.map(|((object, _), _)| *object));
        let moves = |node: &usize| self.twins[*node].is_some_and(|twin| objects.contains(&twin));
        (0..self.twins.len()).filter(moves).collect()
    }

    /// Each morph target whose weight `tape` changes: its node, its index there, and its name.
    pub(super) fn moving_morphs(&self, tape: &Tape) -> Vec<(usize, usize, String)> {
        let (mut morphs, objects) = (Vec::new(), tape.objects());
        for (node, own) in self.model.skeleton.nodes().iter().enumerate() {
            let count = own.morph_weights.len();
            let holder = self.twins[node]
                .filter(|_| count > 0)
                .and_then(|twin| twins::morph_holder(objects, twin, count));
            let Some(holder) = holder else { continue };
            let all = || tape.parts.iter().filter_map(|part| part.get(&(holder, 3)));
            let moves = |&target: &usize| {
                all().any(|own| {
                    own.values.chunks(count).any(|key| key[target] != own.values[target])
                })
            };
            let name = |target: usize| {
                objects[holder].morph_names.get(target).cloned().unwrap_or(target.to_string())
            };
            morphs.extend((0..count).filter(moves).map(|target| (node, target, name(target))));
        }
        morphs
    }
}
