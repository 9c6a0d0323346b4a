//! Tries candidates for many faults in each replay, and keeps for each the smallest that does no harm.

use std::collections::VecDeque;

use stillpoint_motion::Sorting;
use stillpoint_solver::{Player, Repaired};

use super::{
    change::{Candidate, Change},
    repairs, solving,
    survey::{self, Survey, is_same, is_waived, slack},
    trial::{Places, Trial},
};
use crate::{
    checks::{Detail, Jump, Measurements, Reading},
    diagnose::recurrence::is_much_more_severe,
    document::{Joint, Setup},
    session::Session,
};

/// A fault that keeps this share of its severity has not been helped.
const UNCHANGED: f64 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Judged with no corrector. The candidates come smallest first, so the first that works is kept.
    Repairs,
    /// All the candidates are tried, and measured.
    Solver,
}

/// What one stage made of one fault.
pub(super) struct Outcome {
    pub(super) stage: Stage,
    pub(super) fault: Reading,
    pub(super) kept: Option<Candidate>,
    /// One that worked in its trial, but did harm in the whole take.
    pub(super) given_up: Option<Candidate>,
    tried: usize,
    /// What a candidate that removed the fault did besides.
    harm: Option<String>,
}

struct Attempt {
    outcome: Outcome,
    untried: VecDeque<Candidate>,
    /// Of what is kept.
    size: f64,
}

struct Search<'a> {
    survey: &'a Survey<'a>,
    stage: Stage,
    /// What the stage's layer had before it.
    known: &'a Measurements,
    known_faults: Vec<Reading>,
    /// With the repairs that are kept so far.
    repaired: Option<Repaired<'a>>,
    places: Option<Places>,
}

/// Of the faults that are `wanted`. `hidden` is one to repair even if the correctors hide it.
pub(super) fn run(
    survey: &Survey,
    stage: Stage,
    is_wanted: &dyn Fn(&Reading) -> bool,
    hidden: Option<&Reading>,
    progress: &dyn Fn(f64),
) -> Vec<Outcome> {
    let session = survey.session;
    let open = Vec::from_iter(survey.faults.iter().filter(|fault| is_wanted(fault)));
    if open.is_empty() && hidden.is_none() {
        return Vec::new();
    }
    let repaired =
        session.actor().repaired(session.player().take(), session.setup().actor()).ok().flatten();
    let (known, known_faults, options) = match (stage, &repaired) {
        (Stage::Repairs, Some(repaired)) if bar_to_repairs(session).is_none() => {
            let seen = || open.iter().copied().chain(hidden.filter(|own| is_wanted(own)));
            let is_meant = |fault: &&Reading| {
                seen().any(|own| may_show_as(fault, own, session)) && !is_waived(session, fault)
            };
            let all = survey.faults_in(survey.inquiry.followed());
            let mut faults = Vec::from_iter(all.iter().filter(is_meant).copied());
            faults.order_by_key(repairs::turn_of);
            let options = faults
                .into_iter()
                .map(|fault| (fault, repairs::candidates(session, repaired, &fault)));
            (survey.inquiry.followed(), all, options.collect())
        }
        (Stage::Repairs, _) => return Vec::new(),
        (Stage::Solver, _) => {
            let solved = &survey.inquiry.measured.solved;
            let repaired = repaired.as_ref().filter(|_| bar_to_repairs(session).is_none());
            (solved, survey.faults_in(solved), solving::candidates(survey, repaired, &open))
        }
    };
    let attempt = |(fault, candidates): (Reading, Vec<Candidate>)| Attempt {
        outcome: Outcome { stage, fault, kept: None, given_up: None, tried: 0, harm: None },
        untried: candidates.into(),
        size: f64::MAX,
    };
    let mut attempts = Vec::from_iter(Vec::into_iter(options).map(attempt));
    let left = |attempts: &[Attempt]| attempts.iter().map(|own| own.untried.len()).sum::<usize>();
    let total = left(&attempts);
    let places = (stage == Stage::Solver && total > 0).then(|| Places::of(session));
    let (mut search, mut order) =
        (Search { survey, stage, known, known_faults, repaired, places }, Vec::new());
    while left(&attempts) > 0 {
        order.extend(search.round(&mut attempts));
        progress(1.0 - left(&attempts) as f64 / total as f64);
    }
    // Each repair works on what those before it have left, so they keep the order of their trials.
    let mut outcomes = Vec::from_iter(attempts.into_iter().map(|own| own.outcome).enumerate());
    outcomes.order_by_key(|(index, _)| order.iter().position(|own| own == index));
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

fn bar_to_repairs(session: &Session) -> Option<&'static str> {
    let is_off = session.setup().actor().take.repairs_off;
    session
        .actor()
        .bar_to_repairs(session.player().take())
        .or(is_off.then_some("the pass `repair` is off"))
}

