//! Finds arms and legs from joint names, checked against the hierarchy.

use super::{Limb, Roles, Side, detect::Clues};

struct Words {
    /// Best first: `shoulder` is the upper arm only in a rig that has nothing better.
    upper: &'static [&'static [&'static str]],
    lower: &'static [&'static [&'static str]],
    end: &'static [&'static str],
}

const ARM: Words = Words {
    upper: &[&["upperarm", "uparm", "armupper", "shldr", "humerus"], &["arm"], &["shoulder"]],
    lower: &[&["forearm", "lowerarm", "lowarm", "armlower", "radius"], &["elbow"]],
    end: &["hand", "wrist"],
};

const LEG: Words = Words {
    upper: &[&["upperleg", "upleg", "legupper", "thigh", "femur"], &["leg"], &["hip"]],
    lower: &[&["lowerleg", "lowleg", "leglower", "calf", "shin", "tibia"], &["knee"], &["leg"]],
    end: &["foot", "ankle"],
};

/// Fills the roles of one limb, or none of them.
pub(super) fn find(clues: &Clues, limb: Limb, side: Side, roles: &mut Roles) {
    let words = if limb == Limb::Arm { &ARM } else { &LEG };
    let named = |words: &'static [&'static str]| {
        clues.joints().filter(move |&node| {
            clues.names[node].side == Some(side) && clues.names[node].is(words)
        })
    };
    let below =
        |node: usize, ancestor: usize| node != ancestor && clues.skeleton.is_within(node, ancestor);
    let upper_for = |lower: usize| {
        let above = |words| named(words).filter(move |&upper| below(lower, upper));
        // A bone in several segments starts at the first; of several vaguer names, the nearest is meant.
        above(words.upper[0])
            .next()
            .or_else(|| words.upper[1..].iter().find_map(|words| above(words).next_back()))
    };
    // `UpLeg` ends in `leg` too.
    let lowers = words
        .lower
        .iter()
        .flat_map(|words| named(words))
        .filter(|&node| !clues.names[node].is(words.upper[0]));
    let chains = lowers.filter_map(|lower| {
        Some((upper_for(lower)?, lower, named(words.end).find(|&end| below(end, lower))))
    });
    // A control rig has several chains. The best bends the skin, and reaches its hand or foot.
    let best = chains.min_by_key(|&(_, lower, end)| {
        (!clues.skeleton.subtree(lower).iter().any(|&node| clues.carries_skin[node]), end.is_none())
    });
    let Some((upper, lower, end)) = best else { return };
    // Rigs exported from IK set-ups leave the feet beside the legs.
    let end = end.or_else(|| named(words.end).next().filter(|_| limb == Limb::Leg));
    // An End Site has no name, and some rigs call the hand a palm.
    let end = end.or_else(|| only_end(clues, lower));
    for (role, node) in limb.roles(side).into_iter().zip([Some(upper), Some(lower), end]) {
        roles.set(role, node);
    }
}

/// The one joint that hangs from a forearm or a shin, where it is about as far off as a wrist or an ankle.
fn only_end(clues: &Clues, lower: usize) -> Option<usize> {
    let rest = &clues.rest;
    let bone = |node| {
        clues
            .skeleton
            .parent(node)
            .map_or(0.0, |parent| rest.position(node).distance(rest.position(parent)))
    };
    let is_far = |&child: &usize| clues.is_joint[child] && bone(child) > 0.5 * bone(lower);
    let mut ends = clues.skeleton.children(lower).iter().copied().filter(is_far);
    // A limb that ends in a mere tip has its hand or its foot modelled on the bone above.
    let is_tip = |&end: &usize| clues.carries_skin[lower] && !clues.carries_skin[end];
    ends.next().filter(|end| ends.next().is_none() && !is_tip(end))
}
