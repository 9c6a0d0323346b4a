//! Works out which fault a flag means, from its frame, its joint and the words of its note.

use stillpoint_motion::{Limb, Rate, Side, Skeleton};

use super::Symptom;
use crate::{Check, Flag, Layer, checks::Joint};

/// People flag late, so the window reaches farther back than ahead.
const BEFORE_S: f64 = 0.5;
const AFTER_S: f64 = 0.35;

/// The starts of words that point at a check.
const CHECK_WORDS: [(Check, &str); 12] = [
    (Check::FootSkate, "skat slid slip drag glid"),
    (Check::GroundPenetration, "sink sank sunk floor ground under"),
    (Check::Hover, "hover float hang"),
    (Check::GripGap, "grip gap miss hold"),
    (Check::PropPenetration, "prop pole bar rail through"),
    (Check::SelfPenetration, "self intersect clip through inside"),
    (Check::Pop, "pop jump snap glitch spike teleport flip"),
    (Check::Jitter, "jitter shak shiver trembl vibrat wobbl flicker buzz nois"),
    (Check::RootLurch, "lurch jerk shove jolt"),
    (Check::JointLimit, "twist backward broken hyperext limit"),
    (Check::Deviation, "deviat stray"),
    (Check::LoopSeam, "loop seam"),
];

/// What a flag says about the fault that it means.
pub(crate) struct Meaning<'a> {
    rate: Rate,
    skeleton: &'a Skeleton,
    /// The first and last frame that was flagged.
    frames: [u64; 2],
    pub(crate) joint: Option<Joint>,
    words: Vec<String>,
}

impl<'a> Meaning<'a> {
    /// `rate` is that of the flag's own setup, and `skeleton` the character's.
    pub(crate) fn of(flag: &Flag, rate: Rate, skeleton: &'a Skeleton) -> Self {
        let words = flag.note.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase);
        Self {
            rate,
            skeleton,
            frames: [flag.frame.0, flag.end.unwrap_or(flag.frame).0.max(flag.frame.0)],
            joint: flag.joint.as_deref().and_then(Joint::from_name),
            words: words.collect(),
        }
    }

    /// The first and last frame that the flag may be about.
    pub(crate) fn window(&self) -> [u64; 2] {
        let [before, after] = [BEFORE_S, AFTER_S].map(|reach_s| self.rate.frames_in(reach_s));
        [self.frames[0].saturating_sub(before), self.frames[1].saturating_add(after)]
    }

    /// The indices of the `symptoms` that may be meant, each with a score, the likeliest first.
    pub(crate) fn rank(&self, symptoms: &[Symptom]) -> Vec<(usize, f64)> {
        let score = |(index, symptom): (usize, &Symptom)| {
            let fit = self.by_time(symptom) * self.by_joint(symptom) * self.by_words(symptom);
            (fit > 0.0).then(|| (index, fit * self.salience(symptom, symptoms)))
        };
        let mut ranked: Vec<_> = symptoms.iter().enumerate().filter_map(score).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    fn says(&self, starts: &str) -> bool {
        starts.split(' ').any(|start| self.words.iter().any(|word| word.starts_with(start)))
    }

    fn by_time(&self, symptom: &Symptom) -> f64 {
        let ([first, last], [start, end]) = (self.window(), [symptom.start.0, symptom.end.0]);
        let apart = start.saturating_sub(self.frames[1]).max(self.frames[0].saturating_sub(end));
        match end >= first && start <= last {
            true => 1.0 - 0.8 * self.rate.seconds_at(apart),
            // A loop's seam is at its first frame as much as at its last.
            false => f64::from(symptom.check == Check::LoopSeam && first == 0),
        }
    }

    fn by_joint(&self, symptom: &Symptom) -> f64 {
        let Some((named, found)) = self.joint.zip(symptom.joint()) else { return 1.0 };
        match (named.limb(), found.limb()) {
            _ if named == found => 1.0,
            (Some(a), Some(b)) if a == b => 0.9,
            _ if found.carries(named, self.skeleton) => 0.8,
            // The wrong side is an easy slip, and hips that sink or slide show in the feet.
            (Some(a), Some(b)) if a.0 == b.0 => 0.35,
            _ if named.carries(found, self.skeleton) => 0.5,
            // A joint with no role on a humanoid could be anywhere.
            _ if matches!((named, found), (Joint::Node(_), Joint::Role(_))) => 0.5,
            _ => 0.0,
        }
    }

    fn by_words(&self, symptom: &Symptom) -> f64 {
        // A fault of the ghost alone is one that the solver has put right.
        if symptom.layer == Layer::Ghost && !self.says("ghost") {
            return 0.0;
        }
        let names_it =
            CHECK_WORDS.iter().any(|&(check, words)| check == symptom.check && self.says(words));
        let limb = symptom.joint().and_then(Joint::limb);
        let names_limb = limb.is_some_and(|(limb, _)| {
            self.says(if limb == Limb::Leg {
                "leg knee foot feet toe ankle heel"
            } else {
                "arm elbow hand wrist"
            })
        });
        let names_side = limb
            .is_some_and(|(_, side)| self.says(if side == Side::Left { "left" } else { "right" }));
        [(names_it, 2.5), (names_limb, 1.5), (names_side, 1.2)]
            .into_iter()
            .filter_map(|(is_said, factor)| is_said.then_some(factor))
            .product()
    }

    /// How much it would catch the eye.
    fn salience(&self, symptom: &Symptom, all: &[Symptom]) -> f64 {
        let overlaps = |other: &Symptom| other.start <= symptom.end && symptom.start <= other.end;
        // What a take does all the time is not what makes someone flag one moment of it.
        let is_habit = |other: &&Symptom| {
            (other.check, other.layer) == (symptom.check, symptom.layer)
                && !overlaps(other)
                && other.severity > 0.6 * symptom.severity
        };
        let habit = all.iter().filter(is_habit).count().min(4) as f64;
        // A fault that the source hands the solver upsets it in other ways too.
        let is_upset = symptom.layer == Layer::Solved
            && all.iter().any(|other| {
                other.layer == Layer::Source
                    && overlaps(other)
                    && other.severity > 0.5 * symptom.severity.max(3.0)
            });
        let discount = if symptom.hidden || is_upset { 0.6 } else { 1.0 };
        (0.2 + libm::log(symptom.severity.max(1.0))) * discount / (1.0 + 0.25 * habit)
    }
}
