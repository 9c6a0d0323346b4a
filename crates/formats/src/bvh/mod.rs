//! Biovision Hierarchy files.

mod hierarchy;
mod motion;
mod words;

use std::sync::Arc;

use stillpoint_motion::{Model, Skeleton};

use crate::{Problem, text::numbered_lines};

pub(crate) fn read(text: &str, warnings: &mut Vec<Problem>) -> Result<Model, Problem> {
    let mut words = words::Words::new(numbered_lines(text));
    let (nodes, channels) = hierarchy::read(&mut words)?;
    let clip = motion::read(&mut words, &nodes, &channels, warnings)?;
    let skeleton = Skeleton::new(nodes).map_err(|error| words.problem(error))?;
    Ok(Model {
        skeleton: Arc::new(skeleton),
        clips: vec![Arc::new(clip)],
        parts: Vec::new(),
        declared: None,
    })
}
