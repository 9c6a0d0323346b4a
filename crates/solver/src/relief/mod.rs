//! How far the hips, the feet and the arms must give to stay out of the floor and the body, and to keep the source's touches.
//!
//! It is planned once for each clip, as contacts are. So a limb starts to give before it would hit, and never has to flinch.

mod arm;
mod arms;
mod floor;
mod moderation;
mod touches;
mod whirls;

use std::ops::Range;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Body, Pose, Role};

pub(crate) use self::{
    arm::{Arm, ArmTurn},
    whirls::{LEEWAY_M, Whirls},
};
use crate::{ContactSettings, Rig, Take};

/// A longer take is not looked at as a loop.
const LONGEST_LOOP_S: f64 = 12.0;
/// A loop that was cut from a capture may miss its own start by this much. For an adult.
const SEAM_M: f64 = 0.025;

/// On one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Relief {
    /// Upward.
    pub(crate) hips_m: f64,
    /// Likewise.
    pub(crate) feet_m: [f64; 2],
    pub(crate) arms: [ArmTurn; 2],
    /// The share of its leeway that each elbow and each knee must go without.
    #[serde(default)]
    restraints: [[f64; 2]; 2],
}

impl Relief {
    /// With `share` of `other` added.
    pub(crate) fn plus(self, other: &Self, share: f64) -> Self {
        Self {
            hips_m: self.hips_m + share * other.hips_m,
            feet_m: [0, 1].map(|foot| self.feet_m[foot] + share * other.feet_m[foot]),
            arms: [0, 1].map(|arm| self.arms[arm].plus(&other.arms[arm], share)),
            restraints: [0, 1].map(|limb| {
                [0, 1]
                    .map(|side| self.restraints[limb][side] + share * other.restraints[limb][side])
            }),
        }
    }
}

/// The frames of a clip that its plan is made on, about 30 a second.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Samples {
    /// The first is on frame 0, and this one on the last frame.
    last: usize,
    frames_apart: f64,
    /// Whether the clip ends as it starts.
    is_loop: bool,
}

impl Samples {
    /// `body` is the source's, so that a take is a loop on every character or on none.
    fn of(take: &Take, body: &Body) -> Self {
        let (rate, last_frame) = (take.rate(), take.last_frame());
        let stride = rate.frames_in(1.0 / 30.0).max(1);
        let last = last_frame.div_ceil(stride).max(1) as usize;
        let (mut source, mut ghost) = take.rest_poses();
        let [first, second, before, end] =
            [0, last_frame.min(1), last_frame.saturating_sub(1), last_frame].map(|frame| {
                take.pose(frame, None, &mut source, &mut ghost);
                let places = body
                    .roles()
                    .iter()
                    .filter(|(role, _)| role.is_major())
                    .map(|(_, node)| source.position(node));
                let under =
                    source.position(body.roles().get(Role::Hips).unwrap_or_default()).with_y(0.0);
                Vec::from_iter(places.map(|place| place - under))
            });
        let gap_m = |a: &[DVec3], b: &[DVec3]| {
            a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
        };
        // Its last key may repeat the first, or be up to a sample before it.
        let step_m = gap_m(&first, &second).min(gap_m(&before, &end)) * stride as f64;
        let is_closed =
            last_frame >= 3 && gap_m(&first, &end) < 1.3 * step_m + SEAM_M * body.size();
        Self {
            last,
            frames_apart: last_frame as f64 / last as f64,
            is_loop: is_closed && rate.seconds_at(last_frame) <= LONGEST_LOOP_S,
        }
    }

    fn all(self) -> Range<usize> {
        0..self.last + 1
    }

    /// Frame 0 is often a converter's T-pose, so the next sample stands in for it.
    fn frame(self, sample: usize) -> u64 {
        (sample.max((!self.is_loop).into()) as f64 * self.frames_apart).round() as u64
    }

    /// The one that is `by` after `sample`: round a loop, or else as far as the ends.
    fn beside(self, sample: usize, by: i64) -> usize {
        let (at, last) = (sample as i64 + by, self.last as i64);
        (if self.is_loop { at.rem_euclid(last) } else { at.clamp(0, last) }) as usize
    }

