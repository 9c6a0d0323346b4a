//! How far a foot slides while it bears weight.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Limb, Role, Side, math::horizontal};

use super::{
    About, Built, Definition, NoteWords, Passage, Recorder, Subject, Symptom, Traits, Unit,
    of_passages, off_segment, runs,
};
use crate::checks::floor::{Rests, soles};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "foot-skate",
        unit: Unit::Metres,
        limit: 0.06,
        meaning: "How far a foot that bears weight may slide in half a second, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("slides {amount} while it bears weight"),
    note_words: NoteWords {
        symptom: Symptom::Floor,
        telling: "skat slid slip glid",
        hinting: "drag",
    },
    traits: Traits { needs_motion: true, ..Traits::USUAL },
};

const WINDOW_S: f64 = 0.5;
/// Heel or ball is down when it is lower than this, on an adult.
const DOWN_M: f64 = 0.055;
/// A foot that is this much higher than it comes just before or after is still in the air.
pub(crate) const SKIM_M: f64 = 0.02;
const SETTLING_S: f64 = 0.2;
/// A foot that comes in faster than this, and keeps slowing, has yet to take the weight. Likewise as it leaves.
const ARRIVED_MPS: f64 = 0.25;
/// But one that takes longer than this over it skids.
const LONGEST_ARRIVAL_S: f64 = 0.2;
/// Hips that sink faster and faster by this much put little weight on the feet.
const FALLING_MPS2: f64 = 6.0;
/// How far the toes reach past the ball, as a share of the way from heel to ball.
const TOES: f64 = 0.4;
/// A foot may swivel about any point of its sole, which is this far to each side of its middle.
const HALF_WIDTH_M: f64 = 0.04;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    soles(subject)?;
    of_passages(read)
}

/// How far the stillest point of a foot moves over the floor on the way to `at`. None unless it is down at both ends.
fn slide(passage: &Passage, foot: usize, at: usize) -> Option<DVec3> {
    let (film, subject) = (passage.film, passage.film.subject);
    let before = at.checked_sub(1).filter(|&at| at >= film.start())?;
    slide_between(subject, film.frame(at), [before, at].map(|at| film.feet[at][foot]))
}

/// Likewise, from its heel and ball on the frame before `frame`, and on that one.
pub(crate) fn slide_between(
    subject: &Subject,
    frame: u64,
    [before, now]: [[DVec3; 2]; 2],
) -> Option<DVec3> {
    let floor_step = subject.floor_velocity_mps(frame) * subject.rate.seconds_at(1);
    let [heel, ball] = [0, 1].map(|point| horizontal(now[point] - before[point]) - floor_step);
    let [has_heel, has_ball] =
        [0, 1].map(|point| now[point].y.max(before[point].y) < DOWN_M * subject.size);
    let [from, to] =
        [if has_heel { heel } else { ball }, if has_ball { ball.lerp(heel, -TOES) } else { heel }];
    let stillest = -off_segment(DVec3::ZERO, from, to);
    let [earlier, later] = [before, now].map(|[heel, ball]| horizontal(ball - heel));
    let swivel = earlier.cross(later).length() / now[0].distance_squared(now[1]).max(1e-12);
    (has_heel || has_ball)
        .then(|| stillest.move_towards(DVec3::ZERO, swivel * HALF_WIDTH_M * subject.size))
}

