use glam::DVec3;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stillpoint_motion::{Limb, Pose, Rate, Role, Side};

use crate::{
    Channel, Contact, Contacts, Step, Telemetry,
    contacts::{Footing, Surface},
    relief::Relief,
};

/// How far ahead a corrector may see.
pub(crate) const LOOK_AHEAD_S: f64 = 0.5;

/// One stage of the solver. All that it remembers is in `State`, which only `advance` can change.
///
/// In a step, every corrector first publishes its goals; then each in turn advances and applies.
/// Frame 0 is `init`, `goals` and `apply`. A frozen evaluation is `apply` alone.
pub trait Corrector {
    type State: Clone + Serialize + DeserializeOwned + 'static;

    /// In a [`Registry`](crate::Registry), the name that it is registered under counts instead.
    fn name(&self) -> &'static str;

    /// The joint, if any, that it moves only to serve the goals of other correctors.
    ///
    /// Switching those off stills it too, so a fault of that joint is blamed on it and not on them.
    fn follower(&self) -> Option<Role> {
        None
    }

    /// What `apply` reports, in the order of its calls to [`Telemetry::report`].
    fn channels(&self) -> Vec<Channel> {
        Vec::new()
    }

    fn init(&self, input: &FrameInput) -> Self::State;

    /// The state to start a seamless loop in, from the one that a lap `ended` in and the one that `init` gave.
    ///
    /// Keep what has to settle, and the loop has no seam. Places in the world do not carry over.
    fn lapped(&self, _ended: &Self::State, fresh: Self::State) -> Self::State {
        fresh
    }

    fn goals(&self, _state: &Self::State, _input: &FrameInput, _goals: &mut Goals) {}

    /// `pose` is what the correctors before this one have made of the frame.
    fn advance(
        &self,
        state: &mut Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    );

    fn apply(
        &self,
        state: &Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    );
}

/// Why a corrector cannot drive a rig.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotBind(pub String);

impl CannotBind {
    pub(crate) fn missing(role: Role) -> Self {
        Self(format!("the rig has no {role}"))
    }
}

/// What the take gives the correctors for one frame.
pub struct FrameInput<'a> {
    pub frame: u64,
    pub rate: Rate,
    /// The take on the character, with its repairs and before any corrector.
    pub ghost: &'a Pose,
    pub(crate) contacts: &'a Contacts,
    /// Under a tree or playback settings, it stands in for the feet's `contacts`.
    pub(crate) footing: Option<Footing>,
    pub(crate) relief: Relief,
}

impl FrameInput<'_> {
    /// The contact that a foot has with the floor or a hand with a prop, or else the next if it starts within half a second.
    pub fn contact(&self, limb: Limb, side: Side) -> Option<Contact> {
        if let Some(footing) = self.footing.filter(|_| limb == Limb::Leg) {
            return footing.contact(side, self.frame);
        }
        let horizon = self.frame.saturating_add(self.rate.frames_in(LOOK_AHEAD_S));
        self.contacts.current_or_next(limb, side, self.frame).filter(|contact| {
            contact.start <= horizon
                && (limb == Limb::Leg || matches!(contact.surface, Surface::Prop { .. }))
        })
    }

    /// Zero, unless the take walks on the spot.
    pub fn floor_velocity_mps(&self) -> DVec3 {
        let own = self.footing.map(|footing| footing.floor_velocity_mps);
        own.unwrap_or_else(|| self.contacts.floor_velocity_mps(self.frame))
    }
}

/// Where a corrector wants a wrist or an ankle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pin {
    /// In the world.
    pub position_m: DVec3,
    /// From 0 to 1 as the contact is made, and back as it is let go.
    pub firmness: f64,
}

/// What correctors tell each other. It is cleared before each step, and is part of a checkpoint.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Goals {
    pins: [[Option<Pin>; 2]; 2],
    /// By how much more than its firmness each pin has taken its limb from the ghost's place.
    #[serde(default, skip_serializing_if = "has_no_lead")]
    leads: [[f64; 2]; 2],
    /// How far each limb's bend plane is turned from the take's, in radians.
    bends: [[f64; 2]; 2],
    /// How far a later corrector will move the hips.
    pub shove_m: DVec3,
}

/// So that a rig with no pins keeps the hashes that its users have stored.
fn has_no_lead(leads: &[[f64; 2]; 2]) -> bool {
    leads.as_flattened().iter().all(|&lead| lead == 0.0)
}

impl Goals {
    pub fn pin(&self, limb: Limb, side: Side) -> Option<Pin> {
        self.pins[limb as usize][side as usize]
    }

    pub fn set_pin(&mut self, limb: Limb, side: Side, pin: Pin) {
        self.pins[limb as usize][side as usize] = Some(pin);
        self.leads[limb as usize][side as usize] = 0.0;
    }

    /// One that glides from the ghost's place by itself, so that the limb follows it however loose it is.
    pub(crate) fn set_gliding_pin(&mut self, limb: Limb, side: Side, pin: Pin) {
        self.set_pin(limb, side, pin);
        self.leads[limb as usize][side as usize] = 1.0 - pin.firmness;
    }

    /// Where a limb's pin will leave its end, which is at `free` without it, and at `on_ghost` with no corrector at all.
    pub(crate) fn pinned(&self, limb: Limb, side: Side, free: DVec3, on_ghost: DVec3) -> DVec3 {
        let lead = self.leads[limb as usize][side as usize];
        self.pin(limb, side).map_or(free, |Pin { position_m, firmness }| {
            free.lerp(position_m, firmness) + lead * (position_m - on_ghost)
        })
    }

    /// How far a later corrector will turn the limb's bend plane, in radians.
    pub fn bend(&self, limb: Limb, side: Side) -> f64 {
        self.bends[limb as usize][side as usize]
    }

    /// Takes `share` of what `more` asks for beyond these.
    pub(crate) fn mix_in(&mut self, more: &Self, share: f64) {
        let own = self.pins.as_flattened_mut().iter_mut().zip(self.leads.as_flattened_mut());
        let theirs = more.pins.as_flattened().iter().zip(more.leads.as_flattened());
        for ((own, own_lead), (pin, lead)) in own.zip(theirs).filter(|((own, _), _)| own.is_none())
        {
            *own = pin.map(|pin| Pin { firmness: pin.firmness * share, ..pin });
            *own_lead = lead * share;
        }
        for (own, more) in self.bends.as_flattened_mut().iter_mut().zip(more.bends.as_flattened()) {
            *own += (more - *own) * share;
        }
        self.shove_m += (more.shove_m - self.shove_m) * share;
    }

    pub fn set_bend(&mut self, limb: Limb, side: Side, angle: f64) {
        self.bends[limb as usize][side as usize] = angle;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_moves_a_limb_by_the_share_that_is_mixed_in() {
        let pin = Pin { position_m: DVec3::X, firmness: 0.25 };
        let reached = |set: fn(&mut Goals, Limb, Side, Pin), share: f64| {
            let [mut mixed, mut more] = [Goals::default(); 2];
            set(&mut more, Limb::Leg, Side::Left, pin);
            mixed.mix_in(&more, share);
            mixed.pinned(Limb::Leg, Side::Left, DVec3::ZERO, DVec3::ZERO).x
        };
        let shares = [0.0, 0.5, 1.0];
        assert_eq!(shares.map(|share| reached(Goals::set_pin, share)), [0.0, 0.125, 0.25]);
        assert_eq!(shares.map(|share| reached(Goals::set_gliding_pin, share)), shares);
    }
}
