//! The jump from a loop's last frame to its first.

use glam::DVec3;
use stillpoint_motion::math::horizontal;

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit, off_segment};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "loop-seam",
        unit: Unit::Metres,
        limit: 0.03,
        meaning: "How far a joint may jump when a loop starts again, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("jumps {amount} when the loop starts again"),
    note_words: NoteWords { symptom: Symptom::Break, telling: "seam", hinting: "loop" },
    traits: Traits {
        needs_motion: true,
        carrier_share: Some(0.0),
        is_at_seam: true,
        salience: 0.7,
        ..Traits::USUAL
    },
};

/// A joint in quick motion may miss by this share of its way in a thirtieth of a second, unseen.
const SHARE_OF_STEP: f64 = 0.3;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    if subject.is_played_through {
        return Err("its laps and transitions are played through, where `pop` judges each seam");
    }
    if subject.limits.loops != Some(true) {
        return Err("the take is no loop. If it is one, set checks.loops");
    }
    let (last_frame, mut first) = (subject.last_frame, Vec::new());
    let reach = subject.instant() as f64 + 1.0;
    // A loop may travel, so places are taken from under the root.
    let in_place = |places: &[DVec3]| -> Vec<DVec3> {
        places.iter().map(|&place| place - horizontal(places[0])).collect()
    };
    Ok(Box::new(move |now, out| {
        if now.frame == subject.first_frame {
            first = in_place(now.places());
        }
        let Some(ends) = now.recent(1).filter(|_| now.frame == last_frame) else { return };
        let [before, last] = ends.map(in_place);
        // The last key may repeat the first, or be the one before it.
        let gap = |(marker, &start): (usize, &DVec3)| {
            let onward = last[marker] + (last[marker] - before[marker]) * reach;
            let step_m = last[marker].distance(before[marker]) * subject.instant() as f64;
            off_segment(start, last[marker], onward).length() - SHARE_OF_STEP * step_m
        };
        let gaps_m: Vec<f64> = first.iter().enumerate().map(gap).collect();
        for (marker, &gap_m) in gaps_m.iter().enumerate() {
            out.record(subject.figure.culprit(marker, |marker| gaps_m[marker]), now.here(), gap_m);
        }
    }))
}
