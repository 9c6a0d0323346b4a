//! A whole take measured on all three layers, and the experiments that trace a fault to its origin.

mod finding;
mod meaning;
mod origin;

use std::{cell::RefCell, collections::BTreeMap};

pub use self::{
    finding::Finding,
    origin::{Experiment, Origin},
};
pub(crate) use self::{meaning::Meaning, origin::Verdict};
use crate::{
    ByLayer, Check, Layer, Metrics, Review,
    checks::{Measurements, Meter, MetricsMeter, Reading, Subject},
};

/// The same fault shows within this time on another layer, or under other settings.
const SAME_MOMENT_S: f64 = 0.1;

pub(crate) struct Inquiry<'a> {
    pub(crate) review: &'a Review,
    pub(crate) subjects: ByLayer<Subject<'a>>,
    pub(crate) measured: ByLayer<Measurements>,
    pub(crate) metrics: ByLayer<Metrics>,
    /// The correctors that move a joint on some frame.
    active: Vec<&'static str>,
    /// The solved layer under each change that has been tried.
    trials: RefCell<BTreeMap<origin::Change, Measurements>>,
}

/// In order. The ghost is left out where it is the source.
fn distinct_layers(review: &Review) -> impl Iterator<Item = Layer> + use<> {
    let has_ghost = review.character().is_some() || review.own().engine.ghost.is_some();
    Layer::ALL.into_iter().filter(move |&layer| layer != Layer::Ghost || has_ghost)
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(review: &'a Review) -> Self {
        let subjects = ByLayer::from_fn(|layer| Subject::new(review, layer));
        let meter_of =
            |layer| (layer, Meter::new(subjects.of(layer)), MetricsMeter::new(subjects.of(layer)));
        let mut meters = Vec::from_iter(distinct_layers(review).map(meter_of));
        let mut peaks = vec![0.0; review.player().telemetry().count()];
        review.player().replay(0..=review.last_frame(), |frame, layers, telemetry| {
            for (layer, meter, metrics) in &mut meters {
                meter.read(frame, layers);
                metrics.read(frame, layer.of(layers));
            }
            peaks.iter_mut().zip(telemetry).for_each(|(peak, value)| *peak = value.max(*peak));
        });
        let finished = Vec::from_iter(
            meters.into_iter().map(|(_, meter, metrics)| (meter.finish(), metrics.finish())),
        );
        let [source, ghost, solved] = match <[_; 3]>::try_from(finished) {
            Ok(all) => all,
            Err(two) => [0, 0, 1].map(|layer| two[layer].clone()),
        };
        let acts = |name: &&str| {
            let mut channels = review.player().telemetry().zip(&peaks);
            channels.any(|((channel, _), &peak)| {
                peak > 0.0 && channel.name.starts_with(name) && channel.name.ends_with("correction")
            })
        };
        Self {
            review,
            measured: ByLayer { source: source.0, ghost: ghost.0, solved: solved.0 },
            metrics: ByLayer { source: source.1, ghost: ghost.1, solved: solved.1 },
            active: match review.own().engine.against {
                Some(_) => vec![stillpoint_solver::Recorded::NAME],
                None => crate::setup::Correctors::NAMES.into_iter().filter(acts).collect(),
            },
            trials: RefCell::default(),
            subjects,
        }
    }

    /// Every pair. Where the ghost is the source, it is left out.
    pub(crate) fn layers_and_checks(&self) -> impl Iterator<Item = (Layer, Check)> {
        distinct_layers(self.review).flat_map(|layer| Check::ALL.map(|check| (layer, check)))
    }

    /// Where `check` passes `share` of its limit on `layer`, the worst first.
    pub(crate) fn windows(&self, layer: Layer, check: Check, share: f64) -> Vec<Reading> {
        self.measured.of(layer).windows(check, share, self.subjects.of(layer))
    }

    /// The readings in `measurements` that could be of the same fault as `fault`.
    fn echoes<'m>(
        &self,
        measurements: &'m Measurements,
        fault: &Reading,
    ) -> impl Iterator<Item = &'m Reading> {
        let slack = self.review.rate.frames_in(SAME_MOMENT_S);
        measurements.readings(fault.check).iter().filter(move |reading| {
            reading.frames_from(fault.start, fault.end) <= slack
                && fault.check.is_same_place(reading.joint, fault.joint, self.review.skeleton())
        })
    }

    /// The worst of them.
    fn echo<'m>(&self, measurements: &'m Measurements, fault: &Reading) -> Option<&'m Reading> {
        self.echoes(measurements, fault).max_by(|a, b| a.severity.total_cmp(&b.severity))
    }

    /// The same fault on `layer`, where it comes near the limit there.
    pub(crate) fn echo_on(&self, layer: Layer, fault: &Reading) -> Option<&Reading> {
        self.echo(self.measured.of(layer), fault)
    }
}
