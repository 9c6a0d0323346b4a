//! The solver keeps the whole body out of the floor and out of itself, and leaves a loop closed.

use glam::{DVec3, dvec3};
use serde_json::{Value, json};
use stillpoint_motion::{Flesh, Material, Part, Primitive, Retarget};
use stillpoint_review::{Check, Input, Layer, Review};

use crate::{guesses::rewritten, host, open, open_bytes, playback, setup_of};

/// On the ghost, and solved.
fn places(review: &Review, joint: &str) -> [DVec3; 2] {
    let (layers, node) = (review.player().layers(), review.joint_named(joint).unwrap());
    [&layers.ghost, &layers.solved].map(|pose| pose.position(node))
}

fn lowest(review: Review, joint: &str) -> [f64; 2] {
    let heights = playback(review, |review| places(review, joint).map(|place| place.y));
    [0, 1].map(|layer| heights.iter().map(|both| both[layer]).fold(f64::MAX, f64::min))
}

/// A body that is bent double and holds still, with long arms that hang toward the floor.
fn stooping(elbow_deg: f64, changes: &[(&str, Value)]) -> Review {
    let text = rewritten(
        |offset| if offset.x.abs() > 17.0 { 1.25 * offset } else { offset },
        |row| {
            row.fill(0.0);
            (row[1], row[50], row[62]) = (47.0, elbow_deg, -elbow_deg);
            for leg in [6, 18] {
                (row[leg + 1], row[leg + 4], row[leg + 7]) = (-80.0, 120.0, -40.0);
            }
            (row[31], row[46], row[47], row[58], row[59]) = (90.0, -90.0, -45.0, -90.0, 45.0);
        },
    );
    let changes =
        [changes, &[("take.space.floor_m", json!(0)), ("take.space.up", json!("y"))]].concat();
    open_bytes("stoop.bvh", text.as_bytes(), &changes).unwrap()
}

#[test]
fn a_hand_that_sinks_is_brought_up_to_the_floor() {
    let [ghost_m, solved_m] = lowest(stooping(10.0, &[]), "leftHand");
    assert!(ghost_m < -0.03 && (0.0..0.1).contains(&solved_m), "{ghost_m} {solved_m}");
}

#[test]
fn an_override_rests_a_hand_on_the_floor_where_there_is_no_prop() {
    let rest = json!([{ "joint": "leftHand", "start": 0, "end": 999, "contact": true }]);
    let heights = |changes: &[(&str, Value)]| lowest(stooping(75.0, changes), "leftHand");
    let ([ghost_m, free_m], [_, resting_m]) =
        (heights(&[]), heights(&[("contacts.overrides", rest)]));
    assert!(
        (free_m - ghost_m).abs() < 0.01 && resting_m < ghost_m - 0.05,
        "{ghost_m} {free_m} {resting_m}"
    );
}

#[test]
fn feet_that_sink_deep_are_lifted() {
    let [ghost_m, solved_m] =
        lowest(open("walk.bvh", &[("take.space.floor_m", json!(0.09))]), "leftToes");
    assert!(ghost_m < -0.06 && solved_m > -0.02, "{ghost_m} {solved_m}");
}

#[test]
fn the_foot_of_a_single_pose_is_lifted_too() {
    let rows = crate::WALK.find("Frames:").unwrap();
    let (head, row) = (&crate::WALK[..rows], crate::WALK[rows..].lines().nth(2).unwrap());
    let text = format!("{head}Frames: 1\nFrame Time: 0.0333333\n{row}\n");
    let changes = [("take.space.floor_m", json!(0.06)), ("correctors.root.enabled", json!(false))];
    let review = open_bytes("pose.bvh", text.as_bytes(), &changes).unwrap();
    let rises_m =
        ["leftFoot", "rightFoot"].map(|foot| places(&review, foot)).map(|[a, b]| b.y - a.y);
    assert!(rises_m[0].max(rises_m[1]) > 0.02, "{rises_m:?}");
}

#[test]
fn hands_that_are_side_by_side_keep_their_sides_on_narrow_shoulders() {
    let mut files = host();
    files.add(stillpoint_review::File::new(
        "hands.bvh",
        &include_bytes!("../../../../tests/cases/hands_together.bvh")[..],
    ));
    files.add(stillpoint_review::File::new(
        "narrow.gltf",
        &include_bytes!("../../../../tests/cases/narrow_character.gltf")[..],
    ));
    let review = Review::open(
        &setup_of("hands.bvh", &[]).with_character(Some(Input::at("narrow.gltf"))),
        &files,
    )
    .unwrap();
    let [left, right] = ["leftHand", "rightHand"].map(|hand| places(&review, hand));
    assert!(left[0].x < right[0].x && left[1].x > right[1].x + 0.05, "{left:?} {right:?}");
}

