//! Finds the one setting of a corrector that accounts for a fault, by replaying with each of them changed.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use stillpoint_motion::Sorting;
use stillpoint_solver::Stack;

use crate::{
    checks::{Meter, Reading},
    diagnose::{
        Inquiry,
        origin::Trial,
        param_values::{COARSE, distance},
    },
    session::{Module, Variant},
};

/// These turn a corrector down as a whole, which says nothing of what is wrong with it.
const SWITCHES: [&str; 2] = ["enabled", "weight"];
/// A number is tried at these multiples, in each way at the first that its range allows.
const MULTIPLES: [[f64; 2]; 2] = [[8.0, 3.0], [0.125, 0.3]];
/// Where more settings than this each remove a fault, none of them accounts for it.
const MOST: usize = 2;

/// A value of one setting under which a fault is gone.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Remedy {
    /// As `--set` takes it.
    pub key: String,
    pub value: Value,
    /// What it is in the flag's setup.
    pub was: Value,
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={} (it is {})", self.key, self.value, self.was)
    }
}

impl Inquiry<'_> {
    /// A setting that was changed is tried at its default first. If that is not it, the defaults themselves are in doubt.
    pub(crate) fn remedies(&self, corrector: &str, fault: &Reading) -> Vec<Remedy> {
        if let Some(module) = &self.session.actor().module {
            return self.remedies_among_params(module, fault);
        }
        let setup = self.session.setup();
        let mut ours =
            setup.actor().correctors.enabled().filter(|_| !self.session.has_own_passes());
        let settings = ours.find(|(name, _)| *name == corrector);
        let Some((own, (_, settings))) = setup.registry.get(corrector).zip(settings) else {
            return Vec::new();
        };
        let all = || settings.as_object().into_iter().flatten();
        let key_of = |name: &str| format!("correctors.{corrector}.{name}");
        let remedy =
            |name: &String, value: Value| {
                let mut changed = settings.clone();
                changed[name] = value.clone();
                // A value that it cannot be bound with is no remedy.
                own.bind(&changed, &self.session.actor().solver_rig, None, &mut Stack::default())
                    .ok()?;
                let trial = Trial::Setting(format!("{}={value}", key_of(name)));
                let play = || self.session.player_with_settings(own, &changed);
                self.is_gone(&self.measured_under(trial, None, fault, play), fault)
                    .then(|| Remedy { key: key_of(name), value, was: settings[name].clone() })
            };
        let changed = all().filter(|(name, value)| own.defaults[name] != **value);
        let undone = Vec::from_iter(
            changed.filter_map(|(name, _)| remedy(name, own.defaults[name].clone())),
        );
        if !undone.is_empty() {
            return if undone.len() <= MOST { undone } else { Vec::new() };
        }
        let probe = |(name, value): (&String, &Value)| {
            let is_allowed =
                |value: &Value| setup.clone().set(&key_of(name), value.clone()).is_ok();
            others_than(value)
                .into_iter()
                .filter_map(|way| way.into_iter().find(is_allowed))
                .find_map(|value| remedy(name, value))
        };
        let probes = all().filter(|(name, _)| !SWITCHES.contains(&name.as_str())).filter_map(probe);
        Some(Vec::from_iter(probes.take(MOST + 1)))
            .filter(|found| found.len() <= MOST)
            .unwrap_or_default()
    }

    /// A parameter can often remove a fault by taking the whole effect away, so those that change the motion least come first.
    fn remedies_among_params(&self, module: &Module, fault: &Reading) -> Vec<Remedy> {
        let (session, subject) = (self.session, &self.subjects.solved);
        let (variants, frames) = (COARSE.variants(module), Meter::around(subject, fault).frames());
        let (joints, mut found) = (session.played().figure_joints(), Vec::new());
        let mut usual = Vec::new();
        session.player().replay(frames.clone(), |_, layers, _| usual.push(layers.solved.clone()));
        session.play_variants(&variants, [*frames.start(), *frames.end()], |index, player| {
            let (mut meter, mut size) = (Meter::around(subject, fault), 0.0);
            player.replay(frames.clone(), |frame, layers, _| {
                meter.read(frame, layers);
                size +=
                    distance(&usual[(frame - frames.start()) as usize], &layers.solved, &joints);
            });
            if let (true, Variant::Param(name, value)) =
                (self.is_gone(&meter.finish(), fault), &variants[index])
            {
                found.push((size, *name, value.clone()));
            }
        });
        found.order_by(|a, b| a.0.total_cmp(&b.0));
        let is_best = |&at: &usize| found[..at].iter().all(|other| other.1 != found[at].1);
        let remedy = |at: usize| {
            let param = module.params.iter().find(|own| own.name == found[at].1)?;
            let (key, was) = (format!("params.{}", param.name), module.value_of(param).clone());
            Some(Remedy { key, value: found[at].2.clone(), was })
        };
        (0..found.len()).filter(is_best).take(MOST).filter_map(remedy).collect()
    }
}

/// For each way that `value` can be changed, the values to try.
fn others_than(value: &Value) -> Vec<Vec<Value>> {
    let tidy = |number: f64| match value.is_f64() {
        true => Value::from(format!("{number:.1e}").parse().unwrap_or(number)),
        false => Value::from(number.round() as i64),
    };
    match (value.as_bool(), value.as_f64()) {
        (Some(is_on), _) => vec![vec![(!is_on).into()]],
        (_, Some(0.0)) => vec![vec![tidy(0.2)], vec![tidy(1.0)]],
        (_, Some(number)) => {
            MULTIPLES.map(|way| way.map(|multiple| tidy(number * multiple)).into()).into()
        }
        _ => Vec::new(),
    }
}
