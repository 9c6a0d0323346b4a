//! What a module's author may well not have meant.

use super::{Stage, figure::Figure, tape::Tape, twins};
use crate::document::suggest;

const OPTIONAL_KEYS: [&str; 3] = ["character", "channels", "props"];

pub(super) fn of([tape, ghost]: [&Tape; 2], figure: &Figure, stages: &[Stage]) -> Vec<String> {
    let unsound = tape.header.channels.iter().filter(|channel| channel.is_ever_unsound);
    let mut doubts = Vec::from_iter(unsound.map(|channel| {
        format!(
            "the channel `{}` is sometimes NaN or infinite, and keeps its last value there",
            channel.name.escape_debug()
        )
    }));
    for key in tape.header.made.iter().flat_map(|made| &made.other_keys) {
        let hint = suggest(key, OPTIONAL_KEYS);
        if hint.starts_with("Did you mean") {
            doubts.push(format!(
                "create returns `{}`, which means nothing. {hint}",
                key.escape_debug()
            ));
        }
    }
    let (objects, moving) = (tape.objects(), moving_objects(tape));
    if moving.is_empty() && tape.header.rows > 1 {
        doubts.push("nothing under its root ever moves".into());
    } else if stages.iter().all(|stage| !stage.base) && moving_objects(ghost).is_empty() {
        doubts.push("no stage has `base: true`, so the ghost stands still. Give that to the stage that plays the clip".into());
    }
    if let Some(name) = twins::shared_name(&figure.twins, objects) {
        doubts.push(format!(
            "two skeletons under its root have a bone `{}`, and only one is reviewed. Give that character alone as the root, or hide the other",
            name.escape_debug()
        ));
    }
    let is_shown = |own: usize| figure.twins.contains(&Some(own));
    let is_missed = |&&own: &&usize| {
        let is_part_of_shown =
            !objects[own].values[3].is_empty() && objects[own].parent.is_some_and(is_shown);
        objects[own].is_mesh && !objects[own].is_hidden && !is_shown(own) && !is_part_of_shown
    };
    if let Some(&own) = moving.iter().find(is_missed) {
        doubts.push(format!(
            "the mesh `{}` moves by itself, but is no part of the character, so it is neither drawn nor checked",
            objects[own].name.escape_debug()
        ));
    }
    doubts
}

fn moving_objects(tape: &Tape) -> Vec<usize> {
    let slots = tape.motion().into_iter().filter(|(_, changes)| changes.rows.len() > 1);
    slots.map(|((object, _), _)| object).collect()
}
