//! What each pass makes of the pose, for those who look for the origin of a fault.

use std::ops::RangeInclusive;

use stillpoint_motion::{Pose, Transform};

use crate::{Layers, Player, Stack};

/// All of a pose that a pass can write.
#[derive(Default)]
struct Posture {
    locals: Vec<Transform>,
    morph_weights: Vec<f64>,
}

impl Posture {
    fn is_that_of(&self, pose: &Pose) -> bool {
        self.locals == pose.locals() && self.morph_weights == pose.all_morph_weights()
    }

    fn copy_from(&mut self, pose: &Pose) {
        pose.locals().clone_into(&mut self.locals);
        pose.all_morph_weights().clone_into(&mut self.morph_weights);
    }
}

impl Player {
    /// The chosen actor's.
    #[doc(hidden)]
    pub fn stack(&self) -> &Stack {
        &self.chosen().solver.stack
    }

    /// As [`Self::replay`] from the first frame. Returns the passes that changed the pose on the way.
    #[doc(hidden)]
    pub fn replay_noting_active(
        &self,
        last_frame: u64,
        mut visit: impl FnMut(u64, &Layers),
    ) -> Vec<&'static str> {
        let (mut is_active, mut before) =
            (vec![false; self.correctors().count()], Posture::default());
        let watch = |pass: usize, ghost: &Pose, pose: &Pose| {
            if !is_active[pass] {
                if pass == 0 {
                    before.copy_from(ghost);
                }
                is_active[pass] = !before.is_that_of(pose);
            }
            if is_active.get(pass + 1) == Some(&false) {
                before.copy_from(pose);
            }
        };
        self.chosen()
            .replay_watched(0..=last_frame, watch, |at| visit(at.memory.frame, &at.layers));
        self.correctors().zip(is_active).filter_map(|(name, is)| is.then_some(name)).collect()
    }

    /// Gives `visit` the ghost of each of `frames`, and then the pose as each pass leaves it.
    #[doc(hidden)]
    pub fn replay_passes(
        &self,
        frames: RangeInclusive<u64>,
        mut visit: impl FnMut(&Pose, &[Pose]),
    ) {
        let (actor, last) = (self.chosen(), self.last_frame().min(*frames.end()));
        actor
            .replay(*frames.start()..=last, |at| visit(&at.layers.ghost, &actor.solver.passes(at)));
    }
}
