//! Finds the reader for a file, by its content.

use std::sync::Arc;

use stillpoint_motion::Model;

use crate::{FORMATS, Format, Place, Problem, check_size, decode_text, format::Reader, has_ending};

/// Fetches a file that a model names, by its path from the model's folder, or says why not.
pub type SideFiles<'a> = dyn FnMut(&str) -> Result<Arc<[u8]>, String> + 'a;

#[derive(Clone, Debug)]
pub struct Loaded {
    pub model: Model,
    /// What was wrong with the file but did not stop it from loading.
    pub warnings: Vec<Problem>,
}

/// Reads a motion or character file of any format, told apart by content. `file` names it in messages.
pub fn read(file: &str, bytes: &[u8], side_files: &mut SideFiles) -> Result<Loaded, Problem> {
    Loaded::of(file, |warnings| model_in(file, bytes, side_files, warnings))
}

impl Loaded {
    /// What `read` makes of `file`, which each problem then names.
    pub(crate) fn of(
        file: &str,
        read: impl FnOnce(&mut Vec<Problem>) -> Result<Model, Problem>,
    ) -> Result<Self, Problem> {
        let mut warnings = Vec::new();
        let model = read(&mut warnings).map_err(|problem| problem.in_file(file))?;
        Ok(Self { model, warnings: warnings.into_iter().map(|own| own.in_file(file)).collect() })
    }
}

fn model_in(
    file: &str,
    bytes: &[u8],
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Model, Problem> {
    check_size(bytes.len() as u64).map_err(|cause| Problem::at(Place::Byte(0), cause))?;
    for format in FORMATS {
        if let Reader::Bytes { is_in, read } = format.reader
            && is_in(bytes)
        {
            return read(bytes, side_files, warnings);
        }
    }
    let (text, mut by_name) = (decode_text(bytes), None);
    for format in FORMATS {
        let Reader::Text { is_in, read } = format.reader else { continue };
        if is_in(&text) {
            return read(&text, side_files, warnings);
        }
        by_name = by_name.or(has_ending(file, format.take_endings).then_some(read));
    }
    // The reader that its name points to can say just where it goes wrong.
    match (known_mistake(bytes, text.trim_start()), by_name) {
        (Some(cause), _) => Err(Problem::at(Place::Byte(0), cause)),
        (None, Some(read)) if !text.trim().is_empty() => read(&text, side_files, warnings),
        (None, _) => {
            let cause = format!("this does not start like a {} file", Format::names_in_words());
            Err(Problem::at(Place::Byte(0), cause))
        }
    }
}

fn known_mistake(bytes: &[u8], text: &str) -> Option<&'static str> {
    if bytes.is_empty() {
        Some("the file is empty")
    } else if text.starts_with("version https://git-lfs") {
        Some("this is a Git LFS pointer, not the file itself. Run `git lfs pull`")
    } else if text.starts_with("import ") || text.starts_with("export ") {
        Some("this looks like JavaScript. A solver module's name ends in .solver.js")
    } else if matches!(bytes, [0x1f, 0x8b, ..] | [b'x', 0x01 | 0x5e | 0x9c | 0xda, ..]) {
        Some("this is compressed. Unpack it, or if joblib wrote it, save it again with compress=0")
    } else if text.starts_with("(dp") || text.starts_with("cnumpy") {
        Some("this is a pickle of protocol 0. Load it, and save it again with Python 3")
    } else {
        None
    }
}
