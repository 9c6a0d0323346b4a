//! A steady swing of one joint, too slow for jitter and too quick and even to be part of the motion.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use stillpoint_motion::{
    Limb, Role, Side,
    math::{outer, percentile},
};

use super::{
    About, Built, Definition, Detail, NoteWords, Passage, Recorder, Subject, Symptom, Track,
    Traits, Unit, mean, of_passages,
};
use crate::document::Joint;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "wobble",
        unit: Unit::Degrees,
        limit: 2.5,
        meaning: "How far a joint may swing each way, steadily and at 3 to 6.5 Hz, in degrees.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("wobbles {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Break,
        telling: "wobbl shak oscillat quiver trembl vibrat jiggl",
        hinting: "waggl spring ring",
    },
    traits: Traits::SUDDEN,
};

/// How long a window is, and how much doubt it may leave. A short one is more easily fooled.
const WINDOWS: [(f64, f64); 2] = [(1.4, 0.86), (0.9, 0.66)];
/// A tone that leaves up to this many times that doubt is all but a wobble.
const NEARLY: f64 = 1.4;
const HOP_S: f64 = 0.1;
/// A wobble is looked for in the first range, and held against all of the second.
const BAND_HZ: [f64; 2] = [3.0, 6.5];
const HEARD_HZ: [f64; 2] = [1.5, 9.0];
const STEP_HZ: f64 = 0.25;
/// A joint is taken to have this much noise about every axis, in radians of swing.
const NOISE: f64 = 0.017;

/// A joint that has far more of a tone has a rhythm of its own, which says no more of this one.
const MOST_SHARED: f64 = 1.75;
/// A joint's own rhythm is looked for this far before and after a window, within its passage.
const HABIT_S: f64 = 6.0;
/// Of a rig with more joints, only so many are asked whether they share a tone.
const MOST_HEARD: usize = 24;

/// A sine and a cosine over one window.
struct Tone {
    hertz: f64,
    waves: Vec<[f64; 2]>,
    /// What [`accelerations`] makes of a swing of 1.
    gain: f64,
}

impl Tone {
    /// Those that samples `step_s` apart can show.
    fn all(window_s: f64, step_s: f64) -> Vec<Self> {
        let tone = |hertz: f64| {
            let (pace, count) = (TAU * hertz * step_s, (window_s / step_s).round() as u32);
            let waves =
                (0..count).map(|index| libm::sincos(pace * f64::from(index)).into()).collect();
            Self { hertz, waves, gain: libm::sin(pace) * libm::sin(pace) }
        };
        let all = (0..).map(|index| HEARD_HZ[0] + STEP_HZ * f64::from(index));
        all.take_while(|&hertz| hertz <= HEARD_HZ[1].min(0.4 / step_s)).map(tone).collect()
    }

    fn is_in_band(&self) -> bool {
        (BAND_HZ[0]..=BAND_HZ[1]).contains(&self.hertz)
    }

    /// How much of its sine and of its cosine `window` has.
    fn parts(&self, window: &[DVec3]) -> [DVec3; 2] {
        let add = |[a, b]: [DVec3; 2], (value, wave): (&DVec3, &[f64; 2])| {
            [a + *value * wave[0], b + *value * wave[1]]
        };
        window
            .iter()
            .zip(&self.waves)
            .fold([DVec3::ZERO; 2], add)
            .map(|sum| sum * 2.0 / self.waves.len() as f64)
    }

    fn size_in(&self, window: &[DVec3]) -> f64 {
        self.parts(window).map(DVec3::length_squared).iter().sum::<f64>().sqrt()
    }
}

/// The tone that stands out most from one joint's own motion in one window.
struct Line<'a> {
    tone: &'a Tone,
    /// As [`Tone::size_in`] gives it.
    size: f64,
    /// Along which it is plainest, and as long as makes it 1 there.
    axis: DVec3,
    /// What the joint has left of any one higher tone, and of any one lower, as shares of it.
    overtones: f64,
    undertones: f64,
}

