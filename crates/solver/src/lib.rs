//! Stateful correctors on one integer clock.
//!
//! A [`Player`] shows a [`Take`] through a [`Stack`] of [`Corrector`]s. However it reaches a frame,
//! it holds the bits that straight playback from frame 0 gives there.

mod checkpoints;
mod clock;
mod contacts;
mod corrector;
mod correctors;
mod foot;
mod glide;
mod hash;
mod ik;
mod player;
mod stack;
mod take;
mod telemetry;

pub use clock::Step;
pub use contacts::{Contact, ContactOverride, ContactSettings, Contacts};
pub use corrector::{CannotBind, Corrector, FrameInput, Goals, Pin};
pub use correctors::{Plant, PlantSettings, Root, RootSettings};
pub use hash::{Hash, HashError};
pub use player::{Layers, Player, Replayed};
pub use stack::Stack;
pub use take::Take;
pub use telemetry::{Channel, Telemetry};

/// Rises whenever any result changes. Hashes compare only within one version.
pub const SOLVER_VERSION: u32 = 1;
