use glam::DVec3;
use serde_json::{Value, json};
use stillpoint_motion::{Limb, Side};
use stillpoint_review::Review;

use crate::{channel, guesses::rewritten, open, open_bytes, playback};

const PLANTED: f64 = 2.0;

fn solved(review: &Review, joint: &str) -> DVec3 {
    review.player().layers().solved.position(review.joint_named(joint).unwrap())
}

/// How far the left toes slide while their foot is planted.
fn slide_m(changes: &[(&str, Value)]) -> f64 {
    let read = |review: &Review| {
        (channel(review, "plant.leftFoot.phase"), solved(review, "leftToes").with_y(0.0))
    };
    let frames = playback(open("walk.bvh", changes), read);
    frames
        .windows(2)
        .filter(|pair| pair[0].0 == PLANTED && pair[1].0 == PLANTED)
        .map(|pair| pair[0].1.distance(pair[1].1))
        .sum()
}

#[test]
fn plant_holds_a_skating_foot_at_any_rate_and_by_its_weight() {
    let skate_m = slide_m(&[
        ("correctors.plant.weight", json!(0)),
        ("correctors.root.enabled", json!(false)),
    ]);
    assert!(skate_m > 0.3, "{skate_m}");
    for fps in [30, 60, 120] {
        let left_m = slide_m(&[("fps", json!(fps))]);
        assert!(left_m < 0.03 * skate_m, "{fps} fps: {left_m}");
    }
    let half_m = slide_m(&[("correctors.plant.weight", json!(0.5))]);
    assert!((half_m / skate_m - 0.5).abs() < 0.05, "{half_m}");
}

#[test]
fn a_foot_goes_through_its_phases_in_order() {
    let quick =
        [("correctors.plant.release_s", json!(0.1)), ("correctors.plant.landing_s", json!(0.1))];
    let mut phases =
        playback(open("walk.bvh", &quick), |review| channel(review, "plant.leftFoot.phase"));
    phases.dedup();
    assert_eq!(phases[..9], [2.0, 3.0, 0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0]);
}

#[test]
fn bones_keep_their_lengths() {
    playback(open("walk.bvh", &[]), |review| {
        assert!(
            (solved(review, "leftUpperLeg").distance(solved(review, "leftLowerLeg")) - 0.42).abs()
                < 1e-9
        );
        assert!(
            (solved(review, "leftLowerLeg").distance(solved(review, "leftFoot")) - 0.41).abs()
                < 1e-9
        );
    });
}

#[test]
fn root_brings_pins_within_reach() {
    let shortfall_mm = |weight: u8| {
        let review = open("walk.bvh", &[("correctors.root.weight", json!(weight))]);
        playback(review, |review| channel(review, "root.error")).iter().sum::<f64>()
    };
    assert!(shortfall_mm(1) < 0.6 * shortfall_mm(0), "{} {}", shortfall_mm(1), shortfall_mm(0));
}

#[test]
fn root_keeps_to_its_speed_and_acceleration() {
    // Pinning a foot through a whole stride pulls the hips as hard as they will go.
    let pinned = json!([{ "joint": "leftFoot", "start": 0, "end": 60, "contact": true }]);
    let changes = [
        ("contacts.overrides", pinned),
        ("correctors.plant.max_offset_m", json!(2)),
        ("contacts.deviation_budget_m", json!(2)),
        ("correctors.root.max_speed_mps", json!(0.2)),
        ("correctors.root.max_acceleration_mps2", json!(1)),
    ];
    let review = open("walk.bvh", &changes);
    let (hips, size) = (review.joint_named("hips").unwrap(), review.body().unwrap().bulk());
    let offsets = playback(review, |review| {
        solved(review, "hips") - review.player().layers().ghost.position(hips)
    });
    let rates = |values: &[DVec3]| {
        values.windows(2).map(|pair| (pair[1] - pair[0]) * 30.0).collect::<Vec<_>>()
    };
    let peak =
        |values: &[DVec3]| values.iter().map(|value| value.length() / size).fold(0.0, f64::max);
    assert!((peak(&rates(&offsets)) - 0.2).abs() < 1e-6);
    assert!((peak(&rates(&rates(&offsets))) - 1.0).abs() < 1e-6);
}

