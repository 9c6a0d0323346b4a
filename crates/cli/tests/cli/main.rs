mod answers;
mod bake;
mod capture;
mod check_cases;
mod commands;
mod corpus;
mod fix;
mod flags;
mod format_cases;
mod guess_cases;
mod hashes;
mod mcp;
mod recordings;
mod research;
mod restated;
mod safety;
mod scan;
mod staging;
mod verdicts;

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds the example inputs under `takes/`.
fn workspace() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("takes")).unwrap();
    for entry in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../flags/inputs")).unwrap().flatten()
    {
        fs::copy(entry.path(), folder.path().join("takes").join(entry.file_name())).unwrap();
    }
    folder
}

/// `arguments` are split at spaces.
fn run(folder: impl AsRef<Path>, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_stillpoint"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

fn text(folder: impl AsRef<Path>, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json_lines(folder: impl AsRef<Path>, arguments: &str) -> Vec<Value> {
    text(folder, &format!("{arguments} --json"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn json(folder: impl AsRef<Path>, arguments: &str) -> Value {
    let [value] = json_lines(folder, arguments).try_into().unwrap();
    value
}

/// The message of a call that must exit with status 2 and print no result.
fn refusal(folder: impl AsRef<Path>, arguments: &str) -> String {
    let output = run(folder, arguments);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}
