use std::f64::consts::LN_2;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Body, Limb, Pose, Role, Side};

use crate::{CannotBind, Channel, Corrector, FrameInput, Goals, Step, Telemetry, ik::TwoBones};

/// Closer than this to rest, the hips are at rest.
const SETTLED: f64 = 1e-7;

/// Moves the hips toward what the limbs cannot reach. Speeds are for an adult, and scale with the legs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RootSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// The time in which the hips close half of the gap, within the limits below.
    #[schemars(range(min = 0.001, max = 10))]
    pub half_life_s: f64,
    #[schemars(range(min = 0, max = 100))]
    pub max_speed_mps: f64,
    /// Above about 4 m/s² the pull reads as a lurch.
    #[schemars(range(min = 0, max = 1000))]
    pub max_acceleration_mps2: f64,
}

impl Default for RootSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            half_life_s: 0.02,
            max_speed_mps: 0.5,
            max_acceleration_mps2: 4.0,
        }
    }
}

/// The `root` corrector.
pub struct Root {
    settings: RootSettings,
    size: f64,
    hips: usize,
    legs: [TwoBones; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Limit {
    #[default]
    None,
    Speed,
    Acceleration,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RootState {
    offset_m: DVec3,
    velocity_mps: DVec3,
    saturated: Limit,
}

impl Root {
    pub fn bind(settings: &RootSettings, body: Option<&Body>) -> Result<Self, CannotBind> {
        let legs = [
            TwoBones::bind(body, Limb::Leg, Side::Left)?,
            TwoBones::bind(body, Limb::Leg, Side::Right)?,
        ];
        let hips = body.and_then(|body| body.roles().get(Role::Hips));
        let hips = hips.ok_or_else(|| CannotBind("the rig has no hips".into()))?;
        Ok(Self { settings: settings.clone(), size: body.map_or(1.0, Body::size), hips, legs })
    }

    /// About the least move of the hips that brings every pin within reach.
    fn shortfall(&self, goals: &Goals, pose: &Pose) -> DVec3 {
        let mut offset = DVec3::ZERO;
        // Serving one leg can strain the other; a few rounds settle it.
        for _ in 0..3 {
            for (leg, pin) in self.legs.iter().zip(goals.ankles) {
                let Some(pin) = pin else { continue };
                let needed = pin.position_m - (pose.position(leg.upper) + offset);
                offset += needed - needed.clamp_length_max(leg.firm_reach(pose));
            }
        }
        offset
    }

    fn chase(&self, state: &mut RootState, target_m: DVec3, dt_s: f64) {
        let RootSettings { half_life_s, max_speed_mps, max_acceleration_mps2, .. } = self.settings;
        let max_acceleration = max_acceleration_mps2 * self.size;
        let gap = target_m - state.offset_m;
        let closing = gap * (1.0 - libm::exp(-LN_2 * dt_s / half_life_s)) / dt_s;
        // No faster than it can brake from, or it would overshoot and ring.
        let stoppable = closing.clamp_length_max((max_acceleration * gap.length()).sqrt());
        let allowed = stoppable.clamp_length_max(max_speed_mps * self.size);
        let change = allowed - state.velocity_mps;
        state.velocity_mps += change.clamp_length_max(max_acceleration * dt_s);
        state.offset_m += state.velocity_mps * dt_s;
        state.saturated = match () {
            () if change.length() > max_acceleration * dt_s => Limit::Acceleration,
            () if allowed != stoppable => Limit::Speed,
            () => Limit::None,
        };
        if state.offset_m.length() < SETTLED && state.velocity_mps.length() < SETTLED {
            *state = RootState::default();
        }
    }
}

impl Corrector for Root {
    type State = RootState;

    fn name(&self) -> &'static str {
        "root"
    }

    fn channels(&self) -> Vec<Channel> {
        vec![
            Channel::new("error", "mm"),
            Channel::new("correction", "mm"),
            Channel::new("speed", "m/s"),
            Channel::choice("limit", &["none", "speed", "acceleration"]),
        ]
    }

    fn init(&self, _: &FrameInput) -> RootState {
        RootState::default()
    }

    fn advance(&self, state: &mut RootState, _: &FrameInput, goals: &Goals, pose: &Pose, dt: Step) {
        self.chase(state, self.shortfall(goals, pose), dt.seconds());
    }

    fn apply(
        &self,
        state: &RootState,
        _: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let offset_m = state.offset_m * self.settings.weight;
        if offset_m != DVec3::ZERO {
            pose.set_position(self.hips, pose.position(self.hips) + offset_m);
        }
        out.report(self.shortfall(goals, pose).length() * 1000.0);
        out.report(offset_m.length() * 1000.0);
        out.report(state.velocity_mps.length());
        out.report(f64::from(state.saturated as u8));
    }
}
