//! FBX, binary and ASCII, through ufbx. Its root is no node here, so ours are numbered one lower.

mod materials;
mod meshes;
mod nodes;
mod resampling;
mod runtime;
pub(crate) mod stated;
mod takes;
mod unread;
mod visibility;

use std::{collections::BTreeMap, sync::Arc};

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Declared, Model, UpAxis};
use ufbx::{AllocatorOpts, CoordinateAxis, InheritModeHandling, LoadOpts};

use crate::{Format, Place, Problem, SideFiles, format::Reader, limits, text::opening};

pub(crate) const FORMAT: Format = Format {
    names: &["FBX"],
    take_endings: &["fbx"],
    character_endings: &[],
    side_endings: &["png", "jpg", "jpeg", "webp", "tga"],
    side_names: &[],
    mesh_endings: &["fbx"],
    reader: Reader::Bytes { is_in, read },
    writer: Some(crate::write::FBX),
};

fn is_in(bytes: &[u8]) -> bool {
    let text = opening(bytes);
    bytes.starts_with(b"Kaydara FBX")
        || text.starts_with("; FBX")
        || text.starts_with("FBXHeaderExtension")
}

fn read(
    bytes: &[u8],
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    if !bytes.starts_with(b"Kaydara") {
        check_blocks_close(bytes)?;
    }
    let options = LoadOpts {
        temp_allocator: bounded(),
        result_allocator: bounded(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: limits::MOST_NODES as u32,
        // Our joints always inherit their parents' scale.
        inherit_mode_handling: InheritModeHandling::Compensate,
        clean_skin_weights: true,
        generate_missing_normals: true,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal("FBX", &error))?;
    let mut counts = BTreeMap::<&str, usize>::new();
    for warning in &scene.metadata.warnings {
        *counts.entry(in_plain_words(warning)).or_default() += warning.count;
    }
    warnings.extend(
        counts
            .into_iter()
            .map(|(what, count)| problem("FBX", format!("{what}, in {count} places"))),
    );
    let (skeleton, unposed) = nodes::skeleton(&scene)?;
    let up = match scene.settings.axes.up {
        CoordinateAxis::PositiveX => UpAxis::X,
        CoordinateAxis::NegativeX => UpAxis::NegativeX,
        CoordinateAxis::NegativeY => UpAxis::NegativeY,
        CoordinateAxis::PositiveZ => UpAxis::Z,
        CoordinateAxis::NegativeZ => UpAxis::NegativeZ,
        CoordinateAxis::PositiveY | CoordinateAxis::Unknown => UpAxis::Y,
    };
    let metres_per_unit =
        Some(scene.settings.unit_meters).filter(|unit| (1e-9..1e9).contains(unit));
    let is_shown = visibility::shown_nodes(&scene);
    unread::warn(&scene, &is_shown, warnings);
    let surfaces = materials::read(&scene, side_files, warnings);
    Ok(Model {
        parts: meshes::parts(&scene, &surfaces, &is_shown)?,
        clips: takes::clips(&scene, &skeleton, &unposed, warnings)?,
        skeleton: Arc::new(skeleton.stating(stated::space(&scene))),
        declared: Some(Declared {
            metres_per_unit: metres_per_unit.unwrap_or(0.01),
            up,
            ..Declared::METRES
        }),
    })
}

/// ufbx takes a text that stops early for a smaller scene.
fn check_blocks_close(text: &[u8]) -> Result<(), Problem> {
    let (mut depth, mut lines) = (0_isize, 0);
    for line in text.split(|&byte| byte == b'\n') {
        lines += 1;
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        for &byte in unquoted.take_while(|&&byte| byte != b';') {
            depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        }
    }
    match depth > 0 {
        true => {
            Err(Problem::at(Place::Line(lines), "it ends inside a block. Was the file cut short?"))
        }
        false => Ok(()),
    }
}

fn in_plain_words(warning: &ufbx::Warning) -> &str {
    use ufbx::WarningType::*;
    match warning.type_ {
        TruncatedArray | MissingGeometryData => "some mesh data is missing",
        IndexClamped => "a face names a vertex, a normal or a UV that is not there",
        BadVertexWAttribute | MissingPolygonMapping => {
            "normals or texture coordinates were unusable"
        }
        DuplicateConnection | DuplicateObjectId => {
            "an object is listed twice, and the first was used"
        }
        BadElementConnectedToRoot => "an object that belongs to no joint was left out",
        BadUnicode => "a name is not UTF-8, so some of its letters were replaced",
        _ => &warning.description,
    }
}

/// So that a count that lies ends in an error, and not in a machine with no memory.
fn bounded() -> AllocatorOpts {
    AllocatorOpts { memory_limit: 2 * limits::MOST_BYTES, ..AllocatorOpts::default() }
}

fn problem(place: impl ToString, cause: impl ToString) -> Problem {
    Problem::at(Place::Path(place.to_string()), cause)
}

fn refusal(place: &str, error: &ufbx::Error) -> Problem {
    let cause = format!("{} {}", error.description, error.info());
    problem(place, format!("{}. Was the file cut short or damaged?", cause.trim()))
}

/// None for the root.
fn index_of(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

fn vector(from: ufbx::Vec3) -> DVec3 {
    DVec3::new(from.x, from.y, from.z)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// The blend channels of a node's mesh, which are its morphs.
fn channels_of(node: &ufbx::Node) -> Vec<&ufbx::BlendChannel> {
    let deformers = node.mesh.iter().flat_map(|mesh| &mesh.blend_deformers);
    deformers.flat_map(|deformer| &deformer.channels).collect()
}
