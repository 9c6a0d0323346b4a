//! Finds arms and legs from the skeleton's shape, where names say nothing.

use glam::DVec3;

use super::{Limb, Roles, Side, detect::Clues};
use crate::Pose;
use crate::Sorting;

/// Two branches from one node that are alike enough to be a left and a right limb.
struct Twins {
    fork: usize,
    chains: [Vec<usize>; 2],
    length: f64,
}

/// Fills the roles of all four limbs, or of none.
///
/// `poses` show which way the knees bend. There is at least one.
pub(super) fn find(clues: &Clues, poses: &[Pose]) -> Option<Roles> {
    let pose = &poses[0];
    let chains = longest_chains(clues, pose);
    let mut twins: Vec<Twins> =
        clues.joints().flat_map(|fork| twins_at(clues, &chains, fork)).collect();
    twins.order_by(|a, b| b.length.total_cmp(&a.length));
    let on_limb =
        |node, limbs: &Twins| limbs.chains.iter().any(|c| clues.skeleton.is_within(node, c[0]));
    // Legs fork nearer the root than arms do, and neither pair hangs from the other.
    let longest = &twins[..twins.len().min(8)];
    let mut pairs = longest.iter().flat_map(|legs| longest.iter().map(move |arms| (legs, arms)));
    let (legs, arms) = pairs.find(|(legs, arms)| {
        let depth = |twins: &Twins| clues.skeleton.lineage(twins.fork).count();
        depth(arms) > depth(legs) && !on_limb(arms.fork, legs) && arms.length > 0.4 * legs.length
    })?;

    let leg_joints = limb_joints(legs, pose);
    let arm_joints = limb_joints(arms, pose);
    let across = |joints: [[usize; 3]; 2], pose: &Pose| {
        (pose.position(joints[0][0]) - pose.position(joints[1][0])).normalize_or_zero()
    };
    let agreement: f64 =
        poses.iter().map(|pose| across(leg_joints, pose).dot(across(arm_joints, pose))).sum();
    let leftness = clues.names[leg_joints[0][0]].side.map_or_else(
        || {
            let of_pose = |pose| leftward(legs, leg_joints, pose).dot(across(leg_joints, pose));
            let bends = poses.iter().map(of_pose).sum::<f64>() / poses.len() as f64;
            // Straight legs without feet show nothing, and most rigs have their left at +X.
            bends + 0.01 * across(leg_joints, pose).x
        },
        Side::sign,
    );
    let mut roles = Roles::default();
    for (limb, mut joints, leftness) in
        [(Limb::Leg, leg_joints, leftness), (Limb::Arm, arm_joints, leftness * agreement)]
    {
        if leftness < 0.0 {
            joints.swap(0, 1);
        }
        for (side, joints) in Side::BOTH.into_iter().zip(joints) {
            for (role, node) in limb.roles(side).into_iter().zip(joints) {
                roles.set(role, Some(node));
            }
        }
    }
    Some(roles)
}

/// For each node, the length of the longest chain below it and the child that starts that chain.
fn longest_chains(clues: &Clues, pose: &Pose) -> Vec<(f64, Option<usize>)> {
    let mut chains = vec![(0.0, None); clues.names.len()];
    for node in clues.joints().rev() {
        let Some(parent) = clues.skeleton.parent(node) else { continue };
        let length = chains[node].0 + pose.position(node).distance(pose.position(parent));
        if length > chains[parent].0 {
            chains[parent] = (length, Some(node));
        }
    }
    chains
}

fn twins_at(clues: &Clues, chains: &[(f64, Option<usize>)], fork: usize) -> Option<Twins> {
    let chain = |start| std::iter::successors(Some(start), |&node: &usize| chains[node].1);
    let children = clues.skeleton.children(fork).iter().copied();
    let mut limbs: Vec<usize> = children.filter(|&start| chain(start).nth(2).is_some()).collect();
    limbs.order_by(|&a, &b| chains[b].0.total_cmp(&chains[a].0));
    let alike = |pair: &&[usize]| {
        let nodes = |start| clues.skeleton.subtree(start).len();
        chains[pair[1]].0 > 0.85 * chains[pair[0]].0 && nodes(pair[0]).abs_diff(nodes(pair[1])) <= 2
    };
    let pair = limbs.windows(2).find(alike)?;
    Some(Twins {
        fork,
        chains: [0, 1].map(|i| chain(pair[i]).collect()),
        length: chains[pair[0]].0,
    })
}

/// The three joints in a row that span the two longest bones, on each side.
fn limb_joints(twins: &Twins, pose: &Pose) -> [[usize; 3]; 2] {
    let [one, other] = &twins.chains;
    let length = |a: usize, b: usize| pose.position(a).distance(pose.position(b));
    // A collarbone can be longer than a forearm, but it starts beside its twin.
    let span = |&at: &usize| {
        let upper = length(one[at], one[at + 1]);
        upper
            * length(one[at + 1], one[at + 2])
            * (4.0 * length(one[at], other[at]) / upper).min(1.0)
    };
    let starts = 0..one.len().min(other.len()) - 2;
    let at = starts.max_by(|a, b| span(a).total_cmp(&span(b))).unwrap_or_default();
    [one, other].map(|chain| [chain[at], chain[at + 1], chain[at + 2]])
}

/// Knees bend backward and toes point forward, whichever way the body lies.
fn leftward(legs: &Twins, joints: [[usize; 3]; 2], pose: &Pose) -> DVec3 {
    let of_leg = |(chain, [hip, knee, ankle]): (&Vec<usize>, [usize; 3])| {
        let bone = |from, to| (pose.position(to) - pose.position(from)).normalize_or_zero();
        let foot = bone(ankle, chain.last().copied().unwrap_or(ankle));
        (bone(hip, knee) + foot).cross(bone(knee, ankle))
    };
    legs.chains.iter().zip(joints).map(of_leg).sum()
}
