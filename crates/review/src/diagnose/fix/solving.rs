//! The changes to the solver that may remove a fault: contacts, weights over a range, and settings.

use std::cell::LazyCell;

use stillpoint_motion::{Limb, Role};
use stillpoint_solver::{ContactOverride, Player, Repaired};

use super::{
    change::{Candidate, Change},
    repairs,
    survey::Survey,
};
use crate::{
    checks::{Detail, Reading, Symptom},
    document::Origin,
    session::Session,
};

/// A weight holds for this long before and after a fault.
const LEAD_S: f64 = 0.1;
/// A step is weighted for no longer than this before and after its fault, since the rest of it is sound.
const FARTHEST_S: f64 = 0.5;
/// Searching a corrector's settings takes many replays, so only the worst faults get that.
const MOST_SEARCHES: usize = 2;

/// For each of `faults`, which come worst first.
pub(super) fn candidates(
    survey: &Survey,
    repaired: Option<&Repaired>,
    faults: &[&Reading],
) -> Vec<(Reading, Vec<Candidate>)> {
    let Survey { session, inquiry, .. } = survey;
    let resting = LazyCell::new(|| resting_correctors(session));
    let (setup, mut settings, mut searches) = (session.setup(), Vec::new(), 0);
    let running = Vec::from_iter(
        session.player().correctors().filter(|name| setup.registry.get(name).is_some()),
    );
    let of_fault = |&fault: &&Reading| {
        let (frames, is_planted) = reach_of(session, fault);
        let weight = |corrector, weight| Change::Weight { corrector, weight, frames };
        let mut all = Vec::new();
        let culprits = match survey.finding(fault).origin {
            Origin::Solver(name) => {
                Vec::from_iter(running.iter().copied().filter(|&own| own == name))
            }
            Origin::Unclear => running.clone(),
            _ => Vec::new(),
        };
        for &name in &culprits {
            all.extend([0.5, 0.0].map(|share| vec![weight(name, share)]));
        }
        if !culprits.is_empty() {
            all.extend(contact(fault, frames, false).map(|change| vec![change]));
        }
        // No corrector smooths a break in the motion.
        if !fault.check.traits().is_sudden && !is_left_by_drift(survey, fault) {
            let pin = contact(fault, [fault.start, fault.end], true).filter(|_| !is_planted);
            let mut woken = Vec::from_iter(resting.iter().map(|&name| vec![weight(name, 1.0)]));
            woken.extend((woken.len() > 1).then(|| woken.concat()));
            all.extend(woken.clone());
            woken.extend(woken.is_empty().then(Vec::new));
            all.extend(
                pin.iter()
                    .flat_map(|pin| woken.iter().map(|own| [own, &[pin.clone()][..]].concat())),
            );
        }
        // Motion that is made anew may slide or sink a foot, which a corrector can put right.
        if let (Detail::Held(_) | Detail::Missing(_), Some(repaired)) = (fault.detail, repaired)
            && let Some(first) = repairs::candidates(session, repaired, fault).first()
        {
            let with = |&corrector| {
                let woken = Change::Weight { corrector, weight: 1.0, frames: first.frames };
                [&first.changes[..], &[woken]].concat()
            };
            all.extend(resting.iter().map(with));
            all.extend(resting.is_empty().then(|| first.changes.clone()));
        }
        if let ([name], true) = (&culprits[..], searches < MOST_SEARCHES) {
            searches += 1;
            for remedy in inquiry.remedies(name, fault) {
                let change = Change::Setting { key: remedy.key, value: remedy.value };
                all.extend((!settings.contains(&change)).then(|| vec![change.clone()]));
                settings.push(change);
            }
        }
        (*fault, all.into_iter().map(|changes| Candidate::of(changes, session)).collect())
    };
    faults.iter().map(of_fault).collect()
}

/// Whether the whole body has drifted off the floor's level by then. Folding its limbs would only hide that.
fn is_left_by_drift(survey: &Survey, fault: &Reading) -> bool {
    let is_before =
        |own: &Reading| own.check.id() == "drift" && !own.is_sideways() && own.start <= fault.end;
    fault.check.definition().note_words.symptom == Symptom::Floor
        && survey.faults.iter().any(is_before)
}

/// Those that are off, or keyed down, and would do anything in this take.
fn resting_correctors(session: &Session) -> Vec<&'static str> {
    let mut actor = session.setup().actor().clone();
    let rests = |name: &&str| {
        actor.weights.0.contains_key(*name)
            || actor.correctors.enabled().all(|(own, _)| own != *name)
    };
    let mut names = Vec::from_iter(session.setup().registry.names().filter(rests));
    names.iter().for_each(|name| actor.correctors.switch(name, true));
    actor.weights.0.clear();
    if !names.is_empty() {
        let conduct =
            |player: Player| player.replay_noting_conduct(session.last_frame(), |_, _| {});
        let active =
            session.player_under(&actor, None).map_or(Vec::new(), |own| conduct(own).active);
        names.retain(|name| active.contains(name));
    }
    names
}

/// The frames to weight for `fault`, and whether its limb is in contact all through it.
///
/// They take in the rest of a short step, since a foot that is let go in mid stance slides.
fn reach_of(session: &Session, fault: &Reading) -> ([u64; 2], bool) {
    let [lead, farthest] =
        [LEAD_S, FARTHEST_S].map(|duration_s| session.rate.frames_in(duration_s));
    let contacts = fault
        .joint
        .limb()
        .map_or(&[][..], |(limb, side)| session.player().contacts().of(limb, side));
    let during = || contacts.iter().filter(|own| fault.frames_from(own.start, own.end) == 0);
    let start = during().fold(fault.start, |first, own| first.min(own.start));
    let end = during().fold(fault.end, |last, own| last.max(own.end));
    let frames = [
        start.saturating_sub(lead).max(fault.start.saturating_sub(farthest)),
        (end + lead).min(fault.end + farthest).min(session.last_frame()),
    ];
    (frames, during().any(|own| own.start <= fault.start && fault.end <= own.end))
}

/// None unless `fault` is of a leg.
fn contact(fault: &Reading, [start, end]: [u64; 2], contact: bool) -> Option<Change> {
    let (_, side) = fault.joint.limb().filter(|(limb, _)| *limb == Limb::Leg)?;
    Some(Change::Contact(ContactOverride { joint: side.of(Role::LeftFoot), start, end, contact }))
}
