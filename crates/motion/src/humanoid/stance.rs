//! What a take's feet say about the ground. All poses here have Y up.

use glam::DVec3;

use super::{Limb, Role, Roles, Side};
use crate::{Pose, math::percentile};

/// Thigh plus shin of an adult, against which other bodies are scaled.
pub(crate) const ADULT_LEG_M: f64 = 0.85;
/// A flat foot's pitch varies by this much, in radians.
const FLAT_WITHIN: f64 = 0.05;
/// So many poses of a survey span at least a quarter of a second.
const NEAR_POSES: usize = 8;
/// Ground that is stood on for many more is a lower level, and no dip.
const DIP_POSES: usize = 5 * NEAR_POSES;

/// The height of the ankle, or of the ball of the foot where that is lower.
pub(crate) fn foot_height(roles: &Roles, side: Side, pose: &Pose) -> f64 {
    let ankle = roles.limb_end(Limb::Leg, side, pose).y;
    ball(roles, side, pose).map_or(ankle, |ball| ball.y.min(ankle))
}

/// The toe joint, or the farthest node below the foot where there is none.
pub(crate) fn ball(roles: &Roles, side: Side, pose: &Pose) -> Option<DVec3> {
    if let Some(toes) = roles.get(side.of(Role::LeftToes)) {
        return Some(pose.position(toes));
    }
    let foot = roles.get(side.of(Role::LeftFoot))?;
    let reach = |point: &DVec3| point.distance(pose.position(foot));
    let tips = pose.skeleton().children(foot).iter().map(|&tip| pose.position(tip));
    tips.max_by(|a, b| reach(a).total_cmp(&reach(b))).filter(|tip| reach(tip) > 0.0)
}

/// Whether the body is borne by a shin, and does not lie or kneel.
pub(crate) fn is_on_feet(roles: &Roles, pose: &Pose) -> bool {
    let bears = |side| {
        let shin = roles.bones(Limb::Leg, side, pose)[1];
        let hips = roles.midpoint(Role::LeftUpperLeg, pose).y;
        shin.y < -0.4 * shin.length() && hips - foot_height(roles, side, pose) > 0.6 * shin.length()
    };
    Side::BOTH.into_iter().any(bears)
}

/// The usual height of the lower foot while on the lowest ground of the take.
pub(crate) fn ground_level(roles: &Roles, survey: &[Pose]) -> f64 {
    let lower_foot =
        |pose| foot_height(roles, Side::Left, pose).min(foot_height(roles, Side::Right, pose));
    // A low percentile passes over glitches, and the band above it over jumps and ladders.
    let band = 0.04 * survey.first().map_or(0.0, |pose| roles.leg_length(pose));
    let heights = without_dips(&Vec::from_iter(survey.iter().map(lower_foot)), band);
    let heights = || heights.iter().copied();
    let (lowest, usual) = (percentile(heights(), 0.05), percentile(heights(), 0.25));
    // An inertial suit drifts: a long take that is seldom at its lowest stands a little above that.
    let seldom_lowest = survey.len() >= 90 && percentile(heights(), 0.15) > lowest + band;
    let base = if seldom_lowest && usual < lowest + 5.0 * band { usual } else { lowest };
    percentile(heights().filter(|&height| height <= base + band), 0.5)
}

/// `heights`, less those that are a `band` or a few under a level that is held both before and after.
///
/// Ground that the feet come down to again and again is the floor, so only a single dip is left out.
fn without_dips(heights: &[f64], band: f64) -> Vec<f64> {
    // A jump is no level, since it is not held for so long.
    let held = |part: &[f64]| {
        let lows =
            part.windows(2 * NEAR_POSES).map(|own| own.iter().copied().fold(f64::MAX, f64::min));
        lows.fold(f64::MIN, f64::max)
    };
    let is_kept = |&at: &usize| {
        let [from, to] = [at.saturating_sub(DIP_POSES), heights.len().min(at + DIP_POSES)];
        let [before, after] = [from..at, at..to].map(|side| held(&heights[side]));
        // On uneven ground, the feet go on to another level.
        (before - after).abs() > band || !(band..5.0 * band).contains(&(before - heights[at]))
    };
    let (kept, dipped): (Vec<_>, Vec<_>) = (0..heights.len()).partition(is_kept);
    match dipped[..] {
        [first, .., last] if last - first > DIP_POSES => heights.to_vec(),
        _ => kept.into_iter().map(|at| heights[at]).collect(),
    }
}

