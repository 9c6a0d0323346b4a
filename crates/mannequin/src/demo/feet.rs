use std::f64::consts::PI;

use glam::{DQuat, DVec3, FloatExt};
use stillpoint_motion::{
    Side,
    math::{Angle, Turn, slerp, smoothstep},
};

use super::{performer::PERFORMER, routine};
use crate::skeleton::BALL_HEIGHT_M;

/// Two steps.
const CYCLE_S: f64 = 1.1;
const STANCE_SHARE: f64 = 0.62;

pub(super) struct FootPose {
    pub(super) ankle: DVec3,
    pub(super) heading: DQuat,
    /// How far the foot points down, in radians.
    pub(super) pitch: f64,
    /// How far the toes are bent up, in radians.
    pub(super) toe_bend: f64,
}

/// Gait cycles since the start, for one foot. Its heel strikes on each whole number.
pub(super) fn cycles(side: Side, time_s: f64) -> f64 {
    time_s / CYCLE_S + if side == Side::Left { 0.0 } else { 0.5 }
}

/// The point under the ankle and the foot's heading, through the stance of one cycle.
fn footprint(side: Side, cycle: f64) -> (DVec3, DQuat) {
    let under_body_s = (cycle + 0.27 - cycles(side, 0.0)) * CYCLE_S;
    let heading = routine::heading(under_body_s);
    let beside = heading * DVec3::new(0.105 * side.sign(), 0.0, -0.02);
    (routine::position(under_body_s) + beside, heading * DQuat::about_y(0.1 * side.sign()))
}

/// A foot on its footprint: rocked back on its heel if `pitch` is below 0, else up on its ball.
fn rolled((print, heading): (DVec3, DQuat), pitch: f64) -> FootPose {
    let pivot = match pitch < 0.0 {
        true => DVec3::NEG_Z * 0.25 * PERFORMER.ankle_to_ball,
        false => DVec3::new(0.0, BALL_HEIGHT_M, PERFORMER.ankle_to_ball),
    };
    let roll = DQuat::about_x(pitch);
    let ankle = print + heading * (pivot + roll * (DVec3::Y * PERFORMER.ankle_height - pivot));
    FootPose { ankle, heading, pitch, toe_bend: pitch.max(0.0) }
}

pub(super) fn foot_pose(side: Side, time_s: f64) -> FootPose {
    let foot = walking(side, time_s);
    let (offset, pitch) =
        if side == Side::Right { routine::kick(time_s) } else { Default::default() };
    FootPose { ankle: foot.ankle + offset, pitch: foot.pitch + pitch, ..foot }
}

/// The gait never stops: where the route does, each footprint falls on the last.
fn walking(side: Side, time_s: f64) -> FootPose {
    let cycle = cycles(side, time_s).floor();
    let phase = cycles(side, time_s) - cycle;
    let [last, this, next] = [-1.0, 0.0, 1.0].map(|step| footprint(side, cycle + step));
    // Short strides roll and lift less, and standing still not at all.
    let stride = |from: (DVec3, DQuat), to: (DVec3, DQuat)| (from.0.distance(to.0) / 1.2).min(1.0);
    let strike = -0.28 * stride(last, this) * (1.0 - smoothstep(phase / 0.12));
    let push = 1.0 * stride(this, next) * smoothstep((phase - 0.33) / 0.4);
    if phase < STANCE_SHARE {
        return rolled(this, strike + push);
    }

    let swing = (phase - STANCE_SHARE) / (1.0 - STANCE_SHARE);
    let (leaving, arriving) = (rolled(this, push), rolled(next, -0.28 * stride(this, next)));
    let effort = smoothstep(4.0 * stride(this, next) + this.1.angle_from(next.1));
    let arch = libm::sin(PI * swing);
    // Easing twice over leaves the floor and meets it without a jolt.
    let travel = smoothstep(swing).lerp(smoothstep(smoothstep(swing)), 0.3);
    let heading = slerp(leaving.heading, arriving.heading, smoothstep(swing));
    // On a curve, the straight way to the next footprint runs through the other leg.
    let berth = heading * DVec3::X * side.sign() * 0.06 * this.1.angle_from(next.1);
    FootPose {
        ankle: leaving.ankle.lerp(arriving.ankle, travel)
            + (berth + DVec3::Y * 0.05 * effort) * arch * arch,
        heading,
        pitch: leaving.pitch + (arriving.pitch - leaving.pitch) * smoothstep(swing),
        toe_bend: leaving.toe_bend * (1.0 - smoothstep(2.0 * swing)),
    }
}
