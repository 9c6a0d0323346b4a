//! What a reviewer has changed, each value filed under the thing that it belongs to.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Failure, Input, Setup, file_name, json};

/// By owner, and then by a setting's key.
pub type Corrections = BTreeMap<String, BTreeMap<String, Value>>;

/// A file, as the page knows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedFile {
    /// With its folders, where it came in one.
    pub name: String,
    /// Empty for what is built in.
    pub sha256: String,
    /// The same for every export of a file that is known by its place on disk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// In bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
}

impl NamedFile {
    /// What its corrections are filed under. Those of its takes add a slash and more.
    pub fn owner(&self) -> String {
        format!("{}/{}", file_name(&self.name), self.key.as_ref().unwrap_or(&self.sha256))
    }

    /// What the latest waivers of a dropped file are filed under too, for its next export to find.
    /// A file that is known by its place needs no such owner, and nor does what is built in.
    pub(crate) fn exports_owner(&self) -> Option<String> {
        (self.key.is_none() && !self.sha256.is_empty()).then(|| format!("exports:{}", self.name))
    }

    pub(crate) fn input(&self) -> Input {
        Input { sha256: Some(self.sha256.clone()), ..Input::at(&self.name) }
    }
}

/// One clip of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TakeId {
    pub file: NamedFile,
    pub clip: usize,
}

impl TakeId {
    pub fn owner(&self) -> String {
        format!("{}/{}", self.file.owner(), self.clip)
    }

    /// A file's tree is a take of its own, with its own length, contacts and settings.
    pub(crate) fn tree_owner(&self) -> String {
        format!("{}/tree", self.file.owner())
    }
}

/// Whose a value of a setup is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scope {
    /// The take's file: its skeleton, units and keys, which hold for all its clips.
    File,
    /// The character's file. Its keys are those of [`Self::File`], after `character.`.
    Character,
    /// The clip, even while its file's tree plays in its place.
    Clip,
    /// The clip, or the tree.
    Take,
    /// As [`Self::Take`], but the reviewer may give it to every take.
    Solver,
}

/// The values that name an input, beside the take and the character.
const FILES: [&str; 4] = ["against", "ghost", "channels", "body_model"];
const PASSES: &str = "passes";
/// The settings of a solver module. A setup leaves them out while they are empty.
const OF_MODULE: [&str; 2] = ["params", "stages"];
const OVERRIDES: &str = "contacts.overrides";
const REPAIRS: &str = "take.repairs";
pub(crate) const WAIVERS: &str = "checks.waivers";

impl Scope {
    pub(crate) fn of(key: &str) -> Self {
        let is_any = |starts: &[&str]| starts.iter().any(|start| key.starts_with(start));
        match key {
            "take.kind" => Self::Clip,
            "take.duration_s" | "checks.loops" | OVERRIDES | WAIVERS => Self::Take,
            REPAIRS | "take.repairs_off" => Self::Take,
            _ if is_any(&["take.", "roles", "body_model"]) => Self::File,
            _ if is_any(&["character."]) => Self::Character,
            _ if is_any(&["correctors.", "contacts.", "checks."]) => Self::Solver,
            _ => Self::Take,
        }
    }
}

/// A character is corrected under the same keys as the take of its file.
pub(crate) fn key_in_file(character_key: &str) -> String {
    character_key.replace("character.space", "take.space").replace("character.", "")
}

pub(crate) fn key_of_character(file_key: &str) -> Option<String> {
    let key = file_key.strip_prefix("take.").filter(|key| key.starts_with("space."));
    key.or((file_key == "roles").then_some(file_key)).map(|key| format!("character.{key}"))
}

/// `held`, with what turned `seen` into `value`. None unless `key` is of a collection, whose items are edited one by one.
pub(crate) fn joined(key: &str, held: &Value, seen: &Value, value: &Value) -> Option<Value> {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let list = |[held, seen, value]: [Vec<Value>; 3]| {
        let kept = held.iter().filter(|item| value.contains(item) || !seen.contains(item));
        let added = value.iter().filter(|item| !seen.contains(item) && !held.contains(item));
        Value::from_iter(kept.chain(added).cloned())
    };
    match key {
        _ if held == seen => None,
        "props" | REPAIRS | WAIVERS => Some(list([held, seen, value].map(items))),
        OVERRIDES if held["fps"] == value["fps"] => Some(
            json!({ "fps": value["fps"], "list": list([held, seen, value].map(|it| items(&it["list"]))) }),
        ),
        "roles" => {
            let changed =
                value.as_object()?.iter().filter(|(role, node)| seen.get(role) != Some(node));
            let mut roles = held.as_object()?.clone();
            roles.extend(changed.map(|(role, node)| (role.clone(), node.clone())));
            Some(roles.into())
        }
        _ => None,
    }
}

