use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use stillpoint_review::Frame;

use super::Output;
use crate::{
    paths,
    resume::ResumeArgs,
    writing::{self, Kind, paths_of},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write the complete state at a frame. `pose`, `telemetry` and `open` continue from the file
    Save(Save),
}

#[derive(clap::Args)]
pub(crate) struct Save {
    /// The *.checkpoint.json to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The frame whose state is saved
    #[arg(long, value_name = "N")]
    frame: u64,
    /// Save the frame under this number, past the end of a loop or a tree, to test a long-running clock
    #[arg(long, value_name = "N")]
    renumber: Option<u64>,
    #[command(flatten)]
    pub(crate) input: ResumeArgs,
}

pub(crate) fn run(Command::Save(args): &Command, out: &mut Output) -> Result<()> {
    let (mut review, _) = args.input.open()?;
    review.check_frame(args.frame)?;
    review.player_mut().seek(args.frame);
    args.renumber.into_iter().try_for_each(|frame| review.renumber(frame))?;
    let mut checkpoint = review.checkpoint()?;
    checkpoint.map_paths(|input| paths::for_json_file(&args.output, input));
    writing::write(
        &args.output,
        checkpoint.to_json().as_bytes(),
        Kind::Checkpoint,
        &paths_of(review.files()),
    )?;

    let (frame, name) = (Frame(review.player().frame()), args.output.to_string_lossy());
    out.print(&json!({ "output": name, "frame": frame, "hash": review.hash()? }), |_, out| {
        writeln!(out, "Saved frame {frame} to {name}")
    })
}
