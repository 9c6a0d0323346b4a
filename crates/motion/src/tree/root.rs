//! Root motion: each clip's travel over the floor is taken out before mixing, and added up after.

use std::{f64::consts::TAU, sync::Arc};

use glam::{DAffine3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::reel::{Reel, TICKS_A_FRAME, split};
use crate::{
    Pose, Property, Track,
    math::{Turn, horizontal},
    posture::Posture,
};

/// A clip that ends this near to how it began, and never strays far, plays on the spot.
const CLOSED_M: f64 = 0.01;
const CLOSED_TURN: f64 = 5.0 * TAU / 360.0;
const STRAYS_M: f64 = 0.5;
/// A humanoid's clip that starts farther than this from the first one is brought to it.
const SAME_START_M: f64 = 0.15;

/// A turn about the vertical, and then a move over the floor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Planar {
    pub(super) yaw: f64,
    offset_m: DVec3,
}

impl Planar {
    fn turn(self) -> DQuat {
        DQuat::about_y(self.yaw)
    }

    /// `next` is as seen from where this one ends.
    pub(super) fn then(self, next: Self) -> Self {
        Self { yaw: self.yaw + next.yaw, offset_m: self.offset_m + self.turn() * next.offset_m }
    }

    pub(super) fn inverse(self) -> Self {
        Self { yaw: -self.yaw, offset_m: self.turn().conjugate() * -self.offset_m }
    }

    pub(super) fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            yaw: self.yaw + other.yaw * weight,
            offset_m: self.offset_m + other.offset_m * weight,
        }
    }
}

/// The way that one clip takes over the floor.
#[derive(Debug)]
pub(super) struct Path {
    /// On each frame and at the end, or only once for a clip that stays put.
    places_m: Vec<DVec3>,
    /// Spread evenly over the clip, so that a sway of the hips stays in the pose.
    turn: f64,
    length: i64,
}

impl Path {
    /// With whether it travels or turns at all.
    fn of(reel: &Reel, rest: &Pose, node: usize) -> (Self, bool) {
        let (mut pose, mut places_m) = (rest.clone(), Vec::new());
        let (mut turn, mut rotations) = (0.0, None);
        for frame in 0..=(reel.length + TICKS_A_FRAME - 1) / TICKS_A_FRAME {
            reel.clip.sample(reel.time_of(reel.length.min(frame * TICKS_A_FRAME)), &mut pose);
            places_m.push(horizontal(pose.position(node)));
            let now = pose.rotation(node);
            let [_, before] = rotations.get_or_insert([now; 2]);
            turn += yaw_of(now * std::mem::replace(before, now).conjugate());
        }
        let [first, last] = rotations.unwrap_or_default();
        let whole = last * first.conjugate();
        // A body that ends lying down has no heading to hand on.
        let turns = (whole * DVec3::Y).y > 0.85 && yaw_of(whole).abs() > CLOSED_TURN;
        let gap_m = |place: &DVec3| place.distance(places_m[0]);
        let travels = places_m.last().is_some_and(|last| gap_m(last) > CLOSED_M)
            || places_m.iter().any(|place| gap_m(place) > STRAYS_M);
        let is_sound = turn.is_finite() && places_m.iter().all(|place| place.length() < 1e15);
        let carries = (travels || turns) && is_sound && reel.length >= TICKS_A_FRAME;
        if !carries {
            places_m = vec![if places_m[0].is_finite() { places_m[0] } else { DVec3::ZERO }];
        }
        let laps = ((turn - yaw_of(whole)) / TAU).round();
        let turn = if carries && turns { yaw_of(whole) + laps * TAU } else { 0.0 };
        (Self { places_m, turn, length: reel.length }, carries)
    }

    pub(super) fn at(&self, tick: i64) -> Planar {
        let (frame, _) = split(tick);
        let start = frame as i64 * TICKS_A_FRAME;
        let share = (tick - start) as f64 / (self.length - start).clamp(1, TICKS_A_FRAME) as f64;
        let [from, to] =
            [frame, frame + 1].map(|at| self.places_m[at.min(self.places_m.len() - 1)]);
        let yaw = self.turn * tick as f64 / self.length.max(1) as f64;
        Planar { yaw, offset_m: from + (to - from) * share }
    }

