//! The skin of a character: how far its edges stretch, and hand shapes that cannot tear it.
//!
//! All of it works in skinning space, where a vertex lies once its joints' world matrices and
//! inverse binds have placed it. No vertex is ever merged or reordered; only the graph is welded.

mod hands;
mod stretch;
mod surface;
mod weld;

pub use hands::{Fingertip, Shape, ShapedHand};
pub use stretch::{Figures, Stretch, StretchReport};
pub use surface::{Surface, Vertex};

/// Vertices that are no farther apart than this are one point of the surface.
pub const WELD_M: f64 = 1e-5;
