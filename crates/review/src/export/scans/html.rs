use maud::{Markup, html};

use super::ScanReport;
use crate::{
    diagnose::{CheckResult, CheckStatus, Scan},
    document::Layer,
    export::text,
};

/// A plot's top, as a multiple of the limit.
const PLOT_TOP: f32 = 2.5;

impl ScanReport {
    /// One page that needs no other file, with a plot for each check of each take.
    pub fn to_html(&self) -> String {
        let body = html! {
            p { (self.totals()) }
            table {
                tr { th { "Take" } th { "Status" } th { "Findings" } th { "The worst" } }
                @for (index, take) in self.takes.iter().enumerate() {
                    @let findings = take.scan.as_ref().map(Scan::failures).unwrap_or_default();
                    tr {
                        td { @if take.scan.is_some() { a href={ "#take-" (index) } { (take.title()) } } @else { (take.title()) } }
                        td .fail[take.status() != "pass"] { (take.status()) }
                        td { (findings.len()) }
                        td { (findings.first().map(|worst| &worst.summary).or(take.error.as_ref()).map_or("", String::as_str)) }
                    }
                }
            }
            p.dim {
                "Each plot spans the take, for " span.source { "source" } ", " span.ghost { "ghost" } " and " b { "solved" }
                ". The dashed line is the limit."
            }
            @for (index, take) in self.takes.iter().enumerate() {
                @if let Some(scan) = &take.scan {
                    h2 id={ "take-" (index) } { (take.title()) }
                    (section(scan))
                }
            }
        };
        text::page("Scan report", body)
    }
}

fn section(scan: &Scan) -> Markup {
    html! {
        p.dim { (scan.frames) " frames, judged on the " (scan.layer) " layer: " (scan.metrics.in_words()) }
        @for warning in &scan.warnings { p { "Warning: " (warning) } }
        table {
            tr { @for name in ["Check", "Status", "Source", "Ghost", "Solved", "Limit", "Margin", "Over time"] { th { (name) } } }
            @for check in &scan.checks {
                tr {
                    td { (check.id) }
                    @if let Some(reason) = check.reason {
                        td.dim colspan="7" { "Not applicable: " (reason) }
                    } @else {
                        @if check.status == CheckStatus::Fail { td.fail { "fail" } } @else { td { "pass" } }
                        @for figure in check.figures(scan.layer) { td { (figure) } }
                        td { (plot(check, scan.layer)) }
                    }
                }
            }
        }
        ol {
            @for finding in scan.ranked_findings() {
                li { b { (finding.check) } ": " (finding.in_words()) span.dim { " (" (finding.origin) ")" } }
            }
        }
    }
}

fn plot(check: &CheckResult, judged: Layer) -> Markup {
    let y = |ratio: f32| (98.0 - 96.0 * (ratio / PLOT_TOP).min(1.0)).round();
    let path = |profile: &[f32]| {
        let point = |(index, &ratio): (usize, &f32)| {
            format!("{} {}", index * 600 / (profile.len() - 1).max(1), y(ratio))
        };
        format!("M{}", profile.iter().enumerate().map(point).collect::<Vec<_>>().join(" "))
    };
    // Layers often coincide, and then the judged one is the one to see.
    let layers = Layer::ALL.into_iter().filter(|&layer| layer != judged).chain([judged]);
    html! {
        svg.plot viewBox="0 0 600 100" preserveAspectRatio="none" role="img" aria-label={ (check.id) " over time" } {
            path.limit d={ "M0 " (y(1.0)) "H600" } {}
            @for layer in layers.filter(|&layer| !check.profiles.of(layer).is_empty()) {
                path class=(layer) d=(path(check.profiles.of(layer))) {}
            }
        }
    }
}
