use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use stillpoint_review::BakeFormat;

use super::Output;
use crate::{disk, options::InputArgs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The .glb or .bvh to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    input: InputArgs,
}

pub(crate) fn run(Args { output, input }: &Args, out: &mut Output) -> Result<()> {
    let format = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("glb") => BakeFormat::Glb,
        Some("bvh") => BakeFormat::Bvh,
        _ => bail!("{}: the name must end in .glb or .bvh", output.display()),
    };
    let review = input.open()?;
    disk::write_result(output, &review.bake(format)?, review.files())?;
    let (frames, name) = (review.player().last_frame() + 1, output.to_string_lossy());
    out.print(&json!({ "output": name, "frames": frames }), |_, out| {
        writeln!(out, "Wrote {frames} frames to {name}")
    })
}
