//! Hands that miss their props, and bodies that pass through them.

use stillpoint_motion::{Capsule, Limb, Role, Side};

use super::{Built, Subject};

const NO_PROPS: &str = "the setup has no props";

/// To the surface of the nearest prop; below 0 inside it.
fn gap_m(part: &Capsule, props: &[Capsule]) -> f64 {
    props.iter().map(|prop| part.gap_to(prop).distance_m).fold(f64::MAX, f64::min)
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
    let (_, hull) = subject.body()?;
    if subject.props.is_empty() {
        return Err(NO_PROPS);
    }
    Ok(Box::new(move |now, out| {
        for (role, part) in hull.parts(now.pose) {
            out.record(role, now.here(), -gap_m(&part, &subject.props));
        }
    }))
}
