//! The picture of a long take that is shown while its contacts are found.

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Figure, Lineup, Pose};
use stillpoint_solver::Take;

use crate::{
    document::{Camera, Error, Host, Setup},
    session::source_alone,
};

/// It has no solver, so it can show nothing but the source.
pub struct EarlySource {
    take: Take,
    joints: Vec<usize>,
    /// The figure's height or length on frame 0.
    size_m: f64,
}

impl EarlySource {
    /// None unless `setup` is of one actor that plays a plain clip.
    pub fn open(setup: &Setup, host: &dyn Host) -> Result<Option<Self>, Error> {
        Ok(source_alone(setup, host)?.and_then(|(rig, take)| {
            let joints = rig.figure_joints();
            let [low, high] = bounds(&take.source_on(0), &joints);
            let size_m = (high - low).max_element();
            size_m.is_normal().then_some(Self { take, joints, size_m })
        }))
    }

    pub fn last_frame(&self) -> u64 {
        self.take.last_frame()
    }

    pub fn pose(&self, frame: u64) -> Pose {
        self.take.source_on(frame.min(self.last_frame()))
    }

    /// With a camera that follows it. It is for a renderer that has no meshes.
    pub fn lineup<'a>(&'a self, pose: &'a Pose) -> (Lineup<'a>, Camera) {
        let [low, high] = bounds(pose, &self.joints);
        let centre_m =
            low.midpoint(high).with_y((0.5 * self.size_m).max(high.y - 0.6 * self.size_m));
        let figure = Figure { pose, shown_from_world: DAffine3::IDENTITY };
        let lineup = Lineup {
            solved: figure,
            source: Some((figure, &self.joints)),
            ghost: None,
            others: Vec::new(),
            veils: Vec::new(),
            heat_against: None,
            stretch: None,
            marks: Vec::new(),
            occluders: Vec::new(),
            props: Vec::new(),
            centre_m,
            size_m: self.size_m,
        };
        (lineup, Camera::following(centre_m.into(), 20.0, 8.0, 2.6 * self.size_m))
    }
}

fn bounds(pose: &Pose, joints: &[usize]) -> [DVec3; 2] {
    let places = joints.iter().map(|&node| pose.position(node));
    places.fold([DVec3::MAX, DVec3::MIN], |[low, high], place| [low.min(place), high.max(place)])
}
