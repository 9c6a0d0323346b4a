//! Plays a module at half its rate, and holds that against the same moments at its own.

use super::{Auditor, StageCheck, gap, pauses::with_stop};
use crate::session::Probe;

/// A joint whose own transform differs by less moves alike at both rates.
const LEAST_M: f64 = 0.001;
/// What starts at a time falls on another frame at another rate, so a joint may be this many frames early or late.
const SLACK: u64 = 2;

impl Auditor<'_> {
    pub(super) fn rates(&self) -> Vec<StageCheck> {
        self.by_stage(&self.straight(2), |stage, straight, halved| {
            let (frame, gap) = gap::worst(gap::between(straight, halved));
            let check = StageCheck::of(stage, frame, gap);
            let ok = check.ok || !differs_beyond_timing(straight, halved);
            with_stop(StageCheck { ok, frame: check.frame.filter(|_| !ok), ..check }, halved, false)
        })
    }
}

fn differs_beyond_timing(straight: &Probe, halved: &Probe) -> bool {
    let (mut own, mut near) = (halved.rest.clone(), straight.rest.clone());
    halved.rows.iter().enumerate().any(|(index, row)| {
        let frames = row.frame.saturating_sub(SLACK)..=row.frame + SLACK;
        let rows = frames.map(|frame| gap::row_of(straight, frame));
        let Some(rows) = rows.collect::<Option<Vec<_>>>() else { return false };
        halved.pose(index, &mut own);
        let mut unmatched = Vec::from_iter(0..own.locals().len());
        // The same moment is the likeliest match.
        for row in [rows[rows.len() - 1 - SLACK as usize]].into_iter().chain(rows) {
            straight.pose(row, &mut near);
            unmatched.retain(|&node| gap::of_node(&own, &near, node) > LEAST_M);
            if unmatched.is_empty() {
                return false;
            }
        }
        true
    })
}
