//! How each check is measured. A gauge sees frames in order, and remembers only the last few.

mod anatomy;
mod drift;
mod floor;
mod jitter;
mod loop_seam;
mod mesh;
mod pop;
mod props;
mod rigging;
mod skate;

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_motion::Pose;

pub(crate) use self::{loop_seam::seems_to_loop, mesh::GAP_LIMIT_M};
use super::{Check, Subject, meter::Recorder};

pub(super) type Gauge<'a> = Box<dyn FnMut(&Moment, &mut Recorder) + 'a>;
/// A gauge, or why its check does not apply.
type Built<'a> = Result<Gauge<'a>, &'static str>;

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
    fn here(&self) -> [u64; 2] {
        [self.frame; 2]
    }

    fn ago(&self, frames: usize) -> u64 {
        self.frame.saturating_sub(frames as u64)
    }

    /// The markers on `N` frames that are `stride` apart and end on this one, the oldest first.
    fn recent<const N: usize>(&self, stride: usize) -> Option<[&[DVec3]; N]> {
        (self.trails.len() > (N - 1) * stride)
            .then(|| std::array::from_fn(|index| &self.trails[(N - 1 - index) * stride][..]))
    }
}

/// How many frames back any gauge looks in [`Moment::trails`].
pub(super) fn longest_memory(subject: &Subject) -> usize {
    let stride = subject.strides().into_iter().max().unwrap_or(1);
    (pop::LONGEST_SPAN * stride).max(subject.frames_in(0.5) + 2)
}

pub(super) fn for_check<'a>(check: Check, subject: &'a Subject) -> Built<'a> {
    let frames = subject.review.last_frame() + 1 - subject.first_frame;
    let needs_motion = matches!(
        check,
        Check::FootSkate
            | Check::Hover
            | Check::Pop
            | Check::Jitter
            | Check::RootLurch
            | Check::LoopSeam
    );
    if subject.markers.is_empty() {
        return Err("the file has no joints");
    }
    if needs_motion && frames < 6 {
        return Err("the take is too short");
    }
    match check {
        Check::FootSkate => skate::gauge(subject),
        Check::GroundPenetration => floor::penetration(subject),
        Check::Hover => floor::hover(subject),
        Check::GripGap => props::grip_gap(subject),
        Check::PropPenetration => props::penetration(subject),
        Check::SelfPenetration => anatomy::self_penetration(subject),
        Check::Pop => Ok(pop::gauge(subject)),
        Check::Jitter => Ok(jitter::gauge(subject)),
        Check::RootLurch => drift::root_lurch(subject),
        Check::JointLimit => anatomy::joint_limit(subject),
        Check::Deviation => drift::deviation(subject),
        Check::LoopSeam => loop_seam::gauge(subject),
        Check::MeshStretch => mesh::gauge(subject),
    }
}

/// From `point` to the nearest point of the segment between `from` and `to`.
fn off_segment(point: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let segment = stillpoint_motion::Capsule { ends: [from, to], radius_m: 0.0 };
    point - segment.point_at(segment.nearest_along(point))
}
