//! Smooths the displacements at edges that are stretched too far, until none is.

use glam::DVec3;

use super::region::Region;

/// The gate is 1.6. The rest is room for rounding to `f32`, which a sliver feels.
const MOST_STRETCH: f64 = 1.58;
/// What an edge is eased back to. Aiming under the gate is what brings the iterations to an end.
const AIM: f64 = 1.45;
const LAPLACIAN_STEP: f64 = 0.35;

/// Returns the iterations that it took, or none if `most_iterations` were not enough.
pub(super) fn relax(
    region: &Region,
    moves_m: &mut [DVec3],
    most_iterations: usize,
) -> Option<usize> {
    let ratio = |moves_m: &[DVec3], &([a, b], rest): &([usize; 2], DVec3)| {
        (rest + moves_m[b] - moves_m[a]).length() / rest.length()
    };
    for iteration in 0..=most_iterations {
        let over = region.edges.iter().filter(|edge| ratio(moves_m, edge) > MOST_STRETCH);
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
        }
        // What is still too long is evened out between its own two ends.
        for edge @ &([a, b], rest) in &region.edges {
            let stretch = ratio(moves_m, edge);
            if stretch > AIM.midpoint(MOST_STRETCH) {
                let excess = (rest + moves_m[b] - moves_m[a]) * (1.0 - AIM / stretch);
                let [for_a, for_b] = [a, b].map(|end| f64::from(end < region.moving));
                moves_m[a] += excess * for_a / (for_a + for_b);
                moves_m[b] -= excess * for_b / (for_a + for_b);
            }
        }
    }
    None
}
