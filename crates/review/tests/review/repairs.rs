//! Repairs as a setup gives them, and `fix`, which finds them.

use serde_json::{Value, json};
use stillpoint_motion::{
    Pose,
    math::{Angle, smoothstep},
};
use stillpoint_review::{
    BakeFormat, Checkpoint, File, Layer, MemoryHost, Origin, Rematch, Review, Setup,
    diagnosis::{Answers, Comparison, Finding, Fix, FixTarget, Scan},
};

use crate::{
    WALK, channel, explain::flag_at, faults::column, host, open, open_bytes, playback, setup_of,
};

/// The demo's first seconds as a BVH at 60 fps, which has no fault.
fn sound() -> String {
    let mut setup = setup_of("demo", &[("take.duration_s", json!(5))]);
    setup.switch_off("all").unwrap();
    String::from_utf8(Review::open(&setup, &host()).unwrap().bake(BakeFormat::Bvh).unwrap())
        .unwrap()
}

/// `sound`, with its rows changed. `change` is also given the first column that turns the left upper arm.
fn damaged(sound: &str, change: impl Fn(&mut Vec<Vec<f64>>, usize)) -> String {
    let (head, rows) = sound.split_at(sound.find("Frame Time").unwrap());
    let (time, rows) = rows.split_once('\n').unwrap();
    let numbers = |row: &str| row.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut rows: Vec<Vec<f64>> = rows.lines().map(numbers).collect();
    let arm = open_bytes("take.bvh", sound.as_bytes(), &[]).unwrap().inspect().take.roles
        [&stillpoint_review::Role::LeftUpperArm]
        .clone();
    let above = &head[..head.find(&format!("JOINT {arm}")).unwrap()];
    change(&mut rows, above.matches("rotation").count() + above.matches("position").count());
    let line = |row: &Vec<f64>| Vec::from_iter(row.iter().map(f64::to_string)).join(" ");
    let head = &head[..head.find("Frames:").unwrap()];
    format!(
        "{head}Frames: {}\n{time}\n{}",
        rows.len(),
        Vec::from_iter(rows.iter().map(line)).join("\n")
    )
}

fn spiked() -> String {
    damaged(&sound(), |rows, arm| rows[150][arm] += 30.0)
}

fn spike() -> (&'static str, Value) {
    (
        "take.repairs",
        json!([{ "kind": "spike", "joint": "leftUpperArm", "start": 150, "end": 150 }]),
    )
}

fn host_of(text: &str) -> MemoryHost {
    [File::new("take.bvh", text.as_bytes())].into_iter().collect()
}

fn opened(text: &str, changes: &[(&str, Value)]) -> Review {
    open_bytes("take.bvh", text.as_bytes(), changes).unwrap()
}

/// With no pass but the repairs.
fn repaired(text: &str, repairs: Value) -> Vec<Pose> {
    let mut setup = setup_of("take.bvh", &[("take.space.floor_m", json!(0))]);
    setup.switch_off("all").unwrap();
    setup.set("take.repairs", repairs).unwrap();
    playback(Review::open(&setup, &host_of(text)).unwrap(), |own| {
        own.player().layers().solved.clone()
    })
}

/// In metres, where a turn of a radian counts as 0.2 m too.
fn gap(a: &Pose, b: &Pose) -> f64 {
    let of_node = |node| {
        a.position(node).distance(b.position(node))
            + 0.2 * a.rotation(node).angle_from(b.rotation(node))
    };
    (0..a.locals().len()).map(of_node).fold(0.0, f64::max)
}

fn failures(review: &Review, layer: Layer) -> Vec<Finding> {
    Scan::of(review, layer).failures().into_iter().cloned().collect()
}

fn fixed(review: &Review, target: FixTarget, layer: Layer) -> Fix {
    Fix::of(review, target, layer, &|_| {}).unwrap()
}

