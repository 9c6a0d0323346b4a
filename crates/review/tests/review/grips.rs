//! The correctors that deal with props, on the demo's pole.

use serde_json::{Value, json};
use stillpoint_motion::{Capsule, Side, math::Angle};
use stillpoint_review::{Check, Layer, Review};

use crate::{channel, open, playback};

const ENGAGED: f64 = 2.0;

fn worst(changes: &[(&str, Value)], read: impl Fn(&Review) -> f64) -> f64 {
    playback(open("demo", changes), read).into_iter().fold(0.0, f64::max)
}

/// While the left hand is in a contact: how far its palm is from the pole, and from facing it.
fn palm_errors(review: &Review) -> (f64, f64) {
    let (palm, player) = (review.body().unwrap().palm(Side::Left).unwrap(), review.player());
    let gap = Capsule::ball(palm.position(&player.layers().solved), 0.0).gap_to(&review.props()[0]);
    let contact = player.contacts().of(stillpoint_motion::Limb::Arm, Side::Left)[0];
    let degrees =
        (palm.turn(&player.layers().solved) * glam::DVec3::Y).angle_from(gap.away).to_degrees();
    if (contact.start..=contact.end).contains(&player.frame()) {
        (gap.distance_m.abs(), degrees)
    } else {
        (0.0, 0.0)
    }
}

#[test]
fn one_grip_holds_for_14_seconds_with_the_palm_on_the_pole_at_any_rate() {
    for fps in [30, 60, 120] {
        let read = |review: &Review| {
            (channel(review, "grip.leftHand.phase") == ENGAGED, palm_errors(review))
        };
        let frames = playback(open("demo", &[("fps", json!(fps))]), read);
        let longest = frames.split(|(engaged, _)| !engaged).map(<[_]>::len).max().unwrap();
        assert!(longest >= 14 * fps, "{fps} fps: {longest}");
        assert!(
            frames.iter().all(|&(_, (gap_m, degrees))| gap_m < 0.005 && degrees < 10.0),
            "{fps} fps"
        );
    }
    assert!(
        worst(&[("correctors.grip.enabled", json!(false))], |review| palm_errors(review).0) > 0.03
    );
}

#[test]
fn a_hand_takes_and_leaves_the_pole_without_a_snap() {
    let offset = |review: &Review| {
        let (layers, hand) = (review.player().layers(), review.joint_named("leftHand").unwrap());
        layers.solved.position(hand) - layers.ghost.position(hand)
    };
    let offsets = playback(open("demo", &[]), offset);
    let sharpest = offsets
        .windows(3)
        .map(|p| (p[2] - 2.0 * p[1] + p[0]).length() * 3600.0)
        .fold(0.0, f64::max);
    assert!(sharpest < 20.0, "{sharpest} m/s²");
}

#[test]
fn the_azimuth_motor_relieves_the_wrist_within_its_cap() {
    let bend = |review: &Review| channel(review, "grip.leftHand.wrist_bend");
    assert!(worst(&[], bend) < 70.0);
    assert!(worst(&[("correctors.grip.max_azimuth_dps", json!(0))], bend) > 90.0);
    let slow = open("demo", &[("correctors.grip.max_azimuth_dps", json!(30))]);
    let azimuths = playback(slow, |review| channel(review, "grip.leftHand.azimuth"));
    let fastest = azimuths[300..1000]
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).abs() * 60.0)
        .fold(0.0, f64::max);
    assert!((fastest - 30.0).abs() < 1e-6, "{fastest}");
}

#[test]
fn a_hand_turns_round_the_pole_before_it_slips_along_it() {
    let slip_mm = |review: &Review| channel(review, "grip.leftHand.slip").abs();
    assert!(worst(&[], slip_mm) < 5.0, "{}", worst(&[], slip_mm));
    assert!(worst(&[("correctors.grip.wrist_limit_deg", json!(10))], slip_mm) > 30.0);
}

#[test]
fn root_pulls_the_body_to_a_grip_and_leaves_planted_feet_alone() {
    let pole = json!([{ "from": [0.06, 0, -0.07], "to": [0.06, 2.5, -0.07] }]);
    let held = json!([{ "joint": "leftHand", "start": 260, "end": 1110, "contact": true }]);
    let changes = |root: bool| {
        [
            ("props", pole.clone()),
            ("contacts.overrides", held.clone()),
            ("correctors.root.enabled", json!(root)),
        ]
    };
    let in_lean = |name: &'static str| {
        move |review: &Review| {
            channel(review, name) * f64::from((660..840).contains(&review.player().frame()))
        }
    };
    assert!(worst(&changes(false), in_lean("grip.leftHand.error")) > 30.0);
    assert!(worst(&changes(true), in_lean("grip.leftHand.error")) < 5.0);
    assert!(worst(&changes(true), in_lean("plant.rightFoot.error")) < 10.0);
}

