//! Replays the files in flags/, or the one that `STILLPOINT_FLAGS` names.

use stillpoint_review::{Error, File, Flag, FlagsFile, MemoryHost, Review, SOLVER_VERSION};

include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Returns a line for each flag, and panics unless every flag gives the hash that it holds.
pub fn replay_all() -> String {
    let (mut report, mut all_reproduced) = (String::new(), true);
    for &(name, bytes) in FLAGS_FILES {
        let (flags, mut host) =
            FlagsFile::read_json_or_zip(name, bytes).unwrap_or_else(|error| panic!("{error}"));
        INPUTS.iter().for_each(|&(path, bytes)| host.add(File::new(path, bytes)));
        for flag in flags.flags() {
            let replayed = replay(&flags, flag, &host);
            let verdict = match &replayed {
                Ok(hash) if flag.hash.as_ref() == Some(hash) => format!("reproduced {hash}"),
                Ok(hash) => {
                    let (stored, version) =
                        (flag.hash.as_deref().unwrap_or("none"), flags.solver_version_of(flag));
                    format!(
                        "DIFFERS: {hash} from solver version {SOLVER_VERSION}, {stored} from version {version}"
                    )
                }
                Err(error) => {
                    format!("FAILED: {error}. STILLPOINT_INPUTS names a folder to find inputs in")
                }
            };
            all_reproduced &= replayed.is_ok_and(|hash| flag.hash == Some(hash));
            report += &format!("flag {} on frame {}: {verdict}\n", flag.id, flag.frame);
        }
    }
    assert!(!report.is_empty(), "there are no flags to replay");
    assert!(all_reproduced, "\n{report}");
    report
}

fn replay(flags: &FlagsFile, flag: &Flag, host: &MemoryHost) -> Result<String, Error> {
    let mut review = Review::open(&flags.setup_of(flag)?, host)?;
    let frame = review.check_frame(flag.frame.0)?;
    review.player_mut().seek(frame);
    review.hash()
}
