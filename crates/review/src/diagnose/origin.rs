//! Finds where a fault comes from: by comparing layers, and by replaying with one thing changed.

use std::{cell::RefCell, collections::BTreeMap, fmt, ops::RangeInclusive};

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_solver::{Layers, Player, Recorded};

use super::Inquiry;
use crate::{
    checks::{Detail, Measurements, Meter, Reading},
    document::{CheckId, Joint, Layer, Origin},
};

/// A layer that has this share of a fault is where it comes from.
pub(super) const INHERITED: f64 = 0.5;
/// Less will do where the fault is about at the limit on that layer too.
const INHERITED_WHEN_OVER: f64 = 0.3;
/// Either way, it must have this share of the fault over all its frames.
const LASTING: f64 = 0.2;
/// A source that has this share of a fault has it, whatever the layers between make of it.
pub(super) const NEARLY_ALL: f64 = 0.75;
/// A change that leaves no more than this share of a fault has removed it.
const REMOVED: f64 = 0.6;
/// So has one that leaves this share of all its excess over the limit, where there is much of that.
const BULK_REMOVED: f64 = 0.3;
const CLEARLY_OVER: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(tag = "change", content = "corrector", rename_all = "lowercase")]
pub(crate) enum Change {
    Off(&'static str),
    /// Its settings are put back to their defaults.
    Defaults(&'static str),
}

/// What a player of an experiment differs in from the session's own.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trial {
    Unchanged,
    Of(Change),
    /// One setting, as `--set` takes it.
    Setting(String),
}

/// A change, and the check and the frames that it is read on.
type Question = (Change, CheckId, [u64; 2]);

/// The player of each trial so far, and what each change read round each fault.
#[derive(Default)]
pub(super) struct Trials {
    players: RefCell<BTreeMap<Trial, Player>>,
    measured: RefCell<BTreeMap<Question, Measurements>>,
}

/// A replay with one corrector changed.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Experiment {
    #[serde(flatten)]
    pub(crate) change: Change,
    /// What the check then reads there. None is far under the limit.
    pub value: Option<f64>,
    /// Whether most of the fault goes.
    pub gone: bool,
    /// Whether what is left is within the limit.
    pub passes: bool,
}

impl Experiment {
    pub(crate) fn result(&self) -> &'static str {
        match (self.gone, self.passes) {
            (true, true) => "gone",
            (true, false) => "mostly gone",
            (false, _) => "stays",
        }
    }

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
        write!(out, "{}: {}", self.in_words(), self.result())
    }
}

pub(crate) struct Blame {
    pub(crate) origin: Origin,
    pub(crate) experiments: Vec<Experiment>,
    /// Whether the defaults of the corrector that is to blame remove the fault.
    pub(crate) is_tuned: bool,
    /// Whether it would be blamed on a recording, but only because the take has been edited.
    pub(crate) is_edited_in: bool,
}

