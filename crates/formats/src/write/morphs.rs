//! Adds morph targets to a glTF, and keeps all else that it holds.

use glam::Vec3;
use serde_json::{Value, json};
use stillpoint_motion::{Keys, Model, Property};

use super::document::{Document, FLOAT, items};
use crate::{Problem, SideFiles};

/// A morph target, as the changes of the vertices that it moves.
pub struct NewTarget {
    pub name: String,
    /// In the order of their primitives and vertices.
    pub deltas: Vec<Delta>,
}

#[derive(Clone, Copy)]
pub struct Delta {
    /// The one that has the mesh.
    pub node: usize,
    pub primitive: usize,
    pub vertex: usize,
    pub position: Vec3,
    pub normal: Vec3,
}

/// `model` must have been read from `bytes`. A target takes the place of one of the same name.
pub fn add_morphs(
    file: &str,
    bytes: &[u8],
    side_files: &mut SideFiles,
    model: &Model,
    targets: &[NewTarget],
) -> Result<Vec<u8>, Problem> {
    let mut document =
        Document::adopt(bytes, side_files).map_err(|problem| problem.in_file(file))?;
    let mesh_of =
        Vec::from_iter(items(&document.json["nodes"]).iter().map(|node| node["mesh"].as_u64()));
    let mut done = Vec::new();
    for part in &model.parts {
        let Some(mesh) = mesh_of[part.node].filter(|mesh| !done.contains(mesh)) else { continue };
        // A shape that moves nothing, as a flat one may, still belongs with the others.
        if targets.iter().flat_map(|target| &target.deltas).all(|delta| delta.node != part.node) {
            continue;
        }
        done.push(mesh);
        let count = model.skeleton.nodes()[part.node].morph_weights.len();
        let given = items(&document.json["meshes"][mesh as usize]["extras"]["targetNames"]);
        let mut names = Vec::from_iter(
            (0..count).map(|at| given.get(at).cloned().unwrap_or(json!(at.to_string()))),
        );
        for target in targets {
            let slot = names.iter().position(|name| *name == target.name).unwrap_or(names.len());
            names.extend((slot == names.len()).then(|| json!(target.name)));
            for (index, primitive) in
                part.primitives.iter().enumerate().filter(|(_, own)| !own.positions.is_empty())
            {
                let deltas = Vec::from_iter(
                    target
                        .deltas
                        .iter()
                        .filter(|delta| (delta.node, delta.primitive) == (part.node, index)),
                );
                let written = document.target(
                    &deltas,
                    primitive.positions.len(),
                    !primitive.normals.is_empty(),
                );
                let list =
                    &mut document.json["meshes"][mesh as usize]["primitives"][index]["targets"];
                let mut all = items(list).to_vec();
                all.resize(all.len().max(slot + 1), written.clone());
                all[slot] = written;
                *list = all.into();
            }
        }
        let nodes = Vec::from_iter((0..mesh_of.len()).filter(|&node| mesh_of[node] == Some(mesh)));
        if names.len() > count {
            document.widen_weights(mesh as usize, &nodes, model, names.len());
        }
        name_targets(&mut document.json["meshes"][mesh as usize], names.into());
    }
    Ok(document.into_glb())
}

fn name_targets(mesh: &mut Value, names: Value) {
    // A VRM 0.x has them on each primitive.
    for primitive in mesh["primitives"].as_array_mut().into_iter().flatten() {
        if let Some(own) = primitive.pointer_mut("/extras/targetNames") {
            own.clone_from(&names);
        }
    }
    if !mesh["extras"].is_object() {
        mesh["extras"] = json!({});
    }
    mesh["extras"]["targetNames"] = names;
}

impl Document {
    /// As sparse accessors over `count` vertices, which share their indices.
    pub(super) fn target(&mut self, deltas: &[&Delta], count: usize, has_normals: bool) -> Value {
        let indices =
            Vec::from_iter(deltas.iter().flat_map(|delta| (delta.vertex as u32).to_le_bytes()));
        let indices = (!deltas.is_empty())
            .then(|| json!({ "bufferView": self.view(&indices, None), "componentType": 5125 }));
        let mut accessor = |of: fn(&Delta) -> Vec3| {
            let all = || {
                deltas
                    .iter()
                    .map(|delta| of(delta))
                    .chain((deltas.len() < count).then_some(Vec3::ZERO))
            };
            let [min, max] = [all().fold(Vec3::MAX, Vec3::min), all().fold(Vec3::MIN, Vec3::max)];
            let mut accessor = json!({ "componentType": FLOAT, "type": "VEC3", "count": count, "min": min, "max": max });
            if let Some(indices) = &indices {
                let bytes = Vec::from_iter(
                    deltas.iter().flat_map(|delta| of(delta).to_array()).flat_map(f32::to_le_bytes),
                );
                let values = json!({ "bufferView": self.view(&bytes, None) });
                accessor["sparse"] =
                    json!({ "count": deltas.len(), "indices": indices, "values": values });
            }
            self.push("accessors", accessor)
        };
        let mut target = json!({ "POSITION": accessor(|delta| delta.position) });
        if has_normals {
            target["NORMAL"] = json!(accessor(|delta| delta.normal));
        }
        target
    }

    /// Gives every list of a mesh's weights, and every key of them, a zero for each new target.
    fn widen_weights(&mut self, mesh: usize, nodes: &[usize], model: &Model, width: usize) {
        let owners =
            nodes.iter().map(|node| format!("/nodes/{node}")).chain([format!("/meshes/{mesh}")]);
        for owner in owners {
            if let Some(Value::Array(weights)) = self.json.pointer_mut(&format!("{owner}/weights"))
            {
                weights.resize(width, json!(0));
            }
        }
        for (index, clip) in model.clips.iter().enumerate() {
            for track in clip
                .tracks
                .iter()
                .filter(|own| own.property == Property::MorphWeights && nodes.contains(&own.node))
            {
                let animation = &self.json["animations"][index];
                let drives = |channel: &Value| {
                    channel["target"]["node"] == track.node
                        && channel["target"]["path"] == "weights"
                };
                let Some(channel) = items(&animation["channels"]).iter().position(drives) else {
                    continue;
                };
                let mut sampler = animation["samplers"]
                    [animation["channels"][channel]["sampler"].as_u64().unwrap_or(0) as usize]
                    .clone();
                let keys = Keys::of(&track.curve, false);
                let lists =
                    keys.keys().iter().flat_map(|key| [&key.slope_in, &key.value, &key.slope_out]);
                let widened = |list: &Vec<f64>| {
                    Vec::from_iter((0..width).map(|at| list.get(at).map_or(0.0, |&own| own as f32)))
                };
                let values =
                    Vec::from_iter(lists.filter(|list| !list.is_empty()).flat_map(widened));
                sampler["output"] = json!(self.floats(&values, 1, None));
                // Another mesh may share the old sampler.
                let animation = &mut self.json["animations"][index];
                animation["channels"][channel]["sampler"] =
                    json!(items(&animation["samplers"]).len());
                animation["samplers"]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|samplers| samplers.push(sampler.clone()));
            }
        }
    }
}
