use stillpoint_review::Setup;
use wasm_bindgen::prelude::*;

use crate::{library::Library, registry};

pub(crate) fn parse(setup: &str) -> Result<Setup, JsError> {
    Ok(Setup::read_with(&registry(), "the setup", setup.as_bytes())?)
}

#[wasm_bindgen(js_name = demoSetup)]
pub fn demo_setup() -> String {
    Setup::new(&registry()).with_demo().to_json()
}

#[wasm_bindgen(js_name = usualSetup)]
pub fn usual_setup() -> String {
    Setup::new(&registry()).to_json()
}

/// Whether a file is named as a setup, or is JSON that says it is one.
#[wasm_bindgen(js_name = holdsSetup)]
pub fn holds_setup(name: &str, bytes: &[u8]) -> bool {
    Setup::is_in(name, bytes)
}

#[wasm_bindgen(js_name = isChannels)]
pub fn is_channels(name: &str) -> bool {
    stillpoint_review::page::is_channels(name)
}

#[wasm_bindgen(js_name = countFrames)]
pub fn count_frames(setup: &str, library: &Library) -> Result<f64, JsError> {
    Ok(stillpoint_review::count_frames(&parse(setup)?, &library.host)? as f64)
}

#[wasm_bindgen(js_name = countClips)]
pub fn count_clips(setup: &str, library: &Library) -> Result<usize, JsError> {
    Ok(stillpoint_review::count_clips(&parse(setup)?, &library.host)?)
}

#[wasm_bindgen(js_name = roleNames, unchecked_return_type = "Role[]")]
pub fn role_names() -> Vec<String> {
    stillpoint_review::Role::ALL.map(|role| role.to_string()).into()
}

/// With the actor `id` as the one that settings, checks and flags are about.
#[wasm_bindgen(js_name = withActor)]
pub fn with_actor(setup: &str, id: &str) -> Result<String, JsError> {
    let mut setup = parse(setup)?;
    setup.choose(id)?;
    Ok(setup.to_json())
}
