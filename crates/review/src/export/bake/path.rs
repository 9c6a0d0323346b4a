//! The smooth way that a body takes over the floor. The sway of each step stays out of it.

use glam::DVec3;
use stillpoint_motion::Rate;

use super::stance::{Stance, angle_near};

/// The deviations of the Gaussians that smooth it. The hips swivel more than they sway.
const PLACE_S: f64 = 0.25;
const HEADING_S: f64 = 0.35;
/// A body that keeps this near to one spot, or a cycle to a steady pace, gets just that. For an adult.
const STEADY_M: f64 = 0.2;
/// And it keeps one heading, unless it ends up turned by more.
const STEADY_DEG: f64 = 30.0;
/// Hips that are less upright than this, as in a cartwheel, face no way.
const LEAST_UPRIGHT: f64 = -0.2;

/// `hips` are where they stand on each frame, and how upright. A cycle has a `lap`.
pub(super) fn smooth(
    hips: &[(Stance, f64)],
    lap: Option<Stance>,
    rate: Rate,
    size: f64,
) -> Vec<Stance> {
    let (raw, last) = (unwound(hips), hips.len() - 1);
    let turned = raw[last].heading - raw[0].heading;
    let lap = lap.map(|lap| Stance { heading: angle_near(lap.heading, turned), ..lap });
    // A cycle goes on beyond both its ends.
    let at = |frame: i64| match lap {
        None => raw.get(usize::try_from(frame).ok()?).copied(),
        Some(lap) => {
            let (laps, own) = (frame.div_euclid(last as i64), frame.rem_euclid(last as i64));
            let lap = if laps < 0 { lap.inverse() } else { lap };
            Some((0..laps.abs()).fold(raw[own as usize], |stance, _| lap.carry(stance)))
        }
    };
    let [places, headings] =
        [PLACE_S, HEADING_S].map(|deviation_s| window(deviation_s * rate.fps()));
    let smoothed = |frame: i64| Stance {
        place_m: fitted(&places, &|by| Some(at(frame + by)?.place_m)),
        heading: fitted(&headings, &|by| Some(DVec3::X * at(frame + by)?.heading)).x,
    };
    let mut path = Vec::from_iter((0..=last as i64).map(smoothed));
    if lap.is_none_or(|lap| lap.heading == 0.0) {
        steady(&mut path, lap.unwrap_or_default().place_m, size);
    }
    path
}

/// With headings that run on through whole turns, and straight across frames that have none.
fn unwound(hips: &[(Stance, f64)]) -> Vec<Stance> {
    let mut stances = Vec::from_iter(hips.iter().map(|own| own.0));
    let mut known: Option<usize> = None;
    for frame in (0..hips.len()).filter(|&frame| hips[frame].1 > LEAST_UPRIGHT) {
        let before = known.map_or(hips[frame].0.heading, |known| stances[known].heading);
        let (heading, start) =
            (angle_near(hips[frame].0.heading, before), known.map_or(0, |at| at + 1));
        for (steps, stance) in stances[start..=frame].iter_mut().enumerate() {
            stance.heading =
                before + (heading - before) * (steps + 1) as f64 / (frame + 1 - start) as f64;
        }
        known = Some(frame);
    }
    let (start, heading) = known.map_or((0, 0.0), |known| (known, stances[known].heading));
    stances[start..].iter_mut().for_each(|stance| stance.heading = heading);
    stances
}

/// Frames on both sides, each with its weight. At a high rate only some are read.
fn window(deviation: f64) -> Vec<(i64, f64)> {
    let stride = (deviation / 30.0).ceil() as i64;
    let reach = (3.5 * deviation) as i64 / stride;
    let weight = |by: i64| libm::exp(-0.5 * (by * by) as f64 / (deviation * deviation));
    (-reach..=reach).map(|step| (step * stride, weight(step * stride))).collect()
}

/// Where a straight line through the window passes its middle. A mere mean would lag at the ends of a take.
fn fitted(window: &[(i64, f64)], at: &dyn Fn(i64) -> Option<DVec3>) -> DVec3 {
    let (mut moments, mut sums) = (DVec3::ZERO, [DVec3::ZERO; 2]);
    for (by, weight, value) in
        window.iter().filter_map(|&(by, weight)| Some((by as f64, weight, at(by)?)))
    {
        moments += weight * DVec3::new(1.0, by, by * by);
        sums = [sums[0] + weight * value, sums[1] + weight * by * value];
    }
    match moments.x * moments.z - moments.y * moments.y {
        spread if spread > 1e-9 => (moments.z * sums[0] - moments.y * sums[1]) / spread,
        _ => sums[0] / moments.x,
    }
}

/// Makes a path that nearly covers `travel_m` at a steady pace do so exactly. Or feet that stand still would slide under it.
fn steady(path: &mut [Stance], travel_m: DVec3, size: f64) {
    let (last, count) = (path.len() - 1, path.len() as f64);
    let gone = |frame: usize| travel_m * frame as f64 / last.max(1) as f64;
    let starts = Vec::from_iter(path.iter().enumerate().map(|(at, own)| own.place_m - gone(at)));
    let start_m = starts.iter().sum::<DVec3>() / count;
    if starts.iter().any(|own| own.distance(start_m) > STEADY_M * size) {
        return;
    }
    let keeps_heading = (path[last].heading - path[0].heading).abs() < STEADY_DEG.to_radians();
    let mean = path.iter().map(|own| own.heading).sum::<f64>() / count;
    for (frame, stance) in path.iter_mut().enumerate() {
        let heading = if keeps_heading { mean } else { stance.heading };
        *stance = Stance { place_m: start_m + gone(frame), heading };
    }
}
