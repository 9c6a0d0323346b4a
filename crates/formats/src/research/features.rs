//! HumanML3D's feature vectors, and KIT-ML's: the root's turn, travel and height, then the joints about it.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Limb, Side, math::Turn};

use super::{
    array::Array,
    layouts::{Family, Layout},
    npy,
    recognise::{self, UNFIT},
    value::Value,
};
use crate::SideFiles;

/// The names that projects give to the mean and the standard deviation of their features.
pub(super) const STATISTICS: [[&str; 2]; 2] = [["Mean.npy", "Std.npy"], ["mean.npy", "std.npy"]];

/// How many numbers a frame has: 263 for SMPL's 22 joints, and 251 for KIT's 21.
fn width_of(layout: &Layout) -> usize {
    12 * layout.joints.len() - 1
}

/// Whose features `array` has the shape of, and those as `[samples, frames, features]`.
pub(super) fn arranged(array: &Array) -> Option<(&'static Layout, Array)> {
    let array = Some(array.squeezed()).filter(|own| own.shape().len() <= 3)?;
    let axes = || (0..array.shape().len()).rev();
    let (layout, axis) = axes().find_map(|axis| {
        let mut layouts = [22, 21].into_iter().filter_map(Layout::with);
        Some((layouts.find(|own| width_of(own) == array.shape()[axis])?, axis))
    })?;
    let mut others = axes().filter(|&own| own != axis);
    let (frames, samples) = (Some(others.next()?), others.next());
    Some((layout, array.arranged(&[samples, frames, Some(axis)])))
}

/// The positions of the joints, frame after frame.
fn recover(layout: &Layout, features: &[f64]) -> Vec<DVec3> {
    let (mut points, mut heading, mut root) = (Vec::new(), 0.0, DVec3::ZERO);
    let mut step = DVec3::ZERO;
    for frame in features.chunks_exact(width_of(layout)) {
        // The heading is stored as half of an angle, that of a quaternion.
        let world_from_body = DQuat::about_y(-2.0 * heading);
        root += world_from_body * step;
        points.push(root.with_y(frame[3]));
        let others = frame[4..].as_chunks().0.iter().take(layout.joints.len() - 1);
        points.extend(others.map(|&own| root + world_from_body * DVec3::from(own)));
        (heading, step) = (heading + frame[0], DVec3::new(frame[1], 0.0, frame[2]));
    }
    points
}

/// Whether `features` give a body of a person's shape and of their data set's size. Normalised ones do not.
fn are_raw(layout: &Layout, features: &[f64]) -> bool {
    let points = recover(layout, features);
    let bones = recognise::bones(layout, &points);
    let leg = Limb::Leg.roles(Side::Left).map(|role| bones[layout.find(role).unwrap_or(0)][0]);
    let (leg, sizes) =
        (leg[1] + leg[2], if layout.family == Family::Kit { 300.0..1200.0 } else { 0.5..1.2 });
    sizes.contains(&leg)
        && bones.iter().all(|[length, _]| *length < 0.7 * leg)
        && recognise::misfit(layout, &points) < UNFIT
}

/// Reads features of one layout, normalised or not.
pub(super) struct Decoder {
    layout: &'static Layout,
    /// The mean and the standard deviation, where the features are normalised.
    statistics: Option<[Vec<f64>; 2]>,
}

impl Decoder {
    /// For the samples of `features`, as [`arranged`] gives them.
    pub(super) fn new(
        layout: &'static Layout,
        features: &Array,
        side_files: &mut SideFiles,
    ) -> Result<Self, String> {
        let samples = features.thinned(0, 4).thinned(1, recognise::SAMPLE);
        // Padding at the end of a sample may be anything.
        let samples = samples.cut(1, samples.shape()[1].div_ceil(4)).numbers();
        if are_raw(layout, &samples) {
            return Ok(Self { layout, statistics: None });
        }
        let found = STATISTICS.into_iter().find_map(|names| {
            let mean = side_files(names[0]).ok()?;
            Some((names, [mean, side_files(names[1]).ok()?]))
        });
        let Some((names, files)) = found else {
            return Err("these features are normalised, or else damaged: their joints make no body. \
                Put the Mean.npy and Std.npy of the model that made them beside the file, or drop all three together"
                .into());
        };
        let [mean, deviation] = [0, 1].map(|which| {
            let array = npy::read(&files[which]).ok().as_ref().and_then(Value::to_array);
            let (name, width) = (names[which], width_of(layout));
            let numbers = array.filter(|own| own.count() == width).map(|own| own.numbers());
            numbers.ok_or(format!("{name} must hold {width} numbers, one for each feature"))
        });
        let decoder = Self { layout, statistics: Some([mean?, deviation?]) };
        match are_raw(layout, &decoder.restored(samples)) {
            true => Ok(decoder),
            false => Err(format!(
                "its joints make no body, with or without {} and {}. Are those of the model that made it?",
                names[0], names[1]
            )),
        }
    }

    pub(super) fn is_normalised(&self) -> bool {
        self.statistics.is_some()
    }

    fn restored(&self, mut features: Vec<f64>) -> Vec<f64> {
        if let Some([mean, deviation]) = &self.statistics {
            let columns = mean.iter().zip(deviation).cycle();
            features.iter_mut().zip(columns).for_each(|(own, (mean, by))| *own = *own * by + mean);
        }
        features
    }

    /// Of one sample, `[frames, features]`, without the frames of zeros that pad it.
    pub(super) fn positions(&self, sample: &Array) -> Vec<DVec3> {
        let (mut features, width) = (sample.numbers(), width_of(self.layout));
        let padding =
            features.rchunks(width).take_while(|frame| frame.iter().all(|&own| own == 0.0));
        features.truncate((features.len() - padding.count() * width).max(width));
        recover(self.layout, &self.restored(features))
    }

    /// A warning, where the root's travel disagrees with its velocity, which is stored again among those of the joints.
    ///
    /// The projects' statistics differ 25 times over in the first columns, and little in the others.
    pub(super) fn doubt(&self, sample: &Array) -> Option<String> {
        let velocity = 4 + 9 * (self.layout.joints.len() - 1);
        let numbers = self.restored(sample.thinned(0, recognise::SAMPLE).numbers());
        let frames = || numbers.chunks_exact(width_of(self.layout));
        let spread = |[x, z]: [usize; 2]| {
            let step = |frame: &[f64]| DVec3::new(frame[x], 0.0, frame[z]);
            let mean = frames().map(step).sum::<DVec3>() / frames().len() as f64;
            frames().map(|frame| step(frame).distance(mean)).sum::<f64>()
        };
        let ratio = spread([1, 2]) / spread([velocity, velocity + 2]);
        (self.is_normalised() && ratio.is_normal() && !(0.2..5.0).contains(&ratio)).then(|| {
            "its root and its joints disagree about how fast it moves, so its travel and turns are likely wrong. \
             Is the standard deviation beside it that of the model that made it?"
                .into()
        })
    }
}