/// Whether `whole` has all that `part` says. What is left to a guess says nothing.
pub(crate) fn is_within(part: &Value, whole: &Value) -> bool {
    match part {
        Value::Object(fields) => {
            fields.iter().all(|(key, own)| key == "fps" || is_within(own, &whole[key]))
        }
        _ => part.is_null() || part == whole,
    }
}

/// Whether the object at `key` is a group of settings, and not one value.
fn is_group(key: &str) -> bool {
    let is_named_group = |start| key.strip_prefix(start).is_some_and(|rest| !rest.contains('.'));
    ["take", "character", "contacts", "correctors", "checks", "take.space", "character.space"]
        .contains(&key)
        || OF_MODULE.contains(&key)
        || ["correctors.", "checks."].into_iter().any(is_named_group)
}

/// Corrections come back from the page with 2.0 as 2, and must still be equal.
fn as_javascript_has_it(value: &Value) -> Value {
    match value {
        Value::Array(list) => list.iter().map(as_javascript_has_it).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, own)| (key, as_javascript_has_it(own))).collect()
        }
        _ => match value
            .as_f64()
            .filter(|own| value.is_f64() && own.fract() == 0.0 && own.abs() < 9e15)
        {
            Some(whole) => (whole as i64).into(),
            None => value.clone(),
        },
    }
}

fn gather(key: String, value: &Value, values: &mut BTreeMap<String, Value>) {
    match value.as_object().filter(|_| is_group(&key)) {
        Some(group) => {
            group.iter().for_each(|(own, value)| gather(format!("{key}.{own}"), value, values))
        }
        None => _ = values.insert(key, as_javascript_has_it(value)),
    }
}

impl Setup {
    /// Each value of the chosen actor that can be corrected, by key. None holds an index of an input.
    pub(crate) fn values(&self) -> BTreeMap<String, Value> {
        let (setup, mut values) = (json::to_value(self), BTreeMap::new());
        let mut actor = setup["actors"][self.chosen()].clone();
        for which in FILES {
            if let Some(index) = actor[which]["input"].as_u64() {
                actor[which]["input"] = setup["inputs"][index as usize].clone();
            }
        }
        for pass in actor.get_mut(PASSES).and_then(Value::as_array_mut).into_iter().flatten() {
            pass["input"] = setup["inputs"][pass["input"].as_u64().unwrap_or(0) as usize].clone();
        }
        // Frames mean nothing without their rate.
        actor["contacts"]["overrides"] =
            json!({ "fps": actor["overrides_fps"], "list": actor["contacts"]["overrides"] });
        let shared = setup.as_object().into_iter().flatten();
        let shared = shared.filter(|(key, _)| ["fps", "props", "checks"].contains(&key.as_str()));
        for (key, value) in shared.chain(actor.as_object().into_iter().flatten()) {
            gather(key.clone(), value, &mut values);
        }
        for key in ["take.input", "take.clip", "character", "character.input", "overrides_fps"] {
            values.remove(key);
        }
        values
    }

    /// With `values`, as [`Self::values`] gives them. Null is the default.
    pub(crate) fn with_values<'a>(
        &self,
        values: impl IntoIterator<Item = (String, &'a Value)>,
    ) -> Result<Self, Failure> {
        let (mut setup, chosen) = (json::to_value(self), self.chosen());
        setup["actors"][chosen][OF_MODULE[0]] = json!(self.actor().params);
        setup["actors"][chosen][OF_MODULE[1]] = json!(self.actor().stages);
        for (key, value) in values {
            let mut value = value.clone();
            let recordings = match &mut value {
                Value::Array(passes) if key == PASSES => &mut passes[..],
                one if FILES.contains(&key.as_str()) => std::slice::from_mut(one),
                _ => &mut [],
            };
            for input in recordings.iter_mut().filter_map(|own| own.get_mut("input")) {
                if let Some(inputs) = setup["inputs"].as_array_mut() {
                    inputs.push(std::mem::replace(input, inputs.len().into()));
                }
            }
            if key == OVERRIDES {
                setup["actors"][chosen]["overrides_fps"] = value["fps"].clone();
                value = value["list"].clone();
            }
            let mut parts = Vec::from_iter(key.split('.'));
            let is_shared = setup.get(parts[0]).is_some();
            let root = if is_shared { &mut setup } else { &mut setup["actors"][chosen] };
            let last = parts.pop().unwrap_or_default();
            // A corrector that this build lacks, or a character that is gone, takes no value.
            let group = parts.into_iter().try_fold(root, |group, part| group.get_mut(part));
            match group.and_then(Value::as_object_mut) {
                Some(group) if value.is_null() && !key.starts_with("correctors.") => {
                    group.shift_remove(last)
                }
                Some(group) => group.insert(last.into(), value),
                None => None,
            };
        }
        Self::from_written(&self.registry, &setup)
    }
}
