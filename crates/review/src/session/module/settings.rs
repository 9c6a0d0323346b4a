//! A module's parameters and the switches of its stages, as a setup has them.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{
    Module,
    header::{Made, Param},
    request::ALL_STAGES,
};
use crate::document::{
    BadValue, Failure, Setting, lasting_name,
    setup::{ActorSetup, Playback, unit_of},
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Stage {
    pub name: &'static str,
    /// Whether the ghost runs it too. Any other is a pass.
    pub base: bool,
    pub enabled: bool,
}

/// Refuses what a setup asks of a take's keys, which a module does not have.
pub(super) fn check_applies(actor: &ActorSetup) -> Result<(), Failure> {
    let asked = [
        ("playback", !actor.playback.as_ref().is_none_or(Playback::is_plain)),
        ("take.tree", actor.take.tree.is_some()),
        ("take.curves", !actor.take.curves.is_empty()),
        ("take.repairs", !actor.take.repairs.is_empty()),
        ("against", actor.output().is_some()),
        ("ghost", actor.ghost.is_some()),
    ];
    let first = asked.into_iter().find(|(_, is_asked)| *is_asked);
    first.map_or(Ok(()), |(key, _)| Err(Failure::NotForModule(key)))
}

pub(super) fn check_params(declared: &[Param], actor: &ActorSetup) -> Result<(), BadValue> {
    actor.params.iter().try_for_each(|(name, value)| {
        let bad = |cause: String| Err(BadValue::new(format!("params.{name}"), cause));
        let Some(param) = declared.iter().find(|own| own.name == *name) else {
            let names = declared.iter().map(|own| own.name.as_str());
            return bad(Failure::no_such("parameter", name, names).to_string());
        };
        let beyond = |bound: Option<f64>, way: f64| {
            bound.filter(|bound| value.as_f64().is_some_and(|own| way * (own - bound) > 0.0))
        };
        match (&param.value, beyond(param.min, -1.0), beyond(param.max, 1.0)) {
            (Value::Number(_), ..) if !value.is_number() => bad(format!("{value} is no number")),
            (Value::Bool(_), ..) if !value.is_boolean() => {
                bad(format!("{value} is neither true nor false"))
            }
            (Value::String(_), ..) if !value.is_string() => {
                bad(format!("{value} is no text. Put it in double quotes"))
            }
            (_, Some(min), _) => bad(format!("{value} is below the least, which is {min}")),
            (_, _, Some(max)) => bad(format!("{value} is above the most, which is {max}")),
            _ => Ok(()),
        }
    })
}

pub(super) fn stages_of(made: &Made, actor: &ActorSetup) -> Result<Vec<Stage>, BadValue> {
    let passes = || made.stages.iter().filter(|own| !own.is_base).map(|own| own.name.as_str());
    let mut off = actor.stages.iter().filter(|(name, is_on)| !**is_on && *name != ALL_STAGES);
    if let Some((name, _)) = off.find(|(name, _)| passes().all(|own| own != *name)) {
        let cause = match made.stages.iter().any(|own| own.name == *name) {
            true => "it is a base stage, which the ghost runs too, so it has no switch".into(),
            false => Failure::no_such("stage", name, passes().chain([ALL_STAGES])).to_string(),
        };
        return Err(BadValue::new(format!("stages.{name}"), cause));
    }
    let switch = |name: &str| actor.stages.get(name).copied();
    let stages = made.stages.iter().map(|own| Stage {
        name: lasting_name(&own.name),
        base: own.is_base,
        enabled: own.is_base || switch(&own.name).or(switch(ALL_STAGES)).unwrap_or(true),
    });
    Ok(stages.collect())
}

impl Module {
    /// As the setup has it, or else the code.
    pub(crate) fn value_of<'a>(&'a self, param: &'a Param) -> &'a Value {
        self.main.params.get(&param.name).unwrap_or(&param.value)
    }

    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        let params = self.params.iter().map(|param| Setting {
            key: format!("params.{}", param.name),
            value: self.value_of(param).clone(),
            unit: unit_of(&param.name),
            description: param.description.clone(),
            min: param.min,
            max: param.max,
        });
        params.chain(self.stages.iter().filter(|stage| !stage.base).map(|stage| Setting {
            key: format!("stages.{}", stage.name),
            value: stage.enabled.into(),
            unit: "",
            description: "Whether this stage runs.".into(),
            min: None,
            max: None,
        }))
    }
}
