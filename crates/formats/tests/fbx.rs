use glam::{DVec3, dvec3};
use stillpoint_formats::{Loaded, Problem, read};
use stillpoint_motion::{Model, Pose, Transform, UpAxis};

const TEXT: &str = include_str!("inputs/arm.fbx");
const BINARY: &[u8] = include_bytes!("inputs/arm-binary.fbx");

fn load(bytes: &[u8]) -> Result<Loaded, Problem> {
    read("arm.fbx", bytes, &mut |path| Err(format!("{path} is missing")))
}

fn both() -> [Model; 2] {
    [TEXT.as_bytes(), BINARY].map(|bytes| load(bytes).unwrap().model)
}

fn swung(model: &Model, time_s: f64) -> Pose {
    let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
    model.clips[1].sample(time_s, &mut pose);
    pose
}

#[test]
fn takes_keep_their_ranges_and_the_file_its_unit_axis_and_rate() {
    for model in both() {
        let (declared, swing) = (model.declared.unwrap(), &model.clips[1]);
        assert!((declared.metres_per_unit - 0.0254).abs() < 1e-9 && declared.up == UpAxis::Z);
        assert_eq!((model.clips[0].duration_s(), swing.name.as_deref()), (0.0, Some("swing")));
        assert_eq!(
            (swing.start_s(), swing.duration_s(), swing.key_rate().unwrap().fps()),
            (1.0, 1.0, 30.0)
        );
    }
}

#[test]
fn a_cubic_curve_turns_after_the_pre_rotation() {
    for model in both() {
        let lower = model
            .skeleton
            .nodes()
            .iter()
            .position(|node| node.name.as_deref() == Some("lower"))
            .unwrap();
        // A quarter of the way along a cubic with flat tangents is 5/32 of the way up.
        let (sin, cos) = libm::sincos((90.0 + 90.0 * 5.0 / 32.0f64).to_radians());
        assert!(
            swung(&model, 1.25)
                .position(lower)
                .abs_diff_eq(dvec3(10.0 * cos, 10.0 * sin, 5.0), 1e-4)
        );
    }
}

#[test]
fn a_vertex_follows_its_blend_shape_and_then_its_bone() {
    for model in both() {
        let corners = |time_s| model.parts[0].posed_vertices(0, &swung(&model, time_s));
        let is_at = |corner: DVec3, place| corner.abs_diff_eq(place, 1e-4);
        assert!(
            is_at(corners(1.0)[1], dvec3(0.0, 12.0, 5.0))
                && is_at(corners(2.0)[1], dvec3(-12.0, 0.0, 7.0))
        );
        assert!(is_at(corners(2.0)[2], dvec3(0.0, 0.0, 7.0)), "it has no weight");
    }
}

#[test]
fn a_texture_is_embedded_or_else_named_as_missing() {
    // The embedded bytes are no image, and only the start of a JPEG's are needed.
    let jpeg = load(TEXT.replace("d2VhdmU=", "/9g=").as_bytes()).unwrap().model;
    let image = jpeg.parts[0].primitives[0].material.base_color_image.as_deref();
    assert_eq!(image, Some(&b"\xff\xd8"[..]));
    assert!(
        load(BINARY).unwrap().warnings[0].cause.starts_with("weave.png: its format is unknown")
    );
    let warnings = load(TEXT.replace("Content:", "Other:").as_bytes()).unwrap().warnings;
    assert_eq!(
        warnings[0].to_string(),
        "arm.fbx: cloth: weave.png is missing; drawn without this texture"
    );
}

#[test]
fn a_cut_file_and_a_loop_of_parents_are_refused() {
    assert!(load(format!("\u{feff}{TEXT}").as_bytes()).is_ok());
    assert!(load(&TEXT.as_bytes()[..TEXT.len() / 2]).unwrap_err().cause.contains("cut short"));
    assert!(load(&BINARY[..3000]).unwrap_err().cause.contains("cut short"));
    assert!(load(TEXT.replace("\"OO\", 10, 0", "\"OO\", 10, 11").as_bytes()).is_err());
}
