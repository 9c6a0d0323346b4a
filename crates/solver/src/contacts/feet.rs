use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Body, Limb, Rate, Role, Side,
    math::{horizontal, percentile},
};

use super::{Contact, ContactSettings, anchors::Plan, runs};
use crate::{
    Take,
    foot::Foot,
    relief::{Reliefs, Whirls},
};

/// A sole that moves faster than this is travelling on purpose, not skating.
const FASTEST_SKATE_MPS: f64 = 0.7;

/// At a lower rate, a whole step fits between two frames, so nothing shows that a foot is still.
const SLOWEST_FPS: f64 = 4.0;

/// How far from its ball the point may be that an adult's foot swivels about.
const SWIVEL_RADIUS_M: f64 = 0.05;
/// An adult whose heels are both this far above the balls stands on tiptoe.
const TIPTOE_M: f64 = 0.09;
/// There, a take that skates is allowed no more than this many times the speed that is set.
const TIPTOE_ALLOWANCE: f64 = 1.25;
/// A glide this smooth goes unseen in even the calmest take.
const UNSEEN_GLIDE_JERK_MPS3: f64 = 80.0;

/// For each frame: X and Z are how far a foot has slid in all, and Y is its height.
pub(super) type Trail = Vec<DVec3>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Footfalls {
    pub(super) contacts: [Vec<Contact>; 2],
    pub(super) floor_velocity_mps: DVec3,
    pub(super) glide_jerk_mps3: f64,
    pub(super) reliefs: Reliefs,
}

/// `bodies` are the source's and the character's. `whirls` is shown each frame on the way.
pub(super) fn label(
    take: &Take,
    bodies: [&Body; 2],
    settings: &ContactSettings,
    whirls: &mut Whirls,
) -> Option<Footfalls> {
    let (rate, size) = (take.rate(), bodies[0].size());
    let Walk { trails: [mut source, mut ghost], travel, swivels_m, is_on_tiptoe } =
        walk(take, bodies, whirls)?;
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
        let (own, other, reach) =
            (&source[side as usize], &source[1 - side as usize], rate.frames_in(0.1) as usize);
        // A foot that alone carries the body is on the ground, however it turns or slips.
        let carries = |frame: usize| {
            let around = [frame.saturating_sub(reach), frame, (frame + reach).min(own.len() - 1)];
            around.iter().all(|&at| own[at].y < height_m && other[at].y > 1.5 * height_m)
        };
        let swivels = runs::velocities(&swivels_m[side as usize], rate);
        let excesses = samples.enumerate().map(|(frame, (point, speed))| {
            let most_mps = match (carries(frame), is_on_tiptoe[frame]) {
                (true, _) => FASTEST_SKATE_MPS * size,
                // Steps on tiptoe can be so small and quick that they would pass for skating.
                (false, true) => speed_mps.min(TIPTOE_ALLOWANCE * settings.speed_mps * size),
                (false, false) => speed_mps,
            };
            (point.y.max(-point.y / 4.0) / height_m)
                .max((speed - swivels[frame].length()) / most_mps)
        });
        let excesses = excesses.map(|own| if rate.fps() < SLOWEST_FPS { f64::MAX } else { own });
        runs::label(excesses, side.of(Role::LeftFoot), rate, settings)
    };
    let own_jerk_mps3 = ghost.iter().map(|trail| runs::peak_jerk(trail, rate)).fold(0.0, f64::max);
    let glide_jerk_mps3 = (0.8 * own_jerk_mps3).max(UNSEEN_GLIDE_JERK_MPS3);
    let mut plan = Plan::new(ghost, Side::BOTH.map(of_foot), rate, glide_jerk_mps3);
    plan.keep_within(settings.deviation_budget_m * bodies[1].bulk());
    Some(Footfalls {
        contacts: plan.contacts(),
        floor_velocity_mps: floor_on_character,
        glide_jerk_mps3,
        reliefs: Reliefs::default(),
    })
}

struct Walk {
    /// Of both feet, for the source and for the ghost.
    trails: [[Trail; 2]; 2],
    /// How far the source's hips travel.
    travel: DVec3,
    /// For each of the source's feet and each frame: how far a swivel about the edge of its sole could have moved its ball in all.
    swivels_m: [Vec<DVec3>; 2],
    /// Of the source, on each frame.
    is_on_tiptoe: Vec<bool>,
}

fn walk(take: &Take, bodies: [&Body; 2], whirls: &mut Whirls) -> Option<Walk> {
    let (mut swivels_m, mut is_on_tiptoe) = ([Vec::new(), Vec::new()], Vec::new());
    let feet = |body| Some([Foot::of(body, Side::Left)?, Foot::of(body, Side::Right)?]);
    let (feet, hips) = ([feet(bodies[0])?, feet(bodies[1])?], bodies[0].roles().get(Role::Hips)?);
    let frames = take.last_frame() as usize + 1;
    let mut trails = [[(); 2]; 2].map(|feet| feet.map(|()| Trail::with_capacity(frames)));
    let is_of_limb = |role| Limb::EACH.iter().any(|&(limb, side)| limb.roles(side).contains(&role));
    let (mut earlier, mut low, mut high) = (None, DVec3::MAX, DVec3::MIN);
    take.in_outline(bodies, is_of_limb).for_each_frame(|source, ghost| {
        whirls.read(ghost);
        (low, high) = (low.min(source.position(hips)), high.max(source.position(hips)));
        let treads =
            [feet[0].map(|foot| foot.tread(source)), feet[1].map(|foot| foot.tread(ghost))];
        is_on_tiptoe.push(
            treads[0].iter().all(|tread| tread.heel.y - tread.ball.y > TIPTOE_M * bodies[0].size()),
        );
        let before = earlier.replace(treads).unwrap_or(treads);
        for (foot, swivels_m) in swivels_m.iter_mut().enumerate() {
            let so_far = swivels_m.last().copied().unwrap_or_default();
            swivels_m.push(
                so_far
                    + DVec3::Y
                        * treads[0][foot].swivel_since(&before[0][foot])
                        * SWIVEL_RADIUS_M
                        * bodies[0].size(),
            );
        }
        for (index, trail) in trails.as_flattened_mut().iter_mut().enumerate() {
            let tread = treads.as_flattened()[index];
            let slid = trail.last().copied().unwrap_or_default()
                + tread.slide_since(&before.as_flattened()[index]);
            trail.push(slid.with_y(tread.lowest()));
        }
    });
    Some(Walk { trails, travel: horizontal(high - low), swivels_m, is_on_tiptoe })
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
