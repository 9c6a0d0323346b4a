//! Euler angles, in radians, that run on from frame to frame.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};

/// The Z, X and Y angles of `rotation` that lie nearest to `before`, so that curves have no flips.
pub(super) fn zxy_near(rotation: DQuat, before: DVec3) -> DVec3 {
    let angles = zxy_angles(rotation);
    let twins = [angles, DVec3::new(angles.x + PI, PI - angles.y, angles.z + PI)];
    let [first, second] = twins.map(|angles| angles + ((before - angles) / TAU).round() * TAU);
    if first.distance(before) <= second.distance(before) { first } else { second }
}

/// Likewise the X, Y and Z angles, of which X turns first.
pub(super) fn xyz_near(rotation: DQuat, before: DVec3) -> DVec3 {
    // Seen from a quarter turn about Z, this order is the other.
    let turned = DQuat::from_xyzw(rotation.y, -rotation.x, rotation.z, rotation.w);
    let angles = zxy_near(turned, DVec3::new(before.z, before.y, -before.x));
    DVec3::new(-angles.z, angles.y, angles.x)
}

fn zxy_angles(rotation: DQuat) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(rotation.normalize());
    let level = y_axis.truncate().length();
    let x = libm::atan2(y_axis.z, level);
    // At a pole the other two turn about one axis, so the first takes it all.
    match level > 1e-9 {
        true => DVec3::new(libm::atan2(-y_axis.x, y_axis.y), x, libm::atan2(-x_axis.z, z_axis.z)),
        false => DVec3::new(libm::atan2(x_axis.y, x_axis.x), x, 0.0),
    }
}
