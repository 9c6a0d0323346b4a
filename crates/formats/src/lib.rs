//! Reads motion and character files into [`stillpoint_motion`]'s types, and writes clips.

mod bvh;
mod channels;
mod error;
mod fbx;
mod gltf;
mod limits;
mod npy;
mod text;
mod write;

use std::sync::Arc;

pub use bvh::BvhStream;
pub use channels::{Channels, read_channels};
pub use error::{Place, Problem};
pub use limits::check_size;
use stillpoint_motion::Model;
pub use text::decode_text;
pub use write::{BvhWriter, ClipHeader, Delta, GlbWriter, NewTarget, add_morphs};

/// Fetches a file that a model names, by its path from the model's folder, or says why not.
pub type SideFiles<'a> = dyn FnMut(&str) -> Result<Arc<[u8]>, String> + 'a;

#[derive(Clone, Debug)]
pub struct Loaded {
    pub model: Model,
    /// What was wrong with the file but did not stop it from loading.
    pub warnings: Vec<Problem>,
}

/// Reads a BVH, glTF, GLB, VRM, FBX or NumPy file, told apart by content. `file` names it in messages.
pub fn read(file: &str, bytes: &[u8], side_files: &mut SideFiles) -> Result<Loaded, Problem> {
    let mut warnings = Vec::new();
    let opening = decode_text(&bytes[..bytes.len().min(256)]);
    let model = if let Err(cause) = check_size(bytes.len() as u64) {
        Err(Problem::at(Place::Byte(0), cause))
    } else if bytes.starts_with(b"glTF") {
        gltf::read_binary(bytes, side_files, &mut warnings)
    } else if bytes.starts_with(npy::array::MAGIC) {
        npy::read(bytes, &mut warnings)
    } else if fbx::is_in(bytes, opening.trim_start()) {
        fbx::read(bytes, side_files, &mut warnings)
    } else {
        let text = decode_text(bytes);
        let start = text.trim_start();
        if start.starts_with('{') {
            gltf::read(&text, None, side_files, &mut warnings)
        } else if bvh::is_in(&text) || file.to_lowercase().ends_with(".bvh") && !start.is_empty() {
            bvh::read(&text, &mut warnings)
        } else {
            Err(Problem::at(Place::Byte(0), unknown_format(bytes, start)))
        }
    };
    let model = model.map_err(|problem| problem.in_file(file))?;
    Ok(Loaded {
        model,
        warnings: warnings.into_iter().map(|warning| warning.in_file(file)).collect(),
    })
}

fn unknown_format(bytes: &[u8], text: &str) -> &'static str {
    if bytes.is_empty() {
        "the file is empty"
    } else if text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the file itself. Run `git lfs pull`"
    } else if bytes.starts_with(b"\x80") {
        "this looks like a Python pickle, which is not read, since it can run code. Save the joint positions with np.save"
    } else {
        "this does not start like a BVH, glTF, GLB, VRM, FBX or NumPy file"
    }
}
