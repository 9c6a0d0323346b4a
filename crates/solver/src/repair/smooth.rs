//! `smooth` and `notch`: a shake is taken out, and the motion under it kept.

use std::ops::Range;

use super::{
    Tone,
    filter::Filter,
    reel::{Reel, Span},
};

/// A body's own motion has little that is quicker.
pub(super) const USUAL_HZ: f64 = 6.0;

pub(super) fn low_pass(reel: &mut Reel, span: Span, hertz: f64) -> Range<usize> {
    let (filter, reach) =
        (Filter::low_pass(reel.len, hertz, reel.rate.fps()), span.reach(reel.len));
    for track in &mut reel.tracks {
        let curve = filter.fit(&track.values);
        reach
            .clone()
            .for_each(|at| track.values[at] = track.values[at].lerp(curve[at], span.share(at)));
    }
    reach
}

pub(super) fn notch(
    reel: &mut Reel,
    span: Span,
    hertz: Option<f64>,
) -> Result<Range<usize>, &'static str> {
    let (fps, reach) = (reel.rate.fps(), span.reach(reel.len));
    if hertz.is_some_and(|hertz| hertz > Tone::highest_hz(fps)) {
        return Err("its `hertz` is too high for a notch. Use the kind `smooth`");
    }
    for track in &mut reel.tracks {
        let steps = Vec::from_iter((1..reel.len).map(|at| track.step(at - 1, at)));
        let band = hertz.map_or(Tone::WOBBLE_HZ, |hertz| [hertz; 2]);
        let Some(tone) = Tone::strongest(&steps, fps, span.own(), band) else { continue };
        let swings = tone.followed(reach.clone());
        reach.clone().zip(swings).for_each(|(at, swing)| track.nudge(at, -swing * span.share(at)));
    }
    Ok(reach)
}
