//! The checks: what each measures, on which layer, and against what limit.

mod gauges;
mod joint;
mod limits;
mod meter;
mod metrics;
mod reading;
mod subject;
mod windows;

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Pose, Skeleton};
use stillpoint_solver::Layers;

pub use self::metrics::Metrics;
pub(crate) use self::{
    gauges::{GAP_LIMIT_M, seems_to_loop},
    joint::Joint,
    limits::Limits,
    meter::{Measurements, Meter},
    metrics::MetricsMeter,
    reading::Reading,
    subject::Subject,
};

/// Something that is measured on every frame, and judged against a limit.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    FootSkate,
    GroundPenetration,
    Hover,
    GripGap,
    PropPenetration,
    SelfPenetration,
    Pop,
    Jitter,
    RootLurch,
    JointLimit,
    Deviation,
    LoopSeam,
    MeshStretch,
}

impl Check {
    pub(crate) const ALL: [Self; 13] = [
        Self::FootSkate,
        Self::GroundPenetration,
        Self::Hover,
        Self::GripGap,
        Self::PropPenetration,
        Self::SelfPenetration,
        Self::Pop,
        Self::Jitter,
        Self::RootLurch,
        Self::JointLimit,
        Self::Deviation,
        Self::LoopSeam,
        Self::MeshStretch,
    ];

    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Jitter => "reversals",
            Self::RootLurch => "m/s²",
            Self::JointLimit => "deg",
            Self::MeshStretch => "x",
            _ => "m",
        }
    }

    /// What an adult's value or limit is multiplied by, for a body of `size`.
    pub(crate) fn scale(self, size: f64) -> f64 {
        if matches!(self, Self::Jitter | Self::JointLimit | Self::MeshStretch) { 1.0 } else { size }
    }

    /// A value in the unit that people read best.
    pub fn show(self, value: f64) -> String {
        match self.unit() {
            "m" => format!("{:.1} cm", value * 100.0),
            "m/s²" => format!("{value:.1} m/s²"),
            "x" => format!("{value:.1}x"),
            "reversals" if value == 1.0 => "1 reversal".into(),
            unit => format!("{value:.0} {unit}"),
        }
    }

    /// Whether readings on these two joints may be of one fault.
    pub(crate) fn is_same_place(self, a: Joint, b: Joint, skeleton: &Skeleton) -> bool {
        // These two name one joint for the whole body, or for a pair of limbs.
        matches!(self, Self::Hover | Self::Deviation) || a.is_in_line_with(b, skeleton)
    }

    /// Whether it is for the solver to pass it, since a take knows nothing of the setup's props.
    pub(crate) fn is_of_props(self) -> bool {
        matches!(self, Self::GripGap | Self::PropPenetration)
    }

    /// Whether a fault of this kind in one joint shows in all the joints that it carries.
    pub(crate) fn is_carried(self) -> bool {
        matches!(self, Self::Pop | Self::Jitter | Self::Deviation | Self::LoopSeam)
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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
