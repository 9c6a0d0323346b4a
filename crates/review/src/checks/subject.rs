//! One layer's figure, as the checks see it.

use glam::{DVec3, dvec3};
use stillpoint_motion::{Body, Capsule, Hull, Limb, Pose, Rate, Role, Side};

use super::{Joint, Layer};
use crate::{Review, cast::Rig};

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

pub(crate) struct Subject<'a> {
    pub(super) review: &'a Review,
    pub(crate) layer: Layer,
    pub(super) rig: &'a Rig,
    /// 1 for an adult.
    pub(crate) size: f64,
    pub(super) rate: Rate,
    /// After a reference pose, where the take starts with one.
    pub(crate) first_frame: u64,
    /// The first is the root.
    pub(super) markers: Vec<Marker>,
    pub(super) hull: Option<Hull>,
    pub(super) props: Vec<Capsule>,
    /// The character's legs over this figure's.
    scale: f64,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(review: &'a Review, layer: Layer) -> Self {
        let is_source = layer == Layer::Source && review.character().is_some();
        let (rig, scale) = if is_source {
            (&review.own().take, review.retarget_scale())
        } else {
            (review.played(), 1.0)
        };
        let origin = review.setup().actor().placement.origin();
        let unscaled = |prop: &Capsule| Capsule {
            ends: prop.ends.map(|end| origin + (end - origin) / scale),
            ..*prop
        };
        let own_hull = |body| Hull::fit(body, &rig.source.model.parts);
        let size = size_of(rig);
        Self {
            review,
            layer,
            rig,
            size,
            rate: review.rate,
            first_frame: first_true_frame(review)
                .max(review.own().engine.first_frame(review.rate))
                .min(review.last_frame()),
            markers: markers_of(rig, size),
            hull: if is_source { rig.body.as_ref().map(own_hull) } else { review.hull().cloned() },
            props: review.props().iter().map(unscaled).collect(),
            scale,
        }
    }

    pub(super) fn body(&self) -> Result<(&Body, &Hull), &'static str> {
        self.rig.body.as_ref().zip(self.hull.as_ref()).ok_or("the rig is no humanoid")
    }

    pub(super) fn floor_velocity_mps(&self, frame: u64) -> DVec3 {
        self.review.player().contacts().floor_velocity_mps(frame) / self.scale
    }

    /// At least one.
    pub(super) fn frames_in(&self, duration_s: f64) -> usize {
        self.rate.frames_in(duration_s).max(1) as usize
    }

    /// The steps, in frames, at which a fault of one frame may show: the solver's own, the file's
    /// keys, and the thirtieth of a second that the eye sees as one instant.
    pub(super) fn strides(&self) -> Vec<usize> {
        let mut strides = vec![1, key_stride(self.review), self.frames_in(1.0 / 30.0)];
        strides.sort_unstable();
        strides.dedup();
        strides
    }

    pub(super) fn is_in_contact(&self, limb: Limb, side: Side, frame: u64) -> bool {
        let contacts = self.review.player().contacts().of(limb, side);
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

/// Frames from one of the file's keys to the next, where it is keyed evenly.
fn key_stride(review: &Review) -> usize {
    let stride = review.own().clip.key_rate().map_or(1.0, |keys| keys.convert(1, review.rate));
    (stride - 0.01).ceil().clamp(1.0, 1000.0) as usize
}

fn size_of(rig: &Rig) -> f64 {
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

fn markers_of(rig: &Rig, size: f64) -> Vec<Marker> {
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

/// Converters often put a T-pose on the first key, which is no part of the motion.
pub(super) fn first_true_frame(review: &Review) -> u64 {
    let (stride, Some(body)) = (key_stride(review) as u64, &review.own().take.body) else {
        return 0;
    };
    if review.last_frame() < 4 * stride {
        return 0;
    }
    let [first, second, third] = [0, 1, 2].map(|key| review.player().source_at(key * stride));
    let mean_move = |from: &Pose, to: &Pose| {
        let moves = from.positions().zip(to.positions()).map(|(from, to)| from.distance(to));
        moves.sum::<f64>() / from.locals().len() as f64
    };
    let jump_m = mean_move(&first, &second);
    let is_apart = jump_m > 0.08 * body.size() && jump_m > 4.0 * mean_move(&second, &third);
    if is_apart { stride } else { 0 }
}
