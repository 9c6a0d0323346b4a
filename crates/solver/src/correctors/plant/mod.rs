mod knee;
mod leg;
mod restep;
mod settings;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Hull, Limb, Pose, Role, Side, math::smoothstep};

pub use self::settings::PlantSettings;
use self::{
    knee::Knee,
    leg::{Leg, Needs, Placement, Stance},
    restep::Restep,
};
use super::{clearance, for_both_sides};
use crate::{
    CannotBind, Channel, Contact, Corrector, FrameInput, Goals, Pin, Rig, Step, Telemetry,
    contacts::Surface,
    foot::{Foot, Tread},
    glide::Glide,
    hold::{Hold, Phase, Timing},
    ik::{NUDGE_REACH_M, Shape, TwoBones, soften},
    motor::{Limit, Motor},
};

/// How far a heel lift and the floor's push trail the need for them, so that neither flicks.
const LAG_S: f64 = 0.08;
const STANDING_MPS: f64 = 0.03;
/// How much faster than its ankle an adult's sole may move over the floor.
const FASTEST_ROLL_MPS: f64 = 0.7;
/// How sharply an adult's sliding foot can speed up or turn.
const SHARPEST_SLIDE_MPS2: f64 = 15.0;
/// No more of an adult's leg's radius counts against the other leg. Thicker ones touch in any pose.
const THICKEST_M: f64 = 0.066;

/// The `plant` corrector.
pub struct Plant {
    settings: PlantSettings,
    legs: [Leg; 2],
    size: f64,
    hull: Hull,
    props: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LegState {
    hold: Hold,
    knee: Knee,
    /// How much farther out than the take's the knee stands. It trails, so that it cannot pop.
    bend_m: Motor,
    /// How far the heel is lifted, in radians.
    roll: Motor,
    /// How far the foot was planned to rise out of the floor.
    #[serde(default)]
    planned_m: f64,
    #[serde(default)]
    restep: Restep,
    /// How much farther the floor pushes it up.
    lift_m: Motor,
    /// The ghost's, on the frame before.
    tread: Tread,
    is_dragging: bool,
    /// Whether it has ever been anything but planted.
    #[serde(default)]
    has_lifted: bool,
}

impl Plant {
    pub fn bind(settings: &PlantSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let (body, bones) = (rig.body()?, TwoBones::bind_both(rig, Limb::Leg)?);
        let leg = |side: Side| {
            let foot = Foot::of(body, side).ok_or(CannotBind::missing(side.of(Role::LeftFoot)))?;
            let toes = body.roles().get(side.of(Role::LeftToes));
            let leftward = body.joint_from_body(side.of(Role::LeftFoot)) * DVec3::X;
            Ok(Leg {
                bones: bones[side as usize],
                foot,
                toes,
                leftward,
                size: body.size(),
                bulk: body.bulk(),
            })
        };
        Ok(Self {
            settings: settings.clone(),
            legs: [leg(Side::Left)?, leg(Side::Right)?],
            size: body.size(),
            hull: rig.hull()?.clone(),
            props: rig.props.clone(),
        })
    }

    /// How far a pin may hold a foot from the take's.
    fn range_m(&self) -> f64 {
        // A bulky body strides wider than its short legs suggest.
        self.settings.max_offset_m * (0.7 * self.size + 0.3 * self.legs[0].bulk)
    }

    fn planned_m(&self, side: Side, input: &FrameInput) -> f64 {
        let most_m = self.settings.max_lift_m * self.size;
        soften(input.relief.feet_m[side as usize], 0.6 * most_m, most_m)
    }

    fn timing(&self, input: &FrameInput) -> Timing {
        let PlantSettings { landing_s, release_s, .. } = self.settings;
        Timing { arrive_s: landing_s, release_s, jerk_mps3: input.contacts.glide_jerk_mps3() }
    }

    fn contact(&self, side: Side, input: &FrameInput) -> Option<Contact> {
        let mut contact = input.contact(Limb::Leg, side)?;
        contact.entry.position = contact.entry.position.clamp_length_max(self.range_m());
        Some(contact)
    }

