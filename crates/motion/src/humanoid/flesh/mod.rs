//! The shape of a body's trunk, head, legs and hands, close enough to tell a touch from a miss.

mod slices;

use std::ops::Range;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

use self::slices::{Outline, Slicer};
use super::{Body, Finger, Limb, Role, Side, hull::skin_by_role, palm::arm_size};
use crate::{Capsule, Part, Pose, math::percentile};

/// How far apart an adult's outlines are.
const SPACING_M: f64 = 0.035;

/// A part of the body that a hand can rest on, or be buried in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Trunk,
    Head,
    Leg(Side),
}

/// A stack of level outlines, which rides on one joint.
#[derive(Clone, Debug)]
struct Column {
    region: Region,
    node: usize,
    body_from_joint: DQuat,
    /// The heights of the first and the last outline above the joint, in the T-pose.
    span_m: [f64; 2],
    /// Likewise, of the bottom and the top of its whole region.
    ends_m: [f64; 2],
    outlines: Vec<Outline>,
    /// The least and the greatest X and Z of all its outlines.
    bounds_m: [DVec2; 2],
}

/// A ball in a hand, which rides on a joint.
#[derive(Clone, Copy, Debug)]
struct Ball {
    node: usize,
    offset_m: DVec3,
    radius_m: f64,
}

/// Outlines that are cut from a character's mesh. Unlike a [`Hull`](super::Hull), they follow a belly or a chin.
#[derive(Clone, Debug)]
pub struct Flesh {
    columns: Vec<Column>,
    /// From the wrist outward.
    hands: [Vec<Ball>; 2],
}

/// A column before it is measured.
struct Plan {
    region: Region,
    role: Role,
    owners: Vec<Role>,
    /// The line through it in the T-pose, from the bottom up.
    line: [DVec3; 2],
    ends_m: [f64; 2],
    /// Half its width and depth at the bottom and at the top, where there is no mesh.
    usual_m: [DVec2; 2],
}

impl Flesh {
    /// How many of a hand's balls are not in its fingers, which may bend in ways that the rig does not show.
    pub const PALM_BALLS: usize = 3;

    /// Measures the mesh in `parts`. With none, the body is a slim adult's.
    pub fn fit(body: &Body, parts: &[Part]) -> Self {
        let (slicer, skin) = (Slicer::new(body, parts), skin_by_role(body, parts));
        let plans = trunk(body).into_iter().chain(head(body, &skin)).chain(legs(body));
        Self {
            columns: plans.filter_map(|plan| Column::cut(body, &plan, &slicer)).collect(),
            hands: Side::BOTH.map(|side| hand(body, side, &skin)),
        }
    }

    /// Balls that fill a hand: the wrist, the palm, the knuckles, and the fingers.
    pub fn hand(&self, side: Side, pose: &Pose) -> impl Iterator<Item = Capsule> + Clone {
        let placed =
            |ball: &Ball| Capsule::ball(pose.point_on(ball.node, ball.offset_m), ball.radius_m);
        self.hands[side as usize].iter().map(placed)
    }

    pub fn palm(&self, side: Side, pose: &Pose) -> Capsule {
        let ball = &self.hands[side as usize][1];
        Capsule::ball(pose.point_on(ball.node, ball.offset_m), ball.radius_m)
    }

    /// The region that is nearest to any of `balls`, if within `within_m`, and the gap: below 0 inside it.
    pub fn nearest(&self, balls: &[Capsule], within_m: f64, pose: &Pose) -> Option<(Region, f64)> {
        self.columns.iter().fold(None, |nearest, column| {
            let within_m = nearest.map_or(within_m, |(_, gap_m)| gap_m);
            let gap_m = column.gap_m(balls, within_m, pose);
            (gap_m < within_m).then_some((column.region, gap_m)).or(nearest)
        })
    }

    /// The way in which `ball` leaves `region` soonest.
    pub fn way_out(&self, region: Region, ball: Capsule, pose: &Pose) -> DVec3 {
        // Over about a hand's thickness, which rounds the corners of the outlines.
        let gap_m = |by: DVec3| {
            self.gap_m(region, &[ball.moved(by * ball.radius_m.max(0.01))], pose).unwrap_or(0.0)
        };
        DVec3::from(DVec3::AXES.map(|axis| gap_m(axis) - gap_m(-axis))).normalize_or_zero()
    }

