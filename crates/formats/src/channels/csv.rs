use super::{Clock, MOST_COLUMNS, Table};
use crate::{Place, Problem, text::numbered_lines};

/// How many lines of titles may come before the header.
const MOST_TITLES: usize = 100;

/// Splits one line at a time, so that a stray quote cannot swallow the rows after it.
struct Splitter(csv_core::Reader);

impl Splitter {
    fn at(delimiter: u8) -> Self {
        Self(csv_core::ReaderBuilder::new().delimiter(delimiter).build())
    }

    fn cells(&mut self, line: &str) -> Vec<String> {
        self.0.reset();
        let (mut rest, mut cells) = (line.as_bytes(), Vec::new());
        let (mut cell, mut length) = (vec![0; line.len() + 1], 0);
        while cells.len() <= 2 * MOST_COLUMNS {
            let (result, read, written) = self.0.read_field(rest, &mut cell[length..]);
            (rest, length) = (&rest[read..], length + written);
            match result {
                csv_core::ReadFieldResult::InputEmpty => {}
                csv_core::ReadFieldResult::Field { .. } => {
                    cells.push(
                        String::from_utf8_lossy(&cell[..std::mem::take(&mut length)]).trim().into(),
                    );
                }
                _ => break,
            }
        }
        cells
    }
}

pub(super) fn read(text: &str, table: &mut Table) -> Result<(), Problem> {
    let mut lines = numbered_lines(text).filter(|(_, line)| !line.trim().is_empty());
    let mut splitters = [b';', b'\t', b','].map(Splitter::at);
    let mut header = None;
    // A title such as "Frames;600" looks like a header, but a header holds no numbers.
    for (_, line) in lines.by_ref().take(MOST_TITLES) {
        let line = line.trim_start_matches('#');
        header = splitters.iter_mut().map(|splitter| splitter.cells(line)).enumerate().find(
            |(_, names)| {
                let is_number = |name: &String| {
                    name.starts_with(|first: char| first.is_ascii_digit())
                        && !name.contains(char::is_alphabetic)
                };
                names.iter().filter(|name| !name.is_empty()).count() > 1
                    && names.iter().any(|name| Clock::named(name).is_some())
                    && !names.iter().any(is_number)
            },
        );
        if header.is_some() {
            break;
        }
    }
    let Some((delimiter, names)) = header else {
        let cause = "no header names a `time` or `frame` column and a channel, with commas, semicolons or tabs between them";
        return Err(Problem::at(Place::Line(1), cause));
    };
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let unique =
        |(index, name): (usize, &String)| match name.is_empty() || names[..index].contains(name) {
            true => format!("{name}#{}", index + 1),
            false => name.clone(),
        };
    let names: Vec<String> = names[..named].iter().enumerate().map(unique).collect();
    for (number, line) in lines {
        let cells = splitters[delimiter].cells(line);
        if cells.iter().skip(named).any(|cell| !cell.is_empty()) {
            let cause = format!(
                "this row has {} values, but the header names {named}. Decimal commas need semicolons between the values, and each column needs a name",
                cells.len()
            );
            return Err(Problem::at(Place::Line(number), cause));
        }
        match cells.len() < named {
            true => table.flaw(number, "rows with too few values were left out"),
            false => table.add(number, &names, &cells[..named])?,
        }
    }
    Ok(())
}
