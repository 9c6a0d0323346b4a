use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Output, frames::Frames};
use crate::{
    options::InputArgs,
    pictures::{Photographer, Shot, View, pictured_frame, spread},
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The .png to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The frame to draw [default for a flags file: the flag's, or the one that was drawn on]
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Draw a filmstrip of frames A..B (B included), or `all`
    #[arg(long, value_name = "A..B|all", conflicts_with = "frame")]
    frames: Option<Frames>,
    /// The most pictures in a filmstrip
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=400))]
    count: u64,
    #[command(flatten)]
    view: View,
    /// Whether source and ghost are drawn too [default: as the flag has it, else all, but solved in a filmstrip or close-up]
    #[arg(long, value_parser = ["all", "solved"])]
    figures: Option<String>,
    /// The size of each picture, in pixels, such as 1280x720
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=4096).contains(side));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a size such as 1280x720, with sides from 16 to 4096")
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let name = args.output.to_string_lossy();
    ensure!(name.to_lowercase().ends_with(".png"), "{name}: the name must end in .png");
    let (mut review, flag) = args.input.open_with_flag()?;
    let frames =
        match args.frames {
            Some(frames) => spread(frames.first, frames.last_in(&review)?, args.count),
            None => {
                let frame = args.frame.or(flag.as_ref().map(pictured_frame));
                vec![review.check_frame(
                    frame.context("give --frame N, or --frames A..B for a filmstrip")?,
                )?]
            }
        };
    let alone = args.figures.as_ref().map(|figures| figures == "solved");
    let shot = Shot { frames, view: &args.view, flag: flag.as_ref(), alone, size: args.size };
    let png = Photographer::new()?.take(&mut review, &shot)?;
    writing::write(&args.output, &png, Kind::Report, &paths_of(review.files()))?;
    out.print(&json!({ "output": name, "frames": shot.frames }), |_, out| {
        writeln!(out, "Wrote {name}")
    })
}
