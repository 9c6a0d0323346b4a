//! Each fault of a capture is one finding, of the check that names its cause and on the joint that has it.

use std::{f64::consts::TAU, ops::Range};

use serde_json::{Value, json};
use stillpoint_motion::{Limb, Side};
use stillpoint_review::{
    EngineFile, File, Input, Layer, MemoryHost, Origin, Review,
    diagnosis::{Answers, Scan},
};

use crate::{
    WALK,
    checks::{LEFT_ELBOW, LEFT_KNEE, during, tampered},
    explain::flag_at,
    open, open_bytes,
};

/// The check, joint and frames of all that is found, but for the walk's own skating.
fn found_on(review: &Review, layer: Layer) -> Vec<(&'static str, String, Range<u64>)> {
    let scan = Scan::of(review, layer);
    let all = scan.ranked_findings().into_iter().filter(|found| found.check.id() != "foot-skate");
    all.map(|found| (found.check.id(), found.joint.clone(), found.start.0..found.end.0 + 1))
        .collect()
}

fn found_in(text: &str, changes: &[(&str, Value)]) -> Vec<(&'static str, String, Range<u64>)> {
    found_on(&open_bytes("take.bvh", text.as_bytes(), changes).unwrap(), Layer::Source)
}

#[track_caller]
fn assert_only(text: &str, check: &str, joint: &str, frames: Range<u64>) {
    let found = found_in(text, &[]);
    let [(own_check, own_joint, own_frames)] = &found[..] else { panic!("{found:?}") };
    assert_eq!((*own_check, own_joint.as_str()), (check, joint));
    assert!(
        own_frames.start.abs_diff(frames.start) <= 12 && own_frames.end.abs_diff(frames.end) <= 12,
        "{found:?}"
    );
}

/// The walk, with its rows of numbers as `edit` leaves them.
fn with_rows(edit: impl FnOnce(&mut Vec<Vec<f64>>)) -> String {
    let (header, motion) = WALK.split_at(WALK.find("Frames:").unwrap());
    let numbers = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut rows: Vec<Vec<f64>> = motion.lines().skip(2).map(numbers).collect();
    edit(&mut rows);
    let lines =
        rows.iter().map(|row| Vec::from_iter(row.iter().map(f64::to_string)).join(" ") + "\n");
    format!("{header}Frames: {}\nFrame Time: 0.0333333\n{}", rows.len(), String::from_iter(lines))
}

/// The column of a channel of the first joint whose name ends in `joint`.
pub(crate) fn column(joint: &str, channel: &str) -> usize {
    let channels = |line: &'static str| {
        line.trim().strip_prefix("CHANNELS").map(|own| own.split_whitespace().skip(1))
    };
    let (before, from) = WALK.split_at(WALK.find(&format!("{joint}\n")).unwrap());
    before.lines().filter_map(channels).flatten().count()
        + from.lines().find_map(channels).unwrap().position(|own| own == channel).unwrap()
}

const LEFT_ARM: Range<usize> = LEFT_ELBOW - 5..LEFT_ELBOW + 4;

#[test]
fn a_roll_that_moves_no_joint_is_a_pop_and_one_that_goes_too_far_is_a_twist() {
    let roll = column("LeftForeArm", "Xrotation");
    assert_only(&tampered(roll, during(60..61, 90.0)), "pop", "leftLowerArm", 60..61);
    assert_only(&tampered(roll, during(40..70, 90.0)), "pop", "leftLowerArm", 40..70);
    assert_only(&tampered(roll, during(40..70, 170.0)), "twist", "leftLowerArm", 40..70);
}

#[test]
fn a_wrong_first_or_last_frame_is_a_pop_of_the_joint_that_is_wrong() {
    assert_only(&tampered(LEFT_KNEE, during(0..1, 40.0)), "pop", "leftLowerLeg", 0..1);
    assert_only(&tampered(LEFT_ELBOW, during(119..120, 30.0)), "pop", "leftLowerArm", 119..120);
}

#[test]
fn a_reference_pose_that_a_converter_eases_out_of_is_left_out_with_its_easing() {
    let text = with_rows(|rows| {
        for (row, share) in [1.0, 0.7, 0.4, 0.1].into_iter().enumerate() {
            rows[row][0] += 80.0 * share;
        }
    });
    let fast = text.replace("0.0333333", "0.00833333");
    let first_frame = |text: &str| {
        Scan::of(&open_bytes("take.bvh", text.as_bytes(), &[]).unwrap(), Layer::Source)
            .first_frame
            .0
    };
    // At 30 fps, a body could make those steps.
    assert_eq!([first_frame(&fast), first_frame(&text)], [4, 0]);
}

