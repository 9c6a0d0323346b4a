use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Capsule, Side,
    math::{Turn, angle_about},
};

use crate::motor::Motor;

/// Fingers further from square to the prop than this would lay the wrist on it.
const MOST_TILT: f64 = 0.5;

/// Where on a prop a palm lies, and which way round.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct PropPin {
    pub(super) prop: u32,
    /// From the prop's first end, at the start of the grip.
    along_m: f64,
    /// The hand's turn from the T-pose at the start of the grip. Its +Y points out of the prop.
    turn: DQuat,
    pub(super) slip_m: Motor,
    pub(super) azimuth: Motor,
}

fn axis_of(prop: &Capsule) -> DVec3 {
    (prop.ends[1] - prop.ends[0]).normalize_or(DVec3::Y)
}

impl PropPin {
    /// The pin that asks least of a hand with its palm at `palm`, turned by `turn`.
    pub(super) fn nearest(
        props: &[Capsule],
        index: usize,
        side: Side,
        palm: DVec3,
        turn: DQuat,
    ) -> Self {
        let (prop, axis) = (&props[index], axis_of(&props[index]));
        let centre = prop.point_at(prop.nearest_along(palm));
        // A hand that is nearly on the axis shows its side by where its back faces.
        // So does one that has gone right past the prop, as a long arm does on a small body's path.
        let (miss, fingers) = (palm - centre, turn * DVec3::X * side.sign());
        let miss = miss - fingers * miss.dot(fingers).max(0.0);
        let out = (miss + turn * DVec3::Y * 0.15).reject_from_normalized(axis);
        let out = out.try_normalize().unwrap_or_else(|| axis.any_orthonormal_vector());
        let round = out.cross(axis) * if out.cross(axis).dot(fingers) < 0.0 { -1.0 } else { 1.0 };
        let tilt = angle_about(out, round, fingers).clamp(-MOST_TILT, MOST_TILT);
        let x = DQuat::about(out, tilt) * round * side.sign();
        let turn = DQuat::from_mat3(&DMat3::from_cols(x, out, x.cross(out))).normalize();
        Self { prop: index as u32, along_m: centre.distance(prop.ends[0]), turn, ..Self::default() }
    }

    /// The palm's place on the prop's surface, and the hand's turn.
    pub(super) fn place(&self, props: &[Capsule]) -> (DVec3, DQuat) {
        let prop = &props[self.prop as usize];
        let turn = DQuat::about(axis_of(prop), self.azimuth.position) * self.turn;
        let along_m =
            (self.along_m + self.slip_m.position).clamp(0.0, prop.ends[0].distance(prop.ends[1]));
        (prop.ends[0] + axis_of(prop) * along_m + turn * DVec3::Y * prop.radius_m, turn)
    }

    pub(super) fn nudged(mut self, slip_m: f64, azimuth: f64) -> Self {
        self.slip_m.position += slip_m;
        self.azimuth.position += azimuth;
        self
    }
}
