//! A glTF for a character that came from no glTF: a skeleton, and skinned meshes.

use glam::{DMat4, Vec3};
use serde_json::{Value, json};
use stillpoint_motion::{Part, Primitive, Skeleton, Sorting};

use super::{Delta, document::Document};

const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

/// Each mesh gets a node of its own. Those with morphs are listed, each after the node of its part.
pub(super) fn document(skeleton: &Skeleton, parts: &[Part]) -> (Document, Vec<(usize, usize)>) {
    let (mut document, mut morphed) = (Document::empty(), Vec::new());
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
        joints.order_by_key(|&(node, _)| node);
        joints.dedup_by_key(|&mut (node, _)| node);
        let slots: Vec<u16> = skin
            .joints
            .iter()
            .map(|joint| joints.partition_point(|other| other.0 < joint.0) as u16)
            .collect();
        let drawable = part.primitives.iter().filter(|primitive| !primitive.triangles.is_empty());
        let weights = skeleton.nodes().get(part.node).map_or(&[][..], |node| &node.morph_weights);
        let names = morph_names(part, weights.len());
        let primitives: Vec<Value> =
            drawable.map(|source| primitive(&mut document, source, &slots, names.len())).collect();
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
        let mut mesh = json!({ "primitives": primitives });
        if !names.is_empty() {
            (mesh["weights"], mesh["extras"]) = (json!(weights), json!({ "targetNames": names }));
            morphed.push((part.node, document.list("nodes").len()));
        }
        let mesh = document.push("meshes", mesh);
        document.push("nodes", json!({ "name": "Mesh", "mesh": mesh, "skin": skin }));
    }
    (document, morphed)
}

/// A name for each of a part's `count` weights, or none where it has no morphs.
fn morph_names(part: &Part, count: usize) -> Vec<String> {
    let Some(primitive) = part.primitives.iter().find(|own| !own.morphs.is_empty()) else {
        return Vec::new();
    };
    let name = |at: usize| primitive.morphs.get(at).and_then(|morph| morph.name.clone());
    (0..count).map(|at| name(at).unwrap_or(at.to_string())).collect()
}

/// With only the vertices that it moves, since a face has dozens that each move a few.
fn target(document: &mut Document, primitive: &Primitive, morph: usize) -> Value {
    let [positions, normals] = match primitive.morphs.get(morph) {
        Some(morph) => [&morph.positions[..], &morph.normals],
        None => [&[][..]; 2],
    };
    let delta = |vertex: usize| {
        let [position, normal] =
            [positions, normals].map(|list| list.get(vertex).copied().unwrap_or_default());
        let moves = position != Vec3::ZERO || normal != Vec3::ZERO;
        moves.then_some(Delta { node: 0, primitive: 0, vertex, position, normal })
    };
    let count = primitive.positions.len();
    let deltas = Vec::from_iter((0..count).filter_map(delta));
    let has_normals = !normals.is_empty() && !primitive.normals.is_empty();
    document.target(&Vec::from_iter(&deltas), count, has_normals)
}

fn primitive(
    document: &mut Document,
    primitive: &Primitive,
    slots: &[u16],
    morphs: usize,
) -> Value {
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
    let image = primitive.material.texture().filter(|_| !primitive.uvs.is_empty());
    if let Some(texture) = image.and_then(|(file, wraps)| document.texture(file, wraps)) {
        attributes["TEXCOORD_0"] =
            json!(document.floats(primitive.uvs.as_flattened(), 2, VERTICES));
        surface["baseColorTexture"] = json!({ "index": texture });
    }
    let mut written = json!({
        "attributes": attributes,
        "indices": document.accessor(&indices, 5125, "SCALAR", indices.len() / 4, INDICES),
        "material": document.push("materials", json!({ "pbrMetallicRoughness": surface })),
    });
    if morphs > 0 {
        written["targets"] = (0..morphs).map(|morph| target(document, primitive, morph)).collect();
    }
    written
}
