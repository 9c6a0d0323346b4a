//! Decodes the arrays of one sample, and finds a number in them that cannot be what it should.

use glam::{DMat3, DQuat, DVec3};
use stillpoint_motion::math::unit_rotation;

use super::{array::Array, layouts::Layout};

pub(super) struct Flaw {
    /// Its frame and joint.
    pub(super) place: String,
    pub(super) cause: String,
}

/// Each joint has `width` of `numbers`, which are `what` it is given.
fn check(
    layout: &Layout,
    numbers: impl Iterator<Item = f64>,
    width: usize,
    what: &str,
) -> Result<(), Flaw> {
    let flawed = numbers.enumerate().find(|(_, own)| own.is_nan() || own.abs() > 1e12);
    let Some((at, number)) = flawed else { return Ok(()) };
    let (frame, joint) = (at / width / layout.joints.len(), at / width % layout.joints.len());
    Err(Flaw {
        place: format!("frame {frame}, {}", layout.joints[joint].name),
        cause: format!("{number} is no {what}"),
    })
}

/// Without the frames of zeros that pad a sample of a batch.
pub(super) fn unpadded(layout: &Layout, mut points: Vec<DVec3>) -> Result<Vec<DVec3>, Flaw> {
    let count = layout.joints.len();
    let is_padding = |frame: &&[DVec3]| frame.iter().all(|point| point.distance(frame[0]) == 0.0);
    let padding = points.rchunks(count).take_while(is_padding).count();
    points.truncate((points.len() - padding * count).max(count));
    check(layout, points.iter().flat_map(DVec3::to_array), 3, "position")?;
    Ok(points)
}

/// Of an array whose last two axes are the rows and the columns of rotation matrices.
pub(super) fn matrix_turns(array: &Array) -> Vec<DQuat> {
    let turn = |rows| DQuat::from_mat3(&DMat3::from_cols_array(rows).transpose());
    array.numbers().as_chunks().0.iter().map(|rows| unit_rotation(turn(rows).into())).collect()
}

/// Of `[frames, joints, 3, 3]`.
pub(super) fn checked_turns(layout: &Layout, array: &Array) -> Result<Vec<DQuat>, Flaw> {
    check(layout, array.numbers().into_iter(), 9, "part of a rotation")?;
    Ok(matrix_turns(array))
}

/// From labels of the left foot's parts and then the right's.
pub(super) fn feet_down(labels: &Array) -> Vec<[bool; 2]> {
    let (numbers, width) = (labels.numbers(), labels.shape()[1]);
    let is_down = |parts: &[f64]| parts.iter().any(|&label| label > 0.5);
    numbers
        .chunks(width)
        .map(|frame| <[_; 2]>::from(frame.split_at(width / 2)).map(is_down))
        .collect()
}
