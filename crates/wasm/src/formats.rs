//! The table of formats, for the page.

use serde_json::json;
use stillpoint_review::Format;
use wasm_bindgen::prelude::*;

use crate::to_js;

/// As `Formats` in web/formats.js describes it.
#[wasm_bindgen]
pub fn formats() -> Result<JsValue, JsError> {
    let writers = Format::writers().map(|own| json!({ "ending": own.ending, "holds": own.holds }));
    to_js(&json!({
        "names": Format::names_in_words(),
        "takes": Format::endings(|format| format.take_endings),
        "withMeshes": Format::endings(|format| format.mesh_endings),
        "withSideFiles": Format::endings(|own| if own.side_endings.is_empty() { &[] } else { own.take_endings }),
        "useful": Format::useful_endings(),
        "writers": Vec::from_iter(writers),
    }))
}
