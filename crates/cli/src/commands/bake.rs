use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use stillpoint_review::{BakeOptions, Baked, Format, RootMotion, each_clip};

use super::{Output, frames::Frames};
use crate::{
    options::{InputArgs, SeveralSetups, finite},
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(short, long, value_name = "OUT", help = format!("The {} to write", Format::written_endings(|_| true)))]
    pub(crate) output: PathBuf,
    /// Only these frames, with B included [default: all]
    #[arg(long, value_name = "A..B")]
    pub(crate) frames: Option<Frames>,
    /// Trim to the best cycle within the frames, and close its seam
    #[arg(long = "loop")]
    pub(crate) loops: bool,
    /// Leave travel and turn as the take has them, put them on the root bone, or take them out
    #[arg(long, value_name = "keep|extract|in-place", default_value = "keep")]
    pub(crate) root_motion: RootMotion,
    /// Write only the skeleton and its animation
    #[arg(long)]
    pub(crate) no_mesh: bool,
    /// Fit fewer keys to a GLB, keeping every joint and the skin within this many millimetres
    #[arg(long, value_name = "MM", value_parser = finite, allow_negative_numbers = true)]
    pub(crate) reduce: Option<f64>,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

/// Writes the file. Also gives the warnings of opening the take, which have been printed.
pub(crate) fn bake(args: &Args) -> Result<(Baked, Vec<String>)> {
    let &Args { ref output, frames, loops, root_motion, no_mesh, reduce, ref input } = args;
    let frames = frames.and_then(|Frames { first, last }| Some([first, last?]));
    let options =
        BakeOptions { frames, loops, root_motion, no_mesh, reduce_mm: reduce, skips_t_pose: false };
    let (name, mut asked) = (output.to_string_lossy(), input.options.clone());
    options.writer_for(&name, false)?;

    let is_all = asked.clip.take_if(|clip| clip == "all").is_some();
    let mut request = asked.resolve(&input.input, SeveralSetups::Refuse)?;
    request.warn_of_unused_checkpoint(&input.input);
    let mut more = Vec::new();
    if is_all {
        more = each_clip(&request.setup, &request.disk)?;
        request.setup = more.remove(0);
    }
    let writer = options.writer_for(&name, !more.is_empty())?;
    options.check_fits(writer, &request.setup, &request.disk)?;
    let review = asked.open(&request)?;
    let inputs = paths_of(review.files());
    writing::check(output, Kind::Model, &inputs)?;
    let mut baked = review.bake_with(writer, &options, &more, &request.disk)?;
    writing::write(output, &baked.bytes, Kind::Model, &inputs)?;
    baked.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
    Ok((baked, review.warnings().into()))
}

/// As `--json` prints it.
pub(crate) fn report(output: &Path, baked: &Baked) -> Value {
    let mut report = json!({ "output": output.to_string_lossy() });
    for (key, value) in json!(baked).as_object().into_iter().flatten() {
        report[key] = value.clone();
    }
    report
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (baked, _) = bake(args)?;
    baked.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    out.print(&report(&args.output, &baked), |_, out| {
        let clips = match baked.clips.len() {
            1 => String::new(),
            count => format!(" in {count} clips"),
        };
        writeln!(out, "Wrote {} frames{clips} to {}", baked.frames, args.output.display())?;
        baked.notes().iter().try_for_each(|note| writeln!(out, "{note}"))
    })
}
