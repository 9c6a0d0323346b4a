use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Body, Limb, Pose, Role, Side, math::horizontal};

use crate::{
    CannotBind, Channel, Contact, Corrector, FrameInput, Goals, Pin, Step, Telemetry,
    foot::{Foot, Tread},
    glide::Glide,
    ik::TwoBones,
};

/// Holds each foot still on the floor through its contacts.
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
}

impl Default for PlantSettings {
    fn default() -> Self {
        Self { enabled: true, weight: 1.0, landing_s: 0.25, release_s: 0.25, max_offset_m: 0.2 }
    }
}

/// The `plant` corrector.
pub struct Plant {
    settings: PlantSettings,
    legs: [(TwoBones, Foot); 2],
    max_offset_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    Free,
    Landing,
    Planted,
    Releasing,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FootState {
    phase: Phase,
    /// From the ghost's foot to the solved one.
    offset: Glide,
    release_left_s: f64,
    /// The ghost's, on the frame before.
    tread: Tread,
    is_dragging: bool,
}

impl Plant {
    pub fn bind(settings: &PlantSettings, body: Option<&Body>) -> Result<Self, CannotBind> {
        let leg = |side: Side| {
            let bones = TwoBones::bind(body, Limb::Leg, side)?;
            let foot = body.and_then(|body| Foot::of(body, side));
            Ok((bones, foot.ok_or_else(|| CannotBind("the rig has no feet".into()))?))
        };
        let max_offset_m = settings.max_offset_m * body.map_or(1.0, Body::size);
        Ok(Self {
            settings: settings.clone(),
            legs: [leg(Side::Left)?, leg(Side::Right)?],
            max_offset_m,
        })
    }

    fn entry(&self, contact: &Contact) -> Glide {
        Glide {
            position: contact.entry.position.clamp_length_max(self.max_offset_m),
            ..contact.entry
        }
    }

    fn advance_foot(
        &self,
        foot: &mut FootState,
        tread: Tread,
        contact: Option<&Contact>,
        frame: u64,
        dt_s: f64,
    ) {
        foot.is_dragging = false;
        // Counted from the frame before this one, where the offset still is.
        let lands_in_s = |contact: &Contact| (contact.start + 1 - frame) as f64 * dt_s;
        match contact {
            Some(contact) if contact.start < frame => self.hold(foot, &tread, contact, dt_s),
            Some(contact) if lands_in_s(contact) <= self.settings.landing_s + dt_s => {
                foot.offset = foot.offset.toward(self.entry(contact), lands_in_s(contact), dt_s);
                foot.phase = if contact.start == frame { Phase::Planted } else { Phase::Landing };
                foot.release_left_s = self.settings.release_s;
            }
            _ => {
                foot.offset = foot.offset.toward(Glide::default(), foot.release_left_s, dt_s);
                foot.release_left_s = (foot.release_left_s - dt_s).max(0.0);
                foot.phase =
                    if foot.offset == Glide::default() { Phase::Free } else { Phase::Releasing };
            }
        }
        foot.tread = tread;
    }

    /// Cancels the ghost's slide, and tracks how the offset moves so that release can carry on from it.
    fn hold(&self, foot: &mut FootState, tread: &Tread, contact: &Contact, dt_s: f64) {
        let Glide { position, velocity, acceleration } = foot.offset;
        let wanted = horizontal(position - tread.slide_since(&foot.tread))
            .with_y(contact.ground_m - tread.height());
        let held = wanted.clamp_length_max(self.max_offset_m);
        // Smoothing over a thirtieth of a second keeps the noise of fast captures out of the release.
        let freshness = (dt_s * 30.0).min(1.0);
        let new_velocity = velocity.lerp((held - position) / dt_s, freshness);
        let acceleration = acceleration.lerp((new_velocity - velocity) / dt_s, freshness);
        foot.offset = Glide { position: held, velocity: new_velocity, acceleration };
        foot.is_dragging = held != wanted;
        foot.phase = Phase::Planted;
        foot.release_left_s = self.settings.release_s;
    }

    fn ankle_target(&self, side: Side, foot: &FootState, input: &FrameInput) -> DVec3 {
        input.ghost.position(self.legs[side as usize].0.end)
            + foot.offset.position * self.settings.weight
    }
}

impl Corrector for Plant {
    type State = [FootState; 2];

    fn name(&self) -> &'static str {
        "plant"
    }

    fn channels(&self) -> Vec<Channel> {
        let of_foot = |foot: Role| {
            [
                Channel::choice(
                    format!("{foot}.phase"),
                    &["free", "landing", "planted", "releasing"],
                ),
                Channel::new(format!("{foot}.correction"), "mm"),
                Channel::new(format!("{foot}.error"), "mm"),
                Channel::choice(format!("{foot}.limit"), &["none", "offset", "reach"]),
            ]
        };
        [Role::LeftFoot, Role::RightFoot].into_iter().flat_map(of_foot).collect()
    }

    fn init(&self, input: &FrameInput) -> Self::State {
        Side::BOTH.map(|side| {
            let contact = input.foot_contact(side).filter(|contact| contact.start <= input.frame);
            FootState {
                phase: if contact.is_some() { Phase::Planted } else { Phase::Free },
                offset: contact.map(|contact| self.entry(contact)).unwrap_or_default(),
                release_left_s: self.settings.release_s,
                tread: self.legs[side as usize].1.tread(input.ghost),
                is_dragging: false,
            }
        })
    }

    fn goals(&self, state: &Self::State, input: &FrameInput, goals: &mut Goals) {
        for (side, foot) in
            Side::BOTH.into_iter().zip(state).filter(|(_, foot)| foot.phase != Phase::Free)
        {
            goals.ankles[side as usize] =
                Some(Pin { position_m: self.ankle_target(side, foot, input) });
        }
    }

    fn advance(&self, state: &mut Self::State, input: &FrameInput, _: &Goals, _: &Pose, dt: Step) {
        for (side, foot) in Side::BOTH.into_iter().zip(state) {
            let tread = self.legs[side as usize].1.tread(input.ghost);
            self.advance_foot(foot, tread, input.foot_contact(side), input.frame, dt.seconds());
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
        for (side, foot) in Side::BOTH.into_iter().zip(state) {
            let leg = &self.legs[side as usize].0;
            // A free foot is held to the ghost's too, so that it does not ride on a shifted root.
            let (before, target) = (pose.position(leg.end), self.ankle_target(side, foot, input));
            if target != before && self.settings.weight > 0.0 {
                leg.reach(pose, target);
            }
            let error_m = pose.position(leg.end).distance(target);
            out.report(f64::from(foot.phase as u8));
            out.report(pose.position(leg.end).distance(before) * 1000.0);
            out.report(error_m * 1000.0);
            out.report(match () {
                () if foot.is_dragging => 1.0,
                () if error_m > 0.001 => 2.0,
                () => 0.0,
            });
        }
    }
}
