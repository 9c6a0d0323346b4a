//! The maths that a corrector needs, with the same bits on every target.
//!
//! Take trigonometry from here and from [`libm`]. That of `f64` and of glam differs between machines.

pub use glam::{self, DQuat, DVec3};
pub use libm;
pub use stillpoint_motion::math::{Angle, Turn, angle_about, arc, horizontal, slerp, smoothstep};
