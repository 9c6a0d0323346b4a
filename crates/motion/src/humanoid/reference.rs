//! Finds the pose that a body was built in. The one in a file's nodes may be any frame of its clip.

use glam::{DAffine3, DQuat};

use super::{Limb, Role, Roles, Side, loose::Loose};
use crate::{Model, Pose, Property, Track, math::Angle};

/// A key this near to a node's own rotation may be where that came from.
const SAME_TURN_DEG: f64 = 0.5;

/// A T-pose, an A-pose or the like, where the file has one. `rest` is the pose of its nodes.
pub(crate) fn find(model: &Model, roles: &Roles, rest: &Pose) -> Option<Pose> {
    let stands = |pose: &Pose| roles.is_standing_pose(pose);
    let is_neutral = |pose: &Pose| stands(pose) && is_symmetric(roles, pose);
    if is_rest_sound(model, roles, rest) {
        return Some(rest.clone());
    }
    // Only rotations differ from `rest`, which would leave an IK set-up's feet behind.
    let joined = |mut pose: Pose| {
        Loose::all(roles, rest).iter().for_each(|joint| joint.carry(&mut pose));
        pose
    };
    bind_pose(model, rest)
        .map(joined)
        .filter(stands)
        .or_else(|| Some(joined(unturned(roles, rest))).filter(is_neutral))
        .or_else(|| Some(rest.clone()).filter(|rest| model.has_mesh() && stands(rest)))
}

/// Whether the pose of the nodes is the one that the body was built in.
pub(crate) fn is_rest_sound(model: &Model, roles: &Roles, rest: &Pose) -> bool {
    let is_unturned = |(role, node): (Role, usize)| {
        role == Role::Hips || rest.locals()[node].rotation == DQuat::IDENTITY
    };
    // Many takes start on a T-pose, which is sound although it is a frame.
    let is_no_frame = || is_spread(roles, rest) || !is_a_frame(model, roles, rest);
    roles.is_standing_pose(rest)
        && (roles.iter().all(is_unturned) || is_symmetric(roles, rest) && is_no_frame())
}

fn is_symmetric(roles: &Roles, pose: &Pose) -> bool {
    let leftward = roles.leftward(Role::LeftUpperArm, pose).normalize_or_zero();
    let bone = |role: Role| {
        let (node, (_, parent)) = (roles.get(role)?, roles.parent_of(role)?);
        (pose.position(node) - pose.position(parent)).try_normalize()
    };
    let ends = [
        Role::LeftLowerArm,
        Role::LeftHand,
        Role::LeftMiddleProximal,
        Role::LeftLowerLeg,
        Role::LeftFoot,
        Role::LeftToes,
    ];
    let pairs = ends.into_iter().filter_map(|left| bone(left).zip(bone(Side::Right.of(left))));
    pairs.into_iter().all(|(left, right)| left.reflect(leftward).dot(right) > 0.97)
}

/// With nearly straight limbs, and arms that are held well away from the body.
fn is_spread(roles: &Roles, pose: &Pose) -> bool {
    let [arm, leg] = [Limb::Arm, Limb::Leg].map(|limb| roles.bones(limb, Side::Left, pose));
    let leftward = roles.leftward(Role::LeftUpperArm, pose);
    arm[0].angle_from(leftward).to_degrees() < 60.0
        && arm[0].angle_from(arm[1]).to_degrees() < 45.0
        && leg[0].angle_from(leg[1]).to_degrees() < 20.0
}

/// Whether every joint that some clip turns passes through its rotation in `rest`.
fn is_a_frame(model: &Model, roles: &Roles, rest: &Pose) -> bool {
    let turns = |track: &&Track| {
        track.property == Property::Rotation
            && track.curve.constant_span().is_none()
            && roles.role_of(track.node).is_some_and(|role| role.is_major())
    };
    let passes = |Track { node, curve, .. }: &Track| {
        let off = |&time_s: &f64| {
            curve.rotation(curve.locate(time_s)).angle_from(rest.locals()[*node].rotation)
        };
        curve.times_s().iter().any(|time_s| off(time_s).to_degrees() < SAME_TURN_DEG)
    };
    model.clips.iter().any(|clip| {
        clip.tracks.iter().filter(turns).count() > 3 && clip.tracks.iter().filter(turns).all(passes)
    })
}

/// With no rotation below the hips, which is the T-pose of a rig whose joints all have the same axes.
fn unturned(roles: &Roles, rest: &Pose) -> Pose {
    let (mut pose, hips) = (rest.clone(), roles.core(Role::Hips));
    pose.edit(|skeleton, locals, _| {
        skeleton.subtree(hips).iter().for_each(|&node| locals[node].rotation = DQuat::IDENTITY);
    });
    pose
}

/// With the joints of the largest skin turned as they were when it was bound.
pub(super) fn bind_pose(model: &Model, rest: &Pose) -> Option<Pose> {
    let skins = model.parts.iter().filter_map(|part| part.skin.as_deref());
    let mut rotations = vec![None; rest.locals().len()];
    for &(node, inverse_bind) in &skins.max_by_key(|skin| skin.joints.len())?.joints {
        let (_, rotation, _) = DAffine3::to_scale_rotation_translation(&inverse_bind.inverse());
        rotations[node] = Some(rotation.normalize()).filter(|rotation| rotation.is_finite());
    }
    let mut pose = rest.clone();
    pose.set_rotations(|node| rotations[node]);
    Some(pose)
}
