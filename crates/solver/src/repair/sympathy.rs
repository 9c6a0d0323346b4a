//! Joints move together: a swinging arm rocks its shoulder, and a stride turns the hips. So the sound joints tell what a lost one did.

use std::ops::Range;

use glam::DVec4;
use stillpoint_motion::math::percentile;

use super::reel::{Reel, Track};

/// Accelerations are compared over the gap divided by this, and over an instant at least.
const PARTS_OF_GAP: usize = 14;
/// The fit starts as if it had seen this many instants on which no joint told anything.
const DOUBT: f64 = 30.0;
/// A joint that hardly moves is mostly noise. It is doubted as if it had this share of the usual energy.
const QUIETEST: f64 = 0.2;
const SWEEPS: usize = 40;

/// How the sound joints accelerate at one instant, and how each lost one does.
struct Sample {
    causes: Vec<f64>,
    effects: Vec<DVec4>,
    /// The mean square of the causes plus that of the effects, in any unit of length alike.
    energy: f64,
}

/// The normal equations of a ridge regression.
struct Fit {
    /// Of each cause with each other, and with each effect.
    among_causes: Vec<Vec<f64>>,
    with_effects: Vec<Vec<DVec4>>,
}

impl Fit {
    /// It is fitted to `known`, to be used on `asked`.
    fn of(known: &[Sample], asked: &[Sample]) -> Self {
        let (count, usual) = (
            known[0].causes.len(),
            percentile(known.iter().map(|own| own.energy).filter(|&own| own > 0.0), 0.5),
        );
        let mut among_causes = vec![vec![0.0; count]; count];
        let mut with_effects = vec![vec![DVec4::ZERO; count]; known[0].effects.len()];
        for sample in known {
            // A pop says no more than a calm instant.
            let say = (usual / sample.energy.max(1e-30)).min(1.0);
            for (index, cause) in sample.causes.iter().map(|own| say * own).enumerate() {
                let row = among_causes[index].iter_mut().zip(&sample.causes);
                row.for_each(|(sum, other)| *sum += cause * other);
                let column = with_effects.iter_mut().zip(&sample.effects);
                column.for_each(|(sums, effect)| sums[index] += cause * effect);
            }
        }
        // A joint that does far more in the gap than elsewhere has a fault of its own there.
        let energy = |index: usize| {
            let within = asked.iter().map(|own| own.causes[index] * own.causes[index]).sum::<f64>();
            (among_causes[index][index] / known.len() as f64).max(within / asked.len() as f64)
        };
        let energies = Vec::from_iter((0..count).map(energy));
        let least = QUIETEST * energies.iter().sum::<f64>() / count as f64 + 1e-30;
        for (index, energy) in energies.into_iter().enumerate() {
            among_causes[index][index] += DOUBT * (energy + least);
        }
        Self { among_causes, with_effects }
    }

    /// What each cause adds to one effect, by the method of Gauss and Seidel.
    fn answers(&self, effect: usize) -> Vec<DVec4> {
        let mut answers = vec![DVec4::ZERO; self.among_causes.len()];
        for _ in 0..SWEEPS {
            for (index, row) in self.among_causes.iter().enumerate() {
                let miss = self.with_effects[effect][index] - weighted(&answers, row);
                answers[index] += miss / row[index];
            }
        }
        answers
    }
}

fn weighted(values: &[DVec4], weights: &[f64]) -> DVec4 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// What the other tracks of `reel` foretell of those of the `lost` nodes, on all its frames. Only its changes count.
///
/// It is learnt from the frames outside `gap`.
pub(super) fn foretold(reel: &Reel, lost: &[usize], gap: Range<usize>) -> Vec<Track> {
    let (lost, sound): (Vec<&Track>, Vec<&Track>) =
        reel.tracks.iter().partition(|track| lost.contains(&track.node));
    let instant = reel.frames_in(1.0 / 30.0);
    let reach = (gap.len() / PARTS_OF_GAP).max(instant);
    let (inside, outside): (Vec<_>, Vec<_>) = (reach..reel.len.saturating_sub(reach))
        .step_by(instant)
        .partition(|at| gap.start <= at + reach && at - reach < gap.end);
    if [lost.len(), sound.len(), inside.len(), outside.len()].contains(&0) {
        return Vec::new();
    }
    let causes = |value: &dyn Fn(&Track) -> DVec4| {
        Vec::from_iter(sound.iter().flat_map(|track| (track.weight * value(track)).to_array()))
    };
    let sample = |at: usize| {
        let bend = |Track { values, .. }: &Track| {
            values[at] - values[at - reach].midpoint(values[at + reach])
        };
        let energy_of = |tracks: &[&Track]| {
            let squares = tracks.iter().map(|track| (track.weight * bend(track)).length_squared());
            squares.sum::<f64>() / tracks.len() as f64
        };
        Sample {
            causes: causes(&bend),
            effects: lost.iter().map(|track| bend(track)).collect(),
            energy: energy_of(&sound) + energy_of(&lost),
        }
    };
    let [known, asked] = [outside, inside].map(|all| Vec::from_iter(all.into_iter().map(sample)));
    let fit = Fit::of(&known, &asked);
    let poses = Vec::from_iter((0..reel.len).map(|at| causes(&|track| track.values[at])));
    let of_track = |(index, &track): (usize, &&Track)| {
        let answers = fit.answers(index);
        Track { values: poses.iter().map(|pose| weighted(&answers, pose)).collect(), ..*track }
    };
    lost.iter().enumerate().map(of_track).collect()
}
