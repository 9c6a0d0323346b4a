use glam::DVec3;
use stillpoint_motion::{Node, Property, Transform};

use super::words::Words;
use crate::{Problem, limits::check_nodes};

/// One column of the motion rows.
#[derive(Clone, Copy)]
pub(super) struct Channel {
    pub(super) node: usize,
    pub(super) property: Property,
    pub(super) axis: usize,
}

/// Reads up to and including `MOTION`.
pub(super) fn read(
    words: &mut Words,
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<Node>, Vec<Channel>), Problem> {
    words.expect("HIERARCHY")?;
    let mut nodes: Vec<Node> = Vec::new();
    let mut channels = Vec::new();
    let mut open: Option<usize> = None;
    let mut has_long_offset = false;
    loop {
        let wanted = match open {
            Some(_) => "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`",
            None if nodes.is_empty() => "`ROOT`",
            None => "`MOTION`",
        };
        let word = words.word(wanted)?;
        match (word.to_ascii_uppercase().as_str(), open) {
            (keyword @ "ROOT", None) | (keyword @ ("JOINT" | "END" | "ENDSITE"), Some(_)) => {
                let name = words.name_and_brace()?;
                let name = (!keyword.starts_with("END")).then(|| name.to_owned());
                nodes.push(Node::new(name, open, Transform::IDENTITY));
                check_nodes(nodes.len()).map_err(|cause| words.problem(cause))?;
                open = Some(nodes.len() - 1);
            }
            ("OFFSET", Some(node)) => {
                let mut number = || words.number("a number in OFFSET");
                nodes[node].rest.translation = DVec3::new(number()?, number()?, number()?);
                // Some exporters add three angles, which BVH has no place for.
                let extra = words.skip_numbers();
                if extra > 0 && !std::mem::replace(&mut has_long_offset, true) {
                    warnings.push(words.problem(format!(
                        "OFFSET has {} numbers. Here and below, those after the third were passed over",
                        3 + extra
                    )));
                }
            }
            ("CHANNELS", Some(node)) => {
                for _ in 0..words.count("the number of channels")? {
                    channels.push(read_channel(words, node)?);
                }
            }
            ("}", Some(node)) => open = nodes[node].parent,
            ("MOTION", None) if !nodes.is_empty() => return Ok((nodes, channels)),
            _ => return Err(words.unexpected(wanted, word)),
        }
    }
}

fn read_channel(words: &mut Words, node: usize) -> Result<Channel, Problem> {
    let wanted = "a channel such as `Xposition` or `Zrotation`";
    let word = words.word(wanted)?;
    let lower = word.to_ascii_lowercase();
    let parsed = lower.split_at_checked(1).and_then(|(axis, property)| {
        let property = match property {
            "position" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            _ => return None,
        };
        Some(Channel { node, property, axis: "xyz".find(axis)? })
    });
    parsed.ok_or_else(|| words.unexpected(wanted, word))
}
