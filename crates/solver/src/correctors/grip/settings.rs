use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Pins each hand to a prop through its contacts, with the palm facing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GripSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// How long before a contact the hand starts to steer toward the prop.
    #[schemars(range(min = 0, max = 0.5))]
    pub engage_s: f64,
    /// How long after a contact the hand takes to rejoin the take.
    #[schemars(range(min = 0, max = 5))]
    pub release_s: f64,
    /// Past this share of the arm's length, the pin moves to relieve it.
    #[schemars(range(min = 0.5, max = 1))]
    pub reach_limit: f64,
    /// Past this bend of the wrist, the pin turns round the prop to relieve it. It slips along the prop only from about 25 degrees more.
    #[schemars(range(min = 0, max = 180))]
    pub wrist_limit_deg: f64,
    /// How fast the pin may slip along the prop.
    #[schemars(range(min = 0, max = 10))]
    pub max_slip_mps: f64,
    /// How fast the pin may turn about the prop's axis.
    #[schemars(range(min = 0, max = 3600))]
    pub max_azimuth_dps: f64,
}

impl Default for GripSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            engage_s: 0.35,
            release_s: 0.4,
            reach_limit: 0.95,
            wrist_limit_deg: 40.0,
            max_slip_mps: 0.15,
            max_azimuth_dps: 180.0,
        }
    }
}
