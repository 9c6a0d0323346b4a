//! Draws the poses that it is handed. It never changes them, and keeps no time.
//!
//! Positions become `f32` only after the camera's target is taken from them, so that a take far
//! from the origin draws as steadily as one on it.

mod bones;
mod camera;
mod cast;
#[cfg(not(target_family = "wasm"))]
mod cell;
#[cfg(not(target_family = "wasm"))]
mod contact_sheet;
mod display;
mod images;
mod meshes;
mod palette;
mod pipelines;
mod renderer;
mod shader;
#[cfg(not(target_family = "wasm"))]
mod studio;
mod uniforms;

pub use camera::Orbit;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cell::{Cell, Colour};
pub use display::{Display, DisplayError};
#[cfg(not(target_family = "wasm"))]
pub use {
    contact_sheet::ContactSheet,
    studio::{Studio, StudioError},
};
