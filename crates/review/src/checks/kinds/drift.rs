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
use crate::checks::floor::{Rests, soles};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "drift",
        unit: Unit::MetresPerSecond,
        limit: 0.04,
        meaning: "How fast what a body stands on may creep for seconds on end, in m/s. Up or down, it may creep at two thirds of that.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("the stance creeps {words} at {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Floor,
        telling: "drift creep",
        hinting: "wander slid glid sink",
    },
    traits: Traits { needs_motion: true, extent: Extent::Body, salience: 0.8, ..Traits::USUAL },
};

const WINDOW_S: f64 = 2.0;
/// A point that is this near the lowest may be what an adult stands on.
const LOW_M: f64 = 0.04;
/// It must also keep its speed this steadily, over a tenth of a second.
const STEADY_MPS: f64 = 0.12;
/// The share of a window on which the support must go the same way.
const AGREEING: f64 = 0.7;
/// A drift counts as no faster than this many times its slowest third.
const EVENNESS: f64 = 1.5;
/// A body that was fitted to another size slides along its way by about this share of its speed.
const SHARE_OF_TRAVEL: f64 = 0.08;
/// A rise or a fall is plain against the floor, so it counts this many times.
const VERTICAL: f64 = 1.5;

/// What the body stands on at one instant.
#[derive(Clone, Copy)]
struct Support {
    velocity_mps: DVec3,
    height_m: f64,
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    soles(subject)?;
    if subject.rate.seconds_at(subject.last_frame - subject.first_frame) < WINDOW_S {
        return Err("the take is too short");
    }
    of_passages(read)
}

/// The steadiest of the body's low points. The slowest would hide a drift in the noise.
fn support(passage: &Passage, rests: &Rests, at: usize) -> Option<Support> {
    let (film, subject) = (passage.film, passage.film.subject);
    let stride = subject.frames_in(0.06).max(subject.key_stride);
    let (stride_s, (_, height_m)) = (subject.rate.seconds_at(stride as u64), rests.lowest(at));
    at.checked_sub(stride).filter(|&before| before >= film.start() && at + stride < film.len)?;
    let path = |point| [at - stride, at, at + stride].map(|at| rests.place(point, at));
    let low =
        rests.all().filter(|&point| rests.place(point, at).y < height_m + LOW_M * subject.size);
    let swerve = |[from, now, to]: &[DVec3; 3]| (from + to).distance(2.0 * now) / stride_s;
    let [from, _, to] = low
        .map(path)
        .min_by(|a, b| swerve(a).total_cmp(&swerve(b)))
        .filter(|path| swerve(path) < STEADY_MPS * subject.size)?;
    let velocity_mps = (to - from) / (2.0 * stride_s) - subject.floor_velocity_mps(film.frame(at));
    (velocity_mps.length() < 0.5 * subject.size).then_some(Support { velocity_mps, height_m })
}

fn read(passage: &Passage, out: &mut Recorder) {
    let (film, subject) = (passage.film, passage.film.subject);
    let (instants, rests) = (Vec::from_iter(passage.instants()), Rests::of(film));
    let supports = Vec::from_iter(instants.iter().map(|&at| support(passage, &rests, at)));
    let count = (subject.frames_in(WINDOW_S) / subject.instant()).min(supports.len()).max(3);
    for (first, window) in supports.windows(count).enumerate().step_by(count.div_ceil(12)) {
        let [start, end] = [instants[first], instants[first + count - 1]];
        let thirds = Vec::from_iter(window.chunks(count.div_ceil(3)).filter_map(usual));
        let [a, b, c] = thirds[..] else { continue };
        if !passage.judged.contains(&start) {
            continue;
        }
        let (frames, duration_s) =
            ([start, end].map(|at| film.frame(at)), subject.rate.seconds_at((end - start) as u64));
        // It must creep the same way all through.
        let speed_along = |way: DVec3| {
            let speeds = [a, b, c].map(|third| third.velocity_mps.dot(way));
            let goes_there = mean(
                window
                    .iter()
                    .flatten()
                    .map(|support| f64::from(support.velocity_mps.dot(way) > 0.0)),
            );
            let steady = mean(speeds.into_iter())
                .min(EVENNESS * speeds.into_iter().fold(f64::MAX, f64::min));
            if goes_there > AGREEING { steady } else { 0.0 }
        };
        let creep = horizontal(a.velocity_mps + b.velocity_mps + c.velocity_mps) / 3.0;
        let travel = horizontal(film.places(end)[0] - film.places(start)[0]) / duration_s - creep;
        let (ahead, allowed) = (travel.normalize_or_zero(), SHARE_OF_TRAVEL * travel.length());
        let explained = ahead * creep.dot(ahead).clamp(-allowed, allowed);
        let way = (creep - explained).normalize_or_zero();
        out.record_with(
            Role::Hips,
            frames,
            speed_along(way) - explained.dot(way),
            Detail::Words("sideways"),
        );
        for (way, words) in [(DVec3::Y, "up"), (DVec3::NEG_Y, "down")] {
            let rises = [b.height_m - a.height_m, c.height_m - b.height_m]
                .map(|rise_m| 3.0 * way.y * rise_m / duration_s);
            let speed = rises[0].midpoint(rises[1]).min(EVENNESS * rises[0].min(rises[1]));
            // On stairs the level rises too, but each foot stands still.
            if mean([a, b, c].into_iter().map(|third| third.velocity_mps.dot(way)))
                > 0.45 * rises[0].midpoint(rises[1])
            {
                out.record_with(
                    Role::Hips,
                    frames,
                    VERTICAL * speed,
                    Detail::Weighted(words, VERTICAL),
                );
            }
        }
    }
}

/// The median. None where the body hardly stands at all.
fn usual(supports: &[Option<Support>]) -> Option<Support> {
    let known = || supports.iter().flatten();
    let median = |of: &dyn Fn(&Support) -> f64| percentile(known().map(of), 0.5);
    (5 * known().count() >= supports.len()).then(|| Support {
        velocity_mps: [0, 1, 2].map(|axis| median(&|support| support.velocity_mps[axis])).into(),
        height_m: median(&|support| support.height_m),
    })
}
