//! Plans both arms: each sample is pushed to where it should be, the whole is smoothed, and that is repeated.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Body, Capsule, Flesh, Hull, Limb, Pose, Region, Role, Side};

use super::{
    Arm, ArmTurn, Relief, Stage,
    arm::Bent,
    touches::{self, Touches},
};
use crate::{ContactSettings, Rig};

const ROUNDS: usize = 4;
const PUSHES: usize = 4;
const MODERATIONS: usize = 2;
/// What is left of the last sample's turn to start from. It keeps a hand on the side of a thigh that it came from.
const KEPT: f64 = 0.75;
/// An adult's hand may press this far into flesh, and a forearm twice as far.
const GIVE_M: f64 = 0.01;
/// No more of a thick limb's radius counts.
const THICKEST_M: f64 = 0.03;
/// An arm that would have to move farther than this stays in the body. The animator's pose matters more.
const FARTHEST_M: f64 = 0.135;

/// A ball of an unturned arm, on its forearm (1) or its hand (2).
pub(super) type Ball = (usize, Capsule);

pub(super) struct Planner<'a> {
    pub(super) arms: [Arm; 2],
    pub(super) flesh: &'a Flesh,
    hull: &'a Hull,
    rig: &'a Rig,
    pub(super) size: f64,
    /// The character's hands over the source's.
    hand_scale: f64,
    pub(super) has_floor: bool,
}

/// Fills in the arms of `reliefs`, and returns the frames on which each hand rests on the floor. Without `floor`, there is none.
pub(super) fn plan(
    stage: &mut Stage,
    bodies: [&Body; 2],
    rig: &Rig,
    floor: Option<&ContactSettings>,
    reliefs: &mut [Relief],
) -> [Vec<Range<u64>>; 2] {
    let (Ok(arms), Ok(hull), Ok(flesh)) = (Arm::bind_both(rig), rig.hull(), rig.flesh()) else {
        return Default::default();
    };
    let (own, samples) = (Flesh::fit(bodies[0], &[]), stage.samples);
    // Where there are props, an override of a hand means one of them.
    let overrides =
        floor.map(|settings| if rig.props.is_empty() { &settings.overrides[..] } else { &[] });
    let (touches, rests) = touches::label(stage, bodies[0], [&own, flesh], overrides);
    let length_m = |flesh: &Flesh, body: &Body| {
        flesh.palm(Side::Left, body.t_pose()).ends[0].distance(body.limb_end(
            Limb::Arm,
            Side::Left,
            body.t_pose(),
        ))
    };
    let hand_scale = length_m(flesh, bodies[1]) / length_m(&own, bodies[0]);
    let planner = Planner {
        arms,
        flesh,
        hull,
        rig,
        size: bodies[1].bulk(),
        hand_scale,
        has_floor: floor.is_some(),
    };
    let mut turns = vec![[ArmTurn::default(); 2]; samples.last + 1];
    for round in 0..ROUNDS {
        for sample in samples.all() {
            let start = match round {
                0 => turns[sample.saturating_sub(1)].map(|turn| turn.scaled(KEPT)),
                _ if turns[sample] == [ArmTurn::default(); 2] => continue,
                _ => turns[sample],
            };
            if stage.show(sample) {
                turns[sample] =
                    planner.pushed(start, &touches[sample], reliefs[sample].hips_m, &stage.ghost);
            }
        }
        turns = samples.blurred(&turns, |sum, turns, share| {
            [0, 1].map(|arm| sum[arm].plus(&turns[arm], share))
        });
    }
    for _ in 0..MODERATIONS {
        planner.moderate(stage, reliefs, &mut turns);
    }
    reliefs.iter_mut().zip(turns).for_each(|(relief, turns)| relief.arms = turns);
    rests
}

