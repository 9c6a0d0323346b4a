//! Changes a setup until its findings are gone, and says what it did and what it could not do.
//!
//! Repairs come first, since a fault of the take is best mended there. Changes to the solver follow.

mod change;
mod clues;
mod params;
mod repairs;
mod search;
mod solving;
mod survey;
mod trial;

use std::cell::OnceCell;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use self::{
    search::{Outcome, Stage},
    survey::{Survey, is_same, is_waived},
};
use super::{Inquiry, Meaning};
use crate::{
    checks::{Detail, Reading},
    document::{Failure, Finding, Flag, Layer, Setup},
    session::Session,
};

/// A repair can uncover a fault that the one before it hid, so repairs get a second turn.
const STAGES: [Stage; 3] = [Stage::Repairs, Stage::Repairs, Stage::Solver];
/// How often a stage's changes are thinned out, where together they cause what none did alone.
const MOST_RETREATS: usize = 4;
const SPARED: &str = "it is so brief that it may be the motion's own rhythm. If it looks wrong, flag it and fix that flag";

/// What is to be fixed.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum FixTarget<'a> {
    All,
    Flag(&'a Flag),
    /// As a scan of any layer gave it.
    Finding(&'a Finding),
}

/// What became of a take's findings. They are those of the solved layer.
#[doc(hidden)]
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Fix {
    /// In the order that they are to be made.
    pub changes: Vec<FixChange>,
    /// As they were found before.
    pub fixed: Vec<Finding>,
    pub remaining: Vec<Finding>,
    /// For each of `remaining`, why it does.
    pub reasons: Vec<String>,
    pub new: Vec<Finding>,
    /// How many more findings the take has, which were not asked about.
    pub others: usize,
    /// With the changes made.
    #[serde(skip)]
    pub setup: Setup,
}

/// One value that was set.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FixChange {
    /// As `--set` takes it.
    pub key: String,
    pub value: Value,
    pub why: String,
}

/// `layer` is the one that was judged so far. `progress` is told the share of the work that is done.
pub(crate) fn fix(
    given: &Session,
    target: FixTarget,
    layer: Layer,
    progress: &dyn Fn(f64),
) -> Result<Fix, Failure> {
    given.check_is_replayable("fixed")?;
    if given.actor().recordings.output().is_some() {
        return Err(Failure::FixOfRecording.of(given.setup().take_name()));
    }
    if given.actor().module.is_some() {
        return params::fix(given, target, progress);
    }
    let (setup, mut changes) = starting_setup(given, layer);
    let session = given.reopened(&setup)?;
    let first = Survey::of(&session);
    let meant = meant_by(target, &first.inquiry)?;
    let is_wanted = |fault: &Reading| meant.is_none_or(|(_, own)| is_same(&own, fault, given));
    let is_spared =
        |now: &Survey, fault: &Reading| meant.is_none() && now.is_fleeting(fault, &first);
    // A fault that is asked about is repaired even where the correctors hide it.
    let hidden = meant.filter(|(_, own)| !is_waived(given, own));

    let sessions: [[OnceCell<Session>; MOST_RETREATS + 1]; STAGES.len()] = Default::default();
    let (mut latest, mut outcomes) = (None, Vec::<Outcome>::new());
    for (index, stage) in STAGES.into_iter().enumerate() {
        let report =
            |share: f64| progress((index as f64 + 1.0 + share) / (STAGES.len() + 2) as f64);
        let now = latest.as_ref().unwrap_or(&first);
        let is_open = |fault: &Reading| {
            let has_failed = |own: &Outcome| {
                own.stage == stage && own.kept.is_none() && is_same(&own.fault, fault, given)
            };
            is_wanted(fault) && !is_spared(now, fault) && !outcomes.iter().any(has_failed)
        };
        let mut found =
            search::run(now, stage, &is_open, hidden.as_ref().map(|(_, own)| own), &report);
        if let Some((next, made)) = confirmed([&first, now], &mut found, &sessions[index])? {
            made.into_iter().for_each(|change| change::note(&mut changes, change));
            latest = Some(next);
        }
        outcomes.extend(found);
    }

    let now = latest.as_ref().unwrap_or(&first);
    let is_gone = |old: &&Reading| match old.detail {
        // The checks cannot see a leg freeze under a corrector, which does not cure it.
        Detail::Held(_) => now.is_free_of(old),
        _ => !now.faults.iter().any(|own| is_same(old, own, given)),
    };
    let mut fixed =
        Vec::from_iter(first.faults.iter().filter(is_gone).map(|old| first.finding(old)));
    let unseen =
        hidden.filter(|(_, own)| fixed.is_empty() && latest.is_some() && now.is_free_of(own));
    fixed.extend(unseen.map(|(layer, own)| first.inquiry.finding(layer, &own)));
    let (new, old): (Vec<&Reading>, Vec<&Reading>) =
        now.faults.iter().partition(|fault| first.lacks(fault));
    let remaining = Vec::from_iter(old.iter().copied().filter(|fault| is_wanted(fault)));
    Ok(Fix {
        changes,
        fixed,
        reasons: remaining
            .iter()
            .map(|fault| match is_spared(now, fault) {
                true => SPARED.into(),
                false => search::reason(&outcomes, fault, now.session),
            })
            .collect(),
        others: old.len() - remaining.len(),
        remaining: remaining.into_iter().map(|fault| now.finding(fault)).collect(),
        new: new.into_iter().map(|fault| now.finding(fault)).collect(),
        setup: now.session.setup().clone(),
    })
}