    fn advance_foot(
        &self,
        side: Side,
        state: &mut LegState,
        (tread, other): (Tread, &LegState),
        input: &FrameInput,
        dt_s: f64,
    ) {
        let contact = self.contact(side, input);
        (state.is_dragging, state.planned_m) = (false, self.planned_m(side, input));
        // A clip's own contacts end by themselves. Those of a tree may last for ever.
        let may_step = input.footing.is_some()
            && [&*state, other].iter().all(|leg| leg.hold.phase == Phase::Held)
            && !other.restep.is_under_way()
            && tread.slide_since(&state.tread).length() < STANDING_MPS * self.size * dt_s;
        let off_m = f64::from(may_step) * state.hold.offset.position.length() / self.size;
        if let Some(left_s) = state.restep.advance(off_m, dt_s) {
            state.hold.offset = state.hold.offset.toward(Glide::default(), left_s, dt_s);
        } else if state.hold.advance(contact.as_ref(), input.frame, self.timing(input), dt_s)
            && let Some(Surface::Ground { share }) = contact.map(|contact| contact.surface)
        {
            let (offset, most_m) = (state.hold.offset.position, self.range_m());
            let floor_step = input.floor_velocity_mps() * dt_s;
            // A foot that flicks about a still ankle is a glitch, which the leg must not answer.
            let likely_m = (tread.ankle - state.tread.ankle).distance(floor_step)
                + FASTEST_ROLL_MPS * self.size * dt_s;
            let change =
                share * (floor_step - tread.slide_since(&state.tread)).clamp_length_max(likely_m);
            // Near the end of its range the pin lets go by degrees, and not with a jolt.
            let outward = offset.normalize_or_zero();
            let dragged = change.dot(outward).max(0.0)
                * smoothstep(5.0 * offset.length() / most_m.max(1e-9) - 3.75);
            let offset = (offset + change - outward * dragged).clamp_length_max(most_m);
            state.hold.track(offset, SHARPEST_SLIDE_MPS2 * self.size, dt_s);
            state.is_dragging = dragged > 0.0;
        }
        state.tread = tread;
        state.has_lifted |= state.hold.phase != Phase::Held;
    }

    fn stance<'a>(&'a self, side: Side, input: &FrameInput<'a>, pose: &Pose) -> Stance<'a> {
        let steadiness = input.relief.steadiness(Limb::Leg, side);
        self.legs[side as usize].stance(&self.settings, input.ghost, pose, steadiness)
    }

    /// Of a knee and what is near it, from the props and from the other leg. Thighs meet at the top anyway.
    fn knee_clearance(&self, chain: &Shape, other: &Shape) -> f64 {
        let round_knee = |chain: &Shape| {
            let [hip, knee, ankle] = chain.joints;
            let parts = self.hull.bones(Limb::Leg, [hip.lerp(knee, 0.7), knee, ankle]);
            parts
                .map(|part| Capsule { radius_m: part.radius_m.min(THICKEST_M * self.size), ..part })
        };
        let enough_m = NUDGE_REACH_M * self.size;
        let from_props =
            clearance(&self.hull.bones(Limb::Leg, chain.joints), &self.props, enough_m);
        clearance(&round_knee(chain), &round_knee(other), enough_m).min(from_props) / self.size
    }
}

impl Corrector for Plant {
    type State = [LegState; 2];

    fn name(&self) -> &'static str {
        "plant"
    }

    fn channels(&self) -> Vec<Channel> {
        let channels = [
            Channel::choice("phase", &["free", "landing", "planted", "releasing"]),
            Channel::new("error", "mm"),
            Channel::new("correction", "mm"),
            Channel::new("knee_correction", "mm"),
            Channel::new("roll", "deg"),
            Channel::new("knee_angle", "deg"),
            Channel::new("knee_turn", "deg/frame"),
            Channel::choice("limit", Limit::LABELS),
        ];
        for_both_sides(Limb::Leg, 2, &channels)
    }

    fn init(&self, input: &FrameInput) -> Self::State {
        Side::BOTH.map(|side| {
            let stance = self.stance(side, input, input.ghost);
            let contact = self.contact(side, input);
            let mut state = LegState {
                hold: Hold::starting(
                    contact.as_ref(),
                    input.frame,
                    self.timing(input),
                    input.rate.seconds_at(1),
                ),
                knee: Knee::new(&stance.chain),
                bend_m: Motor::default(),
                roll: Motor::default(),
                planned_m: self.planned_m(side, input),
                restep: Restep::default(),
                lift_m: Motor::default(),
                tread: stance.tread,
                is_dragging: false,
                has_lifted: false,
            };
            state.lift_m.position = stance.needs(&state).lift_m;
            state.bend_m.position = stance.needs(&state).bend_m;
            state
        })
    }

