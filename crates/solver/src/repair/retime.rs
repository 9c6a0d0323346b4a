//! `retime`: time that is missing or doubled. The take keeps its number of frames, so the frames on
//! either side play a little faster or slower to make up for it.

use std::ops::Range;

use glam::{DVec3, DVec4};
use stillpoint_motion::math::smoothstep;

use super::{
    gaps::{NOTHING_SOUND, bridge},
    guides::Guides,
    reel::{Reel, Span, Track},
};

/// The speed on each side is taken over this long.
const SPEED_S: f64 = 1.0 / 30.0;
/// No more time than this is found missing by measuring.
const LONGEST_S: f64 = 0.5;
/// The share of each blend over which the pace changes.
const EASE: f64 = 0.4;

/// How many frames the body needs from `from` to `to`, at the speeds that it has before and after.
fn frames_needed(reel: &Reel, from: usize, to: usize) -> f64 {
    let stride = reel.frames_in(SPEED_S);
    let [before, after] = [stride.min(from), stride.min(reel.len - 1 - to)];
    let (mut along, mut squares) = (0.0, 0.0);
    for track in &reel.tracks {
        let speeds = [(from - before, from), (to, to + after)]
            .map(|(a, b)| (b > a).then(|| track.step(a, b) * track.weight / (b - a) as f64));
        let [a, b] =
            [speeds[0].or(speeds[1]), speeds[1].or(speeds[0])].map(Option::unwrap_or_default);
        let usual: DVec3 = a.midpoint(b);
        // A joint whose speed has changed meanwhile is a poor clock.
        let trust = 1.0
            / (a.distance_squared(b)
                + 0.05 * usual.length_squared()
                + 1e-4 / (reel.rate.fps() * reel.rate.fps()));
        along += trust * usual.dot(track.step(from, to) * track.weight);
        squares += trust * usual.length_squared();
    }
    (along / squares.max(1e-30)).min((to - from + reel.frames_in(LONGEST_S)) as f64)
}

/// Catmull and Rom's spline, at a `place` among the frames.
fn sample(track: &Track, place: f64) -> DVec4 {
    let (at, last) = (place as usize, track.values.len() - 1);
    let [a, b, c, d] =
        [at.saturating_sub(1), at, at + 1, at + 2].map(|at| track.values[at.min(last)]);
    let t = place - at as f64;
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

pub(super) fn restore(
    reel: &mut Reel,
    span: Span,
    missing_s: Option<f64>,
) -> Result<Range<usize>, &'static str> {
    let (from, to, len, fps) = (span.start.saturating_sub(1), span.end, reel.len, reel.rate.fps());
    if from == 0 && to == len - 1 {
        return Err(NOTHING_SOUND);
    }
    let asked = missing_s.map(|missing_s| (to - from) as f64 + missing_s * fps);
    let needed = asked.unwrap_or_else(|| frames_needed(reel, from, to)).round().max(0.0) as usize;

    // First the motion as it was, with its true number of frames.
    let true_len = len - (to - from) + needed;
    for Track { values, .. } in &mut reel.tracks {
        let resumed = values.split_off(to);
        values.resize(from + needed, resumed[0]);
        values.extend(resumed);
    }
    bridge(
        reel.tracks.iter_mut(),
        (0..true_len).map(|at| at <= from || at >= from + needed).collect(),
        fps,
        &Guides::default(),
    )?;

    // The first and last frame of the take stay where they are.
    let reach = span.reach(len);
    let [first, last] = [reach.start.saturating_sub(1), reach.end.min(len - 1)];
    let ease = EASE * span.blend as f64 + 1.0;
    let mut spent = vec![0.0];
    for at in first..last {
        // Where it reaches an end of the take, there is no pace to blend with.
        let sides = [(first > 0, at - first), (last < len - 1, last - 1 - at)];
        let inside =
            sides.into_iter().filter(|side| side.0).fold(len, |least, side| least.min(side.1));
        spent.push(spent[at - first] + smoothstep((inside as f64 + 0.5) / ease));
    }
    let each = (true_len as f64 - len as f64) / spent[last - first].max(1e-9);
    if each < -1.0 {
        return Err("so much time cannot be taken out within its blend. Make `blend_s` longer");
    }
    for track in &mut reel.tracks {
        let place = |at: usize| (at as f64 + each * spent[at.clamp(first, last) - first]).max(0.0);
        track.values = (0..len).map(|at| sample(track, place(at))).collect();
    }
    Ok(first..last + 1)
}