/// A bare take is judged on its source. Its correctors would move every sound frame, so they start switched off.
fn starting_setup(session: &Session, layer: Layer) -> (Setup, Vec<FixChange>) {
    let (mut setup, mut changes) = (session.setup().clone(), Vec::new());
    if layer != Layer::Solved && setup.usual_layer() == Layer::Source {
        for (name, _) in session.setup().actor().correctors.enabled() {
            setup.actor_mut().correctors.switch(name, false);
            changes.push(FixChange {
                key: format!("correctors.{name}.enabled"),
                value: false.into(),
                why: "the frames without a fault, which should stay exactly as the take has them"
                    .into(),
            });
        }
    }
    (setup, changes)
}

/// The one fault that is asked about, and the layer that has it. None where all are.
fn meant_by(target: FixTarget, inquiry: &Inquiry) -> Result<Option<(Layer, Reading)>, Failure> {
    Ok(Some(match target {
        FixTarget::All => return Ok(None),
        FixTarget::Flag(flag) => {
            let (session, (findings, faults)) = (inquiry.session, inquiry.faults());
            let ranked = Meaning::of(flag, session.rate, session.skeleton()).rank(&findings);
            let &(index, _) =
                ranked.first().ok_or_else(|| Failure::UnexplainedFlag(flag.id.clone()))?;
            (findings[index].layer, faults[index])
        }
        FixTarget::Finding(finding) => {
            let is_it = |own: &Reading| {
                own.peak == finding.peak.0 && Some(own.joint.as_written()) == finding.joint()
            };
            let fault = inquiry.windows(finding.layer, finding.check, 1.0).into_iter().find(is_it);
            (finding.layer, fault.ok_or(Failure::StaleFinding)?)
        }
    }))
}

/// The take with what `outcomes` keep, as a scan finds it. Changes that turn out to cause what one of
/// `earlier` lacks, or to be of no help, are given up. `sessions` holds each that is opened on the way.
fn confirmed<'a>(
    earlier: [&Survey; 2],
    outcomes: &mut [Outcome],
    sessions: &'a [OnceCell<Session>],
) -> Result<Option<(Survey<'a>, Vec<FixChange>)>, Failure> {
    let now = earlier[1].session;
    for (retreats, slot) in sessions.iter().enumerate() {
        let (mut setup, mut changes) = (now.setup().clone(), Vec::new());
        for Outcome { fault, kept, .. } in outcomes.iter() {
            for change in kept.iter().flat_map(|own| &own.changes) {
                changes.extend(change.make(&mut setup, now.rate, fault)?);
            }
        }
        if changes.is_empty() {
            break;
        }
        let session = now.reopened(&setup)?;
        let next = earlier[0].of_change(slot.get_or_init(|| session));
        let mut has_retreated = false;
        // What was given up before did not cause what is still here.
        outcomes.iter_mut().for_each(|outcome| outcome.given_up = None);
        // Nor did these changes cause what an earlier stage had to accept.
        let is_accepted = |harm: &Reading| {
            let is_it = |old: &Reading| is_same(old, harm, now) && earlier[0].lacks(old);
            !earlier[1].lacks(harm) && earlier[1].faults.iter().any(is_it)
        };
        let is_harm =
            |fault: &&Reading| earlier.iter().any(|own| own.lacks(fault)) && !is_accepted(fault);
        for harm in next.faults.iter().filter(is_harm) {
            has_retreated |=
                retreats < MOST_RETREATS && search::give_up_causes(outcomes, harm, now);
        }
        has_retreated |= retreats < MOST_RETREATS && search::give_up_idle(outcomes, &next);
        if !has_retreated {
            return Ok(Some((next, changes)));
        }
    }
    Ok(None)
}
