//! What a run says of its module, and of how it ended.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::request::MOST_BYTES;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Header {
    /// None unless its top level has run.
    pub(super) params: Option<Vec<Param>>,
    /// None unless `create` has returned.
    pub(super) made: Option<Made>,
    pub(super) rows: usize,
    pub(super) channels: Vec<NamedChannel>,
    /// By stage.
    pub(crate) reads: BTreeMap<String, Reads>,
    pub(crate) stop: Option<Stop>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Param {
    pub(crate) name: String,
    /// As the code has it.
    pub(crate) value: Value,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) step: Option<f64>,
    pub(super) description: String,
}

#[derive(Deserialize)]
pub(super) struct Made {
    pub(super) character: Option<String>,
    /// What `create` has returned besides.
    #[serde(default)]
    pub(super) other_keys: Vec<String>,
    pub(super) stages: Vec<DeclaredStage>,
    pub(super) props: Vec<DeclaredProp>,
    /// Each after its parent.
    pub(super) nodes: Vec<Object>,
}

#[derive(Deserialize)]
pub(super) struct DeclaredStage {
    pub(super) name: String,
    pub(super) is_base: bool,
}

/// In the module's own world.
#[derive(Deserialize)]
pub(super) struct DeclaredProp {
    pub(super) ends: [[f64; 3]; 2],
    pub(super) radius_m: f64,
}

/// One of the module's objects, as `create` left it.
#[derive(Clone, Deserialize)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// Whether it is the module's `root`. Its ancestors are listed too.
    pub(super) is_root: bool,
    pub(super) is_bone: bool,
    pub(super) is_skinned: bool,
    #[serde(default)]
    pub(super) is_mesh: bool,
    /// Whether it, or what holds it, is not visible.
    #[serde(default)]
    pub(super) is_hidden: bool,
    /// The lower of two is the older.
    pub(super) id: f64,
    /// Its place, rotation, scale and morph weights.
    pub(super) values: [Vec<f64>; 4],
    pub(super) morph_names: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct NamedChannel {
    pub(super) name: String,
    pub(super) words: Vec<String>,
    pub(super) is_ever_unsound: bool,
}

/// How often a stage has asked for the time, and for a random number.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Reads {
    pub clock: u64,
    pub random: u64,
}

/// Why a run ended early.
#[derive(Deserialize)]
pub(crate) struct Stop {
    pub(crate) kind: StopKind,
    culprit: String,
    pub(crate) frame: Option<u64>,
    pub(crate) is_paused: bool,
    pub(crate) cause: String,
    place: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StopKind {
    Shape,
    Exception,
    Nan,
    Endless,
    Full,
}

impl Stop {
    /// Such as "stage `look` threw on frame 90, at look.js:12: TypeError: head is undefined".
    pub(crate) fn in_words(&self) -> String {
        let Self { culprit, cause, .. } = self;
        let when = self.frame.map(|frame| format!(" on frame {frame}")).unwrap_or_default();
        let at = self.place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
        let words = match self.kind {
            StopKind::Shape => cause.clone(),
            StopKind::Exception => format!("{culprit} threw{when}{at}: {cause}"),
            StopKind::Nan if self.frame == Some(0) => {
                format!(
                    "{culprit} made {cause} NaN or infinite{when}, on which base stages get dt = 0"
                )
            }
            StopKind::Nan => format!("{culprit} made {cause} NaN or infinite{when}"),
            StopKind::Endless if self.frame.is_none() => format!(
                "it was stopped, since it had not loaded and returned from create after {cause}. Look for an endless loop, or a promise that never settles"
            ),
            StopKind::Endless => format!(
                "{culprit} was stopped{when}, since it had not returned after {cause}. Look for an endless loop"
            ),
            StopKind::Full => format!(
                "its poses pass the limit of {} MiB{when}. Shorten it with take.duration_s, or lower fps",
                MOST_BYTES >> 20
            ),
        };
        words.replace(char::is_control, " ")
    }
}
