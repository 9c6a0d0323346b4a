//! What the front ends print and show, in the shapes that scripts rely on.

mod flag_sheet;
mod inspection;
mod lanes;
mod pose_line;
mod samples;
mod scans;
mod telemetry;
mod text;

pub use inspection::Inspection;
pub use lanes::Lane;
pub use pose_line::PoseLine;
pub use samples::{Samples, count_clips, sample};
pub use scans::{ScanReport, ScannedTake};
