//! Findings as flags of their own.

use super::{Inquiry, Scan, findings};
use crate::{
    document::{Failure, Finding, FlagsFile, Layer, NewFlag, sha256},
    session::Session,
};

/// A flag for each finding of `scan` that is not waived. The scan must be of `session`. It moves the live frame.
///
/// Their ids come from what they say, so that scanning again makes no duplicates.
pub(crate) fn flags_of_scan(session: &mut Session, scan: &Scan) -> Result<FlagsFile, Failure> {
    flags_beside(session, scan, findings)
}

/// A scan and its flags, from one measuring of the take.
pub(crate) fn scan_with_flags(
    session: &mut Session,
    layer: Layer,
) -> Result<(Scan, FlagsFile), Failure> {
    let inquiry = Inquiry::new(session);
    let scan = inquiry.scan(layer);
    let all = if scan.failures().is_empty() { Vec::new() } else { inquiry.faults().0 };
    drop(inquiry);
    let flags = flags_beside(session, &scan, |_| all)?;
    Ok((scan, flags))
}

/// `all` gives the findings of every layer, which are stored where there is a flag.
fn flags_beside(
    session: &mut Session,
    scan: &Scan,
    all: impl FnOnce(&Session) -> Vec<Finding>,
) -> Result<FlagsFile, Failure> {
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
        file.keep_findings(session.setup(), &all(session));
    }
    Ok(file)
}
