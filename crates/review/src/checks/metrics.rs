//! The figures that motion papers quote, by their published formulas.

use std::collections::VecDeque;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Pose, Rate, Role, Side, math::horizontal};

use super::Subject;

const GMD_FPS: f64 = 20.0;
const GMD_HEIGHT_M: f64 = 0.05;
const GMD_SPEED_MPS: f64 = 0.5;
/// PhysDiff forgives this much of penetration and of float.
const TOLERANCE_M: f64 = 0.005;

/// A figure is none where the take is too short for it, or lacks the joints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Metrics {
    /// GMD's: the share of frames, at 20 fps, on which a low foot moves fast.
    pub skating_ratio: Option<f64>,
    pub mean_jerk_mps3: Option<f64>,
    pub mean_penetration_m: f64,
    pub mean_float_m: f64,
    /// The height in the take's file that these take for the floor.
    pub floor_m: f64,
}

pub(crate) struct MetricsMeter<'a> {
    subject: &'a Subject<'a>,
    nodes: Vec<usize>,
    /// Their places on the last four frames, the newest first.
    recent: VecDeque<Vec<DVec3>>,
    frames: u64,
    jerk_sum: f64,
    penetration_sum_m: f64,
    float_sum_m: f64,
    /// Where in `nodes` the toes are.
    toes: Option<[usize; 2]>,
    /// The toes at 20 fps.
    toe_samples: Vec<[DVec3; 2]>,
}

impl<'a> MetricsMeter<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        let roles = &subject.rig.roles;
        let nodes: Vec<usize> = match subject.rig.body {
            Some(_) => roles.iter().map(|(_, node)| node).collect(),
            None => subject.rig.figure_joints(),
        };
        let toe = |side: Side| {
            let node = roles.get(side.of(Role::LeftToes)).or(roles.get(side.of(Role::LeftFoot)))?;
            nodes.iter().position(|&listed| listed == node)
        };
        Self {
            subject,
            toes: toe(Side::Left).zip(toe(Side::Right)).map(Into::into),
            nodes,
            recent: VecDeque::new(),
            frames: 0,
            jerk_sum: 0.0,
            penetration_sum_m: 0.0,
            float_sum_m: 0.0,
            toe_samples: Vec::new(),
        }
    }

    pub(crate) fn read(&mut self, frame: u64, pose: &Pose) {
        if frame < self.subject.first_frame || self.nodes.is_empty() {
            return;
        }
        self.recent.truncate(3);
        self.recent.push_front(self.nodes.iter().map(|&node| pose.position(node)).collect());
        let lowest_m = self.recent[0].iter().map(|place| place.y).fold(f64::MAX, f64::min);
        self.penetration_sum_m += if lowest_m < -TOLERANCE_M { -lowest_m } else { 0.0 };
        self.float_sum_m += if lowest_m > TOLERANCE_M { lowest_m } else { 0.0 };
        if self.recent.len() == 4 {
            let at = |ago: usize, joint: usize| self.recent[ago][joint];
            let jerk = |j| (at(0, j) - 3.0 * at(1, j) + 3.0 * at(2, j) - at(3, j)).length();
            self.jerk_sum += (0..self.nodes.len()).map(jerk).sum::<f64>();
        }
        self.sample_toes(self.subject.rate);
        self.frames += 1;
    }

    /// Takes each 20 fps sample that falls between the last frame and this one.
    fn sample_toes(&mut self, rate: Rate) {
        let Some(toes) = self.toes else { return };
        let (now, before) = (&self.recent[0], self.recent.get(1).unwrap_or(&self.recent[0]));
        loop {
            let ago = self.frames as f64 - self.toe_samples.len() as f64 * rate.fps() / GMD_FPS;
            if ago < -1e-9 {
                break;
            }
            self.toe_samples.push(toes.map(|toe| now[toe].lerp(before[toe], ago.max(0.0))));
        }
    }

    pub(crate) fn finish(self) -> Metrics {
        let (fps, frames) = (self.subject.rate.fps(), self.frames.max(1) as f64);
        let jerks = self.frames.saturating_sub(3) as f64 * self.nodes.len() as f64;
        Metrics {
            skating_ratio: skating_ratio(&self.toe_samples),
            mean_jerk_mps3: (jerks > 0.0).then(|| self.jerk_sum / jerks * fps * fps * fps),
            mean_penetration_m: self.penetration_sum_m / frames,
            mean_float_m: self.float_sum_m / frames,
            floor_m: self.subject.take_floor_m,
        }
    }
}

fn skating_ratio(toes: &[[DVec3; 2]]) -> Option<f64> {
    let steps = toes.len().checked_sub(1).filter(|&steps| steps > 0)?;
    let skates = |step: usize, foot: usize| {
        let speed =
            |step: usize| horizontal(toes[step + 1][foot] - toes[step][foot]).length() * GMD_FPS;
        // Steps beyond the take's ends count as still.
        let mean = (step.saturating_sub(2)..steps.min(step + 3)).map(speed).sum::<f64>() / 5.0;
        toes[step][foot].y.max(toes[step + 1][foot].y) < GMD_HEIGHT_M
            && speed(step).min(mean) > GMD_SPEED_MPS
    };
    let skating = (0..steps).filter(|&step| skates(step, 0) || skates(step, 1)).count();
    Some(skating as f64 / steps as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratio(height_m: f64, steps_m: &[f64]) -> Option<f64> {
        let places = steps_m.iter().scan(0.0, |x, step| {
            *x += step;
            Some([DVec3::new(*x, height_m, 0.0), DVec3::ZERO])
        });
        skating_ratio(&places.collect::<Vec<_>>())
    }

    #[test]
    fn only_a_low_foot_that_keeps_moving_skates() {
        assert_eq!(ratio(0.04, &[0.05; 11]), Some(1.0));
        assert_eq!(ratio(0.06, &[0.05; 11]), Some(0.0));
        // At 0.6 m/s, the two steps at each end fall short on the five-frame mean.
        assert_eq!(ratio(0.04, &[0.03; 11]), Some(0.6));
        assert_eq!(ratio(0.04, &[0.0, 0.0, 0.0, 0.1, 0.0, 0.0]), Some(0.0));
        assert_eq!(ratio(0.04, &[0.0]), None);
    }
}
