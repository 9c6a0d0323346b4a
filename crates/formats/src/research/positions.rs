//! Makes takes of joint positions, with their rotations where the file has those too.

use glam::{DQuat, DVec3};
use stillpoint_motion::Transform;

use super::{
    fit::Fit,
    layouts::{Family, Layout},
    recognise,
    takes::{Keys, Rig},
};

/// How many frames a body is measured on.
const MEASURED: usize = 2000;

/// One sample.
pub(super) struct Positions {
    /// Frame after frame.
    pub(super) points: Vec<DVec3>,
    /// How each of those joints is turned in the world.
    pub(super) turns: Option<Vec<DQuat>>,
}

fn spread<T>(samples: &[Positions], of: impl Fn(&Positions) -> &[T], joints: usize) -> Vec<&[T]> {
    let count: usize = samples.iter().map(|own| own.points.len() / joints).sum();
    let frames = samples.iter().flat_map(|own| of(own).chunks_exact(joints));
    frames.step_by(count.div_ceil(MEASURED)).collect()
}

/// Exchanges left and right where that makes people of mirror images, and says whether it did.
fn unmirror(layout: &Layout, samples: &mut [Positions]) -> bool {
    let count = layout.joints.len();
    let is_mirrored = recognise::is_mirrored(layout, &spread(samples, |own| &own.points, count));
    let pairs = (0..count).map(|index| (index, layout.twin(index)));
    let pairs = Vec::from_iter(pairs.filter(|(one, other)| is_mirrored && one < other));
    for frame in samples.iter_mut().flat_map(|own| own.points.chunks_exact_mut(count)) {
        pairs.iter().for_each(|&(one, other)| frame.swap(one, other));
    }
    is_mirrored
}

/// Each joint's transform from its parent, such that it lies exactly at its place.
fn locals(layout: &Layout, at: &[DVec3], turns: &[DQuat]) -> Vec<Transform> {
    let local = |(index, parent): (usize, Option<usize>)| {
        let (origin, undo) =
            parent.map_or((DVec3::ZERO, DQuat::IDENTITY), |own| (at[own], turns[own].conjugate()));
        let rotation = match parent.is_some_and(|own| turns[own] == turns[index]) {
            true => DQuat::IDENTITY,
            false => (undo * turns[index]).normalize(),
        };
        Transform { rotation, ..Transform::from_translation(undo * (at[index] - origin)) }
    };
    layout.joints.iter().map(|joint| joint.parent).enumerate().map(local).collect()
}

/// The skeleton that `samples` share, and the keys of each. There is at least one, and each has a frame.
pub(super) fn takes(
    layout: &'static Layout,
    mut samples: Vec<Positions>,
    warn: &mut dyn FnMut(String),
) -> (Rig, Vec<Keys>) {
    let count = layout.joints.len();
    let has_turns = samples.iter().all(|own| own.turns.is_some());
    // KIT's joints are about in both hands of axes.
    if !has_turns && unmirror(layout, &mut samples) && layout.family != Family::Kit {
        warn(
            "it is a mirror image, so its left and right are exchanged. If they should not be, negate one horizontal axis"
                .into(),
        );
    }
    let frames = spread(&samples, |own| &own.points, count);
    let fit = (!has_turns).then(|| Fit::new(layout, &frames));
    let offsets = fit.as_ref().map_or_else(
        || {
            let turns = spread(&samples, |own| own.turns.as_deref().unwrap_or_default(), count);
            let mut means = vec![DVec3::ZERO; count];
            for (at, turns) in frames.iter().zip(turns) {
                let pairs = means.iter_mut().zip(locals(layout, at, turns));
                pairs.for_each(|(mean, own)| *mean += own.translation / frames.len() as f64);
            }
            means
        },
        |fit| fit.offsets.clone(),
    );
    let keys = |Positions { points, turns }| {
        let (mut keys, given) = (Keys::new(count), turns.unwrap_or_default());
        for (frame, at) in points.chunks_exact(count).enumerate() {
            keys.push(&match &fit {
                Some(fit) => locals(layout, at, &fit.turns(at)),
                None => locals(layout, at, &given[frame * count..][..count]),
            });
        }
        keys
    };
    (Rig { layout, offsets, has_turns }, samples.into_iter().map(keys).collect())
}
