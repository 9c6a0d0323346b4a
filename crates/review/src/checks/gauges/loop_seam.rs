//! The jump from a loop's last frame to its first.

use glam::DVec3;
use stillpoint_motion::{Pose, Role, math::horizontal};

use super::{Built, Subject, off_segment};
use crate::{Review, checks::subject::first_true_frame};

/// A take whose ends are nearer than this share of its widest move is taken for a loop.
const LOOP_GAP: f64 = 0.12;
/// Unless its joints are farther apart than this on average, for an adult.
const WIDEST_LOOP_GAP_M: f64 = 0.035;
/// A longer take that ends as it began does so by chance, or by standing still.
const LONGEST_GUESSED_LOOP_S: f64 = 8.0;

pub(super) fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let review = subject.review;
    if review.player().take().run().is_some() {
        return Err("its laps and transitions are played through, where `pop` judges each seam");
    }
    if review.setup().checks.loops != Some(true) {
        return Err("the take is no loop. If it is one, set checks.loops");
    }
    let (last_frame, mut first) = (review.last_frame(), Vec::new());
    let reach = subject.strides().into_iter().max().unwrap_or(1) as f64 + 1.0;
    // A loop may travel, so places are taken from under the root.
    let in_place = |places: &[DVec3]| -> Vec<DVec3> {
        places.iter().map(|&place| place - horizontal(places[0])).collect()
    };
    Ok(Box::new(move |now, out| {
        if now.frame == subject.first_frame {
            first = in_place(&now.trails[0]);
        }
        let Some(ends) = now.recent(1).filter(|_| now.frame == last_frame) else { return };
        let [before, last] = ends.map(in_place);
        // The last key may repeat the first, or be the one before it.
        let gap = |(marker, &start): (usize, &DVec3)| {
            let onward = last[marker] + (last[marker] - before[marker]) * reach;
            off_segment(start, last[marker], onward).length()
        };
        let gaps_m: Vec<f64> = first.iter().enumerate().map(gap).collect();
        for (marker, &gap_m) in gaps_m.iter().enumerate() {
            out.record(subject.culprit(marker, &gaps_m), now.here(), gap_m);
        }
    }))
}

/// By its name, or because it ends about as it starts.
pub(crate) fn seems_to_loop(review: &Review) -> bool {
    if review.player().take().run().is_some() {
        return false;
    }
    let first_frame = first_true_frame(review);
    let size = review.own().take.body.as_ref().map_or(1.0, |body| body.bulk());
    let name =
        review.own().clip.name.as_deref().unwrap_or(&review.own().take.source.name).to_lowercase();
    let frames = review.last_frame() - first_frame;
    if name.contains("loop") || name.replace("bicycle", "").contains("cycle") {
        return true;
    }
    let root = review.own().take.roles.get(Role::Hips);
    let in_place = |pose: &Pose| -> Vec<DVec3> {
        let under = root.map_or(DVec3::ZERO, |root| horizontal(pose.position(root)));
        pose.positions().map(|place| place - under).collect()
    };
    let first = in_place(&review.player().source_at(first_frame));
    let gap = |eighths: u64| {
        let places = in_place(&review.player().source_at(first_frame + frames * eighths / 8));
        places.iter().zip(&first).map(|(place, start)| place.distance(*start)).sum::<f64>()
    };
    review.rate.seconds_at(frames) <= LONGEST_GUESSED_LOOP_S
        && gap(8) < WIDEST_LOOP_GAP_M * size * first.len() as f64
        && gap(8) < LOOP_GAP * (1..8).map(gap).fold(0.0, f64::max)
}
