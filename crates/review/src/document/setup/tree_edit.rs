//! Changes to an animation tree, which keep its names in step.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use stillpoint_motion::{ClipId, Rate, Tree};

use crate::document::{Failure, json};

const LONGEST_NAME: usize = 50;

/// A number is the place of a state, a transition or a parameter in its list.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TreeEdit {
    /// Sets a value by its dotted path. All that names a renamed state or parameter follows it.
    Set(String, Value),
    /// With the index of its clip.
    AddState(usize),
    RemoveState(usize),
    /// Adds a clip above the others of a state, which makes it a blend.
    AddBlendClip(usize),
    /// Of a state. A blend of one clip becomes that clip.
    RemoveBlendClip(usize, usize),
    /// Between the first two states that have none yet.
    AddTransition,
    RemoveTransition(usize),
    /// Has a transition tried before the one above it.
    RaiseTransition(usize),
    AddCondition(usize),
    /// Of a transition.
    RemoveCondition(usize, usize),
    AddParameter,
    RemoveParameter(usize),
    /// Gives a parameter a value from a frame until its next key.
    Key(usize, u64, f64),
}

fn gone() -> Failure {
    Failure::Reported("that part of the tree is gone".into())
}

fn item<T>(list: &mut [T], index: usize) -> Result<&mut T, Failure> {
    list.get_mut(index).ok_or_else(gone)
}

fn take_out<T>(list: &mut Vec<T>, index: usize) -> Result<T, Failure> {
    item(list, index).map(drop).map(|()| list.remove(index))
}

/// With every other value at its default.
fn made<T: serde::de::DeserializeOwned>(value: &Value) -> Result<T, Failure> {
    json::typed("the tree", "", value)
}

fn unused_name(wanted: &str, taken: &[&String]) -> String {
    let stem = wanted.replace([',', '"', '*'], "");
    let stem: String = stem.trim().chars().take(LONGEST_NAME).collect();
    let stem = if stem.is_empty() { "state" } else { &stem };
    let name = |count| if count == 1 { stem.into() } else { format!("{stem} {count}") };
    (1..).map(name).find(|name| !taken.contains(&name)).unwrap_or_default()
}

fn add_parameter(tree: &mut Tree) -> Result<(), Failure> {
    let taken = Vec::from_iter(tree.parameters.iter().map(|own| &own.name));
    let name = unused_name(if taken.is_empty() { "speed" } else { "parameter" }, &taken);
    tree.parameters.push(made(&json!({ "name": name }))?);
    Ok(())
}

/// The name of the first parameter, which is made if there is none.
fn any_parameter(tree: &mut Tree) -> Result<String, Failure> {
    if tree.parameters.is_empty() {
        add_parameter(tree)?;
    }
    Ok(tree.parameters[0].name.clone())
}

fn follow_renaming(before: &Tree, tree: &mut Tree) {
    for (old, new) in before.states.iter().zip(&tree.states).filter(|(a, b)| a.name != b.name) {
        let ends = tree.transitions.iter_mut().flat_map(|own| [&mut own.from, &mut own.to]);
        for name in ends.chain(&mut tree.initial).filter(|name| **name == old.name) {
            name.clone_from(&new.name);
        }
    }
    for (old, new) in before.parameters.iter().zip(&tree.parameters) {
        let blends = tree.states.iter_mut().flat_map(|own| &mut own.blend);
        let conditions = tree.transitions.iter_mut().flat_map(|own| &mut own.conditions);
        let users = blends.map(|own| &mut own.parameter);
        for name in users.chain(conditions.map(|own| &mut own.parameter)) {
            if *name == old.name && old.name != new.name {
                name.clone_from(&new.name);
            }
        }
    }
}

fn remove_parameter(tree: &mut Tree, index: usize) -> Result<(), Failure> {
    let name = take_out(&mut tree.parameters, index)?.name;
    let states = tree.states.iter().filter(|own| own.blend.iter().any(|it| it.parameter == name));
    let transitions =
        tree.transitions.iter().filter(|own| own.conditions.iter().any(|it| it.parameter == name));
    let mut users = Vec::from_iter(states.map(|own| format!("the state {}", own.name)));
    users.extend(transitions.map(|own| format!("the transition from {} to {}", own.from, own.to)));
    match users.is_empty() {
        true => Ok(()),
        false => Err(Failure::Reported(format!("{name} is still used by {}", users.join(", ")))),
    }
}

