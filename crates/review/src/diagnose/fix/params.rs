//! Fixes a solver module, of which only the parameters can be changed.

use std::cell::OnceCell;

use stillpoint_motion::Sorting;

use super::{
    Fix, FixChange, FixTarget, change, meant_by,
    survey::{Survey, is_same, is_waived},
};
use crate::{
    checks::{Meter, Reading},
    diagnose::param_values::{FINE, distance},
    document::{Failure, Layer, Origin},
    session::{Session, Variant},
};

/// Each round changes one parameter, and costs a run for every value that is tried.
const MOST_ROUNDS: usize = 3;

/// What one value of one parameter does.
struct Trial {
    key: String,
    value: serde_json::Value,
    /// For each open fault: none if it stays, or else whether it is well gone and not only just within its limit.
    cures: Vec<Option<bool>>,
    harm: Option<String>,
    size: f64,
}

pub(super) fn fix(
    given: &Session,
    target: FixTarget,
    progress: &dyn Fn(f64),
) -> Result<Fix, Failure> {
    given.check_runs_are_whole()?;
    let first = Survey::of(given);
    let meant = meant_by(target, &first.inquiry)?;
    let is_wanted = |fault: &&Reading| meant.is_none_or(|(_, own)| is_same(&own, fault, given));
    let sessions: [OnceCell<Session>; MOST_ROUNDS] = Default::default();
    let (mut latest, mut changes, mut last_round) = (None, Vec::new(), (Vec::new(), Vec::new()));
    for (round, slot) in sessions.iter().enumerate() {
        let now = latest.as_ref().unwrap_or(&first);
        let open = Vec::from_iter(now.faults.iter().filter(is_wanted).copied());
        let trials = trials([&first, now], &open, &|share| {
            progress((round as f64 + share) / MOST_ROUNDS as f64)
        });
        let best = (0..open.len()).find_map(|fault| {
            let mut cures = Vec::from_iter(
                trials.iter().filter(|own| own.cures[fault].is_some() && own.harm.is_none()),
            );
            cures.order_by(|a, b| {
                b.cures[fault].cmp(&a.cures[fault]).then(a.size.total_cmp(&b.size))
            });
            let Trial { key, value, .. } = cures.first()?;
            let why = format!(
                "{}: {}",
                open[fault].check,
                now.inquiry.subjects.solved.words_for(&open[fault])
            );
            Some(FixChange { key: key.clone(), value: value.clone(), why })
        });
        last_round = (open, trials);
        let Some(best) = best else { break };
        let mut setup = now.session.setup().clone();
        setup.set(&best.key, best.value.clone())?;
        let session = now.session.reopened(&setup)?;
        change::note(&mut changes, best);
        latest = Some(Survey::of(slot.get_or_init(|| session)));
    }

    let now = latest.as_ref().unwrap_or(&first);
    let is_gone = |old: &&Reading| now.faults.iter().all(|own| !is_same(old, own, given));
    let (new, old): (Vec<&Reading>, Vec<&Reading>) =
        now.faults.iter().partition(|fault| first.lacks(fault));
    let remaining = Vec::from_iter(old.iter().copied().filter(is_wanted));
    Ok(Fix {
        changes,
        fixed: first.faults.iter().filter(is_gone).map(|old| first.finding(old)).collect(),
        reasons: remaining.iter().map(|fault| reason(now, fault, &last_round)).collect(),
        others: old.len() - remaining.len(),
        remaining: remaining.into_iter().map(|fault| now.finding(fault)).collect(),
        new: new.into_iter().map(|fault| now.finding(fault)).collect(),
        setup: now.session.setup().clone(),
    })
}

/// Runs the module of the last of `surveys` with each other value. What either lacks is harm.
fn trials(surveys: [&Survey; 2], open: &[Reading], progress: &dyn Fn(f64)) -> Vec<Trial> {
    let Survey { session, inquiry, .. } = surveys[1];
    let module = session.actor().module.as_ref().filter(|_| !open.is_empty());
    let variants = module.map_or(Vec::new(), |module| FINE.variants(module));
    let (joints, last, mut trials) =
        (session.played().figure_joints(), session.last_frame(), Vec::new());
    session.play_variants(&variants, [0, last], |index, player| {
        let Variant::Param(name, value) = &variants[index] else { return };
        let (mut meter, mut size) = (Meter::new(&inquiry.subjects.solved), 0.0);
        let mut usual = session.player().with_stack(session.player().stack().without(""));
        player.replay(0..=last, |frame, layers, _| {
            meter.read(frame, layers);
            size += distance(&usual.layers().solved, &layers.solved, &joints);
            usual.step();
        });
        let measured = meter.finish();
        let faults = surveys[1].faults_in(&measured);
        let cure = |fault: &Reading| {
            let is_cured = faults.iter().all(|own| !is_same(own, fault, session));
            is_cured.then(|| inquiry.is_gone(&measured, fault))
        };
        let is_harm = |own: &&Reading| {
            surveys.iter().any(|survey| survey.lacks(own)) && !is_waived(session, own)
        };
        let harm = faults.iter().find(is_harm).map(|own| {
            format!("{}: {}", own.check, inquiry.subjects.of(Layer::Solved).words_for(own))
        });
        let (key, cures) = (format!("params.{name}"), open.iter().map(cure).collect());
        trials.push(Trial { key, value: value.clone(), cures, harm, size });
        progress((index + 1) as f64 / variants.len() as f64);
    });
    trials
}

/// Why `fault` is still there, from the faults and the trials of the last round.
fn reason(now: &Survey, fault: &Reading, (open, trials): &(Vec<Reading>, Vec<Trial>)) -> String {
    let index = open.iter().position(|own| is_same(own, fault, now.session));
    let cure = trials.iter().find(|own| index.is_some_and(|index| own.cures[index].is_some()));
    let place = match now.finding(fault).origin {
        Origin::Solver(stage) => format!("the code of `{stage}`"),
        Origin::Source => "its clip or its base stages".into(),
        _ => "its code".into(),
    };
    match (cure, trials.len()) {
        (Some(Trial { key, value, harm: Some(harm), .. }), _) => {
            format!("{key}={value} removes it, but causes {harm}")
        }
        (Some(Trial { key, .. }), _) => format!(
            "{key} may remove it, but one search changes at most {MOST_ROUNDS} parameters. Fix the new setup again"
        ),
        (None, 0) => format!("the module has no parameter to try, so it must be mended in {place}"),
        (None, count) => format!(
            "none of the {count} values that were tried removes it, so it must be mended in {place}"
        ),
    }
}
