use std::{io::Write, path::PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};

use super::{Output, frames::Frames};
use crate::{disk, resume::ResumeArgs};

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
        // Names, labels and numbers hold no comma or quote, so nothing needs quoting.
        if std::mem::take(&mut needs_header) {
            writeln!(writer, "{}", row.keys().cloned().collect::<Vec<_>>().join(","))?;
        }
        let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let line = if is_csv {
            row.values().map(cell).collect::<Vec<_>>().join(",")
        } else {
            Value::Object(row).to_string()
        };
        Ok(writeln!(writer, "{line}")?)
    })?;
    args.output.iter().try_for_each(|path| disk::write_result(path, &file, review.files()))
}
