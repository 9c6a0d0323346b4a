use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Hull, Limb, Pose, Role, Side};

use super::clearance;
use crate::{
    CannotBind, Channel, Corrector, FrameInput, Goals, Rig, Step, Telemetry,
    ik::{Chain, TwoBones},
    motor::{Limit, closing_rate},
};

/// A part inside the margin is eased half way out of it in this time.
const EASE_HALF_LIFE_S: f64 = 0.02;
const ROUNDS: usize = 4;

/// Keeps the trunk and the limbs out of props. Lengths are for an adult, and scale with the body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AvoidSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// A part starts to give way this far from a prop.
    #[schemars(range(min = 0, max = 0.5))]
    pub margin_m: f64,
    /// The time in which a clear part returns half way to the take's.
    #[schemars(range(min = 0.001, max = 10))]
    pub half_life_s: f64,
    #[schemars(range(min = 0, max = 100))]
    pub max_speed_mps: f64,
    /// A part that would have to move farther than this passes through instead.
    #[schemars(range(min = 0, max = 2))]
    pub max_offset_m: f64,
}

impl Default for AvoidSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            margin_m: 0.03,
            half_life_s: 0.15,
            max_speed_mps: 4.0,
            max_offset_m: 0.5,
        }
    }
}

/// The `avoid` corrector.
pub struct Avoid {
    settings: AvoidSettings,
    size: f64,
    hips: usize,
    limbs: [(Limb, Side, TwoBones); 4],
    hull: Hull,
    props: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AvoidState {
    /// Of each hand and foot, then of the hips.
    offsets_m: [DVec3; 5],
    limit: Limit,
}

const TRUNK: usize = 4;

impl Avoid {
    pub fn bind(settings: &AvoidSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let (arms, legs) =
            (TwoBones::bind_both(rig, Limb::Arm)?, TwoBones::bind_both(rig, Limb::Leg)?);
        Ok(Self {
            settings: settings.clone(),
            size: rig.body()?.bulk(),
            hips: rig.node(Role::Hips)?,
            limbs: Limb::EACH
                .map(|(limb, side)| (limb, side, [arms, legs][limb as usize][side as usize])),
            hull: rig.hull()?.clone(),
            props: rig.props.clone(),
        })
    }

    /// A limb's parts as later correctors will leave them, and how firmly its end is pinned.
    fn limb_parts(
        &self,
        index: usize,
        offsets_m: &[DVec3; 5],
        goals: &Goals,
        pose: &Pose,
    ) -> ([Capsule; 3], f64) {
        let (limb, side, bones) = self.limbs[index];
        let (chain, pin) = (bones.chain(pose), goals.pin(limb, side));
        let free = chain.joints[2] + offsets_m[TRUNK] + offsets_m[index];
        let end = pin.map_or(free, |pin| free.lerp(pin.position_m, pin.firmness));
        let Chain { joints, .. } =
            chain.moved(offsets_m[TRUNK]).reaching(end).swivelled(goals.bend(limb, side));
        let [upper, lower] = self.hull.bones(limb, joints);
        // A hand on its way to a grip is meant to touch the prop.
        let extremity = match pin {
            Some(_) if limb == Limb::Arm => lower,
            _ => self.hull.extremity(limb, side, pose).moved(joints[2] - chain.joints[2]),
        };
        ([upper, lower, extremity], pin.map_or(0.0, |pin| pin.firmness))
    }

    /// How far and which way `part` must give, and where along it. `ease` is a share of the margin.
    fn push(&self, part: &Capsule, prop: &Capsule, ease: f64) -> (DVec3, f64) {
        let (gap, margin_m) = (part.gap_to(prop), self.settings.margin_m * self.size);
        let depth_m =
            (-gap.distance_m).max(0.0) + ease * (margin_m - gap.distance_m).clamp(0.0, margin_m);
        (gap.away * depth_m, gap.along)
    }

