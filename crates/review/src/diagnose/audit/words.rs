//! A module's audit, in sentences.

use stillpoint_motion::Rate;

use super::{Agreement, ModuleAudit, StageCheck, gap::rounded, pauses::PAUSED_STEPS};

pub(super) fn summary(audit: &ModuleAudit, rate: Rate) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, frozen) in audit.frozen.iter().enumerate() {
        let (resumed, halved, reads) =
            (&audit.checkpoints[index], &audit.frame_rate[index], audit.reads[index].reads);
        let half = rate.fps() / 2.0;
        let faults = [
            failure(frozen, "at dt = 0", &format!("moves while paused: {PAUSED_STEPS} steps of dt = 0")),
            failure(resumed, "after a pause", "resumes differently after a pause: the frames that follow").filter(|_| frozen.error.is_none()),
            failure(halved, &format!("at {half} fps"), &format!("depends on the frame rate: {half} fps in place of {rate}")),
            (reads.clock > 0).then(|| "reads the wall clock or sets timers. Here they follow the frames, but in your player they run on through a pause and a seek.".into()),
            (reads.random > 0).then(|| "draws random numbers. Here they are seeded, but in your player they differ each time.".into()),
            [frozen, resumed, halved].into_iter().find(|check| !check.tested).map(|check| {
                format!("could not be tested in full, since it needs a stage that had to be left out: {}.", check.error.as_deref().unwrap_or_default())
            }),
        ];
        lines.extend(
            faults.into_iter().flatten().map(|fault| format!("`{}` {fault}", frozen.corrector)),
        );
    }
    if lines.is_empty() {
        lines.push("Every stage holds still while paused, resumes truly, moves alike at half the rate, and reads neither the clock nor random numbers.".into());
    }
    let Agreement { tried, mismatches } = audit.seeks;
    lines.push(match (mismatches, rounded(1000.0 * audit.other_seed_gap_m)) {
        (0, 0.0) => "Two runs agree, bit for bit.".into(),
        (0, gap_mm) => format!("Two runs agree, bit for bit, but with other random numbers they are up to {gap_mm} mm apart."),
        _ => format!("Two runs disagree on {mismatches} of {tried} frames, so its flags cannot be replayed. Something reads a source that is not seeded, such as `crypto`."),
    });
    let slowest = audit.rewind_needed_by.unwrap_or_default();
    lines.push(match audit.rewind_needed_s.map(rounded) {
        Some(0.0) => "Your own player can jump straight to a frame, and get its true pose.".into(),
        Some(needed_s) => format!("To reach a true pose, your own player must jump to {needed_s} s before the frame, and play from there. `{slowest}` takes the longest to come true."),
        None => format!("To reach a true pose, your own player must play from the start: after a jump, `{slowest}` has not always come back to playback by the end of the take."),
    });
    lines
}

/// `when` is the condition that it was put under, and `what` leads up to how far it then is off.
fn failure(check: &StageCheck, when: &str, what: &str) -> Option<String> {
    match &check.error {
        _ if check.ok => None,
        Some(error) if check.nan => Some(format!("gives NaN {when}: {error}.")),
        Some(error) => Some(format!("breaks {when}: {error}.")),
        None => {
            Some(format!("{what} put it off by up to {}, on frame {}.", check.gap, check.frame?))
        }
    }
}
