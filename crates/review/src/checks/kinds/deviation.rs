//! A body that the solver moves far from its ghost.

use super::{About, Built, Definition, Extent, NoteWords, Subject, Symptom, Traits, Unit};
use crate::document::Layer;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "deviation",
        unit: Unit::Metres,
        limit: 0.18,
        meaning: "How far the solver may move a joint from the ghost's, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("is moved {amount} from the ghost's"),
    note_words: NoteWords { symptom: Symptom::Shape, telling: "deviat", hinting: "stray" },
    traits: Traits { extent: Extent::WorstJoint, carrier_share: Some(0.0), ..Traits::USUAL },
};

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    if subject.layer != Layer::Solved {
        return Err("it is measured on the solved layer, against the ghost");
    }
    let mut gaps_m = vec![0.0; subject.figure.markers.len()];
    Ok(Box::new(move |now, out| {
        // What a repair changes is meant.
        let repaired =
            subject.repairing.as_ref().and_then(|own| own.pose_on(now.frame, &now.layers.ghost));
        let followed = repaired.as_deref().unwrap_or(&now.layers.ghost);
        for ((gap_m, marker), place) in
            gaps_m.iter_mut().zip(&subject.figure.markers).zip(now.places())
        {
            // Coming up to the floor from under it is no straying.
            let ghost = marker.position(followed);
            *gap_m = place.distance(ghost.with_y(ghost.y.max(place.y.min(0.0))));
        }
        // The worst alone is enough, and a long take deviates a little everywhere.
        let worst = (0..gaps_m.len()).max_by(|&a, &b| gaps_m[a].total_cmp(&gaps_m[b])).unwrap_or(0);
        let is_whole_body = gaps_m[0] > 0.7 * gaps_m[worst];
        let joint =
            subject.figure.culprit(if is_whole_body { 0 } else { worst }, |marker| gaps_m[marker]);
        out.record(joint, now.here(), gaps_m[worst]);
    }))
}
