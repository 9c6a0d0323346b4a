//! Starts the scripts of `host/` in Node.

use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::json;
use stillpoint_review::{File, Job, Run};
use tempfile::TempDir;

use super::Bundle;

macro_rules! scripts {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../host/", $name)))),*]
    };
}

const SCRIPTS: [(&str, &str); 13] = scripts!(
    "channels.js",
    "clock.js",
    "figure.js",
    "instance.js",
    "loading.js",
    "math.js",
    "mended.js",
    "shape.js",
    "source-lines.js",
    "supervise.js",
    "node/bundle.js",
    "node/run.js",
    "node/worker.js"
);

/// A folder that holds the scripts.
fn unpacked() -> Result<TempDir> {
    let unpack = || {
        let folder = tempfile::Builder::new().prefix("stillpoint-").tempdir()?;
        fs::create_dir(folder.path().join("node"))?;
        let package = [("package.json", r#"{"type": "module"}"#)];
        SCRIPTS
            .iter()
            .chain(&package)
            .try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
        io::Result::Ok(folder)
    };
    unpack().context("a temporary folder cannot be written")
}

/// Whatever the module prints goes to stderr.
fn start(folder: &TempDir, script: &str, argument: &Path) -> Result<Child> {
    let mut node = Command::new("node");
    node.arg(folder.path().join(script)).arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped());
    node.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!(
            "a solver module runs in Node, and there is no `node` on the PATH. Install Node.js 20 or later"
        ),
        _ => anyhow!("`node` cannot be started: {error}"),
    })
}

const NODE_FAILED: &str = "Node failed, as it says above. It must be version 20 or later";

pub(super) fn bundle(module: &Path) -> Bundle {
    #[derive(Deserialize)]
    struct Answer {
        bundle: Option<String>,
        error: Option<String>,
        sources: Vec<PathBuf>,
    }
    let answer = || -> Result<Answer> {
        let folder = unpacked()?;
        let output =
            start(&folder, "node/bundle.js", &std::path::absolute(module)?)?.wait_with_output()?;
        serde_json::from_slice(&output.stdout).ok().context(NODE_FAILED)
    };
    match answer() {
        Ok(Answer { bundle, error, sources }) => {
            let file = bundle.map(|text| File::new("", text.into_bytes()));
            Bundle { file: file.ok_or(error.unwrap_or_default()), sources }
        }
        Err(error) => Bundle { file: Err(format!("{error:#}")), sources: Vec::new() },
    }
}

/// `load` gives the file that the module means by a path.
pub(super) fn run(job: &Job, load: &dyn Fn(&str) -> Result<File, String>) -> Result<Run> {
    #[derive(Deserialize)]
    struct Question {
        load: String,
    }
    let (folder, mut loaded) = (unpacked()?, Vec::new());
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes);
    write("module.mjs", &job.module.bytes)?;
    write(
        "job.json",
        json!({ "name": job.module.name(), "request": job.request }).to_string().as_bytes(),
    )?;
    let mut node = start(&folder, "node/run.js", folder.path())?;
    let (mut answers, questions) =
        node.stdin.take().zip(node.stdout.take()).context(NODE_FAILED)?;
    for line in BufReader::new(questions).split(b'\n').map_while(io::Result::ok) {
        let Ok(Question { load: path }) = serde_json::from_slice(&line) else {
            if !line.is_empty() {
                say!("{}", String::from_utf8_lossy(&line));
            }
            continue;
        };
        let name = format!("input-{}", loaded.len());
        let file = load(&path).and_then(|file| {
            write(&name, &file.bytes).map(|()| file).map_err(|error| error.to_string())
        });
        let answer = file
            .as_ref()
            .map_or_else(|error| json!({ "error": error }), |_| json!({ "file": name }));
        loaded.extend(file.map(|file| (path, file)));
        // If Node has ended, its status says so.
        _ = writeln!(answers, "{answer}");
    }
    ensure!(node.wait()?.success(), NODE_FAILED);
    Ok(Run { tape: fs::read(folder.path().join("tape")).context(NODE_FAILED)?.into(), loaded })
}
