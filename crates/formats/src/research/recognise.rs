//! Tells from an array's numbers which of its axes are which, and whose joints they are.

use glam::DVec3;
use stillpoint_motion::{Limb, Role, Side, math::percentile};

use super::{
    array::Array,
    layouts::{LAYOUTS, Layout},
};

/// Joints whose [`misfit`] is above this may be in another order.
pub(super) const DOUBTFUL: f64 = 0.12;
/// And above this they are.
pub(super) const UNFIT: f64 = 0.25;
/// Of the sum of two sines. Straight knees may be a little past straight.
const CLEARLY_BACK: f64 = 0.15;
/// How many frames are looked at.
pub(super) const SAMPLE: usize = 64;

/// The usual length of the bone that ends in each joint, and how far it usually is from that.
pub(super) fn bones(layout: &Layout, points: &[DVec3]) -> Vec<[f64; 2]> {
    let frames = points.chunks_exact(layout.joints.len());
    // Padding and gaps say nothing.
    let frames = frames.filter(|at| at[0] != at[1] && at.iter().all(|point| point.is_finite()));
    let bone = |(index, parent): (usize, Option<usize>)| {
        let lengths = || frames.clone().map(|at| at[index].distance(at[parent.unwrap_or(index)]));
        let usual = percentile(lengths(), 0.5);
        [usual, percentile(lengths().map(|length| (length - usual).abs()), 0.7)]
    };
    layout.joints.iter().map(|joint| joint.parent).enumerate().map(bone).collect()
}

/// How far the bones change their length and differ from their twins, as a share of their length.
pub(super) fn misfit(layout: &Layout, points: &[DVec3]) -> f64 {
    let bones = bones(layout, points);
    let (mut total, mut off) = (0.0, 0.0);
    for (index, [length, change]) in bones.iter().enumerate() {
        total += length;
        off += change + (length - bones[layout.twin(index)][0]).abs();
    }
    let limbs = Limb::EACH.iter().flat_map(|(limb, side)| limb.roles(*side).into_iter().skip(1));
    let is_long = |role| layout.find(role).is_some_and(|own| bones[own][0] > 0.01 * total);
    if limbs.into_iter().all(is_long) && total.is_finite() { off / total } else { f64::INFINITY }
}

/// Whether the left joints lie on the right, as they do in left-handed axes.
pub(super) fn is_mirrored(layout: &Layout, frames: &[&[DVec3]]) -> bool {
    let joint = |side: Side, left| layout.find(side.of(left));
    let legs =
        Side::BOTH.map(|side| Limb::Leg.roles(side).map(|own| layout.find(own).unwrap_or(0)));
    let toes = Side::BOTH.map(|side| joint(side, Role::LeftToes));
    let faces_back = |at: &&&[DVec3]| {
        let ahead = |([hip, knee, ankle], toes): ([usize; 3], Option<usize>)| {
            let forward = (at[legs[0][0]] - at[legs[1][0]]).cross(at[knee] - at[ankle]);
            let way = toes.map_or(at[knee] - at[hip], |toes| at[toes] - at[ankle]);
            forward.normalize_or_zero().dot(way.normalize_or_zero())
        };
        legs.into_iter().zip(toes).map(ahead).sum::<f64>() < -CLEARLY_BACK
    };
    4 * frames.iter().filter(faces_back).count() > 3 * frames.len()
}

/// One way to read an array as joint positions.
pub(super) struct Reading {
    pub(super) layout: &'static Layout,
    /// `[samples, frames, joints, 3]`.
    pub(super) positions: Array,
    pub(super) misfit: f64,
}

/// Each way in which `array` is `[samples, frames, any number of joints, 3]`. The usual one comes first.
fn arrangements(array: &Array) -> Vec<Array> {
    let array = array.squeezed();
    let rank = array.shape().len();
    let is_flat = array.shape().last().is_some_and(|size| size % 3 == 0 && *size > 3);
    let forms = [Some(array.clone()), is_flat.then(|| array.split(rank - 1, 3))];
    let mut found = Vec::new();
    for form in forms.iter().flatten().filter(|form| form.shape().len() <= 4) {
        let axes = || (0..form.shape().len()).rev();
        for xyz in axes().filter(|&axis| form.shape()[axis] == 3) {
            for joints in axes().filter(|&axis| axis != xyz) {
                let mut others = axes().filter(|axis| ![xyz, joints].contains(axis));
                let (frames, samples) = (others.next(), others.next());
                found.push(form.arranged(&[samples, frames, Some(joints), Some(xyz)]));
            }
        }
    }
    found
}

/// The best, where its shape allows any.
pub(super) fn as_positions(array: &Array) -> Option<Reading> {
    let mut best: Option<Reading> = None;
    for form in arrangements(array) {
        for layout in LAYOUTS.iter().filter(|own| own.counts.contains(&form.shape()[2])) {
            let positions = form.cut(2, layout.joints.len());
            let misfit = misfit(layout, &positions.thinned(0, 4).thinned(1, SAMPLE).points());
            // Only a clear lead outranks the usual reading.
            if best.as_ref().is_none_or(|best| misfit + 0.02 < best.misfit) {
                best = Some(Reading { layout, positions, misfit });
            }
        }
    }
    best.map(|own| Reading { positions: with_frames_second(own.positions), ..own })
}

/// Several people may be stored within each frame. The frames then run along the axis on which the joints move less.
fn with_frames_second(positions: Array) -> Array {
    let step = |array: &Array| {
        let points = array.row(0).cut(0, 2).points();
        let (first, second) = points.split_at(points.len() / 2);
        first.iter().zip(second).map(|(a, b)| a.distance(*b)).sum::<f64>()
    };
    let other = positions.arranged(&[1, 0, 2, 3].map(Some));
    let are_few = (2..positions.rows()).contains(&other.rows());
    if are_few && step(&other) < 0.5 * step(&positions) { other } else { positions }
}
