//! One column of a log, which turns out to be of numbers or of words.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_WORDS;
use crate::text::parse_number;

/// How languages and spreadsheets write what is no finite number. None of them is a word.
const NO_NUMBERS: [&str; 7] = ["nan", "nan(ind)", "inf", "infinity", "n/a", "#n/a", "∞"];

#[derive(Default)]
pub(super) struct Column {
    pub(super) name: String,
    /// Each with the number of its row.
    pub(super) values: Vec<(usize, f64)>,
    worded: Vec<(usize, String)>,
    /// The rows that hold neither.
    pub(super) unread: Vec<usize>,
}

impl Column {
    pub(super) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// `cell` is trimmed, and not empty.
    pub(super) fn add(&mut self, row: usize, cell: &str) {
        let is = |word: &str| cell.trim_start_matches(['+', '-']).eq_ignore_ascii_case(word);
        let truth = ["false", "true"].into_iter().position(|word| cell.eq_ignore_ascii_case(word));
        match truth.map(|truth| truth as f64).or_else(|| parse_number(cell)) {
            Some(value) => self.values.push((row, value)),
            None if NO_NUMBERS.into_iter().any(is) || !cell.contains(char::is_alphabetic) => {
                self.unread.push(row)
            }
            None => self.worded.push((row, cell.into())),
        }
    }

    /// Where most of its cells are words, returns them, and its values become their indices.
    ///
    /// Among numbers, a word is left out. So is one in a row that has none of the `times`, such as a row of units.
    pub(super) fn settle(&mut self, times: &[Option<f64>]) -> Option<Vec<String>> {
        self.worded.retain(|(row, _)| times[*row].is_some());
        let mut cells = std::mem::take(&mut self.worded);
        let kinds = BTreeSet::from_iter(cells.iter().map(|(_, word)| word)).len();
        let numbers = BTreeSet::from_iter(self.values.iter().map(|(_, own)| own.to_bits())).len();
        // A measure may be `None` on most rows.
        if cells.len() <= self.values.len() || kinds < numbers || kinds + numbers > MOST_WORDS {
            self.unread.extend(cells.iter().map(|(row, _)| row));
            return None;
        }
        cells.extend(self.values.drain(..).map(|(row, number)| (row, number.to_string())));
        let (mut words, mut places) = (Vec::new(), BTreeMap::new());
        for (row, word) in cells {
            let place = places.entry(word).or_insert_with_key(|word: &String| {
                words.push(word.clone());
                words.len() - 1
            });
            self.values.push((row, *place as f64));
        }
        Some(words)
    }
}
