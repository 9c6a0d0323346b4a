use glam::{DQuat, DVec3, dvec3};
use stillpoint_motion::{Finger, Limb, Role, Side, math::Turn};

use super::{armature::Armature, clay::Clay};
use crate::skeleton::finger_points;

pub(super) fn hand(armature: &Armature, side: Side) -> Clay {
    let (size, hand) = (armature.body.size(), side.of(Role::LeftHand));
    let [_, elbow, wrist] = armature.limb(Limb::Arm, side);
    let turn = armature.turn(hand);
    let place = |point: DVec3| wrist + turn * point.with_x(point.x * side.sign()) * size;
    let fingers = rigged_fingers(armature, side, wrist);
    let is_rigged = fingers.is_some();
    let fingers = fingers.unwrap_or_else(|| Finger::ALL.map(|finger| relaxed(finger).map(place)));

    let mut clay = Clay::new(size, 0.008);
    let cuff = wrist + (elbow - wrist).normalize_or_zero() * 0.02 * size;
    clay.add(side.of(Role::LeftLowerArm), [cuff; 2], &[0.0265], 0.005);
    clay.add(hand, [wrist, place(DVec3::X * 0.025)], &[0.025, 0.03], 0.006)
        .squash(turn, dvec3(1.0, 0.66, 1.0));
    for [knuckle, ..] in &fingers[1..] {
        clay.add(hand, [wrist.lerp(*knuckle, 0.35), *knuckle], &[0.014, 0.0105], 0.007);
    }
    for (finger, points) in Finger::ALL.into_iter().zip(fingers) {
        let radii = match finger {
            Finger::Thumb => [0.017, 0.0115, 0.01, 0.0085],
            Finger::Little => [0.0085, 0.0078, 0.007, 0.0063],
            _ => [0.0095, 0.0086, 0.0078, 0.007],
        };
        for (bone, role) in finger.roles(side).into_iter().enumerate() {
            let melt_m = if finger == Finger::Thumb && bone == 0 { 0.012 } else { 0.001 };
            let ends = [points[bone], points[bone + 1]];
            clay.add(
                if is_rigged { role } else { hand },
                ends,
                &[radii[bone], radii[bone + 1]],
                melt_m,
            );
        }
    }
    clay
}

/// Each finger's joints and tip, where the skeleton has at least two joints of all five.
fn rigged_fingers(armature: &Armature, side: Side, wrist: DVec3) -> Option<[[DVec3; 4]; 5]> {
    let size = armature.body.size();
    let mut fingers = [[DVec3::ZERO; 4]; 5];
    for (points, finger) in fingers.iter_mut().zip(Finger::ALL) {
        let [first, second, third] = finger.roles(side).map(|role| armature.position(role));
        let (first, second) =
            (first?, second.filter(|second| second.distance(wrist) < 0.25 * size)?);
        let third = third.unwrap_or(second + (second - first) * 0.6);
        *points =
            [first, second, third, third + (third - second).normalize_or_zero() * 0.02 * size];
    }
    Some(fingers)
}

/// A finger that no joint moves looks least stiff a little curled.
fn relaxed(finger: Finger) -> [DVec3; 4] {
    let mut points = finger_points(finger);
    let curl = match finger {
        Finger::Thumb => DQuat::about_y(0.18),
        _ => DQuat::about_z(-0.2 - 0.03 * f64::from(finger as u8)),
    };
    for joint in 0..3 {
        let pivot = points[joint];
        points[joint + 1..].iter_mut().for_each(|point| *point = pivot + curl * (*point - pivot));
    }
    points
}
