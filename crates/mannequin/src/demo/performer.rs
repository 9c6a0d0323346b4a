use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};
use stillpoint_motion::{
    Finger, Limb, Model, Pose, Role, Roles, Side, Transform,
    math::{Turn, arc, horizontal, slerp, smoothstep},
};

use super::{
    feet::{FootPose, cycles, foot_pose},
    routine::{self, ARMS, BOW, CROUCH, GAZE, LEAN, POLE_RADIUS_M, SHIFT, TWIST},
};
use crate::skeleton::{Proportions, build};

/// Longer in the limbs and wider than the mannequin, so that retargeting leaves real errors.
pub(super) const PERFORMER: Proportions = Proportions {
    thigh: 0.45,
    shin: 0.46,
    ankle_height: 0.075,
    ankle_to_ball: 0.155,
    hip_width: 0.235,
    trunk: 0.52,
    shoulder_width: 0.42,
    upper_arm: 0.33,
    forearm: 0.295,
};

/// From the wrist to the axis of a pole that the left hand holds, in the T-pose.
const WRIST_TO_POLE: DVec3 = DVec3::new(0.085, -0.018 - POLE_RADIUS_M, 0.0);

/// Turns the routine into poses.
pub(super) struct Performer {
    pub(super) model: Model,
    roles: Roles,
}

/// Radians: to the left, forward, and toward the right side.
fn turn(yaw: f64, pitch: f64, roll: f64) -> DQuat {
    DQuat::about_y(yaw) * DQuat::about_x(pitch) * DQuat::about_z(roll)
}

/// Peaks `lag` cycles after that side's heel strike, and fades as the performer slows.
fn gait_wave(side: Side, time_s: f64, lag: f64) -> f64 {
    routine::speed_mps(time_s) * libm::cos(TAU * (cycles(side, time_s) - lag))
}

impl Performer {
    pub(super) fn new() -> Self {
        let (model, roles) = build(&PERFORMER);
        Self { model, roles }
    }

    pub(super) fn pose_at(&self, time_s: f64) -> Pose {
        let mut pose = Pose::rest(&self.model.skeleton, Transform::IDENTITY);
        let feet = Side::BOTH.map(|side| foot_pose(side, time_s));
        self.pose_trunk(&mut pose, time_s);
        self.settle_on(&mut pose, &feet);
        for (side, foot) in Side::BOTH.into_iter().zip(feet) {
            let hinge = slerp(routine::heading(time_s), foot.heading, 0.6) * DVec3::X;
            self.reach(&mut pose, Limb::Leg, side, foot.ankle, hinge);
            pose.set_rotation(
                self.node(side.of(Role::LeftFoot)),
                foot.heading * DQuat::about_x(foot.pitch),
            );
            self.bend(&mut pose, side.of(Role::LeftToes), DQuat::about_x(-foot.toe_bend));
            self.swing_arm(&mut pose, side, time_s);
            self.take_pole(&mut pose, side, time_s);
        }
        pose
    }

    fn node(&self, role: Role) -> usize {
        self.roles.get(role).expect("the performer has every role that is posed")
    }

    fn bend(&self, pose: &mut Pose, role: Role, by: DQuat) {
        pose.set_rotation(self.node(role), pose.rotation(self.node(role)) * by);
    }