fn add_transition(tree: &mut Tree) -> Result<(), Failure> {
    let parameter = any_parameter(tree)?;
    let names = Vec::from_iter(tree.states.iter().map(|own| own.name.as_str()));
    let mut pairs = (0..names.len()).flat_map(|from| (0..names.len()).map(move |to| (from, to)));
    let has = |from, to| tree.transitions.iter().any(|own| own.from == from && own.to == to);
    let (from, to, op) = match pairs.find(|&(from, to)| from != to && !has(names[from], names[to]))
    {
        Some((from, to)) => (names[from], names[to], if to > from { "gt" } else { "lte" }),
        None => ("*", *names.first().ok_or_else(gone)?, "gt"),
    };
    let condition = json!({ "parameter": parameter, "op": op, "value": 0.5 });
    tree.transitions.push(made(&json!({ "from": from, "to": to, "conditions": [condition] }))?);
    Ok(())
}

/// The first frame on which a key at `time_s` holds.
pub(crate) fn frame_of_key(time_s: f64, rate: Rate) -> u64 {
    (time_s * rate.fps() - 1e-6).ceil().max(0.0) as u64
}

impl TreeEdit {
    /// `clip_name` gives that of a clip of the take's file.
    pub(crate) fn apply(
        self,
        tree: &mut Tree,
        rate: Rate,
        clip_name: &dyn Fn(usize) -> String,
    ) -> Result<(), Failure> {
        match self {
            Self::Set(path, value) => {
                let mut changed = json::to_value(tree);
                let pointer = format!("/{}", path.replace('.', "/"));
                *changed.pointer_mut(&pointer).ok_or_else(gone)? = value;
                let before = std::mem::replace(tree, made(&changed)?);
                follow_renaming(&before, tree);
            }
            Self::AddState(clip) => {
                let taken = Vec::from_iter(tree.states.iter().map(|own| &own.name));
                let name = unused_name(&clip_name(clip), &taken);
                tree.states.push(made(&json!({ "name": name, "clip": ClipId(clip) }))?);
            }
            Self::RemoveState(index) => {
                let name = take_out(&mut tree.states, index)?.name;
                tree.transitions.retain(|own| own.from != name && own.to != name);
                tree.initial.take_if(|initial| *initial == name);
            }
            Self::AddBlendClip(index) => {
                let parameter = any_parameter(tree)?;
                let state = item(&mut tree.states, index)?;
                if let Some(clip) = state.clip.take() {
                    let clips = json!([{ "clip": clip, "threshold": 0 }]);
                    state.blend = made(&json!({ "parameter": parameter, "clips": clips }))?;
                }
                let clips = &mut state.blend.as_mut().ok_or_else(gone)?.clips;
                let mut last = *clips.last().ok_or_else(gone)?;
                last.threshold += 1.0;
                clips.push(last);
            }
            Self::RemoveBlendClip(index, clip) => {
                let state = item(&mut tree.states, index)?;
                take_out(&mut state.blend.as_mut().ok_or_else(gone)?.clips, clip)?;
                if let Some(blend) = state.blend.take_if(|blend| blend.clips.len() == 1) {
                    state.clip = Some(blend.clips[0].clip);
                }
            }
            Self::AddTransition => add_transition(tree)?,
            Self::RemoveTransition(index) => _ = take_out(&mut tree.transitions, index)?,
            Self::RaiseTransition(index) => {
                let transition = take_out(&mut tree.transitions, index)?;
                tree.transitions.insert(index.saturating_sub(1), transition);
            }
            Self::AddCondition(index) => {
                let condition =
                    json!({ "parameter": any_parameter(tree)?, "op": "gt", "value": 0.5 });
                item(&mut tree.transitions, index)?.conditions.push(made(&condition)?);
            }
            Self::RemoveCondition(index, condition) => {
                take_out(&mut item(&mut tree.transitions, index)?.conditions, condition)?;
            }
            Self::AddParameter => add_parameter(tree)?,
            Self::RemoveParameter(index) => remove_parameter(tree, index)?,
            Self::Key(index, frame, value) => {
                let parameter = item(&mut tree.parameters, index)?;
                let keys = &mut parameter.keys;
                keys.retain(|&[time_s, _]| frame_of_key(time_s, rate) != frame);
                let at = keys.partition_point(|&[time_s, _]| frame_of_key(time_s, rate) < frame);
                match frame {
                    0 => parameter.value = value,
                    _ => keys.insert(at, [rate.seconds_at(frame), value]),
                }
            }
        }
        Ok(())
    }
}
