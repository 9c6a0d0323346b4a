//! Another engine's telemetry: rows of named numbers and words, each at a time or on a frame.

mod column;
mod csv;
mod json_lines;
mod table;

use std::collections::BTreeMap;

use self::table::Table;
use crate::{Place, Problem, check_size, decode_text};

const MOST_COLUMNS: usize = 1024;
/// A column with more different words than this is free text.
const MOST_WORDS: usize = 1024;

/// What a table's rows are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Clock {
    Seconds,
    Milliseconds,
    Frames,
}

impl Clock {
    fn named(name: &str) -> Option<Self> {
        let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
        let names = [
            (Self::Seconds, "time t seconds sec secs times timesec timeseconds ts timestamp"),
            (Self::Milliseconds, "ms timems tms milliseconds timestampms"),
            (Self::Frames, "frame frames frameindex framenumber frameno framenum frameid tick"),
        ];
        let is_named = |(_, names): &(Self, &str)| {
            names.split(' ').any(|own| own.eq_ignore_ascii_case(&letters))
        };
        names.into_iter().find(is_named).map(|(clock, _)| clock)
    }
}

#[derive(Debug)]
pub struct Channels {
    /// Whether samples are on frames, counted from 0, and not at seconds.
    pub counts_frames: bool,
    /// Each name with its samples, in order of time. A sample is a time and a value.
    pub columns: Vec<(String, Vec<(f64, f64)>)>,
    pub warnings: Vec<Problem>,
}

/// Channels, of which some may be of words.
#[doc(hidden)]
#[derive(Debug)]
pub struct Log {
    pub channels: Channels,
    /// For each column of words, by its name: what its values 0, 1, 2 and so on stand for.
    pub words: BTreeMap<String, Vec<String>>,
}

/// Reads the numbers of CSV or JSON Lines, told apart by content. `file` names it in messages.
pub fn read_channels(file: &str, bytes: &[u8]) -> Result<Channels, Problem> {
    let Log { mut channels, words } = read_log(file, bytes)?;
    channels.columns.retain(|(name, _)| !words.contains_key(name));
    Ok(channels)
}

/// As [`read_channels`], with the columns of words too.
#[doc(hidden)]
pub fn read_log(file: &str, bytes: &[u8]) -> Result<Log, Problem> {
    let read = || {
        check_size(bytes.len() as u64).map_err(|cause| Problem::at(Place::Byte(0), cause))?;
        let (text, mut table) = (decode_text(bytes), Table::default());
        match json_lines::is_in(&text) {
            true => json_lines::read(&text, &mut table)?,
            false => csv::read(&text, &mut table)?,
        }
        table.finish(file)
    };
    read().map_err(|problem| problem.in_file(file))
}
