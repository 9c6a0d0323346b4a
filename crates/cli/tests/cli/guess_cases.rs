//! Small files whose up axis, roles or retargeting are easy to get wrong.

use std::fs;

use glam::{DQuat, DVec3};
use serde_json::{Value, from_value, json};
use stillpoint_motion::math::{Angle, Turn};
use tempfile::TempDir;

use crate::{json, json_lines, refusal, run, text};

pub(crate) const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn point(value: &Value) -> DVec3 {
    from_value(value.clone()).unwrap()
}

fn rotation(value: &Value) -> DQuat {
    from_value(value.clone()).unwrap()
}

fn check(take: &str, id: &str) -> Value {
    let scan: Value =
        serde_json::from_slice(&run(CASES, &format!("scan {take} --json")).stdout).unwrap();
    scan["takes"][0]["checks"]
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["id"] == id)
        .unwrap()
        .clone()
}

/// A folder of all the cases, in which `change` has been made to the nodes of the one that is `name`.
fn with_nodes(name: &str, change: impl FnOnce(&mut Vec<Value>)) -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in fs::read_dir(CASES).unwrap().flatten().filter(|own| own.path().is_file()) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    let path = folder.path().join(name);
    let mut document: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(document["nodes"].as_array_mut().unwrap());
    fs::write(path, document.to_string()).unwrap();
    folder
}

fn lengthen(nodes: &mut [Value], names: &[&str]) {
    for node in nodes.iter_mut().filter(|node| names.contains(&node["name"].as_str().unwrap())) {
        node["translation"] = json!(point(&node["translation"]) * 1.2);
    }
}

