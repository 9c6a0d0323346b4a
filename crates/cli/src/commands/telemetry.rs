use std::{io::Write, path::PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};
use stillpoint_review::csv_line;

use super::{Output, frames::Frames};
use crate::{
    resume::ResumeArgs,
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Channels, or their starts, as in plant.leftFoot,root.error; `inspect` lists them [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    channel: Vec<String>,
    /// Frames A..B (B included), or `all`
    #[arg(long, value_name = "A..B|all", default_value = "all")]
    frames: Frames,
    /// [default: jsonl with --json or for a *.jsonl, else csv]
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
    args.output
        .iter()
        .try_for_each(|path| writing::write(path, &file, Kind::Report, &paths_of(review.files())))
}
