//! Finds the readings of a moment without going through those of the whole take.

use stillpoint_motion::Sorting;

use super::Reading;

/// Readings in the order that they start, each with the latest end so far.
#[derive(Clone, Debug)]
pub(crate) struct Spans(Vec<(Reading, u64)>);

impl Spans {
    pub(crate) fn new(mut readings: Vec<Reading>) -> Self {
        readings.order_by_key(|reading| reading.start);
        let with_end = |end: &mut u64, reading: Reading| {
            *end = reading.end.max(*end);
            Some((reading, *end))
        };
        Self(readings.into_iter().scan(0, with_end).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that touch frames `first` to `last`, in order.
    pub(crate) fn within(&self, [first, last]: [u64; 2]) -> impl Iterator<Item = &Reading> {
        let begun = &self.0[..self.0.partition_point(|(own, _)| own.start <= last)];
        let open = &begun[begun.partition_point(|(_, latest)| *latest < first)..];
        open.iter().map(|(own, _)| own).filter(move |own| own.end >= first)
    }

    /// Those that come within `slack` frames of `other`.
    pub(crate) fn near(
        &self,
        other: &Reading,
        slack: u64,
    ) -> impl Iterator<Item = &Reading> + use<'_> {
        self.within([other.start.saturating_sub(slack), other.end + slack])
    }
}
