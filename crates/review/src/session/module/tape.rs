//! Reads what a run has written: its header, and the values that changed in each of its rows.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::header::{Header, Object};
use crate::document::Failure;

/// An object's place, rotation, scale or morph weights, by their indices in [`Object::values`].
pub(super) type Slot = (usize, usize);

/// A value over the rows of a run. It holds from each of `rows` to the next, and the first is 0.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) rows: Vec<usize>,
    pub(super) values: Vec<f64>,
}

impl Changes {
    pub(super) fn at(&self, row: usize) -> &[f64] {
        let width = self.values.len() / self.rows.len();
        &self.values[(self.rows.partition_point(|&own| own <= row) - 1) * width..][..width]
    }

    pub(super) fn note(&mut self, row: usize, value: &[f64]) {
        if self.rows.is_empty() || !self.values.ends_with(value) {
            self.rows.push(row);
            self.values.extend(value);
        }
    }
}

/// One change of a channel.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) row: usize,
    /// Then `value` is an index into its words.
    pub(super) is_word: bool,
    pub(super) value: f64,
}

pub(crate) struct Tape {
    pub(crate) header: Header,
    /// What each part of a frame writes, as that part leaves it. The main run has the base stages
    /// that come first, and then a part for each pass. Any other has one part.
    pub(super) parts: Vec<BTreeMap<Slot, Changes>>,
    /// Of each of the header's channels.
    pub(super) samples: Vec<Vec<Sample>>,
}

/// The numbers that are yet to be read.
struct Numbers<'a>(&'a [[u8; 8]]);

impl Numbers<'_> {
    fn next(&mut self) -> Option<f64> {
        let number = f64::from_le_bytes(*self.0.split_off_first()?);
        number.is_finite().then_some(number)
    }

    fn index(&mut self) -> Option<usize> {
        Some(self.next()? as usize)
    }
}

impl Tape {
    pub(super) fn read(bytes: &[u8], is_main: bool) -> Result<Self, Failure> {
        let read = || {
            let (length, rest) = bytes.split_first_chunk()?;
            let (header, numbers) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            let header =
                Header::deserialize(&serde_json::from_slice::<Value>(header).ok()?).ok()?;
            let stages = header.made.iter().flat_map(|made| &made.stages);
            let passes = stages.filter(|own| !own.is_base && header.reads.contains_key(&own.name));
            let parts = (0..=if is_main { passes.count() } else { 0 }).map(|_| BTreeMap::new());
            let (parts, samples) = (parts.collect(), vec![Vec::new(); header.channels.len()]);
            let mut tape = Self { header, parts, samples };
            tape.objects().iter().enumerate().all(is_sound).then_some(())?;
            tape.read_rows(numbers.as_chunks().0)?;
            Some(tape)
        };
        read().ok_or(Failure::BadTape)
    }

    pub(super) fn objects(&self) -> &[Object] {
        self.header.made.as_ref().map_or(&[], |made| &made.nodes)
    }

    /// A part may leave a value as another part has written it, so its slots must be known before its values.
    fn read_rows(&mut self, numbers: &[[u8; 8]]) -> Option<()> {
        for is_second in [false, true] {
            let mut numbers = Numbers(numbers);
            let mut state = Vec::from_iter(self.objects().iter().map(|own| own.values.clone()));
            for row in 0..self.header.rows {
                for part in &mut self.parts {
                    for _ in 0..numbers.index()? {
                        let slot = numbers.index()?;
                        for value in &mut state.get_mut(slot / 4)?[slot % 4] {
                            *value = numbers.next()?;
                        }
                        if !is_second {
                            part.entry((slot / 4, slot % 4)).or_default();
                        }
                    }
                    for (&(object, property), changes) in part.iter_mut().filter(|_| is_second) {
                        changes.note(row, &state[object][property]);
                    }
                }
                for _ in 0..numbers.index()? {
                    let samples = self.samples.get_mut(numbers.index()?)?;
                    let (is_word, value) = (numbers.next()? != 0.0, numbers.next()?);
                    samples.extend(is_second.then_some(Sample { row, is_word, value }));
                }
            }
        }
        Some(())
    }
}

fn is_sound((index, object): (usize, &Object)) -> bool {
    object.parent.is_none_or(|parent| parent < index)
        && object.values[..3].iter().map(Vec::len).eq([3, 4, 3])
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Two rows of one object, whose place the base stage moves and a pass then moves on the second.
    fn bytes() -> Vec<u8> {
        let values = json!([[0, 0, 0], [0, 0, 0, 1], [1, 1, 1], []]);
        let object = json!({ "name": "", "is_root": true, "is_bone": true, "is_skinned": false, "id": 0, "values": values, "morph_names": [] });
        let stages =
            json!([{ "name": "clip", "is_base": true }, { "name": "lift", "is_base": false }]);
        let made = json!({ "stages": stages, "props": [], "nodes": [object] });
        let reads = json!({ "lift": { "clock": 0, "random": 0 } });
        let header = json!({ "made": made, "rows": 2, "reads": reads }).to_string();
        let rows = [vec![1, 0, 1, 0, 0, 0, 0], vec![0, 1, 0, 1, 2, 0, 0]].concat();
        let numbers = rows.into_iter().flat_map(|number| f64::from(number).to_le_bytes());
        (header.len() as u32)
            .to_le_bytes()
            .into_iter()
            .chain(header.bytes())
            .chain(numbers)
            .collect()
    }

    #[test]
    fn a_part_has_the_value_that_it_left_alone_too() {
        let tape = Tape::read(&bytes(), true).unwrap();
        assert_eq!(tape.parts[0][&(0, 0)].values, [1.0, 0.0, 0.0]);
        assert_eq!(tape.parts[1][&(0, 0)].values, [1.0, 0.0, 0.0, 1.0, 2.0, 0.0]);
    }

    #[test]
    fn one_that_is_cut_short_is_refused_and_a_changed_one_does_not_panic() {
        for at in 0..bytes().len() {
            assert!(Tape::read(&bytes()[..at], true).is_err());
            let mut changed = bytes();
            changed[at] ^= 0x41;
            _ = Tape::read(&changed, true);
        }
    }
}
