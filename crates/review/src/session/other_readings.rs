//! What else a file's unit, up axis or floor may be, where the guess was close.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use stillpoint_motion::UpAxis;

use super::{Actor, LoadedRig};
use crate::document::json;

/// A value to try, where a guess may be wrong.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OtherReading {
    /// As `--set` takes it.
    pub key: String,
    pub value: Value,
    /// Such as "Z up".
    pub label: String,
    /// The one of the review's warnings that names it.
    pub warning: String,
}

fn axis_in_words(up: UpAxis) -> String {
    format!("{} up", json::to_value(&up).as_str().unwrap_or_default().to_uppercase())
}

fn unit_in_words(unit_m: f64) -> String {
    let named =
        [(1.0, "metres"), (0.01, "centimetres"), (0.001, "millimetres"), (0.0254, "inches")];
    let name = named.into_iter().find(|(own_m, _)| (unit_m / own_m - 1.0).abs() < 1e-6);
    name.map_or_else(|| format!("units of {unit_m:.2e} m"), |(_, name)| name.into())
}

impl LoadedRig {
    /// `owner` is its key in an actor's setup.
    fn other_readings(&self, owner: &str) -> Vec<OtherReading> {
        let (space, rivals) = (self.space, self.rivals);
        let reading = |part: &str, value: Value, taken: String, label: String| {
            let key = format!("{owner}.space.{part}");
            let shown = value.as_str().map_or(value.to_string(), String::from);
            let warning = format!(
                "{}: it is read {taken}, but may have {label}. If so, set {key}={shown}",
                self.source.name
            );
            OtherReading { key, value, label, warning }
        };
        let up = rivals.up.map(|up| {
            reading(
                "up",
                json::to_value(&up),
                format!("with {}", axis_in_words(space.up)),
                axis_in_words(up),
            )
        });
        let unit = rivals.metres_per_unit.map(|unit_m| {
            let taken = format!("in {}", unit_in_words(space.metres_per_unit));
            reading("metres_per_unit", unit_m.into(), taken, unit_in_words(unit_m))
        });
        // A character is placed by its take, and not by its own floor.
        let floor = rivals.floor_m.filter(|_| owner == "take").map(|floor_m| {
            let taken = format!("with its floor at {} m", space.floor_m);
            reading("floor_m", floor_m.into(), taken, format!("its floor at {floor_m} m"))
        });
        [up, unit, floor].into_iter().flatten().collect()
    }
}

impl Actor {
    pub(crate) fn other_readings(&self) -> Vec<OtherReading> {
        let recorded = self.recordings.output().map(|recording| &recording.rig.source.name);
        let character = self.character.iter().filter(|rig| Some(&rig.source.name) != recorded);
        let others = character.flat_map(|rig| rig.other_readings("character"));
        self.take.other_readings("take").into_iter().chain(others).collect()
    }
}
