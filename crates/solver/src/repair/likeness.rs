//! People repeat themselves. So a gap is best filled as the take moves where all that is sound round the gap comes again.

use std::ops::RangeInclusive;

use glam::DVec4;
use stillpoint_motion::{Sorting, math::smoothstep};

use super::{
    Repaired,
    reel::{Reel, Track},
};

/// The motion on either side says enough of a shorter gap.
const SHORTEST_S: f64 = 0.15;
/// A likeness is looked for this far before and after the gap.
const FARTHEST_S: f64 = 10.0;
/// The joints that are lost count by this much of their motion on each side of the gap, and this many times as much as the others.
const SIDES_S: f64 = 0.3;
const OWN_SAY: f64 = 2.0;
/// A stretch whose motion correlates by the first is no guide, and by the second is followed in full.
const ALIKE: [f64; 2] = [0.4, 0.9];
/// So many are averaged, which leaves out what is peculiar to each.
const MOST: usize = 3;

/// The stretches that are most like the one round a gap, each with the share of its motion to take over.
#[derive(Default)]
pub(super) struct Likenesses(Vec<(Reel, f64)>);

impl Likenesses {
    /// For the `nodes` that are lost from `start` to `end`. Each is as long as `frames`.
    pub(super) fn find(
        repaired: &Repaired,
        nodes: &[usize],
        [start, end]: [u64; 2],
        frames: &RangeInclusive<u64>,
    ) -> Self {
        let rate = repaired.take.rate();
        let has_both_sides = *frames.start() < start && end < *frames.end();
        let body = repaired
            .body
            .filter(|_| has_both_sides && rate.seconds_at(end + 1 - start) >= SHORTEST_S);
        let Some(body) = body else { return Self::default() };
        let major = body.roles().iter().filter(|(role, _)| role.is_major()).map(|(_, node)| node);
        let searched = repaired.around(start..=end, rate.frames_in(FARTHEST_S));
        let (reel, stride) = (
            Reel::read(&repaired.take, &Vec::from_iter(major), searched.clone()),
            rate.frames_in(1.0 / 30.0).max(1) as usize,
        );
        let [first, from, to, last] = [
            start.saturating_sub(rate.frames_in(SIDES_S)).max(*frames.start()),
            start - 1,
            end + 1,
            (end + rate.frames_in(SIDES_S)).min(*frames.end()),
        ]
        .map(|frame| reel.index_of(frame));
        // How each joint departs from the straight line across the gap, wherever that is known.
        let departures = |by: isize| {
            let of_track = |track: &Track| {
                let is_lost = nodes.contains(&track.node);
                let (value, say) = (
                    |at: usize| track.values[at.wrapping_add_signed(by)],
                    track.weight * if is_lost { OWN_SAY } else { 1.0 },
                );
                let (origin, pace) = (value(from), (value(to) - value(from)) / (to - from) as f64);
                let known = (first..=last)
                    .step_by(stride)
                    .filter(|at| !is_lost || !(from + 1..to).contains(at));
                let sign =
                    if track.is_turn { origin.dot(track.values[from]).signum() } else { 1.0 };
                Vec::from_iter(
                    known.map(|at| {
                        sign * say * (value(at) - origin - pace * (at as f64 - from as f64))
                    }),
                )
            };
            Vec::from_iter(reel.tracks.iter().flat_map(of_track))
        };
        let product =
            |a: &[DVec4], b: &[DVec4]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>();
        let (own, room) =
            (departures(0), [frames.start() - searched.start(), searched.end() - frames.end()]);
        let shifts = (-(room[0] as isize)..=room[1] as isize).step_by(stride);
        let mut matches =
            Vec::from_iter(shifts.filter(|by| by.unsigned_abs() > to - from).map(|by| {
                let other = departures(by);
                let [shared, size] = [product(&own, &other), product(&other, &other).max(1e-30)];
                // As a correlation, but one of another size counts for less.
                (by, 2.0 * shared / (size + product(&own, &own)), shared / size)
            }));
        matches.order_by(|a, b| b.1.total_cmp(&a.1));
        let mut best = Vec::<(isize, f64, f64)>::new();
        for (by, likeness, gain) in matches {
            let trust = smoothstep((likeness - ALIKE[0]) / (ALIKE[1] - ALIKE[0]));
            let is_new = best.iter().all(|(other, ..)| by.abs_diff(*other) > 8 * stride);
            if trust > 0.0 && is_new && best.len() < MOST {
                best.push((by, trust, gain.min(1.0)));
            }
        }
        let total = best.iter().map(|(_, trust, _)| trust).sum::<f64>().max(1.0);
        let read = |(by, trust, gain): (isize, f64, f64)| {
            let [first, last] =
                [frames.start(), frames.end()].map(|frame| frame.wrapping_add_signed(by as i64));
            (Reel::read(&repaired.take, nodes, first..=last), gain * trust / total)
        };
        Self(best.into_iter().map(read).collect())
    }

    /// Whether they give most of the lost motion.
    pub(super) fn are_close(&self) -> bool {
        self.0.iter().map(|(_, share)| share).sum::<f64>() > 0.5
    }

    /// What they do with the joint of `track`, on each of its frames. Only its changes count.
    pub(super) fn guide(&self, track: &Track) -> Vec<DVec4> {
        let mut guide = vec![DVec4::ZERO; track.values.len()];
        for (reel, share) in &self.0 {
            let is_twin =
                |other: &&Track| (other.node, other.is_turn) == (track.node, track.is_turn);
            let Some(Track { values, .. }) = reel.tracks.iter().find(is_twin) else { continue };
            let sign = if track.is_turn { values[0].dot(track.values[0]).signum() } else { 1.0 };
            guide
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += sign * share * (*value - values[0]));
        }
        guide
    }
}
