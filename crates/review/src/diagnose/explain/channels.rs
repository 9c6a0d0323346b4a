//! What another engine's channels were doing during a fault.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Sorting, math::percentile};
use stillpoint_solver::{Channel, Recorded};

use super::activity::channels_by_pass;
use crate::session::Session;

/// A channel that departs this many times as far as it does elsewhere stands out.
const STANDS_OUT: f64 = 3.0;
const MOST_CITED: usize = 24;
const MOST_WORDS: usize = 6;

/// One recorded channel, over the frames of a fault.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Citation {
    pub channel: String,
    pub low: f64,
    pub high: f64,
    /// Its median over the whole take.
    pub usual: f64,
    /// Whether it lies farther from that, or changes faster, than it does elsewhere.
    pub stands_out: bool,
}

impl fmt::Display for Citation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [low, high, usual] =
            [self.low, self.high, self.usual].map(|value| (value * 1000.0).round() / 1000.0 + 0.0);
        match low == high {
            true => write!(out, "`{}` is {low} (usually {usual})", self.channel),
            false => {
                write!(out, "`{}` ranges from {low} to {high} (usually {usual})", self.channel)
            }
        }
    }
}

/// A channel, with its value on every frame.
pub(super) type Lane = (Channel, Vec<f64>);

/// Those of another engine's log, and of a module.
pub(super) fn lanes_of(session: &Session) -> Vec<Lane> {
    let player = session.player();
    let recorded = channels_by_pass(player).filter(|(pass, ..)| *pass == Recorded::NAME);
    let recorded = recorded.flat_map(|(_, first, channels)| first..first + channels.len());
    let places = Vec::from_iter((0..player.stack().log_len()).chain(recorded));
    let all = Vec::from_iter(player.telemetry().map(|(channel, _)| channel));
    let mut lanes = Vec::from_iter(places.iter().map(|&place| (all[place].clone(), Vec::new())));
    if !lanes.is_empty() {
        player.replay(0..=session.last_frame(), |_, _, telemetry| {
            lanes
                .iter_mut()
                .zip(&places)
                .for_each(|((_, lane), &place)| lane.push(telemetry[place]));
        });
    }
    lanes
}

/// A fault shows a frame after its cause, or a frame before a log notes it.
fn around([first, last]: [u64; 2], frames: usize) -> std::ops::Range<usize> {
    first.saturating_sub(1) as usize..frames.min(last as usize + 2)
}

/// One channel of words, over the frames of a fault.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Phases {
    pub channel: String,
    /// The words that it goes through, in order.
    pub words: Vec<String>,
}

impl fmt::Display for Phases {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.words.len() > 1 { "goes from" } else { "is" };
        write!(out, "`{}` {verb} `{}`", self.channel, self.words.join("` to `"))
    }
}

/// Of the lanes of words. Those that change come first.
pub(super) fn phases(lanes: &[Lane], span: [u64; 2]) -> Vec<Phases> {
    let of_lane = |(channel, values): &Lane| {
        let runs = values[around(span, values.len())].chunk_by(|a, b| a == b).take(MOST_WORDS);
        let words = runs.filter_map(|run| channel.labels.get(run[0] as usize).cloned());
        Phases { channel: channel.name.clone(), words: words.collect() }
    };
    let mut all = Vec::from_iter(lanes.iter().map(of_lane).filter(|own| !own.words.is_empty()));
    all.order_by_key(|own| own.words.len() == 1);
    all.truncate(MOST_CITED);
    all
}

/// Of the lanes of numbers. Those that stand out most come first.
pub(super) fn cite(lanes: &[Lane], span: [u64; 2]) -> Vec<Citation> {
    let cite = |(Channel { name, .. }, values): &Lane| {
        let within = around(span, values.len());
        let usual = percentile(values.iter().copied(), 0.5);
        let surprise = |amount: &dyn Fn(usize) -> f64| {
            let peak = |frames: std::ops::Range<usize>| frames.map(amount).fold(0.0, f64::max);
            let elsewhere = (0..values.len()).filter(|frame| !within.contains(frame));
            let mean =
                elsewhere.map(amount).sum::<f64>() / (values.len() - within.len()).max(1) as f64;
            peak(within.clone()) / (mean + 0.1 * peak(0..values.len())).max(f64::MIN_POSITIVE)
        };
        let by_level = surprise(&|frame| (values[frame] - usual).abs());
        let score = by_level
            .max(surprise(&|frame| (values[frame] - values[frame.saturating_sub(1)]).abs()));
        let bound = |pick: fn(f64, f64) -> f64| {
            values[within.clone()].iter().copied().reduce(pick).unwrap_or(usual)
        };
        let (low, high) = (bound(f64::min), bound(f64::max));
        (
            score,
            Citation { channel: name.clone(), low, high, usual, stands_out: score > STANDS_OUT },
        )
    };
    let mut ranked: Vec<_> =
        lanes.iter().filter(|(own, _)| own.labels.is_empty()).map(cite).collect();
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MOST_CITED).map(|(_, citation)| citation).collect()
}
