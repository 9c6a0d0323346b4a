//! Inputs as files.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use stillpoint_review::{File, Host, Input, MemoryHost, Runner, check_size, is_module};
use walkdir::WalkDir;

use crate::{modules::Modules, paths};

/// Finds an input among those already read, at its path, or by its hash under the folders given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Disk {
    pub(crate) held: MemoryHost,
    pub(crate) search: Vec<PathBuf>,
    /// By default, none may run.
    pub(crate) modules: Arc<Modules>,
}

impl Host for Disk {
    fn runner(&self) -> Option<Arc<dyn Runner>> {
        Some(Arc::new(self.clone()))
    }

    fn read(&self, input: &Input) -> Result<File, String> {
        if let Some(file) = self.held.read(input).ok().filter(|_| input.sha256.is_some()) {
            return Ok(file);
        }
        let path = &input.path;
        let (meant, mut cause) = (paths::meant_by(path), String::new());
        if meant.len() > 1 && input.sha256.is_none() {
            return Err(format!(
                "{path}: its name is not UTF-8, and reads as that of another file. Rename it"
            ));
        }
        for file in meant.iter().map(|path| self.read_input(path)) {
            cause = match file {
                Ok(file) if file.satisfies(input) => return Ok(file),
                Ok(_) => {
                    format!("{path}: the file has changed: its SHA-256 is not the one recorded")
                }
                Err(error) => format!("{error:#}"),
            };
        }
        if input.sha256.is_none() {
            return Err(cause);
        }
        let advice = match is_module(path) {
            true => {
                ". For today's code with a setup's settings, give the module as INPUT and the setup with --setup"
            }
            false => "",
        };
        self.search_for(input).ok_or(format!(
            "{cause}. Give the folder that holds the original with --inputs DIR{advice}"
        ))
    }
}

impl Disk {
    /// The file at `path`, or its bundle if it is a solver module.
    pub(crate) fn read_input(&self, path: &Path) -> Result<File> {
        if is_module(&path.to_string_lossy()) { self.modules.read(path) } else { read_file(path) }
    }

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
