use stillpoint_motion::{Limb, Side};
use stillpoint_solver::BoundActor;

use super::{Actor, source_clock::late_start};
use crate::document::setup::{ActorSetup, Playback, RetargetMethod, TakeKind};

/// Warnings about what was guessed of an actor, where `asked` left it open.
pub(super) fn doubts(
    Actor { take, character, retarget, clip, module, .. }: &Actor,
    asked: &ActorSetup,
    bound: &BoundActor,
) -> Vec<String> {
    let (name, mut doubts) = (&take.source.name, Vec::new());
    let is_guessed = |given: Option<f64>| {
        given.is_none() && take.source.model.stated_space().is_none() && module.is_none()
    };
    if is_guessed(asked.take.space.metres_per_unit) && !take.space.has_known_unit() {
        let unit_m = take.space.metres_per_unit;
        doubts.push(format!("{name}: it is in no usual unit, so it is scaled to an adult's size: {unit_m:.4} m a unit"));
    }
    match asked.playback.as_ref().filter(|playback| !playback.is_plain()) {
        Some(_) if asked.take.kind == TakeKind::Tree => doubts.push(format!(
            "{name}: `playback` has no effect while the tree plays. Each state has its own speed and loop"
        )),
        Some(Playback { time: 0.0, speed: ..0.0, loops: false, .. }) => doubts.push(format!(
            "{name}: it plays backward from its start, and so stays there. Set playback.time to its end, or playback.loop"
        )),
        None if asked.take.kind != TakeKind::Tree => doubts.extend(late_start(name, clip)),
        _ => {}
    }
    if is_guessed(asked.take.space.floor_m) && take.body.is_some() && is_seldom_down(bound) {
        doubts.push(format!(
            "{name}: the feet seldom rest on the guessed floor. If they should, set its height"
        ));
    }
    let is_unlike = retarget.as_ref().is_some_and(|way| !way.is_within_one_skeleton());
    if let Some(rig) = character.as_ref().filter(|rig| {
        is_unlike && rig.body.is_some() && rig.roles.leaves_spine_behind(&rig.source.model)
    }) {
        doubts.push(format!(
            "{}: its arms do not hang from the bones that bend its torso, so the torso will not follow. Export its deform bones as one hierarchy",
            rig.source.name
        ));
    }
    if is_unlike && (asked.retarget == Some(RetargetMethod::Names) || take.body.is_none()) {
        let advice =
            if take.body.is_some() { ". If it looks wrong, set retarget=roles" } else { "" };
        doubts.push(format!(
            "{name}: it is retargeted by names, but its skeleton is not the character's{advice}"
        ));
    }
    doubts
}

/// Whether a take of some length has its feet in contact for under a tenth of it.
fn is_seldom_down(BoundActor { take, contacts, .. }: &BoundActor) -> bool {
    let contacts = Side::BOTH.into_iter().flat_map(|side| contacts.of(Limb::Leg, side));
    let frames_down: u64 = contacts.map(|contact| contact.end + 1 - contact.start).sum();
    take.last_frame() > take.rate().frames_in(5.0) && 10 * frames_down < take.last_frame()
}
