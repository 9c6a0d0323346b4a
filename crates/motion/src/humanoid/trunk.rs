//! Finds the hips, the spine, the collarbones and the head, once the limbs are known.

use std::iter::successors;

use super::{Role, Roles, Side, detect::Clues};

/// Gives none where a limb is missing, or the limbs are not of one skeleton.
pub(super) fn find(clues: &Clues, roles: &mut Roles) -> Option<()> {
    let skeleton = clues.skeleton;
    let fork =
        |left: Role| skeleton.common_ancestor(roles.get(left)?, roles.get(Side::Right.of(left))?);
    let (leg_fork, arm_fork) = (fork(Role::LeftUpperLeg)?, fork(Role::LeftUpperArm)?);
    let fork = skeleton.common_ancestor(leg_fork, arm_fork)?;
    // A Biped hangs its thighs from the first spine joint, one below the pelvis.
    let is_pelvis = |&node: &usize| clues.names[node].is(&["hips", "hip", "pelvis"]);
    roles.set(Role::Hips, skeleton.lineage(fork).take(2).find(is_pelvis).or(Some(fork)));
    roles.first_missing().is_none().then_some(())?;

    let mut spine = skeleton.path(fork, arm_fork);
    if let Some(beside) = spine_beside(clues, roles, arm_fork) {
        let off = |node| {
            clues.rest.position(node).distance(roles.midpoint(Role::LeftUpperLeg, &clues.rest))
        };
        // Rigify's first spine bone is the pelvis, and the limbs hang from a root on the floor.
        let is_pelvis = off(beside[0]) < 0.5 * off(fork);
        if is_pelvis {
            roles.set(Role::Hips, Some(beside[0]));
        }
        spine = beside[usize::from(is_pelvis)..].to_vec();
    }
    let top = spine.last().copied().unwrap_or(arm_fork);
    spine.retain(|&node| !clues.names[node].is(&["hips", "pelvis", "neck"]));
    let chosen = match spine[..] {
        [first, .., last] if spine.len() > 3 => vec![first, spine[(spine.len() - 1) / 2], last],
        _ => spine,
    };
    for (role, &node) in [Role::Spine, Role::Chest, Role::UpperChest].into_iter().zip(&chosen) {
        roles.set(role, Some(node));
    }
    find_head(clues, chosen.last().copied().unwrap_or(fork), top, roles);
    for side in Side::BOTH {
        let is_named = |&node: &usize| {
            let name = &clues.names[node];
            name.side == Some(side)
                && name.is(&["shoulder", "clavicle"])
                && roles.role_of(node).is_none()
        };
        let on_the_way = clues.between(arm_fork, roles.get(side.of(Role::LeftUpperArm))?);
        let beside = || clues.joints().find(is_named).filter(|_| top != arm_fork);
        roles.set(side.of(Role::LeftShoulder), on_the_way.first().copied().or_else(beside));
    }
    Some(())
}

/// The spine up to the shoulders, where the arms do not hang from it.
fn spine_beside(clues: &Clues, roles: &Roles, arm_fork: usize) -> Option<Vec<usize>> {
    let is_spine = |&node: &usize| clues.names[node].is(&["spine"]);
    if clues.skeleton.lineage(arm_fork).any(|node| is_spine(&node)) {
        return None;
    }
    let first = clues.joints().find(is_spine)?;
    let next = |&node: &usize| clues.skeleton.children(node).iter().copied().find(is_spine);
    let (rest, trunk) = (&clues.rest, roles.trunk(&clues.rest));
    let shoulders = roles.midpoint(Role::LeftUpperArm, rest);
    let is_below = |&node: &usize| (rest.position(node) - shoulders).dot(trunk) < 0.0;
    let spine = Vec::from_iter(successors(Some(first), next).take_while(is_below));
    (spine.len() > 1).then_some(spine)
}

/// `chest` has the highest role of the spine, and `top` is where the neck branches off.
fn find_head(clues: &Clues, chest: usize, top: usize, roles: &mut Roles) {
    let named = clues.below(chest).find(|&node| clues.names[node].is(&["head", "skull"]));
    let Some(head) = named.or_else(|| unnamed_head(clues, top, roles)) else { return };
    roles.set(Role::Head, Some(head));
    let necks = clues.between(chest, head);
    let named = necks.iter().copied().find(|&node| clues.names[node].is(&["neck"]));
    // Character Creator calls both its neck bones twists.
    let twist = || {
        let mut path = clues.skeleton.path(chest, head).into_iter();
        path.find(|&node| node != head && clues.names[node].word.contains("neck"))
    };
    roles.set(Role::Neck, named.or_else(twist).or(necks.first().copied()));
    let face = [
        (Role::LeftEye, Some(Side::Left), "eye"),
        (Role::RightEye, Some(Side::Right), "eye"),
        (Role::Jaw, None, "jaw"),
    ];
    for (role, side, word) in face {
        let fits = |&node: &usize| clues.names[node].side == side && clues.names[node].is(&[word]);
        roles.set(role, clues.below(head).find(fits));
    }
}

/// Where the branch that rises highest between the arms ends or forks, within three joints.
fn unnamed_head(clues: &Clues, top: usize, roles: &Roles) -> Option<usize> {
    let (skeleton, rest) = (clues.skeleton, &clues.rest);
    let arms = [Role::LeftUpperArm, Role::RightUpperArm].map(|role| roles.get(role));
    let is_arm = |branch| arms.iter().flatten().any(|&arm| skeleton.is_within(arm, branch));
    let height = |node| rest.position(node).dot(roles.trunk(rest));
    let branches = clues.below(top).filter(|&n| skeleton.parent(n) == Some(top) && !is_arm(n));
    let branches = branches.filter(|&node| clues.names[node].side.is_none());
    let neck = branches.max_by(|&a, &b| height(a).total_cmp(&height(b)))?;
    let is_end_site =
        |node: usize| skeleton.nodes()[node].name.is_none() && skeleton.children(node).is_empty();
    let only_child = |&node: &usize| match skeleton.children(node) {
        &[child] if !is_end_site(child) && !clues.names[child].is_helper => Some(child),
        _ => None,
    };
    successors(Some(neck), only_child).take(3).last()
}
