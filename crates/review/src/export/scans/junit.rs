use maud::{PreEscaped, html};

use super::{ScanReport, ScannedTake};
use crate::{diagnose::CheckStatus, export::text::printable};

/// Its tests, failures, skips and errors.
fn counts(take: &ScannedTake) -> [usize; 4] {
    let Some(scan) = &take.scan else { return [1, 0, 0, 1] };
    let count = |status| scan.checks.iter().filter(|check| check.status == status).count();
    [scan.checks.len(), count(CheckStatus::Fail), count(CheckStatus::NotApplicable), 0]
}

impl ScanReport {
    /// A suite a take, and a test a check.
    pub fn to_junit(&self) -> String {
        let total = |kind: usize| self.takes.iter().map(|take| counts(take)[kind]).sum::<usize>();
        html! {
            (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
            testsuites name="stillpoint scan" tests=(total(0)) failures=(total(1)) errors=(total(3)) {
                @for take in &self.takes {
                    @let (title, [tests, failures, skipped, errors]) = (take.title(), counts(take));
                    "\n"
                    testsuite name=(title) tests=(tests) failures=(failures) skipped=(skipped) errors=(errors) {
                        @if let Some(cause) = &take.error {
                            testcase classname=(title) name="read" { error message=(printable(cause)) {} }
                        }
                        @for check in take.scan.iter().flat_map(|scan| &scan.checks) {
                            "\n  "
                            testcase classname=(title) name=(check.id) {
                                @if let Some(reason) = check.reason { skipped message=(reason) {} }
                                @let (waived, failures): (Vec<_>, Vec<_>) = check.findings.iter().partition(|own| own.waived);
                                @if let Some(worst) = failures.first() {
                                    failure message=(worst.summary) {
                                        @for finding in &failures { (finding.summary) " (" (finding.origin) ")\n" }
                                    }
                                }
                                @if !waived.is_empty() {
                                    system-out { @for finding in &waived { (printable(&finding.in_words())) "\n" } }
                                }
                            }
                        }
                        @if let Some(scan) = take.scan.as_ref().filter(|scan| !scan.warnings.is_empty()) {
                            system-err { @for warning in &scan.warnings { "warning: " (printable(warning)) "\n" } }
                        }
                    }
                }
            }
            "\n"
        }
        .into_string()
    }
}
