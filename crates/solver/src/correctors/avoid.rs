use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Hull, Limb, Pose, Role, Side, math::smoothstep};

use super::clearance;
use crate::{
    CannotBind, Channel, Corrector, FrameInput, Goals, Rig, Step, Telemetry,
    ik::{Chain, Shape, TwoBones},
    motor::{Limit, closing_rate},
    relief::{Arm, ArmTurn},
};

/// A part inside the margin is eased half way out of it in this time.
const EASE_HALF_LIFE_S: f64 = 0.02;
const ROUNDS: usize = 4;

/// Keeps the trunk and the limbs out of props, and the arms out of the body and the floor. Lengths are for an adult, and scale with the body.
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
    arms: [Arm; 2],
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

/// One frame, as it comes to this corrector.
struct Scene<'a> {
    goals: &'a Goals,
    ghost: &'a Pose,
    pose: &'a Pose,
}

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
            arms: Arm::bind_both(rig)?,
            hull: rig.hull()?.clone(),
            props: rig.props.clone(),
        })
    }

    fn range_m(&self) -> f64 {
        self.settings.max_offset_m * self.size
    }

    /// As was planned with the contacts. Returns the farthest that it moves a wrist or an elbow.
    fn turn_arms(&self, input: &FrameInput, goals: &Goals, pose: &mut Pose) -> f64 {
        let mut farthest_m = 0f64;
        for ((arm, turn), side) in self.arms.iter().zip(input.relief.arms).zip(Side::BOTH) {
            let freedom = 1.0 - goals.pin(Limb::Arm, side).map_or(0.0, |pin| pin.firmness);
            let turn = turn.scaled(self.settings.weight * freedom);
            if turn != ArmTurn::default() {
                let before = arm.bones.chain(pose).joints;
                arm.turn(pose, turn);
                farthest_m = before
                    .iter()
                    .zip(arm.bones.chain(pose).joints)
                    .map(|(from, to)| from.distance(to))
                    .fold(farthest_m, f64::max);
            }
        }
        farthest_m
    }

    /// A limb's parts as later correctors will leave them, and how firmly its end is pinned.
    fn limb_parts(
        &self,
        (index, chain): (usize, &Chain),
        offsets_m: &[DVec3; 5],
        &Scene { goals, ghost, pose }: &Scene,
    ) -> ([Capsule; 3], f64) {
        let (limb, side, bones) = self.limbs[index];
        let pin = goals.pin(limb, side);
        let free = chain.joints[2] + offsets_m[TRUNK] + offsets_m[index];
        let end = goals.pinned(limb, side, free, ghost.position(bones.end));
        let shape = chain.moved(offsets_m[TRUNK]).reaching(end);
        let share = if limb == Limb::Arm { shape.openness() } else { 1.0 };
        let Shape { joints, .. } = shape.swivelled(share * goals.bend(limb, side));
        let [upper, lower] = self.hull.bones(limb, joints);
        // A hand on its way to a grip is meant to touch the prop.
        let extremity = match pin {
            Some(_) if limb == Limb::Arm => lower,
            _ => self.hull.extremity(limb, side, pose).moved(joints[2] - chain.joints[2]),
        };
        ([upper, lower, extremity], pin.map_or(0.0, |pin| pin.firmness))
    }

    /// How far and which way `part` must give, if at all, and where along it. `ease` is a share of the margin.
    #[inline(always)]
    fn push(&self, part: &Capsule, prop: &Capsule, ease: f64) -> Option<(DVec3, f64)> {
        let margin_m = if ease > 0.0 { self.settings.margin_m * self.size } else { 0.0 };
        let gap = (!part.is_surely_clear_of(prop, margin_m)).then(|| part.gap_to(prop))?;
        let depth_m = match gap.distance_m < 0.0 {
            true => ease * margin_m - gap.distance_m,
            false => ease * (margin_m - gap.distance_m),
        };
        (depth_m > 0.0).then(|| (gap.away * depth_m, gap.along))
    }

    /// The offsets that the rounds of pushing come to, from `offsets_m`.
    fn pushed_out(&self, mut offsets_m: [DVec3; 5], scene: &Scene, ease: f64) -> [DVec3; 5] {
        let pose = scene.pose;
        let trunk = self.hull.trunk(pose);
        let chains = self.limbs.each_ref().map(|(.., bones)| bones.chain(pose));
        let mut is_touched = [true; 4];
        for round in 1..=ROUNDS {
            let before = offsets_m;
            for prop in &self.props {
                for part in &trunk {
                    let pushed = self.push(&part.moved(offsets_m[TRUNK]), prop, ease);
                    offsets_m[TRUNK] += pushed.unwrap_or_default().0;
                }
            }
            // A limb that nothing touches is looked at again only once the trunk has all but settled.
            for (limb, is_touched) in chains.iter().enumerate().zip(&mut is_touched) {
                if *is_touched || round == ROUNDS {
                    *is_touched = self.push_limb_out(limb, &mut offsets_m, scene, ease);
                }
            }
            if offsets_m == before && round == 1 {
                break;
            }
        }
        offsets_m
    }

    /// Returns whether any prop moved it.
    fn push_limb_out(
        &self,
        limb: (usize, &Chain),
        offsets_m: &mut [DVec3; 5],
        scene: &Scene,
        ease: f64,
    ) -> bool {
        // It is laid out again only after a prop has moved it.
        let (mut laid, mut is_touched) = (None, false);
        for prop in &self.props {
            let (parts, firmness) =
                laid.get_or_insert_with(|| self.limb_parts(limb, offsets_m, scene));
            let (freedom, mut has_moved) = (1.0 - *firmness, false);
            for (bone, part) in parts.iter().enumerate() {
                let Some((push, along)) = self.push(part, prop, ease * freedom) else { continue };
                // The end of a limb moves what is near it, and the trunk what is near the trunk.
                let by_end = if bone < 2 { (bone as f64 + along) / 2.0 } else { 1.0 };
                // A limb on its way to a pin heeds its offset less and less, so it needs more of it.
                offsets_m[limb.0] += push * (by_end * freedom / (freedom * freedom + 0.002));
                // Were the trunk only pushed aside, a shoulder would be caught behind the prop as the body turns.
                let hips = scene.pose.position(self.hips) + offsets_m[TRUNK];
                let back = (hips - prop.point_at(prop.nearest_along(hips))).normalize_or_zero();
                let is_upper_arm = bone == 0 && self.limbs[limb.0].0 == Limb::Arm;
                let shove = push + back * push.length() * f64::from(is_upper_arm);
                // It takes over from a limb that has given all that it can.
                let spent =
                    smoothstep(2.0 * offsets_m[limb.0].length() / self.range_m().max(1e-9) - 1.0);
                let share = (1.0 - by_end) * (1.0 - by_end * freedom);
                offsets_m[TRUNK] += shove * share.max(spent * freedom);
                has_moved = true;
            }
            is_touched |= laid.take_if(|_| has_moved).is_some();
        }
        is_touched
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

    fn lapped(&self, ended: &AvoidState, _: AvoidState) -> AvoidState {
        *ended
    }

    fn goals(&self, state: &AvoidState, _: &FrameInput, goals: &mut Goals) {
        goals.shove_m += state.offsets_m[TRUNK] * self.settings.weight;
    }

    /// Starting from the last frame's offsets keeps each part on the side of a prop that it came from.
    fn advance(
        &self,
        state: &mut AvoidState,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        if self.props.is_empty() {
            return;
        }
        let (settings, dt_s) = (&self.settings, dt.seconds());
        let kept = 1.0 - closing_rate(settings.half_life_s, dt_s) * dt_s;
        let relaxed = state
            .offsets_m
            .map(|offset| if offset.length() < 1e-6 { DVec3::ZERO } else { offset * kept });
        let ease = closing_rate(EASE_HALF_LIFE_S, dt_s / ROUNDS as f64) * dt_s / ROUNDS as f64;
        let wanted = self.pushed_out(relaxed, &Scene { goals, ghost: input.ghost, pose }, ease);
        state.limit = Limit::None;
        for (offset, wanted) in state.offsets_m.iter_mut().zip(wanted) {
            let in_range = wanted.clamp_length_max(self.range_m());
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
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let turned_m = self.turn_arms(input, goals, pose);
        if self.props.is_empty() {
            return [f64::from(turned_m > 0.0), 0.0, 0.0, 1000.0 * turned_m]
                .into_iter()
                .for_each(|value| out.report(value));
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
        let mut narrowest_m = clearance(&self.hull.trunk(pose), &self.props, 0.0);
        for (index, (.., bones)) in self.limbs.iter().enumerate() {
            let (parts, _) = self.limb_parts(
                (index, &bones.chain(pose)),
                &Default::default(),
                &Scene { goals, ghost: input.ghost, pose },
            );
            narrowest_m = narrowest_m.min(clearance(&parts, &self.props, 0.0));
        }
        out.report(f64::from(turned_m > 0.0 || offsets_m != [DVec3::ZERO; 5]));
        out.report(narrowest_m.abs() * 1000.0);
        out.report(offsets_m[TRUNK].length() * 1000.0);
        out.report(
            offsets_m[..TRUNK].iter().map(|offset| offset.length()).fold(turned_m, f64::max)
                * 1000.0,
        );
        out.report(state.limit.number());
    }
}
