use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::FlagsFile;

/// A reviewer's decision on one clip of one export of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// The file's name.
    pub take: String,
    pub sha256: String,
    #[serde(default)]
    pub clip: usize,
    /// None takes a verdict back.
    pub decision: Option<Decision>,
    #[serde(default)]
    pub author: Option<String>,
    /// As in RFC 3339.
    #[serde(default)]
    pub created: Option<String>,
    /// The SHA-256 of each buffer of a glTF, by its URI, since a new export may change those alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    buffers: BTreeMap<String, String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approved,
    Retake,
}

impl FlagsFile {
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// It takes the place of an earlier one on the same clip.
    pub(super) fn record_verdict(&mut self, new: Verdict) {
        let old = self.verdicts.iter().position(|old| old.is_on(&new));
        let places = old.map_or(self.verdicts.len()..self.verdicts.len(), |at| at..at + 1);
        self.verdicts.splice(places, new.decision.is_some().then_some(new));
    }
}

impl Verdict {
    /// Whether the two are about one clip.
    pub(super) fn is_on(&self, other: &Self) -> bool {
        (&self.take, &self.sha256, self.clip) == (&other.take, &other.sha256, other.clip)
            && self.buffers == other.buffers
    }
}
