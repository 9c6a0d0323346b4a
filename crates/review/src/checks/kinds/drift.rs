//! A stance that creeps, too slowly for any one step to skate.

use glam::DVec3;
use stillpoint_motion::{
    Role,
    math::{horizontal, percentile},
};

use super::{
    About, Built, Definition, Detail, Extent, NoteWords, Passage, Recorder, Subject, Symptom,
    Traits, Unit, mean, of_passages,
};
use crate::checks::{
    film::Film,
    floor::{Rests, soles},
};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "drift",
        unit: Unit::MetresPerSecond,
        limit: 0.04,
        meaning: "How fast what a body stands on may creep for seconds on end, in m/s.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("the body drifts {words} at {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Floor,
        telling: "drift creep",
        hinting: "wander slid glid sink",
    },
    traits: Traits { needs_motion: true, extent: Extent::Body, salience: 1.3, ..Traits::USUAL },
};

const WINDOW_S: f64 = 2.0;
/// A point that is this near the lowest may be what an adult stands on.
const LOW_M: f64 = 0.04;
/// It must also keep its speed this steadily, over a tenth of a second.
const STEADY_MPS: f64 = 0.3;
const SKATING_MPS: f64 = 0.135;
/// The share of a window on which the support must go the same way.
const AGREEING: f64 = 0.67;
/// A drift counts as no faster than this many times its slowest third.
const EVENNESS: f64 = 1.5;
/// A body that was fitted to another size slides along its way by about this share of its speed.
const SHARE_OF_TRAVEL: f64 = 0.05;
/// The share of a rise that must still be there between the windows on either side.
const LASTING: f64 = 0.3;
/// Anyone on stairs or a ladder climbs faster than this.
const STAIRS_MPS: f64 = 0.08;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    soles(subject)?;
    if subject.rate.seconds_at(subject.last_frame - subject.first_frame) < WINDOW_S {
        return Err("the take is too short");
    }
    of_passages(read)
}

/// The velocity of the steadiest of the body's low points. The slowest would hide a drift in the noise.
fn support(passage: &Passage, rests: &Rests, at: usize) -> Option<DVec3> {
    let (film, subject) = (passage.film, passage.film.subject);
    let stride = subject.frames_in(0.06).max(subject.key_stride);
    let (stride_s, (_, height_m)) = (subject.rate.seconds_at(stride as u64), rests.lowest(at));
    // A quick capture's noise is averaged away.
    let blur = subject.instant() / 2;
    (at >= film.start() + stride + blur && at + stride + blur < film.len).then_some(())?;
    let place = |point, at: usize| {
        (at - blur..=at + blur).map(|at| rests.place(point, at)).sum::<DVec3>()
            / (2 * blur + 1) as f64
    };
    let path = |point| [at - stride, at, at + stride].map(|at| place(point, at));
    let low =
        rests.all().filter(|&point| rests.place(point, at).y < height_m + LOW_M * subject.size);
    let swerve = |[from, now, to]: &[DVec3; 3]| (from + to).distance(2.0 * now) / stride_s;
    let [from, _, to] = low
        .map(path)
        .min_by(|a, b| swerve(a).total_cmp(&swerve(b)))
        .filter(|path| swerve(path) < STEADY_MPS * subject.size)?;
    let velocity_mps = (to - from) / (2.0 * stride_s) - subject.floor_velocity_mps(film.frame(at));
    (velocity_mps.length() < 0.5 * subject.size).then_some(velocity_mps)
}

/// A stretch of [`WINDOW_S`], instant by instant.
struct Window<'a> {
    supports: &'a [Option<DVec3>],
    /// The usual one in each third of it. None where the body hardly stands in the first or the last.
    thirds: Option<[DVec3; 3]>,
    lowest: &'a [(usize, f64)],
    /// The same, of as long before it and after it, or as much as the passage has.
    beside: [&'a [(usize, f64)]; 2],
    duration_s: f64,
    /// Of the hips.
    travel_mps: DVec3,
    is_on_feet: bool,
    grounded_mps: Vec<DVec3>,
}

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject) = (passage.film, passage.film.subject);
    let (instants, rests) = (Vec::from_iter(passage.instants()), Rests::of(film));
    let supports = Vec::from_iter(instants.iter().map(|&at| support(passage, &rests, at)));
    let lowest = Vec::from_iter(instants.iter().map(|&at| rests.lowest(at)));
    let count = (subject.frames_in(WINDOW_S) / subject.instant()).min(instants.len()).max(6);
    for first in (0..(instants.len() + 1).saturating_sub(count)).step_by(count.div_ceil(12)) {
        let ([start, end], supports) =
            ([instants[first], instants[first + count - 1]], &supports[first..first + count]);
        let beside = [
            &lowest[first.saturating_sub(count)..first],
            &lowest[first + count..lowest.len().min(first + 2 * count)],
        ];
        let (lowest, duration_s) =
            (&lowest[first..first + count], subject.rate.seconds_at((end - start) as u64));
        let [a, b, c] = thirds_of(supports).map(usual);
        let window = Window {
            supports,
            // A jump may take up the middle.
            thirds: a.zip(c).map(|(a, c)| [a, b.unwrap_or(a.midpoint(c)), c]),
            lowest,
            beside,
            duration_s,
            travel_mps: (film.places(end)[0] - film.places(start)[0]) / duration_s,
            is_on_feet: mean(lowest.iter().map(|(point, _)| f64::from(*point < Rests::OF_FEET)))
                > AGREEING,
            grounded_mps: grounded(film, &rests, &instants[first..first + count], lowest),
        };
        if passage.judged.contains(&start) {
            let (frames, rise_mps) =
                ([start, end].map(|at| film.frame(at)), window.rise_mps(subject.size));
            out.record_with(
                Role::Hips,
                frames,
                window.creep_mps(subject.size),
                Detail::Words("sideways"),
            );
            out.record_with(
                Role::Hips,
                frames,
                rise_mps.abs(),
                Detail::Words(if rise_mps > 0.0 { "up" } else { "down" }),
            );
        }
    }
}

