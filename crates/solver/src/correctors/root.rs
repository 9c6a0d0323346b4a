use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Limb, Pose, Role, Side};

use crate::{
    CannotBind, Channel, Corrector, FrameInput, Goals, Rig, Step, Telemetry,
    ik::TwoBones,
    motor::{Limit, closing_rate},
};

/// Closer than this to rest, the hips are at rest.
const SETTLED: f64 = 1e-7;
/// The hips lag, so they start toward a grip while the arm still has this share of its length in hand.
const ARM_RESERVE: f64 = 0.05;

/// Moves the hips toward what the limbs cannot reach, and keeps a body that kneels, sits or lies out of the floor. Speeds are for an adult, and scale with the body.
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
            half_life_s: 0.04,
            max_speed_mps: 0.8,
            max_acceleration_mps2: 4.0,
        }
    }
}

/// The `root` corrector.
pub struct Root {
    settings: RootSettings,
    size: f64,
    hips: usize,
    /// Arms come first, so that the legs have the last word and planted feet are not torn loose.
    limbs: Vec<(Limb, Side, TwoBones)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RootState {
    offset_m: DVec3,
    velocity_mps: DVec3,
    limit: Limit,
}

impl Root {
    pub fn bind(settings: &RootSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let arms = TwoBones::bind_both(rig, Limb::Arm).ok().map(|arms| (Limb::Arm, arms));
        let limbs = arms.into_iter().chain([(Limb::Leg, TwoBones::bind_both(rig, Limb::Leg)?)]);
        let limbs = limbs
            .flat_map(|(limb, bones)| Side::BOTH.map(|side| (limb, side, bones[side as usize])))
            .collect();
        let hips = rig.node(Role::Hips)?;
        for role in
            [Role::LeftUpperLeg, Role::RightUpperLeg, Role::LeftUpperArm, Role::RightUpperArm]
        {
            if !rig.skeleton()?.is_within(rig.node(role)?, hips) {
                return Err(CannotBind(format!("{role} is not parented to hips")));
            }
        }
        Ok(Self { settings: settings.clone(), size: rig.body()?.bulk(), hips, limbs })
    }

    /// About the least move of the hips that brings every pin within reach.
    fn shortfall(&self, input: &FrameInput, goals: &Goals, pose: &Pose) -> DVec3 {
        let lift = DVec3::Y * input.relief.hips_m;
        // A straight leg would rather the hips moved than fold or stretch, so it asks first.
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        let (mut tethers, mut count) = ([(DVec3::ZERO, 0.0, 0.0); 4], 0);
        for &(limb, side, bones) in &self.limbs {
            let Some(pin) = goals.pin(limb, side) else { continue };
            let chain = bones.chain(pose).moved(lift);
            let (to_pin, say) = (pin.position_m - chain.joints[0], (2.0 * pin.firmness).min(1.0));
            tethers[count] = match limb {
                Limb::Arm => (to_pin - goals.shove_m, chain.length() * (1.0 - ARM_RESERVE), say),
                Limb::Leg => {
                    sum += chain.line * chain.refused(pin.position_m) * pin.firmness;
                    total += pin.firmness;
                    (to_pin, chain.firm_reach(), say)
                }
            };
            count += 1;
        }
        let mut offset = sum / f64::max(total, 1.0);
        // Serving one limb can strain another; a few rounds settle it.
        for &(to_pin, reach_m, say) in (0..4).flat_map(|_| &tethers[..count]) {
            let needed = to_pin - offset;
            offset += (needed - needed.clamp_length_max(reach_m)) * say;
        }
        offset
    }

    fn chase(&self, state: &mut RootState, target_m: DVec3, dt_s: f64) {
        let RootSettings { half_life_s, max_speed_mps, max_acceleration_mps2, .. } = self.settings;
        let max_acceleration = max_acceleration_mps2 * self.size;
        let gap = target_m - state.offset_m;
        // No faster than it can brake from, or it would overshoot and ring.
        let stoppable = (gap * closing_rate(half_life_s, dt_s))
            .clamp_length_max((max_acceleration * gap.length()).sqrt());
        let allowed = stoppable.clamp_length_max(max_speed_mps * self.size);
        let change = allowed - state.velocity_mps;
        state.velocity_mps += change.clamp_length_max(max_acceleration * dt_s);
        state.offset_m += state.velocity_mps * dt_s;
        state.limit = Limit::Acceleration
            .when(change.length() > max_acceleration * dt_s)
            .or(Limit::Speed.when(allowed != stoppable));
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

    fn follower(&self) -> Option<Role> {
        Some(Role::Hips)
    }

    fn channels(&self) -> Vec<Channel> {
        vec![
            Channel::choice("phase", &["at rest", "shifted"]),
            Channel::new("error", "mm"),
            Channel::new("correction", "mm"),
            Channel::new("speed", "m/s"),
            Channel::choice("limit", Limit::LABELS),
        ]
    }

    fn init(&self, _: &FrameInput) -> RootState {
        RootState::default()
    }

    fn lapped(&self, ended: &RootState, _: RootState) -> RootState {
        *ended
    }

    fn advance(
        &self,
        state: &mut RootState,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        self.chase(state, self.shortfall(input, goals, pose), dt.seconds());
    }

    fn apply(
        &self,
        state: &RootState,
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let offset_m = (state.offset_m + DVec3::Y * input.relief.hips_m) * self.settings.weight;
        if offset_m != DVec3::ZERO {
            pose.set_position(self.hips, pose.position(self.hips) + offset_m);
        }
        out.report(f64::from(offset_m != DVec3::ZERO));
        out.report(self.shortfall(input, goals, pose).length() * 1000.0);
        out.report(offset_m.length() * 1000.0);
        out.report(state.velocity_mps.length());
        out.report(state.limit.number());
    }
}
