//! Two-bone inverse kinematics: place a wrist or an ankle, and turn the elbow or the knee about it.
//!
//! [`TwoBones::reach`] does the usual job in one call. To try several poses first, read a [`Chain`],
//! make [`Shape`]s of it, and [write](TwoBones::write) the one that you choose.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Limb, Pose, Side, Skeleton,
    math::{Turn, arc, slerp, smoothstep},
};

use crate::{CannotBind, Rig};

/// Past this share of its length a limb is nearly straight, and a little more reach swings the
/// middle joint a long way.
const SOFT_REACH: f64 = 0.99;

/// How far out the middle joint stands, as a share of the limb, where it starts to count as bent and where it is.
const BENT: [f64; 2] = [0.12, 0.27];

/// The swivel, in radians, over which a slope is measured, and the farthest that it moves an adult's joint.
const NUDGE: f64 = 0.1;
pub(crate) const NUDGE_REACH_M: f64 = 0.05;

/// An arm, a leg, or any three joints that hang from one another.
#[derive(Clone, Copy, Debug)]
pub struct TwoBones {
    /// The node of the shoulder or the hip.
    pub upper: usize,
    /// The node of the elbow or the knee.
    pub lower: usize,
    /// The node of the wrist or the ankle.
    pub end: usize,
    /// Where the middle joint goes when a straight limb bends, along the upper joint's axes.
    bends_toward: DVec3,
}

/// A limb as a pose has it, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    /// Upper, lower and end, in metres.
    pub joints: [DVec3; 3],
    /// Where the middle joint would go if the limb bent more.
    pub(crate) bends_toward: DVec3,
    /// From the first joint toward the last.
    pub(crate) line: DVec3,
    /// Between those two.
    pub(crate) span_m: f64,
    bones_m: [f64; 2],
}

/// What a chain could become, which can be tried out without touching a pose.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Upper, lower and end, in metres.
    pub joints: [DVec3; 3],
    line: DVec3,
    /// About that line. The rest of each bone's turn is worked out only if the shape is written.
    swivel: DQuat,
}

impl TwoBones {
    /// Of any three nodes of `skeleton`, each of which must hang from the one before.
    ///
    /// `bends_toward` is where the middle joint goes when a straight limb bends, along the upper joint's axes.
    pub fn new(
        skeleton: &Skeleton,
        nodes: [usize; 3],
        bends_toward: DVec3,
    ) -> Result<Self, CannotBind> {
        let hangs = |pair: &[usize]| {
            pair[1] < skeleton.nodes().len()
                && skeleton.lineage(pair[1]).skip(1).any(|up| up == pair[0])
        };
        if !nodes.windows(2).all(hangs) {
            return Err(CannotBind(format!(
                "nodes {nodes:?} do not each hang from the one before"
            )));
        }
        let [upper, lower, end] = nodes;
        Ok(Self { upper, lower, end, bends_toward: bends_toward.normalize_or_zero() })
    }

    /// Left, then right.
    pub(crate) fn bind_both(rig: &Rig, limb: Limb) -> Result<[Self; 2], CannotBind> {
        Ok([Self::bind(rig, limb, Side::Left)?, Self::bind(rig, limb, Side::Right)?])
    }

    /// One arm or leg of a humanoid.
    pub fn bind(rig: &Rig, limb: Limb, side: Side) -> Result<Self, CannotBind> {
        let (body, roles) = (rig.body()?, limb.roles(side));
        let [upper, lower, end] = [rig.node(roles[0])?, rig.node(roles[1])?, rig.node(roles[2])?];
        for (child, parent, index) in [(lower, upper, 1), (end, lower, 2)] {
            if !body.t_pose().skeleton().is_within(child, parent) {
                return Err(CannotBind(format!(
                    "{} is not parented to {}",
                    roles[index],
                    roles[index - 1]
                )));
            }
        }
        let toward = if limb == Limb::Leg { DVec3::Z } else { DVec3::NEG_Z };
        Ok(Self { upper, lower, end, bends_toward: body.joint_from_body(roles[0]) * toward })
    }

    /// Puts the end joint at `target_m` in the world, or as near as it reaches. It keeps its rotation.
    pub fn reach(&self, pose: &mut Pose, target_m: DVec3) {
        if target_m != pose.position(self.end) {
            self.write(pose, &self.chain(pose).reaching(target_m), pose.rotation(self.end));
        }
    }

