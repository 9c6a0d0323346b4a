//! Whether a take was captured or keyed, which tells a fault of capture from an animator's choice.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Pose, Rate,
    math::{percentile, turn_between},
};

use super::Session;

/// How many instants of a take are looked at.
const MOST_SAMPLES: u64 = 240;
/// A take that has more of either has noise. Keys are often sharp, so a package's must have some of both. See [`Session::noise`].
const LEAST_ROUGHNESS: f64 = 0.9;
const LEAST_TORTUOSITY: f64 = 0.012;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Making {
    /// Its joints carry the noise of a sensor or a model, so none of them is ever quite still.
    Captured,
    /// It has a key on every frame, and no noise.
    Smooth,
    /// By hand, so its holds and snaps are meant.
    Keyed,
}

impl Session {
    pub(crate) fn making(&self) -> Making {
        *self.making.get_or_init(|| self.guess_making())
    }

    fn guess_making(&self) -> Making {
        let (clip, model) = (&self.actor().clip, &self.actor().take.source.model);
        // A file of frames, such as a BVH, has a key on each of them, however slow it is.
        let is_of_frames = model.declared.is_none() || model.is_of_arrays();
        let sparse_share = if is_of_frames { 0.0 } else { clip.sparse_share() };
        // An animation package writes a library, a clip with its character, or a take with a declared range.
        let is_from_package = !is_of_frames
            && model.stated_space().is_none()
            && (model.clips.len() > 1
                || model.has_mesh()
                || clip.grid.is_some()
                || sparse_share > 0.2);
        let [roughness, tortuosity] = self.noise();
        let is_noisy = match is_from_package {
            true => tortuosity > 1.5 * LEAST_TORTUOSITY && roughness > 0.1 * LEAST_ROUGHNESS,
            false => tortuosity > LEAST_TORTUOSITY || roughness > LEAST_ROUGHNESS,
        };
        let is_keyed = sparse_share > 0.5 || is_from_package && !is_noisy;
        // What a tree or a module does between its clips is nobody's keys.
        let is_of_keys = self.player().take().run().is_none() && self.actor().module.is_none();
        match (is_keyed, is_noisy) {
            (false, true) => Making::Captured,
            (true, _) if is_of_keys => Making::Keyed,
            _ => Making::Smooth,
        }
    }

    /// Of the usual moving joint, in the middle of the clip: how large its fourth differences are
    /// beside its second, and how far each of those leaves the plane of the two before it.
    ///
    /// Both are near 0 between an animator's keys, where a joint follows a cubic.
    fn noise(&self) -> [f64; 2] {
        let (clip, rig) = (&self.actor().clip, &self.actor().take);
        let rate = clip.key_rate().unwrap_or(Rate::DEFAULT);
        let stride = rate.frames_in(1.0 / 30.0).max(1);
        let count = clip.last_frame(rate) / stride;
        let major = rig.roles.iter().filter(|(role, _)| role.is_major()).map(|(_, node)| node);
        let nodes = if rig.body.is_some() { major.collect() } else { rig.figure_joints() };
        let mut pose = Pose::rest(&rig.source.model.skeleton, rig.space.world_from_model());
        let mut turns = vec![Vec::new(); nodes.len()];
        for index in
            (count.saturating_sub(MOST_SAMPLES) / 2 + 1..=count).take(MOST_SAMPLES as usize)
        {
            clip.sample(clip.time_of(index * stride, rate), &mut pose);
            turns
                .iter_mut()
                .zip(&nodes)
                .for_each(|(own, &node)| own.push(pose.locals()[node].rotation));
        }
        let measures = Vec::from_iter(turns.iter().filter_map(|turns| noise_of(turns)));
        [0, 1].map(|measure| percentile(measures.iter().map(|own| own[measure]), 0.5))
    }
}

/// None for a joint that hardly moves.
fn noise_of(turns: &[DQuat]) -> Option<[f64; 2]> {
    let differences =
        |values: &[DVec3]| Vec::from_iter(values.windows(2).map(|pair| pair[1] - pair[0]));
    let size =
        |values: &[DVec3], share| percentile(values.iter().map(|value| value.length()), share);
    let first = Vec::from_iter(turns.windows(2).map(|pair| turn_between(pair[0], pair[1])));
    let second = differences(&first);
    let volume = |three: &[DVec3]| {
        let [a, b, c] = [0, 1, 2].map(|index| three[index].normalize_or_zero());
        a.cross(b).dot(c).abs()
    };
    // Rounding alone bends a straight line every way.
    let curved = second.windows(3).filter(|three| three[1].length() > 1e-5);
    let roughness = size(&differences(&differences(&second)), 0.25) / size(&second, 0.6).max(1e-4);
    (size(&first, 0.8) > 1e-3).then(|| [roughness, percentile(curved.map(volume), 0.5)])
}