const IDLE_LOOP: &str = include_str!("../../../../tests/cases/idle_loop.bvh");

#[track_caller]
fn assert_corrections_close(text: &str) {
    let changes = [("take.space.floor_m", json!(0))];
    let frames = playback(open_bytes("idle.bvh", text.as_bytes(), &changes).unwrap(), |review| {
        ["hips", "leftLowerLeg", "rightFoot"].map(|joint| places(review, joint))
    });
    let (first, last) = (frames[0], frames[frames.len() - 1]);
    assert!(
        first.iter().any(|[ghost, solved]| ghost.distance(*solved) > 0.01),
        "nothing is corrected"
    );
    for (first, last) in first.iter().zip(last) {
        let seam_m = (first[1] - first[0]).distance(last[1] - last[0]);
        assert!(seam_m < 0.002, "{seam_m}");
    }
}

#[test]
fn a_seamless_loop_stays_seamless() {
    assert_corrections_close(IDLE_LOOP);
}

#[test]
fn a_loop_whose_hand_just_misses_its_start_gets_no_seam_in_its_legs() {
    let (head, rows) = IDLE_LOOP.split_at(IDLE_LOOP.find("0 92.8 0 0").unwrap());
    let strayed = |(frame, row): (usize, &str)| {
        row.replacen(" -78 ", &format!(" {} ", -78.0 + 0.04 * frame as f64), 1) + "\n"
    };
    let text = head.to_owned() + &String::from_iter(rows.lines().enumerate().map(strayed));
    assert!(text.contains(" -77 "));
    assert_corrections_close(&text);
}

#[test]
fn a_straight_leg_that_lies_slips_and_does_not_throw_its_knee_aside() {
    let frame = std::cell::Cell::new(0.0);
    let text = rewritten(
        |offset| offset,
        |row| {
            // On its back, and sliding away from its heels and toward them again.
            let slid = 4.0 * libm::sin(frame.replace(frame.get() + 1.0) / 8.0);
            row.fill(0.0);
            if row.len() > 6 {
                (row[1], row[2], row[4]) = (6.0, slid, -90.0);
            }
        },
    );
    let changes = [
        ("take.space.floor_m", json!(0)),
        ("take.space.up", json!("y")),
        (
            "contacts.overrides",
            json!([{ "joint": "leftFoot", "start": 0, "end": 999, "contact": true }]),
        ),
        ("correctors.root.enabled", json!(false)),
    ];
    let moves = playback(open_bytes("lie.bvh", text.as_bytes(), &changes).unwrap(), |review| {
        let [ghost, solved] = places(review, "leftLowerLeg");
        solved - ghost
    });
    let quickest_m = moves.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max);
    assert!((0.001..0.03).contains(&quickest_m), "{quickest_m}");
}

#[test]
fn a_body_that_stands_too_low_rises_and_does_not_crouch() {
    let review = open("walk.bvh", &[("take.space.floor_m", json!(0.12))]);
    let [ghost_m, solved_m] = lowest(review, "hips");
    assert!(solved_m > ghost_m + 0.05, "{ghost_m} {solved_m}");
}

#[test]
fn an_arm_gives_way_so_that_what_it_carries_clears_the_thigh() {
    let depth_m = |avoid: bool| {
        let baton = json!([{ "from": [0, 0, 0], "to": [0, -0.15, 0], "joint": "rightHand" }]);
        let review =
            open("walk.bvh", &[("props", baton), ("correctors.avoid.enabled", json!(avoid))]);
        review.scan(Layer::Solved).checks[Check::PropPenetration as usize].worst.solved.unwrap()
    };
    assert!(depth_m(false) > 0.03 && depth_m(true) < 0.005, "{} {}", depth_m(false), depth_m(true));
}

#[test]
fn knees_that_dip_together_stay_together() {
    let text = rewritten(
        |offset| offset,
        |row| {
            row[..30].fill(0.0);
            row[1] = 68.0;
            for (leg, inward) in [(6, -16.0), (18, 16.0)] {
                (row[leg], row[leg + 1], row[leg + 4], row[leg + 7]) = (inward, -45.0, 90.0, -45.0);
            }
        },
    );
    let gaps = playback(open_bytes("dip.bvh", text.as_bytes(), &[]).unwrap(), |review| {
        let [left, right] = ["leftLowerLeg", "rightLowerLeg"].map(|knee| places(review, knee));
        [0, 1].map(|layer| left[layer].distance(right[layer]))
    });
    let [ghost_m, solved_m] = gaps[gaps.len() - 1];
    assert!(ghost_m < 0.05 && solved_m > ghost_m + 0.02 && solved_m < 0.14, "{ghost_m} {solved_m}");
}

