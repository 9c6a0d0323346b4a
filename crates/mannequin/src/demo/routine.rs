//! The choreography. Angles are in degrees and lengths in metres; the pole stands on the origin.
//!
//! Walk in and take the pole with the left hand (4 s). Circle it, lean out (11 s) and kick past the
//! planted left foot (16 s). Let go (19 s), turn about, circle back on the right hand, and bow.

use glam::{DQuat, DVec3};
use stillpoint_motion::math::Turn;

use super::keys::Keys;

pub(super) const DURATION_S: f64 = 31.0;
pub(super) const POLE_RADIUS_M: f64 = 0.0225;
pub(super) const POLE_HEIGHT_M: f64 = 2.7;

/// Round the pole, to the left.
const BEARING: Keys = Keys(&[
    (3.9, 0.0),
    (5.2, 62.0),
    (9.0, 318.0),
    (10.2, 360.0),
    (21.2, 360.0),
    (22.4, 310.0),
    (25.0, 205.0),
    (26.2, 180.0),
]);
const RADIUS: Keys =
    Keys(&[(0.0, 0.9), (4.2, 0.72), (8.6, 0.72), (10.2, 0.62), (18.6, 0.62), (20.8, 0.72)]);
/// Along the tangent at the bearing.
const ALONG: Keys = Keys(&[
    (0.5, -2.9),
    (1.6, -2.25),
    (3.4, -0.6),
    (4.7, 0.0),
    (25.0, 0.0),
    (26.4, -0.6),
    (28.2, -1.5),
]);
/// From the tangent.
const FACING: Keys = Keys(&[(0.0, 6.0), (3.6, 4.0), (4.8, 0.0), (19.0, 0.0), (21.2, -180.0)]);

/// The hips, from over the feet toward the performer's left.
pub(super) const SHIFT: Keys = Keys(&[
    (10.2, 0.0),
    (10.9, 0.03),
    (12.1, -0.1),
    (12.9, -0.11),
    (14.1, 0.02),
    (14.9, 0.075),
    (17.3, 0.075),
    (18.2, 0.0),
]);
/// How far the hips sink.
pub(super) const CROUCH: Keys = Keys(&[
    (10.2, 0.0),
    (10.8, 0.07),
    (11.8, 0.01),
    (13.0, 0.02),
    (13.8, 0.11),
    (14.7, 0.03),
    (15.5, 0.09),
    (16.3, 0.04),
    (17.0, 0.08),
    (18.2, 0.0),
    (22.5, 0.0),
    (23.7, 0.06),
    (25.0, 0.0),
    (28.4, 0.0),
    (29.3, 0.1),
    (30.4, 0.0),
]);
/// The chest, toward the performer's right.
pub(super) const LEAN: Keys = Keys(&[
    (4.2, 0.0),
    (5.8, 9.0),
    (8.6, 11.0),
    (10.0, 0.0),
    (10.8, -7.0),
    (12.2, 20.0),
    (13.0, 22.0),
    (14.2, -4.0),
    (15.3, 5.0),
    (16.2, 9.0),
    (17.4, 3.0),
    (18.4, 0.0),
    (21.6, 0.0),
    (23.0, -11.0),
    (24.6, -10.0),
    (26.0, 0.0),
]);
/// The chest, forward.
pub(super) const BOW: Keys = Keys(&[
    (10.2, 0.0),
    (10.8, 9.0),
    (12.2, -8.0),
    (13.0, -11.0),
    (13.9, 13.0),
    (14.7, 2.0),
    (15.5, 14.0),
    (16.2, -9.0),
    (17.0, 7.0),
    (18.2, 0.0),
    (28.3, 0.0),
    (28.7, -4.0),
    (29.5, 42.0),
    (29.9, 42.0),
    (30.8, 0.0),
]);
/// The chest, to the left.
pub(super) const TWIST: Keys = Keys(&[
    (3.0, 0.0),
    (4.1, 10.0),
    (6.0, -8.0),
    (9.0, -8.0),
    (10.8, 10.0),
    (12.4, -14.0),
    (14.0, 6.0),
    (15.5, 12.0),
    (16.2, -14.0),
    (17.4, 4.0),
    (18.8, 0.0),
]);
/// The head, to the left.
pub(super) const GAZE: Keys = Keys(&[
    (1.8, 0.0),
    (3.3, 32.0),
    (4.3, 36.0),
    (5.8, -22.0),
    (8.4, -26.0),
    (10.3, 15.0),
    (12.0, -38.0),
    (13.0, -32.0),
    (14.4, 0.0),
    (17.4, 0.0),
    (18.3, 30.0),
    (19.3, -10.0),
    (20.8, -30.0),
    (21.7, -34.0),
    (23.2, 24.0),
    (25.0, 18.0),
    (26.4, 0.0),
]);

