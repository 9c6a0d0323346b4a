//! The folder of takes that `open` was given. Its files stay on disk until the page asks for one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use stillpoint_review::{File, Format};

use super::watch::stamp;
use crate::{disk, scanning::files_under};

#[derive(Default)]
pub(super) struct TakeFolder {
    folder: Option<PathBuf>,
    /// Each file's stamp when it was hashed, and its hash.
    files: BTreeMap<PathBuf, (String, String)>,
}

impl TakeFolder {
    pub(super) fn of(folder: &Path) -> Self {
        let mut takes = Self { folder: Some(folder.into()), ..Self::default() };
        takes.list();
        takes
    }

    /// Each file as it now is, by its path from the folder. Null where `open` was given no folder.
    pub(super) fn list(&mut self) -> Value {
        let Some(folder) = &self.folder else { return Value::Null };
        let mut known = std::mem::take(&mut self.files);
        for (path, _) in files_under(folder, &Format::useful_endings()) {
            let now = stamp(&path);
            let hashed = || Some((now.clone(), disk::read_file(&path).ok()?.sha256().into()));
            if let Some(entry) =
                known.remove(&path).filter(|(then, _)| *then == now).or_else(hashed)
            {
                self.files.insert(path, entry);
            }
        }
        let describe = |(path, (_, sha256)): (&PathBuf, &(String, String))| {
            let name =
                path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
            json!({ "name": name, "sha256": sha256 })
        };
        self.files.iter().map(describe).collect()
    }

    pub(super) fn file(&self, sha256: &str) -> Option<File> {
        let (path, _) = self.files.iter().find(|(_, (_, own))| own == sha256)?;
        disk::read_file(path).ok().filter(|file| file.sha256() == sha256)
    }
}
