use glam::DVec3;
use serde::{Deserialize, Serialize};

/// A moving offset, in metres and seconds, that can be steered with the least jerk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glide {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) acceleration: DVec3,
}

/// A glide that starts or ends faster than this swings wide of its way.
const FASTEST_MPS: f64 = 0.9;
const SHARPEST_MPS2: f64 = 4.0;

impl Glide {
    /// With no more speed and acceleration than a glide can shed in passing.
    pub(crate) fn tamed(self) -> Self {
        Self {
            velocity: self.velocity.clamp_length_max(FASTEST_MPS),
            acceleration: self.acceleration.clamp_length_max(SHARPEST_MPS2),
            ..self
        }
    }

    /// The jerk with which a glide from here to rest in `duration_s` sets out.
    pub(crate) fn jerk_to_rest(self, duration_s: f64) -> f64 {
        let t = duration_s;
        (60.0 * self.position + 36.0 * t * self.velocity + 9.0 * t * t * self.acceleration).length()
            / (t * t * t)
    }

    pub(crate) fn scaled(self, by: f64) -> Self {
        Self {
            position: self.position * by,
            velocity: self.velocity * by,
            acceleration: self.acceleration * by,
        }
    }

    /// The start of the curve through three positions that are `stride_s` apart.
    pub(crate) fn through([first, second, third]: [DVec3; 3], stride_s: f64) -> Self {
        let acceleration = (third - 2.0 * second + first) / (stride_s * stride_s);
        Self {
            position: first,
            velocity: (second - first) / stride_s - acceleration * stride_s / 2.0,
            acceleration,
        }
    }

    /// Moves `dt_s` along the quintic that meets `target` in `remaining_s`.
    ///
    /// Planning again from any point of that path gives the same path, at any step length.
    pub(crate) fn toward(self, target: Glide, remaining_s: f64, dt_s: f64) -> Glide {
        if remaining_s <= dt_s * 1.001 {
            return target;
        }
        // Time is counted in units of `remaining_s`.
        let (v0, a0) = (self.velocity * remaining_s, self.acceleration * remaining_s * remaining_s);
        let gap = target.position - self.position - v0 - a0 / 2.0;
        let velocity_gap = target.velocity * remaining_s - v0 - a0;
        let acceleration_gap = target.acceleration * remaining_s * remaining_s - a0;
        let c3 = 10.0 * gap - 4.0 * velocity_gap + acceleration_gap / 2.0;
        let c4 = -15.0 * gap + 7.0 * velocity_gap - acceleration_gap;
        let c5 = 6.0 * gap - 3.0 * velocity_gap + acceleration_gap / 2.0;
        let t = dt_s / remaining_s;
        Glide {
            position: self.position + t * (v0 + t * (a0 / 2.0 + t * (c3 + t * (c4 + t * c5)))),
            velocity: (v0 + t * (a0 + t * (3.0 * c3 + t * (4.0 * c4 + t * 5.0 * c5))))
                / remaining_s,
            acceleration: (a0 + t * (6.0 * c3 + t * (12.0 * c4 + t * 20.0 * c5)))
                / (remaining_s * remaining_s),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_same_path_at_any_step_length() {
        let start = Glide { position: DVec3::X, velocity: DVec3::Y, acceleration: DVec3::Z };
        let target = Glide { velocity: DVec3::NEG_X, ..Glide::default() };
        let in_one = start.toward(target, 0.3, 0.2);
        let in_two = start.toward(target, 0.3, 0.1).toward(target, 0.2, 0.1);
        assert!(in_one.position.abs_diff_eq(in_two.position, 1e-12));
        assert!(start.toward(target, 0.3, 0.299).velocity.abs_diff_eq(target.velocity, 0.01));
    }
}
