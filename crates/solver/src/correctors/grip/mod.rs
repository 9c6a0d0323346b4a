mod pin;
mod settings;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Capsule, Limb, Palm, Pose, Role, Side,
    math::{Angle, arc, slerp},
};

use self::pin::PropPin;
pub use self::settings::GripSettings;
use super::for_both_sides;
use crate::{
    CannotBind, Channel, Contact, Corrector, FrameInput, Goals, Pin, Rig, Step, Telemetry,
    contacts::Surface,
    hold::{Hold, Phase, Timing},
    ik::{Chain, Shape, TwoBones},
    motor::{Caps, Limit, closing_rate},
};

/// The relief motors halve a strain in this time, and reach full speed in twice that.
const RELIEF_HALF_LIFE_S: f64 = 0.08;
/// A hand turns round its prop easily, but slips along it only under this much strain.
const FRICTION: f64 = 0.45;
/// How far a collarbone swings to help an arm that falls short, in radians.
const MOST_SHRUG: f64 = 0.35;

struct Arm {
    bones: TwoBones,
    palm: Palm,
    clavicle: Option<usize>,
}

/// The `grip` corrector.
pub struct Grip {
    settings: GripSettings,
    arms: [Arm; 2],
    props: Vec<Capsule>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct HandState {
    /// Of the palm.
    hold: Hold,
    pin: PropPin,
    /// From the ghost hand's turn to the pinned one's, along the hand's own axes.
    twist: DQuat,
    limit: Limit,
}

impl Grip {
    pub fn bind(settings: &GripSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let (body, bones) = (rig.body()?, TwoBones::bind_both(rig, Limb::Arm)?);
        let arm = |side: Side| {
            let palm = body.palm(side).ok_or(CannotBind::missing(side.of(Role::LeftHand)))?;
            Ok(Arm {
                bones: bones[side as usize],
                palm,
                clavicle: body.roles().get(side.of(Role::LeftShoulder)),
            })
        };
        Ok(Self {
            settings: settings.clone(),
            arms: [arm(Side::Left)?, arm(Side::Right)?],
            props: rig.props.clone(),
        })
    }

    fn timing(&self) -> Timing {
        let GripSettings { engage_s, release_s, .. } = self.settings;
        Timing { arrive_s: engage_s, release_s, jerk_mps3: f64::INFINITY }
    }

    /// The coming contact, aimed at its pin, with that pin and the twist that it starts with.
    fn contact(&self, side: Side, input: &FrameInput) -> Option<(Contact, PropPin, DQuat)> {
        let mut contact = input.contact(Limb::Arm, side)?;
        let Surface::Prop { index, palm, turn } = contact.surface else { return None };
        let pin = PropPin::nearest(&self.props, index, side, palm, turn);
        let (position, pinned_turn) = pin.place(&self.props);
        contact.entry.position = position - palm;
        Some((contact, pin, turn.conjugate() * pinned_turn))
    }

    /// The wrist's place and the hand's turn. `carried` is how far earlier correctors have moved it.
    fn wrist(
        &self,
        side: Side,
        state: &HandState,
        input: &FrameInput,
        carried: DVec3,
    ) -> (DVec3, DQuat) {
        let (palm, weight) = (&self.arms[side as usize].palm, self.settings.weight);
        let firmness = state.hold.firmness() * weight;
        let turn = palm.turn(input.ghost) * slerp(DQuat::IDENTITY, state.twist, firmness);
        let position = palm.position(input.ghost)
            + state.hold.offset.position * weight
            + carried * (1.0 - firmness);
        (position - turn * palm.offset_m, turn)
    }

