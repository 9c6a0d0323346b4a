//! All that decides the poses. A value that is left out takes its default, or is guessed.

mod actor;
mod actors;
mod correctors;
mod edit;
mod playback;
mod recordings;
mod repairs;
mod schema;
mod set;
mod tree_edit;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_motion::Rate;
use stillpoint_solver::Registry;

pub use self::actor::RetargetMethod;
pub(super) use self::schema::schema_text;
pub(crate) use self::{
    actor::*,
    correctors::{Correctors, Weights, registered},
    playback::{Playback, TrackEdit},
    recordings::{ChannelsFile, PassFile, Recording},
    schema::unit_of,
    tree_edit::{TreeEdit, frame_of_key},
};
pub use self::{recordings::EngineFile, schema::Setting};
use super::{Error, Failure, File, Layer, Limits, file_name, is_module, json};

const FORMAT: &str = "stillpoint.setup";
const VERSION: u32 = 1;

/// All that decides the poses of a review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Setup {
    /// Always `stillpoint.setup`.
    format: String,
    version: u32,
    /// The solver's rate. By default the take's own, or 60 where it has none.
    pub(crate) fps: Option<Rate>,
    pub(crate) inputs: Vec<Input>,
    /// What hands can grip, and the body keeps out of.
    #[schemars(length(max = 64))]
    pub(crate) props: Vec<Prop>,
    pub(crate) checks: Limits,
    /// They play on one clock.
    #[schemars(length(max = 32))]
    pub(crate) actors: Vec<ActorSetup>,
    /// The id of the one that settings, checks and flags are about. By default the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<String>,
    /// Whether its actors are takes that stand in a row to be compared. The page then files an edit under the actor's own take.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) side_by_side: bool,
    /// The correctors that it can name.
    #[serde(skip)]
    pub(crate) registry: Registry,
}

/// A capsule: a pole, a bar or a rail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Prop {
    #[schemars(inner(range(min = -1e15, max = 1e15)))]
    pub(crate) from: [f64; 3],
    #[schemars(inner(range(min = -1e15, max = 1e15)))]
    pub(crate) to: [f64; 3],
    #[serde(default = "usual_radius_m")]
    #[schemars(range(min = 0, max = 100))]
    pub(crate) radius_m: f64,
    #[serde(default)]
    pub(crate) space: PropSpace,
    /// A role, or `node:INDEX`, that carries it. Its ends are then metres from that joint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) joint: Option<String>,
    /// The id of the only actor that has it. By default, all do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) actor: Option<String>,
}

impl Prop {
    /// Whether the actor `id` has it.
    pub(crate) fn is_of(&self, id: &str) -> bool {
        self.actor.as_ref().is_none_or(|own| own == id)
    }
}

fn usual_radius_m() -> f64 {
    0.02
}

/// What a prop's ends are measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PropSpace {
    /// Metres, as `pose` prints the solved layer.
    #[default]
    World,
    /// The units and axes of the take's file. The prop is then placed and scaled with the take.
    Take,
}

/// A file that a setup needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Input {
    /// A hint, relative to the JSON file.
    pub path: String,
    /// The file's identity. Without it, whatever is at `path` is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    /// Set where this is a buffer or an image of a `.gltf` input, or a file that a solver module loads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) side_file: Option<SideFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SideFile {
    /// The index of the `.gltf` or the module among the inputs.
    pub(crate) of: usize,
    /// The path by which that file names it.
    pub(crate) uri: String,
}

