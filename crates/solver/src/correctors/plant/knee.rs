//! The knee's bend plane: it turns to clear the other leg, and relaxes toward the take's own.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::math::angle_about;

use super::PlantSettings;
use crate::{
    ik::Chain,
    motor::{Caps, Limit, Motor, closing_rate},
};

/// Both remedies aim to be done within about a frame, which is why unrationed they alternate.
const REMEDY_HALF_LIFE_S: f64 = 0.004;
/// Clearing aims for this much room, so that the knee does not graze.
const ROOM_M: f64 = 0.02;
/// The farthest that clearing moves a knee, as a share of the leg.
const FARTHEST: f64 = 0.07;
/// With less clearance a radian than this, as on a straight leg, turning is of little use.
const USEFUL_SLOPE_M: f64 = 0.04;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Knee {
    /// From the take's own plane, in radians.
    pub(super) angle: Motor,
    /// How far the solved plane turned in the last step, the take's part included.
    pub(super) turned: f64,
    pub(super) limit: Limit,
    /// The axis of the ghost's knee on the frame before.
    pub(super) pointed: DVec3,
}

impl Knee {
    pub(super) fn new(ghost: &Chain) -> Self {
        Self { angle: Motor::default(), turned: 0.0, limit: Limit::None, pointed: ghost.hinge() }
    }

    /// `clearance` and `slope` are those of the leg at its present angle, over the body's size.
    pub(super) fn advance(
        &mut self,
        ghost: &Chain,
        (clearance, slope): (f64, f64),
        settings: &PlantSettings,
        dt_s: f64,
    ) {
        let before = self.angle.position;
        // The animator's pose outranks a capsule, and a deeply bent knee goes far on a small turn.
        let range = settings
            .knee_range_deg
            .to_radians()
            .min(FARTHEST * ghost.length() / ghost.swivel_radius_m().max(1e-9));
        let wanted = match clearance < 0.0 {
            true => {
                before
                    + (ROOM_M - clearance) * slope
                        / (slope * slope + USEFUL_SLOPE_M * USEFUL_SLOPE_M)
            }
            false => 0.0,
        };
        let gap = wanted.clamp(-range, range) - before;
        let velocity = gap * closing_rate(REMEDY_HALF_LIFE_S, dt_s);
        let own = angle_about(ghost.line, self.pointed, ghost.hinge());
        self.limit = Limit::Range.when(wanted.abs() > range);
        if settings.knee_budget {
            self.ration(velocity, gap, own, settings, dt_s);
        } else {
            self.angle.drive(velocity, Caps { speed: f64::MAX, acceleration: f64::INFINITY }, dt_s);
        }
        (self.turned, self.pointed) = (own + self.angle.position - before, ghost.hinge());
    }

    fn ration(&mut self, velocity: f64, gap: f64, own: f64, settings: &PlantSettings, dt_s: f64) {
        let (before, acceleration) =
            (self.angle.position, settings.knee_acceleration_dps2.to_radians());
        // No faster than it can brake from, or it would ring about its goal.
        let stoppable = (acceleration * gap.abs()).sqrt().min(gap.abs() * closing_rate(0.03, dt_s));
        let eased = self.angle.drive(
            velocity.clamp(-stoppable, stoppable),
            Caps { speed: f64::MAX, acceleration },
            dt_s,
        );

        let turn = own + self.angle.position - before;
        let is_sustained = turn * self.turned >= 0.0;
        let budget = settings.knee_floor_dps.to_radians() * dt_s
            + if is_sustained { own.abs() } else { 0.0 };
        // Only the correction is rationed. Holding back the take's own turn would wind the knee away from it.
        let wanted = self.angle.position - before;
        let allowed = (turn.clamp(-budget, budget) - own).clamp(wanted.min(0.0), wanted.max(0.0));
        self.angle.position = before + allowed;
        self.limit = self.limit.or(eased).or(Limit::Budget.when((allowed - wanted).abs() > 1e-12));
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;
    use stillpoint_motion::math::Turn;

    use super::*;

    /// How far the plane turns on each frame at 60 fps, in degrees, while the take's turns by `own`.
    fn turns(own_deg: &[f64]) -> Vec<f64> {
        let (mut leg, settings) = (Chain::hanging(), PlantSettings::default());
        let mut knee = Knee::new(&leg);
        let step = |degrees: &f64| {
            leg.bends_toward = DQuat::about(leg.line, degrees.to_radians()) * leg.bends_toward;
            knee.advance(&leg, (1.0, 0.0), &settings, 1.0 / 60.0);
            (knee.turned.to_degrees() * 10.0).round() / 10.0
        };
        own_deg.iter().map(step).collect()
    }

    #[test]
    fn a_knee_that_is_clear_turns_just_as_the_takes_does() {
        assert_eq!(turns(&[20.0, 20.0, -20.0]), [20.0, 20.0, -20.0]);
    }
}
