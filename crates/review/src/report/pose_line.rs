use serde::{Serialize, Serializer};
use stillpoint_motion::Pose;

use super::inspection::PropSummary;
use crate::{Error, Frame, PlaybackState, Review, TreeStatus, cast::Rig};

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

#[derive(Debug, Serialize)]
pub struct PerLayer<T: Serialize> {
    pub source: ByName<T>,
    pub ghost: ByName<T>,
    pub solved: ByName<T>,
}

/// A JSON object that keeps its order.
#[derive(Debug)]
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(joint, value)| (joint, value)))
    }
}

impl Review {
    /// The live frame. `all_joints` adds the nodes that have no role, and rotations.
    pub fn pose_line(&self, all_joints: bool) -> Result<PoseLine, Error> {
        let frame = self.player().frame();
        Ok(PoseLine {
            frame: Frame(frame),
            seconds: self.rate.seconds_at(frame),
            hash: self.hash()?,
            positions: self.positions(all_joints),
            rotations: all_joints
                .then(|| self.per_layer(true, |pose, node| pose.rotation(node).to_array())),
            playback: self.player().progress().map(|_| self.playback()),
            tree: self.tree_status(),
            props: self.carried_props(),
            events: Vec::from_iter(self.player().has_just_ended().then_some("ended")),
        })
    }

    pub(crate) fn positions(&self, all_joints: bool) -> PerLayer<[f64; 3]> {
        self.per_layer(all_joints, |pose, node| pose.position(node).to_array())
    }

    fn per_layer<T: Serialize>(
        &self,
        all_joints: bool,
        value: impl Fn(&Pose, usize) -> T,
    ) -> PerLayer<T> {
        let of = |rig: &Rig, pose: &Pose| {
            let others = (0..pose.locals().len())
                .filter(|&node| all_joints && rig.roles.role_of(node).is_none());
            let nodes = rig.roles.iter().map(|(_, node)| node).chain(others);
            ByName(nodes.map(|node| (rig.joint_name(node), value(pose, node))).collect())
        };
        let layers = self.player().layers();
        PerLayer {
            source: of(&self.own().take, &layers.source),
            ghost: of(self.played(), &layers.ghost),
            solved: of(self.played(), &layers.solved),
        }
    }
}