/// After the correctors, one break in the motion may look like another.
fn may_show_as(fault: &Reading, seen: &Reading, session: &Session) -> bool {
    let is_held = matches!(fault.detail, Detail::Held(_)) && seen.check.traits().is_sudden;
    let as_seen = Reading { check: seen.check, ..*fault };
    is_same(if is_held { &as_seen } else { fault }, seen, session)
}

/// Whether a change at `joint` can show at `other`. None is the whole body.
fn are_related(joint: Option<Joint>, other: Option<Joint>, session: &Session) -> bool {
    joint.zip(other).is_none_or(|(a, b)| {
        a.is_in_line_with(b, session.skeleton())
            || a.limb().is_some_and(|limb| b.limb() == Some(limb))
    })
}

fn is_during(candidate: &Candidate, fault: &Reading, session: &Session) -> bool {
    fault.frames_from(candidate.frames[0], candidate.frames[1]) <= slack(session)
}

fn acts_on(candidate: &Candidate, fault: &Reading, session: &Session) -> bool {
    is_during(candidate, fault, session) && are_related(candidate.joint, Some(fault.joint), session)
}

fn would_cause(harm: &Reading) -> String {
    let advice = match harm.check.id() {
        "grip-gap" => ". If that hand holds nothing there, remove its contact",
        _ => "",
    };
    format!("what removes it causes {}: {}{advice}", harm.check, harm.in_words())
}

