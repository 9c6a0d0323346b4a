//! wasm-bindgen glue over `review` and `render`. Setups cross as JSON text, and frames as `bigint`,
//! counted from the review's first frame.
#![cfg(target_family = "wasm")]
#![expect(unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]

mod bake;
mod checkpoint;
mod curves;
#[cfg(feature = "render")]
mod early_source;
mod flag_book;
mod flags;
mod formats;
mod library;
mod review;
mod runs;
mod setup;
#[cfg(feature = "render")]
mod viewport;
mod workspace;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use stillpoint_review::Registry;
use wasm_bindgen::prelude::*;

/// scripts/types.js makes these from the Rust types of the same names.
#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r##"import type {
  Arrival, BakeOptions, Camera, Captions, CurveChoice, Edited, Filing, FlaggedTake, Formats, KeyEdit, Overview,
  Layer, NamedFile, Picked, PlaybackState, Plot, Role, SetupEdit, ShownKey, Slider, Surroundings,
  TakeId, TreeStatus,
} from "#types";"##;

/// The correctors of the page and of the npm package. A team adds its own here.
fn registry() -> Registry {
    Registry::default()
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// Lets a worker start its own instance without compiling again.
#[wasm_bindgen(js_name = compiledModule)]
pub fn compiled_module() -> JsValue {
    wasm_bindgen::module()
}

/// As `JSON.parse` would give it.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// All goes by way of a `Value`, because each kind of reader adds its own code for every type to the download.
fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(T::deserialize(&serde_wasm_bindgen::from_value::<Value>(value)?)?)
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, JsError> {
    Ok(T::deserialize(&serde_json::from_str::<Value>(text)?)?)
}
