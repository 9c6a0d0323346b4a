//! The faults that captures have, planted in a take's own channels. No check has a part in where they go.

use std::{f64::consts::TAU, ops::Range};

use fastrand::Rng;
use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Finger, Limb, Role, Side, UpAxis,
    math::{Turn, arc, smoothstep},
};
use stillpoint_review::File;

use crate::{
    bvh::Bvh,
    case::{Sighting, between, pick},
    takes::{Take, open_plain},
};

pub(crate) struct Kind {
    pub(crate) name: &'static str,
    /// The one that must report it.
    pub(crate) check: &'static str,
    pub(crate) unit: &'static str,
    /// From barely visible up. The last is an everyday size, and the target is of that.
    pub(crate) sizes: [f64; 4],
    /// What a reviewer might write of it.
    pub(crate) note: &'static str,
    plant: Plant,
}

/// Given a size, it returns the joint and the rows that it has spoilt.
type Plant = fn(&mut Planter, f64) -> Option<(Role, Range<usize>)>;

const fn kind([name, check, unit, note]: [&'static str; 4], sizes: [f64; 4], plant: Plant) -> Kind {
    Kind { name, check, unit, sizes, note, plant }
}

pub(crate) const KINDS: [Kind; 18] = [
    kind(["Forearm twist", "twist", "°", "the arm is twisted"], [60.0, 100.0, 140.0, 170.0], twist),
    kind(["Roll pop", "pop", "°", "it flips"], [15.0, 30.0, 60.0, 90.0], roll_pop),
    kind(["Swing pop", "pop", "°", "it snaps"], [3.0, 6.0, 12.0, 25.0], swing_pop),
    kind(["Wrist flick", "pop", "°", "the hand twitches"], [15.0, 30.0, 50.0, 70.0], wrist_flick),
    kind(["Finger pop", "pop", "°", "a finger pops"], [15.0, 30.0, 45.0, 60.0], finger_pop),
    kind(["Wrong first or last frame", "pop", "°", "glitch"], [5.0, 10.0, 20.0, 45.0], wrong_end),
    kind(["Jitter", "jitter", "°", "shaky"], [0.5, 1.0, 2.0, 4.0], jitter),
    kind(
        ["Freeze of the body", "freeze", " s", "it freezes"],
        [0.03, 0.07, 0.15, 0.3],
        body_freeze,
    ),
    kind(
        ["Freeze of a limb", "freeze", " s", "it gets stuck"],
        [0.07, 0.15, 0.2, 0.3],
        limb_freeze,
    ),
    kind(["Doubled frames", "freeze", " s", "it stutters"], [0.1, 0.2, 0.5, 1.0], doubled_frames),
    kind(
        ["Arm filled through a gap", "freeze", " s", "the arm is robotic"],
        [0.2, 0.4, 0.8, 1.5],
        filled_gap,
    ),
    kind(["Dropped frames", "skip", " s", "it skips"], [0.03, 0.07, 0.13, 0.2], dropped_frames),
    kind(["Wobble at 4 Hz", "wobble", "°", "wobbly"], [1.0, 2.0, 3.0, 4.0], wobble),
    kind(["Sideways drift", "drift", " cm/s", "he drifts"], [2.0, 4.0, 6.0, 8.0], sideways_drift),
    kind(["Drift up or down", "drift", " cm/s", "he drifts"], [2.0, 3.0, 4.0, 6.0], vertical_drift),
    kind(["Foot slide", "foot-skate", " cm", "the foot slides"], [3.0, 6.0, 9.0, 15.0], slide),
    kind(
        ["Sinking", "ground-penetration", " cm", "sinks into the floor"],
        [2.0, 4.0, 6.0, 10.0],
        sink,
    ),
    kind(
        ["Hand in the belly", "self-penetration", "%", "the hand is inside"],
        [25.0, 50.0, 75.0, 100.0],
        buried_hand,
    ),
];

impl Kind {
    /// None where the take has no room for it, or lacks its joint.
    pub(crate) fn plant(
        &self,
        take: &Take,
        size: f64,
        random: &mut Rng,
    ) -> Option<(File, Sighting)> {
        let mut planter =
            Planter { take, bvh: take.bvh.clone(), side: pick(random, &Side::BOTH), random };
        let (joint, rows) = (self.plant)(&mut planter, size)?;
        // A limb that never moves cannot freeze.
        (planter.bvh.rows != take.bvh.rows).then_some(())?;
        let sighting = Sighting {
            frames: [rows.start as u64, rows.end.max(rows.start + 1) as u64 - 1],
            joint,
        };
        Some((File::new("faulty.bvh", planter.bvh.to_bytes()), sighting))
    }
}

struct Planter<'a> {
    take: &'a Take,
    bvh: Bvh,
    side: Side,
    random: &'a mut Rng,
}

