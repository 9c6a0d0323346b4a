use std::collections::BTreeMap;

use super::{ScanReport, ScannedTake};
use crate::{
    diagnose::Scan,
    document::{CheckId, file_name},
    export::text,
};

const LABELS: [&str; 7] = ["row", "input", "clip", "clip_name", "layer", "status", "error"];
const FIGURES: [&str; 7] = [
    "frames",
    "findings",
    "skating_ratio",
    "mean_jerk_mps3",
    "mean_penetration_m",
    "mean_float_m",
    "floor_m",
];

/// As [`FIGURES`], then each check's worst value on the judged layer, then how many findings are waived.
fn figures(scan: &Scan) -> Vec<Option<f64>> {
    let (metrics, failures) = (&scan.metrics, scan.failures().len());
    let own = [
        Some(scan.frames.0 as f64),
        Some(failures as f64),
        metrics.skating_ratio,
        metrics.mean_jerk_mps3,
        Some(metrics.mean_penetration_m),
        Some(metrics.mean_float_m),
        Some(metrics.floor_m),
    ];
    let worst = |id| *scan.checks.iter().find(|check| check.id == id)?.worst.of(scan.layer);
    let waived = (scan.ranked_findings().len() - failures) as f64;
    own.into_iter().chain(CheckId::all().map(worst)).chain([Some(waived)]).collect()
}

fn row(labels: [&str; LABELS.len()], figure: impl Fn(usize) -> Option<f64>) -> Vec<String> {
    let figures = (0..FIGURES.len() + CheckId::all().count() + 1).map(figure);
    let figures = figures.map(|figure| figure.map(|figure| figure.to_string()).unwrap_or_default());
    labels.map(text::cell).into_iter().chain(figures).collect()
}

fn take_row(take: &ScannedTake) -> Vec<String> {
    let (scan, error) = (take.scan.as_ref(), take.error.as_deref().unwrap_or_default());
    let clip = scan.and_then(|scan| scan.clip).map(|clip| clip.to_string()).unwrap_or_default();
    let name = scan.and_then(|scan| scan.clip_name.as_deref()).unwrap_or_default();
    let (layer, figures) =
        scan.map(|scan| (scan.layer.to_string(), figures(scan))).unwrap_or_default();
    row(["take", &take.input, &clip, name, &layer, take.status(), error], |column| {
        *figures.get(column)?
    })
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// Of the takes themselves, and not of a population that they sample.
fn standard_deviation(values: &[f64]) -> Option<f64> {
    let middle = mean(values)?;
    mean(&values.iter().map(|value| (value - middle) * (value - middle)).collect::<Vec<_>>())
        .map(f64::sqrt)
}

impl ScanReport {
    /// A row a take, then a `mean` and a `deviation` row for each folder.
    pub fn to_csv(&self) -> String {
        let header = LABELS
            .into_iter()
            .chain(FIGURES)
            .map(String::from)
            .chain(CheckId::all().map(|check| check.to_string()))
            .chain(["waived".into()]);
        let mut rows = vec![header.collect()];
        rows.extend(self.takes.iter().map(take_row));
        let mut folders: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for take in &self.takes {
            let folder = take.input[..take.input.len() - file_name(&take.input).len()]
                .trim_end_matches(['/', '\\']);
            folders
                .entry(if folder.is_empty() { "." } else { folder })
                .or_default()
                .extend(take.scan.as_ref().map(figures));
        }
        for (folder, takes) in folders {
            let values =
                |column: usize| takes.iter().filter_map(|take| take[column]).collect::<Vec<_>>();
            rows.push(row(["mean", folder, "", "", "", "", ""], |column| mean(&values(column))));
            rows.push(row(["deviation", folder, "", "", "", "", ""], |column| {
                standard_deviation(&values(column))
            }));
        }
        text::csv(rows)
    }
}
