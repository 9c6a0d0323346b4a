//! Motion that is held up: frames that repeat, a limb that stops dead, or a gap that was filled with a straight line.

use std::ops::Range;

use glam::{DQuat, DVec3};
use stillpoint_motion::{Limb, Role, math::percentile};

use super::{
    About, Built, Definition, Detail, NoteWords, Passage, Recorder, Subject, Symptom, Track,
    Traits, Unit, mean, runs,
};
use crate::{
    checks::{gauge::Moment, passage::NOTHING},
    document::{Joint, Layer},
    session::Making,
};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "freeze",
        unit: Unit::Seconds,
        limit: 0.005,
        meaning: "How long the body or a limb may stop dead, or run straight through a filled gap, in seconds.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("{words} for {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Break,
        telling: "freez froze stutter hitch",
        hinting: "stuck stall paus stop dead repeat doubl gap linear robot stiff",
    },
    traits: Traits::SUDDEN,
};

/// One joint may rest for a moment where the whole body may not.
const SHORTEST_ALONE_S: f64 = 0.12;
/// A source that delivers too few frames holds none of them for longer.
const LONGEST_DOUBLE_S: f64 = 0.1;
const SHORTEST_GAP_S: f64 = 0.25;
/// A stop that withholds less motion than this, from an adult, cannot be seen.
const LEAST_LOST_M: f64 = 0.002;
/// But no living body is quite still for this long.
const LONGEST_STILL_S: f64 = 0.15;
/// Motion without noise may well be still, so it must be stopped from this speed.
const LEAST_SMOOTH_MPS: f64 = 0.05;
/// What rounding leaves of a straight line's third difference, in radians, from fine files to coarse.
const ROUNDINGS: [f64; 3] = [1e-5, 1e-4, 6e-4];
/// The motion on each side of a filled gap is this many times as rough.
const CONTRAST: f64 = 6.0;

/// A joint of a leg that the solver may move on while the take stops. The ghost shows whether it would rest.
struct Pinned {
    joint: Joint,
    node: usize,
    /// Its rotation in the ghost, on the frame before.
    turn: DQuat,
    /// The frames of the film on which that has not changed, in order.
    still_frames: Vec<u64>,
}

impl Pinned {
    /// All that the take turns.
    fn all(subject: &Subject) -> Vec<Self> {
        let roles = subject.rig.roles.iter().filter(|&(role, _)| {
            subject.may_be_pinned(role.into()) && !subject.is_rigid_in_take(role)
        });
        let new = |(role, node): (Role, usize)| Self {
            joint: role.into(),
            node,
            turn: DQuat::NAN,
            still_frames: Vec::new(),
        };
        roles.map(new).collect()
    }

    fn read(&mut self, now: &Moment) {
        let turn = now.layers.ghost.locals()[self.node].rotation;
        if turn.abs_diff_eq(std::mem::replace(&mut self.turn, turn), NOTHING / 2.0) {
            self.still_frames.push(now.frame);
        }
        if now.passage.is_some() {
            self.still_frames.retain(|&frame| frame >= now.film.first_frame);
        }
    }
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let mut pinned = Pinned::all(subject);
    Ok(Box::new(move |now, out| {
        pinned.iter_mut().for_each(|joint| joint.read(now));
        let Some(passage) = now.passage else { return };
        let all = Vec::from_iter(passage.major_turns());
        let body =
            Vec::from_iter(all.iter().copied().filter(|track| !subject.may_be_pinned(track.joint)));
        let legs = Vec::from_iter(pinned.iter().filter_map(|own| {
            Some((all.iter().find(|track| track.joint == own.joint)?, &own.still_frames))
        }));
        // An upper body that stops over legs that walk on is no stop of the whole.
        let is_whole = |at: usize| {
            let rests = |track: &Track| track.steps(1)[at].length_squared() < NOTHING * NOTHING;
            let of_legs = legs.iter().filter(|(track, still_frames)| {
                rests(track) || still_frames.binary_search(&now.film.frame(at)).is_ok()
            });
            let count = of_legs.count() + body.iter().filter(|track| rests(track)).count();
            is_most(count, legs.len() + body.len())
        };
        read_stops(passage, &body, None, &is_whole, out);
        for track in &body {
            let Some(limb) = with_its_witness(track, &all, subject) else { continue };
            read_stops(passage, &limb, Some(track.joint), &|_| true, out);
            // Code makes even motion of its own accord.
            if subject.module.is_none() || subject.making == Making::Captured {
                read_gaps(passage, &limb, out);
            }
        }
    }))
}

