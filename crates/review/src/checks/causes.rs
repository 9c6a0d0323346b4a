//! One fault upsets several checks. Only the one that names its cause reports it.

use stillpoint_motion::Limb;

use super::{
    Measurements, Reading, Spans, Subject, Symptom,
    reading::{Detail, Jump},
};
use crate::document::CheckId;

/// What a fault upsets may start and end this long beyond it.
const SLACK_S: f64 = 0.15;
/// A longer fault is put down to a cause that covers this share of it.
const COVERED: f64 = 0.7;
/// A jump out and back reverses a joint this often.
const REVERSALS_OF_A_JUMP: f64 = 3.0;

/// A finding, and a reading of another check at the same time and on a joint that it moves.
struct Pair<'a> {
    cause: &'a Reading,
    effect: &'a Reading,
    /// Whether the effect lasts little longer than the cause.
    is_covered: bool,
    /// How long the cause lasts.
    cause_s: f64,
}

/// The id of a cause, the ids of what it can upset, and whether it accounts for that.
type Rule = (&'static str, &'static str, fn(Pair) -> bool);

fn is_covered(it: Pair) -> bool {
    it.is_covered
}

/// In a noisy take, one jump is enough to tip the count of reversals.
fn tips_the_count(it: Pair) -> bool {
    it.is_covered || it.effect.value - REVERSALS_OF_A_JUMP <= it.effect.limit
}

/// Each cause is settled before it is used.
const RULES: &[Rule] = &[
    ("freeze", "skip pop wobble root-lurch foot-skate hover", is_covered),
    ("freeze", "twist joint-limit self-penetration ground-penetration", |it| {
        it.is_covered && it.cause.joint.limb().is_some()
    }),
    ("freeze", "jitter", tips_the_count),
    ("skip", "pop root-lurch foot-skate", is_covered),
    ("skip", "jitter", tips_the_count),
    // A limb that flips over is twisted. One that jumps by less, and so happens to pass the limit, has popped.
    ("twist", "pop", |it| {
        it.cause.end > it.cause.start + 3
            && matches!(it.effect.detail, Detail::Jump(_, degrees, _) if degrees > it.cause.limit)
    }),
    ("wobble", "jitter", |it| it.is_covered && it.effect.ratio() < 1.3),
    // A jump that is no larger than the swings of its joint is one of them.
    ("jitter", "pop", |it| {
        let is_as_large = matches!(it.cause.detail, Detail::Shakes(own) | Detail::Rolls(own) | Detail::Turns(own) if it.effect.ratio() < own.strength);
        is_as_large
            && it.cause.value > it.cause.limit + 1.0
            && (it.cause.joint == it.effect.joint || matches!(it.cause.detail, Detail::Turns(_)))
    }),
    ("pop", "root-lurch twist foot-skate", is_covered),
    // A joint that stays where it jumped to makes a pose that is wrong in its own right.
    ("pop", "joint-limit self-penetration ground-penetration", |it| {
        it.is_covered && !matches!(it.cause.detail, Detail::Jump(Jump::Sticks, ..))
    }),
    ("pop", "jitter", |it| {
        it.effect.severity < it.cause.severity
            && it.effect.value - REVERSALS_OF_A_JUMP <= it.effect.limit
    }),
    // Some converters ease out of their reference pose over a few frames.
    ("pop", "pop", |it| {
        [it.cause, it.effect].map(|own| matches!(own.detail, Detail::Jump(Jump::FirstFrame, ..)))
            == [true, false]
    }),
    ("pop", "loop-seam", |it| matches!(it.cause.detail, Detail::Jump(Jump::LastFrame, ..))),
    ("jitter", "wobble root-lurch", is_covered),
    ("jitter", "foot-skate", |it| it.is_covered && it.effect.severity < it.cause.severity),
    ("wobble", "foot-skate ground-penetration drift", |it| {
        it.is_covered && it.effect.ratio() < 2.0
    }),
    ("twist", "joint-limit wobble", is_covered),
    ("drift", "foot-skate", |it| {
        it.is_covered
            && it.cause.ratio() < 3.0
            && it.effect.value < it.effect.limit + 0.5 * it.cause.value
    }),
    ("drift", "hover", |it| it.is_covered && !it.cause.is_sideways()),
    // A foot that sinks deeper than the body drifts has a fault of its own.
    ("drift", "ground-penetration", |it| {
        it.is_covered
            && !it.cause.is_sideways()
            && it.effect.value < it.effect.limit + it.cause.value * it.cause_s
    }),
    ("lost-contact", "self-penetration", |it| {
        let is_of_both_hands =
            |detail| matches!(detail, Detail::Words(words) if words.contains("other hand"));
        is_of_both_hands(it.cause.detail) && is_of_both_hands(it.effect.detail)
    }),
];

impl Measurements {
    pub(super) fn keep_only_causes(&mut self, subject: &Subject) {
        let (skeleton, slack) =
            (&subject.rig.source.model.skeleton, subject.frames_in(SLACK_S) as u64);
        let named = |id| CheckId::named(id).expect("the rules name checks");
        for (cause, effects, accounts_for) in RULES {
            // A window of jitter takes in the joints that it carries, so only its readings tell which of them shake.
            let causes = Spans::new(match (*cause, *effects) {
                ("jitter", "pop") => self
                    .readings(named(cause))
                    .iter()
                    .filter(|reading| reading.ratio() > 1.0)
                    .copied()
                    .collect(),
                _ => self.windows(named(cause), 1.0, subject),
            });
            for check in effects.split(' ').filter(|_| !causes.is_empty()).map(named) {
                let is_caused = |effect: &Reading| {
                    causes.near(effect, slack).any(|cause| {
                        let limbs = cause.joint.limb().zip(effect.joint.limb());
                        // The whole body's stance is read from its feet.
                        let is_of_stance = check.is_of_whole_body()
                            && check.definition().note_words.symptom == Symptom::Floor
                            && matches!(cause.joint.limb(), Some((Limb::Leg, _)));
                        let is_there = is_of_stance
                            || cause.joint.carries(effect.joint, skeleton)
                            || limbs.is_some_and(|(a, b)| {
                                a == b || a.0 == b.0 && check.is_of_both(a.0)
                            });
                        let shared = (effect.end.min(cause.end + slack) + 1)
                            .saturating_sub(effect.start.max(cause.start.saturating_sub(slack)));
                        let is_covered =
                            shared as f64 >= COVERED * (effect.end + 1 - effect.start) as f64;
                        let cause_s = subject.rate.seconds_at(cause.end - cause.start);
                        is_there && accounts_for(Pair { cause, effect, is_covered, cause_s })
                    })
                };
                if check.traits().is_sudden {
                    self.excuse(check, is_caused);
                } else {
                    // A long fault is not cut in two by a short one.
                    let caused = Spans::new(
                        self.windows(check, 1.0, subject).into_iter().filter(is_caused).collect(),
                    );
                    let is_of = |window: &Reading, reading: &Reading| {
                        check.is_same_place(window.joint, reading.joint, skeleton)
                    };
                    self.excuse(check, |reading| {
                        caused.near(reading, 0).any(|window| is_of(window, reading))
                    });
                }
            }
        }
    }
}