#[test]
fn held_doubled_and_dropped_frames_are_called_what_they_are() {
    let held = with_rows(|rows| (50..59).for_each(|row| rows[row] = rows[49].clone()));
    assert_only(&held, "freeze", "hips", 50..59);
    let doubled =
        with_rows(|rows| (41..70).step_by(2).for_each(|row| rows[row] = rows[row - 1].clone()));
    assert_only(&doubled, "freeze", "hips", 41..70);
    for count in [1, 3, 8] {
        assert_only(&with_rows(|rows| drop(rows.drain(50..50 + count))), "skip", "hips", 50..51);
    }
    let unexplained = found_in(&held, &[("checks.freeze.enabled", json!(false))]);
    assert!(!unexplained.is_empty() && unexplained.iter().all(|found| found.0 != "freeze"));
}

#[test]
fn an_arm_that_is_filled_through_a_gap_is_a_freeze_of_that_arm() {
    let filled = with_rows(|rows| {
        for (row, column) in (31..75).flat_map(|row| LEFT_ARM.map(move |column| (row, column))) {
            rows[row][column] =
                rows[30][column] + (rows[75][column] - rows[30][column]) * (row - 30) as f64 / 45.0;
        }
    });
    assert_only(&filled, "freeze", "leftUpperArm", 30..75);
}

#[test]
fn a_steady_shake_of_four_degrees_is_a_wobble_and_one_of_one_degree_is_nothing() {
    let wobbling = |degrees: f64| {
        tampered(LEFT_ELBOW, |frame| {
            during(30..90, degrees * libm::sin(TAU * 4.0 * f64::from(frame) / 30.0))(frame)
        })
    };
    assert_only(&wobbling(4.0), "wobble", "leftLowerArm", 30..90);
    assert_eq!(found_in(&wobbling(1.0), &[]), []);
}

#[test]
fn a_stance_that_creeps_sideways_or_up_drifts() {
    assert_only(&tampered(0, |frame| 8.0 * f64::from(frame) / 30.0), "drift", "hips", 0..120);
    assert_only(&tampered(1, |frame| 6.0 * f64::from(frame) / 30.0), "drift", "hips", 0..120);
}

#[test]
fn a_dip_that_comes_back_is_no_drift() {
    // The walk's cycle is 36 frames long. It sinks by 10 cm, and may rise again.
    let drifts = |back: f64| {
        let text = with_rows(|rows| {
            *rows = (0..300).map(|row| rows[36 + row % 36].clone()).collect();
            for (frame, row) in rows.iter_mut().enumerate() {
                let since = |start: f64| ((frame as f64 - start) / 33.0).clamp(0.0, 1.0);
                (row[1], row[2]) = (row[1] - 10.0 * (since(105.0) - back * since(138.0)), 0.0);
            }
        });
        found_in(&text, &[]).iter().any(|found| found.0 == "drift")
    };
    assert_eq!([0.0, 1.0].map(drifts), [true, false]);
}

#[test]
fn a_drift_up_does_not_hide_one_sideways() {
    let text = with_rows(|rows| {
        for (frame, row) in rows.iter_mut().enumerate() {
            row[0] += 8.0 * frame as f64 / 30.0;
            row[1] += 6.0 * frame as f64 / 30.0;
        }
    });
    let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
    let scan = Scan::of(&review, Layer::Source);
    let drifts = scan.ranked_findings().into_iter().filter(|own| own.check.id() == "drift");
    assert_eq!(drifts.clone().count(), 2);
    // Nor is a flag of either answered with the other.
    let host = MemoryHost::from_iter([File::new("take.bvh", text.as_bytes())]);
    for drift in drifts {
        let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
        let flags = flag_at(review, 60, Some("hips"), &drift.to_string());
        let answer = Answers::of(&flags, None, &host).unwrap().flags.remove(0);
        assert!(answer.summary.starts_with(&drift.summary), "{}", answer.summary);
    }
}

