//! Faults in a take's own channels.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use stillpoint_motion::{Role, Side, UpAxis, math::smoothstep};
use stillpoint_review::{File, Inspection, Layer, Origin, Review};

use crate::{
    bvh::Bvh,
    case::{Case, Film, Shelf, Sighting, between, pick},
    corpus::{FEMALE, setup_of},
};

pub(crate) const KINDS: [&str; 4] = ["pop", "jitter", "slide", "sink"];

/// What is added to one column, on each row from `start`.
struct Tampering {
    column: usize,
    start: usize,
    added: Vec<f64>,
    /// How many rows of it can be seen.
    rows: usize,
    joint: Role,
    /// It must move some joint at least this far.
    least_m: f64,
}

pub(crate) fn plant<'a>(
    kind: &'static str,
    take: &File,
    shelf: &Shelf<'a>,
    random: &mut Rng,
) -> Option<Case<'a>> {
    let mut shelf = Shelf { made: vec![take.clone()], ..*shelf };
    let clean = Review::open(&setup_of(&take.path, None, &[]), &shelf).ok()?;
    let (mut bvh, about) = (Bvh::parse(&take.bytes), clean.inspect());
    let Tampering { column, start, added, rows, joint, least_m } = match kind {
        "pop" | "jitter" => of_joint(kind, &bvh, &about, random),
        _ => of_root(kind, &bvh, &about, random),
    }?;
    bvh.rows[start..].iter_mut().zip(added).for_each(|(row, added)| row[column] += added);
    shelf.made.push(File::new("faulty.bvh", bvh.to_bytes()));

    // A turn about a bone's own axis may move nothing.
    let faulty = Review::open(&setup_of("faulty.bvh", None, &[]), &shelf).ok()?;
    let [before, after] = [&clean, &faulty].map(|review| Film::of(review, Layer::Ghost));
    let is_within = |frame| f64::from((start..start + rows).contains(&frame));
    after.worst(least_m, |frame, role| {
        is_within(frame) * after.at(frame, role).distance(before.at(frame, role))
    })?;
    let character = (random.u8(..3) == 0).then_some(FEMALE);
    Some(Case {
        kind,
        name: format!("{} {character:?}", take.path),
        origin: Origin::Source,
        untouched: setup_of(&take.path, character, &[]),
        faulty: setup_of("faulty.bvh", character, &[]),
        layer: Layer::Source,
        sighting: Sighting { frames: [start as u64, (start + rows - 1) as u64], joint },
        shelf,
    })
}

fn of_joint(kind: &str, bvh: &Bvh, about: &Inspection, random: &mut Rng) -> Option<Tampering> {
    let side = pick(random, &Side::BOTH);
    let limbs = [Role::LeftUpperLeg, Role::LeftLowerLeg, Role::LeftUpperArm, Role::LeftLowerArm]
        .map(|role| side.of(role));
    let joint = pick(random, &[&limbs[..], &[Role::Spine, Role::Hips]].concat());
    let column = bvh.column(
        about.take.roles.get(&joint)?,
        pick(random, &["Xrotation", "Yrotation", "Zrotation"]),
    )?;
    let sign = pick(random, &[-1.0, 1.0]);
    let (added, rows, least_m): (Vec<f64>, _, _) = if kind == "pop" {
        // One frame out and back, or a step that is eased out over a second.
        let (degrees, frames) =
            (sign * between(random, 12.0, 40.0), pick(random, &[1.0, about.fps]));
        (
            (0..frames as usize)
                .map(|row| degrees * smoothstep(1.0 - row as f64 / frames))
                .collect(),
            1,
            0.06,
        )
    } else {
        let (degrees, rows) =
            (between(random, 2.0, 7.0), (between(random, 0.35, 0.8) * about.fps) as usize);
        let (shape, hertz) = (random.u8(..3), between(random, 9.0, 13.0).min(0.4 * about.fps));
        let wave = |row: usize| match shape {
            0 => libm::cos(PI * row as f64),
            1 => libm::sin(TAU * hertz * row as f64 / about.fps),
            _ => between(random, -1.5, 1.5),
        };
        ((0..rows).map(wave).map(|wave| degrees * wave).collect(), rows, 0.025)
    };
    let margin = (0.25 * about.fps) as usize;
    let start =
        margin + (random.f64() * bvh.rows.len().checked_sub(2 * margin + rows)? as f64) as usize;
    Some(Tampering { column, start, added, rows, joint, least_m })
}

/// The whole body slides or sinks while a foot is down.
fn of_root(kind: &str, bvh: &Bvh, about: &Inspection, random: &mut Rng) -> Option<Tampering> {
    let joint = pick(random, &Side::BOTH).of(Role::LeftFoot);
    let rows = (between(random, 0.3, 0.6) * about.fps) as usize;
    let long =
        about.contacts.get(&joint)?.iter().filter(|[start, end]| end.0 - start.0 > rows as u64);
    let [first, last] = random.choice(long.collect::<Vec<_>>())?.map(|frame| frame.0 as usize);
    let start = first + random.u32(..(last - first - rows) as u32) as usize;
    let (up, level) = if about.take.up == UpAxis::Z {
        ("Zposition", "Yposition")
    } else {
        ("Yposition", "Zposition")
    };
    let progress = (0..bvh.rows.len() - start).map(|row| (row as f64 / rows as f64).min(1.0));
    let (channel, added_m): (_, Vec<f64>) = if kind == "slide" {
        let length_m = pick(random, &[-1.0, 1.0]) * between(random, 0.12, 0.3);
        (
            pick(random, &["Xposition", level]),
            progress.map(|share| length_m * smoothstep(share)).collect(),
        )
    } else {
        let depth_m = between(random, 0.07, 0.15);
        (up, progress.map(|share| -depth_m * smoothstep(1.0 - (2.0 * share - 1.0).abs())).collect())
    };
    let added = added_m.into_iter().map(|metres| metres / about.take.metres_per_unit).collect();
    let column = bvh.column(about.take.roles.get(&Role::Hips)?, channel)?;
    Some(Tampering { column, start, added, rows, joint, least_m: 0.06 })
}
