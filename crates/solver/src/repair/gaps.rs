//! `spike` and `fill`: frames that are thrown away, and made anew from those on either side.

use std::ops::Range;

use stillpoint_motion::math::runs;

use super::{
    filter::Filter,
    likeness::Likenesses,
    reel::{Reel, Span, Track},
};

pub(super) const NOTHING_SOUND: &str = "it covers the whole take, and needs sound frames to go by";
/// A smaller step is rounding, in radians.
const NOTHING: f64 = 2e-6;

/// Bridges the frames of `tracks` that are not known.
pub(super) fn bridge<'a>(
    tracks: impl Iterator<Item = &'a mut Track>,
    is_known: Vec<bool>,
    fps: f64,
    likenesses: &Likenesses,
) -> Result<(), &'static str> {
    let filter = Filter::across(is_known.clone(), fps).ok_or(NOTHING_SOUND)?;
    // Between doubled frames, the sound ones are the better guide.
    let is_one_gap = runs(0..is_known.len(), |at| !is_known[at]).count() == 1;
    let likenesses = if is_one_gap { likenesses } else { &Likenesses::default() };
    for track in tracks {
        track.align((0..is_known.len()).filter(|&at| is_known[at]));
        let guide = likenesses.guide(track);
        let mut rest =
            Vec::from_iter(track.values.iter().zip(&guide).map(|(own, guide)| own - guide));
        filter.bridge(&mut rest);
        for at in (0..rest.len()).filter(|&at| !is_known[at]) {
            track.values[at] = rest[at] + guide[at];
        }
    }
    Ok(())
}

pub(super) fn replace(
    reel: &mut Reel,
    span: Span,
    likenesses: &Likenesses,
) -> Result<Range<usize>, &'static str> {
    let is_known = (0..reel.len).map(|at| !span.own().contains(&at)).collect();
    bridge(reel.tracks.iter_mut(), is_known, reel.rate.fps(), likenesses).map(|()| span.own())
}

/// Where frames are doubled, the first of each is sound. A finger that moves on a frozen arm is sound too.
pub(super) fn fill(
    reel: &mut Reel,
    span: Span,
    likenesses: &Likenesses,
) -> Result<Range<usize>, &'static str> {
    let (len, fps) = (reel.len, reel.rate.fps());
    let fresh_frames = |track: &Track| {
        let repeats =
            |at: usize| at > 0 && track.step(at - 1, at).length() * track.weight < NOTHING;
        Vec::from_iter((0..len).map(|at| !span.own().contains(&at) || !repeats(at)))
    };
    let stalls =
        |is_fresh: &[bool]| 4 * is_fresh.iter().filter(|is| !**is).count() >= span.own().len();
    if !reel.tracks.first().is_some_and(|top| stalls(&fresh_frames(top))) {
        return replace(reel, span, likenesses);
    }
    for track in &mut reel.tracks {
        let is_fresh = fresh_frames(track);
        if stalls(&is_fresh) {
            bridge([track].into_iter(), is_fresh, fps, likenesses)?;
        }
    }
    Ok(span.own())
}
