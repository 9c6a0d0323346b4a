use serde::Serialize;
use stillpoint_motion::{Pose, Transform};

use crate::{
    document::{Error, Host, Setup},
    session::Loader,
};

/// A file as it is written: in its own units and axes, with nothing guessed.
#[derive(Debug, Serialize)]
pub struct Samples {
    pub nodes: Vec<NodeSummary>,
    pub samples: Vec<Sample>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct NodeSummary {
    pub name: Option<String>,
    /// -1 for a root.
    pub parent: i64,
}

#[derive(Debug, Serialize)]
pub struct Sample {
    /// Seconds on the file's own timeline.
    pub t: f64,
    /// The world position of each node.
    pub p: Vec<[f64; 3]>,
    /// The product of the local rotations down to each node.
    pub q: Vec<[f64; 4]>,
}

/// How many clips the file of the take of `setup` holds.
pub fn count_clips(setup: &Setup, host: &dyn Host) -> Result<usize, Error> {
    Ok(Loader::new(host, setup.inputs()).clips_of(setup.actor().take.input, None)?.0)
}

/// About how many frames the actors of `setup` have between them, without solving any.
pub fn count_frames(setup: &Setup, host: &dyn Host) -> Result<u64, Error> {
    let mut loader = Loader::new(host, setup.inputs());
    let mut actors = Vec::from_iter(&setup.actors);
    // A module would have to be run to say.
    actors.retain(|actor| loader.module_at(actor.take.input).is_none());
    actors.into_iter().try_fold(0u64, |sum, actor| {
        let (_, clip) = loader.load(actor.take.input)?.clip(actor.take.clip.as_ref())?;
        let rate = setup.fps.or(clip.key_rate()).unwrap_or(stillpoint_motion::Rate::DEFAULT);
        let asked = actor.take.duration_s.map_or(0, |duration_s| rate.frames_in(duration_s));
        Ok(sum.saturating_add(clip.last_frame(rate).max(asked)))
    })
}

/// Samples the take of `setup` at each of `times_s`. Times are clamped, never looped.
pub fn sample(setup: &Setup, host: &dyn Host, times_s: &[f64]) -> Result<Samples, Error> {
    let mut loader = Loader::new(host, setup.inputs());
    let source = loader.load(setup.actor().take.input)?;
    let (_, clip) = source.clip(setup.actor().take.clip.as_ref())?;
    let skeleton = &source.model.skeleton;
    let mut pose = Pose::rest(skeleton, Transform::IDENTITY);
    let sample = |&t: &f64| {
        clip.sample(t, &mut pose);
        let q = (0..skeleton.nodes().len()).map(|node| pose.rotation(node).to_array()).collect();
        Sample { t, p: pose.positions().map(Into::into).collect(), q }
    };
    let nodes = skeleton.nodes().iter();
    Ok(Samples {
        samples: times_s.iter().map(sample).collect(),
        nodes: nodes
            .map(|node| NodeSummary {
                name: node.name.clone(),
                parent: node.parent.map_or(-1, |p| p as i64),
            })
            .collect(),
        warnings: loader.warnings,
    })
}
