//! Small files that a check once got wrong.

use serde_json::Value;

use crate::{guess_cases::CASES, run};

/// The check and the summary of each finding.
fn findings(arguments: &str) -> Vec<String> {
    let scan: Value =
        serde_json::from_slice(&run(CASES, &format!("scan {arguments} --json")).stdout).unwrap();
    let all = scan["takes"][0]["checks"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|check| check["findings"].as_array().unwrap());
    all.map(|found| format!("{} {}", found["check"], found["summary"])).collect()
}

#[test]
fn a_heel_strike_neither_skates_nor_pops_and_legs_without_feet_do_not_sink() {
    assert_eq!([findings("heel_strike.npy"), findings("peg_legs.gltf")].concat(), [""; 0]);
}

#[test]
fn hands_that_are_side_by_side_in_the_source_cross_on_narrow_shoulders() {
    assert_eq!(findings("hands_together.bvh"), [""; 0]);
    let found = findings("hands_together.bvh --character narrow_character.gltf --layer ghost");
    assert!(
        found.len() == 1 && found[0].contains("lost-contact") && found[0].contains("crosses"),
        "{found:?}"
    );
}
