use serde_json::Value;

use super::Table;
use crate::{Problem, text::numbered_lines};

/// Each line that is neither blank nor a comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = numbered_lines(text).map(|(number, line)| (number, line.trim()));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"))
}

pub(super) fn is_in(text: &str) -> bool {
    let start =
        lines(text).take(2).flat_map(|(_, line)| line.chars()).find(|&c| c != '[' && c != ' ');
    start == Some('{')
}

/// Python writes numbers that are not finite as bare words, which JSON does not have.
fn parse(text: &str) -> Option<Value> {
    let quoted =
        || text.replace("-Infinity", "NaN").replace("Infinity", "NaN").replace("NaN", "\"NaN\"");
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&quoted())).ok()
}

pub(super) fn read(text: &str, table: &mut Table) -> Result<(), Problem> {
    let mut add = |line: usize, row: Option<Value>| {
        let Some(row @ Value::Object(_)) = row else {
            table.flaw(line, "lines that are no JSON objects were left out");
            return Ok(());
        };
        let mut cells = (Vec::new(), Vec::new());
        flatten("", row, &mut cells);
        table.add(line, &cells.0, &cells.1)
    };
    match text.trim_start().starts_with('[').then(|| parse(text)) {
        Some(Some(Value::Array(rows))) => rows.into_iter().try_for_each(|row| add(1, Some(row))),
        _ => lines(text)
            .try_for_each(|(number, line)| add(number, parse(line.trim_end_matches(',')))),
    }
}

/// What is nested gets a dotted name.
fn flatten(name: &str, value: Value, cells: &mut (Vec<String>, Vec<String>)) {
    let inner = |key: &str| if name.is_empty() { key.into() } else { format!("{name}.{key}") };
    match value {
        Value::Object(fields) => {
            fields.into_iter().for_each(|(key, value)| flatten(&inner(&key), value, cells))
        }
        Value::Array(items) => (items.into_iter().enumerate())
            .for_each(|(index, value)| flatten(&inner(&index.to_string()), value, cells)),
        Value::Null => {}
        Value::String(text) => cells.extend([(name.into(), text)]),
        other => cells.extend([(name.into(), other.to_string())]),
    }
}