impl Planter<'_> {
    fn rows_in(&self, duration_s: f64) -> usize {
        ((duration_s * self.take.about.fps).round() as usize).max(1)
    }

    /// Anywhere in the take, but for its very first and last row.
    fn span(&mut self, rows: usize) -> Option<Range<usize>> {
        let start =
            1 + self.random.u32(..=self.bvh.rows.len().checked_sub(rows + 2)? as u32) as usize;
        Some(start..start + rows)
    }

    fn span_of(&mut self, [shortest_s, longest_s]: [f64; 2]) -> Option<Range<usize>> {
        let duration_s = between(self.random, shortest_s, longest_s);
        self.span(self.rows_in(duration_s))
    }

    fn one_of(&mut self, roles: &[Role]) -> Role {
        match pick(self.random, roles) {
            role if role < Role::LeftUpperLeg => role,
            left => self.side.of(left),
        }
    }

    /// The way that a bone runs, as its joint sees it.
    fn along(&mut self, role: Role) -> DVec3 {
        let is_of_arm = role >= self.side.of(Role::LeftShoulder);
        self.take.body.joint_from_body(role)
            * if is_of_arm { DVec3::X } else { DVec3::Y }
            * pick(self.random, &[-1.0, 1.0])
    }

    fn across(&mut self, role: Role) -> DVec3 {
        let along = self.along(role);
        DQuat::about(along, between(self.random, 0.0, TAU)) * along.any_orthonormal_vector()
    }

    /// Turns a joint by `degrees(rows since the start)`.
    fn turn(
        &mut self,
        role: Role,
        axis: DVec3,
        rows: Range<usize>,
        mut degrees: impl FnMut(f64) -> f64,
    ) -> Option<(Role, Range<usize>)> {
        let name = self.take.about.take.roles.get(&role)?;
        for row in rows.clone().take_while(|&row| row < self.take.bvh.rows.len()) {
            self.bvh.turn(
                name,
                row,
                DQuat::about(axis, degrees((row - rows.start) as f64).to_radians()),
            )?;
        }
        Some((role, rows))
    }

    /// For one frame, or stuck for a while, or eased out over a second.
    fn pop(&mut self, role: Role, axis: DVec3, degrees: f64) -> Option<(Role, Range<usize>)> {
        let (shape, second) = (self.random.u8(..3), self.rows_in(1.0));
        let rows = if shape == 1 { self.span_of([0.2, 0.8]) } else { self.span(1) }?;
        match shape {
            2 => self.turn(role, axis, rows.start..rows.start + second, |row| {
                degrees * smoothstep(1.0 - row / second as f64)
            }),
            _ => self.turn(role, axis, rows.clone(), |_| degrees),
        }?;
        Some((role, rows))
    }

    /// Moves the whole body by `offset_m(share of the way through the rows)` from their start on.
    fn shift(&mut self, rows: &Range<usize>, offset_m: impl Fn(f64) -> DVec3) -> Option<()> {
        let about = &self.take.about.take;
        let channels = if about.up == UpAxis::Z {
            ["Xposition", "Zposition", "Yposition"]
        } else {
            ["Xposition", "Yposition", "Zposition"]
        };
        for (axis, channel) in channels.into_iter().enumerate() {
            let column = self.bvh.column(about.roles.get(&Role::Hips)?, channel)?;
            for (index, row) in self.bvh.rows[rows.start..].iter_mut().enumerate() {
                let sign = if channel == "Yposition" && axis == 2 { -1.0 } else { 1.0 };
                row[column] += sign * offset_m((index as f64 / rows.len() as f64).min(1.0))[axis]
                    / about.metres_per_unit;
            }
        }
        Some(())
    }

    fn level_way(&mut self) -> DVec3 {
        DQuat::about_y(between(self.random, 0.0, TAU)) * DVec3::X
    }

    /// Part of a time that a foot is down.
    fn stance(&mut self) -> Option<(Role, Range<usize>)> {
        let (foot, duration_s) = (self.side.of(Role::LeftFoot), between(self.random, 0.3, 0.5));
        let rows = self.rows_in(duration_s) as u64;
        let long = self
            .take
            .about
            .contacts
            .get(&foot)?
            .iter()
            .filter(|[start, end]| end.0 - start.0 > rows);
        let [first, last] = self.random.choice(Vec::from_iter(long))?.map(|frame| frame.0);
        let start = self.random.u64(first..last - rows) as usize;
        Some((foot, start..start + rows as usize))
    }

    fn columns_of(&self, limb: Limb) -> Vec<usize> {
        let names = limb
            .roles(self.side)
            .into_iter()
            .filter_map(|role| self.take.about.take.roles.get(&role));
        names.flat_map(|name| self.bvh.turning(name)).map(|(column, _)| column).collect()
    }
}

