use std::{collections::BTreeSet, sync::Arc};

use glam::DQuat;
use stillpoint_motion::{
    Clip, Curve, Interpolation, KeyGrid, Property, Rate, Skeleton, Track, Transform,
};

use super::{
    bounded, channels_of, index_of,
    nodes::unmirroring,
    problem, refusal,
    resampling::{Extrapolation, MOST_ADDED_KEYS, close_cubics_s, without_euler_jumps},
    stated, vector,
};
use crate::Problem;

/// Cubic and Euler curves become straight keys, at least this many a second.
const LEAST_RESAMPLING_FPS: f64 = 120.0;

/// Longer than the rounding of a time, which could put a sample just before a repeated step.
const INSTANT_S: f64 = 1e-9;

/// A clip for each take. `unposed` is each node's transform where a take does not drive it.
pub(super) fn clips(
    scene: &ufbx::Scene,
    skeleton: &Skeleton,
    unposed: &[Transform],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Arc<Clip>>, Problem> {
    let rate =
        Rate::from_frame_time(1.0 / scene.settings.frames_per_second).unwrap_or(Rate::DEFAULT);
    let clip = |take: &ufbx::AnimStack| {
        let rate = stated::rate(take).unwrap_or(rate);
        let fps = rate.fps() * (LEAST_RESAMPLING_FPS / rate.fps()).ceil();
        let name = take.element.name.to_string();
        let mut warn =
            |loss| warnings.push(problem(&name, format!("it is too long to resample, so {loss}")));
        let cubic_keys = close_cubics_s(&take.anim) * (fps - rate.fps());
        if cubic_keys > MOST_ADDED_KEYS {
            warn("its cubic curves run straight from frame to frame");
        }
        let follows_close_keys = cubic_keys > 0.0 && cubic_keys <= MOST_ADDED_KEYS;
        let options = ufbx::BakeOpts {
            temp_allocator: bounded(),
            result_allocator: bounded(),
            resample_rate: fps,
            // 0 asks for the default.
            minimum_sample_rate: if follows_close_keys { fps } else { 0.0 },
            max_keyframe_segments: 512,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(scene, &take.anim, options).map_err(|error| refusal(&name, &error))?;
        let is_keyed = baked.nodes.count + baked.elements.count > 0;
        let ranges = [[take.time_begin, take.time_end], [baked.key_time_min, baked.key_time_max]];
        let range = ranges
            .into_iter()
            .find(|[start_s, end_s]| is_keyed && start_s < end_s && (end_s - start_s).is_finite());
        let [start_s, end_s] = range.unwrap_or_default();
        let beyond = Extrapolation::of(scene, &take.anim, [start_s, end_s], fps);
        let beyond = beyond.unwrap_or_else(|| {
            warn("its curves hold their ends, and do not repeat");
            Extrapolation::default()
        });
        let mut tracks = Vec::new();
        for node in &scene.nodes {
            let Some(index) = index_of(node) else { continue };
            let keys = baked.nodes.iter().find(|keys| keys.typed_id == node.element.typed_id);
            let is_bound = unposed[index] != skeleton.nodes()[index].rest;
            let lists = keys
                .map(|keys| transform_keys(node, &take.anim, keys, &beyond))
                .or(is_bound.then(|| held(unposed[index])));
            let morphs = morph_keys(node, &take.anim, &baked, &beyond)
                .map(|keys| (Property::MorphWeights, keys));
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
        let keys = (rate.frames_in(end_s - start_s) as usize).saturating_add(1);
        let grid = KeyGrid { rate, start_s, step_s: rate.seconds_at(1), keys };
        Ok(Arc::new(Clip { name: Some(name), tracks, grid: Some(grid) }))
    };
    (&scene.anim_stacks).into_iter().map(clip).collect()
}

/// Each with its time.
type Keys = Vec<(f64, Vec<f64>)>;

fn transform_keys(
    node: &ufbx::Node,
    anim: &ufbx::Anim,
    baked: &ufbx::BakedNode,
    beyond: &Extrapolation,
) -> [(Property, Keys); 3] {
    let (turn, signs) = unmirroring(node);
    let translation = |value| vector(value).to_array().into();
    let rotation = |q: ufbx::Quat| (DQuat::from_xyzw(q.x, q.y, q.z, q.w) * turn).to_array().into();
    let scale = |value| (vector(value) * signs).to_array().into();
    let mut lists: [Keys; 3] = [
        baked.translation_keys.iter().map(|key| (key.time, translation(key.value))).collect(),
        without_euler_jumps(&baked.rotation_keys)
            .into_iter()
            .map(|key| (key.time, rotation(key.value)))
            .collect(),
        baked.scale_keys.iter().map(|key| (key.time, scale(key.value))).collect(),
    ];
    let mut added = [const { Keys::new() }; 3];
    for time_s in beyond.times_s(&node.element) {
        let at = ufbx::evaluate_transform(anim, node, time_s + INSTANT_S);
        let values = [translation(at.translation), rotation(at.rotation), scale(at.scale)];
        added.iter_mut().zip(values).for_each(|(keys, value)| keys.push((time_s, value)));
    }
    lists.iter_mut().zip(added).for_each(|(keys, added)| fill_in(keys, added));
    let [translations, rotations, scales] = lists;
    [
        (Property::Translation, translations),
        (Property::Rotation, rotations),
        (Property::Scale, scales),
    ]
}

/// Adds those of `added` that fall between `keys` or beyond them. Both are in order.
fn fill_in(keys: &mut Keys, added: Keys) {
    if added.iter().chain(&*keys).all(|(_, value)| keys.first().is_some_and(|key| key.1 == *value))
    {
        return;
    }
    let mut own = std::mem::take(keys).into_iter().peekable();
    for key in added {
        keys.extend(std::iter::from_fn(|| own.next_if(|own| own.0 <= key.0 + INSTANT_S)));
        if keys.last().is_none_or(|last| last.0 < key.0 - INSTANT_S) {
            keys.push(key);
        }
    }
    keys.extend(own);
}

fn held(Transform { translation, rotation, scale }: Transform) -> [(Property, Keys); 3] {
    [
        (Property::Translation, vec![(0.0, translation.to_array().into())]),
        (Property::Rotation, vec![(0.0, rotation.to_array().into())]),
        (Property::Scale, vec![(0.0, scale.to_array().into())]),
    ]
}

/// All of a node's weights, at every time at which any of them has a key or needs one.
fn morph_keys(
    node: &ufbx::Node,
    anim: &ufbx::Anim,
    baked: &ufbx::BakedAnim,
    beyond: &Extrapolation,
) -> Option<Keys> {
    let channels = channels_of(node);
    let ids: BTreeSet<u32> = channels.iter().map(|channel| channel.element.element_id).collect();
    let keyed = baked.elements.iter().filter(|element| ids.contains(&element.element_id));
    let mut times: Vec<f64> = keyed
        .flat_map(|element| &element.props)
        .flat_map(|prop| &prop.keys)
        .map(|key| key.time)
        .chain(channels.iter().flat_map(|channel| beyond.times_s(&channel.element)))
        .collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let weights = |time| {
        channels.iter().map(|channel| ufbx::evaluate_blend_weight(anim, channel, time)).collect()
    };
    (!times.is_empty()).then(|| times.into_iter().map(|time| (time, weights(time))).collect())
}
