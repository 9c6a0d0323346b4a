use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use stillpoint_motion::Wrap;

use super::{
    repack::repack,
    unused::{self, Unknown},
};
use crate::{
    Problem, SideFiles,
    gltf::{self, meshopt::Packed},
};

pub(super) const FLOAT: u32 = 5126;
/// Views are written unpacked.
const DROPPED: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// A glTF whose data all lies in one binary chunk.
#[derive(Clone)]
pub(super) struct Document {
    pub(super) json: Value,
    binary: Vec<u8>,
}

impl Document {
    pub(super) fn empty() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() }
    }

    /// A file that has been read once already, with its side files brought inside.
    pub(super) fn adopt(bytes: &[u8], side_files: &mut SideFiles) -> Result<Self, Problem> {
        let (text, embedded) =
            if bytes.starts_with(b"glTF") { gltf::glb::split(bytes)? } else { (bytes, None) };
        let json = serde_json::from_str(crate::decode_text(text).trim_end_matches('\0'))
            .map_err(|error| gltf::problem("asset", error))?;
        let mut document = Self { json, binary: Vec::new() };

        let mut buffers = Vec::new();
        for (index, buffer) in items(&document.json["buffers"].take()).iter().enumerate() {
            // One that could not be had when the file was read is one that nothing needs.
            let fetched =
                buffer["uri"].as_str().and_then(|uri| gltf::uri::fetch(uri, side_files).ok());
            buffers.push(
                fetched
                    .unwrap_or_else(|| embedded.filter(|_| index == 0).unwrap_or_default().into()),
            );
        }
        for index in 0..items(&document.json["bufferViews"]).len() {
            let view = &mut document.json["bufferViews"][index];
            let bytes = unpacked(view, &buffers)
                .map_err(|cause| gltf::problem(format!("bufferViews[{index}]"), cause))?;
            let start = document.append(&bytes);
            let view = &mut document.json["bufferViews"][index];
            (view["buffer"], view["byteOffset"]) = (json!(0), json!(start));
            view["byteLength"] = json!(bytes.len());
        }
        DROPPED.into_iter().for_each(|name| document.drop_extension(name));
        for index in 0..items(&document.json["images"]).len() {
            // An image that cannot be had keeps its address, as the original has it.
            let uri = document.json["images"][index]["uri"].as_str();
            let Some(bytes) = uri.and_then(|uri| gltf::uri::fetch(uri, side_files).ok()) else {
                continue;
            };
            let view = document.view(&bytes, None);
            let image = &mut document.json["images"][index];
            image.as_object_mut().and_then(|image| image.shift_remove("uri"));
            (image["bufferView"], image["mimeType"]) = (json!(view), json!(media_type(&bytes)));
        }
        Ok(document)
    }

    pub(super) fn without_clips(mut self) -> Self {
        self.json.as_object_mut().and_then(|json| json.shift_remove("animations"));
        self.drop_extension("KHR_animation_pointer");
        self
    }

    /// With only what its one scene and its clips use.
    pub(super) fn without_unused(mut self) -> Self {
        let unknown = Unknown::of(&self.json);
        unused::remove(&mut self.json, &unknown);
        self.binary = repack(&mut self.json, &self.binary, &unknown);
        self
    }

    fn drop_extension(&mut self, name: &str) {
        let Value::Object(json) = &mut self.json else { return };
        for key in ["extensions", "extensionsUsed", "extensionsRequired"] {
            match json.get_mut(key) {
                Some(Value::Object(extensions)) => drop(extensions.shift_remove(name)),
                Some(Value::Array(names)) => names.retain(|own| own != name),
                _ => {}
            }
            if json.get(key).is_some_and(|left| *left == json!([]) || *left == json!({})) {
                json.shift_remove(key);
            }
        }
    }

    /// A texture that shows `image`, if that is a PNG or a JPEG.
    pub(super) fn texture(&mut self, image: &[u8], wraps: [Wrap; 2]) -> Option<usize> {
        let view = (image.starts_with(b"\x89PNG") || image.starts_with(b"\xff\xd8"))
            .then(|| self.view(image, None))?;
        let source =
            self.push("images", json!({ "bufferView": view, "mimeType": media_type(image) }));
        let [u, v] = wraps.map(|wrap| match wrap {
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
            Wrap::Repeat => 10497,
        });
        let sampler = self.push("samplers", json!({ "wrapS": u, "wrapT": v }));
        Some(self.push("textures", json!({ "source": source, "sampler": sampler })))
    }

    /// A top-level list, made if it is not there.
    pub(super) fn list(&mut self, name: &str) -> &mut Vec<Value> {
        let list = &mut self.json[name];
        if !list.is_array() {
            *list = json!([]);
        }
        list.as_array_mut().expect("made a list above")
    }

    /// Returns the item's index.
    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        self.list(list).push(item);
        self.list(list).len() - 1
    }

    fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len();
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        start
    }

    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.append(bytes), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target);
        }
        self.push("bufferViews", view)
    }

    pub(super) fn accessor(
        &mut self,
        bytes: &[u8],
        component_type: u32,
        shape: &str,
        count: usize,
        target: Option<u32>,
    ) -> usize {
        let view = self.view(bytes, target);
        self.push("accessors", json!({ "bufferView": view, "componentType": component_type, "type": shape, "count": count }))
    }

    /// An accessor of elements `width` wide, with the bounds that positions and times must have.
    pub(super) fn floats(&mut self, values: &[f32], width: usize, target: Option<u32>) -> usize {
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(&bytes, FLOAT, &shape, values.len() / width, target);
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..width)
                .map(|lane| values.iter().copied().skip(lane).step_by(width).reduce(pick))
                .collect()
        };
        let accessor = &mut self.json["accessors"][index];
        (accessor["min"], accessor["max"]) = (json!(bound(f32::min)), json!(bound(f32::max)));
        index
    }

    /// The matrices of an accessor, unless it is sparse or damaged.
    pub(super) fn matrices(&self, accessor: &Value) -> Option<Vec<f32>> {
        let number = |value: &Value| usize::try_from(value.as_u64()?).ok();
        let accessor = self.json["accessors"].get(number(accessor)?)?;
        let view = self.json["bufferViews"].get(number(&accessor["bufferView"])?)?;
        let [in_binary, in_view] = [view, accessor].map(|own| number(&own["byteOffset"]));
        let bytes = self.binary.get(in_binary?..)?.get(in_view.unwrap_or(0)..)?;
        let bytes = bytes.get(..number(&accessor["count"])?.checked_mul(64)?)?;
        let floats = bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four));
        accessor.get("sparse").is_none().then(|| floats.collect())
    }

    pub(super) fn into_glb(mut self) -> Vec<u8> {
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.json["asset"]["generator"] = json!("Stillpoint");
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let total = length(28 + json.len() + self.binary.len());
        [
            b"glTF\x02\0\0\0",
            &total[..],
            &length(json.len()),
            b"JSON",
            &json,
            &length(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}

/// The bytes of `view`, which loses its compression.
fn unpacked(view: &mut Value, buffers: &[Arc<[u8]>]) -> Result<Vec<u8>, String> {
    let buffer = |index: usize| buffers.get(index).map_or(&[][..], |bytes| bytes);
    let mut packing = DROPPED.iter().filter_map(|name| view.get("extensions")?.get(name));
    if let Some(packed) = packing.find_map(|packed| Packed::deserialize(packed).ok()) {
        view.as_object_mut().and_then(|view| view.shift_remove("extensions"));
        return packed.unpack(buffer(packed.buffer));
    }
    let [index, start, length] =
        ["buffer", "byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0) as usize);
    let bytes = buffer(index).get(start..).and_then(|rest| rest.get(..length));
    bytes.map(Vec::from).ok_or("it runs past its buffer".into())
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn media_type(image: &[u8]) -> &'static str {
    match image {
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => "image/png",
    }
}
