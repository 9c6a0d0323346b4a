use stillpoint_review::{
    self as core, Flag,
    diagnosis::{Finding, Fix, FixTarget, Scan},
};
use wasm_bindgen::prelude::*;

use crate::{from_json, library::Library, setup, to_js};

#[wasm_bindgen]
pub struct Review(pub(crate) core::Review);

#[wasm_bindgen]
impl Review {
    /// `labels` are those of an earlier review, or of one in a worker.
    #[wasm_bindgen(constructor)]
    pub fn open(setup: &str, library: &Library, labels: Option<String>) -> Result<Self, JsError> {
        // Labels that hold no number where a pose was unsound are only made again.
        // An hour's are 20 MB, which is too much to go by way of a `Value`.
        let labels = labels.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        Ok(Self(core::Review::open_labelled(&setup::parse(setup)?, &library.host, &labels)?))
    }

    pub fn labels(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.labels())?)
    }

    /// The source's own frame number at frame 0, and how much it gains in a frame.
    #[wasm_bindgen(js_name = sourceClock)]
    pub fn source_clock(&self) -> Vec<f64> {
        self.0.source_clock().into()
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

    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn inspect(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.overview())
    }

    #[wasm_bindgen(getter)]
    pub fn frame(&self) -> u64 {
        self.0.player().frame() - self.first_frame()
    }

    /// 0, unless the review continues a checkpoint past its end. All other frames count from it.
    #[wasm_bindgen(getter, js_name = firstFrame)]
    pub fn first_frame(&self) -> u64 {
        self.0.player().first_frame()
    }

    #[wasm_bindgen(getter, js_name = sourceFrame)]
    pub fn source_frame(&self) -> i64 {
        self.0.signed_source_frame()
    }

    /// Why the live frame's pose cannot be evaluated, if it cannot.
    pub fn fault(&self) -> Option<String> {
        self.0.check_pose().err().map(|error| error.to_string())
    }

    #[wasm_bindgen(getter, js_name = hasJustEnded)]
    pub fn has_just_ended(&self) -> bool {
        self.0.player().has_just_ended()
    }

    #[wasm_bindgen(unchecked_return_type = "PlaybackState")]
    pub fn playback(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.playback())
    }

    #[wasm_bindgen(js_name = treeStatus, unchecked_return_type = "TreeStatus | null")]
    pub fn tree_status(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.tree_status())
    }

    #[wasm_bindgen(unchecked_return_type = "Slider[]")]
    pub fn sliders(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.sliders())
    }

    /// The one that is judged, unless the reviewer chooses another.
    #[wasm_bindgen(getter, js_name = usualLayer, unchecked_return_type = "Layer")]
    pub fn usual_layer(&self) -> String {
        self.0.setup().usual_layer().to_string()
    }

    /// Where a clip is on its file's timeline, if it is playing.
    #[wasm_bindgen(js_name = timeIn)]
    pub fn time_in(&self, clip: usize) -> Option<f64> {
        self.0.time_in(core::ClipId(clip))
    }

    /// Keys a parameter of the tree on the next frame, and drops its later keys.
    pub fn record(&mut self, parameter: &str, value: f64) -> Result<(), JsError> {
        Ok(self.0.record(parameter, value)?)
    }

    #[wasm_bindgen(getter, js_name = readyUntil)]
    pub fn ready_until(&self) -> u64 {
        self.0.player().ready_until() - self.first_frame()
    }

    pub fn hash(&self) -> Result<String, JsError> {
        Ok(self.0.hash()?)
    }

    /// In the order of the channels that `inspect` lists.
    pub fn telemetry(&self) -> Vec<f64> {
        self.0.player().telemetry().map(|(_, value)| value).collect()
    }

    /// For each span of `stride` frames, the lowest and highest value of each series.
    pub fn trace(&self, first: u32, last: u32, stride: u32, joint: Option<String>) -> Vec<f32> {
        let [first, last] = [first, last].map(|frame| self.first_frame() + u64::from(frame));
        self.0.trace(first..=last, stride.into(), joint.as_deref()).into_flattened()
    }

    /// Above 0 where the take starts with a reference pose.
    #[wasm_bindgen(getter, js_name = firstTrueFrame)]
    pub fn first_true_frame(&self) -> u32 {
        self.0.first_true_frame() as u32
    }

    /// As a take of `stillpoint scan --json`.
    pub fn scan(&self, layer: &str) -> Result<String, JsError> {
        let layer = layer.parse().map_err(JsError::new)?;
        // The frames before a module's failure are there to be reviewed.
        let scan = match self.0.setup().plays_module() {
            true => Scan::of(&self.0, layer),
            false => Scan::of_whole(&self.0, layer)?,
        };
        Ok(serde_json::to_string(&scan)?)
    }

    /// As `stillpoint audit --json` of a solver module, or else null.
    pub fn audit(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.0.audit_module().transpose()?)?)
    }

    /// As `stillpoint fix --json`. `flag` or `finding` is the JSON of the one to fix, and with neither all are.
    pub fn fix(
        &self,
        layer: &str,
        flag: Option<String>,
        finding: Option<String>,
        #[wasm_bindgen(unchecked_param_type = "(share: number) => void")]
        progress: &js_sys::Function,
    ) -> Result<String, JsError> {
        let flag: Option<Flag> = flag.as_deref().map(from_json).transpose()?;
        let finding: Option<Finding> = finding.as_deref().map(from_json).transpose()?;
        let target =
            flag.as_ref().map(FixTarget::Flag).or(finding.as_ref().map(FixTarget::Finding));
        let (layer, tell) = (layer.parse().map_err(JsError::new)?, |share: f64| {
            _ = progress.call1(&JsValue::NULL, &share.into())
        });
        Ok(serde_json::to_string(&Fix::of(
            &self.0,
            target.unwrap_or(FixTarget::All),
            layer,
            &tell,
        )?)?)
    }

    /// As a flags file records them.
    pub fn findings(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&Finding::all_of(&self.0))?)
    }

    pub fn step(&mut self) -> bool {
        self.0.player_mut().step()
    }

    /// Returns the frame of the checkpoint that it replayed from.
    pub fn seek(&mut self, frame: u64) -> u64 {
        let first = self.first_frame();
        self.0.player_mut().seek(first.saturating_add(frame)).from - first
    }

    #[wasm_bindgen(js_name = buildCheckpoints)]
    pub fn build_checkpoints(&mut self, steps: u32) {
        self.0.player_mut().build_checkpoints(steps);
    }
}
