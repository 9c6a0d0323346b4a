//! `untwist`: a joint's roll about its own bone is made anew, and its swing is kept.

use std::{f64::consts::TAU, ops::Range};

use glam::{DVec3, DVec4};
use stillpoint_motion::Pose;

use super::{
    filter::Filter,
    gaps::NOTHING_SOUND,
    reel::{Reel, Span},
};

/// Along the node's own axes: toward what hangs from it, or else on from its parent.
fn bone_of(node: usize, rest: &Pose) -> DVec3 {
    let (skeleton, place) = (rest.skeleton(), rest.position(node));
    let toward = |nodes: &[usize]| {
        let way: DVec3 = nodes.iter().map(|&below| rest.position(below) - place).sum();
        way.try_normalize().filter(|_| way.length() > 1e-4)
    };
    let onward = || (place - rest.position(skeleton.parent(node)?)).try_normalize();
    let way =
        toward(skeleton.children(node)).or_else(|| toward(skeleton.subtree(node))).or_else(onward);
    rest.rotation(node).conjugate() * way.unwrap_or(DVec3::Y)
}

/// The bone, and the roll about it from the node's rest on each frame. None for a node that does not turn.
pub(super) fn rolls(reel: &Reel, node: usize, rest: &Pose) -> Option<(DVec3, Vec<f64>)> {
    let track = reel.tracks.iter().find(|track| track.node == node && track.is_turn)?;
    let (bone, unturned) = (bone_of(node, rest), rest.skeleton().nodes()[node].rest.rotation);
    let roll = |last: &mut f64, at: usize| {
        let turn = unturned.conjugate() * track.turn(at);
        *last += libm::remainder(2.0 * libm::atan2(turn.xyz().dot(bone), turn.w) - *last, TAU);
        Some(*last)
    };
    Some((bone, (0..reel.len).scan(0.0, roll).collect()))
}

pub(super) fn unwind(
    reel: &mut Reel,
    span: Span,
    node: usize,
    rest: &Pose,
) -> Result<Range<usize>, &'static str> {
    let is_known = (0..reel.len).map(|at| !span.own().contains(&at)).collect();
    let filter = Filter::across(is_known, reel.rate.fps()).ok_or(NOTHING_SOUND)?;
    let found = rolls(reel, node, rest);
    reel.tracks.retain(|track| track.node == node && track.is_turn);
    if let Some((bone, rolls)) = found {
        // A joint that goes all the way round comes out where it went in.
        let gained = rolls[(span.end + 1).min(reel.len - 1)] - rolls[span.start.saturating_sub(1)];
        let whole_turns = gained - libm::remainder(gained, TAU);
        let sound =
            |(at, roll): (usize, &f64)| DVec4::X * (roll - f64::from(at > span.end) * whole_turns);
        let mut due = Vec::from_iter(rolls.iter().enumerate().map(sound));
        filter.bridge(&mut due);
        span.own().for_each(|at| reel.tracks[0].nudge(at, bone * (due[at].x - rolls[at])));
    }
    Ok(span.own())
}