    fn push_out(
        &self,
        offsets_m: &mut [DVec3; 5],
        goals: &Goals,
        pose: &Pose,
        prop: &Capsule,
        ease: f64,
    ) {
        for part in self.hull.trunk(pose) {
            offsets_m[TRUNK] += self.push(&part.moved(offsets_m[TRUNK]), prop, ease).0;
        }
        for index in 0..self.limbs.len() {
            let (parts, firmness) = self.limb_parts(index, offsets_m, goals, pose);
            for (bone, part) in parts.iter().enumerate() {
                let (push, along) = self.push(part, prop, ease * (1.0 - firmness));
                // The end of a limb moves what is near it, and the trunk what is near the trunk.
                let by_end = ((bone as f64 + along) / 2.0).min(1.0);
                // A limb on its way to a pin heeds its offset less and less, so it needs more of it.
                let freedom = 1.0 - firmness;
                offsets_m[index] += push * by_end * freedom / (freedom * freedom + 0.002);
                offsets_m[TRUNK] += push * (1.0 - by_end) * (1.0 - by_end * (1.0 - firmness));
            }
        }
    }
}

impl Corrector for Avoid {
    type State = AvoidState;

    fn name(&self) -> &'static str {
        "avoid"
    }

    fn channels(&self) -> Vec<Channel> {
        vec![
            Channel::choice("phase", &["clear", "giving way"]),
            Channel::new("error", "mm"),
            Channel::new("trunk_correction", "mm"),
            Channel::new("limb_correction", "mm"),
            Channel::choice("limit", Limit::LABELS),
        ]
    }

    fn init(&self, _: &FrameInput) -> AvoidState {
        AvoidState::default()
    }

    fn goals(&self, state: &AvoidState, _: &FrameInput, goals: &mut Goals) {
        goals.shove_m += state.offsets_m[TRUNK] * self.settings.weight;
    }

    /// Starting from the last frame's offsets keeps each part on the side of a prop that it came from.
    fn advance(
        &self,
        state: &mut AvoidState,
        _: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        let (settings, dt_s) = (&self.settings, dt.seconds());
        let kept = 1.0 - closing_rate(settings.half_life_s, dt_s) * dt_s;
        let mut wanted = state
            .offsets_m
            .map(|offset| if offset.length() < 1e-6 { DVec3::ZERO } else { offset * kept });
        let ease = closing_rate(EASE_HALF_LIFE_S, dt_s / ROUNDS as f64) * dt_s / ROUNDS as f64;
        for prop in (0..ROUNDS).flat_map(|_| &self.props) {
            self.push_out(&mut wanted, goals, pose, prop, ease);
        }
        state.limit = Limit::None;
        for (offset, wanted) in state.offsets_m.iter_mut().zip(wanted) {
            let in_range = wanted.clamp_length_max(settings.max_offset_m * self.size);
            let (change, most_m) = (in_range - *offset, settings.max_speed_mps * self.size * dt_s);
            *offset = if change.length() > most_m {
                *offset + change.clamp_length_max(most_m)
            } else {
                in_range
            };
            state.limit = state
                .limit
                .or(Limit::Speed.when(change.length() > most_m))
                .or(Limit::Range.when(in_range != wanted));
        }
    }

    fn apply(
        &self,
        state: &AvoidState,
        _: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        if self.props.is_empty() {
            return;
        }
        let offsets_m = state.offsets_m.map(|offset| offset * self.settings.weight);
        if offsets_m[TRUNK] != DVec3::ZERO {
            pose.set_position(self.hips, pose.position(self.hips) + offsets_m[TRUNK]);
        }
        for ((.., bones), offset) in
            self.limbs.iter().zip(offsets_m).filter(|(_, offset)| *offset != DVec3::ZERO)
        {
            let chain = bones.chain(pose);
            bones.write(pose, &chain.reaching(chain.joints[2] + offset), pose.rotation(bones.end));
        }
        let of_limb = |index| {
            clearance(&self.limb_parts(index, &Default::default(), goals, pose).0, &self.props)
        };
        let narrowest_m = (0..self.limbs.len())
            .map(of_limb)
            .fold(clearance(&self.hull.trunk(pose), &self.props), f64::min);
        out.report(f64::from(offsets_m != [DVec3::ZERO; 5]));
        out.report((-narrowest_m).max(0.0) * 1000.0);
        out.report(offsets_m[TRUNK].length() * 1000.0);
        out.report(
            offsets_m[..TRUNK].iter().map(|offset| offset.length()).fold(0.0, f64::max) * 1000.0,
        );
        out.report(state.limit.number());
    }
}
