//! From a flag to its answer: explain, reply, compare.

use std::{fs, path::Path, process::Command, thread, time::Duration};

use serde_json::json;

use crate::{json, refusal, run, text, workspace};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const KNEE: &str = "flags/shaking-knee.flags.json";
const ADD: &str = "flag add my.flags.json --input takes/skating-walk.bvh --frame 50 --note slides";

#[test]
fn the_shaking_knee_is_explained_fixed_and_confirmed_as_the_manual_shows() {
    let answer = &json(ROOT, &format!("explain {KNEE}"))["flags"][0];
    assert_eq!((&answer["reproduced"], &answer["origin"]), (&json!(true), &json!("solver:plant")));
    let summary = answer["summary"].as_str().unwrap();
    assert!(
        ["knee", "bend plane reverses", "gone with `plant` off", "the source is smooth"]
            .iter()
            .all(|words| summary.contains(words)),
        "{summary}"
    );
    assert!(
        fs::read_to_string(Path::new(ROOT).join("docs/answering.md")).unwrap().contains(summary),
        "{summary}"
    );

    let tried = json(ROOT, &format!("explain {KNEE} --set correctors.plant.knee_budget=true"));
    assert_eq!(
        (&tried["flags"][0]["after"]["status"], &tried["new_findings"]),
        (&json!("fixed"), &json!([]))
    );
    let blunt = json(ROOT, &format!("explain {KNEE} --off all"));
    assert!(
        blunt["new_findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|new| new["after"]["check"] == "grip-gap")
    );

    let confirmed = json(ROOT, &format!("compare {KNEE} demo"));
    assert_eq!(
        (&confirmed["fixed"][0]["id"], &confirmed["remaining"], &confirmed["new"]),
        (&answer["id"], &json!([]), &json!([]))
    );
    let unchanged =
        json(ROOT, &format!("compare {KNEE} demo --set correctors.plant.knee_budget=false"));
    assert_eq!(unchanged["remaining"][0]["id"], answer["id"]);
    assert_eq!(run(ROOT, &format!("compare {KNEE} demo --off grip")).status.code(), Some(1));
}

#[test]
fn replies_and_new_flags_at_the_same_time_lose_nothing() {
    let folder = workspace();
    let id = json(&folder, ADD)["id"].as_str().unwrap().to_owned();
    let reply = format!("flag reply my.flags.json --flag {id} --author ana --text seen");
    thread::scope(|scope| {
        [ADD, &reply].repeat(5).into_iter().for_each(|call| _ = scope.spawn(|| json(&folder, call)))
    });
    let resolved = json(&folder, &format!("flag resolve my.flags.json --flag {id}"));
    assert_eq!(
        (resolved["replies"].as_array().unwrap().len(), &resolved["status"]),
        (5, &json!("resolved"))
    );
    let listing = text(&folder, "flag list my.flags.json");
    assert_eq!((listing.matches("slides").count(), listing.matches("> ana: seen").count()), (6, 5));
    assert!(
        refusal(&folder, "flag reply my.flags.json --flag nope --text x")
            .contains("no flag `nope`")
    );
}

#[test]
fn a_writer_that_is_killed_leaves_a_whole_file_and_no_lock() {
    let folder = workspace();
    let id = json(&folder, ADD)["id"].as_str().unwrap().to_owned();
    let (long, mut replies) = ("x".repeat(100_000), 0);
    for delay in 0..40 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stillpoint"));
        command.current_dir(&folder).args([
            "flag",
            "reply",
            "my.flags.json",
            "--flag",
            &id,
            "--text",
            &long,
        ]);
        let mut writer = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_micros(400 * delay));
        _ = writer.kill();
        writer.wait().unwrap();
        let flag = &json(&folder, "flag list my.flags.json")["flags"][0];
        let now = flag["replies"].as_array().unwrap();
        assert!(now.len() >= replies && now.iter().all(|reply| reply["text"] == long.as_str()));
        replies = now.len();
    }
    let last = json(&folder, &format!("flag reply my.flags.json --flag {id} --text last"));
    assert_eq!(last["replies"].as_array().unwrap().len(), replies + 1);
}

#[test]
fn a_flag_whose_input_is_gone_says_so_and_the_rest_are_explained() {
    let folder = workspace();
    json(&folder, ADD);
    json(&folder, "flag add my.flags.json --input takes/reed.gltf --frame 5 --note kink");
    fs::remove_file(folder.path().join("takes/skating-walk.bvh")).unwrap();
    let output = run(&folder, "explain my.flags.json --json");
    let answers: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(answers["flags"][0]["error"].as_str().unwrap().contains("skating-walk.bvh"));
    assert_eq!((output.status.code(), &answers["flags"][1]["reproduced"]), (Some(2), &json!(true)));
}

#[test]
#[cfg(target_os = "linux")]
fn capture_with_no_adapter_says_what_to_install() {
    let folder = workspace();
    let mut command = Command::new(env!("CARGO_BIN_EXE_stillpoint"));
    command
        .current_dir(&folder)
        .env("VK_DRIVER_FILES", "none.json")
        .env("VK_ICD_FILENAMES", "none.json");
    let output = command.args(["capture", "demo", "--frame", "0", "-o", "a.png"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("mesa-vulkan-drivers"));
}

#[test]
fn what_another_solver_version_found_is_not_called_fixed_on_the_same_take() {
    let folder = workspace();
    run(&folder, "scan takes/skating-walk.bvh -o old.flags.json");
    let path = folder.path().join("old.flags.json");
    let mut old: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    old["solver_version"] = json!(2);
    let found = old["findings"].as_object_mut().unwrap().values_mut().next().unwrap();
    let mut other = found[0].clone();
    other["check"] = json!("hover");
    found.as_array_mut().unwrap().push(other);
    fs::write(path, old.to_string()).unwrap();
    assert_eq!(json(&folder, "compare old.flags.json takes/skating-walk.bvh")["fixed"], json!([]));
}
