//! The reviewer's corrections, and the setups that they give. Setups cross as JSON text.

use stillpoint_review::{
    Host, Setup, file_name,
    page::{self, Edited, NamedFile, Surroundings, TakeId},
};
use wasm_bindgen::prelude::*;

use crate::{from_js, library::Library, registry, review::Review, setup::parse, to_js};

/// It works on a copy of the corrections, and lists what it has filed.
#[wasm_bindgen]
pub struct Workspace(page::Workspace);

fn edited((take, setup): (TakeId, Setup)) -> Result<JsValue, JsError> {
    to_js(&Edited { take, setup: setup.to_json() })
}

#[wasm_bindgen]
impl Workspace {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Surroundings")] surroundings: JsValue,
        library: &Library,
    ) -> Result<Self, JsError> {
        let Surroundings { base, served, reviewer, corrections } = from_js(surroundings)?;
        let (base, host) = (parse(&base)?, library.host.clone());
        Ok(Self(page::Workspace { base, served, reviewer, corrections, filings: Vec::new(), host }))
    }

    #[wasm_bindgen(unchecked_return_type = "Filing[]")]
    pub fn filings(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.filings)
    }

    #[wasm_bindgen(unchecked_return_type = "NamedFile | null")]
    pub fn character(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.character())
    }

    #[wasm_bindgen(js_name = takeOf, unchecked_return_type = "TakeId")]
    pub fn take_of(&self, setup: &str) -> Result<JsValue, JsError> {
        to_js(&self.0.take_of(&parse(setup)?)?)
    }

    #[wasm_bindgen(js_name = firstTake, unchecked_return_type = "TakeId")]
    pub fn first_take(
        &self,
        #[wasm_bindgen(unchecked_param_type = "NamedFile")] file: JsValue,
    ) -> Result<JsValue, JsError> {
        to_js(&self.0.first_take(from_js(file)?)?)
    }

    /// One that is `alone` has no other actor, even where the reviewer has added some.
    #[wasm_bindgen(js_name = setupFor)]
    pub fn setup_for(
        &self,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
        alone: bool,
    ) -> Result<String, JsError> {
        let take = from_js(take)?;
        Ok(if alone { self.0.setup_alone(&take) } else { self.0.setup_for(&take) }?.to_json())
    }

    #[wasm_bindgen(js_name = sideBySide)]
    pub fn side_by_side(
        &self,
        #[wasm_bindgen(unchecked_param_type = "TakeId[]")] takes: JsValue,
    ) -> Result<String, JsError> {
        Ok(self.0.side_by_side(&from_js::<Vec<_>>(takes)?)?.to_json())
    }

    #[wasm_bindgen(unchecked_return_type = "Edited")]
    pub fn edit(
        &mut self,
        review: &Review,
        asked: &str,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
        #[wasm_bindgen(unchecked_param_type = "SetupEdit")] edit: JsValue,
    ) -> Result<JsValue, JsError> {
        edited(review.0.edit(parse(asked)?, from_js(take)?, from_js(edit)?, &mut self.0)?)
    }

    /// Reads a setup file. One that names no input lends its settings to `asked`, which is `take`.
    #[wasm_bindgen(js_name = loadSetup, unchecked_return_type = "Edited")]
    pub fn load_setup(
        &mut self,
        text: &str,
        asked: &str,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
    ) -> Result<JsValue, JsError> {
        let (read, before) = (parse(text)?, parse(asked)?);
        if read.names_a_take() {
            return edited(self.0.adopt(read)?);
        }
        let mut after = before.clone();
        after.adopt_settings(&read);
        edited(self.0.record(from_js(take)?, &before, after)?)
    }

    /// Where `on_screen` is given, the files were dropped on that setup.
    #[wasm_bindgen(unchecked_return_type = "Arrival")]
    pub fn receive(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "NamedFile[]")] files: JsValue,
        #[wasm_bindgen(unchecked_param_type = "NamedFile[]")] unread: JsValue,
        on_screen: Option<String>,
        is_humanoid: bool,
    ) -> Result<JsValue, JsError> {
        let (unread, setup) =
            (from_js::<Vec<_>>(unread)?, on_screen.as_deref().map(parse).transpose()?);
        to_js(&self.0.receive(from_js(files)?, &unread, setup.as_ref().map(|it| (it, is_humanoid))))
    }

    #[wasm_bindgen(js_name = adoptStored)]
    pub fn adopt_stored(&mut self, setup: &str, clip: usize) -> Result<(), JsError> {
        parse(setup).map(|setup| self.0.adopt_stored(&setup, clip))
    }

    #[wasm_bindgen(js_name = adoptCharacter)]
    pub fn adopt_character(&mut self, setup: &str) -> Result<(), JsError> {
        parse(setup).map(|setup| self.0.adopt_character(&setup))
    }

    pub fn share(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
        setup: &str,
    ) -> Result<(), JsError> {
        self.0.share(&from_js(take)?, &parse(setup)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = hidesEdits)]
    pub fn hides_edits(
        &self,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
        setup: &str,
    ) -> Result<bool, JsError> {
        Ok(self.0.hides_edits(&from_js(take)?, &parse(setup)?))
    }

    pub fn unshare(&mut self) {
        self.0.unshare();
    }

    pub fn forget(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "TakeId")] take: JsValue,
    ) -> Result<(), JsError> {
        from_js(take).map(|take| self.0.forget(&take))
    }
}

/// What a file's corrections are filed under. Those of its takes add a slash and more.
#[wasm_bindgen(js_name = ownerOf)]
pub fn owner_of(
    #[wasm_bindgen(unchecked_param_type = "NamedFile")] file: JsValue,
) -> Result<String, JsError> {
    Ok(from_js::<NamedFile>(file)?.owner())
}

/// A setup file as text, with bare names for paths.
#[wasm_bindgen(js_name = readSetup)]
pub fn read_setup(name: &str, bytes: &[u8], library: &Library) -> Result<String, JsError> {
    let mut read = Setup::read_with(&registry(), name, bytes)?;
    read.map_paths(|path| file_name(path).into());
    let mut files = Vec::new();
    for input in read.inputs() {
        files.extend(library.host.read(input).map(|mut file| {
            file.path.clone_from(&input.path);
            file
        }));
    }
    read.identify_inputs(&files);
    Ok(read.to_json())
}
