//! What the commands say of another engine's recording.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use crate::{run, text, workspace};

const WALK: &str = "takes/skating-walk.bvh";

fn scan(folder: &tempfile::TempDir, arguments: &str) -> Value {
    let output = run(folder, &format!("scan {WALK} {arguments} --json"));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["takes"][0].take()
}

fn bake_laps(folder: &tempfile::TempDir, duration_s: f64, name: &str) {
    let length = format!("--set playback.loop=true --set take.duration_s={duration_s}");
    text(folder, &format!("bake {WALK} {length} -o {name}"));
}

#[test]
fn one_that_is_longer_than_its_take_is_refused_with_both_ways_out() {
    let folder = workspace();
    bake_laps(&folder, 8.0, "long.bvh");
    let refused = run(&folder, &format!("scan {WALK} --against long.bvh"));
    let message = String::from_utf8(refused.stderr).unwrap();
    assert_eq!(refused.status.code(), Some(2));
    assert!(
        message.contains("long.bvh: it runs to frame 240, but the take ends on frame 119"),
        "{message}"
    );
    let [whole, part] = [1, 2].map(|way| {
        let rest = message.split("take.duration_s to ").nth(way).unwrap();
        format!("--against long.bvh --set take.duration_s={}", &rest[..4])
    });
    let whole = scan(&folder, &format!("{whole} --set playback.loop=true"));
    assert_eq!((&whole["frames"], &whole["warnings"]), (&json!(241), &json!([])));
    assert_eq!(scan(&folder, &part)["frames"], 120);
    let report = run(&folder, &format!("scan {WALK} {part} --format junit")).stdout;
    assert!(String::from_utf8(report).unwrap().contains("<system-err>warning: long.bvh: it runs"));
}

#[test]
fn a_longer_one_is_scanned_where_that_is_rounding_a_choice_or_not_what_is_judged() {
    let folder = workspace();
    for (frames, name) in
        [(60.0, "short.bvh"), (121.0, "two.bvh"), (122.0, "three.bvh"), (240.0, "long.bvh")]
    {
        bake_laps(&folder, frames / 30.0, name);
    }
    let error = |arguments| scan(&folder, arguments)["error"].as_str().map(String::from);
    for fine in [
        "--against two.bvh",
        "--against two.bvh --fps 120",
        "--against long.bvh --offset 1",
        "--against long.bvh --layer source",
        "--against two.bvh --ghost long.bvh",
    ] {
        assert_eq!(error(fine), None, "{fine}");
    }
    assert!(error("--against three.bvh").unwrap().contains("the take ends"));
    assert!(
        error("--against two.bvh --ghost short.bvh").unwrap().contains("the other recording ends")
    );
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

#[test]
fn words_in_its_log_become_channels() {
    let folder = workspace();
    let log = "time,state,speed\n0,idle,1\n0.03,walk,2\n0.06,=idle,3\n";
    fs::write(folder.path().join("log.csv"), log).unwrap();
    let output = run(
        &folder,
        &format!("telemetry {WALK} --channels log.csv --channel recorded --frames 0..2 --json"),
    );
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "");
    let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let states = Vec::from_iter(rows.map(|row| row.unwrap()["recorded.state"].take()));
    assert_eq!(states, ["idle", "walk", "=idle"]);
}

#[test]
fn a_fault_is_blamed_on_the_first_pass_that_has_it() {
    let folder = workspace();
    let clean = fs::read_to_string(folder.path().join(WALK)).unwrap();
    let mut lines = Vec::from_iter(clean.lines().map(String::from));
    let middle = lines.len() - 60;
    lines[middle] = format!("25 {}", lines[middle].split_once(' ').unwrap().1);
    fs::write(folder.path().join("clean.bvh"), &clean).unwrap();
    fs::write(folder.path().join("shoved.bvh"), lines.join("\n")).unwrap();
    let origins = |passes: &str| {
        let scan = scan(&folder, passes);
        let pops = scan["checks"].as_array().unwrap().iter().find(|check| check["id"] == "pop");
        let findings = pops.unwrap()["findings"].as_array().unwrap().iter();
        BTreeSet::from_iter(findings.map(|finding| finding["origin"].as_str().unwrap().to_owned()))
    };
    let only = |origin: &str| BTreeSet::from([origin.to_owned()]);
    assert_eq!(
        origins("--pass ik=clean.bvh --pass lean=shoved.bvh --pass hair=shoved.bvh"),
        only("solver:lean")
    );
    assert_eq!(origins("--pass ik=shoved.bvh --against shoved.bvh"), only("solver:ik"));
    assert_eq!(origins("--pass ik=clean.bvh --against shoved.bvh"), only("solver:recorded"));
    assert_eq!(origins("--pass ik=shoved.bvh --pass undo=clean.bvh"), BTreeSet::new());
}

#[test]
fn the_audit_says_that_it_cannot_test_its_engine() {
    let folder = workspace();
    text(&folder, &format!("bake {WALK} -o same.bvh"));
    let said = text(&folder, &format!("audit {WALK} --against same.bvh"));
    assert!(said.contains("cannot test the engine") && !said.contains("passed"), "{said}");
}
