//! Inputs and outputs as files.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use stillpoint_review::{File, Host, Input, MemoryHost, check_size};
use walkdir::WalkDir;

/// Finds an input among those already read, at its path, or by its hash under the folders given.
#[derive(Default)]
pub(crate) struct Disk {
    pub(crate) held: MemoryHost,
    pub(crate) search: Vec<PathBuf>,
}

impl Host for Disk {
    fn read(&self, input: &Input) -> Result<File, String> {
        if let Some(file) = self.held.read(input).ok().filter(|_| input.sha256.is_some()) {
            return Ok(file);
        }
        let path = &input.path;
        let cause = match read_file(Path::new(path)) {
            Ok(file) if file.satisfies(input) => return Ok(file),
            Ok(_) => format!("{path}: the file has changed: its SHA-256 is not the one recorded"),
            Err(error) => format!("{error:#}"),
        };
        if input.sha256.is_none() {
            return Err(cause);
        }
        self.search_for(input)
            .ok_or(format!("{cause}. Give the folder that holds the original with --inputs DIR"))
    }
}

impl Disk {
    fn search_for(&self, input: &Input) -> Option<File> {
        let entries = self
            .search
            .iter()
            .flat_map(|folder| WalkDir::new(folder).follow_links(true).sort_by_file_name());
        let mut files: Vec<_> =
            entries.flatten().filter(|entry| entry.file_type().is_file()).collect();
        // Hashing is slow, so the likeliest files go first.
        let wanted = Path::new(&input.path);
        files.sort_by_key(|file| {
            (
                Some(file.file_name()) != wanted.file_name(),
                file.path().extension() != wanted.extension(),
            )
        });
        files
            .iter()
            .filter_map(|file| read_file(file.path()).ok())
            .find(|file| file.satisfies(input))
    }
}

pub(crate) fn read_file(path: &Path) -> Result<File> {
    // A device or a pipe that a setup names could be read for ever.
    let read = fs::metadata(path).and_then(|metadata| match metadata.is_file() {
        true => {
            check_size(metadata.len()).map_err(std::io::Error::other).and_then(|()| fs::read(path))
        }
        false => Err(std::io::Error::other("it is not a file")),
    });
    let bytes = read.with_context(|| format!("{}: cannot be read", path.display()))?;
    Ok(File::new(path.to_string_lossy(), bytes))
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Turns a path that is written in `json_file` into one from the working folder.
pub(crate) fn from_json_file(json_file: &Path, path: &str) -> String {
    json_file
        .parent()
        .unwrap_or(Path::new(""))
        .join(path.replace('\\', "/"))
        .to_string_lossy()
        .into()
}

/// Turns a path from the working folder into one to write in `json_file`, whose folder must exist.
pub(crate) fn for_json_file(json_file: &Path, path: &str) -> String {
    let relative = || {
        pathdiff::diff_paths(
            fs::canonicalize(path).ok()?,
            fs::canonicalize(folder_of(json_file)).ok()?,
        )
    };
    relative().map_or_else(|| path.into(), |path| path.to_string_lossy().replace('\\', "/"))
}

pub(crate) fn create_folder_of(file: &Path) -> Result<()> {
    fs::create_dir_all(folder_of(file))
        .with_context(|| format!("{}: its folder cannot be made", file.display()))
}

/// Holds off other writers of the files in `file`'s folder until it is dropped.
///
/// The folder is locked because an atomic write replaces the file itself.
pub(crate) fn lock_folder_of(file: &Path) -> Option<fs::File> {
    fs::File::open(folder_of(file)).ok().filter(|folder| folder.lock().is_ok())
}

/// Writes a result, making its folder, but never over one of the `inputs` that it came from.
pub(crate) fn write_result(path: &Path, bytes: &[u8], inputs: &[File]) -> Result<()> {
    let is_input = |real: PathBuf| {
        inputs.iter().any(|input| fs::canonicalize(&input.path).is_ok_and(|input| input == real))
    };
    ensure!(
        !fs::canonicalize(path).is_ok_and(is_input),
        "{}: it is an input, and is left as it is. Choose another name",
        path.display()
    );
    create_folder_of(path)?;
    write_atomically(path, bytes)
}

/// A reader sees the old file or the new one, never a part.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Through a link, the file that it points to is the one to replace.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let create = |path: &Path| fs::File::create_new(path);
        let mut temporary = tempfile::Builder::new().make_in(folder_of(&path), create)?;
        temporary.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&path) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file().sync_all()?;
        temporary.persist(path).map(drop).map_err(|error| error.error)
    };
    write().with_context(|| format!("{}: cannot be written", path.display()))
}
