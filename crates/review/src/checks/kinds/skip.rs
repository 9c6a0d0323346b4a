//! Frames that are missing. Unlike a pop, that shows all over the body at once.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::math::percentile;

use super::{
    About, Built, Definition, Detail, Extent, NoteWords, Passage, Recorder, Subject, Symptom,
    Track, Traits, Unit, of_passages, off_segment,
};
use crate::{checks::passage::NOTHING, document::Layer};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "skip",
        unit: Unit::Seconds,
        limit: 0.01,
        meaning: "How much time may be missing between two frames, in seconds.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("skips {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Break,
        telling: "stutter hitch",
        hinting: "skip drop missing cut jump",
    },
    traits: Traits { extent: Extent::Body, ..Traits::SUDDEN },
};

/// A smaller jump of an adult cannot be seen.
const LEAST_JUMP_M: f64 = 0.005;
/// Smaller ones may be a sensor's glitch: if they go roughly the way of the motion, and if they do not.
const LEAST_CUT_M: [f64; 2] = [0.015, 0.06];
/// A step that is longer by this share of its neighbours has most of a frame too many in it.
const LEAST_EXCESS: f64 = 0.6;
/// And it must stand out this many times from the unevenness of the steps round it.
const CONTRAST: f64 = 3.5;
const LEAST_TRAVEL_MPS: f64 = 0.3;
/// Past this, how many keys are missing is a guess.
const MOST_KEYS: f64 = 30.0;
/// How many keys on each side are looked at.
const SIDE: usize = 4;

fn gauge<'a>(_: &'a Subject) -> Built<'a> {
    of_passages(read)
}

/// The trunk and each limb; or without roles, five runs of joints.
fn parts<'a>(passage: &'a Passage) -> Vec<Vec<&'a Track>> {
    let (mut parts, count) = (vec![Vec::new(); 5], passage.major_turns().count());
    for (index, track) in passage.major_turns().enumerate() {
        let part = match passage.film.subject.rig.body {
            Some(_) => {
                track.joint.limb().map_or(4, |(limb, side)| 2 * limb as usize + side as usize)
            }
            None => 5 * index / count,
        };
        parts[part].push(track);
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// How one step of one part stands to the steps on either side.
#[derive(Clone, Copy, Default)]
struct Step {
    /// How much farther it goes their way, as a share of them.
    excess: f64,
    /// How far it is from anything between them, in metres.
    jump_m: f64,
    /// How far it is from the step before.
    change_m: f64,
    usual_m: f64,
}

impl Step {
    /// How much of its jump goes the way of the steps beside it.
    fn share_along(&self) -> f64 {
        self.excess * self.usual_m / self.jump_m.max(1e-9)
    }

    fn of(part: &[&Track], at: usize, stride: usize) -> Self {
        let (mut along, mut squares) = (0.0, DVec3::ZERO);
        for track in part {
            let [before, own, after] =
                [at - stride, at, at + stride].map(|at| track.steps(stride)[at] * track.reach_m);
            let usual = before.midpoint(after);
            along += (own - usual).dot(usual);
            squares += DVec3::from(
                [off_segment(own, before, after), own - before, usual].map(DVec3::length_squared),
            );
        }
        let [jump_m, change_m, usual_m] = squares.to_array().map(f64::sqrt);
        Self { excess: along / squares.z.max(1e-18), jump_m, change_m, usual_m }
    }
}

/// The steps of a passage, part by part.
struct Body<'a> {
    passage: &'a Passage<'a>,
    /// For each part, the step that ends on each index.
    parts: Vec<&'a [Step]>,
    /// The indices that have a step on both sides.
    known: Range<usize>,
    stride: usize,
    size: f64,
}

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject) = (passage.film, passage.film.subject);
    let (stride, size) = (subject.key_stride, subject.size);
    let known = film.start() + 2 * stride..film.len.saturating_sub(stride);
    let steps_of = |part: Vec<&Track>| {
        let step =
            |at| if known.contains(&at) { Step::of(&part, at, stride) } else { Step::default() };
        (subject.may_be_pinned(part[0].joint), Vec::from_iter((0..film.len).map(step)))
    };
    let all = Vec::from_iter(parts(passage).into_iter().map(steps_of));
    let [body, unpinned] = [true, false].map(|with_pinned| {
        let counted = all.iter().filter(|(may_be_pinned, _)| with_pinned || !may_be_pinned);
        let parts = counted.map(|(_, steps)| &steps[..]).collect();
        Body { passage, parts, known: known.clone(), stride, size }
    });
    // Pinned legs answer every glitch of the hips, so the rest must show it too.
    let is_shared = |at| unpinned.missing_keys(at).is_some();
    for at in known.clone().filter(|at| passage.judged.contains(at) && body.parts.len() >= 3) {
        if let Some(keys) = body.missing_keys(at).filter(|_| is_shared(at)) {
            let (frames, missing_s) = (
                [at + 1 - stride, at].map(|at| film.frame(at)),
                keys * subject.rate.seconds_at(stride as u64),
            );
            out.record_with(
                subject.figure.bones[0].joint,
                frames,
                missing_s,
                Detail::Missing(keys),
            );
        }
    }
}

