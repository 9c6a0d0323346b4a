use std::ops::RangeInclusive;

use serde::Serialize;
use stillpoint_motion::Pose;

use crate::{
    Channel, Contacts, Corrector, Hash, HashError, Layers, Stack, Take,
    checkpoints::Checkpoints,
    clock::Time,
    solver::{Cursor, Solver},
};

/// Enough for a checkpoint every 32 frames of several hours at 120 frames a second.
const CHECKPOINT_BUDGET_BYTES: usize = 64 << 20;

/// The span that a seek played again: from the checkpoint it restored, to its target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Replayed {
    pub from: u64,
    pub to: u64,
}

/// Plays a take through a stack of correctors, and seeks in it exactly.
pub struct Player {
    solver: Solver,
    checkpoints: Checkpoints,
    live: Cursor,
    /// Runs ahead to build checkpoints, so that the live frame is left alone.
    scout: Cursor,
}

impl Player {
    pub fn new(take: Take, contacts: Contacts, stack: Stack) -> Self {
        Self::start(Solver { take, contacts, stack }, 0, CHECKPOINT_BUDGET_BYTES)
    }

    /// Starts again from frame 0, with one more corrector after the others.
    pub fn push(&mut self, corrector: impl Corrector + 'static) {
        self.solver.stack.push(corrector);
        (self.live, self.scout) = (self.solver.start_at(0), self.solver.start_at(0));
        self.checkpoints =
            Checkpoints::new(&self.live.memory, self.last_frame(), CHECKPOINT_BUDGET_BYTES);
    }

    pub(crate) fn solver(&self) -> &Solver {
        &self.solver
    }

    /// The same take and contacts through other correctors, from frame 0.
    pub fn with_stack(&self, stack: Stack) -> Self {
        Self::new(self.solver.take.clone(), self.solver.contacts.clone(), stack)
    }

    /// Plays `frames` on the side, and leaves the live frame alone.
    ///
    /// `visit` is given each frame, its poses, and its telemetry in the order of the channels.
    pub fn replay(&self, frames: RangeInclusive<u64>, mut visit: impl FnMut(u64, &Layers, &[f64])) {
        let mut cursor = self.live.duplicate();
        cursor.memory.copy_from(self.checkpoints.at_or_before(*frames.start()));
        self.solver.evaluate(&mut cursor, Time::Frozen);
        self.solver.play(cursor, frames, |at| visit(at.memory.frame, &at.layers, &at.telemetry));
    }

    /// The three poses of any frame, found on the side.
    pub fn layers_at(&self, frame: u64) -> Layers {
        let mut found = self.live.layers.clone();
        self.replay(frame..=frame, |_, layers, _| found.clone_from(layers));
        found
    }