impl Search<'_> {
    /// Takes the next candidate of each attempt whose result could not be taken for that of an earlier one.
    fn draw(&self, attempts: &mut [Attempt]) -> Vec<(usize, Candidate)> {
        let (session, mut ahead, mut drawn) =
            (self.survey.session, Vec::<&Candidate>::new(), Vec::new());
        for (index, own) in
            attempts.iter().enumerate().filter_map(|(at, own)| Some((at, own.untried.front()?)))
        {
            let clashes = |other: &&Candidate| {
                let gap = own.frames[0]
                    .saturating_sub(other.frames[1])
                    .max(other.frames[0].saturating_sub(own.frames[1]));
                gap <= slack(session)
                    && are_related(own.joint, other.joint, session)
                    && !own.is_like(other)
            };
            let is_free = !ahead.iter().any(clashes);
            drawn.extend(is_free.then_some(index));
            ahead.extend(is_free.then_some(own));
        }
        drawn
            .into_iter()
            .filter_map(|index| Some((index, attempts[index].untried.pop_front()?)))
            .collect()
    }

    /// With `batch`, less those of it that cannot be made.
    fn player(&self, batch: &mut Vec<(usize, Candidate)>, attempts: &[Attempt]) -> Option<Player> {
        let session = self.survey.session;
        if self.stage == Stage::Repairs {
            let mut repaired = self.repaired.clone()?;
            batch.retain(|(_, candidate)| self.repair(&mut repaired, candidate));
            return Some(session.player_repaired(&repaired));
        }
        let mut setup: Setup = session.setup().clone();
        batch.retain(|(index, candidate)| {
            let fault = &attempts[*index].outcome.fault;
            candidate
                .changes
                .iter()
                .all(|change| change.make(&mut setup, session.rate, fault).is_ok())
        });
        if setup.actor().take.repairs != session.setup().actor().take.repairs {
            return session.reopened(&setup).ok().map(Session::into_player);
        }
        session.player_under(setup.actor(), self.repaired.as_ref())
    }

    fn repair(&self, repaired: &mut Repaired, candidate: &Candidate) -> bool {
        candidate.changes.iter().all(|change| {
            matches!(change, Change::Repair(own) if self.survey.session.actor().make_repair(repaired, own).is_ok())
        })
    }

    /// Whether `trial` is free of `fault`. What is left of another fault nearby does not count.
    fn is_cured(&self, trial: &Trial, fault: &Reading) -> bool {
        let session = self.survey.session;
        let is_another = |now: &Reading| {
            let is_it = |own: &&Reading| {
                (own.check, own.joint) == (now.check, now.joint)
                    && own.frames_from(now.start, now.end) == 0
            };
            let mut olds = self.known_faults.iter().filter(is_it).peekable();
            olds.peek().is_some()
                && olds.all(|own| (own.joint, own.peak) != (fault.joint, fault.peak))
        };
        // A violent shake of an arm hides a faint one of the chest, which has its own turn later.
        let was_hidden = |now: &Reading| {
            fault.check.traits().is_sudden
                && !matches!(fault.detail, Detail::Jump(Jump::FirstFrame | Jump::LastFrame, ..))
                && now.joint != fault.joint
                && now.joint.carries(fault.joint, session.skeleton())
                && is_much_more_severe(fault.severity, now.severity)
        };
        let is_left = |now| is_same(now, fault, session) && !is_another(now) && !was_hidden(now);
        trial.has_seen(fault) && !trial.faults.iter().any(is_left)
    }

    /// What `candidate` did in `trial` that nobody asked for.
    fn harm_of(&self, trial: &Trial, candidate: &Candidate) -> Option<String> {
        let session = self.survey.session;
        let is_new =
            |now: &Reading| !survey::has(self.known, now, session) && !is_waived(session, now);
        let caused =
            trial.faults.iter().find(|now| acts_on(candidate, now, session) && is_new(now));
        let undone = || {
            let is_moved = |own: &Reading| {
                own.frames_from(candidate.frames[0], candidate.frames[1]) == 0
                    && !candidate.only_levels()
                    && candidate
                        .joint
                        .is_none_or(|joint| joint.carries(own.joint, session.skeleton()))
            };
            let mut meant =
                self.known_faults.iter().filter(|own| is_moved(own) && is_waived(session, own));
            // A snap or a shake that is intended must survive.
            meant.find(|own| own.check.traits().is_sudden && self.is_cured(trial, own))
        };
        caused.map(would_cause).or_else(|| {
            undone().map(|own| {
                format!("what removes it also removes a waived {}: {}", own.check, own.in_words())
            })
        })
    }

    /// One replay. Returns the attempts whose repairs it has kept.
    fn round(&mut self, attempts: &mut [Attempt]) -> Vec<usize> {
        let (session, mut batch) = (self.survey.session, self.draw(attempts));
        let Some(player) = self.player(&mut batch, attempts) else { return Vec::new() };
        let candidates = Vec::from_iter(batch.iter().map(|(_, own)| own));
        let trial = Trial::of(session, player, &candidates, self.places.as_ref());
        let mut kept = Vec::new();
        for (index, candidate) in &batch {
            attempts[*index].outcome.tried += 1;
            if !self.is_cured(&trial, &attempts[*index].outcome.fault) {
                continue;
            }
            if let Some(harm) = self.harm_of(&trial, candidate) {
                attempts[*index].outcome.harm.get_or_insert(harm);
                continue;
            }
            // A setting may cure many faults, which then share its size.
            let shares = |at: &usize| {
                at == index
                    || candidate.is_of_whole_take()
                        && self.is_cured(&trial, &attempts[*at].outcome.fault)
            };
            let cured = Vec::from_iter((0..attempts.len()).filter(shares));
            let size = trial.size_of(candidate) / cured.len() as f64;
            for at in cured {
                if size < attempts[at].size {
                    (attempts[at].size, attempts[at].outcome.kept) =
                        (size, Some(candidate.clone()));
                }
            }
            kept.extend((self.stage == Stage::Repairs).then_some(*index));
        }
        if let Some(mut repaired) = self.repaired.take_if(|_| !kept.is_empty()) {
            let (good, bad): (Vec<_>, Vec<_>) =
                batch.iter().partition(|(index, _)| kept.contains(index));
            good.iter().for_each(|(_, candidate)| _ = self.repair(&mut repaired, candidate));
            self.repaired = Some(repaired);
            // One repair often takes other faults with it.
            for Attempt { outcome: Outcome { fault, kept, .. }, untried, .. } in attempts {
                let any = |some: &[&(usize, Candidate)]| {
                    some.iter().any(|(_, own)| acts_on(own, fault, session))
                };
                if kept.is_some() || any(&good) && !any(&bad) && self.is_cured(&trial, fault) {
                    untried.clear();
                }
                untried.retain(|own| good.iter().all(|(_, made)| made != own));
            }
        }
        kept
    }
}