    /// How far reach and wrist bend would be past their limits with the hand on `pin`, in radians. The wrist is `spared` so much, and the reach a little.
    fn strain(&self, side: Side, pin: PropPin, arm: &Chain, bend: f64, spared: f64) -> f64 {
        let (palm, turn) = pin.place(&self.props);
        let wrist = palm - turn * self.arms[side as usize].palm.offset_m;
        // A tenth of the arm's length counts as much as a radian.
        let overreach =
            10.0 * (wrist.distance(arm.joints[0]) / arm.length() - self.settings.reach_limit);
        let overbend = wrist_bend(side, &arm.reaching(wrist).swivelled(bend), turn)
            - self.settings.wrist_limit_deg.to_radians();
        (overreach - 0.3 * spared).max(0.0) + (overbend - spared).max(0.0)
    }

    /// Runs the slip and azimuth motors downhill on the strain.
    fn relieve(&self, side: Side, state: &mut HandState, arm: Chain, bend: f64, dt_s: f64) {
        let strain = |slip_m: f64, azimuth| {
            let spared = if slip_m == 0.0 { 0.0 } else { FRICTION };
            self.strain(side, state.pin.nudged(slip_m, azimuth), &arm, bend, spared)
        };
        let urge = strain(0.0, 0.0) * closing_rate(RELIEF_HALF_LIFE_S, dt_s);
        // A slip of a tenth of the arm's length counts as much as a radian, too.
        let slip_unit_m = 0.1 * arm.length();
        let slopes = [(slip_unit_m, 0.0), (0.0, 1.0)].map(|(slip_m, azimuth)| {
            if urge == 0.0 {
                return 0.0;
            }
            (strain(0.05 * slip_m, 0.05 * azimuth) - strain(-0.05 * slip_m, -0.05 * azimuth)) / 0.1
        });
        let [slip, azimuth] = slopes
            .map(|slope| -urge * slope / (slopes[0] * slopes[0] + slopes[1] * slopes[1] + 0.3));
        let caps = |speed: f64| Caps { speed, acceleration: speed / (2.0 * RELIEF_HALF_LIFE_S) };
        let slipping =
            state.pin.slip_m.drive(slip * slip_unit_m, caps(self.settings.max_slip_mps), dt_s);
        state.limit = slipping.or(state.pin.azimuth.drive(
            azimuth,
            caps(self.settings.max_azimuth_dps.to_radians()),
            dt_s,
        ));
    }

    /// Swings the collarbone toward a wrist that the arm alone falls short of.
    /// Returns the arm as that leaves it.
    fn shrug(&self, arm: &Arm, pose: &mut Pose, wrist: DVec3) -> Chain {
        let chain = arm.bones.chain(pose);
        let Some(clavicle) = arm.clavicle else { return chain };
        let needed = wrist - chain.joints[0];
        let short = needed - needed.clamp_length_max(chain.firm_reach());
        let bone = chain.joints[0] - pose.position(clavicle);
        if short == DVec3::ZERO {
            return chain;
        }
        let swing = arc(bone, bone + short.clamp_length_max(MOST_SHRUG * bone.length()));
        let kept = pose.rotation(arm.bones.upper);
        pose.set_chain(&[(clavicle, swing * pose.rotation(clavicle)), (arm.bones.upper, kept)]);
        arm.bones.chain(pose)
    }
}

fn wrist_bend(side: Side, arm: &Shape, turn: DQuat) -> f64 {
    (arm.joints[2] - arm.joints[1]).angle_from(turn * DVec3::X * side.sign())
}

impl Corrector for Grip {
    type State = [HandState; 2];

    fn name(&self) -> &'static str {
        "grip"
    }

    fn channels(&self) -> Vec<Channel> {
        let channels = [
            Channel::choice("phase", &["free", "engaging", "engaged", "releasing"]),
            Channel::new("error", "mm"),
            Channel::new("correction", "mm"),
            Channel::new("wrist_bend", "deg"),
            Channel::new("slip", "mm"),
            Channel::new("azimuth", "deg"),
            Channel::choice("limit", Limit::LABELS),
        ];
        for_both_sides(Limb::Arm, 2, &channels)
    }

    fn init(&self, input: &FrameInput) -> Self::State {
        Side::BOTH.map(|side| match self.contact(side, input) {
            Some((contact, pin, twist)) if contact.start <= input.frame => HandState {
                hold: Hold::held(contact.entry, self.timing()),
                pin,
                twist,
                limit: Limit::None,
            },
            _ => HandState::default(),
        })
    }

