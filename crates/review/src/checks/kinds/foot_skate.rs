//! How far a foot slides while it bears weight.

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_motion::{
    Limb, Role, Side,
    math::{horizontal, smoothstep},
};

use super::{About, Built, Definition, Subject, Traits, Unit};
use crate::checks::floor::soles;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "foot-skate",
        unit: Unit::Metres,
        limit: 0.06,
        meaning: "How far a foot that bears weight may slide in half a second, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("slides {amount} while it bears weight"),
    note_words: "skat slid slip drag glid",
    traits: Traits { needs_motion: true, ..Traits::USUAL },
};

const WINDOW_S: f64 = 0.5;
/// A foot is still landing, or already leaving, for this long at each end of its time down.
const EDGE_S: f64 = 0.04;
/// By this long after a step, a landing foot has shown how low it will come.
const SETTLING_S: f64 = 0.2;
/// Heel or ball is down when it is lower than this, on an adult.
const DOWN_M: f64 = 0.055;
/// A step counts less and less between these heights above the lowest that the foot comes.
const SKIM_M: [f64; 2] = [0.008, 0.025];

/// One frame's move of the slowest point of a foot that is down.
#[derive(Clone, Copy)]
struct Step {
    over_floor: DVec3,
    /// For an adult.
    height_m: f64,
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let soles = soles(subject)?;
    let [edge, settling, window] =
        [EDGE_S, SETTLING_S, WINDOW_S].map(|span_s| subject.frames_in(span_s));
    let mut before: Option<[[DVec3; 2]; 2]> = None;
    // Each foot's steps since it came to bear weight, the newest first.
    let mut slides: [VecDeque<Step>; 2] = Default::default();
    Ok(Box::new(move |now, out| {
        let points = soles.map(|sole| sole.points(now.pose));
        let Some(earlier) = before.replace(points) else { return };
        let floor_step = subject.floor_velocity_mps(now.frame) * subject.rate.seconds_at(1);
        // A foot that rolls or pivots keeps one point still, so the slower one counts.
        let steps = [0, 1].map(|foot| {
            let height_m = points[foot][0].y.min(points[foot][1].y).max(0.0) / subject.size;
            let down = points[foot]
                .into_iter()
                .zip(earlier[foot])
                .filter(|(now, then)| now.y.max(then.y) < DOWN_M * subject.size);
            down.map(|(now, then)| Step {
                over_floor: horizontal(now - then) - floor_step,
                height_m,
            })
            .min_by(|a, b| a.over_floor.length().total_cmp(&b.over_floor.length()))
        });
        let swims = now.trails[0][0].y < 0.0;
        for (side, slide) in Side::BOTH.into_iter().zip(&mut slides) {
            // A swinging foot may skim the floor, but only while the other stands stiller.
            let bears = |step: &Step| {
                steps[1 - side as usize]
                    .is_none_or(|other| step.over_floor.length() < 2.0 * other.over_floor.length())
                    || subject.is_in_contact(Limb::Leg, side, now.frame)
            };
            let step = steps[side as usize].filter(|step| bears(step) && !swims);
            step.into_iter().for_each(|step| slide.push_front(step));
            slide.truncate(settling + window + edge);
            let is_over = step.is_none() || now.frame == subject.last_frame;
            let newest = if is_over { edge } else { settling };
            let oldest = slide.len().saturating_sub(edge).min(newest + window);
            if newest < oldest {
                let (slid_m, ages) = extent(slide.make_contiguous(), newest..oldest);
                let frames = ages.map(|age| now.ago(age + usize::from(step.is_none())));
                out.record(side.of(Role::LeftFoot), frames, slid_m);
            }
            if step.is_none() {
                slide.clear();
            }
        }
    }))
}

/// The net slide over the `counted` ones of `steps`, and the ages between which most of it lies.
fn extent(steps: &[Step], counted: std::ops::Range<usize>) -> (f64, [usize; 2]) {
    let lowest_m = steps.iter().map(|step| step.height_m).fold(f64::MAX, f64::min);
    let slides = || {
        let skim = |step: &Step| {
            smoothstep((step.height_m - lowest_m - SKIM_M[0]) / (SKIM_M[1] - SKIM_M[0]))
        };
        steps[counted.clone()].iter().map(move |step| step.over_floor * (1.0 - skim(step)))
    };
    let total: DVec3 = slides().sum();
    let reaching = |share: f64| {
        let mut sum = DVec3::ZERO;
        let reaches = |slide: DVec3| {
            sum += slide;
            sum.dot(total) >= share * total.length_squared()
        };
        counted.start + slides().position(reaches).unwrap_or(0)
    };
    (total.length(), [reaching(0.95), reaching(0.05)])
}
