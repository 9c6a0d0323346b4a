//! A baked BVH, as other readers see its text.

use serde_json::{Value, json};
use stillpoint_review::{BakeFormat, Review};

use crate::{open, open_bytes, playback, rigid};

const BIPED: &[u8] = include_bytes!("../../../../tests/cases/biped_names.bvh");

fn baked(review: &Review) -> String {
    String::from_utf8(review.bake(BakeFormat::Bvh).unwrap()).unwrap()
}

/// The words of each joint's heading, its offset, and whether it has position channels.
fn joints(text: &str) -> Vec<(Vec<&str>, Vec<f64>, bool)> {
    let lines = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace())));
    let headings = lines.windows(4).filter(|lines| matches!(lines[0][0], "ROOT" | "JOINT"));
    let offset = |words: &[&str]| words[1..].iter().map(|word| word.parse().unwrap()).collect();
    headings.map(|lines| (lines[0].clone(), offset(&lines[2]), lines[3][1] == "6")).collect()
}

/// A rig whose tip rests 1 m from its base, and is keyed at each of `reaches_m`.
fn reaching(reaches_m: [f32; 2]) -> Review {
    let keys = [reaches_m[0], 0.0, 0.0, reaches_m[1], 0.0, 0.0];
    let gltf = rigid::gltf(&[("translation", "LINEAR", &[0.0, 1.0], &keys)]);
    let mut gltf: Value = serde_json::from_slice(&gltf).unwrap();
    gltf["animations"][0]["channels"][0]["target"]["node"] = json!(1);
    open_bytes("reach.gltf", gltf.to_string().as_bytes(), &[]).unwrap()
}

#[test]
fn a_joint_that_is_still_but_for_rounding_gets_no_position_channels() {
    for (reaches_m, offset_cm) in [([0.99999, 1.00002], 100.0), ([1.5, 1.50001], 150.0)] {
        let text = baked(&reaching(reaches_m));
        let (_, offset, moves) = &joints(&text)[1];
        assert!(!moves && (offset[0] - offset_cm).abs() < 0.001, "{text}");
    }
}

#[test]
fn adding_an_offset_to_position_channels_changes_nothing() {
    let text = baked(&reaching([1.0, 1.002]));
    for (_, offset, moves) in joints(&text) {
        assert!(moves && offset.iter().all(|value| value.abs() < 1e-9), "{text}");
    }
    let reopened = open_bytes("baked.bvh", text.as_bytes(), &[]).unwrap();
    let rest = reopened.player().layers().source.skeleton().nodes()[1].rest;
    assert_eq!(rest.translation.x, 100.0, "its own reader still knows the bone");
    let tips = playback(reopened, |review| review.player().layers().source.position(1).x);
    assert!((tips.last().unwrap() - 1.002).abs() < 1e-6);
}

#[test]
fn names_are_single_words_and_unique_with_a_warning() {
    let warning = |review: &Review| {
        crate::bake::baked(review, ".bvh", json!({}))
            .warnings
            .into_iter()
            .find(|own| own.contains("written as"))
    };
    assert_eq!(warning(&open("walk.bvh", &[])), None);

    let clashing = String::from_utf8_lossy(BIPED).replace("Bip01 R Hand", "Bip01_L_Thigh");
    for (review, renamed) in [
        (
            open_bytes("biped.bvh", BIPED, &[]).unwrap(),
            "`Bip01 Pelvis` is written as `Bip01_Pelvis`",
        ),
        (open_bytes("biped.bvh", clashing.as_bytes(), &[]).unwrap(), "`Bip01 Pelvis`"),
        (open("reed.gltf", &[]), "`stem` is written as `stem_2`."),
    ] {
        assert!(warning(&review).unwrap().contains(renamed));
        let text = baked(&review);
        let headings = Vec::from_iter(joints(&text).into_iter().map(|(heading, ..)| heading));
        let is_alone = |name| headings.iter().filter(|other| other[1] == name).count() == 1;
        assert!(headings.iter().all(|words| words.len() == 2 && is_alone(words[1])), "{text}");
    }
}

#[test]
fn several_trees_hang_from_one_root() {
    let mut gltf: Value = serde_json::from_slice(&rigid::gltf(&[rigid::SLIDE])).unwrap();
    gltf["nodes"][0]["children"] = json!([]);
    let text = baked(&open_bytes("apart.gltf", gltf.to_string().as_bytes(), &[]).unwrap());
    let headings = Vec::from_iter(joints(&text).iter().map(|(heading, ..)| heading.join(" ")));
    assert_eq!(headings, ["ROOT root", "JOINT base", "JOINT tip"]);
}

#[test]
fn the_zero_pose_of_a_z_up_character_stands_along_y() {
    let mut gltf: Value = serde_json::from_slice(&rigid::gltf(&[rigid::SLIDE])).unwrap();
    gltf["nodes"][1]["translation"] = json!([0, 0, 1]);
    let changes = [("take.space.up", json!("z")), ("placement.yaw_deg", json!(70))];
    let text = baked(&open_bytes("tall.gltf", gltf.to_string().as_bytes(), &changes).unwrap());
    assert_eq!(joints(&text)[1].1, [0.0, 100.0, 0.0]);
}

#[test]
fn a_file_that_another_tool_has_scaled_states_nothing() {
    let text = baked(&open("walk.bvh", &[("take.space.metres_per_unit", json!(0.003))]));
    let mark = joints(&text)[0].1[0];
    let unit_with = |mark_now: f64| {
        let text = text.replace(&mark.to_string(), &mark_now.to_string());
        open_bytes("baked.bvh", text.as_bytes(), &[]).unwrap().inspect().take.metres_per_unit
    };
    assert_eq!([mark, 2.54 * mark].map(unit_with), [0.003, 0.01]);
}
