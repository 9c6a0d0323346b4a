use std::io::{self, Write};

use anyhow::Result;
use stillpoint_review::{Audit, CorrectorCheck};

use super::{Output, Status, one_line};
pub(crate) use crate::options::InputArgs as Args;

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let audit = args.open()?.player_mut().audit()?;
    out.raise(Status::Failed, !audit.passed());
    out.print(&audit, for_people)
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
    writeln!(out, "\nWorst joint gap that a rewind would leave without checkpoints")?;
    writeln!(out, "{:>8}{:>18}{:>18}", "rewind", "from fresh state", "over held state")?;
    for row in &audit.horizon {
        let [fresh, held] = [row.fresh_gap_m, row.held_gap_m].map(|gap_m| gap_m * 1000.0);
        writeln!(out, "{:>6} s{fresh:>15.1} mm{held:>15.1} mm", row.rewind_seconds)?;
    }
    writeln!(out, "\nThe audit {}.", if audit.passed() { "passed" } else { "FAILED" })
}
