//! What each tool takes. The comments are what an agent reads.

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use stillpoint_review::{Layer, RootMotion, Status};

use crate::pictures::View;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListFlags {
    /// Only flags of this status.
    pub(super) status: Option<Status>,
    /// How many to pass over. An answer that is not the last gives the next one as `next_offset`.
    pub(super) offset: Option<usize>,
    /// The most to list. By default 200.
    pub(super) limit: Option<std::num::NonZero<usize>>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Explain {
    /// The flag's id. Without it, every open flag is explained in brief.
    pub(super) id: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Changes {
    /// Settings by key, such as {"correctors.plant.weight": 0.5}, or a solver module's {"params.NAME": 1}.
    pub(super) set: BTreeMap<String, Value>,
    /// Correctors to switch off: CORRECTORS, repair, a solver module's stage, or all.
    pub(super) off: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Take {
    /// A flag's id, for the take and settings that it was made on.
    pub(super) id: Option<String>,
    /// Or else a motion file, a *.solver.js, a *.setup.json, or "demo".
    pub(super) input: Option<PathBuf>,
    /// A character to retarget onto.
    pub(super) character: Option<PathBuf>,
    /// A clip's index from 0, or its name.
    pub(super) clip: Option<String>,
    #[serde(flatten)]
    pub(super) changes: Changes,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Telemetry {
    #[serde(flatten)]
    pub(super) take: Take,
    /// Channels or their starts, such as "plant.leftFoot".
    #[serde(default)]
    pub(super) channels: Vec<String>,
    /// "A..B", with B included. By default, the frames round the flag.
    pub(super) frames: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Scan {
    #[serde(flatten)]
    pub(super) take: Take,
    /// The layer that is judged. By default source for a bare motion file, else solved.
    pub(super) layer: Option<Layer>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Capture {
    #[serde(flatten)]
    pub(super) take: Take,
    /// By default the flag's, or the one that was drawn on.
    pub(super) frame: Option<u64>,
    /// "A..B", for a filmstrip of up to 8 frames.
    pub(super) frames: Option<String>,
    #[serde(flatten)]
    pub(super) view: View,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TrySettings {
    /// The flag's id. Without it, every open flag is judged.
    pub(super) id: Option<String>,
    #[serde(flatten)]
    pub(super) changes: Changes,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Fix {
    #[serde(flatten)]
    pub(super) take: Take,
    /// The *.setup.json to write. Without it, nothing is saved.
    pub(super) output: Option<PathBuf>,
    /// Leave the correctors on for a bare motion file.
    #[serde(default)]
    pub(super) keep_correctors: bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Compare {
    /// The flag's id. Without it, every flag is judged.
    pub(super) id: Option<String>,
    /// A *.setup.json, or a new export of the take.
    pub(super) input: PathBuf,
    #[serde(flatten)]
    pub(super) changes: Changes,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Bake {
    #[serde(flatten)]
    pub(super) take: Take,
    /// The motion file to write. Its ending picks the format: .glb, .fbx, .bvh, .vrma or .npy.
    pub(super) output: PathBuf,
    /// "A..B", with B included.
    pub(super) frames: Option<String>,
    /// Trim to the best cycle, and close its seam.
    #[serde(default, rename = "loop")]
    pub(super) loops: bool,
    #[serde(default)]
    pub(super) root_motion: RootMotion,
    /// Only the skeleton and its animation.
    #[serde(default)]
    pub(super) no_mesh: bool,
    /// Fit fewer keys to a .glb, within this many millimetres.
    pub(super) reduce_mm: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct SaveSetup {
    #[serde(flatten)]
    pub(super) take: Take,
    /// The *.setup.json to write.
    pub(super) output: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    /// The flag's id.
    pub(super) id: String,
    pub(super) text: String,
    /// By default "agent".
    pub(super) author: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Resolve {
    /// The flag's id.
    pub(super) id: String,
    /// What was done about it.
    pub(super) text: Option<String>,
    /// By default "agent".
    pub(super) author: Option<String>,
}
