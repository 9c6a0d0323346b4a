//! A whole take measured on all three layers, and the experiments that trace a fault to its origin.

use std::cell::OnceCell;

use stillpoint_solver::Conduct;

use super::{edits::Unedited, origin::Trials};
use crate::{
    checks::{Measurements, Meter, Metrics, MetricsMeter, Reading, Spans, Subject},
    document::{ByLayer, CheckId, Layer},
    session::{Making, Session},
};

/// The same fault shows within this time on another layer, or under other settings.
const SAME_MOMENT_S: f64 = 0.1;

pub(crate) struct Inquiry<'a> {
    pub(crate) session: &'a Session,
    pub(crate) subjects: ByLayer<Subject<'a>>,
    pub(crate) measured: ByLayer<Measurements>,
    pub(crate) metrics: ByLayer<Metrics>,
    pub(super) conduct: Conduct,
    pub(super) trials: Trials,
    /// The solved layer without each stage that a module runs without.
    pub(super) stages_tried: OnceCell<Vec<(&'static str, Measurements)>>,
    pub(super) unedited: OnceCell<Option<Unedited>>,
    /// The pose after the repairs, where correctors change it further.
    pub(super) repaired: OnceCell<Measurements>,
}

/// In order. The ghost is left out where it is the source.
fn distinct_layers(session: &Session) -> impl Iterator<Item = Layer> + use<> {
    let has_ghost = session.character().is_some() || session.actor().recordings.ghost.is_some();
    Layer::ALL.into_iter().filter(move |&layer| layer != Layer::Ghost || has_ghost)
}

/// The holds and snaps of a take that was keyed by hand are meant, unless a later layer makes them much worse.
fn excuse_style(measured: &mut ByLayer<Measurements>, session: &Session) {
    let slack = session.rate.frames_in(SAME_MOMENT_S);
    for check in CheckId::all() {
        let may_be_style = check.traits().may_be_style;
        measured.source.excuse(check, may_be_style);
        let meant = Spans::new(measured.source.excused(check).to_vec());
        let is_meant = |reading: &Reading| {
            meant.near(reading, slack).any(|own| {
                check.is_same_place(own.joint, reading.joint, session.skeleton())
                    && 2.5 * own.severity > reading.severity
            })
        };
        measured.ghost.excuse(check, is_meant);
        measured.solved.excuse(check, is_meant);
    }
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(session: &'a Session) -> Self {
        Self::measuring(session, distinct_layers(session), |finished| {
            <[_; 3]>::try_from(finished).unwrap_or_else(|two| [0, 0, 1].map(|at| two[at].clone()))
        })
    }

    /// Of a session that differs from its own only in repairs, contacts and correctors. The source and the ghost
    /// have the same poses there, so they stay as they were measured, with the contacts that they had.
    pub(super) fn of_change<'b>(&self, session: &'b Session) -> Inquiry<'b> {
        let kept = |layer| (self.measured.of(layer).clone(), self.metrics.of(layer).clone());
        Inquiry::measuring(session, [Layer::Solved].into_iter(), |mut solved| {
            [kept(Layer::Source), kept(Layer::Ghost), solved.remove(0)]
        })
    }

    /// `complete` makes all three layers of those that are measured.
    fn measuring(
        session: &'a Session,
        layers: impl Iterator<Item = Layer>,
        complete: impl FnOnce(Vec<(Measurements, Metrics)>) -> [(Measurements, Metrics); 3],
    ) -> Self {
        let subjects = ByLayer::from_fn(|layer| Subject::new(session, layer));
        let meter_of =
            |layer| (layer, Meter::new(subjects.of(layer)), MetricsMeter::new(subjects.of(layer)));
        let mut meters = Vec::from_iter(layers.map(meter_of));
        let conduct =
            session.player().replay_noting_conduct(session.last_frame(), |frame, layers| {
                for (layer, meter, metrics) in &mut meters {
                    meter.read(frame, layers);
                    metrics.read(frame, layer.of(layers));
                }
            });
        let finished = Vec::from_iter(
            meters.into_iter().map(|(_, meter, metrics)| (meter.finish(), metrics.finish())),
        );
        let [source, ghost, solved] = complete(finished);
        let mut measured = ByLayer { source: source.0, ghost: ghost.0, solved: solved.0 };
        if subjects.source.making == Making::Keyed {
            excuse_style(&mut measured, session);
        }
        Self {
            session,
            measured,
            metrics: ByLayer { source: source.1, ghost: ghost.1, solved: solved.1 },
            conduct,
            trials: Trials::default(),
            stages_tried: OnceCell::new(),
            unedited: OnceCell::new(),
            repaired: OnceCell::new(),
            subjects,
        }
    }

    /// Every pair. Where the ghost is the source, it is left out.
    pub(crate) fn layers_and_checks(&self) -> impl Iterator<Item = (Layer, CheckId)> {
        distinct_layers(self.session)
            .flat_map(|layer| CheckId::all().map(move |check| (layer, check)))
    }

    /// Where `check` passes `share` of its limit on `layer`, the worst first.
    pub(crate) fn windows(&self, layer: Layer, check: CheckId, share: f64) -> Vec<Reading> {
        self.measured.of(layer).windows(check, share, self.subjects.of(layer))
    }

    /// The readings in `measurements` that could be of the same fault as `fault`.
    pub(super) fn echoes<'m>(
        &self,
        measurements: &'m Measurements,
        fault: &Reading,
    ) -> impl Iterator<Item = &'m Reading> {
        let slack = self.session.rate.frames_in(SAME_MOMENT_S);
        let frames = [fault.start.saturating_sub(slack), fault.end + slack];
        measurements.all_within(fault.check, frames).filter(move |reading| {
            fault.check.is_same_place(reading.joint, fault.joint, self.session.skeleton())
        })
    }

    /// The worst of them.
    pub(super) fn echo<'m>(
        &self,
        measurements: &'m Measurements,
        fault: &Reading,
    ) -> Option<&'m Reading> {
        self.echoes(measurements, fault).max_by(|a, b| a.severity.total_cmp(&b.severity))
    }

    /// The same fault on `layer`, where it comes near the limit there.
    pub(crate) fn echo_on(&self, layer: Layer, fault: &Reading) -> Option<&Reading> {
        self.echo(self.measured.of(layer), fault)
    }
}
