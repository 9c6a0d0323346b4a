//! The facade that the page and the command line both call: setups, reviews and flags.
//!
//! It knows no file system. A [`Host`] supplies bytes, and inputs are known by their SHA-256.

mod bake;
mod cast;
mod error;
mod files;
mod flags;
mod frame;
mod framing;
mod json;
mod report;
mod review;
mod setup;
mod stage;

pub use bake::BakeFormat;
pub use error::Error;
pub use files::{File, Host, MemoryHost, file_name};
pub use flags::{Camera, Flag, FlagsFile, NewFlag, Status};
pub use frame::Frame;
pub use framing::Framing;
pub use report::{Inspection, PoseLine, Samples, sample};
pub use review::Review;
pub use setup::{Input, Setting, Setup};
pub use stillpoint_solver::{Audit, Layers, Player, Replayed, SOLVER_VERSION};
