use std::{borrow::Cow, sync::Arc};

use glam::{DQuat, DVec3, DVec4};

use crate::{
    capture::Packed,
    math::{slerp, unit_rotation},
};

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
    /// Shared too, since the passes of a run have most of their tracks in common.
    values: Arc<[f64]>,
    /// In place of `values`, for a long capture.
    packed: Option<Arc<Packed>>,
    width: usize,
    interpolation: Interpolation,
    /// Where a cubic curve has been edited: how each key leads to the next.
    modes: Vec<Interpolation>,
    /// Exporters key every property of every joint, and most never change.
    is_constant: bool,
}

/// A time, as the key at or before it and the share of the way to the next.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    key: usize,
    share: f64,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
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
            let is_constant = interpolation != Interpolation::Cubic
                && values[width..] == values[..values.len() - width];
            let (values, packed, modes) = (values.into(), None, Vec::new());
            Ok(Self { times_s, values, packed, width, interpolation, modes, is_constant })
        }
    }

    pub(crate) fn packed(times_s: Arc<[f64]>, keys: Packed) -> Result<Self, CurveError> {
        let width = keys.width();
        if keys.len() != times_s.len() {
            let [needed, found] = [times_s.len(), keys.len()].map(|keys| keys * width);
            return Err(CurveError::Count { needed, found });
        }
        let bare = Self::new(times_s, Vec::new(), 0, Interpolation::Linear)?;
        Ok(Self { width, is_constant: keys.is_constant(), packed: Some(keys.into()), ..bare })
    }

    /// A cubic curve, with a mode of its own for each key.
    pub(crate) fn with_modes(self, modes: Vec<Interpolation>) -> Self {
        Self { modes, ..self }
    }

    pub(crate) fn mode(&self, key: usize) -> Interpolation {
        self.modes.get(key).copied().unwrap_or(self.interpolation)
    }

    pub(crate) fn value(&self, key: usize) -> Cow<'_, [f64]> {
        let slot = if self.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key };
        match &self.packed {
            Some(packed) => packed.value(key)[..self.width].to_vec().into(),
            None => self.values[slot * self.width..][..self.width].into(),
        }
    }

    /// In and out. A curve that is not cubic has none.
    pub(crate) fn tangents(&self, key: usize) -> [&[f64]; 2] {
        [0, 2].map(|slot| match self.interpolation {
            Interpolation::Cubic => &self.values[(3 * key + slot) * self.width..][..self.width],
            _ => &[],
        })
    }

    /// Of the first number of each key.
    pub fn scalar_at(&self, time_s: f64) -> f64 {
        self.number(self.locate(time_s), 0)
    }

    fn turns_the_long_way(&self, key: usize) -> bool {
        self.mode(key) == Interpolation::Cubic && dot(&self.value(key), &self.value(key + 1)) < 0.0
    }

    /// For a curve of rotations: the time of each key from which a cubic whips round the long way.
    pub(crate) fn whips_s(&self) -> impl Iterator<Item = f64> {
        let keys =
            0..if self.interpolation == Interpolation::Cubic { self.times_s.len() - 1 } else { 0 };
        keys.filter(|&key| self.turns_the_long_way(key)).map(|key| self.times_s[key])
    }

    /// Negates each key that a cubic would whip round to, and its tangents with it.
    pub(crate) fn align_hemispheres(&mut self) {
        // A key that was in line with a negated one must follow it.
        for key in 1..self.times_s.len() {
            if self.turns_the_long_way(key - 1) {
                let numbers =
                    &mut Arc::make_mut(&mut self.values)[3 * key * self.width..][..3 * self.width];
                numbers.iter_mut().for_each(|number| *number = -*number);
            }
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

    /// Where it can be read without a search, because every time gives the same value.
    pub(crate) fn constant_span(&self) -> Option<Span> {
        self.is_constant.then_some(Span { key: 0, share: 0.0 })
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
        let value = |key: usize| self.value(key)[lane];
        match self.mode(key) {
            Interpolation::Linear if share > 0.0 => {
                value(key) + (value(key + 1) - value(key)) * share
            }
            Interpolation::Cubic if share > 0.0 => {
                let length_s = self.times_s[key + 1] - self.times_s[key];
                let (square, cube) = (share * share, share * share * share);
                (2.0 * cube - 3.0 * square + 1.0) * at(3 * key + 1)
                    + (cube - 2.0 * square + share) * length_s * at(3 * key + 2)
                    + (cube - square) * length_s * at(3 * key + 3)
                    + (3.0 * square - 2.0 * cube) * at(3 * key + 4)
            }
            _ => value(key),
        }
    }

    /// The keys on both sides of `span`, unless it needs a cubic. On a key, there is no second.
    #[inline(always)]
    fn neighbours<const WIDTH: usize>(
        &self,
        Span { key, share }: Span,
    ) -> Option<([f64; WIDTH], Option<[f64; WIDTH]>)> {
        let at = |key: usize| match &self.packed {
            None => self.values.as_chunks().0[key],
            Some(packed) => packed.value(key).as_chunks().0[0],
        };
        match self.interpolation {
            Interpolation::Cubic => None,
            Interpolation::Linear if share > 0.0 => Some((at(key), Some(at(key + 1)))),
            _ => Some((at(key), None)),
        }
    }

    #[inline(always)]
    pub(crate) fn vector(&self, span: Span) -> DVec3 {
        match self.neighbours(span) {
            Some((from, None)) => from.into(),
            Some((from, Some(to))) => {
                DVec3::from(from) + (DVec3::from(to) - DVec3::from(from)) * span.share
            }
            None => DVec3::from_array([0, 1, 2].map(|lane| self.number(span, lane))),
        }
    }

    #[inline(always)]
    pub(crate) fn rotation(&self, span: Span) -> DQuat {
        let unit = |key: [f64; 4]| unit_rotation(key.into());
        match self.neighbours(span) {
            Some((from, None)) => unit(from),
            Some((from, Some(to))) => {
                // Keys that are of unit length but for rounding need no more than `slerp` does to its result.
                let is_unit =
                    |key: [f64; 4]| (DVec4::from(key).length_squared() - 1.0).abs() < 4e-7;
                let [from, to] = match is_unit(from) & is_unit(to) && span.share < 1.0 {
                    true => [DQuat::from_array(from), DQuat::from_array(to)],
                    false => [unit(from), unit(to)],
                };
                slerp(from, to, span.share)
            }
            None => self.cubic_rotation(span),
        }
    }

    fn cubic_rotation(&self, span: Span) -> DQuat {
        let at =
            |span| unit_rotation(DVec4::from([0, 1, 2, 3].map(|lane| self.number(span, lane))));
        if self.mode(span.key) == Interpolation::Linear && span.share > 0.0 {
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
    use crate::math::{Angle, Turn};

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
        assert!(halfway.abs_diff_eq(DQuat::about_z(45f64.to_radians()), 1e-12));
    }

    #[test]
    fn opposite_cubic_keys_whip_as_gltf_says_until_they_are_aligned() {
        let second = [[0.0, 0.0, -0.1, 0.0], [0.0, 0.0, -0.0872, -0.9962], [0.0, 0.0, -0.2, 0.0]];
        let keys = [[[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4]], second];
        let values = keys.as_flattened().as_flattened().to_vec();
        let mut curve = Curve::new([0.0, 1.0].into(), values, 4, Cubic).unwrap();
        let travel_deg = |curve: &Curve| -> f64 {
            let at = |step: u8| curve.rotation(curve.locate(f64::from(step) / 200.0));
            (0..200).map(|step| at(step).angle_from(at(step + 1)).to_degrees()).sum()
        };
        assert!((travel_deg(&curve) - 350.0).abs() < 2.0);
        assert_eq!(curve.whips_s().collect::<Vec<_>>(), [0.0]);

        curve.align_hemispheres();
        assert!((travel_deg(&curve) - 10.0).abs() < 0.1);
        assert_eq!(curve.tangents(1).map(|tangent| tangent[2]), [0.1, 0.2]);
        assert_eq!(curve.whips_s().count(), 0);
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
