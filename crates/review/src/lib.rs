//! The facade that the page and the command line both call: setups, reviews, checks and flags.
//!
//! It knows no file system. A [`Host`] supplies bytes, and inputs are known by their SHA-256.

mod bake;
mod cast;
mod checks;
mod compare;
mod engine;
mod error;
mod explain;
mod files;
mod flags;
mod frame;
mod framing;
mod inquiry;
mod json;
mod report;
mod review;
mod scan;
mod setup;
mod stage;

pub use bake::BakeFormat;
pub use checks::{ByLayer, Check, Layer, Metrics};
pub use compare::{Comparison, Fate, Outcome, Rematch};
pub use error::Error;
pub use explain::{Activity, Answers, Citation, Evidence, Explanation};
pub use files::{File, Host, MemoryHost, file_name};
pub use flags::{Camera, Edit, Flag, FlagsFile, NewFlag, Reply, Status};
pub use frame::Frame;
pub use framing::{Framing, Viewpoint};
pub use inquiry::{Experiment, Finding, Origin};
pub use report::{
    Inspection, Lane, PoseLine, Samples, ScanReport, ScannedTake, count_clips, sample,
};
pub use review::Review;
pub use scan::{CheckResult, CheckStatus, Scan};
pub use setup::{EngineFile, Input, Setting, Setup};
pub use stillpoint_formats::check_size;
pub use stillpoint_motion::Role;
pub use stillpoint_solver::{Audit, Layers, Player, Replayed, SOLVER_VERSION};
