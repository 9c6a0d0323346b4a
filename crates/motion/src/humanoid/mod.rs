//! What makes a skeleton a humanoid: which joint is which, and how each is turned in a T-pose.

mod anatomy;
mod body;
mod detect;
mod flesh;
mod hand;
mod hand_shape;
mod helpers;
mod hull;
mod limbs_by_name;
mod limbs_by_shape;
pub(crate) mod loose;
pub(crate) mod names;
mod palm;
mod person;
mod physique;
pub(crate) mod reference;
mod role;
mod roles;
pub(crate) mod stance;
mod trunk;

pub use body::{Body, Sole};
pub use flesh::{Flesh, Region};
pub use hand::{Hand, Phalanx};
pub use hand_shape::{HandPose, HandShape, HandShapes};
pub use helpers::Helpers;
pub use hull::Hull;
pub use palm::Palm;
pub use physique::Physique;
pub use role::{Finger, Limb, Role, Side};
pub use roles::Roles;
