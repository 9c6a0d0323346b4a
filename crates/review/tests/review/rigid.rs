//! A glTF of two rigid nodes, whose clips each test writes for itself.

use base64::prelude::*;
use serde_json::{Value, json};
use stillpoint_review::{Error, Review};

use crate::open_bytes;

/// A path, an interpolation, times and values. It drives the parent, whose child lies 1 m along X.
pub(crate) type Track<'a> = (&'a str, &'a str, &'a [f32], &'a [f32]);

/// From 0 to 1 m along X in a second.
pub(crate) const SLIDE: Track = ("translation", "LINEAR", &[0.0, 1.0], &[0., 0., 0., 1., 0., 0.]);

pub(crate) fn gltf(clips: &[Track]) -> Vec<u8> {
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    let mut accessor = |numbers: &[f32], shape: &str, width: usize| {
        let count = numbers.len() / width;
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": count, "type": shape }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        accessors.len() - 1
    };
    let animation = |&(path, interpolation, times, values): &Track| {
        let input = accessor(times, "SCALAR", 1);
        let output = if path == "rotation" {
            accessor(values, "VEC4", 4)
        } else {
            accessor(values, "VEC3", 3)
        };
        json!({
            "name": "same",
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }],
        })
    };
    let animations: Vec<Value> = clips.iter().map(animation).collect();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "base", "children": [1] }, { "name": "tip", "translation": [1, 0, 0] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors,
        "animations": animations,
    });
    document.to_string().into_bytes()
}

pub(crate) fn try_open(clips: &[Track], changes: &[(&str, Value)]) -> Result<Review, Error> {
    let changes = [&[("take.space.floor_m", json!(0))], changes].concat();
    open_bytes("rigid.gltf", &gltf(clips), &changes)
}

pub(crate) fn open(clips: &[Track], changes: &[(&str, Value)]) -> Review {
    try_open(clips, changes).unwrap()
}

pub(crate) fn base(review: &Review) -> glam::DVec3 {
    review.player().layers().solved.position(0)
}
