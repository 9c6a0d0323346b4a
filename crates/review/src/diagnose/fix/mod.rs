//! Changes a setup until its findings are gone, and says what it did and what it could not do.
//!
//! Repairs come first, since a fault of the take is best mended there. Changes to the solver follow.

mod change;
mod clues;
mod repairs;
mod search;
mod solving;
mod survey;
mod trial;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use self::{
    search::{Outcome, Stage},
    survey::Survey,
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
    if given.actor().recordings.against.is_some() {
        return Err(Failure::FixOfRecording.of(given.setup().take_name()));
    }
    let (setup, mut changes) = starting_setup(given, layer);
    let session = given.reopened(&setup)?;
    let meant = meant_by(target, &session)?;
    let is_wanted =
        |fault: &Reading| meant.as_ref().is_none_or(|(_, own)| survey::is_same(own, fault, given));
    let mut now = Survey::of(session);
    let (before, mut outcomes) = (now.findings.clone(), Vec::<Outcome>::new());

    for (index, stage) in STAGES.into_iter().enumerate() {
        let report =
            |share: f64| progress((index as f64 + 1.0 + share) / (STAGES.len() + 2) as f64);
        let is_tried = |fault: &Reading| {
            outcomes.iter().any(|own| {
                own.stage == stage
                    && own.kept.is_none()
                    && survey::is_same(&own.fault, fault, given)
            })
        };
        let hidden = meant.as_ref().filter(|(own, _)| !own.waived).map(|(_, fault)| fault);
        let mut found = search::run(
            &now,
            stage,
            &|fault| is_wanted(fault) && !is_tried(fault),
            hidden,
            &report,
        );
        if let Some((next, made)) = confirmed(&now, &mut found)? {
            made.into_iter().for_each(|change| change::note(&mut changes, change));
            now = next;
        }
        outcomes.extend(found);
    }

    let is_gone =
        |old: &Reading| !now.findings.iter().any(|(_, own)| survey::is_same(old, own, given));
    // The checks cannot see a leg freeze under a corrector, which does not cure it.
    let is_masked = |old: &Reading| matches!(old.detail, Detail::Held(_)) && !now.is_free_of(old);
    let gone = before.iter().filter(|(old, fault)| !old.waived && is_gone(fault) && !is_masked(fault));
    let mut fixed = Vec::from_iter(gone.map(|(old, _)| old.clone()));
    // A fault that the correctors hid is in no scan of the solved layer.
    let is_repaired = |(_, fault): &&(Finding, Reading)| {
        fixed.is_empty() && !changes.is_empty() && now.is_free_of(fault)
    };
    fixed.extend(meant.as_ref().filter(is_repaired).map(|(old, _)| old.clone()));
    let mut fix = Fix {
        changes,
        fixed,
        remaining: Vec::new(),
        reasons: Vec::new(),
        new: Vec::new(),
        others: 0,
        setup: now.session.setup().clone(),
    };
    for (finding, fault) in now.findings.iter().filter(|(own, _)| !own.waived) {
        if now.new_since_start(fault) {
            fix.new.push(finding.clone());
        } else if is_wanted(fault) {
            fix.remaining.push(finding.clone());
            fix.reasons.push(search::reason(&outcomes, fault, &now.session));
        } else {
            fix.others += 1;
        }
    }
    progress(1.0);
    Ok(fix)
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
                why: "a bare take, whose sound frames no corrector is to move".into(),
            });
        }
    }
    (setup, changes)
}

/// The one fault that is asked about. None where all are.
fn meant_by(target: FixTarget, session: &Session) -> Result<Option<(Finding, Reading)>, Failure> {
    let found = match target {
        FixTarget::All => return Ok(None),
        FixTarget::Flag(flag) => {
            let (findings, faults) = Inquiry::new(session).faults();
            let ranked = Meaning::of(flag, session.rate, session.skeleton()).rank(&findings);
            let &(index, _) =
                ranked.first().ok_or_else(|| Failure::UnexplainedFlag(flag.id.clone()))?;
            (findings[index].clone(), faults[index])
        }
        FixTarget::Finding(finding) => {
            let inquiry = Inquiry::new(session);
            let is_it =
                |own: &Reading| own.peak == finding.peak.0 && Some(own.joint) == finding.joint();
            let fault = inquiry.windows(finding.layer, finding.check, 1.0).into_iter().find(is_it);
            let fault = fault.ok_or(Failure::StaleFinding)?;
            (inquiry.finding(finding.layer, &fault), fault)
        }
    };
    Ok(Some(found))
}

/// The take with what `outcomes` keep, as a scan finds it. Changes that turn out to do harm are given up.
fn confirmed(
    now: &Survey,
    outcomes: &mut [Outcome],
) -> Result<Option<(Survey, Vec<FixChange>)>, Failure> {
    for retreats in 0.. {
        let (mut setup, mut changes) = (now.session.setup().clone(), Vec::new());
        for Outcome { fault, kept, .. } in outcomes.iter() {
            for change in kept.iter().flat_map(|own| &own.changes) {
                changes.extend(change.make(&mut setup, now.session.rate, fault)?);
            }
        }
        if changes.is_empty() {
            break;
        }
        let stands = |harms: &[Reading]| {
            let harms = harms.iter().filter(|_| retreats < MOST_RETREATS);
            harms.filter(|harm| search::give_up_causes(outcomes, harm, &now.session)).count() == 0
        };
        if let Some(next) = now.after(now.session.reopened(&setup)?, stands) {
            return Ok(Some((next, changes)));
        }
    }
    Ok(None)
}
