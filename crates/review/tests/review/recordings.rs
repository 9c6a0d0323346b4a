//! Another engine's output, ghost and telemetry.

use serde_json::{Value, json};
use stillpoint_review::{
    EngineFile, Explanation, File, FlagsFile, Input, MemoryHost, Origin, Rematch, Review, Setup,
};

use crate::{
    WALK,
    checks::{LEFT_ELBOW, LEFT_KNEE, during, tampered},
    explain::{explained, flag_at},
    guesses::rewritten,
    host, open_bytes, playback, setup_of,
};

type Files<'a> = &'a [(EngineFile, &'a str)];

fn staged(files: Files, changes: &[(&str, Value)]) -> (Setup, MemoryHost) {
    let (mut setup, mut host) = (setup_of("walk.bvh", &[]), host());
    for &(which, text) in files {
        host.add(File::new(format!("{which:?}"), text.as_bytes()));
        setup = setup.with_engine_file(which, Some(Input::at(format!("{which:?}"))));
    }
    changes.iter().for_each(|(key, value)| setup.set(key, value.clone()).unwrap());
    (setup, host)
}

fn open(files: Files, changes: &[(&str, Value)]) -> Review {
    let (setup, host) = staged(files, changes);
    Review::open(&setup, &host).unwrap()
}

fn flagged(files: Files) -> (FlagsFile, Explanation) {
    let flags = flag_at(open(files, &[]), 64, None, "the arm pops");
    let flags = FlagsFile::read("flags", flags.to_json().as_bytes()).unwrap();
    let answer = explained(&flags, &staged(files, &[]).1);
    assert!(answer.reproduced, "{answer:?}");
    (flags, answer)
}

fn popping() -> String {
    tampered(LEFT_ELBOW, during(60..61, 40.0))
}

fn log() -> String {
    let row =
        |frame: u32| format!("{frame};{};{}\n", frame % 7, if frame == 60 { "0,1" } else { "1" });
    format!("frame;noise;arm weight\n{}", (0..120).map(row).collect::<String>())
}

#[test]
fn the_recording_is_the_solved_layer_and_the_take_its_ghost_at_any_offset() {
    let layers = |review| playback(review, |review| review.player().layers().clone());
    let [take, recorded] =
        [WALK, &popping()].map(|text| layers(open_bytes("own.bvh", text.as_bytes(), &[]).unwrap()));
    for offset in [0, 6] {
        let found = layers(open(
            &[(EngineFile::Against, &popping())],
            &[("against.offset_s", json!(offset as f64 / 30.0))],
        ));
        assert_eq!(found.len(), 120 - offset);
        for (frame, found) in found.iter().enumerate() {
            let mut pairs =
                found.solved.positions().zip(recorded[frame + offset].source.positions());
            assert!(pairs.all(|(a, b)| a.distance(b) < 1e-4), "{frame}");
            assert!(found.ghost.positions().eq(take[frame].source.positions()));
        }
    }
}

#[test]
fn a_fault_of_the_recording_is_blamed_on_its_solver_with_the_channel_that_shows_it() {
    let (_, answer) = flagged(&[(EngineFile::Against, &popping()), (EngineFile::Channels, &log())]);
    assert_eq!(answer.origin.to_string(), "solver:recorded");
    assert!(
        answer.summary.ends_with("there `recorded.arm weight` ranges from 0.1 to 1 (usually 1)"),
        "{}",
        answer.summary
    );
    assert_eq!(answer.evidence.unwrap().channels[1].channel, "recorded.noise");
}

#[test]
fn what_the_engines_own_ghost_has_is_not_blamed_on_its_solver() {
    let (_, answer) =
        flagged(&[(EngineFile::Against, &popping()), (EngineFile::Ghost, &popping())]);
    assert_eq!(answer.origin, Origin::Retarget);
}

#[test]
fn a_recording_of_another_body_at_a_higher_rate_is_shown_on_that_body_at_that_rate() {
    let small =
        rewritten(|offset| offset * 0.8, |row| row[..3].iter_mut().for_each(|value| *value *= 0.8));
    let review = open(&[(EngineFile::Against, &small)], &[]);
    assert!((review.inspect().retarget_scale - 0.8).abs() < 1e-9);
    let gap = |review: &Review| {
        let layers = review.player().layers();
        layers
            .ghost
            .positions()
            .zip(layers.solved.positions())
            .map(|(a, b)| a.distance(b))
            .fold(0.0, f64::max)
    };
    assert!(playback(review, gap).into_iter().all(|gap_m| gap_m < 0.02));

    let time = WALK.lines().find(|line| line.starts_with("Frame Time")).unwrap();
    let fast =
        open(&[(EngineFile::Against, &WALK.replace(time, "Frame Time: 0.0166667"))], &[]).inspect();
    assert!(
        fast.fps == 60.0 && fast.warnings[0].contains("it ends on frame 119"),
        "{:?}",
        fast.warnings
    );
}

#[test]
fn compare_judges_a_newer_recording_of_the_same_name() {
    let (flags, _) = flagged(&[(EngineFile::Against, &popping())]);
    let against = |text: &str| {
        let (input, host) = (Input::at("Against"), staged(&[(EngineFile::Against, text)], &[]).1);
        flags.compare(None, &Rematch::Export(&input), &Ok, &host).unwrap()
    };
    let repaired = against(WALK);
    assert_eq!((repaired.fixed[0].id.as_deref(), repaired.regression), (Some("f"), false));
    assert!(against(&tampered(LEFT_KNEE, during(90..91, 40.0))).regression);
    let renamed = flags.compare(None, &Rematch::Export(&Input::at("run2.bvh")), &Ok, &host());
    assert!(renamed.unwrap_err().to_string().contains("--against"));
}

#[test]
fn channels_follow_the_recordings_offset_and_pass_the_audit() {
    let mut review = open(
        &[(EngineFile::Against, WALK), (EngineFile::Channels, &log())],
        &[("against.offset_s", json!(1))],
    );
    review.player_mut().seek(30);
    assert_eq!(crate::channel(&review, "recorded.arm weight"), 0.1);
    let weights: Vec<_> = review.trace(0..=89, 30, None).into_iter().skip(1).step_by(11).collect();
    assert_eq!(weights, [[1.0, 1.0], [0.1, 1.0], [1.0, 1.0]]);
    assert!(review.into_player().audit().unwrap().passed());
}

#[test]
fn what_cannot_be_used_says_why() {
    let refusal = |files: Files, changes: &[(&str, Value)]| {
        let (setup, host) = staged(files, changes);
        Review::open(&setup, &host).err().unwrap().to_string()
    };
    assert!(refusal(&[(EngineFile::Ghost, WALK)], &[]).contains("--against"));
    assert!(
        refusal(&[(EngineFile::Against, WALK)], &[("against.offset_s", json!(9))])
            .contains("misses the take")
    );
    assert!(
        refusal(&[(EngineFile::Against, crate::REED)], &[]).starts_with("Against: cannot retarget")
    );
    assert!(
        open(&[(EngineFile::Channels, "time,a\n500,1")], &[]).warnings()[0]
            .contains("channels.offset_s")
    );
}
