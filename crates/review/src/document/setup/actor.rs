use std::collections::BTreeMap;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_motion::{Rate, Role, Space, Tree, UpAxis};
use stillpoint_solver::{ContactSettings, Repair};

use super::{ChannelsFile, Correctors, PassFile, Playback, Recording, TrackEdit, Weights};

/// A take, the character that plays it, and its solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "Actor")]
pub(crate) struct ActorSetup {
    pub(crate) id: String,
    /// With none, the take's own mesh, or else the mannequin fitted to the take's skeleton.
    pub(crate) character: Option<Character>,
    /// How the take reaches the character. By default `names` where the two have one skeleton, and else `roles`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retarget: Option<RetargetMethod>,
    pub(crate) take: Take,
    /// Where the take is of SMPL's parameters: the model file that gives its true joints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) body_model: Option<BodyModelFile>,
    /// With none, the clip plays once through. A tree takes no notice of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) playback: Option<Playback>,
    pub(crate) placement: Placement,
    /// Of the take's skeleton.
    pub(crate) roles: RoleMap,
    pub(crate) contacts: ContactSettings,
    /// The rate that the frames of `contacts.overrides` count at. By default the solver's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) overrides_fps: Option<Rate>,
    pub(crate) correctors: Correctors,
    /// Keys over time that scale what a corrector does, from 0 to 1.
    #[serde(skip_serializing_if = "Weights::is_empty")]
    pub(crate) weights: Weights,
    /// Where the take is a solver module: those of its parameters that are set. The others follow its code.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("additionalProperties" = { "type": ["number", "boolean", "string", "null"] }))]
    pub(crate) params: BTreeMap<String, Value>,
    /// Whether each of that module's stages runs. `all` stands for those that are not named.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) stages: BTreeMap<String, bool>,
    /// Another engine's output after each of its passes, in order. Without `against`, the last is the solved layer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub(crate) passes: Vec<PassFile>,
    /// Another engine's output. It is the solved layer, and `correctors` do not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) against: Option<Recording>,
    /// That engine's output with its correctors off. It is the ghost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ghost: Option<Recording>,
    /// That engine's telemetry, as CSV or JSON Lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) channels: Option<ChannelsFile>,
}

impl Default for ActorSetup {
    fn default() -> Self {
        Self {
            id: "actor".into(),
            character: None,
            retarget: None,
            take: Take::default(),
            body_model: None,
            playback: None,
            placement: Placement::default(),
            roles: RoleMap::new(),
            contacts: ContactSettings::default(),
            overrides_fps: None,
            correctors: Correctors::default(),
            weights: Weights::default(),
            params: BTreeMap::new(),
            stages: BTreeMap::new(),
            passes: Vec::new(),
            against: None,
            ghost: None,
            channels: None,
        }
    }
}

impl ActorSetup {
    /// Drops what is tied to the clock of one clip.
    pub(crate) fn forget_clip(&mut self) {
        self.contacts.overrides.clear();
        (self.take.repairs, self.take.repairs_off) = Default::default();
        (self.overrides_fps, self.take.duration_s) = (None, None);
        (self.playback, self.weights) = Default::default();
        (self.passes, self.against, self.ghost, self.channels) = Default::default();
    }

    /// The recording that is the solved layer, if one is.
    pub(crate) fn output(&self) -> Option<&Recording> {
        self.against.as_ref().or(self.passes.last().map(|pass| &pass.recording))
    }

    /// Those of its passes, its output and its ghost.
    pub(super) fn recordings_mut(&mut self) -> impl Iterator<Item = &mut Recording> {
        let passes = self.passes.iter_mut().map(|pass| &mut pass.recording);
        passes.chain(&mut self.against).chain(&mut self.ghost)
    }

