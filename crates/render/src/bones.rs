//! Rods and balls, of which the stick figure and the props are made.

use std::f32::consts::{PI, TAU};

use glam::{DAffine3, DVec3, Vec3};
use stillpoint_motion::{Capsule, Material, Primitive, math::arc};

use stillpoint_motion::Figure;

const SIDES: u32 = 12;

/// Of radius 1, from the origin to +Y.
pub(crate) fn rod() -> Primitive {
    lathe(1, |height| (1.0, height, 0.0))
}

pub(crate) fn ball() -> Primitive {
    lathe(6, |share| (libm::sinf(PI * share), -libm::cosf(PI * share), -libm::cosf(PI * share)))
}

/// Turns a profile about Y. The profile gives a radius, a height and the normal's Y.
fn lathe(rings: u32, profile: impl Fn(f32) -> (f32, f32, f32)) -> Primitive {
    let mut mesh = Primitive::new(Vec::new(), Vec::new(), Material::plain([1.0; 4]));
    for (ring, side) in (0..=rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let (radius, height, rise) = profile(ring as f32 / rings as f32);
        let (z, x) = libm::sincosf(TAU * side as f32 / SIDES as f32);
        mesh.positions.push(Vec3::new(x * radius, height, z * radius));
        mesh.normals.push(Vec3::new(x * radius, rise, z * radius));
        let [this, next] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
        if ring < rings {
            mesh.triangles.extend([[this, this + SIDES, next], [next, this + SIDES, next + SIDES]]);
        }
    }
    mesh
}

/// Where each rod goes, and each ball. Short bones are thinner, so that fingers stay apart.
pub(crate) fn place(figure: &Figure, nodes: &[usize], size_m: f64) -> [Vec<DAffine3>; 2] {
    let (mut rods, mut balls) = (Vec::new(), Vec::new());
    for &node in nodes {
        let end = figure.position(node);
        let parent = figure
            .pose
            .skeleton()
            .parent(node)
            .filter(|parent| nodes.binary_search(parent).is_ok());
        let start = parent.map_or(end, |parent| figure.position(parent));
        let length = start.distance(end);
        let radius = (0.1 * length).clamp(0.002 * size_m, 0.0075 * size_m);
        rods.extend(rod_along(&Capsule { ends: [start, end], radius_m: radius }));
        balls.push(ball_at(end, if parent.is_some() { 1.6 * radius } else { 0.014 * size_m }));
    }
    [rods, balls]
}

/// Where the rod of each capsule goes, and the balls at its ends.
pub(crate) fn place_capsules(capsules: &[Capsule]) -> [Vec<DAffine3>; 2] {
    let balls =
        capsules.iter().flat_map(|capsule| capsule.ends.map(|end| ball_at(end, capsule.radius_m)));
    [capsules.iter().filter_map(rod_along).collect(), balls.collect()]
}

fn rod_along(&Capsule { ends: [start, end], radius_m }: &Capsule) -> Option<DAffine3> {
    let scale = DVec3::new(radius_m, start.distance(end), radius_m);
    (start != end).then(|| {
        DAffine3::from_scale_rotation_translation(scale, arc(DVec3::Y, end - start), start)
    })
}

fn ball_at(centre: DVec3, radius_m: f64) -> DAffine3 {
    DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(radius_m))
}