/// In a low hop the feet hardly leave the floor, but the hips fall freely.
fn is_in_flight(passage: &Passage, at: usize) -> bool {
    let (film, subject) = (passage.film, passage.film.subject);
    let reach = subject.frames_in(0.07).max(subject.key_stride);
    let (reach_s, height_m) =
        (subject.rate.seconds_at(reach as u64), |at: usize| film.places(at)[0].y);
    let falls = |at: usize| {
        2.0 * height_m(at) - height_m(at - reach) - height_m(at + reach)
            > FALLING_MPS2 * subject.size * reach_s * reach_s
    };
    let near = [at.saturating_sub(subject.instant()), at, at + subject.instant()];
    near.into_iter().any(|at| at >= film.start() + reach && at + reach < film.len && falls(at))
}

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject, rests) = (passage.film, passage.film.subject, Rests::of(passage.film));
    let slides =
        [0, 1].map(|foot| Vec::from_iter((0..film.len).map(|at| slide(passage, foot, at))));
    let (settling, window) = (subject.frames_in(SETTLING_S), subject.frames_in(WINDOW_S));
    for (side, foot) in Side::BOTH.into_iter().zip([0, 1]) {
        let heights_m = Vec::from_iter(
            film.feet.iter().map(|feet| feet[foot][0].y.min(feet[foot][1].y).max(0.0)),
        );
        let bears = |at: usize| {
            let Some(own_m) = slides[foot][at].map(DVec3::length) else { return false };
            let lowest_m = heights_m[at.saturating_sub(settling)..film.len.min(at + settling)]
                .iter()
                .copied()
                .fold(f64::MAX, f64::min);
            // A foot may skim the floor or be dragged, but only while something stiller has the weight.
            let others =
                (Rests::OF_FEET..rests.all().end).filter(|&point| rests.place(point, at).y < 0.0);
            let mut others_m = others
                .map(|point| {
                    horizontal(rests.place(point, at) - rests.place(point, at - 1)).length()
                })
                .chain(slides[1 - foot][at].map(DVec3::length));
            let is_planted = subject.is_in_contact(Limb::Leg, side, film.frame(at));
            let swims = film.places(at)[0].y < 0.0;
            !swims
                && !is_in_flight(passage, at)
                && heights_m[at].max(heights_m[at - 1]) < lowest_m + SKIM_M * subject.size
                && (is_planted || others_m.all(|other_m| own_m < 2.0 * other_m))
        };
        let mut borne = Vec::from_iter((0..film.len).map(bears));
        // Noise may lift a sole for a frame or two.
        for gap in Vec::from_iter(runs(1..film.len, |at| !borne[at])) {
            let is_closed =
                gap.len() < subject.instant() && borne[gap.start - 1] && gap.end < film.len;
            borne[gap].fill(is_closed);
        }
        for stance in runs(0..film.len, |at| borne[at]) {
            let steps = Vec::from_iter(
                slides[foot][stance.clone()].iter().map(|step| step.unwrap_or_default()),
            );
            let is_cut = [stance.start <= film.start() + 1, stance.end == film.len];
            let borne = without_arrival(&steps, is_cut, subject);
            for start in borne.clone().take(borne.len().saturating_sub(window) + 1) {
                let (slid_m, ends) = extent(&steps[start..borne.end.min(start + window)]);
                if passage.judged.contains(&(stance.start + start)) {
                    out.record(
                        side.of(Role::LeftFoot),
                        ends.map(|end| film.frame(stance.start + start + end)),
                        slid_m,
                    );
                }
            }
        }
    }
}

/// The `steps` of a stance that are left, once the foot has come in and until it goes.
fn without_arrival(steps: &[DVec3], is_cut: [bool; 2], subject: &Subject) -> Range<usize> {
    let (stride, longest) = (subject.instant(), subject.frames_in(LONGEST_ARRIVAL_S));
    let least_m = ARRIVED_MPS * subject.size * subject.rate.seconds_at(1);
    let arrival = |step: &dyn Fn(usize) -> DVec3, is_cut: bool| {
        let speed =
            |from: usize| (from..from + stride).map(step).sum::<DVec3>().length() / stride as f64;
        let slows = |&at: &usize| speed(at) > least_m && speed(at + stride) < 0.9 * speed(at);
        // The first instant is left out anyway, since a sole's height is only known so well.
        let known = usize::from(!is_cut) * stride
            ..longest.min((steps.len() + 1).saturating_sub(2 * stride));
        known.start + known.take_while(slows).count()
    };
    let start = arrival(&|at| steps[at], is_cut[0]);
    start
        ..steps
            .len()
            .saturating_sub(arrival(&|at| steps[steps.len() - 1 - at], is_cut[1]))
            .max(start)
}

/// The net slide over `steps`, and the indices between which most of it lies.
fn extent(steps: &[DVec3]) -> (f64, [usize; 2]) {
    let total: DVec3 = steps.iter().sum();
    let reaching = |share: f64| {
        let mut sum = DVec3::ZERO;
        let reaches = |step: &DVec3| {
            sum += step;
            sum.dot(total) >= share * total.length_squared()
        };
        steps.iter().position(reaches).unwrap_or(0)
    };
    (total.length(), [reaching(0.05), reaching(0.95)])
}
