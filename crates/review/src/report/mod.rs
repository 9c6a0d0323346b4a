//! What the front ends print and show, in the shapes that scripts rely on.

mod flag_sheet;
mod inspection;
mod pose_line;
mod samples;
mod scans;
mod telemetry;
mod text;
mod trace;

pub use inspection::Inspection;
pub(crate) use pose_line::ByName;
pub use pose_line::PoseLine;
pub use samples::{Samples, count_clips, count_frames, sample};
pub use scans::{ScanReport, ScanTable, ScannedTake};
