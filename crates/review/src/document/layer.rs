use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::Pose;
use stillpoint_solver::Layers;

/// One of a frame's three poses.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Source,
    Ghost,
    Solved,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Source, Self::Ghost, Self::Solved];

    pub(crate) fn of(self, layers: &Layers) -> &Pose {
        [&layers.source, &layers.ghost, &layers.solved][self as usize]
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl FromStr for Layer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.into_iter().find(|layer| layer.to_string() == text);
        named.ok_or("the layers are source, ghost and solved")
    }
}

/// A value for each layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct ByLayer<T> {
    pub source: T,
    pub ghost: T,
    pub solved: T,
}

impl<T> ByLayer<T> {
    pub(crate) fn from_fn(value: impl FnMut(Layer) -> T) -> Self {
        let [source, ghost, solved] = Layer::ALL.map(value);
        Self { source, ghost, solved }
    }

    pub fn of(&self, layer: Layer) -> &T {
        [&self.source, &self.ghost, &self.solved][layer as usize]
    }
}
