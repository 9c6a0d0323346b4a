use serde_json::Value;

use super::Table;
use crate::{Problem, text::numbered_lines};

pub(super) fn read(text: &str, table: &mut Table) -> Result<(), Problem> {
    for (number, line) in numbered_lines(text).filter(|(_, line)| !line.trim().is_empty()) {
        let Ok(row @ Value::Object(_)) = serde_json::from_str(line) else {
            table.flaw(number, "lines that are no JSON objects were left out");
            continue;
        };
        let mut cells = (Vec::new(), Vec::new());
        flatten("", row, &mut cells);
        table.add(number, &cells.0, &cells.1)?;
    }
    Ok(())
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
