use glam::DVec3;
use stillpoint_motion::{Body, Limb, Pose, Side, math::arc};

use crate::CannotBind;

/// Past this share of its length a limb is nearly straight, and a little more reach swings the
/// middle joint a long way.
const SOFT_REACH: f64 = 0.99;

/// An arm or a leg.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TwoBones {
    pub(crate) upper: usize,
    pub(crate) lower: usize,
    pub(crate) end: usize,
    /// Where the middle joint goes when a straight limb bends, along the upper joint's axes.
    bends_toward: DVec3,
}

impl TwoBones {
    pub(crate) fn bind(body: Option<&Body>, limb: Limb, side: Side) -> Result<Self, CannotBind> {
        let body = body.ok_or_else(|| CannotBind("the rig is no humanoid".into()))?;
        let roles = limb.roles(side);
        let node = |role| {
            body.roles().get(role).ok_or_else(|| CannotBind(format!("the rig has no {role}")))
        };
        let [upper, lower, end] = [node(roles[0])?, node(roles[1])?, node(roles[2])?];
        for (child, parent, index) in [(lower, upper, 1), (end, lower, 2)] {
            if !body.t_pose().skeleton().is_within(child, parent) {
                return Err(CannotBind(format!(
                    "{} is not parented to {}",
                    roles[index],
                    roles[index - 1]
                )));
            }
        }
        let toward = if limb == Limb::Leg { DVec3::Z } else { DVec3::NEG_Z };
        Ok(Self { upper, lower, end, bends_toward: body.joint_from_body(roles[0]) * toward })
    }

    fn joints(&self, pose: &Pose) -> [DVec3; 3] {
        [self.upper, self.lower, self.end].map(|node| pose.position(node))
    }

    /// How far the limb reaches exactly: never less than `pose` already has it.
    pub(crate) fn firm_reach(&self, pose: &Pose) -> f64 {
        let [root, middle, end] = self.joints(pose);
        (SOFT_REACH * (root.distance(middle) + middle.distance(end))).max(root.distance(end))
    }

    /// Puts the end joint at `target`, or as near as it reaches, and keeps that joint's rotation.
    pub(crate) fn reach(&self, pose: &mut Pose, target: DVec3) {
        let [root, middle, end] = self.joints(pose);
        let (upper_m, lower_m) = (root.distance(middle), middle.distance(end));
        let (Some(old_line), Some(line)) =
            ((end - root).try_normalize(), (target - root).try_normalize())
        else {
            return;
        };
        let distance = soften(root.distance(target), self.firm_reach(pose), upper_m + lower_m)
            .max((upper_m - lower_m).abs());
        let along =
            (distance * distance + upper_m * upper_m - lower_m * lower_m) / (2.0 * distance);
        let out = (upper_m * upper_m - along * along).max(0.0).sqrt();

        // A nearly straight limb has no bend plane to speak of, so added bend follows the joint's own.
        let old_out = (middle - root).reject_from_normalized(old_line);
        let natural =
            (pose.rotation(self.upper) * self.bends_toward).reject_from_normalized(old_line);
        let outward = old_out + natural.normalize_or_zero() * (out - old_out.length()).max(0.0);
        let swing = arc(old_line, line);
        let new_middle = root + line * along + swing * outward.normalize_or_zero() * out;
        let new_end = root + line * distance;

        let [upper, lower, kept] =
            [self.upper, self.lower, self.end].map(|node| pose.rotation(node));
        pose.set_rotation(
            self.upper,
            arc(swing * (middle - root), new_middle - root) * swing * upper,
        );
        pose.set_rotation(
            self.lower,
            arc(swing * (end - middle), new_end - new_middle) * swing * lower,
        );
        pose.set_rotation(self.end, kept);
    }
}

/// `wanted` up to `firm`, then closing on `full` without ever arriving, so that nothing snaps.
fn soften(wanted: f64, firm: f64, full: f64) -> f64 {
    let slack = full - firm;
    if wanted <= firm || slack <= 0.0 {
        return wanted.min(firm);
    }
    let excess = wanted - firm;
    firm + slack * excess / (slack + excess)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use stillpoint_motion::{Node, Skeleton, Transform};

    use super::*;

    const LEG: TwoBones = TwoBones { upper: 0, lower: 1, end: 2, bends_toward: DVec3::Z };

    fn straight_leg_reaching(target: DVec3) -> Pose {
        let node = |parent, y| Node::new(None, parent, Transform::from_translation(DVec3::Y * y));
        let skeleton =
            Skeleton::new(vec![node(None, 0.0), node(Some(0), -0.5), node(Some(1), -0.4)]);
        let mut pose = Pose::rest(&Arc::new(skeleton.unwrap()), Transform::IDENTITY);
        LEG.reach(&mut pose, target);
        pose
    }

    #[test]
    fn a_straight_leg_bends_forward_and_the_foot_stays_level() {
        let target = DVec3::new(0.1, -0.7, 0.0);
        let pose = straight_leg_reaching(target);
        assert!(pose.position(2).abs_diff_eq(target, 1e-12));
        assert!(pose.position(1).z > 0.2);
        assert!(pose.rotation(2).is_near_identity());
    }

    #[test]
    fn a_target_out_of_reach_does_not_stretch_the_leg() {
        let pose = straight_leg_reaching(DVec3::X * 5.0);
        assert!(pose.position(2).abs_diff_eq(DVec3::X * 0.9, 1e-7));
    }

    #[test]
    fn a_target_on_the_hip_gives_no_nan() {
        for target in [DVec3::ZERO, DVec3::NEG_Y * 1e-3, DVec3::Y] {
            assert!(straight_leg_reaching(target).positions().all(DVec3::is_finite));
        }
    }
}
