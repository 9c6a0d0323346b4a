//! Edits to a take's keys. A setup holds only what differs from the file.

use std::sync::Arc;

use stillpoint_motion::{Clip, Key, Keys, Property, Skeleton, Track};

use crate::document::{BadValue, setup::TrackEdit};

/// The clips of a take's file.
#[derive(Clone)]
pub(crate) struct Clips {
    /// What the edits are measured from.
    pub(crate) unedited: Vec<Arc<Clip>>,
    pub(crate) edited: Vec<Arc<Clip>>,
}

fn track_of(clip: &Clip, node: usize, property: Property) -> Option<usize> {
    clip.tracks.iter().rposition(|track| (track.node, track.property) == (node, property))
}

/// Where the clip has no such track, one key of the rest pose. An error says what the node lacks.
pub(crate) fn keys_of(
    clip: &Clip,
    skeleton: &Skeleton,
    node: usize,
    property: Property,
) -> Result<Keys, String> {
    let (count, is_rotation) = (skeleton.nodes().len(), property == Property::Rotation);
    let own = skeleton
        .nodes()
        .get(node)
        .ok_or(format!("there is no node {node}: the file has {count}"))?;
    if let Some(track) = track_of(clip, node, property) {
        return Ok(Keys::of(&clip.tracks[track].curve, is_rotation));
    }
    let value: Vec<f64> = match property {
        Property::Translation => own.rest.translation.to_array().into(),
        Property::Rotation => own.rest.rotation.to_array().into(),
        Property::Scale => own.rest.scale.to_array().into(),
        Property::MorphWeights if own.morph_weights.is_empty() => {
            return Err(format!("node {node} has no morphs"));
        }
        Property::MorphWeights => own.morph_weights.clone(),
    };
    let width = value.len();
    Keys::new(vec![Key::linear(clip.start_s(), value)], width, is_rotation)
}

fn aligned(clip: &Arc<Clip>) -> Arc<Clip> {
    match clip.whips().next() {
        Some(_) => Arc::new(Clip::clone(clip).with_aligned_rotations()),
        None => clip.clone(),
    }
}

impl Clips {
    pub(crate) fn new(
        clips: Vec<Arc<Clip>>,
        skeleton: &Skeleton,
        edits: &[TrackEdit],
        aligns_rotations: bool,
    ) -> Result<Self, BadValue> {
        let unedited = if aligns_rotations { clips.iter().map(aligned).collect() } else { clips };
        let mut edited = unedited.clone();
        for (index, edit) in edits.iter().enumerate() {
            edit.apply(&mut edited, skeleton, aligns_rotations)
                .map_err(|cause| BadValue::new(format!("take.curves[{index}]"), cause))?;
        }
        Ok(Self { unedited, edited })
    }
}

/// Times that can be searched, with -0 as 0.
fn sorted(times: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut times: Vec<f64> = times.map(|time| time + 0.0).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn has(times: &[f64], time: f64) -> bool {
    times.binary_search_by(|own| own.total_cmp(&(time + 0.0))).is_ok()
}

/// Those of `keys` at one time. Two make a jump.
pub(crate) fn at_time(keys: &[Key], time: f64) -> &[Key] {
    &keys[keys.partition_point(|key| key.time < time)..keys.partition_point(|key| key.time <= time)]
}

/// The keys of `now` that `before` lacks, and the times of those that are gone.
pub(crate) fn difference(before: &Keys, now: &Keys) -> (Vec<Key>, Vec<f64>) {
    let [before, now] = [before, now].map(Keys::keys);
    let changed = now.iter().filter(|key| at_time(before, key.time) != at_time(now, key.time));
    let gone = before.iter().filter(|key| at_time(now, key.time).is_empty());
    (changed.cloned().collect(), gone.map(|key| key.time).collect())
}

impl TrackEdit {
    pub(crate) fn made_to(&self, before: &Keys, aligns_rotations: bool) -> Result<Keys, String> {
        let Self { property, keys, removed, .. } = self;
        let gone = sorted(keys.iter().map(|key| key.time).chain(removed.iter().copied()));
        let kept = before.keys().iter().filter(|key| !has(&gone, key.time));
        let is_rotation = *property == Property::Rotation;
        let mut now = Keys::new(kept.chain(keys).cloned().collect(), before.width(), is_rotation)?;
        if aligns_rotations {
            now.align_hemispheres();
        }
        Ok(now)
    }

    fn apply(
        &self,
        clips: &mut [Arc<Clip>],
        skeleton: &Skeleton,
        aligns_rotations: bool,
    ) -> Result<(), String> {
        let Self { clip: id, node, property, .. } = self;
        let now = self
            .made_to(&keys_of(id.among(clips)?, skeleton, *node, *property)?, aligns_rotations)?;
        let curve = now.to_curve().map_err(|error| error.to_string())?;

        let (clip, track) =
            (Arc::make_mut(&mut clips[id.0]), Track { node: *node, property: *property, curve });
        match track_of(clip, *node, *property) {
            Some(index) => clip.tracks[index] = track,
            None => clip.tracks.push(track),
        }
        Ok(())
    }
}
