//! Someone else's words, made safe for each format that a report is written in.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

/// Without the characters that steer a terminal, and that XML forbids.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |letter: char| {
            letter.is_control() && letter != '\n' || matches!(letter, '\u{fffe}' | '\u{ffff}')
        },
        " ",
    )
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub(super) fn cell(text: &str) -> String {
    let text = printable(text);
    let is_negative_number = text.parse::<i64>().is_ok_and(i64::is_negative);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_negative_number {
        format!("'{text}")
    } else {
        text
    }
}

pub(super) fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("every row is as long as the header");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
}

pub(crate) fn csv_line<'a>(cells: impl IntoIterator<Item = &'a Value>) -> String {
    let written = |value: &Value| value.as_str().map_or_else(|| value.to_string(), cell);
    csv([cells.into_iter().map(written).collect()])
}

/// For one cell of a Markdown table.
pub(super) fn markdown(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\n' => "<br>".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

/// One file that needs no other, and may run no script.
pub(super) fn page(title: &str, body: Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    }
    .into_string()
}
