//! From a flag to a saved, verified and baked fix.

use std::fs;

use crate::{json, refusal, run};

const FLAGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../flags/shaking-knee.flags.json");

#[test]
fn the_shaking_knee_is_fixed_and_then_bakes_with_no_warning_of_it() {
    let folder = crate::workspace();
    fs::copy(FLAGS, folder.path().join("knee.flags.json")).unwrap();
    let id = json(&folder, "flag list knee.flags.json")["flags"][0]["id"].clone();
    let warning = |input: &str| {
        String::from_utf8(run(&folder, &format!("bake {input} -o out.bvh")).stderr).unwrap()
    };
    assert!(warning("knee.flags.json").contains("that the solver caused"));

    let fix = json(
        &folder,
        &format!("fix knee.flags.json --flag {} -o fixed.setup.json", id.as_str().unwrap()),
    );
    assert_eq!(
        (&fix["output"], &fix["fixed"][0]["check"]),
        (&"fixed.setup.json".into(), &"jitter".into())
    );
    let judged = json(&folder, "compare knee.flags.json fixed.setup.json");
    assert_eq!(judged["fixed"][0]["id"], id);
    assert!(!warning("fixed.setup.json").contains(fix["fixed"][0]["summary"].as_str().unwrap()));
}

#[test]
fn it_fails_where_a_finding_remains_and_never_replaces_an_input() {
    let folder = crate::workspace();
    let strict = "fix takes/skating-walk.bvh --set checks.twist.limit=1 -o a.setup.json";
    assert_eq!(run(&folder, strict).status.code(), Some(1));
    assert!(refusal(&folder, "fix a.setup.json -o a.setup.json").contains("it is an input"));
    assert!(
        refusal(&folder, "fix a.setup.json -o takes/skating-walk.bvh").contains("it is an input")
    );
}

#[test]
fn it_says_what_it_switches_off_and_where_to_look_if_there_is_nothing_to_fix() {
    let folder = crate::workspace();
    let printed = |input: &str| {
        String::from_utf8(run(&folder, &format!("fix {input} -o out.setup.json")).stdout).unwrap()
    };
    let bare = printed("takes/skating-walk.bvh");
    assert_eq!(bare.lines().filter(|line| line.starts_with("switch off")).count(), 1, "{bare}");
    assert!(printed("takes/skating-walk.bvh --keep-correctors").contains("scan --layer source"));
}
