//! Finds where a fault comes from: by comparing layers, and by replaying with one thing changed.

use std::fmt;

use serde::{Serialize, Serializer};
use stillpoint_motion::Role;

use super::Inquiry;
use crate::{
    Layer,
    checks::{Joint, Meter, Reading},
    setup::Correctors,
};

/// A layer that has this share of a fault is where it comes from.
const INHERITED: f64 = 0.5;
/// Less will do where the fault is over the limit on that layer too.
const INHERITED_WHEN_OVER: f64 = 0.3;
/// A change that leaves no more than this share of a fault has removed it.
const REMOVED: f64 = 0.6;

/// Where a fault comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Source,
    Retarget,
    /// With the corrector's name.
    Solver(&'static str),
    /// The evidence allows more than one answer.
    Unclear,
    /// No fault was found.
    None,
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Source => out.pad("source"),
            Self::Retarget => out.pad("retarget"),
            Self::Solver(corrector) => out.pad(&format!("solver:{corrector}")),
            Self::Unclear => out.pad("unclear"),
            Self::None => out.pad("none"),
        }
    }
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "change", content = "corrector", rename_all = "lowercase")]
pub(crate) enum Change {
    Off(&'static str),
    /// Its settings are put back to their defaults.
    Defaults(&'static str),
}

/// A replay with one corrector changed.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Experiment {
    #[serde(flatten)]
    pub(crate) change: Change,
    /// What the check then reads there. None is far under the limit.
    pub value: Option<f64>,
    pub gone: bool,
}

impl Experiment {
    /// Such as "`plant` off".
    pub(crate) fn in_words(&self) -> String {
        match self.change {
            Change::Off(name) => format!("`{name}` off"),
            Change::Defaults(name) => format!("`{name}` at its defaults"),
        }
    }
}

impl fmt::Display for Experiment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.in_words(), if self.gone { "gone" } else { "stays" })
    }
}

pub(crate) struct Verdict {
    pub(crate) origin: Origin,
    pub(crate) experiments: Vec<Experiment>,
}

impl Inquiry<'_> {
    /// Whether `fault`, of a later layer, is already there on `layer`.
    pub(super) fn is_inherited_from(&self, layer: Layer, fault: &Reading) -> bool {
        self.echo_on(layer, fault).is_some_and(|echo| {
            let share = if echo.ratio() > 1.0 { INHERITED_WHEN_OVER } else { INHERITED };
            echo.severity() >= share * fault.severity()
        })
    }

    /// Of a `fault` that was read on `layer`.
    pub(crate) fn trace(&self, layer: Layer, fault: &Reading) -> Verdict {
        let plain = |origin| Verdict { origin, experiments: Vec::new() };
        if layer == Layer::Source || self.is_inherited_from(Layer::Source, fault) {
            return plain(Origin::Source);
        }
        if layer == Layer::Ghost {
            return plain(Origin::Retarget);
        }
        let tuned = self.review.setup().actor().correctors.tuned();
        let mut experiments: Vec<_> =
            tuned.into_iter().map(|name| self.experiment(Change::Defaults(name), fault)).collect();
        let mistuned = cures(&experiments);
        // A corrector that is set so that it lets through what it would remove is at fault too.
        if self.is_inherited_from(Layer::Ghost, fault) {
            let origin =
                if let [name] = mistuned[..] { Origin::Solver(name) } else { Origin::Retarget };
            return Verdict { origin, experiments };
        }
        let offs = self.active.iter().map(|name| self.experiment(Change::Off(name), fault));
        experiments.splice(0..0, offs);
        let origin = match (&cures(&experiments[..self.active.len()])[..], &mistuned[..]) {
            (_, [name]) | ([name], _) => Origin::Solver(name),
            // `root` only answers the pins of others, so switching those off stills it too.
            (["root", _], _) if fault.joint == Joint::Role(Role::Hips) => Origin::Solver("root"),
            _ => Origin::Unclear,
        };
        Verdict { origin, experiments }
    }

    fn experiment(&self, change: Change, fault: &Reading) -> Experiment {
        let mut trials = self.trials.borrow_mut();
        let measurements = trials.entry(change).or_insert_with(|| {
            let mut correctors: Correctors = self.review.setup().actor().correctors.clone();
            match change {
                Change::Off(name) => correctors.switch_off(name),
                Change::Defaults(name) => correctors.reset(name),
            }
            let (player, mut meter) =
                (self.review.player_with(&correctors), Meter::new(&self.subjects.solved));
            player.replay(0..=player.last_frame(), |frame, layers, _| meter.read(frame, layers));
            meter.finish()
        });
        let echo = self.echo(measurements, fault);
        let gone = echo.is_none_or(|echo| echo.severity() <= REMOVED * fault.severity());
        Experiment { change, value: echo.map(|echo| echo.value), gone }
    }
}

/// The correctors whose change removed the fault.
fn cures(experiments: &[Experiment]) -> Vec<&'static str> {
    let name = |experiment: &Experiment| match experiment.change {
        Change::Off(name) | Change::Defaults(name) => name,
    };
    experiments.iter().filter(|experiment| experiment.gone).map(name).collect()
}
