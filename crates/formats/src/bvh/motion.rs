use glam::DVec3;
use stillpoint_motion::{Axes, Capture, Clip, KeyGrid, Node, Property, Rate, Track};

use super::{hierarchy::Channel, words::Words};
use crate::{
    Problem,
    text::{parse_number, plain_decimal},
};

/// The keys of one property of one node, as rows are read.
struct Keys {
    node: usize,
    property: Property,
    /// Of its channels, in the file's order.
    columns: Vec<usize>,
    capture: Capture,
}

impl Keys {
    /// For the `channels` of one property, each with its column.
    fn new(channels: &[(usize, Channel)], nodes: &[Node], expected: usize) -> Self {
        let Channel { node, property, .. } = channels[0].1;
        let (columns, axes) = channels.iter().map(|(column, own)| (*column, own.axis)).unzip();
        let axes = match property {
            Property::Rotation => Axes::Turns(axes),
            Property::Scale => Axes::Vector(axes, DVec3::ONE),
            // A position channel replaces its axis of OFFSET; it does not add to it.
            _ => Axes::Vector(axes, nodes[node].rest.translation),
        };
        Self { node, property, columns, capture: Capture::new(axes, expected) }
    }

    // Out of line, as `read_row` is, because a browser optimises a function only between calls.
    #[inline(never)]
    fn push(&mut self, row: &[f64]) {
        self.capture.push(self.columns.iter().map(|&column| row[column]));
    }
}

/// All that follows `MOTION`, as far as it has been read.
pub(super) struct Motion {
    /// With as many keys as there have been rows.
    grid: KeyGrid,
    declared: u64,
    /// Where they are declared.
    at_count: Problem,
    row_width: usize,
    all_keys: Vec<Keys>,
}

impl Motion {
    /// Reads up to the first row of a file of `text_bytes`.
    pub(super) fn begin(
        words: &mut Words,
        nodes: &[Node],
        channels: &[Channel],
        text_bytes: usize,
    ) -> Result<Self, Problem> {
        words.expect("Frames")?;
        words.skip_colon();
        let declared = words.count("the number of frames")?;
        let at_count = words.problem("");
        words.expect("Frame")?;
        words.expect("Time")?;
        words.skip_colon();
        let step_s = words.number("the frame time in seconds")?;
        let rate = Rate::from_frame_time(step_s).ok_or_else(|| {
            words
                .problem(format!("the frame time must be from 0.0001 to 100 seconds, not {step_s}"))
        })?;
        // A value takes two bytes of text or more.
        let expected = declared.min((text_bytes / (2 * channels.len().max(1))) as u64) as usize;
        let groups = group_by_property(channels);
        Ok(Self {
            grid: KeyGrid { rate, start_s: 0.0, step_s, keys: 0 },
            declared,
            at_count,
            row_width: channels.len(),
            all_keys: groups.iter().map(|group| Keys::new(group, nodes, expected)).collect(),
        })
    }

    /// Reads all the rows that `words` has left. A last one that is cut short gives a warning.
    pub(super) fn read_rows(&mut self, words: &mut Words) -> Result<Option<Problem>, Problem> {
        let mut row = Vec::new();
        while let Some(line) = words.line() {
            if let Err(cause) = read_row(line, self.grid.keys, self.row_width, &mut row) {
                let problem = words.problem(cause);
                let is_cut =
                    line.split_whitespace().count() < self.row_width && words.line().is_none();
                if !is_cut || self.grid.keys == 0 {
                    return Err(problem);
                }
                let cause = format!("{} That row was left out", problem.cause);
                return Ok(Some(Problem { cause, ..problem }));
            }
            self.all_keys.iter_mut().for_each(|keys| keys.push(&row));
            self.grid.keys += 1;
        }
        Ok(None)
    }

    /// A warning, if the file has no rows or not as many as it declares. `words` is at its end.
    pub(super) fn check_count(&self, words: &Words) -> Result<Option<Problem>, Problem> {
        let (frames, declared) = (self.grid.keys, self.declared);
        match frames {
            0 if declared > 0 && self.row_width > 0 => Err(words.problem(format!(
                "{declared} frames are declared, but none follow. Was the file cut short?"
            ))),
            0 => Ok(Some(words.problem("there are no frames, so the rest pose is shown"))),
            _ => Ok(self.miscount()),
        }
    }

    pub(super) fn has_rows(&self) -> bool {
        self.grid.keys > 0
    }

    pub(super) fn miscount(&self) -> Option<Problem> {
        let (frames, declared) = (self.grid.keys, self.declared);
        let cause = format!(
            "{declared} frames are declared, but the file holds {frames}; those were loaded"
        );
        (frames as u64 != declared).then(|| Problem { cause, ..self.at_count.clone() })
    }

    pub(super) fn into_clip(self) -> Clip {
        let times_s = self.grid.times_s();
        let track = |Keys { node, property, capture, .. }| {
            Some(Track { node, property, curve: capture.into_curve(times_s.clone()).ok()? })
        };
        // Only a file without frames fails to give curves, and that one is a rest pose.
        let tracks = self.all_keys.into_iter().filter_map(track).collect();
        Clip { name: None, tracks, grid: Some(self.grid) }
    }
}

/// Each channel comes with its column.
fn group_by_property(channels: &[Channel]) -> Vec<Vec<(usize, Channel)>> {
    let mut groups: Vec<Vec<(usize, Channel)>> = Vec::new();
    for (column, &channel) in channels.iter().enumerate() {
        let mut of_node =
            groups.iter_mut().rev().take_while(|group| group[0].1.node == channel.node);
        match of_node.find(|group| group[0].1.property == channel.property) {
            Some(group) => group.push((column, channel)),
            None => groups.push(vec![(column, channel)]),
        }
    }
    groups
}

/// None at anything but plain decimals between spaces or tabs.
fn read_plain_row(mut line: &[u8], row: &mut Vec<f64>) -> Option<()> {
    row.clear();
    while !line.is_empty() {
        let (value, rest) = plain_decimal(line)?;
        row.push(value);
        line = rest.trim_ascii_start();
        if !rest.is_empty() && line.len() == rest.len() {
            return None;
        }
    }
    Some(())
}

#[inline(never)]
fn read_row(line: &str, frame: usize, width: usize, row: &mut Vec<f64>) -> Result<(), String> {
    if read_plain_row(line.as_bytes(), row).is_some() && row.len() == width {
        return Ok(());
    }
    row.clear();
    for word in line.split_whitespace() {
        row.push(parse_number(word).ok_or_else(|| {
            let word: String = word.chars().take(40).collect();
            format!(
                "value {} of frame {frame} is `{word}`, which is not a usable number",
                row.len() + 1
            )
        })?);
    }
    if row.len() == width {
        return Ok(());
    }
    let hint = if row.len() < width { " Was the file cut short?" } else { "" };
    Err(format!(
        "frame {frame} has {} values, but the hierarchy declares {width} channels.{hint}",
        row.len()
    ))
}
