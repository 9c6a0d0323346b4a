//! Stateful correctors on one integer clock.
//!
//! A [`Player`] shows a [`Take`] through a [`Stack`] of [`Corrector`]s. However it reaches a frame,
//! it holds the bits that straight playback from frame 0 gives there.
//!
//! To write a corrector, implement [`Corrector`] with the help of [`ik`], [`motor`] and [`math`],
//! and add it to a [`Registry`].

mod actor;
mod audit;
mod checkpoints;
mod clock;
mod contacts;
mod corrector;
mod correctors;
mod erased;
mod faded;
mod foot;
mod glide;
mod hash;
mod hold;
pub mod ik;
pub mod math;
pub mod motor;
mod passes;
mod player;
mod recording;
mod registry;
mod relief;
mod repair;
mod rig;
mod saved;
mod solver;
mod stack;
mod take;
mod take_state;
mod telemetry;

pub use actor::{BoundActor, BoundActor as Act};
pub use audit::{Audit, CorrectorCheck, Horizon, SeekCheck};
pub use clock::Step;
pub use contacts::{Contact, ContactOverride, ContactSettings, Contacts};
pub use corrector::{CannotBind, Corrector, FrameInput, Goals, Pin};
pub use correctors::{
    Avoid, AvoidSettings, Grip, GripSettings, Hand, HandSettings, HeldShape, Plant, PlantSettings,
    Root, RootSettings, Swivel, SwivelSettings,
};
pub use faded::Faded;
pub use hash::{Hash, HashError};
pub use passes::Conduct;
pub use player::{Player, Replayed};
#[doc(hidden)]
pub use recording::RecordedPass;
pub use recording::{Recorded, RecordedChannel, Recording};
pub use registry::{BadSetting, Registration, Registry};
#[doc(hidden)]
pub use repair::{Repair, RepairKind, Repaired, Repairing, Tone, Way};
pub use rig::Rig;
pub use saved::Restored;
pub use solver::Layers;
pub use stack::Stack;
pub use stillpoint_motion::{Body, Capsule, Hull, Limb, Pose, Role, Side, Skeleton};
pub use take::Take;
pub use take_state::RunKind;
pub use telemetry::{Channel, Telemetry};

/// Rises whenever any result changes. Hashes compare only within one version.
pub const SOLVER_VERSION: u32 = 9;
