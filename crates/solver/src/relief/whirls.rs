//! Where a knee or an elbow whirls or flips in the take itself. A correction would whirl with it, so there it must be small.

use glam::DVec3;
use stillpoint_motion::{Limb, Pose, Side};

use super::{Relief, Samples};
use crate::{Rig, ik::TwoBones};

/// How far an adult's knee or elbow may be bent or turned from the take's while that is steady. The animator's pose matters more than the floor.
pub(crate) const LEEWAY_M: f64 = 0.168;
/// How fast an adult's correction may be swung round or flung out.
const SWING_MPS: f64 = 1.0;

/// How far a correction may move in `step_s`. A giant's limbs are no quicker than an adult's.
pub(super) fn swing_m(size: f64, step_s: f64) -> f64 {
    SWING_MPS * size.min(1.0) * step_s
}

/// Follows the bend planes of the ghost's limbs through every frame, since a flip may last for only one.
pub(crate) struct Whirls(Vec<Hinge>);

struct Hinge {
    limb: (Limb, Side),
    bones: TwoBones,
    /// On the frame before: the ways of its bones and of its whole, and the axis that it folds about.
    axes: Option<[DVec3; 4]>,
    /// On each frame: how far the quickest of those has turned in all, in about radians.
    turned: Vec<f64>,
}

impl Whirls {
    pub(crate) fn of(rig: &Rig) -> Self {
        let hinge = |(limb, side)| {
            let bones = TwoBones::bind(rig, limb, side).ok()?;
            Some(Hinge { limb: (limb, side), bones, axes: None, turned: Vec::new() })
        };
        Self(Limb::EACH.into_iter().filter_map(hinge).collect())
    }

    /// Reads the next frame.
    pub(crate) fn read(&mut self, ghost: &Pose) {
        for Hinge { bones, axes, turned, .. } in &mut self.0 {
            let chain = bones.chain(ghost);
            let [root, middle, end] = chain.joints;
            let now = [middle - root, end - middle, chain.line, chain.hinge()]
                .map(DVec3::normalize_or_zero);
            let before = axes.replace(now).unwrap_or(now);
            let turn = now
                .iter()
                .zip(before)
                .map(|(now, before)| now.distance(before))
                .fold(0.0, f64::max);
            turned.push(turned.last().unwrap_or(&0.0) + turn);
        }
    }

    /// Fills in the restraints of `reliefs`, which are `step_s` apart.
    pub(super) fn restrain(
        &self,
        samples: Samples,
        step_s: f64,
        size: f64,
        reliefs: &mut [Relief],
    ) {
        let swing_m = swing_m(size, step_s);
        for Hinge { limb: (limb, side), turned, .. } in
            self.0.iter().filter(|own| !own.turned.is_empty())
        {
            let need = |sample: usize| {
                let [from, to] = [samples.beside(sample, -1), sample]
                    .map(|at| turned[samples.frame(at) as usize]);
                (1.0 - swing_m / (LEEWAY_M * size * (to - from).max(1e-9))).max(0.0)
            };
            let restraints = samples.gentle_envelope(&Vec::from_iter(samples.all().map(need)), 4);
            for (relief, restraint) in reliefs.iter_mut().zip(restraints) {
                relief.restraints[*limb as usize][*side as usize] = restraint;
            }
        }
    }
}

impl Relief {
    /// The share of [`LEEWAY_M`] that a knee or an elbow has now.
    pub(crate) fn steadiness(&self, limb: Limb, side: Side) -> f64 {
        (1.0 - self.restraints[limb as usize][side as usize]).max(0.0)
    }
}
