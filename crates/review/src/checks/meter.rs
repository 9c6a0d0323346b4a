//! Runs the checks over a stream of frames.

use std::collections::VecDeque;

use glam::DVec3;
use stillpoint_mesh::StretchReport;
use stillpoint_solver::Layers;

use super::{
    Reading, Subject,
    gauge::{self, Gauge, Moment},
    reading::Detail,
};
use crate::document::{CheckId, Joint};

/// Readings under this share of their limit count toward the worst value, and are not kept.
const NOTABLE: f64 = 0.4;
/// How many spans the take is cut into for plotting.
const PROFILE_SPANS: u64 = 120;

/// What one check measured on one layer.
#[derive(Clone, Debug)]
pub(crate) struct Measured {
    pub(crate) limit: f64,
    pub(crate) worst: f64,
    /// The worst share of the limit in each of even spans of the take.
    pub(crate) profile: Vec<f32>,
    pub(crate) readings: Vec<Reading>,
    /// Only of a check of the skin.
    pub(crate) stretch: Option<StretchReport>,
}

/// For each check: what it measured on one layer, or why it does not apply.
#[derive(Clone, Debug)]
pub(crate) struct Measurements(Vec<Result<Measured, &'static str>>);

impl Measurements {
    pub(crate) fn of(&self, check: CheckId) -> Result<&Measured, &'static str> {
        self.0[check.index()].as_ref().map_err(|reason| *reason)
    }

    pub(crate) fn readings(&self, check: CheckId) -> &[Reading] {
        self.of(check).map_or(&[], |measured| &measured.readings)
    }
}

/// Takes a gauge's readings.
pub(super) struct Recorder<'a> {
    check: CheckId,
    frames: u64,
    measured: &'a mut Measured,
}

impl Recorder<'_> {
    pub(super) fn record(&mut self, joint: impl Into<Joint>, frames: [u64; 2], value: f64) {
        self.record_with(joint, frames, value, Detail::None);
    }

    /// A gap of `limit_m` counts as much as a value at the check's limit.
    pub(super) fn record_gap(&mut self, joint: Joint, frames: [u64; 2], gap_m: f64, limit_m: f64) {
        self.record_with(joint, frames, self.measured.limit * gap_m / limit_m, Detail::Gap(gap_m));
    }

    pub(super) fn record_stretch(&mut self, report: StretchReport) {
        self.measured.stretch = Some(report);
    }

    pub(super) fn record_with(
        &mut self,
        joint: impl Into<Joint>,
        [start, end]: [u64; 2],
        value: f64,
        detail: Detail,
    ) {
        if !(value > 0.0 && value.is_finite()) {
            return;
        }
        let Measured { limit, worst, profile, readings, .. } = self.measured;
        let reading = Reading {
            check: self.check,
            joint: joint.into(),
            start,
            end,
            peak: start.midpoint(end),
            value,
            limit: *limit,
            severity: detail.severity(value / *limit),
            detail,
        };
        if !matches!(detail, Detail::Gap(_)) {
            *worst = worst.max(value);
        }
        let index = reading.peak * profile.len() as u64 / self.frames;
        profile[index as usize] = profile[index as usize].max(reading.ratio() as f32);
        if reading.ratio() >= NOTABLE {
            readings.push(reading);
        }
    }
}

pub(crate) struct Meter<'a> {
    subject: &'a Subject<'a>,
    gauges: Vec<(CheckId, Gauge<'a>)>,
    /// The markers' places on recent frames, the newest first.
    trails: VecDeque<Vec<DVec3>>,
    trail_frames: usize,
    measurements: Measurements,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        let (limits, mut gauges) = (subject.limits, Vec::new());
        let spans = PROFILE_SPANS.min(subject.last_frame + 1) as usize;
        let measurements = CheckId::all().map(|check| {
            let is_off = check.about().on_request.unwrap_or("it is switched off in the setup");
            let limit = limits.of(check).ok_or(is_off)?;
            gauges.push((check, gauge::for_check(check, subject)?));
            let limit = limit * check.scale(subject.size);
            Ok(Measured {
                limit,
                worst: 0.0,
                profile: vec![0.0; spans],
                readings: Vec::new(),
                stretch: None,
            })
        });
        let measurements = Measurements(measurements.collect());
        let trail_frames = gauge::longest_memory(subject);
        Self { subject, gauges, trails: VecDeque::new(), trail_frames, measurements }
    }

    /// Frames must come in order, with none left out.
    pub(crate) fn read(&mut self, frame: u64, layers: &Layers) {
        let subject = self.subject;
        if frame < subject.first_frame {
            return;
        }
        let (pose, is_full) = (subject.layer.of(layers), self.trails.len() > self.trail_frames);
        let mut places = is_full.then(|| self.trails.pop_back()).flatten().unwrap_or_default();
        places.clear();
        places.extend(subject.markers.iter().map(|marker| marker.position(pose)));
        self.trails.push_front(places);

        let moment = Moment { frame, pose, ghost: &layers.ghost, trails: &self.trails };
        let frames = subject.last_frame + 1;
        for (check, gauge) in &mut self.gauges {
            if let Ok(measured) = &mut self.measurements.0[check.index()] {
                gauge(&moment, &mut Recorder { check: *check, frames, measured });
            }
        }
    }

    pub(crate) fn finish(self) -> Measurements {
        self.measurements
    }
}