#[test]
fn a_long_take_has_each_fault_once_wherever_it_falls() {
    // The walk's cycle is 36 frames long, and a passage about 720.
    let pops = [700, 809, 812 + 36, 900, 1529, 1620];
    let text = with_rows(|rows| {
        *rows = (0..1800).map(|row| rows[36 + row % 36].clone()).collect();
        rows.iter_mut().for_each(|row| row[2] = 0.0);
        pops.iter().for_each(|&row| rows[row][LEFT_ELBOW] += 40.0);
    });
    let mut starts = Vec::from_iter(
        found_in(&text, &[])
            .into_iter()
            .filter(|found| found.0 == "pop")
            .map(|found| found.2.start as usize),
    );
    starts.sort_unstable();
    assert_eq!(starts, pops);
}

#[test]
fn the_demo_has_none_of_them_on_any_layer() {
    let demo = open("demo", &[]);
    for layer in Layer::ALL {
        assert!(
            found_on(&demo, layer)
                .iter()
                .all(|found| found.0 == "grip-gap" && layer == Layer::Ghost),
            "{layer}"
        );
    }
}

#[test]
fn a_hand_in_the_belly_is_inside_the_torso() {
    let folded = with_rows(|rows| {
        for row in rows {
            row[LEFT_ARM].fill(0.0);
            row[column("LeftArm", "Zrotation")] = -35.0;
            row[column("LeftForeArm", "Zrotation")] = -95.0;
            row[column("LeftArm", "Yrotation")] = -10.0;
        }
    });
    let found = found_in(&folded, &[]);
    assert!(
        found.iter().any(|found| found.0 == "self-penetration" && found.1 == "leftHand"),
        "{found:?}"
    );
}

#[test]
fn a_stance_that_glides_out_and_back_has_not_drifted() {
    let drifts = |way_cm: fn(f64) -> f64| {
        let text = with_rows(|rows| {
            for (index, row) in rows.iter_mut().enumerate() {
                row.fill(0.0);
                (row[0], row[1]) = (way_cm(index as f64 / 30.0), 92.0);
            }
        });
        found_in(&text, &[]).iter().any(|found| found.0 == "drift")
    };
    assert!(drifts(|time_s| 8.0 * time_s));
    // It goes back at once, and too quickly to count as standing.
    assert!(!drifts(
        |time_s| 8.0 * time_s - 8.0 * (time_s.floor() + (10.0 * time_s.fract() - 9.0).max(0.0))
    ));
}

/// The walk with a left arm that is raised slowly and trembles a little, as a captured one does.
fn with_calm_arm(edit: impl FnOnce(&mut Vec<Vec<f64>>)) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    with_rows(|rows| {
        for (frame, row) in rows.iter_mut().enumerate() {
            row[LEFT_ARM].fill(0.1 * frame as f64);
            row[3..].iter_mut().for_each(|value| *value += 0.1 * random.f64());
        }
        edit(rows);
    })
}

#[test]
fn a_freeze_that_is_filled_is_no_straight_line() {
    let text = with_calm_arm(|rows| (50..59).for_each(|row| rows[row] = rows[49].clone()));
    let freezes = |kind: &str| {
        let repairs = json!([{ "kind": kind, "start": 50, "end": 58 }]);
        let review = open_bytes("take.bvh", text.as_bytes(), &[("take.repairs", repairs)]);
        found_on(&review.unwrap(), Layer::Solved).iter().any(|found| found.0 == "freeze")
    };
    // A `spike` is the bare curve.
    assert_eq!(["fill", "spike"].map(freezes), [false, true]);
}

#[test]
fn a_wobble_is_found_on_an_arm_that_swings_widely_and_in_a_whole_take() {
    let text = with_rows(|rows| {
        for (frame, row) in rows.iter_mut().enumerate() {
            let wave = |hertz: f64| libm::sin(TAU * hertz * frame as f64 / 30.0);
            row[column("LeftArm", "Zrotation")] += 40.0 * wave(0.8);
            row[column("LeftArm", "Yrotation")] += 4.0 * wave(4.5);
        }
    });
    let found = found_in(&text, &[]);
    let is_it = |found: &(_, String, Range<u64>)| {
        found.0 == "wobble" && found.2.start < 12 && found.2.end > 108
    };
    assert!(found.iter().any(is_it), "{found:?}");
}

