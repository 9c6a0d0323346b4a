//! What the front ends print and show, in the shapes that scripts rely on.

mod inspection;
mod pose_line;
mod samples;
mod telemetry;

pub use inspection::Inspection;
pub use pose_line::PoseLine;
pub use samples::{Samples, sample};
