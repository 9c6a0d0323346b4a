//! The one door for correctors: each has a name, a type of settings, and a way to bind to a rig.

use std::{
    fmt,
    panic::RefUnwindSafe,
    sync::{Arc, LazyLock},
};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use stillpoint_motion::Curve;

use crate::{CannotBind, Contacts, Corrector, Faded, Recorded, Rig, RunKind, Stack, correctors};

const SWITCH: &str = "enabled";

/// The correctors that a setup can name, in the order that they run. It starts with the built-in ones.
#[derive(Clone)]
pub struct Registry(Arc<[Registration]>);

/// One corrector of a [`Registry`]. Its settings cross as JSON.
#[doc(hidden)]
#[derive(Clone)]
pub struct Registration {
    pub name: &'static str,
    pub defaults: Value,
    typed: Arc<dyn Typed + Send + Sync + RefUnwindSafe>,
    /// Whether a rig that it cannot drive is worth a warning.
    pub is_missed: fn(&Value, &Contacts, &CannotBind) -> bool,
}

/// A value that a corrector's settings cannot hold.
#[doc(hidden)]
#[derive(Debug)]
pub struct BadSetting {
    /// Within those settings. It is empty, or starts with a dot.
    pub path: String,
    pub cause: String,
}

impl Default for Registry {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Registry> =
            LazyLock::new(|| Registry(correctors::built_in().into()));
        BUILT_IN.clone()
    }
}

impl Registry {
    /// With one more corrector, which runs after the others.
    ///
    /// `Settings` is a struct, or `()` for none. Setups hold it under `correctors.NAME`, with a
    /// switch `enabled` beside its fields. `bind` makes the corrector for one rig.
    ///
    /// # Panics
    /// If the name is taken, or has anything but ASCII letters, digits and `_`, or if JSON cannot hold a default.
    #[must_use]
    pub fn with<Settings, C>(
        self,
        name: &'static str,
        bind: fn(&Settings, &Rig) -> Result<C, CannotBind>,
    ) -> Self
    where
        Settings: Default + Serialize + DeserializeOwned + JsonSchema + 'static,
        C: Corrector + 'static,
    {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        assert!(
            !name.is_empty() && name.chars().all(is_plain),
            "`{name}` cannot name a corrector: use ASCII letters, digits and `_`"
        );
        let reserved = ["all", Recorded::NAME, RunKind::Tree.name(), RunKind::Playback.name()];
        assert!(
            !reserved.contains(&name) && self.get(name).is_none(),
            "`{name}` cannot name a corrector: it is taken"
        );
        Self(self.0.iter().cloned().chain([Registration::new(name, bind)]).collect())
    }

    /// In the order that they run.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|registration| registration.name)
    }

    /// Adds the correctors of `other` that it lacks.
    #[doc(hidden)]
    pub fn widen_to(&mut self, other: &Self) {
        let more = other.0.iter().filter(|theirs| self.get(theirs.name).is_none());
        self.0 = self.0.iter().chain(more).cloned().collect();
    }

    #[doc(hidden)]
    pub fn registrations(&self) -> &[Registration] {
        &self.0
    }

    #[doc(hidden)]
    pub fn get(&self, name: &str) -> Option<&Registration> {
        self.0.iter().find(|registration| registration.name == name)
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.names()).finish()
    }
}

/// Registries are equal where they have the same names in the same order.
impl PartialEq for Registry {
    fn eq(&self, other: &Self) -> bool {
        self.names().eq(other.names())
    }
}

impl Registration {
    pub(crate) fn new<Settings, C>(
        name: &'static str,
        bind: fn(&Settings, &Rig) -> Result<C, CannotBind>,
    ) -> Self
    where
        Settings: Default + Serialize + DeserializeOwned + JsonSchema + 'static,
        C: Corrector + 'static,
    {
        let own = written(&Settings::default());
        assert!(
            own.is_object() || own.is_null(),
            "the settings of `{name}` must be a struct or ()"
        );
        let defaults = with_switch(true, own.clone());
        let typed = Arc::new(Binder { bind, own });
        if let Err(BadSetting { path, cause }) = typed.read(&defaults) {
            panic!("the default of `{name}{path}` cannot be stored as JSON: {cause}");
        }
        Self { name, defaults, typed, is_missed: |_, _, _| true }
    }

    pub(crate) fn missed_if(self, is_missed: fn(&Value, &Contacts, &CannotBind) -> bool) -> Self {
        Self { is_missed, ..self }
    }

    /// `given`, checked and with every value spelled out.
    pub fn settle(&self, given: &Value) -> Result<Value, BadSetting> {
        let is_enabled = given
            .get(SWITCH)
            .map_or(Ok(true), bool::deserialize)
            .map_err(|error| BadSetting { path: format!(".{SWITCH}"), cause: error.to_string() })?;
        Ok(with_switch(is_enabled, self.typed.settle(given)?))
    }

    /// Adds the corrector to `stack`, under `weight` if that is keyed over time.
    pub fn bind(
        &self,
        settings: &Value,
        rig: &Rig,
        weight: Option<Curve>,
        stack: &mut Stack,
    ) -> Result<(), CannotBind> {
        self.typed.bind(self.name, settings, rig, weight, stack)
    }

