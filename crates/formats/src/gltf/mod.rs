//! glTF 2.0, as JSON with side files or as GLB.

mod accessors;
mod animations;
mod document;
pub(crate) mod glb;
mod materials;
mod meshes;
mod nodes;
pub(crate) mod uri;

use std::sync::Arc;

use stillpoint_motion::Model;

use self::{accessors::Accessors, document::Document};
use crate::{Place, Problem, SideFiles};

/// Without a decoder for these, the file's numbers cannot be read at all.
const COMPRESSION: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(crate) fn read_binary(
    bytes: &[u8],
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let (json, binary) = glb::split(bytes)?;
    read(crate::decode_text(json).trim_end_matches('\0'), binary, side_files, warnings)
}

pub(crate) fn read(
    json: &str,
    binary: Option<&[u8]>,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let document = Document::parse(json)?;
    if let Some(name) =
        document.extensions_required.iter().find(|name| COMPRESSION.contains(&name.as_str()))
    {
        let cause = format!("{name} is not supported. Export the file without compression");
        return Err(problem("extensionsRequired", cause));
    }
    let accessors = Accessors::load(&document, binary, side_files)?;
    let skeleton = Arc::new(nodes::skeleton(&document)?);
    let materials = materials::read(&document, &accessors, side_files, warnings);
    let parts = meshes::parts(&document, &accessors, &materials, &skeleton, warnings)?;
    let clips = animations::clips(&document, &accessors, &skeleton, warnings)?;
    Ok(Model { skeleton, clips, parts, declares_space: true })
}

pub(crate) fn problem(path: impl ToString, cause: impl ToString) -> Problem {
    Problem::at(Place::Path(path.to_string()), cause)
}

/// Follows an index that was found at `path` into the document's list called `list_name`.
fn follow<'a, T>(
    list: &'a [T],
    list_name: &str,
    index: usize,
    path: &str,
) -> Result<&'a T, Problem> {
    list.get(index).ok_or_else(|| {
        problem(
            path,
            format!("it refers to {list_name}[{index}], but there are only {}", list.len()),
        )
    })
}