#[test]
fn a_hold_that_drags_a_walker_down_leaves_the_feet_on_the_floor() {
    let changes = [
        ("props", json!([{ "from": [0.6, 0, 1], "to": [0.6, 2.4, 1] }])),
        (
            "contacts.overrides",
            json!([{ "joint": "leftHand", "start": 30, "end": 90, "contact": true }]),
        ),
    ];
    let scan = open("walk.bvh", &changes).scan(Layer::Solved);
    let worst_m = |check: Check| scan.checks[check as usize].worst.solved.unwrap();
    assert!(worst_m(Check::Deviation) > 0.5);
    assert!(worst_m(Check::GroundPenetration) < 0.035, "{}", worst_m(Check::GroundPenetration));
}

#[test]
fn avoid_keeps_a_walker_out_of_a_post() {
    let depth_m = |avoid: bool| {
        let post = json!([{ "from": [0.2, 0, 1.6], "to": [0.2, 2, 1.6], "radius_m": 0.05 }]);
        let changes = [
            ("props", post),
            ("contacts.grip_distance_m", json!(0)),
            ("contacts.grip_speed_mps", json!(0)),
            ("fps", json!(60)),
            ("correctors.avoid.enabled", json!(avoid)),
        ];
        let depth = |review: &Review| {
            review.hull().unwrap().depth_in(review.props(), &review.player().layers().solved)
        };
        playback(open("walk.bvh", &changes), depth).into_iter().fold(0.0, f64::max)
    };
    assert!(depth_m(false) > 0.03);
    assert!(depth_m(true) < 0.005, "{}", depth_m(true));
}

#[test]
fn a_foot_is_planted_beside_a_stump_that_the_take_steps_on() {
    let mut walk = open("walk.bvh", &[]);
    let stance = walk.player().contacts().of(stillpoint_motion::Limb::Leg, Side::Left)[1];
    let frame = stance.start.midpoint(stance.end);
    walk.player_mut().seek(frame);
    let ankle = walk.player().layers().solved.position(walk.joint_named("leftFoot").unwrap());
    let end = |height_m: f64| [ankle.x + 0.03, height_m, ankle.z];
    let mut review = open("walk.bvh", &[("props", json!([{ "from": end(0.0), "to": end(0.2) }]))]);
    review.player_mut().seek(frame);
    let depth_m = |pose| review.hull().unwrap().depth_in(review.props(), pose);
    assert!(depth_m(&walk.player().layers().solved) > 0.02);
    assert!(depth_m(&review.player().layers().solved) < 0.005);
}

#[test]
fn swivel_turns_an_elbow_out_of_a_rail_and_then_lets_it_back() {
    let rail = json!([{ "from": [0.24, 1.1, -0.6], "to": [0.24, 1.1, 1.0], "radius_m": 0.01 }]);
    let run = |range: f64| {
        let changes = [
            ("props", rail.clone()),
            ("correctors.avoid.enabled", json!(false)),
            ("correctors.grip.enabled", json!(false)),
            ("correctors.swivel.range_deg", json!(range)),
        ];
        let bent = crate::guesses::rewritten(
            |offset| offset,
            |row| row[51..54].copy_from_slice(&[-50.0, -50.0, 0.0]),
        );
        let read = |review: &Review| {
            (
                channel(review, "swivel.leftLowerArm.error"),
                channel(review, "swivel.leftLowerArm.angle"),
            )
        };
        playback(crate::open_bytes("bent.bvh", bent.as_bytes(), &changes).unwrap(), read)
    };
    let overlap = |frames: &[(f64, f64)]| frames[10..30].iter().map(|frame| frame.0).sum::<f64>();
    let (turning, fixed) = (run(45.0), run(0.0));
    assert!(overlap(&turning) < 0.5 * overlap(&fixed), "{} {}", overlap(&turning), overlap(&fixed));
    assert!(turning.windows(2).all(|pair| (pair[1].1 - pair[0].1).abs() * 30.0 <= 150.0 + 1e-6));
    assert!(turning[119].1.abs() < 1.0, "{}", turning[119].1);
}
