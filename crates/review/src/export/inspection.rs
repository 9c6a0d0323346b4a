use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Capsule, ClipId, Limb, Role, Side, UpAxis};
use stillpoint_solver::Channel;

use stillpoint_solver::Repair;

use crate::{
    document::{
        Frame, Setting,
        setup::{ActorSetup, ModelRef, RetargetMethod, TakeKind},
    },
    session::{Actor, LoadedRig, OtherReading, Session, Stage},
};

/// What a review holds, and what was guessed about it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Inspection {
    /// The take's file.
    #[serde(flatten)]
    pub take: RigSummary,
    pub clips: Vec<ClipSummary>,
    /// The index of the clip that plays.
    pub clip: Option<usize>,
    /// Whether any clip, as it is played, has cubic rotation keys in opposite hemispheres.
    pub whips: bool,
    pub fps: f64,
    /// How many the clock has.
    pub frames: Frame,
    /// 0, unless the review continues a checkpoint past its end.
    pub first_frame: Frame,
    /// The id of the one that all else here is of.
    pub actor: String,
    pub actors: Vec<ActorSummary>,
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
    /// Those that stand still.
    pub props: Vec<PropSummary>,
    pub settings: Vec<Setting>,
    /// Those that run, in order.
    pub correctors: Vec<&'static str>,
    pub telemetry: Vec<Channel>,
    pub warnings: Vec<String>,
}

/// All that `inspect` prints.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    #[serde(flatten)]
    pub inspection: Inspection,
    /// How the take reaches the character, where it has one.
    pub retarget: Option<RetargetMethod>,
    pub other_readings: Vec<OtherReading>,
    /// Those of the setup, on the frames of this review.
    pub repairs: Vec<Repair>,
    /// Where the take is a solver module.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<ModuleSummary>,
    /// The file of each recorded pass, in the order of `correctors`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<String>,
    /// Where the take's file is one of arrays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrays: Option<ArraysSummary>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ArraysSummary {
    /// Such as "positions of SMPL's 22 joints".
    pub read_as: String,
    /// Whether the file states its rate.
    pub has_rate: bool,
    /// Whether a body model could give it other joints.
    pub takes_body_model: bool,
    /// The name of the one that does.
    pub body_model: Option<String>,
    /// Where the file labels its foot contacts: the share of those labels that `contacts` agrees with.
    pub contact_agreement: Option<f64>,
}

