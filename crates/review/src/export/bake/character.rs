//! Hands a writer the character of a bake: its skeleton, its body and its meshes.

use glam::DVec3;
use stillpoint_formats::{Baking, ClipHeader, Clips, Writer, Written};
use stillpoint_motion::Transform;

use super::{BakeOptions, RootMotion, armature::Armature};
use crate::{
    document::{
        Failure,
        setup::{ModelRef, Placement},
    },
    session::{Session, folder_of},
};

/// `name` is that of the first of `clips`.
pub(super) fn write(
    session: &Session,
    armature: &Armature,
    (writer, options): (Writer, &BakeOptions),
    name: &str,
    clips: &Clips,
) -> Result<Written, Failure> {
    let (actor, rig) = (session.actor(), session.played());
    let model = &rig.source.model;
    let centimetres = Transform { scale: DVec3::splat(0.01), ..Transform::IDENTITY };
    let (mut joints, world_from_file) = match actor.character.is_none() && model.declared.is_none()
    {
        true => (armature.bones.clone(), rig.space.world_from_model()),
        false => (armature.figure.clone(), centimetres),
    };
    joints.extend(armature.root.filter(|_| options.root_motion == RootMotion::Extract));
    let input = match rig.source.origin {
        ModelRef::Input(input) if model.has_mesh() => Some(input),
        _ => None,
    };
    // A module's mesh is in a file that it loads, and so are that file's buffers.
    let character = actor
        .module
        .as_ref()
        .filter(|_| actor.character.is_none())
        .and_then(|own| own.character.as_deref());
    let own_file = match (input, character) {
        (Some(input), Some(path)) => {
            Some((path, session.side_file(input, path).map_err(Failure::Reported)?))
        }
        _ => input.map(|input| (rig.source.name.as_str(), session.files()[input].bytes.clone())),
    };
    let folder = character.map_or("", folder_of);
    // A VRM rests in the T-pose that its players count from, however straight its limbs are there.
    let is_vrm = input.is_some() && model.declared.as_ref().is_some_and(|own| own.roles.is_some());
    let vrm_rest = is_vrm.then(|| Placement::default().rest_pose(rig));
    let Armature { rest, world_from_model, added_root, bones, .. } = armature;
    Ok((writer.write)(&Baking {
        header: ClipHeader { name, rate: session.rate, rest, world_from_model: *world_from_model },
        joints: &joints,
        bones,
        added_root: *added_root,
        humanoid: rig.body.as_ref().map(|body| (body, vrm_rest.as_ref().unwrap_or(body.t_pose()))),
        world_from_file,
        own_file: own_file.as_ref().map(|(name, bytes)| (*name, &bytes[..])),
        side_files: &|uri| session.side_file(input.unwrap_or_default(), &format!("{folder}{uri}")),
        parts: &|| session.parts(),
        wants_mesh: !options.no_mesh,
        tolerance_m: options.reduce_mm.map(|mm| mm / 1000.0),
        clips,
    })?)
}
