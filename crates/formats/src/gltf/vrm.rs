//! What VRM 0.x, VRM 1.0 and VRMA add to a glTF: its roles, and which way it faces.

use serde_json::Value;
use stillpoint_motion::{Declared, Role, Roles};

use super::{document::Document, problem};
use crate::Problem;

pub(super) fn declared(document: &Document, warnings: &mut Vec<Problem>) -> Declared {
    let names = ["VRMC_vrm", "VRMC_vrm_animation", "VRM"];
    let Some((name, extension)) =
        names.into_iter().find_map(|name| Some((name, document.extensions.get(name)?)))
    else {
        return Declared::METRES;
    };
    let is_old = name == "VRM";
    let bones: Vec<(&str, &Value)> = match &extension["humanoid"]["humanBones"] {
        Value::Object(bones) => bones.iter().map(|(name, bone)| (name.as_str(), bone)).collect(),
        Value::Array(bones) => {
            bones.iter().filter_map(|bone| Some((bone["bone"].as_str()?, bone))).collect()
        }
        _ => Vec::new(),
    };
    let mut roles = Roles::default();
    for (bone, entry) in bones {
        // The old names of the thumb's joints are each one joint farther out.
        let bone = match is_old {
            true => bone
                .replace("ThumbProximal", "ThumbMetacarpal")
                .replace("ThumbIntermediate", "ThumbProximal"),
            false => bone.into(),
        };
        let node = entry["node"]
            .as_u64()
            .filter(|&node| node < document.nodes.len() as u64)
            .map(|node| node as usize);
        if let Some(role) = Role::from_name(&bone) {
            roles.set(role, node.filter(|&node| roles.role_of(node).is_none()));
        }
    }
    let missing = roles.first_missing();
    warnings.extend(missing.map(|role| {
        problem(
            format!("extensions.{name}.humanoid"),
            format!("it gives no {role}, so roles are guessed"),
        )
    }));
    Declared { roles: missing.is_none().then_some(roles), faces_back: is_old, ..Declared::METRES }
}
