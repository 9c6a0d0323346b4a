//! The folder of takes that `open` was given. Its files stay on disk until the page asks for one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use stillpoint_review::{File, Format, page::NamedFile};

use super::watch::stamp;
use crate::{disk, paths, scanning::files_under};

/// Tells one path from another, and nothing more of it.
pub(super) fn key_of(path: &Path) -> String {
    File::new("", path.as_os_str().as_encoded_bytes()).sha256().into()
}

#[derive(Default)]
pub(super) struct TakeFolder {
    folder: Option<PathBuf>,
    /// Each file with its stamp when it was hashed.
    files: BTreeMap<PathBuf, (String, NamedFile)>,
}

impl TakeFolder {
    pub(super) fn of(folder: &Path) -> Self {
        let mut takes = Self { folder: Some(folder.into()), ..Self::default() };
        takes.list();
        takes
    }

    /// Each file as it now is, by its path from the folder. None where `open` was given no folder.
    pub(super) fn list(&mut self) -> Option<Vec<NamedFile>> {
        let folder = self.folder.as_ref()?;
        let mut known = std::mem::take(&mut self.files);
        for (path, _) in
            files_under(folder, |path| Format::is_model(path) || Format::is_side_file(path))
        {
            let now = stamp(&path);
            let hashed = || {
                let (file, name) = (disk::read_file(&path).ok()?, path.strip_prefix(folder).ok()?);
                let named = NamedFile {
                    name: name.to_string_lossy().replace('\\', "/"),
                    sha256: file.sha256().into(),
                    key: Some(key_of(&paths::real(&path))),
                    size: Some(file.bytes.len() as u64),
                };
                Some((now.clone(), named))
            };
            if let Some(entry) =
                known.remove(&path).filter(|(then, _)| *then == now).or_else(hashed)
            {
                self.files.insert(path, entry);
            }
        }
        Some(self.files.values().map(|(_, file)| file.clone()).collect())
    }

    pub(super) fn file(&self, sha256: &str) -> Option<File> {
        let (path, _) = self.files.iter().find(|(_, (_, own))| own.sha256 == sha256)?;
        disk::read_file(path).ok().filter(|file| file.sha256() == sha256)
    }
}
