//! The smoothest curve near some values: Whittaker's smoother. It looks both ways, so it has no lag.

use std::f64::consts::PI;

use glam::DVec4;
use stillpoint_motion::math::runs;

/// The first, second and third difference.
const STENCILS: [&[f64]; 3] = [&[-1.0, 1.0], &[1.0, -2.0, 1.0], &[-1.0, 3.0, -3.0, 1.0]];
const BAND: usize = 3;
/// A stiffer curve would be lost in rounding.
const STIFFEST: f64 = 1e11;

/// Motion is still at speed after this long, but not after much longer.
const PERSISTENCE_S: f64 = 0.1;
/// Likewise for its acceleration.
const ACCELERATION_S: f64 = 0.03;
/// What is quicker than this beside a gap is noise, and must not aim the curve across it.
const STEERING_HZ: f64 = 20.0;
/// Nor must what swings more often than this in the time of the gap.
const STEERING_SWINGS: f64 = 2.4;

/// The normal equations of one fit, factored, which serve for any number of tracks.
pub(super) struct Filter {
    is_known: Vec<bool>,
    /// Cholesky's factor: each row's diagonal, and then what lies to the left of that.
    rows: Vec<[f64; BAND + 1]>,
}

/// The cost of the difference of that `order` under which a swing at `hertz` is halved.
fn stiffness(order: i32, hertz: f64, fps: f64) -> f64 {
    libm::pow(2.0 * libm::sin(PI * (hertz / fps).min(0.5)), f64::from(-2 * order))
}

impl Filter {
    /// It keeps what is slower than `hertz` at its full size.
    pub(super) fn low_pass(len: usize, hertz: f64, fps: f64) -> Self {
        Self::new(vec![true; len], [0.0, 0.0, stiffness(3, hertz, fps)])
    }

    /// For [`Self::bridge`]. None where nothing is known.
    pub(super) fn across(is_known: Vec<bool>, fps: f64) -> Option<Self> {
        let [slow, quick] =
            [PERSISTENCE_S * fps, ACCELERATION_S * fps].map(|frames| frames * frames);
        let longest = runs(0..is_known.len(), |at| !is_known[at]).map(|gap| gap.len()).max();
        let hertz = (STEERING_SWINGS * fps / longest.unwrap_or(1) as f64)
            .clamp(0.1 * STEERING_HZ, STEERING_HZ);
        let bend = 0.2 * stiffness(2, hertz, fps) / (1.0 + quick).sqrt();
        is_known.contains(&true).then(|| Self::new(is_known, [bend / slow, bend, bend * quick]))
    }

    fn new(is_known: Vec<bool>, costs: [f64; 3]) -> Self {
        let mut rows = Vec::from_iter(is_known.iter().map(|&is| [f64::from(is), 0.0, 0.0, 0.0]));
        for (stencil, cost) in STENCILS.into_iter().zip(costs) {
            for first in 0..(rows.len() + 1).saturating_sub(stencil.len()) {
                for (a, b) in (0..stencil.len()).flat_map(|a| (0..=a).map(move |b| (a, b))) {
                    rows[first + a][a - b] += cost.min(STIFFEST) * stencil[a] * stencil[b];
                }
            }
        }
        for at in 0..rows.len() {
            for back in (0..=BAND.min(at)).rev() {
                let shared = (back + 1..=BAND.min(at))
                    .map(|far| rows[at][far] * rows[at - back][far - back]);
                let rest = rows[at][back] - shared.sum::<f64>();
                rows[at][back] =
                    if back == 0 { rest.max(1e-30).sqrt() } else { rest / rows[at - back][0] };
            }
        }
        Self { is_known, rows }
    }

    pub(super) fn fit(&self, values: &[DVec4]) -> Vec<DVec4> {
        // Far from the origin, a stiff fit would lose its last digits.
        let known = self.is_known.iter().position(|&is| is);
        let (origin, rows) = (known.map_or(DVec4::ZERO, |at| values[at]), &self.rows);
        let given = |(&value, &is): (&DVec4, &bool)| if is { value - origin } else { DVec4::ZERO };
        let mut curve = Vec::from_iter(values.iter().zip(&self.is_known).map(given));
        for at in 0..curve.len() {
            let earlier: DVec4 =
                (1..=BAND.min(at)).map(|back| curve[at - back] * rows[at][back]).sum();
            curve[at] = (curve[at] - earlier) / rows[at][0];
        }
        for at in (0..curve.len()).rev() {
            let ahead = 1..=BAND.min(curve.len() - 1 - at);
            let later: DVec4 = ahead.map(|on| curve[at + on] * rows[at + on][on]).sum();
            curve[at] = (curve[at] - later) / rows[at][0];
        }
        curve.into_iter().map(|value| value + origin).collect()
    }

    /// Replaces the values that are not known, and meets the others exactly.
    pub(super) fn bridge(&self, values: &mut [DVec4]) {
        let (curve, mut start) = (self.fit(values), 0);
        for run in self.is_known.chunk_by(|a, b| a == b) {
            let end = start + run.len();
            let miss = |at: usize| Some(*values.get(at)? - curve[at]);
            let (before, after) = (start.checked_sub(1).and_then(miss), miss(end));
            let [from, to] = [before.or(after), after.or(before)].map(Option::unwrap_or_default);
            for at in (start..end).filter(|_| !run[0]) {
                values[at] =
                    curve[at] + from.lerp(to, (at + 1 - start) as f64 / (run.len() + 1) as f64);
            }
            start = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(hertz: f64) -> Vec<DVec4> {
        (0..240)
            .map(|at| DVec4::splat(libm::sin(2.0 * PI * hertz * f64::from(at) / 60.0)))
            .collect()
    }

    fn worst_gap(a: &[DVec4], b: &[DVec4]) -> f64 {
        a[30..210].iter().zip(&b[30..]).map(|(a, b)| (a.x - b.x).abs()).fold(0.0, f64::max)
    }

    #[test]
    fn keeps_slow_motion_in_time_and_size_and_drops_a_shake() {
        let filter = Filter::low_pass(240, 6.0, 60.0);
        assert!(worst_gap(&filter.fit(&wave(2.0)), &wave(2.0)) < 0.002);
        assert!(worst_gap(&filter.fit(&wave(15.0)), &wave(0.0)) < 0.01);
    }

    #[test]
    fn bridges_the_top_of_a_swing_and_leaves_the_rest() {
        let (gap, mut values) = (70..80, wave(1.0));
        values[gap.clone()].fill(DVec4::NAN);
        Filter::across((0..240).map(|at| !gap.contains(&at)).collect(), 60.0)
            .unwrap()
            .bridge(&mut values);
        assert!(
            values.iter().all(|value| value.is_finite()) && worst_gap(&values, &wave(1.0)) < 0.01
        );
        assert_eq!(values[..70], wave(1.0)[..70]);
    }
}
