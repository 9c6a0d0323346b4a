use serde::{Deserialize, Serialize};
use stillpoint_motion::math::smoothstep;

use crate::{Contact, glide::Glide};

/// A glide is not drawn out once it overshoots by this much.
const WIDEST_SWING_M: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    #[default]
    Free,
    Arriving,
    Held,
    Releasing,
}

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) arrive_s: f64,
    pub(crate) release_s: f64,
    /// A glide that would be jerkier than this takes longer, up to twice its time.
    pub(crate) jerk_mps3: f64,
}

impl Timing {
    fn stretched(self, usual_s: f64, offset: Glide) -> f64 {
        let fits = |duration_s: &f64| offset.jerk_to_rest(*duration_s) <= self.jerk_mps3;
        let outward_mps = offset.velocity.dot(offset.position.normalize_or_zero());
        // A glide that sets out away from its goal swings wider the longer it takes.
        let is_wide = |duration_s: &f64| 0.2 * outward_mps * duration_s > WIDEST_SWING_M;
        (4..8)
            .map(|quarters| usual_s * f64::from(quarters) / 4.0)
            .find(|duration_s| fits(duration_s) || is_wide(duration_s))
            .unwrap_or(2.0 * usual_s)
    }

    fn arrival_s(self, contact: &Contact) -> f64 {
        self.stretched(self.arrive_s, Glide { velocity: -contact.entry.velocity, ..contact.entry })
    }
}

/// How far a hand or a foot is into a contact, and its offset from the ghost's.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub(crate) phase: Phase,
    pub(crate) offset: Glide,
    /// Rises to 1 on the way in, and falls to 0 on the way out.
    progress: f64,
    release_left_s: f64,
}

impl Hold {
    /// As it would be on `frame`, had the take begun earlier.
    pub(crate) fn starting(
        contact: Option<&Contact>,
        frame: u64,
        timing: Timing,
        dt_s: f64,
    ) -> Self {
        let Some(contact) = contact else { return Self::default() };
        if contact.start <= frame {
            return Self::held(contact.entry, timing);
        }
        let (arrival_s, left_s) =
            (timing.arrival_s(contact), (contact.start - frame) as f64 * dt_s);
        if left_s >= arrival_s {
            return Self::default();
        }
        Self {
            phase: Phase::Arriving,
            offset: Glide::default().toward(contact.entry, arrival_s, arrival_s - left_s),
            progress: 1.0 - left_s / arrival_s,
            release_left_s: timing.release_s,
        }
    }

    /// Already held, at `offset`.
    pub(crate) fn held(offset: Glide, timing: Timing) -> Self {
        Self { phase: Phase::Held, offset, progress: 1.0, release_left_s: timing.release_s }
    }

    /// From 0 when free to 1 when held, with no kink at either.
    pub(crate) fn firmness(&self) -> f64 {
        smoothstep(self.progress)
    }

    /// Glides toward the start of `contact`, or back to the ghost.
    ///
    /// Returns true inside a contact, where the caller must call [`Self::track`] instead.
    pub(crate) fn advance(
        &mut self,
        contact: Option<&Contact>,
        frame: u64,
        timing: Timing,
        dt_s: f64,
    ) -> bool {
        if self.phase == Phase::Held && contact.is_none_or(|contact| contact.start >= frame) {
            self.release_left_s = timing.stretched(timing.release_s, self.offset);
        }
        // Counted from the frame before this one, where the offset still is.
        let arrives_in_s = |contact: &Contact| (contact.start + 1 - frame) as f64 * dt_s;
        match contact {
            Some(contact) if contact.start < frame => {
                *self = Self::held(self.offset, timing);
                return true;
            }
            // With no time to rejoin the ghost, it goes straight from one contact to the next.
            Some(contact)
                if self.phase == Phase::Arriving
                    || arrives_in_s(contact) <= timing.arrival_s(contact) + dt_s
                    || self.phase != Phase::Free
                        && arrives_in_s(contact) <= self.release_left_s =>
            {
                self.offset = self.offset.toward(contact.entry, arrives_in_s(contact), dt_s);
                self.progress += (1.0 - self.progress) * dt_s / arrives_in_s(contact);
                self.phase = if contact.start == frame { Phase::Held } else { Phase::Arriving };
                self.release_left_s = timing.release_s;
            }
            _ => {
                self.offset = self.offset.toward(Glide::default(), self.release_left_s, dt_s);
                self.progress *= 1.0 - dt_s / self.release_left_s.max(dt_s);
                self.release_left_s = (self.release_left_s - dt_s).max(0.0);
                self.phase = if self.progress == 0.0 { Phase::Free } else { Phase::Releasing };
            }
        }
        false
    }

    /// Puts the offset at `position`, and notes how it moves so that a release can carry on from it.
    ///
    /// A turn that is sharper than `sharpest_mps2` is a shake of the take, and only that much of it is carried on.
    pub(crate) fn track(&mut self, position: glam::DVec3, sharpest_mps2: f64, dt_s: f64) {
        let Glide { position: before, velocity, acceleration } = self.offset;
        // Smoothing over a thirtieth of a second keeps the noise of fast captures out of the release.
        let freshness = (dt_s * 30.0).min(1.0);
        let change = ((position - before) / dt_s - velocity) * freshness;
        let new_velocity = velocity + change.clamp_length_max(sharpest_mps2 * dt_s);
        let acceleration = acceleration.lerp((new_velocity - velocity) / dt_s, freshness);
        self.offset = Glide { position, velocity: new_velocity, acceleration }.tamed();
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn a_release_carries_on_a_slide_but_little_of_a_shake() {
        let speed_after = |places_m: [f64; 4]| {
            let mut hold = Hold::default();
            places_m.into_iter().for_each(|x| hold.track(DVec3::X * x, 15.0, 1.0 / 30.0));
            hold.offset.velocity.length()
        };
        assert!((speed_after([0.02, 0.04, 0.06, 0.08]) - 0.6).abs() < 1e-9);
        // Its steps are of 1.5 and 3 m/s.
        for shake_m in [[0.0, 0.0, 0.0, -0.05], [0.0, 0.0, -0.05, 0.05], [0.0, -0.05, 0.05, -0.05]]
        {
            assert!(speed_after(shake_m) < 0.51, "{shake_m:?}");
        }
    }
}