fn is_most(count: usize, of: usize) -> bool {
    3 * count > 2 * of
}

/// The tracks that must all be held up for `track` to count. A hinge rests at the end of its range, so it needs the next joint too.
fn with_its_witness<'a>(
    track: &'a Track,
    all: &[&'a Track],
    subject: &Subject,
) -> Option<Vec<&'a Track>> {
    let Joint::Role(role) = track.joint else { return None };
    let next = |role: Role| all.iter().find(|next| next.joint == role.into());
    if role == Role::Spine {
        return Some(vec![track, next(Role::Head)?]);
    }
    let [upper, lower, end] = track.joint.limb().map(|(limb, side)| Limb::roles(limb, side))?;
    match role {
        _ if role == upper => Some(vec![track]),
        // A hand that only a corrector turns is no witness.
        _ if role == lower && !subject.is_rigid_in_take(end) => Some(vec![track, next(end)?]),
        _ => None,
    }
}

/// `tracks` are those of the part that hangs from `part`, or else of the whole body. A stop must lie on indices that `may_count`.
fn read_stops(
    passage: &Passage,
    tracks: &[&Track],
    part: Option<Joint>,
    may_count: &dyn Fn(usize) -> bool,
    out: &mut Recorder,
) {
    let (film, subject) = (passage.film, passage.film.subject);
    let shortest = part.map_or(1, |_| subject.frames_in(SHORTEST_ALONE_S));
    let steps = Vec::from_iter(tracks.iter().map(|track| track.steps(1)));
    let resting = |at: usize| {
        steps.iter().filter(|steps| steps[at].length_squared() < NOTHING * NOTHING).count()
    };
    let is_still = |at| is_most(resting(at), tracks.len()) && may_count(at);
    let (first, key) = (film.start() + 1, subject.key_stride);
    for run in runs(first..film.len, is_still).filter(|run| {
        run.len() >= shortest && run.start < passage.judged.end && passage.judged.start < run.end
    }) {
        let held = Vec::from_iter(
            tracks.iter().filter(|track| track.steps(1)[run.start].length() < NOTHING),
        );
        let speed = |at: Option<usize>| {
            let at =
                at.filter(|at| (first..film.len).contains(at) && 2 * resting(*at) < tracks.len())?;
            Some(
                subject.rate.fps()
                    * held
                        .iter()
                        .map(|track| track.steps(1)[at].length() * track.reach_m)
                        .fold(0.0, f64::max),
            )
        };
        // Motion that is meant to stop slows down first.
        let abrupt = |near, far| {
            speed(near).filter(|&near| match subject.making {
                Making::Captured => near > 0.3 * speed(far).unwrap_or(0.0),
                // Among doubled frames, the far one may be a repeat too.
                _ => speed(far)
                    .map_or(run.len() <= key.max(subject.frames_in(LONGEST_DOUBLE_S)), |far| {
                        near > part.map_or(0.3, |_| 0.5) * far
                    }),
            })
        };
        let far = key + 2 * subject.instant();
        let (earlier, later) = (run.start.checked_sub(far), Some(run.end + far));
        let before = abrupt(run.start.checked_sub(key), earlier);
        let after = abrupt(Some(run.end + key - 1), later);
        // A joint that the take leaves still has no motion to stop. One wrong frame of it is a pop.
        let has_moved = speed(earlier).or(speed(later)).is_some();
        let (duration_s, is_at_end) =
            (subject.rate.seconds_at(run.len() as u64), run.start == first || run.end == film.len);
        let is_at_end_of_take = film.frame(run.start) == subject.first_frame + 1
            || film.frame(run.end) > subject.last_frame;
        let is_fault = match (subject.making, before, after) {
            (Making::Captured, Some(before), Some(after)) => {
                before.min(after) * duration_s > LEAST_LOST_M * subject.size
                    || duration_s > LONGEST_STILL_S && part.is_none()
            }
            (Making::Captured, Some(speed), None) | (Making::Captured, None, Some(speed)) => {
                (!is_at_end || duration_s > SHORTEST_ALONE_S && has_moved)
                    && speed > LEAST_SMOOTH_MPS * subject.size
            }
            (_, Some(before), Some(after)) => {
                before.min(after) > LEAST_SMOOTH_MPS * subject.size && carries_on(&held, &run, key)
            }
            // Its other end is in another passage.
            (_, Some(speed), None) | (_, None, Some(speed)) => {
                is_at_end && !is_at_end_of_take && speed > LEAST_SMOOTH_MPS * subject.size
            }
            _ => false,
        };
        if is_fault {
            let (joint, words) = match part {
                Some(joint) => (joint, "stops dead"),
                None if run.len() <= key => {
                    (subject.figure.bones[0].joint, "the whole body repeats a frame, and so stops")
                }
                None => (subject.figure.bones[0].joint, "the whole body stops dead"),
            };
            out.record_with(
                joint,
                [run.start, run.end - 1].map(|at| film.frame(at)),
                duration_s,
                Detail::Held(words),
            );
        }
    }
}

