//! One column of a log, which turns out to be of numbers or of words.

use std::collections::BTreeMap;

use super::MOST_WORDS;
use crate::text::parse_number;

/// How languages and spreadsheets write what is no finite number. None of them is a word.
const NO_NUMBERS: [&str; 7] = ["nan", "nan(ind)", "inf", "infinity", "n/a", "#n/a", "∞"];

#[derive(Default)]
pub(super) struct Column {
    pub(super) name: String,
    /// Each with the number of its row.
    pub(super) values: Vec<(usize, f64)>,
    /// The rows that hold a word, each with its index.
    worded: Vec<(usize, usize)>,
    words: BTreeMap<String, usize>,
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
            None => self.add_word(row, cell),
        }
    }

    fn add_word(&mut self, row: usize, word: &str) {
        let count = self.words.len();
        match self.words.get(word) {
            Some(&index) => self.worded.push((row, index)),
            None if count == MOST_WORDS => self.unread.push(row),
            None => {
                self.words.insert(word.into(), count);
                self.worded.push((row, count));
            }
        }
    }

    /// Where most of its cells are words, returns them, and its values become their indices.
    ///
    /// Among numbers, a word is left out.
    pub(super) fn settle(&mut self) -> Option<Vec<String>> {
        let is_free_text = self.words.len() == MOST_WORDS;
        if self.worded.len() <= self.values.len() || is_free_text {
            self.unread.extend(self.worded.iter().map(|(row, _)| row));
            return None;
        }
        for (row, number) in std::mem::take(&mut self.values) {
            self.add_word(row, &number.to_string());
        }
        self.values = self.worded.iter().map(|&(row, index)| (row, index as f64)).collect();
        let mut words = vec![String::new(); self.words.len()];
        std::mem::take(&mut self.words).into_iter().for_each(|(word, index)| words[index] = word);
        Some(words)
    }
}
