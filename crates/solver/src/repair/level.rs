//! `level`: the whole body is moved, so that what it stands on holds still.
//!
//! With no joint it follows only what creeps for seconds on end. With a foot, it follows that foot closely.

use std::ops::RangeInclusive;

use glam::{DVec3, DVec4};
use stillpoint_motion::{
    Role, Side,
    math::{horizontal, percentile, smoothstep},
};

use super::{Repair, Repaired, Way, filter::Filter, patches::Shift};

/// A creep is what the support does over this long on either side.
pub(super) const WINDOW_S: f64 = 0.5;
/// A point that is this near the lowest may be what an adult stands on.
const LOW_M: f64 = 0.04;
/// It must also keep its speed this steadily.
const STEADY_MPS: f64 = 0.22;
/// A slower creep is partly the take's own noise.
const SLOWEST_MPS: f64 = 0.03;
/// A rolling foot creeps along the body's way at up to this share of its speed.
const SHARE_OF_TRAVEL: f64 = 0.07;
/// Speeds are taken over this long on either side.
const INSTANT_S: f64 = 0.05;
/// A stance that is this near the floor is on it.
const ON_FLOOR_M: f64 = 0.04;
/// A foot's quicker moves are noise, which must not shake the body.
const FOOT_HZ: f64 = 8.0;

/// The heels and balls that are followed, on each frame.
struct Soles {
    points: Vec<Vec<DVec3>>,
    fps: f64,
    size: f64,
}

impl Soles {
    fn height_m(&self, at: usize) -> f64 {
        self.points[at].iter().map(|point| point.y).fold(f64::MAX, f64::min)
    }

    fn low(&self, at: usize) -> impl Iterator<Item = usize> {
        let highest_m = self.height_m(at) + LOW_M * self.size;
        (0..self.points[at].len()).filter(move |&point| self.points[at][point].y < highest_m)
    }

    /// How far the steadiest low point goes in a frame. The slowest would hide a creep in the noise.
    fn creep(&self, at: usize) -> Option<DVec3> {
        let stride = (INSTANT_S * self.fps).round().max(1.0) as usize;
        let frames = [
            self.points.get(at.checked_sub(stride)?)?,
            &self.points[at],
            self.points.get(at + stride)?,
        ];
        let swerve = |[from, now, to]: &[DVec3; 3]| {
            (from + to).distance(2.0 * now) * self.fps / stride as f64
        };
        let paths = self.low(at).map(|point| frames.map(|points| points[point]));
        let path = paths.min_by(|a, b| swerve(a).total_cmp(&swerve(b)))?;
        (swerve(&path) < STEADY_MPS * self.size).then(|| (path[2] - path[0]) / (2 * stride) as f64)
    }

    /// Whether a foot is down. One may move steadily in the air too, and never hold still at the bottom of a hop.
    fn stands(&self, at: usize) -> bool {
        let creep = self.creep(at);
        let lowest_m = self.height_m(at) - creep.map_or(0.0, |_| LOW_M * self.size);
        let reach = (0.5 * WINDOW_S * self.fps) as usize;
        let is_lowest = |rise_m: f64| {
            let mut near = at.saturating_sub(reach)..self.points.len().min(at + reach + 1);
            near.all(|other| self.height_m(other) >= lowest_m + rise_m * (other as f64 - at as f64))
        };
        // In a quick drift the ground itself rises or sinks.
        is_lowest(0.0) || creep.is_some_and(|creep| is_lowest(creep.y))
    }

    /// What a sound take would not have of a `creep`.
    fn unexplained(&self, at: usize, creep: DVec3) -> DVec3 {
        let reach = ((WINDOW_S * self.fps) as usize).max(1);
        let [from, to] = [at.saturating_sub(reach), (at + reach).min(self.points.len() - 1)];
        let middle =
            |at: usize| self.points[at].iter().sum::<DVec3>() / self.points[at].len() as f64;
        let travel = horizontal(middle(to) - middle(from)) / (to - from).max(1) as f64 - creep;
        let (ahead, step_m) = travel.normalize_and_length();
        let along_m = creep.dot(ahead);
        let is_roll = 1.0 - smoothstep(along_m.abs() / (SHARE_OF_TRAVEL * step_m).max(1e-12) - 1.0);
        let rest = creep - ahead * along_m * is_roll;
        rest * smoothstep(rest.length() * self.fps / (SLOWEST_MPS * self.size))
    }

