//! Where the three figures stand on screen. None of it changes a pose.

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Capsule, Part, Pose, Role, math::horizontal};

use crate::Review;

const SIDE_OFFSET_M: f64 = 1.5;

/// The measures of a review that a picture of it needs.
pub struct Framing {
    /// The character's height, or its length where that is more.
    pub size_m: f64,
    /// The source's nodes that make up its stick figure, in order.
    pub source_joints: Vec<usize>,
    /// The character's nodes that a reviewer can select, in order.
    pub joints: Vec<usize>,
    /// From the anchor to the middle of the figure, on frame 0.
    to_centre: DVec3,
    hips: Option<usize>,
    source_scale: f64,
    origin: DVec3,
}

impl Framing {
    /// `parts` are the review's own.
    pub fn new(review: &Review, parts: &[Part]) -> Self {
        let model = stillpoint_motion::Model {
            parts: parts.to_vec(),
            ..review.played().source.model.clone()
        };
        let pose = review.body().map_or(&review.player().layers().ghost, |body| body.t_pose());
        let (low, high) = model.bounds(pose);
        let size_m = if review.body().is_some() { high.y } else { (high - low).max_element() };
        let mut framing = Self {
            size_m: if size_m.is_normal() && size_m > 0.0 { size_m } else { 1.0 },
            source_joints: review.take.figure_joints(),
            joints: review.played().figure_joints(),
            to_centre: DVec3::ZERO,
            hips: review.body().and_then(|body| body.roles().get(Role::Hips)),
            source_scale: review.retarget_scale(),
            origin: review.setup().actor().placement.origin(),
        };
        let offset = low.midpoint(high) - framing.anchor(pose);
        framing.to_centre =
            if framing.hips.is_some() { DVec3::Y * 0.52 * framing.size_m } else { offset };
        framing
    }

    /// A point that travels with the figure: under a humanoid, and off the floor only in a climb.
    fn anchor(&self, pose: &Pose) -> DVec3 {
        match self.hips.map(|hips| pose.position(hips)) {
            Some(hips) => hips.with_y((hips.y - 0.65 * self.size_m).max(0.0)),
            None => horizontal(
                self.joints.iter().map(|&node| pose.position(node)).sum::<DVec3>()
                    / self.joints.len() as f64,
            ),
        }
    }

    /// What a following camera looks at.
    pub fn centre(&self, ghost: &Pose) -> DVec3 {
        self.anchor(ghost) + self.to_centre
    }

    /// 1.5 m, or more for a character too large for that.
    pub fn side_offset_m(&self) -> f64 {
        SIDE_OFFSET_M.max(self.size_m * if self.hips.is_some() { 0.75 } else { 1.1 })
    }

    /// How far off a camera must be to take in all three figures.
    pub fn distance_m(&self) -> f64 {
        2.35 * (self.side_offset_m() + 0.45 * self.size_m)
    }

    /// To the viewer's `right`, so that no orbit hides one figure behind another.
    pub fn shown_from_ghost(&self, right: DVec3) -> DAffine3 {
        DAffine3::from_translation(right * self.side_offset_m())
    }

    /// A copy of each prop for the solved figure, and for the source and the ghost where they are shown.
    pub fn shown_props(
        &self,
        props: &[Capsule],
        right: DVec3,
        source: bool,
        ghost: bool,
    ) -> Vec<Capsule> {
        let sides =
            [(0.0, true), (-1.0, source), (1.0, ghost)].into_iter().filter(|&(_, shown)| shown);
        sides
            .flat_map(|(side, _)| {
                props.iter().map(move |prop| prop.moved(right * side * self.side_offset_m()))
            })
            .collect()
    }

    /// To the viewer's left, and at the character's scale so that it keeps pace without sliding.
    pub fn shown_from_source(&self, right: DVec3) -> DAffine3 {
        let shift = self.origin * (1.0 - self.source_scale) - right * self.side_offset_m();
        DAffine3::from_translation(shift) * DAffine3::from_scale(DVec3::splat(self.source_scale))
    }
}

impl crate::cast::Rig {
    /// No roots on the floor, controls or meshes.
    pub(crate) fn figure_joints(&self) -> Vec<usize> {
        let model = &self.source.model;
        let skins = model.parts.iter().filter_map(|part| part.skin.as_deref());
        let skinned: Vec<usize> =
            skins.flat_map(|skin| skin.joints.iter().map(|&(node, _)| node)).collect();
        let hips = self.roles.get(Role::Hips);
        let in_body = |node| hips.is_none_or(|hips| model.skeleton.is_within(node, hips));
        let is_joint = |&node: &usize| {
            self.roles.role_of(node).is_some()
                || in_body(node) && (skinned.is_empty() || skinned.contains(&node))
        };
        (0..model.skeleton.nodes().len()).filter(is_joint).collect()
    }
}
