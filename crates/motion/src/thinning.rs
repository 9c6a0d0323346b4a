//! Fits fewer keys to a clip, within an error that is measured in the world.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use crate::{
    Clip, Curve, Interpolation, Part, Pose, Property, Track,
    math::{Angle, slerp},
};

/// What is left of a track's allowance each time that a node below it is too far off.
const TIGHTENING: f64 = 0.75;
/// After this many rounds, a track that is still to blame keeps all its keys.
const MOST_ROUNDS: usize = 24;

/// Which keys of a clip are needed.
#[derive(Debug)]
pub struct Thinning {
    /// For each track, in order. The first and the last key are always among them.
    pub kept: Vec<Vec<usize>>,
    /// The farthest that a joint, or the skin that it moves, can be from the full clip on a key.
    pub worst_error_m: f64,
}

impl Thinning {
    /// `clip` must be linear, with all its tracks keyed at the same times. `parts` is its mesh.
    pub fn within(tolerance_m: f64, clip: &Clip, rest: &Pose, parts: &[Part]) -> Self {
        let mut first = rest.clone();
        clip.sample(0.0, &mut first);
        let (reach_m, skeleton) = (skin_reach(&first, parts), rest.skeleton());
        let thin = |track: &Track, allowed_m: f64| {
            // A morph's error comes on top of the joints'.
            let share = if track.property == Property::MorphWeights { 0.1 } else { 1.0 };
            needed_keys(track, share * allowed_m / lever_m(track, &first, &reach_m, parts))
        };
        let mut allowed_m = vec![tolerance_m; clip.tracks.len()];
        let mut kept: Vec<_> = clip.tracks.iter().map(|track| thin(track, tolerance_m)).collect();
        let has_morphs = clip.tracks.iter().any(|track| track.property == Property::MorphWeights);
        let spare_m = if has_morphs { 0.1 * tolerance_m } else { 0.0 };
        let mut round = 0;
        loop {
            round += 1;
            let errors_m = errors_m(clip, &kept, rest, &reach_m);
            let is_over = |&node: &usize| errors_m[node] + spare_m > tolerance_m;
            let mut has_changed = false;
            for ((track, kept), allowed_m) in clip.tracks.iter().zip(&mut kept).zip(&mut allowed_m)
            {
                if *allowed_m >= 0.0 && skeleton.subtree(track.node).iter().any(is_over) {
                    *allowed_m = if round < MOST_ROUNDS { *allowed_m * TIGHTENING } else { -1.0 };
                    (*kept, has_changed) = (thin(track, *allowed_m), true);
                }
            }
            if !has_changed {
                return Self {
                    kept,
                    worst_error_m: errors_m.into_iter().fold(0.0, f64::max) + spare_m,
                };
            }
        }
    }
}

/// For each node, how far from it lies the farthest vertex that it moves.
fn skin_reach(pose: &Pose, parts: &[Part]) -> Vec<f64> {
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

/// About how far something moves in the world when the track's value changes by 1.
fn lever_m(track: &Track, pose: &Pose, reach_m: &[f64], parts: &[Part]) -> f64 {
    let size = |matrix: glam::DAffine3| (matrix.matrix3 * DVec3::ONE).length() / 3f64.sqrt();
    let below = pose.skeleton().subtree(track.node).iter();
    let arms_m =
        below.map(|&node| pose.position(node).distance(pose.position(track.node)) + reach_m[node]);
    let lever_m = match track.property {
        Property::Translation => size(pose.world_from_parent(track.node).0),
        Property::Rotation => arms_m.fold(0.0, f64::max),
        Property::Scale => {
            arms_m.fold(0.0, f64::max)
                / pose.locals()[track.node].scale.abs().min_element().max(1e-9)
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

/// Splits at the worst key until no other is more than `allowed` from the line between those kept.
fn needed_keys(Track { property, curve, .. }: &Track, allowed: f64) -> Vec<usize> {
    let times_s = curve.times_s();
    let miss = |from: usize, to: usize, key: usize| {
        let share = (times_s[key] - times_s[from]) / (times_s[to] - times_s[from]);
        let [from, to, own] = [from, to, key].map(|key| curve.value(key));
        if *property == Property::Rotation {
            let [from, to, own] =
                [from, to, own].map(|value| DQuat::from_slice(&value).normalize());
            return slerp(from, to, share).angle_from(own);
        }
        let misses =
            (0..own.len()).map(|at| (from[at] + (to[at] - from[at]) * share - own[at]).abs());
        match property {
            Property::MorphWeights => misses.sum(),
            _ => misses.map(|miss| miss * miss).sum::<f64>().sqrt(),
        }
    };
    let (mut kept, mut ends) = (vec![0], vec![times_s.len() - 1]);
    while let Some((&from, &to)) = kept.last().zip(ends.last()) {
        let worst =
            (from + 1..to).map(|key| (key, miss(from, to, key))).max_by(|a, b| a.1.total_cmp(&b.1));
        match worst.filter(|&(_, miss)| miss > allowed) {
            // Splitting near an end again and again would take quadratic time on a long take.
            Some((key, _)) => ends.push(key.clamp(from + (to - from) / 16, to - (to - from) / 16)),
            None => kept.extend(ends.pop().filter(|&end| end > from)),
        }
    }
    kept
}

/// For each node, its worst error over all the keys' times when only `kept` are played.
fn errors_m(clip: &Clip, kept: &[Vec<usize>], rest: &Pose, reach_m: &[f64]) -> Vec<f64> {
    let thinned = |(track, kept): (&Track, &Vec<usize>)| {
        let times_s: Arc<[f64]> = kept.iter().map(|&key| track.curve.times_s()[key]).collect();
        let values = Vec::from_iter(kept.iter().map(|&key| track.curve.value(key))).concat();
        let curve = Curve::new(times_s, values, track.curve.value(0).len(), Interpolation::Linear);
        Track { curve: curve.expect("some keys of a curve make a curve"), ..*track }
    };
    let thinned =
        Clip { tracks: clip.tracks.iter().zip(kept).map(thinned).collect(), ..Clip::REST };
    let (mut errors_m, mut full, mut thin) =
        (vec![0f64; reach_m.len()], rest.clone(), rest.clone());
    for &time_s in clip.tracks.iter().take(1).flat_map(|track| &track.curve.times_s()[..]) {
        clip.sample(time_s, &mut full);
        thinned.sample(time_s, &mut thin);
        for (node, error_m) in errors_m.iter_mut().enumerate() {
            let [a, b] = [&full, &thin].map(|pose| pose.world_from_node(node).matrix3);
            let stretch = |axis: usize| (b.col(axis).length() / a.col(axis).length() - 1.0).abs();
            let strain = full.rotation(node).angle_from(thin.rotation(node))
                + (0..3).map(stretch).fold(0.0, f64::max).min(1.0);
            *error_m = error_m
                .max(full.position(node).distance(thin.position(node)) + strain * reach_m[node]);
        }
    }
    errors_m
}
