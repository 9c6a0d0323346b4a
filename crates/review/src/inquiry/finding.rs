use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Rate, Skeleton};

use super::{Inquiry, Origin};
use crate::{
    Check, Frame, Layer,
    checks::{Joint, Reading},
};

/// A window in which a check is over its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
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
    #[schemars(with = "String")]
    pub origin: Origin,
    /// The value over the limit, and for jitter more where the swings are large. It ranks findings.
    pub severity: f64,
    /// Whether the solved layer is free of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Whether it goes when its corrector's settings are put back to their defaults.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tuned: bool,
    pub summary: String,
}

impl Finding {
    pub(crate) fn joint(&self) -> Option<Joint> {
        Joint::from_name(&self.joint)
    }

    /// Whether it is one that the solver is there to put right, and has.
    pub(crate) fn is_put_right(&self) -> bool {
        self.layer == Layer::Ghost || self.layer == Layer::Source && self.check.is_of_props()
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

impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} ({}): {}", self.check, self.layer, self.summary)
    }
}

impl Inquiry<'_> {
    pub(crate) fn finding(&self, layer: Layer, fault: &Reading) -> Finding {
        let verdict = self.trace(layer, fault);
        let shows = || self.echo_on(Layer::Solved, fault).is_some_and(|echo| echo.ratio() > 0.8);
        Finding {
            check: fault.check,
            layer,
            start: Frame(fault.start),
            end: Frame(fault.end),
            peak: Frame(fault.peak),
            joint: fault.joint.to_string(),
            value: fault.value,
            limit: fault.limit,
            origin: verdict.origin,
            severity: fault.severity,
            hidden: layer != Layer::Solved && !shows(),
            tuned: verdict.is_tuned,
            summary: fault.in_words(),
        }
    }

    /// Each fault of the take once, with the reading behind it: on the source where it comes from
    /// there, else on the solved layer, else on the ghost.
    pub(crate) fn faults(&self) -> (Vec<Finding>, Vec<Reading>) {
        let is_over_on = |layer, fault: &Reading| {
            self.echo_on(layer, fault).is_some_and(|echo| echo.ratio() > 1.0)
        };
        let is_repeat = |(finding, fault): &(Finding, Reading)| match finding.layer {
            Layer::Source => fault.check.is_of_props() && is_over_on(Layer::Solved, fault),
            _ if finding.origin == Origin::Source
                && !fault.check.is_of_props()
                && is_over_on(Layer::Source, fault) =>
            {
                true
            }
            Layer::Ghost => is_over_on(Layer::Solved, fault),
            Layer::Solved => false,
        };
        let of = |(layer, check)| {
            let faults = self.windows(layer, check, 1.0).into_iter();
            faults.map(move |fault| (self.finding(layer, &fault), fault))
        };
        self.layers_and_checks().flat_map(of).filter(|fault| !is_repeat(fault)).unzip()
    }
}