/// The poses in which the foot is likely flat.
pub(super) fn flat_foot_poses<'a>(roles: &Roles, side: Side, survey: &'a [Pose]) -> Vec<&'a Pose> {
    held_flat(roles, side, survey).unwrap_or_else(|| lowest(roles, side, survey))
}

/// Those in which heel and ball together are lowest.
fn lowest<'a>(roles: &Roles, side: Side, survey: &'a [Pose]) -> Vec<&'a Pose> {
    let height = |pose: &Pose| {
        let ankle = roles.limb_end(Limb::Leg, side, pose);
        ankle.y + ball(roles, side, pose).unwrap_or(ankle).y
    };
    let ceiling = percentile(survey.iter().map(height), 0.15);
    survey.iter().filter(|pose| height(pose) <= ceiling).collect()
}

/// Those at the least pitch that the foot dwells at while it bears the body. None where it hardly does.
///
/// Heights are compared only among neighbouring poses, so a take that drifts or dips has the same soles as a level one.
fn held_flat<'a>(roles: &Roles, side: Side, survey: &'a [Pose]) -> Option<Vec<&'a Pose>> {
    let heights = |pose| Side::BOTH.map(|side| foot_height(roles, side, pose));
    let heights = Vec::from_iter(survey.iter().map(heights));
    let pitch_if_bearing = |(at, pose): (usize, &'a Pose)| {
        let near = &heights[at.saturating_sub(NEAR_POSES)..heights.len().min(at + NEAR_POSES + 1)];
        let ground = near.as_flattened().iter().copied().fold(f64::MAX, f64::min);
        let is_down = heights[at][side as usize] < ground + 0.05 * roles.leg_length(pose);
        let shin = roles.bones(Limb::Leg, side, pose)[1];
        let to_ball = ball(roles, side, pose)? - roles.limb_end(Limb::Leg, side, pose);
        let pitch = -libm::asin(to_ball.try_normalize()?.y);
        (is_down && shin.y < -0.75 * shin.length()).then_some((pitch, pose))
    };
    let bearing = Vec::from_iter(survey.iter().enumerate().filter_map(pitch_if_bearing));
    let like =
        |pitch: f64| bearing.iter().filter(move |(own, _)| (own - pitch).abs() < FLAT_WITHIN);
    let counts = Vec::from_iter(bearing.iter().map(|&(pitch, _)| (pitch, like(pitch).count())));
    let most = counts.iter().map(|&(_, count)| count).max().filter(|&most| most >= 4)?;
    // A dancer may stand on tiptoe for longer than flat, but nobody stands on a heel.
    let dwelt = || counts.iter().filter(|(_, count)| 2 * count >= most);
    let least = dwelt().map(|&(pitch, _)| pitch).fold(f64::MAX, f64::min);
    let flattest = || {
        bearing
            .iter()
            .filter(|(pitch, _)| (pitch - least - 0.5 * FLAT_WITHIN).abs() < 2.0 * FLAT_WITHIN)
    };
    Some(flattest().map(|&(_, pose)| pose).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hollow_between_two_levels_is_no_dip() {
        let heights = [&[0.08; 30][..], &[0.0; 20], &[0.15; 30]].concat();
        assert_eq!(without_dips(&heights, 0.034), heights);
    }

    #[test]
    fn a_floor_that_is_stepped_down_to_again_is_no_dip() {
        let lowest_of = |visits: usize| {
            let on_box = [0.15; 30];
            let heights =
                [&on_box[..], &[&[0.0; 20][..], &on_box].concat().repeat(visits)].concat();
            without_dips(&heights, 0.034).into_iter().fold(f64::MAX, f64::min)
        };
        assert_eq!([1, 2, 5].map(lowest_of), [0.15, 0.0, 0.0]);
    }
}
