//! Findings as flags of their own.

use super::{Scan, findings};
use crate::{
    document::{Failure, Finding, FlagsFile, NewFlag, sha256},
    session::Session,
};

/// A flag for each finding of `scan` that is not waived. The scan must be of `session`. It moves the live frame.
///
/// Their ids come from what they say, so that scanning again makes no duplicates.
pub(crate) fn flags_of_scan(session: &mut Session, scan: &Scan) -> Result<FlagsFile, Failure> {
    let (mut file, setup) = (FlagsFile::default(), session.setup().id());
    for finding in scan.failures() {
        let Finding { start, end, joint, .. } = finding;
        session.player_mut().seek(start.0);
        let note = finding.to_string();
        let new = NewFlag {
            id: sha256(format!("{setup} {note}").as_bytes())[..12].into(),
            note,
            author: Some("scan".into()),
            end: Some(*end),
            // The source may have a role that the character lacks.
            joint: Some(joint.clone()).filter(|joint| session.joint_named(joint).is_ok()),
            ..NewFlag::default()
        };
        file.merge(session.flag(new)?);
    }
    if !file.flags().is_empty() {
        file.keep_findings(session.setup(), &findings(session));
    }
    Ok(file)
}
