//! A stretch of film, as the motion of each joint against its parent. A fault shows there on the joint that causes it.

use std::ops::Range;

use glam::{DQuat, DVec3};
use stillpoint_motion::math::turn_between;

use super::film::Film;
use crate::document::Joint;

/// A smaller step is rounding, in radians or in an adult's metres.
pub(super) const NOTHING: f64 = 2e-6;

/// How one joint turns, or how it shifts.
pub(super) struct Track {
    pub(super) bone: usize,
    pub(super) joint: Joint,
    pub(super) is_turn: bool,
    /// The most that a step of 1 can move the figure by.
    pub(super) reach_m: f64,
    /// For each stride, the step that ends on each frame. It is along the parent's axes, and in radians for a turn.
    steps: Vec<(usize, Vec<DVec3>)>,
}

impl Track {
    /// `stride` is one of the subject's.
    pub(super) fn steps(&self, stride: usize) -> &[DVec3] {
        self.steps.iter().find(|(own, _)| *own == stride).map_or(&[], |(_, steps)| steps)
    }
}

/// A way to measure how far any path departs from its course.
pub(super) trait Course {
    /// `steps` gives the step that ends on an index.
    fn departure(&self, steps: impl Fn(usize) -> DVec3) -> Departure;
}

/// How far a path departs from its course.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub(super) whole: DVec3,
    /// Its length, less what the motion round it may explain.
    pub(super) unexplained: f64,
}

/// How a track's error shows on the figure.
pub(super) struct Sighting {
    pub(super) joint: Joint,
    pub(super) distance_m: f64,
    /// Whether it shows most as the turn itself, and not as a move of what the joint carries.
    pub(super) is_turn: bool,
}

pub(super) struct Passage<'a> {
    pub(super) film: &'a Film<'a>,
    /// A fault is recorded by the passage that has its first frame here. The rest is its setting.
    pub(super) judged: Range<usize>,
    /// Those that move at all, each after its parent's.
    pub(super) tracks: Vec<Track>,
}

impl<'a> Passage<'a> {
    pub(super) fn new(film: &'a Film, judged: Range<usize>) -> Self {
        let (subject, mut tracks) = (film.subject, Vec::new());
        let strides = subject.strides();
        let (mut turns, mut offsets) = (Vec::new(), Vec::new());
        for (index, bone) in subject.figure.bones.iter().enumerate() {
            turns.clear();
            offsets.clear();
            for at in 0..film.len {
                let (back, origin) = bone.parent.map_or((DQuat::IDENTITY, DVec3::ZERO), |parent| {
                    (film.rotation(at, parent).conjugate(), film.position(at, parent))
                });
                turns.push(back * film.rotation(at, index));
                offsets.push(back * (film.position(at, index) - origin));
            }
            let mut add = |is_turn, reach_m, step: &dyn Fn(usize, usize) -> DVec3, least: f64| {
                if (1..film.len).any(|at| step(0, at).length_squared() > least * least) {
                    let steps = |&stride: &usize| {
                        let step = |at: usize| {
                            at.checked_sub(stride).map_or(DVec3::ZERO, |from| step(from, at))
                        };
                        (stride, (0..film.len).map(step).collect())
                    };
                    tracks.push(Track {
                        bone: index,
                        joint: bone.joint,
                        is_turn,
                        reach_m,
                        steps: strides.iter().map(steps).collect(),
                    });
                }
            };
            add(
                true,
                bone.reach_m,
                &|from, to| turn_between(turns[from], turns[to]),
                50.0 * NOTHING,
            );
            add(false, 1.0, &|from, to| offsets[to] - offsets[from], 0.002 * subject.size);
        }
        Self { film, judged, tracks }
    }

    /// The turns of the trunk and the limbs, or of every joint where the rig is no humanoid.
    pub(super) fn major_turns(&self) -> impl Iterator<Item = &Track> + Clone {
        let is_humanoid = self.film.subject.rig.body.is_some();
        let is_major =
            move |joint| if let Joint::Role(role) = joint { role.is_major() } else { !is_humanoid };
        self.tracks.iter().filter(move |track| track.is_turn && is_major(track.joint))
    }

    /// How the root moves, if it does.
    pub(super) fn travel(&self) -> Option<&Track> {
        self.tracks.iter().find(|track| track.bone == 0 && !track.is_turn)
    }

    /// The indices that are an instant apart, after any reference pose, and on which a step of an instant ends.
    pub(super) fn instants(&self) -> impl Iterator<Item = usize> + Clone {
        let stride = self.film.subject.instant();
        // They fall on the file's keys.
        let late = (self.film.frame(self.film.start()) % stride as u64) as usize;
        (self.film.start() + (stride - late) % stride + stride..self.film.len).step_by(stride)
    }

    /// From its parent's axes to its own.
    pub(super) fn turn(&self, track: &Track, at: usize) -> DQuat {
        let (own, parent) =
            (self.film.rotation(at, track.bone), self.film.subject.figure.bones[track.bone].parent);
        parent.map_or(own, |parent| self.film.rotation(at, parent).conjugate() * own)
    }

    /// How an `error` of `track` at the index `at` shows. `course` measures the same of any path in the world.
    ///
    /// A joint that turns back what its parent turned shows nothing, and so is no cause.
    pub(super) fn sighting(
        &self,
        track: &Track,
        (at, stride): (usize, usize),
        error: Departure,
        course: &impl Course,
    ) -> Sighting {
        let (film, figure) = (self.film, &self.film.subject.figure);
        let (error, sure) =
            (error.whole, (error.unexplained / error.whole.length()).clamp(0.0, 1.0));
        let mut most = Sighting { joint: track.joint, distance_m: 0.0, is_turn: track.is_turn };
        if !track.is_turn {
            let place = |at: usize| film.position(at, track.bone);
            let seen = course.departure(|at| place(at) - place(at - stride));
            most.distance_m = (sure * error.length()).min(seen.whole.length());
            return most;
        }
        let (bone, angle) = (&figure.bones[track.bone], sure * error.length());
        let turned = course.departure(|at| {
            turn_between(film.rotation(at - stride, track.bone), film.rotation(at, track.bone))
        });
        most.distance_m = angle.min(turned.whole.length()) * bone.lever_m;
        let error = bone.parent.map_or(error, |parent| film.rotation(at, parent) * error);
        let of_marker = |marker: usize| {
            course.departure(|at| film.places(at)[marker] - film.places(at - stride)[marker])
        };
        for &marker in &bone.witnesses {
            // From halfway, so that a large turn too moves it across its bone.
            let arm = |at: usize| film.places(at)[marker] - film.position(at, track.bone);
            let (way, made_m) =
                error.cross(arm(at).midpoint(arm(at - stride))).normalize_and_length();
            let seen = of_marker(marker);
            let seen_m = seen.whole.dot(way);
            // Several joints of a chain may each make a part of it.
            let of_chain_m =
                if made_m.min(seen_m) > 0.4 * seen.whole.length() { seen.unexplained } else { 0.0 };
            let distance_m = (sure * made_m).min(seen_m).max(of_chain_m);
            if distance_m > most.distance_m {
                let hinge = figure.bent_hinge(marker, |marker| of_marker(marker).whole.length());
                most = Sighting { joint: hinge.unwrap_or(track.joint), distance_m, is_turn: false };
            }
        }
        most
    }
}
