//! A review's whole state on one frame, in a file that can be continued elsewhere.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_motion::ClipId;
use stillpoint_solver::{Registry, SOLVER_VERSION};

use super::{Error, Failure, Frame, Input, Setup, file_name, json, setup::schema_text, sha256};

const FORMAT: &str = "stillpoint.checkpoint";
const VERSION: u32 = 1;

/// The complete state of a review on one frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Checkpoint {
    /// Always `stillpoint.checkpoint`.
    format: String,
    version: u32,
    /// Another solver version cannot use the states, and plays up to the frame instead.
    pub(crate) solver_version: u32,
    /// The SHA-256 of all in `setup` that decides the poses, which has that of each input.
    signature: String,
    pub(crate) frame: Frame,
    /// As `pose` prints it.
    pub(crate) hash: String,
    /// The SHA-256 of `actors`, which shows damage.
    checksum: String,
    #[schemars(with = "Vec<SavedActor>")]
    actors: Value,
    /// With every value spelled out.
    #[schemars(with = "Setup")]
    setup: Value,
    /// For messages.
    #[serde(skip)]
    pub(crate) file: String,
    /// The correctors that its setup can name.
    #[serde(skip)]
    registry: Registry,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct SavedActor {
    pub(crate) id: String,
    pub(crate) playback: PlaybackState,
    /// All that its tree and its correctors remember. Its shape belongs to the solver version.
    pub(crate) state: Value,
}

/// Under a tree, of the clip that counts most in the state that was entered last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlaybackState {
    /// None for the rest pose.
    pub clip: Option<ClipId>,
    /// In seconds from the clip's start.
    pub time: f64,
    pub speed: f64,
    #[serde(rename = "loop")]
    pub loops: bool,
}

/// The same for JSON that has passed through JavaScript, which writes `1.0` as `1` and `-0.0` as `0`.
fn fingerprint(value: &Value) -> String {
    fn plain(value: &Value) -> Value {
        match value {
            Value::Number(number) => number.as_f64().map(|number| number + 0.0).into(),
            Value::Array(list) => list.iter().map(plain).collect(),
            Value::Object(map) => map.iter().map(|(key, value)| (key, plain(value))).collect(),
            other => other.clone(),
        }
    }
    let mut value = plain(value);
    value.sort_all_objects();
    sha256(value.to_string().as_bytes())
}

/// Without the paths, which are hints, and without what decides no pose.
fn essence(setup: &Value) -> Value {
    let mut setup = setup.clone();
    json::input_paths(&mut setup).for_each(String::clear);
    if let Some(setup) = setup.as_object_mut() {
        setup.retain(|key, _| key != "checks" && key != "actor");
    }
    setup
}

/// The dotted path of a value that the two do not share.
fn first_difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).find_map(|key| {
            let [a, b] = [a, b].map(|map| map.get(key).unwrap_or(&Value::Null));
            Some(format!(".{key}{}", first_difference(a, b)?))
        }),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|at| Some(format!("[{at}]{}", first_difference(&a[at], &b[at])?)))
        }
        _ => (a != b).then(String::new),
    }
}

impl Checkpoint {
    pub(crate) fn new(setup: &Setup, frame: Frame, hash: String, actors: &[SavedActor]) -> Self {
        let (actors, stored) = (json::to_value(&actors), json::to_value(setup));
        Self {
            format: FORMAT.into(),
            version: VERSION,
            solver_version: SOLVER_VERSION,
            signature: fingerprint(&essence(&stored)),
            frame,
            hash,
            checksum: fingerprint(&actors),
            actors,
            setup: stored,
            file: "the checkpoint".into(),
            registry: setup.registry.clone(),
        }
    }

    /// Whether a file is named as a checkpoint, or is JSON that says it is one.
    pub fn is_in(file: &str, bytes: &[u8]) -> bool {
        json::is_of_format(file, bytes, FORMAT)
    }

    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let value = json::parse(file, bytes)?;
        json::check_header(file, "", &value, FORMAT, VERSION)?;
        Ok(Self { file: file.into(), ..json::typed(file, "", &value)? })
    }

    /// With its setup read for the correctors of `registry`.
    #[must_use]
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self { registry: registry.clone(), ..self }
    }

    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// The JSON Schema of a checkpoint file.
    pub fn schema() -> String {
        Self::schema_with(&Registry::default())
    }

    /// As [`Self::schema`], for the correctors of `registry`.
    pub fn schema_with(registry: &Registry) -> String {
        schema_text::<Self>(registry)
    }

    /// The setup that it was saved under. Its paths are relative to this file.
    pub fn setup(&self) -> Result<Setup, Error> {
        Ok(Setup::from_stored(&self.registry, &self.file, "setup.", &self.setup)?)
    }

    /// Rewrites each input's path, as when the file moves to another folder.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        json::input_paths(&mut self.setup).for_each(|path| *path = map(path));
    }

    pub(crate) fn actors(&self) -> Result<Vec<SavedActor>, Failure> {
        json::typed(&self.file, "actors", &self.actors)
    }

    pub(crate) fn check_is_undamaged(&self) -> Result<(), Failure> {
        match fingerprint(&self.actors) == self.checksum {
            true => Ok(()),
            false => Err(Failure::at(
                &self.file,
                "checksum",
                "the state has been changed since it was saved",
            )),
        }
    }

    /// Refuses a checkpoint of another setup than `own`.
    pub(crate) fn check_inputs(&self, own: &Setup) -> Result<(), Failure> {
        let refusal = |cause: String| Err(Failure::at(&self.file, "signature", cause));
        let saved = Setup::from_stored(&own.registry, &self.file, "setup.", &self.setup)?;
        let lacks = |input: &&Input| own.inputs().iter().all(|own| own.sha256 != input.sha256);
        if let Some(input) = saved.inputs().iter().find(lacks) {
            let name = file_name(&input.path);
            return refusal(format!(
                "it is of other inputs: it needs the {name} that it was saved with"
            ));
        }
        let [saved, own] = [&saved, own]
            .map(|setup| essence(&json::to_value(&setup.clone().without_foreign_correctors())));
        match first_difference(&saved, &own) {
            Some(path) => refusal(format!(
                "it is of other inputs or settings: `{}` differs",
                path.trim_start_matches('.')
            )),
            None if fingerprint(&essence(&self.setup)) != self.signature => {
                refusal("it is not that of these inputs and settings".into())
            }
            None => Ok(()),
        }
    }
}
