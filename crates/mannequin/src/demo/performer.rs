use std::f64::consts::TAU;

use glam::{DQuat, DVec3, EulerRot};
use stillpoint_motion::{
    Finger, Limb, Model, Pose, Role, Roles, Side, Transform,
    math::{arc, slerp},
};

use super::{
    feet::{CYCLE_S, cycles, foot_pose},
    route::Route,
};
use crate::skeleton::{Proportions, build};

/// Longer in the shin and foot and wider in the hip than the mannequin, so that retargeting slides.
pub(super) const PERFORMER: Proportions = Proportions {
    thigh: 0.43,
    shin: 0.48,
    ankle_height: 0.075,
    ankle_to_ball: 0.155,
    hip_width: 0.24,
    trunk: 0.5,
    shoulder_width: 0.4,
    upper_arm: 0.31,
    forearm: 0.28,
};

/// Turns a route into poses.
pub(super) struct Performer<'a> {
    pub(super) model: Model,
    roles: Roles,
    route: &'a Route,
}

/// Radians: to the left, forward, and toward the right side.
fn turn(yaw: f64, pitch: f64, roll: f64) -> DQuat {
    DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

impl<'a> Performer<'a> {
    pub(super) fn new(route: &'a Route) -> Self {
        let (model, roles) = build(&PERFORMER);
        Self { model, roles, route }
    }

    pub(super) fn pose_at(&self, time_s: f64) -> Pose {
        let mut pose = Pose::rest(&self.model.skeleton, Transform::IDENTITY);
        self.pose_trunk(&mut pose, time_s);
        for side in Side::BOTH {
            self.pose_leg(&mut pose, side, time_s);
            self.pose_arm(&mut pose, side, time_s);
        }
        pose
    }

    fn node(&self, role: Role) -> usize {
        self.roles.get(role).expect("the performer has every role that is posed")
    }

    fn bend(&self, pose: &mut Pose, role: Role, by: DQuat) {
        pose.set_rotation(self.node(role), pose.rotation(self.node(role)) * by);
    }

    /// Peaks `lag` cycles after that side's heel strike, and fades as the performer slows.
    fn gait_wave(&self, side: Side, time_s: f64, lag: f64) -> f64 {
        self.route.speed_mps(time_s) * libm::cos(TAU * (cycles(side, time_s) - lag))
    }

    fn pose_trunk(&self, pose: &mut Pose, time_s: f64) {
        let (heading, speed) = (self.route.heading(time_s), self.route.speed_mps(time_s));
        let wave = |lag| self.gait_wave(Side::Left, time_s, lag);
        let dip =
            speed * speed * (0.012 + 0.016 * libm::cos(2.0 * TAU * (time_s / CYCLE_S - 0.04)));
        let over_stance_foot = heading * DVec3::X * 0.022 * wave(0.3);
        let standing = pose.position(self.node(Role::Hips)) - DVec3::Y * (0.008 + dip);
        pose.set_position(
            self.node(Role::Hips),
            standing + self.route.position(time_s) + over_stance_foot,
        );

        let hips = heading * turn(-0.09 * wave(0.0), 0.03 * speed, 0.05 * wave(0.15));
        let breath = 0.01 * libm::sin(1.6 * time_s);
        let chest =
            self.route.heading(time_s + 0.12) * turn(0.07 * wave(0.02), 0.05 * speed + breath, 0.0);
        // The head leads into a turn.
        let head = self.route.heading(time_s + 0.4) * turn(0.0, 0.04, 0.0);
        for (role, rotation) in [
            (Role::Hips, hips),
            (Role::Spine, slerp(hips, chest, 0.35)),
            (Role::Chest, slerp(hips, chest, 0.7)),
            (Role::UpperChest, chest),
            (Role::Neck, slerp(chest, head, 0.5)),
            (Role::Head, head),
        ] {
            pose.set_rotation(self.node(role), rotation);
        }
    }

    fn pose_leg(&self, pose: &mut Pose, side: Side, time_s: f64) {
        let foot = foot_pose(self.route, side, time_s);
        let [thigh, shin, ankle] = Limb::Leg.roles(side).map(|role| self.node(role));
        let hip = pose.position(thigh);
        let line = (foot.ankle - hip).normalize();
        let reach = hip.distance(foot.ankle).min(0.999 * (PERFORMER.thigh + PERFORMER.shin));
        let along = (reach * reach + PERFORMER.thigh * PERFORMER.thigh
            - PERFORMER.shin * PERFORMER.shin)
            / (2.0 * reach);
        let hinge = (slerp(pose.rotation(thigh), foot.rotation, 0.6) * DVec3::X)
            .reject_from(line)
            .normalize();
        let knee = hip
            + line * along
            + line.cross(hinge) * (PERFORMER.thigh * PERFORMER.thigh - along * along).sqrt();
        let square = arc(self.route.heading(time_s) * DVec3::X, hinge) * self.route.heading(time_s);
        pose.set_rotation(thigh, arc(square * DVec3::NEG_Y, knee - hip) * square);
        pose.set_rotation(shin, arc(square * DVec3::NEG_Y, hip + line * reach - knee) * square);
        pose.set_rotation(ankle, foot.rotation);
        self.bend(pose, side.of(Role::LeftToes), DQuat::from_rotation_x(-foot.toe_bend));
    }

    fn pose_arm(&self, pose: &mut Pose, side: Side, time_s: f64) {
        let [upper, lower, hand] = Limb::Arm.roles(side);
        // Each joint trails the one above it, which is what makes a swing look loose.
        let back = |lag| self.gait_wave(side, time_s, lag);
        let down = |angle: f64| DQuat::from_rotation_z(-angle * side.sign());
        self.bend(pose, side.of(Role::LeftShoulder), down(0.08));
        self.bend(pose, upper, DQuat::from_rotation_x(0.06 + 0.27 * back(0.02)) * down(1.33));
        self.bend(pose, lower, DQuat::from_rotation_y(-side.sign() * (0.36 - 0.16 * back(0.1))));
        self.bend(pose, hand, DQuat::from_rotation_y(side.sign() * 0.08 * back(0.18)) * down(0.08));
        for finger in &Finger::ALL[1..] {
            for role in finger.roles(side) {
                self.bend(pose, role, down(0.2 + 0.05 * f64::from(*finger as u8)));
            }
        }
    }
}
