//! Each check finds a fault that is planted in the example walk, and is quiet without it.

use std::cell::Cell;

use serde_json::{Value, json};
use stillpoint_review::{Check, CheckResult, CheckStatus, Finding, Layer, Origin, Review};

use crate::{guesses::rewritten, open, open_bytes};

/// Columns of the walk.
const HIPS_X: usize = 0;
const HIPS_Y: usize = 1;
pub(crate) const LEFT_KNEE: usize = 10;
pub(crate) const LEFT_ELBOW: usize = 50;

/// The walk, with `added(frame)` on one column.
pub(crate) fn tampered(column: usize, added: impl Fn(u32) -> f64) -> String {
    let frame = Cell::new(0);
    rewritten(|offset| offset, |row| row[column] += added(frame.replace(frame.get() + 1)))
}

pub(crate) fn during(frames: std::ops::Range<u32>, amount: f64) -> impl Fn(u32) -> f64 {
    move |frame| if frames.contains(&frame) { amount } else { 0.0 }
}

fn result(review: &Review, layer: Layer, check: Check) -> CheckResult {
    review.scan(layer).checks.into_iter().find(|result| result.id == check).unwrap()
}

fn found_in(text: &str, changes: &[(&str, Value)], check: Check) -> Vec<Finding> {
    result(&open_bytes("tampered.bvh", text.as_bytes(), changes).unwrap(), Layer::Source, check)
        .findings
}

fn only(findings: Vec<Finding>) -> Finding {
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.into_iter().next().unwrap()
}

#[test]
fn the_demo_is_clean_and_the_walk_only_skates_until_it_is_solved() {
    assert_eq!(open("demo", &[]).scan(Layer::Solved).ranked_findings(), Vec::<&Finding>::new());
    let walk = open("walk.bvh", &[]);
    let source = walk.scan(Layer::Source);
    assert!(!source.passed());
    assert!(
        source
            .ranked_findings()
            .iter()
            .all(|found| (found.check, found.origin) == (Check::FootSkate, Origin::Source))
    );
    let skate = result(&walk, Layer::Solved, Check::FootSkate);
    assert_eq!(skate.status, CheckStatus::Pass);
    assert!(skate.margin.source.unwrap() < 0.0 && skate.margin.solved.unwrap() > 0.04, "{skate:?}");
}

#[test]
fn a_pop_is_pinned_to_its_frame_and_joint_at_any_rate_and_is_no_jitter() {
    let text = tampered(LEFT_KNEE, during(60..61, 25.0));
    for fps in [30, 60, 120] {
        let pop = only(found_in(&text, &[("fps", json!(fps))], Check::Pop));
        assert_eq!((pop.joint.as_str(), pop.peak.0), ("leftLowerLeg", 2 * fps), "{fps} fps");
        assert!(found_in(&text, &[("fps", json!(fps))], Check::Jitter).is_empty());
    }
    let shifted = only(found_in(&tampered(HIPS_X, during(60..999, 12.0)), &[], Check::Pop));
    assert_eq!((shifted.joint.as_str(), shifted.start.0, shifted.end.0), ("hips", 60, 60));
}

#[test]
fn a_glitch_of_any_length_is_a_pop_and_so_is_one_next_to_an_end() {
    let glitches: [&[u32]; 7] = [&[60, 61], &[60, 62], &[60, 61, 62], &[1], &[2], &[117], &[118]];
    for frames in glitches {
        let text = tampered(LEFT_ELBOW, |frame| if frames.contains(&frame) { 40.0 } else { 0.0 });
        let pop = only(found_in(&text, &[], Check::Pop));
        assert_eq!(
            (pop.joint.as_str(), pop.start.0),
            ("leftLowerArm", frames[0].into()),
            "{frames:?}"
        );
    }
}

#[test]
fn a_shake_of_eight_swings_a_second_is_jitter() {
    let swing = |frame| 10.0 * libm::sin(f64::from(frame) * std::f64::consts::TAU * 8.0 / 30.0);
    let text = tampered(LEFT_ELBOW, |frame| during(30..90, swing(frame))(frame));
    assert_eq!(only(found_in(&text, &[], Check::Jitter)).joint, "leftLowerArm");
}

