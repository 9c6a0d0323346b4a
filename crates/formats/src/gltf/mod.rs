//! glTF 2.0, as JSON with side files or as GLB.

mod accessors;
mod animations;
mod document;
mod draco;
pub(crate) mod glb;
mod materials;
mod meshes;
pub(crate) mod meshopt;
mod nodes;
mod single_weights;
pub(crate) mod stated;
mod unread;
pub(crate) mod uri;
mod vrm;

use std::sync::Arc;

use stillpoint_motion::Model;

use self::{accessors::Accessors, document::Document};
use crate::{Format, Place, Problem, SideFiles, format::Reader, write};

pub(crate) const FORMAT: Format = Format {
    names: &["glTF"],
    take_endings: &["gltf"],
    character_endings: &[],
    side_endings: &["bin", "png", "jpg", "jpeg", "webp", "ktx2"],
    side_names: &[],
    mesh_endings: &["gltf"],
    reader: Reader::Text {
        is_in: |text| text.trim_start().starts_with('{'),
        read: |json, side_files, warnings| read(json, None, side_files, warnings),
    },
    writer: None,
};

pub(crate) const BINARY: Format = Format {
    names: &["GLB", "VRM"],
    take_endings: &["glb"],
    character_endings: &["vrm"],
    side_endings: &[],
    side_names: &[],
    mesh_endings: &["glb", "vrm"],
    reader: Reader::Bytes { is_in: |bytes| bytes.starts_with(b"glTF"), read: read_binary },
    writer: Some(write::GLB),
};

/// A GLB that holds only a humanoid's motion.
pub(crate) const VRMA: Format = Format {
    names: &[],
    take_endings: &["vrma"],
    character_endings: &[],
    mesh_endings: &[],
    writer: Some(write::VRMA),
    ..BINARY
};

fn read_binary(
    bytes: &[u8],
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let (json, binary) = glb::split(bytes)?;
    read(crate::decode_text(json).trim_end_matches('\0'), binary, side_files, warnings)
}

fn read(
    json: &str,
    binary: Option<&[u8]>,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let document = Document::parse(json)?;
    unread::warn(&document, warnings);
    let accessors = Accessors::load(&document, binary, side_files)?;
    let skeleton = Arc::new(nodes::skeleton(&document)?.stating(stated::space(&document.extras)));
    let materials = materials::read(&document, &accessors, side_files, warnings);
    let parts = meshes::parts(&document, &accessors, &materials, &skeleton, warnings)?;
    let clips = animations::clips(&document, &accessors, &skeleton, warnings)?;
    let declared = Some(vrm::declared(&document, warnings));
    Ok(stated::restore(Model { skeleton, clips, parts, declared }, &document.extras))
}

pub(crate) fn problem(path: impl ToString, cause: impl ToString) -> Problem {
    Problem::at(Place::Path(path.to_string()), cause)
}

/// Follows an index that was found at `path` into the document's list called `list_name`.
fn follow<'a, T>(
    list: &'a [T],
    list_name: &str,
    index: usize,
    path: impl ToString,
) -> Result<&'a T, Problem> {
    list.get(index).ok_or_else(|| {
        problem(
            path,
            format!("it refers to {list_name}[{index}], but there are only {}", list.len()),
        )
    })
}
