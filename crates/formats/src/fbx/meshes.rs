use std::{collections::BTreeMap, sync::Arc};

use glam::{DAffine3, Vec3};
use stillpoint_motion::{Influence, Material, Morph, Part, Primitive, Skin};

use super::{affine, channels_of, index_of, problem, vector};
use crate::{Problem, SideFiles, gltf::uri};

const MOST_INFLUENCES: usize = 8;

/// Every mesh gets a skin. Its last joint is the mesh's own node, which carries unweighted vertices.
pub(super) fn parts(
    scene: &ufbx::Scene,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Part>, Problem> {
    let mut images = BTreeMap::new();
    let materials: Vec<Material> = (&scene.materials)
        .into_iter()
        .map(|source| {
            let map = &source.pbr.base_color;
            let fetch = |texture: &ufbx::Texture| {
                let fetched = || {
                    image(texture, side_files)
                        .map_err(|cause| {
                            warnings.push(problem(
                                &source.element.name,
                                format!("{cause}; drawn without this texture"),
                            ))
                        })
                        .ok()
                };
                images.entry(texture.relative_filename.to_string()).or_insert_with(fetched).clone()
            };
            let base_color_image = map.texture.as_deref().and_then(fetch);
            let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
            // A texture takes the place of the colour.
            let [r, g, b] = if base_color_image.is_some() {
                [1.0; 3]
            } else if map.has_value {
                [x, y, z]
            } else {
                [0.7; 3]
            };
            Material {
                base_color_image,
                ..Material::plain(
                    [r, g, b, 1.0].map(|lane| if lane > 0.0 { lane.min(1.0) as f32 } else { 0.0 }),
                )
            }
        })
        .collect();

    let mut parts = Vec::new();
    for node in (&scene.nodes).into_iter().filter(|node| node.visible) {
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
            let material = source
                .map_or(Material::plain([0.7, 0.7, 0.7, 1.0]), |source| materials[source].clone());
            primitive(node, mesh, part, joints.len() - 1, material)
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

/// Embedded, or else beside the file. The folders that its name gives are the artist's own.
fn image(texture: &ufbx::Texture, side_files: &mut SideFiles) -> Result<Arc<[u8]>, String> {
    let texture = texture.file_textures.first().map_or(texture, |file| file);
    if !texture.content.is_empty() {
        return Ok(texture.content.as_ref().into());
    }
    let name = texture.filename.rsplit(['/', '\\']).next().unwrap_or_default();
    uri::fetch(&texture.relative_filename, side_files).or_else(|_| uri::fetch(name, side_files))
}

fn primitive(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    own_joint: usize,
    material: Material,
) -> Primitive {
    // FBX gives normals and texture coordinates to corners. Corners that agree become one vertex.
    let (mut vertices, mut corners, mut indices) = (BTreeMap::new(), Vec::new(), Vec::new());
    let mut triangulated = vec![0; 3 * mesh.max_face_triangles];
    let normal = |corner: usize| vector(mesh.vertex_normal[corner]).as_vec3().normalize_or(Vec3::Y);
    let uv = |corner: usize| {
        mesh.vertex_uv
            .exists
            .then(|| mesh.vertex_uv[corner])
            .map(|uv| [uv.x as f32, 1.0 - uv.y as f32])
    };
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
        ..Primitive::new(positions, indices.as_chunks().0.to_vec(), material)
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
