//! Reading and writing the JSON files that Stillpoint stores.

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::Value;
use stillpoint_formats::{Place, Problem, decode_text};

use super::Failure;

pub(crate) fn parse(file: &str, bytes: &[u8]) -> Result<Value, Failure> {
    serde_json::from_str(&decode_text(bytes)).map_err(|error| {
        let cause = format!("the JSON is broken: {error}");
        Problem { file: file.into(), place: Place::Line(error.line()), cause }.into()
    })
}

/// `within` is the path to `value` in its file: empty, or ending in a dot.
pub(crate) fn typed<T: DeserializeOwned>(
    file: &str,
    within: &str,
    value: &Value,
) -> Result<T, Failure> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| Failure::at(file, format!("{within}{}", error.path()), error.inner()))
}

/// For a field whose `null` is not the same as leaving it out.
pub(crate) fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// Refuses another format, or a version newer than `newest`.
pub(crate) fn check_header(
    file: &str,
    within: &str,
    value: &Value,
    format: &str,
    newest: u32,
) -> Result<(), Failure> {
    if !value.is_object() {
        return Err(Failure::at(
            file,
            format!("{within}format"),
            format!("a `{format}` file is a JSON object"),
        ));
    }
    if let Some(found) = value.get("format").filter(|found| *found != format) {
        return Err(Failure::at(
            file,
            format!("{within}format"),
            format!("expected \"{format}\", found {found}"),
        ));
    }
    match value.get("version").and_then(Value::as_u64) {
        Some(version) if version > newest.into() => {
            let cause = format!(
                "this is {format} version {version}, and this Stillpoint reads up to version {newest}. Update Stillpoint"
            );
            Err(Failure::at(file, format!("{within}version"), cause))
        }
        _ => Ok(()),
    }
}

pub(crate) fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).expect("every map that is written has text keys")
}

/// Indented, but with each list of numbers on one line, so that a pose is not a thousand lines long.
pub(crate) fn to_text(value: &impl Serialize) -> String {
    let mut text = String::new();
    write_value(&to_value(value), 0, &mut text);
    text + "\n"
}

fn write_value(value: &Value, depth: usize, text: &mut String) {
    let (brackets, entries): (_, Vec<(String, &Value)>) = match value {
        Value::Object(map) if !map.is_empty() => (
            ['{', '}'],
            map.iter()
                .map(|(key, value)| (format!("{}: ", Value::from(key.as_str())), value))
                .collect(),
        ),
        Value::Array(list) if !list.iter().all(Value::is_number) => {
            (['[', ']'], list.iter().map(|value| (String::new(), value)).collect())
        }
        _ => return text.push_str(&value.to_string()),
    };
    for (index, (label, value)) in entries.into_iter().enumerate() {
        text.push(if index == 0 { brackets[0] } else { ',' });
        text.extend(["\n", &"  ".repeat(depth + 1), &label]);
        write_value(value, depth + 1, text);
    }
    text.extend(["\n", &"  ".repeat(depth)]);
    text.push(brackets[1]);
}

/// Whether a file has the ending of `format`, or is JSON that says it is of it.
pub(crate) fn is_of_format(file: &str, bytes: &[u8], format: &str) -> bool {
    let ending = format!("{}.json", format.trim_start_matches("stillpoint"));
    let says_so = || parse(file, bytes).is_ok_and(|value| value["format"] == format);
    file.ends_with(&ending) || file.to_lowercase().ends_with(".json") && says_so()
}

/// The path of each input of a stored setup.
pub(crate) fn input_paths(setup: &mut Value) -> impl Iterator<Item = &mut String> {
    let inputs = setup.get_mut("inputs").and_then(Value::as_array_mut).into_iter().flatten();
    inputs.filter_map(|input| match input.get_mut("path") {
        Some(Value::String(path)) => Some(path),
        _ => None,
    })
}
