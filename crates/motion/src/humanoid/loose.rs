use glam::DVec3;

use super::Roles;
use crate::Pose;

/// A joint that does not hang from the one that bears it, as the feet of an IK set-up do not.
#[derive(Clone, Debug)]
pub(crate) struct Loose {
    node: usize,
    pub(crate) bearer: usize,
    /// In the bearer's space.
    place: DVec3,
}

impl Loose {
    /// Each after its bearer.
    pub(crate) fn all(roles: &Roles, pose: &Pose) -> Vec<Self> {
        let skeleton = pose.skeleton();
        let loose = |(role, node)| {
            let (_, bearer) = roles.parent_of(role)?;
            let place =
                pose.world_from_node(bearer).inverse().transform_point3(pose.position(node));
            let is_apart = !skeleton.is_within(node, bearer) && !skeleton.is_within(bearer, node);
            (is_apart && place.is_finite()).then_some(Self { node, bearer, place })
        };
        roles.iter().filter_map(loose).collect()
    }

    pub(crate) fn carry(&self, pose: &mut Pose) {
        pose.set_position(
            self.node,
            pose.world_from_node(self.bearer).transform_point3(self.place),
        );
    }
}
