//! How much of each kind of planted fault `fix` takes out, and what it does to the rest of the take.

use fastrand::Rng;
use rayon::prelude::*;
use serde_json::{Value, json};
use stillpoint_review::{
    Layer, MemoryHost, Review,
    diagnosis::{Fix, FixTarget},
};

use crate::{
    case::{Sighting, draw, part_of},
    corpus::{header, setup_of},
    error::Motion,
    is_wanted, number, option,
    source::{KINDS, Kind},
    takes::{Take, open_plain},
};

/// Of the error, as a mean over all cases. A fault that is not found or not fixed counts as 0.
const LEAST_REMOVED: f64 = 0.7;
/// Frames that are this far from the fault may turn by less than that.
const AWAY_S: f64 = 1.0;
const MOST_TURN_DEG: f64 = 1.0;

struct Score {
    removed: f64,
    is_fixed: bool,
    new: usize,
    turn_deg: f64,
}

/// Prints the table, and returns the targets that are missed.
pub(crate) fn run(takes: &[Take]) -> Vec<String> {
    header(&[
        "Fault",
        "Size",
        "Fixed",
        "Error removed: mean, median",
        "Turned by 1° a second away",
        "New findings",
    ]);
    let mut all = Vec::new();
    for (index, kind) in KINDS.iter().enumerate().filter(|(_, kind)| is_wanted(kind.name)) {
        let seed =
            |case: u64| Rng::with_seed(number("--seed=", 1) << 32 | (index as u64) << 16 | case);
        let cases = (0..number("--cases=", 20)).into_par_iter();
        let scores: Vec<_> = cases.filter_map(|case| judge(kind, takes, &mut seed(case))).collect();
        row(kind.name, &format!("{}{}", kind.sizes[3], kind.unit), &scores);
        all.extend(scores);
    }
    if all.is_empty() {
        return Vec::new();
    }
    let (removed, turned) = row("All", "", &all);
    let targets = [
        (removed < LEAST_REMOVED)
            .then(|| format!("{:.0}% of the error is removed", 100.0 * removed)),
        (turned > 0).then(|| {
            format!("In {turned} of {} cases, frames a second away turn by a degree", all.len())
        }),
    ];
    targets.into_iter().flatten().collect()
}

/// Returns the mean share that is removed, and in how many cases far frames are turned.
fn row(name: &str, size: &str, scores: &[Score]) -> (f64, usize) {
    let count = |test: fn(&Score) -> bool| scores.iter().filter(|score| test(score)).count();
    let shares = || scores.iter().map(|score| score.removed);
    let (mean, turned) =
        (shares().sum::<f64>() / scores.len() as f64, count(|own| own.turn_deg >= MOST_TURN_DEG));
    println!(
        "| {name} | {size} | {} of {} | {:.0}%, {:.0}% | {turned} | {} |",
        count(|own| own.is_fixed),
        scores.len(),
        100.0 * mean,
        100.0 * stillpoint_motion::math::percentile(shares(), 0.5),
        scores.iter().map(|own| own.new).sum::<usize>(),
    );
    (mean, turned)
}

/// The untouched take has faults too, and mending those would count as error. So they are waived,
/// but for those that the planted fault lies on top of.
fn waivers(
    take: &Take,
    kind: &Kind,
    Sighting { frames: [start, end], joint }: Sighting,
    slip: u64,
) -> Value {
    let clear = take.findings.iter().filter(|old| {
        old.check.id() != kind.check
            || part_of(&old.joint) != part_of(&joint.to_string())
            || old.end.0 < start
            || end < old.start.0
    });
    let waiver = |old: &stillpoint_review::diagnosis::Finding| {
        // A planted fault can move the bounds of an old one, and the joint that it is named by.
        let joint = (old.check.id() == kind.check).then_some(&old.joint);
        let slack = slip + u64::from(joint.is_none()) * take.about.fps as u64;
        json!({ "check": old.check, "joint": joint, "start": old.start.0.saturating_sub(slack), "end": old.end.0 + slack })
    };
    clear.map(waiver).collect()
}

/// None where no take has room for such a fault.
fn judge(kind: &Kind, takes: &[Take], random: &mut Rng) -> Option<Score> {
    let (take, (file, Sighting { frames, joint })) =
        draw(takes, random, |take, random| kind.plant(take, kind.sizes[3], random))?;
    let (host, known) = (MemoryHost::from_iter([file.clone()]), &take.about.take);
    // A floor that was guessed anew would move every frame, and that is no part of the fault.
    let space = json!({ "metres_per_unit": known.metres_per_unit, "up": known.up, "floor_m": known.floor_m });
    let mut setup = setup_of(&file.path, None, &[("take.space", space)]);
    let mut plain = setup.clone();
    plain.switch_off("all").ok()?;
    let faulty = Review::open(&plain, &host).ok()?;
    let slip = faulty.last_frame().abs_diff(take.bvh.rows.len() as u64 - 1);
    setup.set("checks.waivers", waivers(take, kind, Sighting { frames, joint }, slip)).ok()?;
    let fix =
        Fix::of(&Review::open(&setup, &host).ok()?, FixTarget::All, Layer::Source, &|_| {}).ok()?;
    let [truth, before, after] =
        [open_plain(&take.file)?, faulty, Review::open(&fix.setup, &host).ok()?]
            .map(|own| Motion::of(&own));

    let away = (AWAY_S * take.about.fps) as usize;
    let near = (frames[0] as usize).saturating_sub(away)..frames[1] as usize + away + 1;
    let is_it = |own: &stillpoint_review::diagnosis::Finding| {
        (own.start.0 as usize) < near.end && near.start <= own.end.0 as usize
    };
    let score = Score {
        removed: 1.0
            - after.error(&truth, near.clone()) / before.error(&truth, near.clone()).max(1e-9),
        is_fixed: fix.fixed.iter().any(is_it) && !fix.remaining.iter().any(is_it),
        new: fix.new.len(),
        turn_deg: after.turn_outside(&before, &near),
    };
    if option("--list").is_some() {
        let changes =
            fix.changes.iter().filter(|change| change.value != false && change.value != true);
        let changes = changes
            .map(|own| format!("\n    {} {:.130} for {}", own.key, own.value.to_string(), own.why));
        let left = fix
            .remaining
            .iter()
            .zip(&fix.reasons)
            .map(|(own, why)| format!("\n    left: {own}: {why}"));
        eprintln!(
            "{:.0}% {:.1}° {}, {}, {joint} {frames:?} at {:.0} fps{}",
            100.0 * score.removed,
            score.turn_deg,
            kind.name,
            take.file.path,
            take.about.fps,
            String::from_iter(changes.chain(left))
        );
    }
    Some(score)
}
