use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use stillpoint_motion::{Clip, Curve, Interpolation, Part, Pose, Property, Track, Transform};

use super::{
    Baking, ClipHeader,
    document::{Document, items},
    meshes,
};
use crate::{Problem, SideFiles, gltf::stated};

const PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];
const PROPERTIES: [Property; 4] =
    [Property::Translation, Property::Rotation, Property::Scale, Property::MorphWeights];

/// Gathers poses, then writes them as the only clip of a GLB that holds the character too.
#[derive(Clone)]
pub struct GlbWriter<'a> {
    header: ClipHeader<'a>,
    document: Document,
    frames: usize,
    /// Each node of the skeleton that has morphs, with a node of the document that shows them.
    morphed: Vec<(usize, usize)>,
    /// For each node, the keys of each of [`PATHS`].
    keys: Vec<[Vec<f32>; 4]>,
}

fn properties(pose: &Pose, node: usize) -> [Vec<f32>; 4] {
    let Transform { translation, rotation, scale } = pose.locals()[node];
    [&translation.to_array()[..], &rotation.to_array(), &scale.to_array(), pose.morph_weights(node)]
        .map(|values| values.iter().map(|&value| value as f32).collect())
}

impl<'a> GlbWriter<'a> {
    /// Whether `bytes`, which have been read as a model, are a glTF or a GLB.
    pub fn can_extend(bytes: &[u8]) -> bool {
        bytes.starts_with(b"glTF") || crate::text::opening(bytes).starts_with('{')
    }

    /// Into the character's own glTF or GLB, which keeps its materials, skins and all else but clips.
    pub fn into_file(
        header: ClipHeader<'a>,
        file: &str,
        bytes: &[u8],
        side_files: &mut SideFiles,
    ) -> Result<Self, Problem> {
        let document =
            Document::adopt(bytes, side_files).map_err(|problem| problem.in_file(file))?;
        let nodes = 0..header.rest.locals().len();
        let morphed = nodes.filter(|&node| !header.rest.morph_weights(node).is_empty());
        Ok(Self::new(header, document.without_clips(), morphed.map(|node| (node, node)).collect()))
    }

    /// Into a new file, with skinned `parts` as the character's mesh.
    pub fn with_parts(header: ClipHeader<'a>, parts: &[Part]) -> Self {
        let (document, morphed) = meshes::document(header.rest.skeleton(), parts);
        Self::new(header, document, morphed)
    }

    /// With every pose of `baking` pushed.
    #[doc(hidden)]
    pub fn of(
        Baking { header, own_file, parts, side_files, play, .. }: Baking<'a>,
    ) -> Result<Self, Problem> {
        let mut writer = match own_file.filter(|(_, bytes)| Self::can_extend(bytes)) {
            Some((file, bytes)) => {
                Self::into_file(header, file, bytes, &mut |uri| side_files(uri))?
            }
            None => Self::with_parts(header, &parts()),
        };
        play(&mut |pose| writer.push(pose));
        Ok(writer)
    }

    fn new(header: ClipHeader<'a>, document: Document, morphed: Vec<(usize, usize)>) -> Self {
        Self {
            keys: vec![Default::default(); header.rest.locals().len()],
            header,
            document,
            frames: 0,
            morphed,
        }
    }

    pub fn push(&mut self, pose: &Pose) {
        self.frames += 1;
        for (node, keys) in self.keys.iter_mut().enumerate() {
            let mut values = properties(pose, node);
            if !values[3].is_empty() && self.morphed.iter().all(|&(own, _)| own != node) {
                values[3].clear();
            }
            keys.iter_mut().zip(values).for_each(|(keys, values)| keys.extend(values));
        }
    }

    /// The node, the place in [`PATHS`] and the width of each track that is written.
    fn tracks(&self) -> Vec<(usize, usize, usize)> {
        let mut tracks = Vec::new();
        for (node, keys) in self.keys.iter().enumerate() {
            for (path, (keys, rest)) in
                keys.iter().zip(properties(self.header.rest, node)).enumerate()
            {
                // One track is always written, so that a still clip keeps its length.
                let is_needed = tracks.is_empty() && node + 1 == self.keys.len();
                if is_needed || !keys.chunks(rest.len().max(1)).all(|key| key == rest) {
                    tracks.push((node, path, rest.len()));
                }
            }
        }
        tracks
    }

    fn time_of(&self, frame: usize) -> f32 {
        self.header.rate.seconds_at(frame as u64) as f32
    }

    /// What a reader of the file would play.
    pub fn clip(&self) -> Clip {
        let times_s: Arc<[f64]> =
            (0..self.frames).map(|frame| self.time_of(frame).into()).collect();
        let track = |(node, path, width): (usize, usize, usize)| {
            let values = self.keys[node][path].iter().map(|&value| value.into()).collect();
            let curve = Curve::new(times_s.clone(), values, width, Interpolation::Linear).ok()?;
            Some(Track { node, property: PROPERTIES[path], curve })
        };
        Clip { tracks: self.tracks().into_iter().map_while(track).collect(), ..Clip::REST }
    }

