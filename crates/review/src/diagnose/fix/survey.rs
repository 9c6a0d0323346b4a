//! A setup as a scan finds it, which is what a change is held against.

use std::rc::Rc;

use stillpoint_motion::Sorting;

use crate::{
    checks::{Measurements, Reading},
    diagnose::{
        Inquiry,
        recurrence::{SAME_FAULT_S, is_much_more_severe},
    },
    document::{CheckId, Finding, Layer},
    session::Session,
};

pub(super) struct Survey {
    pub(super) session: Session,
    /// Of the solved layer, the worst first.
    pub(super) findings: Vec<(Finding, Reading)>,
    pub(super) solved: Rc<Measurements>,
    /// Of the ghost with its repairs, which is what the correctors follow.
    pub(super) followed: Measurements,
    /// Those of `followed` that are over their limits.
    pub(super) followed_faults: Vec<Reading>,
    /// The solved layer before anything was changed.
    first: Rc<Measurements>,
}

pub(super) fn slack(session: &Session) -> u64 {
    session.rate.frames_in(SAME_FAULT_S)
}

/// Whether the two are readings of one fault.
pub(super) fn is_same(a: &Reading, b: &Reading, session: &Session) -> bool {
    a.check == b.check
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

impl Survey {
    pub(super) fn of(session: Session) -> Self {
        let inquiry = Inquiry::new(&session);
        let faults = CheckId::all().flat_map(|check| inquiry.windows(Layer::Solved, check, 1.0));
        let mut findings =
            Vec::from_iter(faults.map(|fault| (inquiry.finding(Layer::Solved, &fault), fault)));
        findings.order_by(|a, b| b.1.severity.total_cmp(&a.1.severity));
        let followed = inquiry.followed().clone();
        let windows = |check| followed.windows(check, 1.0, &inquiry.subjects.solved);
        let followed_faults = CheckId::all().flat_map(windows).collect();
        let solved = Rc::new(inquiry.measured.solved.clone());
        drop(inquiry);
        Self { session, findings, first: solved.clone(), solved, followed, followed_faults }
    }

    /// Of the same take, with more changes.
    pub(super) fn after(&self, session: Session) -> Self {
        Self { first: self.first.clone(), ..Self::of(session) }
    }

    /// Whether a `fault` of a later survey is none of this one's.
    pub(super) fn is_new(&self, fault: &Reading) -> bool {
        !has(&self.solved, fault, &self.session) || self.new_since_start(fault)
    }

    pub(super) fn new_since_start(&self, fault: &Reading) -> bool {
        !has(&self.first, fault, &self.session)
    }

    /// Whether neither the solved layer nor the motion that it follows has `fault`.
    pub(super) fn is_free_of(&self, fault: &Reading) -> bool {
        let mut all = self.findings.iter().map(|(_, own)| own).chain(&self.followed_faults);
        !all.any(|own| is_same(own, fault, &self.session))
    }
}
