use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Snapshot;
use crate::document::{Camera, Frame, Overlays};

/// A reviewer's note on a frame, with all that is needed to see that frame again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flag {
    /// Random.
    pub id: String,
    /// A key of `setups`.
    pub setup: String,
    #[serde(default)]
    pub actor: Option<String>,
    pub frame: Frame,
    /// The last frame that is meant.
    #[serde(default)]
    pub end: Option<Frame>,
    #[serde(default)]
    pub seconds: Option<f64>,
    /// The nearest frame at the rate that the file was keyed at, counted from 0.
    #[serde(default)]
    pub source_frame: Option<Frame>,
    /// That frame, where it is before the file's frame 0. `source_frame` is then 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) negative_source_frame: Option<i64>,
    /// That frame as HH:MM:SS:FF, with no frames dropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timecode: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip_name: Option<String>,
    /// A role, or `node:INDEX` of the character.
    #[serde(default)]
    pub joint: Option<String>,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub author: Option<String>,
    /// As in RFC 3339.
    #[serde(default)]
    pub created: Option<String>,
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub camera: Option<Camera>,
    /// What the page was showing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlays: Option<Overlays>,
    /// Strokes over the camera's picture. The largest centred 1.55:1 frame spans Y from -1 at its top to 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawing: Vec<Vec<[f64; 2]>>,
    /// The frame that `camera` and `drawing` are of, where that is a later one of the range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing_frame: Option<Frame>,
    /// Of the solved pose and all the solver's state at `frame`.
    #[serde(default)]
    pub hash: Option<String>,
    /// Given only where it is not the file's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_version: Option<u32>,
    /// As the reviewer saw them: `source`, `ghost` and `solved` positions by joint, and `telemetry`.
    #[serde(default)]
    pub evidence: Value,
    /// Each has `author`, `created` and `text`.
    #[serde(default)]
    pub replies: Vec<Value>,
    /// When each field was last edited, as in RFC 3339. Of two copies, the later edit counts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) edited: BTreeMap<String, String>,
    #[serde(flatten)]
    pub(super) unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Open,
    Resolved,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// What a reviewer says of the live frame. The host supplies the random id and the time.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct NewFlag {
    pub id: String,
    pub created: Option<String>,
    pub note: String,
    pub author: Option<String>,
    pub end: Option<Frame>,
    pub joint: Option<String>,
    pub camera: Option<Camera>,
    pub overlays: Option<Overlays>,
}

impl Flag {
    /// Such as `12`, or `12..20` for a range.
    pub fn frames(&self) -> String {
        match self.end.filter(|&end| end != self.frame) {
            Some(end) => format!("{}..{end}", self.frame),
            None => self.frame.to_string(),
        }
    }

    /// With what the reviewer said, on `frame` of the setup with the key `setup`, and no evidence yet.
    pub(crate) fn new(new: NewFlag, setup: String, frame: Frame) -> Self {
        Self {
            id: new.id,
            setup,
            actor: None,
            frame,
            end: new.end.or(Some(frame)),
            seconds: None,
            source_frame: None,
            negative_source_frame: None,
            timecode: None,
            clip_name: None,
            joint: new.joint,
            note: new.note,
            author: new.author,
            created: new.created,
            status: Status::Open,
            camera: new.camera,
            overlays: new.overlays,
            drawing: Vec::new(),
            drawing_frame: None,
            hash: None,
            solver_version: None,
            evidence: Value::Null,
            replies: Vec::new(),
            edited: BTreeMap::new(),
            unknown: Map::new(),
        }
    }

    /// Whether the two have one setup, though perhaps on identical copies of its files.
    #[doc(hidden)]
    pub fn has_setup_of(&self, other: &Self) -> bool {
        fn id(key: &str) -> &str {
            key.split_once('-')
                .filter(|(id, paths)| (id.len(), paths.len()) == (12, 6))
                .map_or(key, |(id, _)| id)
        }
        id(&self.setup) == id(&other.setup)
    }

    /// In the file's own numbering, which may start below 0.
    pub(crate) fn signed_source_frame(&self) -> i128 {
        match (self.source_frame.unwrap_or(self.frame), self.negative_source_frame) {
            // An older release that moves the flag leaves the negative frame as it was.
            (Frame(0), Some(negative)) => negative.into(),
            (Frame(frame), _) => frame.into(),
        }
    }

    /// Its `evidence`, read.
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot::read(&self.evidence)
    }
}
