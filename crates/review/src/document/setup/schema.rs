//! Checks and lists settings by their JSON Schema, so that each range and description is stated once.

use std::{borrow::Cow, sync::LazyLock};

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;
use stillpoint_solver::Registry;

use super::{Correctors, Setup, Weights, correctors::is_off, registered};
use crate::document::{BadValue, CheckId, Failure, json};

/// The JSON Schema of a `Document` that holds setups.
pub(in crate::document) fn schema_text<Document: JsonSchema>(registry: &Registry) -> String {
    let mut generator = SchemaGenerator::default();
    // The root lists all that is defined by then, so the settings of each corrector go first.
    let own = [Correctors::schema, Weights::schema].map(|schema| schema(registry, &mut generator));
    let mut schema = generator.into_root_schema_for::<Document>().to_value();
    for (name, own) in [Correctors::schema_name(), Weights::schema_name()].iter().zip(own) {
        schema["$defs"][name.as_ref()] = own.into();
    }
    json::to_text(&schema)
}

/// Of a setup, with no references to follow.
fn inline_schema(registry: &Registry) -> Cow<'static, Value> {
    fn generate(registry: &Registry) -> Value {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let mut generator = settings.into_generator();
        let mut schema = generator.root_schema_for::<Setup>().to_value();
        let actor = &mut schema["properties"]["actors"]["items"]["properties"];
        actor["correctors"] = Correctors::schema(registry, &mut generator).into();
        actor["weights"] = Weights::schema(registry, &mut generator).into();
        schema
    }
    static BUILT_IN: LazyLock<Value> = LazyLock::new(|| generate(&Registry::default()));
    match *registry == Registry::default() {
        true => Cow::Borrowed(&BUILT_IN),
        false => Cow::Owned(generate(registry)),
    }
}

/// What to do about a key that the schema lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    Refuse,
    /// Except for a corrector that is on, without which no replay can be true.
    Pass,
}

/// Finds unknown keys and values out of range.
pub(super) fn check(setup: &Value, registry: &Registry, unknown: Unknown) -> Result<(), BadValue> {
    Rules { setup, registry, unknown }.check(setup, &inline_schema(registry), "")
}

struct Rules<'a> {
    setup: &'a Value,
    registry: &'a Registry,
    unknown: Unknown,
}

