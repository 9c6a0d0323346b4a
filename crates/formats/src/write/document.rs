use serde_json::{Value, json};

use crate::{Problem, SideFiles, gltf};

const FLOAT: u32 = 5126;

/// A glTF whose data all lies in one binary chunk.
pub(super) struct Document {
    pub(super) json: Value,
    binary: Vec<u8>,
}

impl Document {
    pub(super) fn empty() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() }
    }

    /// A file that has been read once already, with its side files brought inside and no clips.
    pub(super) fn adopt(bytes: &[u8], side_files: &mut SideFiles) -> Result<Self, Problem> {
        let (text, embedded) =
            if bytes.starts_with(b"glTF") { gltf::glb::split(bytes)? } else { (bytes, None) };
        let json = serde_json::from_str(crate::decode_text(text).trim_end_matches('\0'))
            .map_err(|error| gltf::problem("asset", error))?;
        let mut document = Self { json, binary: Vec::new() };
        document.json.as_object_mut().and_then(|json| json.shift_remove("animations"));

        let mut starts = Vec::new();
        for (index, buffer) in items(&document.json["buffers"].take()).iter().enumerate() {
            let fetched =
                buffer["uri"].as_str().map(|uri| gltf::uri::fetch(uri, side_files)).transpose();
            let fetched =
                fetched.map_err(|cause| gltf::problem(format!("buffers[{index}]"), cause))?;
            starts.push(document.append(
                fetched.as_deref().or(embedded.filter(|_| index == 0)).unwrap_or_default(),
            ));
        }
        for view in document.list("bufferViews") {
            let start = view["buffer"]
                .as_u64()
                .and_then(|buffer| starts.get(buffer as usize))
                .copied()
                .unwrap_or(0);
            view["byteOffset"] = json!(start as u64 + view["byteOffset"].as_u64().unwrap_or(0));
            view["buffer"] = json!(0);
        }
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

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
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
