use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Clip, Curve, Interpolation, KeyGrid, Node, Property, Rate, Track, math::Turn,
};

use super::{hierarchy::Channel, words::Words};
use crate::{
    Problem,
    text::{parse_number, plain_decimal},
};

/// The keys of one property of one node, as rows are read.
struct Keys {
    node: usize,
    property: Property,
    /// Each channel's column and axis, in the file's order.
    columns: Vec<(usize, usize)>,
    values: Vec<f64>,
}

impl Keys {
    fn width(&self) -> usize {
        if self.property == Property::Rotation { 4 } else { 3 }
    }

    // Out of line, as `read_row` is, because a browser optimises a function only between calls.
    #[inline(never)]
    fn push(&mut self, row: &[f64], node: &Node) {
        let given = self.columns.iter().map(|&(column, axis)| (axis, row[column]));
        if self.property == Property::Rotation {
            let turned = |from: DQuat, (axis, degrees): (usize, f64)| match degrees {
                0.0 => from,
                _ => from * DQuat::about(DVec3::AXES[axis], degrees.to_radians()),
            };
            self.values.extend(given.fold(DQuat::IDENTITY, turned).to_array());
        } else {
            // A position channel replaces its axis of OFFSET; it does not add to it.
            let mut vector =
                if self.property == Property::Scale { DVec3::ONE } else { node.rest.translation };
            given.for_each(|(axis, value)| vector[axis] = value);
            self.values.extend(vector.to_array());
        }
    }
}

/// Reads all that follows `MOTION`.
pub(super) fn read(
    words: &mut Words,
    nodes: &[Node],
    channels: &[Channel],
    text_bytes: usize,
    warnings: &mut Vec<Problem>,
) -> Result<Clip, Problem> {
    words.expect("Frames")?;
    words.skip_colon();
    let declared = words.count("the number of frames")?;
    let at_count = words.problem("");
    words.expect("Frame")?;
    words.expect("Time")?;
    words.skip_colon();
    let step_s = words.number("the frame time in seconds")?;
    let rate = Rate::from_frame_time(step_s).ok_or_else(|| {
        words.problem(format!("the frame time must be from 0.0001 to 100 seconds, not {step_s}"))
    })?;

    let mut all_keys = group_by_property(channels);
    // Growing by doubling would waste much on a long take. A value takes two bytes of text or more.
    let expected = declared.min((text_bytes / (2 * channels.len().max(1))) as u64) as usize;
    all_keys.iter_mut().for_each(|keys| _ = keys.values.try_reserve_exact(expected * keys.width()));
    let (mut row, mut frames) = (Vec::new(), 0);
    while let Some(line) = words.line() {
        if let Err(cause) = read_row(line, frames, channels.len(), &mut row) {
            let problem = words.problem(cause);
            let is_cut = line.split_whitespace().count() < channels.len() && words.line().is_none();
            if !is_cut || frames == 0 {
                return Err(problem);
            }
            warnings.push(Problem {
                cause: format!("{} That row was left out", problem.cause),
                ..problem
            });
            break;
        }
        all_keys.iter_mut().for_each(|keys| keys.push(&row, &nodes[keys.node]));
        frames += 1;
    }
    if frames == 0 && declared > 0 && !channels.is_empty() {
        return Err(words.problem(format!(
            "{declared} frames are declared, but none follow. Was the file cut short?"
        )));
    }
    if frames == 0 {
        warnings.push(words.problem("there are no frames, so the rest pose is shown"));
    } else if frames as u64 != declared {
        let cause = format!(
            "{declared} frames are declared, but the file holds {frames}; those were loaded"
        );
        warnings.push(Problem { cause, ..at_count });
    }

    let grid = KeyGrid { rate, start_s: 0.0, step_s, keys: frames };
    let times_s = grid.times_s();
    let track = |keys: Keys| {
        let (width, Keys { node, property, values, .. }) = (keys.width(), keys);
        let curve = Curve::new(times_s.clone(), values, width, Interpolation::Linear).ok()?;
        Some(Track { node, property, curve })
    };
    // Only a file without frames fails to give curves, and that one is a rest pose.
    Ok(Clip {
        name: None,
        tracks: all_keys.into_iter().filter_map(track).collect(),
        grid: Some(grid),
    })
}

fn group_by_property(channels: &[Channel]) -> Vec<Keys> {
    let mut groups: Vec<Keys> = Vec::new();
    for (column, &Channel { node, property, axis }) in channels.iter().enumerate() {
        let mut of_node = groups.iter_mut().rev().take_while(|keys| keys.node == node);
        match of_node.find(|keys| keys.property == property) {
            Some(keys) => keys.columns.push((column, axis)),
            None => groups.push(Keys {
                node,
                property,
                columns: vec![(column, axis)],
                values: Vec::new(),
            }),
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
