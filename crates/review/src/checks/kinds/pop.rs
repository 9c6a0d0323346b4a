//! A pop is a step that the steps on either side do not lead up to. Fast motion builds and fades.

use glam::DVec3;
use stillpoint_motion::{Limb, Role};

use super::{
    About, Built, Course, Definition, Departure, Detail, NoteWords, Passage, Recorder, Subject,
    Symptom, Track, Traits, Unit, of_passages, off_segment,
};
use crate::{
    checks::{film::MARGIN_S, reading::Jump},
    document::Joint,
};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "pop",
        unit: Unit::Metres,
        limit: 0.03,
        meaning: "How far a joint may jump in one frame, beyond what its motion explains, in metres. A turn counts as it shows 7 cm from the bone.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("jumps {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Break,
        telling: "pop snap glitch spike teleport twitch",
        hinting: "jump flip flick",
    },
    traits: Traits {
        may_be_style: |reading| {
            matches!(reading.detail, Detail::Jump(Jump::Stays | Jump::Sticks, ..))
        },
        ..Traits::SUDDEN
    },
};

/// The most steps from a jump out to the jump back. A longer stay is two jumps.
const WIDEST: usize = 4;
/// The steps on each side that a jump is held against.
const SIDE: usize = 2;
/// How much of the unsteadiness round a jump is taken off it.
const UNSTEADINESS: f64 = 1.5;
/// And how much of the steps beside it, since speed hides a jump from the eye.
const SPEED: f64 = 0.25;

/// What counts of a jump that may be quick motion.
const SHARE_OF_QUICK: f64 = 0.6;
/// After a heel strike, a foot may slap down this far in one step.
const FOOT_SLAP_DEG: f64 = 45.0;

/// A jump of `width` steps of `stride` frames, the first of which ends on the index `at`.
#[derive(Clone, Copy)]
struct Shape {
    at: usize,
    stride: usize,
    width: usize,
    /// How many steps the take has on each side of it, up to [`SIDE`].
    before: usize,
    after: usize,
}

fn gauge<'a>(_: &'a Subject) -> Built<'a> {
    of_passages(|passage, out| {
        for stride in passage.film.subject.strides() {
            passage.tracks.iter().for_each(|track| read(passage, track, stride, out));
        }
    })
}

fn read(passage: &Passage, track: &Track, stride: usize, out: &mut Recorder) {
    let (film, steps, subject) = (passage.film, track.steps(stride), passage.film.subject);
    let (least, limit_m) = (0.25 * out.notable() / track.reach_m, out.limit());
    // The last jump that stayed, was large, and may yet be undone.
    let mut stuck: Option<(usize, [DVec3; 2], f64)> = None;
    for at in stride..film.len {
        let before = (at / stride - 1).min(SIDE);
        // No jump is larger than the change into it, which rules out nearly all.
        if before == SIDE {
            let [a, b, out] = [2, 1, 0].map(|ago| steps[at - ago * stride]);
            if out.distance_squared(b)
                < (least * least).max(UNSTEADINESS * UNSTEADINESS * a.distance_squared(b))
            {
                continue;
            }
        }
        let room = (film.len - 1 - at) / stride + 1;
        // Between samples that leave keys out, a quick swing would pass for a wide glitch.
        for width in 1..=room.min(if stride > subject.key_stride { 2 } else { WIDEST }) {
            let shape = Shape { at, stride, width, before, after: (room - width).min(SIDE) };
            let Some(jump) = shape.kind(film.frame(at), subject) else { continue };
            let own @ Departure { whole: error, unexplained: size } =
                shape.departure(|at| steps[at]);
            // The motion round it may hide it on the joint, and yet not on what that carries.
            if error.length() < least || size < -0.25 * error.length() {
                continue;
            }
            let seen = passage.sighting(track, (at, stride), own, &shape);
            let degrees = f64::from(track.is_turn) * error.length().to_degrees();
            if jump == Jump::Stays
                && degrees < FOOT_SLAP_DEG
                && lands_flat(passage, track, at, stride)
            {
                continue;
            }
            let mut record = |[start, end]: [usize; 2], distance_m, jump| {
                if passage.judged.contains(&start) {
                    let frames = [start, end].map(|at| film.frame(at));
                    out.record_with(
                        seen.joint,
                        frames,
                        distance_m,
                        Detail::Jump(jump, degrees, seen.is_turn),
                    );
                }
            };
            let span = match jump {
                Jump::FirstFrame => [0; 2],
                Jump::LastFrame => [at; 2],
                Jump::Returns => [at, at + (width - 2) * stride],
                Jump::Stays | Jump::Sticks => [at + 1 - stride, at],
            };
            // A landing or a toe's flick is quick, but it is spread over the frames of a fast capture.
            let is_of_toes = matches!(track.joint, Joint::Role(Role::LeftToes | Role::RightToes));
            let share =
                if stride > subject.key_stride || is_of_toes { SHARE_OF_QUICK } else { 1.0 };
            record(span, share * seen.distance_m, jump);
            if jump == Jump::Stays && share * seen.distance_m > 1.2 * limit_m {
                // The limb may turn meanwhile, and the error with it or not.
                let errors = [error, passage.turn(track, at).conjugate() * error];
                let is_undone = |&(then, first, _): &(usize, [DVec3; 2], f64)| {
                    (2 * stride..subject.frames_in(MARGIN_S)).contains(&(at - then))
                        && (0..2).any(|axes| {
                            (first[axes] + errors[axes]).length() < 0.5 * error.length()
                        })
                };
                match stuck.take().filter(is_undone) {
                    Some((then, _, distance_m)) => {
                        record([then, at - 1], distance_m.max(seen.distance_m), Jump::Sticks)
                    }
                    None => stuck = Some((at, errors, seen.distance_m)),
                }
            }
        }
    }
}

