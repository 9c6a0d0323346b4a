use schemars::JsonSchema;
use serde::Deserialize;

use super::{Easing, Key, Keys};

/// Keys are kept at least this far apart, so that a slope between two stays finite.
const CLOSEST_S: f64 = 1e-4;

/// One of a key's two tangents.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Slope {
    In,
    Out,
}

/// One change to a curve. `key` counts from 0 in order of time, and `lane` is one of its numbers.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum KeyEdit {
    /// It leaves the curve's shape as it is.
    Insert {
        time: f64,
    },
    Remove {
        key: usize,
    },
    /// It stops short of its neighbours.
    Move {
        key: usize,
        time: f64,
        lane: usize,
        value: f64,
    },
    /// With `both`, the other tangent follows.
    Tilt {
        key: usize,
        which: Slope,
        lane: usize,
        slope: f64,
        both: bool,
    },
    /// Makes the in and out tangents equal.
    Align {
        key: usize,
    },
    Ease {
        key: usize,
        easing: Easing,
    },
}

impl Keys {
    pub fn is_aligned(&self, key: usize) -> bool {
        let [slope_in, slope_out] = self.tangents(key);
        slope_in == slope_out
    }

    /// Returns the key to select next. An edit that fails changes nothing.
    pub fn edit(&mut self, edit: KeyEdit) -> Result<usize, String> {
        let (key, lane, numbers) = match edit {
            KeyEdit::Insert { time } => (0, 0, [time; 2]),
            KeyEdit::Move { key, time, lane, value } => (key, lane, [time, value]),
            KeyEdit::Tilt { key, lane, slope, .. } => (key, lane, [slope; 2]),
            KeyEdit::Remove { key } | KeyEdit::Align { key } | KeyEdit::Ease { key, .. } => {
                (key, 0, [0.0; 2])
            }
        };
        if key >= self.keys.len() || lane >= self.width() {
            return Err(format!("the curve has no key {key} with a number {lane}"));
        }
        if let Some(number) = numbers.into_iter().find(|number| !number.is_finite()) {
            return Err(format!("a key cannot hold {number}"));
        }
        match edit {
            KeyEdit::Insert { time } => return Ok(self.insert(time)),
            KeyEdit::Remove { .. } if self.keys.len() == 1 => {
                return Err("a curve's only key cannot be deleted".into());
            }
            KeyEdit::Remove { .. } => return Ok(self.remove(key)),
            KeyEdit::Move { time, value, .. } => self.move_key(key, time, lane, value),
            KeyEdit::Tilt { which, slope, both, .. } => {
                for side in [Slope::In, Slope::Out].into_iter().filter(|&s| both || s == which) {
                    self.free(key, side)[lane] = slope;
                }
            }
            KeyEdit::Align { .. } => self.align(key),
            KeyEdit::Ease { easing, .. } => self.ease(key, easing),
        }
        Ok(key)
    }

    /// Negates each rotation that a cubic would whip round to, and its tangents with it.
    pub fn align_hemispheres(&mut self) {
        for index in 0..self.keys.len() - 1 {
            if self.keys[index].easing.is_curved() {
                self.bring_next_near(index);
            }
        }
    }

    fn insert(&mut self, time: f64) -> usize {
        if let Some(same) = self.keys.iter().position(|key| (key.time - time).abs() < CLOSEST_S) {
            return same;
        }
        let next = self.keys.partition_point(|key| key.time < time);
        let new = match next.checked_sub(1) {
            None => Key::linear(time, self.keys[0].value.clone()),
            Some(last) if next == self.keys.len() => {
                self.keys[last].easing = Easing::Linear;
                Key::linear(time, self.keys[last].value.clone())
            }
            Some(before) => self.split(before, time),
        };
        self.keys.insert(next, new);
        next
    }

