//! Finds joint rotations for a body of which only the positions are known.

use glam::{DQuat, DVec3, dvec3};
use stillpoint_motion::{
    Role::{self, *},
    Transform,
    math::{Turn, angle_about, arc, frame_from_up_and_left, smoothstep},
};

pub(super) type Joints<T> = [T; 22];

pub(super) struct Joint {
    pub(super) name: &'static str,
    pub(super) role: Role,
    pub(super) parent: Option<usize>,
    aim: Aim,
}

/// What shows how a joint is turned.
#[derive(Clone, Copy)]
enum Aim {
    /// The joint above it, and a left and a right one.
    Trunk { up: usize, across: [usize; 2] },
    /// The joint at the end of its bone.
    At(usize),
    /// The middle and the end of its limb, and where the middle goes in the T-pose when it bends.
    Limb { middle: usize, end: usize, bends: DVec3 },
    /// Nothing does, so it follows its parent.
    Nothing,
}

const fn joint(name: &'static str, role: Role, parent: usize, aim: Aim) -> Joint {
    Joint { name, role, parent: Some(parent), aim }
}

const fn limb(middle: usize, end: usize, toward_z: f64) -> Aim {
    Aim::Limb { middle, end, bends: dvec3(0.0, 0.0, toward_z) }
}

/// SMPL's, without the hands.
pub(super) const JOINTS: Joints<Joint> = [
    Joint { name: "pelvis", role: Hips, parent: None, aim: Aim::Trunk { up: 6, across: [1, 2] } },
    joint("left_hip", LeftUpperLeg, 0, limb(4, 7, 1.0)),
    joint("right_hip", RightUpperLeg, 0, limb(5, 8, 1.0)),
    joint("spine1", Spine, 0, Aim::At(6)),
    joint("left_knee", LeftLowerLeg, 1, Aim::At(7)),
    joint("right_knee", RightLowerLeg, 2, Aim::At(8)),
    joint("spine2", Chest, 3, Aim::At(9)),
    joint("left_ankle", LeftFoot, 4, Aim::At(10)),
    joint("right_ankle", RightFoot, 5, Aim::At(11)),
    joint("spine3", UpperChest, 6, Aim::Trunk { up: 12, across: [13, 14] }),
    joint("left_foot", LeftToes, 7, Aim::Nothing),
    joint("right_foot", RightToes, 8, Aim::Nothing),
    joint("neck", Neck, 9, Aim::At(15)),
    joint("left_collar", LeftShoulder, 9, Aim::At(16)),
    joint("right_collar", RightShoulder, 9, Aim::At(17)),
    joint("head", Head, 12, Aim::Nothing),
    joint("left_shoulder", LeftUpperArm, 13, limb(18, 20, -1.0)),
    joint("right_shoulder", RightUpperArm, 14, limb(19, 21, -1.0)),
    joint("left_elbow", LeftLowerArm, 16, Aim::At(20)),
    joint("right_elbow", RightLowerArm, 17, Aim::At(21)),
    joint("left_wrist", LeftHand, 18, Aim::Nothing),
    joint("right_wrist", RightHand, 19, Aim::Nothing),
];

/// Which way the bone that ends in `role` points in a T-pose, on the left side.
fn direction(role: Role) -> DVec3 {
    match role {
        LeftUpperLeg | RightUpperLeg => dvec3(0.6, -0.8, 0.0),
        LeftLowerLeg | RightLowerLeg | LeftFoot | RightFoot => DVec3::NEG_Y,
        LeftToes | RightToes => dvec3(0.0, -0.42, 0.9),
        LeftShoulder | RightShoulder => dvec3(0.55, 0.83, 0.0),
        LeftUpperArm | RightUpperArm => dvec3(0.96, 0.27, 0.0),
        LeftLowerArm | RightLowerArm | LeftHand | RightHand => DVec3::X,
        // SMPL's head joint lies well ahead of its neck.
        Head => dvec3(0.0, 0.85, 0.52),
        _ => DVec3::Y,
    }
}

/// Whether the left joints lie on the right, as they do in left-handed axes.
pub(super) fn is_mirrored(frames: &[Joints<DVec3>]) -> bool {
    let faces_back = |at: &&Joints<DVec3>| {
        let forward = (at[1] - at[2]).cross(at[12] - at[0]);
        (at[10] - at[7] + at[11] - at[8]).dot(forward) < 0.0
    };
    4 * frames.iter().filter(faces_back).count() > 3 * frames.len()
}

/// A T-pose with the take's mean bone lengths, and its soles on the floor.
pub(super) fn offsets(frames: &[Joints<DVec3>]) -> Joints<DVec3> {
    let mut offsets: Joints<DVec3> = std::array::from_fn(|index| {
        let Joint { name, role, parent, .. } = JOINTS[index];
        let lengths =
            frames.iter().map(|frame| frame[index].distance(frame[parent.unwrap_or(index)]));
        let side = if name.starts_with("right") { dvec3(-1.0, 1.0, 1.0) } else { DVec3::ONE };
        (direction(role) * side).normalize() * lengths.sum::<f64>() / frames.len() as f64
    });
    offsets[0].y = -1.02 * [1, 4, 7, 10].iter().map(|&joint| offsets[joint].y).sum::<f64>();
    offsets
}

/// Each joint's local transform, such that it lies exactly at its place in `frame`.
pub(super) fn locals(frame: &Joints<DVec3>, offsets: &Joints<DVec3>) -> Joints<Transform> {
    let mut turns = [DQuat::IDENTITY; 22];
    std::array::from_fn(|index| {
        let (place, Joint { parent, aim, .. }) = (frame[index], &JOINTS[index]);
        let (origin, carried) =
            parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |parent| (frame[parent], turns[parent]));
        let aimed = |child: usize| arc(carried * offsets[child], frame[child] - place) * carried;
        turns[index] = match *aim {
            Aim::Nothing => carried,
            Aim::At(child) => aimed(child),
            Aim::Trunk { up, across: [left, right] } => {
                frame_from_up_and_left(frame[up] - place, frame[left] - frame[right])
                    .unwrap_or(carried)
            }
            Aim::Limb { middle, end, bends } => {
                let [upper, lower] = [frame[middle] - place, frame[end] - frame[middle]]
                    .map(DVec3::normalize_or_zero);
                let out = -lower.reject_from_normalized(if upper == DVec3::ZERO {
                    DVec3::Y
                } else {
                    upper
                });
                let roll = angle_about(upper.normalize_or(DVec3::Y), aimed(middle) * bends, out);
                // A straight limb shows no bend plane, and one that bends backward is not rolled over.
                let trust = smoothstep(out.length() / 0.3) * smoothstep(3.0 - roll.abs());
                DQuat::about(upper, roll * trust) * aimed(middle)
            }
        };
        Transform {
            rotation: (carried.conjugate() * turns[index]).normalize(),
            ..Transform::from_translation(carried.conjugate() * (place - origin))
        }
    })
}