#[test]
fn each_kind_takes_out_most_of_its_fault_and_leaves_earlier_frames_as_they_are() {
    type Change = fn(&mut Vec<Vec<f64>>, usize);
    let cases: [(&str, [u64; 2], Change); 8] = [
        ("spike", [150, 151], |rows, arm| (150..152).for_each(|row| rows[row][arm] += 30.0)),
        ("spike", [300, 300], |rows, arm| rows[300][arm] += 30.0),
        ("offset", [120, 179], |rows, arm| (120..180).for_each(|row| rows[row][arm + 2] += 30.0)),
        ("smooth", [120, 179], |rows, arm| {
            (120..180).for_each(|row| rows[row][arm] += [5.0, -5.0][row % 2])
        }),
        ("notch", [120, 239], |rows, arm| {
            (120..240).for_each(|row| {
                rows[row][arm + 2] += 5.0 * libm::sin(row as f64 * std::f64::consts::TAU / 15.0)
            })
        }),
        ("fill", [150, 159], |rows, _| (150..160).for_each(|row| rows[row] = rows[149].clone())),
        ("fill", [121, 179], |rows, _| {
            (121..180).for_each(|row| rows[row] = rows[row / 4 * 4].clone())
        }),
        ("level", [120, 239], |rows, _| {
            let hips = rows[0][1];
            (120..rows.len())
                .for_each(|row| rows[row][0] += hips * 0.3 * ((row - 119) as f64 / 120.0).min(1.0))
        }),
    ];
    let sound = sound();
    let truth = repaired(&sound, json!([]));
    for (kind, [start, end], change) in cases {
        let (text, joint) = (
            damaged(&sound, change),
            (!["fill", "level"].contains(&kind)).then_some("leftUpperArm"),
        );
        let [before, after] =
            [json!([]), json!([{ "kind": kind, "joint": joint, "start": start, "end": end }])]
                .map(|repairs| repaired(&text, repairs));
        let error = |poses: &[Pose]| poses.iter().zip(&truth).map(|(a, b)| gap(a, b)).sum::<f64>();
        assert!(
            error(&after) < 0.3 * error(&before),
            "{kind}: {} of {}",
            error(&after),
            error(&before)
        );
        assert!(after[..110] == before[..110], "{kind}");
    }
}

#[test]
fn a_long_gap_is_filled_from_the_like_of_it_elsewhere_in_the_take() {
    let (gap_rows, arm) = (15..40, crate::checks::LEFT_ELBOW - 5..crate::checks::LEFT_ELBOW + 4);
    let filled = |rows: &mut Vec<Vec<f64>>, _| {
        for (row, column) in gap_rows.clone().flat_map(|row| arm.clone().map(move |at| (row, at))) {
            let [from, to] = [rows[14][column], rows[40][column]];
            rows[row][column] = from + (to - from) * (row - 14) as f64 / 26.0;
        }
    };
    let (text, truth) = (damaged(WALK, filled), repaired(WALK, json!([])));
    let fix = fixed(&opened(&text, &[]), FixTarget::All, Layer::Source);
    let fills = fix.changes.iter().filter(|change| change.value["kind"] == "fill");
    let fills = Value::from_iter(fills.map(|change| change.value.clone()));
    let [before, after] = [json!([]), fills].map(|repairs| {
        repaired(&text, repairs).iter().zip(&truth).map(|(a, b)| gap(a, b)).sum::<f64>()
    });
    assert!(after < 0.5 * before, "{after} of {before}");
}

#[test]
fn a_lost_arm_is_filled_from_a_joint_that_moves_with_it() {
    // The swing never repeats itself, and the head nods in step with it.
    let swinging = |rows: &mut Vec<Vec<f64>>, _| {
        let (mut random, mut angle, mut speed) = (fastrand::Rng::with_seed(3), 0.0, 0.0);
        *rows = vec![rows[0].clone(); 400];
        for row in rows {
            speed = 0.8 * speed - 0.05 * angle + 4.0 * (random.f64() - 0.5);
            angle += speed;
            row[column("LeftForeArm", "Yrotation")] += angle;
            row[column("Head", "Xrotation")] += 0.5 * angle;
        }
    };
    let sound = damaged(WALK, swinging);
    let truth = repaired(&sound, json!([]));
    let elbow = column("LeftForeArm", "Yrotation");
    let text =
        damaged(&sound, |rows, _| (200..224).for_each(|at| rows[at][elbow] = rows[199][elbow]));
    // A `spike` is the bare curve.
    let [filled, curved] = ["fill", "spike"].map(|kind| {
        let repair = json!([{ "kind": kind, "joint": "leftLowerArm", "start": 200, "end": 223 }]);
        repaired(&text, repair).iter().zip(&truth).map(|(a, b)| gap(a, b)).sum::<f64>()
    });
    assert!(filled < 0.4 * curved, "{filled} of {curved}");
}

