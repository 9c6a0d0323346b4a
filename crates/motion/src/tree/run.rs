use std::{cell::RefCell, sync::Arc};

use glam::DQuat;
use serde::{Deserialize, Serialize};

use super::{
    Contribution, Progress, Start, Tree, TreeError,
    binding::Machine,
    progress::{Layer, Stride},
    reel::ticks_in,
    root::{Planar, RootMotion},
};
use crate::{Clip, Pose, Rate, math::Turn, posture::Posture};

/// A still runs on at the speed that it had, and slows to a stop in about this time.
const COASTS_S: f64 = 0.1;

/// A tree, bound to clips and to a clock. Neither stepping nor posing allocates.
#[derive(Clone, Debug)]
pub struct Run {
    machine: Machine,
    root: Option<RootMotion>,
    start_s: Option<f64>,
    rest: Pose,
    /// Room to mix in. It carries nothing over.
    scratch: RefCell<[Posture; 4]>,
}

/// All that a run remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunState {
    pub progress: Progress,
    /// Where all travel so far has led.
    root: Planar,
    /// The still, a frame before it was made and then. Empty for a tree with no crossfade.
    still: [Posture; 2],
    /// How it travelled in that step.
    still_stride: Planar,
}

impl RunState {
    /// Allocates nothing.
    pub fn copy_from(&mut self, other: &Self) {
        (self.progress, self.root, self.still_stride) =
            (other.progress, other.root, other.still_stride);
        self.still.iter_mut().zip(&other.still).for_each(|(own, other)| own.copy_from(other));
    }

    pub fn size_bytes(&self) -> usize {
        size_of::<Self>() + 2 * self.still[0].size_bytes()
    }
}

impl Run {
    /// `clips` are all those of the file, and `rest` is its rest pose in the world.
    pub fn new(
        tree: &Tree,
        clips: &[Arc<Clip>],
        rate: Rate,
        rest: Pose,
        start: Start,
    ) -> Result<Self, TreeError> {
        let machine = Machine::bind(tree, clips, rate)?;
        let first = machine.states[machine.initial].reels[0].0;
        let find_root = || RootMotion::find(&machine.reels, first, &rest, start.hips);
        Ok(Self {
            root: tree.root_motion.then(find_root).flatten(),
            start_s: start.time_s,
            scratch: RefCell::new(std::array::from_fn(|_| Posture::of(&rest))),
            machine,
            rest,
        })
    }

    /// Each clip that it plays, in the order of [`Contribution::reel`].
    pub fn clips(&self) -> impl Iterator<Item = &Arc<Clip>> {
        self.machine.reels.iter().map(|reel| &reel.clip)
    }

    pub fn state_names(&self) -> impl Iterator<Item = &str> {
        self.machine.states.iter().map(|state| state.name.as_str())
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.machine.dials.iter().map(|dial| dial.name.as_str())
    }

    /// The speed of a state, and whether it loops.
    pub fn pace_of(&self, state: usize) -> (f64, bool) {
        (self.machine.states[state].speed, self.machine.states[state].loops)
    }

    /// How many frames the first state takes for `laps`, or to reach its end if it does not loop.
    ///
    /// One that holds is given the length of its clip.
    pub fn frames_for(&self, laps: u32) -> u64 {
        let (layer, state) = (
            self.machine.start(self.start_s).layers()[0],
            &self.machine.states[self.machine.initial],
        );
        let (ticks, stride) = match state.stride {
            0 => (layer.length, ticks_in(1.0)),
            stride if state.loops => (layer.length * i64::from(laps), stride),
            stride @ ..0 => (layer.tick, stride),
            stride => (layer.length - layer.tick, stride),
        };
        ticks.unsigned_abs().div_ceil(stride.unsigned_abs())
    }

    /// Gives a parameter `value` from `frame` on, in place of its keys there and later.
    pub fn key_parameter(&mut self, parameter: usize, frame: u64, value: f64) {
        let keys = &mut self.machine.dials[parameter].keys;
        keys.retain(|&(from, _)| from < frame);
        keys.push((frame, value));
    }

    /// On frame 0.
    pub fn start(&self) -> RunState {
        let progress = self.machine.start(self.start_s);
        let fades = self.machine.edges.iter().any(|edge| edge.fade_frames > 0);
        let still = if fades { Posture::of(&self.rest) } else { Posture::default() };
        let root = self.root.as_ref().map_or_else(Planar::default, |root| {
            self.contributions(&progress).fold(Planar::default(), |sum, part| {
                sum.plus(root.paths[part.reel].at(ticks_in(part.frame)), part.weight)
            })
        });
        RunState { progress, root, still: [still.clone(), still], still_stride: Planar::default() }
    }

    /// Whether `state`, which may have come from a file, is one of this run's.
    pub fn allows(&self, state: &RunState) -> bool {
        let own = self.start();
        self.machine.allows(&state.progress)
            && state.still.iter().all(|still| still.has_shape_of(&own.still[0]))
            && (state.progress.layers()[0].state.is_some() || !own.still[0].locals.is_empty())
    }

