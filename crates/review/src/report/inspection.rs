use std::collections::BTreeMap;

use serde::Serialize;
use stillpoint_motion::{Capsule, Limb, Role, Side, UpAxis};
use stillpoint_solver::Channel;

use crate::{Frame, Review, Setting, cast::Rig};

/// What a review holds, and what was guessed about it.
#[derive(Debug, Serialize)]
pub struct Inspection {
    /// The take's file.
    #[serde(flatten)]
    pub take: RigSummary,
    pub clips: Vec<ClipSummary>,
    /// The index of the clip that plays.
    pub clip: Option<usize>,
    pub fps: f64,
    /// One more than the last frame.
    pub frames: Frame,
    /// Where the take is retargeted.
    pub character: Option<RigSummary>,
    /// Another engine's output, where that is the solved layer.
    pub against: Option<RigSummary>,
    /// That engine's output with its correctors off, where that is the ghost.
    pub ghost: Option<RigSummary>,
    /// The name of the file with that engine's telemetry.
    pub channels: Option<String>,
    /// The character's legs over the take's, by which travel is scaled.
    pub retarget_scale: f64,
    /// The first and last frame of each contact.
    pub contacts: BTreeMap<Role, Vec<[Frame; 2]>>,
    /// Zero, unless the take walks on the spot.
    pub floor_velocity_mps: [f64; 3],
    pub props: Vec<PropSummary>,
    pub settings: Vec<Setting>,
    /// Those that run, in order.
    pub correctors: Vec<&'static str>,
    pub telemetry: Vec<Channel>,
    pub warnings: Vec<String>,
}

/// In metres, in the world of the solved pose.
#[derive(Debug, Serialize)]
pub struct PropSummary {
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub radius_m: f64,
}

#[derive(Debug, Serialize)]
pub struct ClipSummary {
    pub index: usize,
    pub name: Option<String>,
    /// In seconds.
    pub duration: f64,
}

#[derive(Debug, Serialize)]
pub struct RigSummary {
    pub name: String,
    pub nodes: usize,
    /// Of each node, or `node:INDEX` where it has none.
    pub node_names: Vec<String>,
    pub has_mesh: bool,
    pub is_humanoid: bool,
    pub metres_per_unit: f64,
    pub up: UpAxis,
    pub floor_m: f64,
    /// The name of each role's node, or `node:INDEX` where it has none.
    pub roles: BTreeMap<Role, String>,
}

impl Rig {
    fn summary(&self) -> RigSummary {
        let nodes = self.source.model.skeleton.nodes();
        let name = |node: usize| nodes[node].name.clone().unwrap_or_else(|| format!("node:{node}"));
        RigSummary {
            name: self.source.name.clone(),
            nodes: nodes.len(),
            node_names: (0..nodes.len()).map(name).collect(),
            has_mesh: self.source.model.has_mesh(),
            is_humanoid: self.body.is_some(),
            metres_per_unit: self.space.metres_per_unit,
            up: self.space.up,
            floor_m: self.space.floor_m,
            roles: self.roles.iter().map(|(role, node)| (role, name(node))).collect(),
        }
    }
}

impl Review {
    pub fn inspect(&self) -> Inspection {
        let clips = self.take.source.model.clips.iter().enumerate();
        let contacts = |(limb, side): (Limb, Side)| {
            let contacts = self.player().contacts().of(limb, side).iter();
            (
                limb.roles(side)[2],
                contacts.map(|contact| [contact.start, contact.end].map(Frame)).collect(),
            )
        };
        let can_touch = |&(limb, _): &(Limb, Side)| {
            self.body().is_some() && (limb == Limb::Leg || !self.props().is_empty())
        };
        let limbs = Limb::EACH.into_iter().filter(can_touch);
        Inspection {
            take: self.take.summary(),
            clips: clips
                .map(|(index, clip)| ClipSummary {
                    index,
                    name: clip.name.clone(),
                    duration: if Some(index) == self.clip_index() { &self.clip } else { clip }
                        .duration_s(),
                })
                .collect(),
            clip: self.clip_index(),
            fps: self.rate.fps(),
            frames: Frame(self.player().last_frame() + 1),
            character: self
                .setup()
                .actor()
                .character
                .as_ref()
                .and(self.character())
                .map(Rig::summary),
            against: self.engine.against.as_ref().map(|reel| reel.rig.summary()),
            ghost: self.engine.ghost.as_ref().map(|reel| reel.rig.summary()),
            channels: self.engine.channels_name.clone(),
            retarget_scale: self.retarget_scale(),
            contacts: limbs.map(contacts).collect(),
            floor_velocity_mps: self.player().contacts().floor_velocity_mps().into(),
            props: self
                .props()
                .iter()
                .map(|&Capsule { ends: [from, to], radius_m }| PropSummary {
                    from: from.into(),
                    to: to.into(),
                    radius_m,
                })
                .collect(),
            correctors: self.player().correctors().collect(),
            settings: self.setup().settings(),
            telemetry: self.player().telemetry().map(|(channel, _)| channel.clone()).collect(),
            warnings: self.warnings.clone(),
        }
    }
}