#[test]
fn level_on_a_foot_lifts_a_dip_and_leaves_a_hop() {
    let sound = sound();
    let truth = repaired(&sound, json!([]));
    let off_m = |share_of_height: f64| {
        let text = damaged(&sound, |rows, _| {
            let rise = |row: usize| libm::sin((row - 20) as f64 * std::f64::consts::PI / 30.0);
            (20..50).for_each(|row| rows[row][1] *= 1.0 + share_of_height * rise(row) * rise(row))
        });
        let level = json!([{ "kind": "level", "way": "vertical", "joint": "leftFoot", "start": 14, "end": 56 }]);
        let poses = repaired(&text, level);
        assert!([14, 56].iter().all(|&end| gap(&poses[end], &truth[end]) < 0.002));
        gap(&poses[35], &truth[35])
    };
    assert!(off_m(-0.1) < 0.02 && off_m(0.1) > 0.08, "{} {}", off_m(-0.1), off_m(0.1));
}

#[test]
fn fix_fills_an_arm_that_drops_to_its_rest_pose_from_the_first_lost_frame() {
    let sound = sound();
    let text =
        damaged(&sound, |rows, arm| (200..215).for_each(|at| rows[at][arm..arm + 9].fill(0.0)));
    let fix = fixed(&opened(&text, &[]), FixTarget::All, Layer::Source);
    let repairs = fix.changes.iter().filter(|change| change.key.starts_with("take.repairs"));
    let repairs = Value::from_iter(repairs.map(|change| change.value.clone()));
    let truth = repaired(&sound, json!([]));
    let [before_m, after_m] = [json!([]), repairs.clone()].map(|repairs| {
        repaired(&text, repairs).iter().zip(&truth).map(|(a, b)| gap(a, b)).fold(0.0, f64::max)
    });
    assert!(before_m > 0.3 && after_m < 0.03, "{before_m} {after_m} {repairs}");
}

#[test]
fn level_holds_up_a_body_that_sinks_quickly() {
    let text = damaged(WALK, |rows, _| {
        *rows = vec![rows[0].clone(); 150];
        rows.iter_mut().enumerate().for_each(|(at, row)| row[1] -= 25.0 * at as f64 / 30.0);
    });
    let [before_m, after_m] = [json!([]), json!([{ "kind": "level", "way": "vertical" }])]
        .map(|repairs| repaired(&text, repairs))
        .map(|poses| (poses[30].position(0).y - poses[120].position(0).y).abs());
    assert!(before_m > 0.7 && after_m < 0.05, "{before_m} {after_m}");
}

#[test]
fn fix_spares_a_wobble_only_if_it_is_faint_and_brief() {
    let is_spared = |degrees: f64, frames: usize| {
        let text = damaged(WALK, |rows, _| {
            for (at, row) in rows[30..30 + frames].iter_mut().enumerate() {
                let wave = libm::sin(std::f64::consts::TAU * 4.0 * at as f64 / 30.0);
                row[column("LeftForeArm", "Yrotation")] += degrees * wave;
            }
        });
        let fix = fixed(&opened(&text, &[]), FixTarget::All, Layer::Source);
        let has_wobble = |all: &[Finding]| all.iter().any(|own| own.check.id() == "wobble");
        let is_spared = fix.reasons.iter().any(|reason| reason.contains("own rhythm"));
        assert_eq!(is_spared, has_wobble(&fix.remaining), "{degrees} {frames}");
        (is_spared || has_wobble(&fix.fixed)).then_some(is_spared)
    };
    let faintest_found = (250..400).find_map(|size| is_spared(f64::from(size) / 100.0, 27));
    let spared = [faintest_found, is_spared(3.0, 75), is_spared(9.0, 27)];
    assert_eq!(spared, [true, false, false].map(Some));
}

