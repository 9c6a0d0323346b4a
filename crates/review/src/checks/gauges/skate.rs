//! How far a foot slides while it bears weight.

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_motion::{Limb, Role, Side, math::horizontal};

use super::{Built, Subject, floor::soles};

const WINDOW_S: f64 = 0.5;
/// A foot is still landing, or already leaving, for this long at each end of its time down.
const EDGE_S: f64 = 0.04;
/// Heel or ball is down when it is lower than this, on an adult.
const DOWN_M: f64 = 0.04;

pub(super) fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let soles = soles(subject)?;
    let floor_step = subject.floor_velocity_mps * subject.rate.seconds_at(1);
    let (edge, window) = (subject.frames_in(EDGE_S), subject.frames_in(WINDOW_S));
    let mut before: Option<[[DVec3; 2]; 2]> = None;
    // Each foot's steps since it came to bear weight.
    let mut slides: [VecDeque<DVec3>; 2] = Default::default();
    Ok(Box::new(move |now, out| {
        let points = soles.map(|sole| sole.points(now.pose));
        let Some(earlier) = before.replace(points) else { return };
        // A foot that rolls or pivots keeps one point still, so the slower one counts.
        let steps = [0, 1].map(|foot| {
            let down = points[foot].into_iter().zip(earlier[foot]).filter(|(now, then)| {
                [now, then].iter().all(|point| point.y < DOWN_M * subject.size)
            });
            down.map(|(now, then)| horizontal(now - then) - floor_step)
                .min_by(|a, b| a.length().total_cmp(&b.length()))
        });
        for (side, slide) in Side::BOTH.into_iter().zip(&mut slides) {
            // A swinging foot may skim the floor, but only while the other stands stiller.
            let bears = |step: &DVec3| {
                steps[1 - side as usize].is_none_or(|other| step.length() < 2.0 * other.length())
                    || subject.is_in_contact(Limb::Leg, side, now.frame)
            };
            let swims = now.trails[0][0].y < 0.0;
            let Some(step) = steps[side as usize].filter(|step| bears(step) && !swims) else {
                slide.clear();
                continue;
            };
            slide.push_front(step);
            slide.truncate(window + 2 * edge);
            if slide.len() > 2 * edge {
                let (slid_m, [newest, oldest]) = extent(&slide.make_contiguous()[edge..], edge);
                let frames = [now.ago(edge + oldest), now.ago(edge + newest)];
                out.record(side.of(Role::LeftFoot), frames, slid_m);
            }
        }
    }))
}

/// The net length of `steps` without the last `edge`, and the indices between which most of it lies.
fn extent(steps: &[DVec3], edge: usize) -> (f64, [usize; 2]) {
    let steps = &steps[..steps.len() - edge];
    let total: DVec3 = steps.iter().sum();
    let reaching = |share: f64| {
        let mut sum = DVec3::ZERO;
        let reaches = |step: &DVec3| {
            sum += *step;
            sum.dot(total) >= share * total.length_squared()
        };
        steps.iter().position(reaches).unwrap_or(0)
    };
    (total.length(), [reaching(0.05), reaching(0.95)])
}
