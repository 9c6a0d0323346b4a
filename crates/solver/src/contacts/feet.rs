use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{
    Body, Rate, Role, Side,
    math::{horizontal, percentile},
};

use super::{Contact, ContactSettings, Surface, runs};
use crate::{Take, foot::Foot};

/// A sole that moves faster than this is travelling on purpose, not skating.
const FASTEST_SKATE_MPS: f64 = 0.7;

/// Fading in or out costs about as much as holding the offset this long.
const FADE_S: f64 = 0.1;

/// For each frame: X and Z are how far a foot has slid in all, and Y is its height.
type Trail = Vec<DVec3>;

#[derive(Clone, Debug, Default)]
pub(super) struct Footfalls {
    pub(super) contacts: [Vec<Contact>; 2],
    pub(super) floor_velocity_mps: DVec3,
    pub(super) affordable_offset_m: f64,
}

/// `bodies` are the source's and the character's.
pub(super) fn label(
    take: &Take,
    bodies: [&Body; 2],
    settings: &ContactSettings,
) -> Option<Footfalls> {
    let (rate, size) = (take.rate(), bodies[0].size());
    let ([mut source, mut ghost], travel) = trails(take, bodies)?;
    let height_m = settings.height_m * size;
    let floor = settings
        .moving_floor
        .then(|| moving_floor(&source, travel, height_m, size, rate))
        .flatten();
    let floor_on_character = floor.unwrap_or_default() * bodies[1].size() / size;
    for (trails, floor) in
        [(&mut source, floor.unwrap_or_default()), (&mut ghost, floor_on_character)]
    {
        for trail in trails {
            trail
                .iter_mut()
                .zip(0..)
                .for_each(|(point, frame)| *point -= floor * rate.seconds_at(frame));
        }
    }

    let speeds = source.each_ref().map(|trail| {
        runs::velocities(trail, rate)
            .into_iter()
            .map(|v| horizontal(v).length())
            .collect::<Vec<_>>()
    });
    // Stance is slow only beside the take's own noise, which for generated motion is high.
    let samples = source.iter().flatten().zip(speeds.iter().flatten());
    let usual_mps =
        percentile(samples.filter(|(point, _)| point.y < height_m).map(|(_, &speed)| speed), 0.5);
    let speed_mps =
        (settings.speed_mps * size).max((2.0 * usual_mps).min(FASTEST_SKATE_MPS * size));

    let of_foot = |side: Side| {
        let samples = source[side as usize].iter().zip(&speeds[side as usize]);
        // Far under the floor, as in a swim, is no contact either.
        let excesses = samples
            .map(|(point, speed)| (point.y.max(-point.y / 2.0) / height_m).max(speed / speed_mps));
        let measure = |run| measure(&ghost[side as usize], run, rate);
        runs::label(excesses, side.of(Role::LeftFoot), rate, settings)
            .into_iter()
            .map(measure)
            .collect()
    };
    let contacts: [Vec<Contact>; 2] = Side::BOTH.map(of_foot);
    let budget_m = settings.deviation_budget_m * bodies[1].size();
    let affordable_offset_m = affordable_offset(&contacts, &ghost, budget_m, rate);
    Some(Footfalls { contacts, floor_velocity_mps: floor_on_character, affordable_offset_m })
}

/// The trails of both feet for the source and for the ghost, and how far the source's hips travel.
fn trails(take: &Take, bodies: [&Body; 2]) -> Option<([[Trail; 2]; 2], DVec3)> {
    let feet = |body| Some([Foot::of(body, Side::Left)?, Foot::of(body, Side::Right)?]);
    let (feet, hips) = ([feet(bodies[0])?, feet(bodies[1])?], bodies[0].roles().get(Role::Hips)?);
    let mut trails: [[Trail; 2]; 2] = Default::default();
    let (mut earlier, mut low, mut high) = (None, DVec3::MAX, DVec3::MIN);
    take.for_each_frame(|source, ghost| {
        (low, high) = (low.min(source.position(hips)), high.max(source.position(hips)));
        let treads =
            [feet[0].map(|foot| foot.tread(source)), feet[1].map(|foot| foot.tread(ghost))];
        let before = earlier.replace(treads).unwrap_or(treads);
        for (index, trail) in trails.as_flattened_mut().iter_mut().enumerate() {
            let tread = treads.as_flattened()[index];
            let slid = trail.last().copied().unwrap_or_default()
                + tread.slide_since(&before.as_flattened()[index]);
            trail.push(slid.with_y(tread.lowest()));
        }
    });
    Some((trails, horizontal(high - low)))
}

