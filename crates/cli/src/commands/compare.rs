use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use stillpoint_review::{Rematch, diagnosis::Comparison};

use super::{Output, Status, one_line};
use crate::options::{ReviewOptions, SeveralSetups};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A *.flags.json, or a zip of flags
    flags: PathBuf,
    /// A new export or solver module, played with the flags' settings. Or a *.setup.json, or `demo`
    input: PathBuf,
    #[command(flatten)]
    pub(crate) options: ReviewOptions,
}

pub(crate) fn compare(flags: &Path, input: &Path, options: &ReviewOptions) -> Result<Comparison> {
    let mut request = options.read(input, SeveralSetups::Refuse)?;
    let flags = options.read_flags(flags, &mut request.disk)?;
    let rematch = request.motion.as_ref().map_or(Rematch::Setup(&request.setup), Rematch::Export);
    let adjust = |setup| options.adjust_stored(setup);
    Ok(Comparison::of(&flags, options.flag.as_deref(), &rematch, &adjust, &request.disk)?)
}

pub(crate) fn run(Args { flags, input, options }: &Args, out: &mut Output) -> Result<()> {
    let comparison = compare(flags, input, options)?;
    comparison.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    out.raise(Status::Failed, comparison.regression);
    out.print(&comparison, for_people)
}

fn for_people(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let Comparison { regression, fixed, remaining, new, skipped, .. } = comparison;
    for outcome in fixed.iter().chain(remaining).chain(new) {
        let what = outcome.id.as_ref().map_or("finding".into(), |id| format!("flag {id}"));
        let mark = if outcome.regression { '!' } else { ' ' };
        writeln!(
            out,
            "{}",
            one_line(&format!("{mark} {:10}{what:18} {outcome}", outcome.status.to_string()))
        )?;
    }
    let [fixed, remaining, new] = [fixed, remaining, new].map(Vec::len);
    let elsewhere = (!skipped.is_empty()).then(|| format!(", {} on other takes", skipped.len()));
    let verdict = if *regression { "a REGRESSION" } else { "no regression" };
    writeln!(
        out,
        "{fixed} fixed, {remaining} remaining, {new} new{}: {verdict}",
        elsewhere.unwrap_or_default()
    )
}
