//! Judges flags, and the findings that came with them, again on a new export or under new settings.

use std::fmt;

use serde::Serialize;
use stillpoint_motion::Rate;

use super::{
    Inquiry, Meaning,
    explain::{check_passes_are_stored, open_export, reopen},
    findings,
};
use crate::{
    document::{Error, Failure, Finding, Flag, FlagsFile, Host, Input, Setup, Status, file_name},
    session::Session,
};

/// A fault that has moved by less than this is the same fault.
const SAME_FAULT_S: f64 = 0.25;
/// One that remains, and is this many times as severe, is a regression.
const WORSE: f64 = 1.5;
/// So is one that lasts that many times as long, and this much more.
const LONGER_S: f64 = 0.15;

/// What the flags are judged on.
pub enum Rematch<'a> {
    /// Their own inputs.
    SameInputs,
    /// A newer file of their take, with their own settings.
    Export(&'a Input),
    Setup(&'a Setup),
}

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Whether a finding is new or much worse, a resolved flag's fault is there, or a flag cannot be judged.
    pub regression: bool,
    pub fixed: Vec<Outcome>,
    pub remaining: Vec<Outcome>,
    pub new: Vec<Outcome>,
    /// The ids of flags that are on other takes.
    pub skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Fixed,
    Remaining,
    New,
}

impl fmt::Display for Fate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// What became of one flag or finding.
#[derive(Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The flag's. A finding that nobody flagged has none.
    pub id: Option<String>,
    pub status: Fate,
    pub summary: String,
    pub before: Option<Finding>,
    pub after: Option<Finding>,
    pub regression: bool,
}

impl Comparison {
    /// Judges the flag `id` of `file`, or all, on `rematch` as `adjust` leaves its setup.
    pub fn of(
        file: &FlagsFile,
        id: Option<&str>,
        rematch: &Rematch,
        adjust: &dyn Fn(Setup) -> Result<Setup, Error>,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        let groups = file.by_setup(id)?;
        let setups =
            groups.iter().map(|flags| file.setup_of(flags[0])).collect::<Result<Vec<_>, _>>()?;
        let name = match rematch {
            Rematch::SameInputs => None,
            Rematch::Export(input) => Some(file_name(&input.path)),
            Rematch::Setup(setup) => Some(setup.take_name()),
        };
        // An export may well have a new name, where the flags leave no doubt about their take.
        // Flags on identical copies of a take answer to the name of any of them.
        let is_called = |flag: &Flag, name: &str| {
            groups
                .iter()
                .zip(&setups)
                .any(|(twins, setup)| twins[0].has_setup_of(flag) && setup.take_name() == name)
        };
        let is_one_take = setups
            .first()
            .is_none_or(|first| groups.iter().all(|flags| is_called(flags[0], first.take_name())));
        let mut comparison = Comparison::default();
        for (flags, old) in groups.iter().zip(&setups) {
            flags.iter().try_for_each(|flag| {
                check_passes_are_stored(flag)
                    .map_err(|cause| cause.of(&format!("flag {}", flag.id)))
            })?;
            let is_meant = is_one_take
                || name.is_none_or(|name| is_called(flags[0], name) || old.has_recording(name));
            let open = || match rematch {
                Rematch::SameInputs => {
                    reopen(&adjust(old.clone())?, flags[0], host).map(|new| new.session)
                }
                Rematch::Export(input) => {
                    let name = file_name(&input.path);
                    if old.actor().against.is_some()
                        && name != old.take_name()
                        && !old.has_recording(name)
                    {
                        return Err(
                            Failure::UnplacedExport { take: old.take_name().into() }.of(name)
                        );
                    }
                    let mut setup = old.clone().with_export(input);
                    // A take that played at its own rate goes on doing so, or new keys would be skipped.
                    let is_own_rate =
                        flags.iter().all(|flag| flag.source_frame == Some(flag.frame))
                            && flags.iter().any(|flag| flag.frame.0 > 0);
                    setup.fps.take_if(|_| is_own_rate && old.actor().contacts.overrides.is_empty());
                    open_export(&adjust(setup)?, flags[0], host)
                }
                Rematch::Setup(setup) => {
                    let mut setup = (*setup).clone();
                    // A setup without the flags' actor is judged on its own chosen one.
                    _ = setup.choose(old.actor_id());
                    Session::open(&adjust(setup)?, host)
                }
            };
            let is_on_clip = |new: &Session| {
                !matches!(rematch, Rematch::Setup(_))
                    || new.setup().actor().take.clip == old.actor().take.clip
                    || setups.iter().all(|setup| setup.actor().take.clip == old.actor().take.clip)
            };
            match is_meant.then(open).transpose()?.filter(is_on_clip) {
                Some(new) => {
                    let before = match (rematch, file.recorded_findings(&flags[0].setup)) {
                        // Only the change itself is on trial, and not a newer solver or input.
                        (Rematch::SameInputs, _) => findings(&reopen(old, flags[0], host)?.session),
                        // What another solver version found may differ on the very same files.
                        (_, Some(recorded))
                            if file.solver_version_of(flags[0])
                                != stillpoint_solver::SOLVER_VERSION =>
                        {
                            Session::open(old, host).map_or(recorded, |same| findings(&same))
                        }
                        (_, Some(recorded)) => recorded,
                        (_, None) => findings(&Session::open(old, host)?),
                    };
                    comparison.add(flags, &before, old.fps.unwrap_or(new.rate), &new);
                }
                None => comparison.skipped.extend(flags.iter().map(|flag| flag.id.clone())),
            }
        }
        if let Some(name) =
            name.filter(|_| !groups.is_empty() && comparison.skipped.len() == groups.concat().len())
        {
            return Err(Failure::NoFlagOnTake.of(name).into());
        }
        comparison.regression =
            comparison.remaining.iter().chain(&comparison.new).any(|outcome| outcome.regression);
        Ok(comparison)
    }

