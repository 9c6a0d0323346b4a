use std::sync::Arc;

use crate::{Clip, ClipId, Rate};

/// Places in a clip are counted in ticks, so that no lap drifts. Every usual speed is a whole number of them.
pub(super) const TICKS_A_FRAME: i64 = 3_600_000;

/// A clip on a run's clock.
#[derive(Clone, Debug)]
pub(super) struct Reel {
    pub(super) id: ClipId,
    pub(super) clip: Arc<Clip>,
    /// In ticks.
    pub(super) length: i64,
    rate: Rate,
}

pub(super) fn ticks_in(frames: f64) -> i64 {
    (frames * TICKS_A_FRAME as f64).round() as i64
}

impl Reel {
    pub(super) fn new(id: ClipId, clip: Arc<Clip>, rate: Rate) -> Self {
        let frames = match clip.grid {
            Some(grid) => grid.rate.convert(grid.keys.saturating_sub(1) as u64, rate),
            None => clip.duration_s() * rate.fps(),
        };
        // Key times stored as f32 fall just beside their frames.
        let is_whole = (frames - frames.round()).abs() < 1e-3 + 1e-7 * frames;
        Self { id, clip, length: ticks_in(if is_whole { frames.round() } else { frames }), rate }
    }

    /// On the file's own timeline. A whole frame falls exactly where plain playback puts it.
    pub(super) fn time_of(&self, tick: i64) -> f64 {
        let (frame, share) = split(tick);
        let [from_s, to_s] = [frame, frame + 1].map(|at| self.clip.time_of(at as u64, self.rate));
        from_s + (to_s - from_s) * share
    }
}

/// The frame at or before `tick`, and the share of the way to the next.
pub(super) fn split(tick: i64) -> (usize, f64) {
    ((tick / TICKS_A_FRAME) as usize, (tick % TICKS_A_FRAME) as f64 / TICKS_A_FRAME as f64)
}
