//! The character's bones and what they hang from, as an FBX's models.

use glam::{DAffine3, DMat4, DVec3};
use stillpoint_motion::{Pose, Transform};

use super::{
    objects::{Objects, SCENE},
    records::Value::{self, *},
};
use crate::write::{
    Baking,
    euler::xyz_near,
    names::{own_name, tell_apart},
};

pub(super) const PROPERTIES: [&str; 3] = ["Lcl Translation", "Lcl Rotation", "Lcl Scaling"];

pub(super) struct Model {
    pub(super) node: usize,
    pub(super) name: String,
    /// Its place in the same list.
    pub(super) parent: Option<usize>,
    pub(super) is_bone: bool,
    /// The scale that it rests at, times that of the bones above it.
    pub(super) bone_scale: f64,
    world_from_model: Transform,
}

impl Model {
    /// Each after its parent.
    pub(super) fn all_of(baking: &Baking) -> Vec<Self> {
        let (skeleton, world_from_model) =
            (baking.header.rest.skeleton(), baking.header.world_from_model);
        let leads_to = skeleton.counts_within(baking.bones);
        let mut models = Vec::<Self>::new();
        for &node in skeleton.order().iter().filter(|&&node| leads_to[node] > 0) {
            let parent = models.iter().rposition(|own| Some(own.node) == skeleton.parent(node));
            let name = match (own_name(skeleton, node), parent) {
                (Some(name), _) => name.replace(char::is_control, "_"),
                (None, Some(parent)) if skeleton.children(node).is_empty() => {
                    format!("{}_End", models[parent].name)
                }
                (None, _) => format!("node{node}"),
            };
            let is_bone = baking.bones.binary_search(&node).is_ok();
            let scale = libm::cbrt(baking.header.rest.locals()[node].scale.element_product().abs());
            let is_scaled = is_bone && scale.is_normal() && (scale - 1.0).abs() > 1e-5;
            let bone_scale = parent.map_or(1.0, |parent| models[parent].bone_scale)
                * if is_scaled { scale } else { 1.0 };
            models.push(Self { node, name, parent, is_bone, bone_scale, world_from_model });
        }
        tell_apart(skeleton, &mut models.iter_mut().map(|own| (Some(own.node), &mut own.name)));
        models
    }

    /// In centimetres. A top node takes in the up axis, the floor and the placement.
    fn local(&self, pose: &Pose) -> Transform {
        let (local, world) = (pose.locals()[self.node], self.world_from_model);
        let (metres, rotation) = match self.parent {
            Some(_) => (world.scale * local.translation, local.rotation),
            None => (pose.position(self.node), world.rotation * local.rotation),
        };
        Transform { translation: 100.0 * metres, rotation, scale: local.scale }
    }

    /// The value of each of [`PROPERTIES`], with the angles that lie nearest to `angles_deg`.
    pub(super) fn values(&self, pose: &Pose, angles_deg: DVec3) -> [DVec3; 3] {
        let Transform { translation, rotation, scale } = self.local(pose);
        let angles = xyz_near(rotation, angles_deg.map(f64::to_radians));
        [translation, angles.map(f64::to_degrees), scale]
    }
}

/// Writes `models` as they are in `rest`, which is their bind pose too. Gives their ids.
pub(super) fn write(objects: &mut Objects, models: &[Model], rest: &Pose) -> Vec<i64> {
    let (mut ids, mut worlds) = (Vec::new(), Vec::<DAffine3>::new());
    for model in models {
        let (kind, flags) = if model.is_bone { ("LimbNode", "Skeleton") } else { ("Null", "Null") };
        let id = objects.open(["Model", "Model", kind], &model.name);
        let values: [[Value; 3]; 3] =
            model.values(rest, DVec3::ZERO).map(|value| value.to_array().map(Double));
        let row = |at: usize| ([PROPERTIES[at], PROPERTIES[at], "", "A+"], &values[at][..]);
        objects.file.ints(&[("Version", 232)]);
        objects.file.properties(&[
            // A child takes its parent's whole matrix.
            (["InheritType", "enum", "", ""], &[Int(1)]),
            (["DefaultAttributeIndex", "int", "Integer", ""], &[Int(0)]),
            row(0),
            row(1),
            row(2),
        ]);
        objects.file.leaf("Shading", &[Flag(true)]);
        objects.file.leaf("Culling", &[Text("CullingOff")]);
        objects.close_under(model.parent.map_or(SCENE, |parent| ids[parent]), "");

        objects.open(["NodeAttribute", "NodeAttribute", kind], &model.name);
        objects.file.leaf("TypeFlags", &[Text(flags)]);
        objects.close_under(id, "");
        let above = model.parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]);
        worlds.push(above * model.local(rest).to_affine());
        ids.push(id);
    }

    objects.open(["Pose", "Pose", "BindPose"], "BindPose");
    let file = &mut objects.file;
    file.leaf("Type", &[Text("BindPose")]);
    file.ints(&[("Version", 100), ("NbPoseNodes", ids.len() as i32)]);
    for ((&id, world), model) in ids.iter().zip(worlds).zip(models) {
        // Blender drops a bone's scale from the bind pose, and would build all below it in the wrong unit.
        let unscaled = world * DAffine3::from_scale(DVec3::splat(model.bone_scale.recip()));
        let matrix = DMat4::from(unscaled).to_cols_array().map(f64::to_le_bytes);
        file.open("PoseNode", &[]);
        file.leaf("Node", &[Long(id)]);
        file.leaf("Matrix", &[Array(b'd', matrix.as_flattened())]);
        file.close();
    }
    file.close();
    ids
}
