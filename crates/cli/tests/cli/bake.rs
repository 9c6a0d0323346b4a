use std::fs;

use serde_json::Value;

use crate::{corpus::corpus, json, refusal, run, text, workspace};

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
fn every_clip_is_baked_by_name_and_plays_as_it_did() {
    let folder = workspace();
    let names = |input: &str| {
        let clips = json(&folder, &format!("inspect {input}"))["clips"].take();
        Vec::from_iter(clips.as_array().unwrap().iter().map(|clip| clip["name"].clone()))
    };
    let tip = |input: &str, clip: usize| -> glam::DVec3 {
        let mut pose =
            json(&folder, &format!("pose {input} --clip {clip} --frame 20 --all-joints"));
        serde_json::from_value(pose["solved"]["node:1"].take()).unwrap()
    };
    for (output, options) in [("o.glb", " --no-mesh --reduce 0.1"), ("o.fbx", "")] {
        text(&folder, &format!("bake takes/reed.gltf --clip all -o {output}{options}"));
        assert_eq!(names(output), names("takes/reed.gltf"));
        assert_eq!(json(&folder, &format!("inspect {output}"))["has_mesh"], false);
        for clip in 0..names(output).len() {
            assert!(
                tip(output, clip).distance(tip("takes/reed.gltf", clip)) < 2e-4,
                "{output}, {clip}"
            );
        }
    }
}

#[test]
fn a_leading_t_pose_gets_a_warning_with_the_frames_that_drop_it() {
    let folder = workspace();
    let walk = fs::read_to_string(folder.path().join(WALK)).unwrap();
    let first = walk.lines().skip_while(|line| !line.starts_with("Frame Time")).nth(1).unwrap();
    let zeros = vec!["0"; first.split_whitespace().count()].join(" ");
    fs::write(folder.path().join("t.bvh"), walk.replacen(first, &zeros, 1)).unwrap();
    let warnings = |options: &str| {
        json(&folder, &format!("bake t.bvh --off all -o o.bvh{options}"))["warnings"].to_string()
    };
    assert!(warnings("").contains("--frames 1..119"));
    assert_eq!([warnings(" --frames 1..119"), warnings(" --loop")], ["[]"; 2]);
}

#[test]
fn what_cannot_be_baked_is_refused_and_nothing_is_written() {
    let folder = workspace();
    fs::write(folder.path().join("dog.gltf"), include_bytes!("../../../../tests/cases/dog.gltf"))
        .unwrap();
    let endless = "--set playback.loop=true --set take.duration_s=3900 --fps 1000";
    for (arguments, words) in [
        ("takes/reed.gltf --clip all -o o.bvh", "holds one clip"),
        ("takes/reed.gltf -o o.vrma", "no humanoid"),
        ("takes/reed.gltf -o o.npy", "no humanoid"),
        (&format!("{WALK} --frames 100..120 -o o.glb"), "frames 0 to 119"),
        (&format!("{WALK} --frames 3..5 --loop -o o.glb"), "this has 3"),
        (&format!("{WALK} --root-motion off -o o.glb"), "keep, extract or in-place"),
        (&format!("dog.gltf {endless} -o o.fbx"), "may take 3 GiB"),
        (&format!("dog.gltf {endless} --frames 0..3800000 -o o.fbx"), "3800001 frames would not"),
    ] {
        let said = refusal(&folder, &format!("bake {arguments}"));
        assert!(said.contains(words), "{arguments}: {said}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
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
        for output in ["o.glb", "o.bvh", "o.fbx"] {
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
