//! The same walk, written in other ways, must come out as the same motion.

use glam::DVec3;
use serde_json::json;
use stillpoint_motion::{Limb, Side, math::Angle};
use stillpoint_review::Review;

use crate::{WALK, open, open_bytes, playback};

/// Rewrites the walk's offsets, and its rows, whose first three values are the hips' position.
pub(crate) fn rewritten(offset: impl Fn(DVec3) -> DVec3, row: impl Fn(&mut Vec<f64>)) -> String {
    let numbers =
        |text: &str| text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
    let text =
        |numbers: &[f64]| numbers.iter().map(|number| format!("{number} ")).collect::<String>();
    let line = |line: &str| match (line.trim().strip_prefix("OFFSET"), numbers(line)) {
        (Some(xyz), _) => format!(
            "OFFSET {}\n",
            text(&offset(DVec3::from_slice(&numbers(xyz).unwrap())).to_array())
        ),
        (None, Ok(mut values)) => {
            row(&mut values);
            text(&values) + "\n"
        }
        _ => format!("{line}\n"),
    };
    WALK.lines().map(line).collect()
}

fn assert_same_walk(text: &str, within_m: f64) -> Review {
    let on_mannequin = [("character.input", json!("mannequin"))];
    let mut reviews = [
        open("walk.bvh", &on_mannequin),
        open_bytes("other.bvh", text.as_bytes(), &on_mannequin).unwrap(),
    ];
    reviews.iter_mut().for_each(|review| _ = review.player_mut().seek(40));
    let [expected, found] =
        reviews.each_ref().map(|review| review.player().layers().ghost.positions());
    let gap_m = expected.zip(found).map(|(a, b)| a.distance(b)).fold(0.0, f64::max);
    assert!(gap_m < within_m, "{gap_m}");
    reviews.into_iter().nth(1).unwrap()
}

#[test]
fn finds_the_unit() {
    for unit_m in [1.0, 0.0254, 0.001, 0.0254 / 0.45] {
        let scale = 0.01 / unit_m;
        let text = rewritten(
            |offset| offset * scale,
            |row| row[..3].iter_mut().for_each(|value| *value *= scale),
        );
        assert_eq!(assert_same_walk(&text, 1e-6).inspect().take.metres_per_unit, unit_m);
    }
}

#[test]
fn finds_a_raised_floor_despite_a_stray_first_frame() {
    let raised =
        rewritten(|offset| offset, |row| row[1] += if row[2] == 0.0 { -50.0 } else { 74.0 });
    assert!((assert_same_walk(&raised, 0.01).inspect().take.floor_m - 0.74).abs() < 0.01);
}

#[test]
fn finds_z_up_under_a_rest_pose_that_is_y_up() {
    let text = rewritten(|offset| offset, |row| (row[1], row[2], row[4]) = (-row[2], row[1], 90.0));
    assert_eq!(json!(assert_same_walk(&text, 1e-6).inspect().take.up), "z");
}

#[test]
fn a_take_that_lies_down_is_still_y_up() {
    let text = rewritten(|offset| offset, |row| (row[1], row[2], row[4]) = (15.0, 300.0, -90.0));
    assert_eq!(
        json!(open_bytes("lying.bvh", text.as_bytes(), &[]).unwrap().inspect().take.up),
        "y"
    );
}

#[test]
fn finds_roles_under_other_names_and_under_none() {
    let renamed = |names: &[(&str, &str)]| {
        names.iter().fold(WALK.to_owned(), |text, (from, to)| text.replace(from, to))
    };
    let smpl = [
        ("UpLeg", "_hip"),
        ("Leg", "_knee"),
        ("Foot", "_ankle"),
        ("ToeBase", "_foot"),
        ("Shoulder", "_collar"),
        ("ForeArm", "_elbow"),
        ("Arm", "_shoulder"),
        ("Hand", "_wrist"),
    ];
    let biped = [
        ("UpLeg", "Thigh"),
        ("Leg", "Calf"),
        ("Shoulder", "Clavicle"),
        ("Left", "Bip01 L "),
        ("Right", "Bip01 R "),
    ];
    let nameless = WALK.lines().map(|line| {
        if line.contains("JOINT") { "JOINT bone\n".into() } else { format!("{line}\n") }
    });
    for text in [renamed(&smpl), renamed(&biped), nameless.collect()] {
        assert_eq!(assert_same_walk(&text, 1e-6).inspect().take.roles.len(), 21);
    }
}

#[test]
fn the_setup_overrides_each_guess() {
    let changes = [
        ("take.space.metres_per_unit", json!(0.02)),
        ("take.space.floor_m", json!(1)),
        ("roles.head", json!("Neck")),
        ("roles.leftToes", json!(null)),
    ];
    let review = open("walk.bvh", &changes);
    assert!((review.player().layers().source.position(0).y - (0.912 * 2.0 - 1.0)).abs() < 1e-9);
    let roles = json!(review.inspect().take.roles);
    assert_eq!(
        [&roles["head"], &roles["neck"], &roles["leftToes"]],
        [&json!("Neck"), &json!(null), &json!(null)]
    );
}

#[test]
fn limbs_keep_their_directions_from_an_a_pose_to_a_t_pose() {
    let source_body = open("walk.bvh", &[]);
    playback(open("walk.bvh", &[("character.input", json!("mannequin"))]), |review| {
        let layers = review.player().layers();
        for roles in Limb::BOTH.into_iter().flat_map(|limb| Side::BOTH.map(|side| limb.roles(side)))
        {
            let source = roles.map(|role| {
                layers.source.position(source_body.joint_named(&role.to_string()).unwrap())
            });
            let ghost = roles
                .map(|role| layers.ghost.position(review.joint_named(&role.to_string()).unwrap()));
            for bone in 0..2 {
                assert!(
                    (source[bone + 1] - source[bone]).angle_from(ghost[bone + 1] - ghost[bone])
                        < 1e-6
                );
            }
        }
    });
}

#[test]
fn the_floor_is_under_someone_whose_feet_are_in_the_air() {
    let text = rewritten(|offset| offset, |row| (row[1], row[2], row[4]) = (15.0, 0.0, -110.0));
    let review = open_bytes("lying.bvh", text.as_bytes(), &[]).unwrap();
    assert!(review.player().layers().source.position(review.joint_named("head").unwrap()).y > 0.0);
}

#[test]
fn a_child_in_centimetres_is_not_an_adult_in_inches() {
    let text =
        rewritten(|offset| offset / 2.0, |row| row[..3].iter_mut().for_each(|value| *value /= 2.0));
    assert_eq!(
        open_bytes("child.bvh", text.as_bytes(), &[]).unwrap().inspect().take.metres_per_unit,
        0.01
    );
}
