//! Jitter is a run of reversals: of a joint's swing about its path, or of a bend plane's turning.

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_motion::{
    Body, Limb, Pose, Role, Side,
    math::{angle_about, percentile},
};

use super::{
    About, Built, Course, Definition, Departure, Detail, Gauge, NoteWords, Passage, Recorder,
    Subject, Symptom, Track, Traits, Unit,
};
use crate::checks::reading::Swings;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "jitter",
        unit: Unit::Reversals,
        limit: 4.0,
        meaning: "How many times a joint or a bend plane may reverse in a third of a second.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("has {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Break,
        telling: "jitter shak shiver trembl vibrat flicker buzz nois",
        hinting: "wobbl",
    },
    traits: Traits { salience: 1.0, ..Traits::SUDDEN },
};

const WINDOW_S: f64 = 1.0 / 3.0;
/// A slow take needs this many frames to hold enough reversals.
const SHORTEST_WINDOW: usize = 6;
/// Smaller swings cannot be seen on an adult.
const LEAST_SWING_M: f64 = 0.007;
/// Nor can swings under this share of the way that a joint travels in a thirtieth of a second.
const SHARE_OF_TRAVEL: f64 = 0.09;
/// A swing that moves no other joint is harder to see, and counts for this share.
const SHARE_OF_TURN: f64 = 0.6;
/// Of the largest swing in the window.
const LEAST_SHARE: f64 = 0.3;
const LEAST_TURN_DEG: f64 = 4.5;

/// The reversals of one signal within the window.
#[derive(Clone, Default)]
struct Reversals {
    /// The last swing that was large enough to count.
    heading: DVec3,
    headed_on: u64,
    /// The frame of each, and the largest swing that followed it.
    recent: VecDeque<(u64, f64)>,
}

impl Reversals {
    /// Whether `swing` reverses the signal.
    fn note(&mut self, frame: u64, swing: DVec3, least: f64, window: u64) -> bool {
        let size = swing.length();
        if size < least {
            return false;
        }
        let is_reversal =
            swing.dot(self.heading) < -0.2 * size && frame - self.headed_on <= window / 2;
        (self.heading, self.headed_on) = (swing / size, frame);
        match self.recent.back_mut() {
            _ if is_reversal => self.recent.push_back((frame, size)),
            Some((_, largest)) => *largest = largest.max(size),
            None => {}
        }
        self.recent.retain(|&(then, _)| frame - then < window);
        is_reversal
    }

    /// Their frames, their number, and their swings.
    fn summary(&self, frame: u64, least: f64) -> ([u64; 2], f64, Swings) {
        // One large swing does not make a shake of the ripples round it.
        let largest = self.recent.iter().map(|&(_, size)| size).fold(0.0, f64::max);
        let counted = || self.recent.iter().filter(|(_, size)| *size >= LEAST_SHARE * largest);
        let sizes = || counted().map(|&(_, size)| size);
        let first = counted().next().map_or(frame, |&(first, _)| first);
        let swings = Swings {
            range: [sizes().fold(largest, f64::min), largest],
            strength: percentile(sizes(), 0.3) / least,
        };
        ([first.saturating_sub(1), frame], sizes().count() as f64, swings)
    }
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let mut planes = of_bend_planes(subject);
    Ok(Box::new(move |now, out| {
        planes(now, out);
        let Some(passage) = now.passage else { return };
        for stride in subject.strides() {
            passage.tracks.iter().for_each(|track| read_swings(passage, track, stride, out));
        }
    }))
}

fn window(subject: &Subject) -> u64 {
    subject.frames_in(WINDOW_S).max(SHORTEST_WINDOW) as u64
}

/// The two steps of `stride` frames that meet on the index `at`.
struct Corner {
    at: usize,
    stride: usize,
    /// Whether the take has two more on each side.
    has_room: bool,
    /// How many thirtieths of a second the two last.
    thirtieths: f64,
}

