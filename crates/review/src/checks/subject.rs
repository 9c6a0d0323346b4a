//! One layer's figure, as the checks see it.

use glam::{DVec3, dvec3};
use stillpoint_mesh::Surface;
use stillpoint_motion::{Body, Capsule, Hull, Limb, Pose, Rate, Role, Side, Sorting};
use stillpoint_solver::Contacts;

use crate::{
    document::{Joint, Layer, Limits},
    session::{Carried, LoadedRig, Session},
};

const ADULT_HEIGHT_M: f64 = 1.75;

/// A point that rides on a joint. Between them, a figure's markers show every turn of its bones.
pub(super) struct Marker {
    node: usize,
    /// Along the joint's own axes.
    offset_m: DVec3,
    /// The joint whose turning moves it.
    pub(super) mover: Joint,
    /// For a knee or an elbow: that joint, and the index of the marker at the limb's end.
    hinge: Option<(Joint, usize)>,
}

impl Marker {
    pub(super) fn position(&self, pose: &Pose) -> DVec3 {
        pose.point_on(self.node, self.offset_m)
    }
}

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
    /// The first is the root.
    pub(super) markers: Vec<Marker>,
    pub(super) hull: Option<Hull>,
    pub(super) props: Vec<Capsule>,
    /// The props that its joints carry.
    pub(super) carried: &'a [Carried],
    pub(super) contacts: &'a Contacts,
    /// The source of a retarget has none.
    pub(super) skin: Option<&'a dyn Skin>,
    pub(super) limits: &'a Limits,
    pub(super) last_frame: u64,
    /// Whether a tree or playback settings play it, seams and all.
    pub(super) is_played_through: bool,
    /// The height of the floor in the take's file.
    pub(super) take_floor_m: f64,
    /// Frames from one of the file's keys to the next.
    key_stride: usize,
    /// The character's legs over this figure's.
    scale: f64,
}

impl<'a> Subject<'a> {
    pub(super) const NO_PROPS: &'static str = "the setup has no props";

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
        let own_hull = |body| Hull::fit(body, &rig.source.model.parts);
        let size = size_of(rig);
        Self {
            layer,
            rig,
            size,
            rate: session.rate,
            first_frame: session
                .first_true_frame()
                .max(session.actor().recordings.first_frame(session.rate))
                .min(session.last_frame()),
            markers: markers_of(rig, size),
            hull: if is_source { rig.body.as_ref().map(own_hull) } else { session.hull().cloned() },
            props: session.props().iter().map(unscaled).collect(),
            carried: if is_source { &[] } else { &session.actor().carried },
            contacts: session.player().contacts(),
            skin: (!is_source).then_some(session),
            limits: &session.setup().checks,
            last_frame: session.last_frame(),
            is_played_through: session.player().take().run().is_some(),
            take_floor_m: session.actor().take.space.floor_m,
            key_stride: session.key_stride(),
            scale,
        }
    }

    /// From `part` to the surface of the nearest prop that stands still; below 0 inside it.
    pub(super) fn gap_to_props_m(&self, part: &Capsule) -> f64 {
        self.props.iter().map(|prop| part.distance_to(prop)).fold(f64::MAX, f64::min)
    }

    pub(super) fn body(&self) -> Result<(&Body, &Hull), &'static str> {
        self.rig.body.as_ref().zip(self.hull.as_ref()).ok_or("the rig is no humanoid")
    }

    pub(super) fn floor_velocity_mps(&self, frame: u64) -> DVec3 {
        self.contacts.floor_velocity_mps(frame) / self.scale
    }

    /// At least one.
    pub(super) fn frames_in(&self, duration_s: f64) -> usize {
        self.rate.frames_in(duration_s).max(1) as usize
    }

    /// The steps, in frames, at which a fault of one frame may show: the solver's own, the file's
    /// keys, and the thirtieth of a second that the eye sees as one instant.
    pub(super) fn strides(&self) -> Vec<usize> {
        let mut strides = vec![1, self.key_stride, self.frames_in(1.0 / 30.0)];
        strides.order_by(Ord::cmp);
        strides.dedup();
        strides
    }

    pub(super) fn is_in_contact(&self, limb: Limb, side: Side, frame: u64) -> bool {
        let contacts = self.contacts.of(limb, side);
        let next = contacts.get(contacts.partition_point(|contact| contact.end < frame));
        next.is_some_and(|contact| contact.start <= frame)
    }

    /// The joint to name for a marker that is off by `amounts`, which has an entry for each marker.
    pub(super) fn culprit(&self, marker: usize, amounts: &[f64]) -> Joint {
        match self.markers[marker].hinge {
            // A knee that moves between a steady hip and ankle is the knee's own doing.
            Some((hinge, end)) if amounts[end] < 0.4 * amounts[marker] => hinge,
            _ => self.markers[marker].mover,
        }
    }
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

fn markers_of(rig: &LoadedRig, size: f64) -> Vec<Marker> {
    let marker = |node, offset_m, mover| Marker { node, offset_m, mover, hinge: None };
    let Some(body) = &rig.body else {
        let axes = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|axis| axis * 0.15 * size);
        let of_node = |node| axes.map(|offset_m| marker(node, offset_m, Joint::Node(node)));
        return rig.figure_joints().into_iter().flat_map(of_node).collect();
    };
    let roles = body.roles();
    let placed: Vec<(Role, usize)> = roles.iter().filter(|(role, _)| role.is_major()).collect();
    let at_joint = |&(role, node): &(Role, usize)| {
        let mover = roles.parent_of(role).map_or(role, |(parent, _)| parent);
        let limb =
            Limb::EACH.map(|(limb, side)| limb.roles(side)).into_iter().find(|l| l[1] == role);
        let end = limb.and_then(|limb| placed.iter().position(|&(role, _)| role == limb[2]));
        Marker {
            hinge: end.map(|end| (role.into(), end)),
            ..marker(node, DVec3::ZERO, mover.into())
        }
    };
    // Turning these moves no other joint, or none by much.
    let middle = [
        (Role::Hips, dvec3(0.0, 0.0, 0.15)),
        (Role::Hips, dvec3(0.0, 0.15, 0.0)),
        (Role::Head, dvec3(0.0, 0.2, 0.0)),
        (Role::Head, dvec3(0.0, 0.05, 0.12)),
    ];
    let sides = Side::BOTH.into_iter().flat_map(|side| {
        [
            (side.of(Role::LeftHand), dvec3(0.12 * side.sign(), 0.0, 0.0)),
            (side.of(Role::LeftHand), dvec3(0.04 * side.sign(), 0.0, 0.05)),
            (side.of(Role::LeftFoot), dvec3(0.0, -0.05, 0.13)),
        ]
    });
    let tips = middle.into_iter().chain(sides).filter_map(|(role, offset)| {
        Some(marker(roles.get(role)?, body.joint_from_body(role) * offset * size, role.into()))
    });
    placed.iter().map(at_joint).chain(tips).collect()
}
