//! Bodies that pass through props.

use stillpoint_motion::{Body, Role};

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};
use crate::document::Joint;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "prop-penetration",
        unit: Unit::Metres,
        limit: 0.01,
        meaning: "How deep the trunk or a limb may lie in a prop, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("is {amount} inside a prop"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "",
        hinting: "prop pole bar rail through",
    },
    traits: Traits { is_of_props: true, ..Traits::USUAL },
};

/// Whether the part of `role` is one that a prop on `node` is meant to touch: its own, or the next up.
fn is_mount(body: &Body, role: Role, node: usize) -> bool {
    let lineage = body.t_pose().skeleton().lineage(node).filter_map(|up| body.roles().role_of(up));
    let is_trunk = |role: Role| Joint::Role(role).limb().is_none();
    let mut mounts = lineage.filter(|role| role.is_major()).take(2).peekable();
    mounts.peek().is_some_and(|&own| is_trunk(own) && is_trunk(role))
        || mounts.any(|own| own == role)
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (body, hull) = subject.body()?;
    let carried = subject.carried;
    if subject.props.is_empty() && carried.is_empty() {
        return Err(Subject::NO_PROPS);
    }
    Ok(Box::new(move |now, out| {
        for (role, part) in hull.parts(now.pose) {
            out.record(role, now.here(), -subject.gap_to_props_m(&part));
            for prop in carried.iter().filter(|prop| !is_mount(body, role, prop.node)) {
                out.record(role, now.here(), -part.gap_to(&prop.place(now.pose)).distance_m);
            }
        }
    }))
}
