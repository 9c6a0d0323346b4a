use glam::{DQuat, dvec2};

use super::{Easing::*, *};
use crate::math::{Angle, Turn};

const EASINGS: [Easing; 6] = [Linear, Hold, Cubic, EaseIn, EaseOut, EaseInOut];
const ALL_TIME: [f64; 2] = [-100.0, 100.0];

fn line(points: &[(f64, f64)], easing: Easing) -> Keys {
    let key = |&(time, value): &(f64, f64)| Key {
        slope_in: vec![value - 2.0],
        slope_out: vec![3.0 * time],
        easing,
        ..Key::linear(time, vec![value])
    };
    Keys::new(points.iter().map(key).collect(), 1, false).unwrap()
}

/// About Z. Every second key is negated, which is the same rotation.
fn turns(degrees: &[f64], easing: Easing) -> Keys {
    let key = |(at, degrees): (usize, &f64)| {
        let turn = DQuat::about_z(degrees.to_radians()) * [1.0, -1.0][at % 2];
        Key { easing, ..Key::linear(at as f64 - 2.0, turn.to_array().into()) }
    };
    Keys::new(degrees.iter().enumerate().map(key).collect(), 4, true).unwrap()
}

fn times() -> impl Iterator<Item = f64> {
    (-400..400).map(|step| f64::from(step) / 100.0 + 0.001)
}

fn rotation_at(keys: &Keys, time: f64) -> DQuat {
    let curve = keys.to_curve().unwrap();
    curve.rotation(curve.locate(time))
}

#[test]
fn picking_is_in_pixels_whatever_the_length_of_the_segment() {
    for (length, scale) in [(10.0, 1.0), (10.0, 37.0), (1000.0, 1.0)] {
        let keys = line(&[(0.0, 0.0), (length, length)], Linear);
        let found =
            keys.nearest(&[0], dvec2(10.0, 0.0), dvec2(scale, scale), [0.0, length]).unwrap();
        assert!((found.time - 5.0).abs() < 1e-9, "{found:?}");
    }
    // Where a second is drawn ten times as long, the nearest point is nearly straight above.
    let keys = line(&[(0.0, 0.0), (10.0, 10.0)], Linear);
    let found = keys.nearest(&[0], dvec2(10.0, 0.0), dvec2(10.0, 1.0), ALL_TIME).unwrap();
    assert!((found.time - 1000.0 / 101.0).abs() < 1e-9, "{found:?}");
}

#[test]
fn inserting_leaves_the_shape_at_zero_at_negative_times_and_past_the_ends() {
    for easing in EASINGS {
        let plain = line(&[(-2.0, 1.0), (-1.0, 4.0), (0.0, -3.0), (1.0, 0.5)], easing);
        let turning = turns(&[0.0, 80.0, 10.0, 150.0], easing);
        let [mut more_plain, mut more_turning] = [plain.clone(), turning.clone()];
        for (time, index) in [(-1.5, 1), (-0.5, 3), (0.0, 4), (-3.0, 0), (2.5, 7)] {
            assert_eq!(more_plain.edit(KeyEdit::Insert { time }), Ok(index));
            more_turning.edit(KeyEdit::Insert { time }).unwrap();
        }
        assert_eq!(more_plain.keys().len(), 8);
        let [before, after] = [&plain, &more_plain].map(|keys| keys.to_curve().unwrap());
        for time in times() {
            assert!((before.scalar_at(time) - after.scalar_at(time)).abs() < 1e-12, "{easing:?}");
            let dot = rotation_at(&turning, time).dot(rotation_at(&more_turning, time));
            assert!(dot.abs() > 1.0 - 1e-12, "{easing:?} at {time}");
        }
    }
}