const LIMB_BONES: [Role; 4] =
    [Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftUpperLeg, Role::LeftLowerLeg];

/// Rises over `edge` rows, holds, and falls again by `rows`.
fn plateau(row: f64, rows: usize, edge: usize) -> f64 {
    smoothstep((row + 1.0).min(rows as f64 - row) / edge as f64)
}

fn twist(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let (role, rows) = (it.side.of(Role::LeftLowerArm), it.span_of([1.0, 2.0])?);
    let edge = pick(it.random, &[1, it.take.about.fps as usize / 3]);
    let axis = it.along(role);
    it.turn(role, axis, rows.clone(), |row| degrees * plateau(row, rows.len(), edge))
}

fn roll_pop(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let role = it.one_of(&LIMB_BONES);
    let axis = it.along(role);
    it.pop(role, axis, degrees)
}

fn swing_pop(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let role = it.one_of(&[&LIMB_BONES[..], &[Role::Hips, Role::Spine, Role::Head]].concat());
    let axis = it.across(role);
    it.pop(role, axis, degrees)
}

fn wrist_flick(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let role = it.side.of(Role::LeftHand);
    let (axis, rows) = (it.across(role), it.span(1)?);
    it.turn(role, axis, rows, |_| degrees)
}

fn finger_pop(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let role = it.one_of(&Finger::ALL.map(|finger| finger.roles(Side::Left)).concat());
    let axis = it.across(role);
    it.pop(role, axis, degrees)
}

fn wrong_end(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let (role, row) = (
        it.one_of(&[&LIMB_BONES[..], &[Role::Hips]].concat()),
        pick(it.random, &[0, it.bvh.rows.len() - 1]),
    );
    let axis = it.across(role);
    it.turn(role, axis, row..row + 1, |_| degrees)
}

fn jitter(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let (role, rows) = (
        it.one_of(&[&LIMB_BONES[..], &[Role::Hips, Role::Spine]].concat()),
        it.span_of([0.5, 1.0])?,
    );
    let (axis, mut random, fps) = (it.across(role), it.random.fork(), it.take.about.fps);
    let hertz = pick(it.random, &[Some(fps / 2.0), Some(10.0), None]);
    let mut wave = |row| {
        hertz.map_or_else(
            || between(&mut random, -1.5, 1.5),
            |hertz| libm::cos(TAU * hertz * row / fps),
        )
    };
    it.turn(role, axis, rows, |row| degrees * wave(row))
}

/// The take either waits, or goes on unseen and then catches up.
fn body_freeze(it: &mut Planter, duration_s: f64) -> Option<(Role, Range<usize>)> {
    let rows = it.span(it.rows_in(duration_s))?;
    let (held, end) =
        (it.bvh.rows[rows.start - 1].clone(), pick(it.random, &[rows.start, rows.end]));
    it.bvh.rows.splice(rows.start..end, vec![held; rows.len()]);
    Some((Role::Hips, rows))
}

fn limb_freeze(it: &mut Planter, duration_s: f64) -> Option<(Role, Range<usize>)> {
    let (limb, rows) = (pick(it.random, &Limb::BOTH), it.span(it.rows_in(duration_s))?);
    for column in it.columns_of(limb) {
        rows.clone().for_each(|row| it.bvh.rows[row][column] = it.bvh.rows[rows.start - 1][column]);
    }
    Some((limb.roles(it.side)[0], rows))
}

/// As where a source delivers 15 frames a second for a while.
fn doubled_frames(it: &mut Planter, duration_s: f64) -> Option<(Role, Range<usize>)> {
    let (rows, every) = (it.span(it.rows_in(duration_s))?, it.rows_in(1.0 / 15.0));
    rows.clone()
        .for_each(|row| it.bvh.rows[row] = it.bvh.rows[row - (row - rows.start) % every].clone());
    Some((Role::Hips, rows))
}

fn filled_gap(it: &mut Planter, duration_s: f64) -> Option<(Role, Range<usize>)> {
    let rows = it.span(it.rows_in(duration_s))?;
    for column in it.columns_of(Limb::Arm) {
        let [from, to] = [rows.start - 1, rows.end].map(|row| it.bvh.rows[row][column]);
        let way = (to - from + 180.0).rem_euclid(360.0) - 180.0;
        for row in rows.clone() {
            it.bvh.rows[row][column] =
                from + way * (row + 1 - rows.start) as f64 / (rows.len() + 1) as f64;
        }
    }
    Some((it.side.of(Role::LeftUpperArm), rows))
}