pub(super) struct ArmKeys {
    /// 1 while the hand holds the pole.
    pub(super) grip: Keys,
    pub(super) grip_height_m: f64,
    /// Out to the side, from hanging.
    pub(super) raise: Keys,
    /// Round to the front.
    pub(super) sweep: Keys,
    pub(super) elbow: Keys,
}

/// Left, then right.
pub(super) const ARMS: [ArmKeys; 2] = [
    ArmKeys {
        grip: Keys(&[(3.1, 0.0), (4.2, 1.0), (18.6, 1.0), (19.5, 0.0)]),
        grip_height_m: 1.66,
        raise: Keys(&[
            (19.0, 12.0),
            (20.0, 14.0),
            (21.6, 30.0),
            (23.0, 100.0),
            (24.4, 112.0),
            (26.2, 30.0),
            (27.2, 12.0),
            (28.2, 12.0),
            (29.4, 62.0),
            (30.0, 58.0),
            (31.0, 12.0),
        ]),
        sweep: Keys(&[
            (20.5, 0.0),
            (21.9, 50.0),
            (23.4, 0.0),
            (24.8, -14.0),
            (26.8, 0.0),
            (28.6, 0.0),
            (29.5, -24.0),
            (30.8, 0.0),
        ]),
        elbow: Keys(&[(20.6, 20.0), (21.9, 55.0), (23.4, 16.0), (26.0, 24.0)]),
    },
    ArmKeys {
        grip: Keys(&[(20.7, 0.0), (21.7, 1.0), (25.1, 1.0), (25.9, 0.0)]),
        grip_height_m: 1.58,
        raise: Keys(&[
            (4.2, 12.0),
            (5.9, 80.0),
            (7.6, 104.0),
            (9.2, 70.0),
            (10.6, 24.0),
            (11.5, 84.0),
            (12.3, 140.0),
            (13.0, 128.0),
            (14.1, 30.0),
            (15.0, 62.0),
            (15.6, 70.0),
            (16.3, 104.0),
            (17.3, 66.0),
            (18.8, 14.0),
            (28.2, 12.0),
            (29.2, 42.0),
            (30.0, 40.0),
            (31.0, 12.0),
        ]),
        sweep: Keys(&[
            (4.2, 0.0),
            (5.1, 36.0),
            (6.8, -4.0),
            (8.6, -16.0),
            (10.0, 10.0),
            (10.9, 74.0),
            (12.0, 24.0),
            (13.0, -18.0),
            (14.2, 10.0),
            (15.5, 56.0),
            (16.3, -22.0),
            (17.6, 6.0),
            (28.2, 0.0),
            (29.2, 86.0),
            (30.0, 86.0),
            (31.0, 0.0),
        ]),
        elbow: Keys(&[
            (4.2, 20.0),
            (5.2, 48.0),
            (6.8, 16.0),
            (9.6, 24.0),
            (11.1, 62.0),
            (12.4, 14.0),
            (14.2, 26.0),
            (15.5, 58.0),
            (16.4, 12.0),
            (18.0, 22.0),
            (28.2, 20.0),
            (29.3, 92.0),
            (30.0, 92.0),
            (31.0, 20.0),
        ]),
    },
];

/// The right foot from its footprint: drawn back behind the left, swept up across it, and set down.
const KICK: [Keys; 3] = [
    Keys(&[(14.7, 0.0), (15.3, 0.14), (15.85, 0.135), (16.3, 0.32), (16.85, 0.08), (17.3, 0.0)]),
    Keys(&[(14.7, 0.0), (15.3, 0.26), (15.85, 0.2), (16.3, 0.9), (16.85, 0.26), (17.3, 0.0)]),
    Keys(&[(14.7, 0.0), (15.3, -0.5), (15.85, -0.1), (16.3, 0.78), (16.85, 0.26), (17.3, 0.0)]),
];
const KICK_PITCH: Keys =
    Keys(&[(14.7, 0.0), (15.3, 80.0), (15.85, 55.0), (16.3, -22.0), (16.85, 35.0), (17.3, 0.0)]);

/// Set so that a camera in front sees the walk in and the kick from three quarters.
fn bearing(time_s: f64) -> f64 {
    (BEARING.at(time_s) + 50.0).to_radians()
}

/// Over the floor, between the feet.
pub(super) fn position(time_s: f64) -> DVec3 {
    DQuat::about_y(bearing(time_s)) * DVec3::new(-RADIUS.at(time_s), 0.0, ALONG.at(time_s))
}

pub(super) fn heading(time_s: f64) -> DQuat {
    DQuat::about_y(bearing(time_s) + FACING.radians_at(time_s))
}

pub(super) fn speed_mps(time_s: f64) -> f64 {
    position(time_s + 0.25).distance(position(time_s - 0.25)) / 0.5
}

/// The kicking foot's offset in the world, and how far its toes point down in radians.
pub(super) fn kick(time_s: f64) -> (DVec3, f64) {
    (
        heading(time_s) * DVec3::from(KICK.each_ref().map(|keys| keys.at(time_s))),
        KICK_PITCH.radians_at(time_s),
    )
}
