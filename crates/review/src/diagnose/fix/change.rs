//! The changes that can be tried, and how each is made to a setup.

use serde_json::Value;
use stillpoint_motion::{Easing, Key, Keys, Rate};
use stillpoint_solver::{ContactOverride, Repair};

use super::FixChange;
use crate::{
    checks::Reading,
    document::{Failure, Joint, Setup, json},
    session::Session,
};

/// A corrector is faded in and out over this long.
const FADE_S: f64 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    Repair(Repair),
    Contact(ContactOverride),
    /// A corrector that is off is switched on for these frames alone.
    Weight {
        corrector: &'static str,
        weight: f64,
        frames: [u64; 2],
    },
    Setting {
        key: String,
        value: Value,
    },
}

/// Changes that are tried together, for one fault.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Candidate {
    pub(super) changes: Vec<Change>,
    /// The first and last that it acts on.
    pub(super) frames: [u64; 2],
    /// It moves only this joint and what that carries. None for the whole body.
    pub(super) joint: Option<Joint>,
}

impl Candidate {
    pub(super) fn of(changes: Vec<Change>, session: &Session) -> Self {
        let (rate, last) = (session.rate, session.last_frame());
        let (mut frames, mut joint) = ([last, 0], None);
        for change in &changes {
            let ([start, end], blend_s) = match change {
                Change::Repair(repair) => {
                    joint = repair.joint.as_deref().and_then(Joint::from_name);
                    // A node of the take's file is another on a character.
                    let is_foreign = |own: &Joint| {
                        matches!(own, Joint::Node(_)) && session.character().is_some()
                    };
                    joint.take_if(|own| repair.way.is_some() || is_foreign(own));
                    ([repair.start, repair.end.unwrap_or(last)], repair.blend_s())
                }
                Change::Contact(contact) => ([contact.start, contact.end], FADE_S),
                Change::Weight { frames, .. } => (*frames, FADE_S),
                Change::Setting { .. } => ([0, last], 0.0),
            };
            let blend = rate.frames_in(blend_s);
            frames =
                [frames[0].min(start.saturating_sub(blend)), frames[1].max(last.min(end + blend))];
        }
        Self { changes, frames, joint }
    }

    /// Whether it does the same as `other`, wherever that is, so that neither can upset the other.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_like = |pair: (&Change, &Change)| match pair {
            (Change::Contact(a), Change::Contact(b)) => a.contact == b.contact,
            (
                Change::Weight { corrector: a, weight: x, .. },
                Change::Weight { corrector: b, weight: y, .. },
            ) => (a, x) == (b, y),
            // A second repair would work on what the first has left.
            (Change::Repair(_), _) => false,
            (a, b) => a == b,
        };
        self.changes.len() == other.changes.len()
            && self.changes.iter().zip(&other.changes).all(is_like)
    }

    /// Whether it moves the body only slowly and as a whole, which smooths nothing.
    pub(super) fn only_levels(&self) -> bool {
        self.changes.iter().all(|change| matches!(change, Change::Repair(own) if own.way.is_some()))
    }

    pub(super) fn is_of_whole_take(&self) -> bool {
        self.changes.iter().any(|change| matches!(change, Change::Setting { .. }))
    }
}

impl Change {
    /// Makes it to `setup`, which runs at `rate`, and says what that sets for the sake of `fault`.
    pub(super) fn make(
        &self,
        setup: &mut Setup,
        rate: Rate,
        fault: &Reading,
    ) -> Result<Vec<FixChange>, Failure> {
        let why = format!("{}: {}", fault.check, fault.in_words());
        let set = |key: String, value: Value| FixChange { key, value, why: why.clone() };
        let actor = setup.actor_mut();
        Ok(match self {
            Self::Repair(repair) => {
                let repair = Repair { fps: Some(rate), ..repair.clone() };
                let change = set(
                    format!("take.repairs.{}", actor.take.repairs.len()),
                    json::to_value(&repair),
                );
                actor.take.repairs.push(repair);
                vec![change]
            }
            Self::Contact(contact) => {
                actor.contacts.overrides.push(contact.clone());
                vec![set("contacts.overrides".into(), json::to_value(&actor.contacts.overrides))]
            }
            &Self::Weight { corrector, weight, frames } => {
                let is_off = actor.correctors.enabled().all(|(name, _)| name != corrector);
                let old = actor.weights.0.remove(corrector).filter(|_| !is_off);
                let old = old.unwrap_or_else(|| vec![eased(0.0, f64::from(!is_off))]);
                let keys = with_plateau(old, frames.map(|frame| rate.seconds_at(frame)), weight);
                let mut changes = vec![set(format!("weights.{corrector}"), json::to_value(&keys))];
                actor.weights.0.insert(corrector.into(), keys);
                actor.correctors.switch(corrector, true);
                changes.extend(
                    is_off.then(|| set(format!("correctors.{corrector}.enabled"), true.into())),
                );
                changes
            }
            Self::Setting { key, value } => {
                setup.set(key, value.clone())?;
                vec![set(key.clone(), value.clone())]
            }
        })
    }
}

/// Adds `change` to `changes`, in which no key comes twice.
pub(super) fn note(changes: &mut Vec<FixChange>, change: FixChange) {
    match changes.iter_mut().find(|old| old.key == change.key) {
        // A switch that is turned back has no use for its first reason.
        Some(old) if change.value.is_boolean() => *old = change,
        Some(old) => *old = FixChange { why: format!("{}; {}", old.why, change.why), ..change },
        None => changes.push(change),
    }
}

fn eased(time_s: f64, weight: f64) -> Key {
    Key { easing: Easing::EaseInOut, ..Key::linear((time_s * 1e4).round() / 1e4, vec![weight]) }
}

/// `keys`, but at `weight` between two moments.
fn with_plateau(mut keys: Vec<Key>, [start_s, end_s]: [f64; 2], weight: f64) -> Vec<Key> {
    let curve = Keys::new(keys.clone(), 1, false).ok().and_then(|keys| keys.to_curve().ok());
    let old = |time_s: f64| curve.as_ref().map_or(1.0, |curve| curve.scalar_at(time_s));
    // A fade that would end within the fade of an earlier plateau joins that plateau.
    let edge = |time_s: f64, away_s: f64| {
        let is_joined = [0.5, 1.0, 1.5, 2.0]
            .into_iter()
            .map(|fades| time_s + fades * away_s)
            .find(|&at| old(at) == weight);
        eased(
            is_joined.unwrap_or(time_s + away_s),
            is_joined.map_or(old(time_s + away_s), |_| weight),
        )
    };
    let own =
        [edge(start_s, -FADE_S), eased(start_s, weight), eased(end_s, weight), edge(end_s, FADE_S)];
    keys.retain(|key| key.time < own[0].time || key.time > own[3].time);
    let place = keys.partition_point(|key| key.time < own[0].time);
    keys.splice(place..place, own);
    keys.dedup_by(|a, b| a.time == b.time);
    // A key between two of its own value says nothing.
    let is_idle = |at: usize| {
        at > 0
            && keys.get(at + 1).is_some_and(|next| {
                [&keys[at - 1], next].iter().all(|key| {
                    key.value == keys[at].value && key.slope_in.len() + key.slope_out.len() == 0
                })
            })
    };
    (0..keys.len()).filter(|&at| !is_idle(at)).map(|at| keys[at].clone()).collect()
}
