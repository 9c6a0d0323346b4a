//! Finds the page that goes into the binary, or builds it for `cargo install --git`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// What Cargo tells a build script of its own build, which would mislead the page's.
const OUTER_BUILD: [&str; 9] = [
    "CARGO_CFG",
    "CARGO_ENCODED",
    "CARGO_FEATURE",
    "CARGO_MAKEFLAGS",
    "CARGO_TARGET_DIR",
    "RUSTC",
    "RUSTDOC",
    "RUSTUP_TOOLCHAIN",
    "LD_LIBRARY_PATH",
];

/// Of what a failed build of the page has said.
const LINES_SHOWN: usize = 15;

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (path, name) = entry.map(|own| (own.path(), own.file_name()))?;
        match path.is_dir() {
            true if name == ".git" => {}
            true => copy(&path, &to.join(name))?,
            false => _ = fs::copy(&path, to.join(name))?,
        }
    }
    Ok(())
}

/// In a copy of the project at `work`, since Cargo's checkout is not ours to write in. Gives the page's folder.
fn build_page(project: &Path, work: &Path) -> io::Result<PathBuf> {
    copy(project, work)?;
    // The test of installing builds without optimisation, which saves it ten minutes.
    let is_quick = env::var("PROFILE").is_ok_and(|profile| profile == "debug");
    let (task, folder) = if is_quick { ("page", "target/site") } else { ("site", "dist") };
    let is_kept = |name: &std::ffi::OsStr| {
        !OUTER_BUILD.iter().any(|own| name.to_string_lossy().starts_with(own))
    };
    let built = Command::new("sh")
        .args(["./x", task])
        .current_dir(work)
        .env_clear()
        .envs(env::vars_os().filter(|(name, _)| is_kept(name)))
        .output()?;
    let said = String::from_utf8_lossy(&built.stderr);
    match built.status.success() {
        true => Ok(work.join(folder)),
        false => {
            let lines = Vec::from_iter(said.lines().filter(|line| !line.is_empty()));
            Err(io::Error::other(lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n")))
        }
    }
}

fn main() -> io::Result<()> {
    let folder_of = |name| PathBuf::from(env::var_os(name).unwrap_or_default());
    let (project, out) = (folder_of("CARGO_MANIFEST_DIR").join("../.."), folder_of("OUT_DIR"));
    let mut page = project.join("dist");
    // Cargo marks its own checkouts. A crate that only depends on this one brings a page of its own.
    let is_installed =
        project.join(".cargo-ok").exists() && option_env!("CARGO_PRIMARY_PACKAGE").is_some();
    // An optimised binary has the page inside it. Any other reads it when it is asked for.
    match (env::var_os("CARGO_CFG_DEBUG_ASSERTIONS"), is_installed && cfg!(feature = "page")) {
        (Some(_), false) => {}
        (Some(_), true) => {
            println!("cargo::warning=a debug build has no page, so `open` will not work")
        }
        (None, false) => println!("cargo::rerun-if-changed=../../dist"),
        (None, true) => match build_page(&project, &out.join("project")) {
            Ok(built) => page = built,
            // The other commands need only Rust and a C compiler, so they are still installed.
            Err(cause) => {
                println!("cargo::warning=the page could not be built, so `open` will not work:");
                cause.to_string().lines().for_each(|line| println!("cargo::warning=  {line}"));
                // A file that is missing makes the next install try again.
                println!("cargo::rerun-if-changed=no-page");
            }
        },
    }
    let embedding = format!(
        "#[derive(rust_embed::Embed)] #[folder = {page:?}] #[allow_missing = true] struct BuiltIn;"
    );
    // As a macro, or its panics would put this folder's path into the binary.
    fs::write(
        out.join("built_in.rs"),
        format!("macro_rules! embed {{ () => {{ {embedding} }} }}"),
    )?;

    // Lets the tests that need real files report as ignored where there are none.
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    println!("cargo::rerun-if-env-changed=STILLPOINT_CORPUS");
    if env::var_os("STILLPOINT_CORPUS").is_some_and(|path| !path.is_empty()) {
        println!("cargo::rustc-cfg=corpus");
    }
    Ok(())
}