impl<'a> Line<'a> {
    /// None unless it swings by `least` radians all through the window.
    fn of(window: &[DVec3], tones: &'a [Tone], least: f64) -> Option<Self> {
        let in_band = Vec::from_iter(
            tones.iter().filter(|tone| tone.is_in_band()).map(|tone| (tone, tone.parts(window))),
        );
        let size = |[a, b]: [DVec3; 2]| (a.length_squared() + b.length_squared()).sqrt();
        in_band.iter().find(|(tone, parts)| size(*parts) > least * tone.gain)?;
        // A knee's own motion is nearly all about one axis, which leaves the others quiet enough to hear on.
        let spread = window.iter().map(|&value| outer(value)).sum::<DMat3>();
        let quietness =
            (spread / window.len() as f64 + DMat3::IDENTITY * (0.3 * NOISE * NOISE)).inverse();
        let product = |a: DVec3, b: DVec3| a.dot(quietness * b);
        let loudness = |[a, b]: [DVec3; 2]| product(a, a) + product(b, b);
        let &(tone, [a, b]) =
            in_band.iter().max_by(|a, b| loudness(a.1).total_cmp(&loudness(b.1)))?;
        let (sine, cosine) =
            libm::sincos(libm::atan2(2.0 * product(a, b), product(a, a) - product(b, b)) / 2.0);
        let axis = (quietness * (a * cosine + b * sine)).try_normalize()?;
        let (heard, wave) = ((a * cosine + b * sine).dot(axis), |wave: &[f64; 2]| {
            wave[0] * cosine + wave[1] * sine
        });
        let rest = Vec::from_iter(
            window
                .iter()
                .zip(&tone.waves)
                .map(|(value, own)| DVec3::X * (value.dot(axis) / heard - wave(own))),
        );
        let third = window.len().div_ceil(3);
        let fades = |(rest, waves): (&[DVec3], &[[f64; 2]])| {
            mean(rest.iter().zip(waves).map(|(rest, own)| rest.x * wave(own))) < -0.3
        };
        let size = size([a, b]);
        if size < least * tone.gain
            || heard < 0.7 * NOISE * tone.gain
            || rest.chunks(third).zip(tone.waves.chunks(third)).any(fades)
        {
            return None;
        }
        let left = Vec::from_iter(
            tones.iter().map(|other| (other.hertz - tone.hertz, other.size_in(&rest))),
        );
        let loudest = |way: f64| {
            left.iter()
                .filter(|(above_hz, _)| above_hz * way > 0.0)
                .map(|(_, size)| *size)
                .fold(0.0, f64::max)
        };
        let (axis, overtones, undertones) = (axis / heard, loudest(1.0), loudest(-1.0));
        Some(Self { tone, size, axis, overtones, undertones })
    }

    /// The share of it that `all` of its joint's motion often has away from its window, which starts at `first`.
    fn habit(&self, all: &[DVec3], first: usize, reach: usize) -> f64 {
        let count = self.tone.waves.len();
        let starts = first.saturating_sub(reach)..=(first + reach).min(all.len() - count);
        let others = starts.step_by(count.div_ceil(5)).filter(|at| at.abs_diff(first) >= count);
        let share = |at: usize| {
            let [a, b] = self.tone.parts(&all[at..]).map(|part| part.dot(self.axis));
            (a * a + b * b).sqrt().min(MOST_SHARED)
        };
        let shares = Vec::from_iter(others.map(share));
        if shares.is_empty() { 0.5 } else { percentile(shares.into_iter(), 0.8) }
    }
}

/// Second differences, which flatten the large, slow motion. They are smoothed, which flattens noise.
///
/// A turn is about the joint's own axes, where the swing of its limb does not blur a tone.
fn accelerations(passage: &Passage, track: &Track) -> Vec<DVec3> {
    let steps = track.steps(passage.film.subject.instant());
    let step = |at: usize| match track.is_turn {
        true => passage.turn(track, at).conjugate() * steps[at],
        false => steps[at],
    };
    let steps = Vec::from_iter(passage.instants().map(step));
    steps.windows(4).map(|four| (four[3] + four[2] - four[1] - four[0]) / 4.0).collect()
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let step_s = subject.rate.seconds_at(subject.instant() as u64);
    let windows = WINDOWS.map(|(window_s, doubt)| (Tone::all(window_s, step_s), doubt));
    if !windows[0].0.iter().any(|tone| tone.hertz > BAND_HZ[0]) {
        return Err("the take has too few frames a second");
    }
    of_passages(move |passage, out| {
        let joints = Vec::from_iter(
            passage.major_turns().map(|track| (track.joint, accelerations(passage, track))),
        );
        let bounce = passage.travel().map(|track| accelerations(passage, track));
        windows.iter().for_each(|(tones, doubt)| {
            read(passage, &joints, bounce.as_deref(), tones, *doubt, out)
        });
    })
}

