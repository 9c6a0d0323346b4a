//! Changes one value of a setup, by its dotted path.

use serde_json::{Value, json};
use stillpoint_formats::{Place, Problem};

use super::{Setup, TakeKind, schema::Unknown};
use crate::document::{Error, Failure, json};

impl Setup {
    /// Sets the value at `key`: a dotted path into the setup, or into its chosen actor.
    pub fn set(&mut self, key: &str, value: Value) -> Result<(), Error> {
        let refusal = |cause: &str| Failure::CannotSet { key: key.into(), cause: cause.into() };
        if key == "actor" {
            return self.choose(value.as_str().ok_or_else(|| refusal("expected an actor's id"))?);
        }
        let (mut setup, chosen) = (json::to_value(self), self.chosen());
        let first = key.split('.').next().unwrap_or(key);
        if ["against", "ghost", "channels"].contains(&first)
            && first != key
            && setup["actors"][chosen].get(first).is_none()
            && !key.ends_with(".input")
        {
            return Err(refusal(&format!("no file is given with --{first}")).into());
        }
        // An empty list is not written, but can be added to.
        setup["checks"]["waivers"] = json::to_value(&self.checks.waivers);
        setup["actors"][chosen]["take"]["repairs"] = json::to_value(&self.actor().take.repairs);
        let mut slot =
            if setup.get(first).is_some() { &mut setup } else { &mut setup["actors"][chosen] };
        for part in key.split('.') {
            slot = within(slot, part)
                .ok_or_else(|| refusal(&format!("there is no `{part}` there")))?;
        }
        *slot = value;
        let was_tree = self.actor().take.kind == TakeKind::Tree;
        self.correctors_are_known(&setup).map_err(|cause| refusal(&cause.to_string()))?;
        follow_up(&mut setup, chosen, key, self.actor_id());
        // A tree's length says nothing about a clip.
        if was_tree && setup["actors"][chosen]["take"]["kind"] == "clip" {
            setup["actors"][chosen]["take"]["duration_s"] = Value::Null;
        }
        for (index, actor) in self.actors.iter().enumerate() {
            // Hand-set contacts stay at their moments under another rate.
            if key == "fps" && !actor.contacts.overrides.is_empty() {
                setup["actors"][index]["overrides_fps"] = json!(actor.overrides_fps.or(self.fps));
            }
        }
        *self =
            Self::from_value(&self.registry, "", "", &setup, Unknown::Refuse).map_err(|error| {
                match error {
                    Failure::InFile(Problem { place: Place::Path(path), cause, .. }) => {
                        // Where a whole tree or list was set, the place within it is the news.
                        match path.split_once(key).map(|(_, within)| within.trim_start_matches('.'))
                        {
                            None | Some("") => refusal(&cause),
                            Some(within) => refusal(&format!("{within}: {cause}")),
                        }
                    }
                    other => other,
                }
            })?;
        Ok(())
    }

    /// Refuses a corrector that `changed` names, and that neither the registry nor this setup has.
    fn correctors_are_known(&self, changed: &Value) -> Result<(), Failure> {
        let actors = changed["actors"].as_array().into_iter().flatten();
        let mut names =
            actors.filter_map(|actor| actor["correctors"].as_object()).flat_map(|all| all.keys());
        let is_new = |name: &&String| self.actors.iter().all(|actor| !actor.correctors.has(name));
        match names.find(is_new) {
            Some(name) => Err(Failure::no_such("corrector", name, self.registry.names())),
            None => Ok(()),
        }
    }
}

/// Makes the entry if it is lacking. One past the end of a list adds to it.
fn within<'a>(value: &'a mut Value, part: &str) -> Option<&'a mut Value> {
    if value.is_null() {
        *value = json!({});
    }
    match value {
        Value::Object(map) => Some(map.entry(part).or_insert(Value::Null)),
        Value::Array(list) => {
            let index: usize = part.parse().ok()?;
            list.extend((index == list.len()).then_some(Value::Null));
            list.get_mut(index)
        }
        _ => None,
    }
}

/// Brings into line what depends on `key`, which has just been set.
fn follow_up(setup: &mut Value, chosen: usize, key: &str, old_id: &str) {
    let actor = &mut setup["actors"][chosen];
    match key {
        "take.clip" => {
            actor["take"]["kind"] = json!("clip");
            if let Some(playback) = actor.get_mut("playback").and_then(Value::as_object_mut) {
                playback.retain(|key, _| key != "clip" && key != "time");
            }
        }
        "take.tree" => {
            let has_tree = !actor["take"]["tree"].is_null();
            actor["take"]["kind"] = json!(if has_tree { "tree" } else { "clip" });
        }
        "contacts.overrides" => actor["overrides_fps"] = Value::Null,
        "id" => {
            let id = actor["id"].clone();
            for list in ["/props", "/checks/waivers"] {
                let items = setup.pointer_mut(list).and_then(Value::as_array_mut);
                let own = items.into_iter().flatten().filter(|item| item["actor"] == old_id);
                own.for_each(|item| item["actor"] = id.clone());
            }
            setup["actor"] = id;
        }
        _ => {}
    }
    if key.starts_with("playback") || ["take.clip", "take.tree", "take.kind"].contains(&key) {
        setup["checks"]["loops"] = Value::Null;
    }
}
