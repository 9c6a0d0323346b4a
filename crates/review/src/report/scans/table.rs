use super::{ScanReport, ScannedTake};
use crate::{CheckStatus, Scan};

impl ScanReport {
    /// For a terminal. One take gets every check; of many, each gets a line and its worst findings.
    pub fn to_table(&self) -> String {
        let mut lines = Vec::new();
        for take in &self.takes {
            match &take.scan {
                Some(scan) if self.takes.len() == 1 => lines.extend(in_full(take, scan)),
                Some(scan) => {
                    lines.push(format!("{:6}{}", take.status(), take.title()));
                    lines.extend(findings(scan, 3));
                }
                None => lines.push(format!("error {}", take.error.as_deref().unwrap_or_default())),
            }
        }
        lines.extend([String::new(), self.totals(), String::new()]);
        lines.join("\n")
    }
}

fn in_full(take: &ScannedTake, scan: &Scan) -> Vec<String> {
    let row = |check: &str, status: &str, figures: [String; 5]| {
        format!("{check:20}{status:5}{}", figures.map(|figure| format!("{figure:>14}")).concat())
    };
    let mut lines = vec![
        format!(
            "{}: frames {} to {}, judged on the {} layer\n",
            take.title(),
            scan.first_frame,
            scan.frames.0 - 1,
            scan.layer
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
    lines.extend((!scan.passed()).then(|| "\nFindings, the worst first".into()));
    lines.extend(findings(scan, 12));
    lines
}

fn findings(scan: &Scan, most: usize) -> Vec<String> {
    let findings = scan.ranked_findings();
    let lines = findings.iter().take(most).map(|finding| {
        format!("  {:20}{:15}{}", finding.check.to_string(), finding.origin, finding.summary)
    });
    lines
        .chain((findings.len() > most).then(|| format!("  and {} more", findings.len() - most)))
        .collect()
}
