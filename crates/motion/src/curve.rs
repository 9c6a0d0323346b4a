use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4};

use crate::math::{slerp, unit_rotation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each key holds an in-tangent, a value and an out-tangent, as in glTF.
    Cubic,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CurveError {
    #[error("it has no keys")]
    Empty,
    #[error("the time of key {0} is not a number, or comes before the key ahead of it")]
    BadTime(usize),
    #[error("key {0} holds a value that is not a finite number")]
    BadValue(usize),
    #[error("its keys need {needed} values, but it has {found}")]
    Count { needed: usize, found: usize },
}

/// Keys over time, each of `width` numbers. It holds its end keys before and after them.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Shared, so that tracks keyed together need only one search.
    times_s: Arc<[f64]>,
    values: Vec<f64>,
    width: usize,
    interpolation: Interpolation,
}

/// A time, as the key at or before it and the share of the way to the next.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    key: usize,
    share: f64,
}

impl Curve {
    pub fn new(
        times_s: Arc<[f64]>,
        values: Vec<f64>,
        width: usize,
        interpolation: Interpolation,
    ) -> Result<Self, CurveError> {
        let per_key = width * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let needed = per_key.saturating_mul(times_s.len());
        let misplaced =
            |key: usize| !times_s[key].is_finite() || times_s[key] < times_s[key.saturating_sub(1)];
        if times_s.is_empty() {
            Err(CurveError::Empty)
        } else if let Some(key) = (0..times_s.len()).find(|&key| misplaced(key)) {
            Err(CurveError::BadTime(key))
        } else if values.len() != needed {
            Err(CurveError::Count { needed, found: values.len() })
        } else if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            Err(CurveError::BadValue(index / per_key))
        } else {
            Ok(Self { times_s, values, width, interpolation })
        }
    }

    /// At other times, if there is one for each key.
    pub(crate) fn retimed(&self, times_s: &Arc<[f64]>) -> Self {
        let fits = times_s.len() == self.times_s.len();
        Self { times_s: if fits { times_s } else { &self.times_s }.clone(), ..self.clone() }
    }

    pub(crate) fn times_s(&self) -> &Arc<[f64]> {
        &self.times_s
    }

    pub(crate) fn locate(&self, time_s: f64) -> Span {
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        let key = next.saturating_sub(1);
        let share = match self.times_s.get(next) {
            Some(end_s) if next > 0 => (time_s - self.times_s[key]) / (end_s - self.times_s[key]),
            _ => 0.0,
        };
        Span { key, share }
    }

    pub(crate) fn number(&self, Span { key, share }: Span, lane: usize) -> f64 {
        let at = |slot: usize| self.values[slot * self.width + lane];
        match self.interpolation {
            Interpolation::Linear if share > 0.0 => at(key) + (at(key + 1) - at(key)) * share,
            Interpolation::Step | Interpolation::Linear => at(key),
            Interpolation::Cubic if share > 0.0 => {
                let length_s = self.times_s[key + 1] - self.times_s[key];
                let (square, cube) = (share * share, share * share * share);
                (2.0 * cube - 3.0 * square + 1.0) * at(3 * key + 1)
                    + (cube - 2.0 * square + share) * length_s * at(3 * key + 2)
                    + (cube - square) * length_s * at(3 * key + 3)
                    + (3.0 * square - 2.0 * cube) * at(3 * key + 4)
            }
            Interpolation::Cubic => at(3 * key + 1),
        }
    }

    pub(crate) fn vector(&self, span: Span) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|lane| self.number(span, lane)))
    }

    pub(crate) fn rotation(&self, span: Span) -> DQuat {
        let at =
            |span| unit_rotation(DVec4::from([0, 1, 2, 3].map(|lane| self.number(span, lane))));
        if self.interpolation == Interpolation::Linear && span.share > 0.0 {
            let key = |key| at(Span { key, share: 0.0 });
            slerp(key(span.key), key(span.key + 1), span.share)
        } else {
            at(span)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Interpolation::*, *};

    fn values_at(values: &[f64], interpolation: Interpolation, times_s: [f64; 4]) -> [f64; 4] {
        let curve = Curve::new([1.0, 3.0].into(), values.to_vec(), 1, interpolation).unwrap();
        times_s.map(|time_s| curve.number(curve.locate(time_s), 0))
    }

    #[test]
    fn holds_its_end_keys_and_interpolates_between() {
        let times_s = [0.0, 2.0, 3.0, 9.0];
        assert_eq!(values_at(&[4.0, 8.0], Step, times_s), [4.0, 4.0, 8.0, 8.0]);
        assert_eq!(values_at(&[4.0, 8.0], Linear, times_s), [4.0, 6.0, 8.0, 8.0]);
        let cubic = [9.0, 4.0, 2.0, 0.0, 8.0, 9.0];
        assert_eq!(values_at(&cubic, Cubic, times_s), [4.0, 6.5, 8.0, 8.0]);
    }

    #[test]
    fn keys_at_one_time_make_a_jump() {
        let curve = Curve::new([0.0, 1.0, 1.0].into(), vec![0.0, 1.0, 5.0], 1, Linear).unwrap();
        assert_eq!(curve.number(curve.locate(1.0), 0), 5.0);
    }

    #[test]
    fn rotations_come_out_at_unit_length() {
        let keys = vec![0.0, 0.0, 0.0, 2.0, 0.0, 0.0, -3.0, -3.0];
        let curve = Curve::new([0.0, 1.0].into(), keys, 4, Linear).unwrap();
        let halfway = curve.rotation(curve.locate(0.5));
        assert!(halfway.abs_diff_eq(DQuat::from_rotation_z(45f64.to_radians()), 1e-12));
    }

    #[test]
    fn names_the_bad_key() {
        let error = |times: &[f64], values: &[f64]| {
            Curve::new(times.into(), values.to_vec(), 1, Linear).unwrap_err()
        };
        assert_eq!(error(&[1.0, 0.0], &[0.0, 0.0]), CurveError::BadTime(1));
        assert_eq!(error(&[0.0, 1.0], &[0.0, f64::NAN]), CurveError::BadValue(1));
        assert_eq!(error(&[0.0], &[]), CurveError::Count { needed: 1, found: 0 });
    }
}
