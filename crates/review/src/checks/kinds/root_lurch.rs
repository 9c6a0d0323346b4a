//! A body that is shoved over the floor.

use stillpoint_motion::{
    Role,
    math::{horizontal, percentile},
};

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "root-lurch",
        unit: Unit::MetresPerSecondSquared,
        limit: 20.0,
        meaning: "How hard the hips may accelerate over the floor, in m/s².",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("lurches at {amount}"),
    note_words: NoteWords { symptom: Symptom::Break, telling: "lurch jerk jolt", hinting: "shove" },
    traits: Traits {
        needs_motion: true,
        may_be_style: |_| true,
        absence: "smooth",
        ..Traits::USUAL
    },
};

/// Over less than this, a capture's noise would pass for acceleration.
const LURCH_STRIDE_S: f64 = 1.0 / 15.0;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    subject.body()?;
    let stride = subject.frames_in(LURCH_STRIDE_S);
    let stride_s = subject.rate.seconds_at(stride as u64);
    Ok(Box::new(move |now, out| {
        let Some([before, then, after]) = now.recent(stride) else { return };
        let swerve =
            |marker: usize| horizontal(before[marker] - 2.0 * then[marker] + after[marker]);
        let (way, own_m) = swerve(0).normalize_and_length();
        // A kick yanks the hips alone. A shove takes most of the body along.
        let swerve_m = percentile((0..then.len()).map(|marker| swerve(marker).dot(way)), 0.6)
            .min(own_m)
            .max(0.0);
        out.record(Role::Hips, [now.ago(stride); 2], swerve_m / (stride_s * stride_s));
    }))
}
