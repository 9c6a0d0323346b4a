//! What the default solver mends and what it breaks, on takes and bodies of many kinds.

use rayon::prelude::*;
use stillpoint_motion::Limb;
use stillpoint_review::{
    Layer, Origin, Review,
    diagnosis::{Finding, Scan},
};

use crate::{
    case_name,
    corpus::{Corpus, FEMALE, Half, KNIGHT, header, option},
};

/// Slim, broad, thick-legged, round, small and large-headed, and the take's own skeleton.
const BODIES: [Option<&str>; 7] = [
    Some(FEMALE),
    Some("bodies/m2m-male.glb"),
    Some("bodies/m2m-zombie.glb"),
    Some("bodies/m2m-bunny.glb"),
    Some("vrm/cool_loops.vrm"),
    Some(KNIGHT),
    None,
];
/// The checks of slides and penetrations, which are the solver's to mend.
const MENDED: [&str; 3] = ["foot-skate", "ground-penetration", "self-penetration"];
const TARGET_REMOVED: f64 = 0.75;
const TARGET_PAIRS_A_FINDING: usize = 30;
const LONGEST_JUMP_M: f64 = 0.05;

#[derive(Default)]
struct Balance {
    pairs: usize,
    /// For each of [`MENDED`], on the ghost and on the solved layer.
    faults: [[usize; 2]; 3],
    caused: usize,
    jumps: usize,
    deviation_sum_m: f64,
}

impl Balance {
    fn add(mut self, other: &Self) -> Self {
        let theirs = other.faults.as_flattened();
        self.faults
            .as_flattened_mut()
            .iter_mut()
            .zip(theirs)
            .for_each(|(own, theirs)| *own += theirs);
        Self {
            pairs: self.pairs + other.pairs,
            caused: self.caused + other.caused,
            jumps: self.jumps + other.jumps,
            deviation_sum_m: self.deviation_sum_m + other.deviation_sum_m,
            ..self
        }
    }

    fn removed(&self) -> f64 {
        let [ghost, solved] =
            [0, 1].map(|layer| self.faults.iter().map(|counts| counts[layer]).sum::<usize>());
        1.0 - solved as f64 / ghost as f64
    }

    fn print(&self, name: &str) {
        let faults = self.faults.map(|[ghost, solved]| format!("{ghost} to {solved}")).join(" | ");
        let (removed, deviation_cm) =
            (100.0 * self.removed(), 100.0 * self.deviation_sum_m / self.pairs as f64);
        println!(
            "| {name} | {} | {faults} | {removed:.0}% | {} | {} | {deviation_cm:.1} |",
            self.pairs, self.caused, self.jumps
        );
    }
}

/// Prints the table, and returns the targets that are missed.
pub(crate) fn run(corpus: &Corpus) -> Vec<String> {
    let (takes, only) = (Half::asked_for().of_captures(corpus), option("--only="));
    header(&[
        "Body",
        "Pairs",
        "Slides",
        "In the floor",
        "In itself",
        "Removed",
        "Caused",
        "Jumps",
        "Deviation, cm",
    ]);
    let mut all = Balance::default();
    for body in BODIES {
        let is_wanted = |take: &&String| {
            only.as_ref().is_none_or(|words| case_name(take, body).contains(words))
        };
        let weigh = |take: &String| {
            weigh(&case_name(take, body), &corpus.open(take, body, &[]), only.is_some())
        };
        let own = takes
            .par_iter()
            .filter(is_wanted)
            .map(weigh)
            .reduce(Balance::default, |a, b| a.add(&b));
        own.print(&body.map_or("Its own".into(), |body| case_name(body, None)));
        all = all.add(&own);
    }
    all.print("All");
    let targets = [
        (
            all.removed() >= TARGET_REMOVED,
            "Under three quarters of the slides and penetrations are removed",
        ),
        (
            all.caused * TARGET_PAIRS_A_FINDING <= all.pairs,
            "The solver causes over one finding in 30 pairs",
        ),
        (all.jumps == 0, "A correction of a knee or an elbow jumps"),
    ];
    targets.into_iter().filter(|(holds, _)| !holds).map(|(_, words)| words.into()).collect()
}

fn weigh(name: &str, review: &Review, lists_all: bool) -> Balance {
    let scans = [Layer::Ghost, Layer::Solved].map(|layer| Scan::of(review, layer));
    let [ghost, solved] = scans.each_ref().map(Scan::ranked_findings);
    let is_caused = |found: &Finding| !matches!(found.origin, Origin::Source | Origin::Retarget);
    for found in solved
        .iter()
        .filter(|found| is_caused(found) || lists_all && MENDED.contains(&found.check.id()))
    {
        eprintln!("{name}: {} {found}", found.origin);
    }
    let count =
        |all: &[&Finding], check| all.iter().filter(|found| found.check.id() == check).count();
    let (jumps, deviation_sum_m) = corrections(name, review, scans[0].first_frame.0);
    Balance {
        pairs: 1,
        faults: MENDED.map(|check| [count(&ghost, check), count(&solved, check)]),
        caused: solved.iter().filter(|found| is_caused(found)).count(),
        jumps,
        deviation_sum_m,
    }
}

/// On how many frames the correction of a knee or an elbow jumps, and the mean correction of the limbs' joints.
fn corrections(name: &str, review: &Review, first_frame: u64) -> (usize, f64) {
    let roles = Limb::EACH.map(|(limb, side)| limb.roles(side));
    let node = |role: &stillpoint_motion::Role| review.joint_named(&role.to_string()).ok();
    let (nodes, hinges) =
        (Vec::from_iter(roles.as_flattened().iter().filter_map(node)), roles.map(|roles| roles[1]));
    let (mut before, mut jumps, mut sum_m, mut count) = (None, 0, 0.0, 0.0);
    review.player().replay(first_frame..=u64::MAX, |frame, layers, _| {
        let places = |node: usize| [&layers.ghost, &layers.solved].map(|pose| pose.position(node));
        sum_m += nodes
            .iter()
            .map(|&node| places(node))
            .map(|[ghost, solved]| ghost.distance(solved))
            .sum::<f64>();
        count += nodes.len() as f64;
        let now = hinges.map(|role| places(node(&role).expect("a humanoid has them")));
        for (role, (now, then)) in
            hinges.iter().zip(now.iter().zip(before.replace(now).unwrap_or(now)))
        {
            let [ghost, solved] = [0, 1].map(|layer| now[layer] - then[layer]);
            let jump_m = ghost.distance(solved);
            // A correction may cancel a jump of the take's own.
            if jump_m > LONGEST_JUMP_M && solved.length() > ghost.length() - jump_m / 2.0 {
                eprintln!(
                    "{name}: the correction of {role} jumps {:.1} cm on frame {frame}",
                    100.0 * jump_m
                );
                jumps += 1;
            }
        }
    });
    (jumps, sum_m / count)
}
