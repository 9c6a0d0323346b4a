//! Writes poses as clips, one key a frame, and adds morph targets to a character.

mod bvh;
mod bvh_joints;
mod document;
mod euler;
mod fbx;
mod glb;
mod meshes;
mod morphs;
mod names;
mod npy;
mod repack;
mod root_bone;
mod stand_ins;
mod track;
mod unused;
mod vrma;

use std::sync::Arc;

use stillpoint_motion::{Body, Part, Pose, Rate, Transform};

pub(crate) use self::{bvh::BVH, fbx::FBX, glb::GLB, npy::NPY, vrma::VRMA};
pub use self::{
    bvh::BvhWriter,
    glb::GlbWriter,
    morphs::{Delta, NewTarget, add_morphs},
};
use crate::{Place, Problem};

/// What both writers need to know of a clip before its poses come.
#[derive(Clone, Copy)]
pub struct ClipHeader<'a> {
    pub name: &'a str,
    pub rate: Rate,
    /// The character at rest, in the same world as the poses.
    pub rest: &'a Pose,
    pub world_from_model: Transform,
}

/// Visits the pose of each frame of a clip.
pub type Play<'a> = dyn Fn(&mut dyn FnMut(&Pose)) + 'a;
/// Visits each clip, with its name and its rate.
pub type Clips<'a> = dyn Fn(&mut dyn FnMut(&str, Rate, &Play)) + 'a;
type SideFile<'a> = dyn Fn(&str) -> Result<Arc<[u8]>, String> + 'a;

/// All that a writer may want of a character and its clips.
pub struct Baking<'a> {
    /// Of the first clip.
    pub header: ClipHeader<'a>,
    /// The nodes to write, in a format that holds only the figure.
    pub joints: &'a [usize],
    /// The nodes that other programs are to take for bones, in rising order.
    pub bones: &'a [usize],
    /// A bone that the character's own file lacks. It is the last node.
    pub added_root: Option<usize>,
    /// Where the character is a humanoid: its body, and the T-pose that its turns count from.
    pub humanoid: Option<(&'a Body, &'a Pose)>,
    /// The space to write in, in a format that states no unit.
    pub world_from_file: Transform,
    /// The name and the bytes of the character's own file, where that has its mesh.
    pub own_file: Option<(&'a str, &'a [u8])>,
    /// Of that file.
    pub side_files: &'a SideFile<'a>,
    /// Gives the character's meshes, which may take a moment.
    pub parts: &'a dyn Fn() -> Vec<Part>,
    pub wants_mesh: bool,
    /// How far a joint or the skin may move for the sake of fewer keys.
    pub tolerance_m: Option<f64>,
    pub clips: &'a Clips<'a>,
}

impl Baking<'_> {
    /// For a format that holds one clip.
    fn play(&self, visit: &mut dyn FnMut(&Pose)) {
        (self.clips)(&mut |_, _, play| play(visit));
    }

    fn humanoid(&self) -> Result<(&Body, &Pose), Problem> {
        let place = Place::Path("roles".into());
        self.humanoid.ok_or_else(|| Problem::at(place, "the character is no humanoid"))
    }
}

#[derive(Default)]
pub struct Written {
    pub bytes: Vec<u8>,
    /// What the file cannot keep, where a user would not expect that.
    pub warnings: Vec<String>,
    /// Where fewer keys were asked for.
    pub saving: Option<Saving>,
}

/// What fitting fewer keys saved, over all clips.
#[derive(Clone, Copy, Default)]
pub struct Saving {
    pub keys_before: usize,
    pub keys_after: usize,
    pub bytes_before: usize,
    pub worst_error_m: f64,
}
