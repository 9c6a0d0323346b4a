//! A pop is a step that the steps on either side do not lead up to. Fast motion builds and fades.

use glam::DVec3;

use super::{Gauge, Subject, off_segment};

/// The most steps from a jump out to the jump back. A longer stay is two jumps.
const WIDEST: usize = 4;
/// The steps on each side that a jump is held against.
const SIDE: usize = 2;
/// In strides.
pub(super) const LONGEST_SPAN: usize = WIDEST + 2 * SIDE;
/// How much of the unsteadiness round a jump is taken off it.
const UNSTEADINESS: f64 = 1.5;
/// And how much of the steps beside it, since speed hides a jump from the eye.
const SPEED: f64 = 0.25;

pub(super) fn gauge<'a>(subject: &'a Subject) -> Gauge<'a> {
    let (strides, mut jumps_m) = (subject.strides(), vec![0.0; subject.markers.len()]);
    let last_frame = subject.review.last_frame();
    let mut steps = vec![[DVec3::ZERO; LONGEST_SPAN]; subject.markers.len()];
    Box::new(move |now, out| {
        for &stride in &strides {
            let known = (now.trails.len() - 1) / stride;
            for ago in 0..known.min(LONGEST_SPAN) {
                let places = now.trails[ago * stride].iter().zip(&now.trails[(ago + 1) * stride]);
                steps.iter_mut().zip(places).for_each(|(own, (to, from))| own[ago] = to - from);
            }
            // At the take's end there are no more steps to wait for.
            let fewest_after = if now.frame + stride as u64 > last_frame { 0 } else { SIDE };
            let shapes = (fewest_after..=SIDE)
                .flat_map(|after| (1..=WIDEST).map(move |width| (after, width)));
            for (after, width) in shapes.filter(|(after, width)| after + width <= known) {
                let before = (known - after - width).min(SIDE);
                // A jump that stays needs both sides, or a take could not start or end at speed.
                if before.max(after) < SIDE || width == 1 && before.min(after) == 0 {
                    continue;
                }
                for (steps, jump_m) in steps.iter().zip(&mut jumps_m) {
                    *jump_m = jump(steps, before, width, after);
                }
                let frames = match width {
                    1 => [now.ago((after + 1) * stride - 1), now.ago(after * stride)],
                    _ => [now.ago((after + width - 1) * stride), now.ago((after + 1) * stride)],
                };
                for (marker, &jump_m) in
                    jumps_m.iter().enumerate().filter(|(_, jump_m)| **jump_m > 0.0)
                {
                    out.record(subject.culprit(marker, &jumps_m), frames, jump_m);
                }
            }
        }
    })
}

/// The size of a jump of `width` steps, with steps `before` and `after` it. The newest is first.
fn jump(steps: &[DVec3; LONGEST_SPAN], before: usize, width: usize, after: usize) -> f64 {
    let step = |ago: usize| steps[ago];
    // No jump is larger than its first or last step's difference from the steps beside them, and
    // nearly all are ruled out by that alone.
    if before.min(after) == SIDE {
        let [a, b, c, d] = [step(after + width + 1), step(after + width), step(after - 1), step(0)];
        let unsteadiness =
            UNSTEADINESS * UNSTEADINESS * a.distance_squared(b).max(c.distance_squared(d));
        if step(after + width - 1).distance_squared(b) <= unsteadiness
            || step(after).distance_squared(c) <= unsteadiness
        {
            return 0.0;
        }
    }
    let earlier = (before > 0).then(|| [after + width + before - 1, after + width].map(step));
    let later = (after > 0).then(|| [after - 1, 0].map(step));
    // A side that the take does not have is taken to be like the other.
    let mirrored = |side: Option<[DVec3; 2]>| side.map_or([DVec3::ZERO; 2], |[x, y]| [y, x]);
    let ([a, b], [c, d]) =
        (earlier.unwrap_or_else(|| mirrored(later)), later.unwrap_or_else(|| mirrored(earlier)));
    let doubt = if before.min(after) < SIDE { allowance([a, b, c, d]) } else { 0.0 };
    if width == 1 {
        return stays([a, b, step(after), c, d]) - doubt;
    }
    // A glitch keeps its distance until it ends, where a quick swing goes on moving.
    let drift: DVec3 = (after + 1..after + width - 1).map(|ago| step(ago) - b.midpoint(c)).sum();
    returns([a, b, step(after + width - 1), step(after), c, d]) - drift.length() - doubt
}

/// The size of a jump in the middle step, to a place where the marker stays.
fn stays([a, b, jump, c, d]: [DVec3; 5]) -> f64 {
    off_segment(jump, b, c).length() - allowance([a, b, c, d])
}

/// The size of a jump out, and of a later one back.
fn returns([a, b, out, back, c, d]: [DVec3; 6]) -> f64 {
    let [out, back] = [out, back].map(|step| off_segment(step, b, c));
    let opposed = (-out.dot(back)).max(0.0).sqrt().min(out.length()).min(back.length());
    opposed - allowance([a, b, c, d])
}

/// What the two steps before a jump and the two after it account for.
fn allowance([a, b, c, d]: [DVec3; 4]) -> f64 {
    UNSTEADINESS * a.distance(b).max(c.distance(d)) + SPEED * b.length().min(c.length())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x<const N: usize>(steps: [f64; N]) -> [DVec3; N] {
        steps.map(|step| DVec3::X * step)
    }

    #[test]
    fn a_jump_counts_in_full_at_rest_and_a_little_less_at_speed() {
        assert_eq!(stays(along_x([0.0, 0.0, 8.0, 0.0, 0.0])), 8.0);
        assert_eq!(stays(along_x([4.0, 4.0, 12.0, 4.0, 4.0])), 7.0);
        assert_eq!(returns(along_x([4.0, 4.0, 12.0, -4.0, 4.0, 4.0])), 7.0);
    }

    #[test]
    fn a_punch_an_impact_and_a_bounce_are_no_pops() {
        assert!(stays(along_x([0.0, 5.0, 10.0, 5.0, 0.0])) <= 0.0);
        assert!(stays(along_x([9.0, 9.0, 4.0, 0.0, 0.0])) <= 0.0);
        assert!(returns(along_x([9.0, 9.0, 9.0, -9.0, -9.0, -9.0])) <= 0.0);
    }
}
