//! Flags files cross as JSON text, so that unknown fields and large frames pass through untouched.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use stillpoint_review::{
    FlagsFile, Rematch,
    diagnosis::{Answers, Comparison},
    file_name,
};
use wasm_bindgen::prelude::*;

use crate::{from_js, from_json, library::Library, registry, review::Review, setup};

pub(crate) fn parse(flags: &str) -> Result<FlagsFile, JsError> {
    Ok(FlagsFile::read("the flags", flags.as_bytes())?.with_registry(&registry()))
}

#[wasm_bindgen(js_name = noFlags)]
pub fn no_flags() -> String {
    FlagsFile::default().to_json()
}

/// Whether a file is a flags file or a zip.
#[wasm_bindgen(js_name = holdsFlags)]
pub fn holds_flags(name: &str, bytes: &[u8]) -> bool {
    FlagsFile::is_zip(bytes) || FlagsFile::is_json_in(name, bytes)
}

/// The inputs in a zip go into `library`.
#[wasm_bindgen(js_name = readFlags)]
pub fn read_flags(name: &str, bytes: &[u8], library: &mut Library) -> Result<String, JsError> {
    let (mut flags, inputs) = FlagsFile::read_json_or_zip(name, bytes)?;
    inputs.files().iter().for_each(|file| library.host.add(file.clone()));
    flags.map_paths(|path| file_name(path).into());
    Ok(flags.to_json())
}

/// The path of each input, as a flags file has it.
#[wasm_bindgen(js_name = pathsInFlags)]
pub fn paths_in_flags(name: &str, bytes: &[u8]) -> Result<Vec<String>, JsError> {
    let paths = RefCell::new(BTreeSet::new());
    FlagsFile::read_json_or_zip(name, bytes)?.0.map_paths(|path| {
        paths.borrow_mut().insert(path.to_owned());
        path.into()
    });
    Ok(paths.into_inner().into_iter().collect())
}

/// A flags file that holds one flag, on the live frame.
#[wasm_bindgen(js_name = flagLiveFrame)]
pub fn flag_live_frame(review: &Review, new_flag: JsValue) -> Result<String, JsError> {
    let mut flags = FlagsFile::of_live_frame(&review.0, from_js(new_flag)?)?;
    flags.map_paths(|path| file_name(path).into());
    Ok(flags.to_json())
}

#[wasm_bindgen(getter_with_clone)]
pub struct Written {
    pub flags: String,
    /// A sentence for each change that gave way to someone else's.
    pub conflicts: Vec<String>,
}

/// `writes` is a JSON list, as the server of `stillpoint open` takes it too.
#[wasm_bindgen(js_name = writeFlags)]
pub fn write_flags(flags: &str, writes: &str) -> Result<Written, JsError> {
    let mut flags = parse(flags)?;
    let conflicts = flags.write_all(&from_json::<Vec<_>>(writes)?, &mut |added, _| Ok(added))?;
    Ok(Written { flags: flags.to_json(), conflicts })
}

/// `fields` is a JSON object of new values.
#[wasm_bindgen(js_name = reviseFlag)]
pub fn revise_flag(flags: &str, id: &str, fields: &str, time: &str) -> Result<String, JsError> {
    let mut flags = parse(flags)?;
    flags.revise(id, from_json(fields)?, time)?;
    Ok(flags.to_json())
}

/// As `stillpoint explain --json` prints it.
#[wasm_bindgen(js_name = explainFlag)]
pub fn explain_flag(flags: &str, id: &str, library: &Library) -> Result<String, JsError> {
    Ok(serde_json::to_string(&Answers::of(&parse(flags)?, Some(id), &library.host)?)?)
}

/// The ids of the flags whose faults are gone under `setup`.
#[wasm_bindgen(js_name = fixedFlags)]
pub fn fixed_flags(flags: &str, setup: &str, library: &Library) -> Result<Vec<String>, JsError> {
    let now = setup::parse(setup)?;
    let judged = Comparison::of(&parse(flags)?, None, &Rematch::Setup(&now), &Ok, &library.host)?;
    Ok(judged.fixed.into_iter().filter_map(|outcome| outcome.id).collect())
}

#[wasm_bindgen(js_name = flagsAsCsv)]
pub fn flags_as_csv(flags: &str) -> Result<String, JsError> {
    Ok(parse(flags)?.to_csv())
}

#[wasm_bindgen(js_name = flagsAsMarkdown)]
pub fn flags_as_markdown(flags: &str) -> Result<String, JsError> {
    Ok(parse(flags)?.to_markdown())
}

/// `pictures` maps a flag's id to the bytes of a PNG.
#[wasm_bindgen(js_name = flagsAsHtml)]
pub fn flags_as_html(flags: &str, pictures: JsValue) -> Result<String, JsError> {
    let mut pictures: BTreeMap<String, Vec<u8>> = serde_wasm_bindgen::from_value(pictures)?;
    Ok(parse(flags)?.to_html(|flag| pictures.remove(&flag.id)))
}

#[wasm_bindgen(js_name = setupOfFlag)]
pub fn setup_of_flag(flags: &str, id: &str) -> Result<String, JsError> {
    let flags = parse(flags)?;
    Ok(flags.setup_of(flags.flag(id)?)?.to_json())
}

#[wasm_bindgen(getter_with_clone)]
pub struct Zip {
    pub bytes: Vec<u8>,
    /// The names of the inputs that had to be left out.
    pub missing: Vec<String>,
}

#[wasm_bindgen(js_name = zipFlags)]
pub fn zip_flags(flags: &str, library: &Library) -> Result<Zip, JsError> {
    let (bytes, missing) = parse(flags)?.to_zip(&library.host)?;
    Ok(Zip { bytes, missing: missing.into_iter().collect() })
}
