//! The figures, worked out from the lines that `pose` prints.

use std::collections::BTreeMap;

use glam::DVec3;
use stillpoint_review::Review;

pub(crate) const LEGS: [&str; 6] =
    ["leftLowerLeg", "leftFoot", "leftToes", "rightLowerLeg", "rightFoot", "rightToes"];

/// One layer's joints over time.
#[derive(Default)]
pub(crate) struct Paths {
    fps: f64,
    joints: BTreeMap<String, Vec<DVec3>>,
}

/// The ghost and the solved layer from frame 1, since frame 0 is often an added T-pose.
pub(crate) fn play(review: &mut Review) -> [Paths; 2] {
    let fps = review.inspect().fps;
    let mut layers = [(); 2].map(|()| Paths { fps, ..Paths::default() });
    review.player_mut().seek(0);
    while review.player_mut().step() {
        let positions = review.pose_line(false).expect("the pose is finite").positions;
        for (paths, layer) in layers.iter_mut().zip([positions.ghost, positions.solved]) {
            layer.0.into_iter().for_each(|(joint, point)| {
                paths.joints.entry(joint).or_default().push(point.into())
            });
        }
    }
    layers
}

/// The mean and the largest.
pub(crate) fn mean_and_max(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (count, sum, max) = values.fold((0.0, 0.0, 0.0), |(count, sum, max), value| {
        (count + 1.0, sum + value, value.max(max))
    });
    (sum / f64::max(count, 1.0), max)
}

impl Paths {
    fn of<'a>(&'a self, joints: &'a [&str]) -> impl Iterator<Item = &'a Vec<DVec3>> {
        joints.iter().filter_map(|&joint| self.joints.get(joint))
    }

    /// The mean horizontal speed of the toes over each foot's slowest 40% of frames, in cm/s.
    pub(crate) fn stance_speed(&self) -> f64 {
        let slowest = |joints: [&str; 2]| {
            let steps = self.of(&joints).next().into_iter().flat_map(|path| path.windows(2));
            let mut speeds: Vec<f64> =
                steps.map(|pair| ((pair[1] - pair[0]) * self.fps).with_y(0.0).length()).collect();
            speeds.sort_by(f64::total_cmp);
            mean_and_max(speeds.iter().copied().take(speeds.len() * 2 / 5)).0
        };
        50.0 * (slowest(["leftToes", "leftFoot"]) + slowest(["rightToes", "rightFoot"]))
    }

    /// Of knees, ankles and toes from `other`, in cm.
    pub(crate) fn deviation(&self, other: &Self) -> (f64, f64) {
        mean_and_max(
            self.of(&LEGS)
                .flatten()
                .zip(other.of(&LEGS).flatten())
                .map(|(a, b)| 100.0 * a.distance(*b)),
        )
    }

    /// The third difference at 30 fps, in m/s³.
    pub(crate) fn jerk(&self, joints: &[&str]) -> (f64, f64) {
        let of_path = |path: &Vec<DVec3>| {
            let places = (0..)
                .map(|sample| f64::from(sample) * self.fps / 30.0)
                .take_while(|&place| place <= path.len() as f64 - 1.0);
            let samples: Vec<DVec3> = places
                .map(|place| path[place as usize].lerp(path[place.ceil() as usize], place.fract()))
                .collect();
            samples
                .windows(4)
                .map(|p| (p[3] - 3.0 * p[2] + 3.0 * p[1] - p[0]).length() * 27_000.0)
                .collect::<Vec<_>>()
        };
        mean_and_max(self.of(joints).flat_map(of_path))
    }
}
