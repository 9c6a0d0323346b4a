//! Released types that cannot grow without breaking a caller, as thin views of their successors.
//!
//! Nothing is ever added here. A view leaves out the checks, correctors and formats that it cannot name.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_mesh::StretchReport;
use stillpoint_motion::{ClipId, Property};

use crate::{
    Activity, Bake, BakeOptions, Baked, ByLayer, CheckStatus, Citation, CurveChoice, CurveEditor,
    Error, Experiment, Fate, FlagsFile, Format, Frame, Host, Layer, Metrics, Origin, Reduction,
    Rematch, Review, Setup, TreeStatus,
    diagnosis::{self, CheckId},
};

/// A `$to` with the listed fields of `$from`, and after the semicolon those that differ.
macro_rules! recast {
    ($from:ident as $($to:ident)::+ { $($same:ident),*; $($other:ident: $value:expr),* }) => {
        $($to)::+ { $($other: $value,)* $($same: $from.$same,)* }
    };
}

/// Something that is measured on every frame, and judged against a limit. See [`CheckId`] for them all.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    FootSkate,
    GroundPenetration,
    Hover,
    GripGap,
    PropPenetration,
    SelfPenetration,
    Pop,
    Jitter,
    RootLurch,
    JointLimit,
    Deviation,
    LoopSeam,
    MeshStretch,
}

impl Check {
    /// A value in the unit that people read best.
    pub fn show(self, value: f64) -> String {
        self.successor().show(value)
    }

    fn view(check: CheckId) -> Option<Self> {
        serde_json::from_value(check.id().into()).ok()
    }

    fn successor(self) -> CheckId {
        CheckId::named(&self.to_string()).expect("a released check is never removed")
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// A view of [`diagnosis::Finding`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub check: Check,
    pub layer: Layer,
    pub start: Frame,
    pub end: Frame,
    pub peak: Frame,
    pub joint: String,
    pub value: f64,
    pub limit: f64,
    #[schemars(with = "String")]
    pub origin: Origin,
    pub severity: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tuned: bool,
    pub summary: String,
}

impl Finding {
    fn view(own: diagnosis::Finding) -> Option<Self> {
        Some(recast!(own as Self {
            layer, start, end, peak, joint, value, limit, origin, severity, hidden, tuned, summary;
            check: Check::view(own.check)?
        }))
    }

    fn views(all: Vec<diagnosis::Finding>) -> Vec<Self> {
        // With no way to say that it is waived, such a finding would be taken for a failure.
        all.into_iter().filter(|own| !own.waived).filter_map(Self::view).collect()
    }

    fn successor(self) -> diagnosis::Finding {
        recast!(self as diagnosis::Finding {
            layer, start, end, peak, joint, value, limit, origin, severity, hidden, tuned, summary;
            check: self.check.successor(), repaired: false, waived: false, waiver: None, note: None
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.clone().successor().fmt(out)
    }
}

/// A view of [`diagnosis::CheckResult`].
#[derive(Clone, Debug, Serialize)]
pub struct CheckResult {
    pub id: Check,
    pub status: CheckStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    pub unit: &'static str,
    pub limit: Option<f64>,
    pub worst: ByLayer<Option<f64>>,
    pub margin: ByLayer<Option<f64>>,
    pub findings: Vec<Finding>,
    #[serde(skip)]
    profiles: ByLayer<Vec<f32>>,
}

impl CheckResult {
    fn view(own: diagnosis::CheckResult) -> Option<Self> {
        Some(recast!(own as Self {
            status, reason, unit, limit, worst, margin, profiles;
            id: Check::view(own.id)?, findings: Finding::views(own.findings)
        }))
    }

    fn successor(self) -> diagnosis::CheckResult {
        recast!(self as diagnosis::CheckResult {
            status, reason, unit, limit, worst, margin, profiles;
            id: self.id.successor(), findings: self.findings.into_iter().map(Finding::successor).collect()
        })
    }
}

/// A view of [`diagnosis::Scan`].
#[derive(Clone, Debug, Serialize)]
pub struct Scan {
    pub clip: Option<usize>,
    pub clip_name: Option<String>,
    pub fps: f64,
    pub frames: Frame,
    pub first_frame: Frame,
    pub layer: Layer,
    pub metrics: Metrics,
    pub checks: Vec<CheckResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh_stretch: Option<StretchReport>,
    pub warnings: Vec<String>,
}

impl Scan {
    /// Of all checks, the worst first.
    pub fn ranked_findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.checks.iter().flat_map(|check| &check.findings).collect();
        findings.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        findings
    }

    pub fn passed(&self) -> bool {
        self.clone().successor().passed()
    }

    fn view(own: diagnosis::Scan) -> Self {
        recast!(own as Self {
            clip, clip_name, fps, frames, first_frame, layer, metrics, mesh_stretch, warnings;
            checks: own.checks.into_iter().filter_map(CheckResult::view).collect()
        })
    }

    fn successor(self) -> diagnosis::Scan {
        recast!(self as diagnosis::Scan {
            clip, clip_name, fps, frames, first_frame, layer, metrics, mesh_stretch, warnings;
            checks: self.checks.into_iter().map(CheckResult::successor).collect(), keyed: false
        })
    }
}

/// A view of [`diagnosis::ScannedTake`].
#[derive(Debug, Serialize)]
pub struct ScannedTake {
    pub input: String,
    #[serde(flatten)]
    pub scan: Option<Scan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ScannedTake {
    fn successor(&self) -> diagnosis::ScannedTake {
        let scan = self.scan.clone().map(Scan::successor);
        diagnosis::ScannedTake { input: self.input.clone(), scan, error: self.error.clone() }
    }
}

/// A view of [`diagnosis::ScanReport`].
#[derive(Debug, Serialize)]
pub struct ScanReport {
    pub takes: Vec<ScannedTake>,
}

impl ScanReport {
    pub fn to_csv(&self) -> String {
        self.successor().to_csv()
    }

