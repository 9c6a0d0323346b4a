//! From the readings of a take to its findings.

use stillpoint_motion::Skeleton;

use super::{Inquiry, waivers::waiver_of};
use crate::{
    checks::Reading,
    document::{Finding, Frame, Layer, Origin},
    session::Session,
};

/// Each fault of the take once: on the source, else on the solved layer, else on the ghost.
pub(crate) fn findings(session: &Session) -> Vec<Finding> {
    Inquiry::new(session).faults().0
}

impl Finding {
    /// Whether it is one that the solver is there to put right, and has.
    pub(crate) fn is_put_right(&self) -> bool {
        self.repaired
            || self.layer == Layer::Ghost
            || self.layer == Layer::Source && self.check.traits().is_of_props
    }

    /// Whether the two are of one check and one part of the body. Two drifts must both be sideways, or neither.
    pub(crate) fn is_like(&self, other: &Self, skeleton: &Skeleton) -> bool {
        let joints = self.joint().zip(other.joint());
        let is_sideways = |own: &Self| own.summary.contains("drifts sideways");
        (self.check, is_sideways(self)) == (other.check, is_sideways(other))
            && joints.is_some_and(|(a, b)| self.check.is_same_place(a, b, skeleton))
    }
}

impl Inquiry<'_> {
    pub(crate) fn finding(&self, layer: Layer, fault: &Reading) -> Finding {
        let blame = self.trace(layer, fault);
        let shows = || self.echo_on(Layer::Solved, fault).is_some_and(|echo| echo.ratio() > 0.8);
        let waiver = waiver_of(self.session, fault);
        Finding {
            check: fault.check,
            layer,
            start: Frame(fault.start),
            end: Frame(fault.end),
            peak: Frame(fault.peak),
            joint: fault.joint.to_string(),
            value: fault.value,
            limit: fault.limit,
            origin: blame.origin,
            severity: fault.severity,
            hidden: layer != Layer::Solved && !shows(),
            tuned: blame.is_tuned,
            repaired: layer != Layer::Solved && self.is_repaired(fault),
            summary: self.subjects.of(layer).words_for(fault),
            waived: waiver.is_some(),
            waiver: waiver.map(|(index, _)| index),
            note: waiver.map(|(_, waiver)| waiver.note.clone()),
        }
    }

    /// Each fault of the take once, with the reading behind it: on the source where it comes from
    /// there, else on the solved layer, else on the ghost.
    pub(crate) fn faults(&self) -> (Vec<Finding>, Vec<Reading>) {
        let is_over_on = |layer, fault: &Reading| {
            self.echo_on(layer, fault).is_some_and(|echo| echo.ratio() > 1.0)
        };
        let is_repeat = |(finding, fault): &(Finding, Reading)| match finding.layer {
            Layer::Source => fault.check.traits().is_of_props && is_over_on(Layer::Solved, fault),
            _ if finding.origin == Origin::Source
                && !fault.check.traits().is_of_props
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
