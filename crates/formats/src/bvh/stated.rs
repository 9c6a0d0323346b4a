//! What a BVH of ours states of itself, written and read.
//!
//! BVH has no place for a unit, an axis or a floor. A comment or an extra word stops three.js,
//! Blender or Assimp, and an extra joint changes the skeleton. But the `OFFSET` of a joint with
//! position channels must be zero anyway, so values are written there, twelve decimal places down.
//! A tool that rounds, scales or turns the file spoils the mark, and then nothing is stated.

use glam::DVec3;
use stillpoint_motion::{Clip, KeyGrid, Node, Rate, Space, UpAxis};

const PLACES: i32 = 12;
/// Real offsets are written to six decimals, so one below this is a tucked one.
const LARGEST_TUCKED: f64 = 5e-7;

/// The first number of the root's offset: "STILL" on a telephone's keys, then a digit for the axis.
pub(crate) const MARKS: [(f64, UpAxis); 6] = [
    (0.784551, UpAxis::X),
    (0.784552, UpAxis::Y),
    (0.784553, UpAxis::Z),
    (0.784554, UpAxis::NegativeX),
    (0.784555, UpAxis::NegativeY),
    (0.784556, UpAxis::NegativeZ),
];

/// Moves the decimal point in the text, since multiplying would change the last digits.
fn shifted(vector: DVec3, places: i32) -> DVec3 {
    vector.map(|value| format!("{value}e{places}").parse().unwrap_or(0.0) + 0.0)
}

/// An offset that is zero to other readers, and `offset` to ours.
pub(crate) fn tucked(offset: DVec3) -> DVec3 {
    shifted(offset, -PLACES)
}

/// What to tuck into the root's offset.
pub(crate) fn statement(Space { metres_per_unit, up, floor_m }: Space) -> DVec3 {
    let mark = MARKS.iter().find(|(_, axis)| *axis == up).map_or(0.0, |&(mark, _)| mark);
    DVec3::new(mark, metres_per_unit, floor_m)
}

/// The space that a file of ours states. Its offsets and its rate become what was meant.
pub(super) fn restore(nodes: &mut [Node], clip: &mut Clip) -> Option<Space> {
    let (root, others) = nodes.split_first_mut()?;
    let DVec3 { x, y: metres_per_unit, z: floor_m } = shifted(root.rest.translation, PLACES);
    let &(_, up) = MARKS.iter().find(|(mark, _)| *mark == x)?;
    // A setup can hold no others.
    if !(1e-9..=1e9).contains(&metres_per_unit) || floor_m.abs() > 1e15 {
        return None;
    }
    root.rest.translation = DVec3::ZERO;
    for offset in others.iter_mut().map(|node| &mut node.rest.translation) {
        if offset.abs().max_element() < LARGEST_TUCKED {
            *offset = shifted(*offset, PLACES);
        }
    }
    if let Some(grid) = &mut clip.grid {
        grid.rate = exact_rate(grid).unwrap_or(grid.rate);
    }
    Some(Space { metres_per_unit, up, floor_m })
}

/// A rate such as 45/2, whose frame time has more than the seven decimals that usually count.
fn exact_rate(&KeyGrid { step_s, .. }: &KeyGrid) -> Option<Rate> {
    if (step_s * 1e7).round() / 1e7 == step_s {
        return None;
    }
    let frames_in = |seconds: u32| (f64::from(seconds) / step_s).round();
    let seconds =
        (1..=100_000).find(|&seconds| f64::from(seconds) / frames_in(seconds) == step_s)?;
    format!("{}/{seconds}", frames_in(seconds)).parse().ok()
}
