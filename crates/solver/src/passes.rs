//! What each pass makes of the pose, for those who look for the origin of a fault.

use std::{cell::Cell, ops::RangeInclusive};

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

/// What the passes did over a take.
#[doc(hidden)]
pub struct Conduct {
    /// Those that changed the pose.
    pub active: Vec<&'static str>,
    /// The first time that one gave a joint a value which is no number: the pass, the node and the frame.
    pub misplaced: Option<(&'static str, usize, u64)>,
}

impl Player {
    /// The chosen actor's.
    #[doc(hidden)]
    pub fn stack(&self) -> &Stack {
        &self.chosen().solver.stack
    }

    /// As [`Self::replay`] from the first frame.
    #[doc(hidden)]
    pub fn replay_noting_conduct(
        &self,
        last_frame: u64,
        mut visit: impl FnMut(u64, &Layers),
    ) -> Conduct {
        let (mut is_active, mut before) =
            (vec![false; self.correctors().count()], Posture::default());
        let (next_frame, mut misplaced) = (Cell::new(self.first_frame), None);
        let watch = |pass: usize, ghost: &Pose, pose: &Pose| {
            if let Some(node) = pose.misplaced_node().filter(|_| misplaced.is_none()) {
                misplaced = self.correctors().nth(pass).map(|name| (name, node, next_frame.get()));
            }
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
        self.chosen().replay_watched(0..=last_frame, watch, |at| {
            next_frame.set(at.memory.frame + 1);
            visit(at.memory.frame, &at.layers);
        });
        let active = self.correctors().zip(is_active).filter_map(|(name, is)| is.then_some(name));
        Conduct { active: active.collect(), misplaced }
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
