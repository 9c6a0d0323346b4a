use std::sync::Arc;

use glam::{DVec3, dvec3};
use stillpoint_motion::{Finger, Model, Node, Role, Roles, Side, Skeleton, Transform};

/// In metres.
pub(crate) struct Proportions {
    pub(crate) thigh: f64,
    pub(crate) shin: f64,
    pub(crate) ankle_height: f64,
    pub(crate) ankle_to_ball: f64,
    pub(crate) hip_width: f64,
    /// From the hip sockets to the shoulders.
    pub(crate) trunk: f64,
    pub(crate) shoulder_width: f64,
    pub(crate) upper_arm: f64,
    pub(crate) forearm: f64,
}

pub(crate) const BALL_HEIGHT_M: f64 = 0.02;

const MANNEQUIN: Proportions = Proportions {
    thigh: 0.43,
    shin: 0.42,
    ankle_height: 0.075,
    ankle_to_ball: 0.13,
    hip_width: 0.18,
    trunk: 0.5,
    shoulder_width: 0.36,
    upper_arm: 0.28,
    forearm: 0.25,
};

/// The mannequin's own skeleton, with no clip. [`crate::figure`] gives it its skin.
pub fn mannequin() -> Model {
    build(&MANNEQUIN).0
}

/// From the wrist, for an adult's left hand in the T-pose: each joint of a finger, then its tip.
pub(crate) fn finger_points(finger: Finger) -> [DVec3; 4] {
    let (knuckle, along, length) = match finger {
        Finger::Thumb => (dvec3(0.022, -0.008, 0.02), dvec3(0.72, -0.25, 0.65), 0.095),
        Finger::Index => (dvec3(0.092, 0.0, 0.03), dvec3(1.0, 0.0, 0.12), 0.08),
        Finger::Middle => (dvec3(0.096, 0.002, 0.009), dvec3(1.0, 0.0, 0.01), 0.088),
        Finger::Ring => (dvec3(0.092, 0.0, -0.012), dvec3(1.0, 0.0, -0.1), 0.081),
        Finger::Little => (dvec3(0.084, -0.003, -0.031), dvec3(1.0, 0.0, -0.24), 0.064),
    };
    [0.0, 0.45, 0.76, 1.0].map(|share| knuckle + along.normalize() * length * share)
}

/// A T-pose in which no joint is turned, with each joint named for its role.
pub(crate) fn build(body: &Proportions) -> (Model, Roles) {
    let (mut nodes, mut roles) = (Vec::new(), Roles::default());
    let mut add = |role: Role, offset: DVec3| {
        let parent = roles.parent_of(role).map(|(_, node)| node);
        roles.set(role, Some(nodes.len()));
        nodes.push(Node::new(Some(role.to_string()), parent, Transform::from_translation(offset)));
    };
    let up = |share: f64| DVec3::Y * body.trunk * share;
    add(Role::Hips, DVec3::Y * (body.ankle_height + body.shin + body.thigh) + up(0.1));
    add(Role::Spine, up(0.18));
    add(Role::Chest, up(0.22));
    add(Role::UpperChest, up(0.24));
    add(Role::Neck, up(0.38) - DVec3::Z * 0.015);
    add(Role::Head, dvec3(0.0, 0.085, 0.015));
    for side in Side::BOTH {
        let mut add =
            |left: Role, offset: DVec3| add(side.of(left), offset.with_x(offset.x * side.sign()));
        add(Role::LeftUpperLeg, DVec3::X * body.hip_width / 2.0 - up(0.1));
        add(Role::LeftLowerLeg, DVec3::NEG_Y * body.thigh);
        add(Role::LeftFoot, DVec3::NEG_Y * body.shin);
        add(Role::LeftToes, dvec3(0.0, BALL_HEIGHT_M - body.ankle_height, body.ankle_to_ball));
        add(Role::LeftShoulder, DVec3::X * 0.03 + up(0.26));
        add(Role::LeftUpperArm, DVec3::X * (body.shoulder_width / 2.0 - 0.03));
        add(Role::LeftLowerArm, DVec3::X * body.upper_arm);
        add(Role::LeftHand, DVec3::X * body.forearm);
        for finger in Finger::ALL {
            let mut from = DVec3::ZERO;
            for (role, point) in finger.roles(Side::Left).into_iter().zip(finger_points(finger)) {
                add(role, point - std::mem::replace(&mut from, point));
            }
        }
    }
    let skeleton = Arc::new(Skeleton::new(nodes).expect("each joint is added after its parent"));
    (
        Model {
            skeleton,
            clips: Vec::new(),
            parts: Vec::new(),
            declared: Some(stillpoint_motion::Declared::METRES),
        },
        roles,
    )
}

#[cfg(test)]
mod tests {
    use stillpoint_motion::Clip;

    use super::*;

    #[test]
    fn its_roles_are_detected_like_any_other_rig() {
        let (model, roles) = build(&MANNEQUIN);
        assert_eq!(Roles::detect(&model, &Clip::REST), roles);
    }
}
