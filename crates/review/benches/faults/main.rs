//! Plants faults in real takes, flags each as a person would, and counts what `scan` and `explain` get right.
//! It exits with 1 when a target is missed. Under `cargo test`, only a small part of it runs.
//!
//! `--tuning` runs on the half of the takes that may be looked at while changing a check, and
//! `--takes=FOLDER` on other BVH files. `--seed=N` draws other faults, `--only=wobble,untouched`
//! keeps the rows that have those words, `--everyday` leaves out the smaller sizes, and
//! `--alarms` lists each finding in the untouched takes.

mod bugs;
mod bvh;
mod case;
#[path = "../corpus.rs"]
mod corpus;
mod finding;
mod origins;
mod retarget;
mod source;
mod takes;
mod untouched;

use std::process::ExitCode;

use case::Shelf;
use corpus::{Corpus, Half, option};
use fastrand::Rng;
use takes::Take;

struct Plan {
    half: Half,
    seed: u64,
    is_small: bool,
    is_everyday_only: bool,
    /// Of each kind at its everyday size.
    cases: u64,
    only: Option<String>,
    lists_alarms: bool,
}

impl Plan {
    fn wants(&self, row: &str) -> bool {
        self.only
            .as_ref()
            .is_none_or(|words| words.split(',').any(|word| row.to_lowercase().contains(word)))
    }

    /// A generator of its own for each `place`, so that no case depends on the others.
    fn random(&self, place: [u64; 3]) -> Rng {
        place.into_iter().fold(Rng::with_seed(self.seed), |mut random, part| {
            Rng::with_seed(random.u64(..) ^ part)
        })
    }
}

fn main() -> ExitCode {
    let is_small = option("--bench").is_none();
    let plan = Plan {
        // What runs on every change is tuned on.
        half: if is_small { Half::Tuning } else { Half::asked_for() },
        seed: option("--seed=").and_then(|seed| seed.parse().ok()).unwrap_or(1),
        is_small,
        is_everyday_only: is_small || option("--everyday").is_some(),
        cases: if is_small { 4 } else { 60 },
        only: option("--only="),
        lists_alarms: option("--alarms").is_some(),
    };
    let corpus = Corpus::from_environment();
    let paths = corpus.as_ref().map(|corpus| plan.half.of_captures(corpus));
    let takes = match corpus.as_ref().zip(paths.as_ref()) {
        Some((corpus, paths)) => Take::all_of(corpus, paths),
        None if is_small => vec![Take::demo()],
        None => return ExitCode::from(2),
    };
    let mut missed = finding::run(&takes, &plan);
    missed.extend(origins::run(
        &takes,
        &Shelf { corpus: corpus.as_ref(), made: Vec::new() },
        &plan,
    ));
    if let Some((corpus, paths)) =
        corpus.zip(paths).filter(|_| !is_small && plan.wants("untouched"))
    {
        untouched::run(&corpus, &paths, &plan);
    }
    missed.iter().for_each(|target| eprintln!("Missed a target. {target}"));
    ExitCode::from(u8::from(!missed.is_empty()))
}
