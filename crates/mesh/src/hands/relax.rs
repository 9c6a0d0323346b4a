//! Smooths the displacements at edges that are stretched too far, until none is.

use std::iter::successors;

use glam::DVec3;

use super::region::Region;

/// The gate is 1.6. The rest is room for rounding to `f32`, which a sliver feels.
const MOST_STRETCH: f64 = 1.58;
/// What an edge is eased back to. Aiming under the gate is what brings the iterations to an end.
const AIM: f64 = 1.45;
const LAPLACIAN_STEP: f64 = 0.35;

/// The edges that may be too long. Any other has been found short enough, and neither end has moved since.
struct Suspects {
    /// A bit for each edge.
    bits: Vec<u64>,
    /// For each place, its edges.
    edges_at: Vec<Vec<usize>>,
}

impl Suspects {
    fn all(region: &Region) -> Self {
        let mut edges_at = vec![Vec::new(); region.places.len()];
        for (edge, (ends, _)) in region.edges.iter().enumerate() {
            ends.iter().for_each(|&end| edges_at[end].push(edge));
        }
        let mut all = Self { bits: vec![0; region.edges.len().div_ceil(64)], edges_at };
        (0..region.places.len()).for_each(|place| all.add_round(place));
        all
    }

    fn add_round(&mut self, place: usize) {
        self.edges_at[place].iter().for_each(|edge| self.bits[edge / 64] |= 1 << (edge % 64));
    }

    fn clear(&mut self, edge: usize) {
        self.bits[edge / 64] &= !(1 << (edge % 64));
    }

    fn first_from(&self, edge: usize) -> Option<usize> {
        let rest = self.bits.get(edge / 64)? >> (edge % 64);
        if rest != 0 {
            return Some(edge + rest.trailing_zeros() as usize);
        }
        let word = (edge / 64 + 1..self.bits.len()).find(|&word| self.bits[word] != 0)?;
        Some(64 * word + self.bits[word].trailing_zeros() as usize)
    }
}

/// Returns the iterations that it took, or none if `most_iterations` were not enough.
///
/// A finer mesh needs more of them, and on few of its edges, so each looks only at the [`Suspects`].
pub(super) fn relax(
    region: &Region,
    moves_m: &mut [DVec3],
    most_iterations: usize,
) -> Option<usize> {
    let ratio = |moves_m: &[DVec3], &([a, b], rest): &([usize; 2], DVec3)| {
        (rest + moves_m[b] - moves_m[a]).length() / rest.length()
    };
    let mut suspects = Suspects::all(region);
    for iteration in 0..=most_iterations {
        let edges = successors(suspects.first_from(0), |edge| suspects.first_from(edge + 1));
        let over = edges
            .map(|edge| &region.edges[edge])
            .filter(|edge| ratio(moves_m, edge) > MOST_STRETCH);
        let mut ends = Vec::from_iter(over.flat_map(|(ends, _)| *ends));
        if ends.is_empty() {
            return Some(iteration);
        }
        if iteration == most_iterations {
            break;
        }
        ends.sort_unstable();
        ends.dedup();
        // The mean of the neighbours takes out needles. Left on for long, it would flatten every bend.
        let step = LAPLACIAN_STEP / (1.0 + 0.1 * iteration as f64);
        for at in ends.into_iter().filter(|&at| at < region.moving) {
            let says = region.neighbours[at]
                .iter()
                .map(|&(other, length_m)| (moves_m[other], 1.0 / length_m));
            let (sum, total) = says
                .fold((DVec3::ZERO, 0.0), |(sum, total), (by, say)| (sum + by * say, total + say));
            moves_m[at] = moves_m[at].lerp(sum / total, step);
            suspects.add_round(at);
        }
        // What is still too long is evened out between its own two ends.
        let mut next = 0;
        while let Some(index) = suspects.first_from(next) {
            let edge @ &([a, b], rest) = &region.edges[index];
            next = index + 1;
            suspects.clear(index);
            let stretch = ratio(moves_m, edge);
            if stretch > AIM.midpoint(MOST_STRETCH) {
                let excess = (rest + moves_m[b] - moves_m[a]) * (1.0 - AIM / stretch);
                let [for_a, for_b] = [a, b].map(|end| f64::from(end < region.moving));
                moves_m[a] += excess * for_a / (for_a + for_b);
                moves_m[b] -= excess * for_b / (for_a + for_b);
                [a, b].into_iter().for_each(|end| suspects.add_round(end));
            }
        }
    }
    None
}
