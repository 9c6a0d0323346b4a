//! A curve as an editor sees it: keys that each have their own tangents and easing.

mod edit;
mod outline;
#[cfg(test)]
mod tests;

use glam::DVec4;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    edit::{KeyEdit, Slope},
    outline::Nearest,
};
use crate::{
    Curve, CurveError, Interpolation, Sorting,
    curve::dot,
    math::{slerp, unit_rotation},
};

/// How a key leads to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Easing {
    #[default]
    Linear,
    Hold,
    /// Along this key's out tangent and the next one's in tangent.
    Cubic,
    EaseIn,
    EaseOut,
    EaseInOut,
}

impl Easing {
    fn interpolation(self) -> Interpolation {
        match self {
            Self::Linear => Interpolation::Linear,
            Self::Hold => Interpolation::Step,
            _ => Interpolation::Cubic,
        }
    }

    fn is_curved(self) -> bool {
        self.interpolation() == Interpolation::Cubic
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Key {
    /// In seconds.
    #[schemars(range(min = -1e9, max = 1e9))]
    pub time: f64,
    /// In the file's own units. A rotation is `[x, y, z, w]`.
    pub value: Vec<f64>,
    /// The change in a second on the way in. With none, it is flat.
    #[serde(rename = "in", default, skip_serializing_if = "Vec::is_empty")]
    pub slope_in: Vec<f64>,
    /// Likewise on the way out.
    #[serde(rename = "out", default, skip_serializing_if = "Vec::is_empty")]
    pub slope_out: Vec<f64>,
    #[serde(default)]
    pub easing: Easing,
}

impl Key {
    pub fn linear(time: f64, value: Vec<f64>) -> Self {
        Self { time, value, slope_in: Vec::new(), slope_out: Vec::new(), easing: Easing::Linear }
    }
}

/// At least one key, in order of time, and all of one width.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys {
    keys: Vec<Key>,
    is_rotation: bool,
}

impl Keys {
    /// An error says which key is wrong, and how.
    pub fn new(mut keys: Vec<Key>, width: usize, is_rotation: bool) -> Result<Self, String> {
        for Key { time, value, slope_in, slope_out, .. } in &keys {
            let is_given = |slope: &&Vec<f64>| !slope.is_empty();
            let mut lists = [slope_in, slope_out].into_iter().filter(is_given).chain([value]);
            if let Some(count) = lists.find(|list| list.len() != width).map(Vec::len) {
                return Err(format!("the key at {time} s has {count} numbers, and needs {width}"));
            }
        }
        keys.order_by(|a, b| (a.time + 0.0).total_cmp(&(b.time + 0.0)));
        match keys.is_empty() {
            true => Err("no key is left".into()),
            false => Ok(Self { keys, is_rotation }),
        }
    }

    pub fn of(curve: &Curve, is_rotation: bool) -> Self {
        let key = |(index, &time): (usize, &f64)| {
            let [slope_in, slope_out] = curve.tangents(index).map(Vec::from);
            let easing = match curve.mode(index) {
                Interpolation::Step => Easing::Hold,
                Interpolation::Linear => Easing::Linear,
                Interpolation::Cubic => Easing::Cubic,
            };
            Key { time, value: curve.value(index).into(), slope_in, slope_out, easing }
        };
        Self { keys: curve.times_s().iter().enumerate().map(key).collect(), is_rotation }
    }

    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    pub fn width(&self) -> usize {
        self.keys[0].value.len()
    }

    pub fn to_curve(&self) -> Result<Curve, CurveError> {
        let mut values = Vec::with_capacity(3 * self.width() * self.keys.len());
        for (index, key) in self.keys.iter().enumerate() {
            let [slope_in, slope_out] = self.tangents(index);
            values.extend(slope_in.into_iter().chain(key.value.iter().copied()).chain(slope_out));
        }
        let times_s = self.keys.iter().map(|key| key.time).collect();
        let modes = self.keys.iter().map(|key| key.easing.interpolation()).collect();
        Ok(Curve::new(times_s, values, self.width(), Interpolation::Cubic)?.with_modes(modes))
    }

    /// The slopes with which the curve comes into a key and leaves it, whatever the easing.
    pub fn tangents(&self, index: usize) -> [Vec<f64>; 2] {
        let key = &self.keys[index];
        let lanes = |slope: &dyn Fn(usize) -> f64| (0..self.width()).map(slope).collect();
        [
            lanes(&|lane| match index.checked_sub(1) {
                Some(before) => self.slopes(before, lane)[1],
                None => stored(&key.slope_in, lane),
            }),
            lanes(&|lane| match index + 1 < self.keys.len() {
                true => self.slopes(index, lane)[0],
                false => stored(&key.slope_out, lane),
            }),
        ]
    }

    fn is_opposite_next(&self, index: usize) -> bool {
        self.is_rotation && dot(&self.keys[index].value, &self.keys[index + 1].value) < 0.0
    }

    /// At the start and at the end of the segment after key `index`, each as its own key sees it.
    fn slopes(&self, index: usize, lane: usize) -> [f64; 2] {
        let (from, to) = (&self.keys[index], &self.keys[index + 1]);
        let takes_short_arc = from.easing == Easing::Linear && self.is_opposite_next(index);
        let sign = if takes_short_arc { -1.0 } else { 1.0 };
        let chord = match to.time - from.time {
            0.0 => 0.0,
            length_s => (sign * to.value[lane] - from.value[lane]) / length_s,
        };
        match from.easing {
            Easing::Linear => [chord, sign * chord],
            Easing::Cubic => [stored(&from.slope_out, lane), stored(&to.slope_in, lane)],
            Easing::EaseIn => [0.0, 2.0 * chord],
            Easing::EaseOut => [2.0 * chord, 0.0],
            Easing::Hold | Easing::EaseInOut => [0.0; 2],
        }
    }

    /// The segment after key `index` as a polynomial in its share, the constant term first.
    fn polynomial(&self, index: usize, lane: usize) -> [f64; 4] {
        let (from, to) = (&self.keys[index], &self.keys[index + 1]);
        let [start, end] = self.slopes(index, lane).map(|slope| slope * (to.time - from.time));
        let rise = to.value[lane] - from.value[lane];
        match from.easing {
            Easing::Hold => [from.value[lane], 0.0, 0.0, 0.0],
            Easing::Linear => [from.value[lane], rise, 0.0, 0.0],
            _ => {
                [from.value[lane], start, 3.0 * rise - 2.0 * start - end, start + end - 2.0 * rise]
            }
        }
    }

    fn is_arc(&self, index: usize) -> bool {
        self.is_rotation && self.keys[index].easing == Easing::Linear
    }

    /// At `share` of the way from key `index` to the next. A cubic rotation is not made a unit.
    fn between(&self, index: usize, share: f64, lane: usize) -> f64 {
        if self.is_arc(index) {
            let turn = |index: usize| unit_rotation(DVec4::from_slice(&self.keys[index].value));
            return slerp(turn(index), turn(index + 1), share).to_array()[lane];
        }
        self.polynomial(index, lane).into_iter().rfold(0.0, |sum, term| sum * share + term)
    }
}

fn stored(slope: &[f64], lane: usize) -> f64 {
    slope.get(lane).copied().unwrap_or(0.0)
}