#[test]
fn untwist_changes_only_the_roll() {
    let sound = sound();
    let repair = json!([{ "kind": "untwist", "joint": "leftUpperArm", "start": 120, "end": 179 }]);
    let text = damaged(&sound, |rows, arm| {
        (120..180).for_each(|row| (0..3).for_each(|axis| rows[row][arm + axis] += 40.0))
    });
    let (before, after) = (repaired(&text, json!([])), repaired(&text, repair));
    let [elbow, hand] =
        ["leftLowerArm", "leftHand"].map(|role| opened(&text, &[]).joint_named(role).unwrap());
    assert!(before[150].position(elbow).distance(after[150].position(elbow)) < 1e-6);
    assert!(before[150].rotation(hand).angle_from(after[150].rotation(hand)) > 0.2);
}

#[test]
fn retime_evens_out_skipped_and_doubled_time_and_keeps_the_frames() {
    type Change = fn(&mut Vec<Vec<f64>>, usize);
    let cases: [([u64; 2], Change); 2] = [
        ([150, 150], |rows, _| drop(rows.drain(150..158))),
        ([150, 157], |rows, _| (0..8).for_each(|_| rows.insert(150, rows[149].clone()))),
    ];
    let sound = sound();
    let truth = repaired(&sound, json!([]));
    let step = |poses: &[Pose], at: usize| {
        poses[at].position(0).distance(poses[at - 1].position(0)) + gap(&poses[at], &poses[at - 1])
    };
    for ([start, end], change) in cases {
        let text = damaged(&sound, change);
        let (before, after) = (
            repaired(&text, json!([])),
            repaired(&text, json!([{ "kind": "retime", "start": start, "end": end }])),
        );
        let unevenness = |poses: &[Pose]| {
            (140..170).map(|at| (step(poses, at) - step(poses, at - 1)).abs()).fold(0.0, f64::max)
        };
        assert!(
            unevenness(&after) < (0.3 * unevenness(&before)).max(1.5 * unevenness(&truth)),
            "{end}"
        );
        assert!(
            after.len() == before.len()
                && after[..95] == before[..95]
                && after[215..] == before[215..]
        );
    }
}

#[test]
fn only_the_solved_layer_is_repaired_through_a_retarget_and_at_another_rate() {
    let (text, character) = (spiked(), ("character.input", json!("mannequin")));
    let mut review =
        opened(&text, &[character.clone(), ("fps", json!(60)), spike(), ("fps", json!(120))]);
    let pops = |layer| {
        Vec::from_iter(failures(&review, layer).into_iter().filter(|own| own.check.id() == "pop"))
    };
    assert!(pops(Layer::Source)[0].repaired && pops(Layer::Ghost)[0].repaired);
    // Nor is the solver said to stray, though the hand is far from the ghost's.
    let strays = |own: &Finding| ["pop", "deviation"].contains(&own.check.id());
    assert!(!failures(&review, Layer::Solved).iter().any(strays));
    review.player_mut().seek(300);
    assert!(
        channel(&review, "repair.correction") > 180.0 && channel(&review, "repair.active") == 1.0
    );
    assert_eq!(review.player().correctors().next(), Some("repair"));

    let hashes = |setup: &Setup| {
        playback(Review::open(setup, &host_of(&text)).unwrap(), |own| own.hash().unwrap())
    };
    let (plain, mut off) = (setup_of("take.bvh", &[]), setup_of("take.bvh", &[spike()]));
    off.switch_off("repair").unwrap();
    assert_eq!(hashes(&off), hashes(&plain));
    assert_eq!(
        hashes(&setup_of("take.bvh", &[spike(), ("take.repairs.0.enabled", json!(false))])),
        hashes(&plain)
    );
    assert!(!plain.to_json().contains("repair"));
}

