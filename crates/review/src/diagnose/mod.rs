//! What is wrong with a take, and where it comes from: scans, origins, explanations and comparisons.

mod audit;
mod baseline;
mod close_calls;
mod compare;
mod edits;
mod explain;
mod findings;
mod fix;
mod inquiry;
mod meaning;
mod note;
mod origin;
mod own_passes;
mod param_values;
mod recurrence;
mod repaired;
mod resolving;
mod scan;
mod scan_flags;
mod unmoved;
mod waivers;

pub(crate) use self::{
    audit::audit,
    findings::findings,
    fix::fix,
    scan::scan,
    scan_flags::{flags_of_scan, scan_with_flags},
};
pub use self::{
    audit::{ModuleAudit, StageCheck},
    compare::{Comparison, Fate, Outcome, Rematch},
    explain::{Activity, Answers, Citation, Evidence, Explanation, JointMeasures, Phases, Remedy},
    fix::{Fix, FixChange, FixTarget},
    origin::Experiment,
    scan::{CheckResult, CheckStatus, Scan},
};
use self::{inquiry::Inquiry, meaning::Meaning, origin::Blame};