impl Inquiry<'_> {
    /// Whether `fault`, of a later layer, is already there on `layer`.
    fn is_inherited_from(&self, layer: Layer, fault: &Reading) -> bool {
        self.echo_on(layer, fault).is_some_and(|echo| {
            let share = if echo.ratio() > 0.85 { INHERITED_WHEN_OVER } else { INHERITED };
            echo.magnitude() >= share * fault.magnitude()
        }) || self.is_left_of_slides(layer, fault)
    }

    /// Whether `fault` is the leap that ends a freeze of the source. A corrector that moves on through a freeze hides only the stop.
    fn catches_up_with_source(&self, fault: &Reading) -> bool {
        let key = self.session.key_stride() as u64;
        let near = [fault.start.saturating_sub(key), fault.start + key];
        let is_stop = |own: &Reading| {
            matches!(own.detail, Detail::Held(_))
                && own.ratio() > 1.0
                && own.joint.carries(fault.joint, self.session.skeleton())
                && own.end.abs_diff(fault.start) <= key
        };
        matches!(fault.detail, Detail::Missing(_) | Detail::Jump(..))
            && CheckId::all().any(|check| self.measured.source.within(check, near).any(is_stop))
    }

    /// All that `measurements` have of `fault`, over all its frames.
    fn bulk(&self, measurements: &Measurements, fault: &Reading) -> f64 {
        self.echoes(measurements, fault).map(|echo| echo.severity).sum()
    }

    fn is_doubled_by_retarget(&self, fault: &Reading) -> bool {
        let [source, ghost] = [Layer::Source, Layer::Ghost]
            .map(|layer| self.echo_on(layer, fault).map_or(0.0, |echo| echo.severity));
        source < INHERITED * ghost
    }

    /// Of a `fault` that was read on `layer`.
    pub(crate) fn trace(&self, layer: Layer, fault: &Reading) -> Blame {
        // A retarget that doubles a fault of the source has made one of its own.
        let has_nearly_all = |echo: &Reading| {
            echo.ratio() > 1.0
                && echo.value.max(echo.ratio() * fault.limit) >= NEARLY_ALL * fault.value
                && echo.magnitude() >= INHERITED * fault.magnitude()
        };
        // A moment's fault does not account for a long one that takes it in.
        let lasts_on = |earlier| {
            let [before, now] = [earlier, layer].map(|own| self.bulk(self.measured.of(own), fault));
            fault.is_sideways() || before >= LASTING * now
        };
        let in_source = layer == Layer::Source
            || self.catches_up_with_source(fault)
            || lasts_on(Layer::Source)
                && (self.echo_on(Layer::Source, fault).is_some_and(has_nearly_all)
                    || self.is_inherited_from(Layer::Source, fault)
                        && !self.is_doubled_by_retarget(fault));
        let inherited = match in_source {
            true => Some(Origin::Source),
            false => (layer == Layer::Ghost
                || lasts_on(Layer::Ghost) && self.is_inherited_from(Layer::Ghost, fault))
            .then_some(Origin::Retarget),
        };
        // No pose builds a limb, though one may show how it is built.
        let builder = self.session.character().map_or(Origin::Source, |_| Origin::Retarget);
        let inherited = inherited.or(matches!(fault.detail, Detail::Excess(_)).then_some(builder));
        let of_close_call = || self.origin_of_skim(fault).or_else(|| self.origin_of_height(fault));
        let inherited =
            inherited.or_else(|| (!self.session.has_own_passes()).then(of_close_call)?);
        // What is there again after it was repaired is of the solver's making.
        let inherited = inherited.filter(|_| layer != Layer::Solved || !self.is_repaired(fault));
        if self.session.has_own_passes() {
            return self.trace_among_own_passes(inherited, fault);
        }
        let mut experiments = Vec::new();
        if inherited.is_none() {
            let off = |name| {
                self.experiment(Change::Off(name), fault, || self.session.player_without(name))
            };
            experiments.extend(self.conduct.active.iter().copied().map(off));
        }
        let needed = cures(&experiments);
        // A corrector that is set so that it lets through what it is there to remove is at fault too.
        let offs = experiments.len();
        let is_ours = self.session.actor().recordings.output().is_none();
        if is_ours && layer == Layer::Solved && (!in_source || fault.check.traits().is_of_props) {
            let setup = self.session.setup();
            experiments.extend(setup.actor().correctors.tuned(&setup.registry).into_iter().map(
                |own| {
                    self.experiment(Change::Defaults(own.name), fault, || {
                        self.session.player_with_settings(own, &own.defaults)
                    })
                },
            ));
        }
        let mistuned = cures(&experiments[offs..]);
        // One that only answers the goals of another is stilled when that is switched off, too.
        let follows = |name| {
            let player = self.session.player();
            let pass = player.correctors().position(|own| own == name);
            player.stack().follower_of(name).map(Joint::Role) == Some(fault.joint)
                && pass.is_some_and(|pass| self.shows_after(pass, fault))
        };
        let origin = match (&mistuned[..], &needed[..]) {
            ([name], _) | (_, [name]) => Origin::Solver(name),
            (_, [name, _] | [_, name]) if follows(name) => Origin::Solver(name),
            _ if !is_ours => inherited.unwrap_or(Origin::Solver(Recorded::NAME)),
            _ => inherited
                .or_else(|| self.first_to_show(&needed, fault).map(Origin::Solver))
                .unwrap_or(Origin::Unclear),
        };
        let is_edited_in = origin == Origin::Solver(Recorded::NAME) && self.comes_with_edits(fault);
        let origin = if is_edited_in { Origin::Source } else { origin };
        Blame { origin, experiments, is_tuned: mistuned.len() == 1, is_edited_in }
    }

    /// Of the passes that are all `needed` for a fault, the one whose own output first has it. Those before only set the scene.
    fn first_to_show(&self, needed: &[&'static str], fault: &Reading) -> Option<&'static str> {
        let player = self.session.player();
        let mut passes = player
            .correctors()
            .enumerate()
            .filter(|(_, name)| !needed.is_empty() && self.conduct.active.contains(name));
        passes
            .find(|&(pass, _)| self.shows_after(pass, fault))
            .map(|(_, name)| name)
            .filter(|name| needed.contains(name))
    }

    pub(super) fn shows_after(&self, pass: usize, fault: &Reading) -> bool {
        let measured = self.measured_under(Trial::Unchanged, Some(pass), fault, || self.twin());
        !self.is_gone(&measured, fault)
    }

    /// The session's player has no checkpoints unless it was sought, and cannot be given any here.
    fn twin(&self) -> Player {
        let own = self.session.player();
        own.with_stack(own.stack().without(""))
    }

    pub(super) fn replay_unchanged(
        &self,
        frames: RangeInclusive<u64>,
        visit: &mut dyn FnMut(u64, &Layers),
    ) {
        let mut players = self.trials.players.borrow_mut();
        let player = players.entry(Trial::Unchanged).or_insert_with(|| self.twin());
        player.seek(*frames.start());
        player.replay_after(None, frames, visit);
    }

    /// What the check of `fault` reads round it in a `trial`, after one `pass` or after all.
    ///
    /// `play` is called once for all faults, and its checkpoints are kept, so each replays only its own window.
    pub(super) fn measured_under(
        &self,
        trial: Trial,
        pass: Option<usize>,
        fault: &Reading,
        play: impl FnOnce() -> Player,
    ) -> Measurements {
        let mut players = self.trials.players.borrow_mut();
        let player = players.entry(trial).or_insert_with(play);
        let mut meter = Meter::around(&self.subjects.solved, fault);
        player.seek(*meter.frames().start());
        player.replay_after(pass, meter.frames(), &mut |frame, layers| meter.read(frame, layers));
        meter.finish()
    }

    /// Whether most of `fault` is gone from `measurements`.
    pub(super) fn is_gone(&self, measurements: &Measurements, fault: &Reading) -> bool {
        // A long fault is as good as gone where a moment of it remains.
        let bulk = |measurements| -> f64 {
            self.echoes(measurements, fault).map(|echo| (echo.severity - 1.0).max(0.0)).sum()
        };
        self.echo(measurements, fault).is_none_or(|echo| echo.severity <= REMOVED * fault.severity)
            || bulk(measurements) <= BULK_REMOVED * bulk(&self.measured.solved)
                && fault.ratio() > CLEARLY_OVER
    }

    fn experiment(&self, change: Change, fault: &Reading, play: impl Fn() -> Player) -> Experiment {
        let mut measured = self.trials.measured.borrow_mut();
        let measurements = measured
            .entry((change, fault.check, [fault.start, fault.end]))
            .or_insert_with(|| self.measured_under(Trial::Of(change), None, fault, play));
        self.judged(change, measurements, fault)
    }

    /// What a `change` makes of `fault`, from the `measurements` under it.
    pub(super) fn judged(
        &self,
        change: Change,
        measurements: &Measurements,
        fault: &Reading,
    ) -> Experiment {
        let echo = self.echo(measurements, fault);
        Experiment {
            change,
            value: echo.map(|echo| echo.value),
            gone: self.is_gone(measurements, fault),
            passes: echo.is_none_or(|echo| echo.ratio() <= 1.0),
        }
    }
}

/// The correctors whose change removed the fault.
pub(super) fn cures(experiments: &[Experiment]) -> Vec<&'static str> {
    let name = |experiment: &Experiment| match experiment.change {
        Change::Off(name) | Change::Defaults(name) => name,
    };
    experiments.iter().filter(|experiment| experiment.gone).map(name).collect()
}
