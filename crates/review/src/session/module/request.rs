//! What a run of a module is asked to do. `host/messages.ts` has the same shapes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use stillpoint_motion::Rate;

use crate::{document::setup::ActorSetup, session::bind::MOST_FRAMES};

/// The most that the poses of one run may take.
pub(super) const MOST_BYTES: usize = 256 << 20;
/// Among the switches of stages, it stands for each that is neither named nor a base.
pub(crate) const ALL_STAGES: &str = "all";

/// Steps of one kind. Times are in frames.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Stretch {
    /// With none, to the end of the module's duration.
    count: Option<u64>,
    base: u64,
    others: u64,
    wall: u64,
    is_kept: bool,
}

/// The steps that a run takes, and after which of them its pose is kept.
#[derive(Clone, Serialize)]
pub(crate) struct Plan(Vec<Stretch>);

/// One pose that a run has kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Row {
    pub(crate) frame: u64,
    pub(crate) is_paused: bool,
}

impl Plan {
    /// Frame 0, on which only the passes are given time.
    pub(crate) fn start(is_kept: bool) -> Self {
        Self(vec![Stretch { count: Some(1), base: 0, others: 1, wall: 0, is_kept }])
    }

    /// Frames 0 to `last`, of which those from `first` on are kept.
    pub(crate) fn straight([first, last]: [u64; 2]) -> Self {
        let (mut plan, unkept) = (Self::start(first == 0), first.saturating_sub(1));
        plan.add(unkept, [1; 3], false);
        plan.add(last.saturating_sub(unkept), [1; 3], true);
        plan
    }

    /// One step that is `frames` long.
    pub(crate) fn step(&mut self, frames: u64, is_kept: bool) {
        self.add(1, [frames; 3], is_kept);
    }

    /// Steps of no length, while the wall clock goes on.
    pub(crate) fn pause(&mut self, steps: u64) {
        self.add(steps, [0, 0, 1], true);
    }

    /// One step in which the base stages go `frames` ahead, as when a player sets a mixer's time.
    pub(crate) fn jump(&mut self, frames: u64) {
        self.add(1, [frames, 1, 1], true);
    }

    fn add(&mut self, count: u64, [base, others, wall]: [u64; 3], is_kept: bool) {
        let stretch = Stretch { count: Some(count), base, others, wall, is_kept };
        match self.0.last_mut().filter(|last| Stretch { count: last.count, ..stretch } == **last) {
            Some(last) => last.count = last.count.map(|earlier| earlier + count),
            None => self.0.push(stretch),
        }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        let steps =
            self.0.iter().flat_map(|own| (0..own.count.unwrap_or(u64::MAX)).map(move |_| own));
        let row = |frame: &mut u64, own: &Stretch| {
            *frame += own.base;
            Some(own.is_kept.then_some(Row { frame: *frame, is_paused: own.others == 0 }))
        };
        steps.scan(0, row).flatten()
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Request {
    fps: f64,
    pub(crate) params: BTreeMap<String, Value>,
    pub(crate) stages: BTreeMap<String, bool>,
    pub(crate) mended: Vec<&'static str>,
    pub(crate) plan: Plan,
    pub(super) is_main: bool,
    pub(crate) seed: u32,
    /// Runs that differ only in this are the same run made twice.
    pub(crate) attempt: u32,
    most_frames: u64,
    most_bytes: usize,
}

impl Request {
    /// The run that `actor` shows.
    pub(super) fn main(actor: &ActorSetup, rate: Rate) -> Self {
        let mut plan = Plan::start(true);
        let count = actor.take.duration_s.map(|own| rate.frames_in(own).min(MOST_FRAMES));
        plan.0.push(Stretch { count, base: 1, others: 1, wall: 1, is_kept: true });
        Self {
            fps: rate.fps(),
            params: actor.params.clone(),
            stages: actor.stages.clone(),
            mended: Vec::new(),
            plan,
            is_main: true,
            seed: 0,
            attempt: 0,
            most_frames: MOST_FRAMES,
            most_bytes: MOST_BYTES,
        }
    }

    pub(super) fn ghost(&self) -> Self {
        Self { stages: [(ALL_STAGES.into(), false)].into(), is_main: false, ..self.clone() }
    }
}
