use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Curve, Pose, Rate, Skeleton, Transform, curve::Span};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    #[serde(rename = "weights")]
    MorphWeights,
}

/// Drives one property of one node. The curve must be as wide as that property.
#[derive(Clone, Debug)]
pub struct Track {
    pub node: usize,
    pub property: Property,
    pub curve: Curve,
}

/// The range and the even spacing of a clip whose file declares a frame rate.
#[derive(Clone, Copy, Debug)]
pub struct KeyGrid {
    pub rate: Rate,
    /// Of the clip's first frame, on the file's own timeline.
    pub start_s: f64,
    /// As written: usually a rounded `1 / rate`.
    pub step_s: f64,
    pub keys: usize,
}

impl KeyGrid {
    fn time_of(&self, key: f64) -> f64 {
        self.start_s + key * self.step_s
    }

    pub fn times_s(&self) -> Arc<[f64]> {
        (0..self.keys).map(|key| self.time_of(key as f64)).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: Option<String>,
    pub tracks: Vec<Track>,
    pub grid: Option<KeyGrid>,
}

impl Clip {
    /// Whether the rotation of `node` ever changes.
    #[doc(hidden)]
    pub fn turns(&self, node: usize) -> bool {
        self.tracks.iter().any(|track| {
            track.node == node
                && track.property == Property::Rotation
                && track.curve.constant_span().is_none()
        })
    }

    /// A clip of no length, which leaves a pose at rest.
    pub const REST: Self = Self { name: None, tracks: Vec::new(), grid: None };

    /// Where it starts on the file's own timeline.
    pub fn start_s(&self) -> f64 {
        self.grid.map_or(0.0, |grid| grid.start_s)
    }

    /// The length of its declared range, or else the time of its last key.
    pub fn duration_s(&self) -> f64 {
        let ends = self.tracks.iter().filter_map(|track| track.curve.times_s().last().copied());
        self.grid.map_or_else(
            || ends.fold(0.0, f64::max),
            |grid| grid.keys.saturating_sub(1) as f64 * grid.step_s,
        )
    }

    /// The time of the first key of any track that changes, on the file's own timeline.
    #[doc(hidden)]
    pub fn first_moving_key_s(&self) -> Option<f64> {
        let moving = self.tracks.iter().filter(|track| track.curve.constant_span().is_none());
        moving.filter_map(|track| track.curve.times_s().first().copied()).reduce(f64::min)
    }

    /// Of the rotations that change, the share that have under 15 keys a second, with gaps of a few frames between them.
    #[doc(hidden)]
    pub fn sparse_share(&self) -> f64 {
        let rotations = self.tracks.iter().filter(|track| track.property == Property::Rotation);
        let turning =
            rotations.map(|track| &track.curve).filter(|curve| curve.constant_span().is_none());
        let most_keys = 15.0 * self.duration_s() + 1.0;
        let is_sparse = |curve: &&Curve| {
            let times_s = curve.times_s();
            (times_s.len() as f64) < most_keys
                && times_s.windows(2).any(|pair| pair[1] - pair[0] > 0.08)
        };
        turning.clone().filter(is_sparse).count() as f64 / turning.count().max(1) as f64
    }

    /// The same keys, one a frame at `rate`.
    pub fn keyed_at(&self, rate: Rate) -> Self {
        let Some(grid) = self.grid.map(|grid| KeyGrid { rate, step_s: rate.seconds_at(1), ..grid })
        else {
            return self.clone();
        };
        let times_s = grid.times_s();
        let retimed = |track: &Track| Track { curve: track.curve.retimed(&times_s), ..*track };
        Self {
            name: self.name.clone(),
            tracks: self.tracks.iter().map(retimed).collect(),
            grid: Some(grid),
        }
    }

    /// The last frame at `rate` that falls within the clip.
    pub fn last_frame(&self, rate: Rate) -> u64 {
        match self.grid {
            Some(grid) => grid.rate.convert(grid.keys.saturating_sub(1) as u64, rate) as u64,
            // Key times stored as f32 can fall just short of their frame.
            None => (self.duration_s() * rate.fps() * (1.0 + 1e-7) + 1e-3) as u64,
        }
    }

    /// The time of `frame` on the file's own timeline. A rounded frame time causes no drift.
    pub fn time_of(&self, frame: u64, rate: Rate) -> f64 {
        match self.grid {
            Some(grid) => grid.time_of(rate.convert(frame, grid.rate)),
            None => rate.seconds_at(frame),
        }
    }