    fn lapped(&self, ended: &Self::State, fresh: Self::State) -> Self::State {
        [0, 1].map(|leg| {
            let LegState { tread, planned_m, knee: Knee { pointed, .. }, .. } = fresh[leg];
            // A foot that never lifts would add up its slide, lap after lap.
            let hold = if ended[leg].has_lifted { ended[leg].hold } else { fresh[leg].hold };
            LegState {
                hold,
                tread,
                planned_m,
                knee: Knee { pointed, ..ended[leg].knee },
                ..ended[leg]
            }
        })
    }

    fn goals(&self, state: &Self::State, input: &FrameInput, goals: &mut Goals) {
        for (side, state) in Side::BOTH.into_iter().zip(state) {
            goals.set_bend(Limb::Leg, side, state.knee.angle.position * self.settings.weight);
            if state.hold.phase != Phase::Free {
                // The hips need not chase a pin that the leg will give up.
                let steadiness = (2.0 * input.relief.steadiness(Limb::Leg, side)).min(1.0);
                let firmness = state.hold.firmness() * self.settings.weight * steadiness;
                goals.set_gliding_pin(
                    Limb::Leg,
                    side,
                    Pin {
                        position_m: self.legs[side as usize].ankle(
                            &self.settings,
                            state,
                            input.ghost,
                            DVec3::ZERO,
                        ),
                        firmness,
                    },
                );
            }
        }
    }

    fn advance(
        &self,
        state: &mut Self::State,
        input: &FrameInput,
        _: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        let chains = Side::BOTH.map(|side| {
            let other = state[1 - side as usize];
            let (stance, state) = (self.stance(side, input, pose), &mut state[side as usize]);
            self.advance_foot(side, state, (stance.tread, &other), input, dt.seconds());
            let Needs { bend_m, roll, lift_m } = stance.needs(state);
            state.lift_m.follow(lift_m, LAG_S, dt.seconds());
            state.bend_m.follow(bend_m, self.settings.knee_lag_s, dt.seconds());
            state.roll.follow(roll, LAG_S, dt.seconds());
            stance.place(state).shape
        });
        for (index, state) in state.iter_mut().enumerate() {
            let room =
                chains[index].swivel_slope(|chain| self.knee_clearance(chain, &chains[1 - index]));
            state.knee.advance(
                &self.legs[index].bones.chain(input.ghost),
                room,
                &self.settings,
                dt.seconds(),
            );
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
        for ((side, state), leg) in Side::BOTH.into_iter().zip(state).zip(&self.legs) {
            let stance = self.stance(side, input, pose);
            let (before, Placement { shape: chain, ankle, roll }) =
                (stance.chain, stance.place(state));
            if chain.joints != before.joints && self.settings.weight > 0.0 {
                // Toes stay flat as the heel lifts. Otherwise they have the foot's rotation, which is kept.
                let toes = leg
                    .toes
                    .filter(|_| roll != DQuat::IDENTITY)
                    .map(|toes| (toes, pose.rotation(toes)));
                leg.bones.write(pose, &chain, roll * pose.rotation(leg.bones.end));
                toes.into_iter().for_each(|(toes, flat)| pose.set_rotation(toes, flat));
            }
            let is_rationed = input.contact(Limb::Leg, side).is_some_and(
                |contact| matches!(contact.surface, Surface::Ground { share } if share < 1.0),
            );
            let error_m = chain.joints[2].distance(ankle);
            out.report(f64::from(state.hold.phase as u8));
            out.report(error_m * 1000.0);
            out.report(chain.joints[2].distance(before.joints[2]) * 1000.0);
            out.report(chain.joints[1].distance(before.joints[1]) * 1000.0);
            out.report(state.roll.position.to_degrees());
            out.report(state.knee.angle.position.to_degrees() * self.settings.weight);
            out.report(state.knee.turned.to_degrees());
            out.report(
                state
                    .knee
                    .limit
                    .or(Limit::Range.when(state.is_dragging))
                    .or(Limit::Budget.when(state.hold.phase == Phase::Held && is_rationed))
                    .or(Limit::Reach.when(error_m > 0.001))
                    .number(),
            );
        }
    }
}
