//! The geometry of one planted leg: floor clamp, heel lift and soft reach.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Pose, math::smoothstep};

use super::{LegState, PlantSettings};
use crate::{
    foot::Foot,
    ik::{Chain, TwoBones},
};

/// How far a foot may miss its place to spare a straight knee. For an adult.
const GIVE_M: f64 = 0.03;

pub(super) struct Leg {
    pub(super) bones: TwoBones,
    pub(super) foot: Foot,
    pub(super) toes: Option<usize>,
    /// The axis that the foot rolls about, as its joint sees it.
    pub(super) leftward: DVec3,
    pub(super) size: f64,
}

/// Where a leg goes on one frame.
pub(super) struct Placement {
    pub(super) chain: Chain,
    /// Where the ankle is wanted.
    pub(super) ankle: DVec3,
    /// What the state's `bend_m` should come to.
    pub(super) bend_m: f64,
    /// What the state's `roll` should come to.
    pub(super) wanted_roll: f64,
    /// What the state's `lift_m` should come to.
    pub(super) wanted_lift_m: f64,
    /// Of the foot, about its ball.
    pub(super) roll: DQuat,
}

impl Leg {
    /// `carried` is how far earlier correctors have moved the foot, which only a free foot keeps.
    pub(super) fn ankle(
        &self,
        settings: &PlantSettings,
        state: &LegState,
        ghost: &Pose,
        carried: DVec3,
    ) -> DVec3 {
        let offset = state.hold.offset.position + DVec3::Y * state.lift_m.position;
        ghost.position(self.bones.end)
            + offset * settings.weight
            + carried * (1.0 - state.hold.firmness() * settings.weight)
    }

    /// How far the floor pushes up a sole that would be at `height_m`.
    fn lift(&self, settings: &PlantSettings, height_m: f64) -> f64 {
        // The floor takes hold gradually, so that a sinking foot meets no hard stop.
        let (depth, ease) = ((-height_m).max(0.0), 2.0 * self.foot.cushion_m);
        let lift = if depth < ease { depth * depth / (2.0 * ease) } else { depth - ease / 2.0 };
        // A foot far under the floor is meant to be there, as in a swim.
        let most = (settings.max_lift_m * self.size).max(1e-9);
        most * libm::tanh(lift / most) * (1.0 - smoothstep(lift / (4.0 * most) - 0.5))
    }

    pub(super) fn place(
        &self,
        settings: &PlantSettings,
        state: &LegState,
        ghost: &Pose,
        pose: &Pose,
    ) -> Placement {
        let (chain, ghost_ankle, tread) =
            (self.bones.chain(pose), ghost.position(self.bones.end), self.foot.tread(ghost));
        let (flat, firmness) = (
            self.ankle(settings, state, ghost, chain.joints[2] - ghost_ankle),
            state.hold.firmness(),
        );

        let lever = ghost_ankle - self.toes.map_or(tread.ball, |toes| ghost.position(toes));
        let most_roll = settings.max_roll_deg.to_radians() * tread.on_ball * firmness;
        let axis = ghost.rotation(self.bones.end) * self.leftward;
        let roll = DQuat::from_scaled_axis(axis * state.roll.position);
        let ankle = flat + (roll * lever - lever);

        // A planted foot gives way up and down only, so that it never slides.
        let steepness = smoothstep(-2.0 * chain.line().y - 0.3);
        let way = chain.line().lerp(DVec3::NEG_Y * steepness, smoothstep(2.0 * firmness));
        let give_m = GIVE_M * self.size;
        let room_m = (tread.lowest() + flat.y - ghost_ankle.y).max(0.0) + self.foot.cushion_m;
        let down_m = give_m * room_m / libm::hypot(give_m, room_m);
        let bent = chain.yielding(ankle, state.bend_m.position, way, 3.0 * give_m);
        Placement {
            chain: bent.swivelled(state.knee.angle.position * settings.weight),
            ankle,
            bend_m: chain.bend_for(ankle, [down_m, give_m]),
            wanted_roll: self.heel_lift(&chain, flat, axis.cross(lever)).min(most_roll),
            wanted_lift_m: self.lift(
                settings,
                tread.lowest() + flat.y - ghost_ankle.y - state.lift_m.position * settings.weight,
            ),
            roll,
        }
    }

    /// A leg that would overreach lifts its heel first, as a real one does.
    ///
    /// `travel` is how far the ankle moves for a radian of lift.
    fn heel_lift(&self, chain: &Chain, ankle: DVec3, travel: DVec3) -> f64 {
        let gain_m = travel.dot((chain.joints[0] - ankle).normalize_or_zero()).max(0.0);
        let short_m = (chain.joints[0].distance(ankle) - chain.firm_reach()).max(0.0);
        short_m * gain_m / (gain_m * gain_m + 0.003 * self.size * self.size)
    }
}
