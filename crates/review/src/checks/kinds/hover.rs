//! Hanging above the floor.

use stillpoint_motion::{Limb, Side};

use super::{
    About, Built, Definition, Extent, NoteWords, Passage, Recorder, Subject, Symptom, Traits, Unit,
    of_passages,
};
use crate::checks::floor::{Rests, soles};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "hover",
        unit: Unit::Metres,
        limit: 0.04,
        meaning: "How far above the floor a body that is not jumping may hang, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("hangs {amount} above the floor"),
    note_words: NoteWords { symptom: Symptom::Floor, telling: "hover float", hinting: "hang" },
    traits: Traits {
        needs_motion: true,
        extent: Extent::Body,
        // A clip of flying or falling never comes near the floor.
        may_be_style: |reading| reading.ratio() > 6.0,
        ..Traits::USUAL
    },
};

/// No stride keeps a body off the floor this long, unless it is falling freely.
const HOVER_S: f64 = 0.4;
/// An adult who is higher than this stands on something, if the feet ever reach the floor.
const HIGHEST_HOVER_M: f64 = 0.25;
/// Hips that sink faster and faster, by more than this, are in flight.
const FALLING_MPS2: f64 = 3.0;
/// A foot that stands still this far above the other is on a step, or on rough ground.
const LEAST_STEP_M: f64 = 0.07;
const STANDING_MPS: f64 = 0.25;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    soles(subject)?;
    of_passages(read)
}

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject, rests) = (passage.film, passage.film.subject, Rests::of(passage.film));
    let (half, stride, size) = (subject.frames_in(HOVER_S / 2.0), subject.instant(), subject.size);
    let (half_s, lowest) = (
        subject.rate.seconds_at(half as u64),
        Vec::from_iter((0..film.len).map(|at| rests.lowest(at))),
    );
    let lands = Side::BOTH.into_iter().any(|side| !subject.contacts.of(Limb::Leg, side).is_empty());
    let is_on_steps = |&at: &usize| {
        let stands = |foot: usize| {
            let ([heel, ball], before) = (film.feet[at][foot], film.feet[at - stride][foot]);
            let moved_m = heel.distance(before[0]).max(ball.distance(before[1]));
            (moved_m < STANDING_MPS * size * subject.rate.seconds_at(stride as u64))
                .then_some(heel.y.min(ball.y))
        };
        // On flat ground, a foot that is below the one that stands has its weight, and so stands too.
        let steps_up = |foot: usize| {
            let other_m =
                film.feet[at][1 - foot].map(|point| point.y).into_iter().fold(f64::MAX, f64::min);
            stands(foot).is_some_and(|own_m| own_m > other_m + LEAST_STEP_M * size)
                && (other_m > out.limit() || stands(1 - foot).is_none())
        };
        steps_up(0)
            || steps_up(1)
            || lands && lowest[at].1 > HIGHEST_HOVER_M * size && stands(0).or(stands(1)).is_some()
    };
    let on_steps = Vec::from_iter(passage.instants().filter(is_on_steps));
    for at in (film.start() + half..film.len.saturating_sub(half))
        .filter(|at| passage.judged.contains(at))
    {
        let hips = [at - half, at, at + half].map(|at| film.places(at)[0].y);
        let is_falling = 2.0 * hips[1] - hips[0] - hips[2] > FALLING_MPS2 * size * half_s * half_s;
        let hangs = Side::BOTH
            .into_iter()
            .any(|side| subject.is_in_contact(Limb::Arm, side, film.frame(at)));
        let around = &lowest[at - half..=at + half];
        let next_step = on_steps.get(on_steps.partition_point(|&step| step + film.margin() < at));
        let climbs = next_step.is_some_and(|&step| step < at + film.margin())
            || lands && around.iter().any(|&(_, height_m)| height_m > HIGHEST_HOVER_M * size);
        let nearest = around.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some(&(point, height_m)) = nearest.filter(|_| !is_falling && !hangs && !climbs) {
            out.record(
                rests.role(point),
                [at - half, at + half].map(|at| film.frame(at)),
                height_m,
            );
        }
    }
}
