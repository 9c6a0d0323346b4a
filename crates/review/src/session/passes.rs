//! Binds an actor's correctors through the registry, and plays its take again with one of them changed.

use std::collections::BTreeMap;

use serde_json::Value;
use stillpoint_motion::{Curve, Helpers, Keys};
use stillpoint_solver::{Contacts, Player, Registration, Registry, Rig, Stack};

use super::{Session, Variant};
use crate::document::{
    BadValue,
    setup::{ActorSetup, registered},
};

#[derive(Default)]
pub(super) struct Passes {
    pub(super) stack: Stack,
    /// The correctors that could not be bound, by reason.
    pub(super) refusals: BTreeMap<String, Vec<&'static str>>,
}

impl Passes {
    pub(super) fn bind(
        asked: &ActorSetup,
        registry: &Registry,
        rig: &Rig,
        contacts: &Contacts,
    ) -> Result<Self, BadValue> {
        asked.weights.0.keys().try_for_each(|name| weight_of(asked, name).map(drop))?;
        let helpers = rig.body().map(Helpers::of).unwrap_or_default();
        let mut passes = Self { stack: Stack::with_helpers(helpers), ..Self::default() };
        for (name, settings) in asked.correctors.enabled() {
            let corrector = registered(name, registry)
                .map_err(|cause| BadValue::new(format!("correctors.{name}"), cause))?;
            if let Err(reason) =
                corrector.bind(settings, rig, weight_of(asked, name)?, &mut passes.stack)
                && (corrector.is_missed)(settings, contacts, &reason)
            {
                passes.refusals.entry(reason.to_string()).or_default().push(corrector.name);
            }
        }
        Ok(passes)
    }
}

/// None for a corrector whose weight is not keyed over time.
fn weight_of(asked: &ActorSetup, name: &str) -> Result<Option<Curve>, BadValue> {
    let curve = |keys: &Vec<_>| {
        Keys::new(keys.clone(), 1, false)?.to_curve().map_err(|error| error.to_string())
    };
    let weight = asked.weights.0.get(name).map(curve).transpose();
    weight.map_err(|cause| BadValue::new(format!("weights.{name}"), cause))
}

impl Session {
    /// The same take and contacts, with one pass left out.
    pub(crate) fn player_without(&self, pass: &str) -> Player {
        let mut rerun = None;
        self.play_variants(&[Variant::Off(pass)], [0, self.last_frame()], |_, own| {
            rerun = Some(own)
        });
        // A module that cannot run without it is left as it is.
        let left_out = if self.actor().module.is_some() { "" } else { pass };
        rerun.unwrap_or_else(|| self.player().with_stack(self.player().stack().without(left_out)))
    }

    /// The same take and contacts, with one corrector under other settings.
    pub(crate) fn player_with_settings(
        &self,
        corrector: &Registration,
        settings: &Value,
    ) -> Player {
        // The weights were found sound when the session opened.
        let weight = weight_of(self.setup().actor(), corrector.name).ok().flatten();
        let mut usual = Stack::default();
        match corrector.bind(settings, &self.actor().solver_rig, weight, &mut usual) {
            Ok(()) => self.player().with_stack(self.player().stack().with_replacements(&usual)),
            Err(_) => self.player_without(corrector.name),
        }
    }
}