#[test]
fn a_knee_reads_worse_the_farther_it_bends_the_wrong_way() {
    let excess = |degrees: f64| {
        found_in(&tampered(LEFT_KNEE, during(50..70, -degrees)), &[], Check::JointLimit)[0].value
    };
    assert!([50.0, 80.0, 110.0, 140.0].map(excess).is_sorted());
}

#[test]
fn a_fast_swing_is_no_pop() {
    let swing = |frame| 90.0 * stillpoint_motion::math::smoothstep((f64::from(frame) - 58.0) / 4.0);
    assert!(found_in(&tampered(LEFT_KNEE, swing), &[], Check::Pop).is_empty());
}

#[test]
fn jitter_counts_reversals_and_its_limit_is_in_the_setup() {
    let text = tampered(LEFT_ELBOW, |frame| {
        during(40..48, if frame % 2 == 0 { 4.0 } else { -4.0 })(frame)
    });
    let shake = only(found_in(&text, &[], Check::Jitter));
    assert_eq!(shake.joint, "leftLowerArm");
    assert!((7.0..=9.0).contains(&shake.value) && (38..=41).contains(&shake.start.0), "{shake:?}");
    assert!(found_in(&text, &[("checks.jitter.limit", json!(9))], Check::Jitter).is_empty());
    let off = open("walk.bvh", &[("checks.jitter.enabled", json!(false))]);
    assert_eq!(result(&off, Layer::Source, Check::Jitter).status, CheckStatus::NotApplicable);
}

#[test]
fn sinking_and_hanging_are_measured_from_the_floor() {
    let floor = [("take.space.floor_m", json!(0))];
    let sunk = found_in(&tampered(HIPS_Y, during(50..70, -10.0)), &floor, Check::GroundPenetration);
    assert!(
        (0.09..0.13).contains(&sunk[0].value)
            && sunk.iter().all(|found| found.start.0 >= 50 && found.end.0 < 70),
        "{sunk:?}"
    );
    let hung = found_in(&tampered(HIPS_Y, during(40..80, 10.0)), &floor, Check::Hover);
    assert!((0.07..0.11).contains(&only(hung).value));
    assert!(only(found_in(&tampered(HIPS_Y, |_| 40.0), &floor, Check::Hover)).value > 0.38);

    let flight = |frame| {
        (22.0 - 490.0 * (f64::from(frame) / 30.0 - 2.0) * (f64::from(frame) / 30.0 - 2.0)).max(0.0)
    };
    assert!(found_in(&tampered(HIPS_Y, flight), &floor, Check::Hover).is_empty());
}

#[test]
fn a_shove_is_a_lurch_and_a_knee_does_not_bend_forward() {
    let shove = |frame| 25.0 * ((f64::from(frame) - 60.0) / 3.0).clamp(0.0, 1.0);
    assert_eq!(only(found_in(&tampered(HIPS_X, shove), &[], Check::RootLurch)).joint, "hips");
    let broken = found_in(&tampered(LEFT_KNEE, during(50..70, -70.0)), &[], Check::JointLimit);
    assert!(
        broken[0].summary.contains("left knee") && broken[0].summary.contains("backward"),
        "{broken:?}"
    );
}

#[test]
fn limits_scale_with_the_body() {
    let limit = |unit_m: f64| {
        let walk = open("walk.bvh", &[("take.space.metres_per_unit", json!(unit_m))]);
        let skate = result(&walk, Layer::Source, Check::FootSkate);
        (skate.limit.unwrap() / unit_m, skate.findings.len())
    };
    let (small, large) = (limit(0.004), limit(0.03));
    assert!((small.0 / large.0 - 1.0).abs() < 0.02 && small.1 == large.1, "{small:?} {large:?}");
}

#[test]
fn a_seam_is_judged_only_on_a_loop() {
    let name = |text: &str, name: &str| {
        let review = open_bytes(name, text.as_bytes(), &[]).unwrap();
        result(&review, Layer::Source, Check::LoopSeam)
    };
    // The walk's cycle is 36 frames long.
    let cycles = |text: &str| {
        let lines: Vec<&str> = text.lines().collect();
        lines[..lines.len() - 48].join("\n").replace("Frames: 120", "Frames: 72")
    };
    assert_eq!(name(crate::WALK, "walk.bvh").status, CheckStatus::NotApplicable);
    assert_eq!(name(crate::WALK, "walk_loop.bvh").status, CheckStatus::Fail);
    assert_eq!(name(&cycles(crate::WALK), "walk.bvh").status, CheckStatus::Pass);
    let drifting = cycles(&tampered(LEFT_ELBOW, |frame| f64::from(frame) / 5.0));
    assert_eq!(only(name(&drifting, "walk.bvh").findings).joint, "leftLowerArm");
}