    /// From one tick to another that is `laps` on, as seen from the first.
    pub(super) fn between(&self, from: i64, to: i64, laps: i64) -> Planar {
        if self.places_m.len() == 1 {
            return Planar::default();
        }
        let lap = self.at(self.length).then(self.at(0).inverse());
        let lap = if laps < 0 { lap.inverse() } else { lap };
        // A blend with a pose of next to no length could count millions.
        let round = (0..laps.abs().min(16)).fold(self.at(from).inverse(), |way, _| way.then(lap));
        round.then(self.at(to))
    }
}

/// The part of `rotation` that is about the vertical, from -π to π.
fn yaw_of(rotation: DQuat) -> f64 {
    2.0 * libm::atan2(rotation.y * 1f64.copysign(rotation.w), rotation.w.abs())
}

/// A topmost node that moves. All above it is at rest, so its parent's place is known.
#[derive(Clone, Debug)]
struct Carrier {
    node: usize,
    world_from_parent: (DAffine3, DQuat),
    parent_from_world: DAffine3,
}

#[derive(Clone, Debug)]
pub(super) struct RootMotion {
    /// One for each reel.
    pub(super) paths: Arc<[Path]>,
    carriers: Vec<Carrier>,
}

fn leaves_rest(Track { node, property, curve }: &Track, rest: &Pose) -> bool {
    let local = rest.locals()[*node];
    let differs = |key: usize| {
        let value = &curve.value(key);
        match property {
            Property::Translation => !DVec3::from_slice(value).abs_diff_eq(local.translation, 1e-6),
            Property::Scale => !DVec3::from_slice(value).abs_diff_eq(local.scale, 1e-5),
            Property::Rotation => DQuat::from_slice(value).dot(local.rotation).abs() < 1.0 - 1e-6,
            Property::MorphWeights => false,
        }
    };
    (0..curve.times_s().len()).any(differs)
}

impl RootMotion {
    /// None where no clip goes anywhere. `first` is the reel that the run starts with.
    pub(super) fn find(
        reels: &[Reel],
        first: usize,
        rest: &Pose,
        hips: Option<usize>,
    ) -> Option<Self> {
        let skeleton = rest.skeleton();
        let (mut moves, mut shifts) = (vec![false; rest.locals().len()], Vec::new());
        let tracks = reels.iter().flat_map(|reel| &reel.clip.tracks);
        for track in tracks.filter(|track| leaves_rest(track, rest)) {
            moves[track.node] = true;
            shifts.extend((track.property == Property::Translation).then_some(track.node));
        }
        let moving = || (0..moves.len()).filter(|&node| moves[node]);
        let tops = || moving().filter(|&node| !skeleton.lineage(node).skip(1).any(|up| moves[up]));
        // Of anything but a humanoid, only a part that holds most of what moves stands for the whole.
        let holds_most = |&top: &usize| {
            2 * skeleton.subtree(top).iter().filter(|&&node| moves[node]).count() > moving().count()
        };
        let followed = hips.or_else(|| {
            let top = tops().find(holds_most)?;
            let is_trunk = |node: &&usize| shifts.contains(node) && holds_most(node);
            Some(*skeleton.subtree(top).iter().find(is_trunk).unwrap_or(&top))
        })?;

        let (mut paths, carries): (Vec<_>, Vec<_>) =
            reels.iter().map(|reel| Path::of(reel, rest, followed)).unzip();
        let (anchor, mut is_needed) = (paths[first].places_m[0], carries.contains(&true));
        for path in &mut paths {
            let apart = anchor - path.places_m[0];
            match hips.is_some() && apart.length() > SAME_START_M {
                true => is_needed = true,
                false => path.places_m.iter_mut().for_each(|place| *place += apart),
            }
        }
        let carrier = |node| {
            let world_from_parent = rest.world_from_parent(node);
            let parent_from_world = world_from_parent.0.inverse();
            parent_from_world.is_finite().then_some(Carrier {
                node,
                world_from_parent,
                parent_from_world,
            })
        };
        is_needed
            .then(|| Self { paths: paths.into(), carriers: tops().filter_map(carrier).collect() })
    }

    pub(super) fn carry(&self, posture: &mut Posture, by: Planar) {
        let turn = by.turn();
        for Carrier { node, world_from_parent: (matrix, rotation), parent_from_world } in
            &self.carriers
        {
            let local = &mut posture.locals[*node];
            let place = by.offset_m + turn * matrix.transform_point3(local.translation);
            local.translation = parent_from_world.transform_point3(place);
            local.rotation = (rotation.conjugate() * turn * *rotation * local.rotation).normalize();
        }
    }
}
