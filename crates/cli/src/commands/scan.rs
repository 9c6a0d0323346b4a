use std::{
    collections::BTreeSet,
    io::{IsTerminal, Write, stdout},
    num::NonZero,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use stillpoint_review::{
    FlagsFile, Layer,
    diagnosis::{ScanReport, ScanTable},
};

use super::{Output, Status, is_closed_pipe};
use crate::{
    flag_store,
    options::ReviewOptions,
    scanning::{Job, Scanned, Shard},
    writing::{self, Kind},
};

const JSON_START: &str = "{\"takes\":[";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Motion files, folders of them, setups, flags files, or `demo`. `--clip all` takes every clip
    #[arg(required = true, value_name = "INPUT")]
    input: Vec<PathBuf>,
    /// The layer that is judged [default: source for a bare motion file, else solved]
    #[arg(long, value_name = "source|ghost|solved")]
    layer: Option<Layer>,
    /// Also measure how far the skin stretches, which is costly
    #[arg(long)]
    mesh_stretch: bool,
    /// Scan only part I, from 1, of N even parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The most threads to use [default: one a core]
    #[arg(short, long, alias = "threads", value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// What to print [default: table, or json with --json]
    #[arg(long)]
    format: Option<Format>,
    /// Also write a .json, .csv, .xml (JUnit), .html or .flags.json; repeat for several
    #[arg(short, long, value_name = "OUT")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) options: ReviewOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    Junit,
    Html,
    /// A flag for each finding
    Flags,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy().to_lowercase();
        let endings = [
            (".flags.json", Self::Flags),
            (".json", Self::Json),
            (".csv", Self::Csv),
            (".xml", Self::Junit),
            (".html", Self::Html),
        ];
        match endings.into_iter().find(|(ending, _)| name.ends_with(ending)) {
            Some((_, format)) if !name.ends_with(".setup.json") => Ok(format),
            _ => bail!(
                "{}: the name must end in .json, .csv, .xml, .html or .flags.json",
                path.display()
            ),
        }
    }

    fn text(self, report: &ScanReport, flags: &FlagsFile) -> Result<String> {
        Ok(match self {
            Self::Table => report.to_table(),
            Self::Json => serde_json::to_string(report)? + "\n",
            Self::Csv => report.to_csv(),
            Self::Junit => report.to_junit(),
            Self::Html => report.to_html(),
            Self::Flags => flags.to_json(),
        })
    }
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let formats = args.output.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
    let printed = args.format.unwrap_or(if out.json { Format::Json } else { Format::Table });
    ensure!(!out.json || printed == Format::Json, "--json and --format ask for different things");
    let is_one = args.input.len() == 1
        && !args.input[0].is_dir()
        && args.options.clip.as_deref() != Some("all");
    ensure!(
        is_one || args.options.save_setup.is_none(),
        "--save-setup needs one take, and not many"
    );
    args.options.check(&args.input)?;
    let inputs =
        Vec::from_iter(args.input.iter().map(PathBuf::as_path).chain(args.options.files()));
    // A long scan must not end in a refusal.
    for (path, &format) in args.output.iter().zip(&formats) {
        match format {
            Format::Flags => flag_store::check(path)?,
            _ => writing::check(path, Kind::Report, &inputs)?,
        }
    }

    let mut options = args.options.clone();
    options.set.extend(args.mesh_stretch.then(|| "checks.mesh-stretch.enabled=true".into()));
    let job = Job {
        options: &options,
        layer: args.layer,
        shard: args.shard,
        jobs: args.jobs,
        makes_flags: printed == Format::Flags || formats.contains(&Format::Flags),
        // Its line would be drawn among the JSON as that comes.
        progress: &if printed == Format::Json && stdout().is_terminal() {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        },
    };
    let (mut report, mut flags) = (ScanReport::default(), FlagsFile::default());
    let (mut said, mut table, mut count) = (BTreeSet::new(), ScanTable::default(), 0);
    // The two usual outputs need no take kept, so a scan of any size stays in flat memory.
    let streams = formats.is_empty() && matches!(printed, Format::Table | Format::Json);
    let (mut read, mut kept) = (BTreeSet::new(), Vec::new());
    let receive = |Scanned { take, flags: piece, inputs, bundles }| {
        kept.extend(bundles);
        read.extend(inputs.into_iter().filter(|_| !formats.is_empty()));
        let warnings = take.scan.iter().flat_map(|scan| &scan.warnings);
        let warnings = warnings.filter(|&warning| said.insert(warning.clone()));
        // The table has the error too, and a terminal shows both streams.
        let is_shown = printed == Format::Table && stdout().is_terminal();
        let errors = take.error.iter().filter(|_| !is_shown).map(|error| format!("error: {error}"));
        for line in warnings.map(|warning| format!("warning: {warning}")).chain(errors) {
            job.progress.suspend(|| say!("{line}"));
        }
        out.raise(Status::Failed, take.scan.as_ref().is_some_and(|scan| !scan.passed()));
        out.raise(Status::Unusable, take.error.is_some());
        piece.into_iter().for_each(|piece| flags.merge(piece));
        match printed {
            _ if !streams => report.takes.push(take),
            Format::Table => table.push(&take),
            _ => {
                let (before, take) =
                    (if count == 0 { JSON_START } else { "," }, serde_json::to_string(&take)?);
                // The exit status is of all the takes, so a reader that has left stops nothing.
                write!(out.stdout, "{before}{take}")
                    .map_err(Into::into)
                    .or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?
            }
        }
        count += 1;
        Ok(())
    };
    job.run(&args.input, receive)?;
    job.progress.finish_and_clear();
    ensure!(count > 0 || args.shard.is_some(), "no take was found");

    let inputs = Vec::from_iter(inputs.into_iter().chain(read.iter().map(PathBuf::as_path)));
    for (path, format) in args.output.iter().zip(formats) {
        match format {
            // The file may hold answers to an earlier scan, or a reviewer's own flags.
            Format::Flags => drop(flag_store::edit(path, |held| {
                held.merge_new(flag_store::placed(flags.clone(), path, held));
                flag_store::keep_bundles(path, &kept)
            })?),
            _ => writing::write(
                path,
                format.text(&report, &flags)?.as_bytes(),
                Kind::Report,
                &inputs,
            )?,
        }
    }
    let rest = match printed {
        Format::Table if streams => table.finish(),
        Format::Json if streams && count > 0 => "]}\n".into(),
        _ => printed.text(&report, &flags)?,
    };
    Ok(out.stdout.write_all(rest.as_bytes())?)
}