    /// The JSON Schema of its settings.
    pub fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        let mut schema = self.typed.schema(generator);
        schema.insert("default".into(), self.defaults.clone());
        schema
    }
}

/// By way of text, in which an `f32` of 0.3 stays 0.3.
fn written(settings: &impl Serialize) -> Value {
    let value = serde_json::to_string(settings).and_then(|text| serde_json::from_str(&text));
    value.expect("a corrector's settings can be written as JSON")
}

/// A switch among `settings` keeps its own value.
fn with_switch(is_enabled: bool, settings: Value) -> Value {
    let mut all = Map::from_iter([(SWITCH.into(), is_enabled.into())]);
    if let Value::Object(own) = settings {
        all.extend(own);
    }
    all.into()
}

/// What needs to know a corrector's types.
trait Typed {
    fn settle(&self, given: &Value) -> Result<Value, BadSetting>;
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn bind(
        &self,
        name: &'static str,
        settings: &Value,
        rig: &Rig,
        weight: Option<Curve>,
        stack: &mut Stack,
    ) -> Result<(), CannotBind>;
}

struct Binder<Settings, C> {
    bind: fn(&Settings, &Rig) -> Result<C, CannotBind>,
    /// The defaults, as `Settings` itself writes them.
    own: Value,
}

/// `given` over `defaults`, without a switch that those lack.
fn over_defaults(given: &Value, defaults: &Value) -> Value {
    match (given, defaults) {
        (Value::Object(given), Value::Object(defaults)) => {
            let is_own =
                |(key, _): &(String, Value)| key != SWITCH || defaults.contains_key(SWITCH);
            Value::Object(
                defaults.clone().into_iter().chain(given.clone()).filter(is_own).collect(),
            )
        }
        (Value::Object(_), _) => Value::Null,
        _ => given.clone(),
    }
}

impl<Settings: DeserializeOwned, C> Binder<Settings, C> {
    fn read(&self, given: &Value) -> Result<Settings, BadSetting> {
        serde_path_to_error::deserialize(&over_defaults(given, &self.own)).map_err(|error| {
            let path = error.path().iter().next().map(|_| format!(".{}", error.path()));
            BadSetting { path: path.unwrap_or_default(), cause: error.inner().to_string() }
        })
    }
}

impl<Settings, C> Typed for Binder<Settings, C>
where
    Settings: Serialize + DeserializeOwned + JsonSchema,
    C: Corrector + 'static,
{
    fn settle(&self, given: &Value) -> Result<Value, BadSetting> {
        self.read(given).map(|settings| written(&settings))
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        if self.own.get(SWITCH).is_some() {
            return generator.subschema_for::<Settings>();
        }
        let mut schema = Settings::json_schema(generator);
        let mut properties = json!({ SWITCH: { "type": "boolean", "default": true } });
        for (key, value) in
            schema.get("properties").and_then(Value::as_object).into_iter().flatten()
        {
            properties[key] = value.clone();
        }
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), properties);
        schema.remove("required");
        schema
    }

    fn bind(
        &self,
        name: &'static str,
        settings: &Value,
        rig: &Rig,
        weight: Option<Curve>,
        stack: &mut Stack,
    ) -> Result<(), CannotBind> {
        let settings = self.read(settings).map_err(|bad| CannotBind(bad.cause))?;
        let corrector = (self.bind)(&settings, rig)?;
        match weight {
            Some(weight) => stack.push_as(name, Faded::new(corrector, weight)),
            None => stack.push_as(name, corrector),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Lean {
        angle_deg: f32,
        lag_s: f64,
    }

    fn bind<Settings>(_: &Settings, _: &Rig) -> Result<Recorded, CannotBind> {
        Ok(Recorded { motion: None, channels: Vec::new() })
    }

    #[test]
    fn settings_get_a_switch_and_their_defaults() {
        let lean = Registration::new("lean", bind::<Lean>);
        let settled = lean.settle(&json!({ "angle_deg": 0.3, "enabled": false })).unwrap();
        assert_eq!(settled.to_string(), r#"{"enabled":false,"angle_deg":0.3,"lag_s":0.0}"#);
        assert_eq!(lean.settle(&json!({ "lag_s": "long" })).unwrap_err().path, ".lag_s");
        assert_eq!(lean.settle(&json!({ "enabled": 1 })).unwrap_err().path, ".enabled");

        let bare = Registration::new("bare", bind::<()>);
        assert_eq!(bare.settle(&json!({})).unwrap(), json!({ "enabled": true }));
        let schema = bare.schema(&mut SchemaGenerator::default());
        assert_eq!(schema.pointer("/properties/enabled/type"), Some(&json!("boolean")));
    }

    #[test]
    #[should_panic(expected = "`lean` cannot name a corrector: it is taken")]
    fn a_name_is_registered_once() {
        _ = Registry::default().with("lean", bind::<()>).with("lean", bind::<Lean>);
    }
}