#[test]
fn an_override_removes_contacts() {
    let lifted = json!([{ "joint": "rightFoot", "start": 0, "end": 9999, "contact": false }]);
    let review = open("walk.bvh", &[("contacts.overrides", lifted)]);
    let counts = Side::BOTH.map(|side| review.player().contacts().of(Limb::Leg, side).len());
    assert_eq!(counts, [4, 0]);
}

#[test]
fn a_corrector_that_cannot_run_says_why() {
    assert!(
        open("reed.gltf", &[])
            .warnings()
            .contains(&"reed.gltf: the rig is no humanoid, so these correctors do not run: root, avoid, plant, grip, swivel, hand".into())
    );
    let crossed = open("walk.bvh", &[("roles.leftFoot", json!("RightToeBase"))]);
    assert!(
        crossed.warnings()[0].contains("leftFoot is not parented to leftLowerLeg"),
        "{:?}",
        crossed.warnings()
    );
}

#[test]
fn a_walk_on_the_spot_is_planted_against_a_moving_floor() {
    let text = rewritten(|offset| offset, |row| row[2] = 0.0);
    let review = open_bytes("treadmill.bvh", text.as_bytes(), &[]).unwrap();
    let floor = DVec3::from(review.inspect().floor_velocity_mps);
    assert!(floor.abs_diff_eq(DVec3::NEG_Z * 0.8 / 1.2, 0.01), "{floor}");
    let frames = playback(review, |review| {
        (channel(review, "plant.leftFoot.phase"), solved(review, "leftToes"))
    });
    let planted: Vec<_> =
        frames.windows(2).filter(|pair| pair[0].0 == PLANTED && pair[1].0 == PLANTED).collect();
    assert!(planted.len() > 50);
    assert!(
        planted
            .iter()
            .all(|pair| ((pair[1].1 - pair[0].1) * 30.0 - floor).with_y(0.0).length() < 0.02)
    );
    assert_eq!(open("walk.bvh", &[]).inspect().floor_velocity_mps, [0.0; 3]);
}

#[test]
fn the_floor_pushes_feet_up_and_never_pulls_them_down() {
    let lift_m = |floor_m: f64| {
        let lift = |review: &Review| {
            solved(review, "leftToes").y
                - review.player().layers().ghost.position(review.joint_named("leftToes").unwrap()).y
        };
        playback(open("walk.bvh", &[("take.space.floor_m", json!(floor_m))]), lift)[15]
    };
    assert!(lift_m(0.04) > 0.02, "{}", lift_m(0.04));
    assert_eq!(lift_m(-0.3), 0.0);
}

/// How far the kicking knee's plane turns on each frame on which it reverses, in degrees.
fn knee_reversals(budget: bool) -> Vec<f64> {
    let review = open("demo", &[("correctors.plant.knee_budget", json!(budget))]);
    let turns = playback(review, |review| channel(review, "plant.leftFoot.knee_turn"));
    turns[900..1020]
        .windows(2)
        .filter(|pair| pair[0] * pair[1] < 0.0)
        .map(|pair| pair[1].abs())
        .collect()
}

#[test]
fn the_kick_flip_flops_only_without_the_turning_budget() {
    let unrationed = knee_reversals(false);
    assert!(unrationed.iter().filter(|&&degrees| degrees > 10.0).count() >= 3, "{unrationed:?}");
    assert!(knee_reversals(true).iter().all(|&degrees| degrees <= 5.7));
}

#[test]
fn pinning_keeps_within_its_deviation_budget() {
    let deviation_m = |budget_m: f64| {
        let gap_m = |review: &Review| {
            let (layers, joints) = (review.player().layers(), ["Foot", "Toes"]);
            let names = joints
                .iter()
                .flat_map(|joint| ["left", "right"].map(|side| format!("{side}{joint}")));
            let nodes = names.map(|name| review.joint_named(&name).unwrap());
            nodes
                .map(|node| layers.solved.position(node).distance(layers.ghost.position(node)))
                .sum::<f64>()
                / 4.0
        };
        let gaps_m =
            playback(open("walk.bvh", &[("contacts.deviation_budget_m", json!(budget_m))]), gap_m);
        gaps_m.iter().sum::<f64>() / gaps_m.len() as f64
    };
    let budget_m = 0.6 * deviation_m(2.0);
    assert!(
        (0.8 * budget_m..=budget_m).contains(&deviation_m(budget_m)),
        "{} {budget_m}",
        deviation_m(budget_m)
    );
}