#[test]
fn aligned_means_equal_tangents_and_aligning_again_changes_nothing() {
    for easing in EASINGS {
        let plain = line(&[(0.0, 1.0), (1.0, 4.0), (3.0, -3.0)], easing);
        for (mut keys, key) in
            [(plain.clone(), 0), (plain, 1), (turns(&[0.0, 40.0, 50.0], easing), 1)]
        {
            keys.edit(KeyEdit::Align { key }).unwrap();
            let [slope_in, slope_out] = keys.tangents(key);
            assert_eq!(slope_in, slope_out);
            let once = keys.clone();
            keys.edit(KeyEdit::Align { key }).unwrap();
            assert_eq!(keys, once);
        }
    }
    let mut peak = line(&[(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)], Linear);
    assert!(!peak.is_aligned(1), "opposite tangents make a corner");
    let tilt = KeyEdit::Tilt { key: 1, which: Slope::In, lane: 0, slope: 2.0, both: true };
    peak.edit(tilt).unwrap();
    assert_eq!(peak.tangents(1), [vec![2.0], vec![2.0]]);
}

#[test]
fn a_track_that_starts_late_holds_its_first_value() {
    for easing in EASINGS {
        let curve = line(&[(1.0, 7.0), (2.0, 9.0)], easing).to_curve().unwrap();
        assert_eq!([-1.0, 0.0, 1.0, 2.0, 3.0].map(|at| curve.scalar_at(at)), [7., 7., 7., 9., 9.]);
    }
}

#[test]
fn each_easing_has_its_shape() {
    let halfway =
        |easing| line(&[(0.0, 2.0), (2.0, 6.0)], easing).to_curve().unwrap().scalar_at(1.0);
    assert_eq!([Linear, Hold, EaseIn, EaseOut, EaseInOut].map(halfway), [4.0, 2.0, 3.0, 5.0, 4.0]);
}

#[test]
fn easing_a_rotation_never_makes_it_whip() {
    let mut keys = turns(&[0.0, 10.0, 20.0, 30.0], Linear);
    for key in [1, 0, 2] {
        keys.edit(KeyEdit::Ease { key, easing: EaseInOut }).unwrap();
    }
    keys.edit(KeyEdit::Remove { key: 1 }).unwrap();
    for time in times() {
        assert!(rotation_at(&keys, time).angle_from(DQuat::IDENTITY) < 30.01f64.to_radians());
    }
}

#[test]
fn bounds_hold_the_extremes_between_keys() {
    let overshoot = line(&[(-2.0, 1.0), (1.0, 1.0), (2.0, 1.5)], Cubic);
    for (keys, lane) in [(overshoot, 0), (turns(&[-60.0, 60.0], Linear), 3)] {
        let fine = (0..keys.keys().len() - 1)
            .flat_map(|key| (0..=10_000).map(move |step| (key, f64::from(step) / 1e4)))
            .map(|(key, share)| keys.between(key, share, lane))
            .chain(keys.keys().iter().map(|key| key.value[lane]));
        let (low, high) = fine.fold((f64::MAX, f64::MIN), |(a, b), v| (a.min(v), b.max(v)));
        let bounds = keys.bounds(lane, ALL_TIME);
        assert!((bounds[0] - low).abs() < 1e-6 && (bounds[1] - high).abs() < 1e-6, "{bounds:?}");
        assert!(keys.keys().iter().all(|key| key.value[lane] != bounds[usize::from(lane == 3)]));
    }
}

#[test]
fn a_key_stops_short_of_its_neighbours_and_a_bad_edit_changes_nothing() {
    let mut keys = line(&[(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)], Linear);
    keys.edit(KeyEdit::Move { key: 1, time: 9.0, lane: 0, value: 5.0 }).unwrap();
    assert!((1.99..2.0).contains(&keys.keys()[1].time) && keys.keys()[1].value == [5.0]);
    let before = keys.clone();
    assert!(keys.edit(KeyEdit::Move { key: 1, time: 1.0, lane: 0, value: f64::NAN }).is_err());
    assert!(keys.edit(KeyEdit::Remove { key: 3 }).is_err());
    assert_eq!(keys, before);
    assert!(line(&[(0.0, 0.0)], Hold).edit(KeyEdit::Remove { key: 0 }).is_err());
}