#[test]
fn a_seam_is_forgiven_a_share_of_a_quick_step() {
    let has_seam = |speed_deg: f64| {
        // The arm swings once round a cycle, and is at its quickest at the seam, which it misses by 6 degrees.
        let text = with_rows(|rows| {
            *rows = vec![rows[40].clone(); 37];
            for (frame, row) in rows.iter_mut().enumerate() {
                let swing_deg = speed_deg * 36.0 / TAU * libm::sin(TAU * frame as f64 / 36.0);
                row[column("LeftArm", "Zrotation")] += swing_deg - 6.0 * frame as f64 / 36.0;
            }
        });
        found_in(&text, &[("checks.loops", json!(true))]).iter().any(|own| own.0 == "loop-seam")
    };
    assert_eq!([0.2, 10.0].map(has_seam), [true, false]);
}

#[test]
fn the_leap_out_of_a_freeze_is_the_sources_on_the_solved_layer_too() {
    let text = with_rows(|rows| (50..59).for_each(|row| rows[row] = rows[49].clone()));
    let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
    let scan = Scan::of(&review, Layer::Solved);
    let found = scan.ranked_findings();
    assert!(found.iter().all(|own| own.origin == Origin::Source), "{found:?}");
    assert!(found.iter().any(|own| own.end.0 == 59), "{found:?}");
}

#[test]
fn one_leg_that_is_much_the_longer_is_a_fault_of_the_rig() {
    let (before, from) = WALK.split_at(WALK.find("LeftFoot\n").unwrap());
    let offset = from.lines().find(|line| line.contains("OFFSET")).unwrap();
    let text = before.to_owned() + &from.replacen(offset, "OFFSET 0 -70 0", 1);
    let is_it = |found: &(_, String, _)| found.0 == "joint-limit" && found.1 == "leftUpperLeg";
    assert!(found_in(&text, &[]).iter().any(is_it) && !found_in(WALK, &[]).iter().any(is_it));
}

/// The floor that is guessed, and how the left foot lies when it is flat.
fn footing_of(text: &str) -> (f64, glam::DVec3) {
    let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
    let to_ball = review.body().unwrap().ankle_to_ball(stillpoint_motion::Side::Left);
    (review.inspect().take.floor_m, to_ball)
}

#[test]
fn a_dip_moves_neither_the_guessed_floor_nor_the_soles() {
    // The left foot points down as the body sinks by 10 cm, so that it is at its lowest on tiptoe.
    let dipped = with_rows(|rows| {
        for row in &mut rows[50..70] {
            row[1] -= 10.0;
            row[column("LeftFoot", "Xrotation")] += 20.0;
        }
    });
    let [(floor_m, to_ball), (own_floor_m, own_to_ball)] = [WALK, &dipped].map(footing_of);
    assert!((floor_m - own_floor_m).abs() < 0.005, "{floor_m} {own_floor_m}");
    assert!(to_ball.distance(own_to_ball) < 0.005, "{to_ball} {own_to_ball}");
}

#[test]
fn a_drift_accounts_for_no_deeper_a_sinking_than_it_makes() {
    let sinks = |floor_m: f64| {
        let text = tampered(1, |frame| -5.0 * f64::from(frame) / 30.0);
        let found = found_in(&text, &[("take.space.floor_m", json!(floor_m))]);
        assert!(found.iter().any(|own| own.0 == "drift"), "{found:?}");
        found.iter().any(|own| own.0 == "ground-penetration")
    };
    assert_eq!([0.0, 0.15].map(sinks), [false, true]);
}

#[test]
fn a_list_of_poses_a_second_apart_has_no_foot_contacts() {
    let contacts_of = |text: &str| {
        let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
        review.player().contacts().of(Limb::Leg, Side::Left).len()
    };
    let text = with_rows(|_| {});
    assert!(contacts_of(&text) > 0);
    assert_eq!(contacts_of(&text.replace("Frame Time: 0.0333333", "Frame Time: 1")), 0);
}