impl Input {
    pub fn at(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Exactly the bytes of `file`.
    pub fn of(file: &File) -> Self {
        Self { sha256: Some(file.sha256().into()), ..Self::at(&file.path) }
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(&Registry::default())
    }
}

impl Setup {
    /// With every default, for the correctors of `registry`.
    pub fn new(registry: &Registry) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            fps: None,
            inputs: Vec::new(),
            props: Vec::new(),
            checks: Limits::default(),
            actors: vec![ActorSetup {
                correctors: Correctors::usual(registry),
                ..ActorSetup::default()
            }],
            actor: None,
            side_by_side: false,
            registry: registry.clone(),
        }
    }

    /// Whether a file is named as a setup, or is JSON that says it is one.
    #[doc(hidden)]
    pub fn is_in(file: &str, bytes: &[u8]) -> bool {
        json::is_of_format(file, bytes, FORMAT)
    }

    /// Reads a setup that a person wrote. A key that means nothing is an error.
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::read_with(&Registry::default(), file, bytes)
    }

    /// As [`Self::read`], for the correctors of `registry`.
    pub fn read_with(registry: &Registry, file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut value = json::parse(file, bytes)?;
        value.as_object_mut().and_then(|setup| setup.remove("$schema"));
        let mut setup = Self::from_value(registry, file, "", &value, schema::Unknown::Refuse)?;
        let is_spelled_out =
            |actor: &&mut ActorSetup| actor.roles.len() == stillpoint_motion::Role::ALL.len();
        setup.actors.iter_mut().filter(is_spelled_out).for_each(ActorSetup::keep_released_method);
        Ok(setup)
    }

    /// Reads a setup at `within` in a flags file, where a corrector that is not named is off.
    pub(super) fn from_stored(
        registry: &Registry,
        file: &str,
        within: &str,
        value: &Value,
    ) -> Result<Self, Failure> {
        let mut setup = Self::from_value(registry, file, within, value, schema::Unknown::Pass)?;
        for (index, actor) in setup.actors.iter_mut().enumerate() {
            let named = &value["actors"][index]["correctors"];
            for name in registry.names().filter(|name| named.get(name).is_none()) {
                actor.correctors.switch(name, false);
            }
            actor.keep_released_method();
        }
        Ok(setup)
    }

    /// Reads a setup that Stillpoint wrote, and has changed since.
    pub(crate) fn from_written(registry: &Registry, value: &Value) -> Result<Self, Failure> {
        Self::from_value(registry, "the setup", "", value, schema::Unknown::Refuse)
    }

    fn from_value(
        registry: &Registry,
        file: &str,
        within: &str,
        value: &Value,
        unknown: schema::Unknown,
    ) -> Result<Self, Failure> {
        json::check_header(file, within, value, FORMAT, VERSION)?;
        schema::check(value, registry, unknown).map_err(|bad| bad.in_file(file, within))?;
        // Serde can be handed no registry, and would not know the path to a bad setting.
        let settle = |(index, actor): (usize, &Value)| {
            Correctors::settle(&actor["correctors"], registry)
                .map_err(|bad| bad.in_file(file, &format!("{within}actors[{index}].")))
        };
        let written = value["actors"].as_array().into_iter().flatten();
        let mut correctors =
            written.enumerate().map(settle).collect::<Result<Vec<_>, _>>()?.into_iter();
        let mut setup = Self { registry: registry.clone(), ..json::typed(file, within, value)? };
        setup.settle_actors(value).map_err(|bad| bad.in_file(file, within))?;
        for (index, waiver) in setup.checks.waivers.iter_mut().enumerate() {
            waiver.check(index).map_err(|bad| bad.in_file(file, within))?;
            setup.fps.into_iter().for_each(|rate| waiver.pin_to(rate));
        }
        for (index, actor) in setup.actors.iter_mut().enumerate() {
            let repairs = actor.take.check_repairs();
            repairs.map_err(|bad| bad.in_file(file, &format!("{within}actors[{index}].")))?;
            setup.fps.into_iter().for_each(|rate| actor.take.pin_repairs_to(rate));
            actor.params.retain(|_, value| !value.is_null());
            actor.correctors = correctors.next().unwrap_or_else(|| Correctors::usual(registry));
        }
        Ok(setup)
    }

    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// The JSON Schema of a setup file.
    pub fn schema() -> String {
        Self::schema_with(&Registry::default())
    }

    /// As [`Self::schema`], for the correctors of `registry`.
    pub fn schema_with(registry: &Registry) -> String {
        schema_text::<Self>(registry)
    }

    /// Those that are switched on for any actor, once for each.
    #[doc(hidden)]
    pub fn enabled_correctors(&self) -> impl Iterator<Item = &str> {
        self.actors.iter().flat_map(|actor| actor.correctors.enabled()).map(|(name, _)| name)
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Rewrites each input's path, as when the setup moves to another folder.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        self.inputs.iter_mut().for_each(|input| input.path = map(&input.path));
    }

    /// Whether it can be opened, and is not only settings for another setup.
    pub fn names_a_take(&self) -> bool {
        !self.inputs.is_empty() || !matches!(self.actor().take.input, ModelRef::Input(_))
    }

    /// The layer that the page judges: the source of a take that comes with nothing else, so that
    /// the correctors cannot hide its faults.
    #[doc(hidden)]
    pub fn usual_layer(&self) -> Layer {
        let actor = self.actor();
        let stands = |prop: &Prop| prop.joint.is_none() && prop.is_of(&actor.id);
        let is_repaired = actor.take.enabled_repairs().next().is_some();
        match is_repaired
            || actor.character.is_some()
            || actor.output().is_some()
            || self.plays_module()
            || self.props.iter().any(stands)
        {
            true => Layer::Solved,
            false => Layer::Source,
        }
    }

    /// Whether the chosen actor's take is a solver module.
    #[doc(hidden)]
    pub fn plays_module(&self) -> bool {
        is_module(self.take_name())
    }

    /// The solver modules that its actors play.
    #[doc(hidden)]
    pub fn modules(&self) -> impl Iterator<Item = &Input> {
        let takes = self.actors.iter().filter_map(|actor| match actor.take.input {
            ModelRef::Input(index) => self.inputs.get(index),
            _ => None,
        });
        takes.filter(|input| is_module(&input.path))
    }

    /// For each input, the path that a solver module loads it by, if one does.
    #[doc(hidden)]
    pub fn loaded_paths(&self) -> impl Iterator<Item = Option<String>> {
        let is_of_module = |side: &&SideFile| is_module(self.name_of(ModelRef::Input(side.of)));
        self.inputs
            .iter()
            .map(move |own| Some(own.side_file.as_ref().filter(is_of_module)?.uri.clone()))
    }

    /// Whether any pass has its name from a module or from the setup, and not from the registry.
    pub(crate) fn names_own_passes(&self) -> bool {
        self.modules().next().is_some() || self.actors.iter().any(|own| !own.passes.is_empty())
    }

    /// The name of the take's file, or of what is built in.
    pub fn take_name(&self) -> &str {
        self.name_of(self.actor().take.input)
    }

    pub(crate) fn name_of(&self, origin: ModelRef) -> &str {
        match origin {
            ModelRef::Demo => "demo",
            ModelRef::Mannequin => "mannequin",
            ModelRef::Input(index) => {
                self.inputs.get(index).map_or("", |input| file_name(&input.path))
            }
        }
    }
}
