//! The checks: what each measures, on which layer, and against what limit.

mod definition;
mod floor;
mod gauge;
mod kinds;
mod meter;
mod metrics;
mod reading;
mod subject;
mod windows;

pub use self::metrics::Metrics;
pub(crate) use self::{
    kinds::GAP_LIMIT_M,
    meter::{Measurements, Meter},
    metrics::MetricsMeter,
    reading::Reading,
    subject::Subject,
};