impl Planner<'_> {
    /// The wrist and the palm come first.
    pub(super) fn balls(&self, side: Side, pose: &Pose) -> Vec<Ball> {
        let forearm = self.hull.limb(Limb::Arm, side, pose)[1];
        let along = [0.0, 0.4, 0.75]
            .map(|along| (1, Capsule::ball(forearm.point_at(along), forearm.radius_m)));
        let thinned = |(bone, ball): Ball| {
            (bone, Capsule { radius_m: ball.radius_m.min(THICKEST_M * self.size), ..ball })
        };
        self.flesh.hand(side, pose).map(|ball| (2, ball)).chain(along).map(thinned).collect()
    }

    fn pushed(
        &self,
        start: [ArmTurn; 2],
        touches: &Touches,
        lift_m: f64,
        pose: &Pose,
    ) -> [ArmTurn; 2] {
        let balls = Side::BOTH.map(|side| self.balls(side, pose));
        let mut arms = [0, 1].map(|arm| self.arms[arm].bent(pose, start[arm]));
        for _ in 0..PUSHES {
            let before = arms.map(|arm| arm.turn);
            self.bring_together(&mut arms, &balls, touches);
            for ((arm, balls), side) in arms.iter_mut().zip(&balls).zip(Side::BOTH) {
                self.keep_touches(arm, balls, side, touches, lift_m, pose);
                balls.iter().for_each(|ball| self.push_out(arm, ball, lift_m, pose));
                self.clear_carried(arm, side, pose);
                let moved_m = balls
                    .iter()
                    .map(|(bone, ball)| arm.place(*bone, ball.ends[0]).distance(ball.ends[0]))
                    .fold(arm.sweep_m(), f64::max);
                // No one meant a hand to be under the floor, so coming up to it is no change of pose.
                let sunk_m = if self.has_floor { -balls[1].1.ends[0].y - lift_m } else { 0.0 };
                // But an arm whose shoulder is as low has nowhere to go.
                let shoulder_m = pose.position(self.arms[side as usize].bones.upper).y + lift_m;
                let raised_m = sunk_m.min(shoulder_m).max(0.0);
                // Hips that rise have moved the arm already, and seldom the same way.
                let most_m = FARTHEST_M * self.size - 0.5 * lift_m + raised_m;
                if moved_m > most_m {
                    *arm = arm.with(arm.turn.scaled(most_m / moved_m));
                }
            }
            if arms.map(|arm| arm.turn) == before {
                break;
            }
        }
        arms.map(|arm| arm.turn)
    }

    /// Hands that meet in the source stand as they do there. Any others only keep out of each other.
    fn bring_together(&self, arms: &mut [Bent; 2], balls: &[Vec<Ball>; 2], touches: &Touches) {
        let palms = [0, 1].map(|arm| balls[arm][1].1.ends[0]);
        if touches.meeting > 0.0 {
            let own = palms[0] - palms[1];
            let miss = own.lerp(touches.apart * self.hand_scale, touches.meeting)
                - (arms[0].place(2, palms[0]) - arms[1].place(2, palms[1]));
            for (arm, way) in [(0, 0.5), (1, -0.5)] {
                arms[arm].push(2, palms[arm], way * miss);
            }
        }
        let wrists = [0, 1].map(|arm| {
            let ((_, wrist), (_, elbow)) = (balls[arm][0], balls[arm][balls[arm].len() - 3]);
            [
                (1, Capsule { ends: [wrist.ends[0], elbow.ends[0]], ..wrist }),
                (2, Capsule { ends: [wrist.ends[0], palms[arm]], ..wrist }),
            ]
        });
        for ((left_bone, left), (right_bone, right)) in
            wrists[0].iter().flat_map(|left| wrists[1].map(|right| (*left, right)))
        {
            let (own, other) = (arms[0].placed(left_bone, left), arms[1].placed(right_bone, right));
            let gap = own.gap_to(&other);
            let depth_m =
                -gap.distance_m - (GIVE_M * self.size).min(0.3 * (own.radius_m + other.radius_m));
            let by = 0.5 * depth_m * gap.away;
            if depth_m > 0.0 {
                arms[0].push(left_bone, left.point_at(gap.along), by);
                arms[1].push(
                    right_bone,
                    right.point_at(other.nearest_along(own.point_at(gap.along))),
                    -by,
                );
            }
        }
    }

    fn keep_touches(
        &self,
        arm: &mut Bent,
        balls: &[Ball],
        side: Side,
        touches: &Touches,
        lift_m: f64,
        pose: &Pose,
    ) {
        let palm = balls[1].1;
        if let Some((region, share)) = touches.on_body[side as usize] {
            let gap = |arm: &Bent, ball: &Capsule| {
                self.flesh.gap_m(region, &[arm.placed(2, *ball)], pose)
            };
            let hand = balls
                .iter()
                .filter(|(bone, _)| *bone == 2)
                .filter_map(|(_, ball)| Some((ball, gap(arm, ball)?)));
            if let Some((ball, gap_m)) = hand.min_by(|a, b| a.1.total_cmp(&b.1)) {
                let own_m = self.flesh.gap_m(region, &[*ball], pose).unwrap_or(0.0);
                let miss_m = gap_m - (1.0 - share) * own_m.max(0.0) - GIVE_M * self.size;
                if miss_m > 0.0 {
                    let way = self.flesh.way_out(region, arm.placed(2, *ball), pose);
                    arm.push(2, ball.ends[0], -way * miss_m * share);
                }
            }
        }
        // A sunken hand comes straight up. Pushed from below alone, a hanging arm would swing aside.
        let is_sunk = self.has_floor && palm.ends[0].y + lift_m < 0.0;
        if let Some(place) = touches.on_floor[side as usize].or(is_sunk.then_some(palm.ends[0])) {
            let miss = place.with_y(palm.radius_m - lift_m) - arm.place(2, palm.ends[0]);
            arm.carry(palm.ends[0], miss);
        }
    }

    fn push_out(&self, arm: &mut Bent, &(bone, ball): &Ball, lift_m: f64, pose: &Pose) {
        let give_m = GIVE_M * self.size * (3 - bone) as f64;
        let placed = arm.placed(bone, ball);
        // A forearm leans on a thigh.
        let inside = self
            .flesh
            .nearest(&[placed], -give_m, pose)
            .filter(|(region, _)| bone == 2 || !matches!(region, Region::Leg(_)));
        if let Some((region, gap_m)) = inside {
            arm.push(
                bone,
                ball.ends[0],
                self.flesh.way_out(region, placed, pose) * (-gap_m - give_m),
            );
        }
        let depth_m = 0.5 * ball.radius_m - lift_m - arm.place(bone, ball.ends[0]).y;
        if self.has_floor && depth_m > 0.0 {
            arm.push(bone, ball.ends[0], DVec3::Y * depth_m);
        }
    }

    /// Keeps what this arm carries out of the body, and the arm out of what the rest of the body carries.
    fn clear_carried(&self, arm: &mut Bent, side: Side, pose: &Pose) {
        let (bones, margin_m) = (self.arms[side as usize].bones, GIVE_M * self.size);
        let is_own = |role: Role| Limb::Arm.roles(side).contains(&role);
        for &(node, shape) in &self.rig.carried {
            let prop = Capsule { ends: shape.ends.map(|end| pose.point_on(node, end)), ..shape };
            let holder = [bones.upper, bones.lower, bones.end]
                .iter()
                .rposition(|&bone| pose.skeleton().is_within(node, bone));
            for (role, part) in
                self.hull.parts(pose).filter(|(role, _)| is_own(*role) != holder.is_some())
            {
                let (bone, moved, fixed) = match holder {
                    Some(bone) => (bone, prop, part),
                    None => (usize::from(role != Limb::Arm.roles(side)[0]), part, prop),
                };
                let gap = arm.placed(bone, moved).gap_to(&fixed);
                if gap.distance_m < margin_m {
                    arm.push(
                        bone,
                        moved.point_at(gap.along),
                        gap.away * (margin_m - gap.distance_m),
                    );
                }
            }
        }
    }
}
