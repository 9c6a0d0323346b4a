//! The table of formats, for the page.

use stillpoint_review::page::Formats;
use wasm_bindgen::prelude::*;

use crate::to_js;

#[wasm_bindgen(unchecked_return_type = "Formats")]
pub fn formats() -> Result<JsValue, JsError> {
    to_js(&Formats::default())
}
