//! Weighs the evidence for each of a file's axes being the one that points up.
//!
//! Each kind of evidence gives from 0 to 1, times its weight. Lengths are in legs.

use glam::DVec3;

use super::{Guess, UpAxis};
use crate::{
    Clip, Limb, Model, Pose, Role, Roles, Side, Transform,
    humanoid::{reference, stance},
    math::percentile,
};

/// What the body is doing could be done with that axis up.
const POSTURE: f64 = 1.5;
/// The lowest point keeps its height.
const LEVEL_GROUND: f64 = 1.0;
/// What is lowest stays put while the body moves.
const GRIP: f64 = 1.0;
/// The ground is at the file's zero.
const ON_ZERO: f64 = 0.6;
/// The body falls freely along it.
const GRAVITY: f64 = 0.5;
/// The skeleton was built standing along it.
const REST_POSE: f64 = 0.3;
/// What a file states. Only an axis that plainly contradicts it competes with it.
const STATED: f64 = 1.0;
/// Where a file states nothing: for the usual axis, which is mostly Y, and for the other of Y and Z.
const CUSTOM: [f64; 2] = [0.7, 0.2];
/// A lead of less than this is a doubt.
const CLEAR_LEAD: f64 = 0.6;

const MOMENTS: usize = 60;
/// Speeds and accelerations are measured over this long.
const STEP_S: f64 = 1.0 / 15.0;
/// Joints within this height of the lowest may bear the body.
const BEARING: f64 = 0.14;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Foot,
    Hand,
    /// What one lies, sits or kneels on.
    Trunk,
    Other,
}

/// The body at one time.
struct Moment {
    pose: Pose,
    /// Each with its velocity.
    points: Vec<(Part, DVec3, DVec3)>,
    centre: DVec3,
    velocity: DVec3,
    acceleration: DVec3,
}

/// Of a humanoid they are spread about as its weight is. Anything else is known by its tips.
fn points_of(roles: Option<&Roles>, pose: &Pose) -> Vec<(Part, DVec3)> {
    let Some(roles) = roles else {
        let tips =
            (0..pose.locals().len()).filter(|&node| pose.skeleton().children(node).is_empty());
        return tips.map(|node| (Part::Other, pose.position(node))).collect();
    };
    let mut points =
        Vec::from_iter(roles.get(Role::Head).map(|head| (Part::Other, pose.position(head))));
    for (limb, side) in Limb::EACH {
        let [upper, lower, _] =
            limb.roles(side).map(|role| roles.get(role).map(|node| pose.position(node)));
        let end = roles.limb_end(limb, side, pose);
        let is_leg = limb == Limb::Leg;
        points.extend([upper, upper].into_iter().flatten().map(|point| (Part::Trunk, point)));
        points.extend(lower.map(|point| (if is_leg { Part::Trunk } else { Part::Hand }, point)));
        points.push((if is_leg { Part::Foot } else { Part::Hand }, end));
        points.extend(
            stance::ball(roles, side, pose).filter(|_| is_leg).map(|point| (Part::Foot, point)),
        );
    }
    points
}

struct Evidence<'a> {
    roles: Option<&'a Roles>,
    moments: Vec<Moment>,
}

impl<'a> Evidence<'a> {
    /// None for a body of no size.
    fn gather(model: &Model, clip: &Clip, roles: Option<&'a Roles>) -> Option<Self> {
        let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
        let (start_s, duration_s) = (clip.start_s(), clip.duration_s());
        clip.sample(start_s + duration_s / 2.0, &mut pose);
        let extent = || {
            let (low, high) = model.bounds(&pose);
            (high - low).max_element() / 2.0
        };
        let leg = roles.map_or_else(extent, |roles| roles.leg_length(&pose));
        let rest = Pose::rest(
            &model.skeleton,
            Transform { scale: DVec3::splat(1.0 / leg), ..Transform::IDENTITY },
        );
        // The first instant is left out, because converters often put a T-pose there.
        let step_s = STEP_S.min(duration_s / 4.0);
        let count = ((duration_s / STEP_S) as usize).clamp(1, MOMENTS);
        let moment = |index: usize| {
            let time_s = start_s
                + 2.0 * step_s
                + (duration_s - 3.0 * step_s) * (index as f64 + 0.5) / count as f64;
            let mut pose = rest.clone();
            let [before, after, now] = [-step_s, step_s, 0.0].map(|offset_s| {
                clip.sample(time_s + offset_s, &mut pose);
                points_of(roles, &pose)
            });
            let [from, to, centre] = [&before, &after, &now].map(|points| {
                points.iter().map(|(_, point)| point).sum::<DVec3>() / points.len() as f64
            });
            let per_s = if step_s > 0.0 { 1.0 / step_s } else { 0.0 };
            let moving = |(at, &(part, point)): (usize, &(Part, DVec3))| {
                let step = after.get(at).zip(before.get(at)).map(|(to, from)| to.1 - from.1);
                (part, point, step.unwrap_or_default() * per_s / 2.0)
            };
            Moment {
                pose,
                points: now.iter().enumerate().map(moving).collect(),
                centre,
                velocity: (to - from) * per_s / 2.0,
                acceleration: (to + from - 2.0 * centre) * per_s * per_s,
            }
        };
        leg.is_normal().then(|| Self { roles, moments: (0..count).map(moment).collect() })
    }

