use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::json;
use stillpoint_review::{Format, Reduction, Review, Writer};

use super::Output;
use crate::{
    options::{InputArgs, finite},
    writing::{self, Kind, paths_of},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(short, long, value_name = "OUT", help = format!("The {} to write", Format::written_endings()))]
    output: PathBuf,
    /// Fit fewer keys to a GLB, keeping every joint and the skin within this many millimetres
    #[arg(long, value_name = "MM", value_parser = finite, allow_negative_numbers = true)]
    reduce: Option<f64>,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

/// Writes the solved motion of `review`. Returns how many keys it saved, and what there is to warn of.
pub(crate) fn bake(
    review: &Review,
    output: &Path,
    reduce: Option<f64>,
) -> Result<(Option<Reduction>, Vec<String>)> {
    let writer = writer_for(output, reduce)?;
    let (bytes, reduction) = match reduce {
        Some(mm) => review.bake_reduced(mm / 1000.0).map(|(bytes, saved)| (bytes, Some(saved)))?,
        None => (review.bake_as(writer)?, None),
    };
    writing::write(output, &bytes, Kind::Model, &paths_of(review.files()))?;
    let warnings = review.bake_warning(writer).into_iter().chain(review.solver_warning());
    Ok((reduction, warnings.map(|warning| format!("{}: {warning}", output.display())).collect()))
}

fn writer_for(output: &Path, reduce: Option<f64>) -> Result<Writer> {
    let writer = Format::writer_of(&output.to_string_lossy()).map_err(anyhow::Error::msg)?;
    ensure!(reduce.is_none_or(|mm| mm >= 0.0), "--reduce: the error cannot be below 0 mm");
    ensure!(
        reduce.is_none() || writer.ending == "glb",
        "--reduce: a BVH has a row for every frame, so only a .glb can have fewer keys"
    );
    Ok(writer)
}

pub(crate) fn run(Args { output, reduce, input }: &Args, out: &mut Output) -> Result<()> {
    writer_for(output, *reduce)?;
    let review = input.open()?;
    let (reduction, warnings) = bake(&review, output, *reduce)?;
    warnings.iter().for_each(|warning| say!("warning: {warning}"));
    let (frames, name) = (review.last_frame() + 1, output.to_string_lossy());
    let mut report = json!({ "output": name, "frames": frames });
    reduction.iter().for_each(|reduction| report["reduction"] = json!(reduction));
    out.print(&report, |_, out| {
        writeln!(out, "Wrote {frames} frames to {name}")?;
        let Some(Reduction { keys_before, keys_after, bytes_before, bytes_after, worst_error_mm }) = reduction else {
            return Ok(());
        };
        let saved = 100.0 * (1.0 - keys_after as f64 / keys_before as f64);
        writeln!(out, "Kept {keys_after} of {keys_before} keys ({saved:.1}% fewer), within {worst_error_mm:.3} mm")?;
        writeln!(out, "The file has {bytes_after} bytes instead of {bytes_before}")
    })
}
