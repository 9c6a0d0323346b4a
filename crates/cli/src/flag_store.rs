//! Flags files on disk, which the page, an agent and the command line may all be writing at once.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use stillpoint_review::{Edit, File, Flag, FlagsFile, Host, Input, Reply, Status, is_module};

use crate::{
    disk::{self, Disk},
    paths,
    writing::{self, Kind},
};

pub(crate) fn random_hex(bytes: usize) -> Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// As in RFC 3339.
pub(crate) fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// Where the inputs that were dropped on the page are kept for the flags file at `path`.
pub(crate) fn inputs_folder(path: &Path) -> PathBuf {
    paths::folder_of(&paths::real(path)).join("inputs")
}

/// Keeps a copy of `file` for the flags file at `path`, and says where.
pub(crate) fn keep(path: &Path, file: &File) -> Result<PathBuf> {
    let name = file.name().replace(|letter: char| letter.is_control() || letter == ':', "_");
    let name = if name.trim_matches('.').is_empty() { "input" } else { &name };
    let copy = inputs_folder(path).join(&file.sha256()[..12]).join(name);
    // Its folder is named by its hash, so a file that is there already is the same.
    if !copy.is_file() {
        writing::write(&copy, &file.bytes, Kind::Model, &[])?;
    }
    Ok(copy)
}

/// Keeps those of `files` that are modules, whose bundles exist nowhere else, and whose code will change.
pub(crate) fn keep_bundles(path: &Path, files: &[File]) -> Result<()> {
    files
        .iter()
        .filter(|file| is_module(&file.path))
        .try_for_each(|file| keep(path, file).map(drop))
}

/// A flags file or a zip of one, with paths from the working folder. `disk` then finds its inputs.
pub(crate) fn read(path: &Path, disk: &mut Disk) -> Result<FlagsFile> {
    parse(path, &disk::read_file(path)?, disk)
}

/// As [`read`], for the `file` that was read from `path`.
pub(crate) fn parse(path: &Path, file: &File, disk: &mut Disk) -> Result<FlagsFile> {
    let (mut flags, unzipped) = FlagsFile::read_json_or_zip(&file.path, &file.bytes)?;
    unzipped.files().iter().for_each(|file| disk.held.add(file.clone()));
    disk.search.push(inputs_folder(path));
    flags.map_paths(|input| paths::from_flags_file(path, input));
    Ok(flags)
}

/// A file that is to be written to, with its paths as they are. One that is not there yet is empty.
pub(crate) fn read_own(path: &Path) -> Result<FlagsFile> {
    let file = path.exists().then(|| disk::read_file(path)).transpose()?;
    let Some(file) = file.filter(|file| !file.bytes.is_empty()) else {
        return Ok(FlagsFile::default());
    };
    ensure!(
        !FlagsFile::is_zip(&file.bytes),
        "{}: a zip cannot be changed. Unpack it, and use its flags file",
        file.path
    );
    Ok(FlagsFile::read(&file.path, &file.bytes)?)
}

/// Refuses a file that flags cannot be added to.
pub(crate) fn check(path: &Path) -> Result<()> {
    read_own(path)?;
    writing::check(path, Kind::Flags, &[])
}

/// `added`, whose paths are from the working folder, ready to join `held`, which is the file at `path`.
pub(crate) fn placed(mut added: FlagsFile, path: &Path, held: &FlagsFile) -> FlagsFile {
    added.map_paths(|input| paths::for_json_file(path, input));
    apart(added, path, held)
}

/// Keeps flags on an identical copy of a take from repointing those in `held`, while their own file is there.
pub(crate) fn apart(added: FlagsFile, path: &Path, held: &FlagsFile) -> FlagsFile {
    let found = |input: &Input| paths::from_flags_file(path, &input.path);
    added.apart_from(held, |earlier, new| {
        let mut own = Input::at(found(earlier));
        own.sha256.clone_from(&earlier.sha256);
        paths::real(own.path.as_ref()) != paths::real(found(new).as_ref())
            && Disk::default().read(&own).is_ok()
    })
}

/// Reads, changes and writes under one lock. If `change` fails, the file is left as it is.
pub(crate) fn edit(
    path: &Path,
    change: impl FnOnce(&mut FlagsFile) -> Result<()>,
) -> Result<FlagsFile> {
    let _lock = writing::lock(path)?;
    let mut flags = read_own(path)?;
    change(&mut flags)?;
    writing::write(path, flags.to_json().as_bytes(), Kind::Flags, &[])?;
    Ok(flags)
}

/// A reply to a flag, a change of its status, or both.
pub(crate) struct Answer {
    pub(crate) text: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) resolved: Option<bool>,
}

impl Answer {
    /// Returns the flag as it then is.
    pub(crate) fn give(self, path: &Path, id: &str) -> Result<Flag> {
        disk::read_file(path)?;
        ensure!(
            self.text.as_ref().is_none_or(|text| !text.trim().is_empty()),
            "the reply has no text"
        );
        let flags = edit(path, |flags| {
            flags.flag(id)?;
            if let Some(text) = self.text {
                let reply = Reply { id: random_hex(6)?, author: self.author, created: now(), text };
                flags.apply(Edit::Reply { id: id.into(), reply })?;
            }
            let status = self
                .resolved
                .map(|resolved| if resolved { Status::Resolved } else { Status::Open });
            let fields = status.map(|status| ("status".into(), status.to_string().into()));
            Ok(flags.revise(
                id,
                fields.into_iter().collect(),
                &format!("{:.3}", jiff::Timestamp::now()),
            )?)
        })?;
        Ok(flags.flag(id)?.clone())
    }
}