    /// The rate at which the clip was keyed, where the file says so or the keys are evenly spaced.
    pub fn key_rate(&self) -> Option<Rate> {
        if let Some(grid) = self.grid {
            return Some(grid.rate);
        }
        let all_times = self.tracks.iter().map(|track| track.curve.times_s());
        let times = all_times.max_by_key(|times| times.len()).filter(|times| times.len() > 2)?;
        let step_s = (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64;
        let even = times.windows(2).all(|pair| ((pair[1] - pair[0]) / step_s - 1.0).abs() < 0.02);
        Rate::standard(1.0 / step_s).filter(|rate| even && rate.fps() >= 12.0)
    }

    /// Writes what the clip drives at `time_s` into `pose`, and leaves the rest as it is.
    pub fn sample(&self, time_s: f64, pose: &mut Pose) {
        pose.edit(|skeleton, locals, weights| {
            write(self.tracks.iter(), time_s, skeleton, locals, weights)
        });
    }

    /// Each node and time from which a cubic turns the long way, to a key in the other hemisphere.
    pub fn whips(&self) -> impl Iterator<Item = (usize, f64)> {
        let rotations = self.tracks.iter().filter(|track| track.property == Property::Rotation);
        rotations.flat_map(|track| track.curve.whips_s().map(|time_s| (track.node, time_s)))
    }

    /// With no two cubic rotation keys in a row in opposite hemispheres.
    pub fn with_aligned_rotations(mut self) -> Self {
        for track in self.tracks.iter_mut().filter(|track| track.property == Property::Rotation) {
            track.curve.align_hemispheres();
        }
        self
    }

    /// Poses spread evenly over the clip, for guessing what its file does not say.
    ///
    /// The first instant is left out, because converters often put a T-pose there.
    pub(crate) fn survey(&self, rest: &Pose) -> Vec<Pose> {
        let duration_s = self.duration_s();
        let count = ((duration_s * 30.0) as usize).clamp(1, 400);
        let pose_at = |index: usize| {
            let mut pose = rest.clone();
            self.sample(self.start_s() + duration_s * index as f64 / count as f64, &mut pose);
            pose
        };
        (1..=count).map(pose_at).collect()
    }
}

pub(crate) fn write<'a>(
    tracks: impl Iterator<Item = &'a Track>,
    time_s: f64,
    skeleton: &Skeleton,
    locals: &mut [Transform],
    morph_weights: &mut [f64],
) {
    let mut located: Option<(&Arc<[f64]>, Span)> = None;
    for Track { node, property, curve } in tracks {
        let span = curve.constant_span().unwrap_or_else(|| match located {
            Some((times, span)) if Arc::ptr_eq(times, curve.times_s()) => span,
            _ => located.insert((curve.times_s(), curve.locate(time_s))).1,
        });
        let local = &mut locals[*node];
        match property {
            Property::Translation => local.translation = curve.vector(span),
            Property::Rotation => local.rotation = curve.rotation(span),
            Property::Scale => local.scale = curve.vector(span),
            Property::MorphWeights => {
                let weights = &mut morph_weights[skeleton.morph_range(*node)];
                for (lane, weight) in weights.iter_mut().enumerate() {
                    *weight = curve.number(span, lane);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Interpolation;

    #[test]
    fn frames_land_on_keys_although_the_frame_time_is_rounded() {
        let rate = Rate::from_frame_time(0.008333).unwrap();
        let grid = KeyGrid { rate, start_s: 0.0, step_s: 0.008333, keys: 50_001 };
        let clip = Clip { grid: Some(grid), ..Clip::REST };
        assert_eq!(clip.last_frame(rate), 50_000);
        assert_eq!(clip.time_of(49_999, rate), grid.times_s()[49_999]);
        assert_eq!(clip.last_frame(Rate::DEFAULT), 25_000);
    }

    #[test]
    fn a_last_key_rounded_down_to_f32_still_gets_its_frame() {
        let times: Arc<[f64]> = (0..32).map(|key| f64::from(key as f32 / 30.0)).collect();
        let curve = Curve::new(times, vec![0.0; 96], 3, Interpolation::Linear).unwrap();
        let tracks = vec![Track { node: 0, property: Property::Scale, curve }];
        let clip = Clip { tracks, ..Clip::REST };
        assert_eq!(clip.last_frame(Rate::DEFAULT), 62);
        assert_eq!(clip.key_rate().unwrap().fps(), 30.0);
    }
}
