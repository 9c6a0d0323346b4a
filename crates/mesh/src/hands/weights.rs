//! Skin weights for a hand, from distances along its surface. The file's own play no part.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::DVec3;
use stillpoint_motion::{Capsule, Hand};

use super::region::Region;

/// How far along the surface a bone's weight falls to 1/e. For a body of 1.8 m.
const FALLOFF_M: f64 = 0.0065;
const SMOOTHING_PASSES: usize = 2;
const MOST_BONES: usize = 4;

/// For each place of the region, its heaviest bones. The palm, which never moves, comes after the hand's own.
pub(super) type Weights = Vec<[(usize, f64); MOST_BONES]>;

pub(super) fn solve(
    hand: &Hand,
    region: &Region,
    points: &[DVec3],
    normals: &[DVec3],
    scale: f64,
) -> Weights {
    let seeds = seeds(hand, region, points, normals);
    let distances = Vec::from_iter(
        (0..=hand.bones.len()).map(|bone| distances(region, |at| seeds[at] == Some(bone))),
    );
    let of_place = |at: usize| {
        // Measuring from the nearest keeps the weights from vanishing far from every seed.
        let nearest_m = distances.iter().map(|own| own[at]).fold(f64::MAX, f64::min);
        let gaussian = |own: &Vec<f64>| {
            let beyond = (own[at] - nearest_m) / (FALLOFF_M * scale);
            libm::exp(-beyond * beyond)
        };
        normalised(distances.iter().map(gaussian).collect())
    };
    let mut weights = Vec::from_iter((0..region.places.len()).map(of_place));
    for _ in 0..SMOOTHING_PASSES {
        weights = (0..weights.len()).map(|at| smoothed(&weights, region, at, scale)).collect();
    }
    let heaviest = |weights: Vec<f64>| {
        let mut ranked = Vec::from_iter(weights.into_iter().enumerate());
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.resize(MOST_BONES, (0, 0.0));
        let total: f64 = ranked.iter().map(|(_, weight)| weight).sum();
        std::array::from_fn(|rank| (ranked[rank].0, ranked[rank].1 / total))
    };
    weights.into_iter().map(heaviest).collect()
}

/// For each place, the bone that it surely belongs to: the nearest, where the skin faces away from that.
///
/// The side of a finger may lie nearer to the next finger's bone, but then it faces that bone.
fn seeds(hand: &Hand, region: &Region, points: &[DVec3], normals: &[DVec3]) -> Vec<Option<usize>> {
    let palm = hand.bones.len();
    let own = hand.bones.iter().map(|bone| bone.ends).enumerate();
    let bones = Vec::from_iter(hand.palm_bones().map(|ends| (palm, ends)).chain(own));
    let nearest = |at: usize| {
        let outward = |&(bone, ends): &(usize, [DVec3; 2])| {
            let line = Capsule { ends, radius_m: 0.0 };
            (bone, points[at] - line.point_at(line.nearest_along(points[at])))
        };
        let found = bones.iter().map(outward).min_by(|a, b| a.1.length().total_cmp(&b.1.length()));
        found.map_or((palm, 0.0), |(bone, outward)| {
            (bone, outward.normalize_or_zero().dot(normals[at]))
        })
    };
    let nearest = Vec::from_iter((0..region.moving).map(nearest));
    let mut seeds = vec![Some(palm); region.places.len()];
    for island in region.islands() {
        // An island may be wound inside out, or be too small to face away from anything.
        let facing = 1f64.copysign(island.iter().map(|&at| nearest[at].1).sum());
        let is_sure = |at: usize| facing * nearest[at].1 > 0.2;
        let has_any = island.iter().any(|&at| is_sure(at));
        island
            .iter()
            .for_each(|&at| seeds[at] = (is_sure(at) || !has_any).then_some(nearest[at].0));
    }
    seeds
}

/// Along the edges, from the nearest place that `is_seed`: Dijkstra's search from many sources.
fn distances(region: &Region, is_seed: impl Fn(usize) -> bool) -> Vec<f64> {
    let mut distances_m = vec![f64::INFINITY; region.places.len()];
    // The bits of numbers that are not negative sort as the numbers do.
    let mut open = BinaryHeap::from_iter(
        (0..distances_m.len()).filter(|&at| is_seed(at)).map(|at| Reverse((0, at))),
    );
    while let Some(Reverse((bits, at))) = open.pop() {
        if distances_m[at].is_infinite() {
            distances_m[at] = f64::from_bits(bits);
            let onward =
                region.neighbours[at].iter().filter(|(other, _)| distances_m[*other].is_infinite());
            open.extend(onward.map(|&(other, length_m)| {
                Reverse(((distances_m[at] + length_m).to_bits(), other))
            }));
        }
    }
    distances_m
}

/// A neighbour counts for less the farther off it is, so that a coarse mesh is not smeared from end to end.
fn smoothed(weights: &[Vec<f64>], region: &Region, at: usize, scale: f64) -> Vec<f64> {
    let mut sum = weights[at].clone();
    for &(other, length_m) in region.neighbours[at].iter().filter(|_| at < region.moving) {
        let reach = length_m / (FALLOFF_M * scale);
        let say = 0.5 * libm::exp(-reach * reach);
        sum.iter_mut().zip(&weights[other]).for_each(|(sum, weight)| *sum += say * weight);
    }
    normalised(sum)
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}