    /// From `region` to the nearest of `balls`; below 0 inside it. None where the body lacks it.
    pub fn gap_m(&self, region: Region, balls: &[Capsule], pose: &Pose) -> Option<f64> {
        let own = self.columns.iter().filter(|column| column.region == region);
        own.fold(None, |least_m, column| {
            Some(column.gap_m(balls, least_m.unwrap_or(f64::MAX), pose))
        })
    }

    /// The middle of `region` and half its extent, as far as it lies within `heights_m` in the `t_pose`.
    pub(crate) fn girth(
        &self,
        region: Region,
        heights_m: Range<f64>,
        t_pose: &Pose,
    ) -> Option<[DVec3; 2]> {
        let mut boxes = Vec::new();
        for column in self.columns.iter().filter(|column| column.region == region) {
            let ([low, high], gaps) = (column.span_m, (column.outlines.len() - 1) as f64);
            for (index, outline) in column.outlines.iter().enumerate() {
                let height_m = low + (high - low) * index as f64 / gaps;
                let place = |at: DVec2| t_pose.position(column.node) + dvec3(at.x, height_m, at.y);
                boxes.push(outline.bounds_m().map(place));
            }
        }
        boxes.retain(|[corner, _]| heights_m.contains(&corner.y));
        // A quarter may stick out, as a belt or the brim of a helmet does.
        let [low, high] =
            [(0, [0.25, 0.0, 0.25]), (1, [0.75, 1.0, 0.75])].map(|(corner, shares)| {
                let along = |axis: usize| {
                    percentile(boxes.iter().map(|own| own[corner][axis]), shares[axis])
                };
                DVec3::from([0, 1, 2].map(along))
            });
        (high - low).cmpgt(DVec3::ZERO).all().then(|| [low.midpoint(high), (high - low) / 2.0])
    }
}

impl Column {
    fn cut(body: &Body, plan: &Plan, slicer: &Slicer) -> Option<Self> {
        let (node, [low, high]) = (body.roles().get(plan.role)?, plan.line);
        let (joint, height_m) = (body.t_pose().position(node), high.y - low.y);
        if !height_m.is_normal() || height_m < 0.0 {
            return None;
        }
        let gaps = (height_m / (SPACING_M * body.bulk())).ceil().clamp(1.0, 24.0) as usize;
        let shares = || (0..=gaps).map(|index| index as f64 / gaps as f64);
        let middles = Vec::from_iter(shares().map(|share| low.lerp(high, share)));
        let usual = |(share, middle): (f64, &DVec3)| {
            let [bottom, top] = plan.usual_m;
            // A head is round from the side too.
            let rise = if plan.region == Region::Head { 1.8 * share - 0.9 } else { 0.0 };
            Outline::oval(middle.xz(), bottom.lerp(top, share) * (1.0 - rise * rise).sqrt())
        };
        let mut outlines = slicer
            .outlines(&plan.owners, &middles)
            .unwrap_or_else(|| shares().zip(&middles).map(usual).collect());
        outlines.iter_mut().for_each(|outline| outline.centre -= joint.xz());
        let span_m = [low.y - joint.y, high.y - joint.y];
        let bounds_m = outlines
            .iter()
            .map(Outline::bounds_m)
            .reduce(|[low, high], other| [low.min(other[0]), high.max(other[1])])?;
        Some(Self {
            region: plan.region,
            node,
            body_from_joint: body.joint_from_body(plan.role).conjugate(),
            span_m,
            ends_m: plan.ends_m.map(|end_m| end_m - joint.y),
            outlines,
            bounds_m,
        })
    }

    /// No more than `within_m`, which spares measuring what is farther.
    fn gap_m(&self, balls: &[Capsule], mut within_m: f64, pose: &Pose) -> f64 {
        let (joint, [low, high]) = (pose.position(self.node), self.bounds_m);
        let back = self.body_from_joint * pose.rotation(self.node).conjugate();
        let [bottom_m, top_m] = self.overlapped_span_m();
        for ball in balls {
            let point = back * (ball.ends[0] - joint);
            let nearest =
                point.max(dvec3(low.x, bottom_m, low.y)).min(dvec3(high.x, top_m, high.y));
            if point == nearest || point.distance(nearest) - ball.radius_m < within_m {
                within_m = within_m.min(self.distance_m(point) - ball.radius_m);
            }
        }
        within_m
    }

