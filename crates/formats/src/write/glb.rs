use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use stillpoint_motion::{
    Clip, Curve, Interpolation, Part, Pose, Property, Rate, Thinning, Track, Transform,
};

use super::{
    Baking, ClipHeader, Saving, Written,
    document::{Document, items},
    meshes, root_bone,
    track::Keys,
};
use crate::{Problem, SideFiles, Writer, gltf::stated};

pub(crate) const GLB: Writer = Writer {
    ending: "glb",
    holds: "The character and its motion",
    has_mesh: true,
    has_many_clips: true,
    is_of_roles: false,
    bytes_a_key: 80,
    write,
};

const PATHS: [&str; 4] = ["translation", "rotation", "scale", "weights"];
const PROPERTIES: [Property; 4] =
    [Property::Translation, Property::Rotation, Property::Scale, Property::MorphWeights];

/// Gathers poses, then writes them as the only clip of a GLB that holds the character too.
#[derive(Clone)]
pub struct GlbWriter<'a> {
    header: ClipHeader<'a>,
    pub(super) document: Document,
    /// Of the clips that are in the document already.
    rates: Vec<Rate>,
    /// The joints of a skin that no mesh uses. Without one, importers see no bones.
    bare_bones: &'a [usize],
    frames: usize,
    /// Each node of the skeleton that has morphs, with a node of the document that shows them.
    morphed: Vec<(usize, usize)>,
    /// For each node, the keys of each of [`PATHS`].
    keys: Vec<[Keys; 4]>,
}

/// Visits the value of each of [`PATHS`], with its place there.
fn visit_properties(pose: &Pose, node: usize, mut visit: impl FnMut(usize, &[f32])) {
    let Transform { translation, rotation, scale } = pose.locals()[node];
    visit(0, &translation.as_vec3().to_array());
    visit(1, &rotation.as_quat().to_array());
    visit(2, &scale.as_vec3().to_array());
    visit(3, &Vec::from_iter(pose.morph_weights(node).iter().map(|&weight| weight as f32)));
}

fn write(baking: &Baking) -> Result<Written, Problem> {
    let mut writer = GlbWriter::of(baking)?;
    // The file with every key, only to say how large it would be.
    let mut thinning =
        baking.tolerance_m.map(|within_m| (within_m, (baking.parts)(), writer.clone()));
    let mut saving = Saving::default();
    (baking.clips)(&mut |name, rate, play| {
        writer.header.rate = rate;
        play(&mut |pose| writer.push(pose));
        let Some((within_m, parts, full)) = &mut thinning else {
            return writer.end_clip(name, &[]);
        };
        let Thinning { kept, worst_error_m } =
            Thinning::within(*within_m, &writer.clip(), baking.header.rest, parts);
        saving.keys_before += kept.len() * writer.frames;
        saving.keys_after += kept.iter().map(Vec::len).sum::<usize>();
        saving.worst_error_m = saving.worst_error_m.max(worst_error_m);
        (full.header, full.frames, full.keys) = (writer.header, writer.frames, writer.keys.clone());
        full.end_clip(name, &[]);
        writer.end_clip(name, &kept);
    });
    let saving =
        thinning.map(|(.., full)| Saving { bytes_before: full.into_bytes().len(), ..saving });
    Ok(Written { bytes: writer.into_bytes(), warnings: Vec::new(), saving })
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

    /// With the character of `baking`, and no clip yet.
    fn of(baking: &Baking<'a>) -> Result<Self, Problem> {
        let header = baking.header;
        let mut writer = match baking.own_file.filter(|(_, bytes)| Self::can_extend(bytes)) {
            _ if !baking.wants_mesh => {
                Self { bare_bones: baking.bones, ..Self::with_parts(header, &[]) }
            }
            Some((file, bytes)) => {
                Self::into_file(header, file, bytes, &mut |uri| (baking.side_files)(uri))?
            }
            None => Self::with_parts(header, &(baking.parts)()),
        };
        if let Some(root) = baking.added_root {
            root_bone::add(&mut writer.document, header.rest, root);
        }
        Ok(writer)
    }

    fn new(header: ClipHeader<'a>, document: Document, morphed: Vec<(usize, usize)>) -> Self {
        Self {
            keys: vec![Default::default(); header.rest.locals().len()],
            header,
            document,
            rates: Vec::new(),
            bare_bones: &[],
            frames: 0,
            morphed,
        }
    }

    pub fn push(&mut self, pose: &Pose) {
        self.frames += 1;
        for (node, keys) in self.keys.iter_mut().enumerate() {
            visit_properties(pose, node, |path, key| {
                if path < 3 || !key.is_empty() && self.morphed.iter().any(|&(own, _)| own == node) {
                    keys[path].push(key);
                }
            });
        }
    }

    /// The node, the place in [`PATHS`] and the width of each track that is written.
    fn tracks(&self) -> Vec<(usize, usize, usize)> {
        let mut tracks = Vec::new();
        for (node, keys) in self.keys.iter().enumerate() {
            visit_properties(self.header.rest, node, |path, rest| {
                // One track is always written, so that a still clip keeps its length.
                let is_needed = tracks.is_empty() && node + 1 == self.keys.len();
                if is_needed || !keys[path].is_always(rest) {
                    tracks.push((node, path, rest.len()));
                }
            });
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
            let keys = (0..self.frames).flat_map(|frame| self.keys[node][path].at(frame));
            let values = keys.map(|&value| value.into()).collect();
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
        self.end_clip(self.header.name, kept);
        self.into_bytes()
    }

    fn into_bytes(mut self) -> Vec<u8> {
        self.place_in_world();
        stated::write(&mut self.document.json["extras"], &self.rates);
        let mut document = self.document.without_unused();
        if !self.bare_bones.is_empty() {
            document.push("skins", json!({ "joints": self.bare_bones }));
        }
        document.into_glb()
    }

    /// Moves the poses that have been pushed into the document.
    fn end_clip(&mut self, name: &str, kept: &[Vec<usize>]) {
        let (all, mut inputs) = (Vec::from_iter(0..self.frames), BTreeMap::new());
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (index, (node, path, width)) in self.tracks().into_iter().enumerate() {
            let frames = kept.get(index).unwrap_or(&all);
            let times = Vec::from_iter(frames.iter().map(|&frame| self.time_of(frame)));
            let input =
                *inputs.entry(frames).or_insert_with(|| self.document.floats(&times, 1, None));
            let of_frame = |&frame: &usize| self.keys[node][path].at(frame);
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
            json!({ "name": name, "samplers": samplers, "channels": channels }),
        );
        self.rates.push(self.header.rate);
        self.keys.fill(Default::default());
        self.frames = 0;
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

pub(super) fn write_transform(
    node: &mut Value,
    Transform { translation, rotation, scale }: Transform,
) {
    (node["translation"], node["rotation"], node["scale"]) =
        (json!(translation), json!(rotation), json!(scale));
}
