//! Real files against values from another implementation. `STILLPOINT_CORPUS` names their folder.

use std::{fs, path::PathBuf};

use glam::{DQuat, DVec3, DVec4};
use serde_json::{Value, from_value, json};
use stillpoint_motion::{
    Limb, Pose, Transform,
    math::{Angle, percentile},
};
use walkdir::WalkDir;

use crate::{json, json_lines};

pub(crate) fn corpus() -> PathBuf {
    std::env::var_os("STILLPOINT_CORPUS").unwrap().into()
}

/// Each file, with its expected values.
fn references() -> Vec<(String, Value)> {
    let expected = corpus().join("expected");
    let mut references = Vec::new();
    for entry in WalkDir::new(&expected)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let file = entry
            .path()
            .strip_prefix(&expected)
            .unwrap()
            .with_extension("")
            .to_string_lossy()
            .into_owned();
        references.push((file, serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap()));
    }
    assert!(references.len() > 50);
    references
}

fn points(list: &Value) -> Vec<DVec3> {
    from_value(list.clone()).unwrap()
}

/// In the file's units and in degrees, as the corpus's README gives them.
fn tolerances(file: &str, expected: &Value) -> (f64, f64) {
    let rest = points(&expected["rest"]["p"]);
    let extent = rest.iter().fold(DVec3::MIN, |high, &p| high.max(p))
        - rest.iter().fold(DVec3::MAX, |low, &p| low.min(p));
    let has_loose_rotations = ["SimpleSkin", "Animation_SamplerType_01", "Fox-meshopt"]
        .iter()
        .any(|name| file.contains(name));
    let factor = if has_loose_rotations { 10.0 } else { 1.0 };
    (1e-4 * factor * extent.max_element().max(1.0), 0.01 * factor)
}

