//! Biovision Hierarchy files.

mod hierarchy;
mod motion;
pub(crate) mod stated;
mod stream;
mod words;

use std::sync::Arc;

use stillpoint_motion::{Model, Node, Skeleton, SkeletonError};
pub use stream::BvhStream;

use self::{motion::Motion, words::Words};
use crate::{Format, Problem, format::Reader, text::numbered_lines, write};

pub(crate) const FORMAT: Format = Format {
    names: &["BVH"],
    take_endings: &["bvh"],
    character_endings: &[],
    side_endings: &[],
    side_names: &[],
    mesh_endings: &[],
    reader: Reader::Text { is_in, read: |text, _, warnings| read(text, warnings) },
    writer: Some(write::BVH),
};

/// Some tools sign their files above the hierarchy.
fn after_comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text)
        .skip_while(|(_, line)| line.trim().is_empty() || line.trim().starts_with(['#', '/']))
}

fn is_in(text: &str) -> bool {
    let start = after_comments(text).next().and_then(|(_, line)| line.trim().get(..9));
    start.is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

fn read(text: &str, warnings: &mut Vec<Problem>) -> Result<Model, Problem> {
    let mut words = Words::new(after_comments(text));
    let (nodes, channels) = hierarchy::read(&mut words, warnings)?;
    let mut motion = Motion::begin(&mut words, &nodes, &channels, text.len())?;
    warnings.extend(motion.read_rows(&mut words)?);
    warnings.extend(motion.check_count(&words)?);
    model_of(nodes, motion).map_err(|error| words.problem(error))
}

fn model_of(mut nodes: Vec<Node>, motion: Motion) -> Result<Model, SkeletonError> {
    let mut clip = motion.into_clip();
    let space = stated::restore(&mut nodes, &mut clip);
    Ok(Model {
        skeleton: Arc::new(Skeleton::new(nodes)?.stating(space)),
        clips: vec![Arc::new(clip)],
        parts: Vec::new(),
        declared: None,
    })
}
