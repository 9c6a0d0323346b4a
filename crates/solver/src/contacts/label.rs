use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{
    Rate,
    math::{horizontal, percentile},
};

use super::{ContactSettings, Trail};

/// A sole that moves faster than this is travelling on purpose, not skating.
const FASTEST_SKATE_MPS: f64 = 0.9;

/// For each foot and frame, whether it is in contact.
pub(super) fn label(
    trails: &[Trail; 2],
    rate: Rate,
    size: f64,
    settings: &ContactSettings,
) -> [Vec<bool>; 2] {
    let speeds = trails.each_ref().map(|trail| speeds(trail, rate));
    let height_m = settings.height_m * size;
    // Stance is slow only beside the take's own noise, which for generated motion is high.
    let samples = trails.iter().flatten().zip(speeds.iter().flatten());
    let usual_mps =
        percentile(samples.filter(|(p, _)| p.y < height_m).map(|(_, &speed)| speed), 0.4);
    let speed_mps =
        (settings.speed_mps * size).max((2.0 * usual_mps).min(FASTEST_SKATE_MPS * size));
    let shortest = rate.frames_in(settings.shortest_s) as usize;

    [0, 1].map(|foot| {
        let mut down = false;
        let label = |(point, &speed): (&DVec3, &f64)| {
            let margin = if down { settings.hysteresis } else { 1.0 };
            down = point.y < height_m * margin && speed < speed_mps * margin;
            down
        };
        let mut labels: Vec<bool> = trails[foot].iter().zip(&speeds[foot]).map(label).collect();
        flip_short_runs(&mut labels, false, shortest);
        flip_short_runs(&mut labels, true, shortest);
        labels
    })
}

/// Horizontal speed over a fifteenth of a second, so that every rate sees the same motion.
fn speeds(trail: &[DVec3], rate: Rate) -> Vec<f64> {
    let reach = rate.frames_in(1.0 / 30.0).max(1) as usize;
    let speed = |frame: usize| {
        let (from, to) = (frame.saturating_sub(reach), (frame + reach).min(trail.len() - 1));
        horizontal(trail[to] - trail[from]).length() / rate.seconds_at((to - from).max(1) as u64)
    };
    (0..trail.len()).map(speed).collect()
}

/// Runs that touch an end of the take are kept, since they may go on beyond it.
fn flip_short_runs(labels: &mut [bool], value: bool, shortest: usize) {
    let inside = |run: &Range<usize>| run.start > 0 && run.end < labels.len();
    let short: Vec<_> =
        runs(labels, value).filter(|run| run.len() < shortest && inside(run)).collect();
    short.into_iter().for_each(|run| labels[run].fill(!value));
}

/// Each longest run of frames labelled `value`.
pub(super) fn runs(labels: &[bool], value: bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    labels.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        (run[0] == value).then(|| end - run.len()..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contacts_at_heights(heights_m: &[f64]) -> Vec<Range<usize>> {
        let trail: Trail = heights_m.iter().flat_map(|&height| [DVec3::Y * height; 10]).collect();
        let labels =
            label(&[trail.clone(), trail], Rate::DEFAULT, 1.0, &ContactSettings::default());
        runs(&labels[0], true).collect()
    }

    #[test]
    fn a_height_between_the_two_limits_keeps_the_label_it_has() {
        assert_eq!(
            contacts_at_heights(&[0.05, 0.03, 0.05, 0.03, 0.2, 0.05, 0.0]),
            [10..40, 60..70]
        );
    }

    #[test]
    fn blips_are_removed_but_not_at_the_ends() {
        let mut labels = [true, false, false, true, false, false, true, true];
        flip_short_runs(&mut labels, true, 2);
        assert_eq!(runs(&labels, true).collect::<Vec<_>>(), [0..1, 6..8]);
    }
}
