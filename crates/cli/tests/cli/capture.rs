//! `capture` and `flag export` show what the reviewer saw. These need a graphics adapter.
#![cfg(target_os = "linux")]

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, text, workspace};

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
