use std::fs;

use serde_json::Value;

use crate::{corpus::corpus, json, run, text, workspace};

const WALK: &str = "takes/skating-walk.bvh";

#[test]
fn a_joint_that_is_renamed_gives_a_warning() {
    let folder = workspace();
    let biped = include_bytes!("../../../../tests/cases/biped_names.bvh");
    fs::write(folder.path().join("biped.bvh"), biped).unwrap();
    let stderr = |output| String::from_utf8(run(&folder, output).stderr).unwrap();
    assert!(stderr("bake biped.bvh -o o.bvh").starts_with("warning: o.bvh: `Bip01 Pelvis` is"));
    assert_eq!(stderr("bake biped.bvh -o o.glb"), "");
    assert_eq!(json(&folder, "inspect o.bvh")["roles"]["leftUpperLeg"], "Bip01_L_Thigh");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn real_characters_reopen_where_they_were() {
    let folder = workspace();
    for character in [
        "gltf/characters/kaykit-knight.glb",
        "bodies/m2m-bunny.glb",
        "fbx/kenney_character.fbx",
        "vrm/godette.vrm",
        "vrm/debug_robot.vrm",
    ] {
        let given = format!("{WALK} --character {}", corpus().join(character).display());
        let elbow = |input: &str, layer: &str| -> glam::DVec3 {
            let mut pose = json(&folder, &format!("pose {input} --frame 100 --all-joints"));
            serde_json::from_value(pose[layer]["leftLowerArm"].take()).unwrap()
        };
        for output in ["o.glb", "o.bvh"] {
            text(&folder, &format!("bake {given} -o {output}"));
            let gap_m = elbow(&given, "solved").distance(elbow(output, "source"));
            assert!(gap_m < 5e-4, "{character} as {output}: {gap_m}");
            let warnings = json(&folder, &format!("inspect {output}"))["warnings"].take();
            // A VRM keeps its spring bones, which are no more read than before.
            let is_kept = |warning: &Value| warning.to_string().contains("spring bones");
            assert!(
                warnings.as_array().unwrap().iter().all(is_kept),
                "{character} as {output}: {warnings}"
            );
        }
    }
}
