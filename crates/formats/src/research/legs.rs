//! Fits the length of the legs to an SMPL take. On legs of any other length than its own, a planted foot would slide.

use glam::{DQuat, DVec3};

/// The hip, knee, ankle and toe joints of each leg, in SMPL's order.
const LEGS: [[usize; 4]; 2] = [[1, 4, 7, 10], [2, 5, 8, 11]];
const SPAN_S: f64 = 0.15;
const MOST_MOMENTS: usize = 400;
/// A foot that moves much more than this in a span is in the air, or really slides.
const STILL_M: f64 = 0.012;
/// Adults' legs are within this share of ours. A take that asks for more has a fault, which must stay to be seen.
const MOST_CHANGE: f64 = 0.2;
/// Keeps the legs as they are where the take says little. It is the cost of a change of 100%.
const RELUCTANCE: f64 = 0.3;

/// How one ankle or toe joint moves in a span: with the pelvis, and by the turning of each bone above it.
struct Step {
    travel: DVec3,
    bones: [DVec3; 4],
}

fn steps(offsets: &[DVec3], turns: [&[DQuat]; 2], travel: DVec3) -> [Step; 4] {
    let of_leg = |leg: [usize; 4]| {
        let [before, after] = turns.map(|turns| {
            let mut carried = turns[0];
            leg.map(|joint| {
                let bone = carried * offsets[joint];
                carried *= turns[joint];
                bone
            })
        });
        let bones: [DVec3; 4] = std::array::from_fn(|bone| after[bone] - before[bone]);
        [
            Step { travel, bones },
            Step { travel, bones: [bones[0], bones[1], bones[2], DVec3::ZERO] },
        ]
    };
    let [[a, b], [c, d]] = LEGS.map(of_leg);
    [a, b, c, d]
}

/// What the bones of a leg are scaled by, for a change of `size`, and one of the thigh against the shin.
fn scales([size, thigh]: [f64; 2]) -> [f64; 4] {
    [1.0 + size, 1.0 + size + thigh, 1.0 + size - thigh, 1.0 + size]
}

/// Scales `offsets` so that the stillest joint of the feet moves least. `turns` has every joint of each frame of `travel`.
pub(super) fn fit(offsets: &mut [DVec3], turns: &[DQuat], travel: &[DVec3], fps: f64) {
    let (count, span) = (turns.len() / travel.len(), (SPAN_S * fps).round().max(1.0) as usize);
    let starts = 0..travel.len().saturating_sub(span);
    let moment = |start: usize| {
        let turns = [start, start + span].map(|frame| &turns[frame * count..]);
        steps(offsets, turns, travel[start + span] - travel[start])
    };
    let every = starts.len().div_ceil(MOST_MOMENTS).max(1);
    let moments = Vec::from_iter(starts.step_by(every).map(moment));
    let cost = |change: [f64; 2]| {
        let scales = scales(change);
        let moved = |Step { travel, bones }: &Step| {
            bones
                .iter()
                .zip(scales)
                .fold(*travel, |sum, (bone, by)| sum + *bone * by)
                .length_squared()
        };
        let least = moments.iter().map(|steps| steps.iter().map(moved).fold(f64::MAX, f64::min));
        let sliding: f64 = least.map(|square| square / (square + STILL_M * STILL_M)).sum();
        sliding / moments.len().max(1) as f64
            + RELUCTANCE * (change[0] * change[0] + 9.0 * change[1] * change[1])
    };
    let mut change = [0.0; 2];
    for (which, most) in [(0, MOST_CHANGE), (1, MOST_CHANGE / 4.0), (0, MOST_CHANGE)] {
        let tried = (-40..=40).map(|step| {
            let mut own = change;
            own[which] = most * f64::from(step) / 40.0;
            (cost(own), own)
        });
        change = tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(change, |(_, best)| best);
    }
    let is_of_leg = |joint| LEGS.iter().find_map(|leg| leg.iter().position(|&own| own == joint));
    for (joint, offset) in offsets.iter_mut().enumerate().skip(1) {
        *offset *= scales(change)[is_of_leg(joint).unwrap_or(0)];
    }
}
