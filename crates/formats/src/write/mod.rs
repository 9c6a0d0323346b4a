//! Writes poses as a clip, one key a frame, and adds morph targets to a character.

mod bvh;
mod document;
mod glb;
mod meshes;
mod morphs;

use stillpoint_motion::{Pose, Rate, Transform};

pub use self::{
    bvh::BvhWriter,
    glb::GlbWriter,
    morphs::{Delta, NewTarget, add_morphs},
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
