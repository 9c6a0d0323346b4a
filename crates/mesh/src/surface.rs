use glam::{DMat3, DVec3};
use serde::Serialize;
use stillpoint_motion::{Part, Pose, Primitive};

use crate::{WELD_M, weld::first_twins};

/// Where a vertex is in its file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Vertex {
    /// Among the model's parts.
    #[serde(skip)]
    pub part: usize,
    /// The one that has the mesh.
    pub node: usize,
    pub primitive: usize,
    pub index: usize,
}

/// All of a character's triangles as one graph. Its vertices are numbered straight through the parts.
pub struct Surface {
    pub(crate) parts: Vec<Part>,
    pub(crate) vertices: Vec<Vertex>,
    /// In the world.
    pub(crate) rest: Vec<DVec3>,
    /// For each vertex, the first of those at its place. That one stands for them all.
    pub(crate) welded: Vec<usize>,
    /// Each edge between two places once, as one triangle has it.
    pub(crate) edges: Vec<[usize; 2]>,
    pub(crate) triangles: Vec<[usize; 3]>,
}

impl Surface {
    /// Lengths are measured against `rest`.
    pub fn new(parts: &[Part], rest: &Pose) -> Self {
        Self::build(parts, rest, |points| first_twins(points, WELD_M))
    }

    /// With every vertex on its own, as a tool that does not weld would see it.
    pub fn unwelded(parts: &[Part], rest: &Pose) -> Self {
        Self::build(parts, rest, |points| (0..points.len()).collect())
    }

    fn build(parts: &[Part], rest: &Pose, weld: impl Fn(&[DVec3]) -> Vec<usize>) -> Self {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (part, Part { node, primitives, .. }) in parts.iter().enumerate() {
            for (primitive, own) in primitives.iter().enumerate() {
                let first = vertices.len();
                triangles.extend(
                    own.triangles.iter().map(|corners| corners.map(|at| first + at as usize)),
                );
                vertices.extend((0..own.positions.len()).map(|index| Vertex {
                    part,
                    node: *node,
                    primitive,
                    index,
                }));
            }
        }
        let rest = posed(parts, rest);
        let welded = weld(&rest);
        let places = |edge: &[usize; 2]| {
            (welded[edge[0]].min(welded[edge[1]]), welded[edge[0]].max(welded[edge[1]]))
        };
        let mut edges =
            Vec::from_iter(triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]));
        edges.retain(|&[a, b]| welded[a] != welded[b] && rest[a].distance(rest[b]) > WELD_M);
        edges.sort_by_key(places);
        edges.dedup_by_key(|edge| places(edge));
        Self { parts: parts.to_vec(), vertices, rest, welded, edges, triangles }
    }

    pub fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Every vertex in the world: morphed, and then skinned.
    pub fn posed(&self, pose: &Pose) -> Vec<DVec3> {
        posed(&self.parts, pose)
    }

    pub(crate) fn primitive_of(&self, vertex: usize) -> (&Part, &Primitive, usize) {
        let Vertex { part, primitive, index, .. } = self.vertices[vertex];
        (&self.parts[part], &self.parts[part].primitives[primitive], index)
    }

    /// The node that moves a vertex most.
    pub fn mover_of(&self, vertex: usize) -> usize {
        let (part, primitive, index) = self.primitive_of(vertex);
        let heaviest = || usize::from(primitive.influences_of(index)[0].joint);
        part.skin.as_ref().map_or(part.node, |skin| skin.joints[heaviest()].0)
    }

    /// What turns an offset in a skinned vertex's mesh into one in the world.
    pub(crate) fn world_from_mesh(&self, vertex: usize, pose: &Pose) -> DMat3 {
        let (part, primitive, index) = self.primitive_of(vertex);
        let Some(skin) = &part.skin else { return pose.world_from_node(part.node).matrix3 };
        primitive.influences_of(index).iter().fold(DMat3::ZERO, |sum, by| {
            let (node, inverse_bind) = skin.joints[usize::from(by.joint)];
            sum + pose.world_from_node(node).matrix3 * inverse_bind.matrix3 * f64::from(by.weight)
        })
    }

    /// For each place, the mean normal of its triangles with the vertices at `points`.
    pub(crate) fn normals(&self, points: &[DVec3]) -> Vec<DVec3> {
        let mut normals = vec![DVec3::ZERO; points.len()];
        for &[a, b, c] in &self.triangles {
            let normal = (points[b] - points[a]).cross(points[c] - points[a]);
            [a, b, c].into_iter().for_each(|corner| normals[self.welded[corner]] += normal);
        }
        normals.into_iter().map(DVec3::normalize_or_zero).collect()
    }
}

fn posed(parts: &[Part], pose: &Pose) -> Vec<DVec3> {
    let of_part = |part: &Part| {
        Vec::from_iter(
            (0..part.primitives.len()).flat_map(|index| part.posed_vertices(index, pose)),
        )
    };
    parts.iter().flat_map(of_part).collect()
}
