//! How a file's own coordinates map to metres with Y up and the floor at 0, and guesses at that.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Body, Clip, Limb, Model, Pose, Role, Roles, Side, Transform,
    humanoid::stance::{self, ADULT_LEG_M},
    math::{Turn, nearest_axis, percentile},
};

/// Metres, centimetres, inches, the CMU database's inch / 0.45, millimetres, decimetres and feet.
/// Blender takes a BVH's unit for a metre, and so its FBX has the second to fourth 100 times too large.
const KNOWN_UNITS_M: [f64; 10] =
    [1.0, 0.01, 0.0254, 0.0254 / 0.45, 0.001, 0.1, 0.3048, 0.0001, 0.000254, 0.0254 / 45.0];

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UpAxis {
    X,
    Y,
    Z,
    #[serde(rename = "-x")]
    NegativeX,
    #[serde(rename = "-y")]
    NegativeY,
    #[serde(rename = "-z")]
    NegativeZ,
}

impl UpAxis {
    const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    fn to_y(self) -> DQuat {
        match self {
            Self::X => DQuat::about_z(FRAC_PI_2),
            Self::Y => DQuat::IDENTITY,
            Self::Z => DQuat::about_x(-FRAC_PI_2),
            Self::NegativeX => DQuat::about_z(-FRAC_PI_2),
            Self::NegativeY => DQuat::about_x(PI),
            Self::NegativeZ => DQuat::about_x(FRAC_PI_2),
        }
    }

