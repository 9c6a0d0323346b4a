//! The offsets that make one track end as it starts, in place and in velocity.

use glam::{DQuat, DVec3};
use stillpoint_motion::math::{turn_between, turn_of};

use super::stance::{ROUNDING, Stance};

/// A position and a rotation.
pub(super) type Place = (DVec3, DQuat);

/// How much of each offset a frame gets. In each pair, the first is the start's and the second the end's.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    /// The first frame's share of the start and the last frame's share of the end must add up to 1.
    pub(super) of_gap: [f64; 2],
    /// Nothing on the first and the last frame, and shares that add up to 1 on the frames next to those.
    pub(super) of_kink: [f64; 2],
}

/// Each frame's shares, from a cycle's first frame to its last.
pub(super) struct Spread {
    /// With none, the gap is spread evenly.
    pub(super) gaps: Option<Vec<[f64; 2]>>,
    pub(super) last: usize,
    /// For the start and the end: its share of the kink, and how many frames that is eased over.
    pub(super) kinks: [(f64, f64); 2],
}

impl Spread {
    pub(super) fn at(&self, frame: usize) -> Shares {
        let through = frame as f64 / self.last as f64;
        let of_kink = |(share, frames): (f64, f64), away: usize| {
            let left = (frames - away as f64).max(0.0) / (frames - 1.0).max(1.0);
            share * away as f64 * left * left
        };
        let evenly = [0.5 * (1.0 - through), 0.5 * through];
        Shares {
            of_gap: self.gaps.as_ref().map_or(evenly, |gaps| gaps[frame]),
            of_kink: [of_kink(self.kinks[0], frame), of_kink(self.kinks[1], self.last - frame)],
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mend {
    /// One cycle's turn.
    turn: DQuat,
    /// From the last frame to the first of the next cycle: the move, and the turn as an axis.
    gap: [DVec3; 2],
    /// Likewise, from the step that leads into the seam to the one that leaves it.
    kink: [DVec3; 2],
}

fn step(from: Place, to: Place) -> [DVec3; 2] {
    [to.0 - from.0, turn_between(from.1, to.1)]
}

impl Mend {
    /// `ends` are the first three frames and the last three. `lap` takes a frame to the next cycle.
    pub(super) fn new(ends: [Place; 6], shares: [Shares; 6], lap: Stance) -> Self {
        let turn = lap.turn();
        let next = |(position, rotation): Place| (lap.place_m + turn * position, turn * rotation);
        let mut mend = Self { turn, gap: step(ends[5], next(ends[0])), ..Self::default() };
        let closed = |at: usize| mend.apply(ends[at], shares[at]);
        let leaving = [0, 1].map(|at| step(next(closed(at)), next(closed(at + 1))));
        let coming = [4, 3].map(|at| step(closed(at), closed(at + 1)));
        // Each side's steps are carried on to the seam, so that a true acceleration there is kept.
        mend.kink = [0, 1].map(|kind| {
            let [after, before] = [leaving, coming].map(|[near, far]| near[kind] - far[kind]);
            let kink = leaving[0][kind] - coming[0][kind] + 0.5 * (after - before);
            // As much as the two sides' accelerations differ is no kink.
            kink - kink.clamp_length_max(0.5 * (after + before).length())
        });
        mend
    }

    pub(super) fn is_needed(&self) -> bool {
        self.gap.iter().chain(&self.kink).any(|offset| offset.length() > ROUNDING)
    }

    /// How far the two ends are apart, with a turn counted at `radius_m`.
    pub(super) fn gap_m(&self, radius_m: f64) -> f64 {
        self.gap[0].length() + radius_m * self.gap[1].length()
    }

    pub(super) fn apply(
        &self,
        (position, rotation): Place,
        Shares { of_gap, of_kink }: Shares,
    ) -> Place {
        let [shift, turn] = [0, 1].map(|kind| {
            let (gap, kink) = (self.gap[kind], self.kink[kind]);
            let of_start = self.turn.conjugate() * (gap * of_gap[0] + kink * of_kink[0]);
            gap * of_gap[1] - kink * of_kink[1] - of_start
        });
        (position + shift, turn_of(turn) * rotation)
    }
}
