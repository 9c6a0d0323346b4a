//! Keys that arrive as a capture writes them: one number for each channel of each frame.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use crate::{Curve, CurveError, Interpolation, math::Turn};

/// From this many keys on, about 9 minutes at 120 fps, memory counts for more than quick sampling.
const PACKED_FROM_KEYS: usize = 1 << 16;

/// How the channels of one property make its value. Each is along an axis: 0, 1 or 2.
#[derive(Clone, Debug)]
pub enum Axes {
    /// In degrees, each about an axis as those before it have left it.
    Turns(Vec<usize>),
    /// Each replaces its axis of this vector.
    Vector(Vec<usize>, DVec3),
}

impl Axes {
    fn channels(&self) -> usize {
        let (Self::Turns(axes) | Self::Vector(axes, _)) = self;
        axes.len()
    }

    fn width(&self) -> usize {
        if matches!(self, Self::Turns(_)) { 4 } else { 3 }
    }

    /// A vector leaves the last number at zero.
    #[inline]
    fn value(&self, numbers: impl Iterator<Item = f64>) -> [f64; 4] {
        match self {
            Self::Turns(axes) => {
                let turned = |from: DQuat, (&axis, degrees): (&usize, f64)| match degrees {
                    0.0 => from,
                    _ => from * DQuat::about(DVec3::AXES[axis], degrees.to_radians()),
                };
                axes.iter().zip(numbers).fold(DQuat::IDENTITY, turned).to_array()
            }
            Self::Vector(axes, base) => {
                let mut vector = *base;
                axes.iter().zip(numbers).for_each(|(&axis, number)| vector[axis] = number);
                vector.extend(0.0).to_array()
            }
        }
    }
}

/// Numbers of up to six decimals in four bytes each, with no bit lost.
#[derive(Debug, Default)]
struct Numbers {
    /// Millionths with a sign bit, or [`Self::ODD`] with an index into `odd`.
    codes: Vec<u32>,
    odd: Vec<f64>,
}

impl Numbers {
    const NEGATIVE: u32 = 1 << 31;
    const ODD: u32 = 1 << 30;

    #[inline]
    fn push(&mut self, number: f64) {
        let millionths = (number.abs() * 1e6 + 0.5) as u32;
        if millionths < Self::ODD && f64::from(millionths) / 1e6 == number.abs() {
            self.codes.push(millionths | (u32::from(number.is_sign_negative()) * Self::NEGATIVE));
        } else {
            self.codes.push(Self::ODD | self.odd.len() as u32);
            self.odd.push(number);
        }
    }

    #[inline]
    fn of(&self, code: u32) -> f64 {
        let rest = code & (Self::ODD - 1);
        match code & Self::ODD {
            0 if code & Self::NEGATIVE == 0 => f64::from(rest) / 1e6,
            0 => -(f64::from(rest) / 1e6),
            _ => self.odd[rest as usize],
        }
    }
}

/// The keys of a long capture, in about a third of the memory. Each is worked out when it is read.
#[derive(Debug)]
pub(crate) struct Packed {
    axes: Axes,
    numbers: Numbers,
}

impl Packed {
    pub(crate) fn width(&self) -> usize {
        self.axes.width()
    }

    pub(crate) fn len(&self) -> usize {
        self.numbers.codes.len() / self.axes.channels().max(1)
    }

    fn codes(&self, key: usize) -> &[u32] {
        &self.numbers.codes[key * self.axes.channels()..][..self.axes.channels()]
    }

    pub(crate) fn value(&self, key: usize) -> [f64; 4] {
        self.axes.value(self.codes(key).iter().map(|&code| self.numbers.of(code)))
    }

    pub(crate) fn is_constant(&self) -> bool {
        let first = self.value(0);
        (1..self.len()).all(|key| self.codes(key) == self.codes(0) || self.value(key) == first)
    }
}

/// Gathers the keys of one property into a linear [`Curve`]. However it stores them, they play the same.
pub struct Capture(Store);

enum Store {
    Plain(Axes, Vec<f64>),
    Packed(Packed),
}

impl Capture {
    /// With room for `keys`, since growing by doubling would waste much on a long take.
    pub fn new(axes: Axes, keys: usize) -> Self {
        if keys < PACKED_FROM_KEYS {
            let values = Vec::with_capacity(keys * axes.width());
            return Self(Store::Plain(axes, values));
        }
        let mut numbers = Numbers::default();
        _ = numbers.codes.try_reserve_exact(keys * axes.channels());
        Self(Store::Packed(Packed { axes, numbers }))
    }

    /// One finite number for each channel.
    #[inline]
    pub fn push(&mut self, numbers: impl Iterator<Item = f64>) {
        match &mut self.0 {
            Store::Plain(axes @ Axes::Turns(_), values) => values.extend(axes.value(numbers)),
            Store::Plain(axes, values) => values.extend(&axes.value(numbers)[..3]),
            Store::Packed(packed) => numbers.for_each(|number| packed.numbers.push(number)),
        }
    }

    pub fn into_curve(self, times_s: Arc<[f64]>) -> Result<Curve, CurveError> {
        match self.0 {
            Store::Plain(axes, values) => {
                Curve::new(times_s, values, axes.width(), Interpolation::Linear)
            }
            Store::Packed(packed) => Curve::packed(times_s, packed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBERS: [f64; 9] =
        [0.0, -0.0, 17.25, -179.999999, 1073.741823, 1073.741824, -0.1234567, 1e-9, -1e15];

    #[test]
    fn packing_loses_no_bit() {
        let mut packed = Numbers::default();
        NUMBERS.into_iter().for_each(|number| packed.push(number));
        let unpacked = Vec::from_iter(packed.codes.iter().map(|&code| packed.of(code).to_bits()));
        assert_eq!((unpacked, packed.odd.len()), (NUMBERS.map(f64::to_bits).to_vec(), 4));
    }

    #[test]
    fn packed_keys_play_as_plain_ones_do() {
        let curves = |axes: Axes, rows: &[&[f64]]| {
            [0, PACKED_FROM_KEYS].map(|expected| {
                let mut capture = Capture::new(axes.clone(), expected);
                rows.iter().for_each(|row| capture.push(row.iter().copied()));
                capture.into_curve((0..rows.len()).map(|key| key as f64).collect()).unwrap()
            })
        };
        for rows in [Vec::from_iter(NUMBERS.windows(2)), vec![&[0.0, 1e-9], &[-0.0, 1e-9]]] {
            let turns = curves(Axes::Turns(vec![2, 0]), &rows);
            let places = curves(Axes::Vector(vec![2, 0], DVec3::ONE), &rows);
            for time_s in (-1..40).map(|quarter| f64::from(quarter) / 4.0) {
                let [plain, packed] = [0, 1].map(|at| {
                    let (turn, place) = (&turns[at], &places[at]);
                    let span = turn.locate(time_s);
                    let keys = [turn.value(1), place.value(1)];
                    let is_constant = [turn, place].map(|curve| curve.constant_span().is_some());
                    format!("{:?}", (turn.rotation(span), place.vector(span), keys, is_constant))
                });
                assert_eq!(plain, packed);
            }
        }
    }
}
