use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A clip of a file by its index from 0, written as `clip:N`. Names may repeat, and are only shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ClipId(pub usize);

impl fmt::Display for ClipId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "clip:{}", self.0)
    }
}

impl FromStr for ClipId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix("clip:").filter(|rest| !rest.starts_with('+'));
        digits.and_then(|digits| digits.parse().ok()).map(Self).ok_or_else(|| {
            format!("`{text}` is no clip: write \"clip:N\", where N is its index from 0")
        })
    }
}

impl TryFrom<String> for ClipId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ClipId> for String {
    fn from(id: ClipId) -> Self {
        id.to_string()
    }
}

impl JsonSchema for ClipId {
    fn schema_name() -> Cow<'static, str> {
        "ClipId".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^clip:[0-9]+$" })
    }
}

impl ClipId {
    /// An error says how many clips there are.
    pub fn among<T>(self, clips: &[T]) -> Result<&T, String> {
        clips.get(self.0).ok_or_else(|| {
            format!("there is no {self}: the file has {}, counted from 0", clips.len())
        })
    }
}
