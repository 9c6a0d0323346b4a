//! The live frame by the names of its joints, and a flag on it.

use serde::Serialize;
use stillpoint_motion::Pose;

use super::{LoadedRig, Session};
use crate::document::{ByName, Failure, Flag, FlagsFile, Frame, NewFlag, PerLayer, Snapshot, json};

impl Session {
    /// A file of one flag, on the live frame.
    pub(crate) fn flag(&self, new: NewFlag) -> Result<FlagsFile, Failure> {
        self.check_is_replayable("flagged")?;
        let frame = self.player().frame();
        let end = self.check_frame(new.end.map_or(frame, |end| end.0))?;
        if end < frame {
            return Err(Failure::BackwardFlag { start: frame, end });
        }
        let node = new.joint.as_deref().map(|name| self.joint_named(name)).transpose()?;
        let mut flag = Flag::new(new, self.setup().id(), Frame(frame));
        flag.actor = Some(self.setup().actor_id().into());
        flag.seconds = Some(self.rate.seconds_at(frame));
        flag.source_frame = Some(Frame(self.source_frame()));
        flag.negative_source_frame = Some(self.signed_source_frame()).filter(|&frame| frame < 0);
        flag.timecode = Some(self.timecode());
        flag.clip_name = self.live_clip().name.clone();
        flag.joint = node.map(|node| self.joint_name(node));
        flag.hash = Some(self.hash()?);
        flag.evidence = json::to_value(&self.snapshot());
        Ok(FlagsFile::of_one(flag, self.setup()))
    }

    /// The live frame's three poses and its telemetry, as a flag stores them.
    pub(crate) fn snapshot(&self) -> Snapshot {
        let telemetry =
            self.player().telemetry().map(|(channel, value)| (channel.name.clone(), value));
        let pushed = self.player().correctors().skip(self.actor().bound_passes);
        Snapshot {
            positions: self.positions(self.body().is_none() || self.actor().module.is_some()),
            telemetry: ByName(telemetry.collect()),
            pushed: pushed.map(Into::into).collect(),
        }
    }

    pub(crate) fn positions(&self, all_joints: bool) -> PerLayer<[f64; 3]> {
        self.per_layer(all_joints, |pose, node| pose.position(node).to_array())
    }

    pub(crate) fn per_layer<T: Serialize>(
        &self,
        all_joints: bool,
        value: impl Fn(&Pose, usize) -> T,
    ) -> PerLayer<T> {
        let of = |rig: &LoadedRig, pose: &Pose| {
            let others = (0..pose.locals().len())
                .filter(|&node| all_joints && rig.roles.role_of(node).is_none());
            let nodes = rig.roles.iter().map(|(_, node)| node).chain(others);
            ByName(nodes.map(|node| (rig.joint_name(node), value(pose, node))).collect())
        };
        let layers = self.player().layers();
        PerLayer {
            source: of(&self.actor().take, &layers.source),
            ghost: of(self.played(), &layers.ghost),
            solved: of(self.played(), &layers.solved),
        }
    }
}