    /// The correctors that run, in order.
    pub fn correctors(&self) -> impl Iterator<Item = &'static str> {
        self.solver.stack.names()
    }

    /// The live frame's pose as each of [`Self::correctors`] leaves it.
    pub fn passes(&self) -> Vec<Pose> {
        let mut poses = Vec::new();
        self.solver.evaluate_watched(&mut self.live.duplicate(), Time::Frozen, |pose| {
            poses.push(pose.clone())
        });
        poses
    }

    /// The take on its own skeleton at any frame. That needs no solving.
    pub fn source_at(&self, frame: u64) -> Pose {
        let (mut source, mut ghost) = self.solver.take.rest_poses();
        self.solver.take.pose(frame, &mut source, &mut ghost);
        source
    }

    /// Starts again at `frame` with no history, as an ordinary player would after a jump.
    ///
    /// The result is not playback's, and cannot seek back past `frame`.
    pub fn started_cold_at(self, frame: u64) -> Self {
        let frame = frame.min(self.last_frame());
        Self::start(self.solver, frame, CHECKPOINT_BUDGET_BYTES)
    }

    fn start(solver: Solver, frame: u64, budget_bytes: usize) -> Self {
        let (live, scout) = (solver.start_at(frame), solver.start_at(frame));
        let checkpoints = Checkpoints::new(&live.memory, solver.take.last_frame(), budget_bytes);
        Self { solver, checkpoints, live, scout }
    }

    pub fn frame(&self) -> u64 {
        self.live.memory.frame
    }

    pub fn last_frame(&self) -> u64 {
        self.solver.take.last_frame()
    }

    pub fn layers(&self) -> &Layers {
        &self.live.layers
    }

    pub fn contacts(&self) -> &Contacts {
        &self.solver.contacts
    }

    /// Every channel, with its value on this frame.
    pub fn telemetry(&self) -> impl Iterator<Item = (&Channel, f64)> {
        self.solver.stack.channels().iter().zip(self.live.telemetry.iter().copied())
    }

    /// Over the solved pose and all state.
    pub fn hash(&self) -> Result<Hash, HashError> {
        self.live.hash()
    }

    /// Runs exactly one solver step, which allocates nothing. On the last frame it returns false.
    pub fn step(&mut self) -> bool {
        let can_step = self.frame() < self.last_frame();
        if can_step {
            self.solver.evaluate(&mut self.live, self.solver.step());
            self.checkpoints.offer(&self.live.memory);
        }
        can_step
    }

    /// Evaluates this frame again with time frozen. Neither pose nor state can change.
    pub fn evaluate_frozen(&mut self) {
        self.solver.evaluate(&mut self.live, Time::Frozen);
    }

    /// Restores the last checkpoint at or before `frame`, and steps from there to it.
    ///
    /// A frame past the end is taken as the last.
    pub fn seek(&mut self, frame: u64) -> Replayed {
        self.live.memory.copy_from(self.checkpoints.at_or_before(frame));
        let from = self.frame();
        if from >= frame.min(self.last_frame()) {
            self.evaluate_frozen();
        }
        while self.frame() < frame && self.step() {}
        Replayed { from, to: self.frame() }
    }

    /// The last frame that a seek reaches without first building checkpoints.
    pub fn ready_until(&self) -> u64 {
        self.checkpoints.next_due().map_or(self.last_frame(), |due| due - 1)
    }

    /// Spends up to `steps` steps on missing checkpoints, and leaves the live frame alone.
    pub fn build_checkpoints(&mut self, steps: u32) {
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use stillpoint_motion::{Clip, KeyGrid, Node, Rate, Skeleton, Transform};

    use super::*;
    use crate::{FrameInput, Goals, Step, Telemetry};

    /// Remembers every frame that it has seen, chaotically.
    struct Drift;

    impl Corrector for Drift {
        type State = f64;

        fn name(&self) -> &'static str {
            "drift"
        }

        fn init(&self, _: &FrameInput) -> f64 {
            0.3
        }

        fn advance(&self, state: &mut f64, _: &FrameInput, _: &Goals, _: &Pose, _: Step) {
            *state = 3.9 * *state * (1.0 - *state);
        }

        fn apply(
            &self,
            state: &f64,
            _: &FrameInput,
            _: &Goals,
            pose: &mut Pose,
            _: &mut Telemetry,
        ) {
            pose.set_position(0, glam::DVec3::X * *state);
        }
    }

    fn player(budget_bytes: usize) -> Player {
        let skeleton = Skeleton::new(vec![Node::new(None, None, Transform::IDENTITY)]).unwrap();
        let grid = KeyGrid { rate: Rate::DEFAULT, start_s: 0.0, step_s: 1.0 / 60.0, keys: 1001 };
        let clip = Arc::new(Clip { grid: Some(grid), ..Clip::REST });
        let take =
            Take::new(clip, Rate::DEFAULT, Pose::rest(&Arc::new(skeleton), Transform::IDENTITY));
        let mut stack = Stack::default();
        stack.push(Drift);
        Player::start(Solver { take, contacts: Contacts::default(), stack }, 0, budget_bytes)
    }

    #[test]
    fn a_seek_replays_from_the_last_checkpoint() {
        let mut player = player(CHECKPOINT_BUDGET_BYTES);
        assert_eq!(player.seek(100), Replayed { from: 0, to: 100 });
        assert_eq!(player.seek(70), Replayed { from: 64, to: 70 });
        assert_eq!(player.seek(64), Replayed { from: 64, to: 64 });
        assert_eq!(player.seek(u64::MAX), Replayed { from: 96, to: 1000 });
        assert!(!player.step());
    }

    #[test]
    fn a_tight_budget_thins_checkpoints_and_changes_no_result() {
        let (mut roomy, mut tight) = (player(CHECKPOINT_BUDGET_BYTES), player(0));
        tight.build_checkpoints(2000);
        assert_eq!(tight.seek(999), Replayed { from: 512, to: 999 });
        roomy.seek(999);
        assert_eq!(tight.hash().unwrap(), roomy.hash().unwrap());
    }

    #[test]
    fn building_checkpoints_leaves_the_live_frame_alone() {
        let mut player = player(CHECKPOINT_BUDGET_BYTES);
        player.seek(40);
        let before = player.hash().unwrap();
        player.build_checkpoints(100);
        assert_eq!((player.frame(), player.hash().unwrap()), (40, before));
        assert_eq!(player.ready_until(), 159);
    }
}
