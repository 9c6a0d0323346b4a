use std::sync::Arc;

use glam::DVec3;

use crate::{Clip, Part, Pose, Roles, Skeleton, Space, UpAxis};

/// All that a motion or character file holds.
#[derive(Clone, Debug)]
pub struct Model {
    pub skeleton: Arc<Skeleton>,
    pub clips: Vec<Arc<Clip>>,
    pub parts: Vec<Part>,
    /// None for a format that says nothing of its space, as BVH does not.
    pub declared: Option<Declared>,
}

/// What a file says of itself, so that it need not be guessed.
#[derive(Clone, Debug)]
pub struct Declared {
    pub metres_per_unit: f64,
    pub up: UpAxis,
    pub roles: Option<Roles>,
    /// Whether it faces -Z, as a VRM 0.x does.
    pub faces_back: bool,
    /// Then its rest pose is made up, and its keys are frames at whatever rate is asked for.
    pub is_bare_positions: bool,
}

impl Declared {
    /// With Y up, and facing +Z.
    pub const METRES: Self = Self {
        metres_per_unit: 1.0,
        up: UpAxis::Y,
        roles: None,
        faces_back: false,
        is_bare_positions: false,
    };
}

impl Model {
    pub fn is_bare_positions(&self) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.is_bare_positions)
    }

    /// The unit, up axis and floor of a file that Stillpoint baked, which need no guessing.
    #[doc(hidden)]
    pub fn stated_space(&self) -> Option<Space> {
        self.skeleton.stated_space
    }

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
