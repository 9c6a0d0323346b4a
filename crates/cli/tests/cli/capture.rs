//! `capture` and `flag export` show what the reviewer saw. These need a graphics adapter.
#![cfg(target_os = "linux")]

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, refusal, text, workspace};

const STROKE: [u8; 3] = [255, 79, 109];
const SOLVED_LABEL: [u8; 3] = [228, 230, 235];
const SELECTED: [u8; 3] = [255, 210, 74];

/// One flag on frame 30 of the walk.
struct Flagged {
    folder: TempDir,
    plain: Value,
}

impl Flagged {
    fn new() -> Self {
        let folder = workspace();
        text(
            &folder,
            "flag add a.json --input takes/skating-walk.bvh --frame 30 --end 60 --note x",
        );
        let plain = serde_json::from_slice(&fs::read(folder.path().join("a.json")).unwrap());
        Self { folder, plain: plain.unwrap() }
    }

    /// The flag has only these `fields` more.
    fn with(&self, fields: Value) -> &Self {
        let mut file = self.plain.clone();
        file["flags"][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        fs::write(self.folder.path().join("a.json"), file.to_string()).unwrap();
        self
    }

    fn capture(&self, arguments: &str) -> RgbImage {
        text(&self.folder, format!("capture -o a.png --size 320x200 {arguments}").trim());
        image::open(self.folder.path().join("a.png")).unwrap().into_rgb8()
    }

    /// Where the ghost's feet are.
    fn feet(&self, frame: u64) -> [f64; 3] {
        let pose = json(&self.folder, &format!("pose a.json --frame {frame}"));
        let at = |joint: &str, axis: usize| pose["ghost"][joint][axis].as_f64().unwrap();
        [0, 1, 2].map(|axis| at("leftFoot", axis).midpoint(at("rightFoot", axis)))
    }
}

/// Leaves out the corner with the frame's number.
fn places_of(colour: [u8; 3], image: &RgbImage) -> Vec<(u32, u32)> {
    let pixels = image.enumerate_pixels().filter(|(.., pixel)| pixel.0 == colour);
    pixels.map(|(x, y, _)| (x, y)).filter(|&(x, y)| x % 320 > 60 || y > 24).collect()
}

#[test]
fn each_overlay_of_a_flag_is_shown_and_figures_overrides_them() {
    let flag = Flagged::new();
    let shown = |overlays: Value| flag.with(json!({ "overlays": overlays })).capture("a.json");
    let plain = shown(json!({}));
    for key in ["source", "trails", "onion", "markers", "capsules", "axes", "heat", "stretch"] {
        assert!(shown(json!({ key: true })) != plain, "{key}");
    }
    assert!(shown(json!({ "pass": "avoid" })) != plain);
    assert!(shown(json!({ "ghost": "over" })) != shown(json!({ "ghost": "hidden" })));
    let hidden = flag.capture("a.json");
    assert!(flag.with(json!({ "overlays": {} })).capture("a.json --figures solved") == hidden);

    let hottest = |pixel: &image::Rgb<u8>| pixel[0] > 250 && pixel[1] > 220 && pixel[2] < 140;
    assert!(shown(json!({ "heat": true })).rows().nth(188).unwrap().any(hottest), "no legend");
    let joint = flag.with(json!({ "joint": "leftFoot" })).capture("a.json");
    assert!(places_of(SELECTED, &plain).is_empty() && places_of(SELECTED, &joint).len() > 50);
}

#[test]
fn a_drawing_is_shown_once_on_its_own_frame_from_its_own_camera() {
    let flag = Flagged::new();
    flag.with(json!({
        "camera": { "target_m": [0, 1, 0], "distance_m": 6 },
        "drawing": [[[0.5, 0.505], [1, 0.505]]],
        "drawing_frame": 45,
    }));
    assert_eq!(json(&flag.folder, "capture a.json -o a.png")["frames"], json!([45]));
    let strokes = |arguments| places_of(STROKE, &flag.capture(arguments));
    assert_eq!(strokes("a.json"), Vec::from_iter((210..260).map(|x| (x, 150))));
    assert_eq!(
        strokes("a.json --frames 30..60 --count 3"),
        Vec::from_iter((530..580).map(|x| (x, 150)))
    );
    assert!(strokes("a.json --frame 30").is_empty() && strokes("a.json --camera front").is_empty());

    text(&flag.folder, "flag export a.json -o a.html");
    let page = fs::read_to_string(flag.folder.path().join("a.html")).unwrap();
    let png = page.split("base64,").nth(1).unwrap().split('"').next().unwrap();
    flag.with(json!({ "camera": { "target_m": [0, 1, 0], "distance_m": 6 } }));
    text(&flag.folder, "capture a.json --frame 45 -o bare.png");
    let bare = fs::read(flag.folder.path().join("bare.png")).unwrap();
    assert!(page.contains("<polyline") && BASE64_STANDARD.decode(png).unwrap() == bare);
}

#[test]
fn a_flags_camera_follows_the_feet_that_it_was_set_on() {
    let flag = Flagged::new();
    let later = |camera: Value| flag.with(json!({ "camera": camera })).capture("a.json --frame 42");
    let still = later(json!({ "target_m": flag.feet(42), "distance_m": 2 }));
    let differing = |viewpoint: Value| {
        let found = later(
            json!({ "target_m": flag.feet(30), "distance_m": 2, "follow": true, "viewpoint": viewpoint }),
        );
        found.iter().zip(still.iter()).filter(|(a, b)| a.abs_diff(**b) > 24).count()
    };
    let [feet, body] = [json!("feet"), Value::Null].map(differing);
    assert!(4 * feet < body, "{feet} {body}");
}

#[test]
fn with_no_flag_figures_are_named_only_where_there_are_several() {
    let flag = Flagged::new();
    let label = |figures: &str| {
        let arguments =
            format!("takes/skating-walk.bvh --frame 30 --size 320x320 --figures {figures}");
        text(&flag.folder, &format!("capture -o a.png {arguments}"));
        let picture = image::open(flag.folder.path().join("a.png")).unwrap().into_rgb8();
        places_of(SOLVED_LABEL, &picture).len()
    };
    assert!(label("all") > 50 && label("solved") == 0);
}

const WALK: &str = "takes/skating-walk.bvh";

/// How many values of two pictures differ by enough to be seen.
fn differences(one: &RgbImage, other: &RgbImage) -> usize {
    let below_title = 3 * 32 * one.width() as usize;
    one.iter().zip(other.iter()).skip(below_title).filter(|(a, b)| a.abs_diff(**b) > 24).count()
}

#[test]
fn a_close_up_follows_its_joint_through_a_filmstrip_as_a_free_camera_on_it_would() {
    let flag = Flagged::new();
    let angle = "--figures solved --yaw -40 --pitch 20 --distance 0.8";
    let strip = flag.capture(&format!("{WALK} --frames 30..60 --count 2 --joint leftHand {angle}"));
    for (cell, frame) in [(0, 30), (1, 60)] {
        let at = &json(&flag.folder, &format!("pose {WALK} --frame {frame}"))["solved"]["leftHand"];
        let target = format!("{},{},{}", at[0], at[1], at[2]);
        let free = flag.capture(&format!("{WALK} --frame {frame} --target {target} {angle}"));
        let shown = image::imageops::crop_imm(&strip, 320 * cell, 0, 320, 200).to_image();
        assert!(differences(&shown, &free) < 30, "frame {frame}");
    }
}

#[test]
fn the_source_is_drawn_as_no_corrector_leaves_it_and_the_ghost_shows_where_it_differs() {
    let flag = Flagged::new();
    let foot = |more: &str| flag.capture(&format!("{WALK} --frame 50 --joint leftFoot {more}"));
    let [source, solved] = ["--layer source", "--layer solved"].map(foot);
    assert_eq!(differences(&source, &foot("--off all")), 0);
    assert!(differences(&source, &solved) > 500);
    assert!(differences(&foot("--ghost-at over"), &solved) > 500);
    assert!(differences(&foot("--ghost-at over --off all"), &source) < 100);
    assert_eq!(differences(&foot("--layer source --character mannequin"), &source), 0);
}

#[test]
fn a_camera_that_cannot_be_is_refused() {
    let folder = workspace();
    for (arguments, words) in [
        ("--joint leftHnd", "Did you mean `leftHand`?"),
        ("--pitch 120", "pitch: 120 is outside the range -90 to 90"),
        ("--distance 0", "distance: 0 is outside"),
        ("--yaw NaN", "yaw: NaN is outside"),
        ("--target 1,2", "expected three numbers"),
        ("--target 1,2,3 --joint head", "not both"),
        ("--ghost-at under", "expected over, beside or hidden"),
    ] {
        let said = refusal(&folder, &format!("capture {WALK} --frame 1 -o a.png {arguments}"));
        assert!(said.contains(words), "{said}");
    }
}
