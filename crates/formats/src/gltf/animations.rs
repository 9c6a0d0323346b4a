use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use stillpoint_motion::{Clip, Curve, Interpolation, Property, Skeleton, Track};

use super::{
    accessors::Accessors,
    document::{Document, Sampler},
    follow, problem,
    single_weights::{SingleWeight, merged},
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
        let (mut tracks, mut skipped) = (Vec::new(), Vec::new());
        let mut single_weights = Vec::new();
        for (index, channel) in animation.channels.iter().enumerate() {
            let path = format_args!("animations[{clip_index}].channels[{index}]");
            let pointer = channel.target.pointer();
            let Some((node, driven)) = node_and_property(&pointer) else {
                skipped.push(pointer);
                continue;
            };
            let morphs = follow(skeleton.nodes(), "nodes", node, path)?.morph_weights.len();
            let morph = driven.strip_prefix("weights/").and_then(|morph| morph.parse().ok());
            let (property, width) = match driven {
                "translation" => (Property::Translation, 3),
                "rotation" => (Property::Rotation, 4),
                "scale" => (Property::Scale, 3),
                "weights" if morphs > 0 => (Property::MorphWeights, morphs),
                _ if morph.is_some_and(|morph| morph < morphs) => (Property::MorphWeights, 1),
                _ => {
                    skipped.push(pointer);
                    continue;
                }
            };
            let sampler = follow(&animation.samplers, "samplers", channel.sampler, path)?;
            let path = format_args!("animations[{clip_index}].samplers[{}]", channel.sampler);
            let interpolation = interpolation(sampler).map_err(|cause| problem(path, cause))?;
            let curve = curves.read(sampler, width, interpolation, path)?;
            match morph {
                Some(morph) => {
                    let times_s = curves.times_s[&sampler.input].clone();
                    let single = SingleWeight { node, morph, curve, times_s, interpolation };
                    single_weights.push(single);
                }
                None => tracks.push(Track { node, property, curve }),
            }
        }
        while let Some(&SingleWeight { node, .. }) = single_weights.first() {
            let singles = Vec::from_iter(single_weights.extract_if(.., |own| own.node == node));
            let curve = merged(&singles, &skeleton.nodes()[node].morph_weights)
                .map_err(|cause| problem(format!("animations[{clip_index}]"), cause))?;
            tracks.push(Track { node, property: Property::MorphWeights, curve });
        }
        if let Some(first) = skipped.first() {
            let cause = format!(
                "{} of its channels move no node or morph, and were passed over. The first is `{first}`",
                skipped.len()
            );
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

fn node_and_property(pointer: &str) -> Option<(usize, &str)> {
    let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((node.parse().ok()?, property))
}

fn interpolation(sampler: &Sampler) -> Result<Interpolation, String> {
    match sampler.interpolation.as_deref() {
        None | Some("LINEAR") => Ok(Interpolation::Linear),
        Some("STEP") => Ok(Interpolation::Step),
        Some("CUBICSPLINE") => Ok(Interpolation::Cubic),
        Some(other) => Err(format!("`{other}` is no interpolation")),
    }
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
        interpolation: Interpolation,
        path: impl Display + Copy,
    ) -> Result<Curve, Problem> {
        if !self.times_s.contains_key(&sampler.input) {
            let times_s = self.accessors.rows::<1>(sampler.input, path)?;
            self.times_s.insert(sampler.input, times_s.as_flattened().into());
        }
        let (values, _) = self.accessors.numbers(sampler.output, path)?;
        Curve::new(self.times_s[&sampler.input].clone(), values, width, interpolation)
            .map_err(|error| problem(path, error))
    }
}
