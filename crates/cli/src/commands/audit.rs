use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use stillpoint_review::{
    Audit, CorrectorCheck,
    diagnosis::{ModuleAudit, StageCheck},
};

use super::{Output, Status, one_line};
pub(crate) use crate::options::InputArgs as Args;

const OF_RECORDING: &str = "The audit cannot test the engine that made a recording, since it cannot pause, rewind or rerun it. To audit a three.js solver, give it as a *.solver.js module.";

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    audit: Audit,
    /// What could not be tested, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    untested: Option<String>,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let mut review = args.open()?;
    if let Some(audit) = review.audit_module().transpose()? {
        out.raise(Status::Failed, !audit.passed);
        return out.print(&audit, of_module);
    }
    let mut audit = review.player_mut().audit()?;
    out.raise(Status::Failed, !audit.passed());
    let (others, chosen) = (review.actors_solved_elsewhere(), review.setup().actor_id());
    // Playing back what was recorded always holds still, and says nothing.
    let is_ours =
        |check: &CorrectorCheck| !others.contains(&check.actor.as_deref().unwrap_or(chosen));
    [&mut audit.frozen, &mut audit.checkpoints]
        .into_iter()
        .for_each(|checks| checks.retain(is_ours));
    let untested = match &others[..] {
        [] => None,
        _ if others.contains(&chosen) => {
            audit.horizon.clear();
            Some(OF_RECORDING.into())
        }
        _ => Some(format!(
            "These actors are solved elsewhere, and were not tested: {}. Choose a module with --actor ID.",
            others.join(", ")
        )),
    };
    out.print(&Report { audit, untested }, |Report { audit, untested }, out| {
        if !audit.horizon.is_empty() || !audit.passed() {
            for_people(audit, out)?;
        }
        untested.iter().try_for_each(|words| writeln!(out, "{}", one_line(words)))
    })
}

fn of_module(audit: &ModuleAudit, out: &mut dyn Write) -> io::Result<()> {
    let width =
        audit.frozen.iter().map(|check| check.corrector.chars().count() + 2).fold(12, usize::max);
    writeln!(out, "{:width$}{:12}{:16}half the rate", "stage", "paused", "after a pause")?;
    for ((frozen, resumed), halved) in
        audit.frozen.iter().zip(&audit.checkpoints).zip(&audit.frame_rate)
    {
        let verdict = |check: &StageCheck, failure| match (check.ok, &check.error) {
            (true, None) => "ok",
            (true, Some(_)) => "untested",
            (false, _) if check.nan => "NaN",
            (false, Some(_)) => "BREAKS",
            (false, None) => failure,
        };
        let cells =
            [verdict(frozen, "MOVES"), verdict(resumed, "DIFFERS"), verdict(halved, "differs")];
        writeln!(out, "{:width$}{:12}{:16}{}", frozen.corrector, cells[0], cells[1], cells[2])?;
    }
    writeln!(out)?;
    audit.summary.iter().try_for_each(|line| writeln!(out, "{}", one_line(line)))?;
    let verdict = match audit.frozen.iter().chain(&audit.checkpoints).all(|check| check.tested) {
        _ if !audit.passed => "FAILED",
        true => "passed",
        false => "found no fault in the stages that it could test",
    };
    writeln!(out, "\nThe audit {verdict}.")
}

fn for_people(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let verdict =
        |frame: Option<u64>| frame.map_or("ok".into(), |frame| format!("FAILS at frame {frame}"));
    let name = |check: &CorrectorCheck| match &check.actor {
        Some(actor) => format!("{}: {}", one_line(actor), check.corrector),
        None => check.corrector.into(),
    };
    let width = audit.frozen.iter().map(|check| name(check).len() + 2).fold(12, usize::max);
    writeln!(out, "{:width$}{:24}restored checkpoint", "corrector", "frozen")?;
    for (frozen, restored) in audit.frozen.iter().zip(&audit.checkpoints) {
        writeln!(
            out,
            "{:width$}{:24}{}",
            name(frozen),
            verdict(frozen.frame),
            verdict(restored.frame)
        )?;
    }
    writeln!(
        out,
        "\n{} of {} random seeks differ from playback",
        audit.seeks.mismatches, audit.seeks.tried
    )?;
    writeln!(
        out,
        "\nThis table is no test. It is for an engine without checkpoints, which seeks by"
    )?;
    writeln!(
        out,
        "replaying only the last seconds, and gives the worst gap that would leave in a joint."
    )?;
    writeln!(out, "{:>8}{:>18}{:>18}", "rewind", "from fresh state", "over held state")?;
    for row in &audit.horizon {
        let [fresh, held] = [row.fresh_gap_m, row.held_gap_m].map(|gap_m| gap_m * 1000.0);
        writeln!(out, "{:>6} s{fresh:>15.1} mm{held:>15.1} mm", row.rewind_seconds)?;
    }
    writeln!(out, "\nThe audit {}.", if audit.passed() { "passed" } else { "FAILED" })
}
