use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use stillpoint_motion::{Clip, Curve, Interpolation, Property, Skeleton, Track};

use super::{
    accessors::Accessors,
    document::{Document, Sampler},
    follow, problem,
};
use crate::Problem;

pub(super) fn clips(
    document: &Document,
    accessors: &Accessors,
    skeleton: &Skeleton,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Arc<Clip>>, Problem> {
    let mut curves = Curves { accessors, times_s: BTreeMap::new() };
    let mut clips = Vec::new();
    for (clip_index, animation) in document.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            let path = format_args!("animations[{clip_index}].channels[{index}]");
            let Some(node) = channel.target.node else { continue };
            let morphs = follow(skeleton.nodes(), "nodes", node, path)?.morph_weights.len();
            let (property, width) = match channel.target.path.as_str() {
                "translation" => (Property::Translation, 3),
                "rotation" => (Property::Rotation, 4),
                "scale" => (Property::Scale, 3),
                "weights" if morphs > 0 => (Property::MorphWeights, morphs),
                _ => continue,
            };
            let sampler = follow(&animation.samplers, "samplers", channel.sampler, path)?;
            let path = format_args!("animations[{clip_index}].samplers[{}]", channel.sampler);
            tracks.push(Track { node, property, curve: curves.read(sampler, width, path)? });
        }
        let skipped = animation.channels.len() - tracks.len();
        if skipped > 0 {
            let cause =
                format!("{skipped} of its channels move no node or morph, and were passed over");
            warnings.push(problem(format!("animations[{clip_index}]"), cause));
        }
        let clip = Clip { name: animation.name.clone(), tracks, grid: None };
        if let Some((node, time_s)) = clip.whips().next() {
            let name = skeleton.nodes()[node].name.clone().unwrap_or(format!("node {node}"));
            let others = match clip.whips().count() - 1 {
                0 => String::new(),
                more => format!(" (and in {more} more places)"),
            };
            let cause = format!(
                "cubic rotation keys of {name} lie in opposite hemispheres after {time_s:.3} s{others}, so it whips round the long way, as glTF specifies. Set take.align_rotations to take the short way"
            );
            warnings.push(problem(format!("animations[{clip_index}]"), cause));
        }
        clips.push(Arc::new(clip));
    }
    Ok(clips)
}

struct Curves<'a> {
    accessors: &'a Accessors<'a>,
    /// By accessor, so that tracks keyed together share their times.
    times_s: BTreeMap<usize, Arc<[f64]>>,
}

impl Curves<'_> {
    fn read(
        &mut self,
        sampler: &Sampler,
        width: usize,
        path: impl Display + Copy,
    ) -> Result<Curve, Problem> {
        let interpolation = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => Interpolation::Linear,
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => return Err(problem(path, format!("`{other}` is no interpolation"))),
        };
        if !self.times_s.contains_key(&sampler.input) {
            let times_s = self.accessors.rows::<1>(sampler.input, path)?;
            self.times_s.insert(sampler.input, times_s.as_flattened().into());
        }
        let (values, _) = self.accessors.numbers(sampler.output, path)?;
        Curve::new(self.times_s[&sampler.input].clone(), values, width, interpolation)
            .map_err(|error| problem(path, error))
    }
}
