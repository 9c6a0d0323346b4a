//! When a fault of one export, or under one setup, is still the same fault in the next.

/// A fault that has moved by less than this is the same fault.
pub(super) const SAME_FAULT_S: f64 = 0.25;
/// One that is this many times as severe is much worse.
const WORSE: f64 = 1.5;
/// So is one that lasts that many times as long, and this much more.
const LONGER_S: f64 = 0.15;

pub(super) fn is_much_more_severe(now: f64, before: f64) -> bool {
    now > WORSE * before
}

pub(super) fn is_much_longer(now_s: f64, before_s: f64) -> bool {
    now_s > WORSE * before_s + LONGER_S
}
