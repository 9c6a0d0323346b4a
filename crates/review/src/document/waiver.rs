//! A reviewer's word that a finding is intended motion.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::Rate;

use super::{BadValue, CheckId, Frame, Joint};

/// Says that a finding is intended motion. It is still listed, and fails nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Waiver {
    pub(crate) check: CheckId,
    /// A role, or `node:INDEX`. By default, any joint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) joint: Option<String>,
    /// By default, the take's first frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<Frame>,
    /// Included. By default, the take's last frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) end: Option<Frame>,
    /// The rate at which `start` and `end` are counted. By default the setup's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fps: Option<Rate>,
    /// The id of the only actor that it is for. By default, it is for all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) actor: Option<String>,
    /// Why the motion is as it should be.
    #[serde(default)]
    pub(crate) note: String,
}

impl Waiver {
    /// Refuses what could match no finding of any take. `index` is its place in the list.
    pub(crate) fn check(&self, index: usize) -> Result<(), BadValue> {
        let place = |field| format!("checks.waivers[{index}].{field}");
        if let Some(Err(unknown)) = self.joint.as_deref().map(Joint::known) {
            return Err(BadValue::new(place("joint"), unknown));
        }
        match self.start.zip(self.end).filter(|(start, end)| end < start) {
            Some((start, end)) => Err(BadValue::new(
                place("end"),
                format!("the waiver ends at frame {end}, before it starts at frame {start}"),
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn is_of(&self, actor: &str) -> bool {
        self.actor.as_ref().is_none_or(|own| own == actor)
    }

    /// Ties its frames to their moments at `rate`, unless it names a rate of its own.
    pub(crate) fn pin_to(&mut self, rate: Rate) {
        self.fps = self.fps.or(self.start.or(self.end).map(|_| rate));
    }

    /// Its first and last instant, in a review that runs at `rate`.
    pub(crate) fn seconds(&self, rate: Rate) -> [f64; 2] {
        let seconds = |frame: Frame| self.fps.unwrap_or(rate).seconds_at(frame.0);
        [self.start.map_or(0.0, seconds), self.end.map_or(f64::INFINITY, seconds)]
    }
}

/// Such as "pop at leftHand from frame 60 to frame 61".
impl fmt::Display for Waiver {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.check)?;
        self.joint.iter().try_for_each(|joint| write!(out, " at {joint}"))?;
        self.start.iter().try_for_each(|start| write!(out, " from frame {start}"))?;
        self.end.iter().try_for_each(|end| write!(out, " to frame {end}"))
    }
}
