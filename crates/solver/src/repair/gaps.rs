//! `spike` and `fill`: frames that are thrown away, and made anew from those on either side.

use std::ops::Range;

use glam::DVec4;
use stillpoint_motion::{Rate, math::runs};

use super::{
    context,
    filter::Filter,
    guides::Guides,
    reel::{Reel, Span, Track},
};

pub(super) const NOTHING_SOUND: &str = "it covers the whole take, and needs sound frames to go by";
/// A smaller step is rounding, in radians.
const NOTHING: f64 = 2e-6;
/// A joint has dropped to a pose if its last step is so many times the one before, and faster than the second in radians a second.
const DROP: f64 = 4.0;
const SLOWEST_DROP: f64 = 3.0;
/// A joint's tremor is what it does quicker than this.
const GRAIN_HZ: f64 = 6.0;
/// The share of it that a gap takes on, and the most, as a quaternion's change: a fifth of a degree.
const GRAIN: f64 = 0.3;
const COARSEST: f64 = 0.0017;
/// Nobody sees that a shorter gap is even.
const SHORTEST_GRAINED_S: f64 = 0.15;

/// Bridges the frames of `tracks` that are not known.
pub(super) fn bridge<'a>(
    tracks: impl Iterator<Item = &'a mut Track>,
    is_known: Vec<bool>,
    fps: f64,
    guides: &Guides,
) -> Result<(), &'static str> {
    let filter = Filter::across(is_known.clone(), fps).ok_or(NOTHING_SOUND)?;
    // Between doubled frames, the sound ones are the better guide.
    let is_one_gap = runs(0..is_known.len(), |at| !is_known[at]).count() == 1;
    let guides = if is_one_gap { guides } else { &Guides::default() };
    for track in tracks {
        track.align((0..is_known.len()).filter(|&at| is_known[at]));
        let guide = guides.of(track);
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
    guides: &Guides,
) -> Result<Range<usize>, &'static str> {
    let is_known = (0..reel.len).map(|at| !span.own().contains(&at)).collect();
    bridge(reel.tracks.iter_mut(), is_known, reel.rate.fps(), guides).map(|()| span.own())
}

/// Where frames are doubled, the first of each is sound. A finger that moves on a frozen arm is sound too.
pub(super) fn fill(
    reel: &mut Reel,
    span: Span,
    guides: &Guides,
) -> Result<Range<usize>, &'static str> {
    let (len, rate) = (reel.len, reel.rate);
    let fresh_frames = |track: &Track| {
        let repeats =
            |at: usize| at > 0 && track.step(at - 1, at).length() * track.weight < NOTHING;
        let mut is_fresh =
            Vec::from_iter((0..len).map(|at| !span.own().contains(&at) || !repeats(at)));
        // A limb that is lost may drop to its rest pose, and repeat that.
        let stalls = Vec::from_iter(runs(span.own(), |at| !is_fresh[at]));
        if let [Range { start: held, .. }] = stalls[..]
            && held > span.start
        {
            let size = |at: usize| track.step(at.saturating_sub(1), at).length() * track.weight;
            let usual = size(span.start.saturating_sub(1)).max(NOTHING);
            if size(held - 1) > DROP * usual && size(held - 1) * rate.fps() > SLOWEST_DROP {
                is_fresh[span.start..held].fill(false);
            }
        }
        is_fresh
    };
    let stalls =
        |is_fresh: &[bool]| 4 * is_fresh.iter().filter(|is| !**is).count() >= span.own().len();
    if !reel.tracks.first().is_some_and(|top| stalls(&fresh_frames(top))) {
        replace(reel, span, guides)?;
        reel.tracks.iter_mut().for_each(|track| add_grain(track, span.own(), rate));
        return Ok(span.own());
    }
    for track in &mut reel.tracks {
        let is_fresh = fresh_frames(track);
        if stalls(&is_fresh) {
            bridge([&mut *track].into_iter(), is_fresh.clone(), rate.fps(), guides)?;
            runs(0..len, |at| !is_fresh[at]).for_each(|gap| add_grain(track, gap, rate));
        }
    }
    Ok(span.own())
}

/// No living limb moves as evenly as a curve. So a long `gap` takes on some of the tremor of its calmer side.
fn add_grain(track: &mut Track, gap: Range<usize>, rate: Rate) {
    let (fps, reach) = (rate.fps(), context(rate));
    if (gap.len() as f64) < SHORTEST_GRAINED_S * fps {
        return;
    }
    let near = gap.start.saturating_sub(reach)..track.values.len().min(gap.end + reach);
    let curve = Filter::low_pass(near.len(), GRAIN_HZ, fps).fit(&track.values[near.clone()]);
    let of_side = |side: Range<usize>| {
        Vec::from_iter(side.map(|at| track.values[at] - curve[at - near.start]))
    };
    let size = |side: &[DVec4]| side.iter().map(|own| own.length()).fold(0.0, f64::max);
    let sides = [near.start..gap.start, gap.end..near.end]
        .map(of_side)
        .into_iter()
        .filter(|own| own.len() > 3);
    let Some(grain) = sides.min_by(|a, b| size(a).total_cmp(&size(b))) else { return };
    for (at, own) in gap.zip(grain.iter().cycle()) {
        track.values[at] += (GRAIN * own).clamp_length_max(COARSEST / track.weight);
    }
}