/// Frames of a body that is all but still are not missed, so its joints must move at 0.2 m/s on average.
fn dropped_frames(it: &mut Planter, duration_s: f64) -> Option<(Role, Range<usize>)> {
    let rows = it.span(it.rows_in(duration_s))?;
    let [before, after] = [rows.start, rows.end].map(|row| &it.take.places[row]);
    let moved_m = before.iter().zip(after).map(|(from, to)| from.distance(*to)).sum::<f64>()
        / before.len() as f64;
    (moved_m > 0.2 * duration_s).then_some(())?;
    it.bvh.rows.drain(rows.clone());
    Some((Role::Hips, rows.start..rows.start + 1))
}

fn wobble(it: &mut Planter, degrees: f64) -> Option<(Role, Range<usize>)> {
    let (role, rows) = (
        it.one_of(&[&LIMB_BONES[..], &[Role::Spine, Role::Head]].concat()),
        it.span_of([1.5, 3.0])?,
    );
    let (axis, fps, edge) = (it.across(role), it.take.about.fps, it.rows_in(0.15));
    it.turn(role, axis, rows.clone(), |row| {
        degrees * plateau(row, rows.len(), edge) * libm::sin(TAU * 4.0 * row / fps)
    })
}

/// `way` is given how the hips travel meanwhile.
fn drift(
    it: &mut Planter,
    speed_cmps: f64,
    way: impl Fn(DVec3) -> DVec3,
) -> Option<(Role, Range<usize>)> {
    let rows = it.span_of([3.0, 8.0])?;
    let length_m =
        pick(it.random, &[-0.01, 0.01]) * speed_cmps * rows.len() as f64 / it.take.about.fps;
    let way = way(it.take.places[rows.end][0] - it.take.places[rows.start][0]);
    it.shift(&rows, |share| way * length_m * share)?;
    Some((Role::Hips, rows))
}

fn sideways_drift(it: &mut Planter, speed_cmps: f64) -> Option<(Role, Range<usize>)> {
    drift(it, speed_cmps, |travel| travel.cross(DVec3::Y).normalize_or(DVec3::X))
}

fn vertical_drift(it: &mut Planter, speed_cmps: f64) -> Option<(Role, Range<usize>)> {
    drift(it, speed_cmps, |_| DVec3::Y)
}

fn slide(it: &mut Planter, length_cm: f64) -> Option<(Role, Range<usize>)> {
    let ((foot, rows), way) = (it.stance()?, it.level_way());
    it.shift(&rows, |share| way * length_cm / 100.0 * smoothstep(share))?;
    Some((foot, rows))
}

fn sink(it: &mut Planter, depth_cm: f64) -> Option<(Role, Range<usize>)> {
    let (foot, rows) = it.stance()?;
    it.shift(&rows, |share| {
        DVec3::NEG_Y * depth_cm / 100.0 * smoothstep(1.0 - (2.0 * share - 1.0).abs())
    })?;
    Some((foot, rows))
}

/// The arm is eased to a wrist that is this far in, from a hand's breadth before the belly to its middle.
fn buried_hand(it: &mut Planter, percent: f64) -> Option<(Role, Range<usize>)> {
    let (rows, review, body) = (it.span_of([1.2, 2.0])?, open_plain(&it.take.file)?, &it.take.body);
    let ([upper, lower, hand], edge) = (Limb::Arm.roles(it.side), it.rows_in(0.45));
    let [shoulder, elbow, wrist, hips] =
        [upper, lower, hand, Role::Hips].map(|role| body.roles().get(role));
    let ([shoulder, elbow, wrist, hips], chest) = (
        [shoulder?, elbow?, wrist?, hips?],
        body.roles().parent_of(it.side.of(Role::LeftShoulder))?.1,
    );
    for row in rows.clone() {
        let (before, share) = (
            review.player().source_at(row as u64),
            plateau((row - rows.start) as f64, rows.len(), edge),
        );
        let forward = before.rotation(hips) * body.joint_from_body(Role::Hips) * DVec3::Z;
        let belly = before.position(hips).midpoint(before.position(chest))
            + forward * 0.16 * body.size() * (1.0 - percent / 100.0);
        let (target, mut pose) = (before.position(wrist).lerp(belly, share), before.clone());
        for node in [elbow, shoulder].repeat(12) {
            let [now, wanted] =
                [pose.position(wrist), target].map(|point| point - pose.position(node));
            pose.set_rotation(node, arc(now, wanted) * pose.rotation(node));
        }
        for (role, node) in [(upper, shoulder), (lower, elbow)] {
            let by = before.locals()[node].rotation.conjugate() * pose.locals()[node].rotation;
            it.bvh.turn(it.take.about.take.roles.get(&role)?, row, by)?;
        }
    }
    Some((hand, rows))
}
