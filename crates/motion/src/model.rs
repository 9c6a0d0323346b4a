use std::sync::Arc;

use glam::DVec3;

use crate::{Clip, Part, Pose, Skeleton};

/// All that a motion or character file holds.
#[derive(Clone, Debug)]
pub struct Model {
    pub skeleton: Arc<Skeleton>,
    pub clips: Vec<Arc<Clip>>,
    pub parts: Vec<Part>,
    /// Whether the format promises metres and Y up, as glTF does and BVH does not.
    pub declares_space: bool,
}

impl Model {
    /// Whether there is anything to draw.
    pub fn has_mesh(&self) -> bool {
        self.parts.iter().flat_map(|part| &*part.primitives).any(|p| !p.triangles.is_empty())
    }

    /// The lowest and highest corners of a box round the mesh, or round the nodes without one.
    pub fn bounds(&self, pose: &Pose) -> (DVec3, DVec3) {
        let vertices = |part: &Part| -> Vec<DVec3> {
            (0..part.primitives.len()).flat_map(|index| part.posed_vertices(index, pose)).collect()
        };
        let points: Vec<DVec3> = match self.has_mesh() {
            true => self.parts.iter().flat_map(vertices).collect(),
            false => pose.positions().collect(),
        };
        let first = points.first().copied().unwrap_or_default();
        points.iter().fold((first, first), |(low, high), &p| (low.min(p), high.max(p)))
    }
}
