//! Paths as JSON holds them, and the files that they mean.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` leads, through every link and `..`, whether or not anything is there yet.
pub(crate) fn real(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: u32 = 40;

    fn follow(mut real: PathBuf, path: &Path, links: &mut u32) -> PathBuf {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            if let Some(target) = fs::read_link(&real).ok().filter(|_| *links < MOST_LINKS) {
                *links += 1;
                real.pop();
                real = follow(real, &target, links);
            }
        }
        real
    }
    follow(std::env::current_dir().unwrap_or_default(), path, &mut 0)
}

/// The files that the text `path` may mean, of which there is at least one.
///
/// Text cannot hold a name that is not UTF-8, so such a name is matched by how it reads.
pub(crate) fn meant_by(path: &str) -> Vec<PathBuf> {
    if !path.contains(char::REPLACEMENT_CHARACTER) {
        return vec![path.into()];
    }
    let within = |folder: &PathBuf, part: Component| {
        let listed = folder_of(&folder.join(part)).read_dir().into_iter().flatten().flatten();
        let names = listed.map(|entry| entry.file_name());
        let alike = names.filter(|name| *part.as_os_str() == *name.to_string_lossy());
        let found = Vec::from_iter(alike.map(|name| folder.join(name)));
        if found.is_empty() { vec![folder.join(part)] } else { found }
    };
    Path::new(path).components().fold(vec![PathBuf::new()], |folders, part| {
        folders.iter().flat_map(|folder| within(folder, part)).collect()
    })
}

/// Turns a path that is written in `json_file` into one from the working folder.
///
/// Where `json_file` is a link, a file beside the link comes before one beside its target.
pub(crate) fn from_json_file(json_file: &Path, path: &str) -> String {
    first_beside([json_file, &target_of(json_file)], path)
}

/// As [`from_json_file`], with the target first: all who write to a flags file must mean the same files.
pub(crate) fn from_flags_file(flags_file: &Path, path: &str) -> String {
    first_beside([&target_of(flags_file), flags_file], path)
}

fn target_of(file: &Path) -> PathBuf {
    if file.is_symlink() { real(file) } else { file.into() }
}

fn first_beside(json_files: [&Path; 2], path: &str) -> String {
    let beside = |json_file: &Path, path: &str| -> String {
        json_file.parent().unwrap_or(Path::new("")).join(path).to_string_lossy().into()
    };
    // A backslash may be a letter of the name, or Windows' separator.
    let slashed = path.replace('\\', "/");
    let mut readings =
        json_files.into_iter().flat_map(|file| [beside(file, path), beside(file, &slashed)]);
    readings
        .find(|path| meant_by(path)[0].exists())
        .unwrap_or_else(|| beside(json_files[0], &slashed))
}

/// Turns a path from the working folder into one to write in `json_file`.
pub(crate) fn for_json_file(json_file: &Path, path: &str) -> String {
    let file = Some(meant_by(path).remove(0)).filter(|file| file.exists());
    let relative =
        file.and_then(|file| pathdiff::diff_paths(real(&file), folder_of(&real(json_file))));
    let slashed = |path: PathBuf| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    relative.map_or_else(|| path.into(), slashed)
}
