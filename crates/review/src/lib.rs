//! The facade that the page and the command line both call: setups, reviews, checks and flags.
//!
//! It knows no file system. A [`Host`] supplies bytes, and inputs are known by their SHA-256.

mod bake;
mod cast;
mod checkpoint;
mod checks;
mod compare;
mod curves;
mod engine;
mod error;
mod explain;
mod files;
mod flags;
mod frame;
mod framing;
mod hand_shapes;
mod inquiry;
mod json;
mod labels;
mod member;
mod overlays;
mod playing;
mod props;
mod report;
mod review;
mod scan;
mod setup;
mod stage;

pub use bake::{BakeFormat, Reduction};
pub use checkpoint::Checkpoint;
pub use checks::{ByLayer, Check, Layer, Metrics};
pub use compare::{Comparison, Fate, Outcome, Rematch};
pub use curves::{CurveEditor, CurveTarget, Picked, Plot};
pub use error::Error;
pub use explain::{Activity, Answers, Citation, Evidence, Explanation};
pub use files::{File, FileHasher, Host, MemoryHost, file_name};
pub use flags::{Camera, Edit, Flag, FlagsFile, NewFlag, Reply, Status, Verdict};
pub use frame::Frame;
pub use framing::{Framing, Viewpoint};
pub use hand_shapes::{HandsReport, SolveOptions};
pub use inquiry::{Experiment, Finding, Origin};
pub use labels::Labels;
pub use overlays::{GhostPlace, Overlays, Scenery, SlideCache};
pub use playing::{PlaybackState, TreeStatus};
pub use report::{
    Inspection, PoseLine, Samples, ScanReport, ScanTable, ScannedTake, count_clips, count_frames,
    sample,
};
pub use review::Review;
pub use scan::{CheckResult, CheckStatus, Scan};
pub use setup::{CorrectorName, EngineFile, Input, Setting, Setup};
pub use stillpoint_formats::{BvhStream, check_size};
pub use stillpoint_motion::{ClipId, KeyEdit, Part, Role};
pub use stillpoint_solver::{
    Audit, Contacts, CorrectorCheck, Layers, Player, Replayed, SOLVER_VERSION,
};
