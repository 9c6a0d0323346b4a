//! What a take's feet say about the ground. All poses here have Y up.

use glam::DVec3;

use super::{Limb, Role, Roles, Side};
use crate::{Pose, math::percentile};

/// Thigh plus shin of an adult, against which other bodies are scaled.
pub(crate) const ADULT_LEG_M: f64 = 0.85;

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
    let heights = || survey.iter().map(lower_foot);
    // A low percentile passes over glitches, and the band above it over jumps and ladders.
    let band = 0.04 * survey.first().map_or(0.0, |pose| roles.leg_length(pose));
    let (lowest, usual) = (percentile(heights(), 0.05), percentile(heights(), 0.25));
    // An inertial suit drifts: a long take that is seldom at its lowest stands a little above that.
    let seldom_lowest = survey.len() >= 90 && percentile(heights(), 0.15) > lowest + band;
    let base = if seldom_lowest && usual < lowest + 5.0 * band { usual } else { lowest };
    percentile(heights().filter(|&height| height <= base + band), 0.5)
}

/// The poses in which heel and ball together are lowest, so that the foot is likely flat.
pub(super) fn flat_foot_poses<'a>(roles: &Roles, side: Side, survey: &'a [Pose]) -> Vec<&'a Pose> {
    let height = |pose: &Pose| {
        let ankle = roles.limb_end(Limb::Leg, side, pose);
        ankle.y + ball(roles, side, pose).unwrap_or(ankle).y
    };
    let ceiling = percentile(survey.iter().map(height), 0.15);
    survey.iter().filter(|pose| height(pose) <= ceiling).collect()
}
