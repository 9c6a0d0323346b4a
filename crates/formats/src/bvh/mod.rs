//! Biovision Hierarchy files.

mod hierarchy;
mod motion;
mod words;

use std::sync::Arc;

use stillpoint_motion::{Model, Skeleton};

use crate::{Problem, text::numbered_lines};

/// Some tools sign their files above the hierarchy.
fn after_comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text)
        .skip_while(|(_, line)| line.trim().is_empty() || line.trim().starts_with(['#', '/']))
}

pub(crate) fn is_in(text: &str) -> bool {
    let start = after_comments(text).next().and_then(|(_, line)| line.trim().get(..9));
    start.is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

pub(crate) fn read(text: &str, warnings: &mut Vec<Problem>) -> Result<Model, Problem> {
    let mut words = words::Words::new(after_comments(text));
    let (nodes, channels) = hierarchy::read(&mut words)?;
    let clip = motion::read(&mut words, &nodes, &channels, text.len(), warnings)?;
    let skeleton = Skeleton::new(nodes).map_err(|error| words.problem(error))?;
    Ok(Model {
        skeleton: Arc::new(skeleton),
        clips: vec![Arc::new(clip)],
        parts: Vec::new(),
        declared: None,
    })
}
