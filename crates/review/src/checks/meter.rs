//! Runs the checks over a stream of frames.

use std::{ops::RangeInclusive, sync::OnceLock};

use stillpoint_mesh::StretchReport;
use stillpoint_solver::Layers;

use super::{
    Reading, Spans, Subject,
    film::Film,
    gauge::{self, Gauge, Moment},
    passage::Passage,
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
    pub(crate) readings: Vec<Reading>,
    /// Those that are put down to another fault, or to the animator. They count for nothing.
    pub(crate) excused: Vec<Reading>,
    /// In each of even spans of the take, the worst share of the limit that was too small to keep.
    faint: Vec<f64>,
    /// Only of a check of the skin.
    pub(crate) stretch: Option<StretchReport>,
    /// `readings` and `excused` by time, made when they are first looked up that way.
    by_time: OnceLock<[Spans; 2]>,
}

impl Measured {
    /// A reading that has a limit of its own counts by its share of that.
    pub(crate) fn worst(&self) -> f64 {
        let in_its_unit =
            self.readings.iter().filter(|reading| !matches!(reading.detail, Detail::Gap(_)));
        let faint = self.faint.iter().map(|share| share * self.limit);
        in_its_unit
            .map(|reading| reading.value * (self.limit / reading.limit))
            .chain(faint)
            .fold(0.0, f64::max)
    }

    /// The worst share of the limit in each of even spans of a take of `frames`.
    pub(crate) fn profile(&self, frames: u64) -> Vec<f32> {
        let mut shares = self.faint.clone();
        self.readings.iter().for_each(|reading| note(&mut shares, reading, frames));
        shares.into_iter().map(|share| share as f32).collect()
    }
}

