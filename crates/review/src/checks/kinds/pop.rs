//! A pop is a step that the steps on either side do not lead up to. Fast motion builds and fades.

use std::{array, collections::VecDeque};

use glam::DVec3;

use super::{About, Built, Definition, Subject, Traits, Unit, off_segment};
use crate::checks::gauge::REMEMBERED_STRIDES;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "pop",
        unit: Unit::Metres,
        limit: 0.03,
        meaning: "How far a joint may jump in one frame, beyond what its motion explains, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("jumps {amount}"),
    note_words: "pop jump snap glitch spike teleport flip",
    traits: Traits::SUDDEN,
};

/// The most steps from a jump out to the jump back. A longer stay is two jumps.
const WIDEST: usize = 4;
/// The steps on each side that a jump is held against.
const SIDE: usize = 2;
/// In strides.
const LONGEST_SPAN: usize = WIDEST + 2 * SIDE;
const _: () = assert!(LONGEST_SPAN <= REMEMBERED_STRIDES);
/// How much of the unsteadiness round a jump is taken off it.
const UNSTEADINESS: f64 = 1.5;
/// And how much of the steps beside it, since speed hides a jump from the eye.
const SPEED: f64 = 0.25;

/// A marker's move over one stride.
#[derive(Clone)]
struct Step {
    by_m: DVec3,
    length_m: f64,
    /// How far it differs from the step before.
    change_m: f64,
}

impl Step {
    fn new(by_m: DVec3, before: Option<&Self>) -> Self {
        Self {
            by_m,
            length_m: by_m.length(),
            change_m: before.map_or(0.0, |before| by_m.distance(before.by_m)),
        }
    }
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (strides, mut jumps_m) = (subject.strides(), vec![0.0; subject.markers.len()]);
    let last_frame = subject.last_frame;
    // For each stride, the steps of every marker on recent frames, the newest first.
    let mut histories = vec![VecDeque::<Vec<Step>>::new(); strides.len()];
    Ok(Box::new(move |now, out| {
        for (&stride, history) in strides.iter().zip(&mut histories) {
            let Some([from, to]) = now.recent(stride) else { continue };
            let is_full = history.len() > LONGEST_SPAN * stride;
            let mut newest = is_full.then(|| history.pop_back()).flatten().unwrap_or_default();
            let before = history.get(stride - 1);
            newest.clear();
            newest.extend((0..to.len()).map(|marker| {
                Step::new(to[marker] - from[marker], before.map(|steps| &steps[marker]))
            }));
            history.push_front(newest);
            let known = (now.trails.len() - 1) / stride;
            let steps: [&[Step]; LONGEST_SPAN] =
                array::from_fn(|ago| history.get(ago * stride).map_or(&[][..], Vec::as_slice));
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
                let mut has_suspect = false;
                let mut measure = |marker: usize| {
                    if !std::mem::replace(&mut has_suspect, true) {
                        jumps_m.fill(0.0);
                    }
                    jumps_m[marker] = jump(|ago| steps[ago][marker].by_m, before, width, after);
                };
                match before.min(after) == SIDE {
                    true => suspects(&steps, width).for_each(&mut measure),
                    false => (0..to.len()).for_each(&mut measure),
                }
                if !has_suspect {
                    continue;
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
    }))
}

/// The markers that may jump. No jump is larger than the change into it or out of it, which rules out nearly all.
fn suspects(steps: &[&[Step]], width: usize) -> impl Iterator<Item = usize> {
    let [b, into, c, d] = [SIDE + width, SIDE + width - 1, 1, 0].map(|ago| steps[ago].iter());
    b.zip(into).zip(c.zip(d)).enumerate().filter_map(|(marker, ((b, into), (c, d)))| {
        let allowed_m =
            UNSTEADINESS * b.change_m.max(d.change_m) + SPEED * b.length_m.min(c.length_m);
        (into.change_m.min(c.change_m) > allowed_m).then_some(marker)
    })
}

/// The size of a jump of `width` steps, with steps `before` and `after` it. `step(0)` is the newest.
fn jump(step: impl Fn(usize) -> DVec3 + Copy, before: usize, width: usize, after: usize) -> f64 {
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
