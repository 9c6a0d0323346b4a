//! Another engine's telemetry: rows of named numbers, each at a time or on a frame.

mod csv;
mod json_lines;

use std::collections::BTreeMap;

use crate::{Place, Problem, check_size, decode_text, text::parse_number};

const MOST_COLUMNS: usize = 1024;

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

    /// The place among `names` of the best clock, and its kind.
    fn among(names: &[String]) -> Option<(Self, usize)> {
        names.iter().enumerate().filter_map(|(index, name)| Some((Self::named(name)?, index))).min()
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

/// Reads CSV or JSON Lines, told apart by content. `file` names it in messages.
pub fn read_channels(file: &str, bytes: &[u8]) -> Result<Channels, Problem> {
    let read = || {
        check_size(bytes.len() as u64).map_err(|cause| Problem::at(Place::Byte(0), cause))?;
        let (text, mut table) = (decode_text(bytes), Table::default());
        match text.trim_start().starts_with('{') {
            true => json_lines::read(&text, &mut table)?,
            false => csv::read(&text, &mut table)?,
        }
        table.finish(file)
    };
    read().map_err(|problem| problem.in_file(file))
}

/// Gathers rows, and counts what is wrong with them.
#[derive(Default)]
struct Table {
    clock: Option<Clock>,
    last_time: Option<f64>,
    columns: Vec<(String, Vec<(f64, f64)>)>,
    places: BTreeMap<String, usize>,
    /// The first line with each kind of flaw, and how often it came.
    flaws: BTreeMap<&'static str, (usize, usize)>,
}

impl Table {
    fn flaw(&mut self, line: usize, what: &'static str) {
        self.flaws.entry(what).or_insert((line, 0)).1 += 1;
    }

    /// `cells` has an entry for each of `names`. An empty one means no new value.
    fn add(&mut self, line: usize, names: &[String], cells: &[String]) -> Result<(), Problem> {
        let found =
            Clock::among(names).filter(|&(clock, _)| *self.clock.get_or_insert(clock) == clock);
        let Some((clock, time)) =
            found.and_then(|(clock, at)| Some((clock, parse_number(cells[at].trim())?)))
        else {
            self.flaw(line, "rows with no time or frame were left out");
            return Ok(());
        };
        let time = if clock == Clock::Milliseconds { time / 1000.0 } else { time };
        if self.last_time.replace(time).is_some_and(|last| time < last) {
            self.flaw(line, "rows that go back in time were put in order");
        }
        for (name, cell) in names.iter().zip(cells).filter(|(name, _)| Clock::named(name).is_none())
        {
            let value = match cell.trim() {
                "" => continue,
                cell if cell.eq_ignore_ascii_case("true") => Some(1.0),
                cell if cell.eq_ignore_ascii_case("false") => Some(0.0),
                cell => parse_number(cell),
            };
            let Some(value) = value else {
                self.flaw(line, "values that are no finite numbers were left out");
                continue;
            };
            if !self.places.contains_key(name) {
                if self.columns.len() == MOST_COLUMNS {
                    return Err(Problem::at(
                        Place::Line(line),
                        format!("there are more than {MOST_COLUMNS} channels"),
                    ));
                }
                self.places.insert(name.clone(), self.columns.len());
                self.columns.push((name.clone(), Vec::new()));
            }
            self.columns[self.places[name]].1.push((time, value));
        }
        Ok(())
    }

    fn finish(mut self, file: &str) -> Result<Channels, Problem> {
        if self.columns.is_empty() {
            let cause = "no row has a `time` or a `frame` with a named number beside it";
            return Err(Problem::at(Place::Line(1), cause));
        }
        self.columns
            .iter_mut()
            .for_each(|(_, samples)| samples.sort_by(|a, b| a.0.total_cmp(&b.0)));
        let warning = |(what, (line, count))| {
            Problem::at(Place::Line(line), format!("{what}: {count}, from here on")).in_file(file)
        };
        Ok(Channels {
            counts_frames: self.clock == Some(Clock::Frames),
            columns: self.columns,
            warnings: self.flaws.into_iter().map(warning).collect(),
        })
    }
}