    pub fn to_html(&self) -> String {
        self.successor().to_html()
    }

    pub fn to_junit(&self) -> String {
        self.successor().to_junit()
    }

    pub fn to_table(&self) -> String {
        self.successor().to_table()
    }

    fn successor(&self) -> diagnosis::ScanReport {
        diagnosis::ScanReport { takes: self.takes.iter().map(ScannedTake::successor).collect() }
    }
}

/// A view of [`diagnosis::ScanTable`].
#[derive(Default)]
pub struct ScanTable(diagnosis::ScanTable);

impl ScanTable {
    pub fn push(&mut self, take: &ScannedTake) {
        self.0.push(&take.successor());
    }

    pub fn finish(self) -> String {
        self.0.finish()
    }
}

/// A view of [`diagnosis::Outcome`].
#[derive(Debug, PartialEq, Serialize)]
pub struct Outcome {
    pub id: Option<String>,
    pub status: Fate,
    pub summary: String,
    pub before: Option<Finding>,
    pub after: Option<Finding>,
    pub regression: bool,
}

impl Outcome {
    fn view(own: diagnosis::Outcome) -> Self {
        recast!(own as Self {
            id, status, summary, regression;
            before: own.before.and_then(Finding::view), after: own.after.and_then(Finding::view)
        })
    }

    fn views(all: Vec<diagnosis::Outcome>) -> Vec<Self> {
        all.into_iter().map(Self::view).collect()
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.summary)?;
        self.after.iter().try_for_each(|after| write!(out, " ({})", after.origin))
    }
}

/// A view of [`diagnosis::Comparison`].
#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub regression: bool,
    pub fixed: Vec<Outcome>,
    pub remaining: Vec<Outcome>,
    pub new: Vec<Outcome>,
    pub skipped: Vec<String>,
}

/// A view of [`diagnosis::Evidence`].
#[derive(Debug, Serialize)]
pub struct Evidence {
    pub window: [Frame; 2],
    pub joint: Option<String>,
    pub finding: Option<Finding>,
    pub layers: ByLayer<Option<f64>>,
    pub experiments: Vec<Experiment>,
    pub correctors: Vec<Activity>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<Citation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<TreeStatus>,
    pub source: String,
    pub checks: Vec<Finding>,
}

impl Evidence {
    fn view(own: diagnosis::Evidence) -> Self {
        recast!(own as Self {
            window, joint, layers, experiments, correctors, channels, tree, source;
            finding: own.finding.and_then(Finding::view), checks: Finding::views(own.checks)
        })
    }
}

/// A view of [`diagnosis::Explanation`].
#[derive(Debug, Serialize)]
pub struct Explanation {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    pub frame: Frame,
    pub note: String,
    pub reproduced: bool,
    pub pose_gap_m: Option<f64>,
    pub origin: Origin,
    pub summary: String,
    pub changes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Outcome>,
}

impl Explanation {
    fn view(own: diagnosis::Explanation) -> Self {
        recast!(own as Self {
            id, actor, frame, note, reproduced, pose_gap_m, origin, summary, changes, error;
            evidence: own.evidence.map(Evidence::view), after: own.after.map(Outcome::view)
        })
    }
}

/// A view of [`diagnosis::Answers`].
#[derive(Debug, Serialize)]
pub struct Answers {
    pub flags: Vec<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_findings: Option<Vec<Outcome>>,
}

impl Answers {
    fn view(own: diagnosis::Answers) -> Self {
        let flags = own.flags.into_iter().map(Explanation::view).collect();
        Self { flags, new_findings: own.new_findings.map(Outcome::views) }
    }
}

impl FlagsFile {
    /// As [`diagnosis::Answers::of`].
    pub fn explain(&self, id: Option<&str>, host: &dyn Host) -> Result<Answers, Error> {
        diagnosis::Answers::of(self, id, host).map(Answers::view)
    }

