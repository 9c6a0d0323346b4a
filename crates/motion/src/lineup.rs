use glam::{DAffine3, DVec3};

use crate::{Capsule, Pose};

/// A pose, and where it is shown.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub pose: &'a Pose,
    pub shown_from_world: DAffine3,
}

impl Figure<'_> {
    pub fn position(&self, node: usize) -> DVec3 {
        self.shown_from_world.transform_point3(self.pose.position(node))
    }
}

/// Linear red, green and blue, then opacity, which is drawn in quarters.
pub type Tint = [u8; 4];

/// An overlay's line, dot or capsule. It shows through whatever is in front of it.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub shape: Capsule,
    pub tint: Tint,
}

/// The figures and props of one picture.
pub struct Lineup<'a> {
    /// The character in its own colours.
    pub solved: Figure<'a>,
    /// The character, dimmed and cool.
    pub ghost: Option<Figure<'a>>,
    /// An orange stick figure of the nodes listed.
    pub source: Option<(Figure<'a>, &'a [usize])>,
    /// The other actors, in the order of the renderer's cast.
    pub others: Vec<Figure<'a>>,
    /// See-through copies of the character, which show only where they leave the solved figure.
    pub veils: Vec<(Figure<'a>, Tint)>,
    /// Tints the solved figure by how far its skin is from this pose's.
    pub heat_against: Option<&'a Pose>,
    /// Tints it instead by how far its edges are stretched: for each part, primitive and vertex.
    pub stretch: Option<&'a [Vec<Vec<f32>>]>,
    pub marks: Vec<Mark>,
    /// Centres and radii of balls that darken the floor close under them.
    pub occluders: Vec<(DVec3, f64)>,
    /// Where they are shown.
    pub props: Vec<Capsule>,
    /// Shadows are cast within a few `size_m` of here.
    pub centre_m: DVec3,
    /// The character's height or length.
    pub size_m: f64,
}
