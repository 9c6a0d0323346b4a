//! How far a change in a track moves things in the world.

use glam::DVec3;

use crate::{Part, Pose, Property, Track};

/// For each node, how far from it lies the farthest vertex that it moves.
pub(super) fn skin_reach(pose: &Pose, parts: &[Part]) -> Vec<f64> {
    let mut reach_m = vec![0f64; pose.locals().len()];
    for part in parts {
        for (index, primitive) in part.primitives.iter().enumerate() {
            for (vertex, point) in part.posed_vertices(index, pose).into_iter().enumerate() {
                let mut reach = |node: usize| {
                    reach_m[node] = reach_m[node].max(point.distance(pose.position(node)))
                };
                let Some(skin) = &part.skin else {
                    reach(part.node);
                    continue;
                };
                let movers = primitive.influences_of(vertex).iter().filter(|by| by.weight > 0.0);
                movers.for_each(|by| reach(skin.joints[usize::from(by.joint)].0));
            }
        }
    }
    reach_m
}

/// For each node, how far along the bones lies the farthest joint or vertex that it moves.
pub(super) fn arms_m(pose: &Pose, reach_m: &[f64]) -> Vec<f64> {
    let (skeleton, mut arms_m) = (pose.skeleton(), reach_m.to_vec());
    for &node in skeleton.order().iter().rev() {
        if let Some(parent) = skeleton.parent(node) {
            let bone_m = pose.position(node).distance(pose.position(parent));
            arms_m[parent] = arms_m[parent].max(bone_m + arms_m[node]);
        }
    }
    arms_m
}

/// About how far something moves in the world when the track's value changes by 1.
pub(super) fn lever_m(track: &Track, pose: &Pose, arms_m: &[f64], parts: &[Part]) -> f64 {
    let size = |matrix: glam::DAffine3| (matrix.matrix3 * DVec3::ONE).length() / 3f64.sqrt();
    let lever_m = match track.property {
        Property::Translation => size(pose.world_from_parent(track.node).0),
        Property::Rotation => arms_m[track.node],
        Property::Scale => {
            arms_m[track.node] / pose.locals()[track.node].scale.abs().min_element().max(1e-9)
        }
        Property::MorphWeights => {
            let of_part = |part: &Part| {
                let morphs = part.primitives.iter().flat_map(|primitive| &primitive.morphs);
                let longest = morphs
                    .flat_map(|morph| &morph.positions)
                    .map(|by| by.length())
                    .fold(0.0, f32::max);
                f64::from(longest) * part.palette(pose).into_iter().map(size).fold(0.0, f64::max)
            };
            parts.iter().filter(|part| part.node == track.node).map(of_part).fold(0.0, f64::max)
        }
    };
    lever_m.max(1e-9)
}