    /// As [`diagnosis::Answers::of_change`].
    pub fn explain_change(
        &self,
        id: Option<&str>,
        adjust: &dyn Fn(Setup) -> Result<Setup, Error>,
        host: &dyn Host,
    ) -> Result<Answers, Error> {
        diagnosis::Answers::of_change(self, id, adjust, host).map(Answers::view)
    }

    /// As [`diagnosis::Comparison::of`].
    pub fn compare(
        &self,
        id: Option<&str>,
        rematch: &Rematch,
        adjust: &dyn Fn(Setup) -> Result<Setup, Error>,
        host: &dyn Host,
    ) -> Result<Comparison, Error> {
        let own = diagnosis::Comparison::of(self, id, rematch, adjust, host)?;
        let [fixed, remaining, new] = [own.fixed, own.remaining, own.new].map(Outcome::views);
        Ok(Comparison { regression: own.regression, fixed, remaining, new, skipped: own.skipped })
    }

    /// As [`diagnosis::Scan::to_flags`].
    pub fn of_scan(review: &mut Review, scan: &Scan) -> Result<Self, Error> {
        scan.clone().successor().to_flags(review)
    }

    /// What the checks found under the setup with the key `setup`, where that was recorded.
    pub fn findings_under(&self, setup: &str) -> Option<Vec<Finding>> {
        self.recorded_findings(setup).map(Finding::views)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BakeFormat {
    /// With the character, placed as `pose` reports it.
    Glb,
    /// In the units and axes of a BVH that is played on its own skeleton; else in centimetres with Y up.
    Bvh,
}

impl Review {
    /// As [`diagnosis::Scan::of`].
    pub fn scan(&self, layer: Layer) -> Scan {
        Scan::view(diagnosis::Scan::of(self, layer))
    }

    /// As [`diagnosis::Finding::all_of`].
    pub fn findings(&self) -> Vec<Finding> {
        Finding::views(diagnosis::Finding::all_of(self))
    }

    /// The solved motion of straight playback, one key a frame. The live frame is left alone.
    pub fn bake(&self, format: BakeFormat) -> Result<Vec<u8>, Error> {
        let path = if format == BakeFormat::Glb { ".glb" } else { ".bvh" };
        Ok(self.bake_alone(path, &BakeOptions::default())?.bytes)
    }

    /// As a GLB with only the keys that keep every joint and the skin within `tolerance_m`.
    pub fn bake_reduced(&self, tolerance_m: f64) -> Result<(Vec<u8>, Reduction), Error> {
        let options =
            BakeOptions { reduce_mm: Some(1000.0 * tolerance_m), ..BakeOptions::default() };
        let Baked { bytes, reduction, .. } = self.bake_alone(".glb", &options)?;
        Ok((bytes, reduction.expect("fewer keys were asked for")))
    }

    fn bake_alone(&self, path: &str, options: &BakeOptions) -> Result<Baked, Error> {
        let writer = Format::writer_of(path).map_err(Error::Unusable)?;
        Ok(Bake { writer, options, more: None, scans: false }.run(&self.0)?)
    }
}

/// The built-in correctors. A [`Registry`](crate::Registry) names them all.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum CorrectorName {
    Root,
    Avoid,
    Plant,
    Grip,
    Swivel,
    Hand,
}

/// Which curve is meant.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum CurveTarget {
    /// Of the take's own skeleton, over the timeline of its file.
    Joint { clip: ClipId, joint: String, property: Property },
    /// Over the seconds of the review.
    Weight { corrector: CorrectorName },
}

impl CurveEditor {
    pub fn open(review: &Review, target: &CurveTarget) -> Result<Self, Error> {
        let choice = match target.clone() {
            CurveTarget::Joint { clip, joint, property } => {
                CurveChoice::Joint { clip, joint, property }
            }
            CurveTarget::Weight { corrector } => {
                CurveChoice::Weight { corrector: format!("{corrector:?}").to_lowercase() }
            }
        };
        Self::new(review, &choice)
    }
}