/// The velocity that most low soles share, where the hips stay put while the soles go far.
fn moving_floor(
    trails: &[Trail; 2],
    travel: DVec3,
    height_m: f64,
    size: f64,
    rate: Rate,
) -> Option<DVec3> {
    let mut velocities = Vec::new();
    for (trail, other) in [(&trails[0], &trails[1]), (&trails[1], &trails[0])] {
        let bears = |frame: usize| {
            trail[frame].y < height_m && trail[frame].y <= other[frame].y + 0.1 * height_m
        };
        let steps = (1..trail.len()).filter(|&frame| bears(frame - 1) && bears(frame));
        velocities
            .extend(steps.map(|frame| horizontal(trail[frame] - trail[frame - 1]) * rate.fps()));
    }
    let [x, z] =
        [0, 2].map(|axis| percentile(velocities.iter().map(|velocity| velocity[axis]), 0.5));
    let (floor, duration_s) = (DVec3::new(x, 0.0, z), rate.seconds_at(trails[0].len() as u64));
    let agreeing = velocities
        .iter()
        .filter(|velocity| velocity.distance(floor) < 0.5 * floor.length())
        .count();
    let on_the_spot = travel.length() < (0.3 * floor.length() * duration_s).min(size);
    (floor.length() > 0.15 * size && on_the_spot && 2 * agreeing > velocities.len())
        .then_some(floor)
}

/// Anchors a contact in the middle of its slide, which halves the worst correction.
fn measure(trail: &[DVec3], run: Range<usize>, rate: Rate) -> Contact {
    let held = &trail[run.clone()];
    let (low, high) =
        held.iter().fold((held[0], held[0]), |(low, high), &p| (low.min(p), high.max(p)));
    let (level, anchor) = (
        held.iter().map(|&point| horizontal(point)).collect::<Vec<_>>(),
        horizontal(low.midpoint(high)),
    );
    let entry = runs::entry(&level, anchor, rate);
    Contact { start: run.start as u64, end: run.end as u64 - 1, surface: Surface::Ground, entry }
}

/// The longest offset that keeps the feet's mean offset, over the whole take, within `budget_m`.
fn affordable_offset(
    contacts: &[Vec<Contact>; 2],
    trails: &[Trail; 2],
    budget_m: f64,
    rate: Rate,
) -> f64 {
    // Each offset that pinning would need, with the frames that it lasts for.
    let mut needed: Vec<(f64, f64)> = Vec::new();
    for (contacts, trail) in contacts.iter().zip(trails) {
        for contact in contacts {
            let held = &trail[contact.start as usize..=contact.end as usize];
            let offset =
                |point: &DVec3| horizontal(held[0] + contact.entry.position - *point).length();
            needed.extend(held.iter().map(|point| (offset(point), 1.0)));
            needed.extend(
                [&held[0], &held[held.len() - 1]].map(|point| (offset(point), FADE_S * rate.fps())),
            );
        }
    }
    needed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut left, mut frames) =
        (budget_m * 2.0 * trails[0].len() as f64, needed.iter().map(|entry| entry.1).sum::<f64>());
    for (offset_m, lasts) in needed {
        if offset_m * frames > left {
            return left / frames;
        }
        (left, frames) = (left - offset_m * lasts, frames - lasts);
    }
    f64::MAX
}
