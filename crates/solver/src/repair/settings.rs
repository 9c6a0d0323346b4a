//! What a setup says of one repair.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::Rate;

/// An edit of the take over a range of frames. The file is left as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object such as {\"kind\": \"smooth\", \"start\": 0, \"end\": 60}")]
pub struct Repair {
    pub kind: RepairKind,
    /// A role, or `node:INDEX` of the take's file. By default, the whole body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint: Option<String>,
    #[serde(default)]
    pub start: u64,
    /// Included. By default, the take's last frame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<u64>,
    /// The rate at which `start` and `end` are counted. By default the setup's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fps: Option<Rate>,
    /// Whether it also covers all that the joint carries. By default, only `fill` does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<bool>,
    /// For `smooth`: what is quicker than this goes, and it is 6 by default. For `notch`: the wobble's, which is measured by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0.5, max = 100))]
    pub hertz: Option<f64>,
    /// For `retime`: the time that is missing, or below 0 the time too much. By default it is measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = -10, max = 10))]
    pub missing_s: Option<f64>,
    /// For `level`. By default `sideways`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub way: Option<Way>,
    /// How far it reaches past each end, to blend in and out. By default 0.1 for `smooth` and `notch`, and 0.8 for `retime`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 10))]
    pub blend_s: Option<f64>,
    /// By default it is.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub enabled: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RepairKind {
    /// Replaces the frames with the motion that leads into and out of them.
    Spike,
    /// Takes out the jump into the first frame and the jump out of the last, and keeps the motion between.
    Offset,
    /// Takes out all that is quicker than `hertz`.
    Smooth,
    /// Takes out one steady wobble, and keeps the rest.
    Notch,
    /// Replaces the frames that repeat the one before, or all where none does.
    Fill,
    /// Gives the steps into these frames the time that they really took.
    Retime,
    /// Replaces a joint's roll about its own bone, and keeps its swing.
    Untwist,
    /// Moves the whole body, so that what it stands on holds still.
    Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Way {
    Sideways,
    Vertical,
}

impl Repair {
    /// The name of the pass that repairs form.
    pub const PASS: &str = "repair";

    /// With every default.
    pub fn new(kind: RepairKind, joint: Option<String>, [start, end]: [u64; 2]) -> Self {
        Self {
            kind,
            joint,
            start,
            end: Some(end),
            fps: None,
            carried: None,
            hertz: None,
            missing_s: None,
            way: None,
            blend_s: None,
            enabled: true,
        }
    }

    /// On the frames of `rate` that lie between the same two sound moments. That may be none, and then it ends before it starts.
    pub fn at_rate(&self, rate: Rate) -> Self {
        let own = self.fps.unwrap_or(rate);
        let start = self
            .start
            .checked_sub(1)
            .map_or(0, |sound| (own.convert(sound, rate).floor() as u64).saturating_add(1));
        // The last frame of a `retime` is itself sound.
        let after = u64::from(self.kind != RepairKind::Retime);
        let end = self.end.map(|end| {
            (own.convert(end.saturating_add(after), rate).ceil() as u64).saturating_sub(after)
        });
        Self { start, end, fps: Some(rate), ..self.clone() }
    }

    pub(super) fn is_carried(&self) -> bool {
        self.carried.unwrap_or(self.kind == RepairKind::Fill)
    }

    /// How far past each end it changes the take.
    pub fn blend_s(&self) -> f64 {
        match self.kind {
            RepairKind::Smooth | RepairKind::Notch => self.blend_s.unwrap_or(0.1),
            RepairKind::Retime => self.blend_s.unwrap_or(0.8),
            _ => 0.0,
        }
    }

    /// The field that no take could make sense of, and why.
    pub fn flaw(&self) -> Option<(&'static str, String)> {
        use RepairKind::*;
        if let Some(end) = self.end.filter(|&end| end < self.start) {
            let start = self.start;
            return Some((
                "end",
                format!("the repair ends at frame {end}, before it starts at frame {start}"),
            ));
        }
        if self.kind == Untwist && self.joint.is_none() {
            return Some(("joint", "`untwist` needs the joint that is twisted".into()));
        }
        let fields: [(_, _, &[RepairKind]); 6] = [
            ("joint", self.joint.is_some(), &[Spike, Offset, Smooth, Notch, Fill, Untwist, Level]),
            ("carried", self.carried.is_some(), &[Spike, Offset, Smooth, Notch, Fill]),
            ("hertz", self.hertz.is_some(), &[Smooth, Notch]),
            ("missing_s", self.missing_s.is_some(), &[Retime]),
            ("way", self.way.is_some(), &[Level]),
            ("blend_s", self.blend_s.is_some(), &[Smooth, Notch, Retime]),
        ];
        let (field, ..) = fields
            .into_iter()
            .find(|(_, is_given, kinds)| *is_given && !kinds.contains(&self.kind))?;
        Some((
            field,
            format!("a repair of the kind {} takes no `{field}`", serde_json::json!(self.kind)),
        ))
    }
}
