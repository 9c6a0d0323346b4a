//! The table of formats, which the commands and the page both go by.

use stillpoint_motion::{Model, Sorting};

use crate::{Baking, Problem, SideFiles, bvh, fbx, gltf, research};

/// A new format needs only a module with its own [`Format`], and a place here.
#[doc(hidden)]
pub const FORMATS: &[Format] =
    &[bvh::FORMAT, gltf::FORMAT, gltf::BINARY, fbx::FORMAT, research::FORMAT];

/// Endings are in lower case, without their dot.
#[doc(hidden)]
pub struct Format {
    /// As people call its files.
    pub names: &'static [&'static str],
    /// Of its files that usually hold motion.
    pub take_endings: &'static [&'static str],
    /// Of its files that hold only a character.
    pub character_endings: &'static [&'static str],
    /// Of the buffers and images that usually lie beside its files.
    pub side_endings: &'static [&'static str],
    /// The whole names of other side files, in lower case. They are no takes, whatever their endings.
    pub side_names: &'static [&'static str],
    /// Of those of either kind that can hold a mesh.
    pub mesh_endings: &'static [&'static str],
    pub(crate) reader: Reader,
    pub writer: Option<Writer>,
}

type Read<Content> = fn(&Content, &mut SideFiles, &mut Vec<Problem>) -> Result<Model, Problem>;

/// `is_in` tells its files by their content. `read` is also given a list for its warnings.
pub(crate) enum Reader {
    Bytes {
        is_in: fn(&[u8]) -> bool,
        read: Read<[u8]>,
    },
    /// Tried after all that read bytes, since the file must be decoded first.
    Text {
        is_in: fn(&str) -> bool,
        read: Read<str>,
    },
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Writer {
    pub ending: &'static str,
    /// What the file holds, as a button's hint.
    pub holds: &'static str,
    pub write: fn(Baking) -> Result<Vec<u8>, Problem>,
    /// What the file cannot keep, if a user would not expect that.
    pub warning: fn(&Baking) -> Option<String>,
}

/// Whether the file at `path` has one of `endings`, in any case.
#[doc(hidden)]
pub fn has_ending(path: &str, endings: &[&str]) -> bool {
    let own = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    endings.iter().any(|ending| own.eq_ignore_ascii_case(ending))
}

impl Format {
    /// The endings that `kind` picks of each format, in alphabetical order.
    pub fn endings(kind: impl Fn(&Self) -> &'static [&'static str]) -> Vec<&'static str> {
        let mut endings = Vec::from_iter(FORMATS.iter().flat_map(kind).copied());
        endings.order_by(Ord::cmp);
        endings.dedup();
        endings
    }

    /// Of takes and of characters, in alphabetical order.
    pub fn model_endings() -> Vec<&'static str> {
        let mut endings = Self::endings(|format| format.take_endings);
        endings.extend(Self::endings(|format| format.character_endings));
        endings.order_by(Ord::cmp);
        endings
    }

    /// Whether the file at `path` is named as one that a model may need beside it.
    pub fn is_side_file(path: &str) -> bool {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        FORMATS.iter().any(|own| {
            has_ending(path, own.side_endings)
                || own.side_names.iter().any(|own| name.eq_ignore_ascii_case(own))
        })
    }

    /// Whether it is named as a take or a character.
    pub fn is_model(path: &str) -> bool {
        let fits =
            |own: &Self| has_ending(path, &[own.take_endings, own.character_endings].concat());
        FORMATS.iter().any(fits) && !Self::is_side_file(path)
    }

    /// Such as "BVH, glTF or FBX".
    pub fn names_in_words() -> String {
        let mut names = Vec::from_iter(FORMATS.iter().flat_map(|format| format.names).copied());
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }

    /// The last in the table first.
    pub fn writers() -> impl Iterator<Item = Writer> {
        FORMATS.iter().rev().filter_map(|format| format.writer)
    }

    /// The writer for a file at `path`, or what is wrong with its name.
    pub fn writer_of(path: &str) -> Result<Writer, String> {
        Self::writers()
            .find(|writer| has_ending(path, &[writer.ending]))
            .ok_or_else(|| format!("{path}: the name must end in {}", Self::written_endings()))
    }

    /// Such as ".glb or .bvh".
    pub fn written_endings() -> String {
        Vec::from_iter(Self::writers().map(|writer| format!(".{}", writer.ending))).join(" or ")
    }
}