    fn goals(&self, state: &Self::State, input: &FrameInput, goals: &mut Goals) {
        for (side, state) in
            Side::BOTH.into_iter().zip(state).filter(|(_, state)| state.hold.phase != Phase::Free)
        {
            let position_m = self.wrist(side, state, input, DVec3::ZERO).0;
            goals.set_gliding_pin(
                Limb::Arm,
                side,
                Pin { position_m, firmness: state.hold.firmness() * self.settings.weight },
            );
        }
    }

    fn advance(
        &self,
        state: &mut Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        for ((side, state), arm) in Side::BOTH.into_iter().zip(state).zip(&self.arms) {
            // A grip that has begun has its pin already.
            let begun =
                input.contact(Limb::Arm, side).filter(|contact| contact.start < input.frame);
            let coming = if begun.is_some() { None } else { self.contact(side, input) };
            let was_free = state.hold.phase == Phase::Free;
            state.limit = Limit::None;
            if state.hold.advance(
                begun.as_ref().or(coming.as_ref().map(|(contact, ..)| contact)),
                input.frame,
                self.timing(),
                dt.seconds(),
            ) {
                self.relieve(
                    side,
                    state,
                    arm.bones.chain(pose),
                    goals.bend(Limb::Arm, side),
                    dt.seconds(),
                );
                let (palm, turn) = state.pin.place(&self.props);
                state.hold.track(
                    palm - arm.palm.position(input.ghost),
                    f64::INFINITY,
                    dt.seconds(),
                );
                state.twist = arm.palm.turn(input.ghost).conjugate() * turn;
            } else if let Some((contact, pin, twist)) =
                coming.filter(|_| matches!(state.hold.phase, Phase::Arriving | Phase::Held))
            {
                // A hand that has not finished letting go turns over to its next grip gradually.
                let share =
                    if was_free { 1.0 } else { 1.0 / (contact.start + 1 - input.frame) as f64 };
                (state.pin, state.twist) = (pin, slerp(state.twist, twist, share));
            }
        }
    }

    fn apply(
        &self,
        state: &Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        for ((side, state), arm) in Side::BOTH.into_iter().zip(state).zip(&self.arms) {
            let before = pose.position(arm.bones.end);
            let (wrist, turn) =
                self.wrist(side, state, input, before - input.ghost.position(arm.bones.end));
            let is_active = state.hold.phase != Phase::Free && self.settings.weight > 0.0;
            if is_active {
                let chain = self.shrug(arm, pose, wrist).reaching(wrist);
                // What earlier correctors have made of the hand's turn fades as their move of it does.
                let earlier =
                    pose.rotation(arm.bones.end) * input.ghost.rotation(arm.bones.end).conjugate();
                let kept =
                    slerp(earlier, DQuat::IDENTITY, state.hold.firmness() * self.settings.weight);
                arm.bones.write(pose, &chain, kept * arm.palm.rotation_for(turn));
            }
            let chain = arm.bones.chain(pose).shape().swivelled(goals.bend(Limb::Arm, side));
            let gap = |prop| Capsule::ball(arm.palm.position(pose), 0.0).distance_to(prop).abs();
            let held =
                self.props.get(state.pin.prop as usize).filter(|_| state.hold.phase == Phase::Held);
            let falls_short = is_active && chain.joints[2].distance(wrist) > 0.001;
            out.report(f64::from(state.hold.phase as u8));
            out.report(held.map_or(0.0, gap) * 1000.0);
            out.report(chain.joints[2].distance(before) * 1000.0);
            out.report(wrist_bend(side, &chain, arm.palm.turn(pose)).to_degrees());
            out.report(held.map_or(0.0, |_| state.pin.slip_m.position * 1000.0));
            out.report(held.map_or(0.0, |_| state.pin.azimuth.position.to_degrees()));
            out.report(state.limit.or(Limit::Reach.when(falls_short)).number());
        }
    }
}
