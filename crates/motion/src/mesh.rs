use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use crate::Pose;

/// How much one joint of a [`Skin`] moves a vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    pub joint: u16,
    pub weight: f32,
}

/// Offsets for each vertex. A list that the file does not give is empty.
#[derive(Debug, Default)]
pub struct Morph {
    pub name: Option<String>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

#[derive(Clone, Debug)]
pub struct Material {
    /// Linear RGBA.
    pub base_color: [f32; 4],
    /// Still encoded, since only a renderer needs the pixels.
    pub base_color_image: Option<Arc<[u8]>>,
    /// Where alpha is below this, nothing is drawn.
    pub alpha_cutoff: f32,
}

impl Material {
    pub fn plain(base_color: [f32; 4]) -> Self {
        Self { base_color, base_color_image: None, alpha_cutoff: 0.0 }
    }
}

/// Triangles of one material, in the file's vertex order. An attribute that is not given is empty.
#[derive(Debug)]
pub struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<[f32; 2]>,
    /// Linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// An equal number for each vertex, heaviest first, summing to 1.
    pub influences: Vec<Influence>,
    pub morphs: Vec<Morph>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Material,
}

impl Primitive {
    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>, material: Material) -> Self {
        Self {
            positions,
            normals: Vec::new(),
            uvs: Vec::new(),
            colors: Vec::new(),
            influences: Vec::new(),
            morphs: Vec::new(),
            triangles,
            material,
        }
    }

    pub fn influences_of(&self, vertex: usize) -> &[Influence] {
        let count = self.influences.len() / self.positions.len();
        &self.influences[vertex * count..][..count]
    }

    /// A vertex's position and normal under morph `weights`. The normal is zero if there are none.
    pub fn morphed(&self, vertex: usize, weights: &[f64]) -> (Vec3, Vec3) {
        let of = |list: &[Vec3]| list.get(vertex).copied().unwrap_or_default();
        let (mut position, mut normal) = (self.positions[vertex], of(&self.normals));
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|(_, w)| **w != 0.0) {
            position += of(&morph.positions) * weight as f32;
            normal += of(&morph.normals) * weight as f32;
        }
        (position, normal)
    }
}

/// For each joint, its node and the inverse of its bind matrix.
#[derive(Debug)]
pub struct Skin {
    pub joints: Vec<(usize, DAffine3)>,
}

/// A mesh on a node. With a skin, every primitive has influences and the node's place is ignored.
#[derive(Clone, Debug)]
pub struct Part {
    pub node: usize,
    pub primitives: Arc<[Primitive]>,
    pub skin: Option<Arc<Skin>>,
}

impl Part {
    /// The index of the morph target of that name.
    pub fn morph_named(&self, name: &str) -> Option<usize> {
        let has_name = |morph: &Morph| morph.name.as_deref() == Some(name);
        self.primitives.iter().find_map(|primitive| primitive.morphs.iter().position(has_name))
    }

    /// The world matrix of each joint of the skin, or of the node alone where there is none.
    pub fn palette(&self, pose: &Pose) -> Vec<DAffine3> {
        let bind =
            |&(node, inverse_bind): &(usize, DAffine3)| pose.world_from_node(node) * inverse_bind;
        match &self.skin {
            Some(skin) => skin.joints.iter().map(bind).collect(),
            None => vec![pose.world_from_node(self.node)],
        }
    }

    /// The world position of each vertex of one primitive: morphed, then skinned.
    pub fn posed_vertices(&self, primitive: usize, pose: &Pose) -> Vec<DVec3> {
        let (primitive, palette) = (&self.primitives[primitive], self.palette(pose));
        let posed = |vertex: usize| {
            let point = primitive.morphed(vertex, pose.morph_weights(self.node)).0.as_dvec3();
            if self.skin.is_none() {
                return palette[0].transform_point3(point);
            }
            // Summing in f64 keeps f32 weights from scaling a far-off position.
            let (mut sum, mut total) = (DVec3::ZERO, 0.0);
            for &Influence { joint, weight } in primitive.influences_of(vertex) {
                sum += palette[usize::from(joint)].transform_point3(point) * f64::from(weight);
                total += f64::from(weight);
            }
            sum / total
        };
        (0..primitive.positions.len()).map(posed).collect()
    }
}
