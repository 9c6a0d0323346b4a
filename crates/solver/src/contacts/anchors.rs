//! Where each foot contact is pinned, and how much of its slide is cancelled.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Rate, math::horizontal};

use super::{Contact, Surface, feet::Trail, runs};

/// A glide of least jerk peaks at this many times its length over its duration cubed.
const QUINTIC_JERK: f64 = 60.0;
/// Between two contacts a foot can be moved unseen by these shares of its own travel and of its lift.
const COVER: [f64; 2] = [0.5, 2.0];

struct Footfall {
    frames: Range<usize>,
    /// The middle of its slide. Pinning it there halves the worst correction.
    anchor: DVec3,
    /// The longest offset that pinning needs.
    reach_m: f64,
    share: f64,
    /// How far the foot can be moved unseen on its way here.
    cover_m: f64,
}

pub(super) struct Plan {
    /// The ghost's, laid flat.
    trails: [Trail; 2],
    footfalls: [Vec<Footfall>; 2],
    rate: Rate,
    jerk_mps3: f64,
}

fn bounds(points: &[DVec3]) -> [DVec3; 2] {
    points.iter().fold([points[0]; 2], |[low, high], &point| [low.min(point), high.max(point)])
}

impl Plan {
    /// Every contact of `runs` pinned fast. `jerk_mps3` is what a glide between two may have.
    pub(super) fn new(
        mut trails: [Trail; 2],
        runs: [Vec<Range<usize>>; 2],
        rate: Rate,
        jerk_mps3: f64,
    ) -> Self {
        let of_foot = |foot: usize| {
            let (trail, mut left) = (&trails[foot], 0);
            let footfall = |frames: &Range<usize>| {
                let [low, high] = bounds(&trail[frames.clone()]).map(horizontal);
                let [from, to] =
                    bounds(&trail[std::mem::replace(&mut left, frames.end - 1)..=frames.start]);
                Footfall {
                    frames: frames.clone(),
                    anchor: low.midpoint(high),
                    reach_m: low.distance(high) / 2.0,
                    share: 1.0,
                    cover_m: COVER[0] * horizontal(to - from).length() + COVER[1] * (to.y - from.y),
                }
            };
            runs[foot].iter().map(footfall).collect()
        };
        let footfalls = [0, 1].map(of_foot);
        trails.iter_mut().flatten().for_each(|point| *point = horizontal(*point));
        Self { trails, footfalls, rate, jerk_mps3 }
    }

    /// Keeps the feet's mean offset over the take within about `budget_m`, by easing the longest pins first.
    ///
    /// They then cancel a share of their slide, which unlike a pin that drags adds no jolt.
    pub(super) fn keep_within(&mut self, budget_m: f64) {
        let falls = || self.footfalls.iter().flatten();
        // Between its contacts a foot glides from one offset to the next, so it is off for about as long again.
        let cost = |most_m: f64| -> f64 {
            falls().map(|fall| fall.reach_m.min(most_m) * fall.frames.len() as f64).sum()
        };
        let (mut most_m, allowed) = (
            falls().map(|fall| fall.reach_m).fold(0.0, f64::max),
            budget_m * 2.0 * self.trails[0].len() as f64,
        );
        while most_m > 1e-6 && cost(most_m) > allowed {
            most_m *= 0.98;
        }
        self.footfalls
            .iter_mut()
            .flatten()
            .for_each(|fall| fall.share = (most_m.max(1e-6) / fall.reach_m.max(1e-9)).min(1.0));
    }

    pub(super) fn contacts(&self) -> [Vec<Contact>; 2] {
        [0, 1].map(|foot| {
            // The frame on which the foot last left the floor, and its offset then.
            let mut left: Option<(usize, DVec3)> = None;
            let contact = |&Footfall { ref frames, anchor, share, cover_m, .. }: &Footfall| {
                let held = &self.trails[foot][frames.clone()];
                let mut entry = runs::entry(held, anchor, self.rate).scaled(share);
                if let Some((frame, offset)) = left {
                    // A foot that is barely off the floor has no time to go far.
                    let gap_s = self.rate.seconds_at((frames.start - frame) as u64);
                    let farthest_m = self.jerk_mps3 * gap_s * gap_s * gap_s / QUINTIC_JERK;
                    entry.position = offset
                        + (entry.position - offset).clamp_length_max(farthest_m.min(cover_m));
                }
                left = Some((
                    frames.end - 1,
                    entry.position - share * (held[held.len() - 1] - held[0]),
                ));
                let (start, end) = (frames.start as u64, frames.end as u64 - 1);
                Contact { start, end, surface: Surface::Ground { share }, entry }
            };
            self.footfalls[foot].iter().map(contact).collect()
        })
    }
}
