//! The files of a solver module that is being edited. Only the page runs it again, so only that can tell what it now loads.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use anyhow::{Error, Result, ensure};
use stillpoint_review::{File, Host, Input};

use crate::{disk, options::Request, paths};

/// An input, with the path that a module loads it by if one does.
pub(super) type Served = (File, Option<String>);

/// Of what lies beside a broken module, no more than this is watched.
const MOST_SUSPECTS: usize = 500;

pub(super) struct Loads {
    folder: PathBuf,
    /// From that folder.
    paths: BTreeSet<String>,
}

impl Loads {
    pub(super) fn of(module: &Input, paths: impl Iterator<Item = String>) -> Self {
        Self { folder: paths::folder_of(Path::new(&module.path)).into(), paths: paths.collect() }
    }

    /// Of files that it has not loaded before, the page is given only those in the module's project.
    pub(super) fn read(&mut self, path: &str) -> Result<File> {
        let folder = paths::real(&self.folder.join("."));
        let room =
            folder.ancestors().position(|own| own.join("package.json").is_file()).unwrap_or(0);
        let steps = Path::new(path).components();
        let is_within = steps.clone().take_while(|step| *step == Component::ParentDir).count()
            <= room
            && steps
                .skip_while(|step| *step == Component::ParentDir)
                .all(|step| matches!(step, Component::Normal(_)));
        ensure!(
            is_within || self.paths.contains(path),
            "{path} is outside the module's project. Start `stillpoint open` again to load it"
        );
        self.paths.insert(path.into());
        disk::read_file(&self.folder.join(path))
    }

    /// The inputs of `request` as they now are, and those that were loaded before and are still there.
    pub(super) fn inputs_of(&self, request: &Request) -> Result<Vec<Served>> {
        let own = request
            .setup
            .inputs()
            .iter()
            .zip(request.setup.loaded_paths())
            .filter(|(_, path)| path.is_none());
        let own = own.map(|(input, _)| Ok((request.disk.read(input).map_err(Error::msg)?, None)));
        let loaded = self.paths.iter().filter_map(|path| {
            Some(Ok((disk::read_file(&self.folder.join(path)).ok()?, Some(path.clone()))))
        });
        own.chain(loaded).collect()
    }

    /// Its folder, and all of the user's own in and below that.
    pub(super) fn suspects(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let is_own = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || entry
                    .file_name()
                    .to_str()
                    .is_some_and(|name| name != "node_modules" && !name.starts_with('.'))
        };
        let entries =
            walkdir::WalkDir::new(&self.folder).into_iter().filter_entry(is_own).flatten();
        entries.take(MOST_SUSPECTS).map(walkdir::DirEntry::into_path)
    }
}
