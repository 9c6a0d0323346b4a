//! Moves a clip's travel and turn onto the root bone, or takes them out.

use glam::DAffine3;
use stillpoint_formats::Play;
use stillpoint_motion::{Pose, Rate};

use super::{
    armature::Armature,
    path,
    stance::{ROUNDING, Stance, angle_near, put},
};

/// A clip that starts this near to the root's rest was made there, and its root starts at rest. For an adult.
const AT_HOME_M: f64 = 0.2;
/// How far its hips may be turned then: far in a fighter's stance, but only by its sway in a walk.
const AT_HOME_DEG: [f64; 2] = [60.0, 10.0];
/// A clip that ends farther away than this is such a walk.
const WALKS_M: f64 = 1.0;

pub(super) struct Travel<'a> {
    armature: &'a Armature,
    /// On each frame, what takes the root from its rest to its place.
    moves: Vec<Stance>,
    /// The nodes that hang from the armature's stand, but for those that are to ride on it as they are.
    borne: Vec<usize>,
    is_in_place: bool,
}

impl<'a> Travel<'a> {
    /// A cycle has a `lap`.
    pub(super) fn of(
        play: &Play,
        armature: &'a Armature,
        rate: Rate,
        lap: Option<Stance>,
        is_in_place: bool,
    ) -> Self {
        let Armature { stand, home, size, hips: own_hips, .. } = armature;
        let skeleton = armature.rest.skeleton();
        let hangs = |node: &usize| {
            !stand.contains(node)
                && skeleton.parent(*node).is_none_or(|parent| stand.contains(&parent))
        };
        let hanging = Vec::from_iter((0..skeleton.nodes().len()).filter(hangs));
        let (mut hips, mut firsts, mut has_moved) =
            (Vec::new(), Vec::new(), vec![false; hanging.len()]);
        play(&mut |pose| {
            hips.push(armature.stance(pose));
            for (at, world) in hanging.iter().map(|&node| pose.world_from_node(node)).enumerate() {
                firsts.extend((hips.len() == 1).then_some(world));
                has_moved[at] |= !world.abs_diff_eq(firsts[at], ROUNDING);
            }
        });
        // A control that nothing drives cannot stay behind in a cycle, and must not drift in place.
        let keeps_all = lap.is_none() && !is_in_place;
        let bones_in = skeleton.counts_within(&armature.bones);
        let figure_in = skeleton.counts_within(&[&armature.figure[..], &[*own_hips]].concat());
        let is_borne = |&(node, has_moved): &(usize, bool)| match is_in_place {
            true => figure_in[node] > 0 || has_moved && bones_in[node] > 0,
            false => figure_in[node] > 0 || has_moved || keeps_all && bones_in[node] > 0,
        };
        let borne = hanging.into_iter().zip(has_moved).filter(is_borne).map(|own| own.0).collect();

        let path = path::smooth(&hips, lap, rate, *size);
        let (start, mut anchor) = (path[0], *home);
        if start.place_m.distance(home.place_m) < AT_HOME_M * size {
            let walks = path[path.len() - 1].place_m.distance(start.place_m) > WALKS_M * size;
            let turned = angle_near(start.heading - home.heading, 0.0);
            let is_square = turned.abs() < AT_HOME_DEG[usize::from(walks)].to_radians();
            anchor =
                Stance { heading: if is_square { start.heading } else { home.heading }, ..start };
        }
        let moves = path.into_iter().map(|stance| stance.carry(anchor.inverse())).collect();
        Self { armature, moves, borne, is_in_place }
    }

    /// `frame` counts from the start of the clip.
    pub(super) fn apply(&self, frame: usize, pose: &mut Pose) {
        let Armature { rest, stand, root, .. } = self.armature;
        let (before, moved) = (pose.clone(), self.moves[frame].to_affine());
        pose.edit_locals(|locals| {
            for &node in stand {
                locals[node].translation = rest.locals()[node].translation;
                locals[node].rotation = rest.locals()[node].rotation;
            }
        });
        if let Some(root) = root.filter(|_| !self.is_in_place) {
            put(pose, root, moved * pose.world_from_node(root));
        }
        let back = if self.is_in_place { moved.inverse() } else { DAffine3::IDENTITY };
        for &top in &self.borne {
            put(pose, top, back * before.world_from_node(top));
            // A turn under an uneven scale shears what is below it.
            for &node in rest.skeleton().subtree(top) {
                let position = back.transform_point3(before.position(node));
                if pose.position(node).distance(position) > 1e-5 {
                    pose.set_position(node, position);
                }
            }
        }
    }
}
