//! A pop is a step that the steps on either side do not lead up to. Fast motion builds and fades.

use glam::DVec3;

use super::{Gauge, Subject, off_segment};

/// In strides: a jump out and back, with two steps on each side.
pub(super) const LONGEST_SPAN: usize = 6;
/// How much of the unsteadiness round a jump is taken off it.
const UNSTEADINESS: f64 = 1.5;
/// And how much of the steps beside it, since speed hides a jump from the eye.
const SPEED: f64 = 0.25;

pub(super) fn gauge<'a>(subject: &'a Subject) -> Gauge<'a> {
    let (strides, mut jumps_m) = (subject.strides(), vec![0.0; subject.markers.len()]);
    Box::new(move |now, out| {
        let mut record = |jumps_m: &[f64], frames| {
            for (marker, &jump_m) in jumps_m.iter().enumerate() {
                out.record(subject.culprit(marker, jumps_m), frames, jump_m);
            }
        };
        for &stride in &strides {
            if let Some(places) = now.recent::<6>(stride) {
                for (marker, jump_m) in jumps_m.iter_mut().enumerate() {
                    *jump_m = stays(steps(&places, marker));
                }
                record(&jumps_m, [now.ago(3 * stride - 1), now.ago(2 * stride)]);
            }
            if let Some(places) = now.recent::<7>(stride) {
                for (marker, jump_m) in jumps_m.iter_mut().enumerate() {
                    *jump_m = returns(steps(&places, marker));
                }
                record(&jumps_m, [now.ago(3 * stride); 2]);
            }
        }
    })
}

fn steps<const N: usize>(places: &[&[DVec3]], marker: usize) -> [DVec3; N] {
    std::array::from_fn(|step| places[step + 1][marker] - places[step][marker])
}

/// The size of a jump in the middle step, to a place where the marker stays.
fn stays([a, b, jump, c, d]: [DVec3; 5]) -> f64 {
    off_segment(jump, b, c).length() - allowance([a, b, c, d])
}

/// The size of a jump out and back in the two middle steps.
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
