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
mod overlays;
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
pub use flags::{Camera, Edit, Flag, FlagsFile, NewFlag, Reply, Status, Verdict};
pub use frame::Frame;
pub use framing::{Framing, Viewpoint};
pub use inquiry::{Experiment, Finding, Origin};
pub use overlays::{GhostPlace, Overlays, Scenery, SlideCache};
pub use report::{
    Inspection, PoseLine, Samples, ScanReport, ScannedTake, count_clips, count_frames, sample,
};
pub use review::Review;
pub use scan::{CheckResult, CheckStatus, Scan};
pub use setup::{EngineFile, Input, Setting, Setup};
pub use stillpoint_formats::check_size;
pub use stillpoint_motion::{Part, Role};
pub use stillpoint_solver::{Audit, Contacts, Layers, Player, Replayed, SOLVER_VERSION};
