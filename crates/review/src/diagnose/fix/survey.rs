//! A setup as a scan finds it, which is what a change is held against.

use std::rc::Rc;

use stillpoint_motion::Sorting;

use crate::{
    checks::{Measurements, Reading},
    diagnose::{
        Inquiry,
        recurrence::{SAME_FAULT_S, is_much_more_severe},
        waivers::waiver_of,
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
        Self::if_sound(session, |_| true).expect("nothing is refused")
    }

    /// Of the same take, with more changes. None unless `accepts` the faults that those have caused.
    pub(super) fn after(&self, session: Session, mut accepts: impl FnMut(&[Reading]) -> bool) -> Option<Self> {
        let is_caused = |fault: &&Reading| self.is_new(fault) && waiver_of(&self.session, fault).is_none();
        let next = Self::if_sound(session, |all| accepts(&Vec::from_iter(all.iter().filter(is_caused).copied())))?;
        Some(Self { first: self.first.clone(), ..next })
    }

    /// Tracing faults to their origins takes many replays, so that waits until `is_sound` has seen them.
    fn if_sound(session: Session, mut is_sound: impl FnMut(&[Reading]) -> bool) -> Option<Self> {
        let inquiry = Inquiry::new(&session);
        let mut faults = Vec::from_iter(CheckId::all().flat_map(|check| inquiry.windows(Layer::Solved, check, 1.0)));
        faults.order_by(|a, b| b.severity.total_cmp(&a.severity));
        is_sound(&faults).then_some(())?;
        let findings = faults.into_iter().map(|fault| (inquiry.finding(Layer::Solved, &fault), fault)).collect();
        let followed = inquiry.followed().clone();
        let windows = |check| followed.windows(check, 1.0, &inquiry.subjects.solved);
        let followed_faults = CheckId::all().flat_map(windows).collect();
        let solved = Rc::new(inquiry.measured.solved.clone());
        drop(inquiry);
        Some(Self { session, findings, first: solved.clone(), solved, followed, followed_faults })
    }

    /// Whether a `fault` of a later survey is none of this one's.
    fn is_new(&self, fault: &Reading) -> bool {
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
