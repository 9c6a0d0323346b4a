//! The channels that a module has reported, as telemetry.

use stillpoint_motion::Rate;
use stillpoint_solver::{Channel, RecordedChannel};

use super::{
    header::NamedChannel,
    tape::{Sample, Tape},
};

/// What a channel of words is before it has one.
const NO_WORD: &str = "none";

/// One whose name `is_taken` by another column of the telemetry gets `channels.` in front.
pub(super) fn of(
    tape: &Tape,
    rate: Rate,
    is_taken: impl Fn(&str) -> bool,
) -> Vec<(Channel, RecordedChannel)> {
    let lane = |(NamedChannel { name, words, .. }, samples): (&NamedChannel, &Vec<Sample>)| {
        let name = name.replace(char::is_control, " ");
        let name = if is_taken(&name) { format!("channels.{name}") } else { name };
        let mut labels = words.clone();
        let mut index_of = |word: String| {
            let index = labels.iter().position(|own| *own == word).unwrap_or(labels.len());
            labels.extend((index == labels.len()).then_some(word));
            index as f64
        };
        let mut timed = Vec::new();
        if samples.first().is_none_or(|first| first.row > 0) {
            timed.push((0.0, if words.is_empty() { 0.0 } else { index_of(NO_WORD.into()) }));
        }
        for &Sample { row, is_word, value } in samples {
            let is_number_among_words = !is_word && !words.is_empty();
            let value = if is_number_among_words { index_of(value.to_string()) } else { value };
            timed.push((rate.seconds_at(row as u64), value));
        }
        let channel = match labels.is_empty() {
            true => Channel::new(&name, ""),
            false => Channel { labels, ..Channel::choice(&name, &[]) },
        };
        (channel, RecordedChannel { name, samples: timed })
    };
    tape.header.channels.iter().zip(&tape.samples).map(lane).collect()
}