impl ArraysSummary {
    fn of(session: &Session) -> Option<Self> {
        let (setup, actor) = (session.setup(), session.actor());
        let source = actor.take.source.model.array_source()?;
        let labels = actor.clip_index.and_then(|clip| source.foot_contacts[clip].as_ref());
        let agreement = |labels: &Vec<[bool; 2]>| {
            let agreeing = |(foot, side): (usize, Side)| {
                let contacts = session.player().contacts().of(Limb::Leg, side);
                let agrees = |&(key, label): &(u64, &[bool; 2])| {
                    let frame = actor.clip_rate().convert(key, session.rate).round() as u64;
                    let next = contacts.get(contacts.partition_point(|own| own.end < frame));
                    next.is_some_and(|own| own.start <= frame) == label[foot]
                };
                (0..).zip(labels).filter(agrees).count()
            };
            Side::BOTH.into_iter().enumerate().map(agreeing).sum::<usize>() as f64
                / (2 * labels.len()) as f64
        };
        let body = setup.actor().body_model.as_ref();
        Some(Self {
            read_as: source.words.clone(),
            has_rate: source.has_rate,
            takes_body_model: source.is_smpl,
            body_model: body.map(|own| setup.name_of(ModelRef::Input(own.input)).into()),
            // A tree or a playback has a clock of its own.
            contact_agreement: labels
                .filter(|_| session.player().progress().is_none())
                .map(agreement),
        })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModuleSummary {
    /// In the order that they run.
    pub stages: Vec<Stage>,
    /// How many of the first channels of the telemetry are its own.
    pub channels: usize,
    /// By their keys, of those parameters that take only whole steps.
    pub steps: BTreeMap<String, f64>,
    /// The path of the file whose mesh is drawn.
    pub character: Option<String>,
    /// Why its run ended early, if it did.
    pub stop: Option<String>,
}

impl Overview {
    pub(crate) fn of(session: &Session) -> Self {
        Self {
            inspection: inspect(session),
            retarget: session.setup().actor().retarget,
            module: session.actor().module.as_ref().map(|module| ModuleSummary {
                stages: module.stages.clone(),
                channels: session.player().stack().log_len(),
                steps: module
                    .params
                    .iter()
                    .filter_map(|own| Some((format!("params.{}", own.name), own.step?)))
                    .collect(),
                character: module.character.clone(),
                stop: module.stop.clone(),
            }),
            passes: session
                .actor()
                .recordings
                .passes
                .iter()
                .map(|(_, own)| own.rig.source.name.clone())
                .collect(),
            arrays: ArraysSummary::of(session),
            other_readings: session.actor().other_readings(),
            repairs: session
                .setup()
                .actor()
                .take
                .repairs
                .iter()
                .map(|own| own.at_rate(session.rate))
                .collect(),
        }
    }
}

/// In metres, in the world of the solved pose.
#[derive(Debug, Serialize, JsonSchema)]
pub struct PropSummary {
    /// Its place in the setup.
    pub index: usize,
    pub from: [f64; 3],
    pub to: [f64; 3],
    pub radius_m: f64,
}

impl PropSummary {
    fn new(index: usize, Capsule { ends: [from, to], radius_m }: Capsule) -> Self {
        Self { index, from: from.into(), to: to.into(), radius_m }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ActorSummary {
    pub id: String,
    /// The name of its file.
    pub take: String,
    /// The clip's name or id, or `tree`.
    pub plays: String,
    pub character: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ClipSummary {
    pub index: usize,
    pub name: Option<String>,
    /// In seconds.
    pub duration: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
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

impl LoadedRig {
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

pub(super) fn carried_props(session: &Session) -> Vec<PropSummary> {
    let solved = &session.player().layers().solved;
    session
        .actor()
        .carried
        .iter()
        .map(|prop| PropSummary::new(prop.index, prop.place(solved)))
        .collect()
}

fn actor_summaries(session: &Session) -> Vec<ActorSummary> {
    let summary = |(actor, asked): (&Actor, &ActorSetup)| ActorSummary {
        id: asked.id.clone(),
        take: actor.take.source.name.clone(),
        plays: match (asked.take.kind, actor.clip_index) {
            (TakeKind::Tree, _) => "tree".into(),
            (_, Some(index)) => actor.clip.name.clone().unwrap_or(ClipId(index).to_string()),
            (_, None) => "rest pose".into(),
        },
        character: actor.character.as_ref().map(|rig| rig.source.name.clone()),
    };
    session.actors.iter().zip(&session.setup().actors).map(summary).collect()
}

pub(crate) fn inspect(session: &Session) -> Inspection {
    let clips = session.actor().clips.edited.iter().enumerate();
    let first_frame = session.player().first_frame();
    let contacts = |(limb, side): (Limb, Side)| {
        let contacts = session.player().contacts().of(limb, side).iter();
        (
            limb.roles(side)[2],
            contacts.map(|contact| [contact.start, contact.end].map(Frame)).collect(),
        )
    };
    let can_touch = |&(limb, _): &(Limb, Side)| {
        first_frame == 0
            && session.body().is_some()
            && (limb == Limb::Leg || !session.props().is_empty())
    };
    let limbs = Limb::EACH.into_iter().filter(can_touch);
    Inspection {
        take: session.actor().take.summary(),
        clips: clips
            .map(|(index, clip)| ClipSummary {
                index,
                name: clip.name.clone(),
                duration: clip.duration_s(),
            })
            .collect(),
        clip: session.clip_index(),
        whips: session.actor().clips.edited.iter().any(|clip| clip.whips().next().is_some()),
        fps: session.rate.fps(),
        frames: Frame(session.player().last_frame() - first_frame + 1),
        first_frame: Frame(first_frame),
        actor: session.setup().actor_id().into(),
        actors: actor_summaries(session),
        character: session
            .setup()
            .actor()
            .character
            .as_ref()
            .and(session.character())
            .map(LoadedRig::summary),
        against: session.actor().recordings.output().map(|recording| recording.rig.summary()),
        ghost: session.actor().recordings.ghost.as_ref().map(|recording| recording.rig.summary()),
        channels: session.actor().recordings.channels_name.clone(),
        retarget_scale: session.retarget_scale(),
        contacts: limbs.map(contacts).collect(),
        floor_velocity_mps: session.player().contacts().floor_velocity_mps(0).into(),
        props: (session.actor().prop_indices.iter().zip(session.props()))
            .map(|(&index, &prop)| PropSummary::new(index, prop))
            .collect(),
        correctors: session.player().correctors().collect(),
        settings: (session.actor().module.iter().flat_map(|own| own.settings()))
            .chain(session.setup().settings())
            .collect(),
        telemetry: session.player().telemetry().map(|(channel, _)| channel.clone()).collect(),
        warnings: session.warnings.clone(),
    }
}
