use stillpoint_review::{Setup, file_name};
use wasm_bindgen::prelude::*;

use crate::{from_js, library::Library, registry};

pub(crate) fn parse(setup: &str) -> Result<Setup, JsError> {
    Ok(Setup::read_with(&registry(), "the setup", setup.as_bytes())?)
}

#[wasm_bindgen(js_name = demoSetup)]
pub fn demo_setup() -> String {
    Setup::new(&registry()).with_demo().to_json()
}

/// Reads a setup file. One that names no input lends its settings to `current`.
#[wasm_bindgen(js_name = readSetup)]
pub fn read_setup(name: &str, bytes: &[u8], current: &str) -> Result<String, JsError> {
    let mut read = Setup::read_with(&registry(), name, bytes)?;
    read.map_paths(|path| file_name(path).into());
    if read.names_a_take() {
        return Ok(read.to_json());
    }
    let mut current = parse(current)?;
    current.adopt_settings(&read);
    Ok(current.to_json())
}

#[wasm_bindgen(js_name = withFiles)]
pub fn with_files(
    setup: &str,
    names: Vec<String>,
    can_retarget: bool,
    library: &Library,
) -> Result<String, JsError> {
    Ok(parse(setup)?
        .with_files(&library.inputs(&names)?, can_retarget, &library.host)?
        .without_unused_inputs()
        .to_json())
}

/// With no names, the take goes back to its own body.
#[wasm_bindgen(js_name = withCharacter)]
pub fn with_character(
    setup: &str,
    names: Vec<String>,
    library: &Library,
) -> Result<String, JsError> {
    Ok(match names.is_empty() {
        true => parse(setup)?.with_character(None),
        false => parse(setup)?.with_character_files(&library.inputs(&names)?, &library.host)?,
    }
    .without_unused_inputs()
    .to_json())
}

/// With no names, the setup goes without that file.
#[wasm_bindgen(js_name = withEngineFiles)]
pub fn with_engine_files(
    setup: &str,
    which: JsValue,
    names: Vec<String>,
    library: &Library,
) -> Result<String, JsError> {
    let which = from_js(which)?;
    Ok(parse(setup)?
        .with_engine_files(which, &library.inputs(&names)?)
        .without_unused_inputs()
        .to_json())
}

#[wasm_bindgen(js_name = countFrames)]
pub fn count_frames(setup: &str, library: &Library) -> Result<f64, JsError> {
    Ok(stillpoint_review::count_frames(&parse(setup)?, &library.host)? as f64)
}

#[wasm_bindgen(js_name = countClips)]
pub fn count_clips(setup: &str, library: &Library) -> Result<usize, JsError> {
    Ok(stillpoint_review::count_clips(&parse(setup)?, &library.host)?)
}

#[wasm_bindgen(js_name = roleNames)]
pub fn role_names() -> Vec<String> {
    stillpoint_review::Role::ALL.map(|role| role.to_string()).into()
}

#[wasm_bindgen(js_name = withSetting)]
pub fn with_setting(setup: &str, key: &str, value: JsValue) -> Result<String, JsError> {
    let mut setup = parse(setup)?;
    setup.set(key, from_js(value)?)?;
    Ok(setup.to_json())
}

/// With a copy of the chosen actor, which is then the chosen one.
#[wasm_bindgen(js_name = withAnotherActor)]
pub fn with_another_actor(setup: &str, spacing_m: f64) -> Result<String, JsError> {
    Ok(parse(setup)?.with_another_actor(spacing_m)?.to_json())
}

#[wasm_bindgen(js_name = withoutActor)]
pub fn without_actor(setup: &str) -> Result<String, JsError> {
    Ok(parse(setup)?.without_actor()?.to_json())
}
