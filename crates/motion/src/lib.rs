//! Motion as plain data: skeletons, poses, clips and meshes, and what makes a skeleton a humanoid.
//!
//! Everything is `f64`. Local transforms stay in the file's own units and axes; a [`Pose`] places
//! them in a world of metres with Y up.

mod capsule;
mod capture;
mod clip;
mod clip_id;
mod curve;
mod humanoid;
mod keys;
mod lineup;
pub mod math;
mod mesh;
mod model;
mod placed;
mod pose;
mod posture;
mod rate;
mod retarget;
mod sampler;
mod skeleton;
mod sorting;
mod space;
mod thinning;
mod transform;
mod tree;
mod wrap;

#[doc(hidden)]
pub use self::{
    humanoid::{Flesh, Helpers, Physique, Region},
    model::ArraySource,
    retarget::Rigged,
    sorting::Sorting,
    space::Guess,
    tree::{Comparison, Parameter},
};
pub use capsule::{Capsule, Gap};
pub use capture::{Axes, Capture};
pub use clip::{Clip, KeyGrid, Property, Track};
pub use clip_id::ClipId;
pub use curve::{Curve, CurveError, Interpolation};
pub use humanoid::{
    Body, Finger, Hand, HandPose, HandShape, HandShapes, Hull, Limb, Palm, Phalanx, Role, Roles,
    Side, Sole,
};
pub use keys::{Easing, Key, KeyEdit, Keys, Nearest, Slope};
pub use lineup::{Figure, Lineup, Mark, Tint};
pub use mesh::{Influence, Material, Morph, Part, Primitive, Skin};
pub use model::{Declared, Model};
pub use pose::Pose;
pub use rate::{Rate, RateError};
pub use retarget::Retarget;
pub use sampler::Sampler;
pub use skeleton::{Node, Skeleton, SkeletonError};
pub use space::{Space, UpAxis};
pub use thinning::Thinning;
pub use transform::Transform;
pub use tree::{Contribution, Progress, Run, RunState, Start, Tree, TreeError, TreeState};
#[doc(hidden)]
pub use wrap::Wrap;
