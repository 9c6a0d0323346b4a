//! The checks: what each measures, on which layer, and against what limit.

mod causes;
mod definition;
mod figure;
mod film;
mod floor;
mod gauge;
mod hands;
mod kinds;
mod meter;
mod metrics;
mod passage;
mod reading;
mod spans;
mod subject;
mod windows;

pub use self::metrics::Metrics;
pub(crate) use self::{
    definition::Symptom,
    floor::soles,
    kinds::{GAP_LIMIT_M, SKIM_M, slide_between},
    meter::{Measurements, Meter},
    metrics::MetricsMeter,
    reading::{Detail, Jump, Reading},
    spans::Spans,
    subject::Subject,
};