impl Body<'_> {
    /// What most parts do, so that no one limb decides.
    fn most(&self, of: impl Fn(&[Step]) -> f64) -> f64 {
        percentile(self.parts.iter().map(|part| of(part)), 0.45)
    }

    /// The steps near `at` that a jump there leaves alone.
    fn around(&self, at: usize) -> impl Iterator<Item = usize> {
        let sides = (2..=SIDE)
            .flat_map(move |keys| [at.wrapping_sub(keys * self.stride), at + keys * self.stride]);
        sides.filter(|other| self.known.contains(other))
    }

    /// A part's jump, over the changes before and after it. Beside a jump out and back, those are as large.
    fn suddenness(&self, part: &[Step], at: usize) -> f64 {
        let sides = [at - self.stride, at + 2 * self.stride]
            .into_iter()
            .filter(|other| self.known.contains(other));
        part[at].jump_m
            / sides.map(|other| part[other].change_m).fold(0.1 * LEAST_JUMP_M * self.size, f64::max)
    }

    fn missing_keys(&self, at: usize) -> Option<f64> {
        let (passage, least_m) = (self.passage, LEAST_JUMP_M * self.size);
        let by_travel = self.missing_by_travel(at);
        (by_travel.is_some() || self.parts.iter().any(|part| part[at].jump_m > least_m))
            .then_some(())?;
        // A take may start with a pose that is held.
        let moves = |at: usize| {
            passage.major_turns().any(|track| track.steps(self.stride)[at].length() > NOTHING)
        };
        (self.around(at).count() >= 2 && moves(at - self.stride) && moves(at + self.stride))
            .then_some(())?;

        let (excess, suddenness) =
            (self.most(|part| part[at].excess), self.most(|part| self.suddenness(part, at)));
        let in_steps = self.most(|part| part[at].jump_m / part[at].usual_m.max(1e-9));
        let unevenness = || {
            percentile(self.around(at).map(|other| self.most(|part| part[other].excess).abs()), 0.6)
        };
        // The legs and the spine may undo a glitch of the hips.
        let shows = |least_m: f64, share: f64| {
            percentile(self.seen_jumps_m(at), 0.67)
                > least_m.max(share * self.most(|part| part[at].jump_m))
        };
        let goes_farther = excess > LEAST_EXCESS
            && suddenness > 1.0
            && self.most(|part| part[at].share_along()) > 0.6
            && excess > CONTRAST * unevenness()
            && shows(least_m, 0.1);
        // After many frames, the joints no longer go the way that they went.
        let is_cut = suddenness > 0.75 * CONTRAST
            && in_steps > 1.0
            && shows(LEAST_CUT_M[usize::from(excess < LEAST_EXCESS)] * self.size, 0.2);
        by_travel
            .or((goes_farther || is_cut).then(|| in_steps.max(excess)))
            .map(|keys| keys.min(MOST_KEYS))
    }

    /// A body that travels keeps time by that, though its limbs change too quickly to.
    fn missing_by_travel(&self, at: usize) -> Option<f64> {
        let (film, track, stride) = (self.passage.film, self.passage.travel()?, self.stride);
        let step = Step::of(&[track], at, stride);
        let is_ahead = step.usual_m
            > LEAST_TRAVEL_MPS * self.size * film.subject.rate.seconds_at(stride as u64)
            && step.excess > LEAST_EXCESS
            && step.share_along() > 0.7
            && step.jump_m
                > CONTRAST
                    * percentile(
                        self.around(at).map(|other| Step::of(&[track], other, stride).change_m),
                        0.6,
                    );
        // A root that pops takes the planted foot along, and leaves the limbs as they were.
        let jumps = |part: &&&[Step]| {
            self.suddenness(part, at) > 0.6 && part[at].jump_m > LEAST_EXCESS * part[at].usual_m
        };
        let stays = |(from, to): (&DVec3, &DVec3)| from.distance(*to) < 0.5 * step.jump_m;
        // The solver pins feet whatever the root does.
        let keeps_a_foot = || {
            film.subject.layer != Layer::Solved
                && film.feet.get(at).is_some_and(|feet| {
                    feet.as_flattened().iter().zip(film.feet[at - stride].as_flattened()).any(stays)
                })
        };
        (is_ahead && (keeps_a_foot() || self.parts.iter().filter(jumps).count() >= 2))
            .then_some(step.excess)
    }

    /// How far each marker jumps, against the root.
    fn seen_jumps_m(&self, at: usize) -> impl Iterator<Item = f64> {
        let frames = [at - 2 * self.stride, at - self.stride, at, at + self.stride]
            .map(|at| self.passage.film.places(at));
        (1..frames[0].len()).map(move |marker| {
            let [a, b, c, d] = frames.map(|places| places[marker] - places[0]);
            off_segment(c - b, b - a, d - c).length()
        })
    }
}