#[test]
fn grips_and_props_are_judged_where_there_are_props() {
    let worst = |changes: &[(&str, Value)], check| {
        result(&open("demo", changes), Layer::Solved, check).findings.remove(0)
    };
    assert_eq!(
        worst(&[("correctors.grip.enabled", json!(false))], Check::GripGap).origin,
        Origin::Retarget
    );
    assert_eq!(
        worst(&[("correctors.grip.weight", json!(0.3))], Check::GripGap).origin,
        Origin::Solver("grip")
    );
    assert_eq!(
        worst(&[("correctors.avoid.margin_m", json!(0.5))], Check::Deviation).origin,
        Origin::Solver("avoid")
    );

    let post = ("props", json!([{ "from": [0.1, 0, 1.6], "to": [0.1, 2, 1.6], "radius_m": 0.05 }]));
    assert!(found_in(crate::WALK, &[post], Check::PropPenetration)[0].value > 0.05);
    assert_eq!(
        result(&open("walk.bvh", &[]), Layer::Source, Check::GripGap).reason,
        Some("the setup has no props")
    );
}

#[test]
fn legs_that_share_a_hip_run_through_each_other() {
    let narrow =
        rewritten(|offset| offset.with_x(if offset.y == -6.0 { 0.0 } else { offset.x }), |_| {});
    assert!(found_in(&narrow, &[], Check::SelfPenetration)[0].summary.contains("other leg"));
}

#[test]
fn a_rig_that_is_no_humanoid_gets_the_checks_that_need_none() {
    let scan = open("reed.gltf", &[]).scan(Layer::Source);
    let applying = scan.checks.iter().filter(|check| check.reason.is_none()).map(|check| check.id);
    assert!([Check::Pop, Check::Jitter].iter().all(|id| applying.clone().any(|own| own == *id)));
    assert_eq!(scan.checks[0].reason, Some("the rig is no humanoid"));
    assert_eq!(scan.metrics.skating_ratio, None);
}

#[test]
fn a_reference_pose_on_frame_0_is_one_pop_and_is_left_out_of_the_other_checks() {
    let text = tampered(HIPS_Y, during(0..1, -60.0));
    let scan = open_bytes("posed.bvh", text.as_bytes(), &[]).unwrap().scan(Layer::Source);
    assert_eq!(scan.first_frame.0, 1);
    let others = scan.ranked_findings().into_iter().filter(|found| found.check != Check::FootSkate);
    let pop = only(others.cloned().collect());
    assert_eq!((pop.check, pop.joint.as_str(), pop.end.0), (Check::Pop, "hips", 0));
}

#[test]
fn published_figures_follow_their_formulas() {
    let metrics = |floor_m: f64| {
        open("walk.bvh", &[("take.space.floor_m", json!(floor_m))]).scan(Layer::Source).metrics
    };
    let (low, lower, high) = (metrics(-0.1), metrics(-0.3), metrics(0.2));
    assert!(
        (lower.mean_float_m - low.mean_float_m - 0.2).abs() < 1e-9 && low.mean_penetration_m == 0.0
    );
    assert!(
        (high.mean_penetration_m + low.mean_float_m - 0.3).abs() < 1e-9 && high.mean_float_m == 0.0
    );
    assert_eq!((low.skating_ratio, high.floor_m), (Some(0.0), 0.2));

    // A cubic of 1 cm a frame cubed has a jerk of 6 cm a frame cubed, at 30 fps.
    let rows: String = (0..10).map(|frame| format!("{}\n", frame * frame * frame)).collect();
    let cubic = format!(
        "HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xposition End Site {{ OFFSET 0 1 0 }} }}\nMOTION Frames: 10 Frame Time: 0.0333333\n{rows}"
    );
    let review = open_bytes(
        "cubic.bvh",
        cubic.replace(" {", "\n{").as_bytes(),
        &[("take.space.metres_per_unit", json!(0.01))],
    )
    .unwrap();
    assert!(
        (review.scan(Layer::Source).metrics.mean_jerk_mps3.unwrap() - 0.06 * 27_000.0).abs() < 1e-6
    );
}
