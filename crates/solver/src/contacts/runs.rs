//! From a path over time to runs of frames in contact.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Rate, Role, math::runs};

use super::ContactSettings;
use crate::glide::Glide;

/// Differences are taken over about a thirtieth of a second, so that every rate sees the same motion.
pub(super) fn stride(rate: Rate) -> usize {
    rate.frames_in(1.0 / 30.0).max(1) as usize
}

pub(super) fn velocities(path: &[DVec3], rate: Rate) -> Vec<DVec3> {
    let velocity = |frame: usize| {
        let (from, to) =
            (frame.saturating_sub(stride(rate)), (frame + stride(rate)).min(path.len() - 1));
        (path[to] - path[from]) / rate.seconds_at((to - from).max(1) as u64)
    };
    (0..path.len()).map(velocity).collect()
}

/// The largest third difference, in m/s³. The first frames are left out, as they may hold a T-pose.
pub(super) fn peak_jerk(path: &[DVec3], rate: Rate) -> f64 {
    let (stride, stride_s) = (stride(rate), rate.seconds_at(stride(rate) as u64));
    let third =
        |p: &[DVec3]| (p[3 * stride] - 3.0 * p[2 * stride] + 3.0 * p[stride] - p[0]).length();
    let peak_m = path.windows(3 * stride + 1).skip(stride).map(third).fold(0.0, f64::max);
    peak_m / (stride_s * stride_s * stride_s)
}

/// How the offset from `path` to `anchor` starts out.
pub(super) fn entry(path: &[DVec3], anchor: DVec3, rate: Rate) -> Glide {
    let offsets =
        [0, 1, 2].map(|strides| anchor - path[(strides * stride(rate)).min(path.len() - 1)]);
    Glide::through(offsets, rate.seconds_at(stride(rate) as u64)).tamed()
}

/// The runs of `joint`. For each frame, `excesses` has its worst measure over that measure's limit.
pub(super) fn label(
    excesses: impl Iterator<Item = f64>,
    joint: Role,
    rate: Rate,
    settings: &ContactSettings,
) -> Vec<Range<usize>> {
    let mut down = false;
    let label = |excess| {
        down = excess < if down { settings.hysteresis } else { 1.0 };
        down
    };
    let mut labels: Vec<bool> = excesses.map(label).collect();
    let is_hand = matches!(joint, Role::LeftHand | Role::RightHand);
    let shortest_s = if is_hand { settings.grip_shortest_s } else { settings.shortest_s };
    for value in [false, true] {
        flip_short_runs(&mut labels, value, rate.frames_in(shortest_s) as usize);
    }
    for edit in settings.overrides.iter().filter(|edit| edit.joint == joint) {
        let frames =
            labels.iter_mut().zip(0..).filter(|(_, frame)| (edit.start..=edit.end).contains(frame));
        frames.for_each(|(label, _)| *label = edit.contact);
    }
    runs(0..labels.len(), |at| labels[at]).collect()
}

/// Runs that touch an end of the take are kept, since they may go on beyond it.
fn flip_short_runs(labels: &mut [bool], value: bool, shortest: usize) {
    let inside = |run: &Range<usize>| run.start > 0 && run.end < labels.len();
    let short: Vec<_> = runs(0..labels.len(), |at| labels[at] == value)
        .filter(|run| run.len() < shortest && inside(run))
        .collect();
    short.into_iter().for_each(|run| labels[run].fill(!value));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_between_the_two_limits_keeps_the_label_it_has() {
        let excesses =
            [1.2, 0.9, 1.2, 0.9, 5.0, 1.2, 0.0].into_iter().flat_map(|excess| [excess; 10]);
        assert_eq!(
            label(excesses, Role::LeftFoot, Rate::DEFAULT, &ContactSettings::default()),
            [10..40, 60..70]
        );
    }

    #[test]
    fn blips_are_removed_but_not_at_the_ends() {
        let mut labels = [true, false, false, true, false, false, true, true];
        flip_short_runs(&mut labels, true, 2);
        assert_eq!(labels, [true, false, false, false, false, false, true, true]);
    }
}
