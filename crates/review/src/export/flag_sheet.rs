//! Flags for people who have no Stillpoint: in the file's own name and frame numbers.

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::html;

use super::text;
use crate::document::{Flag, FlagsFile};

const COLUMNS: [&str; 11] = [
    "File",
    "Clip",
    "Source frame",
    "Timecode",
    "Review frames",
    "Joint",
    "Status",
    "Author",
    "Id",
    "Note",
    "Replies",
];
/// The columns that say where and what a flag is, before its words.
const FACTS: usize = 9;

impl FlagsFile {
    fn cells(&self, flag: &Flag) -> [String; COLUMNS.len()] {
        let or_blank = |text: &Option<String>| text.clone().unwrap_or_default();
        [
            self.setup_of(flag).map(|setup| setup.take_name().into()).unwrap_or_default(),
            or_blank(&flag.clip_name),
            flag.signed_source_frame().to_string(),
            or_blank(&flag.timecode),
            flag.frames(),
            or_blank(&flag.joint),
            flag.status.to_string(),
            or_blank(&flag.author),
            flag.id.clone(),
            flag.note.clone(),
            flag.reply_lines().join("\n"),
        ]
    }

    /// By take, then by time.
    fn rows(&self) -> Vec<(&Flag, [String; COLUMNS.len()])> {
        let mut rows: Vec<_> = self.flags().iter().map(|flag| (flag, self.cells(flag))).collect();
        rows.sort_by_cached_key(|(flag, cells)| (cells[..2].to_vec(), flag.signed_source_frame()));
        rows
    }

    /// A row a flag. It starts with a byte-order mark, without which spreadsheets garble accents.
    pub fn to_csv(&self) -> String {
        let header = COLUMNS.map(|name| name.to_lowercase().replace(' ', "_")).into();
        let rows =
            self.rows().into_iter().map(|(_, cells)| cells.map(|cell| text::cell(&cell)).into());
        format!("\u{feff}{}", text::csv([header].into_iter().chain(rows)))
    }

    pub fn to_markdown(&self) -> String {
        let line = |cells: [String; COLUMNS.len()]| format!("| {} |\n", cells.join(" | "));
        let rows =
            self.rows().into_iter().map(|(_, cells)| cells.map(|cell| text::markdown(&cell)));
        let header = [COLUMNS.map(String::from), COLUMNS.map(|_| "---".into())];
        header.into_iter().chain(rows).map(line).collect()
    }

    /// One page that needs no other file. `picture_of` gives a flag's PNG, where there is one.
    pub fn to_html(&self, mut picture_of: impl FnMut(&Flag) -> Option<Vec<u8>>) -> String {
        let body = html! {
            p.dim { "Source frames are numbered as in each file, at the rate that it was keyed at. " "In the pictures, the file as it came is orange, the result is in the middle, and the character before any correction is blue." }
            @for (flag, cells) in self.rows() {
                article {
                    @if let Some(png) = picture_of(flag) {
                        figure {
                            img alt={ "Frame " (cells[2]) } src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
                            @if !flag.drawing.is_empty() {
                                svg viewBox="-1.55 -1 3.1 2" role="img" aria-label="The reviewer's drawing" {
                                    @for stroke in &flag.drawing {
                                        polyline points={ @for [x, y] in stroke { (x) "," (y) " " } } {}
                                    }
                                }
                            }
                        }
                    }
                    div {
                        h2 { (cells[0]) ", frame " (cells[2]) }
                        p.note { (text::printable(&flag.note)) }
                        dl {
                            @for (name, cell) in COLUMNS[..FACTS].iter().zip(&cells).skip(1).filter(|(_, cell)| !cell.is_empty()) {
                                dt { (name) } dd { (cell) }
                            }
                        }
                        @for reply in flag.reply_lines() { blockquote { (text::printable(&reply)) } }
                    }
                }
            }
            @if !self.verdicts().is_empty() {
                h2 { "Verdicts" }
                dl {
                    @for verdict in self.verdicts() {
                        dt { (crate::document::json::to_value(&verdict.decision).as_str().unwrap_or_default()) }
                        dd { (text::printable(&verdict.take)) @if verdict.clip > 0 { ", clip " (verdict.clip) } }
                    }
                }
            }
        };
        text::page("Review notes", body)
    }
}

impl Flag {
    /// Each reply, after its author's name where it has one.
    pub fn reply_lines(&self) -> Vec<String> {
        let line = |reply: &serde_json::Value| {
            let text = reply["text"].as_str().or(reply.as_str())?;
            Some(reply["author"].as_str().map_or(text.into(), |author| format!("{author}: {text}")))
        };
        self.replies.iter().filter_map(line).collect()
    }
}
