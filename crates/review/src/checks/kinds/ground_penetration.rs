//! Sinking into the floor.

use stillpoint_motion::{Flesh, Role, Side};

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};
use crate::checks::floor::{joint_heights, soles};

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

/// A skeleton without toes has a foot that cannot bend, where the real one bent this far along its sole.
const TO_BALL: f64 = 0.7;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (soles, flesh) = (soles(subject)?, subject.flesh()?);
    let has_mesh = subject.rig.source.model.has_mesh();
    Ok(Box::new(move |now, out| {
        for (side, sole) in Side::BOTH.into_iter().zip(&soles) {
            let [heel, tip] = sole.points(now.pose).map(|point| point.y);
            let has_toes = subject.rig.roles.get(side.of(Role::LeftToes)).is_some();
            let ball = if has_toes || has_mesh { tip } else { heel + (tip - heel) * TO_BALL };
            out.record(side.of(Role::LeftFoot), now.here(), -heel.min(ball));
            let depths_m =
                flesh.hand(side, now.pose).take(Flesh::PALM_BALLS).map(|ball| -ball.ends[0].y);
            out.record(side.of(Role::LeftHand), now.here(), depths_m.fold(0.0, f64::max));
        }
        let deepest = joint_heights(subject, now.pose).min_by(|a, b| a.1.total_cmp(&b.1));
        deepest.into_iter().for_each(|(role, height_m)| out.record(role, now.here(), -height_m));
    }))
}
