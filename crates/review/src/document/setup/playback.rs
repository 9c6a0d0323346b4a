//! What a setup says of how a take moves: its playback, and edits to its keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{ClipId, Key, Property};

use crate::document::json::given;

/// How a clip is played, where that is not once through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object such as {\"clip\": \"clip:0\", \"loop\": true}")]
pub(crate) struct Playback {
    /// By default the take's. With `null`, the actor stands in its rest pose.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<ClipId>")]
    pub(crate) clip: Option<Option<ClipId>>,
    /// How many seconds into the clip frame 0 lies.
    #[schemars(range(min = 0, max = 1e9))]
    pub(crate) time: f64,
    /// Below 0 it plays backward, and at 0 it holds.
    #[schemars(range(min = -8, max = 8))]
    pub(crate) speed: f64,
    /// Whether it wraps round at both ends, or else stops there.
    #[serde(rename = "loop")]
    pub(crate) loops: bool,
    /// How many laps of a loop are reviewed.
    #[schemars(range(min = 1, max = 10000))]
    pub(crate) laps: u32,
}

impl Default for Playback {
    fn default() -> Self {
        Self { clip: None, time: 0.0, speed: 1.0, loops: false, laps: 3 }
    }
}

impl Playback {
    pub(crate) fn is_plain(&self) -> bool {
        (self.time, self.speed, self.loops) == (0.0, 1.0, false)
    }
}

/// How one track differs from the file's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct TrackEdit {
    pub(crate) clip: ClipId,
    /// An index into the nodes of the take's file.
    pub(crate) node: usize,
    pub(crate) property: Property,
    /// Each is added, or takes the place of the file's key at the same time.
    #[serde(default)]
    pub(crate) keys: Vec<Key>,
    /// The times of the file's keys that are left out.
    #[serde(default)]
    pub(crate) removed: Vec<f64>,
}
