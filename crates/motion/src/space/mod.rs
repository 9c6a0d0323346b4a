//! How a file's own coordinates map to metres with Y up and the floor at 0, and guesses at that.

mod floor;
mod unit;
mod up;

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::floor::floor_under;
use crate::{Body, Clip, Model, Roles, Transform, math::Turn};

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum UpAxis {
    X,
    Y,
    Z,
    #[serde(rename = "-x")]
    NegativeX,
    #[serde(rename = "-y")]
    NegativeY,
    #[serde(rename = "-z")]
    NegativeZ,
}

impl UpAxis {
    const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Z, Self::NegativeX, Self::NegativeY, Self::NegativeZ];

    fn to_y(self) -> DQuat {
        match self {
            Self::X => DQuat::about_z(FRAC_PI_2),
            Self::Y => DQuat::IDENTITY,
            Self::Z => DQuat::about_x(-FRAC_PI_2),
            Self::NegativeX => DQuat::about_z(-FRAC_PI_2),
            Self::NegativeY => DQuat::about_x(PI),
            Self::NegativeZ => DQuat::about_x(FRAC_PI_2),
        }
    }

    /// In the file's own axes.
    fn direction(self) -> DVec3 {
        (self.to_y().conjugate() * DVec3::Y).round()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub metres_per_unit: f64,
    pub up: UpAxis,
    /// The floor's height in the file, after conversion to metres.
    pub floor_m: f64,
}

impl Space {
    /// Already in metres with Y up and the floor at 0.
    pub const WORLD: Self = Self { metres_per_unit: 1.0, up: UpAxis::Y, floor_m: 0.0 };

    pub fn world_from_model(self) -> Transform {
        Transform {
            translation: DVec3::new(0.0, 0.0 - self.floor_m, 0.0),
            rotation: self.up.to_y(),
            scale: DVec3::splat(self.metres_per_unit),
        }
    }

    /// From the length of a humanoid's legs, or from the size of anything else.
    pub fn guess_unit(model: &Model, clip: &Clip, roles: &Roles) -> f64 {
        Guess::of_unit(model, clip, roles).value
    }

    /// Whether the unit is one that files are written in, and not only a fit to an adult's legs.
    pub fn has_known_unit(self) -> bool {
        unit::is_known(self.metres_per_unit)
    }

    /// What the file declares, or Y, unless the motion clearly stands on another axis.
    pub fn guess_up(model: &Model, clip: &Clip, roles: &Roles) -> UpAxis {
        Guess::of_up(model, clip, roles).value
    }

    /// Where the feet stand. The file's own zero is believed wherever it is plausible.
    pub fn guess_floor(self, model: &Model, clip: &Clip, body: Option<&Body>) -> f64 {
        Guess::of_floor(self, model, clip, body).value
    }
}

/// The likeliest reading of something that a file leaves open.
#[derive(Clone, Copy, Debug)]
pub struct Guess<T> {
    pub value: T,
    /// Another that is nearly as likely, or that the file states or custom suggests.
    pub rival: Option<T>,
}

impl<T> Guess<T> {
    fn sure(value: T) -> Self {
        Self { value, rival: None }
    }
}