    fn share(&self, holds: impl Fn(&Moment) -> bool) -> f64 {
        self.moments.iter().filter(|moment| holds(moment)).count() as f64
            / self.moments.len() as f64
    }

    fn for_axis(&self, up: DVec3) -> Signs {
        let ground = percentile(self.moments.iter().map(|moment| moment.lowest(up)), 0.4);
        let is_level = self.share(|moment| (moment.lowest(up) - ground).abs() < 0.1);
        // Someone who stands at the origin is close to the zero of every axis.
        let centre = percentile(self.moments.iter().map(|moment| moment.centre.dot(up)), 0.5);
        let near = [-0.04..0.1, -0.1..0.2].iter().filter(|band| band.contains(&ground)).count();
        let on_zero = if centre > 0.08 { near as f64 / 2.0 } else { 0.0 };
        let moves = |moment: &Moment| moment.velocity.length() > 0.2;
        let grips = |moment: &Moment| {
            moves(moment)
                && moment
                    .bearing(up)
                    .any(|(_, _, own)| own.length() < 0.3 * moment.velocity.length())
        };
        let gravity = 9.81 / stance::ADULT_LEG_M;
        let falls =
            self.share(|moment| (moment.acceleration + up * gravity).length() < 0.3 * gravity);
        let posture = |roles| {
            self.moments.iter().map(|it| it.posture(roles, up)).sum::<f64>()
                / self.moments.len() as f64
        };
        Signs {
            posture: self.roles.map_or(0.0, posture),
            level_ground: is_level,
            grip: self.share(grips) / self.share(moves).max(0.3),
            on_zero,
            gravity: (8.0 * falls).min(1.0),
        }
    }
}

/// How much of each kind of evidence there is for one axis.
#[derive(Clone, Copy)]
struct Signs {
    posture: f64,
    level_ground: f64,
    grip: f64,
    on_zero: f64,
    gravity: f64,
}

impl Signs {
    fn score(self) -> f64 {
        POSTURE * self.posture
            + LEVEL_GROUND * self.level_ground
            + GRIP * self.grip
            + ON_ZERO * self.on_zero
            + GRAVITY * self.gravity
    }

    /// Whether the body stands on real ground here, and not on the `stated` axis. One that swims, hangs or falls only looks as if it stood.
    fn contradict(self, stated: Self, is_built: bool) -> bool {
        let has_ground = self.grip > stated.grip + 0.4 && self.level_ground > 0.7
            || self.on_zero == 1.0 && stated.on_zero == 0.0;
        is_built && self.posture > 0.5 || has_ground && self.posture > 0.8
    }
}

impl Moment {
    fn lowest(&self, up: DVec3) -> f64 {
        self.points.iter().map(|(_, point, _)| point.dot(up)).fold(f64::MAX, f64::min)
    }

    fn bearing(&self, up: DVec3) -> impl Iterator<Item = &(Part, DVec3, DVec3)> {
        let top = self.lowest(up) + BEARING;
        self.points.iter().filter(move |(_, point, _)| point.dot(up) < top)
    }