/// Gives up the changes that are likeliest to have caused `harm`. Returns whether there were any.
pub(super) fn give_up_causes(outcomes: &mut [Outcome], harm: &Reading, session: &Session) -> bool {
    // Contacts are labelled over the whole take, so a change can show far from where it acts.
    let distance = |outcome: &Outcome| {
        let own = outcome.kept.as_ref().or(outcome.given_up.as_ref())?;
        let gap = harm.frames_from(own.frames[0], own.frames[1]).saturating_sub(slack(session));
        Some((gap, !are_related(own.joint, Some(harm.joint), session)))
    };
    let nearest = outcomes.iter().filter_map(distance).min();
    for outcome in outcomes.iter_mut().filter(|own| own.kept.is_some() && distance(own) == nearest)
    {
        (outcome.given_up, outcome.harm) = (outcome.kept.take(), Some(would_cause(harm)));
    }
    nearest.is_some()
}

/// Gives up the changes that worked in their trial, but whose fault the whole take has as badly as before. Returns whether there were any.
pub(super) fn give_up_idle(outcomes: &mut [Outcome], next: &Survey) -> bool {
    let is_idle = |Outcome { fault, kept, .. }: &&mut Outcome| {
        let stays = |now: &Reading| {
            is_same(now, fault, next.session)
                && (now.joint, now.frames_from(fault.peak, fault.peak)) == (fault.joint, 0)
                && now.severity > UNCHANGED * fault.severity
        };
        kept.is_some() && next.faults.iter().any(stays)
    };
    outcomes.iter_mut().filter(is_idle).map(|outcome| outcome.kept = None).count() > 0
}

/// Why `fault` is still there.
pub(super) fn reason(outcomes: &[Outcome], fault: &Reading, session: &Session) -> String {
    if matches!(fault.detail, Detail::Excess(_)) {
        return "no motion can mend how a limb is built. Correct the skeleton in its file".into();
    }
    let own = || outcomes.iter().filter(|own| is_same(&own.fault, fault, session));
    let reason = own().find_map(|own| own.harm.clone()).unwrap_or_else(|| {
        match own().map(|own| own.tried).sum() {
            0usize => "no repair and no change to the solver fits it".into(),
            1 => "the one change that fits it does not remove it".into(),
            tried => format!("none of the {tried} changes that were tried removes it"),
        }
    });
    match bar_to_repairs(session) {
        Some(bar) => format!("{reason}; no repair was tried, since {bar}"),
        None => reason,
    }
}