fn assert_near(found: &[DVec3], expected: &Value, tolerance: f64, what: &str) {
    let expected = points(expected);
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            found.distance(expected) <= tolerance,
            "{what}, point {index}: {found} is not {expected}"
        );
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Lists the nodes of `found` as `nodes` does, by name.
fn put_in_order(found: &mut Value, nodes: &Value) {
    let place = |node: &Value| {
        items(&found["nodes"])
            .iter()
            .position(|own| own["name"] == node["name"])
            .unwrap_or_else(|| panic!("{node}"))
    };
    let order: Vec<usize> = items(nodes).iter().map(place).collect();
    let sort = |list: &mut Value| *list = order.iter().map(|&place| list[place].clone()).collect();
    sort(&mut found["nodes"]);
    for node in found["nodes"].as_array_mut().unwrap() {
        node["parent"] =
            order.iter().position(|&place| node["parent"] == place).map_or(json!(-1), Value::from);
    }
    for sample in found["samples"].as_array_mut().unwrap() {
        ["p", "q"].into_iter().for_each(|list| sort(&mut sample[list]));
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn sample_matches_the_references() {
    for (file, expected) in references() {
        let (distance, degrees) = tolerances(&file, &expected);
        let mut rest = expected["rest"].clone();
        rest["t"] = json!(0);
        let no_clip = [json!({ "samples": [rest] })];
        for clip in
            if items(&expected["clips"]).is_empty() { &no_clip } else { items(&expected["clips"]) }
        {
            let times: String = items(&clip["samples"])
                .iter()
                .map(|sample| format!(" --time {}", sample["t"]))
                .collect();
            // An FBX lists its nodes and takes in no set order.
            let is_fbx = file.ends_with(".fbx");
            let index = match is_fbx {
                true => items(&json(corpus(), &format!("inspect {file}"))["clips"])
                    .iter()
                    .position(|own| own["name"] == clip["name"]),
                false => from_value(clip["index"].clone()).unwrap(),
            };
            let choice = index.map(|index| format!(" --clip {index}")).unwrap_or_default();
            let mut found = json(corpus(), &format!("sample {file}{choice}{times}"));
            if is_fbx {
                put_in_order(&mut found, &expected["nodes"]);
            }
            assert_eq!(found["nodes"], expected["nodes"], "{file}");
            assert_eq!(items(&found["samples"]).len(), items(&clip["samples"]).len());
            for (found, expected) in items(&found["samples"]).iter().zip(items(&clip["samples"])) {
                let what = format!("{file}{choice} at {}", expected["t"]);
                assert_near(&points(&found["p"]), &expected["p"], distance, &what);
                let rotation = |q: &Value| {
                    DQuat::from_vec4(from_value::<DVec4>(q.clone()).unwrap().normalize())
                };
                for (found, expected) in items(&found["q"]).iter().zip(items(&expected["q"])) {
                    assert!(
                        rotation(found).angle_from(rotation(expected)).to_degrees() <= degrees,
                        "{what}"
                    );
                }
            }
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn skinned_vertices_and_clip_lengths_match_the_references() {
    let mut checked = 0;
    // The references give an FBX no vertices, and not its takes' declared ranges.
    for (file, expected) in references().into_iter().filter(|(file, _)| !file.ends_with(".fbx")) {
        let path = corpus().join(&file);
        let mut side_file = |name: &str| Ok(fs::read(path.with_file_name(name)).unwrap().into());
        let model = stillpoint_formats::read(&file, &fs::read(&path).unwrap(), &mut side_file)
            .unwrap()
            .model;
        assert_eq!(model.clips.len(), items(&expected["allClips"]).len());
        for (clip, expected) in model.clips.iter().zip(items(&expected["allClips"])) {
            assert!(
                (clip.duration_s() - expected["duration"].as_f64().unwrap()).abs() < 1e-5,
                "{file}"
            );
        }

        let Ok(vertices) = from_value::<Vec<[usize; 3]>>(expected["vertices"].clone()) else {
            continue;
        };
        let rest = Pose::rest(&model.skeleton, Transform::IDENTITY);
        let mut check = |pose: &Pose, sample: &Value| {
            let posed = |&[node, primitive, vertex]: &[usize; 3]| {
                model
                    .parts
                    .iter()
                    .find(|part| part.node == node)
                    .unwrap()
                    .posed_vertices(primitive, pose)[vertex]
            };
            let found: Vec<_> = vertices.iter().map(posed).collect();
            assert_near(
                &found,
                &sample["v"],
                tolerances(&file, &expected).0,
                &format!("{file} at {}", sample["t"]),
            );
            checked += found.len();
        };
        check(&rest, &expected["rest"]);
        for clip in items(&expected["clips"]) {
            for sample in items(&clip["samples"]) {
                let mut pose = rest.clone();
                model.clips[clip["index"].as_u64().unwrap() as usize]
                    .sample(sample["t"].as_f64().unwrap(), &mut pose);
                check(&pose, sample);
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn guesses_agree_with_the_manifest() {
    for (file, unit_m, up) in [
        ("bvh/bandai_walk.bvh", 0.01, "y"),
        ("bvh/cmu_01_03_climb_hang.bvh", 0.0564, "y"),
        ("bvh/cmu_daz_cartwheel.bvh", 0.01, "y"),
        ("bvh/fair_zombie_zup.bvh", 0.0392, "z"),
        ("bvh/momask_template_metres.bvh", 1.0, "y"),
        ("bvh/pymo_walk_inches.bvh", 0.0254, "y"),
        ("bvh/rokoko_dance.bvh", 0.01, "y"),
        ("fbx/cmu_09_11_run.fbx", 0.000564, "y"),
        ("fbx/pab_run.fbx", 0.01, "y"),
        ("vrm/godette.vrm", 1.0, "y"),
        ("gltf/characters/kaykit-knight.glb", 1.0, "y"),
        ("gltf/khronos/CesiumMan.glb", 1.0, "y"),
    ] {
        let found = json(corpus(), &format!("inspect {file}"));
        assert!((found["metres_per_unit"].as_f64().unwrap() / unit_m - 1.0).abs() < 0.01, "{file}");
        assert_eq!((&found["up"], &found["is_humanoid"]), (&json!(up), &json!(true)), "{file}");
    }
    assert_eq!(json(corpus(), "inspect gltf/khronos/Fox.glb")["roles"], json!({}));
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn every_humanoid_take_retargets_onto_every_humanoid_character() {
    let inspected = references()
        .into_iter()
        .map(|(file, _)| (json(corpus(), &format!("inspect {file}")), file));
    let humanoids: Vec<_> = inspected.filter(|(found, _)| found["is_humanoid"] == true).collect();
    let takes: Vec<_> =
        humanoids.iter().filter(|(found, _)| found["frames"] != 1).map(|(_, file)| file).collect();
    let characters: Vec<_> = humanoids
        .iter()
        .filter(|(found, _)| found["has_mesh"] == true)
        .map(|(_, file)| file)
        .collect();
    assert_eq!((takes.len(), characters.len()), (24, 14));
    let mut spaced = std::collections::BTreeSet::new();
    for (take, character) in
        takes.iter().flat_map(|take| characters.iter().map(move |character| (take, character)))
    {
        let lines = json_lines(
            corpus(),
            &format!("pose {take} --character {character} --fps 5 --off all --frames all"),
        );
        let at = |line: &Value, layer: &str, role: &str| {
            from_value::<DVec3>(line[layer][role].clone()).ok()
        };
        for (line, (limb, side)) in
            lines.iter().flat_map(|line| Limb::EACH.map(|limb| (line, limb)))
        {
            let [source, ghost] = ["source", "ghost"].map(|layer| {
                let joints = limb.roles(side).map(|role| at(line, layer, &role.to_string()));
                // The robot has no hands.
                [0, 1].map(|bone| Some(joints[bone + 1]? - joints[bone]?))
            });
            let degrees = |a: Option<DVec3>, b| Some(a?.angle_from(b?).to_degrees());
            let is_turned = (0..2).any(|bone| degrees(source[bone], ghost[bone]) > Some(5.0));
            let bends = degrees(source[0], source[1]).zip(degrees(ghost[0], ghost[1]));
            // Only a bulky body's arms are turned, and they bend as before.
            assert!(
                !is_turned || limb == Limb::Arm && bends.is_none_or(|(a, b)| (a - b).abs() < 5.0),
                "{take} on {character}: {source:?} became {ghost:?}"
            );
            spaced.extend(is_turned.then(|| stillpoint_review::file_name(character)));
        }
    }
    let bulky = "kaykit-knight.glb RobotExpressive.glb kenney_character.fbx cool_loops.vrm debug_robot.vrm godette.vrm";
    assert!(
        spaced.contains("kaykit-knight.glb") && spaced.iter().all(|name| bulky.contains(name)),
        "{spaced:?}"
    );
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn every_bvh_stands_on_the_floor_on_other_bodies() {
    for (take, _) in references().into_iter().filter(|(file, _)| file.ends_with(".bvh")) {
        for character in [
            "gltf/characters/m2m-female.glb",
            "gltf/characters/kaykit-knight.glb",
            "gltf/khronos/CesiumMan.glb",
        ] {
            let lines = json_lines(
                corpus(),
                &format!("pose {take} --character {character} --fps 15 --frames all"),
            );
            let toe = |line: &Value, role: &str| line["solved"][role][1].as_f64().unwrap();
            let height_m = percentile(
                lines.iter().map(|line| toe(line, "leftToes").min(toe(line, "rightToes"))),
                0.15,
            );
            assert!((-0.03..0.06).contains(&height_m), "{take} on {character}: toes at {height_m}");
        }
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn the_authors_clean_up_is_reviewed_against_their_raw_walk() {
    let output = crate::run(
        corpus(),
        "scan bvh/neural_walk_raw.bvh --against bvh/neural_walk_fixed.bvh --json",
    );
    let take = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["takes"][0];
    let skate = |layer: &str| take["checks"][0]["worst"][layer].as_f64().unwrap();
    assert_eq!((&take["layer"], skate("ghost")), (&json!("solved"), skate("source")));
    assert!(skate("solved") < 0.5 * skate("ghost"), "{}", take["checks"][0]);
}

/// Those of a scan of the solved layer.
fn solved_findings(take: &str, character: &str) -> Vec<Value> {
    let output = crate::run(corpus(), &format!("scan {take} --character {character} --json"));
    let scan = serde_json::from_slice::<Value>(&output.stdout).unwrap();
    let checks = scan["takes"][0]["checks"].as_array().unwrap();
    checks.iter().flat_map(|check| check["findings"].as_array().unwrap().clone()).collect()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn a_stout_body_on_short_legs_does_not_pass_through_the_demos_pole() {
    let found = solved_findings("demo", "gltf/characters/kaykit-knight.glb");
    let in_pole = found.iter().filter(|own| own["check"] == "prop-penetration");
    let deepest_m = in_pole.map(|own| own["value"].as_f64().unwrap()).fold(0.0, f64::max);
    assert!(deepest_m < 0.02, "{deepest_m}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn a_foot_that_skims_the_floor_on_the_ghost_too_is_not_the_solvers_fault() {
    let found = solved_findings("bvh/cmu_01_03_climb_hang.bvh", "bodies/m2m-bunny.glb");
    let is_long_slide =
        |own: &&Value| own["check"] == "foot-skate" && own["value"].as_f64().unwrap() > 0.5;
    let origins = Vec::from_iter(found.iter().filter(is_long_slide).map(|own| &own["origin"]));
    assert!(!origins.is_empty(), "{found:?}");
    assert!(origins.iter().all(|own| *own == "source" || *own == "retarget"), "{origins:?}");
}
