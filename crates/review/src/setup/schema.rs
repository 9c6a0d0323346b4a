//! Checks and lists settings by their JSON Schema, so that each range and description is stated once.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use super::Setup;
use crate::{Check, error::suggest, json};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Setup>().to_value()
});

/// What to do about a key that the schema lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    Refuse,
    /// Except for a corrector, without which no replay can be true.
    Pass,
}

/// Finds unknown keys and values out of range. An error is a path and a cause.
pub(super) fn check(setup: &Value, unknown: Unknown) -> Result<(), (String, String)> {
    check_at(setup, &SCHEMA, "", unknown)
}

fn check_at(
    value: &Value,
    schema: &Value,
    path: &str,
    unknown: Unknown,
) -> Result<(), (String, String)> {
    match value {
        Value::Object(map) if schema["type"] == "object" || schema["properties"].is_object() => {
            for (key, value) in map {
                let inner = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                let is_corrector = path.ends_with("correctors");
                match schema["properties"].get(key) {
                    Some(schema) => check_at(value, schema, &inner, unknown)?,
                    None if unknown == Unknown::Pass && !is_corrector => {}
                    None => {
                        let known = schema["properties"]
                            .as_object()
                            .into_iter()
                            .flat_map(|known| known.keys());
                        let what = if is_corrector { "corrector" } else { "setting" };
                        return Err((
                            inner,
                            format!(
                                "there is no {what} `{key}`. {}",
                                suggest(key, known.map(String::as_str))
                            ),
                        ));
                    }
                }
            }
        }
        Value::Array(list) => {
            if let Some(most) = schema["maxItems"].as_u64().filter(|&most| list.len() as u64 > most)
            {
                let what = if path == "actors" { "actors" } else { "entries" };
                return Err((
                    path.into(),
                    format!("it has {} {what}, and at most {most} can be used", list.len()),
                ));
            }
            for (index, value) in list.iter().enumerate() {
                check_at(value, &schema["items"], &format!("{path}[{index}]"), unknown)?;
            }
        }
        Value::Number(number) => {
            let [low, high] = ["minimum", "maximum"].map(|bound| schema[bound].as_f64());
            if let Some((low, high)) = low.zip(high)
                && number.as_f64().is_none_or(|number| !(low..=high).contains(&number))
            {
                return Err((
                    path.into(),
                    format!("{number} is outside the range {low} to {high}"),
                ));
            }
        }
        _ => {}
    }
    Ok(())
}

/// One value of a setup that a person might tune.
#[derive(Debug, Serialize)]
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
        let mut settings = Vec::new();
        list(&json::to_value(&self.fps), &SCHEMA["properties"]["fps"], "fps", &mut settings);
        list(
            &json::to_value(self.actor()),
            &SCHEMA["properties"]["actors"]["items"],
            "",
            &mut settings,
        );
        list(
            &json::to_value(&self.checks),
            &SCHEMA["properties"]["checks"],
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
fn unit_of(key: &str) -> &'static str {
    if let Some(check) = Check::ALL.iter().find(|check| key == format!("checks.{check}.limit")) {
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
