//! How high a figure's parts are, for the checks that hold it against the floor.

use stillpoint_motion::{Pose, Role, Side, Sole};

use super::Subject;

pub(super) fn soles(subject: &Subject) -> Result<[Sole; 2], &'static str> {
    let (body, _) = subject.body()?;
    let both = body.sole(Side::Left).zip(body.sole(Side::Right));
    both.map(Into::into).ok_or("the rig has no feet")
}

pub(super) fn lowest(sole: &Sole, pose: &Pose) -> f64 {
    let [heel, ball] = sole.points(pose);
    heel.y.min(ball.y)
}

/// The height of each major joint that the soles do not stand for.
pub(super) fn joint_heights(subject: &Subject, pose: &Pose) -> impl Iterator<Item = (Role, f64)> {
    let is_in_foot = |role| {
        [Role::LeftFoot, Role::LeftToes]
            .iter()
            .any(|&left| Side::BOTH.map(|s| s.of(left)).contains(&role))
    };
    let joints =
        subject.rig.roles.iter().filter(move |&(role, _)| role.is_major() && !is_in_foot(role));
    joints.map(|(role, node)| (role, pose.position(node).y))
}
