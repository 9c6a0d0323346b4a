use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use stillpoint_motion::{Influence, Morph, Part, Primitive, Skeleton, Skin};

use super::{
    accessors::Accessors,
    document::{self, Attributes, Document},
    follow,
    materials::Surface,
    nodes::affine,
    problem,
};
use crate::Problem;

/// The visible meshes of the default scene, each with its node and skin.
pub(super) fn parts(
    document: &Document,
    accessors: &Accessors,
    surfaces: &[Surface],
    skeleton: &Skeleton,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Part>, Problem> {
    let mut meshes: Vec<Arc<[Primitive]>> = Vec::new();
    for (mesh_index, mesh) in document.meshes.iter().enumerate() {
        let primitives = mesh.primitives.iter().enumerate().map(|(index, primitive)| {
            let path = format!("meshes[{mesh_index}].primitives[{index}]");
            PrimitiveReader { accessors, primitive, path, vertices: None }
                .read(surfaces, &mesh.extras["targetNames"])
        });
        meshes.push(primitives.collect::<Result<_, _>>()?);
    }
    let skins =
        (0..document.skins.len()).map(|index| skin(document, accessors, index).map(Arc::new));
    let skins: Vec<_> = skins.collect::<Result<_, _>>()?;

    let roots = document.scenes.get(document.scene).map(|scene| &scene.nodes);
    let in_scene =
        |node| roots.is_none_or(|roots| skeleton.lineage(node).any(|n| roots.contains(&n)));
    let is_hidden = |node| skeleton.lineage(node).any(|n| document.nodes[n].is_hidden());
    let mut parts = Vec::new();
    for (node, source) in document.nodes.iter().enumerate() {
        let Some(mesh) = source.mesh.0.filter(|_| in_scene(node) && !is_hidden(node)) else {
            continue;
        };
        let path = format!("nodes[{node}]");
        let primitives = follow(&meshes, "meshes", mesh, &path)?.clone();
        let mut skin =
            source.skin.0.map(|skin| follow(&skins, "skins", skin, &path).cloned()).transpose()?;
        let unweighted =
            |primitive: &Primitive| primitive.influences.len() < primitive.positions.len();
        if skin.take_if(|_| primitives.iter().any(unweighted)).is_some() {
            warnings.push(problem(&path, "it has a skin, but its mesh lacks weights; drawn rigid"));
        }
        let highest =
            primitives.iter().flat_map(|p| &p.influences).map(|i| usize::from(i.joint)).max();
        if let Some((skin, joint)) = skin.as_ref().zip(highest) {
            follow(&skin.joints, "the skin's joints", joint, format!("meshes[{mesh}]"))?;
        }
        parts.push(Part { node, primitives, skin });
    }
    Ok(parts)
}

fn skin(document: &Document, accessors: &Accessors, index: usize) -> Result<Skin, Problem> {
    let (skin, path) = (&document.skins[index], format!("skins[{index}]"));
    let inverse_binds: Vec<DAffine3> = match skin.inverse_bind_matrices {
        Some(accessor) => accessors.rows(accessor, &path)?.iter().map(affine).collect(),
        None => vec![DAffine3::IDENTITY; skin.joints.len()],
    };
    if inverse_binds.len() < skin.joints.len() {
        let (joints, binds) = (skin.joints.len(), inverse_binds.len());
        return Err(problem(
            path,
            format!("it has {joints} joints, but {binds} inverse bind matrices"),
        ));
    }
    for &joint in &skin.joints {
        follow(&document.nodes, "nodes", joint, &path)?;
    }
    Ok(Skin { joints: skin.joints.iter().copied().zip(inverse_binds).collect() })
}

struct PrimitiveReader<'a> {
    accessors: &'a Accessors<'a>,
    primitive: &'a document::Primitive,
    path: String,
    /// Known once the positions are read; every other attribute must match it.
    vertices: Option<usize>,
}

