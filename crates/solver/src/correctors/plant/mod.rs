mod knee;
mod settings;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Hull, Limb, Pose, Role, Side, math::horizontal};

use self::knee::Knee;
pub use self::settings::PlantSettings;
use super::{clearance, for_both_sides};
use crate::{
    CannotBind, Channel, Contact, Corrector, FrameInput, Goals, Pin, Rig, Step, Telemetry,
    contacts::Surface,
    foot::{Foot, Tread},
    hold::{Hold, Phase, Timing},
    ik::{Chain, TwoBones},
    motor::Limit,
};

/// The floor takes hold of a sinking foot over this depth, so that it meets no hard stop.
const CLAMP_DEPTH_M: f64 = 0.008;

struct Leg {
    bones: TwoBones,
    foot: Foot,
    toes: Option<usize>,
}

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
    /// The ghost's, on the frame before.
    tread: Tread,
    is_dragging: bool,
}

/// Where one leg goes on one frame.
struct Placement {
    chain: Chain,
    ankle: DVec3,
    /// Of the foot, about its ball.
    roll: DQuat,
}

impl Plant {
    pub fn bind(settings: &PlantSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let (body, bones) = (rig.body()?, TwoBones::bind_both(rig, Limb::Leg)?);
        let leg = |side: Side| {
            let foot = Foot::of(body, side).ok_or(CannotBind::missing(side.of(Role::LeftFoot)))?;
            Ok(Leg {
                bones: bones[side as usize],
                foot,
                toes: body.roles().get(side.of(Role::LeftToes)),
            })
        };
        let legs = [leg(Side::Left)?, leg(Side::Right)?];
        Ok(Self {
            settings: settings.clone(),
            legs,
            size: body.size(),
            hull: rig.hull()?.clone(),
            props: rig.props.clone(),
        })
    }

    fn contact(&self, side: Side, input: &FrameInput) -> Option<Contact> {
        let mut contact = *input.contact(Limb::Leg, side)?;
        contact.entry.position =
            contact.entry.position.clamp_length_max(self.settings.max_offset_m * self.size);
        Some(contact)
    }

    fn advance_foot(&self, side: Side, state: &mut LegState, input: &FrameInput, dt_s: f64) {
        let (tread, contact) =
            (self.legs[side as usize].foot.tread(input.ghost), self.contact(side, input));
        let timing =
            Timing { arrive_s: self.settings.landing_s, release_s: self.settings.release_s };
        state.is_dragging = false;
        if state.hold.advance(contact.as_ref(), input.frame, timing, dt_s)
            && let Some(Contact { surface: Surface::Ground { height_m }, .. }) = contact
        {
            let slide =
                tread.slide_since(&state.tread) - input.contacts.floor_velocity_mps() * dt_s;
            let wanted = (state.hold.offset.position - slide).with_y(height_m - tread.height());
            let held = wanted.clamp_length_max(self.settings.max_offset_m * self.size);
            state.hold.track(held, dt_s);
            state.is_dragging = held != wanted;
        }
        state.tread = tread;
    }

    /// `carried` is how far earlier correctors have moved the foot, which only a free foot keeps.
    fn ankle(&self, side: Side, state: &LegState, input: &FrameInput, carried: DVec3) -> DVec3 {
        let (leg, weight) = (&self.legs[side as usize], self.settings.weight);
        let offset =
            state.hold.offset.position * weight + carried * (1.0 - state.hold.firmness() * weight);
        let tread = leg.foot.tread(input.ghost);
        let (depth, ease) =
            ((-tread.heel.y.min(tread.ball.y) - offset.y).max(0.0), CLAMP_DEPTH_M * self.size);
        let lift = if depth < ease { depth * depth / (2.0 * ease) } else { depth - ease / 2.0 };
        input.ghost.position(leg.bones.end) + offset + DVec3::Y * lift * weight
    }