#[test]
fn a_repaired_take_passes_the_audit_and_continues_from_a_checkpoint() {
    let kinds = ["smooth", "retime", "level", "notch", "offset"];
    let repairs = [(
        "take.repairs",
        json!(kinds.map(|kind| json!({ "kind": kind, "start": 10, "end": 30 }))),
    )];
    let mut review = open("walk.bvh", &repairs);
    assert!(review.player_mut().audit().unwrap().passed());
    review.player_mut().seek(20);
    let saved =
        Checkpoint::read("saved", review.checkpoint().unwrap().to_json().as_bytes()).unwrap();
    let mut resumed = open("walk.bvh", &repairs);
    resumed.restore(&saved).unwrap();
    assert_eq!(
        playback(resumed, |own| own.hash().unwrap()),
        playback(review, |own| own.hash().unwrap())
    );
}

#[test]
fn any_range_gives_sound_poses_or_an_error() {
    let last = open("walk.bvh", &[]).last_frame();
    for kind in ["spike", "offset", "smooth", "notch", "fill", "retime", "untwist", "level"] {
        for [start, end] in [
            [0, 0],
            [0, 1],
            [0, last],
            [1, last - 1],
            [last, last],
            [last - 1, u64::MAX],
            [u64::MAX; 2],
        ] {
            let joint = (kind == "untwist").then_some("leftHand");
            let repairs = [(
                "take.repairs",
                json!([{ "kind": kind, "joint": joint, "start": start, "end": end }]),
            )];
            match open_bytes("walk.bvh", WALK.as_bytes(), &repairs) {
                Ok(review) => {
                    assert!(playback(review, |own| own.hash().is_ok()).iter().all(|&is| is))
                }
                Err(error) => assert!(error.to_string().contains("needs sound frames"), "{error}"),
            }
        }
    }
}

