//! An actor's playback: its clip, time, speed and loop.

use serde_json::{Value, json};
use stillpoint_review::Review;

use crate::{
    playback,
    rigid::{SLIDE, Track, base, open, try_open},
};

const POSE: Track = ("translation", "LINEAR", &[0.0], &[0.0, 3.0, 0.0]);

fn played(settings: Value) -> Review {
    open(&[POSE, SLIDE], &[("playback", settings), ("take.duration_s", json!(3))])
}

fn follows(settings: Value, expected: impl Fn(f64) -> f64) {
    for (frame, (x, time)) in
        playback(played(settings), |r| (base(r).x, r.playback().time)).into_iter().enumerate()
    {
        let expected = expected(frame as f64);
        assert!((x - expected).abs() < 1e-9 && (time - expected).abs() < 1e-9, "{frame}: {x}");
    }
}

#[test]
fn loops_wrap_both_ways_other_clips_clamp_and_zero_holds() {
    for speed in [-8.0, -0.5, 0.0, 1.0, 2.5, 8.0] {
        let settings =
            |loops| json!({ "clip": "clip:1", "time": 0.25, "speed": speed, "loop": loops });
        follows(settings(true), |frame| (15.0 + speed * frame).rem_euclid(60.0) / 60.0);
        follows(settings(false), |frame| (15.0 + speed * frame).clamp(0.0, 60.0) / 60.0);
    }
}

#[test]
fn a_clip_of_no_length_stays_at_zero_and_no_clip_is_the_rest_pose() {
    for (clip, height) in [(json!("clip:0"), 3.0), (json!(null), 0.0)] {
        let review = played(json!({ "clip": clip, "speed": -3, "loop": true }));
        assert_eq!(json!(review.playback().clip), clip);
        assert_eq!(playback(review, |r| (base(r).y, r.playback().time)), vec![(height, 0.0); 181]);
    }
}

#[test]
fn one_ended_event_for_each_forward_crossing() {
    let ends = |review: Review| {
        let events = playback(review, |review| review.pose_line(false).unwrap().events);
        Vec::from_iter((0..events.len()).filter(|&frame| events[frame] == ["ended"]))
    };
    assert_eq!(ends(open(&[SLIDE], &[])), [60]);
    assert_eq!(ends(played(json!({ "speed": 7 }))), [9]);
    for quiet in [json!({ "loop": true }), json!({ "time": 1 }), json!({ "time": 1, "speed": -1 })]
    {
        assert_eq!(ends(played(quiet)), [0; 0]);
    }
    let tree = json!({
        "states": [{ "name": "once", "clip": "clip:0", "loop": false }],
        "transitions": [{ "from": "once", "to": "once", "min_time_s": 1.5, "crossfade_s": 0 }],
    });
    assert_eq!(
        ends(open(&[SLIDE], &[("take.tree", tree), ("take.duration_s", json!(4))])),
        [60, 150, 240]
    );
}

#[test]
fn stepping_looping_and_seeking_agree_with_eased_and_held_keys() {
    let key = |time: f64, x: f64, easing: &str| json!({ "time": time, "value": [x, 0, 0], "easing": easing });
    let keys = [
        key(0.0, 0.0, "ease-in"),
        key(0.1, 4.0, "hold"),
        key(0.35, 2.0, "ease-out"),
        key(0.7, 5.0, "hold"),
    ];
    let curves = (
        "take.curves",
        json!([{ "clip": "clip:0", "node": 0, "property": "translation", "keys": keys }]),
    );
    let once = playback(open(&[SLIDE], std::slice::from_ref(&curves)), |review| base(review).x);
    assert_eq!((once[3], once[20], once[21], once[59]), (1.0, 4.0, 2.0, 5.0));

    let looped = [curves, ("playback", json!({ "loop": true, "laps": 50 }))];
    let (laps, mut sought) =
        (playback(open(&[SLIDE], &looped), |review| base(review).x), open(&[SLIDE], &looped));
    assert_eq!(laps.len(), 3001);
    for frame in (0..laps.len()).rev() {
        sought.player_mut().seek(frame as u64);
        assert_eq!([laps[frame], base(&sought).x], [once[frame % 60]; 2], "frame {frame}");
    }
}

#[test]
fn a_missing_clip_and_a_time_out_of_range_are_named() {
    let error = |settings| try_open(&[SLIDE], &[("playback", settings)]).err().unwrap().to_string();
    assert!(
        error(json!({ "clip": "clip:1" }))
            .contains("playback.clip of its setup: there is no clip:1")
    );
    assert!(
        error(json!({ "time": 1.5 })).contains("playback.time of its setup: 1.5 s is out of range")
    );
    let mut setup = crate::setup_of("demo", &[]);
    assert!(setup.set("playback.speed", json!(8.5)).is_err());
    assert!(setup.set("playback.clip", json!("walk")).unwrap_err().to_string().contains("clip:N"));
}

#[test]
fn a_humanoid_walks_on_from_lap_to_lap() {
    let hips = |review: &Review| {
        review.player().layers().ghost.position(review.joint_named("hips").unwrap())
    };
    let once = playback(crate::open("walk.bvh", &[]), hips);
    let laps = playback(crate::open("walk.bvh", &[("playback.loop", json!(true))]), hips);
    let (lap, travel) = (once.len() - 1, (once[once.len() - 1] - once[0]).with_y(0.0));
    assert!(travel.length() > 1.0 && laps[lap / 2].distance(once[lap / 2]) < 1e-9);
    assert!((laps[3 * lap] - laps[0]).distance(3.0 * travel) < 1e-6);
}