fn note(profile: &mut [f64], reading: &Reading, frames: u64) {
    let span = &mut profile[(reading.peak * profile.len() as u64 / frames) as usize];
    *span = span.max(reading.ratio());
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

    pub(crate) fn excused(&self, check: CheckId) -> &[Reading] {
        self.of(check).map_or(&[], |measured| &measured.excused)
    }

    fn by_time(&self, check: CheckId) -> Option<&[Spans; 2]> {
        let Measured { readings, excused, by_time, .. } = self.of(check).ok()?;
        Some(by_time.get_or_init(|| [readings, excused].map(|own| Spans::new(own.clone()))))
    }

    /// The readings of `check` that touch these first and last `frames`.
    pub(crate) fn within(
        &self,
        check: CheckId,
        frames: [u64; 2],
    ) -> impl Iterator<Item = &Reading> {
        self.by_time(check).into_iter().flat_map(move |[readings, _]| readings.within(frames))
    }

    pub(crate) fn excused_within(
        &self,
        check: CheckId,
        frames: [u64; 2],
    ) -> impl Iterator<Item = &Reading> {
        self.by_time(check).into_iter().flat_map(move |[_, excused]| excused.within(frames))
    }

    /// Whether they are excused or not.
    pub(crate) fn all_within(
        &self,
        check: CheckId,
        frames: [u64; 2],
    ) -> impl Iterator<Item = &Reading> {
        self.within(check, frames).chain(self.excused_within(check, frames))
    }

    /// Sets aside the readings of `check` for which `is_excused`.
    pub(crate) fn excuse(&mut self, check: CheckId, is_excused: impl Fn(&Reading) -> bool) {
        if let Ok(Measured { readings, excused, by_time, .. }) = &mut self.0[check.index()] {
            by_time.take();
            excused.extend(readings.extract_if(.., |reading| is_excused(reading)));
        }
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

    /// One that is no fault here, but tells where the like of it on a later layer comes from.
    pub(super) fn record_excused(
        &mut self,
        joint: Joint,
        frames: [u64; 2],
        value: f64,
        detail: Detail,
    ) {
        let kept = self.measured.readings.len();
        self.record_with(joint, frames, value, detail);
        self.measured.excused.extend(self.measured.readings.drain(kept..));
    }

    /// A gap of `limit_m` counts as much as a value at the check's limit.
    pub(super) fn record_gap(&mut self, joint: Joint, frames: [u64; 2], gap_m: f64, limit_m: f64) {
        self.record_with(joint, frames, self.measured.limit * gap_m / limit_m, Detail::Gap(gap_m));
    }

    pub(super) fn limit(&self) -> f64 {
        self.measured.limit
    }

    /// A smaller value is not worth the work of measuring it closely.
    pub(super) fn notable(&self) -> f64 {
        NOTABLE * self.measured.limit
    }

    pub(super) fn record_stretch(&mut self, report: StretchReport) {
        self.measured.stretch = Some(report);
    }

    pub(super) fn record_with(
        &mut self,
        joint: impl Into<Joint>,
        frames: [u64; 2],
        value: f64,
        detail: Detail,
    ) {
        self.record_against(1.0, joint.into(), frames, value, detail);
    }

    /// For a part that is allowed only a `share` of the check's limit.
    pub(super) fn record_against(
        &mut self,
        share: f64,
        joint: Joint,
        [start, end]: [u64; 2],
        value: f64,
        detail: Detail,
    ) {
        if !(value > 0.0 && value.is_finite()) {
            return;
        }
        let Measured { limit, faint, readings, .. } = self.measured;
        let limit = share * *limit;
        let reading = Reading {
            check: self.check,
            joint,
            start,
            end,
            peak: start.midpoint(end),
            value,
            limit,
            severity: detail.severity(value / limit),
            detail,
        };
        if reading.ratio() >= NOTABLE {
            readings.push(reading);
        } else if !matches!(detail, Detail::Gap(_)) {
            note(faint, &reading, self.frames);
        }
    }
}

pub(crate) struct Meter<'a> {
    gauges: Vec<(CheckId, Gauge<'a>)>,
    film: Film<'a>,
    frames: RangeInclusive<u64>,
    /// The first frame that no passage has judged yet.
    unjudged: u64,
    measurements: Measurements,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        Self::of(subject, 0..=subject.last_frame, None)
    }

    /// One that sees enough round `fault` to read it, and little else.
    pub(crate) fn around(subject: &'a Subject<'a>, fault: &Reading) -> Self {
        // A seam is measured against the take's other end.
        let margin = if fault.check.traits().is_at_seam {
            subject.last_frame
        } else {
            Film::new(subject, 0).margin() as u64
        };
        let frames =
            fault.start.saturating_sub(margin)..=subject.last_frame.min(fault.end + margin);
        Self::of(subject, frames, Some(fault.check))
    }

    /// One that reads every check over `frames` alone. It is true of those that are well inside them.
    pub(crate) fn within(subject: &'a Subject<'a>, frames: RangeInclusive<u64>) -> Self {
        Self::of(subject, frames, None)
    }

    fn of(subject: &'a Subject<'a>, frames: RangeInclusive<u64>, only: Option<CheckId>) -> Self {
        let (limits, mut gauges) = (subject.limits, Vec::new());
        let spans = PROFILE_SPANS.min(subject.last_frame + 1) as usize;
        let measurements = CheckId::all().map(|check| {
            let is_off = check.about().on_request.unwrap_or("it is switched off in the setup");
            let limit =
                limits.of(check).filter(|_| only.is_none_or(|only| only == check)).ok_or(is_off)?;
            gauges.push((check, gauge::for_check(check, subject)?));
            let (limit, faint) = (limit * check.scale(subject.size), vec![0.0; spans]);
            Ok(Measured {
                limit,
                faint,
                readings: Vec::new(),
                excused: Vec::new(),
                stretch: None,
                by_time: OnceLock::new(),
            })
        });
        let (measurements, first) = (Measurements(measurements.collect()), *frames.start());
        Self { gauges, film: Film::new(subject, first), frames, unjudged: first, measurements }
    }

    /// Those that it must be given.
    pub(crate) fn frames(&self) -> RangeInclusive<u64> {
        self.frames.clone()
    }

    /// Frames must come in order, with none left out.
    pub(crate) fn read(&mut self, frame: u64, layers: &Layers) {
        let (film, is_last) = (&mut self.film, frame == *self.frames.end());
        let (subject, margin) = (film.subject, film.margin());
        let pose = subject.layer.of(layers);
        film.push(pose);
        if frame < subject.first_frame {
            return;
        }
        let passage = (is_last || film.is_full()).then(|| {
            let end = film.len - if is_last { 0 } else { margin };
            let start = std::mem::replace(&mut self.unjudged, film.frame(end)) - film.first_frame;
            Passage::new(film, start as usize..end)
        });
        let moment = Moment { frame, pose, layers, film, passage: passage.as_ref() };
        let frames = subject.last_frame + 1;
        for (check, gauge) in &mut self.gauges {
            if let Ok(measured) = &mut self.measurements.0[check.index()] {
                gauge(&moment, &mut Recorder { check: *check, frames, measured });
            }
        }
        if film.is_full() {
            film.shorten_to(2 * margin);
        }
    }

    pub(crate) fn finish(mut self) -> Measurements {
        self.measurements.keep_only_causes(self.film.subject);
        self.measurements
    }
}
