//! Where a figure's hands are against its body and each other.

use glam::DVec3;
use stillpoint_motion::{Capsule, Flesh, Pose, Region, Side};

/// The balls of both hands in one pose. It is kept from frame to frame, to spare allocating.
#[derive(Default)]
pub(super) struct Hands([Vec<Capsule>; 2]);

impl Hands {
    pub(super) fn place(&mut self, flesh: &Flesh, pose: &Pose) {
        for (balls, side) in self.0.iter_mut().zip(Side::BOTH) {
            balls.clear();
            balls.extend(flesh.hand(side, pose));
        }
    }

    pub(super) fn of(&self, side: Side) -> &[Capsule] {
        &self.0[side as usize]
    }

    pub(super) fn palm(&self, side: Side) -> Option<DVec3> {
        Some(self.of(side).get(1)?.ends[0])
    }

    /// Between the two; below 0 where they overlap.
    pub(super) fn gap_m(&self) -> f64 {
        let gap =
            |a: &Capsule, b: &Capsule| a.ends[0].distance(b.ends[0]) - a.radius_m - b.radius_m;
        self.0[0]
            .iter()
            .flat_map(|left| self.0[1].iter().map(move |right| gap(left, right)))
            .fold(f64::MAX, f64::min)
    }
}

pub(super) fn name_of(region: Region) -> &'static str {
    match region {
        Region::Trunk => "torso",
        Region::Head => "head",
        Region::Leg(Side::Left) => "left leg",
        Region::Leg(Side::Right) => "right leg",
    }
}
