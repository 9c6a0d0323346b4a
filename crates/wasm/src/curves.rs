use glam::dvec2;
use stillpoint_review as core;
use wasm_bindgen::prelude::*;

use crate::{from_js, review::Review, setup, to_js};

/// One curve of a review, with a draft of an edit to it.
#[wasm_bindgen]
pub struct CurveEditor(core::CurveEditor);

#[wasm_bindgen]
impl CurveEditor {
    #[wasm_bindgen(constructor)]
    pub fn open(
        review: &Review,
        #[wasm_bindgen(unchecked_param_type = "CurveChoice")] target: JsValue,
    ) -> Result<Self, JsError> {
        Ok(Self(core::CurveEditor::new(&review.0, &from_js(target)?)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Plot")]
    pub fn plot(&self, from_s: f64, to_s: f64) -> Result<JsValue, JsError> {
        to_js(&self.0.plot([from_s, to_s]))
    }

    #[wasm_bindgen(unchecked_return_type = "ShownKey | null")]
    pub fn key(&self, index: usize) -> Result<JsValue, JsError> {
        to_js(&self.0.key(index))
    }

    #[wasm_bindgen(js_name = keyAt)]
    pub fn key_at(&self, time_s: f64) -> usize {
        self.0.key_at(time_s)
    }

    /// `press` is `[time, value]`, then the pixels in one of each, then the times that are in view.
    #[wasm_bindgen(unchecked_return_type = "Picked | null")]
    pub fn pick(&self, lanes: &[usize], press: &[f64]) -> Result<JsValue, JsError> {
        let [time, value, x_px, y_px, from_s, to_s] = press.try_into()?;
        to_js(&self.0.pick(lanes, dvec2(time, value), dvec2(x_px, y_px), [from_s, to_s]))
    }

    /// Returns the key to select.
    #[wasm_bindgen(js_name = tryEdit)]
    pub fn try_edit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "KeyEdit")] edit: JsValue,
    ) -> Result<usize, JsError> {
        Ok(self.0.try_edit(from_js(edit)?)?)
    }

    pub fn revert(&mut self) {
        self.0.revert();
    }

    #[wasm_bindgen(js_name = storedIn)]
    pub fn stored_in(&self, setup: &str) -> Result<String, JsError> {
        Ok(self.0.stored_in(setup::parse(setup)?).to_json())
    }
}
