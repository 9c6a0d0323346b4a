//! A glTF for a character that came from no glTF: a skeleton, and skinned meshes.

use glam::{DMat4, Vec3};
use serde_json::{Value, json};
use stillpoint_motion::{Part, Primitive, Skeleton};

use super::document::Document;

const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

pub(super) fn document(skeleton: &Skeleton, parts: &[Part]) -> Document {
    let mut document = Document::empty();
    for (index, node) in skeleton.nodes().iter().enumerate() {
        let mut written = json!({ "translation": node.rest.translation, "rotation": node.rest.rotation, "scale": node.rest.scale });
        if let Some(name) = &node.name {
            written["name"] = json!(name);
        }
        if !skeleton.children(index).is_empty() {
            written["children"] = json!(skeleton.children(index));
        }
        document.push("nodes", written);
    }
    for (part, skin) in parts.iter().filter_map(|part| Some((part, part.skin.as_deref()?))) {
        // A skin may list a node only once.
        let mut joints = skin.joints.clone();
        joints.sort_by_key(|&(node, _)| node);
        joints.dedup_by_key(|&mut (node, _)| node);
        let slots: Vec<u16> = skin
            .joints
            .iter()
            .map(|joint| joints.partition_point(|other| other.0 < joint.0) as u16)
            .collect();
        let drawable = part.primitives.iter().filter(|primitive| !primitive.triangles.is_empty());
        let primitives: Vec<Value> =
            drawable.map(|source| primitive(&mut document, source, &slots)).collect();
        if primitives.is_empty() {
            continue;
        }
        let binds: Vec<f32> = joints
            .iter()
            .flat_map(|&(_, bind)| DMat4::from(bind).as_mat4().to_cols_array())
            .collect();
        let binds = document.floats(&binds, 16, None);
        let nodes: Vec<usize> = joints.iter().map(|&(node, _)| node).collect();
        let skin = document.push("skins", json!({ "joints": nodes, "inverseBindMatrices": binds }));
        let mesh = document.push("meshes", json!({ "primitives": primitives }));
        document.push("nodes", json!({ "name": "Mesh", "mesh": mesh, "skin": skin }));
    }
    document
}

fn primitive(document: &mut Document, primitive: &Primitive, slots: &[u16]) -> Value {
    let count = primitive.positions.len();
    let flat = |vectors: &[Vec3]| vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>();
    let influences = (0..count).flat_map(|vertex| {
        [0, 1, 2, 3]
            .map(|rank| primitive.influences_of(vertex).get(rank).copied().unwrap_or_default())
    });
    let slot = |joint: u16, weight: f32| if weight > 0.0 { slots[usize::from(joint)] } else { 0 };
    let joints: Vec<u8> = influences
        .clone()
        .flat_map(|influence| slot(influence.joint, influence.weight).to_le_bytes())
        .collect();
    let mut weights: Vec<f32> = influences.map(|influence| influence.weight).collect();
    for four in weights.as_chunks_mut::<4>().0 {
        let total: f32 = four.iter().sum();
        *four = four.map(|weight| weight / total);
    }
    let mut attributes = json!({
        "POSITION": document.floats(&flat(&primitive.positions), 3, VERTICES),
        "JOINTS_0": document.accessor(&joints, 5123, "VEC4", count, VERTICES),
        "WEIGHTS_0": document.floats(&weights, 4, VERTICES),
    });
    if !primitive.normals.is_empty() {
        attributes["NORMAL"] = json!(document.floats(&flat(&primitive.normals), 3, VERTICES));
    }
    let indices: Vec<u8> =
        primitive.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect();
    let mut surface = json!({ "baseColorFactor": primitive.material.base_color, "metallicFactor": 0, "roughnessFactor": 0.6 });
    let image =
        primitive.material.texture().map(|(file, _)| file).filter(|_| !primitive.uvs.is_empty());
    if let Some(texture) = image.and_then(|image| document.texture(image)) {
        attributes["TEXCOORD_0"] =
            json!(document.floats(primitive.uvs.as_flattened(), 2, VERTICES));
        surface["baseColorTexture"] = json!({ "index": texture });
    }
    json!({
        "attributes": attributes,
        "indices": document.accessor(&indices, 5125, "SCALAR", indices.len() / 4, INDICES),
        "material": document.push("materials", json!({ "pbrMetallicRoughness": surface })),
    })
}
