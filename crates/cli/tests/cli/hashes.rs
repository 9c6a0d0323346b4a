//! Every frame of a spread of setups still has the hash that was recorded for this solver version.

use std::{env, fs};

use stillpoint_review::{File, SOLVER_VERSION};

use crate::text;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The SHA-256 of every frame's hash, in order.
fn digest(arguments: &str) -> String {
    let corpus = env::var("STILLPOINT_CORPUS").unwrap_or_default();
    let poses = text(ROOT, &format!("pose {} --frames all", arguments.replace("CORPUS", &corpus)));
    let hashes: String =
        poses.lines().map(|line| line.split_whitespace().nth(4).unwrap()).collect();
    File::new("", hashes.as_bytes()).sha256().into()
}

/// Each line of the record is a digest, and the arguments that give it.
fn check(name: &str) {
    let path = format!("{ROOT}/tests/released/{name}");
    let (record, header) = (fs::read_to_string(&path).unwrap(), format!("solver {SOLVER_VERSION}"));
    let cases = record.lines().skip(1).map(|line| line.split_once(' ').unwrap());
    let now = Vec::from_iter(cases.map(|(_, case)| format!("{} {case}", digest(case))));
    let is_outdated = record.lines().next() != Some(&header);
    if is_outdated && env::var_os("STILLPOINT_UPDATE_HASHES").is_some() {
        return fs::write(path, format!("{header}\n{}\n", now.join("\n"))).unwrap();
    }
    assert!(!is_outdated, "SOLVER_VERSION has risen. Run this with STILLPOINT_UPDATE_HASHES=1");
    let moved = Vec::from_iter(now.iter().filter(|line| !record.contains(*line)));
    assert!(!now.is_empty() && moved.is_empty(), "these poses have moved: {moved:#?}");
}

#[test]
fn the_built_in_takes_have_their_recorded_hashes() {
    check("hashes.txt");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn real_takes_have_their_recorded_hashes() {
    check("corpus-hashes.txt");
}