    /// The limb as `pose` has it.
    #[inline(always)]
    pub fn chain(&self, pose: &Pose) -> Chain {
        let joints =
            [pose.position(self.upper), pose.position(self.lower), pose.position(self.end)];
        Chain::new(joints, pose.rotation(self.upper) * self.bends_toward)
    }

    /// Gives `pose` a shape of the chain that was read from it, and the end joint a rotation.
    pub fn write(&self, pose: &mut Pose, shape: &Shape, end_rotation: DQuat) {
        let turn =
            shape.swivel * arc(pose.position(self.end) - pose.position(self.upper), shape.line);
        let aimed = |index: usize, node: usize, next: usize| {
            let bone = turn * (pose.position(next) - pose.position(node));
            let bend = arc(bone, shape.joints[index + 1] - shape.joints[index]);
            (node, bend * turn * pose.rotation(node))
        };
        pose.set_chain(&[
            aimed(0, self.upper, self.lower),
            aimed(1, self.lower, self.end),
            (self.end, end_rotation),
        ]);
    }
}

impl Chain {
    #[inline(always)]
    fn new(joints: [DVec3; 3], bends_toward: DVec3) -> Self {
        let [root, middle, end] = joints;
        let span_m = root.distance(end);
        Self {
            joints,
            bends_toward,
            line: if span_m > 1e-100 { (end - root) * span_m.recip() } else { DVec3::NEG_Y },
            span_m,
            bones_m: [root.distance(middle), middle.distance(end)],
        }
    }

    /// Of both bones, in metres.
    pub fn length(&self) -> f64 {
        self.bones_m[0] + self.bones_m[1]
    }

    /// As it is.
    pub fn shape(&self) -> Shape {
        Shape { joints: self.joints, line: self.line, swivel: DQuat::IDENTITY }
    }

    /// How far the limb reaches exactly: never less than it already does.
    pub(crate) fn firm_reach(&self) -> f64 {
        (SOFT_REACH * self.length()).max(self.span_m)
    }

    pub(crate) fn moved(self, by: DVec3) -> Self {
        Self { joints: self.joints.map(|joint| joint + by), ..self }
    }

    /// With its end at `target`, or as near as it reaches. It never stretches, and never snaps straight.
    #[inline(always)]
    pub fn reaching(&self, target: DVec3) -> Shape {
        if target == self.joints[2] {
            return self.shape();
        }
        let (to_target, out) = (target - self.joints[0], self.out());
        let span = self.soft_span(to_target.length());
        self.laid_along(to_target, span, self.outward(out, self.split(span).1 - out.length()))
    }

    /// How much farther out the middle joint must go for the end to come near `target`.
    ///
    /// Changing a straight limb's span by a millimetre swings that joint by centimetres, so such a
    /// limb settles for missing by up to `give_m`: the first beyond the target, the second short of it.
    pub(crate) fn bend_for(&self, target: DVec3, give_m: [f64; 2]) -> f64 {
        if target == self.joints[2] {
            return 0.0;
        }
        let refused = self.refused(target);
        let give = give_m[usize::from(refused > 0.0)];
        let miss = refused * give / (refused * refused + give * give).sqrt().max(1e-12);
        self.split(self.soft_span(self.joints[0].distance(target) - miss)).1 - self.out().length()
    }

