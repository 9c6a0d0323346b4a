//! Frames that are missing. Unlike a pop, that shows all over the body at once.

use glam::DVec3;
use stillpoint_motion::math::percentile;

use super::{
    About, Built, Definition, Detail, Extent, NoteWords, Passage, Recorder, Subject, Symptom,
    Track, Traits, Unit, of_passages, off_segment,
};
use crate::checks::passage::NOTHING;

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

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject, parts) = (passage.film, passage.film.subject, parts(passage));
    let (stride, least_m) = (subject.key_stride, LEAST_JUMP_M * subject.size);
    let known = film.start() + 2 * stride..film.len.saturating_sub(stride);
    if parts.len() < 3 {
        return;
    }
    let of_part = |part: &Vec<&Track>| {
        Vec::from_iter((0..film.len).map(|at| {
            if known.contains(&at) { Step::of(part, at, stride) } else { Step::default() }
        }))
    };
    let steps = Vec::from_iter(parts.iter().map(of_part));
    let travel = passage.travel();
    // What most parts do, so that no one limb decides.
    let most = |of: &dyn Fn(&[Step]) -> f64| percentile(steps.iter().map(|part| of(part)), 0.45);
    for at in known.clone().filter(|at| passage.judged.contains(at)) {
        if steps.iter().all(|part| part[at].jump_m < least_m) {
            continue;
        }
        let around = |nearest: usize| {
            let sides = (nearest..=SIDE)
                .flat_map(|keys| [at.wrapping_sub(keys * stride), at + keys * stride]);
            sides.filter(|other| known.contains(other))
        };
        let excess = most(&|part| part[at].excess);
        let unevenness =
            percentile(around(2).map(|other| most(&|part| part[other].excess).abs()), 0.6);
        // Beside a jump out and back, the neighbours themselves are far apart.
        let steadiness = |part: &[Step]| {
            let sides =
                [at - stride, at + 2 * stride].into_iter().filter(|other| known.contains(other));
            part[at].jump_m / sides.map(|other| part[other].change_m).fold(0.1 * least_m, f64::max)
        };
        let is_along =
            most(&|part| part[at].excess * part[at].usual_m / part[at].jump_m.max(1e-9)) > 0.6;
        let goes_farther =
            excess > LEAST_EXCESS.max(CONTRAST * unevenness) && is_along && most(&steadiness) > 1.0;
        // After many frames, the joints no longer go the way that they went.
        let is_cut = most(&steadiness) > 0.75 * CONTRAST
            && most(&|part| part[at].jump_m / part[at].usual_m.max(1e-9)) > 1.0;
        // The legs and the spine may undo a glitch of the hips, and a take may start with a pose that is held.
        let shows = |least_m: f64, share: f64| {
            seen_jump_m(passage, at, stride) > least_m.max(share * most(&|part| part[at].jump_m))
                && [at - stride, at + stride].into_iter().all(|at| {
                    passage.major_turns().any(|track| track.steps(stride)[at].length() > NOTHING)
                })
        };
        // A body that travels keeps time by that, though its limbs change too quickly to.
        let by_travel = travel.map(|track| Step::of(&[track], at, stride)).filter(|step| {
            step.usual_m > LEAST_TRAVEL_MPS * subject.size * subject.rate.seconds_at(stride as u64)
                && step.excess > LEAST_EXCESS
                && step.excess * step.usual_m > 0.7 * step.jump_m
        });
        let jumps = |part: &&Vec<Step>| {
            steadiness(part) > 0.6 && part[at].jump_m > LEAST_EXCESS * part[at].usual_m
        };
        let stands_out = |(track, step): (&Track, Step)| {
            step.jump_m
                > CONTRAST
                    * percentile(
                        around(2).map(|other| Step::of(&[track], other, stride).change_m),
                        0.6,
                    )
        };
        let is_ahead = travel.zip(by_travel).is_some_and(stands_out)
            && steps.iter().filter(jumps).count() >= 2;
        if around(2).count() >= 2
            && ((goes_farther || is_ahead) && shows(least_m, 0.1)
                || is_cut
                    && shows(LEAST_CUT_M[usize::from(excess < LEAST_EXCESS)] * subject.size, 0.2))
        {
            let by_limbs = most(&|part| part[at].jump_m / part[at].usual_m.max(1e-9)).max(excess);
            let keys = by_travel.map_or(by_limbs, |step| step.excess).min(30.0);
            let frames = [at + 1 - stride, at].map(|at| film.frame(at));
            out.record_with(
                subject.figure.bones[0].joint,
                frames,
                keys * subject.rate.seconds_at(stride as u64),
                Detail::Missing(keys),
            );
        }
    }
}

/// How far the third of the markers that jump most do so, against the root.
fn seen_jump_m(passage: &Passage, at: usize, stride: usize) -> f64 {
    let frames = [at - 2 * stride, at - stride, at, at + stride].map(|at| passage.film.places(at));
    let jump_m = |marker: usize| {
        let [a, b, c, d] = frames.map(|places| places[marker] - places[0]);
        off_segment(c - b, b - a, d - c).length()
    };
    percentile((1..frames[0].len()).map(jump_m), 0.67)
}
