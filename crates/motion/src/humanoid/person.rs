//! Tells a person from an animal, which has four limbs and a trunk too.

use std::cell::LazyCell;

use super::{Limb, Role, Roles, Side, detect::Clues};
use crate::{Pose, math::percentile};

/// In the name of a limb's joint, or of one between them.
const ANIMAL_WORDS: [&str; 7] =
    ["front", "hind", "backleg", "rear_", "foreleg", "wing_", "horselink"];

/// `built` are the poses that the rig was saved and skinned in.
pub(super) fn is_one(
    clues: &Clues,
    roles: &Roles,
    built: &[Pose],
    survey: &LazyCell<Vec<Pose>, impl FnOnce() -> Vec<Pose>>,
) -> bool {
    let rest = &clues.rest;
    if roles.leg_length(rest) <= 0.0 {
        return false;
    }
    // One leg will do, since a dancer may keep the other in the air throughout.
    let upright =
        |pose: &Pose| roles.uprightness(Side::Left, pose).max(roles.uprightness(Side::Right, pose));
    let stands_in_take = |share| percentile(survey.iter().map(upright), share) > 0.75;
    if has_animal_limbs(clues, roles) {
        return built.iter().any(|pose| roles.is_standing_pose(pose) && upright(pose) > 0.95);
    }
    // A cartoon may have any build and a tail, so long as it stands like a person.
    built.iter().any(|pose| upright(pose) > 0.75)
        || match has_tail(clues, roles) {
            true => stands_in_take(0.25),
            false => has_human_build(roles, &survey[0]) || stands_in_take(0.75),
        }
}

fn has_animal_limbs(clues: &Clues, roles: &Roles) -> bool {
    Limb::EACH.into_iter().any(|(limb, side)| {
        let [upper, lower, end] = limb.roles(side);
        let is_animal = |node: usize| {
            let word = &clues.names[node].word;
            // An underscore stands for a word that must come first, since `forearm` holds "rear".
            let has = |own: &&str| {
                own.strip_suffix('_').map_or(word.contains(own), |it| word.starts_with(it))
            };
            ANIMAL_WORDS.iter().any(has)
        };
        let last = roles.get(end).unwrap_or(roles.core(lower));
        is_animal(roles.core(upper)) || clues.skeleton.lineage(last).take(2).any(is_animal)
    })
}

/// A chain from the hips that is no limb and no spine, and is named as a tail or not at all.
fn has_tail(clues: &Clues, roles: &Roles) -> bool {
    let (skeleton, rest) = (clues.skeleton, &clues.rest);
    let (hips, leg) = (roles.core(Role::Hips), roles.leg_length(rest));
    let has_role = |node| roles.iter().any(|(_, own)| skeleton.is_within(own, node));
    clues.below(hips).any(|start| {
        let name = &clues.names[start];
        let is_near = skeleton.lineage(start).take(3).any(|above| above == hips);
        let is_far = |&node: &usize| rest.position(node).distance(rest.position(start)) > 0.4 * leg;
        let is_long =
            || skeleton.subtree(start).len() > 2 && skeleton.subtree(start).iter().any(is_far);
        is_near
            && !has_role(start)
            && (name.word.contains("tail") || name.word.is_empty() && is_long())
    })
}

/// A four-legged animal's trunk is as long as its legs, and an ape's arms are longer.
fn has_human_build(roles: &Roles, pose: &Pose) -> bool {
    let leg = roles.leg_length(pose);
    let arm: f64 = roles.bones(Limb::Arm, Side::Left, pose).iter().map(|bone| bone.length()).sum();
    let trunk = roles.trunk(pose).length();
    let shoulders = roles.leftward(Role::LeftUpperArm, pose).length();
    (0.25..0.9).contains(&(trunk / leg))
        && (0.4..0.95).contains(&(arm / leg))
        && shoulders > 0.35 * trunk
}
