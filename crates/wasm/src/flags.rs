//! Flags files cross as JSON text, so that unknown fields and large frames pass through untouched.

use stillpoint_review::{FlagsFile, Status, file_name};
use wasm_bindgen::prelude::*;

use crate::{library::Library, review::Review};

fn parse(flags: &str) -> Result<FlagsFile, JsError> {
    Ok(FlagsFile::read("the flags", flags.as_bytes())?)
}

fn edited(flags: &str, edit: impl FnOnce(&mut FlagsFile)) -> Result<String, JsError> {
    let mut flags = parse(flags)?;
    edit(&mut flags);
    Ok(flags.to_json())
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

/// A flags file that holds one flag, on the live frame.
#[wasm_bindgen(js_name = flagLiveFrame)]
pub fn flag_live_frame(review: &Review, new_flag: JsValue) -> Result<String, JsError> {
    let mut flags = FlagsFile::of_live_frame(&review.0, serde_wasm_bindgen::from_value(new_flag)?)?;
    flags.map_paths(|path| file_name(path).into());
    Ok(flags.to_json())
}

#[wasm_bindgen(js_name = mergeFlags)]
pub fn merge_flags(flags: &str, added: &str) -> Result<String, JsError> {
    let added = parse(added)?;
    edited(flags, |flags| flags.merge(added))
}

#[wasm_bindgen(js_name = removeFlag)]
pub fn remove_flag(flags: &str, id: &str) -> Result<String, JsError> {
    edited(flags, |flags| flags.remove(id))
}

/// A flag that is not there is left alone: another tab may have removed it.
#[wasm_bindgen(js_name = editFlag)]
pub fn edit_flag(
    flags: &str,
    id: &str,
    note: Option<String>,
    resolved: Option<bool>,
) -> Result<String, JsError> {
    edited(flags, |flags| {
        let Ok(flag) = flags.flag_mut(id) else { return };
        flag.note = note.unwrap_or(std::mem::take(&mut flag.note));
        flag.status = resolved
            .map_or(flag.status, |resolved| if resolved { Status::Resolved } else { Status::Open });
    })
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
