//! The geometry of one planted leg: floor clamp, heel lift and soft reach.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Pose,
    math::{Turn, horizontal, smoothstep},
};

use super::{LegState, PlantSettings};
use crate::{
    foot::{Foot, Tread},
    ik::{Chain, Shape, TwoBones, soften},
    relief::LEEWAY_M,
};

/// How far a foot may miss its place to spare a straight knee. For an adult.
const GIVE_M: f64 = 0.03;

/// The most that the floor pushes a foot beyond what was planned. For an adult.
const UNPLANNED_LIFT_M: f64 = 0.06;

/// A leg that is folded to under this share of its length is folded little farther, or its knee would flail.
const FOLDED: f64 = 0.4;

pub(super) struct Leg {
    pub(super) bones: TwoBones,
    pub(super) foot: Foot,
    pub(super) toes: Option<usize>,
    /// The axis that the foot rolls about, as its joint sees it.
    pub(super) leftward: DVec3,
    pub(super) size: f64,
    pub(super) bulk: f64,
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
    /// The share of its leeway that the knee has now.
    steadiness: f64,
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
        let carried = carried.with_y(carried.y.max(-self.lowered_m(-carried.y, ghost)));
        let offset = state.hold.offset.position
            + DVec3::Y
                * (state.planned_m - risen_m
                    + state.lift_m.position
                    + state.restep.height() * self.size);
        ghost.position(self.bones.end)
            + offset * settings.weight
            + carried * (1.0 - state.hold.firmness() * settings.weight)
    }

    /// How far a foot follows hips that are lowered `by_m`: never into the floor.
    fn lowered_m(&self, by_m: f64, ghost: &Pose) -> f64 {
        if by_m <= 0.0 {
            return 0.0;
        }
        let room_m = self.foot.tread(ghost).lowest().max(0.0) + self.foot.cushion_m;
        by_m * room_m / (by_m * by_m + room_m * room_m).sqrt()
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
        steadiness: f64,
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
            steadiness,
        }
    }
}

