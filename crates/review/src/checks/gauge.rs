//! How each check is measured. A gauge sees frames in order, and remembers only the last few.

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_motion::Pose;

use super::{Subject, meter::Recorder};
use crate::document::CheckId;

/// How many of the longest stride a gauge may look back in [`Moment::trails`], or else half a second.
pub(super) const REMEMBERED_STRIDES: usize = 8;

pub(super) type Gauge<'a> = Box<dyn FnMut(&Moment, &mut Recorder) + 'a>;
/// A gauge, or why its check does not apply.
pub(super) type Built<'a> = Result<Gauge<'a>, &'static str>;

/// One frame of one layer.
pub(super) struct Moment<'a> {
    pub(super) frame: u64,
    pub(super) pose: &'a Pose,
    pub(super) ghost: &'a Pose,
    /// The markers' places on this frame and on those before it.
    pub(super) trails: &'a VecDeque<Vec<DVec3>>,
}

impl Moment<'_> {
    /// This frame alone, as a range.
    pub(super) fn here(&self) -> [u64; 2] {
        [self.frame; 2]
    }

    pub(super) fn ago(&self, frames: usize) -> u64 {
        self.frame.saturating_sub(frames as u64)
    }

    /// The markers on `N` frames that are `stride` apart and end on this one, the oldest first.
    pub(super) fn recent<const N: usize>(&self, stride: usize) -> Option<[&[DVec3]; N]> {
        (self.trails.len() > (N - 1) * stride)
            .then(|| std::array::from_fn(|index| &self.trails[(N - 1 - index) * stride][..]))
    }
}

/// How many frames back any gauge looks in [`Moment::trails`].
pub(super) fn longest_memory(subject: &Subject) -> usize {
    let stride = subject.strides().into_iter().max().unwrap_or(1);
    (REMEMBERED_STRIDES * stride).max(subject.frames_in(0.5) + 2)
}

pub(super) fn for_check<'a>(check: CheckId, subject: &'a Subject) -> Built<'a> {
    let frames = subject.last_frame + 1 - subject.first_frame;
    if subject.markers.is_empty() {
        return Err("the file has no joints");
    }
    if check.traits().needs_motion && frames < 6 {
        return Err("the take is too short");
    }
    (check.definition().gauge)(subject)
}

/// From `point` to the nearest point of the segment between `from` and `to`.
pub(super) fn off_segment(point: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let segment = stillpoint_motion::Capsule { ends: [from, to], radius_m: 0.0 };
    point - segment.point_at(segment.nearest_along(point))
}
