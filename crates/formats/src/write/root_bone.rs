//! Gives a glTF the root bone that its skeleton has gained.

use glam::{DMat4, Mat4};
use serde_json::{Value, json};
use stillpoint_motion::Pose;

use super::{
    document::{Document, items},
    glb::write_transform,
    unused::visit,
};

/// `root` is the last node of `rest`.
pub(super) fn add(document: &mut Document, rest: &Pose, root: usize) {
    if items(&document.json["nodes"]).len() == root {
        graft(document, rest, root);
    }
    for skin in 0..items(&document.json["skins"]).len() {
        join_skin(document, skin, rest, root);
    }
}

fn graft(document: &mut Document, rest: &Pose, root: usize) {
    let skeleton = rest.skeleton();
    let children = skeleton.children(root);
    document.push("nodes", json!({ "name": skeleton.nodes()[root].name, "children": children }));
    for &node in children.iter().chain([&root]) {
        let written = &mut document.json["nodes"][node];
        written.as_object_mut().and_then(|node| node.shift_remove("matrix"));
        write_transform(written, rest.locals()[node]);
    }
    match skeleton.parent(root) {
        Some(parent) => {
            document.json["nodes"][parent]["children"] = json!(skeleton.children(parent));
        }
        None => visit(&mut document.json, "scenes/*/nodes", &mut |tops| {
            let is_left = |top: &&Value| children.iter().all(|&child| **top != child);
            let left = items(tops).iter().filter(is_left).cloned();
            *tops = left.chain([json!(root)]).collect();
        }),
    }
}

/// Importers take only a skin's joints for bones.
fn join_skin(document: &mut Document, skin: usize, rest: &Pose, root: usize) -> Option<()> {
    let written = &document.json["skins"][skin];
    let joints = items(&written["joints"]).iter().map(|joint| joint.as_u64().unwrap_or(0) as usize);
    let (count, mut joints) = (joints.len(), joints.enumerate());
    let (slot, below) =
        joints.find(|&(_, joint)| joint < root && rest.skeleton().is_within(joint, root))?;
    if let Some(accessor) = written.get("inverseBindMatrices") {
        let mut binds = document.matrices(accessor)?.get(..16 * count)?.to_vec();
        let root_from_below = rest.world_from_node(root).inverse() * rest.world_from_node(below);
        let bind =
            DMat4::from(root_from_below).as_mat4() * Mat4::from_cols_slice(&binds[16 * slot..]);
        binds.extend(bind.is_finite().then_some(bind)?.to_cols_array());
        let accessor = document.floats(&binds, 16, None);
        document.json["skins"][skin]["inverseBindMatrices"] = json!(accessor);
    }
    let written = document.json["skins"][skin].as_object_mut()?;
    // It named the top of the joints, which the root now lies above.
    written.shift_remove("skeleton");
    written.get_mut("joints")?.as_array_mut()?.push(json!(root));
    Some(())
}
