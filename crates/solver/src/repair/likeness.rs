//! People repeat themselves. So a gap is best filled as the take moves where all that is sound round the gap comes again.

use std::ops::{Range, RangeInclusive};

use glam::DVec4;
use stillpoint_motion::{Sorting, math::smoothstep};

use super::reel::Reel;

/// The joints that are lost count by this much of their motion on each side of the gap, and this many times as much as the others.
const SIDES_S: f64 = 0.3;
const OWN_SAY: f64 = 2.0;
/// A stretch whose motion correlates by the first is no guide, and by the second is followed in full.
const ALIKE: [f64; 2] = [0.4, 0.9];
/// So many are averaged, which leaves out what is peculiar to each.
const MOST: usize = 3;

/// A gap, as indices into the major joints' `reel`.
struct Gap<'a> {
    reel: &'a Reel,
    /// Those that are lost.
    nodes: &'a [usize],
    /// With its sides.
    known: RangeInclusive<usize>,
    /// The sound frames next to it.
    edges: [usize; 2],
}

/// The stretch that is `by` frames after a gap.
struct Match {
    by: isize,
    /// As a correlation, but one of another size counts for less.
    likeness: f64,
    trust: f64,
    /// The share of its size at which it fits best.
    gain: f64,
}

impl Gap<'_> {
    fn stride(&self) -> usize {
        self.reel.frames_in(1.0 / 30.0)
    }

    /// How each joint departs from the straight line across the gap, wherever that is known, but `by` frames later.
    fn departures(&self, by: isize) -> Vec<DVec4> {
        let [from, to] = self.edges;
        let mut all = Vec::new();
        for track in &self.reel.tracks {
            let is_lost = self.nodes.contains(&track.node);
            let value = |at: usize| track.values[at.wrapping_add_signed(by)];
            let (origin, pace) = (value(from), (value(to) - value(from)) / (to - from) as f64);
            let sign = if track.is_turn { origin.dot(track.values[from]).signum() } else { 1.0 };
            let say = sign * track.weight * if is_lost { OWN_SAY } else { 1.0 };
            let known = self.known.clone().step_by(self.stride());
            let known = known.filter(|at| !is_lost || !(from + 1..to).contains(at));
            all.extend(
                known.map(|at| say * (value(at) - origin - pace * (at as f64 - from as f64))),
            );
        }
        all
    }

    fn best_matches(&self, shifts: RangeInclusive<isize>) -> Vec<Match> {
        let product =
            |a: &[DVec4], b: &[DVec4]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f64>();
        let (own, [from, to]) = (self.departures(0), self.edges);
        // Neither a match nor its sides may take in the gap itself.
        let nearest = (to - self.known.start()).max(self.known.end() - from);
        let of_shift = |by: isize| {
            let other = self.departures(by);
            let [shared, size] = [product(&own, &other), product(&other, &other).max(1e-30)];
            let likeness = 2.0 * shared / (size + product(&own, &own));
            let trust = smoothstep((likeness - ALIKE[0]) / (ALIKE[1] - ALIKE[0]));
            Match { by, likeness, trust, gain: (shared / size).min(1.0) }
        };
        let shifts = shifts.step_by(self.stride()).filter(|by| by.unsigned_abs() > nearest);
        let mut matches = Vec::from_iter(shifts.map(of_shift).filter(|own| own.trust > 0.0));
        matches.order_by(|a, b| b.likeness.total_cmp(&a.likeness));
        let mut best = Vec::<Match>::new();
        for own in matches {
            let is_new = best.iter().all(|other| own.by.abs_diff(other.by) > 8 * self.stride());
            if is_new && best.len() < MOST {
                best.push(own);
            }
        }
        best
    }
}

/// A stretch that is like the one round a gap.
pub(super) struct Likeness {
    /// How many frames later it comes.
    pub(super) by: isize,
    /// Of its motion, to take over.
    pub(super) share: f64,
}

/// For the `nodes` that are lost in a `gap` of `reel`. Each leaves room for the frames from `first` to `last`.
pub(super) fn best(
    reel: &Reel,
    nodes: &[usize],
    gap: Range<usize>,
    [first, last]: [usize; 2],
) -> Vec<Likeness> {
    let side = reel.frames_in(SIDES_S);
    let known = gap.start.saturating_sub(side).max(first)..=(gap.end - 1 + side).min(last);
    let gap = Gap { reel, nodes, known, edges: [gap.start - 1, gap.end] };
    let best = gap.best_matches(-(first as isize)..=(reel.len - 1 - last) as isize);
    let total = best.iter().map(|own| own.trust).sum::<f64>().max(1.0);
    best.iter().map(|own| Likeness { by: own.by, share: own.gain * own.trust / total }).collect()
}