#[test]
fn says_what_is_wrong_with_a_repair_or_why_it_does_not_run() {
    for (repair, words) in [
        (json!({ "kind": "polish" }), "unknown variant `polish`"),
        (json!({ "kind": "spike", "start": 5, "end": 4 }), "ends at frame 4"),
        (json!({ "kind": "spike", "joint": "leftHnd" }), "Did you mean `leftHand`?"),
        (json!({ "kind": "spike", "hertz": 3 }), "takes no `hertz`"),
        (json!({ "kind": "smooth", "hertz": 0 }), "outside the range"),
        (json!({ "kind": "untwist" }), "needs the joint"),
    ] {
        let error = Setup::default().set("take.repairs.0", repair).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let warnings = |changes: &[(&str, Value)]| open("walk.bvh", changes).warnings().join("\n");
    assert!(warnings(&[spike()]).contains("starts after the last frame"));
    assert!(
        warnings(&[spike(), ("playback.loop", json!(true))]).contains("its repairs do not run")
    );
}

#[test]
fn a_fault_that_a_repair_makes_is_blamed_on_it() {
    let harsh =
        json!([{ "kind": "retime", "start": 150, "end": 150, "missing_s": 0.5, "blend_s": 0 }]);
    let found = failures(&opened(&sound(), &[("take.repairs", harsh)]), Layer::Solved);
    assert!(found.iter().any(|own| own.origin == Origin::Solver("repair")), "{found:?}");
}

#[test]
fn fix_mends_a_bare_take_as_a_scan_then_finds_it_and_moves_no_other_frame() {
    let text = spiked();
    let review = opened(&text, &[]);
    let fix = fixed(&review, FixTarget::All, Layer::Source);
    let after = Review::open(&fix.setup, &host_of(&text)).unwrap();
    assert_eq!((fix.fixed.len(), fix.new.len()), (1, 0));
    assert_eq!(fix.remaining, failures(&after, Layer::Solved));
    let mut by_hand = review.setup().clone();
    fix.changes.iter().for_each(|change| by_hand.set(&change.key, change.value.clone()).unwrap());
    assert_eq!(by_hand, fix.setup);
    let moved = playback(after, |own| own.player().layers().solved != own.player().layers().source);
    assert_eq!(Vec::from_iter((0..moved.len()).filter(|&frame| moved[frame])), [150]);

    let waived = opened(&text, &[("checks.waivers", json!([{ "check": "pop" }]))]);
    assert_eq!(fixed(&waived, FixTarget::All, Layer::Solved).changes, []);
}

#[test]
fn fix_plants_a_skating_foot_with_a_weight_over_its_steps() {
    let fix = fixed(&open("walk.bvh", &[]), FixTarget::All, Layer::Source);
    assert!(
        !fix.fixed.is_empty() && fix.changes.iter().any(|change| change.key == "weights.plant")
    );
    assert_eq!(
        [fix.remaining, fix.new].concat(),
        failures(&Review::open(&fix.setup, &host()).unwrap(), Layer::Solved)
    );
}

#[test]
fn a_fixed_flag_compares_as_fixed_and_is_explained_as_repaired() {
    let (text, host) = (spiked(), host_of(&spiked()));
    let flags = flag_at(opened(&text, &[]), 150, Some("leftUpperArm"), "it pops");
    let fix = fixed(&opened(&text, &[]), FixTarget::Flag(&flags.flags()[0]), Layer::Solved);
    assert_eq!(Vec::from_iter(fix.changes.iter().map(|change| &change.key)), ["take.repairs.0"]);
    let judged = Comparison::of(&flags, None, &Rematch::Setup(&fix.setup), &Ok, &host).unwrap();
    assert!(judged.fixed.iter().any(|own| own.id.is_some()) && !judged.regression, "{judged:?}");

    // A later flag there is about the solved pose, unless it says otherwise.
    for (note, origin, words) in [
        ("it pops", Origin::None, "the source has a pop that a repair takes out"),
        ("the source pops", Origin::Source, "a repair takes it out"),
    ] {
        let later =
            flag_at(Review::open(&fix.setup, &host).unwrap(), 150, Some("leftUpperArm"), note);
        let told = Answers::of(&later, None, &host).unwrap().flags.remove(0);
        assert!(told.origin == origin && told.summary.contains(words), "{}", told.summary);
    }
}

#[test]
fn fix_fills_a_run_of_doubled_frames_once_and_keeps_those_that_are_sound() {
    let text = damaged(&sound(), |rows, _| {
        (121..182).for_each(|row| rows[row] = rows[row / 4 * 4].clone())
    });
    let fix = fixed(&opened(&text, &[]), FixTarget::All, Layer::Source);
    let repairs = fix.changes.iter().filter(|change| change.key.starts_with("take.repairs"));
    let repairs = Vec::from_iter(repairs.map(|change| change.value.clone()));
    assert!(fix.fixed.len() == 1 && repairs.len() == 1, "{:?} {repairs:?}", fix.fixed);
    let [truth, before, after] =
        [(sound(), json!([])), (text.clone(), json!([])), (text, json!(repairs))]
            .map(|(text, repairs)| repaired(&text, repairs));
    let error = |poses: &[Pose]| poses.iter().zip(&truth).map(|(a, b)| gap(a, b)).sum::<f64>();
    assert!(error(&after) < 0.2 * error(&before), "{} of {}", error(&after), error(&before));
}

#[test]
fn fix_levels_a_drift_unless_that_would_flatten_a_climb() {
    let risen_m = |step_cm: f64| {
        let text = damaged(WALK, |rows, _| {
            *rows = vec![rows[0].clone(); 240];
            for (at, row) in rows.iter_mut().enumerate() {
                let climbed = smoothstep((at as f64 - 150.0) / 20.0);
                row[1] += 6.0 * (at.clamp(30, 150) - 30) as f64 / 30.0 + step_cm * climbed;
            }
        });
        // Away from the floor, as on a climbing frame, those checks would not object.
        let unchecked = ["checks.hover.enabled", "checks.ground-penetration.enabled"];
        let [hover, ground] = unchecked.map(|key| (key, json!(false)));
        let review = opened(&text, &[("take.space.floor_m", json!(0)), hover, ground]);
        let fix = fixed(&review, FixTarget::All, Layer::Source);
        let repairs = fix.changes.iter().filter(|change| change.key.starts_with("take.repairs"));
        let poses = repaired(&text, repairs.map(|change| change.value.clone()).collect());
        [[40, 130], [130, 200]]
            .map(|[from, to]| poses[to].position(0).y - poses[from].position(0).y)
    };
    let ([drift_m, _], [_, step_m]) = (risen_m(0.0), risen_m(60.0));
    assert!(drift_m.abs() < 0.05 && step_m > 0.5, "{drift_m} {step_m}");
}