impl Course for Corner {
    fn departure(&self, steps: impl Fn(usize) -> DVec3) -> Departure {
        let Self { at, stride, has_room, thirtieths } = *self;
        let (into, onward) = (steps(at), steps(at + stride));
        // A path that only curves sharply is off its chord too, but keeps to one side of it.
        let curve = match has_room {
            true => (steps(at - 2 * stride) - steps(at + 3 * stride)) / 10.0,
            false => DVec3::ZERO,
        };
        let swing = (into - onward) / 2.0;
        let swing = (swing - curve).clamp_length_max(swing.length());
        let unexplained = swing.length() - SHARE_OF_TRAVEL * (into + onward).length() / thirtieths;
        Departure { whole: swing.clamp_length_max(unexplained.max(0.0)), unexplained }
    }
}

fn read_swings(passage: &Passage, track: &Track, stride: usize, out: &mut Recorder) {
    let (film, steps, subject) = (passage.film, track.steps(stride), passage.film.subject);
    let (least_m, window) = (LEAST_SWING_M * subject.size, window(subject));
    let thirtieths = 60.0 * subject.rate.seconds_at(stride as u64);
    let mut signal = Reversals::default();
    for at in film.start() + stride..film.len.saturating_sub(stride) {
        let swing = (steps[at] - steps[at + stride]) / 2.0;
        // A chain of joints may share a swing between them.
        if swing.length() * track.reach_m < 0.4 * least_m {
            continue;
        }
        let has_room = at >= film.start() + 3 * stride && at + 3 * stride < film.len;
        let (seen, frame) = (
            passage.sighting(
                track,
                (at, stride),
                Departure { whole: swing, unexplained: swing.length() },
                &Corner { at, stride, has_room, thirtieths },
            ),
            film.frame(at),
        );
        let weight = if seen.is_turn { SHARE_OF_TURN } else { 1.0 };
        let shown = swing.normalize() * weight * seen.distance_m;
        if signal.note(frame, shown, least_m, window) && passage.judged.contains(&at) {
            let (frames, reversals, swings) = signal.summary(frame, least_m);
            let range = swings.range.map(|swing_m| {
                (swing_m / (weight * subject.figure.bones[track.bone].lever_m)).to_degrees()
            });
            let detail = if seen.is_turn {
                Detail::Rolls(Swings { range, ..swings })
            } else {
                Detail::Shakes(swings)
            };
            out.record_with(seen.joint, frames, reversals, detail);
        }
    }
}

/// A limb's line, and where its middle joint would go if it bent.
fn bend_plane(body: &Body, (limb, side): (Limb, Side), pose: &Pose) -> Option<(DVec3, DVec3)> {
    let role: Role = limb.roles(side)[0];
    let upper = body.roles().get(role)?;
    let line = (body.limb_end(limb, side, pose) - pose.position(upper)).try_normalize()?;
    let toward = if limb == Limb::Leg { DVec3::Z } else { DVec3::NEG_Z };
    // The upper bone's direction takes over where the limb is folded and the line passes near `toward`.
    let along = if limb == Limb::Leg { DVec3::NEG_Y } else { DVec3::X * side.sign() };
    Some((line, pose.rotation(upper) * body.joint_from_body(role) * (toward + along * 0.5)))
}

fn of_bend_planes<'a>(subject: &'a Subject) -> Gauge<'a> {
    let window = window(subject);
    let mut limbs = Limb::EACH.map(|limb| (limb, None, Reversals::default()));
    Box::new(move |now, out| {
        let Some(body) = &subject.rig.body else { return };
        for (limb, pointed, signal) in &mut limbs {
            let Some((line, points)) = bend_plane(body, *limb, now.pose) else { continue };
            let turn_deg = angle_about(line, pointed.replace(points).unwrap_or(points), points);
            if signal.note(now.frame, DVec3::X * turn_deg.to_degrees(), LEAST_TURN_DEG, window) {
                let (frames, reversals, swings) = signal.summary(now.frame, LEAST_TURN_DEG);
                let detail = Detail::Turns(swings);
                out.record_with(limb.0.roles(limb.1)[1], frames, reversals, detail);
            }
        }
    })
}
