//! How each check is measured. A gauge sees frames in order, or passages of them.

use glam::DVec3;
use stillpoint_motion::Pose;
use stillpoint_solver::Layers;

use super::{Subject, film::Film, meter::Recorder, passage::Passage};
use crate::document::CheckId;

pub(super) type Gauge<'a> = Box<dyn FnMut(&Moment, &mut Recorder) + 'a>;
/// A gauge, or why its check does not apply.
pub(super) type Built<'a> = Result<Gauge<'a>, &'static str>;

/// One frame of one layer.
pub(super) struct Moment<'a> {
    pub(super) frame: u64,
    pub(super) pose: &'a Pose,
    pub(super) layers: &'a Layers,
    /// It ends on this frame.
    pub(super) film: &'a Film<'a>,
    /// Where one ends on this frame.
    pub(super) passage: Option<&'a Passage<'a>>,
}

impl Moment<'_> {
    /// This frame alone, as a range.
    pub(super) fn here(&self) -> [u64; 2] {
        [self.frame; 2]
    }

    pub(super) fn ago(&self, frames: usize) -> u64 {
        self.frame.saturating_sub(frames as u64)
    }

    /// The markers on this frame.
    pub(super) fn places(&self) -> &[DVec3] {
        self.film.places(self.film.len - 1)
    }

    /// The markers on `N` frames that are `stride` apart and end on this one, the oldest first.
    pub(super) fn recent<const N: usize>(&self, stride: usize) -> Option<[&[DVec3]; N]> {
        let oldest = (self.film.len - 1).checked_sub((N - 1) * stride)?;
        (oldest >= self.film.start())
            .then(|| std::array::from_fn(|index| self.film.places(oldest + index * stride)))
    }
}

/// A gauge that needs to see what comes after a frame, too.
pub(super) fn of_passages<'a>(read: impl Fn(&Passage, &mut Recorder) + 'a) -> Built<'a> {
    Ok(Box::new(move |now, out| now.passage.into_iter().for_each(|passage| read(passage, out))))
}

pub(super) fn for_check<'a>(check: CheckId, subject: &'a Subject) -> Built<'a> {
    let frames = subject.last_frame + 1 - subject.first_frame;
    if subject.figure.markers.is_empty() {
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

/// 0 of none.
pub(super) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}