fn read(
    passage: &Passage,
    joints: &[(Joint, Vec<DVec3>)],
    bounce: Option<&[DVec3]>,
    tones: &[Tone],
    most_doubt: f64,
    out: &mut Recorder,
) {
    let (film, count, instants) =
        (passage.film, tones[0].waves.len(), Vec::from_iter(passage.instants()));
    let (least, hop) = (
        0.75 * out.limit().to_radians(),
        (film.subject.frames_in(HOP_S) / film.subject.instant()).max(1),
    );
    let quietest = 0.5
        * least
        * tones.iter().filter(|tone| tone.is_in_band()).map(|tone| tone.gain).fold(1.0, f64::min);
    for (joint, accelerations) in joints {
        for (first, window) in accelerations.windows(count).enumerate().step_by(hop) {
            let [start, end] = [first + 1, first + count].map(|index| instants[index]);
            let is_calm = |third: &[DVec3]| {
                third.iter().all(|value| value.length_squared() < quietest * quietest)
            };
            if !passage.judged.contains(&start) || window.chunks(count.div_ceil(3)).any(is_calm) {
                continue;
            }
            let Some(line) = Line::of(window, tones, least) else { continue };
            // A stride or a shimmy is a series of tones, comes again, and is shared with the rest of the body.
            // The weights are those of a logistic fit, of planted wobbles against untouched takes.
            let swing_deg = (line.size / line.tone.gain).to_degrees();
            let own_doubt = 1.45 * line.overtones
                + 0.5 * line.undertones
                + 0.15 * f64::from(is_extremity(*joint))
                + likeness_to_motion(line.tone.hertz, swing_deg);
            let shared = |is_counted: &dyn Fn(Joint) -> bool| {
                let sample = joints.iter().step_by(joints.len().div_ceil(MOST_HEARD));
                let others = sample.filter(|(other, _)| other != joint && is_counted(*other));
                others
                    .map(|(_, own)| line.tone.size_in(&own[first..]) / line.size)
                    .fold(0.0, f64::max)
                    .min(MOST_SHARED)
            };
            let bounced = |bounce: &[DVec3]| {
                line.tone.size_in(&bounce[first..]) / (line.size * film.subject.size)
            };
            let reach = film.subject.frames_in(HABIT_S) / film.subject.instant();
            let doubt = || {
                own_doubt
                    + 0.26 * line.habit(accelerations, first, reach)
                    + 0.5 * bounce.map_or(0.0, bounced)
                    + 0.18 * shared(&|other| other.limb() == joint.limb())
                    + 0.09 * shared(&|other| Some(other) == twin_of(*joint))
            };
            let (frames, detail) =
                ([start, end].map(|at| film.frame(at)), Detail::Hertz(line.tone.hertz));
            let nearly = NEARLY * most_doubt;
            match if own_doubt < nearly { doubt() } else { own_doubt } {
                doubt if doubt < most_doubt => out.record_with(*joint, frames, swing_deg, detail),
                // A later layer that only makes this tone a little purer has not caused it.
                doubt if doubt < nearly => out.record_excused(*joint, frames, swing_deg, detail),
                _ => {}
            }
        }
    }
}

/// People run at 3 steps a second, and wave widely.
fn likeness_to_motion(hertz: f64, swing_deg: f64) -> f64 {
    1.22 * (3.6 - hertz).max(0.0) + 0.03 * (swing_deg - 6.0).clamp(0.0, 11.0)
}

/// Hands and feet flap of their own accord.
fn is_extremity(joint: Joint) -> bool {
    let Some((limb, side)) = joint.limb() else { return false };
    joint >= Joint::Role(Limb::roles(limb, side)[2])
}

fn twin_of(joint: Joint) -> Option<Joint> {
    let lefts = &Role::ALL[Role::LeftUpperLeg as usize..Role::RightUpperLeg as usize];
    let pair = lefts
        .iter()
        .map(|&left| Side::BOTH.map(|side| Joint::Role(side.of(left))))
        .find(|pair| pair.contains(&joint))?;
    pair.into_iter().find(|&other| other != joint)
}
