//! Where a curve runs: its line, its bounds, and its point that is nearest on a screen.

use std::{f64::consts::PI, ops::Range};

use glam::{DVec2, dvec2};
use serde::Serialize;

use super::{Easing, Keys};

/// The most straight pieces that a bent segment is drawn in, and that a whole view is.
const PIECES: usize = 48;
const ALL_PIECES: usize = 2000;

/// A point of a curve.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Nearest {
    pub lane: usize,
    pub time: f64,
    pub value: f64,
    pub distance_px: f64,
}

impl Keys {
    /// The keys between two times, and one more on each side.
    pub fn around(&self, [from_s, to_s]: [f64; 2]) -> Range<usize> {
        let first = self.keys.partition_point(|key| key.time < from_s).saturating_sub(1);
        let end = self.keys.partition_point(|key| key.time <= to_s) + 1;
        first..end.clamp(first + 1, self.keys.len())
    }

    /// Times and values that draw one lane between two times.
    pub fn outline(&self, lane: usize, span_s: [f64; 2]) -> Vec<DVec2> {
        let keys = self.around(span_s);
        let (first, last) = (&self.keys[keys.start], &self.keys[keys.end - 1]);
        let mut points = vec![dvec2(first.time.min(span_s[0]), first.value[lane])];
        for index in keys.start..keys.end - 1 {
            let (key, end_s) = (&self.keys[index], self.keys[index + 1].time);
            let is_bent = key.easing.is_curved() || self.is_arc(index);
            let pieces = if is_bent { (ALL_PIECES / keys.len()).clamp(1, PIECES) } else { 1 };
            points.push(dvec2(key.time, key.value[lane]));
            points.extend((1..=pieces).map(|piece| {
                let share = piece as f64 / pieces as f64;
                dvec2(key.time + (end_s - key.time) * share, self.between(index, share, lane))
            }));
        }
        points.extend([last.time, last.time.max(span_s[1])].map(|at| dvec2(at, last.value[lane])));
        points
    }

    /// The lowest and highest value of one lane, between its keys too.
    pub fn bounds(&self, lane: usize, span_s: [f64; 2]) -> [f64; 2] {
        let keys = self.around(span_s);
        let extremes = (keys.start..keys.end - 1).flat_map(|index| {
            let inside =
                self.turning_shares(index, lane).into_iter().filter(|s| (0.0..=1.0).contains(s));
            inside.map(move |share| self.between(index, share, lane))
        });
        let values = self.keys[keys].iter().map(|key| key.value[lane]).chain(extremes);
        values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    }

    /// Where the segment after key `index` may be level. What is not between 0 and 1 is no share.
    fn turning_shares(&self, index: usize, lane: usize) -> [f64; 2] {
        if self.is_arc(index) {
            // Along an arc, each number is a sine wave of the angle.
            let cosine: f64 =
                (0..4).map(|at| self.between(index, 0.0, at) * self.between(index, 1.0, at)).sum();
            let angle = libm::acos(cosine.min(1.0));
            let [start, end] = [0.0, 1.0].map(|share| self.between(index, share, lane));
            let crest = libm::atan2(end - start * cosine, start * libm::sin(angle));
            return [crest.rem_euclid(PI) / angle, 1.0];
        }
        if self.keys[index].easing == Easing::Hold {
            return [0.0; 2];
        }
        // The roots of the derivative, in the form that also holds where it is a straight line.
        let [_, c, b, a] = self.polynomial(index, lane);
        let q = -(b + (b * b - 3.0 * a * c).sqrt().copysign(b));
        [q / (3.0 * a), c / q]
    }

    /// The point of `lanes` that looks nearest to a time and a value, where a second and a unit of
    /// value are drawn `scale_px` long.
    pub fn nearest(
        &self,
        lanes: &[usize],
        point: DVec2,
        scale_px: DVec2,
        span_s: [f64; 2],
    ) -> Option<Nearest> {
        let of_lane = |&lane: &usize| {
            let on_piece = |piece: &[DVec2]| {
                let (along, to_point) = (piece[1] - piece[0], (point - piece[0]) * scale_px);
                let length_px = (along * scale_px).length_squared().max(f64::MIN_POSITIVE);
                let at =
                    piece[0] + along * (to_point.dot(along * scale_px) / length_px).clamp(0.0, 1.0);
                let distance_px = ((at - point) * scale_px).length();
                Nearest { lane, time: at.x, value: at.y, distance_px }
            };
            self.outline(lane, span_s).windows(2).map(on_piece).collect::<Vec<_>>()
        };
        lanes.iter().flat_map(of_lane).min_by(|a, b| a.distance_px.total_cmp(&b.distance_px))
    }
}
