//! One layer's figure, as the checks see it.

use glam::DVec3;
use stillpoint_mesh::Surface;
use stillpoint_motion::{Body, Capsule, Flesh, Hull, Limb, Pose, Rate, Role, Side};
use stillpoint_solver::{Contacts, Player, Repair, Repairing};

use super::{
    Reading,
    figure::{Figure, MORPH_M},
};
use crate::{
    document::{Joint, Layer, Limits},
    session::{Carried, LoadedRig, Making, Module, Session},
};

const ADULT_HEIGHT_M: f64 = 1.75;

/// A character's meshes, which are welded only for a check that asks.
pub(super) trait Skin {
    fn welded(&self) -> &Surface;
}

impl Skin for Session {
    fn welded(&self) -> &Surface {
        self.surface()
    }
}

/// All that a check knows beside the frames.
pub(crate) struct Subject<'a> {
    pub(crate) layer: Layer,
    pub(super) rig: &'a LoadedRig,
    /// 1 for an adult.
    pub(crate) size: f64,
    pub(super) rate: Rate,
    /// After a reference pose, where the take starts with one.
    pub(crate) first_frame: u64,
    pub(super) figure: Figure,
    take: &'a LoadedRig,
    /// The rig that it copies, where the take is retargeted to it.
    pub(super) original: Option<&'a LoadedRig>,
    pub(crate) making: Making,
    pub(super) props: Vec<Capsule>,
    /// The props that its joints carry.
    pub(super) carried: &'a [Carried],
    pub(super) contacts: &'a Contacts,
    /// What the correctors follow in place of the ghost.
    pub(super) repairing: Option<Repairing>,
    /// Whether any pass but the repairs has had a part in it.
    pub(super) is_corrected: bool,
    /// The source of a retarget has none.
    pub(super) skin: Option<&'a dyn Skin>,
    pub(super) limits: &'a Limits,
    pub(super) last_frame: u64,
    /// Whether a tree or playback settings play it, seams and all.
    pub(super) is_played_through: bool,
    /// The height of the floor in the take's file.
    pub(super) take_floor_m: f64,
    /// Frames from one of the file's keys to the next.
    pub(super) key_stride: usize,
    /// The module that moves this very rig, if one does.
    pub(super) module: Option<&'a Module>,
    /// The character's legs over this figure's.
    scale: f64,
}

impl<'a> Subject<'a> {
    pub(super) const NO_PROPS: &'static str = "the setup has no props";
    const NO_HUMANOID: &'static str = "the rig is no humanoid";

    pub(crate) fn new(session: &'a Session, layer: Layer) -> Self {
        let is_source = layer == Layer::Source && session.character().is_some();
        let (rig, scale) = if is_source {
            (&session.actor().take, session.retarget_scale())
        } else {
            (session.played(), 1.0)
        };
        let origin = session.setup().actor().placement.origin();
        let unscaled = |prop: &Capsule| Capsule {
            ends: prop.ends.map(|end| origin + (end - origin) / scale),
            ..*prop
        };
        let size = size_of(rig);
        let module = session.actor().module.as_ref().filter(|_| session.character().is_none());
        Self {
            layer,
            rig,
            size,
            rate: session.rate,
            first_frame: session
                .first_true_frame()
                .max(session.actor().recordings.first_frame(session.rate))
                .min(session.last_frame()),
            figure: module
                .iter()
                .fold(Figure::of(rig, size), |own, module| own.with_extras(rig, module, size)),
            take: &session.actor().take,
            original: session.character().filter(|_| !is_source).map(|_| &session.actor().take),
            making: session.making(),
            props: session.props().iter().map(unscaled).collect(),
            carried: if is_source { &[] } else { &session.actor().carried },
            contacts: session.player().contacts(),
            repairing: session.player().stack().repairing().cloned(),
            is_corrected: layer == Layer::Solved && has_correctors(session.player()),
            skin: (!is_source).then_some(session),
            limits: &session.setup().checks,
            last_frame: session.last_frame(),
            is_played_through: session.player().take().run().is_some(),
            take_floor_m: session.actor().take.space.floor_m,
            key_stride: session.key_stride(),
            module,
            scale,
        }
    }

