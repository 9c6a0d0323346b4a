//! The reviewer's flags, kept parsed, so that an edit costs the same in a file of any size.

use std::collections::BTreeSet;

use stillpoint_review::{
    FlagsFile,
    page::{FlaggedTake, Patch},
};
use wasm_bindgen::prelude::*;

use crate::{flags::parse, from_json, to_js};

#[wasm_bindgen]
pub struct HeldFlags(FlagsFile);

#[wasm_bindgen(getter_with_clone)]
pub struct Update {
    /// The file as JSON, without what has not changed: such a flag is only its id, and the rest is null.
    pub abridged: String,
    /// A sentence for each change that gave way to someone else's.
    pub conflicts: Vec<String>,
}

/// The difference between two flags files, both ways, each as the text of a patch.
#[wasm_bindgen(getter_with_clone)]
pub struct Difference {
    pub forward: String,
    pub back: String,
    pub words: String,
}

#[wasm_bindgen]
impl HeldFlags {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        parse(text).map(Self)
    }

    pub fn text(&self) -> String {
        self.0.to_json()
    }

    /// A flags file of the verdicts, and of the flag `id` if there is one.
    pub fn part(&self, id: &str) -> String {
        self.0.part(id).to_json()
    }

    /// `writes` is a JSON list. The caller has the findings of the setups `found`.
    pub fn write(&mut self, writes: &str, found: Vec<String>) -> Result<Update, JsError> {
        let writes: Vec<_> = from_json(writes)?;
        let conflicts = self.0.write_all(&writes, &mut |added, _| Ok(added))?;
        let abridged =
            self.0.abridged(&FlagsFile::touched_by(&writes), &BTreeSet::from_iter(found));
        Ok(Update { abridged: abridged.to_string(), conflicts })
    }

    /// What turns `before`, which is this file or a part of it, into `after`. None where nothing need change.
    pub fn difference(&self, before: &str, after: &str) -> Result<Option<Difference>, JsError> {
        let before = parse(before)?;
        let patch = Patch::between(&before, &parse(after)?).within(&self.0, &before);
        let (words, is_empty) = (patch.in_words(), patch.is_empty());
        let forward = serde_json::to_string(&patch)?;
        let back = serde_json::to_string(&patch.reversed())?;
        Ok((!is_empty).then_some(Difference { forward, back, words }))
    }

    /// What each of the flags `ids` was made on. Null where its setup cannot be read.
    #[wasm_bindgen(unchecked_return_type = "(FlaggedTake | null)[]")]
    pub fn takes(&self, ids: Vec<String>) -> Result<JsValue, JsError> {
        to_js(&Vec::from_iter(
            ids.iter().map(|id| FlaggedTake::of(&self.0, self.0.flag(id).ok()?).ok()),
        ))
    }
}
