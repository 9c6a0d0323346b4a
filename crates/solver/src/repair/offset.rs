//! `offset`: a joint that jumps, moves on soundly from there, and may jump back.

use std::ops::Range;

use glam::{DQuat, DVec3};
use stillpoint_motion::math::{smoothstep, turn_between, turn_of};

use super::{
    gaps::NOTHING_SOUND,
    reel::{Reel, Span, Track},
};

/// What takes the frame `off` back to where the motion leads from the frame `sound`, which is a key away.
fn way_back(track: &Track, sound: usize, off: usize) -> DVec3 {
    // Along the parent's axes, which the offset does not turn.
    let step = |from: usize, to: usize| {
        (from.max(to) < track.values.len()).then(|| match track.is_turn {
            true => turn_between(track.turn(from), track.turn(to)),
            false => track.step(from, to),
        })
    };
    let (before, after) =
        (step((2 * sound).wrapping_sub(off), sound), step(off, (2 * off).wrapping_sub(sound)));
    let usual = before.or(after).unwrap_or_default().midpoint(after.or(before).unwrap_or_default());
    match track.is_turn {
        true => {
            let due = turn_of(usual) * track.turn(sound);
            turn_between(DQuat::IDENTITY, track.turn(off).conjugate() * due)
        }
        false => usual - track.step(sound, off),
    }
}

/// Where the two jumps differ, it eases from one to the other. The span was asked to go on for `beyond` frames past the take.
pub(super) fn remove(
    reel: &mut Reel,
    span: Span,
    key_stride: usize,
    beyond: u64,
) -> Result<Range<usize>, &'static str> {
    let Span { start, end, .. } = span;
    let (key, has_before, has_after) =
        (key_stride.min(span.own().len()), start > 0, end + 1 < reel.len);
    if !has_before && !has_after {
        return Err(NOTHING_SOUND);
    }
    for track in &mut reel.tracks {
        let entry = has_before.then(|| way_back(track, start - 1, start - 1 + key));
        let exit = has_after.then(|| way_back(track, end + 1, end + 1 - key));
        let exit = exit.or((beyond > 0).then_some(DVec3::ZERO));
        let [from, mut to] = [entry.or(exit), exit.or(entry)].map(Option::unwrap_or_default);
        // Near half a turn, the two may go opposite ways round to the same place.
        if track.is_turn && from.distance(to) > std::f64::consts::PI {
            to -= to.normalize_or_zero() * std::f64::consts::TAU;
        }
        for at in span.own() {
            let along =
                smoothstep((at - start) as f64 / ((end - start) as f64 + beyond as f64).max(1.0));
            // Between the file's keys, a jump is spread over several frames.
            let edges = [(has_before, at + 1 - start), (has_after, end + 1 - at)];
            let inside =
                edges.into_iter().filter(|edge| edge.0).fold(key, |least, edge| least.min(edge.1));
            track.nudge(at, from.lerp(to, along) * (inside as f64 / key as f64));
        }
    }
    Ok(span.own())
}
