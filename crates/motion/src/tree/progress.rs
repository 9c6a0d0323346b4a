//! Which states are playing, where each has got to, and how much each counts. No pose is needed for it.

use serde::{Deserialize, Serialize};

use super::{
    MOST_PARAMETERS,
    binding::{Edge, Machine},
    reel::{TICKS_A_FRAME, ticks_in},
};
use crate::ClipId;

const MOST_POSES: usize = 4;

/// A state that is playing, over all that began before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Layer {
    /// None for the still: the last pose of the layers that had to make room.
    pub(super) state: Option<u8>,
    /// From 0 to `length`.
    pub(super) tick: i64,
    pub(super) length: i64,
    /// In frames.
    pub(super) age: u32,
    fade_frames: u32,
}

impl Layer {
    /// How much it covers of the layers below.
    pub(super) fn cover(&self) -> f64 {
        if self.age >= self.fade_frames {
            1.0
        } else {
            f64::from(self.age) / f64::from(self.fade_frames)
        }
    }

    /// The same phase in a lap that is `length` long.
    pub(super) fn tick_in(&self, length: i64) -> i64 {
        (i128::from(self.tick) * i128::from(length) / i128::from(self.length.max(1))) as i64
    }
}

/// Where a run has got to, apart from its travel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The oldest first.
    layers: [Layer; MOST_POSES],
    count: u8,
    pub(super) parameters: [f64; MOST_PARAMETERS],
    /// Whether the step to this frame crossed the end of a state that does not loop.
    pub ended: bool,
}

/// One clip's part in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Contribution {
    pub state: usize,
    pub clip: ClipId,
    /// Its place among the run's clips.
    pub reel: usize,
    pub weight: f64,
    /// From the clip's start, on the run's clock.
    pub frame: f64,
    /// Its own frames in one step.
    pub speed: f64,
}

/// What one step did to a layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    pub(super) from: Layer,
    /// Below 0 where it went backward.
    pub(super) laps: i64,
}

impl Progress {
    pub(super) fn layers(&self) -> &[Layer] {
        &self.layers[..usize::from(self.count)]
    }

    /// Each layer's share of the pose.
    pub(super) fn weights(&self) -> [f64; MOST_POSES] {
        let (mut weights, mut left) = ([0.0; MOST_POSES], 1.0);
        for (index, layer) in self.layers().iter().enumerate().rev() {
            weights[index] = left * if index == 0 { 1.0 } else { layer.cover() };
            left -= weights[index];
        }
        weights
    }

    fn newest(&self) -> &Layer {
        &self.layers[usize::from(self.count) - 1]
    }

    /// The one that was entered last.
    pub fn state(&self) -> usize {
        self.newest().state.map_or(0, usize::from)
    }

    pub fn frames_in_state(&self) -> u64 {
        self.newest().age.into()
    }

    pub fn parameter(&self, index: usize) -> f64 {
        self.parameters[index]
    }

    /// The share of the pose that is held over from fades which were interrupted.
    pub fn still_weight(&self) -> f64 {
        if self.layers[0].state.is_none() { self.weights()[0] } else { 0.0 }
    }

    pub(super) fn drop_oldest(&mut self, count: usize) {
        self.layers.rotate_left(count);
        self.count -= count as u8;
        self.layers[usize::from(self.count)..].fill(Layer::default());
    }

    pub(super) fn drop_covered(&mut self) {
        self.drop_oldest(self.layers().iter().rposition(|layer| layer.cover() == 1.0).unwrap_or(0));
    }
}

impl Machine {
    pub(super) fn start(&self, time_s: Option<f64>) -> Progress {
        let mut parameters = [0.0; MOST_PARAMETERS];
        parameters.iter_mut().zip(&self.dials).for_each(|(value, dial)| *value = dial.wanted_on(0));
        let mut layers = [Layer::default(); MOST_POSES];
        layers[0] = self.new_layer(self.initial, &parameters);
        if let Some(time_s) = time_s {
            let (tick, length) = (ticks_in(time_s * self.rate.fps()), layers[0].length);
            let wraps = self.states[self.initial].loops && tick >= length;
            layers[0].tick = if wraps { 0 } else { tick.clamp(0, length) };
        }
        Progress { layers, count: 1, parameters, ended: false }
    }

    fn new_layer(&self, state: usize, parameters: &[f64]) -> Layer {
        let (length, own) = (self.length_of(state, parameters), &self.states[state]);
        let tick = if own.stride < 0 && !own.loops { length } else { 0 };
        Layer { state: Some(state as u8), tick, length, ..Layer::default() }
    }

    /// The reels of a state that count, each with its share.
    pub(super) fn neighbours(
        &self,
        state: usize,
        parameters: &[f64],
    ) -> impl Iterator<Item = (usize, f64)> + use<> {
        let (reels, value) = (&self.states[state].reels, parameters[self.states[state].dial]);
        let next = reels.partition_point(|&(_, threshold)| threshold <= value);
        let (below, above) = (reels[next.saturating_sub(1)], reels[next.min(reels.len() - 1)]);
        let share = if below.1 < above.1 { (value - below.1) / (above.1 - below.1) } else { 0.0 };
        [(below.0, 1.0 - share), (above.0, share)].into_iter().filter(|&(_, share)| share > 0.0)
    }

