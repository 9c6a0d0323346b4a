//! How high a figure's parts are, for the checks that hold it against the floor.

use glam::DVec3;
use stillpoint_motion::{Pose, Role, Side, Sole};

use super::{Subject, film::Film};
use crate::document::Joint;

/// The flesh round an adult's joint.
const FLESH_M: f64 = 0.1;

pub(crate) fn soles(subject: &Subject) -> Result<[Sole; 2], &'static str> {
    let (body, _) = subject.body()?;
    let both = body.sole(Side::Left).zip(body.sole(Side::Right));
    both.map(Into::into).ok_or("the rig has no feet")
}

/// Whether it is a major joint that the soles do not stand for.
fn is_above_ankles(role: Role) -> bool {
    let feet = Side::BOTH.map(|side| [Role::LeftFoot, Role::LeftToes].map(|left| side.of(left)));
    role.is_major() && !feet.as_flattened().contains(&role)
}

pub(super) fn joint_heights(subject: &Subject, pose: &Pose) -> impl Iterator<Item = (Role, f64)> {
    let joints = subject.rig.roles.iter().filter(|&(role, _)| is_above_ankles(role));
    joints.map(|(role, node)| (role, pose.position(node).y))
}

/// All that a body can rest on: heels, balls, and the flesh under its other joints.
pub(super) struct Rests<'a> {
    film: &'a Film<'a>,
    bones: Vec<(Role, usize)>,
}

impl<'a> Rests<'a> {
    /// The points of the feet come first.
    pub(super) const OF_FEET: usize = 4;

    pub(super) fn of(film: &'a Film) -> Self {
        let bones = film.subject.figure.bones.iter().enumerate().filter_map(|(index, bone)| {
            match bone.joint {
                Joint::Role(role) if is_above_ankles(role) => Some((role, index)),
                _ => None,
            }
        });
        Self { film, bones: bones.collect() }
    }

    pub(super) fn all(&self) -> std::ops::Range<usize> {
        0..Self::OF_FEET + self.bones.len()
    }

    pub(super) fn role(&self, point: usize) -> Role {
        point
            .checked_sub(Self::OF_FEET)
            .map_or_else(|| Side::BOTH[point / 2].of(Role::LeftFoot), |bone| self.bones[bone].0)
    }

    pub(super) fn place(&self, point: usize, at: usize) -> DVec3 {
        match point.checked_sub(Self::OF_FEET) {
            None => self.film.feet[at].as_flattened()[point],
            Some(bone) => {
                self.film.position(at, self.bones[bone].1)
                    - DVec3::Y * FLESH_M * self.film.subject.size
            }
        }
    }

    /// The lowest point, and its height.
    pub(super) fn lowest(&self, at: usize) -> (usize, f64) {
        let heights = self.all().map(|point| (point, self.place(point, at).y));
        heights.fold((0, f64::MAX), |low, next| if next.1 < low.1 { next } else { low })
    }
}
