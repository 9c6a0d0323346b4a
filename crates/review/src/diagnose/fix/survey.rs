//! A setup as a scan finds it, which is what a change is held against.

use stillpoint_motion::Sorting;

use crate::{
    checks::{Detail, Measurements, Reading},
    diagnose::{
        Inquiry,
        recurrence::{SAME_FAULT_S, is_much_more_severe},
        waivers::waiver_of,
    },
    document::{CheckId, Finding, Layer},
    session::Session,
};

/// A wobble is faint up to this many times its limit.
const FAINT: f64 = 1.25;

pub(super) struct Survey<'a> {
    pub(super) session: &'a Session,
    pub(super) inquiry: Inquiry<'a>,
    /// Those of the solved layer that are not waived, the worst first.
    pub(super) faults: Vec<Reading>,
}

pub(super) fn is_waived(session: &Session, fault: &Reading) -> bool {
    waiver_of(session, fault).is_some()
}

pub(super) fn slack(session: &Session) -> u64 {
    session.rate.frames_in(SAME_FAULT_S)
}

/// Whether the two are readings of one fault.
pub(super) fn is_same(a: &Reading, b: &Reading, session: &Session) -> bool {
    (a.check, a.is_sideways()) == (b.check, b.is_sideways())
        && a.frames_from(b.start, b.end) <= slack(session)
        && a.check.is_same_place(a.joint, b.joint, session.skeleton())
}

/// Whether `known` has `fault` over its limit and about as badly, if only behind another fault.
pub(super) fn has(known: &Measurements, fault: &Reading, session: &Session) -> bool {
    known.readings(fault.check).iter().chain(known.excused(fault.check)).any(|own| {
        own.ratio() > 1.0
            && is_same(own, fault, session)
            && !is_much_more_severe(fault.severity, own.severity)
    })
}

impl<'a> Survey<'a> {
    pub(super) fn of(session: &'a Session) -> Self {
        Self::of_inquiry(Inquiry::new(session))
    }

    /// Of its own take, with some changes made.
    pub(super) fn of_change<'b>(&self, session: &'b Session) -> Survey<'b> {
        Survey::of_inquiry(self.inquiry.of_change(session))
    }

    fn of_inquiry(inquiry: Inquiry<'a>) -> Self {
        let session = inquiry.session;
        let mut survey = Self { session, inquiry, faults: Vec::new() };
        survey.faults = survey.faults_in(&survey.inquiry.measured.solved);
        survey.faults.retain(|fault| !is_waived(session, fault));
        survey.faults.order_by(|a, b| b.severity.total_cmp(&a.severity));
        survey
    }

    /// All that is over its limit in one of its inquiry's measurements.
    pub(super) fn faults_in(&self, measured: &Measurements) -> Vec<Reading> {
        let subject = &self.inquiry.subjects.solved;
        CheckId::all().flat_map(|check| measured.windows(check, 1.0, subject)).collect()
    }

    /// Whether `fault` is a faint and brief wobble of the take, and was no more in the `first` survey.
    ///
    /// A dancer's own rhythm can pass for that.
    pub(super) fn is_fleeting(&self, fault: &Reading, first: &Survey) -> bool {
        let is_slight = |survey: &Survey, fault: &Reading| {
            let frames = [fault.start, fault.end];
            let mut readings = survey.inquiry.measured.solved.within(fault.check, frames);
            fault.ratio() < FAINT
                && readings.any(|own| own.ratio() > 1.0 && [own.start, own.end] == frames)
        };
        let is_it = |own: &&Reading| is_same(own, fault, self.session);
        let is_of_take = || {
            self.inquiry
                .followed()
                .within(fault.check, [fault.start, fault.end])
                .any(|own| is_it(&own))
        };
        matches!(fault.detail, Detail::Hertz(_))
            && is_slight(self, fault)
            && first.faults.iter().filter(is_it).all(|old| is_slight(first, old))
            && is_of_take()
    }

    /// Tracing a fault to its origin may take many replays, so it is done only for those that need it.
    pub(super) fn finding(&self, fault: &Reading) -> Finding {
        self.inquiry.finding(Layer::Solved, fault)
    }

    /// Whether a `fault` of a later survey is none of this one's.
    pub(super) fn lacks(&self, fault: &Reading) -> bool {
        !has(&self.inquiry.measured.solved, fault, self.session)
    }

    /// Whether neither the solved layer nor the motion that it follows has `fault`.
    pub(super) fn is_free_of(&self, fault: &Reading) -> bool {
        let followed = self.faults_in(self.inquiry.followed());
        !self.faults.iter().chain(&followed).any(|own| is_same(own, fault, self.session))
    }
}
