//! Takes out of a glTF all that nothing refers to.

use serde_json::{Value, json};

use super::document::items;

/// Each list, with the places that refer to it. A list comes after all that refer to it.
///
/// Nodes are not among them, because setups and VRMs know a joint by its index.
const REFERENCES: [(&str, &[&str]); 8] = [
    ("skins", &["nodes/*/skin"]),
    (
        "meshes",
        &[
            "nodes/*/mesh",
            "extensions/VRM/blendShapeMaster/blendShapeGroups/*/binds/*/mesh",
            "extensions/VRM/firstPerson/meshAnnotations/*/mesh",
        ],
    ),
    (
        "materials",
        &[
            "meshes/*/primitives/*/material",
            "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material",
            "extensions/VRMC_vrm/expressions/*/*/*/*/material",
        ],
    ),
    (
        "textures",
        &[
            "materials/*/*/index",
            "materials/*/pbrMetallicRoughness/*/index",
            "materials/*/extensions/*/*/index",
            "extensions/VRM/meta/texture",
            "extensions/VRM/materialProperties/*/textureProperties/*",
        ],
    ),
    ("samplers", &["textures/*/sampler"]),
    (
        "images",
        &[
            "textures/*/source",
            "textures/*/extensions/*/source",
            "extensions/VRMC_vrm/meta/thumbnailImage",
        ],
    ),
    (
        "accessors",
        &[
            "meshes/*/primitives/*/attributes/*",
            "meshes/*/primitives/*/targets/*/*",
            "meshes/*/primitives/*/indices",
            "skins/*/inverseBindMatrices",
            "animations/*/samplers/*/input",
            "animations/*/samplers/*/output",
            "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
        ],
    ),
    (
        "bufferViews",
        &[
            "accessors/*/bufferView",
            "accessors/*/sparse/*/bufferView",
            "images/*/bufferView",
            "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
        ],
    ),
];

/// How the names start of the extensions whose references are all in [`REFERENCES`].
const KNOWN_EXTENSIONS: [&str; 7] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_draco_",
    "KHR_lights_punctual",
    "EXT_mesh_gpu_instancing",
    "VRM",
];

/// The whole numbers in extensions that we do not know. Any may be an index into any list.
#[derive(Default)]
pub(super) struct Unknown(Vec<u64>);

impl Unknown {
    pub(super) fn of(json: &Value) -> Self {
        let mut unknown = Self::default();
        unknown.gather(json, false);
        unknown
    }

    fn gather(&mut self, value: &Value, is_inside: bool) {
        self.0.extend(value.as_u64().filter(|_| is_inside));
        items(value).iter().for_each(|item| self.gather(item, is_inside));
        for (key, member) in value.as_object().into_iter().flatten() {
            match member.as_object().filter(|_| key == "extensions") {
                Some(extensions) => extensions.iter().for_each(|(name, extension)| {
                    let is_known = KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known));
                    self.gather(extension, is_inside || !is_known);
                }),
                None => self.gather(member, is_inside),
            }
        }
    }

    /// How many at the start of a list of `length` must stay as they are.
    pub(super) fn reach(&self, length: usize) -> usize {
        let indices = self.0.iter().filter(|&&index| index < length as u64);
        indices.max().map_or(0, |&index| index as usize + 1)
    }
}

/// Visits what lies at `path`, in which `*` stands for every item, or every member but `extras`.
pub(super) fn visit(value: &mut Value, path: &str, found: &mut dyn FnMut(&mut Value)) {
    if path.is_empty() {
        return found(value);
    }
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    match value {
        Value::Array(list) if step == "*" => {
            list.iter_mut().for_each(|item| visit(item, rest, found));
        }
        Value::Object(members) => members
            .iter_mut()
            .filter(|(key, _)| *key == step || step == "*" && *key != "extras")
            .for_each(|(_, member)| visit(member, rest, found)),
        _ => {}
    }
}

/// The item of `list` at the index that `reference` holds.
pub(super) fn at<'a, T>(list: &'a mut [T], reference: &Value) -> Option<&'a mut T> {
    list.get_mut(usize::try_from(reference.as_u64()?).ok()?)
}

pub(super) fn remove(json: &mut Value, unknown: &Unknown) {
    empty_nodes_out_of_scene(json, unknown);
    for (list, places) in REFERENCES {
        let length = items(&json[list]).len();
        // A VRM 0.x has a second list of materials, which must stay in step.
        let is_paired = list == "materials" && json["extensions"].get("VRM").is_some();
        let mut is_used = vec![is_paired; length];
        is_used[..unknown.reach(length)].fill(true);
        for place in places {
            visit(json, place, &mut |index| {
                at(&mut is_used, index).into_iter().for_each(|is_used| *is_used = true);
            });
        }
        keep(json, list, places, &is_used);
    }
}

fn keep(json: &mut Value, list: &str, places: &[&str], is_used: &[bool]) {
    let (mut kept, mut new_indices) = (Vec::new(), Vec::new());
    visit(json, &format!("{list}/*"), &mut |item| {
        let is_kept = is_used.get(new_indices.len()) == Some(&true);
        new_indices.push(kept.len());
        kept.extend(is_kept.then(|| item.take()));
    });
    // A list may not be empty.
    match kept.is_empty() {
        true => drop(json.as_object_mut().and_then(|json| json.shift_remove(list))),
        false => json[list] = kept.into(),
    }
    for place in places {
        visit(json, place, &mut |index| {
            if let Some(new) = at(&mut new_indices, index) {
                *index = json!(new);
            }
        });
    }
}

/// Takes the mesh from each node that is neither shown nor animated, as those of other scenes are.
fn empty_nodes_out_of_scene(json: &mut Value, unknown: &Unknown) {
    let nodes = items(&json["nodes"]);
    let mut is_used = vec![false; nodes.len()];
    let mut pending = Vec::from_iter((0..unknown.reach(nodes.len())).map(Value::from));
    pending.extend_from_slice(items(&json["scenes"][0]["nodes"]));
    let channels = items(&json["animations"]).iter().flat_map(|clip| items(&clip["channels"]));
    pending.extend(channels.map(|channel| channel["target"]["node"].clone()));
    while let Some(node) = pending.pop() {
        if let Some(is_used @ false) = at(&mut is_used, &node) {
            *is_used = true;
            let index = node.as_u64().unwrap_or(0) as usize;
            pending.extend_from_slice(items(&nodes[index]["children"]));
        }
    }
    let mut is_used = is_used.into_iter();
    visit(json, "nodes/*", &mut |node| {
        if let (Some(false), Value::Object(node)) = (is_used.next(), node) {
            node.retain(|key, _| !["mesh", "skin", "weights"].contains(&key.as_str()));
        }
    });
}
