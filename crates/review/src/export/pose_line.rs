use serde::Serialize;

use super::inspection::{PropSummary, carried_props};
use crate::{
    document::{Failure, Frame, PerLayer, PlaybackState},
    session::{Session, TreeStatus},
};

/// One frame of a review. Positions are in metres, with Y up and the floor at 0.
#[derive(Debug, Serialize)]
pub struct PoseLine {
    pub frame: Frame,
    pub seconds: f64,
    pub hash: String,
    #[serde(flatten)]
    pub positions: PerLayer<[f64; 3]>,
    /// In the world, as `[x, y, z, w]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotations: Option<PerLayer<[f64; 4]>>,
    /// Only under a tree or playback settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playback: Option<PlaybackState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<TreeStatus>,
    /// Those that a joint carries, on the solved pose.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<PropSummary>,
    /// `ended`, on the frame that crosses the end of a clip which does not loop.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<&'static str>,
}

/// The live frame. `all_joints` adds the nodes that have no role, and rotations.
pub(crate) fn pose_line(session: &Session, all_joints: bool) -> Result<PoseLine, Failure> {
    let frame = session.player().frame();
    Ok(PoseLine {
        frame: Frame(frame),
        seconds: session.rate.seconds_at(frame),
        hash: session.hash()?,
        positions: session.positions(all_joints),
        rotations: all_joints
            .then(|| session.per_layer(true, |pose, node| pose.rotation(node).to_array())),
        playback: session.player().progress().map(|_| session.playback()),
        tree: session.tree_status(),
        props: carried_props(session),
        events: Vec::from_iter(session.player().has_just_ended().then_some("ended")),
    })
}