    /// The step into a frame of the slowest low point.
    fn slide(&self, at: usize) -> DVec3 {
        let step = |point: usize| {
            horizontal(self.points[at][point] - self.points[at.saturating_sub(1)][point])
        };
        self.low(at).map(step).min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// The median of those of `values` that are known round each frame.
    fn usual(&self, values: &[Option<DVec3>]) -> Vec<DVec3> {
        let reach = (WINDOW_S * self.fps) as usize;
        let mut last = values.iter().flatten().next().copied().unwrap_or_default();
        let near = |at: usize| {
            let window = &values[at.saturating_sub(reach)..values.len().min(at + reach + 1)];
            let known = || window.iter().flatten().step_by(reach / 16 + 1);
            if known().next().is_some() {
                last =
                    [0, 1, 2].map(|axis| percentile(known().map(|value| value[axis]), 0.5)).into();
            }
            last
        };
        (0..values.len()).map(near).collect()
    }

    fn smoothed(&self, values: impl Iterator<Item = DVec3>, hertz: f64) -> Vec<DVec3> {
        let values = Vec::from_iter(values.map(|value| value.extend(0.0)));
        let curve = Filter::low_pass(values.len(), hertz, self.fps).fit(&values);
        curve.into_iter().map(DVec4::truncate).collect()
    }
}

/// It looks at `frames`, and acts from `start` to `end`.
pub(super) fn shift(
    repaired: &Repaired,
    repair: &Repair,
    foot: Option<usize>,
    frames: RangeInclusive<u64>,
    [start, end]: [u64; 2],
) -> Result<Shift, &'static str> {
    let no_feet = "only a humanoid with feet can be levelled";
    let body = repaired.body.ok_or(no_feet)?;
    let (roles, hips) = (body.roles(), body.roles().get(Role::Hips).ok_or(no_feet)?);
    let ankle = |side: Side| roles.get(side.of(Role::LeftFoot));
    let sides = Side::BOTH.into_iter().filter(|&side| foot.is_none() || ankle(side) == foot);
    let (nodes, followed): (Vec<_>, Vec<_>) =
        sides.filter_map(|side| ankle(side).zip(body.sole(side))).unzip();
    if followed.is_empty() {
        return Err(
            foot.map_or(no_feet, |_| "its joint must be leftFoot or rightFoot, or be left out")
        );
    }
    let (first, mut points) = (*frames.start(), Vec::new());
    repaired.take.for_each_source(&nodes, frames, true, |pose| {
        points.push(followed.iter().flat_map(|sole| sole.points(pose)).collect())
    });
    let soles = Soles { points, fps: repaired.take.rate().fps(), size: body.size() };
    let all = || 0..soles.points.len();
    // From the sound frame before it.
    let [from, to] =
        [start.saturating_sub(1).max(first), end].map(|frame| (frame - first) as usize);

    let offsets_m: Vec<DVec3> = match (repair.way.unwrap_or(Way::Sideways), foot) {
        (Way::Sideways, _) => {
            let steps = match foot {
                Some(_) => soles.smoothed(all().map(|at| soles.slide(at)), FOOT_HZ),
                None => {
                    let usual = soles.usual(&Vec::from_iter(all().map(|at| soles.creep(at))));
                    all().map(|at| soles.unexplained(at, horizontal(usual[at]))).collect()
                }
            };
            let undone = steps[from + 1..=to].iter().scan(DVec3::ZERO, |sum, step| {
                *sum -= horizontal(*step);
                Some(*sum)
            });
            [DVec3::ZERO].into_iter().chain(undone).collect()
        }
        (Way::Vertical, Some(_)) => {
            let heights = soles.smoothed(all().map(|at| DVec3::Y * soles.height_m(at)), FOOT_HZ);
            let to = (to + 1).min(heights.len() - 1);
            // An end at which the foot is far higher than at the other is in the air.
            let highest_m = heights[from].y.min(heights[to].y).max(0.0) + LOW_M * soles.size;
            let [first_m, last_m] = [from, to].map(|at| heights[at].y.min(highest_m));
            let lift = |at: usize| {
                let share = (at - from) as f64 / (to - from).max(1) as f64;
                // What the foot does above that line is a step or a jump.
                DVec3::Y * (first_m + (last_m - first_m) * share - heights[at].y).max(0.0)
            };
            (from..=to).map(lift).collect()
        }
        (Way::Vertical, None) => {
            let stance = |at: usize| soles.stands(at).then(|| DVec3::Y * soles.height_m(at));
            let heights = soles.usual(&Vec::from_iter(all().map(stance)));
            let heights = soles.smoothed(heights.into_iter(), 0.5 / WINDOW_S);
            // The floor was guessed from the drifting take, so it may be at either end, or between them.
            let ends = [heights[from], heights[to]];
            let nearer = ends[usize::from(ends[1].y.abs() < ends[0].y.abs())];
            let is_between =
                ends[0].y * ends[1].y < 0.0 && nearer.y.abs() > ON_FLOOR_M * soles.size;
            let level = if is_between { DVec3::ZERO } else { nearer };
            heights[from..=to].iter().map(|height| level - height).collect()
        }
    };
    match offsets_m.iter().all(|offset| offset.is_finite()) {
        true => Ok(Shift { hips, start: first + from as u64, offsets_m }),
        false => Err("the feet have no place on some of its frames"),
    }
}