    /// The key at `time` that leaves the segment after key `index` as it is.
    fn split(&mut self, index: usize, time: f64) -> Key {
        let (start_s, end_s) = (self.keys[index].time, self.keys[index + 1].time);
        let share = (time - start_s) / (end_s - start_s);
        let value = (0..self.width()).map(|lane| self.between(index, share, lane)).collect();
        if !self.keys[index].easing.is_curved() {
            return Key { easing: self.keys[index].easing, ..Key::linear(time, value) };
        }
        self.make_cubic(index);
        let slope = |lane| {
            let [_, b, c, d] = self.polynomial(index, lane);
            (b + share * (2.0 * c + share * 3.0 * d)) / (end_s - start_s)
        };
        let slope: Vec<f64> = (0..self.width()).map(slope).collect();
        Key { time, value, slope_in: slope.clone(), slope_out: slope, easing: Easing::Cubic }
    }

    fn remove(&mut self, key: usize) -> usize {
        self.keys.remove(key);
        if let Some(before) = key.checked_sub(1).filter(|_| key < self.keys.len())
            && self.keys[before].easing.is_curved()
        {
            self.bring_next_near(before);
        }
        key.min(self.keys.len() - 1)
    }

    fn move_key(&mut self, key: usize, time: f64, lane: usize, value: f64) {
        let now = self.keys[key].time;
        let earliest = key.checked_sub(1).map_or(f64::MIN, |at| self.keys[at].time + CLOSEST_S);
        let latest = self.keys.get(key + 1).map_or(f64::MAX, |next| next.time - CLOSEST_S);
        self.keys[key].time = time.clamp(earliest.min(now), latest.max(now));
        self.keys[key].value[lane] = value;
    }

    fn align(&mut self, key: usize) {
        if self.is_aligned(key) {
            return;
        }
        let [slope_in, slope_out] = self.tangents(key);
        // An end key has a curve on one side only, which then stays as it is.
        let aligned: Vec<f64> = match key {
            0 => slope_out,
            _ if key + 1 == self.keys.len() => slope_in,
            _ => slope_in.iter().zip(slope_out).map(|(a, b)| a.midpoint(b)).collect(),
        };
        // Freeing the way in may negate the key.
        let before = self.keys[key].value.clone();
        self.free(key, Slope::In);
        let sign = if self.keys[key].value == before { 1.0 } else { -1.0 };
        for side in [Slope::In, Slope::Out] {
            *self.free(key, side) = aligned.iter().map(|slope| sign * slope).collect();
        }
    }

    fn ease(&mut self, key: usize, easing: Easing) {
        if key + 1 < self.keys.len() && easing.is_curved() && easing != self.keys[key].easing {
            self.make_cubic(key);
        }
        self.keys[key].easing = easing;
    }

    /// A tangent that can be set: the segment on that side becomes a cubic.
    fn free(&mut self, key: usize, which: Slope) -> &mut Vec<f64> {
        let segment = if which == Slope::In { key.checked_sub(1) } else { Some(key) };
        if let Some(segment) = segment.filter(|segment| segment + 1 < self.keys.len()) {
            self.make_cubic(segment);
        }
        let (width, key) = (self.width(), &mut self.keys[key]);
        let slope = if which == Slope::In { &mut key.slope_in } else { &mut key.slope_out };
        slope.resize(width, 0.0);
        slope
    }

    /// Gives the segment after key `index` tangents of its own, with the slopes that it has now.
    fn make_cubic(&mut self, index: usize) {
        if !self.keys[index].easing.is_curved() {
            self.bring_next_near(index);
        }
        let ([_, start], [end, _]) = (self.tangents(index), self.tangents(index + 1));
        (self.keys[index].slope_out, self.keys[index + 1].slope_in) = (start, end);
        self.keys[index].easing = Easing::Cubic;
    }

    /// Negates the rotation after key `index` if a cubic would whip round to it, and with it all
    /// that cubics tie to it.
    fn bring_next_near(&mut self, index: usize) {
        if !self.is_opposite_next(index) {
            return;
        }
        for Key { value, slope_in, slope_out, easing, .. } in &mut self.keys[index + 1..] {
            value.iter_mut().chain(slope_in).chain(slope_out).for_each(|number| *number = -*number);
            if !easing.is_curved() {
                break;
            }
        }
    }
}
