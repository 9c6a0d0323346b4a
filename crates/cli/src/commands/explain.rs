use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use stillpoint_review::diagnosis::{Answers, Evidence, Explanation};

use super::{Output, Status, one_line};
use crate::options::ReviewOptions;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A *.flags.json, or a zip of flags. Add --set or --off to see whether that change fixes them
    flags: PathBuf,
    #[command(flatten)]
    pub(crate) options: ReviewOptions,
}

pub(crate) fn run(Args { flags, options }: &Args, out: &mut Output) -> Result<()> {
    let mut disk = options.disk()?;
    let (flags, id) = (options.read_flags(flags, &mut disk)?, options.flag.as_deref());
    let answers = match options.changes_setup() {
        true => Answers::of_change(&flags, id, &|setup| options.adjust_stored(setup), &disk)?,
        false => Answers::of(&flags, id, &disk)?,
    };
    answers.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    let errors = answers.flags.iter().filter_map(|flag| Some((&flag.id, flag.error.as_ref()?)));
    for (id, error) in errors {
        say!("error: flag {id}: {error}");
        out.raise(Status::Unusable, true);
    }
    out.print(&answers, for_people)
}

fn for_people(answers: &Answers, out: &mut dyn Write) -> io::Result<()> {
    for flag in &answers.flags {
        writeln!(
            out,
            "{}",
            one_line(&format!("{}  frame {}  \"{}\"", flag.id, flag.frame, flag.note))
        )?;
        lines(flag)
            .iter()
            .try_for_each(|(label, text)| writeln!(out, "  {label:12}{}", one_line(text)))?;
        writeln!(out)?;
    }
    match answers.new_findings.as_deref() {
        None => Ok(()),
        Some([]) => writeln!(out, "The change causes no new finding."),
        Some(new) => {
            writeln!(out, "New findings that the change causes")?;
            new.iter().try_for_each(|outcome| writeln!(out, "  {outcome}"))
        }
    }
}

fn lines(flag: &Explanation) -> Vec<(&'static str, String)> {
    let mut lines = vec![("origin", flag.origin.to_string()), ("summary", flag.summary.clone())];
    lines.push(("reproduced", if flag.reproduced { "yes" } else { "NO" }.into()));
    lines.extend(flag.changes.iter().map(|change| ("changed", change.clone())));
    if let Some(Evidence { experiments, correctors, channels, phases, source, checks, .. }) =
        &flag.evidence
    {
        let tried: Vec<_> = experiments.iter().map(ToString::to_string).collect();
        lines.extend((!tried.is_empty()).then(|| ("tried", tried.join("; "))));
        lines.extend(correctors.iter().map(|activity| ("acted", activity.to_string())));
        lines.extend(channels.iter().map(|channel| ("channel", channel.to_string())));
        lines.extend(phases.iter().map(|phases| ("channel", phases.to_string())));
        lines.push(("source", source.clone()));
        lines.extend(checks.iter().map(|check| {
            (if check.value > check.limit { "over" } else { "near" }, check.to_string())
        }));
    }
    lines.extend(flag.after.iter().map(|after| ("after", format!("{}: {after}", after.status))));
    lines
}
