//! Sinking into the floor.

use stillpoint_motion::{Flesh, Role, Side};

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};
use crate::checks::floor::{joint_heights, lowest, soles};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "ground-penetration",
        unit: Unit::Metres,
        limit: 0.035,
        meaning: "How far a sole, a hand or a joint may sink under the floor, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("sinks {amount} under the floor"),
    note_words: NoteWords {
        symptom: Symptom::Floor,
        telling: "sink sank sunk",
        hinting: "floor ground under",
    },
    traits: Traits::USUAL,
};

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (soles, flesh) = (soles(subject)?, subject.flesh()?);
    Ok(Box::new(move |now, out| {
        for (side, sole) in Side::BOTH.into_iter().zip(&soles) {
            out.record(side.of(Role::LeftFoot), now.here(), -lowest(sole, now.pose));
            let depths_m =
                flesh.hand(side, now.pose).take(Flesh::PALM_BALLS).map(|ball| -ball.ends[0].y);
            out.record(side.of(Role::LeftHand), now.here(), depths_m.fold(0.0, f64::max));
        }
        let deepest = joint_heights(subject, now.pose).min_by(|a, b| a.1.total_cmp(&b.1));
        deepest.into_iter().for_each(|(role, height_m)| out.record(role, now.here(), -height_m));
    }))
}
