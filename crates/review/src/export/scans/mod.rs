//! The scans of many takes, in each format that they are read in.

mod html;
mod junit;
mod spreadsheet;
mod table;

use serde::Serialize;

pub use self::table::ScanTable;
use crate::{
    checks::Metrics,
    diagnose::{CheckResult, Scan},
    document::Layer,
};

/// The scans of any number of takes.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ScanReport {
    pub takes: Vec<ScannedTake>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ScannedTake {
    /// As it was given, or found in a folder that was given.
    pub input: String,
    #[serde(flatten)]
    pub scan: Option<Scan>,
    /// Why there is no scan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ScannedTake {
    /// With its scan, or why it has none.
    pub fn new(input: String, scanned: Result<Scan, String>) -> Self {
        Self { input, error: scanned.as_ref().err().cloned(), scan: scanned.ok() }
    }

    /// With its clip, where that has a name or is not the first.
    fn title(&self) -> String {
        let clip = self.scan.as_ref().and_then(|scan| match (scan.clip?, &scan.clip_name) {
            (index, Some(name)) => Some(format!(" [{index}: {name}]")),
            (index, None) => (index > 0).then(|| format!(" [{index}]")),
        });
        super::text::printable(&format!("{}{}", self.input, clip.unwrap_or_default()))
            .replace('\n', " ")
    }

    fn is_partly_checked(&self) -> bool {
        self.scan.as_ref().is_some_and(|scan| scan.unchecked().is_some())
    }

    fn status(&self) -> &'static str {
        self.scan.as_ref().map_or("error", |scan| if scan.passed() { "pass" } else { "fail" })
    }
}

impl ScanReport {
    fn totals(&self) -> String {
        let partly = self.takes.iter().filter(|take| take.is_partly_checked()).count();
        totals(&Vec::from_iter(self.takes.iter().map(ScannedTake::status)), partly)
    }
}

/// Such as "3 takes: 1 passed, 2 failed, 0 could not be read".
fn totals(statuses: &[&str], partly: usize) -> String {
    let count = |status| statuses.iter().filter(|&&own| own == status).count();
    let ([passed, failed, unread], takes) = (["pass", "fail", "error"].map(count), statuses.len());
    let plural = if takes == 1 { "" } else { "s" };
    let caveat = match partly {
        0 => String::new(),
        _ => format!(". {partly} could be only partly checked, without the feet and the floor"),
    };
    format!(
        "{takes} take{plural}: {passed} passed, {failed} failed, {unread} could not be read{caveat}"
    )
}

impl CheckResult {
    /// The worst value on each layer, then the limit and the margin on the `judged` one.
    fn figures(&self, judged: Layer) -> [String; 5] {
        let values = [
            self.worst.source,
            self.worst.ghost,
            self.worst.solved,
            self.limit,
            *self.margin.of(judged),
        ];
        values.map(|value| value.map_or("-".into(), |value| self.id.show(value)))
    }
}

impl Metrics {
    fn in_words(&self) -> String {
        let shown = |value: Option<f64>, digits| {
            value.map_or("-".into(), |value| format!("{value:.digits$}"))
        };
        format!(
            "skating ratio {}, mean jerk {} m/s³, penetration {:.1} mm, float {:.1} mm, floor at {:.3} m",
            shown(self.skating_ratio, 3),
            shown(self.mean_jerk_mps3, 0),
            self.mean_penetration_m * 1000.0,
            self.mean_float_m * 1000.0,
            self.floor_m
        )
    }
}
