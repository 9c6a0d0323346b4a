use serde::Serialize;
use stillpoint_solver::Recorded;

use crate::Review;

/// One of another engine's channels, as a timeline draws it.
#[derive(Debug, Serialize)]
pub struct Lane {
    pub name: String,
    /// The lowest and highest value in each of even spans of the take.
    pub spans: Vec<[f64; 2]>,
}

impl Review {
    pub fn lanes(&self, most_spans: usize) -> Vec<Lane> {
        let bounds = |span: &[f64]| {
            span.iter()
                .fold([f64::MAX, f64::MIN], |[low, high], &value| [low.min(value), high.max(value)])
        };
        let lane = |(name, values): (String, Vec<f64>)| Lane {
            name,
            spans: values.chunks(values.len().div_ceil(most_spans.max(1))).map(bounds).collect(),
        };
        self.recorded_channels().into_iter().map(lane).collect()
    }

    /// Each of another engine's channels, with its value on every frame.
    pub(crate) fn recorded_channels(&self) -> Vec<(String, Vec<f64>)> {
        let names = self.player().telemetry().map(|(channel, _)| channel.name.clone());
        let mut channels: Vec<_> = names
            .filter(|name| name.starts_with(Recorded::NAME))
            .map(|name| (name, Vec::new()))
            .collect();
        if !channels.is_empty() {
            // They come after those of our own correctors.
            self.player().replay(0..=u64::MAX, |_, _, telemetry| {
                let values = &telemetry[telemetry.len() - channels.len()..];
                channels
                    .iter_mut()
                    .zip(values)
                    .for_each(|((_, channel), &value)| channel.push(value));
            });
        }
        channels
    }
}
