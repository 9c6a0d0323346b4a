//! What a reviewer was looking at, as a flag keeps it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// An orbit about a point in the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    pub target_m: [f64; 3],
    /// At 0 the camera is on the +Z side of the target, and at 90 on the +X side.
    pub yaw_deg: f64,
    /// Above the horizon.
    pub pitch_deg: f64,
    pub distance_m: f64,
    /// Whether the target moves with the character.
    pub follow: bool,
    /// The named camera that it was set from. `feet` and `hands` follow those, and not the body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewpoint: Option<String>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Camera {
    /// One that follows the character.
    pub(crate) fn following(
        target_m: [f64; 3],
        yaw_deg: f64,
        pitch_deg: f64,
        distance_m: f64,
    ) -> Self {
        Self { target_m, yaw_deg, pitch_deg, distance_m, follow: true, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum GhostPlace {
    #[default]
    Beside,
    Over,
    Hidden,
}

/// What is switched on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Overlays {
    pub ghost: GhostPlace,
    pub source: bool,
    /// A joint's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<String>,
    /// The corrector after which the pose is shown. With none, the last.
    pub pass: Option<String>,
    pub trails: bool,
    pub onion: bool,
    pub markers: bool,
    pub capsules: bool,
    pub axes: bool,
    pub heat: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stretch: bool,
}
