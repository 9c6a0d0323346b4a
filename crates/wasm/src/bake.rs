//! Bakes, for the page's worker and the npm package.

use js_sys::{Array, Uint8Array};
use stillpoint_review::{self as core, BakeOptions};
use wasm_bindgen::prelude::*;

use crate::{from_js, library::Library, review::Review, setup, to_js};

#[wasm_bindgen]
impl Review {
    /// In the format that `name` ends in, with the setups in `more` as further clips.
    ///
    /// Gives the file, what `bake --json` says of it, and what `bake` says in words.
    #[wasm_bindgen(unchecked_return_type = "[Uint8Array, string, string[]]")]
    pub fn bake(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "BakeOptions")] options: JsValue,
        more: Vec<String>,
        library: &Library,
    ) -> Result<Array, JsError> {
        let options: BakeOptions = from_js(options)?;
        let writer = options.writer_for(name, !more.is_empty())?;
        let more = more.iter().map(|text| setup::parse(text)).collect::<Result<Vec<_>, _>>()?;
        let baked = self.0.bake_with(writer, &options, &more, &library.host)?;
        let (bytes, report) = (Uint8Array::from(&baked.bytes[..]), serde_json::to_string(&baked)?);
        Ok(Array::of3(&bytes, &report.into(), &to_js(&baked.notes())?))
    }
}

/// The text of `setup` with each clip of its take's file in turn.
#[wasm_bindgen(js_name = eachClip)]
pub fn each_clip(setup: &str, library: &Library) -> Result<Vec<String>, JsError> {
    let setups = core::each_clip(&setup::parse(setup)?, &library.host)?;
    Ok(setups.iter().map(core::Setup::to_json).collect())
}

/// The text of `setup` with another clip, by its index or its name.
#[wasm_bindgen(js_name = withClip)]
pub fn with_clip(
    setup: &str,
    #[wasm_bindgen(unchecked_param_type = "number | string")] clip: JsValue,
) -> Result<String, JsError> {
    let mut setup = setup::parse(setup)?;
    setup.set("take.clip", from_js(clip)?)?;
    Ok(setup.to_json())
}
