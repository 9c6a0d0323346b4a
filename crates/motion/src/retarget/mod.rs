//! Carries poses from one rig to another.

mod by_name;
mod by_role;
mod handstand;
mod root;
mod spacing;
mod twins;

use glam::DVec3;

use self::{by_name::ByName, by_role::ByRole, spacing::Spacing};
use crate::{Body, Flesh, Model, Pose, Space};

/// A model, with what is known of its space and its body.
#[derive(Clone, Copy)]
pub struct Rigged<'a> {
    pub model: &'a Model,
    pub space: Space,
    /// Only for a humanoid.
    pub body: Option<&'a Body>,
}

#[derive(Clone, Debug)]
enum Way {
    ByRole(Box<ByRole>),
    ByName(ByName),
}

/// Carries poses from one rig to another.
#[derive(Clone, Debug)]
pub struct Retarget(Way);

impl Retarget {
    /// From one humanoid to another, role by role. The rest poses and the joints' own axes need not agree.
    pub fn new(source: &Body, target: &Body) -> Self {
        Self(Way::ByRole(Box::new(ByRole::new(source, target))))
    }

    /// As [`Self::new`], and the arms of a much bulkier target are held away from its trunk and its head.
    #[doc(hidden)]
    pub fn spaced(source: (&Body, &Flesh), target: (&Body, &Flesh)) -> Self {
        let mut way = ByRole::new(source.0, target.0);
        way.spacing = Spacing::new(source, target).unwrap_or_default();
        Self(Way::ByRole(Box::new(way)))
    }

    /// Gives each joint the local transform of its namesake. None where no joint has one.
    #[doc(hidden)]
    pub fn by_name(source: Rigged, target: Rigged) -> Option<Self> {
        ByName::new(source, target).map(Way::ByName).map(Self)
    }

    /// Whether it goes by names, between two copies of one skeleton.
    #[doc(hidden)]
    pub fn is_within_one_skeleton(&self) -> bool {
        matches!(&self.0, Way::ByName(way) if way.is_one_skeleton)
    }

    /// Whether it goes by names, and most of the joints that move have namesakes.
    #[doc(hidden)]
    pub fn carries_most_joints(&self) -> bool {
        matches!(&self.0, Way::ByName(way) if way.carries_most)
    }

    /// The target's size over the source's, by which travel is scaled.
    pub fn scale(&self) -> f64 {
        match &self.0 {
            Way::ByRole(way) => way.scale,
            Way::ByName(way) => way.scale,
        }
    }

    /// The source's nodes that turn those in the focus of `target`.
    pub fn sources_for(&self, target: &Pose) -> impl Iterator<Item = usize> {
        let driven = match &self.0 {
            Way::ByRole(way) => way.driven(),
            Way::ByName(way) => way.driven(),
        };
        driven.into_iter().filter(|(node, _)| target.is_in_focus(*node)).map(|(_, twin)| twin)
    }

    /// The target's nodes that others are placed by without hanging from them, and so must be in focus.
    #[doc(hidden)]
    pub fn bearers(&self) -> Vec<usize> {
        match &self.0 {
            Way::ByRole(way) => way.loose.iter().map(|joint| joint.bearer).collect(),
            Way::ByName(_) => Vec::new(),
        }
    }

    /// Poses `target`, which must hold its rest pose, like `source`. Travel scales about `origin`.
    pub fn apply(&self, source: &Pose, origin: DVec3, target: &mut Pose) {
        match &self.0 {
            Way::ByRole(way) => way.apply(source, origin, target),
            Way::ByName(way) => way.apply(source, origin, target),
        }
    }
}