    /// From 1 for standing on flat feet, to below 0 for standing on the head.
    fn posture(&self, roles: &Roles, up: DVec3) -> f64 {
        let (pose, lowest) = (&self.pose, self.lowest(up));
        let (low, high) =
            self.bearing(up).fold((DVec3::MAX, DVec3::MIN), |(low, high), (_, at, _)| {
                (low.min(*at), high.max(*at))
            });
        let is_balanced =
            (self.centre - self.centre.clamp(low, high)).reject_from(up).length() < 0.25;
        let rise = |bone: DVec3| bone.normalize_or_zero().dot(up);
        let trunk = rise(roles.trunk(pose));
        let on_foot = |side| {
            let ankle = roles.limb_end(Limb::Leg, side, pose);
            let ball = stance::ball(roles, side, pose).unwrap_or(ankle);
            let bears = ankle.dot(up).min(ball.dot(up)) < lowest + 0.06
                && rise(roles.bones(Limb::Leg, side, pose)[1]) < -0.35;
            // The feet of someone who lies point away, as if on tiptoe.
            let is_flat = (-0.75..0.25).contains(&rise(ball - ankle));
            f64::from(u8::from(bears)) * if is_flat { 1.0 } else { 0.55 }
        };
        let on_feet = on_foot(Side::Left).max(on_foot(Side::Right))
            * if is_balanced || trunk > 0.7 { 1.0 } else { 0.5 };
        let bears = |part| self.bearing(up).any(|(own, ..)| *own == part);
        let is_down = |left| roles.midpoint(left, pose).dot(up) < lowest + 1.5 * BEARING;
        let lies =
            [Role::LeftUpperLeg, Role::LeftUpperArm].into_iter().all(is_down) && bears(Part::Trunk);
        match () {
            () if trunk < -0.7 && on_feet == 0.0 => {
                if bears(Part::Hand) {
                    0.3
                } else {
                    -0.4
                }
            }
            () if lies => on_feet.max(0.7),
            () if is_balanced && bears(Part::Trunk) => on_feet.max(0.55),
            () => on_feet,
        }
    }
}

impl Guess<UpAxis> {
    pub fn of_up(model: &Model, clip: &Clip, roles: &Roles) -> Self {
        let roles = Some(roles).filter(|roles| roles.first_missing().is_none());
        let declared = model.declared.as_ref().map(|own| own.up);
        // A file of arrays has its axes only by custom.
        let (stated, usual) =
            (declared.filter(|_| !model.is_of_arrays()), declared.unwrap_or(UpAxis::Y));
        let custom = match usual {
            UpAxis::Z => [UpAxis::Z, UpAxis::Y],
            _ => [UpAxis::Y, UpAxis::Z],
        };
        // Nothing that an animal or a thing does can contradict its file.
        let is_open = roles.is_some() || stated.is_none() && !clip.tracks.is_empty();
        let Some(evidence) = is_open.then(|| Evidence::gather(model, clip, roles)).flatten() else {
            return Self::sure(usual);
        };
        let rest = Pose::rest(&model.skeleton, Transform::IDENTITY);
        let built = roles
            .filter(|roles| !model.is_of_arrays() && reference::is_rest_sound(model, roles, &rest));
        let built = built.map_or(DVec3::ZERO, |roles| roles.trunk(&rest).normalize_or_zero());
        let on_stated = stated.map(|axis| evidence.for_axis(axis.direction()));
        let mut scores = UpAxis::ALL.map(|axis| {
            let (signs, is_built) =
                (evidence.for_axis(axis.direction()), built.dot(axis.direction()) > 0.8);
            let prior = match on_stated {
                None => custom.iter().position(|&own| own == axis).map_or(0.0, |rank| CUSTOM[rank]),
                Some(_) if axis == usual => STATED,
                Some(stated) if signs.contradict(stated, is_built) => 0.0,
                Some(_) => f64::MIN,
            };
            (signs.score() + prior + REST_POSE * f64::from(u8::from(is_built)), axis)
        });
        let take_best = |scores: &mut [(f64, UpAxis)]| {
            let best = scores.iter_mut().max_by(|a, b| a.0.total_cmp(&b.0));
            best.map_or((0.0, usual), |best| std::mem::replace(best, (f64::MIN, usual)))
        };
        let [(best, value), (second, runner_up)] = [(); 2].map(|()| take_best(&mut scores));
        if !best.is_finite() {
            return Self::sure(usual);
        }
        let is_expected =
            value == usual || stated.is_none() && (value == UpAxis::Z || model.is_of_arrays());
        // An animal has no posture to go by, so its leads are smaller.
        let lead = if roles.is_none() { CLEAR_LEAD / 3.0 } else { CLEAR_LEAD };
        let rival =
            if is_expected { (best - second < lead).then_some(runner_up) } else { Some(usual) };
        Self { value, rival }
    }
}
