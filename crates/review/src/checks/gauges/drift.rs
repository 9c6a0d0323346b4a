//! A body that is shoved: over the floor, or away from its ghost.

use stillpoint_motion::{Role, math::horizontal};

use super::{Built, Subject};
use crate::checks::Layer;

/// Over less than this, a capture's noise would pass for acceleration.
const LURCH_STRIDE_S: f64 = 1.0 / 15.0;

pub(super) fn root_lurch<'a>(subject: &'a Subject) -> Built<'a> {
    subject.body()?;
    let stride = subject.frames_in(LURCH_STRIDE_S);
    let stride_s = subject.rate.seconds_at(stride as u64);
    Ok(Box::new(move |now, out| {
        let Some([before, then, after]) = now.recent(stride) else { return };
        let swerve_m = horizontal(before[0] - 2.0 * then[0] + after[0]).length();
        out.record(Role::Hips, [now.ago(stride); 2], swerve_m / (stride_s * stride_s));
    }))
}

pub(super) fn deviation<'a>(subject: &'a Subject) -> Built<'a> {
    if subject.layer != Layer::Solved {
        return Err("it is measured on the solved layer, against the ghost");
    }
    let mut gaps_m = vec![0.0; subject.markers.len()];
    Ok(Box::new(move |now, out| {
        for ((gap_m, marker), place) in gaps_m.iter_mut().zip(&subject.markers).zip(&now.trails[0])
        {
            *gap_m = place.distance(marker.position(now.ghost));
        }
        // The worst alone is enough, and a long take deviates a little everywhere.
        let worst = (0..gaps_m.len()).max_by(|&a, &b| gaps_m[a].total_cmp(&gaps_m[b])).unwrap_or(0);
        let is_whole_body = gaps_m[0] > 0.7 * gaps_m[worst];
        let joint = subject.culprit(if is_whole_body { 0 } else { worst }, &gaps_m);
        out.record(joint, now.here(), gaps_m[worst]);
    }))
}
