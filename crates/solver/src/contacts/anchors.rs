//! Where each foot contact is pinned, and how much of its slide is cancelled.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Rate, math::horizontal};

use super::{Contact, Surface, feet::Trail, runs};

/// A contact has no part in a jolt that is farther from it than this.
const GLIDE_REACH_S: f64 = 0.5;
/// What is left of a contact's correction each time that it is eased.
const EASING: f64 = 0.7;
/// A glide of least jerk peaks at this many times its length over its duration cubed.
const QUINTIC_JERK: f64 = 60.0;

struct Footfall {
    frames: Range<usize>,
    /// The middle of its slide. Pinning it there halves the worst correction.
    anchor: DVec3,
    /// The longest offset that pinning needs.
    reach_m: f64,
    share: f64,
}

pub(super) struct Plan {
    /// The ghost's, laid flat.
    trails: [Trail; 2],
    footfalls: [Vec<Footfall>; 2],
    rate: Rate,
    jerk_mps3: f64,
}

impl Plan {
    /// Every contact of `runs` pinned fast. `jerk_mps3` is what a glide between two may have.
    pub(super) fn new(
        mut trails: [Trail; 2],
        runs: [Vec<Range<usize>>; 2],
        rate: Rate,
        jerk_mps3: f64,
    ) -> Self {
        trails.iter_mut().flatten().for_each(|point| *point = horizontal(*point));
        let footfall = |foot: usize, frames: &Range<usize>| {
            let held = &trails[foot][frames.clone()];
            let (low, high) =
                held.iter().fold((held[0], held[0]), |(low, high), &p| (low.min(p), high.max(p)));
            let (anchor, reach_m) = (low.midpoint(high), low.distance(high) / 2.0);
            Footfall { frames: frames.clone(), anchor, reach_m, share: 1.0 }
        };
        let footfalls =
            [0, 1].map(|foot| runs[foot].iter().map(|run| footfall(foot, run)).collect());
        Self { trails, footfalls, rate, jerk_mps3 }
    }

    /// Cuts the pins' mean offset to about `factor` of what it is, the longest first.
    ///
    /// They then cancel a share of their slide, which unlike a pin that drags adds no jolt.
    pub(super) fn shorten_reach(&mut self, factor: f64) {
        let cost = |most_m: f64| -> f64 {
            let each = self.footfalls.iter().flatten();
            each.map(|fall| (fall.share * fall.reach_m).min(most_m) * fall.frames.len() as f64)
                .sum()
        };
        let longest = self.footfalls.iter().flatten().map(|fall| fall.share * fall.reach_m);
        let (mut most_m, wanted) = (longest.fold(0.0, f64::max), factor * cost(f64::MAX));
        while most_m > 1e-6 && cost(most_m) > wanted {
            most_m *= 0.98;
        }
        for fall in self.footfalls.iter_mut().flatten() {
            fall.share = fall.share.min(most_m.max(1e-6) / fall.reach_m.max(1e-9));
        }
    }

    /// Softens the contacts round each of `jolts`, which are a foot and a frame.
    pub(super) fn ease_near(&mut self, jolts: &[(usize, usize)]) {
        let reach = self.rate.frames_in(GLIDE_REACH_S) as usize;
        for (foot, footfalls) in self.footfalls.iter_mut().enumerate() {
            for Footfall { frames, share, .. } in footfalls {
                let near = frames.start.saturating_sub(reach)..frames.end + reach;
                if jolts.iter().any(|(jolted, frame)| *jolted == foot && near.contains(frame)) {
                    *share *= EASING;
                }
            }
        }
    }

    pub(super) fn contacts(&self) -> [Vec<Contact>; 2] {
        [0, 1].map(|foot| {
            // The frame on which the foot last left the floor, and its offset then.
            let mut left: Option<(usize, DVec3)> = None;
            let contact = |&Footfall { ref frames, anchor, share, .. }: &Footfall| {
                let held = &self.trails[foot][frames.clone()];
                let mut entry = runs::entry(held, anchor, self.rate).scaled(share);
                if let Some((frame, offset)) = left {
                    // A foot that is barely off the floor has no time to go far.
                    let gap_s = self.rate.seconds_at((frames.start - frame) as u64);
                    let farthest_m = self.jerk_mps3 * gap_s * gap_s * gap_s / QUINTIC_JERK;
                    entry.position =
                        offset + (entry.position - offset).clamp_length_max(farthest_m);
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
