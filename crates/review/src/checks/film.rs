//! The last half minute of a layer, which is all that the checks keep of it.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Pose, Sole};

use super::{Subject, floor::soles};

/// How much is judged at a time.
const PASSAGE_S: f64 = 24.0;
/// Less is, where it would have more frames times bones than this.
const MOST_SAMPLES: usize = 200_000;
/// How much is seen on either side of that. A fault that is longer may be found in parts.
pub(super) const MARGIN_S: f64 = 3.0;

/// Frames are given by their index in it.
pub(super) struct Film<'a> {
    pub(super) subject: &'a Subject<'a>,
    /// The frame at index 0.
    pub(super) first_frame: u64,
    pub(super) len: usize,
    /// Frame by frame, each marker's.
    places: Vec<DVec3>,
    /// Frame by frame, each bone's in the world.
    joints: Vec<(DVec3, DQuat)>,
    soles: Option<[Sole; 2]>,
    /// For each frame: the heel and the ball of each foot.
    pub(super) feet: Vec<[[DVec3; 2]; 2]>,
}

impl<'a> Film<'a> {
    pub(super) fn new(subject: &'a Subject, first_frame: u64) -> Self {
        let (places, joints, feet) = Default::default();
        Self { subject, first_frame, len: 0, places, joints, soles: soles(subject).ok(), feet }
    }

    pub(super) fn margin(&self) -> usize {
        // Checks look some keys to either side, however slow the file is.
        self.subject.frames_in(MARGIN_S).max(12 * self.subject.instant())
    }

    pub(super) fn is_full(&self) -> bool {
        let most = (MOST_SAMPLES / self.subject.figure.bones.len().max(1)).max(self.margin());
        self.len >= self.subject.frames_in(PASSAGE_S).min(most) + 2 * self.margin()
    }

    pub(super) fn push(&mut self, pose: &Pose) {
        let figure = &self.subject.figure;
        self.places.extend(figure.markers.iter().map(|marker| marker.position(pose)));
        self.joints.extend(figure.bones.iter().map(|bone| bone.place(pose, self.subject.size)));
        self.feet.extend(self.soles.map(|soles| soles.map(|sole| sole.points(pose))));
        self.len += 1;
    }

    /// Forgets all but the `kept` newest frames.
    pub(super) fn shorten_to(&mut self, kept: usize) {
        let (figure, dropped) = (&self.subject.figure, self.len - kept);
        self.places.drain(..dropped * figure.markers.len());
        self.joints.drain(..dropped * figure.bones.len());
        self.feet.drain(..dropped.min(self.feet.len()));
        (self.first_frame, self.len) = (self.first_frame + dropped as u64, kept);
    }

    pub(super) fn frame(&self, at: usize) -> u64 {
        self.first_frame + at as u64
    }

    /// The first index after any reference pose.
    pub(super) fn start(&self) -> usize {
        self.subject.first_frame.saturating_sub(self.first_frame) as usize
    }

    pub(super) fn places(&self, at: usize) -> &[DVec3] {
        let count = self.subject.figure.markers.len();
        &self.places[at * count..][..count]
    }

    pub(super) fn position(&self, at: usize, bone: usize) -> DVec3 {
        self.joints[at * self.subject.figure.bones.len() + bone].0
    }

    pub(super) fn rotation(&self, at: usize, bone: usize) -> DQuat {
        self.joints[at * self.subject.figure.bones.len() + bone].1
    }
}
