//! What a stored document needs to know of a check: its id, its unit and its usual limit.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Failure;

pub(crate) struct About {
    /// In kebab case.
    pub(crate) id: &'static str,
    pub(crate) unit: Unit,
    /// By default, and for an adult.
    pub(crate) limit: f64,
    /// What the limit is, for the schema and the page.
    pub(crate) meaning: &'static str,
    /// For a check that is off by default: how to ask for it.
    pub(crate) on_request: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Metres,
    MetresPerSecond,
    MetresPerSecondSquared,
    Degrees,
    Seconds,
    Reversals,
    Times,
}

/// The layer that measures the checks implements this for [`CheckId`], so that it alone lists them.
pub(crate) trait CheckList {
    /// None past the last one.
    fn about_nth(index: usize) -> Option<&'static About>;
}

/// One of the checks, which is written as its id, such as `foot-skate`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CheckId(u8);

impl CheckId {
    /// In the order of a scan.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map_while(|index| Self::about_nth(index.into()).map(|_| Self(index)))
    }

    pub fn named(id: &str) -> Option<Self> {
        Self::all().find(|check| check.id() == id)
    }

    pub fn id(self) -> &'static str {
        self.about().id
    }

    /// A value in the unit that people read best.
    pub fn show(self, value: f64) -> String {
        match self.about().unit {
            Unit::Metres => format!("{:.1} cm", value * 100.0),
            Unit::MetresPerSecond => format!("{:.1} cm/s", value * 100.0),
            Unit::Seconds if value.abs() < 0.02 => format!("{value:.3} s"),
            Unit::Seconds => format!("{value:.2} s"),
            Unit::MetresPerSecondSquared => format!("{value:.1} m/s²"),
            Unit::Times => format!("{value:.1}x"),
            Unit::Reversals if value == 1.0 => "1 reversal".into(),
            Unit::Degrees if value.abs() < 9.95 && value != 0.0 => format!("{value:.1} deg"),
            Unit::Reversals | Unit::Degrees => format!("{value:.0} {}", self.unit()),
        }
    }

    /// Its place in [`Self::all`].
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn about(self) -> &'static About {
        Self::about_nth(self.index()).expect("an id is made only for a listed check")
    }

    pub(crate) fn unit(self) -> &'static str {
        match self.about().unit {
            Unit::Metres => "m",
            Unit::MetresPerSecond => "m/s",
            Unit::Seconds => "s",
            Unit::MetresPerSecondSquared => "m/s²",
            Unit::Degrees => "deg",
            Unit::Reversals => "reversals",
            Unit::Times => "x",
        }
    }

    /// What an adult's value or limit is multiplied by, for a body of `size`.
    pub(crate) fn scale(self, size: f64) -> f64 {
        match self.about().unit {
            Unit::Metres | Unit::MetresPerSecond | Unit::MetresPerSecondSquared => size,
            Unit::Degrees | Unit::Seconds | Unit::Reversals | Unit::Times => 1.0,
        }
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.id())
    }
}

impl fmt::Debug for CheckId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.id())
    }
}

impl Serialize for CheckId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for CheckId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        let unknown =
            || de::Error::custom(Failure::no_such("check", &id, Self::all().map(Self::id)));
        Self::named(&id).ok_or_else(unknown)
    }
}

impl JsonSchema for CheckId {
    fn schema_name() -> Cow<'static, str> {
        "Check".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Something that is measured on every frame, and judged against a limit.",
            "type": "string",
            "enum": Vec::from_iter(Self::all()),
        })
    }
}
