//! Writes poses as a clip, one key a frame, and adds morph targets to a character.

mod bvh;
mod bvh_joints;
mod document;
mod glb;
mod meshes;
mod morphs;
mod repack;
mod unused;

use std::sync::Arc;

use stillpoint_motion::{Part, Pose, Rate, Transform};

pub use self::{
    bvh::BvhWriter,
    glb::GlbWriter,
    morphs::{Delta, NewTarget, add_morphs},
};
use crate::Writer;

pub(crate) const GLB: Writer = Writer {
    ending: "glb",
    holds: "The solved motion, with the character",
    write: |baking| Ok(GlbWriter::of(baking)?.finish()),
    warning: |_| None,
};

pub(crate) const BVH: Writer = Writer {
    ending: "bvh",
    holds: "The solved motion on its skeleton",
    write: |Baking { header, joints, world_from_file, play, .. }| {
        let mut writer = BvhWriter::new(header, &joints, world_from_file);
        play(&mut |pose| writer.push(pose));
        Ok(writer.finish())
    },
    warning: |baking| bvh_joints::renaming(baking.header.rest.skeleton(), &baking.joints),
};

/// What both writers need to know of a clip before its poses come.
#[derive(Clone, Copy)]
pub struct ClipHeader<'a> {
    pub name: &'a str,
    pub rate: Rate,
    /// The character at rest, in the same world as the poses.
    pub rest: &'a Pose,
    pub world_from_model: Transform,
}

type Play<'a> = dyn Fn(&mut dyn FnMut(&Pose)) + 'a;
type SideFile<'a> = dyn Fn(&str) -> Result<Arc<[u8]>, String> + 'a;

/// All that a writer may want of a take.
#[doc(hidden)]
pub struct Baking<'a> {
    pub header: ClipHeader<'a>,
    /// The nodes to write, in a format that holds only a skeleton.
    pub joints: Vec<usize>,
    /// The space to write in, in a format that states no unit.
    pub world_from_file: Transform,
    /// The name and the bytes of the character's own file, where that has its mesh.
    pub own_file: Option<(&'a str, &'a [u8])>,
    /// Of that file.
    pub side_files: Box<SideFile<'a>>,
    /// Gives the character's meshes, which may take a moment.
    pub parts: Box<dyn Fn() -> Vec<Part> + 'a>,
    /// Visits the pose of each frame.
    pub play: Box<Play<'a>>,
}
