//! What repairs have come to, frame by frame.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use glam::{DQuat, DVec3};
use stillpoint_motion::Pose;

use super::reel::Track;

/// Patches are filed by blocks of this many frames, so that a frame finds its own at once.
const BLOCK: u64 = 256;

/// Values that take the place of the clip's.
pub(super) struct Patch {
    pub(super) frames: Range<u64>,
    pub(super) tracks: Vec<Track>,
}

/// A move of the whole body in the world. Its first value holds before it, and its last after it.
pub(super) struct Shift {
    pub(super) hips: usize,
    pub(super) start: u64,
    pub(super) offsets_m: Vec<DVec3>,
}

#[derive(Clone, Default)]
pub(crate) struct Patches {
    /// In the order that they were made.
    by_block: BTreeMap<u64, Vec<Arc<Patch>>>,
    shifts: Vec<Arc<Shift>>,
}

impl Patches {
    pub(super) fn replace(&mut self, patch: Patch) {
        let patch = Arc::new(patch);
        for block in patch.frames.start / BLOCK..patch.frames.end.div_ceil(BLOCK) {
            self.by_block.entry(block).or_default().push(patch.clone());
        }
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.shifts.push(Arc::new(shift));
    }

    fn on(&self, frame: u64) -> impl Iterator<Item = &Arc<Patch>> {
        let block = self.by_block.get(&(frame / BLOCK));
        block.into_iter().flatten().filter(move |patch| patch.frames.contains(&frame))
    }

    fn offset_on(&self, frame: u64) -> Option<(usize, DVec3)> {
        let own = |shift: &Arc<Shift>| {
            let last = shift.offsets_m.len() as u64 - 1;
            shift.offsets_m[frame.saturating_sub(shift.start).min(last) as usize]
        };
        let offset_m: DVec3 = self.shifts.iter().map(own).sum();
        self.shifts.first().filter(|_| offset_m != DVec3::ZERO).map(|shift| (shift.hips, offset_m))
    }

    /// How many repairs act on `frame`. All that move the whole body count as one.
    pub(crate) fn count_on(&self, frame: u64) -> usize {
        self.on(frame).count() + usize::from(self.offset_on(frame).is_some())
    }

    /// Only tracks that move are ever patched, so the next sample of the clip leaves no trace of this.
    pub(crate) fn replace_in(&self, frame: u64, pose: &mut Pose) {
        if self.on(frame).next().is_none() {
            return;
        }
        pose.edit_locals(|locals| {
            for patch in self.on(frame) {
                for Track { node, is_turn, values, .. } in &patch.tracks {
                    let value = values[(frame - patch.frames.start) as usize];
                    match is_turn {
                        true => locals[*node].rotation = DQuat::from_vec4(value),
                        false => locals[*node].translation = value.truncate(),
                    }
                }
            }
        });
    }

    /// The node that is shifted, if any is.
    pub(crate) fn hips(&self) -> Option<usize> {
        self.shifts.first().map(|shift| shift.hips)
    }

    pub(crate) fn shift_in(&self, frame: u64, pose: &mut Pose) {
        if let Some((hips, offset_m)) = self.offset_on(frame) {
            pose.set_position(hips, pose.position(hips) + offset_m);
            pose.settle();
        }
    }
}
