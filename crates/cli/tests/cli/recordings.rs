//! What the commands say of another engine's recording.

use std::fs;

use serde_json::Value;

use crate::{run, text, workspace};

const WALK: &str = "takes/skating-walk.bvh";

fn scan(folder: &tempfile::TempDir, arguments: &str) -> Value {
    let output = run(folder, &format!("scan {WALK} {arguments} --json"));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["takes"][0].take()
}

#[test]
fn one_that_is_longer_than_its_take_says_how_to_review_the_rest() {
    let folder = workspace();
    text(
        &folder,
        &format!("bake {WALK} --set playback.loop=true --set playback.laps=2 -o long.bvh"),
    );
    let cut = scan(&folder, "--against long.bvh");
    let warning = cut["warnings"][0].as_str().unwrap();
    let report = run(&folder, &format!("scan {WALK} --against long.bvh --format junit")).stdout;
    assert!(String::from_utf8(report).unwrap().contains("<system-err>warning: long.bvh: it runs"));
    let duration = warning.split("take.duration_s to ").nth(1).unwrap().split(',').next().unwrap();
    let whole = scan(
        &folder,
        &format!("--against long.bvh --set take.duration_s={duration} --set playback.loop=true"),
    );
    assert_eq!(whole["warnings"].as_array().unwrap().len(), 0);
    assert!(whole["frames"].as_u64() >= cut["frames"].as_u64().map(|frames| 2 * frames - 1));
}

#[test]
fn edits_to_the_take_are_not_blamed_on_it() {
    let folder = workspace();
    text(&folder, &format!("bake {WALK} -o same.bvh"));
    let shove = r#"take.curves=[{"clip":"clip:0","node":1,"property":"translation","keys":[{"time":1,"value":[9,-6,40]}]}]"#;
    for edit in ["playback.speed=0.5", shove] {
        let scan = scan(&folder, &format!("--against same.bvh --set {edit}"));
        let checks = scan["checks"].as_array().unwrap();
        let deviations = checks.iter().find(|check| check["id"] == "deviation").unwrap();
        let findings = deviations["findings"].as_array().unwrap();
        assert!(!findings.is_empty(), "{edit}");
        assert!(findings.iter().all(|finding| finding["origin"] == "source"), "{findings:?}");
    }
}

#[test]
fn its_channels_keep_their_names_in_a_table() {
    let folder = workspace();
    fs::write(folder.path().join("log.jsonl"), r#"{"time": 0, "reach, \"left\"": -2}"#).unwrap();
    let table = text(
        &folder,
        &format!("telemetry {WALK} --channels log.jsonl --channel recorded --frames 0..0"),
    );
    assert_eq!(table, "frame,seconds,\"recorded.reach, \"\"left\"\"\"\n0,0.0,-2.0\n");
}
