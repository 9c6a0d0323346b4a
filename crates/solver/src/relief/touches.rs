//! What the source's hands touch: each other, the body and the floor.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{
    Body, Capsule, Flesh, Limb, Pose, Region, Role, Side,
    math::{Angle, horizontal, runs, smoothstep},
};

use super::Stage;
use crate::ContactOverride;

/// A touch counts in full up to the first gap, on an adult, and not at all from the second.
const MEETS_M: [f64; 2] = [0.05, 0.2];
const RESTS_M: [f64; 2] = [0.02, 0.06];
/// A palm that is lower and slower than this rests on the floor.
const ON_FLOOR_M: f64 = 0.07;
const ON_FLOOR_MPS: f64 = 0.3;
/// In samples.
const SHORTEST_REST: usize = 6;

/// On one sample. Each has the share to which it is kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Touches {
    /// From the right palm to the left, in the source.
    pub(super) apart: DVec3,
    pub(super) meeting: f64,
    pub(super) on_body: [Option<(Region, f64)>; 2],
    /// Where over the floor each palm stays.
    pub(super) on_floor: [Option<DVec3>; 2],
}

fn nearness(gap_m: f64, [near_m, far_m]: [f64; 2]) -> f64 {
    1.0 - smoothstep((gap_m - near_m) / (far_m - near_m))
}

/// An arm that hangs beside its leg does not mean to touch it.
fn is_raised(body: &Body, side: Side, pose: &Pose) -> f64 {
    let place =
        |role| body.roles().get(side.of(role)).map(|node| pose.position(node)).unwrap_or_default();
    let [shoulder, elbow, hip, knee] =
        [Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftUpperLeg, Role::LeftLowerLeg].map(place);
    let forearm = body.limb_end(Limb::Arm, side, pose) - elbow;
    smoothstep(
        3.0 * (forearm.angle_from(elbow - shoulder).max(forearm.angle_from(knee - hip)) - 0.45),
    )
}

/// With the frames on which each hand rests on the floor. There is none without `overrides`.
///
/// `body` is the source's, and the flesh is of the source and of the character.
pub(super) fn label(
    stage: &mut Stage,
    body: &Body,
    [own, flesh]: [&Flesh; 2],
    overrides: Option<&[ContactOverride]>,
) -> (Vec<Touches>, [Vec<Range<u64>>; 2]) {
    let (size, samples) = (body.bulk(), stage.samples);
    let (mut all, mut palms) = (Vec::new(), Vec::new());
    for sample in samples.all() {
        let (is_sound, Stage { source, ghost, take, .. }) = (stage.show(sample), &*stage);
        let hands = Side::BOTH.map(|side| Vec::from_iter(own.hand(side, source)));
        palms.push(
            Side::BOTH
                .map(|side| [hands[side as usize][1].ends[0], flesh.palm(side, ghost).ends[0]]),
        );
        let mut touches =
            Touches { apart: hands[0][1].ends[0] - hands[1][1].ends[0], ..Touches::default() };
        if is_sound && take.is_retargeted() {
            let gaps = hands[0]
                .iter()
                .flat_map(|left| hands[1].iter().map(|right| Capsule::distance_to(left, right)));
            touches.meeting = nearness(gaps.fold(f64::MAX, f64::min) / size, MEETS_M);
            touches.on_body = Side::BOTH.map(|side| {
                let (region, gap_m) =
                    own.nearest(&hands[side as usize], RESTS_M[1] * size, source)?;
                Some((region, nearness(gap_m / size, RESTS_M) * is_raised(body, side, source)))
            });
        }
        all.push(touches);
    }
    let step_s = stage.step_s();
    let rests = Side::BOTH.map(|side| {
        let (hand, Some(overrides)) = (side as usize, overrides) else { return Vec::new() };
        let given = |sample: usize| {
            let mut edits = overrides.iter().filter(|edit| edit.joint == side.of(Role::LeftHand));
            edits
                .rfind(|edit| (edit.start..=edit.end).contains(&samples.frame(sample)))
                .map(|edit| edit.contact)
        };
        let is_resting = |sample: usize| {
            let [before, now, after] =
                [-1, 0, 1].map(|by| palms[samples.beside(sample, by)][hand][0]);
            given(sample).unwrap_or(
                now.y < ON_FLOOR_M * size
                    && before.distance(after) < 2.0 * step_s * ON_FLOOR_MPS * size,
            )
        };
        let runs = Vec::from_iter(runs(samples.all(), is_resting).filter(|run| {
            run.len() >= SHORTEST_REST.min(samples.last)
                || run.clone().any(|sample| given(sample).is_some())
        }));
        for run in &runs {
            let middle = horizontal(run.clone().map(|sample| palms[sample][hand][1]).sum())
                / run.len() as f64;
            all[run.clone()].iter_mut().for_each(|touches| touches.on_floor[hand] = Some(middle));
        }
        let frame = |sample: usize| (sample as f64 * samples.frames_apart).round() as u64;
        runs.into_iter().map(|run| frame(run.start)..frame(run.end - 1) + 1).collect()
    });
    (all, rests)
}
