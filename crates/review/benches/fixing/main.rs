//! Plants faults in real takes, runs `fix`, and measures the result against the untouched take.
//! It prints the tables of docs/fixing.md, and exits with 1 when a target is missed.
//!
//! `--tuning` runs on the half of the takes that may be looked at while changing `fix`. `--seed=N`
//! draws other faults, `--cases=N` so many of each kind, `--only=pop,speed` keeps the rows that have
//! those words, `--list` prints each case, and `--takes=FOLDER` runs on other BVH files.

#![expect(dead_code, reason = "it uses only a part of what the other benchmarks share")]

#[path = "../faults/bvh.rs"]
mod bvh;
#[path = "../faults/case.rs"]
mod case;
#[path = "../corpus.rs"]
mod corpus;
mod error;
mod planted;
mod real;
#[path = "../faults/source.rs"]
mod source;
#[path = "../faults/takes.rs"]
mod takes;

use std::process::ExitCode;

use corpus::{Corpus, Half, option};
use takes::Take;

fn number(name: &str, usual: u64) -> u64 {
    option(name).and_then(|text| text.parse().ok()).unwrap_or(usual)
}

fn is_wanted(row: &str) -> bool {
    option("--only=")
        .is_none_or(|words| words.split(',').any(|word| row.to_lowercase().contains(word)))
}

fn main() -> ExitCode {
    let Some(corpus) = Corpus::from_environment() else { return ExitCode::from(2) };
    let takes = Take::all_of(&corpus, &Half::asked_for().of_captures(&corpus));
    let mut missed = planted::run(&takes);
    if is_wanted("untouched") {
        real::untouched(&takes);
    }
    missed.extend(is_wanted("speed").then(|| real::speed(&corpus)).into_iter().flatten());
    missed.iter().for_each(|target| eprintln!("Missed a target. {target}"));
    ExitCode::from(u8::from(!missed.is_empty()))
}
