//! Hands that miss their props.

use stillpoint_motion::{Capsule, Limb, Role, Side};

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "grip-gap",
        unit: Unit::Metres,
        limit: 0.015,
        meaning: "How far a gripping palm may be from its prop, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("misses its prop by {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "grip grasp",
        hinting: "gap miss hold",
    },
    traits: Traits { is_of_props: true, ..Traits::USUAL },
};

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let ((body, _), contacts) = (subject.body()?, subject.contacts);
    if subject.props.is_empty() {
        return Err(Subject::NO_PROPS);
    }
    if Side::BOTH.into_iter().all(|side| contacts.of(Limb::Arm, side).is_empty()) {
        return Err("no hand grips a prop");
    }
    Ok(Box::new(move |now, out| {
        let holding = Side::BOTH
            .into_iter()
            .filter(|&side| subject.is_in_contact(Limb::Arm, side, now.frame));
        for (side, palm) in holding.filter_map(|side| Some((side, body.palm(side)?))) {
            let gap_m = subject.gap_to_props_m(&Capsule::ball(palm.position(now.pose), 0.0));
            out.record(side.of(Role::LeftHand), now.here(), gap_m.abs());
        }
    }))
}
