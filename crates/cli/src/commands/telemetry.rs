use std::{
    cell::LazyCell,
    fs::File,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::{Map, Value};
use stillpoint_review::{Registry, Review, Setup, csv_line};

use super::{Output, frames::Frames};
use crate::{
    disk::Disk,
    resume::ResumeArgs,
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Channel names or prefixes, as in plant.leftFoot,root.error; `inspect` lists them [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    channel: Vec<String>,
    /// Frames A..B (B included), or `all`
    #[arg(long, value_name = "A..B|all", default_value = "all")]
    frames: Frames,
    /// What to write [default: jsonl with --json or for a *.jsonl, else csv]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) input: ResumeArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Csv,
    Jsonl,
}

/// The line of CSV that names the columns of `row`.
pub(crate) fn csv_heading(row: &Map<String, Value>) -> String {
    csv_line(&Vec::from_iter(row.keys().map(|name| name.as_str().into())))
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (mut review, _) = args.input.open()?;
    let chosen = review.channels_named(&args.channel)?;
    let named_jsonl = args
        .output
        .as_ref()
        .is_some_and(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
    let is_csv = args.format.map_or(!out.json && !named_jsonl, |format| format == Format::Csv);

    let (mut file, mut needs_header) = (Vec::new(), is_csv);
    let writer: &mut dyn Write = if args.output.is_some() { &mut file } else { &mut out.stdout };
    args.frames.play(&mut review, |review| {
        let row: Map<String, Value> = review.telemetry_row(&chosen);
        if std::mem::take(&mut needs_header) {
            write!(writer, "{}", csv_heading(&row))?;
        }
        let line =
            if is_csv { csv_line(row.values()) } else { format!("{}\n", Value::Object(row)) };
        Ok(write!(writer, "{line}")?)
    })?;
    let Some(path) = &args.output else { return Ok(()) };
    let is_own = is_own_table(path, &review, &args.input.input.options.registry);
    let kind = if is_own { Kind::ChannelLog } else { Kind::Report };
    writing::write(path, &file, kind, &paths_of(review.files()))
}

/// Whether this command could have written the file at `path`, to judge by each of its columns.
fn is_own_table(path: &Path, review: &Review, registry: &Registry) -> bool {
    let Some(columns) = columns_of(path) else { return false };
    let clock = Vec::from_iter(review.telemetry_row(&[]).into_iter().map(|(name, _)| name));
    let Some(channels) = columns.strip_prefix(&clock[..]) else { return false };
    let has = |review: &Review, name: &str| {
        review.player().telemetry().any(|(channel, _)| channel.name == name)
    };
    // The demo has the channels of a corrector that ran last time, and is now switched off.
    let demo = LazyCell::new(|| Review::open(&Setup::new(registry).with_demo(), &Disk::default()));
    channels.iter().all(|name| has(review, name) || demo.as_ref().is_ok_and(|demo| has(demo, name)))
}

/// The names in the first line of CSV or JSON Lines.
fn columns_of(path: &Path) -> Option<Vec<String>> {
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let line = BufReader::new(file).lines().next()?.ok()?;
    if let Ok(Value::Object(row)) = serde_json::from_str(&line) {
        return Some(row.into_iter().map(|(name, _)| name).collect());
    }
    Some(csv::Reader::from_reader(line.as_bytes()).headers().ok()?.iter().map(Into::into).collect())
}
