//! Pauses a module as its own player would: every stage goes on being called, with dt = 0.

use super::{
    Auditor, StageCheck,
    gap::{self, Gap},
};
use crate::session::{Plan, Probe, StopKind};

const PAUSES: u64 = 40;
pub(super) const PAUSED_STEPS: u64 = 30;

impl Auditor<'_> {
    /// Whether each stage holds still in a pause, and whether it goes on as if there had been none.
    pub(super) fn pauses(&self) -> [Vec<StageCheck>; 2] {
        // A stage may act for only a part of the take.
        let every = (self.last_frame / PAUSES).max(1) | 1;
        let (mut plan, mut frame) = (Plan::start(true), 0);
        for next in (every..=self.last_frame).step_by(every as usize) {
            self.play(&mut plan, [frame, next - 1], 1);
            plan.step(1, true);
            plan.pause(PAUSED_STEPS);
            frame = next;
        }
        self.play(&mut plan, [frame, self.last_frame], 1);
        let frozen = self.by_stage(
            &plan,
            |_| true,
            |stage, _, paused| {
                let (frame, gap) = gap::worst(drifts(paused).into_iter());
                with_stop(StageCheck::of(stage, frame, gap), paused, true)
            },
        );
        let resumed = self.by_stage(
            &plan,
            |_| true,
            |stage, straight, paused| {
                let (frame, gap) = gap::worst(gap::between(straight, paused));
                let check = with_stop(StageCheck::of(stage, frame, gap), paused, false);
                // One that breaks in a pause never gets to resume.
                StageCheck { ok: check.ok && paused.header.stop.is_none(), ..check }
            },
        );
        [frozen, resumed]
    }
}

/// Of each paused step, from the pose that its pause began on.
fn drifts(paused: &Probe) -> Vec<(u64, Gap)> {
    let (mut before, mut now, mut drifts) = (paused.rest.clone(), paused.rest.clone(), Vec::new());
    for (index, row) in paused.rows.iter().enumerate().filter(|(_, row)| row.is_paused) {
        if !paused.rows[index - 1].is_paused {
            paused.pose(index - 1, &mut before);
        }
        paused.pose(index, &mut now);
        drifts.push((row.frame, Gap::of(&before, &now)));
    }
    drifts
}

/// Failed, where `run` ended in a pause or outside one, as `is_paused` says.
pub(super) fn with_stop(check: StageCheck, run: &Probe, is_paused: bool) -> StageCheck {
    match run.header.stop.as_ref().filter(|stop| stop.is_paused == is_paused) {
        Some(stop) => StageCheck {
            ok: false,
            frame: stop.frame,
            nan: stop.kind == StopKind::Nan,
            error: Some(stop.in_words()),
            ..check
        },
        None => check,
    }
}
