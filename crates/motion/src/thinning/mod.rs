//! Fits fewer keys to a clip, within an error that is measured in the world.

mod levers;
mod spans;

use self::spans::Spans;
use crate::{Clip, Part, Pose, Property, math::turn_between};

/// What is left of a track's allowance each time that a node below it is too far off.
const TIGHTENING: f64 = 0.75;
const MOST_ROUNDS: usize = 24;
/// The allowances are found on about this many frames. What they miss on the others is mended there alone.
const SAMPLED_FRAMES: usize = 256;

/// Which keys of a clip are needed.
#[derive(Debug)]
pub struct Thinning {
    /// For each track, in order. The first and the last key are always among them.
    pub kept: Vec<Vec<usize>>,
    /// The farthest that a joint, or the skin that it moves, can be from the full clip on a key.
    pub worst_error_m: f64,
}

/// A clip, and the keys that it keeps so far.
struct Fit<'a> {
    clip: &'a Clip,
    rest: &'a Pose,
    reach_m: Vec<f64>,
    /// What the joints may use of the tolerance.
    limit_m: f64,
    tracks: Vec<Spans<'a>>,
}

impl Thinning {
    /// `clip` must be linear, with all its tracks keyed at the same times. `parts` is its mesh.
    pub fn within(tolerance_m: f64, clip: &Clip, rest: &Pose, parts: &[Part]) -> Self {
        let mut first = rest.clone();
        clip.sample(0.0, &mut first);
        let reach_m = levers::skin_reach(&first, parts);
        let arms_m = levers::arms_m(&first, &reach_m);
        let levers_m = Vec::from_iter(
            clip.tracks.iter().map(|track| levers::lever_m(track, &first, &arms_m, parts)),
        );
        // A morph's error comes on top of the joints'.
        let is_morph = |track: usize| clip.tracks[track].property == Property::MorphWeights;
        let spare_m = if (0..levers_m.len()).any(is_morph) { 0.1 * tolerance_m } else { 0.0 };
        let tracks = clip.tracks.iter().map(Spans::of).collect();
        let mut fit = Fit { clip, rest, reach_m, limit_m: tolerance_m - spare_m, tracks };
        let allowed = |track| if is_morph(track) { spare_m } else { tolerance_m } / levers_m[track];
        fit.tighten((0..levers_m.len()).map(allowed).collect());
        let worst_error_m = fit.mend(&levers_m) + spare_m;
        Self { kept: fit.tracks.iter().map(Spans::kept).collect(), worst_error_m }
    }
}

impl Fit<'_> {
    fn frames(&self) -> usize {
        self.clip.tracks.first().map_or(0, |track| track.curve.times_s().len())
    }

    /// Fits each track to what it is `allowed`, and lowers that while any node below it is too far off.
    fn tighten(&mut self, mut allowed: Vec<f64>) {
        // An odd stride is less likely to keep time with a gait.
        let sampled =
            Vec::from_iter((0..self.frames()).step_by((self.frames() / SAMPLED_FRAMES) | 1));
        for _ in 0..MOST_ROUNDS {
            self.tracks.iter_mut().zip(&allowed).for_each(|(track, &allowed)| track.fit(allowed));
            let mut is_to_blame = vec![false; allowed.len()];
            self.play(&sampled, &mut |_, _, blamed| {
                blamed.iter().for_each(|&track| is_to_blame[track] = true)
            });
            if !is_to_blame.contains(&true) {
                return;
            }
            allowed
                .iter_mut()
                .zip(is_to_blame)
                .filter(|own| own.1)
                .for_each(|own| *own.0 *= TIGHTENING);
        }
    }

    /// Plays every frame, and keeps more keys on those that are too far off. Gives the worst error that is left.
    fn mend(&mut self, levers_m: &[f64]) -> f64 {
        let (mut errors_m, mut doubtful) =
            (vec![0.0; self.frames()], Vec::from_iter(0..self.frames()));
        while !doubtful.is_empty() {
            let mut wanted = Vec::new();
            self.play(&doubtful, &mut |frame, error_m, blamed| {
                errors_m[frame] = error_m;
                let miss_m = |&track: &usize| {
                    Some((track, self.tracks[track].miss(frame)? * levers_m[track]))
                };
                let misses_m = Vec::from_iter(blamed.iter().filter_map(miss_m));
                let most_m = misses_m.iter().fold(0.0, |most_m, own| own.1.max(most_m));
                wanted.extend(
                    misses_m.iter().filter(|own| own.1 >= 0.5 * most_m).map(|own| (own.0, frame)),
                );
            });
            let mut has_changed = vec![false; errors_m.len()];
            for (track, frame) in wanted {
                has_changed[self.tracks[track].keep(frame)].fill(true);
            }
            doubtful = (0..errors_m.len()).filter(|&frame| has_changed[frame]).collect();
        }
        errors_m.into_iter().fold(0.0, f64::max)
    }

    /// Visits each of `frames` with its worst error, and the tracks that move a node which is too far off.
    fn play(&self, frames: &[usize], visit: &mut dyn FnMut(usize, f64, &[usize])) {
        let thinned =
            Clip { tracks: self.tracks.iter().map(Spans::thinned).collect(), ..Clip::REST };
        let (mut full, mut thin, skeleton) =
            (self.rest.clone(), self.rest.clone(), self.rest.skeleton());
        for &frame in frames {
            let time_s = self.clip.tracks[0].curve.times_s()[frame];
            self.clip.sample(time_s, &mut full);
            thinned.sample(time_s, &mut thin);
            let (mut worst_m, mut is_off) = (0.0, vec![false; self.reach_m.len()]);
            for &node in skeleton.order().iter().rev() {
                let error_m = error_m([&full, &thin], node, self.reach_m[node]);
                worst_m = error_m.max(worst_m);
                is_off[node] |= error_m > self.limit_m;
                skeleton.parent(node).into_iter().for_each(|parent| is_off[parent] |= is_off[node]);
            }
            let is_blamed = |&track: &usize| is_off[self.clip.tracks[track].node];
            visit(frame, worst_m, &Vec::from_iter((0..self.tracks.len()).filter(is_blamed)));
        }
    }
}

/// The farthest that `node`, or anything within `reach_m` of it, can be from one pose to the other.
fn error_m(poses @ [full, thin]: [&Pose; 2], node: usize, reach_m: f64) -> f64 {
    let [a, b] = poses.map(|pose| pose.world_from_node(node).matrix3);
    let stretch = |axis: usize| {
        ((b.col(axis).length_squared() / a.col(axis).length_squared()).sqrt() - 1.0).abs()
    };
    let strain = turn_between(full.rotation(node), thin.rotation(node)).length()
        + (0..3).map(stretch).fold(0.0, f64::max).min(1.0);
    full.position(node).distance(thin.position(node)) + strain * reach_m
}
