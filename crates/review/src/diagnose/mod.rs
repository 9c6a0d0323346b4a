//! What is wrong with a take, and where it comes from: scans, origins, explanations and comparisons.

mod baseline;
mod compare;
mod edits;
mod explain;
mod findings;
mod fix;
mod inquiry;
mod meaning;
mod note;
mod origin;
mod recurrence;
mod repaired;
mod resolving;
mod scan;
mod scan_flags;
mod unmoved;
mod waivers;

pub use self::{
    compare::{Comparison, Fate, Outcome, Rematch},
    explain::{Activity, Answers, Citation, Evidence, Explanation, JointMeasures, Remedy},
    fix::{Fix, FixChange, FixTarget},
    origin::Experiment,
    scan::{CheckResult, CheckStatus, Scan},
};
pub(crate) use self::{findings::findings, fix::fix, scan::scan, scan_flags::flags_of_scan};
use self::{inquiry::Inquiry, meaning::Meaning, origin::Blame};
