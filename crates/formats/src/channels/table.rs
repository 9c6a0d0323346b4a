use std::collections::BTreeMap;

use stillpoint_motion::Sorting;

use super::{Channels, Clock, Log, MOST_COLUMNS, column::Column};
use crate::{Place, Problem};

/// Gathers rows, and counts what is wrong with them.
#[derive(Default)]
pub(super) struct Table {
    /// The line of each row, and how many of its values are no numbers.
    rows: Vec<(usize, usize)>,
    columns: Vec<Column>,
    places: BTreeMap<String, usize>,
    /// The first line with each kind of flaw, and how often it came.
    flaws: BTreeMap<&'static str, (usize, usize)>,
}

impl Table {
    pub(super) fn flaw(&mut self, line: usize, what: &'static str) {
        self.flaws.entry(what).or_insert((line, 0)).1 += 1;
    }

    /// `cells` has an entry for each of `names`. An empty one means no new value.
    pub(super) fn add(
        &mut self,
        line: usize,
        names: &[String],
        cells: &[String],
    ) -> Result<(), Problem> {
        for (name, cell) in names.iter().zip(cells).filter(|(_, cell)| !cell.trim().is_empty()) {
            if !self.places.contains_key(name) {
                if self.columns.len() > MOST_COLUMNS {
                    let cause = format!("there are more than {MOST_COLUMNS} channels");
                    return Err(Problem::at(Place::Line(line), cause));
                }
                self.places.insert(name.clone(), self.columns.len());
                self.columns.push(Column::named(name));
            }
            self.columns[self.places[name]].add(self.rows.len(), cell.trim());
        }
        self.rows.push((line, 0));
        Ok(())
    }

    /// Whether a column is named like a clock and runs like one. `ms` may be what a frame cost.
    fn runs(&self, Column { name, values, .. }: &Column) -> bool {
        let back = values.windows(2).filter(|pair| pair[1].1 < pair[0].1).count();
        let rises =
            values.len() == 1 || values.first().map(|own| own.1) < values.last().map(|own| own.1);
        Clock::named(name).is_some()
            && rises
            && 10 * back < values.len()
            && 2 * values.len() > self.rows.len()
    }

    pub(super) fn finish(mut self, file: &str) -> Result<Log, Problem> {
        let nothing = || {
            Problem::at(
                Place::Line(1),
                "no row has a `time` or a `frame` with a named value beside it",
            )
        };
        let clocks = self.columns.iter().enumerate().filter_map(|(index, column)| {
            let clock = Clock::named(&column.name).filter(|_| !column.values.is_empty())?;
            Some((!self.runs(column), clock, index))
        });
        let (_, clock, index) = clocks.min().ok_or_else(nothing)?;
        let mut times = vec![None; self.rows.len()];
        for (row, time) in self.columns.remove(index).values {
            times[row] = Some(if clock == Clock::Milliseconds { time / 1000.0 } else { time });
        }
        let mut words = BTreeMap::new();
        for column in self.columns.iter_mut().filter(|own| Clock::named(&own.name).is_none()) {
            words.extend(column.settle(&times).map(|own| (column.name.clone(), own)));
            column.unread.iter().for_each(|&row| self.rows[row].1 += 1);
        }
        self.columns.order_by_key(|column| {
            column.values.iter().map(|(row, _)| *row).find(|row| times[*row].is_some())
        });
        let timed = |Column { name, values, .. }: &Column| {
            let mut samples: Vec<_> =
                values.iter().filter_map(|&(row, value)| Some((times[row]?, value))).collect();
            samples.order_by(|a, b| a.0.total_cmp(&b.0));
            (!samples.is_empty()).then(|| (name.clone(), samples))
        };
        let columns: Vec<_> =
            self.columns.iter().filter(|column| !self.runs(column)).filter_map(timed).collect();
        if columns.is_empty() {
            return Err(nothing());
        }
        self.count_flaws(&times);
        let warning = |(what, (line, count))| {
            Problem::at(Place::Line(line), format!("{what}: {count}, from here on")).in_file(file)
        };
        let warnings = self.flaws.into_iter().map(warning).collect();
        let channels = Channels { counts_frames: clock == Clock::Frames, columns, warnings };
        Ok(Log { channels, words })
    }

    fn count_flaws(&mut self, times: &[Option<f64>]) {
        let mut last = f64::MIN;
        for ((line, unread), &time) in std::mem::take(&mut self.rows).into_iter().zip(times) {
            let Some(time) = time else {
                self.flaw(line, "rows with no time or frame were left out");
                continue;
            };
            if time < std::mem::replace(&mut last, time) {
                self.flaw(line, "rows that go back in time were put in order");
            }
            (0..unread)
                .for_each(|_| self.flaw(line, "values that are no finite numbers were left out"));
        }
    }
}
