use serde::{Deserialize, Serialize};

use crate::{Clip, Pose, Transform, clip};

/// A pose's own numbers without their places in the world, which mixing has no use for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Posture {
    pub(crate) locals: Vec<Transform>,
    morph_weights: Vec<f64>,
}

/// Takes the first transforms and morph weights `share` of the way to the second.
pub(crate) fn mix(own: (&mut [Transform], &mut [f64]), other: (&[Transform], &[f64]), share: f64) {
    for (own, other) in own.0.iter_mut().zip(other.0).filter(|(own, other)| *own != *other) {
        *own = if share == 1.0 { *other } else { own.toward(*other, share) };
    }
    own.1.iter_mut().zip(other.1).for_each(|(own, other)| *own += (other - *own) * share);
}

impl Posture {
    pub(crate) fn of(pose: &Pose) -> Self {
        Self { locals: pose.locals().into(), morph_weights: pose.all_morph_weights().into() }
    }

    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        (self.locals.len(), self.morph_weights.len())
            == (other.locals.len(), other.morph_weights.len())
    }

    pub(crate) fn size_bytes(&self) -> usize {
        size_of_val(&self.locals[..]) + size_of_val(&self.morph_weights[..])
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.locals.copy_from_slice(&other.locals);
        self.morph_weights.copy_from_slice(&other.morph_weights);
    }

    /// Becomes `clip` at `time_s`, and `rest` in all that the clip does not drive.
    pub(crate) fn sample(&mut self, clip: &Clip, time_s: f64, rest: &Pose) {
        self.locals.copy_from_slice(rest.locals());
        self.morph_weights.copy_from_slice(rest.all_morph_weights());
        clip::write(
            clip.tracks.iter(),
            time_s,
            rest.skeleton(),
            &mut self.locals,
            &mut self.morph_weights,
        );
    }

    pub(crate) fn mix_in(&mut self, other: &Self, share: f64) {
        let own = (&mut self.locals[..], &mut self.morph_weights[..]);
        mix(own, (&other.locals, &other.morph_weights), share);
    }

    pub(crate) fn show_in(&self, pose: &mut Pose) {
        pose.edit(|_, locals, morph_weights| {
            locals.copy_from_slice(&self.locals);
            morph_weights.copy_from_slice(&self.morph_weights);
        });
    }
}
