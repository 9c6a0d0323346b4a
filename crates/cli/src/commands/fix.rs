use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde::Serialize;
use stillpoint_review::{
    Layer, Review,
    diagnosis::{Finding, Fix, FixChange, FixTarget},
};

use super::{Output, Status, one_line};
use crate::{
    options::{InputArgs, ReviewOptions, SeveralSetups, write_setup},
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The *.setup.json to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Leave the correctors on for a plain motion file. They also move frames that have no fault
    #[arg(long)]
    keep_correctors: bool,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

#[derive(Serialize)]
struct Report {
    output: String,
    #[serde(flatten)]
    fix: Fix,
}

/// Fixes INPUT, or the flag that `options` name, and writes the setup if there is an `output`.
pub(crate) fn fix(
    input: &Path,
    options: &ReviewOptions,
    keeps_correctors: bool,
    output: Option<&Path>,
) -> Result<Fix> {
    let request = options.resolve(input, SeveralSetups::Refuse)?;
    request.warn_of_unused_checkpoint(input);
    let review: Review = options.open(&request)?;
    let inputs =
        [paths_of(review.files()), Vec::from_iter(options.files().chain([input]))].concat();
    // Before the work, and not after it.
    output.iter().try_for_each(|path| writing::check(path, Kind::Setup, &inputs))?;
    let flag = request.flags.as_ref().filter(|_| options.flag.is_some());
    let target = flag.map_or(FixTarget::All, |(_, flag)| FixTarget::Flag(flag));
    let layer = if keeps_correctors { Layer::Solved } else { request.layer };
    let fix = Fix::of(&review, target, layer, &|_| {})?;
    output.iter().try_for_each(|path| write_setup(path, &fix.setup, &inputs))?;
    Ok(fix)
}

pub(crate) fn run(Args { output, keep_correctors, input }: &Args, out: &mut Output) -> Result<()> {
    let fix = fix(&input.input, &input.options, *keep_correctors, Some(output))?;
    out.raise(Status::Failed, fix.remaining.len() + fix.new.len() > 0);
    out.print(&Report { output: output.to_string_lossy().into(), fix }, for_people)
}

fn in_words(FixChange { key, value, .. }: &FixChange) -> String {
    match value.as_array() {
        Some(_) if key.starts_with("weights.") => {
            format!("{key} to a curve, which fades that corrector in or out round the fault")
        }
        Some(_) => format!("{key}, to say on which frames a foot is on the floor"),
        None => format!("{key} to {value}"),
    }
}

/// The corrector that `change` switches off, if it does.
fn switched_off(change: &FixChange) -> Option<&str> {
    let name = change.key.strip_prefix("correctors.")?.strip_suffix(".enabled")?;
    (change.value == false).then_some(name)
}

/// Without its layer, which is always the solved one.
fn fault(finding: &Finding) -> String {
    format!("{}: {}", finding.check, finding.summary)
}

fn for_people(Report { output, fix }: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |label: &str, text: String| writeln!(out, "{label:11}{}", one_line(&text));
    let mut changes = fix.changes.clone();
    changes.sort_by_key(|change| switched_off(change).is_none());
    for same in changes.chunk_by(|a, b| a.why == b.why) {
        match Option::<Vec<_>>::from_iter(same.iter().map(switched_off)) {
            Some(names) => line("switch off", names.join(", "))?,
            None => same.iter().try_for_each(|change| line("set", in_words(change)))?,
        }
        line("", format!("because of {}", same[0].why))?;
    }
    fix.fixed.iter().try_for_each(|finding| line("fixed", fault(finding)))?;
    for (finding, reason) in fix.remaining.iter().zip(&fix.reasons) {
        line("remaining", fault(finding))?;
        line("", reason.clone())?;
    }
    fix.new.iter().try_for_each(|finding| line("new", fault(finding)))?;
    let [fixed, remaining, new] = [&fix.fixed, &fix.remaining, &fix.new].map(Vec::len);
    if fixed + remaining + new + fix.others + fix.changes.len() == 0 {
        line(
            "nothing",
            "to fix on the solved layer. `scan --layer source` lists what the take itself has"
                .into(),
        )?;
    }
    let others = (fix.others > 0).then(|| format!(", {} not asked about", fix.others));
    writeln!(
        out,
        "{fixed} fixed, {remaining} remaining, {new} new{}. Wrote {output}",
        others.unwrap_or_default()
    )
}