#[test]
fn an_elbow_that_rests_is_no_freeze_where_only_the_solver_turns_its_hand() {
    let with_hand = |turn: f64| {
        let mut random = fastrand::Rng::with_seed(1);
        with_rows(|rows| {
            for (frame, row) in rows.iter_mut().enumerate() {
                row[3..LEFT_ARM.start].iter_mut().for_each(|value| *value += 0.5 * random.f64());
                let swing = if (40..70).contains(&frame) { 0.0 } else { 1.0 + random.f64() };
                row[column("LeftForeArm", "Yrotation")] -= 0.01 * frame as f64 + swing;
                row[column("LeftHand", "Yrotation")] = turn * frame as f64;
            }
        })
    };
    let freezes = |take: String| {
        let (setup, mut host) = (crate::setup_of("take.bvh", &[]), crate::host());
        host.add(File::new("take.bvh", take.as_bytes()));
        host.add(File::new("run.bvh", with_hand(0.01).as_bytes()));
        let setup = setup.with_engine_file(EngineFile::Against, Some(Input::at("run.bvh")));
        let found = found_on(&Review::open(&setup, &host).unwrap(), Layer::Solved);
        found.iter().any(|found| found.0 == "freeze")
    };
    assert_eq!([0.0, 0.01].map(with_hand).map(freezes), [false, true]);
}

#[test]
fn one_wrong_frame_of_an_arm_that_never_moves_is_a_pop_and_no_freeze() {
    for wrong in [0, 60, 119] {
        let text = with_calm_arm(|rows| {
            rows.iter_mut().for_each(|row| row[LEFT_ARM].fill(0.0));
            rows[wrong][column("LeftArm", "Zrotation")] = 45.0;
        });
        assert_only(&text, "pop", "leftUpperArm", wrong as u64..wrong as u64 + 1);
    }
}

#[test]
fn a_whole_body_has_stopped_on_the_solved_layer_only_if_the_takes_legs_have() {
    let stops = |held_from: usize| {
        let text = with_calm_arm(|rows| {
            let held = rows[59][held_from..].to_vec();
            rows[60..63].iter_mut().for_each(|row| row[held_from..].copy_from_slice(&held));
        });
        let found = found_on(&open_bytes("take.bvh", text.as_bytes(), &[]).unwrap(), Layer::Solved);
        found.iter().any(|(check, joint, _)| (*check, joint.as_str()) == ("freeze", "hips"))
    };
    assert_eq!([0, column("Spine", "Zrotation")].map(stops), [true, false]);
}

#[test]
fn a_solver_is_not_blamed_for_the_height_of_a_body_that_stands_on_steps() {
    let on_steps = |swing_deg: f64| {
        with_rows(|rows| {
            let height = rows[0][1] + 12.0;
            for (frame, row) in rows.iter_mut().enumerate() {
                row.fill(0.0);
                (row[1], row[LEFT_KNEE - 3]) = (height, -60.0);
                row[LEFT_KNEE] = 70.0 + swing_deg * (frame % 8).abs_diff(4) as f64;
            }
        })
    };
    let (setup, mut host) =
        (crate::setup_of("take.bvh", &[("take.space.floor_m", json!(0))]), crate::host());
    host.add(File::new("take.bvh", on_steps(0.0).as_bytes()));
    host.add(File::new("run.bvh", on_steps(3.0).as_bytes()));
    let setup = setup.with_engine_file(EngineFile::Against, Some(Input::at("run.bvh")));
    let review = Review::open(&setup, &host).unwrap();
    let origins = [Layer::Source, Layer::Solved].map(|layer| {
        let scan = Scan::of(&review, layer);
        let hovers = scan.ranked_findings().into_iter().filter(|own| own.check.id() == "hover");
        Vec::from_iter(hovers.map(|own| own.origin))
    });
    assert_eq!(origins, [vec![], vec![Origin::Source]]);
}

#[test]
fn feet_that_travel_on_tiptoe_are_taken_to_step_and_flat_ones_to_skate() {
    let is_pinned = |pitch_deg: f64, rise_cm: f64| {
        let text = with_rows(|rows| {
            let height = rows[0][1] + rise_cm;
            for (frame, row) in rows.iter_mut().enumerate() {
                row.fill(0.0);
                (row[1], row[2]) = (height, 1.5 * frame as f64);
                for foot in ["LeftFoot", "RightFoot"] {
                    row[column(foot, "Xrotation")] = pitch_deg;
                }
            }
        });
        let review = open_bytes("take.bvh", text.as_bytes(), &[]).unwrap();
        !review.player().contacts().of(Limb::Leg, Side::Left).is_empty()
    };
    assert_eq!([is_pinned(0.0, 0.0), is_pinned(55.0, 10.0)], [true, false]);
}
