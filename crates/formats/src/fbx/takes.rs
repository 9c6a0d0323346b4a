use std::{collections::BTreeSet, sync::Arc};

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Clip, Curve, Interpolation, KeyGrid, Property, Rate, Skeleton, Track, Transform,
};

use super::{bounded, channels_of, index_of, nodes::unmirroring, problem, refusal, vector};
use crate::Problem;

/// Cubic and Euler curves become straight keys, at least this many a second.
const LEAST_RESAMPLING_FPS: f64 = 120.0;

/// A clip for each take. `unposed` is each node's transform where a take does not drive it.
pub(super) fn clips(
    scene: &ufbx::Scene,
    skeleton: &Skeleton,
    unposed: &[Transform],
) -> Result<Vec<Arc<Clip>>, Problem> {
    let rate =
        Rate::from_frame_time(1.0 / scene.settings.frames_per_second).unwrap_or(Rate::DEFAULT);
    let clip = |take: &ufbx::AnimStack| {
        let name = take.element.name.to_string();
        let options = ufbx::BakeOpts {
            temp_allocator: bounded(),
            result_allocator: bounded(),
            resample_rate: rate.fps() * (LEAST_RESAMPLING_FPS / rate.fps()).ceil(),
            max_keyframe_segments: 512,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(scene, &take.anim, options).map_err(|error| refusal(&name, &error))?;
        let mut tracks = Vec::new();
        for node in &scene.nodes {
            let Some(index) = index_of(node) else { continue };
            let keys = baked.nodes.iter().find(|keys| keys.typed_id == node.element.typed_id);
            let is_bound = unposed[index] != skeleton.nodes()[index].rest;
            let lists = keys
                .map(|keys| transform_keys(keys, unmirroring(node)))
                .or(is_bound.then(|| held(unposed[index])));
            let morphs =
                morph_keys(node, &take.anim, &baked).map(|keys| (Property::MorphWeights, keys));
            for (property, keys) in
                lists.into_iter().flatten().chain(morphs).filter(|(_, keys)| !keys.is_empty())
            {
                let width = keys[0].1.len();
                let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
                let curve = Curve::new(times.into(), values.concat(), width, Interpolation::Linear);
                let curve = curve
                    .map_err(|error| problem(format!("{name}, {}", node.element.name), error))?;
                tracks.push(Track { node: index, property, curve });
            }
        }
        let is_keyed = baked.nodes.count + baked.elements.count > 0;
        let ranges = [[take.time_begin, take.time_end], [baked.key_time_min, baked.key_time_max]];
        let range = ranges
            .into_iter()
            .find(|[start_s, end_s]| is_keyed && start_s < end_s && (end_s - start_s).is_finite());
        let [start_s, end_s] = range.unwrap_or_default();
        let keys = (rate.frames_in(end_s - start_s) as usize).saturating_add(1);
        let grid = KeyGrid { rate, start_s, step_s: rate.seconds_at(1), keys };
        Ok(Arc::new(Clip { name: Some(name), tracks, grid: Some(grid) }))
    };
    (&scene.anim_stacks).into_iter().map(clip).collect()
}

/// Each with its time.
type Keys = Vec<(f64, Vec<f64>)>;

fn transform_keys(keys: &ufbx::BakedNode, (turn, signs): (DQuat, DVec3)) -> [(Property, Keys); 3] {
    let vectors = |keys: &[ufbx::BakedVec3], factor: DVec3| {
        keys.iter().map(|key| (key.time, (vector(key.value) * factor).to_array().into())).collect()
    };
    let rotation = |&ufbx::BakedQuat { time, value: q, .. }: &_| {
        (time, (DQuat::from_xyzw(q.x, q.y, q.z, q.w) * turn).to_array().into())
    };
    [
        (Property::Translation, vectors(&keys.translation_keys, DVec3::ONE)),
        (Property::Rotation, keys.rotation_keys.iter().map(rotation).collect()),
        (Property::Scale, vectors(&keys.scale_keys, signs)),
    ]
}

fn held(Transform { translation, rotation, scale }: Transform) -> [(Property, Keys); 3] {
    [
        (Property::Translation, vec![(0.0, translation.to_array().into())]),
        (Property::Rotation, vec![(0.0, rotation.to_array().into())]),
        (Property::Scale, vec![(0.0, scale.to_array().into())]),
    ]
}

/// All of a node's weights, at every time at which any of them has a key.
fn morph_keys(node: &ufbx::Node, anim: &ufbx::Anim, baked: &ufbx::BakedAnim) -> Option<Keys> {
    let channels = channels_of(node);
    let ids: BTreeSet<u32> = channels.iter().map(|channel| channel.element.element_id).collect();
    let keyed = baked.elements.iter().filter(|element| ids.contains(&element.element_id));
    let mut times: Vec<f64> = keyed
        .flat_map(|element| &element.props)
        .flat_map(|prop| &prop.keys)
        .map(|key| key.time)
        .collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let weights = |time| {
        channels.iter().map(|channel| ufbx::evaluate_blend_weight(anim, channel, time)).collect()
    };
    (!times.is_empty()).then(|| times.into_iter().map(|time| (time, weights(time))).collect())
}
