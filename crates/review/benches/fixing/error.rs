//! How far a take is from the untouched one. No check has a part in it.

use std::ops::Range;

use glam::{DQuat, DVec3};
use stillpoint_motion::math::Angle;
use stillpoint_review::Review;

/// Each joint is watched this far along two of its axes, so that a roll counts too.
const LEVER_M: f64 = 0.07;

/// The solved layer of a take.
pub(crate) struct Motion {
    fps: f64,
    points: Vec<Vec<DVec3>>,
    /// Each joint's, against its parent.
    turns: Vec<Vec<DQuat>>,
}

fn squares(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance_squared(*b)).sum()
}

impl Motion {
    pub(crate) fn of(review: &Review) -> Self {
        let roles = review.body().expect("a humanoid").roles();
        let (mut points, mut turns) = (Vec::new(), Vec::new());
        review.player().replay(0..=u64::MAX, |_, layers, _| {
            let pose = &layers.solved;
            let of_joint =
                |(_, node)| [DVec3::X, DVec3::Y].map(|axis| pose.point_on(node, axis * LEVER_M));
            points.push(roles.iter().flat_map(of_joint).collect());
            turns.push(pose.locals().iter().map(|local| local.rotation).collect());
        });
        Self { fps: review.inspect().fps, points, turns }
    }

    /// The root of the summed squares of its distances from `truth`.
    ///
    /// Where frames were added or dropped, none has a twin. Each of `near` is then matched to the
    /// nearest pose of `truth`, and the error is that of the accelerations.
    pub(crate) fn error(&self, truth: &Self, near: Range<usize>) -> f64 {
        if self.points.len() == truth.points.len() {
            return self
                .points
                .iter()
                .zip(&truth.points)
                .map(|(a, b)| squares(a, b))
                .sum::<f64>()
                .sqrt();
        }
        let (stride, slip) = (
            (self.fps / 30.0).round().max(1.0) as usize,
            self.points.len().abs_diff(truth.points.len()),
        );
        let inner = |own: &Self, frames: Range<usize>| {
            frames.start.max(stride)..frames.end.min(own.points.len() - stride)
        };
        let bends = |own: &Self, at: usize| {
            let [a, b, c] = [at - stride, at, at + stride].map(|at| &own.points[at]);
            Vec::from_iter((0..b.len()).map(|point| a[point] + c[point] - 2.0 * b[point]))
        };
        let of_frame = |at: usize| {
            let gap = |other: &usize| squares(&self.points[at], &truth.points[*other]);
            let twin = inner(truth, at.saturating_sub(slip)..at + slip + 1)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)));
            twin.map_or(0.0, |twin| squares(&bends(self, at), &bends(truth, twin)))
        };
        inner(self, near).map(of_frame).sum::<f64>().sqrt()
    }

    /// The most that any joint is turned from `other`'s on a frame that is not `near`, in degrees.
    pub(crate) fn turn_outside(&self, other: &Self, near: &Range<usize>) -> f64 {
        let frames =
            self.turns.iter().zip(&other.turns).enumerate().filter(|(at, _)| !near.contains(at));
        let angles = frames.flat_map(|(_, (a, b))| a.iter().zip(b).map(|(a, b)| a.angle_from(*b)));
        angles.fold(0.0, f64::max).to_degrees()
    }
}
