//! Guesses the height of a file's floor.

use std::slice;

use super::{Guess, Space};
use crate::{
    Body, Clip, Model, Pose,
    humanoid::{reference, stance},
    math::percentile,
};

/// An adult's lowest joint is this far above what they lie on.
const LYING_JOINT_M: f64 = 0.05;

impl Guess<f64> {
    /// In metres. The floor of `space` is not looked at.
    pub fn of_floor(space: Space, model: &Model, clip: &Clip, body: Option<&Body>) -> Self {
        let rest = Pose::rest(&model.skeleton, Space { floor_m: 0.0, ..space }.world_from_model());
        let survey = clip.survey(&rest);
        let Some(body) = body else {
            return Self::sure(floor_of_non_humanoid(model, &rest, &survey));
        };
        let (roles, size) = (body.roles(), body.size());
        let thickness = stance::ground_level(roles, slice::from_ref(body.t_pose()));
        let soles = |poses: &[Pose]| stance::ground_level(roles, poses) - thickness;
        let lowest_joint = |pose: &Pose| {
            roles.iter().map(|(_, node)| pose.position(node).y).fold(f64::MAX, f64::min)
        };
        let body_level = percentile(survey.iter().map(lowest_joint), 0.5);
        // Someone who lies, kneels or stands on their hands is not on their feet.
        let standing =
            Vec::from_iter(survey.iter().filter(|pose| stance::is_on_feet(roles, pose)).cloned());
        let is_seen_standing =
            10 * standing.len() >= survey.len() && soles(&standing) < body_level + 0.1 * size;
        let in_take =
            if is_seen_standing { soles(&standing) } else { body_level - LYING_JOINT_M * size };

        let rests_on_zero = |height_m: f64| height_m.abs() < 0.1 * size;
        let off_zero = |least_m: f64| in_take.abs() > least_m * size;
        let kept = || {
            let stands_elsewhere = is_seen_standing && off_zero(0.3) && is_planted(body, &standing);
            Self { value: 0.0, rival: stands_elsewhere.then(|| round_to_mm(in_take)) }
        };
        match &model.declared {
            // Zero is HumanML3D's floor, and a model that floats or sinks a little must be seen to.
            Some(_) if model.is_of_arrays() => {
                if model.array_source().is_none_or(|own| own.stands_on_zero) && !off_zero(0.3) {
                    return Self::sure(0.0);
                }
            }
            // A character that rests on zero keeps that floor through jumps, swims and falls.
            Some(_) if model.has_mesh() && rests_on_zero(model.bounds(&rest).0.y) => {
                return kept();
            }
            Some(_) if reference::is_rest_sound(model, roles, &rest) => {
                if rests_on_zero(soles(slice::from_ref(&rest))) {
                    return kept();
                }
            }
            // A game's clip is made on zero, and may sink into it. A capture in the same format may be made on anything.
            Some(_) if rests_on_zero(in_take) => {
                return Self {
                    value: 0.0,
                    rival: (is_seen_standing && off_zero(0.015)).then(|| round_to_mm(in_take)),
                };
            }
            // It may also climb, or start on zero and go down.
            Some(_) if in_take > 0.0 || rests_on_zero(soles(slice::from_ref(&rest))) => {
                let is_elsewhere = is_seen_standing && is_planted(body, &standing);
                return Self { value: 0.0, rival: is_elsewhere.then(|| round_to_mm(in_take)) };
            }
            Some(_) => return Self { value: round_to_mm(in_take), rival: Some(0.0) },
            None => {}
        }
        let is_near_zero = match is_seen_standing {
            true => !off_zero(0.01),
            false => (-0.02 * size..0.2 * size).contains(&body_level),
        };
        match is_near_zero {
            true => Self::sure(0.0),
            false => {
                Self { value: round_to_mm(in_take), rival: (!is_seen_standing).then_some(0.0) }
            }
        }
    }
}

/// Whether the lower foot keeps to one height, as it does on ground and not in the air.
fn is_planted(body: &Body, standing: &[Pose]) -> bool {
    let heights =
        || standing.iter().map(|pose| stance::ground_level(body.roles(), slice::from_ref(pose)));
    !standing.is_empty()
        && percentile(heights(), 0.6) - percentile(heights(), 0.1) < 0.01 * body.size()
}

/// The floor below a bare skeleton whose lowest foot joint stands at `level_m`.
pub(crate) fn floor_under(level_m: f64, ankle_drop_m: f64, size: f64) -> f64 {
    // An adult's ankle is about 7 cm up, and the toe joint at least 1.5 cm.
    let usual_m = (0.07 * size - ankle_drop_m).max(0.015 * size);
    if (0.0..usual_m + 0.03 * size).contains(&level_m) { 0.0 } else { level_m - usual_m }
}

fn round_to_mm(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0
}

/// Zero, unless that would bury the model.
fn floor_of_non_humanoid(model: &Model, rest: &Pose, survey: &[Pose]) -> f64 {
    let (low, high) = model.bounds(rest);
    let lowest = match model.has_mesh() {
        true => low.y,
        false => percentile(survey.iter().map(|pose| model.bounds(pose).0.y), 0.05),
    };
    if lowest < -0.02 * (high - low).max_element() { round_to_mm(lowest) } else { 0.0 }
}
