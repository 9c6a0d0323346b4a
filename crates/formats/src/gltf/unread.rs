//! Warnings about what a glTF holds that would change the picture, and is not read.

use serde_json::Value;

use super::{document::Document, problem};
use crate::Problem;

const READ: [&str; 12] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

const NO_SPRINGS: &str = "hair and clothes do not swing";

/// Those that change shapes or motion even where a file calls them optional, and what is then lost.
const MISSED: [(&str, &str); 6] = [
    ("EXT_mesh_gpu_instancing", "each mesh is drawn once, at its node"),
    ("KHR_gaussian_splatting", "splats are not drawn"),
    ("KHR_interactivity", "its behaviours do not run"),
    ("KHR_physics_rigid_bodies", "nothing is simulated"),
    ("VRMC_node_constraint", "constrained joints, such as twist bones, do not follow"),
    ("VRMC_springBone", NO_SPRINGS),
];

fn names(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

pub(super) fn warn(document: &Document, warnings: &mut Vec<Problem>) {
    let [required, used] = [&document.extensions_required, &document.extensions_used].map(names);
    let loss = |name: &str| MISSED.iter().find(|missed| missed.0 == name).map(|missed| missed.1);
    for name in required.iter().filter(|name| !READ.contains(name)) {
        let loss = loss(name).unwrap_or("the picture may be wrong");
        warnings.push(problem("extensionsRequired", format!("{name} is not read, so {loss}")));
    }
    for name in used.iter().filter(|name| !required.contains(name)) {
        let cause = loss(name).map(|loss| format!("{name} is not read, so {loss}"));
        warnings.extend(cause.map(|cause| problem("extensionsUsed", cause)));
    }

    for (name, pointer, what, loss) in [
        ("VRM", "/secondaryAnimation/boneGroups/0/bones/0", "spring bones", NO_SPRINGS),
        ("VRMC_vrm_animation", "/expressions", "expressions", "the face does not move"),
        ("VRMC_vrm_animation", "/lookAt/node", "gaze keys", "the eyes do not turn"),
    ] {
        if document.extensions.get(name).and_then(|own| own.pointer(pointer)).is_some() {
            let cause = format!("its {what} are not read, so {loss}");
            warnings.push(problem(format!("extensions.{name}"), cause));
        }
    }

    let mut meshes = document.meshes.iter();
    if let Some(index) = meshes.position(|mesh| {
        mesh.primitives.iter().any(|primitive| primitive.mode.is_some_and(|mode| mode < 4))
    }) {
        warnings.push(problem(format!("meshes[{index}]"), "points and lines are not drawn"));
    }
}
