use std::fs;

use serde_json::json;

use crate::{json, json_lines, refusal, run, text, workspace};

#[test]
fn inspect_has_the_shape_of_the_contract() {
    let folder = workspace();
    let walk = json(&folder, "inspect takes/skating-walk.bvh");
    assert_eq!(
        (&walk["fps"], &walk["frames"], &walk["warnings"]),
        (&json!(30.0), &json!(120), &json!([]))
    );
    assert_eq!(walk["roles"]["leftLowerLeg"], "LeftLeg");
    let unit_of = |list: &str, field: &str, name: &str| {
        walk[list].as_array().unwrap().iter().find(|item| item[field] == name).unwrap()["unit"]
            .clone()
    };
    assert_eq!(unit_of("settings", "key", "correctors.root.max_speed_mps"), "m/s");
    assert_eq!(unit_of("telemetry", "name", "plant.leftFoot.error"), "mm");

    let reed = json(&folder, "inspect takes/reed.gltf");
    assert_eq!(
        (&reed["clips"][1], &reed["fps"]),
        (&json!({ "index": 1, "name": "Hop", "duration": 2.0 }), &json!(60.0))
    );
    assert!(text(&folder, "inspect demo --fps 30000/1001").contains("at 29.97 fps"));
}

#[test]
fn sample_clamps_time_and_keeps_far_positions_exact() {
    let folder = workspace();
    let far = "HIERARCHY ROOT a\n{ OFFSET 16777216 0 0 CHANNELS 1 Yposition End Site\n{ OFFSET 1.75 0 0 } }\nMOTION Frames: 2 Frame Time: 1\n0\n4\n";
    fs::write(folder.path().join("far.bvh"), far).unwrap();
    let sampled = json(&folder, "sample far.bvh --time -1 --time 0.5 --time 9");
    assert_eq!(
        sampled["nodes"],
        json!([{ "name": "a", "parent": -1 }, { "name": null, "parent": 0 }])
    );
    for (sample, height) in sampled["samples"].as_array().unwrap().iter().zip([0.0, 2.0, 4.0]) {
        assert_eq!(sample["p"][1], json!([16_777_217.75, height, 0.0]));
    }
    assert_eq!(
        json(&folder, "pose far.bvh --frame 1 --all-joints")["solved"]["node:1"][0],
        16_777_217.75
    );
}

#[test]
fn a_seek_prints_the_line_of_straight_playback() {
    let folder = workspace();
    let straight = json_lines(&folder, "pose takes/skating-walk.bvh --frames all");
    assert_eq!(straight.len(), 120);
    assert_eq!(
        json(&folder, "pose takes/skating-walk.bvh --frame 70 --via 119,3,71"),
        straight[70]
    );
    assert_eq!(
        json_lines(&folder, "pose takes/skating-walk.bvh --frames 69..70"),
        straight[69..=70]
    );
    assert_ne!(straight[70]["solved"], straight[70]["ghost"]);
    let off = json(&folder, "pose takes/skating-walk.bvh --frame 70 --off all");
    assert_eq!(off["solved"], straight[70]["ghost"]);
}

#[test]
fn a_saved_setup_repeats_the_options_from_any_folder() {
    let folder = workspace();
    let options = "--fps 50 --floor -0.01 --set correctors.plant.weight=0.7 --off root --frame 90";
    let first = json(
        &folder,
        &format!("pose takes/skating-walk.bvh {options} --save-setup saved/my.setup.json"),
    );
    assert_eq!(json(folder.path().join("takes"), "pose ../saved/my.setup.json --frame 90"), first);
    assert_eq!(
        json(&folder, "pose takes/skating-walk.bvh --setup saved/my.setup.json --frame 90"),
        first
    );
}

#[test]
fn what_is_unusable_exits_2_with_the_reason() {
    let folder = workspace();
    let walk = fs::read_to_string(folder.path().join("takes/skating-walk.bvh")).unwrap();
    fs::write(folder.path().join("cut.bvh"), &walk[..walk.find("MOTION").unwrap() + 50]).unwrap();
    fs::copy(folder.path().join("takes/reed.gltf"), folder.path().join("alone.gltf")).unwrap();
    for (arguments, reason) in [
        ("inspect cut.bvh", "cut.bvh:130: frame 0 has"),
        ("inspect alone.gltf", "alone.gltf: buffers[0]: reed.bin: cannot be read"),
        ("inspect takes/reed.bin", "does not start like"),
        ("sample gone.bvh --time 0", "gone.bvh: cannot be read"),
        (
            "pose takes/skating-walk.bvh --frame 120",
            "frame 120 is out of range: the take has frames 0 to 119",
        ),
        ("pose takes/skating-walk.bvh --frames 100..120", "out of range"),
        ("pose takes/skating-walk.bvh --frame 1 --via 500", "out of range"),
        ("pose demo --frame 0 --off plnt", "Did you mean `plant`?"),
        ("pose demo --frame 0 --actor other", "there is no actor `other`"),
        ("pose demo --frame 0 --character takes/reed.gltf", "reed.gltf: cannot retarget"),
        ("inspect demo --save-setup cut.bvh", "cut.bvh: it is no setup file"),
        ("bake takes/skating-walk.bvh -o takes/skating-walk.bvh", "it is an input"),
        ("bake demo -o out.usd", "must end in .glb, .fbx, .bvh, .vrma or .npy"),
        ("telemetry demo --channel plant.leftFot", "Did you mean `plant.leftFoot."),
        ("pose demo", "give --frame"),
    ] {
        let message = refusal(&folder, arguments);
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn warnings_go_to_stderr() {
    let folder = workspace();
    let output = run(&folder, "pose takes/reed.gltf --frame 0 --json");
    assert!(String::from_utf8(output.stderr).unwrap().contains("correctors do not run"));
    assert!(serde_json::from_slice::<serde_json::Value>(&output.stdout).is_ok());
}

#[test]
fn telemetry_gives_chosen_channels_and_frames_in_either_format() {
    let arguments = "telemetry takes/skating-walk.bvh --channel plant.leftFoot.phase,root.speed --frames 15..16";
    let folder = workspace();
    let (csv, lines) = (text(&folder, arguments), json_lines(&folder, arguments));
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(
        (rows[0], rows.len(), lines.len()),
        ("frame,seconds,plant.leftFoot.phase,root.speed", 3, 2)
    );
    assert_eq!(rows[1], format!("15,0.5,planted,{}", lines[0]["root.speed"]));
}

#[test]
fn audit_has_the_shape_of_the_contract() {
    let folder = workspace();
    let audit = json(&folder, "audit takes/skating-walk.bvh --off swivel");
    assert_eq!(audit["frozen"].as_array().unwrap().len(), 4);
    assert_eq!(
        (&audit["frozen"][2]["corrector"], &audit["frozen"][2]["ok"]),
        (&json!("plant"), &json!(true))
    );
    assert_eq!(audit["seeks"], json!({ "tried": 200, "mismatches": 0 }));
    assert_eq!(audit["horizon"][2]["rewind_seconds"], 1.5);
    assert!(audit["horizon"][0]["worst_gap_m"].as_f64().unwrap() > 0.01);
}
