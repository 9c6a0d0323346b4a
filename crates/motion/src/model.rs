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

/// What is known of a file of arrays, which has no skeleton of its own.
#[derive(Clone, Debug)]
pub struct ArraySource {
    /// Such as "positions of SMPL's 22 joints".
    pub words: String,
    /// Whether it states its rate.
    pub has_rate: bool,
    /// Whether it is of SMPL's parameters, whose joints depend on a body model.
    pub is_smpl: bool,
    /// Whether the custom of its project puts the floor at zero.
    pub stands_on_zero: bool,
    /// For each clip that has such labels: whether its left and its right foot are down, on each frame.
    pub foot_contacts: Vec<Option<Vec<[bool; 2]>>>,
}

impl Model {
    pub fn is_bare_positions(&self) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.is_bare_positions)
    }

    #[doc(hidden)]
    pub fn array_source(&self) -> Option<&ArraySource> {
        self.skeleton.array_source.as_ref()
    }

    /// Whether its rest pose is made up, and its unit and up axis are only customs.
    #[doc(hidden)]
    pub fn is_of_arrays(&self) -> bool {
        self.is_bare_positions() || self.array_source().is_some()
    }

    /// Whether its keys are frames at whatever rate is asked for.
    #[doc(hidden)]
    pub fn lacks_rate(&self) -> bool {
        self.array_source().map_or(self.is_bare_positions(), |own| !own.has_rate)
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
