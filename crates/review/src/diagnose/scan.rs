//! Every check on one take, as it is reported.

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_mesh::StretchReport;
use stillpoint_motion::Sorting;

use super::Inquiry;
use crate::{
    checks::Metrics,
    document::{ByLayer, CheckId, Finding, Frame, Layer, setup::TakeKind},
    session::{Making, Session},
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Scan {
    /// The index of the clip that was scanned. None for a tree.
    pub clip: Option<usize>,
    pub clip_name: Option<String>,
    pub fps: f64,
    pub frames: Frame,
    /// The first frame that was measured. It is above 0 where the take starts with a reference pose.
    pub first_frame: Frame,
    /// The layer that is judged.
    pub layer: Layer,
    /// Whether it is taken to be keyed by hand, so that its holds and snaps are no faults.
    pub keyed: bool,
    /// Of that layer.
    pub metrics: Metrics,
    pub checks: Vec<CheckResult>,
    /// Of that layer, or of the ghost where the source has no skin. Only where that check ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh_stretch: Option<StretchReport>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Pass,
    Fail,
    NotApplicable,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckResult {
    pub id: CheckId,
    /// On the judged layer.
    pub status: CheckStatus,
    /// Why it is not applicable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    pub unit: &'static str,
    /// Scaled to the body of the judged layer.
    pub limit: Option<f64>,
    /// None for a layer that it does not apply to.
    pub worst: ByLayer<Option<f64>>,
    /// Each layer's limit less its worst value: below 0 where it is over.
    pub margin: ByLayer<Option<f64>>,
    /// The worst first.
    pub findings: Vec<Finding>,
    /// For each layer, the worst share of the limit in each of even spans of the take.
    #[serde(skip)]
    pub(crate) profiles: ByLayer<Vec<f32>>,
}

impl Scan {
    /// Of all checks, the worst first, and those that are waived after the rest.
    pub fn ranked_findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.checks.iter().flat_map(|check| &check.findings).collect();
        findings.order_by(|a, b| a.waived.cmp(&b.waived).then(b.severity.total_cmp(&a.severity)));
        findings
    }

    /// Those of [`Self::ranked_findings`] that are not waived.
    #[doc(hidden)]
    pub fn failures(&self) -> Vec<&Finding> {
        self.ranked_findings().into_iter().filter(|finding| !finding.waived).collect()
    }

    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.status != CheckStatus::Fail)
    }

    /// Why a pass says little, where the checks of the feet and the floor could not run.
    pub fn unchecked(&self) -> Option<String> {
        let reason = self.checks.iter().find(|check| check.id.id() == "foot-skate")?.reason?;
        let others = self.checks.iter().filter(|check| check.reason == Some(reason));
        let ids = Vec::from_iter(others.map(|check| check.id.id()));
        Some(format!(
            "only partly checked, because {reason}. These checks did not run: {}",
            ids.join(", ")
        ))
    }
}

pub(crate) fn scan(session: &Session, layer: Layer) -> Scan {
    Inquiry::new(session).scan(layer)
}

impl Inquiry<'_> {
    pub(super) fn scan(&self, layer: Layer) -> Scan {
        let session = self.session;
        let is_clip = session.setup().actor().take.kind == TakeKind::Clip;
        let misplaced = self.conduct.misplaced.map(|(pass, node, frame)| {
            let (take, joint) = (session.setup().take_name(), session.joint_name(node));
            format!("{take}: frame {frame}: `{pass}` gave {joint} a place or a rotation that is no number, so the pose is not what it meant")
        });
        let mut scan = Scan {
            clip: session.clip_index().filter(|_| is_clip),
            clip_name: session.actor().clip.name.clone().filter(|_| is_clip),
            fps: session.rate.fps(),
            frames: Frame(session.last_frame() + 1),
            first_frame: Frame(self.subjects.source.first_frame),
            layer,
            keyed: session.making() == Making::Keyed,
            metrics: self.metrics.of(layer).clone(),
            checks: CheckId::all().map(|check| self.result(check, layer)).collect(),
            mesh_stretch: [layer, Layer::Ghost].into_iter().find_map(|layer| {
                CheckId::all()
                    .find_map(|check| self.measured.of(layer).of(check).ok()?.stretch.clone())
            }),
            warnings: session.warnings.iter().cloned().chain(misplaced).collect(),
        };
        let take = session.setup().take_name();
        let unchecked = scan.unchecked().map(|words| format!("{take}: {words}"));
        let faster =
            session.actor().clip.key_rate().filter(|keys| keys.fps() > 1.01 * session.rate.fps());
        let skipped = faster.map(|keys| format!("{take}: it has {keys} keys a second, so at {} fps a fault of one key can go unseen", session.rate));
        scan.warnings.extend(unchecked.into_iter().chain(skipped).chain(self.idle_waivers()));
        scan
    }

    fn result(&self, check: CheckId, layer: Layer) -> CheckResult {
        let measured = |layer| self.measured.of(layer).of(check);
        let finding = |fault| self.finding(layer, &fault);
        let findings: Vec<_> = self.windows(layer, check, 1.0).into_iter().map(finding).collect();
        CheckResult {
            id: check,
            status: match measured(layer) {
                Err(_) => CheckStatus::NotApplicable,
                Ok(_) if findings.iter().all(|finding| finding.waived) => CheckStatus::Pass,
                Ok(_) => CheckStatus::Fail,
            },
            reason: measured(layer).err(),
            unit: check.unit(),
            limit: measured(layer).ok().map(|measured| measured.limit),
            worst: ByLayer::from_fn(|layer| measured(layer).ok().map(|measured| measured.worst())),
            margin: ByLayer::from_fn(|layer| measured(layer).ok().map(|m| m.limit - m.worst())),
            findings,
            profiles: ByLayer::from_fn(|layer| {
                measured(layer).map_or(Vec::new(), |m| m.profile(self.session.last_frame() + 1))
            }),
        }
    }
}
