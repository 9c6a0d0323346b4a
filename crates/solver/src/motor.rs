//! Numbers that move smoothly: on a spring, or under caps on speed and acceleration.
//!
//! Keep a [`Motor`] in a corrector's state, run it in `advance`, and read its position in `apply`.

use serde::{Deserialize, Serialize};

/// Which cap held a correction back. Telemetry reports it by its place in [`Limit::LABELS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    #[default]
    None,
    Acceleration,
    Speed,
    Budget,
    Range,
    Reach,
}

impl Limit {
    /// For a [`Channel::choice`](crate::Channel::choice) named `limit`, which `explain` reads.
    pub const LABELS: &[&str] = &["none", "acceleration", "speed", "budget", "range", "reach"];

    pub(crate) fn when(self, saturated: bool) -> Self {
        if saturated { self } else { Self::None }
    }

    /// The more serious of the two.
    pub(crate) fn or(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// What to report on that channel.
    pub fn number(self) -> f64 {
        f64::from(self as u8)
    }
}

/// In any one unit, a second and a second squared.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Caps {
    pub speed: f64,
    pub acceleration: f64,
}

impl Caps {
    /// A cap below zero counts as zero.
    pub fn new(speed: f64, acceleration: f64) -> Self {
        Self { speed: speed.max(0.0), acceleration: acceleration.max(0.0) }
    }
}

/// One number that moves under rate caps.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motor {
    pub position: f64,
    pub velocity: f64,
}

impl Motor {
    /// Follows `target` on a critically damped spring, `lag_s` behind it, which must be above zero.
    pub fn follow(&mut self, target: f64, lag_s: f64, dt_s: f64) {
        if [target, self.position, self.velocity] == [0.0; 3] {
            return;
        }
        let (rate, gap) = (2.0 / lag_s, self.position - target);
        let (decay, drift) = (libm::exp(-rate * dt_s), (self.velocity + rate * gap) * dt_s);
        (self.position, self.velocity) =
            (target + (gap + drift) * decay, (self.velocity - rate * drift) * decay);
        self.settle(target);
    }

    /// Coming fully to rest lets a corrector skip its work.
    fn settle(&mut self, urge: f64) {
        if [urge, self.position, self.velocity].iter().all(|value| value.abs() < 1e-6) {
            *self = Self::default();
        }
    }

    /// Runs one step as near to the `wanted` velocity as the caps allow.
    pub fn drive(&mut self, wanted: f64, caps: Caps, dt_s: f64) -> Limit {
        let most = caps.acceleration * dt_s;
        let change = wanted.clamp(-caps.speed, caps.speed) - self.velocity;
        self.velocity += change.clamp(-most, most);
        self.position += self.velocity * dt_s;
        self.settle(wanted);
        Limit::Acceleration
            .when(change.abs() > most)
            .or(Limit::Speed.when(wanted.abs() > caps.speed))
    }
}

/// The rate, a second, at which steps of `dt_s` close half of any gap in `half_life_s`.
pub fn closing_rate(half_life_s: f64, dt_s: f64) -> f64 {
    (1.0 - libm::exp2(-dt_s / half_life_s)) / dt_s
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_cap_that_holds_it() {
        let (mut motor, caps) = (Motor::default(), Caps { speed: 2.0, acceleration: 1.0 });
        assert_eq!((motor.drive(1.5, caps, 1.0), motor.velocity), (Limit::Acceleration, 1.0));
        assert_eq!((motor.drive(9.0, caps, 1.0), motor.velocity), (Limit::Speed, 2.0));
        assert_eq!((motor.drive(1.5, caps, 1.0), motor.position), (Limit::None, 4.5));
    }
}
