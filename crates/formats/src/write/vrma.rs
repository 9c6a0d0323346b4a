//! VRM Animation 1.0: the turns of a humanoid's standard bones from a T-pose, and the place of its hips.

use std::{iter::successors, sync::Arc};

use glam::{DQuat, DVec3};
use serde_json::{Map, Value, json};
use stillpoint_motion::{
    Node, Pose,
    Role::{self, *},
    Skeleton, Transform,
};

use super::{Baking, ClipHeader, GlbWriter, Written, stand_ins};
use crate::{Problem, Writer, gltf};

pub(crate) const VRMA: Writer = Writer {
    ending: "vrma",
    holds: "A humanoid's motion, for any VRM avatar",
    has_mesh: false,
    has_many_clips: false,
    is_of_roles: true,
    bytes_a_key: 80,
    write,
};

const EXTENSION: &str = "VRMC_vrm_animation";
/// Those that the format needs and a humanoid of ours may lack.
const NEEDED: [Role; 6] = [Spine, Head, LeftFoot, RightFoot, LeftHand, RightHand];
/// A joint that ends up farther than this from its solved place is worth a warning, for an adult.
const NOTABLE_GAP_M: f64 = 0.01;

fn write(baking: &Baking) -> Result<Written, Problem> {
    let (body, t_pose) = baking.humanoid()?;
    // The format leaves the eyes to its own gaze control.
    let is_written = |role: &Role| {
        NEEDED.contains(role)
            || body.roles().get(*role).is_some() && !matches!(role, LeftEye | RightEye)
    };
    let roles = Vec::from_iter(Role::ALL.into_iter().filter(is_written));
    let bone = |&role: &Role| {
        let mut above = successors(role.parent(), |role| role.parent());
        let parent = above.find_map(|above| roles.iter().position(|&own| own == above));
        let at = |role| stand_ins::position(body, role, t_pose);
        let offset = at(role) - parent.map_or(DVec3::ZERO, |parent| at(roles[parent]));
        Node::new(Some(role.to_string()), parent, Transform::from_translation(offset))
    };
    let skeleton = Skeleton::new(roles.iter().map(bone).collect());
    let skeleton = Arc::new(skeleton.map_err(|error| gltf::problem("nodes", error))?);
    let rest = Pose::rest(&skeleton, Transform::IDENTITY);

    let header = ClipHeader { rest: &rest, world_from_model: Transform::IDENTITY, ..baking.header };
    let (mut writer, mut written) = (GlbWriter::with_parts(header, &[]), rest.clone());
    let nodes = Vec::from_iter(roles.iter().map(|&role| body.roles().get(role)));
    let (mut turns, mut worst) = (vec![DQuat::IDENTITY; roles.len()], (0.0, Hips));
    baking.play(&mut |pose| {
        written.edit_locals(|locals| {
            locals[0].translation = stand_ins::position(body, Hips, pose);
            for (bone, node) in nodes.iter().enumerate() {
                let above = skeleton.parent(bone).map_or(DQuat::IDENTITY, |parent| turns[parent]);
                let turn = |node| pose.rotation(node) * t_pose.rotation(node).conjugate();
                turns[bone] = node.map_or(above, turn);
                locals[bone].rotation = (above.conjugate() * turns[bone]).normalize();
            }
        });
        for (bone, node) in nodes.iter().enumerate() {
            let gap_m =
                node.map_or(0.0, |node| pose.position(node).distance(written.position(bone)));
            if gap_m > worst.0 {
                worst = (gap_m, roles[bone]);
            }
        }
        writer.push(&written);
    });

    let entry = |(node, role): (usize, &Role)| (role.to_string(), json!({ "node": node }));
    let bones: Map<String, Value> = roles.iter().enumerate().map(entry).collect();
    let json = &mut writer.document.json;
    json["extensionsUsed"] = json!([EXTENSION]);
    json["extensions"][EXTENSION] =
        json!({ "specVersion": "1.0", "humanoid": { "humanBones": bones } });
    let gap = (worst.0 > NOTABLE_GAP_M * body.size()).then(|| format!(
        "a VRMA turns only the standard bones, and this character also moves or stretches others, so {} is up to {:.1} cm from its solved place",
        worst.1,
        100.0 * worst.0
    ));
    let warnings = stand_ins::warning(body, &NEEDED).into_iter().chain(gap).collect();
    Ok(Written { bytes: writer.finish(), warnings, saving: None })
}
