//! When each foot is on the ground and each hand on it or on a prop. Labelled once, before any solving.

mod anchors;
mod feet;
mod footing;
mod hands;
mod obstacles;
mod runs;
mod settings;

pub(crate) use footing::Footing;
use std::ops::Range;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
pub use settings::{ContactOverride, ContactSettings};
use stillpoint_motion::{Body, Limb, Side};

use crate::{
    Rig, Take,
    glide::Glide,
    relief::{Relief, Reliefs, Whirls},
};

/// A run of frames through which a hand or a foot should hold still.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Contact {
    pub start: u64,
    /// Included.
    pub end: u64,
    pub(crate) surface: Surface,
    /// The correction that the contact starts with.
    pub(crate) entry: Glide,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Surface {
    /// With the share of the foot's slide that is cancelled.
    Ground { share: f64 },
    /// With the ghost's palm at the start of the contact.
    Prop { index: usize, palm: DVec3, turn: DQuat },
}

/// The contacts of each hand and foot, in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contacts {
    hands: [Vec<Contact>; 2],
    feet: feet::Footfalls,
    /// Under a tree or playback settings: those of each clip, played alone.
    clips: Vec<feet::Footfalls>,
    /// Likewise. A plain take has them worked into its contacts.
    overrides: Vec<ContactOverride>,
    /// Likewise, for each frame.
    floors_mps: Vec<DVec3>,
    /// The last frame of a plain clip that ends as it starts.
    pub(crate) lap: Option<u64>,
}

impl Contacts {
    /// Labels the take on its own body, `source`, and measures each contact on the character.
    pub fn label(take: &Take, source: &Body, rig: &Rig, settings: &ContactSettings) -> Self {
        let Ok(character) = rig.body() else { return Self::default() };
        let bodies = [source, character];
        let of_clip = |take: &Take, settings: &ContactSettings| {
            let mut whirls = Whirls::of(rig);
            let feet = feet::label(take, bodies, settings, &mut whirls).unwrap_or_default();
            let mut contacts = Self { feet, ..Self::default() };
            let rests;
            (contacts.feet.reliefs, rests) = Reliefs::plan(take, bodies, rig, &whirls, settings);
            let contact = |frames: Range<u64>| Contact {
                start: frames.start,
                end: frames.end - 1,
                surface: Surface::Ground { share: 1.0 },
                entry: Glide::default(),
            };
            contacts.hands = rests.map(|own| own.into_iter().map(contact).collect());
            contacts.lap = contacts.feet.reliefs.is_loop().then(|| take.last_frame());
            contacts
        };
        let mut contacts = match take.run() {
            None => {
                let mut contacts = of_clip(take, settings);
                obstacles::step_clear(take, rig, &mut contacts.feet);
                contacts
            }
            Some(run) => {
                let plain = ContactSettings { overrides: Vec::new(), ..settings.clone() };
                let clips = run.clips().map(|clip| of_clip(&take.of_clip(clip), &plain).feet);
                let (clips, overrides) = (clips.collect(), settings.overrides.clone());
                let mut contacts = Self { clips, overrides, ..Self::default() };
                let jerks = contacts.clips.iter().map(|clip| clip.glide_jerk_mps3);
                contacts.feet.glide_jerk_mps3 = jerks.fold(0.0, f64::max);
                contacts.observe(run, take.rate(), take.last_frame());
                contacts
            }
        };
        if let Some(grips) = hands::label(take, bodies, &rig.props, settings) {
            contacts.hands = grips;
        }
        contacts
    }

    pub fn of(&self, limb: Limb, side: Side) -> &[Contact] {
        &(if limb == Limb::Arm { &self.hands } else { &self.feet.contacts })[side as usize]
    }

    /// Zero, unless the take walks on the spot.
    pub fn floor_velocity_mps(&self, frame: u64) -> DVec3 {
        let of_run = usize::try_from(frame).ok().and_then(|frame| self.floors_mps.get(frame));
        of_run.copied().unwrap_or(self.feet.floor_velocity_mps)
    }

    /// How jerky a foot's way into and out of a contact may be, unseen in this take's own motion.
    pub(crate) fn glide_jerk_mps3(&self) -> f64 {
        self.feet.glide_jerk_mps3
    }

    /// Of a plain clip.
    pub(crate) fn relief(&self, frame: u64) -> Relief {
        self.feet.reliefs.at(frame as f64)
    }

    /// Whether a hand ever holds a prop.
    pub(crate) fn has_grips(&self) -> bool {
        self.hands.iter().flatten().any(|contact| matches!(contact.surface, Surface::Prop { .. }))
    }

    /// After the last contact of a foot in a loop comes its first.
    pub(crate) fn current_or_next(&self, limb: Limb, side: Side, frame: u64) -> Option<Contact> {
        let contacts = self.of(limb, side);
        let in_next_lap = || {
            let (lap, first) =
                self.lap.filter(|&lap| limb == Limb::Leg && frame <= lap).zip(contacts.first())?;
            Some(Contact { start: first.start + lap, end: first.end + lap, ..*first })
        };
        contacts
            .get(contacts.partition_point(|contact| contact.end < frame))
            .copied()
            .or_else(in_next_lap)
    }
}