    pub fn finish(self) -> Vec<u8> {
        self.finish_with(&[])
    }

    /// With only the `kept` keys of each track of [`Self::clip`]. A track that has no entry keeps all.
    pub fn finish_with(mut self, kept: &[Vec<usize>]) -> Vec<u8> {
        self.write_clip(kept);
        self.place_in_world();
        stated::write(&mut self.document.json["extras"], self.header.rate);
        self.document.without_unused().into_glb()
    }

    fn write_clip(&mut self, kept: &[Vec<usize>]) {
        let (all, mut inputs) = (Vec::from_iter(0..self.frames), BTreeMap::new());
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (index, (node, path, width)) in self.tracks().into_iter().enumerate() {
            let frames = kept.get(index).unwrap_or(&all);
            let times = Vec::from_iter(frames.iter().map(|&frame| self.time_of(frame)));
            let input =
                *inputs.entry(frames).or_insert_with(|| self.document.floats(&times, 1, None));
            let of_frame = |&frame: &usize| &self.keys[node][path][frame * width..][..width];
            let mut keys = Vec::from_iter(frames.iter().flat_map(of_frame).copied());
            if PROPERTIES[path] == Property::Rotation {
                take_short_arcs(&mut keys);
            }
            let is_morph = PROPERTIES[path] == Property::MorphWeights;
            let output = self.document.floats(&keys, if is_morph { 1 } else { width }, None);
            let showing = self.morphed.iter().filter(|&&(own, _)| is_morph && own == node);
            for target in showing.map(|&(_, shown)| shown).chain((!is_morph).then_some(node)) {
                let target = json!({ "node": target, "path": PATHS[path] });
                channels.push(json!({ "sampler": index, "target": target }));
            }
            samplers.push(json!({ "input": input, "output": output }));
            // A node that is animated may not have a matrix.
            let written = &mut self.document.json["nodes"][node];
            if written.as_object_mut().and_then(|node| node.shift_remove("matrix")).is_some() {
                write_transform(written, self.header.rest.locals()[node]);
            }
        }
        self.document.push(
            "animations",
            json!({ "name": self.header.name, "samplers": samplers, "channels": channels }),
        );
    }

    /// Hangs the scene from one more node, which holds the unit, up axis, floor and placement.
    fn place_in_world(&mut self) {
        let (json, skeleton) = (&self.document.json, self.header.rest.skeleton());
        let scene = json["scene"]
            .as_u64()
            .filter(|&scene| scene < items(&json["scenes"]).len() as u64)
            .unwrap_or(0) as usize;
        let is_joint = |node: usize| {
            items(&json["skins"]).iter().any(|skin| items(&skin["joints"]).contains(&json!(node)))
        };
        let is_shown = |root: usize| {
            let listed = json["scenes"]
                .get(scene)
                .is_none_or(|scene| items(&scene["nodes"]).contains(&json!(root)));
            listed || skeleton.subtree(root).iter().any(|&node| is_joint(node))
        };
        let roots = (0..items(&json["nodes"]).len()).filter(|&node| {
            node >= self.keys.len() || skeleton.parent(node).is_none() && is_shown(node)
        });
        // A skinned mesh follows its joints alone, and belongs at the top.
        let is_bare_skin = |&node: &usize| {
            json["nodes"][node].get("skin").is_some()
                && json["nodes"][node].get("children").is_none()
                && !is_joint(node)
        };
        let (mut top, placed): (Vec<usize>, Vec<usize>) = roots.partition(is_bare_skin);

        if !placed.is_empty() {
            let mut stage = json!({ "name": "Stillpoint", "children": placed });
            write_transform(&mut stage, self.header.world_from_model);
            top.push(self.document.push("nodes", stage));
        }
        let mut only = self.document.json["scenes"].get(scene).cloned().unwrap_or_default();
        only["nodes"] = json!(top);
        (self.document.json["scenes"], self.document.json["scene"]) = (json!([only]), json!(0));
    }
}

/// Keeps each rotation in the hemisphere of the one before, since not every player sees to that.
fn take_short_arcs(rotations: &mut [f32]) {
    let (rotations, _) = rotations.as_chunks_mut::<4>();
    for key in 1..rotations.len() {
        if rotations[key - 1].iter().zip(rotations[key]).map(|(a, b)| a * b).sum::<f32>() < 0.0 {
            rotations[key] = rotations[key].map(|value| -value);
        }
    }
}

fn write_transform(node: &mut Value, Transform { translation, rotation, scale }: Transform) {
    (node["translation"], node["rotation"], node["scale"]) =
        (json!(translation), json!(rotation), json!(scale));
}