    /// Steps from the frame before `frame`.
    pub fn advance(&self, state: &mut RunState, frame: u64) {
        let before = state.progress;
        self.machine.follow_keys(&mut state.progress, frame);
        let strides = self.machine.stride(&mut state.progress);
        let moved = state.progress;
        state.root = state.root.then(self.travel(&moved, &strides, state.still_stride));
        state.progress.drop_covered();
        let Some(edge) = self.machine.due_edge(&state.progress) else { return };
        let merged = self.machine.crowded_out(&state.progress, edge);
        if merged > 0 && edge.fade_frames > 0 {
            // Counted from the newest, the layers are the same on both frames.
            let count = before.layers().len() - (state.progress.layers().len() - merged);
            let [then, now, rest @ ..] = &mut *self.scratch.borrow_mut();
            self.mix(&before, count, &state.still, then, rest);
            self.mix(&moved, count, &state.still, now, rest);
            state.still_stride = self.travel(&moved, &strides[..count], state.still_stride);
            state.still[0].copy_from(then);
            state.still[1].copy_from(now);
        }
        self.machine.enter(&mut state.progress, edge);
    }

    /// Steps with the parameters held, to see what is coming.
    pub fn foresee(&self, progress: &mut Progress) {
        self.machine.stride(progress);
        progress.drop_covered();
        if let Some(edge) = self.machine.due_edge(progress) {
            self.machine.enter(progress, edge);
        }
    }

    /// The clips that count on a frame, the oldest first. There are at most four.
    pub fn contributions<'a>(
        &'a self,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Contribution> + 'a {
        self.machine.contributions(progress)
    }

    /// The clip that counts most in the state that was entered last.
    pub fn leading(&self, progress: &Progress) -> Contribution {
        let mut alone = *progress;
        alone.drop_oldest(progress.layers().len() - 1);
        let heaviest = self.contributions(&alone).max_by(|a, b| a.weight.total_cmp(&b.weight));
        heaviest.expect("the newest layer plays a clip")
    }

    /// On the timeline of the clip's file.
    pub fn time_of(&self, part: &Contribution) -> f64 {
        self.machine.reels[part.reel].time_of(ticks_in(part.frame))
    }

    /// How far a clip is turned from the way that it faces when it is played alone.
    pub fn turn_of(&self, state: &RunState, part: &Contribution) -> DQuat {
        let own = self
            .root
            .as_ref()
            .map_or(0.0, |root| root.paths[part.reel].at(ticks_in(part.frame)).yaw);
        DQuat::about_y(state.root.yaw - own)
    }

    pub fn pose(&self, state: &RunState, pose: &mut Pose) {
        let [mixed, _, rest @ ..] = &mut *self.scratch.borrow_mut();
        self.mix(&state.progress, state.progress.layers().len(), &state.still, mixed, rest);
        self.root.iter().for_each(|root| root.carry(mixed, state.root));
        mixed.show_in(pose);
    }

    /// The share of its speed that a still has left, and how many steps of that speed it has gone.
    fn coasting(&self, still: &Layer) -> (f64, f64) {
        let frames = COASTS_S * self.machine.rate.fps();
        let left = libm::exp(-f64::from(still.age) / frames);
        (left, frames * (1.0 - left))
    }

    /// The travel in one step of the oldest layers, which made `strides`.
    fn travel(&self, progress: &Progress, strides: &[Stride], still_stride: Planar) -> Planar {
        let Some(root) = &self.root else { return Planar::default() };
        let of_layer = |layer: &Layer, Stride { from, laps }: &Stride| {
            let Some(state) = layer.state else {
                return Planar::default().plus(still_stride, self.coasting(layer).0);
            };
            let reels = self.machine.neighbours(state.into(), &progress.parameters);
            reels.fold(Planar::default(), |sum, (reel, share)| {
                let [from, to] =
                    [from, layer].map(|at| at.tick_in(self.machine.reels[reel].length));
                sum.plus(root.paths[reel].between(from, to, *laps), share)
            })
        };
        progress.layers().iter().zip(strides).enumerate().fold(
            Planar::default(),
            |below, (index, (layer, stride))| {
                let cover = if index == 0 { 1.0 } else { layer.cover() };
                Planar::default().plus(below, 1.0 - cover).plus(of_layer(layer, stride), cover)
            },
        )
    }

    /// The oldest `count` layers, on the spot.
    fn mix(
        &self,
        progress: &Progress,
        count: usize,
        still: &[Posture; 2],
        mixed: &mut Posture,
        [own, other]: &mut [Posture; 2],
    ) {
        for (index, layer) in progress.layers()[..count].iter().enumerate() {
            if index == 0 {
                self.pose_layer(layer, progress, still, mixed, other);
            } else if layer.cover() > 0.0 {
                self.pose_layer(layer, progress, still, own, other);
                mixed.mix_in(own, layer.cover());
            }
        }
    }

    fn pose_layer(
        &self,
        layer: &Layer,
        progress: &Progress,
        still: &[Posture; 2],
        posture: &mut Posture,
        other: &mut Posture,
    ) {
        let Some(state) = layer.state else {
            posture.copy_from(&still[0]);
            return posture.mix_in(&still[1], 1.0 + self.coasting(layer).1);
        };
        let sample = |index: usize, into: &mut Posture| {
            let reel = &self.machine.reels[index];
            let tick = layer.tick_in(reel.length);
            into.sample(&reel.clip, reel.time_of(tick), &self.rest);
            self.root
                .iter()
                .for_each(|root| root.carry(into, root.paths[index].at(tick).inverse()));
        };
        for (place, (reel, share)) in
            self.machine.neighbours(state.into(), &progress.parameters).enumerate()
        {
            if place == 0 {
                sample(reel, posture);
            } else {
                sample(reel, other);
                posture.mix_in(other, share);
            }
        }
    }
}
