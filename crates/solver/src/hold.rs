use serde::{Deserialize, Serialize};
use stillpoint_motion::math::smoothstep;

use crate::{Contact, glide::Glide};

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
    /// Already held, at `offset`.
    pub(crate) fn held(offset: Glide) -> Self {
        Self { phase: Phase::Held, offset, progress: 1.0, release_left_s: 0.0 }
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
        // Counted from the frame before this one, where the offset still is.
        let arrives_in_s = |contact: &Contact| (contact.start + 1 - frame) as f64 * dt_s;
        match contact {
            Some(contact) if contact.start < frame => {
                *self = Self { release_left_s: timing.release_s, ..Self::held(self.offset) };
                return true;
            }
            Some(contact) if arrives_in_s(contact) <= timing.arrive_s + dt_s => {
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
    pub(crate) fn track(&mut self, position: glam::DVec3, dt_s: f64) {
        let Glide { position: before, velocity, acceleration } = self.offset;
        // Smoothing over a thirtieth of a second keeps the noise of fast captures out of the release.
        let freshness = (dt_s * 30.0).min(1.0);
        let new_velocity = velocity.lerp((position - before) / dt_s, freshness);
        let acceleration = acceleration.lerp((new_velocity - velocity) / dt_s, freshness);
        self.offset = Glide { position, velocity: new_velocity, acceleration }.tamed();
    }
}
