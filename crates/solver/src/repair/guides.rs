//! What the rest of a take says of the motion in a gap.

use std::ops::RangeInclusive;

use glam::DVec4;

use super::{
    Repaired,
    likeness::{self, Likeness},
    reel::{Reel, Track},
    sympathy,
};

/// The motion on either side says enough of a shorter gap.
const SHORTEST_S: f64 = 0.15;
/// The take is looked at this far before and after the gap.
const FARTHEST_S: f64 = 10.0;

/// Motions of the lost joints, each with the share of it to take over.
#[derive(Default)]
pub(super) struct Guides(Vec<(Track, f64)>);

impl Guides {
    /// For the `nodes` that are lost from `start` to `end`. Each is as long as `frames`.
    pub(super) fn find(
        repaired: &Repaired,
        nodes: &[usize],
        [start, end]: [u64; 2],
        frames: &RangeInclusive<u64>,
    ) -> Self {
        let rate = repaired.take.rate();
        let has_both_sides = *frames.start() < start && end < *frames.end();
        let body = repaired
            .body
            .filter(|_| has_both_sides && rate.seconds_at(end + 1 - start) >= SHORTEST_S);
        let Some(body) = body else { return Self::default() };
        let major = body.roles().iter().filter(|(role, _)| role.is_major()).map(|(_, node)| node);
        let searched = repaired.around(start..=end, rate.frames_in(FARTHEST_S).max(4));
        let reel = Reel::read(&repaired.take, &Vec::from_iter(major), searched);
        let gap = reel.index_of(start)..reel.index_of(end) + 1;
        let [first, last] = [frames.start(), frames.end()].map(|&frame| reel.index_of(frame));
        let likenesses = likeness::best(&reel, nodes, gap.clone(), [first, last]);

        let mut guides = Vec::new();
        for &Likeness { by, share } in &likenesses {
            let [first, last] =
                [frames.start(), frames.end()].map(|frame| frame.wrapping_add_signed(by as i64));
            let tracks = Reel::read(&repaired.take, nodes, first..=last).tracks;
            guides.extend(tracks.into_iter().map(|track| (track, share)));
        }
        for foretold in sympathy::foretold(&reel, nodes, gap) {
            let Some(own) = reel.tracks.iter().find(|own| own.is_twin_of(&foretold)) else {
                continue;
            };
            // The likenesses already have what the sound joints do there too.
            for &Likeness { by, share } in
                likenesses.iter().chain([&Likeness { by: 0, share: -1.0 }])
            {
                let [first, last] = [first, last].map(|at| at.wrapping_add_signed(by));
                let origin = own.values[first] - foretold.values[first];
                let values = foretold.values[first..=last].iter().map(|value| origin + value);
                guides.push((Track { values: values.collect(), ..foretold }, -share));
            }
        }
        Self(guides)
    }

    /// What they do with the joint of `track`, on each of its frames. Only its changes count.
    pub(super) fn of(&self, track: &Track) -> Vec<DVec4> {
        let mut guide = vec![DVec4::ZERO; track.values.len()];
        for (Track { values, .. }, share) in self.0.iter().filter(|(own, _)| own.is_twin_of(track))
        {
            let sign = if track.is_turn { values[0].dot(track.values[0]).signum() } else { 1.0 };
            guide
                .iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += sign * share * (*value - values[0]));
        }
        guide
    }
}
