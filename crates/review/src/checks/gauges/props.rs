//! Hands that miss their props, and bodies that pass through them.

use stillpoint_motion::{Body, Capsule, Limb, Role, Side};

use super::{Built, Subject};
use crate::checks::Joint;

const NO_PROPS: &str = "the setup has no props";

/// To the surface of the nearest prop; below 0 inside it.
fn gap_m(part: &Capsule, props: &[Capsule]) -> f64 {
    props.iter().map(|prop| part.distance_to(prop)).fold(f64::MAX, f64::min)
}

/// Whether the part of `role` is one that a prop on `node` is meant to touch: its own, or the next up.
fn is_mount(body: &Body, role: Role, node: usize) -> bool {
    let lineage = body.t_pose().skeleton().lineage(node).filter_map(|up| body.roles().role_of(up));
    let is_trunk = |role: Role| Joint::Role(role).limb().is_none();
    let mut mounts = lineage.filter(|role| role.is_major()).take(2).peekable();
    mounts.peek().is_some_and(|&own| is_trunk(own) && is_trunk(role))
        || mounts.any(|own| own == role)
}

pub(super) fn grip_gap<'a>(subject: &'a Subject) -> Built<'a> {
    let ((body, _), contacts) = (subject.body()?, subject.review.player().contacts());
    if subject.props.is_empty() {
        return Err(NO_PROPS);
    }
    if Side::BOTH.into_iter().all(|side| contacts.of(Limb::Arm, side).is_empty()) {
        return Err("no hand grips a prop");
    }
    Ok(Box::new(move |now, out| {
        let holding = Side::BOTH
            .into_iter()
            .filter(|&side| subject.is_in_contact(Limb::Arm, side, now.frame));
        for (side, palm) in holding.filter_map(|side| Some((side, body.palm(side)?))) {
            let gap_m = gap_m(&Capsule::ball(palm.position(now.pose), 0.0), &subject.props);
            out.record(side.of(Role::LeftHand), now.here(), gap_m.abs());
        }
    }))
}

pub(super) fn penetration<'a>(subject: &'a Subject) -> Built<'a> {
    let (body, hull) = subject.body()?;
    // The source does not carry what the character does.
    let is_character = std::ptr::eq(subject.rig, subject.review.played());
    let carried = if is_character { &subject.review.own().carried[..] } else { &[] };
    if subject.props.is_empty() && carried.is_empty() {
        return Err(NO_PROPS);
    }
    Ok(Box::new(move |now, out| {
        for (role, part) in hull.parts(now.pose) {
            out.record(role, now.here(), -gap_m(&part, &subject.props));
            for prop in carried.iter().filter(|prop| !is_mount(body, role, prop.node)) {
                out.record(role, now.here(), -part.gap_to(&prop.place(now.pose)).distance_m);
            }
        }
    }))
}
