use std::ops::RangeInclusive;

use serde::Serialize;
use stillpoint_motion::{Pose, Progress};

use crate::{
    BoundActor, Channel, Contacts, Corrector, Hash, HashError, Layers, Stack, Take,
    actor::PlayingActor, clock::Time, solver::hash_of,
};

/// Enough for a checkpoint every 24 frames of some hours at 120 frames a second.
const CHECKPOINT_BUDGET_BYTES: usize = 64 << 20;

/// The span that a seek played again: from the checkpoint it restored, to its target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Replayed {
    pub from: u64,
    pub to: u64,
}

/// Plays actors through their correctors on one clock, and seeks exactly.
///
/// Stepping, seeking and the hash cover them all. Everything else is of the chosen one.
pub struct Player {
    pub(crate) actors: Vec<PlayingActor>,
    chosen: usize,
    /// Above 0 only where it continues from a saved state.
    pub(crate) first_frame: u64,
    /// In steps: that of the longest take.
    pub(crate) length: u64,
}

impl Player {
    /// There must be an actor at `chosen`, and all must have one rate.
    pub fn new(actors: Vec<BoundActor>, chosen: usize) -> Self {
        Self::within(CHECKPOINT_BUDGET_BYTES, actors, chosen)
    }

    fn within(budget_bytes: usize, actors: Vec<BoundActor>, chosen: usize) -> Self {
        let length = actors.iter().map(|actor| actor.take.last_frame()).max().unwrap_or(0);
        let each_bytes = budget_bytes / actors.len();
        let actors = actors.into_iter().map(|actor| PlayingActor::new(actor, length, each_bytes));
        Self { actors: actors.collect(), chosen, first_frame: 0, length }
    }

    pub(crate) fn chosen(&self) -> &PlayingActor {
        &self.actors[self.chosen]
    }

    /// Starts again from frame 0, with one more corrector after the others.
    ///
    /// It is no part of any setup, so a flag cannot replay it. For that, add it to a [`Registry`](crate::Registry).
    pub fn push(&mut self, corrector: impl Corrector + 'static) {
        self.actors[self.chosen].solver.stack.push(corrector);
        self.start_cold_at(0);
    }

    /// The same take and contacts, alone and through other correctors, from frame 0.
    pub fn with_stack(&self, stack: Stack) -> Self {
        let (name, contacts) = (self.chosen().name.clone(), self.contacts().clone());
        Self::new(vec![BoundActor { name, take: self.take().clone(), contacts, stack }], 0)
    }

    /// Plays `frames` on the side, and leaves the live frame alone.
    ///
    /// `visit` is given each frame, its poses, and its telemetry in the order of the channels.
    pub fn replay(&self, frames: RangeInclusive<u64>, mut visit: impl FnMut(u64, &Layers, &[f64])) {
        let frames = *frames.start()..=self.last_frame().min(*frames.end());
        self.chosen().replay(frames, |at| visit(at.memory.frame, &at.layers, &at.telemetry));
    }

    /// As [`Self::replay`], with the solved pose as the one of [`Self::correctors`] at `pass` leaves it.
    #[doc(hidden)]
    pub fn replay_after(
        &self,
        pass: Option<usize>,
        frames: RangeInclusive<u64>,
        visit: &mut dyn FnMut(u64, &Layers),
    ) {
        let (actor, frames) =
            (self.chosen(), *frames.start()..=self.last_frame().min(*frames.end()));
        actor.replay(frames, |at| match pass {
            Some(pass) => {
                let solved = actor.solver.passes(at).swap_remove(pass);
                visit(at.memory.frame, &Layers { solved, ..at.layers.clone() });
            }
            None => visit(at.memory.frame, &at.layers),
        });
    }

    /// The three poses of any frame, found on the side.
    pub fn layers_at(&self, frame: u64) -> Layers {
        self.layers_of(self.chosen, frame)
    }