impl Rules<'_> {
    fn check(&self, value: &Value, schema: &Value, path: &str) -> Result<(), BadValue> {
        match value {
            Value::Object(map)
                if schema["type"] == "object" || schema["properties"].is_object() =>
            {
                for (key, own) in map {
                    let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                    // A map of a team's own settings takes any key.
                    let any = Some(&schema["additionalProperties"]).filter(|any| any.is_object());
                    match schema["properties"].get(key).or(any) {
                        Some(schema) => self.check(own, schema, &inner)?,
                        None => self
                            .check_unknown(key, value, schema, path)
                            .map_err(|cause| BadValue::new(inner, cause))?,
                    }
                }
            }
            Value::Array(list) => {
                if let Some(most) =
                    schema["maxItems"].as_u64().filter(|&most| list.len() as u64 > most)
                {
                    let what = if path == "actors" { "actors" } else { "entries" };
                    let cause =
                        format!("it has {} {what}, and at most {most} can be used", list.len());
                    return Err(BadValue::new(path, cause));
                }
                for (index, value) in list.iter().enumerate() {
                    self.check(value, &schema["items"], &format!("{path}[{index}]"))?;
                }
            }
            Value::Number(number) => {
                let [low, high] = ["minimum", "maximum"].map(|bound| schema[bound].as_f64());
                let is_within = |own: f64| {
                    low.is_none_or(|low| own >= low) && high.is_none_or(|high| own <= high)
                };
                if !number.as_f64().is_some_and(is_within) {
                    let cause = match (low, high) {
                        (Some(low), Some(high)) => {
                            format!("{number} is outside the range {low} to {high}")
                        }
                        (Some(low), None) => format!("{number} is below the least, which is {low}"),
                        (None, high) => format!(
                            "{number} is above the most, which is {}",
                            high.unwrap_or(f64::MAX)
                        ),
                    };
                    return Err(BadValue::new(path, cause));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// For a `key` that the object at `path` should not have.
    fn check_unknown(
        &self,
        key: &str,
        object: &Value,
        schema: &Value,
        path: &str,
    ) -> Result<(), Failure> {
        let known = schema["properties"].as_object().into_iter().flat_map(|known| known.keys());
        let no_such = |what| Err(Failure::no_such(what, key, known.map(String::as_str)));
        if !path.ends_with("].correctors") {
            let is_idle_weight = path.ends_with("].weights") && self.is_switched_off(key);
            return if is_idle_weight || self.unknown == Unknown::Pass {
                Ok(())
            } else {
                no_such("setting")
            };
        }
        // Another build writes out every corrector, where a person who mistypes one does not.
        let is_written_out = Registry::default().names().all(|name| object.get(name).is_some());
        match (is_written_out || self.unknown == Unknown::Pass, is_off(&object[key])) {
            (true, true) => Ok(()),
            (true, false) => registered(key, self.registry).map(drop),
            (false, _) => no_such("corrector"),
        }
    }

    fn is_switched_off(&self, corrector: &str) -> bool {
        let mut actors = self.setup["actors"].as_array().into_iter().flatten();
        actors.any(|actor| is_off(&actor["correctors"][corrector]))
    }
}

/// One value of a setup that a person might tune.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Setting {
    /// As [`Setup::set`] takes it.
    pub key: String,
    pub value: Value,
    /// Empty for a switch, a choice or a ratio.
    pub unit: &'static str,
    pub description: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Setup {
    pub(crate) fn settings(&self) -> Vec<Setting> {
        let (mut settings, schema) = (Vec::new(), inline_schema(&self.registry));
        list(&json::to_value(&self.fps), &schema["properties"]["fps"], "fps", &mut settings);
        let mut actor = json::to_value(self.clone().without_foreign_correctors().actor());
        // A module's own settings are listed from its run.
        for key in ["correctors", "params", "stages"].into_iter().filter(|_| self.plays_module()) {
            actor[key] = Value::Null;
        }
        list(&actor, &schema["properties"]["actors"]["items"], "", &mut settings);
        list(
            &json::to_value(&self.checks),
            &schema["properties"]["checks"],
            "checks",
            &mut settings,
        );
        settings
    }
}

fn list(value: &Value, schema: &Value, key: &str, settings: &mut Vec<Setting>) {
    match value {
        Value::Object(map) => {
            for (name, value) in map.iter().filter(|(name, _)| {
                !["id", "kind", "input", "roles", "tree"].contains(&name.as_str())
                    || key.starts_with("correctors")
            }) {
                let key = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                list(value, &schema["properties"][name], &key, settings);
            }
        }
        Value::Null | Value::Array(_) => {}
        _ => settings.push(Setting {
            key: key.into(),
            value: value.clone(),
            unit: unit_of(key),
            description: schema["description"].as_str().unwrap_or_default().replace('\n', " "),
            min: schema["minimum"].as_f64(),
            max: schema["maximum"].as_f64(),
        }),
    }
}

/// A setting's name ends in its unit, unless it is a check's limit.
pub(crate) fn unit_of(key: &str) -> &'static str {
    if let Some(check) = CheckId::all().find(|check| key == format!("checks.{check}.limit")) {
        return check.unit();
    }
    let units = [
        ("_m", "m"),
        ("_s", "s"),
        ("_mps", "m/s"),
        ("_mps2", "m/s²"),
        ("_deg", "deg"),
        ("_dps", "deg/s"),
        ("_dps2", "deg/s²"),
        ("per_unit", "m"),
        ("fps", "frames/s"),
        ("playback.time", "s"),
    ];
    units.into_iter().find(|(ending, _)| key.ends_with(ending)).map_or("", |(_, unit)| unit)
}