    fn nearest(direction: DVec3) -> Self {
        let fits = |axis: &Self| (axis.to_y() * nearest_axis(direction)).y > 0.5;
        Self::ALL.into_iter().find(fits).unwrap_or(Self::Y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub metres_per_unit: f64,
    pub up: UpAxis,
    /// The floor's height in the file, after conversion to metres.
    pub floor_m: f64,
}

impl Space {
    /// Already in metres with Y up and the floor at 0.
    pub const WORLD: Self = Self { metres_per_unit: 1.0, up: UpAxis::Y, floor_m: 0.0 };

    pub fn world_from_model(self) -> Transform {
        Transform {
            translation: DVec3::new(0.0, 0.0 - self.floor_m, 0.0),
            rotation: self.up.to_y(),
            scale: DVec3::splat(self.metres_per_unit),
        }
    }

    /// From the length of a humanoid's legs, or from the size of anything else.
    pub fn guess_unit(model: &Model, clip: &Clip, roles: &Roles) -> f64 {
        let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
        if !model.has_mesh() {
            clip.sample(clip.start_s() + clip.duration_s() / 2.0, &mut pose);
        }
        if roles.first_missing().is_some() {
            return unit_of_non_humanoid(model, &pose);
        }
        let leg = roles.leg_length(&pose);
        // Stylised characters range widely, so a declared unit is doubted only when it is absurd.
        let declared_m = model.declared.as_ref().map(|declared| declared.metres_per_unit);
        if declared_m.is_some_and(|unit_m| (0.05..5.0).contains(&(leg * unit_m)))
            || !leg.is_normal()
        {
            return declared_m.unwrap_or(1.0);
        }
        // A child or a giant in metres or centimetres is likelier than an adult in an odd unit.
        let plain = [(1.0, 0.3..1.9), (0.01, 39.5..190.0)]
            .into_iter()
            .find(|(_, legs)| legs.contains(&leg));
        if let Some((unit_m, _)) = plain {
            return unit_m;
        }
        let misfit = |unit: &f64| libm::log(leg * unit / ADULT_LEG_M).abs();
        let best = KNOWN_UNITS_M.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        best.filter(|unit| misfit(unit) < 0.35).unwrap_or(ADULT_LEG_M / leg)
    }

    /// Whether the unit is one that files are written in, and not only a fit to an adult's legs.
    pub fn has_known_unit(self) -> bool {
        KNOWN_UNITS_M.iter().any(|unit_m| (self.metres_per_unit / unit_m - 1.0).abs() < 0.01)
    }

    /// What the file declares, or Y, unless a humanoid clearly stands along another axis.
    pub fn guess_up(model: &Model, clip: &Clip, roles: &Roles) -> UpAxis {
        let declared = model.declared.as_ref().map(|declared| declared.up);
        if roles.first_missing().is_some() {
            return declared.unwrap_or(UpAxis::Y);
        }
        let rest = Pose::rest(&model.skeleton, Transform::IDENTITY);
        let rest_up = roles.is_standing_pose(&rest).then(|| UpAxis::nearest(roles.trunk(&rest)));
        if let Some(up) = declared.filter(|&up| rest_up == Some(up) && !model.is_bare_positions()) {
            return up;
        }
        let survey = clip.survey(&rest);
        let trunks = survey.iter().map(|pose| roles.trunk(pose).normalize_or_zero());
        let mean = trunks.sum::<DVec3>() / survey.len() as f64;
        let (axis, leg) = (nearest_axis(mean), roles.leg_length(&survey[0]));
        // A camera's Y points down, and pose estimators write positions in its axes.
        if axis == DVec3::NEG_Y && model.is_bare_positions() && mean.dot(axis) > 0.9 {
            return UpAxis::NegativeY;
        }
        if mean.dot(axis) < 0.7 || axis == DVec3::NEG_Y {
            return rest_up.or(declared).unwrap_or(UpAxis::Y);
        }
        // A trunk along another axis may only be lying or crawling. Then the feet are not at
        // that axis's zero, or not below the hips along it.
        let lowest_ankle = |pose: &Pose| {
            let [left, right] =
                Side::BOTH.map(|side| roles.limb_end(Limb::Leg, side, pose).dot(axis));
            left.min(right)
        };
        let ankles = |share| percentile(survey.iter().map(lowest_ankle), share);
        let on_ground = ankles(0.1).abs() < 0.25 * leg && ankles(0.6) - ankles(0.1) < 0.25 * leg;
        let low_hips =
            |pose: &Pose| (0.0..0.7 * leg).contains(&roles.midpoint(Role::LeftUpperLeg, pose).y);
        let lying = survey.iter().filter(|pose| low_hips(pose)).count() * 2 > survey.len();
        match rest_up {
            Some(UpAxis::Y) if !on_ground && (lying || ankles(0.6) - ankles(0.1) > 0.25 * leg) => {
                UpAxis::Y
            }
            _ => UpAxis::nearest(axis),
        }
    }

    /// Where the feet stand. The file's own zero is believed wherever it is plausible.
    pub fn guess_floor(self, model: &Model, clip: &Clip, body: Option<&Body>) -> f64 {
        let rest = Pose::rest(&model.skeleton, Self { floor_m: 0.0, ..self }.world_from_model());
        let survey = clip.survey(&rest);
        let Some(body) = body else { return floor_of_non_humanoid(model, &rest, &survey) };
        let (roles, size) = (body.roles(), body.size());
        let thickness = stance::ground_level(roles, std::slice::from_ref(body.t_pose()));
        let soles = |poses: &[Pose]| stance::ground_level(roles, poses) - thickness;
        let (in_take, at_rest) = (soles(&survey), soles(std::slice::from_ref(&rest)));
        // Someone who lies down or stands on their hands is not on their feet.
        let lowest_joint = |pose: &Pose| {
            roles.iter().map(|(_, node)| pose.position(node).y).fold(f64::MAX, f64::min)
        };
        let body_level = percentile(survey.iter().map(lowest_joint), 0.5);
        let in_take = match body_level < in_take {
            true if (0.0..0.2 * size).contains(&body_level) => 0.0,
            true => body_level - 0.05 * size,
            false => in_take,
        };
        // A character that rests on zero keeps that floor through jumps, swims and falls.
        let rests_on_zero = match model.is_bare_positions() {
            // Zero is HumanML3D's floor, and a model that floats or sinks a little must be seen to.
            true => in_take.abs() < 0.3 * size,
            false => model.declared.is_some() && at_rest.abs() < 0.1 * size,
        };
        if rests_on_zero || in_take.abs() < 0.01 * size { 0.0 } else { round_to_mm(in_take) }
    }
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

fn unit_of_non_humanoid(model: &Model, pose: &Pose) -> f64 {
    let (low, high) = model.bounds(pose);
    let skinned = model.parts.iter().any(|part| part.skin.is_some());
    let unit_m = model.declared.as_ref().map_or(1.0, |declared| declared.metres_per_unit);
    match (high - low).max_element() * unit_m {
        _ if model.declared.is_some() && !skinned => unit_m,
        size if size > 1000.0 => 0.001 * unit_m,
        size if size > 20.0 => 0.01 * unit_m,
        _ => unit_m,
    }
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