    /// Each index into `inputs` that it holds.
    pub(super) fn inputs_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let Self { take, character, passes, against, ghost, channels, body_model, .. } = self;
        let models = [&mut take.input]
            .into_iter()
            .chain(character.iter_mut().flat_map(|own| &mut own.input));
        let models = models.filter_map(|origin| match origin {
            ModelRef::Input(index) => Some(index),
            _ => None,
        });
        let recordings =
            passes.iter_mut().map(|pass| &mut pass.recording).chain(against).chain(ghost);
        models
            .chain(recordings.map(|own| &mut own.input))
            .chain(body_model.iter_mut().map(|own| &mut own.input))
            .chain(channels.iter_mut().map(|own| &mut own.input))
    }

    /// A stored setup that names no method is from when there was only the one.
    pub(super) fn keep_released_method(&mut self) {
        let has_other_body = self.against.as_ref().is_some_and(|own| !own.roles.is_empty());
        if self.character.is_some() || has_other_body {
            self.retarget.get_or_insert(RetargetMethod::Roles);
        }
    }

    /// Puts the hand-set contacts on the frames of `rate` that lie at the same moments.
    pub(crate) fn retime_overrides(&mut self, rate: Rate) {
        let Some(own) = self.overrides_fps.take() else { return };
        for edit in &mut self.contacts.overrides {
            [edit.start, edit.end] =
                [edit.start, edit.end].map(|frame| own.convert(frame, rate).round() as u64);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RetargetMethod {
    /// Each joint gets the local transform of the take's joint of its name.
    Names,
    /// Each joint of a humanoid gets the turn that the take's joint in its role has made from a T-pose.
    Roles,
}

/// A role that is left out is guessed; one that is `null` is left unfilled.
pub(crate) type RoleMap = BTreeMap<Role, Option<IndexOrName>>;

/// An index from 0, or a name that only one item has. A stored setup holds indices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an index from 0, or a name")]
pub(crate) enum IndexOrName {
    Index(usize),
    Name(String),
}

/// An index into `inputs`, or something built in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    rename_all = "lowercase",
    expecting = "expected an index into `inputs`, \"demo\" or \"mannequin\""
)]
#[schemars(rename = "Origin")]
pub(crate) enum ModelRef {
    Demo,
    Mannequin,
    #[serde(untagged)]
    Input(usize),
}

impl Default for ModelRef {
    fn default() -> Self {
        Self::Input(0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object such as {\"input\": 0, \"clip\": 0}")]
pub(crate) struct Take {
    pub(crate) kind: TakeKind,
    pub(crate) input: ModelRef,
    /// By default the first that has any length. A file with no clip stands in its rest pose.
    pub(crate) clip: Option<IndexOrName>,
    pub(crate) space: SpaceSetup,
    /// The rate of a file of arrays that states none. By default the solver's, where that is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) fps: Option<Rate>,
    /// It plays where `kind` is `tree`, which giving it alone implies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tree: Option<Tree>,
    /// How long a tree or a playback is reviewed for. A tree's is 20 s by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 100000))]
    pub(crate) duration_s: Option<f64>,
    /// Edits to the file's keys.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) curves: Vec<TrackEdit>,
    /// Whether cubic rotation keys in opposite hemispheres are joined by the short way.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) align_rotations: bool,
    /// Edits of the motion, made in order. They run only where the clip plays once through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 10_000))]
    pub(crate) repairs: Vec<Repair>,
    /// Whether the pass `repair` is switched off.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) repairs_off: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TakeKind {
    #[default]
    Clip,
    Tree,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, expecting = "an object such as {\"input\": 1}")]
pub(crate) struct Character {
    /// By default the last input that is no side file.
    pub(crate) input: Option<ModelRef>,
    pub(crate) space: SpaceSetup,
    pub(crate) roles: RoleMap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "an object such as {\"input\": 1}")]
pub(crate) struct BodyModelFile {
    /// An index into `inputs`.
    pub(crate) input: usize,
}

/// How a file's coordinates become metres with Y up and the floor at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SpaceSetup {
    /// The length of one of the file's units.
    #[schemars(range(min = 1e-9, max = 1e9))]
    pub(crate) metres_per_unit: Option<f64>,
    /// The file's axis that points up.
    pub(crate) up: Option<UpAxis>,
    /// The height of the floor in the file.
    #[schemars(range(min = -1e15, max = 1e15))]
    pub(crate) floor_m: Option<f64>,
}

impl SpaceSetup {
    /// Takes what is left open from `stated`, whose floor says nothing about another up axis.
    pub(crate) fn fill_from(&mut self, stated: Space) {
        let unit_m = *self.metres_per_unit.get_or_insert(stated.metres_per_unit);
        if *self.up.get_or_insert(stated.up) == stated.up {
            self.floor_m.get_or_insert(stated.floor_m * (unit_m / stated.metres_per_unit));
        }
    }
}

/// Where the take's origin lies on the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Placement {
    #[schemars(range(min = -1e9, max = 1e9))]
    pub(crate) x_m: f64,
    #[schemars(range(min = -1e9, max = 1e9))]
    pub(crate) z_m: f64,
    /// To the left, seen from above.
    pub(crate) yaw_deg: f64,
}

impl Placement {
    pub(crate) fn origin(self) -> DVec3 {
        DVec3::new(self.x_m, 0.0, self.z_m)
    }
}
