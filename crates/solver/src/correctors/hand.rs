use glam::DQuat;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_motion::{
    HandPose, HandShapes, Limb, Pose, Side, Transform,
    math::{slerp, smoothstep},
};

use super::for_both_sides;
use crate::{CannotBind, Channel, Contacts, Corrector, FrameInput, Goals, Rig, Step, Telemetry};

/// Shapes the hands, and closes one that grips: by morph targets where the character has them, and else by finger bones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HandSettings {
    pub enabled: bool,
    /// The share of the correction that is applied.
    #[schemars(range(min = 0, max = 1))]
    pub weight: f64,
    /// The least time in which a hand closes on a prop, or opens again.
    #[schemars(range(min = 0.001, max = 10))]
    pub close_s: f64,
    pub left: HeldShape,
    pub right: HeldShape,
}

/// The shape of a hand that grips nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HeldShape {
    /// `flat`, `relaxed`, `fist` or `grip`.
    pub pose: HandPose,
    /// At 0 the hand is the take's, and at 1 it is in that pose.
    #[schemars(range(min = 0, max = 1))]
    pub blend: f64,
}

impl Default for HandSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            weight: 1.0,
            close_s: 0.2,
            left: HeldShape::default(),
            right: HeldShape::default(),
        }
    }
}

/// One way to give a hand a pose.
#[derive(Default)]
struct Form {
    /// The node and the index of each morph target.
    morphs: Vec<(usize, usize)>,
    /// Of each finger bone. Under a morph they are at rest, which is where the morph was made.
    rotations: Vec<DQuat>,
    /// How far it takes a fingertip from rest.
    reach_m: f64,
}

#[derive(Default)]
struct Fingers {
    hand: usize,
    bones: Vec<usize>,
    /// For each [`HandPose`].
    forms: [Form; 4],
}

/// The `hand` corrector.
pub struct Hand {
    settings: HandSettings,
    sides: [Fingers; 2],
}

impl Fingers {
    fn bind(side: Side, rig: &Rig) -> Result<Self, CannotBind> {
        let body = rig.body()?;
        let rest = Pose::rest(body.t_pose().skeleton(), Transform::IDENTITY);
        let hand = body.hand(side, &rest);
        let bones = Vec::from_iter(hand.iter().flat_map(|hand| &hand.bones).map(|bone| bone.node));
        let unit = |pose: &Pose| pose.world_from_node(0).matrix3.x_axis.length();
        let to_metres = f64::min(unit(body.t_pose()) / unit(&rest), 1e9);
        let form = |pose: HandPose| {
            let name = pose.target_name(side);
            let morphs = Vec::from_iter(
                rig.parts.iter().filter_map(|part| Some((part.node, part.morph_named(&name)?))),
            );
            let (mut posed, mut reach_m) = (rest.clone(), 0f64);
            if let Some(hand) = &hand {
                for (bone, moved) in hand.bones.iter().zip(hand.moves(HandShapes::usual().of(pose)))
                {
                    reach_m = reach_m.max(
                        to_metres * moved.transform_point3(bone.ends[1]).distance(bone.ends[1]),
                    );
                    if morphs.is_empty() {
                        posed.set_rotation(
                            bone.node,
                            DQuat::from_mat3(&moved.matrix3) * rest.rotation(bone.node),
                        );
                    }
                }
            }
            Form {
                morphs,
                rotations: bones.iter().map(|&node| posed.locals()[node].rotation).collect(),
                reach_m,
            }
        };
        Ok(Self {
            hand: hand.as_ref().map_or(0, |hand| hand.node),
            forms: HandPose::ALL.map(form),
            bones,
        })
    }

    /// As [`Hand::MEANS`] lists them.
    fn means(&self, pose: HandPose) -> usize {
        match self.forms[pose as usize].morphs.is_empty() {
            false => 2,
            true => usize::from(!self.bones.is_empty()),
        }
    }