/// Whether the motion takes up where it left off, or leaps to where it would have been. A pose that is held does neither.
fn carries_on(tracks: &[&&Track], stop: &Range<usize>, key: usize) -> bool {
    let product = |a: usize, b: usize| -> f64 {
        let step = |track: &Track, at: usize| {
            track.steps(1).get(at).copied().unwrap_or_default() * track.reach_m
        };
        tracks.iter().map(|track| step(track, a).dot(step(track, b))).sum()
    };
    let [before, first, second] = [stop.start - key, stop.end + key - 1, stop.end + 2 * key];
    let [of_before, of_first, of_second] = [before, first, second].map(|at| product(at, at));
    product(before, first) > 0.7 * (of_before * of_first).sqrt()
        || of_second > 0.0 && of_first > 4.0 * of_second
}

fn read_gaps(passage: &Passage, tracks: &[&Track], out: &mut Recorder) {
    let (film, subject) = (passage.film, passage.film.subject);
    let (instants, stride) = (Vec::from_iter(passage.instants()), subject.instant());
    // The first, second and third difference round each instant.
    let differences = Vec::from_iter(instants.windows(3).map(|three| {
        let of_track = |track: &&Track| {
            let [a, b, c] = [0, 1, 2].map(|index| track.steps(stride)[three[index]]);
            DVec3::new(b.length(), a.distance(c) / 2.0, (a + c).distance(2.0 * b))
        };
        tracks.iter().map(of_track).fold(DVec3::ZERO, DVec3::max)
    }));
    let (count, shortest) = (differences.len(), subject.frames_in(SHORTEST_GAP_S) / stride);
    for rounding in ROUNDINGS {
        // A line through Euler angles is a gentle curve of rotations.
        let is_straight = |at: usize| {
            let [speed, change, roughness] = differences[at].into();
            change < rounding + 0.1 * speed && roughness < rounding + 0.15 * change
        };
        for run in runs(0..count, is_straight).filter(|run| run.len() + 2 >= shortest.max(6)) {
            let inside = |part: usize| mean(differences[run.clone()].iter().map(|own| own[part]));
            // The nearest two take in the corner where the gap starts or ends.
            let sides = [
                run.start.saturating_sub(10)..run.start.saturating_sub(2),
                count.min(run.end + 2)..count.min(run.end + 10),
            ];
            let sides = sides.into_iter().filter(|side| side.len() > 2);
            let outside = sides
                .map(|side| percentile(side.map(|at| differences[at].z), 0.5))
                .reduce(f64::min);
            let corner = [run.start.checked_sub(1), Some(run.end)]
                .into_iter()
                .flatten()
                .filter_map(|at| differences.get(at));
            let sharpest = corner.map(|own| own.z).fold(0.0, f64::max);
            let [start, end] = [instants[run.start] - stride, instants[run.end + 1]];
            // Motion without noise has even stretches of its own, but it comes to them with no corner.
            let has_corner =
                |outside: f64| subject.making == Making::Captured || sharpest > CONTRAST * outside;
            let stands_out = outside.is_some_and(|outside| {
                outside > (CONTRAST * inside(2)).max(0.1 * rounding) && has_corner(outside)
            });
            // An arm that is held to a prop moves as evenly as the solver does.
            let is_held = subject.layer == Layer::Solved
                && tracks[0].joint.limb().is_some_and(|(limb, side)| {
                    [start, end].iter().all(|&at| subject.is_in_contact(limb, side, film.frame(at)))
                });
            if stands_out
                && !is_held
                && sharpest > 2.0 * CONTRAST * inside(2)
                && inside(0) > 10.0 * NOTHING
                && passage.judged.contains(&start)
            {
                let (frames, words) = (
                    [start, end].map(|at| film.frame(at)),
                    "runs in a straight line, as through a filled gap,",
                );
                out.record_with(
                    tracks[0].joint,
                    frames,
                    subject.rate.seconds_at((end - start) as u64),
                    Detail::Held(words),
                );
            }
        }
    }
}