    /// `before` is what was found under the setup of `flags`, at `old_rate`.
    fn add(&mut self, flags: &[&Flag], before: &[Finding], old_rate: Rate, new: &Session) {
        let inquiry = Inquiry::new(new);
        let after = inquiry.faults().0;
        let is_same = |old: &Finding, now: &Finding| {
            let ([a, b], [c, d]) = (old.seconds(old_rate), now.seconds(new.rate));
            // What the solver now puts right is fixed, though the ghost still has it.
            old.is_put_right() == now.is_put_right()
                && old.is_like(now, new.skeleton())
                && (a - d).max(c - b) <= SAME_FAULT_S
        };
        let successor = |old: &Finding| {
            after
                .iter()
                .filter(|now| is_same(old, now))
                .max_by(|a, b| a.severity.total_cmp(&b.severity))
        };
        let meant =
            |flag: &Flag| Some(Meaning::of(flag, old_rate, new.skeleton()).rank(before).first()?.0);
        let flagged: Vec<_> = flags.iter().map(|flag| (Some(*flag), meant(flag))).collect();
        let unflagged = (0..before.len()).filter(|&index| {
            !before[index].is_put_right() && flagged.iter().all(|&(_, meant)| meant != Some(index))
        });
        for (flag, index) in
            flagged.iter().copied().chain(unflagged.map(|index| (None, Some(index))))
        {
            let old = index.map(|index| &before[index]);
            let mut outcome = Outcome::new(flag, old, old.and_then(successor));
            if let Some(now) = &outcome.after {
                // A window that has grown into its neighbour is no worse than the two were.
                let olds = || before.iter().filter(|old| is_same(old, now));
                let severity = olds().map(|old| old.severity).fold(0.0, f64::max);
                let instants = || olds().flat_map(|old| old.seconds(old_rate));
                let span_s = instants().fold(0.0, f64::max) - instants().fold(f64::MAX, f64::min);
                let [start_s, end_s] = now.seconds(new.rate);
                outcome.regression |=
                    now.severity > WORSE * severity || end_s - start_s > WORSE * span_s + LONGER_S;
            } else if let Some((old, reason)) =
                old.and_then(|old| Some((old, inquiry.blindness_to(old, old_rate)?)))
            {
                outcome.summary = format!("{old}; it cannot be judged, since {reason}");
                (outcome.status, outcome.regression) = (Fate::Remaining, flag.is_some());
            }
            let is_fixed = outcome.status == Fate::Fixed;
            push_once(if is_fixed { &mut self.fixed } else { &mut self.remaining }, outcome);
        }
        for now in &after {
            if !now.is_put_right() && !before.iter().any(|old| is_same(old, now)) {
                push_once(&mut self.new, Outcome::new(None, None, Some(now)));
            }
        }
    }
}

impl Inquiry<'_> {
    /// Why this take could not show `old`, which was found at `old_rate`, even if it had that fault.
    fn blindness_to(&self, old: &Finding, old_rate: Rate) -> Option<String> {
        let (session, end_s) =
            (self.session, self.session.rate.seconds_at(self.session.last_frame()));
        if !old.check.traits().is_at_seam && old_rate.seconds_at(old.peak.0) > end_s + 1e-6 {
            return Some(format!("the take now ends at {end_s:.2} s"));
        }
        if session.joint_named(&old.joint).is_err()
            && session.actor().take.joint_named(&old.joint).is_err()
        {
            return Some(format!("there is no joint {}", old.joint));
        }
        self.measured.of(old.layer).of(old.check).err().map(Into::into)
    }
}

/// Flags that were made under several settings of one take share their findings.
fn push_once(outcomes: &mut Vec<Outcome>, outcome: Outcome) {
    if !outcomes.contains(&outcome) {
        outcomes.push(outcome);
    }
}

impl Outcome {
    fn new(flag: Option<&Flag>, before: Option<&Finding>, after: Option<&Finding>) -> Self {
        let is_resolved = flag.is_some_and(|flag| flag.status == Status::Resolved);
        let summary = match (before, after) {
            (Some(old), Some(now)) => format!("{now}; it was {}", old.check.show(old.value)),
            (Some(old), None) => format!("{old}; now within its limit"),
            (None, Some(now)) => now.to_string(),
            (None, None) => "no check explains this flag, so only a look can tell".into(),
        };
        Self {
            id: flag.map(|flag| flag.id.clone()),
            status: match (before, after) {
                (Some(_), None) => Fate::Fixed,
                (None, Some(_)) => Fate::New,
                _ => Fate::Remaining,
            },
            summary,
            regression: after.is_some() && (before.is_none() || is_resolved),
            before: before.cloned(),
            after: after.cloned(),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.summary)?;
        self.after.iter().try_for_each(|after| write!(out, " ({})", after.origin))
    }
}
