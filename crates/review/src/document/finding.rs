use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stillpoint_motion::Rate;
use stillpoint_solver::{Recorded, Registry, Repair};

use super::{CheckId, Frame, Joint, Layer};

/// A window in which a check is over its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    pub check: CheckId,
    pub layer: Layer,
    pub start: Frame,
    /// Included.
    pub end: Frame,
    /// The frame on which it is worst.
    pub peak: Frame,
    /// A role, or `node:INDEX`.
    pub joint: String,
    pub value: f64,
    pub limit: f64,
    #[schemars(with = "String")]
    pub origin: Origin,
    /// The value over the limit, and for jitter more where the swings are large. It ranks findings.
    pub severity: f64,
    /// Whether the solved layer is free of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Whether it goes when its corrector's settings are put back to their defaults.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tuned: bool,
    /// Whether a repair takes it out. The source and the ghost keep it all the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub repaired: bool,
    pub summary: String,
    /// Whether a waiver says that it is intended, so that it fails nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waived: bool,
    /// That waiver's place in `checks.waivers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<usize>,
    /// That waiver's note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Finding {
    pub(crate) fn joint(&self) -> Option<Joint> {
        Joint::from_name(&self.joint)
    }

    /// Its summary, and on the same line whether and why it is waived.
    pub(crate) fn in_words(&self) -> String {
        let note = self.note.as_deref().unwrap_or_default();
        let note = note.replace(char::is_control, " ");
        match (self.waived, note.trim()) {
            (false, _) if self.repaired => format!("{} [repaired]", self.summary),
            (false, _) => self.summary.clone(),
            (true, "") => format!("{} [waived]", self.summary),
            (true, note) => format!("{} [waived: {note}]", self.summary),
        }
    }

    /// Its first and last instant, on a clock of `rate`.
    pub(crate) fn seconds(&self, rate: Rate) -> [f64; 2] {
        [self.start, self.end].map(|frame| rate.seconds_at(frame.0))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({}): {}", self.check, self.layer, self.in_words())
    }
}

/// Where a fault comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Source,
    Retarget,
    /// With the corrector's name.
    Solver(&'static str),
    /// The evidence allows more than one answer.
    Unclear,
    /// No fault was found.
    None,
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Source => out.pad("source"),
            Self::Retarget => out.pad("retarget"),
            Self::Solver(corrector) => out.pad(&format!("solver:{corrector}")),
            Self::Unclear => out.pad("unclear"),
            Self::None => out.pad("none"),
        }
    }
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Origin {
    /// A corrector that `registry` lacks is `unclear`.
    pub(crate) fn named(name: &str, registry: &Registry) -> Self {
        let passes = registry.names().chain([Recorded::NAME, Repair::PASS]).map(Self::Solver);
        let mut known = passes.chain([Self::Source, Self::Retarget, Self::None]);
        known.find(|origin| origin.to_string() == name).unwrap_or(Self::Unclear)
    }
}

impl<'de> Deserialize<'de> for Origin {
    /// A corrector that is not built in is `unclear`.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::named(&String::deserialize(deserializer)?, &Registry::default()))
    }
}
