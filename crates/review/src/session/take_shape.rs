//! What a take shows of how it was made: its keys, a reference pose at its start, and whether it loops.

use glam::DVec3;
use stillpoint_motion::{Pose, Rate, Role, math::horizontal};
use stillpoint_solver::Take;

use super::{Actor, Making, Session};

/// A take whose ends are nearer than this share of its widest move is taken for a loop.
const LOOP_GAP: f64 = 0.12;
/// Unless its joints are farther apart than this on average, for an adult.
const WIDEST_LOOP_GAP_M: f64 = 0.035;
/// A longer take that ends as it began does so by chance, or by standing still.
const LONGEST_GUESSED_LOOP_S: f64 = 8.0;
/// A performer starts and ends at rest, so a capture must be shorter still, or close all but exactly.
const LONGEST_CAPTURED_LOOP_S: f64 = 4.0;
/// A converter takes no more keys than this to leave its reference pose.
const EASED_KEYS: u64 = 5;
/// No adult's joints move this fast on average.
const FASTEST_MPS: f64 = 12.0;

impl Actor {
    /// Frames from one of the file's keys to the next, where it is keyed evenly.
    pub(super) fn key_stride(&self, rate: Rate) -> usize {
        let stride = self.clip.key_rate().map_or(1.0, |keys| keys.convert(1, rate));
        (stride - 0.01).ceil().clamp(1.0, 1000.0) as usize
    }

    /// Converters often put a T-pose on the first key, which is no part of the motion.
    pub(super) fn first_true_frame(&self, take: &Take, source_at: &dyn Fn(u64) -> Pose) -> u64 {
        let (stride, Some(body)) = (self.key_stride(take.rate()) as u64, &self.take.body) else {
            return 0;
        };
        if take.last_frame() < 4 * stride {
            return 0;
        }
        let keys = (take.last_frame() / stride).min(EASED_KEYS + 2);
        let poses = Vec::from_iter((0..=keys).map(|key| source_at(key * stride)));
        let mean_move = |pair: &[Pose]| {
            let moves = pair[0].positions().zip(pair[1].positions()).map(|(a, b)| a.distance(b));
            moves.sum::<f64>() / pair[0].locals().len() as f64
        };
        let steps_m = Vec::from_iter(poses.windows(2).map(mean_move));
        let (jump_m, last_m) = (steps_m[0], steps_m[steps_m.len() - 1]);
        // Some ease out of it over a few more keys, which is still too fast for a body.
        let fastest_m = FASTEST_MPS * body.size() * take.rate().seconds_at(stride);
        let is_easing = |step_m: &&f64| **step_m > (0.5 * fastest_m).max(2.5 * last_m);
        let easing = steps_m[1..].iter().take_while(is_easing);
        let is_eased = jump_m > fastest_m.max(4.0 * last_m);
        let is_apart = jump_m > 0.08 * body.size() && (is_eased || jump_m > 4.0 * steps_m[1]);
        if is_apart { (1 + easing.count() as u64).min(keys - 1) * stride } else { 0 }
    }
}

impl Session {
    /// See [`Actor::key_stride`].
    pub(crate) fn key_stride(&self) -> usize {
        self.actor().key_stride(self.rate)
    }

    /// See [`Actor::first_true_frame`].
    pub(crate) fn first_true_frame(&self) -> u64 {
        self.actor().first_true_frame(self.player().take(), &|frame| self.player().source_at(frame))
    }

    /// By its name, or because it ends about as it starts.
    pub(super) fn seems_to_loop(&self) -> bool {
        if self.player().take().run().is_some() || self.actor().module.is_some() {
            return false;
        }
        let first_frame = self.first_true_frame();
        let size = self.actor().take.body.as_ref().map_or(1.0, |body| body.bulk());
        let name = self
            .actor()
            .clip
            .name
            .as_deref()
            .unwrap_or(&self.actor().take.source.name)
            .to_lowercase();
        let frames = self.last_frame() - first_frame;
        if name.contains("loop") || name.replace("bicycle", "").contains("cycle") {
            return true;
        }
        let roles = &self.actor().take.roles;
        let root = roles.get(Role::Hips);
        let in_place = |pose: &Pose| -> Vec<DVec3> {
            let under = root.map_or(DVec3::ZERO, |root| horizontal(pose.position(root)));
            // Helper bones would weigh by their number.
            let body = roles.iter().map(|(_, node)| pose.position(node) - under);
            if root.is_some() { body.collect() } else { pose.positions().collect() }
        };
        let first = in_place(&self.player().source_at(first_frame));
        let gap = |eighths: u64| {
            let places = in_place(&self.player().source_at(first_frame + frames * eighths / 8));
            places.iter().zip(&first).map(|(place, start)| place.distance(*start)).sum::<f64>()
        };
        let (duration_s, widest_m) =
            (self.rate.seconds_at(frames), WIDEST_LOOP_GAP_M * size * first.len() as f64);
        duration_s <= LONGEST_GUESSED_LOOP_S
            && gap(8) < widest_m
            && gap(8) < LOOP_GAP * (1..8).map(gap).fold(0.0, f64::max)
            && (duration_s <= LONGEST_CAPTURED_LOOP_S
                || gap(8) < 0.1 * widest_m
                || self.making() != Making::Captured)
    }
}
