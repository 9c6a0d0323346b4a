use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const LARGEST_EXACT_IN_JAVASCRIPT: u64 = (1 << 53) - 1;

/// A frame in JSON: a number up to 2^53 - 1, and a decimal string above. Both are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame(pub u64);

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            ..=LARGEST_EXACT_IN_JAVASCRIPT => serializer.serialize_u64(self.0),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a frame: a whole number from 0")]
        enum Written {
            Number(u64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(frame) => Ok(Self(frame)),
            Written::Text(text) => text
                .parse()
                .map(Self)
                .map_err(|_| de::Error::custom(format!("`{text}` is no frame"))),
        }
    }
}

impl JsonSchema for Frame {
    fn schema_name() -> Cow<'static, str> {
        "Frame".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9]+$" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn becomes_a_string_where_javascript_would_round_it() {
        for (frame, json) in
            [((1 << 53) - 1, "9007199254740991"), ((1 << 53) + 1, "\"9007199254740993\"")]
        {
            assert_eq!(serde_json::to_string(&Frame(frame)).unwrap(), json);
            assert_eq!(serde_json::from_str::<Frame>(json).unwrap(), Frame(frame));
        }
    }
}
