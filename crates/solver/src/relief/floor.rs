//! How far the feet and the body must rise to stay out of the floor.

use stillpoint_motion::{Body, Role, Side, math::percentile};

use super::{Relief, Stage};

/// How far an adult's sole may press into the floor, since a sole is only known so well.
const CUSHION_M: f64 = 0.012;
/// A body that must rise farther than this goes through the floor on purpose.
const MOST_LIFT_M: f64 = 0.13;
/// An adult's sole that is higher than this bears no weight.
const LIFTED_M: f64 = 0.05;
/// The knees alone take up this much of a sunken stance.
const KNEES_M: f64 = 0.03;
/// The joints that a body kneels, sits or lies on, and the least flesh that an adult has under each.
const FLESH_M: [(Role, f64); 9] = [
    (Role::Hips, 0.05),
    (Role::Spine, 0.05),
    (Role::Chest, 0.05),
    (Role::UpperChest, 0.05),
    (Role::Head, 0.04),
    (Role::LeftLowerLeg, 0.025),
    (Role::RightLowerLeg, 0.025),
    (Role::LeftUpperArm, 0.02),
    (Role::RightUpperArm, 0.02),
];

/// None for a take that is meant to be under the floor, as a swim is.
pub(super) fn lifts(stage: &mut Stage, body: &Body) -> Option<Vec<Relief>> {
    let (size, samples, soles) =
        (body.size(), stage.samples, Side::BOTH.map(|side| body.sole(side)));
    let mut needs: [Vec<f64>; 3] = Default::default();
    for sample in samples.all() {
        let (is_sound, pose) = (stage.show(sample), &stage.ghost);
        let joints = FLESH_M.iter().filter_map(|&(role, flesh_m)| {
            Some(flesh_m * size - pose.position(body.roles().get(role)?).y)
        });
        let [left, right] = soles
            .map(|sole| sole.map_or([1.0; 2], |sole| sole.points(pose).map(|point| point.y)))
            .map(|[heel, ball]| -heel.min(ball) - CUSHION_M * size);
        // Where all that a body stands on is sunk, the body is too low, and its knees need not fold for that.
        let (deepest_m, other_m) = (left.max(right), left.min(right));
        let stance_m = deepest_m.min(other_m.max(-other_m - LIFTED_M * size)) - KNEES_M * size;
        for (own, need_m) in needs.iter_mut().zip([joints.fold(stance_m, f64::max), left, right]) {
            own.push(if is_sound { need_m.max(0.0) } else { 0.0 });
        }
    }
    let is_afloat = needs
        .iter()
        .any(|own| percentile(own.iter().copied(), 0.6) > 1.5 * MOST_LIFT_M * body.bulk());
    let [hips_m, left_m, right_m] = needs;
    // The whole body must not be seen to hop.
    let hips_m = Vec::from_iter(hips_m.iter().map(|own| own.min(MOST_LIFT_M * body.bulk())));
    let hips_m = samples.gentle_envelope(&hips_m, 3);
    let [left_m, right_m] = [left_m, right_m].map(|own| samples.envelope(&own, 2));
    let relief = |sample: usize| Relief {
        hips_m: hips_m[sample],
        feet_m: [left_m[sample], right_m[sample]],
        ..Relief::default()
    };
    (!is_afloat).then(|| samples.all().map(relief).collect())
}
