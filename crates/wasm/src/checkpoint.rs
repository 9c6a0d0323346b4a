//! Checkpoint files cross as JSON text, so that large frames pass through untouched.

use stillpoint_review::{Checkpoint, file_name};
use wasm_bindgen::prelude::*;

use crate::{registry, review::Review};

#[wasm_bindgen(js_name = holdsCheckpoint)]
pub fn holds_checkpoint(name: &str, bytes: &[u8]) -> bool {
    Checkpoint::is_in(name, bytes)
}

#[wasm_bindgen(js_name = setupOfCheckpoint)]
pub fn setup_of_checkpoint(name: &str, bytes: &[u8]) -> Result<String, JsError> {
    let mut setup = Checkpoint::read(name, bytes)?.with_registry(&registry()).setup()?;
    setup.map_paths(|path| file_name(path).into());
    Ok(setup.to_json())
}

#[wasm_bindgen]
impl Review {
    /// Of the live frame.
    pub fn checkpoint(&self) -> Result<String, JsError> {
        let mut checkpoint = self.0.checkpoint()?;
        checkpoint.map_paths(|path| file_name(path).into());
        Ok(checkpoint.to_json())
    }

    pub fn restore(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.0.restore(&Checkpoint::read(name, bytes)?)?)
    }
}
