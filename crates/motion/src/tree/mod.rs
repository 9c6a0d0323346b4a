//! Animation trees: states that play or blend clips, and transitions between them.
//!
//! A [`Tree`] is what a person writes. A [`Run`] is one bound to a file's clips and to a clock.

mod binding;
mod progress;
mod reel;
mod root;
mod run;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    binding::{Start, TreeError},
    progress::{Contribution, Progress},
    run::{Run, RunState},
};
use crate::ClipId;

const MOST_PARAMETERS: usize = 16;
/// In a transition's `from`: every state but the one that it leads to.
const ANY_STATE: &str = "*";

/// States that play or blend the clips of the take's file, and transitions between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tree {
    /// The state on frame 0. By default the first.
    pub initial: Option<String>,
    #[schemars(length(max = 16))]
    pub parameters: Vec<Parameter>,
    #[schemars(length(max = 16))]
    pub states: Vec<TreeState>,
    /// On each step, the first whose conditions all hold is taken.
    #[schemars(length(max = 64))]
    pub transitions: Vec<Transition>,
    /// Whether travel and turning add up over laps and transitions.
    pub root_motion: bool,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            initial: None,
            parameters: Vec::new(),
            states: Vec::new(),
            transitions: Vec::new(),
            root_motion: true,
        }
    }
}

/// A number that steers the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Parameter {
    pub name: String,
    /// Until the first key.
    #[serde(default)]
    #[schemars(range(min = -1e9, max = 1e9))]
    pub value: f64,
    /// The low end of its slider.
    #[serde(default)]
    pub min: f64,
    /// The high end of its slider.
    #[serde(default = "one")]
    pub max: f64,
    /// The most that it changes in a second. With none, it jumps to each key.
    #[serde(default)]
    #[schemars(range(min = 1e-9, max = 1e9))]
    pub max_rate: Option<f64>,
    /// Each is `[seconds, value]`, and holds until the next.
    #[serde(default)]
    pub keys: Vec<[f64; 2]>,
}

/// It has either a clip or a blend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TreeState {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<ClipId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blend: Option<Blend>,
    #[serde(default = "one")]
    #[schemars(range(min = -8, max = 8))]
    pub speed: f64,
    #[serde(rename = "loop", default = "yes")]
    pub loops: bool,
}

/// The two clips whose thresholds lie either side of a parameter, in step by phase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Blend {
    pub parameter: String,
    /// At rising thresholds.
    #[schemars(length(max = 8))]
    pub clips: Vec<BlendClip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlendClip {
    pub clip: ClipId,
    #[schemars(range(min = -1e9, max = 1e9))]
    pub threshold: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transition {
    /// A state, or `*` for any other than `to`.
    pub from: String,
    pub to: String,
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub conditions: Vec<Condition>,
    /// How long `from` must have been the state.
    #[serde(default)]
    #[schemars(range(min = 0, max = 100000))]
    pub min_time_s: f64,
    #[serde(default = "usual_crossfade_s")]
    #[schemars(range(min = 0, max = 5))]
    pub crossfade_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    pub parameter: String,
    pub op: Comparison,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    Gt,
    Gte,
    Lt,
    Lte,
    Eq,
    Neq,
}

impl Comparison {
    fn holds(self, parameter: f64, value: f64) -> bool {
        match self {
            Self::Gt => parameter > value,
            Self::Gte => parameter >= value,
            Self::Lt => parameter < value,
            Self::Lte => parameter <= value,
            Self::Eq => parameter == value,
            Self::Neq => parameter != value,
        }
    }
}

impl TreeState {
    /// The clip, or those of the blend.
    pub fn clips(&self) -> impl Iterator<Item = ClipId> {
        let blended = self.blend.iter().flat_map(|blend| &blend.clips);
        self.clip.into_iter().chain(blended.map(|blended| blended.clip))
    }
}

fn one() -> f64 {
    1.0
}

fn yes() -> bool {
    true
}

fn usual_crossfade_s() -> f64 {
    0.25
}