/// Whether `track` is of a foot that comes down flat on the floor with the step that ends on `at`.
fn lands_flat(passage: &Passage, track: &Track, at: usize, stride: usize) -> bool {
    let Some((Limb::Leg, side)) = track.joint.limb() else { return false };
    let (film, is_foot) = (passage.film, track.joint == side.of(Role::LeftFoot).into());
    let is_flat = |at: usize| {
        film.feet.get(at).is_some_and(|feet| {
            feet[side as usize].iter().all(|point| point.y.abs() < 0.03 * film.subject.size)
        })
    };
    is_foot
        && track.is_turn
        && is_flat(at)
        && !is_flat(at - stride)
        && at >= 3 * stride
        && !is_flat(at - 3 * stride)
}

impl Shape {
    /// None where the take has too little round it to judge it by. Its first step ends on `frame`.
    fn kind(self, frame: u64, subject: &Subject) -> Option<Jump> {
        let is_of_keys = self.stride <= subject.key_stride;
        match (self.width, self.before, self.after) {
            _ if self.before.max(self.after) < SIDE => None,
            (1, 0, _) => (is_of_keys && frame == self.stride as u64).then_some(Jump::FirstFrame),
            (1, _, 0) => (is_of_keys && frame == subject.last_frame).then_some(Jump::LastFrame),
            (1, ..) => Some(Jump::Stays),
            _ => Some(Jump::Returns),
        }
    }
}

impl Course for Shape {
    /// The jump that `steps` make, and how much of its length the motion round it does not explain.
    fn departure(&self, steps: impl Fn(usize) -> DVec3) -> Departure {
        let Self { at, stride, width, before, after } = *self;
        let step = |index: usize| steps(at + index * stride);
        let earlier = (before > 0).then(|| [before, 1].map(|ago| steps(at - ago * stride)));
        let later = (after > 0).then(|| [width, width + after - 1].map(step));
        // A side that the take does not have is taken to be like the other.
        let mirrored = |side: Option<[DVec3; 2]>| side.map_or([DVec3::ZERO; 2], |[x, y]| [y, x]);
        let ([a, b], [c, d]) = (
            earlier.unwrap_or_else(|| mirrored(later)),
            later.unwrap_or_else(|| mirrored(earlier)),
        );
        let doubt = if before.min(after) < SIDE { allowance([a, b, c, d]) } else { 0.0 };
        if width == 1 && before.min(after) == 0 {
            // A take may start from rest, or at speed.
            let error = off_segment(step(0), DVec3::ZERO, 2.0 * c - d);
            return Departure { whole: error, unexplained: error.length() - 2.0 * doubt };
        }
        let error = off_segment(step(0), b, c);
        if width == 1 {
            return Departure { whole: error, unexplained: stays([a, b, step(0), c, d]) - doubt };
        }
        // A glitch keeps its distance until it ends, where a quick swing goes on moving.
        let drift: DVec3 = (1..width - 1).map(|index| step(index) - b.midpoint(c)).sum();
        let unexplained = returns([a, b, step(0), step(width - 1), c, d]) - drift.length() - doubt;
        Departure { whole: error, unexplained }
    }
}

/// The size of a jump in the middle step, to a place where the joint stays.
fn stays([a, b, jump, c, d]: [DVec3; 5]) -> f64 {
    off_segment(jump, b, c).length() - allowance([a, b, c, d])
}

/// The size of a jump out, and of a later one back.
fn returns([a, b, out, back, c, d]: [DVec3; 6]) -> f64 {
    let [out, back] = [out, back].map(|step| off_segment(step, b, c));
    let opposed = (-out.dot(back)).max(0.0).sqrt().min(out.length()).min(back.length());
    opposed - allowance([a, b, c, d])
}

/// What the two steps before a jump and the two after it account for.
fn allowance([a, b, c, d]: [DVec3; 4]) -> f64 {
    UNSTEADINESS * a.distance(b).max(c.distance(d)) + SPEED * b.length().min(c.length())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x<const N: usize>(steps: [f64; N]) -> [DVec3; N] {
        steps.map(|step| DVec3::X * step)
    }

    #[test]
    fn a_jump_counts_in_full_at_rest_and_a_little_less_at_speed() {
        assert_eq!(stays(along_x([0.0, 0.0, 8.0, 0.0, 0.0])), 8.0);
        assert_eq!(stays(along_x([4.0, 4.0, 12.0, 4.0, 4.0])), 7.0);
        assert_eq!(returns(along_x([4.0, 4.0, 12.0, -4.0, 4.0, 4.0])), 7.0);
    }

    #[test]
    fn a_punch_an_impact_and_a_bounce_are_no_pops() {
        assert!(stays(along_x([0.0, 5.0, 10.0, 5.0, 0.0])) <= 0.0);
        assert!(stays(along_x([9.0, 9.0, 4.0, 0.0, 0.0])) <= 0.0);
        assert!(returns(along_x([9.0, 9.0, 9.0, -9.0, -9.0, -9.0])) <= 0.0);
    }
}
