use super::{ScanReport, ScannedTake, totals};
use crate::diagnose::{CheckStatus, Scan};

/// For a terminal, a take at a time. One take gets every check; of many, each gets a line and its worst findings.
#[derive(Default)]
pub struct ScanTable {
    first_in_full: Option<Vec<String>>,
    lines: Vec<String>,
    statuses: Vec<&'static str>,
    partly: usize,
}

impl ScanTable {
    pub fn push(&mut self, take: &ScannedTake) {
        let first = take.scan.as_ref().filter(|_| self.statuses.is_empty());
        self.first_in_full = first.map(|scan| in_full(take, scan));
        self.statuses.push(take.status());
        self.partly += usize::from(take.is_partly_checked());
        match &take.scan {
            Some(scan) => {
                self.lines.push(format!("{:6}{}", take.status(), take.title()));
                self.lines.extend(scan.unchecked().map(|words| format!("  {words}")));
                self.lines.extend(findings(scan, 3));
            }
            None => self.lines.push(format!("error {}", take.error.as_deref().unwrap_or_default())),
        }
    }

    pub fn finish(self) -> String {
        let mut lines = self.first_in_full.unwrap_or(self.lines);
        lines.extend([String::new(), totals(&self.statuses, self.partly), String::new()]);
        lines.join("\n")
    }
}

impl ScanReport {
    pub fn to_table(&self) -> String {
        let mut table = ScanTable::default();
        self.takes.iter().for_each(|take| table.push(take));
        table.finish()
    }
}

fn in_full(take: &ScannedTake, scan: &Scan) -> Vec<String> {
    let row = |check: &str, status: &str, figures: [String; 5]| {
        format!("{check:20}{status:5}{}", figures.map(|figure| format!("{figure:>14}")).concat())
    };
    let mut lines = vec![
        format!(
            "{}: frames {} to {}, judged on the {} layer{}\n",
            take.title(),
            scan.first_frame,
            scan.frames.0 - 1,
            scan.layer,
            if scan.keyed { ", as keyed by hand: its holds and snaps are no faults" } else { "" }
        ),
        row("check", "", ["source", "ghost", "solved", "limit", "margin"].map(String::from)),
    ];
    lines.extend(scan.checks.iter().map(|check| match check.reason {
        Some(reason) if check.worst.solved.is_none() => {
            format!("{:20}n/a    {reason}", check.id.to_string())
        }
        _ => {
            let status = match check.status {
                CheckStatus::Pass => "pass",
                CheckStatus::Fail => "FAIL",
                CheckStatus::NotApplicable => "n/a",
            };
            row(&check.id.to_string(), status, check.figures(scan.layer))
        }
    }));
    lines.push(format!("\n{}", scan.metrics.in_words()));
    lines.extend(scan.mesh_stretch.iter().map(|stretch| format!("skin: {stretch}")));
    lines
        .extend((!scan.ranked_findings().is_empty()).then(|| "\nFindings, the worst first".into()));
    lines.extend(findings(scan, 12));
    lines
}

fn findings(scan: &Scan, most: usize) -> Vec<String> {
    let findings = scan.ranked_findings();
    let lines = findings.iter().take(most).map(|finding| {
        format!("  {:20}{:14} {}", finding.check.to_string(), finding.origin, finding.in_words())
    });
    lines
        .chain((findings.len() > most).then(|| format!("  and {} more", findings.len() - most)))
        .collect()
}
