//! Small files that each use one corner of a format's specification.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, refusal, text};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

/// A folder with copies of these cases, for commands that write.
fn folder_of(names: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in names {
        fs::copy(Path::new(CASES).join(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn warning_about(arguments: &str, words: &str) -> Option<String> {
    let inspected = json(CASES, &format!("inspect {arguments}"));
    let warnings = inspected["warnings"].as_array()?.iter().filter_map(Value::as_str);
    warnings.map(String::from).find(|warning| warning.contains(words))
}

fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-3, "{found} is not {expected}");
}

#[test]
fn an_offset_of_six_numbers_opens_with_a_warning() {
    let file = "offset_six_numbers.bvh";
    assert_eq!(json(CASES, &format!("inspect {file}"))["frames"], 4);
    assert_near(&json(CASES, &format!("pose {file} --frame 0"))["source"]["hips"][1], 0.905);
    assert!(warning_about(file, ":4: OFFSET has 6 numbers").is_some());
}

#[test]
fn a_late_start_is_named_and_the_advice_trims_it() {
    let warning = warning_about("late_start.gltf", "keys start at 1.5 s").unwrap();
    assert!(warning.ends_with("set playback.time to 1.5"), "{warning}");
    let trimmed = "late_start.gltf --set playback.time=1.5";
    let frames = |take| json(CASES, &format!("inspect {take}"))["frames"].as_u64().unwrap();
    assert_eq!(frames("late_start.gltf") - frames(trimmed), 90);
    assert_eq!(warning_about(trimmed, "keys start"), None);
    assert_eq!(warning_about("pointer.gltf", "keys start"), None);
}

#[test]
fn sample_takes_several_times_on_either_side_of_the_file() {
    for arguments in [
        "late_start.gltf --time -1 2",
        "late_start.gltf --time -1 --time 2",
        "--time -1 2 late_start.gltf",
        "--time -1 late_start.gltf --time 2",
    ] {
        let sampled = json(CASES, &format!("sample {arguments}"));
        let times = sampled["samples"].as_array().unwrap().iter().map(|sample| &sample["t"]);
        assert_eq!(Vec::from_iter(times), [-1.0, 2.0], "{arguments}");
    }
    assert!(refusal(CASES, "sample --time 0 2").contains("needs a motion or character file"));
    assert!(refusal(CASES, "sample pointer.gltf --time 0 x").contains("x: not a finite number"));
}

#[test]
fn curves_give_what_their_formats_specify() {
    for (file, time_s, x) in [
        ("pointer.gltf", 0.5, 1.0),
        ("meshopt_cz.glb", 0.5, 1.0),
        ("cycle.fbx", 0.75, 1.0),
        ("cubic_every_frame.fbx", 0.008333, 0.104),
    ] {
        let sampled = json(CASES, &format!("sample {file} --time {time_s}"));
        assert_near(&sampled["samples"][0]["p"][0][0], x);
    }
}

#[test]
fn hidden_meshes_and_coarser_levels_do_not_lower_the_floor() {
    for file in ["hidden.gltf", "hidden_group.fbx", "lod.fbx"] {
        let inspected = json(CASES, &format!("inspect {file}"));
        assert_eq!([&inspected["has_mesh"], &inspected["floor_m"]], [&json!(true), &json!(0.0)]);
    }
}

#[test]
fn a_required_extension_is_named_unless_it_is_read() {
    assert!(warning_about("required.gltf", "ACME_unknown is not read").is_some());
    assert!(warning_about("instanced.gltf", "EXT_mesh_gpu_instancing is not read").is_some());
    for file in ["hidden.gltf", "meshopt_cz.glb", "unigltf_extra.gltf"] {
        assert_eq!(warning_about(file, "not read"), None);
    }
}

#[test]
fn a_tga_is_baked_as_a_png() {
    let folder = folder_of(&["tga.fbx", "red.tga"]);
    text(&folder, "bake tga.fbx -o o.glb");
    let baked = fs::read(folder.path().join("o.glb")).unwrap();
    let loaded = stillpoint_formats::read("o.glb", &baked, &mut |_| Err("none".into())).unwrap();
    let (png, _) = loaded.model.parts[0].primitives[0].material.texture().unwrap();
    assert_eq!(image::load_from_memory(png).unwrap().into_rgb8().into_raw(), [255, 0, 0]);
}

#[test]
fn a_flag_before_frame_zero_has_the_files_own_number() {
    let folder = folder_of(&["negative_start.fbx"]);
    for frame in [12, 0, 9] {
        let flag = format!("flag add a.json --input negative_start.fbx --frame {frame} --note x");
        text(&folder, &flag);
    }
    text(&folder, "flag export a.json -o a.csv");
    let sheet = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    let rows = sheet.lines().skip(1).map(|row| Vec::from_iter(row.split(',').skip(2).take(2)));
    assert_eq!(
        Vec::from_iter(rows),
        [["-10", "'-00:00:00:10"], ["-1", "'-00:00:00:01"], ["2", "00:00:00:02"]]
    );
}

#[test]
fn telemetry_quotes_the_names_of_recorded_channels() {
    let csv =
        text(CASES, "telemetry late_start.gltf --against late_start.gltf --channels channels.csv");
    assert_eq!(
        Vec::from_iter(csv.lines().take(2)),
        [
            r#"frame,seconds,"recorded.foot (x, m)","recorded.say ""hi""",recorded.=1+1"#,
            "0,0.0,1.0,2.0,3.0"
        ]
    );
}

/// It needs a graphics adapter.
#[test]
#[cfg(target_os = "linux")]
fn the_picture_shows_each_wrap_mode() {
    let folder = folder_of(&[]);
    let thirds = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
    let image = image::RgbImage::from_fn(48, 1, |x, _| thirds[x as usize / 16].into());
    image.save(folder.path().join("thirds.png")).unwrap();
    let mut model: Value =
        serde_json::from_slice(&fs::read(format!("{CASES}/pointer.gltf")).unwrap()).unwrap();
    // Any texture coordinates will do, since the transform below moves them all to one point.
    model["accessors"][2]["type"] = json!("VEC2");
    model["accessors"][2]["count"] = json!(3);
    model["animations"] = json!([]);
    model["meshes"][0]["primitives"][0] =
        json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "material": 0 });
    model["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    model["images"] = json!([{ "uri": "thirds.png" }]);

    for (mode, u, seen) in [(10497, 1.2, 0), (33648, 1.2, 2), (33648, 1.8, 0), (33071, 1.8, 2)] {
        let placing = json!({ "KHR_texture_transform": { "offset": [u, 0], "scale": [0, 0] } });
        let texture = json!({ "index": 0, "extensions": placing });
        model["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": texture } }]);
        model["samplers"] = json!([{ "wrapS": mode }]);
        fs::write(folder.path().join("a.gltf"), model.to_string()).unwrap();
        text(&folder, "capture a.gltf --frame 0 -o a.png --size 160x100 --figures solved");
        let picture = image::open(folder.path().join("a.png")).unwrap().into_rgb8();
        let shows = |third: usize| {
            let is_pure = |rgb: [u8; 3]| {
                (0..3).all(|lane| lane == third || rgb[lane].saturating_add(60) < rgb[third])
            };
            picture.pixels().filter(|pixel| is_pure(pixel.0)).count() > 100
        };
        assert_eq!(Vec::from_iter((0..3).filter(|&third| shows(third))), [seen], "{mode} at {u}");
    }
}
