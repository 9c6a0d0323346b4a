//! When each foot is on the ground and each hand on a prop. Labelled once, before any solving.

mod feet;
mod hands;
mod runs;
mod settings;

use glam::{DQuat, DVec3};
pub use settings::{ContactOverride, ContactSettings};
use stillpoint_motion::{Body, Limb, Side};

use crate::{Rig, Take, glide::Glide};

/// A run of frames through which a hand or a foot should hold still.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub start: u64,
    /// Included.
    pub end: u64,
    pub(crate) surface: Surface,
    /// The correction that the contact starts with.
    pub(crate) entry: Glide,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface {
    Ground,
    /// With the ghost's palm at the start of the contact.
    Prop {
        index: usize,
        palm: DVec3,
        turn: DQuat,
    },
}

/// The contacts of each hand and foot, in order.
#[derive(Clone, Debug, Default)]
pub struct Contacts {
    hands: [Vec<Contact>; 2],
    feet: feet::Footfalls,
}

impl Contacts {
    /// Labels the take on its own body, `source`, and measures each contact on the character.
    pub fn label(take: &Take, source: &Body, rig: &Rig, settings: &ContactSettings) -> Self {
        let Ok(character) = rig.body() else { return Self::default() };
        let bodies = [source, character];
        Self {
            hands: hands::label(take, bodies, &rig.props, settings).unwrap_or_default(),
            feet: feet::label(take, bodies, settings).unwrap_or_default(),
        }
    }

    pub fn of(&self, limb: Limb, side: Side) -> &[Contact] {
        &(if limb == Limb::Arm { &self.hands } else { &self.feet.contacts })[side as usize]
    }

    /// Zero, unless the take walks on the spot.
    pub fn floor_velocity_mps(&self) -> DVec3 {
        self.feet.floor_velocity_mps
    }

    /// The longest that a foot's offset may be within the take's deviation budget.
    pub(crate) fn affordable_offset_m(&self) -> f64 {
        self.feet.affordable_offset_m
    }

    pub(crate) fn current_or_next(&self, limb: Limb, side: Side, frame: u64) -> Option<&Contact> {
        let contacts = self.of(limb, side);
        contacts.get(contacts.partition_point(|contact| contact.end < frame))
    }
}
