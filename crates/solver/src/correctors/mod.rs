mod plant;
mod root;

pub use plant::{Plant, PlantSettings};
pub use root::{Root, RootSettings};
