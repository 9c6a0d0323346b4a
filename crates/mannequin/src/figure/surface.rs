use fast_surface_nets::{
    SurfaceNetsBuffer,
    ndshape::{RuntimeShape, Shape},
    surface_nets,
};
use glam::{DVec3, UVec3, Vec3};
use stillpoint_motion::{Influence, Limb, Material, Primitive, Role, Side, math::smoothstep};

use super::{
    armature::{Armature, Weights},
    clay::Clay,
};

/// Keeps a skeleton of odd proportions from costing unbounded memory.
const MOST_CELLS_ACROSS: f64 = 160.0;
const HIP_BLEND: f64 = 1.8;

/// The skinned surface of `clay`, with vertices about `cell_m` apart.
pub(super) fn mesh(clay: &Clay, armature: &Armature, cell_m: f64, color: [f32; 4]) -> Primitive {
    let (low, high) = clay.bounds();
    let cell_m = cell_m.max((high - low).max_element() / MOST_CELLS_ACROSS);
    let (origin, counts) = (low - cell_m, ((high - low) / cell_m).as_uvec3() + 4);
    let shape = RuntimeShape::<u32, 3>::new(counts.into());

    let mut distances: Vec<f32> = Vec::with_capacity(shape.usize());
    while distances.len() < shape.usize() {
        let cell = UVec3::from(shape.delinearize(distances.len() as u32));
        let in_cells = clay.distance(origin + cell.as_dvec3() * cell_m) / cell_m;
        // Far from the surface only the sign matters, and it holds for some way along the row.
        let run = ((in_cells.abs() - 3.0) as u32).clamp(1, counts.x - cell.x);
        distances.extend(std::iter::repeat_n(in_cells as f32, run as usize));
    }
    let mut net = SurfaceNetsBuffer::default();
    surface_nets(&distances, &shape, [0; 3], (counts - 1).into(), &mut net);

    let mut primitive =
        Primitive::new(Vec::new(), net.indices.as_chunks().0.to_vec(), Material::plain(color));
    for in_cells in net.positions {
        let rough = origin + Vec3::from(in_cells).as_dvec3() * cell_m;
        let (distance, nudge) = (clay.distance(rough), 0.4 * cell_m);
        let slope = DVec3::AXES
            .map(|axis| clay.distance(rough + axis * nudge) - clay.distance(rough - axis * nudge));
        let normal = DVec3::from(slope).normalize_or(DVec3::Y);
        let point = rough - normal * distance;
        primitive.positions.push(point.as_vec3());
        primitive.normals.push(normal.as_vec3());
        primitive.influences.extend(influences(clay, armature, point));
    }
    primitive
}

/// Each lump pulls a vertex toward its joint, the less the deeper it lies under the surface there.
fn influences(clay: &Clay, armature: &Armature, point: DVec3) -> [Influence; 4] {
    let mut distances: Weights = [f64::MAX; _];
    for lump in &clay.lumps {
        distances[lump.owner as usize] = distances[lump.owner as usize].min(lump.distance(point));
    }
    let nearest = distances.into_iter().fold(f64::MAX, f64::min);
    let mut weights: Weights = [0.0; _];
    let [hip, knee, _] = armature.limb(Limb::Leg, Side::Left);
    let is_trunk = clay.lumps.iter().any(|lump| lump.owner == Role::Hips);
    // A hip turns the farthest of all joints, so the skin round it needs the widest blend.
    let at_hip =
        smoothstep(3.0 - 4.0 * point.with_x(point.x.abs()).distance(hip) / hip.distance(knee));
    let blend_m =
        clay.weight_blend_m * if is_trunk { 1.0 + at_hip * (HIP_BLEND - 1.0) } else { 1.0 };
    for (role, distance) in Role::ALL.into_iter().zip(distances) {
        let closeness = 1.0 - (distance - nearest) / blend_m;
        if closeness > 0.0 {
            armature.add_weight(role, point, closeness * closeness * closeness, &mut weights);
        }
    }
    let mut ranked: Vec<(u16, f64)> = (0..).zip(weights).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let total: f64 = ranked[..4].iter().map(|(_, weight)| weight).sum();
    [0, 1, 2, 3]
        .map(|rank| Influence { joint: ranked[rank].0, weight: (ranked[rank].1 / total) as f32 })
}
