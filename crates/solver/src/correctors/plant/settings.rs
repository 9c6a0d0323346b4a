use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Holds each foot still on the floor through its contacts, and keeps the knees apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PlantSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// How long before a contact the foot starts to steer toward its place.
    #[schemars(range(min = 0, max = 0.5))]
    pub landing_s: f64,
    /// How long after a contact the foot takes to rejoin the take.
    #[schemars(range(min = 0, max = 5))]
    pub release_s: f64,
    /// The pin drags rather than hold a foot farther than this from the take's. For an adult.
    #[schemars(range(min = 0, max = 2))]
    pub max_offset_m: f64,
    /// How far the floor may push a sinking foot up. For an adult.
    #[schemars(range(min = 0, max = 2))]
    pub max_lift_m: f64,
    /// How far a nearly straight knee's correction trails, which keeps it from popping.
    #[schemars(range(min = 0.001, max = 1))]
    pub knee_lag_s: f64,
    /// How far the heel may lift to bring a pin within reach.
    #[schemars(range(min = 0, max = 60))]
    pub max_roll_deg: f64,
    /// How far the knee's bend plane may turn from the take's.
    #[schemars(range(min = 0, max = 90))]
    pub knee_range_deg: f64,
    /// Whether the bend plane's turning is rationed. Without it, clearing and relaxing alternate.
    pub knee_budget: bool,
    /// The budget of a reversal, and what sustained turning gets above the take's own rate.
    #[schemars(range(min = 0, max = 10000))]
    pub knee_floor_dps: f64,
    /// Under the budget, how sharply the plane's correction may speed up or slow down.
    #[schemars(range(min = 0, max = 1000000))]
    pub knee_acceleration_dps2: f64,
}

impl Default for PlantSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            landing_s: 0.25,
            release_s: 0.25,
            max_offset_m: 0.16,
            max_lift_m: 0.18,
            knee_lag_s: 0.18,
            max_roll_deg: 25.0,
            knee_range_deg: 40.0,
            knee_budget: true,
            knee_floor_dps: 5.7 * 60.0,
            knee_acceleration_dps2: 600.0,
        }
    }
}