    /// Bent by `bend_m` as far as it is straight, with its end on the line through `target` along `way`.
    ///
    /// The shorter `way` is than 1, the more exactly the limb reaches instead. It misses by at most `most_m`, along `way` and against it.
    pub(crate) fn yielding(
        &self,
        target: DVec3,
        bend_m: f64,
        way: DVec3,
        most_m: [f64; 2],
    ) -> Shape {
        if target == self.joints[2] && bend_m == 0.0 {
            return self.shape();
        }
        let to_target = target - self.joints[0];
        let (outward, exact) =
            (self.outward(self.out(), bend_m), self.soft_span(to_target.length()));
        // A limb that its correction has bent well can no longer snap, and so reaches exactly.
        let bent = smoothstep((outward.length() / self.length() - BENT[0]) / (BENT[1] - BENT[0]));
        let span = exact
            + (self.span_for(outward.length()) - exact)
                * smoothstep(self.stiffness())
                * (1.0 - bent)
                * way.length();
        let way = way.normalize_or(self.line);
        let along = to_target.dot(way);
        let slide =
            (along * along + span * span - to_target.length_squared()).max(0.0).sqrt() - along;
        // Nearing the most that it may give, it goes over to reaching instead.
        // A knee that is bent backward keeps all its give, or it would have to snap through straight.
        let forward = smoothstep(outward.dot(self.bends_toward) / (0.04 * self.length()));
        let most_m = most_m[1] + (most_m[0] - most_m[1]) * forward * f64::from(slide >= 0.0);
        let to_end = to_target + way * soften(slide.abs(), 0.5 * most_m, most_m).copysign(slide);
        self.laid_along(
            to_end,
            if slide.abs() <= 0.5 * most_m {
                span
            } else {
                to_end.length().min(span.max(exact)).max(span.min(exact))
            },
            outward,
        )
    }

    /// How much of the change of span that `target` asks for the limb would rather not make.
    pub(crate) fn refused(&self, target: DVec3) -> f64 {
        (self.joints[0].distance(target) - self.span_m) * self.stiffness()
    }

    /// 1 when straight, and 0 when well bent.
    fn stiffness(&self) -> f64 {
        let share = self.span_m / self.length();
        1.0 - smoothstep((1.0 - share * share).max(0.0).sqrt())
    }

    #[inline(always)]
    fn soft_span(&self, wanted: f64) -> f64 {
        let [upper_m, lower_m] = self.bones_m;
        soften(wanted, self.firm_reach(), upper_m + lower_m)
            .max((upper_m - lower_m).abs())
            .max(1e-9)
    }

    /// Where the middle joint lies at `span`: how far along the line, and how far out from it.
    #[inline(always)]
    fn split(&self, span: f64) -> (f64, f64) {
        let [upper_m, lower_m] = self.bones_m;
        let along = (span * span + upper_m * upper_m - lower_m * lower_m) / (2.0 * span);
        (along, (upper_m * upper_m - along * along).max(0.0).sqrt())
    }

    fn span_for(&self, out: f64) -> f64 {
        self.bones_m.iter().map(|bone| (bone * bone - out * out).max(0.0).sqrt()).sum()
    }

    /// From the line to the middle joint.
    fn out(&self) -> DVec3 {
        (self.joints[1] - self.joints[0]).reject_from_normalized(self.line)
    }

    /// The axis about which the lower bone folds.
    pub(crate) fn hinge(&self) -> DVec3 {
        let out = self.out();
        (self.outward(out, 1.0) - out).cross(self.line)
    }

    /// How far the middle joint is from the line, which is how far a swivel of a radian moves it.
    pub(crate) fn swivel_radius_m(&self) -> f64 {
        self.out().length()
    }

    /// `out`, with the limb bent `bend_m` farther.
    #[inline(always)]
    fn outward(&self, out: DVec3, bend_m: f64) -> DVec3 {
        // A nearly straight limb has no bend plane to speak of, so added bend follows the joint's own.
        let natural = self.bends_toward.reject_from_normalized(self.line)
            * (0.15 * self.length() * self.stiffness());
        out + (out + natural).normalize_or_zero() * bend_m
    }

    #[inline(always)]
    fn laid_along(&self, direction: DVec3, span: f64, outward: DVec3) -> Shape {
        let (root, line) = (self.joints[0], direction.normalize_or(self.line));
        let (along, out) = self.split(span.max(1e-9));
        // `outward` is square to the old line, so the least turn to the new one is this reflection.
        let outward = outward.normalize_or_zero();
        let (halfway, nearness) = (self.line + line, 1.0 + self.line.dot(line));
        let carried = if nearness > 1e-9 {
            outward - halfway * (outward.dot(line) / nearness)
        } else {
            outward
        };
        let middle = root + line * along + carried * out;
        Shape { joints: [root, middle, root + line * span], line, swivel: DQuat::IDENTITY }
    }
}

