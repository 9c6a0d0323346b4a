//! Measures how well the solver does on the corpus, and prints the tables of docs/quality.md.
//! It exits with 1 when a target is missed.
//!
//! `--tuning` runs on the half of the takes that may be looked at while changing the solver,
//! and `--takes=FOLDER` on other BVH files.
//! `--only=WORDS` keeps the pairs whose names contain those, and lists all that is left in them.

mod balance;
#[path = "../corpus.rs"]
mod corpus;
mod measures;

use std::{path::Path, process::ExitCode};

use corpus::{Corpus, FEMALE, KNIGHT, header};
use measures::{LEGS, play};
use serde_json::{Value, json};

const CLIMB: &str = "bvh/cmu_01_03_climb_hang.bvh";

/// The props of [`CLIMB`].
fn ladder_bar() -> Value {
    json!([{ "from": [-10.45, 26.07, -14.85], "to": [-10.24, 26.09, -3.53], "space": "take" }])
}

fn main() -> ExitCode {
    let Some(corpus) = Corpus::from_environment() else { return ExitCode::from(2) };
    foot_clean_up(&corpus);
    grips(&corpus);
    let missed = balance::run(&corpus);
    missed.iter().for_each(|target| eprintln!("Missed a target. {target}"));
    ExitCode::from(u8::from(!missed.is_empty()))
}

fn foot_clean_up(corpus: &Corpus) {
    let unit = ("take.space.metres_per_unit", json!(0.0564));
    let mut review = corpus.open("bvh/neural_walk_raw.bvh", None, std::slice::from_ref(&unit));
    let floor = ("take.space.floor_m", json!(review.inspect().take.floor_m));
    let [raw, solved] = play(&mut review);
    let smooth = ("take.repairs", json!([{ "kind": "smooth" }]));
    let [_, smoothed] =
        play(&mut corpus.open("bvh/neural_walk_raw.bvh", None, &[unit.clone(), smooth]));
    let [authors, _] = play(&mut corpus.open("bvh/neural_walk_fixed.bvh", None, &[unit, floor]));
    header(&["Take", "Stance speed, cm/s", "Deviation mean, max, cm", "Jerk mean, max, m/s³"]);
    for (name, paths) in [
        ("Raw", &raw),
        ("Stillpoint", &solved),
        ("With a `smooth` repair", &smoothed),
        ("Authors' clean-up", &authors),
    ] {
        let (stance, deviation, jerk) =
            (paths.stance_speed(), paths.deviation(&raw), paths.jerk(&LEGS));
        println!(
            "| {name} | {stance:.1} | {:.2}, {:.1} | {:.0}, {:.0} |",
            deviation.0, deviation.1, jerk.0, jerk.1
        );
    }
}

fn grips(corpus: &Corpus) {
    let bar = [("props", ladder_bar())];
    header(&[
        "Take",
        "Engaged: left, right",
        "Palm gap, mm",
        "Depth in prop, mm",
        "Ghost's depth, mm",
        "Audit",
    ]);
    for (take, character, changes) in [
        ("demo", None, &[][..]),
        ("demo", Some(KNIGHT), &[]),
        (CLIMB, None, &bar),
        (CLIMB, Some(FEMALE), &bar),
        (CLIMB, Some(KNIGHT), &bar),
    ] {
        let mut review = corpus.open(take, character, changes);
        let (fps, hull) = (review.inspect().fps, review.hull().expect("a humanoid").clone());
        let channels = review.channels_named(&["grip".into()]).expect("grip runs");
        let (mut engaged_s, mut gap_mm, mut sunk_mm) = ([0.0; 2], 0f64, [0f64; 2]);
        while review.player_mut().step() {
            let (row, layers) = (review.telemetry_row(&channels), review.player().layers());
            let is_counted =
                take == "demo" || (23.0..25.0).contains(&(review.player().frame() as f64 / fps));
            for (seconds, hand) in engaged_s.iter_mut().zip(["leftHand", "rightHand"]) {
                *seconds +=
                    f64::from(is_counted && row[&format!("grip.{hand}.phase")] == "engaged") / fps;
                gap_mm = gap_mm.max(row[&format!("grip.{hand}.error")].as_f64().expect("a number"));
            }
            for (deepest, pose) in sunk_mm.iter_mut().zip([&layers.solved, &layers.ghost]) {
                *deepest = deepest.max(1000.0 * hull.depth_in(review.props(), pose));
            }
        }
        let audit = if review.player_mut().audit().is_ok_and(|audit| audit.passed()) {
            "passes"
        } else {
            "FAILS"
        };
        let ([left, right], name) = (engaged_s, case_name(take, character));
        println!(
            "| {name} | {left:.1} s, {right:.1} s | {gap_mm:.1} | {:.1} | {:.0} | {audit} |",
            sunk_mm[0], sunk_mm[1]
        );
    }
}

fn case_name(take: &str, character: Option<&str>) -> String {
    let stem =
        |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    stem(take) + &character.map(|character| format!(" on {}", stem(character))).unwrap_or_default()
}
