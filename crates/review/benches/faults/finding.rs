//! How often `scan` finds each kind of fault, against its size.

use fastrand::Rng;
use rayon::prelude::*;
use stillpoint_review::{Layer, diagnosis::Finding};

use crate::{
    Plan,
    case::{Sighting, draw, part_of},
    corpus::header,
    source::{KINDS, Kind},
    takes::{Take, findings_of, open_plain},
};

/// Of each kind that has a target, at its everyday size.
const TARGET: f64 = 0.9;
/// The checks of the floor are measured all the same. A fault that is planted there also moves the floor that is guessed, or lies on a step.
const WITHOUT_TARGET: [&str; 2] = ["foot-skate", "ground-penetration"];
/// A finding may start or end this far from its fault.
const SLACK_S: f64 = 0.1;

#[derive(Clone, Copy, Default)]
struct Score {
    is_found: bool,
    /// Whether it is found on its very joint, and nothing else is new.
    is_exact: bool,
}

/// Prints the table, and returns the targets that are missed.
pub(crate) fn run(takes: &[Take], plan: &Plan) -> Vec<String> {
    header(&["Fault", "Check", "Sizes", "Found, by size", "One finding, on its joint"]);
    let mut rates = Vec::new();
    for (index, kind) in KINDS.iter().enumerate().filter(|(_, kind)| plan.wants(kind.name)) {
        let sizes = &kind.sizes[if plan.is_everyday_only { 3 } else { 0 }..];
        let of_size = |&size: &f64| -> Vec<Score> {
            let is_everyday = size == kind.sizes[3];
            let count = if is_everyday { plan.cases } else { plan.cases / 2 };
            let case = |case: u64| {
                judge(
                    kind,
                    takes,
                    size,
                    &mut plan.random([index as u64, size.to_bits(), case]),
                    is_everyday,
                )
            };
            (0..count).into_par_iter().filter_map(case).collect()
        };
        let scores = Vec::from_iter(sizes.iter().map(of_size));
        let everyday = &scores[scores.len() - 1];
        let count = |scores: &[Score], test: fn(&Score) -> bool| {
            scores.iter().filter(|score| test(score)).count()
        };
        let percent = |scores: &[Score], test| {
            format!("{:.0}%", 100.0 * count(scores, test) as f64 / scores.len() as f64)
        };
        println!(
            "| {} | `{}` | {}{} | {} | {} |",
            kind.name,
            kind.check,
            Vec::from_iter(sizes.iter().map(f64::to_string)).join(", "),
            kind.unit,
            Vec::from_iter(scores.iter().map(|scores| percent(scores, |score| score.is_found)))
                .join(", "),
            percent(everyday, |score| score.is_exact),
        );
        let rate = (kind.name, count(everyday, |score| score.is_found), everyday.len());
        rates.extend((plan.is_small || !WITHOUT_TARGET.contains(&kind.check)).then_some(rate));
    }
    if plan.is_small {
        // A few cases of a kind show only whether it is found at all.
        let [found, planted] =
            [rates.iter().map(|rate| rate.1).sum(), rates.iter().map(|rate| rate.2).sum()];
        rates.retain(|&(_, found, planted)| found == 0 && planted > 0);
        rates.push(("All kinds", found, planted));
    }
    let missed = rates
        .into_iter()
        .filter(|&(_, found, planted)| planted == 0 || (found as f64) < TARGET * planted as f64);
    missed
        .map(|(name, found, planted)| {
            format!("{name}: {found} of {planted} found, and the target is {}%", 100.0 * TARGET)
        })
        .collect()
}

/// None where no take has room for such a fault.
fn judge(
    kind: &Kind,
    takes: &[Take],
    size: f64,
    random: &mut Rng,
    tells_misses: bool,
) -> Option<Score> {
    let (take, (file, sighting)) =
        draw(takes, random, |take, random| kind.plant(take, size, random))?;
    let Sighting { frames: [start, end], joint } = sighting;
    let found = findings_of(&open_plain(&file)?, Layer::Source);
    // What the untouched take has too is no credit. Frames that are added or dropped move what comes after.
    let frames =
        (take.about.fps * if kind.unit == " s" { size + SLACK_S } else { SLACK_S }).round() as u64;
    let is_old = |now: &Finding| {
        take.findings.iter().any(|old| {
            (old.check, part_of(&old.joint)) == (now.check, part_of(&now.joint))
                && old.summary.contains("sideways") == now.summary.contains("sideways")
                && old.start.0 <= now.peak.0 + frames
                && now.peak.0 <= old.end.0 + frames
                && now.severity < 1.5 * old.severity
                && now.end.0 - now.start.0 < 2 * (old.end.0 - old.start.0 + frames)
        })
    };
    let (new, slack) = (
        Vec::from_iter(found.iter().filter(|now| !is_old(now))),
        (SLACK_S * take.about.fps).round() as u64,
    );
    let hit = new.iter().find(|now| {
        now.check.id() == kind.check
            && part_of(&now.joint) == part_of(&joint.to_string())
            && now.start.0 <= end + slack
            && start <= now.end.0 + slack
    });
    let score = Score {
        is_found: hit.is_some(),
        is_exact: new.len() == 1 && hit.is_some_and(|hit| hit.joint == joint.to_string()),
    };
    if tells_misses && !score.is_exact {
        let (missed, new) = (
            if score.is_found { "inexact" } else { "MISSED" },
            Vec::from_iter(new.iter().map(ToString::to_string)),
        );
        eprintln!("{missed}: {}, {}, {joint} {start}..{end}: {new:?}", kind.name, take.file.path);
    }
    Some(score)
}
