//! Guesses the length of a file's unit.

use super::Guess;
use crate::{Clip, Model, Pose, Roles, Transform, humanoid::stance::ADULT_LEG_M};

/// Metres, centimetres, inches, the CMU database's inch / 0.45, millimetres, decimetres and feet.
/// Blender takes a BVH's unit for a metre, and so its FBX has the second to fourth 100 times too large.
const KNOWN_UNITS_M: [f64; 10] =
    [1.0, 0.01, 0.0254, 0.0254 / 0.45, 0.001, 0.1, 0.3048, 0.0001, 0.000254, 0.0254 / 45.0];

pub(super) fn is_known(unit_m: f64) -> bool {
    KNOWN_UNITS_M.iter().any(|known_m| (unit_m / known_m - 1.0).abs() < 0.01)
}

impl Guess<f64> {
    /// In metres.
    pub fn of_unit(model: &Model, clip: &Clip, roles: &Roles) -> Self {
        let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
        if !model.has_mesh() {
            clip.sample(clip.start_s() + clip.duration_s() / 2.0, &mut pose);
        }
        let declared_m = model.declared.as_ref().map(|declared| declared.metres_per_unit);
        // An array of positions declares its unit only by custom.
        let against_file = |value| Self {
            value,
            rival: declared_m.filter(|&own| own != value && !model.is_of_arrays()),
        };
        if roles.first_missing().is_some() {
            return against_file(unit_of_non_humanoid(model, &pose));
        }
        let leg = roles.leg_length(&pose);
        // Stylised characters range widely, so a declared unit is doubted only when it is absurd.
        if declared_m.is_some_and(|unit_m| (0.05..5.0).contains(&(leg * unit_m)))
            || !leg.is_normal()
        {
            return Self::sure(declared_m.unwrap_or(1.0));
        }
        let misfit = |unit: &f64| libm::log(leg * unit / ADULT_LEG_M).abs();
        let best = KNOWN_UNITS_M.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let adult = best.filter(|unit| misfit(unit) < 0.35);
        // A child or a giant in metres or centimetres is likelier than an adult in an odd unit.
        let plain = [(1.0, 0.3..1.9), (0.01, 39.5..190.0)]
            .into_iter()
            .find(|(_, legs)| legs.contains(&leg));
        let guess =
            against_file(plain.map(|(unit_m, _)| unit_m).or(adult).unwrap_or(ADULT_LEG_M / leg));
        Self { rival: guess.rival.or(adult.filter(|&unit_m| unit_m != guess.value)), ..guess }
    }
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
