//! What a setup says of each corrector. Their names, settings and order are the registry's.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};
use stillpoint_motion::{Key, Sorting};
use stillpoint_solver::{Registration, Registry};

use super::Setup;
use crate::document::{BadValue, Failure};

/// Each corrector's settings by its name, with every value spelled out, in the order that they run.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Correctors(Map<String, Value>);

impl Correctors {
    /// What `written` leaves out takes its default. What `registry` does not know is kept as it is.
    pub(super) fn settle(written: &Value, registry: &Registry) -> Result<Self, BadValue> {
        let own = |corrector: &Registration| {
            let name = corrector.name;
            let settings = match written.get(name) {
                Some(given) => corrector.settle(given),
                None => Ok(corrector.defaults.clone()),
            };
            let at = |path, cause| BadValue::new(format!("correctors.{name}{path}"), cause);
            Ok((name.to_owned(), settings.map_err(|bad| at(bad.path, bad.cause))?))
        };
        let mut all: Map<_, _> =
            registry.registrations().iter().map(own).collect::<Result<_, _>>()?;
        for (name, settings) in written.as_object().into_iter().flatten() {
            all.entry(name).or_insert_with(|| settings.clone());
        }
        Ok(Self(all))
    }

    /// With every corrector at its defaults.
    pub(super) fn usual(registry: &Registry) -> Self {
        let registrations = registry.registrations().iter();
        Self(registrations.map(|own| (own.name.into(), own.defaults.clone())).collect())
    }

    /// The name and the settings of each one that is switched on.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.0.iter().map(|(name, settings)| (name.as_str(), settings));
        all.filter(|(_, settings)| !is_off(settings))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// With every corrector of `registry`. One that these lack is as `others` has it, or else off.
    pub(super) fn completed(&self, others: &Self, registry: &Registry) -> Self {
        let mut all = Self::usual(registry);
        registry.names().for_each(|name| all.switch(name, false));
        all.0.extend(others.0.clone().into_iter().chain(self.0.clone()));
        all
    }

    /// Does nothing for a name that is no corrector's.
    pub(crate) fn switch(&mut self, name: &str, is_on: bool) {
        if let Some(settings) = self.0.get_mut(name) {
            settings["enabled"] = is_on.into();
        }
    }

    /// Those that run, with settings other than their defaults.
    pub(crate) fn tuned<'a>(&self, registry: &'a Registry) -> Vec<&'a Registration> {
        let tuned = |(name, settings): (&str, &Value)| {
            registry.get(name).filter(|own| *settings != own.defaults && settings["weight"] != 0.0)
        };
        self.enabled().filter_map(tuned).collect()
    }

    pub(super) fn schema(registry: &Registry, generator: &mut SchemaGenerator) -> Schema {
        let registrations = registry.registrations().iter();
        let properties: Map<_, _> =
            registrations.map(|own| (own.name.into(), own.schema(generator).into())).collect();
        json_schema!({
            "description": "In the order that they run.",
            "type": "object",
            "properties": properties,
        })
    }
}

/// A corrector that is off decides no pose, so a setup may name it though this build lacks it.
pub(super) fn is_off(settings: &Value) -> bool {
    settings["enabled"] == false
}

/// The corrector of that name.
pub(crate) fn registered<'a>(
    name: &str,
    registry: &'a Registry,
) -> Result<&'a Registration, Failure> {
    registry.get(name).ok_or_else(|| {
        let names = Vec::from_iter(registry.names()).join(", ");
        let hint = format!(
            "This Stillpoint has {names}. If it is your team's own, use the build that registers it"
        );
        Failure::NoSuchName { what: "corrector", name: name.into(), hint }
    })
}

impl Setup {
    /// Without the correctors that its registry lacks, which are off and so decide no pose.
    pub(in crate::document) fn without_foreign_correctors(mut self) -> Self {
        for actor in &mut self.actors {
            actor.correctors.0.retain(|name, _| self.registry.get(name).is_some());
            actor.weights.0.retain(|name, _| self.registry.get(name).is_some());
        }
        self
    }
}

impl Default for Correctors {
    fn default() -> Self {
        Self::usual(&Registry::default())
    }
}

impl<'de> Deserialize<'de> for Correctors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Map::deserialize(deserializer)?.into();
        Self::settle(&written, &Registry::default()).map_err(de::Error::custom)
    }
}

impl JsonSchema for Correctors {
    fn schema_name() -> Cow<'static, str> {
        "Correctors".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Self::schema(&Registry::default(), generator)
    }
}

/// For each corrector, keys of one number from 0 to 1 over the seconds of the review.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Weights(pub(crate) BTreeMap<String, Vec<Key>>);

impl Weights {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn schema(registry: &Registry, generator: &mut SchemaGenerator) -> Schema {
        let keys = generator.subschema_for::<Vec<Key>>();
        let properties = BTreeMap::from_iter(registry.names().map(|name| (name, &keys)));
        json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
    }
}

impl Serialize for Weights {
    /// A setup's id is made of its text, in which the built-in ones come in the order that they run.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut entries, built_in) = (Vec::from_iter(&self.0), Registry::default());
        entries.order_by_key(|(name, _)| built_in.names().take_while(|own| own != name).count());
        serializer.collect_map(entries)
    }
}

impl JsonSchema for Weights {
    fn schema_name() -> Cow<'static, str> {
        "Weights".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Self::schema(&Registry::default(), generator)
    }
}