impl Shape {
    /// With its bend plane turned by `angle` radians about the line from its first joint to its last.
    #[inline(always)]
    pub fn swivelled(self, angle: f64) -> Self {
        if angle == 0.0 {
            return self;
        }
        let ([root, middle, end], turn) = (self.joints, DQuat::about(self.line, angle));
        Self {
            joints: [root, root + turn * (middle - root), end],
            swivel: turn * self.swivel,
            ..self
        }
    }

    /// The share of a swivel that an arm takes. A tightly folded one has a line that flails, and a swivel about it would too.
    pub(crate) fn openness(&self) -> f64 {
        let [root, middle, end] = self.joints;
        smoothstep(2.0 * root.distance(end) / (root.distance(middle) + middle.distance(end)) - 0.3)
    }

    /// Only `share` of the way from `chain` to this. Its bones keep their lengths.
    pub(crate) fn eased_from(self, chain: &Chain, share: f64) -> Self {
        let [root, middle, end] = [0, 1, 2].map(|at| chain.joints[at].lerp(self.joints[at], share));
        let middle = root + (middle - root).normalize_or(chain.line) * chain.bones_m[0];
        let end = middle + (end - middle).normalize_or(chain.line) * chain.bones_m[1];
        Self {
            joints: [root, middle, end],
            line: (end - root).normalize_or(self.line),
            swivel: slerp(DQuat::IDENTITY, self.swivel, share),
        }
    }

    /// The value of `clearance` here and, in an overlap, how fast swivelling changes it, in metres a radian.
    pub(crate) fn swivel_slope(self, clearance: impl Fn(&Self) -> f64) -> (f64, f64) {
        let here = clearance(&self);
        if here >= 0.0 {
            return (here, 0.0);
        }
        (
            here,
            (clearance(&self.swivelled(NUDGE)) - clearance(&self.swivelled(-NUDGE)))
                / (2.0 * NUDGE),
        )
    }
}

/// `wanted` up to `firm`, then closing on `full` without ever arriving, so that nothing snaps.
pub(crate) fn soften(wanted: f64, firm: f64, full: f64) -> f64 {
    let slack = full - firm;
    if wanted <= firm || slack <= 0.0 {
        return wanted.min(firm);
    }
    let excess = wanted - firm;
    firm + slack * excess / (slack + excess)
}

#[cfg(test)]
impl Chain {
    pub(crate) fn hanging() -> Self {
        Self::new([DVec3::Y, DVec3::Y / 2.0, DVec3::ZERO], DVec3::Z)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use stillpoint_motion::{Node, Transform};

    use super::*;

    fn straight_leg_reaching(target: DVec3) -> Pose {
        let node = |parent, y| Node::new(None, parent, Transform::from_translation(DVec3::Y * y));
        let skeleton =
            Skeleton::new(vec![node(None, 0.0), node(Some(0), -0.5), node(Some(1), -0.4)]);
        let mut pose = Pose::rest(&Arc::new(skeleton.unwrap()), Transform::IDENTITY);
        TwoBones::new(pose.skeleton(), [0, 1, 2], DVec3::Z).unwrap().reach(&mut pose, target);
        pose
    }

    #[test]
    fn joints_that_are_no_chain_are_refused() {
        let pose = straight_leg_reaching(DVec3::ZERO);
        for nodes in [[2, 1, 0], [0, 0, 2], [0, 1, 3], [9, 1, 2]] {
            assert!(TwoBones::new(pose.skeleton(), nodes, DVec3::Z).is_err());
        }
    }

    #[test]
    fn a_straight_leg_bends_forward_and_the_foot_stays_level() {
        let target = DVec3::new(0.1, -0.7, 0.0);
        let pose = straight_leg_reaching(target);
        assert!(pose.position(2).abs_diff_eq(target, 1e-12));
        assert!(pose.position(1).z > 0.2);
        assert!(pose.rotation(2).is_near_identity());
    }

    #[test]
    fn a_target_out_of_reach_does_not_stretch_the_leg() {
        let pose = straight_leg_reaching(DVec3::X * 5.0);
        assert!(pose.position(2).abs_diff_eq(DVec3::X * 0.9, 1e-7));
    }

    #[test]
    fn a_target_on_the_hip_gives_no_nan() {
        for target in [DVec3::ZERO, DVec3::NEG_Y * 1e-3, DVec3::Y] {
            assert!(straight_leg_reaching(target).positions().all(DVec3::is_finite));
        }
    }
}
