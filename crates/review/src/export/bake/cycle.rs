//! Finds the frames of a take that come nearest to being a cycle.

use std::ops::RangeInclusive;

use glam::DVec3;
use stillpoint_formats::Play;
use stillpoint_motion::Rate;

use super::{
    armature::Armature,
    stance::{Stance, angle_near},
};

/// Closing a seam reads three frames at each end.
pub(super) const FEWEST_FRAMES: u64 = 6;
/// Ten minutes at 120 fps. The search keeps some joints of every frame.
pub(super) const MOST_FRAMES: u64 = 72_000;
/// No gait has a shorter stride. The whole range is tried too, however long it is.
const CYCLE_S: RangeInclusive<f64> = 0.35..=10.0;
const SEARCH_FPS: f64 = 30.0;
const MOST_JOINTS: usize = 24;
/// A difference in velocity counts for as much as the gap that it opens in this time.
const VELOCITY_S: f64 = 0.1;
/// Seams below this count as equally good, on an adult.
const CLOSED_M: f64 = 0.005;
/// How much worse a cycle counts for each second that it lasts, so that one stride wins over several.
const COST_A_SECOND: f64 = 0.1;
/// Likewise for each radian that it turns, so that a straight stretch wins over a corner.
const COST_A_RADIAN: f64 = 0.5;
/// A seam that is wider than this shows however large the motion is, on an adult.
pub(super) const WIDE_SEAM_M: f64 = 0.05;

/// Frames count from the first that was searched, and lengths are a root mean square over the joints.
pub(super) struct Found {
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) seam_m: f64,
    /// How far the joints stray from their mean places, in the cycle and in all that was searched.
    pub(super) spreads_m: [f64; 2],
}

/// Some joints on each frame, as the body itself sees them.
struct Frames {
    joints: usize,
    stances: Vec<Stance>,
    places: Vec<DVec3>,
    /// Times [`VELOCITY_S`].
    velocities: Vec<DVec3>,
    /// Of the places on all frames before each, and of their squares.
    sums: Vec<DVec3>,
    squares: Vec<f64>,
}

impl Frames {
    fn of(play: &Play, armature: &Armature, joints: &[usize], rate: Rate) -> Self {
        let joints = Vec::from_iter(joints.iter().step_by(joints.len().div_ceil(MOST_JOINTS)));
        let (mut world, mut stances, width) = (Vec::new(), Vec::new(), joints.len());
        play(&mut |pose| {
            world.extend(joints.iter().map(|&&node| pose.position(node)));
            stances.push(armature.stance(pose).0);
        });
        let (places, velocities) = (Vec::new(), Vec::new());
        let mut frames = Self {
            joints: width,
            stances: Vec::new(),
            places,
            velocities,
            sums: vec![DVec3::ZERO; width],
            squares: vec![0.0],
        };
        let reach = rate.frames_in(1.0 / SEARCH_FPS).max(1) as usize;
        for (frame, stance) in stances.iter().enumerate() {
            let [from, to] = [frame.saturating_sub(reach), (frame + reach).min(stances.len() - 1)];
            let (unturn, mut squares) = (stance.turn().conjugate(), frames.squares[frame]);
            for joint in 0..width {
                let at = |frame: usize| world[frame * width + joint];
                let place = unturn * (at(frame) - stance.place_m);
                let velocity = (at(to) - at(from)) / rate.seconds_at((to - from) as u64);
                frames.places.push(place);
                frames.velocities.push(unturn * velocity * VELOCITY_S);
                frames.sums.push(frames.sums[frame * width + joint] + place);
                squares += place.length_squared();
            }
            frames.squares.push(squares);
        }
        Self { stances, ..frames }
    }

    fn gap(&self, values: &[DVec3], frames: [usize; 2]) -> f64 {
        let [first, last] = frames.map(|frame| &values[frame * self.joints..][..self.joints]);
        let squares = first.iter().zip(last).map(|(first, last)| first.distance_squared(*last));
        (squares.sum::<f64>() / self.joints as f64).sqrt()
    }

    fn spread_m(&self, [first, last]: [usize; 2]) -> f64 {
        let count = (last - first) as f64;
        let mean_square = (self.squares[last] - self.squares[first]) / count / self.joints as f64;
        let mean = self.gap(&self.sums, [first, last]) / count;
        (mean_square - mean * mean).max(0.0).sqrt()
    }
}

/// `play` must have at least [`FEWEST_FRAMES`]. Each cycle is judged by its seam beside how much it
/// moves, or the best would always be one in which the body stands still.
pub(super) fn find(play: &Play, armature: &Armature, joints: &[usize], rate: Rate) -> Found {
    let frames = Frames::of(play, armature, joints, rate);
    let (end, closed_m) = (frames.stances.len() - 1, CLOSED_M * armature.size);
    let mut best = (f64::INFINITY, [0, end]);
    let judge = |best: &mut (f64, [usize; 2]), ends: [usize; 2]| {
        let gap_m = frames.gap(&frames.places, ends);
        let seam_m = gap_m + frames.gap(&frames.velocities, ends) + closed_m;
        let (width, [first, last]) = (gap_m / (WIDE_SEAM_M * armature.size), ends);
        let turn = angle_near(frames.stances[last].heading - frames.stances[first].heading, 0.0);
        let burden =
            COST_A_SECOND * (last - first) as f64 / rate.fps() + COST_A_RADIAN * turn.abs();
        let cost =
            (1.0 + burden + width * width) * seam_m / (frames.spread_m(ends) + 0.1 * closed_m);
        if cost < best.0 {
            *best = (cost, ends);
        }
    };
    // A clip that was made to loop is left whole.
    let whole = [0, end];
    if frames.gap(&frames.places, whole) > (0.05 * frames.spread_m(whole)).min(0.2 * closed_m) {
        let stride = rate.frames_in(1.0 / SEARCH_FPS).max(1) as usize;
        let shortest = rate.frames_in(*CYCLE_S.start()).max(FEWEST_FRAMES - 1) as usize;
        let longest = rate.frames_in(*CYCLE_S.end()) as usize;
        judge(&mut best, whole);
        for first in (0..end).step_by(stride) {
            for last in (first + shortest..=end.min(first + longest)).step_by(stride) {
                judge(&mut best, [first, last]);
            }
        }
        let [firsts, lasts] = best.1.map(|at| at.saturating_sub(stride)..=end.min(at + stride));
        for first in firsts {
            for last in lasts.clone().filter(|&last| last >= first + shortest) {
                judge(&mut best, [first, last]);
            }
        }
    }
    let (_, ends @ [first, last]) = best;
    let spreads_m = [ends, whole].map(|ends| frames.spread_m(ends));
    Found { first, last, seam_m: frames.gap(&frames.places, ends), spreads_m }
}
