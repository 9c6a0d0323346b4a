//! The tools that take a flag to a saved, verified and baked fix. They write as the commands do.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use stillpoint_review::diagnosis::Outcome;

use super::{
    Args,
    requests::{Bake, Compare, Fix, SaveSetup},
    tools::{MOST_FINDINGS, compact, frames_of, lines, warned},
};
use crate::{
    commands,
    options::{InputArgs, ReviewOptions, write_setup},
    writing::paths_of,
};

/// The first of `lines`, and how many more there are.
fn few(mut lines: Vec<String>) -> Vec<String> {
    let more = lines.len().saturating_sub(MOST_FINDINGS);
    lines.truncate(MOST_FINDINGS);
    lines.extend((more > 0).then(|| format!("and {more} more")));
    lines
}

pub(super) fn fix(args: &Args, Fix { take, output, keep_correctors }: &Fix) -> Result<Value> {
    let (input, options) = args.input_of(take)?;
    let fix = commands::fix::fix(&input, &options, *keep_correctors, output.as_deref())?;
    let remaining =
        fix.remaining.iter().zip(&fix.reasons).map(|(own, why)| format!("{own}: {why}"));
    Ok(compact(json!({
        "output": output,
        "changes": fix.changes,
        "fixed": few(lines(&fix.fixed)),
        "remaining": few(remaining.collect()),
        "new": few(lines(&fix.new)),
        "others": Some(fix.others).filter(|&count| count > 0),
        "passed": fix.remaining.is_empty() && fix.new.is_empty(),
    })))
}

pub(super) fn compare(args: &Args, Compare { id, input, changes }: &Compare) -> Result<Value> {
    let options = ReviewOptions { flag: id.clone(), ..args.options(changes) };
    let mut files = args.flags_files(id.as_deref())?;
    files.retain(|file| !file.flags.flags().is_empty());
    ensure!(!files.is_empty(), "{}: there are no flags to judge", args.flags.display());
    ensure!(
        files.len() == 1,
        "{}: it holds several flags files, so give a flag's `id`",
        args.flags.display()
    );
    let judged = commands::compare::compare(&files[0].path, input, &options)?;
    // Flags come before the findings that nobody flagged, and so are never the ones cut.
    let told = |outcomes: &[Outcome]| {
        let line = |own: &Outcome| {
            own.id.as_ref().map_or(own.to_string(), |id| format!("flag {id}: {own}"))
        };
        few(outcomes.iter().map(line).collect())
    };
    let answer = json!({
        "regression": judged.regression,
        "fixed": told(&judged.fixed),
        "remaining": told(&judged.remaining),
        "new": told(&judged.new),
        "skipped": judged.skipped,
    });
    Ok(warned(compact(answer), judged.warnings))
}

pub(super) fn bake(args: &Args, request: &Bake) -> Result<Value> {
    let (input, options) = args.input_of(&request.take)?;
    let (mut baked, of_opening) = commands::bake::bake(&commands::bake::Args {
        output: request.output.clone(),
        frames: request.frames.as_deref().map(frames_of).transpose()?,
        loops: request.loops,
        root_motion: request.root_motion,
        no_mesh: request.no_mesh,
        reduce: request.reduce_mm,
        input: InputArgs { input, options },
    })?;
    let warnings = std::mem::take(&mut baked.warnings);
    let answer = compact(commands::bake::report(&request.output, &baked));
    Ok(warned(answer, of_opening.into_iter().chain(warnings)))
}

pub(super) fn save_setup(args: &Args, SaveSetup { take, output }: &SaveSetup) -> Result<Value> {
    let (review, ..) = args.open(take)?;
    let inputs = [paths_of(review.files()), Vec::from_iter(take.input.as_deref())].concat();
    write_setup(output, review.setup(), &inputs)?;
    Ok(warned(json!({ "output": output }), review.warnings().iter().cloned()))
}