    /// Columns overlap a little, so that a bend opens no crack between them.
    fn overlapped_span_m(&self) -> [f64; 2] {
        let ([low, high], [bottom_m, top_m]) = (self.span_m, self.ends_m);
        let overlap_m = 0.5 * (high - low) / (self.outlines.len() - 1) as f64;
        [(low - overlap_m).max(bottom_m), (high + overlap_m).min(top_m)]
    }

    /// Of a `point` that is given from the joint, along the body's axes.
    fn distance_m(&self, point: DVec3) -> f64 {
        let ([low, high], last) = (self.span_m, self.outlines.len() - 1);
        let place = ((point.y - low) / (high - low)).clamp(0.0, 1.0) * last as f64;
        let below = (place as usize).min(last - 1);
        let [under, over] = [below, below + 1].map(|at| self.outlines[at].distance_m(point.xz()));
        let level_m = under + (over - under) * (place - below as f64);
        let ([bottom_m, top_m], [from_m, to_m]) = (self.ends_m, self.overlapped_span_m());
        let beyond_m = (from_m - point.y).max(point.y - to_m);
        match beyond_m > 0.0 {
            true => dvec2(level_m.max(0.0), beyond_m).length(),
            false => level_m.max(bottom_m - point.y).max(point.y - top_m),
        }
    }
}

/// A stylised body may be weighted to any of these, as a box that is all head is.
fn bulk_owners() -> Vec<Role> {
    let thighs = Side::BOTH.map(|side| side.of(Role::LeftUpperLeg));
    Role::ALL.into_iter().take_while(|&role| role < Role::LeftUpperLeg).chain(thighs).collect()
}

/// A column for each joint of the spine, from the crotch to the shoulders.
fn trunk(body: &Body) -> Vec<Plan> {
    let (pose, roles, size) = (body.t_pose(), body.roles(), body.size());
    let owners = [Role::Hips, Role::Spine, Role::Chest, Role::UpperChest];
    let [pelvis, shoulders] =
        [Role::LeftUpperLeg, Role::LeftUpperArm].map(|left| roles.midpoint(left, pose));
    let ends_m = [pelvis.y - 0.04 * size, shoulders.y + 0.02 * size];
    let [arms_m, legs_m] =
        [Role::LeftUpperArm, Role::LeftUpperLeg].map(|left| roles.leftward(left, pose).length());
    // However narrow its shoulders are, a trunk is as wide as its hip sockets.
    let usual_m = dvec2((0.4 * arms_m).max(0.55 * legs_m).min(0.135 * size), 0.085 * size);
    let at = |height_m: f64| {
        pelvis
            .lerp(shoulders, ((height_m - pelvis.y) / (shoulders.y - pelvis.y)).clamp(0.0, 1.0))
            .with_y(height_m)
    };
    let joints = Vec::from_iter(
        owners.iter().filter_map(|&role| Some((role, pose.position(roles.get(role)?).y))),
    );
    let start_m = |index: usize| match joints.get(index) {
        _ if index == 0 => ends_m[0],
        Some(&(_, height_m)) => height_m.max(ends_m[0]).min(ends_m[1]),
        None => ends_m[1],
    };
    let plan = |(index, &(role, _)): (usize, &(Role, f64))| Plan {
        region: Region::Trunk,
        role,
        owners: bulk_owners(),
        line: [index, index + 1].map(|index| at(start_m(index))),
        ends_m,
        usual_m: [usual_m; 2],
    };
    joints.iter().enumerate().map(plan).collect()
}