    fn place(&self, side: Side, state: &LegState, input: &FrameInput, pose: &Pose) -> Placement {
        let leg = &self.legs[side as usize];
        let (chain, ghost_ankle) = (leg.bones.chain(pose), input.ghost.position(leg.bones.end));
        let flat = self.ankle(side, state, input, chain.joints[2] - ghost_ankle);

        // A leg that would overreach lifts its heel, as a real one does before it straightens.
        let tread = leg.foot.tread(input.ghost);
        let lever = ghost_ankle - leg.toes.map_or(tread.ball, |toes| input.ghost.position(toes));
        let axis = horizontal(lever).cross(DVec3::Y).normalize_or_zero();
        let gain_m = axis.cross(lever).dot((chain.joints[0] - flat).normalize_or_zero()).max(0.0);
        let short_m = (chain.joints[0].distance(flat) - chain.firm_reach()).max(0.0);
        let wanted = short_m * gain_m / (gain_m * gain_m + 0.001 * self.size * self.size);
        let angle = wanted.min(self.settings.max_roll_deg.to_radians())
            * tread.on_ball
            * state.hold.firmness();
        let roll = DQuat::from_scaled_axis(axis * angle);
        let ankle = flat + (roll * lever - lever);
        Placement {
            chain: chain
                .reaching(ankle)
                .swivelled(state.knee.angle.position * self.settings.weight),
            ankle,
            roll,
        }
    }

    /// Of a knee and what is near it, from the props and from the other leg. Thighs meet at the top anyway.
    fn knee_clearance(&self, chain: &Chain, other: &Chain) -> f64 {
        let round_knee = |chain: &Chain| {
            let [hip, knee, ankle] = chain.joints;
            self.hull.bones(Limb::Leg, [hip.lerp(knee, 0.7), knee, ankle])
        };
        let from_props = clearance(&self.hull.bones(Limb::Leg, chain.joints), &self.props);
        clearance(&round_knee(chain), &round_knee(other)).min(from_props) / self.size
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
            Channel::new("roll", "deg"),
            Channel::new("knee_angle", "deg"),
            Channel::new("knee_turn", "deg/frame"),
            Channel::choice("limit", Limit::LABELS),
        ];
        for_both_sides(Limb::Leg, 2, &channels)
    }

    fn init(&self, input: &FrameInput) -> Self::State {
        Side::BOTH.map(|side| {
            let (leg, contact) = (&self.legs[side as usize], self.contact(side, input));
            LegState {
                hold: contact
                    .filter(|c| c.start <= input.frame)
                    .map(|c| Hold::held(c.entry))
                    .unwrap_or_default(),
                knee: Knee::new(&leg.bones.chain(input.ghost)),
                tread: leg.foot.tread(input.ghost),
                is_dragging: false,
            }
        })
    }

    fn goals(&self, state: &Self::State, input: &FrameInput, goals: &mut Goals) {
        for (side, state) in Side::BOTH.into_iter().zip(state) {
            goals.set_bend(Limb::Leg, side, state.knee.angle.position * self.settings.weight);
            if state.hold.phase != Phase::Free {
                let firmness = state.hold.firmness() * self.settings.weight;
                goals.set_pin(
                    Limb::Leg,
                    side,
                    Pin { position_m: self.ankle(side, state, input, DVec3::ZERO), firmness },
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
        for (side, state) in Side::BOTH.into_iter().zip(&mut *state) {
            self.advance_foot(side, state, input, dt.seconds());
        }
        let chains =
            Side::BOTH.map(|side| self.place(side, &state[side as usize], input, pose).chain);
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
            let (before, Placement { chain, ankle, roll }) =
                (leg.bones.chain(pose), self.place(side, state, input, pose));
            if chain.joints != before.joints && self.settings.weight > 0.0 {
                let toes = leg.toes.map(|toes| (toes, pose.rotation(toes)));
                leg.bones.write(pose, &chain, roll * pose.rotation(leg.bones.end));
                toes.into_iter().for_each(|(toes, flat)| pose.set_rotation(toes, flat));
            }
            let error_m = chain.joints[2].distance(ankle);
            out.report(f64::from(state.hold.phase as u8));
            out.report(error_m * 1000.0);
            out.report(chain.joints[2].distance(before.joints[2]) * 1000.0);
            out.report(roll.angle_between(DQuat::IDENTITY).to_degrees());
            out.report(state.knee.angle.position.to_degrees() * self.settings.weight);
            out.report(state.knee.turned.to_degrees());
            out.report(
                state
                    .knee
                    .limit
                    .or(Limit::Range.when(state.is_dragging))
                    .or(Limit::Reach.when(error_m > 0.001))
                    .number(),
            );
        }
    }
}