/// The mean velocity over the floor of each heel and ball that stays down on all of `instants`.
fn grounded(film: &Film, rests: &Rests, instants: &[usize], lowest: &[(usize, f64)]) -> Vec<DVec3> {
    let (subject, [start, end]) = (film.subject, [instants[0], instants[instants.len() - 1]]);
    let stays_down = |&point: &usize| {
        let mut all = instants.iter().zip(lowest);
        all.all(|(&at, (_, low_m))| rests.place(point, at).y < low_m + 0.5 * LOW_M * subject.size)
    };
    let velocity = |point| {
        horizontal(rests.place(point, end) - rests.place(point, start))
            / subject.rate.seconds_at((end - start) as u64)
            - subject.floor_velocity_mps(film.frame(start))
    };
    (0..Rests::OF_FEET).filter(stays_down).map(velocity).collect()
}

fn thirds_of<T>(all: &[T]) -> [&[T]; 3] {
    [0, 1, 2].map(|third| &all[third * all.len() / 3..(third + 1) * all.len() / 3])
}

impl Window<'_> {
    fn creep_mps(&self, size: f64) -> f64 {
        let Some(thirds) = self.thirds else { return 0.0 };
        let creep = horizontal(thirds.iter().sum()) / 3.0;
        let travel = horizontal(self.travel_mps) - creep;
        let (ahead, allowed) = (travel.normalize_or_zero(), SHARE_OF_TRAVEL * travel.length());
        // Feet that slide faster along a walker's way are out of step with its speed, which is skating.
        let skates =
            travel.length() > 2.0 * creep.length() && creep.dot(ahead).abs() > SKATING_MPS * size;
        let explained = if skates {
            creep.project_onto(ahead)
        } else {
            ahead * creep.dot(ahead).clamp(-allowed, allowed)
        };
        let way = (creep - explained).normalize_or_zero();
        let goes_there =
            mean(self.supports.iter().flatten().map(|support| f64::from(support.dot(way) > 0.0)));
        let slowest = thirds.iter().map(|third| third.dot(way)).fold(f64::MAX, f64::min);
        // Flesh rolls, so a body that lies or crawls must show it more plainly.
        let is_firm = self.is_on_feet || travel.length() < creep.length();
        let is_creep = goes_there > if is_firm { AGREEING } else { AGREEING.midpoint(1.0) };
        // A foot that glides out and back has crept nowhere.
        let slowest = self.grounded_mps.iter().map(|own| own.dot(way)).fold(slowest, f64::min);
        f64::from(is_creep) * (creep.dot(way).min(EVENNESS * slowest) - explained.dot(way))
    }

    /// Below 0 where it sinks.
    fn rise_mps(&self, size: f64) -> f64 {
        let level_m =
            |part: &[(usize, f64)], share| percentile(part.iter().map(|own| own.1), share);
        let [a, b, c] = thirds_of(self.lowest).map(|third| level_m(third, 0.35));
        // One side of a dip looks like a drift, but the body is back at its level on the other.
        let [before, after] = [(0, a), (1, c)].map(|(side, own)| match self.beside[side] {
            part if 3 * part.len() < self.lowest.len() => own,
            part => level_m(part, 0.5),
        });
        let lasts = (after - before) / (c - a) > LASTING;
        let rises = [b - a, c - b].map(|rise_m| 3.0 * rise_m / self.duration_s);
        let rise_mps = rises[0].midpoint(rises[1]);
        let of_support =
            self.thirds.map_or(0.0, |thirds| thirds.iter().sum::<DVec3>().y / 3.0) / rise_mps;
        let of_hips = self.travel_mps.y / rise_mps;
        // On stairs the level rises faster, and each foot stands still. A body that lies must rise as a whole.
        let is_creep = match self.is_on_feet {
            true => of_support > 0.6 || rise_mps.abs() < STAIRS_MPS * size && of_hips > 0.0,
            false => of_support > 0.6 && (0.75..1.33).contains(&of_hips),
        };
        let most_mps = EVENNESS * rises[0].abs().min(rises[1].abs());
        if is_creep && lasts && rises[0] * rises[1] > 0.0 {
            rise_mps.max(-most_mps).min(most_mps)
        } else {
            0.0
        }
    }
}

/// The median. None where the body hardly stands at all.
fn usual(velocities: &[Option<DVec3>]) -> Option<DVec3> {
    let known = || velocities.iter().flatten();
    (8 * known().count() >= velocities.len())
        .then(|| [0, 1, 2].map(|axis| percentile(known().map(|own| own[axis]), 0.5)).into())
}
