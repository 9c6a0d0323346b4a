//! A foot that was pinned in passing, as in a fade to an idle, steps to where the take has it.

use serde::{Deserialize, Serialize};
use stillpoint_motion::math::smoothstep;

/// An adult's foot that is farther than this from the take's steps back, once the take's has stood for a while.
const FAR_M: f64 = 0.05;
const WAIT_S: f64 = 0.3;
const STEP_S: f64 = 0.45;
const HEIGHT_M: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Restep {
    waited_s: f64,
    left_s: f64,
}

impl Restep {
    pub(super) fn is_under_way(&self) -> bool {
        self.left_s > 0.0
    }

    /// For an adult.
    pub(super) fn height(&self) -> f64 {
        HEIGHT_M * smoothstep(2.5 * self.left_s.min(STEP_S - self.left_s) / STEP_S)
    }

    /// `off_m` is for an adult, and 0 unless the foot is free to step. Returns the time left of a step that was under way.
    pub(super) fn advance(&mut self, off_m: f64, dt_s: f64) -> Option<f64> {
        let left_s = self.is_under_way().then_some(self.left_s);
        *self = match left_s {
            Some(left_s) => Self { waited_s: 0.0, left_s: (left_s - dt_s).max(0.0) },
            None if off_m <= FAR_M => Self::default(),
            None if self.waited_s < WAIT_S => Self { waited_s: self.waited_s + dt_s, left_s: 0.0 },
            None => Self { waited_s: 0.0, left_s: STEP_S },
        };
        left_s
    }
}
