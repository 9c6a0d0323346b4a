//! Lists the flags files to replay and the inputs they name, for `include_bytes!`.
//!
//! WebAssembly in a browser has no file system, so the test carries its files with it.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;
use walkdir::WalkDir;

fn main() {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo")).join("..");
    let flags_files = match path_in("STILLPOINT_FLAGS", &root) {
        Some(file) => vec![file],
        None => files_under(&root.join("flags"))
            .filter(|path| path.to_string_lossy().ends_with(".flags.json"))
            .collect(),
    };
    println!("cargo::rerun-if-changed=../flags");
    let moved: Vec<PathBuf> =
        path_in("STILLPOINT_INPUTS", &root).iter().flat_map(|folder| files_under(folder)).collect();

    let mut inputs = BTreeSet::new();
    for file in &flags_files {
        println!("cargo::rerun-if-changed={}", file.display());
        for path in paths_named_by(file) {
            let same_name = moved.iter().filter(|moved| moved.file_name() == path.file_name());
            inputs.extend(same_name.chain([&path]).filter(|path| path.is_file()).cloned());
        }
    }
    let list = |paths: Vec<&PathBuf>| -> String {
        paths.iter().map(|path| format!("({path:?}, include_bytes!({path:?})),")).collect()
    };
    let code = format!(
        "const FLAGS_FILES: &[(&str, &[u8])] = &[{}];\nconst INPUTS: &[(&str, &[u8])] = &[{}];",
        list(flags_files.iter().collect()),
        list(inputs.iter().collect()),
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("set by Cargo")).join("files.rs"), code)
        .expect("OUT_DIR is writable");
}

/// A relative path is taken from the project's root.
fn path_in(variable: &str, root: &Path) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={variable}");
    let path = root.join(env::var_os(variable).filter(|path| !path.is_empty())?);
    assert!(path.exists(), "{variable}: there is no {}", path.display());
    Some(path)
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path())
}

/// None for a zip, which holds its own inputs, or for broken JSON, which the test reports.
fn paths_named_by(flags_file: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(flags_file).unwrap_or_default();
    let flags: Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let setups = flags["setups"].as_object().into_iter().flat_map(|setups| setups.values());
    let inputs = setups.filter_map(|setup| setup["inputs"].as_array()).flatten();
    inputs.filter_map(|input| Some(flags_file.parent()?.join(input["path"].as_str()?))).collect()
}
