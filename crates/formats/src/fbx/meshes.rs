use std::{collections::BTreeMap, sync::Arc};

use glam::{DAffine3, Vec3};
use stillpoint_motion::{Influence, Morph, Part, Primitive, Skin};

use super::{
    affine, channels_of, index_of,
    materials::{GREY, Surface},
    problem, vector,
};
use crate::Problem;

const MOST_INFLUENCES: usize = 8;

/// Every mesh gets a skin. Its last joint is the mesh's own node, which carries unweighted vertices.
pub(super) fn parts(
    scene: &ufbx::Scene,
    surfaces: &[Surface],
    is_shown: &[bool],
) -> Result<Vec<Part>, Problem> {
    let bare = Surface::plain(GREY);
    let mut parts = Vec::new();
    for node in (&scene.nodes).into_iter().filter(|node| is_shown[node.element.typed_id as usize]) {
        let Some((index, mesh)) = index_of(node).zip(node.mesh.as_deref()) else { continue };
        let skin = mesh.skin_deformers.first().map(|skin| &**skin);
        let own = (index, affine(&node.geometry_to_node));
        let bone = |cluster: &ufbx::SkinCluster| {
            cluster
                .bone_node
                .as_deref()
                .and_then(index_of)
                .map_or(own, |bone| (bone, affine(&cluster.geometry_to_bone)))
        };
        let joints: Vec<(usize, DAffine3)> =
            skin.iter().flat_map(|skin| &skin.clusters).map(bone).chain([own]).collect();
        let primitive = |part: &ufbx::MeshPart| {
            let source = node
                .materials
                .get(part.index as usize)
                .map(|material| material.element.typed_id as usize);
            let surface = source.map_or(&bare, |source| &surfaces[source]);
            primitive(node, mesh, part, joints.len() - 1, surface)
        };
        let primitives: Arc<[Primitive]> = mesh.material_parts.iter().map(primitive).collect();
        let is_finite = primitives
            .iter()
            .flat_map(|primitive| &primitive.positions)
            .all(|point| point.is_finite());
        if !is_finite
            || !joints.iter().all(|(_, bind)| bind.is_finite())
            || joints.len() > u16::MAX.into()
        {
            return Err(problem(
                &node.element.name,
                "its mesh or its skin holds a value that cannot be used",
            ));
        }
        parts.push(Part { node: index, primitives, skin: Some(Arc::new(Skin { joints })) });
    }
    Ok(parts)
}

fn primitive(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    own_joint: usize,
    surface: &Surface,
) -> Primitive {
    // FBX gives normals and texture coordinates to corners. Corners that agree become one vertex.
    let (mut vertices, mut corners, mut indices) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut triangulated = vec![0; 3 * mesh.max_face_triangles];
    let normal = |corner: usize| vector(mesh.vertex_normal[corner]).as_vec3().normalize_or(Vec3::Y);
    let uv = |corner: usize| surface.uv(mesh, corner);
    for &face in &part.face_indices {
        let count =
            ufbx::triangulate_face(&mut triangulated, mesh, mesh.faces[face as usize]) as usize;
        for corner in triangulated[..3 * count].iter().map(|&corner| corner as usize) {
            let key = (
                mesh.vertex_indices[corner],
                normal(corner).to_array().map(f32::to_bits),
                uv(corner).map(|uv| uv.map(f32::to_bits)),
            );
            indices.push(*vertices.entry(key).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            }));
        }
    }
    let points = || corners.iter().map(|&corner| mesh.vertex_indices[corner] as usize);
    let morph = |channel: &ufbx::BlendChannel| {
        let offset = |point| {
            channel
                .target_shape
                .as_deref()
                .map(|shape| vector(ufbx::get_blend_shape_vertex_offset(shape, point)))
        };
        let finite = |point| Some(offset(point)?.as_vec3()).filter(|offset| offset.is_finite());
        Morph {
            name: Some(channel.element.name.rsplit('.').next().unwrap_or_default().into()),
            positions: points().map(|point| finite(point).unwrap_or_default()).collect(),
            normals: Vec::new(),
        }
    };
    let positions =
        corners.iter().map(|&corner| vector(mesh.vertex_position[corner]).as_vec3()).collect();
    Primitive {
        normals: corners.iter().map(|&corner| normal(corner)).collect(),
        uvs: corners.iter().filter_map(|&corner| uv(corner)).collect(),
        influences: points()
            .flat_map(|point| {
                influences(mesh.skin_deformers.first().map(|skin| &**skin), point, own_joint)
            })
            .collect(),
        morphs: channels_of(node).into_iter().map(morph).collect(),
        ..Primitive::new(positions, indices.as_chunks().0.to_vec(), surface.material.clone())
    }
}

/// ufbx lists a vertex's weights with the heaviest first.
fn influences(skin: Option<&ufbx::SkinDeformer>, point: usize, own_joint: usize) -> Vec<Influence> {
    let weights = skin.and_then(|skin| {
        let vertex = skin.vertices.get(point)?;
        skin.weights
            .get(vertex.weight_begin as usize..)?
            .get(..(vertex.num_weights as usize).min(MOST_INFLUENCES))
    });
    let total: f64 = weights.unwrap_or_default().iter().map(|weight| weight.weight).sum();
    let share = |weight: &ufbx::SkinWeight| Influence {
        joint: weight.cluster_index as u16,
        weight: (weight.weight / total) as f32,
    };
    let mut influences: Vec<_> = match weights.filter(|_| total.is_normal()) {
        Some(weights) => weights.iter().map(share).collect(),
        None => vec![Influence { joint: own_joint as u16, weight: 1.0 }],
    };
    influences.resize(
        skin.map_or(1, |skin| skin.max_weights_per_vertex.clamp(1, MOST_INFLUENCES)),
        Influence::default(),
    );
    influences
}