    fn pose_trunk(&self, pose: &mut Pose, time_s: f64) {
        let (heading, speed) = (routine::heading(time_s), routine::speed_mps(time_s));
        let wave = |lag| gait_wave(Side::Left, time_s, lag);
        let shift = heading
            * DVec3::new(
                SHIFT.at(time_s) + 0.024 * wave(0.3),
                -CROUCH.at(time_s),
                -0.18 * BOW.radians_at(time_s),
            );
        pose.set_position(
            self.node(Role::Hips),
            pose.position(self.node(Role::Hips)) + routine::position(time_s) + shift,
        );

        // A move starts in the hips and reaches the head last; only the gaze leads.
        let posture = |lag_s: f64, share: f64| {
            let [twist, bow, lean] =
                [TWIST, BOW, LEAN].map(|keys| keys.radians_at(time_s - lag_s) * share);
            turn(twist, bow, lean)
        };
        let hips =
            heading * posture(-0.1, 0.4) * turn(-0.1 * wave(0.0), 0.03 * speed, 0.06 * wave(0.15));
        let breath = 0.012 * libm::sin(1.6 * time_s);
        let chest = routine::heading(time_s + 0.1)
            * posture(0.0, 1.0)
            * turn(0.07 * wave(0.02), 0.04 * speed + breath, 0.0);
        let head = routine::heading(time_s + 0.25)
            * posture(0.16, 1.1)
            * turn(GAZE.radians_at(time_s), 0.02, 0.0);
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

    /// Lowers the hips until both legs reach, which is also what gives a walk its rise and fall.
    fn settle_on(&self, pose: &mut Pose, feet: &[FootPose; 2]) {
        let reach = 0.99 * (PERFORMER.thigh + PERFORMER.shin);
        let needed = Side::BOTH.map(|side| {
            let leg =
                pose.position(self.node(side.of(Role::LeftUpperLeg))) - feet[side as usize].ankle;
            leg.y - (reach * reach - horizontal(leg).length_squared()).max(0.0).sqrt()
        });
        let softness_m = 0.02;
        let drop = softness_m
            * libm::log(1.0 + needed.iter().map(|drop| libm::exp(drop / softness_m)).sum::<f64>())
            - 0.008;
        pose.set_position(
            self.node(Role::Hips),
            pose.position(self.node(Role::Hips)) - DVec3::Y * drop,
        );
    }

    /// Puts a wrist or an ankle at `target`, bending about `hinge`.
    fn reach(&self, pose: &mut Pose, limb: Limb, side: Side, target: DVec3, hinge: DVec3) {
        let [upper, lower, _] = limb.roles(side).map(|role| self.node(role));
        let ([upper_m, lower_m], rest_bone, rest_hinge) = match limb {
            Limb::Arm => (
                [PERFORMER.upper_arm, PERFORMER.forearm],
                DVec3::X * side.sign(),
                DVec3::NEG_Y * side.sign(),
            ),
            Limb::Leg => ([PERFORMER.thigh, PERFORMER.shin], DVec3::NEG_Y, DVec3::X),
        };
        let root = pose.position(upper);
        let (line, reach) =
            ((target - root).normalize(), root.distance(target).min(0.999 * (upper_m + lower_m)));
        let hinge = hinge.reject_from(line).normalize();
        let along = (reach * reach + upper_m * upper_m - lower_m * lower_m) / (2.0 * reach);
        let middle = line * along + line.cross(hinge) * (upper_m * upper_m - along * along).sqrt();
        let axes = |bone: DVec3, hinge: DVec3| {
            DQuat::from_mat3(&DMat3::from_cols(bone, hinge, bone.cross(hinge)))
        };
        for (node, bone) in [(upper, middle), (lower, line * reach - middle)] {
            pose.set_rotation(
                node,
                axes(bone.normalize(), hinge) * axes(rest_bone, rest_hinge).conjugate(),
            );
        }
    }

    fn swing_arm(&self, pose: &mut Pose, side: Side, time_s: f64) {
        let ([upper, lower, hand], keys) = (Limb::Arm.roles(side), &ARMS[side as usize]);
        let up = |angle: f64| DQuat::about_z(angle * side.sign());
        let forward = |angle: f64| DQuat::about_y(-angle * side.sign());
        let raise = keys.raise.radians_at(time_s);
        // Each joint trails the one above it, which is what makes an arm look loose.
        let back = |lag| gait_wave(side, time_s, lag) * (1.0 - smoothstep(raise));
        let drag = keys.raise.radians_at(time_s - 0.22) - raise;
        let shrug = 0.13 * raise * raise * (1.0 - keys.grip.at(time_s)) / 2.0 - 0.08;
        self.bend(pose, side.of(Role::LeftShoulder), up(shrug));
        let swing = DQuat::about_x(0.05 + 0.3 * back(0.02));
        self.bend(
            pose,
            upper,
            swing * forward(keys.sweep.radians_at(time_s)) * up(raise - TAU / 4.0 - shrug),
        );
        self.bend(pose, lower, forward(keys.elbow.radians_at(time_s - 0.1) - 0.16 * back(0.1)));
        self.bend(pose, hand, forward(-0.08 * back(0.18)) * up(1.3 * drag - 0.1));
    }

    fn take_pole(&self, pose: &mut Pose, side: Side, time_s: f64) {
        let (keys, [shoulder, elbow, hand]) =
            (&ARMS[side as usize], Limb::Arm.roles(side).map(|role| self.node(role)));
        let grip = keys.grip.at(time_s);
        if grip > 0.0 {
            // The fingers point from the shoulder to the pole, and a little up it, with the thumb on top.
            let x = horizontal(-pose.position(shoulder)).normalize() * side.sign();
            let held = DQuat::from_mat3(&DMat3::from_cols(x, DVec3::Y.cross(x), DVec3::Y))
                * DQuat::about_y(-0.4 * side.sign());
            // The open hand comes in from behind the pole, and not through it.
            let to_pole = WRIST_TO_POLE.with_x(WRIST_TO_POLE.x * side.sign())
                - DVec3::Y * 0.35 * (1.0 - grip);
            let wrist =
                pose.position(hand).lerp(DVec3::Y * keys.grip_height_m - held * to_pole, grip);
            let rotation = slerp(pose.rotation(hand), held, grip);
            let loose_hinge = pose.rotation(elbow) * DVec3::NEG_Y * side.sign();
            let elbow_down = held * DVec3::new(0.0, -1.0, -0.2) * side.sign();
            let carried =
                arc(pose.position(hand) - pose.position(shoulder), wrist - pose.position(shoulder))
                    * loose_hinge;
            self.reach(pose, Limb::Arm, side, wrist, carried.lerp(elbow_down, grip));
            pose.set_rotation(hand, rotation);
        }
        let closed = smoothstep((grip - 0.85) / 0.15);
        for finger in &Finger::ALL[1..] {
            let relaxed = 0.16 + 0.04 * f64::from(*finger as u8);
            for (role, fist) in finger.roles(side).into_iter().zip([1.0, 1.15, 0.8]) {
                self.bend(
                    pose,
                    role,
                    DQuat::about_z(-side.sign() * (relaxed + (fist - relaxed) * closed)),
                );
            }
        }
        self.bend(
            pose,
            Finger::Thumb.roles(side)[0],
            DQuat::about_x(0.35 + 0.6 * closed) * DQuat::about_y(0.3 * side.sign()),
        );
    }
}