/// Where the walker's left elbow is from its hips, on a copy of it whose trunk is a square post of that half width.
fn elbow_beside_trunk_m(half_m: f64) -> f64 {
    let review = open("walk.bvh", &[]);
    let (body, source) = (review.body().unwrap(), &review.player().layers().source);
    let [hips, elbow] = ["hips", "leftLowerArm"].map(|role| review.joint_named(role).unwrap());
    let from_world = body.t_pose().world_from_node(hips).inverse();
    let corners =
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].into_iter().flat_map(|(x, z)| {
            [0.8, 1.45]
                .map(|y| from_world.transform_point3(dvec3(x * half_m, y, z * half_m)).as_vec3())
        });
    let walls = (0..8).map(|corner| [0, 1, 2].map(|next| (corner + next) % 8));
    let post = Primitive::new(corners.collect(), walls.collect(), Material::plain([1.0; 4]));
    let parts = [Part { node: hips, primitives: [post].into(), skin: None }];
    let (slim, bulky, mut ghost) =
        (Flesh::fit(body, &[]), Flesh::fit(body, &parts), source.clone());
    Retarget::spaced((body, &slim), (body, &bulky)).apply(source, DVec3::ZERO, &mut ghost);
    ghost.position(elbow).x - ghost.position(hips).x
}

#[test]
fn the_retarget_spaces_the_arms_only_of_a_much_bulkier_body() {
    let [slim_m, sturdy_m, barrel_m] = [0.1, 0.15, 0.3].map(elbow_beside_trunk_m);
    assert!(
        slim_m < 0.25 && sturdy_m == slim_m && barrel_m > 0.3,
        "{slim_m} {sturdy_m} {barrel_m}"
    );
}

#[test]
fn the_correction_of_a_knee_does_not_flip_with_the_takes_own() {
    let sunk = [("take.space.floor_m", json!(0.06)), ("correctors.root.enabled", json!(false))];
    let corrections = |text: &str| {
        playback(open_bytes("flip.bvh", text.as_bytes(), &sunk).unwrap(), |review| {
            let [ghost, solved] = places(review, "leftLowerLeg");
            solved - ghost
        })
    };
    let standing = |flips: bool| {
        let frame = std::cell::Cell::new(0);
        let stand = |row: &mut Vec<f64>| {
            row.fill(0.0);
            (row[1], row[7], row[10], row[13]) = (89.0, -12.0, 24.0, -12.0);
            if flips && (60..62).contains(&frame.replace(frame.get() + 1)) {
                row[6] = 180.0;
            }
        };
        rewritten(|offset| offset, stand)
    };
    let (steady, flipped) = (corrections(&standing(false)), corrections(&standing(true)));
    let largest_step_m = flipped.windows(2).map(|own| own[0].distance(own[1])).fold(0.0, f64::max);
    assert!(steady[60].length() > 0.06, "{}", steady[60]);
    assert!(largest_step_m < 0.05, "{largest_step_m}");
    assert!(flipped[30].abs_diff_eq(steady[30], 1e-9));
}

#[test]
fn a_character_with_short_legs_stands_on_its_hands_and_not_in_the_floor() {
    let pose = |hips_cm: f64, turn_deg: f64| {
        move |row: &mut Vec<f64>| {
            row.fill(0.0);
            (row[1], row[4], row[47], row[59]) = (hips_cm, turn_deg, 135.0, -135.0);
        }
    };
    let short_legs = |offset: DVec3| if offset.y < -20.0 { 0.4 * offset } else { offset };
    let mut files = host();
    for (name, text) in [
        ("handstand.bvh", rewritten(|offset| offset, pose(110.0, 180.0))),
        ("stocky.bvh", rewritten(short_legs, pose(45.0, 0.0))),
    ] {
        files.add(stillpoint_review::File::new(name, text.as_bytes()));
    }
    let space = json!({ "metres_per_unit": 0.01, "up": "y", "floor_m": 0 });
    let setup = setup_of("handstand.bvh", &[("take.space", space)]);
    let review =
        Review::open(&setup.with_character(Some(Input::at("stocky.bvh"))), &files).unwrap();
    let [hand, hips] = ["leftHand", "hips"].map(|joint| places(&review, joint)[0].y);
    assert!((-0.05..0.2).contains(&hand) && hips > hand + 0.8, "{hand} {hips}");
}
