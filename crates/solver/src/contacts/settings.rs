use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::Role;

/// How contacts are labelled. Lengths and speeds are for an adult, and scale with the legs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ContactSettings {
    /// A contact starts once the sole is lower than this.
    #[schemars(range(min = 0, max = 1))]
    pub height_m: f64,
    /// A contact starts once the sole is slower than this. A take that skates is allowed more.
    #[schemars(range(min = 0, max = 10))]
    pub speed_mps: f64,
    /// A contact ends once height or speed passes this many times the limit that started it.
    #[schemars(range(min = 1, max = 10))]
    pub hysteresis: f64,
    /// Shorter foot contacts are dropped, and shorter gaps between them are closed.
    #[schemars(range(min = 0, max = 1))]
    pub shortest_s: f64,
    /// The most that pinning may move the feet, as a mean over the take. Past it, the longest
    /// slides are only partly cancelled.
    #[schemars(range(min = 0, max = 2))]
    pub deviation_budget_m: f64,
    /// Whether a take that walks on the spot is planted against a floor that moves under it.
    pub moving_floor: bool,
    /// A grip starts once the palm is this near a prop, in the source or on the character.
    #[schemars(range(min = 0, max = 1))]
    pub grip_distance_m: f64,
    /// A grip starts once the palm is slower than this.
    #[schemars(range(min = 0, max = 10))]
    pub grip_speed_mps: f64,
    /// Shorter grips are dropped, and shorter gaps between grips are closed.
    #[schemars(range(min = 0, max = 5))]
    pub grip_shortest_s: f64,
    /// Applied in order, over what was labelled.
    pub overrides: Vec<ContactOverride>,
}

impl Default for ContactSettings {
    fn default() -> Self {
        Self {
            height_m: 0.04,
            speed_mps: 0.2,
            hysteresis: 1.5,
            shortest_s: 0.08,
            deviation_budget_m: 0.053,
            moving_floor: true,
            grip_distance_m: 0.1,
            grip_speed_mps: 0.35,
            grip_shortest_s: 0.3,
            overrides: Vec::new(),
        }
    }
}

/// Says that a foot or a hand is or is not in contact over a range of frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ContactOverride {
    /// `leftFoot`, `rightFoot`, `leftHand` or `rightHand`. A hand takes the nearest prop, or the floor where there is none.
    pub joint: Role,
    pub start: u64,
    /// Included.
    pub end: u64,
    pub contact: bool,
}