impl Stance<'_> {
    /// The roll that moves a point by `by_m`, if a radian moves it by `gain_m`. With little leverage it gives up.
    fn roll_for(&self, by_m: f64, gain_m: f64) -> f64 {
        by_m * gain_m / (gain_m * gain_m + 0.003 * self.leg.size * self.leg.size)
    }

    /// How far the heel rises for a radian of roll.
    fn heel_gain_m(&self) -> f64 {
        self.axis.cross(self.tread.heel - self.tread.ball).y.max(0.0)
    }

    /// Where only the heel is in the floor, only the heel comes up: by this roll.
    fn tipped(&self, state: &LegState) -> f64 {
        let Self { tread, settings, .. } = self;
        let spared_m = (tread.ball.y - tread.heel.y).clamp(0.0, state.planned_m) * settings.weight;
        self.roll_for(spared_m, self.heel_gain_m()).min(settings.max_roll_deg.to_radians())
    }

    /// The ankle with the foot as the take turns it, and after the foot's roll.
    fn ankles(&self, state: &LegState) -> (DVec3, DVec3) {
        let (Self { chain, settings, .. }, hip) = (self, self.chain.joints[0]);
        let carried = chain.joints[2] - self.ghost.position(self.leg.bones.end);
        let flat = self.leg.ankle(settings, state, self.ghost, carried);
        let tipped = self.tipped(state);
        let roll = DQuat::about(self.axis, state.roll.position + tipped);
        let ankle =
            flat + (roll * self.lever - self.lever) - DVec3::Y * tipped * self.heel_gain_m();
        let (way, span_m) = (ankle - hip).normalize_and_length();
        let nearest_m = 0.95 * chain.span_m.min(FOLDED * chain.length());
        (flat, ankle + way * (nearest_m - span_m).max(0.0))
    }

    /// As in a real leg, the heel gives before the knee: it lifts for a `flat` that is too far, and stays down for one that is too near.
    fn heel_roll(&self, flat: DVec3) -> f64 {
        let (Self { chain, tread, .. }, hip) = (self, self.chain.joints[0]);
        let gain_m = self.axis.cross(self.lever).dot((hip - flat).normalize_or_zero()).max(0.0);
        let [lift, drop] = [hip.distance(flat) - chain.firm_reach(), -chain.refused(flat)]
            .map(|by_m| self.roll_for(by_m.max(0.0), gain_m));
        let raised = self.roll_for((tread.heel.y - tread.ball.y).max(0.0), self.heel_gain_m());
        lift - drop.min(raised)
    }

    pub(super) fn needs(&self, state: &LegState) -> Needs {
        let (Self { leg, settings, chain, tread, .. }, (flat, ankle)) = (self, self.ankles(state));
        let height_m = tread.lowest() + flat.y - self.ghost.position(leg.bones.end).y;
        let (give_m, room_m) = (GIVE_M * leg.size, height_m.max(0.0) + leg.foot.cushion_m);
        let down_m = give_m * room_m / (give_m * give_m + room_m * room_m).sqrt();
        let most_roll = settings.max_roll_deg.to_radians() * tread.on_ball * state.hold.firmness();
        Needs {
            bend_m: chain.bend_for(ankle, [down_m, give_m]),
            roll: self.heel_roll(flat).clamp(-most_roll, most_roll),
            lift_m: leg.lift(settings, height_m - state.lift_m.position * settings.weight),
        }
    }

    pub(super) fn place(&self, state: &LegState) -> Placement {
        let (chain, (flat, ankle)) = (&self.chain, self.ankles(state));
        // A planted foot gives way up and down only, so that it never slides.
        // That cannot spare the knee of a leg that lies nearly level, so there it slips along the leg.
        let steepness = smoothstep(-2.0 * chain.line.y - 0.3);
        let way =
            chain.line.lerp(DVec3::NEG_Y, steepness * smoothstep(2.0 * state.hold.firmness()));
        let (most_m, sole_m) = (
            3.0 * GIVE_M * self.leg.size,
            self.tread.lowest() + flat.y - self.ghost.position(self.leg.bones.end).y,
        );
        // It gives less toward the floor. With no give at all, the knee would have to snap.
        let room_m = (sole_m + 1.3 * self.leg.foot.cushion_m).clamp(0.4 * most_m, most_m);
        let bent = chain.yielding(ankle, state.bend_m.position, way, [room_m, most_m]);
        let shape = bent.swivelled(state.knee.angle.position * self.settings.weight);
        let (shape, tipped) = (self.within_leeway(shape), self.tipped(state));
        // A straight leg may leave the ankle too low, and the whole roll would then press the ball down.
        let pressed = self.roll_for(ankle.y - shape.joints[2].y, self.axis.cross(self.lever).y);
        let roll = state.roll.position + tipped - pressed.max(0.0).min(tipped);
        Placement { shape, ankle, roll: DQuat::about(self.axis, roll) }
    }

    /// A knee that would have to go too far goes part of the way, and its foot falls short.
    fn within_leeway(&self, shape: Shape) -> Shape {
        let (chain, leeway_m) = (&self.chain, LEEWAY_M * self.leg.bulk);
        let [_, knee, ankle] = [0, 1, 2].map(|at| shape.joints[at] - chain.joints[at]);
        let share = |wanted_m: f64, most_m: f64| match wanted_m > 0.7 * most_m {
            true => soften(wanted_m, 0.7 * most_m, most_m) / wanted_m,
            false => 1.0,
        };
        // Hips that have moved the knee already seldom move it the same way.
        let carried_m = chain.joints[1].distance(self.ghost.position(self.leg.bones.lower));
        let in_all = share(knee.length(), leeway_m - 0.5 * carried_m.min(leeway_m));
        // What a long leg's knee takes over from its pinned ankle does not whirl.
        let pinned =
            0.25 * horizontal(ankle) * smoothstep(3.0 * chain.span_m / chain.length() - 1.5);
        let whirling = share(knee.distance(pinned).min(knee.length()), leeway_m * self.steadiness);
        match in_all.min(whirling) {
            1.0 => shape,
            share => shape.eased_from(chain, share),
        }
    }
}