    /// Goes `share` of the way from whatever the hand is in to `to`.
    fn blend(&self, pose: &mut Pose, to: HandPose, share: f64) {
        if share == 0.0 || self.means(to) == 0 {
            return;
        }
        for (own, form) in HandPose::ALL.into_iter().zip(&self.forms) {
            for &(node, target) in &form.morphs {
                let weight = pose.morph_weights(node)[target];
                pose.set_morph_weight(
                    node,
                    target,
                    weight + (f64::from(own == to) - weight) * share,
                );
            }
        }
        let wanted = &self.forms[to as usize].rotations;
        let turned =
            |at: usize, own| if share == 1.0 { wanted[at] } else { slerp(own, wanted[at], share) };
        pose.turn_locals(self.hand, &self.bones, turned);
    }
}

impl Hand {
    const MEANS: &[&str] = &["nothing", "bones", "morph"];

    pub fn bind(settings: &HandSettings, rig: &Rig) -> Result<Self, CannotBind> {
        let sides = [Fingers::bind(Side::Left, rig)?, Fingers::bind(Side::Right, rig)?];
        if sides.iter().all(|fingers| HandPose::ALL.iter().all(|&pose| fingers.means(pose) == 0)) {
            return Err(CannotBind(Self::NO_MEANS.into()));
        }
        Ok(Self { settings: settings.clone(), sides })
    }

    /// Most captures have no fingers, which is worth a word only where a hand should close.
    pub(super) fn is_missed(settings: &Value, contacts: &Contacts, reason: &CannotBind) -> bool {
        let is_posed = ["left", "right"].iter().any(|&side| settings[side]["blend"] != 0.0);
        reason.0 != Self::NO_MEANS || is_posed || contacts.has_grips()
    }

    /// Why a humanoid's hands cannot be shaped.
    pub const NO_MEANS: &str = "its hands have neither morph targets nor finger joints";
}

impl Corrector for Hand {
    /// How far each hand has closed on a prop.
    type State = [f64; 2];

    fn name(&self) -> &'static str {
        "hand"
    }

    fn channels(&self) -> Vec<Channel> {
        let channels = [
            Channel::choice("phase", &["open", "part closed", "closed"]),
            Channel::new("closure", ""),
            Channel::choice("by", Self::MEANS),
            Channel::new("correction", "mm"),
        ];
        for_both_sides(Limb::Arm, 2, &channels)
    }

    fn init(&self, input: &FrameInput) -> Self::State {
        Side::BOTH.map(|side| {
            f64::from(input.contact(Limb::Arm, side).is_some_and(|grip| grip.start <= input.frame))
        })
    }

    fn advance(&self, state: &mut Self::State, _: &FrameInput, goals: &Goals, _: &Pose, dt: Step) {
        let most = dt.seconds() / self.settings.close_s;
        for (side, closure) in Side::BOTH.into_iter().zip(state) {
            // The fingers wait until the palm is nearly there, or they would close in front of the prop.
            let firmness = goals.pin(Limb::Arm, side).map_or(0.0, |pin| pin.firmness);
            *closure = (firmness * firmness).clamp(*closure - most, *closure + most);
        }
    }

    fn apply(
        &self,
        state: &Self::State,
        _: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let HandSettings { weight, left, right, .. } = self.settings;
        for ((fingers, held), &closure) in self.sides.iter().zip([left, right]).zip(state) {
            let shares =
                [(held.pose, held.blend * weight), (HandPose::Grip, smoothstep(closure) * weight)];
            shares.into_iter().for_each(|(to, share)| fingers.blend(pose, to, share));
            let reaches = shares.map(|(to, share)| share * fingers.forms[to as usize].reach_m);
            out.report(f64::from(closure > 0.0) + f64::from(closure == 1.0));
            out.report(closure);
            out.report(fingers.means(if closure > 0.0 { HandPose::Grip } else { held.pose }) as f64);
            out.report(1000.0 * reaches[0].max(reaches[1]));
        }
    }
}
