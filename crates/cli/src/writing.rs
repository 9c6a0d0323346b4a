//! The one way that a command writes a file. It never replaces anything that someone would miss.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use stillpoint_formats::{decode_text, read_channels};
use stillpoint_review::{
    Checkpoint, File, FlagsFile, Format, Setup, diagnosis::ScanReport, has_ending, is_module,
};

use crate::paths::{self, folder_of};

/// What a file holds. One may replace only another of its kind, or one of no kind that is known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Flags,
    Setup,
    Checkpoint,
    /// A take, a character, or a buffer of one.
    Model,
    /// A report, a table or a picture.
    Report,
    /// Telemetry. It may be another engine's, so only a command that knows it for its own may replace it.
    ChannelLog,
}

impl Kind {
    /// Of a file that is there and holds something.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        let name = path.to_string_lossy();
        if has_ending(&name, &Format::model_endings()) || is_module(&name) {
            return Ok(Some(Self::Model));
        }
        let bytes = fs::read(path)?;
        // A stored file says what it is, whatever it is called.
        let says = |is_in: fn(&str, &[u8]) -> bool| is_in(&name, &bytes) || is_in(".json", &bytes);
        Ok(if FlagsFile::is_zip(&bytes) || says(FlagsFile::is_json_in) {
            Some(Self::Flags)
        } else if says(Checkpoint::is_in) {
            Some(Self::Checkpoint)
        } else if name.ends_with(".setup.json") || is_setup(&bytes) {
            Some(Self::Setup)
        } else if is_own_report(&bytes) {
            Some(Self::Report)
        } else if read_channels(&name, &bytes).is_ok() {
            Some(Self::ChannelLog)
        } else {
            // Such as a glTF's buffer. The only binary report is a picture.
            (bytes.contains(&0) && !bytes.starts_with(b"\x89PNG")).then_some(Self::Model)
        })
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Flags => "flags",
            Self::Setup => "a setup",
            Self::Checkpoint => "a checkpoint",
            Self::Model => "a take or a character",
            Self::Report => "a report",
            Self::ChannelLog => "what may be an engine's telemetry",
        }
    }
}

/// Whether it starts as a scan or a sheet of flags does. Those may read as telemetry too.
fn is_own_report(bytes: &[u8]) -> bool {
    // Later columns come and go with the checks.
    const LASTING_COLUMNS: usize = 7;
    let scan = ScanReport::default();
    let headings = [scan.to_csv(), FlagsFile::default().to_csv()]
        .map(|table| String::from_iter(table.split_inclusive(',').take(LASTING_COLUMNS)));
    let json = json!(scan).to_string().trim_end_matches([']', '}']).to_owned();
    headings.into_iter().chain([json]).any(|start| bytes.starts_with(start.as_bytes()))
}

/// A setup that this build cannot use is one all the same.
fn is_setup(bytes: &[u8]) -> bool {
    let Ok(Value::Object(written)) = serde_json::from_str(&decode_text(bytes)) else {
        return false;
    };
    let usual = json!(Setup::default());
    let is_of_setup = |key: &String| {
        [&usual, &usual["actors"][0]].iter().any(|own| own.get(key).is_some())
            || key == "actor"
            || key == "$schema"
    };
    written.get("format") == usual.get("format") || written.keys().all(is_of_setup)
}

/// The paths of a review's files.
pub(crate) fn paths_of(files: &[File]) -> Vec<&Path> {
    files.iter().map(|file| Path::new(&file.path)).collect()
}

/// Refuses to let a file of `kind` replace what is at `path`, where that would be a loss.
pub(crate) fn check(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<()> {
    ensure!(
        !path.to_string_lossy().ends_with(std::path::is_separator),
        "{}: it names a folder, and not a file",
        path.display()
    );
    let real = paths::real(path);
    let Ok(old) = fs::metadata(path).or_else(|_| fs::metadata(&real)) else { return Ok(()) };
    let is_it = |input: &&Path| {
        paths::meant_by(&input.to_string_lossy()).iter().any(|input| paths::real(input) == real)
    };
    let held = || Kind::of(&real).with_context(|| format!("{}: cannot be read", path.display()));
    let reason = if !old.is_file() {
        "it is no ordinary file".into()
    } else if inputs.iter().any(is_it) {
        "it is an input".into()
    } else if old.permissions().readonly() {
        "it is read-only".into()
    } else if old.len() < 8 && matches!(fs::read(&real)?.trim_ascii(), b"" | b"{}") {
        return Ok(());
    } else {
        match held()? {
            held if kind == Kind::Setup && held != Some(kind) => "it is no setup file".into(),
            Some(held) if held != kind => format!("it holds {}", held.in_words()),
            _ => return Ok(()),
        }
    };
    bail!("{}: {reason}, and is left as it is. Choose another name", path.display())
}

/// Writes a file of `kind` that was made from `inputs`, and makes its folder.
pub(crate) fn write(path: &Path, bytes: &[u8], kind: Kind, inputs: &[&Path]) -> Result<()> {
    check(path, kind, inputs)?;
    // Through a link, the file that it points to is the one to replace.
    let real = paths::real(path);
    create_folder_of(&real)?;
    replace(&real, bytes).with_context(|| format!("{}: cannot be written", path.display()))
}

/// A reader sees the old file or the new one, never a part.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().make_in(folder_of(path), create)?;
    temporary.write_all(bytes)?;
    if let Ok(old) = fs::metadata(path) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|error| error.error)
}

fn create_folder_of(file: &Path) -> Result<()> {
    fs::create_dir_all(folder_of(file))
        .with_context(|| format!("{}: its folder cannot be made", file.display()))
}

/// Holds off other writers of the file at `path` until it is dropped, by whatever link they come.
///
/// Its folder is locked, because a write replaces the file itself.
pub(crate) fn lock(path: &Path) -> Result<Option<fs::File>> {
    let real = paths::real(path);
    create_folder_of(&real)?;
    Ok(fs::File::open(folder_of(&real)).ok().filter(|folder| folder.lock().is_ok()))
}
