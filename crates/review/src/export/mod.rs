//! What is taken away from a session: bakes, hand shapes, and reports in the shapes that scripts rely on.

pub(crate) mod bake;
mod flag_sheet;
pub(crate) mod hand_shapes;
mod inspection;
mod pose_line;
mod samples;
mod scans;
pub(crate) mod telemetry;
pub(crate) mod text;

pub use self::{
    bake::Reduction,
    hand_shapes::{HandsReport, SolveOptions},
    inspection::{Inspection, Overview},
    pose_line::PoseLine,
    samples::{Samples, count_clips, count_frames, sample},
    scans::{ScanReport, ScanTable, ScannedTake},
};
pub(crate) use self::{inspection::inspect, pose_line::pose_line};
