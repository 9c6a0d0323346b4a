use glam::{DQuat, DVec3};

use crate::{
    Body, Node, Pose, Role, Skeleton, Transform, humanoid::names::Name, math::snap_to_axes,
};

/// The bone on the floor under a character, whose travel an engine reads as root motion.
#[derive(Clone, Debug)]
pub(super) struct Root {
    pub(super) node: usize,
    pub(super) twin: usize,
    /// The twin's rotation at rest, in its file's axes.
    twin_rest: DQuat,
}

impl Node {
    #[doc(hidden)]
    pub fn is_named_as_root(&self) -> bool {
        Name::of(self).is(&["root", "reference", "motion", "trajectory", "master"])
    }
}

impl Skeleton {
    /// For a root bone that is to be added. No node has it yet.
    #[doc(hidden)]
    pub fn name_for_root(&self) -> String {
        let mut name = String::from("root");
        while self
            .nodes()
            .iter()
            .flat_map(|node| &node.name)
            .any(|own| own.eq_ignore_ascii_case(&name))
        {
            name += "_motion";
        }
        name
    }
}

/// The nodes above the hips that rest on the file's zero, the nearest first.
fn under_hips(body: &Body) -> (Pose, Vec<usize>) {
    let t_pose = body.t_pose();
    let (skeleton, hips) = (t_pose.skeleton(), body.roles().core(Role::Hips));
    let rest = Pose::rest(skeleton, Transform::IDENTITY);
    let height_m =
        |node| t_pose.world_from_model().0.transform_vector3(rest.position(node)).y.abs();
    let is_low = |&node: &usize| height_m(node) < 0.05 * body.leg_length_m();
    let nodes = skeleton.lineage(hips).skip(1).filter(is_low).collect();
    (rest, nodes)
}

impl Root {
    /// Any such node of the source will do, since some tools move the armature itself.
    pub(super) fn new(source: &Body, target: &Body) -> Option<Self> {
        let (rest, twins) = under_hips(source);
        let twin = *twins.first()?;
        let nodes = target.t_pose().skeleton().nodes();
        let node = under_hips(target).1.into_iter().find(|&node| nodes[node].is_named_as_root())?;
        // Its rest may be a frame from the middle of a turn.
        Some(Self { node, twin, twin_rest: snap_to_axes(rest.rotation(twin), 45.0) })
    }

    /// `target` holds its rest pose, and is left to be placed.
    pub(super) fn aim(&self, source: &Pose, origin: DVec3, scale: f64, target: &mut Pose) {
        let (world_from_model, rotation) = source.world_from_model();
        let turn = source.rotation(self.twin) * (rotation * self.twin_rest).conjugate();
        let travel = source.position(self.twin) - origin.with_y(world_from_model.translation.y);
        let start = origin.with_y(target.position(self.node).y);
        target.aim(self.node, start + travel * scale, turn * target.rotation(self.node));
    }
}
