//! Findings in a flags file: as flags of their own, and as the record that `compare` starts from.

use super::{Flag, FlagsFile, NewFlag};
use crate::{Error, Finding, Review, Scan, files::sha256, inquiry::Inquiry};

impl Review {
    /// Each fault of the take once: on the source, else on the solved layer, else on the ghost.
    pub fn findings(&self) -> Vec<Finding> {
        Inquiry::new(self).faults().0
    }
}

impl FlagsFile {
    /// A flag for each finding of `scan`, which must be of `review`. It moves the live frame.
    ///
    /// Their ids come from what they say, so that scanning again makes no duplicates.
    pub fn of_scan(review: &mut Review, scan: &Scan) -> Result<Self, Error> {
        let (mut file, setup) = (Self::default(), review.setup_id());
        for finding in scan.ranked_findings() {
            let Finding { start, end, joint, .. } = finding;
            review.player_mut().seek(start.0);
            let note = finding.to_string();
            let new = NewFlag {
                id: sha256(format!("{setup} {note}").as_bytes())[..12].into(),
                note,
                author: Some("scan".into()),
                end: Some(*end),
                // The source may have a role that the character lacks.
                joint: Some(joint.clone()).filter(|joint| review.joint_named(joint).is_ok()),
                ..NewFlag::default()
            };
            file.merge(Self::of_live_frame(review, new)?);
        }
        if !file.flags.is_empty() {
            file.record_findings(review);
        }
        Ok(file)
    }

    /// Scans `review`, and keeps what is found beside the flags of its setup.
    pub fn record_findings(&mut self, review: &Review) {
        self.findings.insert(review.setup_id(), crate::json::to_value(&review.findings()));
    }

    /// What the checks found under the setup with the key `setup`, where that was recorded.
    pub fn findings_under(&self, setup: &str) -> Option<Vec<Finding>> {
        serde_json::from_value(self.findings.get(setup)?.clone()).ok()
    }

    /// Adds those flags of `other` that this file lacks, and leaves the rest as they are.
    pub fn merge_new(&mut self, mut other: Self) {
        let is_held = |flag: &&Flag| self.index_of(&flag.id).is_ok();
        let held: Vec<String> =
            other.flags.iter().filter(is_held).map(|flag| flag.id.clone()).collect();
        held.iter().for_each(|id| other.remove(id));
        self.merge(other);
    }
}
