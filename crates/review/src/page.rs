//! What Stillpoint's own page and its server exchange with the core. None of it is promised.
//!
//! The page's JavaScript types are made from these.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize};
use stillpoint_formats::{Format, Writer};
use stillpoint_motion::KeyEdit;

use crate::{
    diagnose::{Explanation, Fix, ModuleAudit, Scan},
    document::{
        Error, Flag, FlagsFile, Layer, PlaybackState, file_name, json,
        setup::{ModelRef, TakeKind},
    },
    export::{Overview, bake::BakeOptions},
    scene::{Captions, CurveChoice, Picked, Plot},
    session::TreeStatus,
};
pub use crate::{
    document::{Corrections, NamedFile, Patch, TakeId},
    scene::EarlySource,
    session::{Arrival, Filing, SetupEdit, Slider, Workspace, is_channels},
};

/// Each list is of endings, in lower case and without their dot.
#[derive(Serialize, JsonSchema)]
pub struct Formats {
    /// In words.
    names: String,
    models: Vec<&'static str>,
    with_meshes: Vec<&'static str>,
    with_side_files: Vec<&'static str>,
    side_files: Vec<&'static str>,
    /// Whole names, in lower case.
    side_names: Vec<&'static str>,
    writers: Vec<WrittenFormat>,
}

#[derive(Serialize, JsonSchema)]
struct WrittenFormat {
    ending: &'static str,
    /// In words.
    holds: &'static str,
    has_mesh: bool,
    has_many_clips: bool,
}

impl Default for Formats {
    fn default() -> Self {
        let with_sides = |own: &Format| match (own.side_endings, own.side_names) {
            ([], []) => &[],
            _ => own.take_endings,
        };
        let written = |Writer { ending, holds, has_mesh, has_many_clips, .. }| WrittenFormat {
            ending,
            holds,
            has_mesh,
            has_many_clips,
        };
        Self {
            names: Format::names_in_words(),
            models: Format::model_endings(),
            with_meshes: Format::endings(|format| format.mesh_endings),
            with_side_files: Format::endings(with_sides),
            side_files: Format::endings(|format| format.side_endings),
            side_names: Format::endings(|format| format.side_names),
            writers: Format::writers().map(written).collect(),
        }
    }
}

/// The answer to writes that came with the stamp of the flags file as the page has it.
#[derive(Serialize, JsonSchema)]
pub struct Saved {
    /// The file's stamp now.
    pub stamp: String,
    /// A sentence for each change that gave way to someone else's.
    pub conflicts: Vec<String>,
    /// The whole file, only where it has more changes than those writes.
    pub flags: Option<String>,
}

/// What `stillpoint open` was asked to open. It names files, and tells nothing of their folders.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Launch {
    pub setup: String,
    pub inputs: Vec<NamedFile>,
    pub layer: Layer,
    pub flag: Option<String>,
    /// The text of the file, where that is what was opened.
    pub checkpoint: Option<String>,
    /// The names of its solver modules that nobody has asked to run. Until the page has, it cannot be opened.
    pub unasked: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ServerState {
    pub launch: Launch,
    /// Why the files, as they now are, cannot be opened.
    pub error: Option<String>,
    /// With the folder, all that the page may fetch.
    pub files: Vec<NamedFile>,
    pub folder: Option<Vec<NamedFile>>,
    /// The hashes of the solver modules that the command line has asked to run.
    pub allowed: Vec<String>,
    pub flags: ServedFlags,
}

#[derive(Serialize, JsonSchema)]
pub struct ServedFlags {
    pub name: String,
    /// The same for one flags file in every run.
    pub key: String,
    /// It changes whenever the file does.
    pub stamp: String,
}

/// A workspace, as the page holds it.
#[derive(Deserialize, JsonSchema)]
pub struct Surroundings {
    /// The text of a setup.
    pub base: String,
    pub served: Vec<NamedFile>,
    pub reviewer: String,
    pub corrections: Corrections,
}

/// What is on screen after an edit.
#[derive(Serialize, JsonSchema)]
pub struct Edited {
    pub take: TakeId,
    /// Its text.
    pub setup: String,
}

/// What a flag was made on.
#[derive(Serialize, JsonSchema)]
pub struct FlaggedTake {
    /// As the review of that setup gives it, however the setup was written out.
    setup_id: String,
    /// Without its folders.
    name: String,
    sha256: String,
    /// None for a tree.
    clip: Option<usize>,
    /// 0 where the setup does not say.
    fps: f64,
    /// The ids of all, in order.
    actors: Vec<String>,
    actor: String,
}

impl FlaggedTake {
    pub fn of(file: &FlagsFile, flag: &Flag) -> Result<Self, Error> {
        let setup = file.setup_of(flag)?;
        let take = &setup.actor().take;
        let input = if let ModelRef::Input(at) = take.input { setup.inputs.get(at) } else { None };
        let clip = json::to_value(&take.clip).as_u64().unwrap_or(0) as usize;
        Ok(Self {
            setup_id: setup.id(),
            name: file_name(setup.take_name()).into(),
            sha256: input.and_then(|input| input.sha256.clone()).unwrap_or_default(),
            clip: (take.kind == TakeKind::Clip).then_some(clip),
            fps: setup.fps.map_or(0.0, |rate| rate.fps()),
            actors: setup.actors.iter().map(|actor| actor.id.clone()).collect(),
            actor: setup.actor_id().into(),
        })
    }
}

/// A JSON Schema that defines them all. Every value that is always written is required.
pub fn page_schema() -> String {
    type Handed = (
        (Overview, Scan, Explanation, FlagsFile, FlaggedTake, PlaybackState, TreeStatus),
        (Captions, Slider, Plot, Picked, Formats, ServerState, Arrival, Filing, Edited, Fix),
        (ModuleAudit, Saved),
    );
    type Given = (SetupEdit, Surroundings, KeyEdit, CurveChoice, BakeOptions);
    let handed = SchemaSettings::draft07().for_serialize().into_generator();
    let mut schema =
        SchemaSettings::draft07().into_generator().into_root_schema_for::<Given>().to_value();
    let handed = handed.into_root_schema_for::<Handed>().to_value();
    for (name, own) in handed["definitions"].as_object().into_iter().flatten() {
        schema["definitions"][name] = own.clone();
    }
    json::to_text(&schema["definitions"])
}
