use stillpoint_review as core;
use wasm_bindgen::prelude::*;

use crate::{library::Library, setup, to_js};

#[wasm_bindgen]
pub struct Review(pub(crate) core::Review);

#[wasm_bindgen]
impl Review {
    #[wasm_bindgen(constructor)]
    pub fn open(setup: &str, library: &Library) -> Result<Self, JsError> {
        Ok(Self(core::Review::open(&setup::parse(setup)?, &library.host)?))
    }

    /// With every value spelled out.
    pub fn setup(&self) -> String {
        self.0.setup().to_json()
    }

    /// The key that flags made now would name their setup by.
    #[wasm_bindgen(js_name = setupId)]
    pub fn setup_id(&self) -> String {
        self.0.setup_id()
    }

    pub fn inspect(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.inspect())
    }

    #[wasm_bindgen(getter)]
    pub fn frame(&self) -> u64 {
        self.0.player().frame()
    }

    #[wasm_bindgen(getter, js_name = sourceFrame)]
    pub fn source_frame(&self) -> u64 {
        self.0.source_frame()
    }

    #[wasm_bindgen(getter, js_name = readyUntil)]
    pub fn ready_until(&self) -> u64 {
        self.0.player().ready_until()
    }

    pub fn hash(&self) -> Result<String, JsError> {
        Ok(self.0.hash()?)
    }

    /// In the order of the channels that `inspect` lists.
    pub fn telemetry(&self) -> Vec<f64> {
        self.0.player().telemetry().map(|(_, value)| value).collect()
    }

    /// Another engine's channels, each in at most `spans` spans.
    pub fn lanes(&self, spans: usize) -> Result<JsValue, JsError> {
        to_js(&self.0.lanes(spans))
    }

    /// The solved motion as a BVH, or else as a GLB.
    pub fn bake(&self, as_bvh: bool) -> Result<Vec<u8>, JsError> {
        Ok(self.0.bake(if as_bvh { core::BakeFormat::Bvh } else { core::BakeFormat::Glb })?)
    }

    /// As a take of `stillpoint scan --json`.
    pub fn scan(&self, layer: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.scan(layer.parse().map_err(JsError::new)?))?)
    }

    /// As a flags file records them.
    pub fn findings(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.findings())?)
    }

    pub fn step(&mut self) -> bool {
        self.0.player_mut().step()
    }

    /// Returns the frame of the checkpoint that it replayed from.
    pub fn seek(&mut self, frame: u64) -> u64 {
        self.0.player_mut().seek(frame).from
    }

    #[wasm_bindgen(js_name = buildCheckpoints)]
    pub fn build_checkpoints(&mut self, steps: u32) {
        self.0.player_mut().build_checkpoints(steps);
    }
}
