//! What a comparison starts from: the limits that flags were made under, and what those found.

use stillpoint_motion::Rate;
use stillpoint_solver::SOLVER_VERSION;

use super::{Rematch, explain::reopen, findings};
use crate::{
    document::{CheckId, Failure, Finding, Flag, FlagsFile, Host, Limits, Setup},
    session::Session,
};

pub(super) struct Baseline {
    /// The flags' own, less the checks that did not exist then.
    limits: Limits,
    /// Those checks.
    left_out: Vec<CheckId>,
    pub(super) findings: Vec<Finding>,
    /// At which the findings count their frames. None where the setup does not say.
    pub(super) rate: Option<Rate>,
    /// The motion that has the findings, where it can still be played.
    pub(super) session: Option<Session>,
}

impl Baseline {
    /// Of `flag` in `file`, and of all that share its `setup`.
    pub(super) fn of(
        file: &FlagsFile,
        flag: &Flag,
        setup: &Setup,
        rematch: &Rematch,
        host: &dyn Host,
    ) -> Result<Self, Failure> {
        // A change that is tried is measured before and after by every check that `explain` runs.
        let is_trial = matches!(rematch, Rematch::SameInputs);
        let left_out = if is_trial { Vec::new() } else { file.checks_newer_than(flag) };
        let mut setup = setup.clone();
        left_out.iter().for_each(|&check| setup.checks.switch_off(check));
        let checked = |session: Session| (findings(&session), Some(session));
        let (findings, session) = match file.recorded_findings(&flag.setup) {
            // Only the change itself is on trial, and not a newer solver or input.
            _ if is_trial => checked(reopen(&setup, flag, host)?.session),
            None => checked(Session::open(&setup, host)?),
            Some(mut recorded) => {
                recorded.retain(|finding| !left_out.contains(&finding.check));
                match Session::open(&setup, host) {
                    // What another release found may differ on the very same files.
                    Ok(same) if file.solver_version_of(flag) != SOLVER_VERSION => checked(same),
                    Ok(same) => match reproducing(same, flag) {
                        Some(same) if !left_out.is_empty() => checked(same),
                        same => (recorded, same),
                    },
                    Err(_) => (recorded, None),
                }
            }
        };
        Ok(Self { limits: setup.checks, left_out, findings, rate: setup.fps, session })
    }

    /// Whether its findings are as an earlier release recorded them.
    pub(super) fn is_of_older_checks(&self) -> bool {
        self.session.is_none() && !self.left_out.is_empty()
    }

    /// What the checks that are left out find in `new`, where the old take could not be checked again.
    /// A fault that was recorded under one name may have another now.
    pub(super) fn renamed_in(&self, new: &Session) -> Vec<Finding> {
        let newer = self.left_out.iter().filter(|check| check.traits().is_sudden);
        if self.session.is_some() || newer.clone().next().is_none() {
            return Vec::new();
        }
        let mut setup = new.setup().clone();
        newer.for_each(|&check| setup.checks.switch_on(check));
        let mut found = new.reopened(&setup).map_or(Vec::new(), |session| findings(&session));
        found.retain(|finding| self.left_out.contains(&finding.check));
        found
    }

    /// Has `new` judged by these limits, and by the waivers of both. Says where its own limits differ.
    pub(super) fn impose_on(&self, new: &mut Session) -> Vec<String> {
        let asked = std::mem::replace(&mut new.setup.checks, self.limits.clone());
        let limits = &mut new.setup.checks;
        limits.loops = limits.loops.or(asked.loops);
        limits.waivers.splice(..0, asked.waivers.iter().cloned());

        let difference = |check: CheckId| match (limits.of(check), asked.of(check)) {
            _ if self.left_out.contains(&check) => None,
            (Some(own), Some(other)) if own != other => Some(format!(
                "`{check}` is judged by the limit that the flags were made under, {}, and not by {}",
                check.show(own),
                check.show(other)
            )),
            (Some(_), None) => Some(format!(
                "`{check}` is judged all the same, since the flags were made with it on"
            )),
            (None, Some(_)) => {
                Some(format!("`{check}` is left out, since the flags were made with it off"))
            }
            _ => None,
        };
        let mut warnings = Vec::from_iter(CheckId::all().filter_map(difference));
        if limits.loops != asked.loops {
            let what = if limits.loops == Some(true) { "a loop" } else { "no loop" };
            warnings.push(format!("the take is judged as {what}, as when the flags were made"));
        }
        let missed = self.left_out.iter().filter(|&&check| asked.of(check).is_some());
        let missed = Vec::from_iter(missed.map(|check| check.id())).join(", ");
        if !missed.is_empty() {
            warnings.push(format!(
                "checks that are newer than the flags are left out, and `scan` runs them: {missed}"
            ));
        }
        warnings
    }
}

/// None unless it gives the hash of `flag`. A corrector of one's own can change within a solver version.
fn reproducing(mut session: Session, flag: &Flag) -> Option<Session> {
    let frame = session.check_frame(flag.frame.0).ok()?;
    session.player_mut().seek(frame);
    (session.hash().ok() == flag.hash).then_some(session)
}
