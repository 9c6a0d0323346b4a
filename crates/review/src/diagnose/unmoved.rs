//! Tells a fault that is gone from one that is only measured differently, as over another floor,
//! with other contacts or roles, or at a rate that skips it.

use std::hash::{DefaultHasher, Hasher};

use stillpoint_motion::{Pose, Rate};

use super::recurrence::SAME_FAULT_S;
use crate::{
    document::{ByLayer, Finding, Layer, json},
    session::Session,
};

/// Smaller differences of a joint's own place or rotation are rounding.
const SAME: f64 = 1e-7;

/// The poses of a take before and after a change, frame by frame at the old rate.
pub(super) struct Motions {
    old: Vec<ByLayer<u64>>,
    /// Empty where the new take cannot be played at that rate.
    new: Vec<ByLayer<u64>>,
    rate: Rate,
    is_solved_finer: bool,
}

impl Motions {
    pub(super) fn of(old: &Session, new: &Session) -> Self {
        let at_old_rate = || {
            let mut setup = new.setup().clone();
            setup.set("fps", json::to_value(&old.rate)).ok()?;
            Some(digests(&new.reopened(&setup).ok()?))
        };
        Self {
            old: digests(old),
            new: if old.rate == new.rate {
                digests(new)
            } else {
                at_old_rate().unwrap_or_default()
            },
            rate: old.rate,
            is_solved_finer: new.rate.fps() > old.rate.fps(),
        }
    }

    /// Whether every joint moves as it did, during `old` and a moment either side of it.
    pub(super) fn are_alike_at(&self, old: &Finding) -> bool {
        // A skin is mended with no change of pose, a seam at the take's other end, and a solver by smaller steps.
        let traits = old.check.traits();
        if traits.is_of_skin
            || traits.is_at_seam
            || old.layer == Layer::Solved && self.is_solved_finer
        {
            return false;
        }
        let reach = self.rate.frames_in(SAME_FAULT_S);
        let frames = old.start.0.saturating_sub(reach)..=old.end.0.saturating_add(reach);
        let within = |all: &[ByLayer<u64>]| -> Vec<u64> {
            let own = frames.clone().map_while(|frame| all.get(usize::try_from(frame).ok()?));
            own.map(|digests| *digests.of(old.layer)).collect()
        };
        within(&self.old) == within(&self.new)
    }
}

fn digests(session: &Session) -> Vec<ByLayer<u64>> {
    let mut all = Vec::new();
    session.player().replay(0..=session.last_frame(), |_, layers, _| {
        all.push(ByLayer::from_fn(|layer| digest(layer.of(layers))))
    });
    all
}

/// Of the joints' own transforms, which the unit, the floor and the placement leave alone.
fn digest(pose: &Pose) -> u64 {
    let mut hasher = DefaultHasher::new();
    for local in pose.locals() {
        let values = local.translation.to_array().into_iter().chain(local.rotation.to_array());
        let values = values.chain(local.scale.to_array());
        values.for_each(|value| hasher.write_i64((value / SAME).round() as i64));
    }
    let weights = pose.all_morph_weights().iter();
    weights.for_each(|weight| hasher.write_i64((weight / SAME).round() as i64));
    hasher.finish()
}
