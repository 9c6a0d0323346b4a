use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Rate, Skeleton};

use super::Inquiry;
use crate::{
    Check, Frame, Layer,
    checks::{Joint, Reading},
};

/// A window in which a check is over its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Symptom {
    pub check: Check,
    pub layer: Layer,
    pub start: Frame,
    /// Included.
    pub end: Frame,
    /// The frame on which it is worst.
    pub peak: Frame,
    /// A role, or `node:INDEX`.
    pub joint: String,
    pub value: f64,
    pub limit: f64,
    /// The value over the limit, and for jitter more where the swings are large. It ranks findings.
    pub severity: f64,
    /// Whether the solved layer is free of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub summary: String,
    #[serde(flatten)]
    unknown: serde_json::Map<String, serde_json::Value>,
}

impl Symptom {
    pub(crate) fn joint(&self) -> Option<Joint> {
        Joint::from_name(&self.joint)
    }

    /// Its first and last instant, on a clock of `rate`.
    pub(crate) fn seconds(&self, rate: Rate) -> [f64; 2] {
        [self.start, self.end].map(|frame| rate.seconds_at(frame.0))
    }

    /// Whether the two are of one check and one part of the body.
    pub(crate) fn is_like(&self, other: &Self, skeleton: &Skeleton) -> bool {
        let joints = self.joint().zip(other.joint());
        self.check == other.check
            && joints.is_some_and(|(a, b)| self.check.is_same_place(a, b, skeleton))
    }
}

impl std::fmt::Display for Symptom {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} ({}): {}", self.check, self.layer, self.summary)
    }
}

impl Inquiry<'_> {
    pub(crate) fn symptom(&self, layer: Layer, fault: &Reading) -> Symptom {
        let shows = || self.echo_on(Layer::Solved, fault).is_some_and(|echo| echo.ratio() > 0.8);
        Symptom {
            check: fault.check,
            layer,
            start: Frame(fault.start),
            end: Frame(fault.end),
            peak: Frame(fault.peak),
            joint: fault.joint.to_string(),
            value: fault.value,
            limit: fault.limit,
            severity: fault.severity(),
            hidden: layer != Layer::Solved && !shows(),
            summary: fault.in_words(),
            unknown: Default::default(),
        }
    }

    /// Each fault of the take once: on the source where it is there, else on the solved layer,
    /// else on the ghost.
    pub(crate) fn faults(&self) -> (Vec<Symptom>, Vec<Reading>) {
        let is_over_on = |layer, fault: &Reading| {
            self.echo_on(layer, fault).is_some_and(|echo| echo.ratio() > 1.0)
                && self.is_inherited_from(layer, fault)
        };
        let of_layer = |(layer, earlier): (Layer, &'static [Layer])| {
            let windows =
                Check::ALL.into_iter().flat_map(move |check| self.windows(layer, check, 1.0));
            windows
                .filter(move |fault| !earlier.iter().any(|&earlier| is_over_on(earlier, fault)))
                .map(move |fault| (self.symptom(layer, &fault), fault))
        };
        let layers: [(_, &[_]); 3] = [
            (Layer::Source, &[]),
            (Layer::Solved, &[Layer::Source]),
            (Layer::Ghost, &[Layer::Source, Layer::Solved]),
        ];
        layers.into_iter().flat_map(of_layer).unzip()
    }
}
