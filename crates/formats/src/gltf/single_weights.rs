//! `KHR_animation_pointer` can key one morph weight alone, but a track holds all of a node's.

use std::sync::Arc;

use stillpoint_motion::{Curve, Interpolation};

/// How many straight pieces stand for the span between two cubic keys.
const PIECES: usize = 16;
const MOST_VALUES: usize = 1 << 25;

pub(super) struct SingleWeight {
    pub(super) node: usize,
    pub(super) morph: usize,
    pub(super) curve: Curve,
    pub(super) times_s: Arc<[f64]>,
    pub(super) interpolation: Interpolation,
}

/// One curve for them all. A morph that none of them keys keeps its weight of `rest`.
pub(super) fn merged(singles: &[SingleWeight], rest: &[f64]) -> Result<Curve, String> {
    let mut all_times_s = Vec::new();
    for SingleWeight { times_s, interpolation, .. } in singles {
        all_times_s.extend_from_slice(times_s);
        for span in times_s.windows(2) {
            match interpolation {
                Interpolation::Linear => {}
                // The old weight holds until the last instant before the next key.
                Interpolation::Step => all_times_s.push(span[1].next_down().max(span[0])),
                Interpolation::Cubic => all_times_s.extend(
                    (1..PIECES).map(|at| span[0] + (span[1] - span[0]) * at as f64 / PIECES as f64),
                ),
            }
        }
        all_times_s.sort_by(f64::total_cmp);
        all_times_s.dedup();
        if all_times_s.len().saturating_mul(rest.len()) > MOST_VALUES {
            return Err(format!("its morphs need more than the limit of {MOST_VALUES} keys"));
        }
    }
    let mut values = rest.repeat(all_times_s.len());
    for (weights, &time_s) in values.chunks_mut(rest.len()).zip(&all_times_s) {
        singles.iter().for_each(|single| weights[single.morph] = single.curve.scalar_at(time_s));
    }
    Curve::new(all_times_s.into(), values, rest.len(), Interpolation::Linear)
        .map_err(|error| error.to_string())
}
