//! What another engine recorded: its output, its output with correctors off, and its telemetry.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{IndexOrName, Input, ModelRef, RoleMap, Setup, SpaceSetup};
use crate::document::{Error, Failure};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object such as {\"input\": 1}")]
pub(crate) struct Recording {
    /// An index into `inputs`.
    pub(crate) input: usize,
    /// By default the first that has any length.
    pub(crate) clip: Option<IndexOrName>,
    /// How far into the recording the take starts. The ghost's is added to that of `against`.
    #[schemars(range(min = -1000000, max = 1000000))]
    pub(crate) offset_s: f64,
    /// A recording of the take's own skeleton shares its space and roles, unless it is given others.
    pub(crate) space: SpaceSetup,
    pub(crate) roles: RoleMap,
}

/// What an engine had after one of its passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PassFile {
    /// A fault that first shows here has the origin `solver:NAME`.
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) recording: Recording,
}

impl PassFile {
    pub(crate) fn check_name(name: &str) -> Result<(), Failure> {
        let is_plain = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
        let is_sound = (1..=64).contains(&name.chars().count())
            && name.chars().all(is_plain)
            && !["all", "recorded"].contains(&name);
        is_sound.then_some(()).ok_or_else(|| Failure::BadPassName(name.into()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object such as {\"input\": 2}")]
pub(crate) struct ChannelsFile {
    /// An index into `inputs`.
    pub(crate) input: usize,
    /// The time in this file at which the recording starts.
    #[schemars(range(min = -1e12, max = 1e12))]
    pub(crate) offset_s: f64,
}

/// One of the files that another engine can record.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EngineFile {
    /// Its output, which becomes the solved layer.
    Against,
    /// Its output with its correctors off.
    Ghost,
    /// Its telemetry.
    Channels,
}

impl Setup {
    /// With `input` as that file, or with none without it. A newer recording keeps the older one's offset.
    pub fn with_engine_file(mut self, which: EngineFile, input: Option<Input>) -> Self {
        self.name_default_characters();
        let index = input.is_some().then_some(self.inputs.len());
        self.inputs.extend(input);
        let actor = self.actor_mut();
        let newer = |older: &Option<Recording>| {
            let offset_s = older.as_ref().map_or(0.0, |older| older.offset_s);
            index.map(|input| Recording { input, offset_s, ..Recording::default() })
        };
        match which {
            EngineFile::Against => {
                // Telemetry belongs to one run.
                actor.channels.take_if(|_| actor.against.is_some());
                actor.ghost.take_if(|_| index.is_none());
                actor.passes.retain(|_| index.is_some());
                actor.retarget.take_if(|_| actor.against.is_some() && actor.character.is_none());
                actor.against = newer(&actor.against);
            }
            EngineFile::Ghost => actor.ghost = newer(&actor.ghost),
            EngineFile::Channels => {
                actor.channels = index.map(|input| ChannelsFile { input, offset_s: 0.0 })
            }
        }
        self
    }

    /// With `input` as the recording after the pass `name`. A new name comes after the others.
    #[doc(hidden)]
    pub fn with_pass(mut self, name: &str, input: Input) -> Result<Self, Error> {
        PassFile::check_name(name)?;
        self.name_default_characters();
        let mut recording = Recording { input: self.inputs.len(), ..Recording::default() };
        self.inputs.push(input);
        let passes = &mut self.actor_mut().passes;
        match passes.iter_mut().find(|pass| pass.name == name) {
            Some(older) => {
                recording.offset_s = older.recording.offset_s;
                older.recording = recording;
            }
            None => passes.push(PassFile { name: name.into(), recording }),
        }
        Ok(self)
    }

    /// Sets how far into each recording of an engine's output the take starts.
    #[doc(hidden)]
    pub fn set_offset(&mut self, offset_s: f64) -> Result<(), Error> {
        let passes = (0..self.actor().passes.len()).map(|index| format!("passes.{index}"));
        let mut owners = Vec::from_iter(passes);
        owners.extend(
            (owners.is_empty() || self.actor().against.is_some()).then(|| "against".into()),
        );
        owners.iter().try_for_each(|owner| self.set(&format!("{owner}.offset_s"), offset_s.into()))
    }

    pub(crate) fn has_recording(&self, name: &str) -> bool {
        self.engine_inputs().any(|origin| self.name_of(origin) == name)
    }

    /// The inputs that another engine recorded.
    pub(super) fn engine_inputs(&self) -> impl Iterator<Item = ModelRef> {
        let actor = self.actor();
        let passes = actor.passes.iter().map(|pass| &pass.recording);
        let motions = passes.chain(&actor.against).chain(&actor.ghost).map(|own| own.input);
        motions.chain(actor.channels.iter().map(|channels| channels.input)).map(ModelRef::Input)
    }
}