/// The place and rotation of each node of a file, by name.
fn sampled(folder: &TempDir, arguments: &str) -> impl Fn(&str) -> (DVec3, DQuat) + use<> {
    let sampled = json(folder, &format!("sample {arguments}"));
    move |name| {
        let at = sampled["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .position(|node| node["name"] == name)
            .unwrap();
        (point(&sampled["samples"][0]["p"][at]), rotation(&sampled["samples"][0]["q"][at]))
    }
}

#[test]
fn a_clip_whose_nodes_hold_a_frame_keeps_its_rotations_by_either_method() {
    let longer = with_nodes("character.gltf", |nodes| lengthen(nodes, &["LeftLeg", "RightLeg"]));
    let pair = "posed_nodes.gltf --character character.gltf";
    for (folder, method) in [(CASES.as_ref(), "names"), (longer.path(), "roles")] {
        assert_eq!(json(folder, &format!("inspect {pair}"))["retarget"], method);
        assert!(
            text(folder, &format!("inspect {pair}")).contains(&format!("retargeted by {method}"))
        );
        let rotations = &json(folder, &format!("pose {pair} --frame 0 --all-joints"))["rotations"];
        for (joint, own) in rotations["source"].as_object().unwrap() {
            let gap_deg =
                rotation(own).angle_from(rotation(&rotations["ghost"][joint])).to_degrees();
            assert!(
                gap_deg < if method == "names" { 1e-5 } else { 0.5 },
                "{method} {joint} {gap_deg}"
            );
        }
    }
    assert_eq!(check("posed_nodes.gltf", "ground-penetration")["status"], "pass");
}

#[test]
fn the_setup_chooses_the_method() {
    let chosen =
        json(CASES, "inspect posed_nodes.gltf --character character.gltf --set retarget=roles");
    assert_eq!(chosen["retarget"], "roles");
    let longer = with_nodes("character.gltf", |nodes| lengthen(nodes, &["LeftLeg"]));
    let forced =
        json(&longer, "inspect posed_nodes.gltf --character character.gltf --set retarget=names");
    assert!(forced["warnings"].to_string().contains("its skeleton is not the character's"));
    let refused =
        refusal(CASES, "inspect posed_nodes.gltf --character mmd.gltf --set retarget=names");
    assert!(refused.contains("mmd.gltf: cannot retarget by names"), "{refused}");
}

#[test]
fn a_dog_is_no_humanoid_and_plays_on_its_own_skeleton() {
    let dog = json(CASES, "inspect dog.gltf");
    assert_eq!(
        [&dog["up"], &dog["is_humanoid"], &dog["floor_m"]],
        [&json!("y"), &json!(false), &json!(0.0)]
    );
    let scanned = text(CASES, "scan dog.gltf stoop.bvh");
    assert!(scanned.contains("only partly checked, because the rig is no humanoid"), "{scanned}");
    assert!(scanned.contains("1 could be only partly checked"), "{scanned}");

    let folder = with_nodes("dog.gltf", |nodes| nodes[6]["rotation"] = json!(DQuat::about_x(1.0)));
    fs::copy(format!("{CASES}/dog.gltf"), folder.path().join("clip.gltf")).unwrap();
    let rotations =
        &json(&folder, "pose clip.gltf --character dog.gltf --frame 9 --all-joints")["rotations"];
    assert!(
        rotation(&rotations["source"]["node:6"])
            .angle_from(rotation(&rotations["ghost"]["node:6"]))
            < 1e-7
    );
}

#[test]
fn someone_who_stoops_stays_on_their_feet() {
    assert_eq!(json(CASES, "inspect stoop.bvh")["warnings"], json!([]));
    assert!(
        (point(&json(CASES, "pose stoop.bvh --frame 0")["source"]["hips"]).y - 0.905).abs() < 1e-3
    );
}

#[test]
fn a_capture_with_y_down_is_stood_up_and_the_other_reading_is_named() {
    let (inspected, pose) =
        (json(CASES, "inspect y_down.bvh"), json(CASES, "pose y_down.bvh --frame 9"));
    assert!(point(&pose["source"]["head"]).y > 1.4 && point(&pose["source"]["leftFoot"]).y < 0.3);
    let other = &inspected["other_readings"][0];
    assert_eq!([&other["key"], &other["value"]], ["take.space.up", "y"]);
    assert_eq!(inspected["warnings"], json!([other["warning"]]));
    assert_eq!(json(CASES, "inspect y_down.bvh --set take.space.up=-y")["warnings"], json!([]));
}

#[test]
fn roles_are_found_in_any_pose_and_under_each_tools_names() {
    for (file, role, name) in [
        ("seated_bone_axis.bvh", "leftLowerLeg", "LeftLeg"),
        ("rigify_def.gltf", "hips", "DEF-spine"),
        ("rigify_def.gltf", "neck", "DEF-spine.004"),
        ("rigify_def.gltf", "head", "DEF-spine.006"),
        ("mmd.gltf", "leftLowerArm", "左ひじ"),
        ("mmd.gltf", "leftHand", "左手首"),
        ("cc.gltf", "neck", "CC_Base_NeckTwist01"),
    ] {
        assert_eq!(json(CASES, &format!("inspect {file}"))["roles"][role], name, "{file}");
    }
}

#[test]
fn limbs_that_hang_from_the_root_go_along_with_the_body() {
    let ghost = &json(CASES, "pose y_down.bvh --character rigify_def.gltf --frame 20")["ghost"];
    let gap_m = |from: &str, to: &str| point(&ghost[from]).distance(point(&ghost[to]));
    assert!(gap_m("hips", "leftUpperLeg") < 0.11 && gap_m("neck", "leftUpperArm") < 0.25);
}

#[test]
fn ankles_that_are_end_sites_are_checked() {
    let skate = check("end_site_feet.bvh", "foot-skate");
    assert_eq!(skate["status"], "fail");
    assert!(
        (0.09..0.15).contains(&skate["worst"]["source"].as_f64().unwrap()),
        "{}",
        skate["worst"]
    );
    assert_eq!(check("end_site_feet.bvh", "ground-penetration")["status"], "pass");
}

#[test]
fn the_root_keeps_its_travel_and_ik_bones_stay_on_their_limbs() {
    let folder = with_nodes("root_motion_character.gltf", |_| {});
    for method in ["names", "roles"] {
        text(
            &folder,
            &format!(
                "bake root_motion_take.gltf --character root_motion_character.gltf --set retarget={method} -o {method}.glb"
            ),
        );
        let node = sampled(&folder, &format!("{method}.glb --time 1.95"));
        assert!((node("root").0.z - 1.56).abs() < 0.005, "{method}");
        assert!(node("ik_foot_l").0.distance(node("foot_l").0) < 0.001, "{method}");
    }
    // The solver moves these feet far from where the take has them.
    text(&folder, "bake end_site_feet.bvh --character root_motion_character.gltf -o solved.glb");
    let node = sampled(&folder, "solved.glb --time 0.5");
    assert!(node("ik_foot_l").0.distance(node("foot_l").0) < 0.001);
}

#[test]
fn a_twist_bone_takes_the_share_of_the_roll_that_its_place_on_the_forearm_gives_it() {
    let folder = with_nodes("rigify_def.gltf", |_| {});
    let stoop = fs::read_to_string(folder.path().join("stoop.bvh")).unwrap();
    let roll_hand = |line: &str| {
        let mut values = Vec::from_iter(line.split_whitespace());
        if values.len() > 60 {
            values[32] = "80";
        }
        values.join(" ") + "\n"
    };
    fs::write(folder.path().join("rolled.bvh"), String::from_iter(stoop.lines().map(roll_hand)))
        .unwrap();
    text(&folder, "bake rolled.bvh --character root_motion_character.gltf -o o.glb");
    let node = sampled(&folder, "o.glb --time 0.1");
    let roll_deg = |name| node("lowerarm_l").1.angle_from(node(name).1).to_degrees();
    assert!((roll_deg("hand_l") - 80.0).abs() < 0.5, "{}", roll_deg("hand_l"));
    assert!((roll_deg("lowerarm_twist_01_l") - 80.0 * 0.16 / 0.25).abs() < 0.5);
}

#[test]
fn a_stored_setup_that_names_no_method_keeps_to_roles() {
    let folder = with_nodes("character.gltf", |_| {});
    text(
        &folder,
        "inspect posed_nodes.gltf --character character.gltf --save-setup new.setup.json",
    );
    let mut setup: Value =
        serde_json::from_slice(&fs::read(folder.path().join("new.setup.json")).unwrap()).unwrap();
    assert_eq!(setup["actors"][0].as_object_mut().unwrap().remove("retarget").unwrap(), "names");
    fs::write(folder.path().join("old.setup.json"), setup.to_string()).unwrap();
    assert_eq!(json(&folder, "inspect old.setup.json")["retarget"], "roles");
}

#[test]
fn a_stray_node_with_a_joints_name_does_not_take_its_keys() {
    let folder = with_nodes("character.gltf", |nodes| {
        let stray = json!(nodes.len());
        nodes[0]["children"].as_array_mut().unwrap().insert(0, stray);
        nodes.push(json!({ "name": "Head" }));
    });
    let pair = "posed_nodes.gltf --character character.gltf --set character.roles.head=5";
    assert_eq!(json(&folder, &format!("inspect {pair}"))["retarget"], "names");
}

#[test]
fn an_ik_hand_that_hangs_from_the_other_hands_stays_on_its_own() {
    let folder = with_nodes("root_motion_character.gltf", |nodes| {
        let gun = nodes.len();
        nodes[0]["children"].as_array_mut().unwrap().push(json!(gun));
        nodes.push(json!({ "name": "ik_hand_gun", "translation": [-0.72, 1.42, 0], "children": [gun + 1] }));
        nodes.push(json!({ "name": "ik_hand_l", "translation": [1.44, 0, 0] }));
    });
    let arguments = "pose demo --character root_motion_character.gltf --off root --frames 1400..1520 --all-joints";
    let target = format!(
        "node:{}",
        json(&folder, "inspect root_motion_character.gltf")["nodes"].as_u64().unwrap() - 1
    );
    for line in json_lines(&folder, arguments) {
        assert!(
            point(&line["solved"][&target]).distance(point(&line["solved"]["leftHand"])) < 1e-3
        );
    }
}

#[test]
fn a_stated_axis_gives_way_to_a_walk_and_not_to_a_swim() {
    let tipped = |nodes: &mut Vec<Value>, height_m: f64| {
        let turn = DQuat::about_x(std::f64::consts::FRAC_PI_2);
        nodes.push(
            json!({ "rotation": turn, "translation": [0, height_m, -height_m], "children": [0] }),
        );
    };
    let up = |file: &str, height_m| {
        let folder = with_nodes(file, |nodes| tipped(nodes, height_m));
        let path = folder.path().join(file);
        let mut document: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        document["scenes"][0]["nodes"] = json!([document["nodes"].as_array().unwrap().len() - 1]);
        // Hips that stay where they are leave the feet nothing to stand on.
        let channels = document["animations"][0]["channels"].as_array_mut().unwrap();
        channels.retain(|channel| height_m == 0.0 || channel["target"]["path"] != "translation");
        fs::write(path, document.to_string()).unwrap();
        json(&folder, &format!("inspect {file}"))["up"].take()
    };
    assert_eq!(up("posed_nodes.gltf", 0.0), "z");
    assert_eq!(up("posed_nodes.gltf", 1.0), "y");
}

#[test]
fn a_bipeds_fingers_are_known_by_their_numbers() {
    let folder = with_nodes("character.gltf", |nodes| {
        nodes[9]["children"] = json!([nodes.len(), nodes.len() + 1]);
        let finger = |name, children: &[usize]| json!({ "name": name, "translation": [0.05, 0, 0], "children": children });
        let tip = nodes.len() + 2;
        nodes.extend([
            finger("L Finger0", &[]),
            finger("L Finger1", &[tip]),
            finger("L Finger11", &[]),
        ]);
    });
    let roles = &json(&folder, "inspect character.gltf")["roles"];
    assert_eq!(
        [&roles["leftThumbMetacarpal"], &roles["leftIndexIntermediate"]],
        ["L Finger0", "L Finger11"]
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn a_posed_robot_whose_feet_hang_from_its_root_stands_on_the_floor() {
    let robot = crate::corpus::corpus().join("gltf/characters/RobotExpressive.glb");
    assert_eq!(
        check(&format!("{} --clip Idle", robot.display()), "ground-penetration")["status"],
        "pass"
    );
}
