//! The geometry of one planted leg: floor clamp, heel lift and soft reach.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Pose,
    math::{Turn, smoothstep},
};

use super::{LegState, PlantSettings};
use crate::{
    foot::{Foot, Tread},
    ik::{Chain, Shape, TwoBones},
};

/// How far a foot may miss its place to spare a straight knee. For an adult.
const GIVE_M: f64 = 0.03;

/// The most that the floor pushes a foot beyond what was planned. For an adult.
const UNPLANNED_LIFT_M: f64 = 0.06;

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
    pub(super) shape: Shape,
    /// Where the ankle is wanted.
    pub(super) ankle: DVec3,
    /// Of the foot, about its ball.
    pub(super) roll: DQuat,
}

/// What the motors of a leg's state should come to.
pub(super) struct Needs {
    pub(super) bend_m: f64,
    pub(super) roll: f64,
    pub(super) lift_m: f64,
}

/// A leg on one frame, before this corrector.
pub(super) struct Stance<'a> {
    leg: &'a Leg,
    settings: &'a PlantSettings,
    ghost: &'a Pose,
    pub(super) chain: Chain,
    /// The ghost's.
    pub(super) tread: Tread,
    /// From the ball to the ankle.
    lever: DVec3,
    /// That the foot rolls about.
    axis: DVec3,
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
        // A free foot has risen with the hips already.
        let risen_m = carried.y.max(0.0).min(state.planned_m) * (1.0 - state.hold.firmness());
        let offset = state.hold.offset.position
            + DVec3::Y
                * (state.planned_m - risen_m
                    + state.lift_m.position
                    + state.restep.height() * self.size);
        ghost.position(self.bones.end)
            + offset * settings.weight
            + carried * (1.0 - state.hold.firmness() * settings.weight)
    }

    /// How far the floor pushes up a sole that would be at `height_m`.
    fn lift(&self, settings: &PlantSettings, height_m: f64) -> f64 {
        if height_m >= 0.0 {
            return 0.0;
        }
        // The floor takes hold gradually, so that a sinking foot meets no hard stop.
        let (depth, ease) = (-height_m, 2.0 * self.foot.cushion_m);
        let lift = if depth < ease { depth * depth / (2.0 * ease) } else { depth - ease / 2.0 };
        // A foot far under the floor is meant to be there, as in a swim.
        let most = (settings.max_lift_m.min(UNPLANNED_LIFT_M) * self.size).max(1e-9);
        most * libm::tanh(lift / most) * (1.0 - smoothstep(lift / (4.0 * most) - 0.5))
    }

    pub(super) fn stance<'a>(
        &'a self,
        settings: &'a PlantSettings,
        ghost: &'a Pose,
        pose: &Pose,
    ) -> Stance<'a> {
        let tread = self.foot.tread(ghost);
        let ball = self.toes.map_or(tread.ball, |toes| ghost.position(toes));
        Stance {
            leg: self,
            settings,
            ghost,
            chain: self.bones.chain(pose),
            tread,
            lever: ghost.position(self.bones.end) - ball,
            axis: ghost.rotation(self.bones.end) * self.leftward,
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

impl Stance<'_> {
    /// The ankle with the foot flat, the foot's roll, and the ankle after that.
    fn ankles(&self, state: &LegState) -> (DVec3, DQuat, DVec3) {
        let carried = self.chain.joints[2] - self.ghost.position(self.leg.bones.end);
        let flat = self.leg.ankle(self.settings, state, self.ghost, carried);
        let roll = DQuat::about(self.axis, state.roll.position);
        (flat, roll, flat + (roll * self.lever - self.lever))
    }

    pub(super) fn needs(&self, state: &LegState) -> Needs {
        let (Self { leg, settings, chain, tread, .. }, (flat, _, ankle)) =
            (self, self.ankles(state));
        let height_m = tread.lowest() + flat.y - self.ghost.position(leg.bones.end).y;
        let (give_m, room_m) = (GIVE_M * leg.size, height_m.max(0.0) + leg.foot.cushion_m);
        let down_m = give_m * room_m / (give_m * give_m + room_m * room_m).sqrt();
        let most_roll = settings.max_roll_deg.to_radians() * tread.on_ball * state.hold.firmness();
        Needs {
            bend_m: chain.bend_for(ankle, [down_m, give_m]),
            roll: leg.heel_lift(chain, flat, self.axis.cross(self.lever)).min(most_roll),
            lift_m: leg.lift(settings, height_m - state.lift_m.position * settings.weight),
        }
    }

    pub(super) fn place(&self, state: &LegState) -> Placement {
        let (chain, (flat, roll, ankle)) = (&self.chain, self.ankles(state));
        // A planted foot gives way up and down only, so that it never slides.
        let steepness = smoothstep(-2.0 * chain.line.y - 0.3);
        let way =
            chain.line.lerp(DVec3::NEG_Y * steepness, smoothstep(2.0 * state.hold.firmness()));
        let (most_m, sole_m) = (
            3.0 * GIVE_M * self.leg.size,
            self.tread.lowest() + flat.y - self.ghost.position(self.leg.bones.end).y,
        );
        // It gives less toward the floor. With no give at all, the knee would have to snap.
        let room_m = (sole_m + 1.3 * self.leg.foot.cushion_m).clamp(0.4 * most_m, most_m);
        let bent = chain.yielding(ankle, state.bend_m.position, way, [room_m, most_m]);
        Placement {
            shape: bent.swivelled(state.knee.angle.position * self.settings.weight),
            ankle,
            roll,
        }
    }
}
