//! A module of its own, so that the page's first frame does not wait for three image formats.
#![cfg(target_family = "wasm")]

use wasm_bindgen::prelude::*;

/// The width as four little-endian bytes, and then the RGBA pixels.
#[wasm_bindgen]
pub fn decode(encoded: &[u8]) -> Result<Vec<u8>, JsError> {
    let image = image::load_from_memory(encoded)?.into_rgba8();
    Ok([&image.width().to_le_bytes()[..], &image].concat())
}