    /// `values`, averaged over about a fifteenth of a second on each side.
    fn blurred<T: Default>(self, values: &[T], plus: impl Fn(T, &T, f64) -> T) -> Vec<T> {
        let shares = [1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0].into_iter().zip(-3..);
        let blurred = |sample| {
            shares.clone().fold(T::default(), |sum, (share, by)| {
                plus(sum, &values[self.beside(sample, by)], share / 64.0)
            })
        };
        self.all().map(blurred).collect()
    }

    /// The highest of `values` within `reach` of each, blurred.
    fn envelope(self, values: &[f64], reach: i64) -> Vec<f64> {
        // A loop's last sample is its first again.
        let seam = if self.is_loop { values[self.last] } else { 0.0 };
        let value = |sample: usize| values[sample].max(if sample == 0 { seam } else { 0.0 });
        let highest =
            |sample| (-reach..=reach).map(|by| value(self.beside(sample, by))).fold(0.0, f64::max);
        self.blurred(&Vec::from_iter(self.all().map(highest)), |sum, own, share| sum + share * own)
    }

    /// The same, but slower to rise.
    fn gentle_envelope(self, values: &[f64], reach: i64) -> Vec<f64> {
        self.blurred(&self.envelope(values, reach), |sum, own, share| sum + share * own)
    }
}

/// Plays the samples of one clip.
struct Stage<'a> {
    take: &'a Take,
    samples: Samples,
    source: Pose,
    ghost: Pose,
}

impl Stage<'_> {
    /// From one sample to the next.
    fn step_s(&self) -> f64 {
        self.samples.frames_apart.max(1.0) / self.take.rate().fps()
    }

    /// False where the pose cannot be evaluated.
    fn show(&mut self, sample: usize) -> bool {
        self.take.pose(self.samples.frame(sample), None, &mut self.source, &mut self.ghost);
        self.ghost.unsound_node().is_none()
    }
}

/// Through one clip.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reliefs {
    samples: Samples,
    /// Empty where nothing needs any.
    each: Vec<Relief>,
}

impl Reliefs {
    /// With the frames on which each hand rests on the floor. `bodies` are the source's and the character's.
    pub(crate) fn plan(
        take: &Take,
        bodies: [&Body; 2],
        rig: &Rig,
        whirls: &Whirls,
        settings: &ContactSettings,
    ) -> (Self, [Vec<Range<u64>>; 2]) {
        let take = &take.in_outline(bodies, |_| true);
        let (samples, (source, ghost)) = (Samples::of(take, bodies[0]), take.rest_poses());
        let mut stage = Stage { take, samples, source, ghost };
        let lifts = floor::lifts(&mut stage, bodies[1]);
        let mut each = lifts.clone().unwrap_or_else(|| vec![Relief::default(); samples.last + 1]);
        whirls.restrain(samples, stage.step_s(), bodies[1].bulk(), &mut each);
        let rests = arms::plan(&mut stage, bodies, rig, lifts.map(|_| settings), &mut each);
        if each.iter().all(|relief| *relief == Relief::default()) {
            each = Vec::new();
        }
        (Self { samples, each }, rests)
    }

    pub(crate) fn is_loop(&self) -> bool {
        self.samples.is_loop
    }

    /// A quadratic B-spline through the samples, so that it has no kink at any rate.
    pub(crate) fn at(&self, frame: f64) -> Relief {
        if self.each.is_empty() {
            return Relief::default();
        }
        let place =
            (frame / self.samples.frames_apart.max(1e-9)).clamp(0.0, self.samples.last as f64);
        let (nearest, off) = (place.round() as usize, place - place.round());
        let shares =
            [0.5 * (0.5 - off) * (0.5 - off), 0.75 - off * off, 0.5 * (0.5 + off) * (0.5 + off)];
        shares.into_iter().zip(-1..).fold(Relief::default(), |sum, (share, by)| {
            sum.plus(&self.each[self.samples.beside(nearest, by)], share)
        })
    }
}
