use std::{collections::BTreeSet, sync::Arc};

use crate::{Clip, Pose, Property, clip};

/// Plays a clip again and again into one pose, and reads only the tracks that change it.
#[derive(Clone, Debug)]
pub struct Sampler {
    clip: Arc<Clip>,
    /// Indices into the clip's.
    moving: Vec<usize>,
}

impl Sampler {
    pub fn new(clip: Arc<Clip>) -> Self {
        let mut driven = BTreeSet::new();
        // A constant track still counts where it overrides an earlier one.
        let moves = |&index: &usize| {
            let track = &clip.tracks[index];
            let is_second = !driven.insert((track.node, track.property as u8));
            is_second || track.curve.constant_span().is_none()
        };
        Self { moving: (0..clip.tracks.len()).filter(moves).collect(), clip }
    }

    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    /// Whether [`Self::resample`] writes that `property` of `node`.
    #[doc(hidden)]
    pub fn moves(&self, node: usize, property: Property) -> bool {
        let mut tracks = self.moving.iter().map(|&index| &self.clip.tracks[index]);
        tracks.any(|track| (track.node, track.property) == (node, property))
    }

    /// Leaves out the tracks of the nodes that are out of `pose`'s focus.
    pub fn keep_to_focus_of(&mut self, pose: &Pose) {
        self.moving.retain(|&index| pose.is_in_focus(self.clip.tracks[index].node));
    }

    /// `pose` must already hold a [sample](Clip::sample) of the clip, from any time.
    pub fn resample(&self, time_s: f64, pose: &mut Pose) {
        let tracks = self.moving.iter().map(|&index| &self.clip.tracks[index]);
        pose.edit(|skeleton, locals, weights| {
            clip::write(tracks, time_s, skeleton, locals, weights)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Curve, Interpolation, Node, Property, Skeleton, Track, Transform};

    #[test]
    fn gives_what_the_whole_clip_gives() {
        let track = |node, property, [from, to]: [f64; 2]| {
            let curve = Curve::new(
                [0.0, 1.0].into(),
                [[from; 3], [to; 3]].concat(),
                3,
                Interpolation::Linear,
            );
            Track { node, property, curve: curve.unwrap() }
        };
        let tracks = vec![
            track(0, Property::Scale, [2.0, 2.0]),
            track(0, Property::Translation, [0.0, 1.0]),
            track(1, Property::Translation, [0.0, 1.0]),
            track(1, Property::Translation, [5.0, 5.0]),
        ];
        let clip = Arc::new(Clip { tracks, ..Clip::REST });
        let skeleton = Skeleton::new(vec![Node::new(None, None, Transform::IDENTITY); 2]).unwrap();
        let mut whole = Pose::rest(&Arc::new(skeleton), Transform::IDENTITY);
        clip.sample(0.0, &mut whole);
        let (sampler, mut quick) = (Sampler::new(clip.clone()), whole.clone());
        clip.sample(0.5, &mut whole);
        sampler.resample(0.5, &mut quick);
        assert_eq!((quick, sampler.moving), (whole, vec![1, 2, 3]));
    }
}