    /// The solved layer of another `player` of the session's take, whose contacts are `contacts`.
    pub(crate) fn played_by(session: &'a Session, player: &Player, contacts: &'a Contacts) -> Self {
        let (repairing, is_corrected) =
            (player.stack().repairing().cloned(), has_correctors(player));
        Self { contacts, repairing, is_corrected, ..Self::new(session, Layer::Solved) }
    }

    /// As [`Reading::in_words`]. A module's author knows its joints and morphs by their names.
    pub(crate) fn words_for(&self, reading: &Reading) -> String {
        let name = |node: usize| {
            let own = self.rig.source.model.skeleton.nodes()[node].name.as_deref();
            own.map_or(Joint::Node(node).in_words(), |own| {
                own.replace(|letter: char| letter.is_control() || letter == ',', " ")
            })
        };
        let Some(module) = self.module else { return reading.in_words() };
        match reading.joint {
            Joint::Role(_) => reading.in_words(),
            Joint::Node(node) => reading.in_words_of(&name(node)),
            Joint::Morph(node, target) => {
                let morph =
                    module.moving_morphs.iter().find(|own| (own.0, own.1) == (node, target));
                let morph = morph.map_or("", |own| &own.2).escape_debug();
                reading.in_words_of_morph(
                    &format!("morph {morph} of {}", name(node)),
                    MORPH_M * self.size,
                )
            }
        }
    }

    /// From `part` to the surface of the nearest prop that stands still; below 0 inside it.
    pub(super) fn gap_to_props_m(&self, part: &Capsule) -> f64 {
        self.props.iter().map(|prop| part.distance_to(prop)).fold(f64::MAX, f64::min)
    }

    pub(super) fn body(&self) -> Result<(&Body, &Hull), &'static str> {
        self.rig.physique.as_deref().map(|own| (own.body(), own.hull())).ok_or(Self::NO_HUMANOID)
    }

    pub(super) fn flesh(&self) -> Result<&'a Flesh, &'static str> {
        self.rig.flesh().ok_or(Self::NO_HUMANOID)
    }

    pub(super) fn floor_velocity_mps(&self, frame: u64) -> DVec3 {
        self.contacts.floor_velocity_mps(frame) / self.scale
    }

    /// At least one.
    pub(super) fn frames_in(&self, duration_s: f64) -> usize {
        self.rate.frames_in(duration_s).max(1) as usize
    }

    /// The frames in a thirtieth of a second, which the eye sees as one instant, or in a slower file's key.
    pub(super) fn instant(&self) -> usize {
        self.frames_in(1.0 / 30.0).max(self.key_stride)
    }

    /// The steps, in frames, at which a fault of one frame may show: the solver's own, the file's
    /// keys, and an instant.
    pub(super) fn strides(&self) -> Vec<usize> {
        let mut strides = vec![1, self.key_stride, self.instant()];
        strides.dedup();
        strides
    }

    /// Whether `joint` is of a leg that the solver may pin, and so move on while the take stops or jumps.
    pub(super) fn may_be_pinned(&self, joint: Joint) -> bool {
        self.is_corrected && matches!(joint.limb(), Some((Limb::Leg, _)))
    }

    /// Whether the take's file has motion, but never turns the joint in `role`.
    pub(super) fn is_rigid_in_take(&self, role: Role) -> bool {
        let (clips, node) = (&self.take.source.model.clips, self.take.roles.get(role));
        let turns = |node| clips.iter().any(|clip| clip.turns(node));
        self.module.is_none() && !clips.is_empty() && !node.is_some_and(turns)
    }

    pub(super) fn is_in_contact(&self, limb: Limb, side: Side, frame: u64) -> bool {
        let contacts = self.contacts.of(limb, side);
        let next = contacts.get(contacts.partition_point(|contact| contact.end < frame));
        next.is_some_and(|contact| contact.start <= frame)
    }
}

fn has_correctors(player: &Player) -> bool {
    player.correctors().any(|pass| pass != Repair::PASS)
}

fn size_of(rig: &LoadedRig) -> f64 {
    let size = match &rig.body {
        Some(body) => body.bulk(),
        None => {
            let model = &rig.source.model;
            let (low, high) =
                model.bounds(&Pose::rest(&model.skeleton, rig.space.world_from_model()));
            (high - low).max_element() / ADULT_HEIGHT_M
        }
    };
    if size.is_normal() { size } else { 1.0 }
}
