//! Morph targets for a hand. They state where each vertex ends up, which no bone weights can.

mod region;
mod relax;
mod weights;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use serde::Serialize;
use stillpoint_motion::{
    Body, Finger, Hand, HandShape, Limb, Pose, Side,
    math::{arc, smoothstep, unit_rotation},
};

use self::{
    region::{Region, distance_to},
    weights::Weights,
};
use crate::{Surface, Vertex};

const BUMP_M: f64 = 0.03;
const BUMP_RADIUS_M: f64 = 0.045;

/// One hand of a surface, ready to take shapes.
pub struct ShapedHand<'a> {
    surface: &'a Surface,
    rest: &'a Pose,
    hand: Hand,
    region: Region,
    /// The body's height over 1.8 m.
    scale: f64,
    rest_normals: Vec<DVec3>,
    weights: Weights,
}

/// A morph target.
pub struct Shape {
    /// Every vertex of the surface, posed with the weights alone.
    pub skinned: Vec<DVec3>,
    /// None where the cap was reached with edges still too long.
    pub iterations: Option<usize>,
    /// Each vertex that moves, with the change of its position and of its normal, in its mesh's own space.
    pub deltas: Vec<(Vertex, [Vec3; 2])>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fingertip {
    pub finger: Finger,
    /// As it would be on a body of 1.8 m.
    pub travel_m: f64,
}

impl<'a> ShapedHand<'a> {
    /// `rest` is the pose that `surface` was built in. An error says what the body lacks.
    pub fn new(
        surface: &'a Surface,
        rest: &'a Pose,
        body: &Body,
        side: Side,
        height_m: f64,
    ) -> Result<Self, &'static str> {
        let hand = body.hand(side, rest).ok_or("has no finger joints")?;
        let other = if side == Side::Left { Side::Right } else { Side::Left };
        let strangers = [(Limb::Arm, other), (Limb::Leg, side), (Limb::Leg, other)];
        let strangers = Vec::from_iter(
            strangers.into_iter().filter_map(|(limb, side)| body.roles().get(limb.roles(side)[0])),
        );
        // What hangs rigidly from a hand is a sword or a shield.
        let may_move = |vertex: usize| {
            surface.primitive_of(vertex).0.skin.is_some()
                && strangers
                    .iter()
                    .all(|&limb| !rest.skeleton().is_within(surface.mover_of(vertex), limb))
        };
        let scale = height_m / 1.8;
        let region = Region::round(&hand, surface, scale, may_move);
        if region.moving == 0 {
            return Err("has no skinned vertices near its bones");
        }
        let rest_normals = surface.normals(&surface.rest);
        let [points, normals] = [&surface.rest, &rest_normals]
            .map(|all| Vec::from_iter(region.places.iter().map(|&at| all[at])));
        let weights = weights::solve(&hand, &region, &points, &normals, scale);
        Ok(Self { surface, rest, hand, region, scale, rest_normals, weights })
    }

    /// Each vertex of the region, with its place there.
    fn members(&self) -> impl Iterator<Item = (usize, usize)> {
        let moving = &self.region.places[..self.region.moving];
        let welded = self.surface.welded.iter().enumerate();
        welded.filter_map(|(vertex, first)| Some((vertex, moving.binary_search(first).ok()?)))
    }

    /// Those that a shape may move, duplicates included.
    pub fn vertices(&self) -> impl Iterator<Item = usize> {
        self.members().map(|(vertex, _)| vertex)
    }

    pub fn islands(&self) -> usize {
        self.region.islands().len()
    }

    pub fn solve(&self, shape: &HandShape, most_iterations: usize) -> Shape {
        let bones = [self.hand.moves(shape), vec![DAffine3::IDENTITY]].concat();
        let (mut moves_m, mut turns) = (vec![DVec3::ZERO; self.region.places.len()], Vec::new());
        for (at, moved) in moves_m.iter_mut().enumerate().take(self.region.moving) {
            let (point, weights) = (self.surface.rest[self.region.places[at]], self.weights[at]);
            *moved = weights
                .iter()
                .map(|&(bone, weight)| (bones[bone].transform_point3(point) - point) * weight)
                .sum();
            let turn = |bone: usize| DQuat::from_mat3(&bones[bone].matrix3);
            let near = |&(bone, weight): &(usize, f64)| {
                turn(bone) * weight.copysign(turn(bone).dot(turn(weights[0].0)))
            };
            turns.push(unit_rotation(weights.iter().map(near).sum::<DQuat>().into()));
        }
        let skinned = self.moved(&moves_m);
        let iterations = relax::relax(&self.region, &mut moves_m, most_iterations);
        Shape { skinned, iterations, deltas: self.deltas(&moves_m, &turns) }
    }

