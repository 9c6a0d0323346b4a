use std::ops::RangeInclusive;

use crate::{
    Contacts, Stack, Take,
    checkpoints::Checkpoints,
    clock::Time,
    solver::{Cursor, Solver},
    stack::Watch,
};

/// All that decides one actor's poses.
pub struct BoundActor {
    /// For reports.
    pub name: String,
    pub take: Take,
    pub contacts: Contacts,
    pub stack: Stack,
}

/// One actor, on the clock that a player shares among them.
pub(crate) struct PlayingActor {
    pub(crate) name: String,
    pub(crate) solver: Solver,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) live: Cursor,
    /// Runs ahead to build checkpoints, so that the live frame is left alone.
    scout: Cursor,
    budget_bytes: usize,
}

impl PlayingActor {
    pub(crate) fn new(
        BoundActor { name, take, contacts, stack }: BoundActor,
        last_frame: u64,
        budget_bytes: usize,
    ) -> Self {
        let solver = Solver::new(take, contacts, stack);
        let live = solver.start_at(0);
        let checkpoints = Checkpoints::new(&live.memory, last_frame, budget_bytes);
        Self { name, scout: live.duplicate(), solver, checkpoints, live, budget_bytes }
    }

    /// Forgets all that came before `cursor`.
    pub(crate) fn start_from(&mut self, cursor: Cursor, last_frame: u64) {
        self.checkpoints = Checkpoints::new(&cursor.memory, last_frame, self.budget_bytes);
        (self.scout, self.live) = (cursor.duplicate(), cursor);
    }

    pub(crate) fn step(&mut self) {
        self.solver.evaluate(&mut self.live, self.solver.step());
        self.checkpoints.offer(&self.live.memory);
    }

    /// Returns the frame of the checkpoint that it started from.
    pub(crate) fn seek(&mut self, frame: u64) -> u64 {
        self.live.memory.copy_from(self.checkpoints.at_or_before(frame));
        let from = self.live.memory.frame;
        if from >= frame {
            self.solver.evaluate(&mut self.live, Time::Frozen);
        }
        (from..frame).for_each(|_| self.step());
        from
    }

    /// Plays `frames` on the side.
    pub(crate) fn replay(&self, frames: RangeInclusive<u64>, visit: impl FnMut(&Cursor)) {
        self.replay_watched(frames, |_, _, _| {}, visit);
    }

    /// Also shows `watch` each pass of each frame that is played, from the checkpoint on.
    pub(crate) fn replay_watched(
        &self,
        frames: RangeInclusive<u64>,
        mut watch: impl Watch,
        visit: impl FnMut(&Cursor),
    ) {
        let mut cursor = self.live.duplicate();
        cursor.memory.copy_from(self.checkpoints.at_or_before(*frames.start()));
        self.solver.evaluate_watched(&mut cursor, Time::Frozen, &mut watch);
        self.solver.play(cursor, frames, watch, visit);
    }

    /// For when what follows the live frame has changed.
    pub(crate) fn forget_future(&mut self) {
        self.checkpoints.forget_after(self.live.memory.frame);
        self.scout.memory.copy_from(self.checkpoints.at_or_before(u64::MAX));
    }

    pub(crate) fn build_checkpoints(&mut self, steps: u32) {
        let latest = self.checkpoints.at_or_before(u64::MAX);
        if latest.frame > self.scout.memory.frame {
            self.scout.memory.copy_from(latest);
        }
        for _ in 0..steps {
            if self.checkpoints.next_due().is_none() {
                break;
            }
            self.solver.evaluate(&mut self.scout, self.solver.step());
            self.checkpoints.offer(&self.scout.memory);
        }
    }
}
