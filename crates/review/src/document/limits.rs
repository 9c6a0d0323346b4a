//! What a setup says of each check.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{IgnoredAny, MapAccess, Visitor},
    ser::SerializeMap,
};
use serde_json::{Map, Value, json};

use super::{CheckId, Waiver, json::given};

/// Each check's switch and limit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Limits {
    /// In the order of [`CheckId::all`].
    each: Vec<Limit>,
    /// Whether the take is meant to loop.
    pub(crate) loops: Option<bool>,
    pub(crate) waivers: Vec<Waiver>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Limit {
    enabled: bool,
    limit: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object such as {\"limit\": 0.05}")]
struct GivenLimit {
    #[serde(deserialize_with = "given")]
    enabled: Option<bool>,
    #[serde(deserialize_with = "given")]
    limit: Option<f64>,
}

impl Limit {
    fn usual(check: CheckId) -> Self {
        Self { enabled: check.about().on_request.is_none(), limit: check.about().limit }
    }
}

impl Limits {
    /// For an adult. There is none for a check that is switched off.
    pub(crate) fn of(&self, check: CheckId) -> Option<f64> {
        let Limit { enabled, limit } = self.each[check.index()];
        enabled.then_some(limit)
    }

    pub(crate) fn switch_on(&mut self, check: CheckId) {
        self.each[check.index()].enabled = true;
    }

    pub(crate) fn switch_off(&mut self, check: CheckId) {
        self.each[check.index()].enabled = false;
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { each: CheckId::all().map(Limit::usual).collect(), loops: None, waivers: Vec::new() }
    }
}

impl Serialize for Limits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        CheckId::all().zip(&self.each).try_for_each(|(id, own)| map.serialize_entry(&id, own))?;
        map.serialize_entry("loops", &self.loops)?;
        // A setup without any keeps the id that flags know it by.
        if !self.waivers.is_empty() {
            map.serialize_entry("waivers", &self.waivers)?;
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Limits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Limits {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object with a limit for each check")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match CheckId::named(&key).map(|check| &mut self.each[check.index()]) {
                Some(own) => {
                    let GivenLimit { enabled, limit } = map.next_value()?;
                    own.enabled = enabled.unwrap_or(own.enabled);
                    own.limit = limit.unwrap_or(own.limit);
                }
                None if key == "loops" => self.loops = map.next_value()?,
                None if key == "waivers" => {
                    self.waivers = map.next_value::<Option<_>>()?.unwrap_or_default()
                }
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

impl JsonSchema for Limits {
    fn schema_name() -> Cow<'static, str> {
        "Limits".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut properties: Map<_, _> =
            CheckId::all().map(|check| (check.id().into(), schema_of(check))).collect();
        let loops = json!({
            "description": "Whether the take is meant to loop. By default, guessed from its name and its ends.",
            "type": ["boolean", "null"],
            "default": null,
        });
        properties.insert("loops".into(), loops);
        let waivers = json!({
            "description": "Findings that are intended motion.",
            "type": "array",
            "items": generator.subschema_for::<Waiver>(),
            "maxItems": 10_000,
        });
        properties.insert("waivers".into(), waivers);
        json_schema!({
            "description": "Each check's limit. Lengths are for an adult, and scale with the body.",
            "type": "object",
            "properties": properties,
        })
    }
}

fn schema_of(check: CheckId) -> Value {
    let usual = Limit::usual(check);
    json!({
        "type": "object",
        "properties": {
            "enabled": { "type": "boolean", "default": usual.enabled },
            "limit": {
                "description": check.about().meaning,
                "type": "number",
                "format": "double",
                "minimum": 0.000001,
                "maximum": 1000000,
                "default": usual.limit,
            },
        },
        "default": usual,
    })
}