    /// As [`Self::layers_at`], for any actor.
    pub fn layers_of(&self, actor: usize, frame: u64) -> Layers {
        let actor = &self.actors[actor];
        let mut found = actor.live.layers.clone();
        if frame != self.frame() && frame <= self.last_frame() {
            actor.replay(frame..=frame, |at| found.clone_from(&at.layers));
        }
        found
    }

    /// The correctors that run, in order.
    pub fn correctors(&self) -> impl Iterator<Item = &'static str> {
        self.chosen().solver.stack.names()
    }

    /// The live frame's pose as each of [`Self::correctors`] leaves it.
    pub fn passes(&self) -> Vec<Pose> {
        self.chosen().solver.passes(&self.chosen().live)
    }

    /// The take on its own skeleton at any frame. For a plain clip, that needs no solving.
    pub fn source_at(&self, frame: u64) -> Pose {
        if self.take().run().is_some() {
            return self.layers_at(frame).source;
        }
        let (mut source, mut ghost) = self.take().rest_poses();
        self.chosen().solver.pose(frame, None, &mut source, &mut ghost);
        source
    }

    /// Starts again at `frame` with no history, as an ordinary player would after a jump.
    ///
    /// The result is not playback's, and cannot seek back past `frame`.
    pub fn started_cold_at(mut self, frame: u64) -> Self {
        self.start_cold_at(frame.min(self.length));
        self
    }

    fn start_cold_at(&mut self, frame: u64) {
        self.first_frame = 0;
        for actor in &mut self.actors {
            actor.start_from(actor.solver.start_at(frame), self.length);
        }
    }

    pub fn frame(&self) -> u64 {
        self.chosen().live.memory.frame
    }

    /// 0, unless it continues from a saved state.
    pub fn first_frame(&self) -> u64 {
        self.first_frame
    }

    /// Of the clock, which runs for as long as any actor's take.
    pub fn last_frame(&self) -> u64 {
        self.first_frame + self.length
    }

    pub fn layers(&self) -> &Layers {
        &self.chosen().live.layers
    }

    pub fn take(&self) -> &Take {
        &self.chosen().solver.take
    }

    pub fn contacts(&self) -> &Contacts {
        &self.chosen().solver.contacts
    }

    /// Each actor's take, its contacts, its poses on the live frame, and where its run has got to.
    pub fn actors(&self) -> impl Iterator<Item = (&Take, &Contacts, &Layers, Option<&Progress>)> {
        self.actors.iter().map(|PlayingActor { solver, live, .. }| {
            let progress = live.memory.take.as_ref().map(|take| &take.run.progress);
            (&solver.take, &solver.contacts, &live.layers, progress)
        })
    }

    /// Where the run has got to. None for a plain clip.
    pub fn progress(&self) -> Option<&Progress> {
        self.chosen().live.memory.take.as_ref().map(|take| &take.run.progress)
    }

    /// Whether the step to the live frame crosses the end of a clip that does not loop.
    pub fn has_just_ended(&self) -> bool {
        let at_end = self.frame() > 0 && self.frame() == self.take().last_frame();
        self.progress().map_or(at_end, |progress| progress.ended)
    }

    /// Gives a parameter of the tree `value` from the next frame on, in place of its later keys.
    ///
    /// The contacts that were listed for the whole run are not brought up to date.
    pub fn key_parameter(&mut self, parameter: usize, value: f64) {
        let (frame, actor) = (self.frame() + 1, &mut self.actors[self.chosen]);
        if let Some(run) = actor.solver.take.run_mut() {
            run.key_parameter(parameter, frame, value);
            actor.forget_future();
        }
    }

    /// Every channel, with its value on this frame.
    pub fn telemetry(&self) -> impl Iterator<Item = (&Channel, f64)> {
        self.chosen().solver.channels().zip(self.chosen().live.telemetry.iter().copied())
    }

    /// Over each actor's solved pose and all its state.
    pub fn hash(&self) -> Result<Hash, HashError> {
        hash_of(self.actors.iter().map(|actor| &actor.live))
    }

    /// Runs exactly one solver step, which allocates nothing. On the last frame it returns false.
    pub fn step(&mut self) -> bool {
        let can_step = self.frame() < self.last_frame();
        if can_step {
            self.actors.iter_mut().for_each(PlayingActor::step);
        }
        can_step
    }

    /// Evaluates this frame again with time frozen. Neither pose nor state can change.
    pub fn evaluate_frozen(&mut self) {
        for PlayingActor { solver, live, .. } in &mut self.actors {
            solver.evaluate(live, Time::Frozen);
        }
    }

    /// Restores the last checkpoint at or before `frame`, and steps from there to it.
    ///
    /// A frame past the end is taken as the last.
    pub fn seek(&mut self, frame: u64) -> Replayed {
        let frame = frame.min(self.last_frame());
        let starts = self.actors.iter_mut().map(|actor| actor.seek(frame));
        Replayed { from: starts.fold(u64::MAX, u64::min), to: self.frame() }
    }

    /// The last frame that a seek reaches without first building checkpoints.
    pub fn ready_until(&self) -> u64 {
        let dues = self.actors.iter().filter_map(|actor| actor.checkpoints.next_due());
        dues.min().map_or(self.last_frame(), |due| due - 1)
    }

    /// Spends about `steps` steps on missing checkpoints, and leaves the live frame alone.
    pub fn build_checkpoints(&mut self, steps: u32) {
        let each = steps.div_ceil(self.actors.len() as u32);
        self.actors.iter_mut().for_each(|actor| actor.build_checkpoints(each));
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

    /// Keeps 800 bytes more on the heap with each step.
    struct Hoard;

    impl Corrector for Hoard {
        type State = Vec<f64>;

        fn name(&self) -> &'static str {
            "hoard"
        }

        fn init(&self, _: &FrameInput) -> Vec<f64> {
            Vec::new()
        }

        fn advance(&self, state: &mut Vec<f64>, input: &FrameInput, _: &Goals, _: &Pose, _: Step) {
            state.extend([input.frame as f64; 100]);
        }

        fn apply(&self, _: &Vec<f64>, _: &FrameInput, _: &Goals, _: &mut Pose, _: &mut Telemetry) {}
    }

    #[test]
    fn state_that_grows_on_the_heap_thins_checkpoints_and_changes_no_result() {
        let [mut roomy, mut tight] = [CHECKPOINT_BUDGET_BYTES, 2 << 20].map(|budget_bytes| {
            let mut player = player(budget_bytes);
            player.push(Hoard);
            player.build_checkpoints(2000);
            player
        });
        // Every 128 frames they would hold 2.9 MB, and every 256 they hold 1.2 MB.
        assert_eq!([roomy.seek(999).from, tight.seek(999).from], [992, 768]);
        assert_eq!(tight.hash().unwrap(), roomy.hash().unwrap());
    }

    #[test]
    fn a_pass_is_active_when_it_changes_the_pose() {
        let mut player = player(CHECKPOINT_BUDGET_BYTES);
        player.push(Hoard);
        assert_eq!(player.replay_noting_conduct(10, |_, _| {}).active, ["drift"]);
    }

    fn player(budget_bytes: usize) -> Player {
        let skeleton = Skeleton::new(vec![Node::new(None, None, Transform::IDENTITY)]).unwrap();
        let grid = KeyGrid { rate: Rate::DEFAULT, start_s: 0.0, step_s: 1.0 / 60.0, keys: 1001 };
        let clip = Arc::new(Clip { grid: Some(grid), ..Clip::REST });
        let take =
            Take::new(clip, Rate::DEFAULT, Pose::rest(&Arc::new(skeleton), Transform::IDENTITY));
        let mut stack = Stack::default();
        stack.push(Drift);
        let actor = BoundActor { name: String::new(), take, contacts: Contacts::default(), stack };
        Player::within(budget_bytes, vec![actor], 0)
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