impl PrimitiveReader<'_> {
    fn read(
        mut self,
        surfaces: &[Surface],
        target_names: &serde_json::Value,
    ) -> Result<Primitive, Problem> {
        let attributes = &self.primitive.attributes;
        let surface = match self.primitive.material.0 {
            Some(index) => follow(surfaces, "materials", index, &self.path)?.clone(),
            None => Surface::default(),
        };
        let positions = self.vectors(attributes, "POSITION")?;
        if positions.is_empty() {
            return Ok(Primitive::new(positions, Vec::new(), surface.material));
        }
        self.vertices = Some(positions.len());
        let uvs = self.attribute::<2>(attributes, &format!("TEXCOORD_{}", surface.uv_set))?;
        let to_image =
            |uv| surface.image_from_uv.transform_point2(DVec2::from(uv).as_vec2()).into();
        let morph = |(index, target): (usize, &Attributes)| {
            let lists = [target_names, &self.primitive.extras["targetNames"]];
            let listed = lists.into_iter().find_map(|names| names[index].as_str());
            Ok(Morph {
                name: listed.or(target.name.as_deref()).map(Into::into),
                positions: self.vectors(target, "POSITION")?,
                normals: self.vectors(target, "NORMAL")?,
            })
        };
        Ok(Primitive {
            normals: self.vectors(attributes, "NORMAL")?,
            uvs: uvs.into_iter().map(to_image).collect(),
            colors: self.colors()?,
            influences: self.influences(positions.len())?,
            morphs: self
                .primitive
                .targets
                .iter()
                .enumerate()
                .map(morph)
                .collect::<Result<_, Problem>>()?,
            triangles: self.triangles(positions.len())?,
            positions,
            material: surface.material,
        })
    }

    /// Empty where the attribute is not given.
    fn attribute<const WIDTH: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Vec<[f64; WIDTH]>, Problem> {
        let Some(&accessor) = attributes.indices.get(name) else { return Ok(Vec::new()) };
        let rows = self.accessors.rows(accessor, &format!("{}.{name}", self.path))?;
        match self.vertices.filter(|&vertices| vertices != rows.len()) {
            Some(vertices) => Err(problem(
                &self.path,
                format!("{name} has {} elements for {vertices} vertices", rows.len()),
            )),
            None => Ok(rows),
        }
    }

    fn vectors(&self, attributes: &Attributes, name: &str) -> Result<Vec<Vec3>, Problem> {
        Ok(self
            .attribute(attributes, name)?
            .into_iter()
            .map(|v| DVec3::from(v).as_vec3())
            .collect())
    }

    fn colors(&self) -> Result<Vec<[f32; 4]>, Problem> {
        let attributes = &self.primitive.attributes;
        let colors = self.attribute::<4>(attributes, "COLOR_0").or_else(|_| {
            let opaque = |[red, green, blue]: [f64; 3]| [red, green, blue, 1.0];
            self.attribute(attributes, "COLOR_0").map(|rgb| rgb.into_iter().map(opaque).collect())
        })?;
        Ok(colors.into_iter().map(|color| color.map(|channel| channel as f32)).collect())
    }

    fn influences(&self, vertices: usize) -> Result<Vec<Influence>, Problem> {
        let mut sets = Vec::new();
        loop {
            let of_set = |name| {
                self.attribute::<4>(&self.primitive.attributes, &format!("{name}_{}", sets.len()))
            };
            let (joints, weights) = (of_set("JOINTS")?, of_set("WEIGHTS")?);
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut influences = Vec::with_capacity(4 * sets.len() * vertices);
        for vertex in 0..vertices {
            let start = influences.len();
            let given = sets
                .iter()
                .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            let total: f64 = given.clone().map(|(_, weight)| weight.max(0.0)).sum();
            influences.extend(given.map(|(joint, weight)| match weight > 0.0 {
                true => Influence { joint: joint as u16, weight: (weight / total) as f32 },
                // Exporters leave any index at all in a slot that has no weight.
                false => Influence::default(),
            }));
            influences[start..].sort_by(|a, b| b.weight.total_cmp(&a.weight));
            if let Some(first) = influences.get_mut(start).filter(|_| total == 0.0) {
                first.weight = 1.0;
            }
        }
        Ok(influences)
    }

    fn triangles(&self, vertices: usize) -> Result<Vec<[u32; 3]>, Problem> {
        let indices: Vec<u32> = match self.primitive.indices.0 {
            Some(accessor) => {
                self.accessors.rows(accessor, &self.path)?.iter().map(|&[i]| i as u32).collect()
            }
            None => (0..vertices as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices) {
            return Err(problem(
                &self.path,
                format!("it uses vertex {index}, but has only {vertices}"),
            ));
        }
        let runs = indices.windows(3);
        Ok(match self.primitive.mode {
            None | Some(4) => indices.as_chunks().0.to_vec(),
            Some(5) => {
                runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
            }
            Some(6) => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
            // Points and lines have no surface to draw.
            Some(_) => Vec::new(),
        })
    }
}
