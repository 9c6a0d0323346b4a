//! What an FBX may hold beyond a skinned mesh and its keys.

use glam::DQuat;
use stillpoint_formats::{Loaded, read};
use stillpoint_motion::{Pose, Transform, Wrap, math::Angle};

const ARM: &str = include_str!("inputs/arm.fbx");
/// X rises to 1 and falls back in half a second, and repeats for a take of two.
const CYCLE: &str = include_str!("../../../tests/cases/cycle.fbx");
/// X is 0, 1 and 0 on three frames at 24 fps, with flat tangents.
const CUBIC: &str = include_str!("../../../tests/cases/cubic_every_frame.fbx");
const HIDDEN: &str = include_str!("../../../tests/cases/hidden_group.fbx");
const LEVELS: &str = include_str!("../../../tests/cases/lod.fbx");
const TEXTURED: &str = include_str!("../../../tests/cases/tga.fbx");
const RED: &[u8] = include_bytes!("../../../tests/cases/red.tga");

fn edited(text: &str, edits: &[(&str, &str)], image: &[u8]) -> Loaded {
    let text = edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    read("a.fbx", text.as_bytes(), &mut |_| Ok(image.into())).unwrap()
}

fn posed(loaded: &Loaded, time_s: f64) -> Pose {
    let mut pose = Pose::rest(&loaded.model.skeleton, Transform::IDENTITY);
    loaded.model.clips[0].sample(time_s, &mut pose);
    pose
}

fn warnings(loaded: &Loaded) -> String {
    loaded.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn a_curve_goes_on_beyond_its_keys_in_each_way() {
    let ramp = ("a: 0,1,0", "a: 0,1,2");
    let before =
        [("Post-", "Pre-"), ("\"\",0\nP: \"LocalStop", "\"\",-92372316000\nP: \"LocalStop")];
    for (edits, time_s, x) in [
        (&[ramp][..], 0.625, 0.5),
        (&[ramp, ("Type: R", "Type: M")], 0.625, 1.5),
        (&[ramp, ("Type: R", "Type: A")], 1.625, 6.5),
        (&[ramp, ("Type: R", "Type: C")], 0.625, 2.0),
        (&[ramp, ("Repetition: -1", "Repetition: 1")], 1.625, 2.0),
        (&[ramp, before[0], before[1]], -0.375, 0.5),
        // A step lands on its own frame in each lap.
        (&[("a: 4\n", "a: 2\n")], 1.75, 1.0),
    ] {
        let found = posed(&edited(CYCLE, edits, RED), time_s).position(0).x;
        assert!((found - x).abs() < 1e-6, "{edits:?}: {found}");
    }
}

#[test]
fn a_cycle_of_days_holds_with_a_warning() {
    let loaded = edited(CYCLE, &[("92372316000", "9237231600000000")], RED);
    assert!(warnings(&loaded).contains("Take: it is too long to resample"));
}

#[test]
fn close_rotation_keys_follow_their_cubic_unless_the_angle_jumps() {
    for (keys, expected_deg) in [("a: 0,40,0", 40.0 * 0.104), ("a: 175,-175,-175", 177.0)] {
        let loaded = edited(CUBIC, &[("Lcl Translation", "Lcl Rotation"), ("a: 0,1,0", keys)], RED);
        let found_deg = posed(&loaded, 1.0 / 120.0).rotation(0).angle_from(DQuat::IDENTITY);
        assert!((found_deg.to_degrees() - expected_deg).abs() < 0.01, "{keys}");
    }
}

#[test]
fn only_visible_meshes_of_the_finest_level_are_shown() {
    let shown = |text, edits: &[_]| {
        let model = edited(text, edits, RED).model;
        let name = |node: usize| model.skeleton.nodes()[node].name.clone().unwrap();
        Vec::from_iter(model.parts.iter().map(|part| name(part.node)))
    };
    assert_eq!(shown(HIDDEN, &[]), ["body"]);
    assert_eq!(shown(HIDDEN, &[("\"\", \"\",1", "\"\", \"\",0")]), ["body", "proxy"]);
    assert_eq!(shown(LEVELS, &[]), ["LOD0"]);
    let hide_first = "P: \"DisplayLevels|Level0\", \"enum\", \"\", \"\",2\nP: \"Thresholds";
    assert_eq!(shown(LEVELS, &[("P: \"Thresholds", hide_first)]), ["LOD1"]);
}

#[test]
fn a_texture_has_its_wrap_modes_and_its_tiling() {
    let properties = r#""Texture::t", "" {
        Properties70: {
        P: "WrapModeV", "enum", "", "",1
        P: "Scaling", "Vector", "", "A",3,1,1
        }"#;
    let loaded = edited(TEXTURED, &[(r#""Texture::t", "" {"#, properties)], RED);
    let primitive = &loaded.model.parts[0].primitives[0];
    let (png, wraps) = primitive.material.texture().unwrap();
    assert_eq!(wraps, [Wrap::Repeat, Wrap::Clamp]);
    assert!(png.ends_with(b"IEND\xae\x42\x60\x82"));
    assert_eq!(primitive.uvs, [[0.0, 1.0], [3.0, 1.0], [0.0, 0.0]]);

    // A caller that knows nothing of wrap modes still has an image.
    let whole = primitive.material.base_color_image.as_deref().unwrap();
    assert_eq!(image::load_from_memory(whole).unwrap().into_rgb8().into_raw(), [255, 0, 0]);
}

#[test]
fn a_packed_tga_keeps_its_rows_and_its_alpha() {
    // Two by two, from the bottom up: a run of two blue pixels, then a red and a clear green one.
    let header = [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8];
    let tga = [&header[..], &[0x81, 255, 0, 0, 255, 1, 0, 0, 255, 255, 0, 255, 0, 0]].concat();
    let loaded = edited(TEXTURED, &[], &tga);
    let (png, _) = loaded.model.parts[0].primitives[0].material.texture().unwrap();
    assert_eq!(
        image::load_from_memory(png).unwrap().into_rgba8().into_raw(),
        [[255, 0, 0, 255], [0, 255, 0, 0], [0, 0, 255, 255], [0, 0, 255, 255]].concat()
    );
    for length in 3..tga.len() {
        assert!(warnings(&edited(TEXTURED, &[], &tga[..length])).contains("damaged"), "{length}");
    }
}

#[test]
fn what_is_not_read_is_named() {
    let skin = r#""Deformer::skin", "Skin" {"#;
    let dual = format!("{skin}\nSkinningType: \"DualQuaternion\"");
    assert!(!warnings(&edited(ARM, &[], RED)).contains("dual-quaternion"));
    for (loaded, words) in [
        (edited(ARM, &[(skin, &dual)], RED), "sleeve: its dual-quaternion skin"),
        (edited(CYCLE, &[("Lcl Translation", "Visibility")], RED), "a: its visibility keys"),
        (edited(TEXTURED, &[], b"DDS |"), "m: red.tga: its format is DDS"),
    ] {
        assert!(warnings(&loaded).contains(words), "{words}: {}", warnings(&loaded));
    }
}
