use glam::DVec3;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::document::{ByName, Layer, PerLayer};

/// A flag's evidence: its frame, as the reviewer saw it.
#[derive(Debug, Serialize)]
pub(crate) struct Snapshot {
    /// Of each joint, in metres.
    #[serde(flatten)]
    pub(crate) positions: PerLayer<[f64; 3]>,
    pub(crate) telemetry: ByName<f64>,
    /// The correctors that ran without being part of the setup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pushed: Vec<String>,
}

impl Snapshot {
    /// A flag may have been written by hand, so what cannot be read is left out.
    pub(crate) fn read(stored: &Value) -> Self {
        fn entries<T: DeserializeOwned>(stored: &Value) -> ByName<T> {
            let read =
                |(name, value): (&String, _)| Some((name.clone(), T::deserialize(value).ok()?));
            ByName(stored.as_object().into_iter().flatten().filter_map(read).collect())
        }
        let [source, ghost, solved] = Layer::ALL.map(|layer| entries(&stored[layer.to_string()]));
        Self {
            positions: PerLayer { source, ghost, solved },
            telemetry: entries(&stored["telemetry"]),
            pushed: Vec::deserialize(&stored["pushed"]).unwrap_or_default(),
        }
    }

    pub(crate) fn joints(&self, layer: Layer) -> &ByName<[f64; 3]> {
        [&self.positions.source, &self.positions.ghost, &self.positions.solved][layer as usize]
    }

    pub(crate) fn position(&self, layer: Layer, joint: &str) -> Option<DVec3> {
        self.joints(layer).get(joint).map(|&position| position.into())
    }
}
