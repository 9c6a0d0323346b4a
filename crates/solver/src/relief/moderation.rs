//! Takes back as much of the arms' plan as would do more harm than good.

use glam::DVec3;
use stillpoint_motion::{Capsule, Limb, Pose, Side};

use super::{
    ArmTurn, LEEWAY_M, Relief, Stage,
    arm::Bent,
    arms::{Ball, Planner},
    whirls::swing_m,
};

/// An adult's hand that is no deeper than this in the body only presses on it.
const PRESSED_M: f64 = 0.03;

impl Planner<'_> {
    /// Lessens `turns` smoothly wherever they fling an elbow, bury a hand or lose the pose.
    pub(super) fn moderate(
        &self,
        stage: &mut Stage,
        reliefs: &[Relief],
        turns: &mut [[ArmTurn; 2]],
    ) {
        let (samples, step_m) = (stage.samples, swing_m(self.size, stage.step_s()));
        let (mut excesses, mut before) = ([0, 1].map(|_| vec![0.0; turns.len()]), None);
        for sample in samples.all() {
            if turns[sample] == [ArmTurn::default(); 2] || !stage.show(sample) {
                before = Some([DVec3::ZERO; 2]);
                continue;
            }
            let (pose, relief) = (&stage.ghost, &reliefs[sample]);
            let arms = [0, 1].map(|arm| self.arms[arm].bent(pose, turns[sample][arm]));
            let moves = arms.map(|arm| arm.elbow_move());
            let earlier = before.replace(moves).unwrap_or(moves);
            for (at, side) in Side::BOTH.into_iter().enumerate() {
                let balls = self.balls(side, pose);
                let leeway_m = 1.5 * LEEWAY_M * self.size * relief.steadiness(Limb::Arm, side);
                let shares = [
                    1.0 - step_m / moves[at].distance(earlier[at]).max(1e-9),
                    1.0 - leeway_m / moves[at].length().max(1e-9),
                    self.burial(&arms[at], &balls, pose),
                    self.overreach(&arms[at], &balls, relief.hips_m),
                ];
                excesses[at][sample] = shares.into_iter().fold(0.0, f64::max).min(1.0);
            }
        }
        for (arm, excesses) in excesses.iter().enumerate() {
            for (turns, excess) in turns.iter_mut().zip(samples.envelope(excesses, 3)) {
                turns[arm] = turns[arm].scaled(1.0 - excess);
            }
        }
    }

    /// About the share of its turn that takes a hand deeper into the body than the take has it, as on its way out of the floor.
    fn burial(&self, arm: &Bent, balls: &[Ball], pose: &Pose) -> f64 {
        let pressed_m = PRESSED_M * self.size;
        let depth_m = |hand: &[Capsule]| {
            self.flesh.nearest(hand, -pressed_m, pose).map_or(pressed_m, |(_, gap_m)| -gap_m)
        };
        let hand = balls.iter().filter(|(bone, _)| *bone == 2);
        let (own, turned): (Vec<_>, Vec<_>) =
            hand.map(|&(_, ball)| (ball, arm.placed(2, ball))).unzip();
        let turned_m = depth_m(&turned);
        if turned_m <= pressed_m {
            return 0.0;
        }
        let moves_m = own.iter().zip(&turned).map(|(from, to)| from.ends[0].distance(to.ends[0]));
        1.5 * (turned_m - depth_m(&own)) / moves_m.fold(1e-9, f64::max)
    }

    /// The share of its turn that takes the arm past its leeway, on hips that rise by `lift_m`. Coming up to the floor does not count.
    fn overreach(&self, arm: &Bent, balls: &[Ball], lift_m: f64) -> f64 {
        let excess = |&(bone, ball): &Ball| {
            let (own, turned) = (ball.ends[0], arm.place(bone, ball.ends[0]));
            let now = turned + DVec3::Y * lift_m;
            let floor_m = if self.has_floor { now.y.min(0.0) } else { f64::MIN };
            let off_m = now.distance(own.with_y(own.y.max(floor_m)));
            (off_m - LEEWAY_M * self.size) / turned.distance(own).max(1e-9)
        };
        balls.iter().map(excess).fold(0.0, f64::max)
    }
}
