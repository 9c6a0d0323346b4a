//! Judges flags, and the findings that came with them, again on a new export or under new settings.

use std::{cell::LazyCell, fmt};

use serde::Serialize;
use stillpoint_motion::Rate;

use super::{
    Inquiry, Meaning,
    baseline::Baseline,
    explain::{check_passes_are_stored, open_export, reopen},
    recurrence::{SAME_FAULT_S, is_much_longer, is_much_more_severe},
    unmoved::Motions,
};
use crate::{
    document::{Error, Failure, Finding, Flag, FlagsFile, Host, Input, Setup, Status, file_name},
    session::Session,
};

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
    /// Where the limits that were asked for are not the flags' own, by which all is judged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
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
    ///
    /// The checks' switches and limits stay those that each flag was made under.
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
            // Another actor's motion says nothing of the flags. A setup without theirs is judged on its own.
            let adjust = |setup| {
                let mut setup = adjust(setup)?;
                _ = setup.choose(old.actor_id());
                Ok::<_, Error>(setup)
            };
            let open = || match rematch {
                Rematch::SameInputs => {
                    reopen(&adjust(old.clone())?, flags[0], host).map(|new| new.session)
                }
                Rematch::Export(input) => {
                    let name = file_name(&input.path);
                    if old.actor().output().is_some()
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
                            && flags.iter().any(|flag| flag.frame.0 > 0)
                            && !old.plays_module();
                    setup.fps.take_if(|_| is_own_rate && old.actor().contacts.overrides.is_empty());
                    open_export(&adjust(setup)?, flags[0], host)
                }
                Rematch::Setup(setup) => {
                    let mut setup = (*setup).clone();
                    // What is adjusted is the flags' actor.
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
                Some(mut new) => {
                    new.check_runs_are_whole()?;
                    let baseline = Baseline::of(file, flags[0], old, rematch, host)?;
                    for warning in baseline.impose_on(&mut new) {
                        push_once(&mut comparison.warnings, warning);
                    }
                    comparison.add(flags, &baseline, &new);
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

    fn add(&mut self, flags: &[&Flag], baseline: &Baseline, new: &Session) {
        let (before, old_rate) = (&baseline.findings, baseline.rate.unwrap_or(new.rate));
        let motions = LazyCell::new(|| baseline.session.as_ref().map(|old| Motions::of(old, new)));
        let inquiry = Inquiry::new(new);
        let (after, faults) = inquiry.faults();
        let is_same_moment = |old: &Finding, now: &Finding| {
            let ([a, b], [c, d]) = (old.seconds(old_rate), now.seconds(new.rate));
            (a - d).max(c - b) <= SAME_FAULT_S
        };
        let renamed = LazyCell::new(|| baseline.renamed_in(new));
        let is_renamed = |old: &Finding, now: &Finding| {
            let joints = old.joint().zip(now.joint());
            old.check.traits().is_sudden
                && is_same_moment(old, now)
                && joints.is_some_and(|(a, b)| now.check.is_same_place(a, b, new.skeleton()))
        };
        let is_same = |old: &Finding, now: &Finding| {
            // What the solver now puts right is fixed, though the ghost still has it.
            old.is_put_right() == now.is_put_right()
                && is_same_moment(old, now)
                && old.is_like(now, new.skeleton())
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
                let is_worse = is_much_more_severe(now.severity, severity)
                    || is_much_longer(end_s - start_s, span_s);
                let has_outgrown_waiver = olds().all(|old| old.waived);
                outcome.regression |= !now.waived && (is_worse || has_outgrown_waiver);
            } else if let Some(old) = old {
                if let Some(reason) = inquiry.blindness_to(old, old_rate) {
                    outcome.summary = format!("{old}; it cannot be judged, since {reason}");
                    outcome.status = Fate::Remaining;
                    outcome.regression = flag.is_some() && !old.waived;
                } else if after.iter().any(|now| {
                    now.repaired && is_same_moment(old, now) && old.is_like(now, new.skeleton())
                }) {
                    outcome.summary = format!("{old}; a repair takes it out");
                } else if motions.as_ref().is_some_and(|motions| motions.are_alike_at(old)) {
                    outcome.summary =
                        format!("{old}; it is no longer measured, but the motion has not changed");
                    outcome.status = Fate::Remaining;
                    outcome.regression = is_resolved(flag) && !old.waived;
                } else if inquiry.has_under_another_name(old, old_rate) {
                    outcome.summary = format!("{old}; it is still there, as part of another fault");
                    outcome.status = Fate::Remaining;
                } else if let Some(now) = renamed.iter().find(|now| is_renamed(old, now)) {
                    outcome.summary = format!("{old}; it may be what a newer check finds: {now}");
                    outcome.status = Fate::Remaining;
                }
            }
            let is_fixed = outcome.status == Fate::Fixed;
            push_once(if is_fixed { &mut self.fixed } else { &mut self.remaining }, outcome);
        }
        for (now, fault) in after.iter().zip(&faults) {
            if !now.is_put_right() && !before.iter().any(|old| is_same(old, now)) {
                let mut outcome = Outcome::new(None, None, Some(now));
                if baseline.is_of_older_checks() && fault.is_newly_measured() {
                    outcome.summary += "; the checks did not measure this when the flags were made";
                    outcome.regression = false;
                }
                push_once(&mut self.new, outcome);
            }
        }
    }
}

impl Inquiry<'_> {
    /// Whether the check of `old`, which was found at `old_rate`, is still over its limit there, but leaves it to another.
    fn has_under_another_name(&self, old: &Finding, old_rate: Rate) -> bool {
        let [start, end] = old.seconds(old_rate).map(|time_s| self.session.rate.frames_in(time_s));
        self.measured.of(old.layer).excused_within(old.check, [start, end]).any(|reading| {
            let is_there =
                |joint| old.check.is_same_place(joint, reading.joint, self.session.skeleton());
            reading.ratio() > 1.0 && old.joint().is_some_and(is_there)
        })
    }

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
        let needed_fps = old_rate.fps().min(session.actor().own_rate().fps());
        if old.check.traits().is_sudden && session.rate.fps() < needed_fps {
            return Some(format!("at {} fps some of the take's keys are skipped", session.rate));
        }
        self.measured.of(old.layer).of(old.check).err().map(Into::into)
    }
}

/// Flags that were made under several settings of one take share their findings.
fn push_once<Item: PartialEq>(list: &mut Vec<Item>, item: Item) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn is_resolved(flag: Option<&Flag>) -> bool {
    flag.is_some_and(|flag| flag.status == Status::Resolved)
}

impl Outcome {
    fn new(flag: Option<&Flag>, before: Option<&Finding>, after: Option<&Finding>) -> Self {
        let summary = match (before, after) {
            (Some(old), Some(now)) => format!(
                "{now}; it was {}, and is {}",
                old.check.show(old.value),
                now.check.show(now.value)
            ),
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
            regression: after.is_some_and(|now| !now.waived)
                && (before.is_none() || is_resolved(flag)),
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
