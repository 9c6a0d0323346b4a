//! The keys that one track keeps, as spans that are split until they fit.

use std::ops::Range;

use glam::DQuat;

use crate::{
    Curve, Interpolation, Property, Track,
    math::{Turn, turn_between},
};

/// From one kept key to the next.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    /// The key in between that is farthest from the line, and how far.
    worst: Option<(usize, f64)>,
}

pub(super) struct Spans<'a> {
    track: &'a Track,
    spans: Vec<Span>,
}

impl<'a> Spans<'a> {
    /// With only the first key and the last.
    pub(super) fn of(track: &'a Track) -> Self {
        let mut own = Self { track, spans: Vec::new() };
        own.spans.push(own.span(0, track.curve.times_s().len() - 1));
        own
    }

    fn span(&self, from: usize, to: usize) -> Span {
        Span { from, to, worst: self.worst(from, to, from + 1..to) }
    }

    /// Of `keys`, which lie between `from` and `to`. A rotation misses by an angle.
    fn worst(&self, from: usize, to: usize, keys: Range<usize>) -> Option<(usize, f64)> {
        let Track { property, curve, .. } = self.track;
        let (times_s, [start, end]) = (curve.times_s(), [from, to].map(|key| curve.value(key)));
        let share = |key: usize| (times_s[key] - times_s[from]) / (times_s[to] - times_s[from]);
        let larger = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
        if *property == Property::Rotation {
            let [start, end] = [start, end].map(|value| DQuat::from_slice(&value).normalize());
            let (axis, angle) = turn_between(start, end).normalize_and_length();
            let miss = |key: usize| {
                let line = DQuat::about(axis, angle * share(key)) * start;
                let off = line.conjugate() * DQuat::from_slice(&curve.value(key));
                (key, off.xyz().length_squared() / off.length_squared())
            };
            let (key, square_sine) = keys.map(miss).max_by(larger)?;
            return Some((key, 2.0 * libm::asin(square_sine.sqrt().min(1.0))));
        }
        let miss = |key: usize| {
            let own = curve.value(key);
            let misses = (0..own.len())
                .map(|at| (start[at] + (end[at] - start[at]) * share(key) - own[at]).abs());
            match property {
                Property::MorphWeights => (key, misses.sum()),
                _ => (key, misses.map(|miss| miss * miss).sum::<f64>().sqrt()),
            }
        };
        keys.map(miss).max_by(larger)
    }

    /// Splits at the worst key until no other is more than `allowed` from the line between those kept.
    pub(super) fn fit(&mut self, allowed: f64) {
        let mut pending = std::mem::take(&mut self.spans);
        pending.reverse();
        while let Some(span @ Span { from, to, worst }) = pending.pop() {
            match worst.filter(|&(_, miss)| miss > allowed) {
                Some((key, _)) => {
                    // Splitting near an end again and again would take quadratic time on a long take.
                    let key = key.clamp(from + (to - from) / 4, to - (to - from) / 4);
                    pending.extend([self.span(key, to), self.span(from, key)]);
                }
                None => self.spans.push(span),
            }
        }
    }

    /// The span that `key` lies in, by its place, unless that key is kept.
    fn around(&self, key: usize) -> Option<(usize, Span)> {
        let at = self.spans.partition_point(|span| span.to <= key);
        self.spans.get(at).filter(|span| span.from < key).map(|span| (at, *span))
    }

    /// How far `key` is from its line. None for one that is kept.
    pub(super) fn miss(&self, key: usize) -> Option<f64> {
        let (_, Span { from, to, .. }) = self.around(key)?;
        self.worst(from, to, key..key + 1).map(|(_, miss)| miss)
    }

    /// Keeps `key`, and gives the keys that now play otherwise. No [`Self::fit`] may follow.
    pub(super) fn keep(&mut self, key: usize) -> Range<usize> {
        let Some((at, span)) = self.around(key) else { return key..key };
        self.spans[at].to = key;
        self.spans.insert(at + 1, Span { from: key, ..span });
        span.from + 1..span.to
    }

    pub(super) fn kept(&self) -> Vec<usize> {
        [0].into_iter().chain(self.spans.iter().map(|span| span.to).filter(|&to| to > 0)).collect()
    }

    /// With only the kept keys.
    pub(super) fn thinned(&self) -> Track {
        let (curve, kept) = (&self.track.curve, self.kept());
        let times_s = kept.iter().map(|&key| curve.times_s()[key]).collect();
        let values = Vec::from_iter(kept.iter().map(|&key| curve.value(key))).concat();
        let curve = Curve::new(times_s, values, curve.value(0).len(), Interpolation::Linear);
        Track { curve: curve.expect("some keys of a curve make a curve"), ..*self.track }
    }
}