    /// A pose of no length has no say in how long the lap of a blend is.
    fn length_of(&self, state: usize, parameters: &[f64]) -> i64 {
        let (mut ticks, mut total) = (0.0, 0.0);
        for (reel, share) in self.neighbours(state, parameters) {
            ticks += share * self.reels[reel].length as f64;
            total += if self.reels[reel].length > 0 { share } else { 0.0 };
        }
        if total > 0.0 { (ticks / total).round() as i64 } else { 0 }
    }

    pub(super) fn follow_keys(&self, progress: &mut Progress, frame: u64) {
        for (value, dial) in progress.parameters.iter_mut().zip(&self.dials) {
            let (wanted, most) = (dial.wanted_on(frame), dial.most_a_step);
            let is_near = (wanted - *value).abs() <= most * (1.0 + 1e-9);
            *value = if is_near { wanted } else { *value + most.copysign(wanted - *value) };
        }
    }

    /// Moves every layer on by one frame.
    pub(super) fn stride(&self, progress: &mut Progress) -> [Stride; MOST_POSES] {
        let mut strides = [Stride::default(); MOST_POSES];
        let Progress { layers, count, parameters, ended } = progress;
        for (layer, stride) in layers.iter_mut().zip(&mut strides).take((*count).into()) {
            layer.age = layer.age.saturating_add(1);
            stride.from = *layer;
            let Some(state) = layer.state.map(usize::from) else { continue };
            let (own, length) = (&self.states[state], self.length_of(state, parameters));
            let tick = layer.tick_in(length);
            (layer.tick, stride.laps) = match tick + own.stride {
                next if own.loops && length > 0 => {
                    (next.rem_euclid(length), next.div_euclid(length))
                }
                next => (next.clamp(0, length), 0),
            };
            layer.length = length;
            // The newest layer comes last, and only its end is the tree's.
            *ended = !own.loops && tick < length && layer.tick == length;
        }
        strides
    }

    pub(super) fn due_edge(&self, progress: &Progress) -> Option<&Edge> {
        self.edges.iter().find(|edge| {
            edge.from.map_or(edge.to != progress.state(), |from| from == progress.state())
                && progress.newest().age >= edge.least_frames
                && (edge.conditions.iter())
                    .all(|&(dial, op, value)| op.holds(progress.parameters[dial], value))
        })
    }

    fn poses_of(&self, state: Option<u8>) -> usize {
        state.map_or(1, |state| self.states[usize::from(state)].reels.len().min(2))
    }

    /// How many of the oldest layers must become one still, for `edge` to find room.
    pub(super) fn crowded_out(&self, progress: &Progress, edge: &Edge) -> usize {
        let (layers, room) = (progress.layers(), MOST_POSES - self.poses_of(Some(edge.to as u8)));
        let poses_from = |first: usize| {
            let kept = layers[first..].iter().map(|layer| self.poses_of(layer.state));
            kept.sum::<usize>() + usize::from(first > 0)
        };
        (0..layers.len()).find(|&first| poses_from(first) <= room).unwrap_or(layers.len())
    }

    pub(super) fn enter(&self, progress: &mut Progress, edge: &Edge) {
        match self.crowded_out(progress, edge) {
            _ if edge.fade_frames == 0 => progress.drop_oldest(progress.count.into()),
            0 => {}
            merged => {
                progress.drop_oldest(merged - 1);
                progress.layers[0] = Layer::default();
            }
        }
        let layer = self.new_layer(edge.to, &progress.parameters);
        progress.layers[usize::from(progress.count)] =
            Layer { fade_frames: edge.fade_frames, ..layer };
        progress.count += 1;
    }

    pub(super) fn contributions<'a>(
        &'a self,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Contribution> + 'a {
        let weighted = progress.layers().iter().zip(progress.weights());
        let playing =
            weighted.filter_map(|(layer, weight)| Some((usize::from(layer.state?), layer, weight)));
        playing.flat_map(move |(state, layer, weight)| {
            let own = &self.states[state];
            let has_stopped =
                !own.loops && layer.tick == if own.stride < 0 { 0 } else { layer.length };
            self.neighbours(state, &progress.parameters).map(move |(reel, share)| {
                let length = self.reels[reel].length;
                let pace =
                    if has_stopped { 0.0 } else { length as f64 / layer.length.max(1) as f64 };
                Contribution {
                    state,
                    clip: self.reels[reel].id,
                    reel,
                    weight: weight * share,
                    frame: layer.tick_in(length) as f64 / TICKS_A_FRAME as f64,
                    speed: own.speed * pace,
                }
            })
        })
    }

    /// Whether playback could have come to `progress`, as far as evaluating it relies on.
    pub(super) fn allows(&self, progress: &Progress) -> bool {
        let is_sound = |(index, layer): (usize, &Layer)| match layer.state.map(usize::from) {
            None => index == 0 && progress.count > 1,
            Some(state) => {
                state < self.states.len()
                    && layer.length == self.length_of(state, &progress.parameters)
                    && (0..=layer.length).contains(&layer.tick)
            }
        };
        (1..=MOST_POSES).contains(&progress.count.into())
            && progress.layers().iter().enumerate().all(is_sound)
            && progress.layers().iter().map(|layer| self.poses_of(layer.state)).sum::<usize>()
                <= MOST_POSES
    }
}
