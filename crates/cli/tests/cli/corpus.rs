//! Real files against values from another implementation. `STILLPOINT_CORPUS` names their folder.

use std::{fs, path::PathBuf};

use glam::{DQuat, DVec3, DVec4};
use serde_json::{Value, from_value, json};
use stillpoint_motion::{Limb, Pose, Side, Transform, math::percentile};
use walkdir::WalkDir;

use crate::{json, json_lines};

pub(crate) fn corpus() -> PathBuf {
    std::env::var_os("STILLPOINT_CORPUS").unwrap().into()
}

/// Each BVH, and each glTF that needs no decompression, with its expected values.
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
        let bytes = fs::read(corpus().join(&file)).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        if !file.ends_with(".fbx")
            && !text.contains("_draco_mesh_compression")
            && !text.contains("_meshopt_compression")
        {
            references
                .push((file, serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap()));
        }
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
    let has_loose_rotations =
        ["SimpleSkin", "Animation_SamplerType_01"].iter().any(|name| file.contains(name));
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
            let choice =
                clip["index"].as_u64().map(|index| format!(" --clip {index}")).unwrap_or_default();
            let found = json(corpus(), &format!("sample {file}{choice}{times}"));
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
                        rotation(found).angle_between(rotation(expected)).to_degrees() <= degrees,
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
    for (file, expected) in references() {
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
fn every_bvh_retargets_with_its_limbs_aligned_and_its_feet_on_the_floor() {
    for (take, _) in references().into_iter().filter(|(file, _)| file.ends_with(".bvh")) {
        for character in
            ["characters/m2m-female.glb", "characters/kaykit-knight.glb", "khronos/CesiumMan.glb"]
        {
            let lines = json_lines(
                corpus(),
                &format!("pose {take} --character gltf/{character} --fps 15 --frames all"),
            );
            let at = |line: &Value, layer: &str, role: &str| {
                from_value::<DVec3>(line[layer][role].clone()).unwrap()
            };
            for (line, limb, side) in lines.iter().flat_map(|line| {
                Limb::BOTH
                    .into_iter()
                    .flat_map(move |limb| Side::BOTH.map(|side| (line, limb, side)))
            }) {
                for bone in limb.roles(side).map(|role| role.to_string()).windows(2) {
                    let direction = |layer| at(line, layer, &bone[1]) - at(line, layer, &bone[0]);
                    let degrees =
                        direction("source").angle_between(direction("ghost")).to_degrees();
                    assert!(
                        degrees < 5.0,
                        "{take} on {character}: {} is {degrees} degrees off",
                        bone[0]
                    );
                }
            }
            let lower_toe =
                |line| at(line, "solved", "leftToes").y.min(at(line, "solved", "rightToes").y);
            let height_m = percentile(lines.iter().map(lower_toe), 0.15);
            assert!((-0.03..0.06).contains(&height_m), "{take} on {character}: toes at {height_m}");
        }
    }
}