    /// A mound on the palm, which needs no solving.
    pub fn bump(&self) -> Shape {
        let knuckles = Vec::from_iter(self.hand.palm_bones().map(|[_, knuckle]| knuckle));
        let middle =
            self.hand.wrist.lerp(knuckles.iter().sum::<DVec3>() / knuckles.len() as f64, 0.7);
        let points = Vec::from_iter(self.region.places.iter().map(|&at| self.surface.rest[at]));
        let before_palm = middle + self.hand.palmward * 0.03 * self.scale;
        let top = nearest(&points[..self.region.moving], |point| point.distance(before_palm));
        let lift = |(at, point): (usize, &DVec3)| {
            let share =
                smoothstep(1.0 - point.distance(points[top]) / (BUMP_RADIUS_M * self.scale));
            let is_palm = (*point - middle).dot(self.hand.palmward) >= 0.0 || at == top;
            self.hand.palmward * BUMP_M * share * f64::from(is_palm && at < self.region.moving)
        };
        let moves_m = Vec::from_iter(points.iter().enumerate().map(lift));
        let deltas = self.deltas(&moves_m, &vec![DQuat::IDENTITY; self.region.moving]);
        Shape { skinned: self.moved(&moves_m), iterations: Some(0), deltas }
    }

    /// Every vertex of the surface. Each duplicate gets the move of its place.
    fn moved(&self, moves_m: &[DVec3]) -> Vec<DVec3> {
        let mut points = self.surface.rest.clone();
        self.members().for_each(|(vertex, at)| points[vertex] += moves_m[at]);
        points
    }

    fn deltas(&self, moves_m: &[DVec3], turns: &[DQuat]) -> Vec<(Vertex, [Vec3; 2])> {
        let normals = self.surface.normals(&self.moved(moves_m));
        let delta = |(vertex, at): (usize, usize)| {
            let (place, world_from_mesh) =
                (self.region.places[at], self.surface.world_from_mesh(vertex, self.rest));
            // The file's own normal turns with the surface, so that its hard edges stay hard.
            let turn = arc(turns[at] * self.rest_normals[place], normals[place]) * turns[at];
            let (_, primitive, index) = self.surface.primitive_of(vertex);
            let normal = primitive.normals.get(index).copied().unwrap_or_default().as_dvec3();
            let turned = world_from_mesh.transpose()
                * (turn * (world_from_mesh.inverse().transpose() * normal));
            let deltas = [
                world_from_mesh.inverse() * moves_m[at],
                turned.normalize_or_zero() * normal.length() - normal,
            ];
            let matters = moves_m[at].length() > 1e-9 || deltas[1].length() > 1e-4;
            (matters && deltas.iter().all(|delta| delta.is_finite()))
                .then(|| (self.surface.vertices[vertex], deltas.map(|delta| delta.as_vec3())))
        };
        self.members().filter_map(delta).collect()
    }

    /// How far the end of each finger has gone, with the surface's vertices at `points`.
    pub fn fingertips(&self, points: &[DVec3]) -> Vec<Fingertip> {
        let places = &self.region.places[..self.region.moving];
        let rest = Vec::from_iter(places.iter().map(|&at| self.surface.rest[at]));
        let of_finger = |bone: &stillpoint_motion::Phalanx| {
            // The vertex that lies farthest along the last bone, and hardly beside it.
            let way = (bone.ends[1] - bone.ends[0]).normalize();
            let ray = [bone.ends[0], bone.ends[1] + way * 0.01 * self.scale];
            let tip = nearest(&rest, |point| 2.0 * distance_to(ray, point) - point.dot(way));
            Fingertip {
                finger: bone.finger,
                travel_m: points[places[tip]].distance(rest[tip]) / self.scale,
            }
        };
        self.hand.tips().map(of_finger).collect()
    }
}

/// The index of the point with the least `cost`.
fn nearest(points: &[DVec3], cost: impl Fn(DVec3) -> f64) -> usize {
    (0..points.len()).min_by(|&a, &b| cost(points[a]).total_cmp(&cost(points[b]))).unwrap_or(0)
}
