//! What another engine's channels were doing during a fault.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Sorting, math::percentile};
use stillpoint_solver::Recorded;

use super::activity::channels_by_pass;
use crate::session::Session;

/// A channel that departs this many times as far as it does elsewhere stands out.
const STANDS_OUT: f64 = 3.0;
const MOST_CITED: usize = 24;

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

/// Each of another engine's channels, with its value on every frame.
pub(super) fn lanes_of(session: &Session) -> Vec<(String, Vec<f64>)> {
    let mut passes = channels_by_pass(session.player());
    let recorded =
        passes.find(|(pass, _, channels)| *pass == Recorded::NAME && !channels.is_empty());
    let Some((_, first, channels)) = recorded else { return Vec::new() };
    let mut lanes =
        Vec::from_iter(channels.iter().map(|channel| (channel.name.clone(), Vec::new())));
    session.player().replay(0..=session.last_frame(), |_, _, telemetry| {
        lanes.iter_mut().zip(&telemetry[first..]).for_each(|((_, lane), &value)| lane.push(value));
    });
    lanes
}

/// Those that stand out most come first. `lanes` has each channel's value on every frame.
pub(super) fn cite(lanes: &[(String, Vec<f64>)], [first, last]: [u64; 2]) -> Vec<Citation> {
    let cite = |(name, values): &(String, Vec<f64>)| {
        // A fault shows a frame after its cause, or a frame before a log notes it.
        let within = first.saturating_sub(1) as usize..values.len().min(last as usize + 2);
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
    let mut ranked: Vec<_> = lanes.iter().map(cite).collect();
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MOST_CITED).map(|(_, citation)| citation).collect()
}
