use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Hull, Limb, Pose, Side, math::smoothstep};

use super::{clearance, for_both_sides};
use crate::{
    CannotBind, Channel, Corrector, FrameInput, Goals, Rig, Step, Telemetry,
    ik::{NUDGE_REACH_M, Shape, TwoBones},
    motor::{Caps, Limit, Motor, closing_rate},
    relief::LEEWAY_M,
};

/// Climbing halves an overlap in this time.
const CLIMB_HALF_LIFE_S: f64 = 0.06;
/// With less clearance a radian than this, as on a straight arm, turning is of little use.
const USEFUL_SLOPE_M: f64 = 0.05;

/// The farthest that an adult's elbow moves to clear the torso.
const FARTHEST_M: f64 = 0.07;
const THICKEST_M: f64 = 0.045;
/// An elbow that is deeper in the torso than this will not come out by turning, and is left as it was posed.
const DEEPEST_M: f64 = 0.06;

/// Turns each elbow about the line from shoulder to wrist, out of the torso and the props.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SwivelSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// The elbow relaxes only with this much room, which keeps it from hunting. For an adult.
    #[schemars(range(min = 0.001, max = 0.5))]
    pub margin_m: f64,
    /// The time in which a clear elbow returns half way to the take's.
    #[schemars(range(min = 0.001, max = 10))]
    pub half_life_s: f64,
    /// How far the elbow may turn from the take's.
    #[schemars(range(min = 0, max = 180))]
    pub range_deg: f64,
    #[schemars(range(min = 0, max = 3600))]
    pub max_speed_dps: f64,
    #[schemars(range(min = 0, max = 1000000))]
    pub max_acceleration_dps2: f64,
}

impl Default for SwivelSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            margin_m: 0.02,
            half_life_s: 0.2,
            range_deg: 45.0,
            max_speed_dps: 150.0,
            max_acceleration_dps2: 550.0,
        }
    }
}

/// The `swivel` corrector.
pub struct Swivel {
    settings: SwivelSettings,
    arms: [TwoBones; 2],
    size: f64,
    hull: Hull,
    props: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ElbowState {
    /// From the take's own elbow, in radians.
    angle: Motor,
    limit: Limit,
}

impl Swivel {
    pub fn bind(settings: &SwivelSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let (arms, size) = (TwoBones::bind_both(rig, Limb::Arm)?, rig.body()?.size());
        Ok(Self {
            settings: settings.clone(),
            arms,
            size,
            hull: rig.hull()?.clone(),
            props: rig.props.clone(),
        })
    }

    /// Only the part of the arm that a swivel moves is held against the torso.
    fn clearance(&self, arm: &Shape, trunk: &[Capsule; 3]) -> f64 {
        let [shoulder, elbow, wrist] = arm.joints;
        let round_elbow =
            self.hull.bones(Limb::Arm, [shoulder.lerp(elbow, 0.75), elbow, elbow.lerp(wrist, 0.5)]);
        // Props get a wider berth, since nothing may sink into them at all.
        let margin_m = self.settings.margin_m * self.size;
        let enough_m = margin_m + NUDGE_REACH_M * self.size;
        let from_props =
            clearance(&self.hull.bones(Limb::Arm, arm.joints), &self.props, enough_m + margin_m);
        // A stylised arm is so thick that it touches its torso in any pose.
        let thinned = round_elbow
            .map(|part| Capsule { radius_m: part.radius_m.min(THICKEST_M * self.size), ..part });
        let from_torso = clearance(&thinned, &trunk[..2], enough_m).max(-DEEPEST_M * self.size);
        from_torso.min(from_props - margin_m)
    }
}

impl Corrector for Swivel {
    type State = [ElbowState; 2];

    fn name(&self) -> &'static str {
        "swivel"
    }

    fn channels(&self) -> Vec<Channel> {
        let channels = [
            Channel::choice("phase", &["clear", "climbing", "relaxing"]),
            Channel::new("error", "mm"),
            Channel::new("correction", "mm"),
            Channel::new("angle", "deg"),
            Channel::choice("limit", Limit::LABELS),
        ];
        for_both_sides(Limb::Arm, 1, &channels)
    }

    fn init(&self, _: &FrameInput) -> Self::State {
        Self::State::default()
    }

    fn lapped(&self, ended: &Self::State, _: Self::State) -> Self::State {
        *ended
    }

    fn goals(&self, state: &Self::State, _: &FrameInput, goals: &mut Goals) {
        for (side, state) in Side::BOTH.into_iter().zip(state) {
            goals.set_bend(Limb::Arm, side, state.angle.position * self.settings.weight);
        }
    }

    fn advance(&self, state: &mut Self::State, _: &FrameInput, _: &Goals, pose: &Pose, dt: Step) {
        let (settings, trunk, dt_s) = (&self.settings, self.hull.trunk(pose), dt.seconds());
        let caps = Caps {
            speed: settings.max_speed_dps.to_radians(),
            acceleration: settings.max_acceleration_dps2.to_radians(),
        };
        for (state, arm) in state.iter_mut().zip(&self.arms) {
            let (angle, chain) = (state.angle.position, arm.chain(pose));
            let (clearance, slope) = chain
                .shape()
                .swivelled(angle)
                .swivel_slope(|arm| self.clearance(arm, &trunk) / self.size);
            let climb =
                (-clearance).max(0.0) * slope / (slope * slope + USEFUL_SLOPE_M * USEFUL_SLOPE_M);
            // The animator's pose outranks the torso's capsule, but not a prop.
            let farthest_m = if self.props.is_empty() { FARTHEST_M * self.size } else { f64::MAX };
            let range =
                settings.range_deg.to_radians().min(farthest_m / chain.swivel_radius_m().max(1e-9));
            // Each remedy fades to nothing where the other starts, so they never take turns.
            let wanted = ((angle + climb).clamp(-range, range) - angle)
                * closing_rate(CLIMB_HALF_LIFE_S, dt_s)
                - angle
                    * smoothstep(clearance / settings.margin_m)
                    * closing_rate(settings.half_life_s, dt_s);
            state.limit = state
                .angle
                .drive(wanted, caps, dt_s)
                .or(Limit::Range.when((angle + climb).abs() > range));
        }
    }

    fn apply(
        &self,
        state: &Self::State,
        input: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let (trunk, relief) = (self.hull.trunk(pose), input.relief);
        for ((state, arm), side) in state.iter().zip(&self.arms).zip(Side::BOTH) {
            let before = arm.chain(pose);
            // It must not whirl with the take's elbow, unless a prop is at stake.
            let steadiness = match self.props.is_empty() {
                true => (relief.steadiness(Limb::Arm, side) * LEEWAY_M / FARTHEST_M).min(1.0),
                false => 1.0,
            };
            let angle = state.angle.position
                * self.settings.weight
                * before.shape().openness()
                * steadiness;
            let chain = before.shape().swivelled(angle);
            if angle != 0.0 {
                arm.write(pose, &chain, pose.rotation(arm.end));
            }
            let overlap_m = (-self.clearance(&chain, &trunk)).max(0.0);
            out.report(if overlap_m > 0.0 { 1.0 } else { 2.0 * f64::from(angle != 0.0) });
            out.report(overlap_m * 1000.0);
            out.report(chain.joints[1].distance(before.joints[1]) * 1000.0);
            out.report(angle.to_degrees());
            out.report(state.limit.number());
        }
    }
}
