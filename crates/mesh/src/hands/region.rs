//! The part of the surface that a hand shape may move, as a graph of its own.

use glam::DVec3;
use stillpoint_motion::{Capsule, Hand};

use crate::Surface;

/// For a body of 1.8 m.
const NEAR_BONE_M: f64 = 0.018;
const RINGS: usize = 3;
/// A patch that the region encloses joins it, if all of it is this near a bone.
const ENCLOSED_M: f64 = 0.06;

pub(super) fn distance_to(ends: [DVec3; 2], point: DVec3) -> f64 {
    let bone = Capsule { ends, radius_m: 0.0 };
    bone.point_at(bone.nearest_along(point)).distance(point)
}

pub(super) struct Region {
    /// The vertex that stands for each place: those that move, and then the ring that holds them.
    pub(super) places: Vec<usize>,
    pub(super) moving: usize,
    /// Between two of `places`, with the offset from the first to the second at rest.
    pub(super) edges: Vec<([usize; 2], DVec3)>,
    /// For each of `places`, its neighbours and how far off they are.
    pub(super) neighbours: Vec<Vec<(usize, f64)>>,
}

impl Region {
    /// `may_move` keeps out whatever else rests near the hand, such as a thigh.
    pub(super) fn round(
        hand: &Hand,
        surface: &Surface,
        scale: f64,
        may_move: impl Fn(usize) -> bool,
    ) -> Self {
        let Surface { rest, welded, .. } = surface;
        let bones =
            Vec::from_iter(hand.palm_bones().chain(hand.bones.iter().map(|bone| bone.ends)));
        let gap_m = |place: usize| {
            bones.iter().map(|&bone| distance_to(bone, rest[place])).fold(f64::MAX, f64::min)
                / scale
        };
        let mut beside = vec![Vec::new(); rest.len()];
        for [a, b] in surface.edges.iter().map(|edge| edge.map(|end| welded[end])) {
            beside[a].push(b);
            beside[b].push(a);
        }
        // A place moves only if every vertex on it can, or its seam would open.
        let mut is_free = Vec::from_iter(beside.iter().map(|others| !others.is_empty()));
        (0..rest.len()).for_each(|vertex| is_free[welded[vertex]] &= may_move(vertex));

        let mut is_in =
            Vec::from_iter((0..rest.len()).map(|at| is_free[at] && gap_m(at) <= NEAR_BONE_M));
        for _ in 0..RINGS {
            let touches = |at: usize| {
                is_in[at] || is_free[at] && beside[at].iter().any(|&other| is_in[other])
            };
            is_in = (0..rest.len()).map(touches).collect();
        }
        for patch in patches(&beside, |at| is_free[at] && !is_in[at]) {
            if patch.iter().all(|&at| gap_m(at) <= ENCLOSED_M) {
                patch.into_iter().for_each(|at| is_in[at] = true);
            }
        }

        let mut places = Vec::from_iter((0..rest.len()).filter(|&at| is_in[at]));
        let moving = places.len();
        places.extend(
            (0..rest.len())
                .filter(|&at| !is_in[at] && beside[at].iter().any(|&other| is_in[other])),
        );
        let mut own = vec![0; rest.len()];
        places.iter().enumerate().for_each(|(index, &place)| own[place] = index);
        let touching =
            surface.edges.iter().filter(|edge| edge.iter().any(|&end| is_in[welded[end]]));
        let edges = Vec::from_iter(
            touching.map(|&[a, b]| ([own[welded[a]], own[welded[b]]], rest[b] - rest[a])),
        );
        let mut neighbours = vec![Vec::new(); places.len()];
        for &([a, b], offset) in &edges {
            neighbours[a].push((b, offset.length()));
            neighbours[b].push((a, offset.length()));
        }
        Self { places, moving, edges, neighbours }
    }

    /// The groups of moving places that edges join.
    pub(super) fn islands(&self) -> Vec<Vec<usize>> {
        let beside = Vec::from_iter(
            self.neighbours.iter().map(|own| own.iter().map(|&(other, _)| other).collect()),
        );
        patches(&beside, |at| at < self.moving)
    }
}

/// The connected groups among the places that `counts`.
fn patches(beside: &[Vec<usize>], counts: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let (mut is_left, mut patches) = (Vec::from_iter((0..beside.len()).map(counts)), Vec::new());
    for first in 0..beside.len() {
        let (mut patch, mut next) =
            (Vec::from_iter(std::mem::take(&mut is_left[first]).then_some(first)), 0);
        while let Some(&at) = patch.get(next) {
            patch.extend(beside[at].iter().filter(|&&other| std::mem::take(&mut is_left[other])));
            next += 1;
        }
        patches.extend((!patch.is_empty()).then_some(patch));
    }
    patches
}