fn head(body: &Body, skin: &[Vec<DVec3>]) -> Option<Plan> {
    let (pose, size) = (body.t_pose(), body.size());
    let joint = pose.position(body.roles().get(Role::Head)?);
    let (points, shoulders) =
        (&skin[Role::Head as usize], body.roles().midpoint(Role::LeftUpperArm, pose));
    // Rigs disagree on where the head joint is, so it is only a bound.
    let skull_m = (shoulders.y + 0.22 * size).max(joint.y + 0.02 * size);
    // Percentiles pass over long hair and a hat's point.
    let along = |axis: usize, share| percentile(points.iter().map(|point| point[axis]), share);
    let (ends_m, forward_m) = match points.len() < 8 {
        true => ([-0.115, 0.1].map(|up_m| skull_m + up_m * size), shoulders.z + 0.015 * size),
        false => (
            [along(1, 0.02).max(shoulders.y), along(1, 0.98)],
            along(2, 0.1).midpoint(along(2, 0.6)),
        ),
    };
    Some(Plan {
        region: Region::Head,
        role: Role::Head,
        owners: bulk_owners(),
        line: ends_m.map(|height_m| DVec3::new(shoulders.x, height_m, forward_m)),
        ends_m,
        usual_m: [dvec2(0.078, 0.095) * size; 2],
    })
}

fn legs(body: &Body) -> impl Iterator<Item = Plan> {
    Side::BOTH.into_iter().flat_map(move |side| {
        let ([thigh, shin, _], pose) = (Limb::Leg.roles(side), body.t_pose());
        let [hip, knee] = [thigh, shin].map(|role| pose.position(body.roles().core(role)));
        let ankle = body.limb_end(Limb::Leg, side, pose);
        [(thigh, [knee, hip], [0.047, 0.07]), (shin, [ankle, knee], [0.03, 0.047])].map(
            |(role, line, radii_m)| Plan {
                region: Region::Leg(side),
                role,
                owners: vec![thigh, shin],
                line,
                ends_m: [ankle.y, hip.y + 0.1 * body.size()],
                usual_m: radii_m.map(|radius_m| DVec2::splat(radius_m * body.size())),
            },
        )
    })
}

fn hand(body: &Body, side: Side, skin: &[Vec<DVec3>]) -> Vec<Ball> {
    let ([_, forearm, role], pose) = (Limb::Arm.roles(side), body.t_pose());
    let (points, size) = (&skin[role as usize], arm_size(body));
    // Where the rig has no such joint, the hand is part of the forearm.
    let role = if body.roles().get(role).is_some() { role } else { forearm };
    let node = body.roles().core(role);
    let wrist =
        if role == forearm { body.limb_end(Limb::Arm, side, pose) } else { pose.position(node) };
    let to_wrist = pose.rotation(node).conjugate() * (wrist - pose.position(node));
    // The bounds keep a held sword from passing for the hand.
    let bounded = |adult_m: f64, own_m: f64| {
        let usual_m = adult_m * size;
        if points.len() < 8 { usual_m } else { own_m.max(0.6 * usual_m).min(3.0 * usual_m) }
    };
    let along =
        |axis: usize, share| percentile(points.iter().map(|point| (*point - wrist)[axis]), share);
    let length_m = bounded(0.09, along(0, 0.5 + 0.35 * side.sign()).abs()).min(0.16 * size);
    let half_m = bounded(0.016, (along(1, 0.85) - along(1, 0.15)) / 2.0);
    // Where the T-pose is only an estimate, the hand points to its last joint.
    let ends = (0..pose.locals().len())
        .filter(|&end| points.len() < 8 && pose.skeleton().is_within(end, node));
    let reach =
        ends.map(|end| pose.position(end) - wrist).max_by(|a, b| a.length().total_cmp(&b.length()));
    let reach = reach.filter(|reach| reach.length() > 0.02 * size && body.is_from_take());
    let out = reach.map_or(body.joint_from_body(role) * DVec3::X * side.sign(), |reach| {
        pose.rotation(node).conjugate() * reach.normalize()
    });
    let palm = [(0.0, 1.4), (0.5, 1.1), (1.0, 0.9)].map(|(along, girth)| Ball {
        node,
        offset_m: to_wrist + out * along * length_m,
        radius_m: girth * half_m,
    });
    let fingers =
        [Finger::Index, Finger::Middle, Finger::Little].into_iter().filter_map(|finger| {
            let node = body.roles().get(finger.roles(side)[2])?;
            Some(Ball { node, offset_m: DVec3::ZERO, radius_m: 0.008 * size })
        });
    let mut balls = Vec::from_iter(palm.into_iter().chain(fingers));
    if balls.len() == Flesh::PALM_BALLS {
        balls.push(Ball {
            node,
            offset_m: to_wrist + out * 1.5 * length_m,
            radius_m: 0.008 * size,
        });
    }
    balls
}
