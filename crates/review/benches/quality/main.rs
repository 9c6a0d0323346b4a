//! Measures how well the solver does on the corpus, and prints the tables of docs/quality.md.
//!
//! An argument keeps only the no-harm cases whose names contain it, and lists them all.
//! `--quick` leaves out their audits, which take most of the time.

#[path = "../corpus.rs"]
mod corpus;
mod measures;

use std::{path::Path, process::ExitCode};

use corpus::{Corpus, FEMALE, KNIGHT, LIBRARIES, header};
use glam::DVec3;
use measures::{ARMS, LEGS, play};
use rayon::prelude::*;
use serde_json::{Value, json};
use stillpoint_review::Review;

const CLIMB: &str = "bvh/cmu_01_03_climb_hang.bvh";

/// The props of [`CLIMB`].
fn ladder_bar() -> Value {
    json!([{ "from": [-10.45, 26.07, -14.85], "to": [-10.24, 26.09, -3.53], "space": "take" }])
}

fn main() -> ExitCode {
    let Some(corpus) = Corpus::from_environment() else { return ExitCode::from(2) };
    foot_clean_up(&corpus);
    grips(&corpus);
    no_harm(&corpus, &std::env::args().skip(1).find(|argument| !argument.starts_with('-')));
    ExitCode::SUCCESS
}

fn foot_clean_up(corpus: &Corpus) {
    let unit = ("take.space.metres_per_unit", json!(0.0564));
    let mut review = corpus.open("bvh/neural_walk_raw.bvh", None, std::slice::from_ref(&unit));
    let floor = ("take.space.floor_m", json!(review.inspect().take.floor_m));
    let [raw, solved] = play(&mut review);
    let [authors, _] = play(&mut corpus.open("bvh/neural_walk_fixed.bvh", None, &[unit, floor]));
    header(&["Take", "Stance speed, cm/s", "Deviation mean, max, cm", "Jerk mean, max, m/s³"]);
    for (name, paths) in [("Raw", &raw), ("Stillpoint", &solved), ("Authors' clean-up", &authors)] {
        let (stance, deviation, jerk) =
            (paths.stance_speed(DVec3::ZERO), paths.deviation(&raw), paths.jerk(&LEGS));
        println!(
            "| {name} | {stance:.1} | {:.1}, {:.1} | {:.0}, {:.0} |",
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

fn no_harm(corpus: &Corpus, filter: &Option<String>) {
    let files = [corpus.bvh_files("bvh"), LIBRARIES.map(String::from).into()].concat();
    header(&[
        "Case",
        "Stance speed, cm/s",
        "Peak leg jerk",
        "Peak arm jerk",
        "Deviation, cm",
        "Misses",
    ]);
    let mut cases = Vec::new();
    for file in &files {
        let clips = corpus.open(file, None, &[]).inspect().clips;
        for (clip, character) in
            clips.iter().flat_map(|clip| [None, Some(FEMALE), Some(KNIGHT)].map(|c| (clip, c)))
        {
            let clip_name = clip.name.as_deref().unwrap_or_default();
            let name = format!("{} {clip_name}", case_name(file, character));
            if character != Some(file) && filter.as_ref().is_none_or(|part| name.contains(part)) {
                cases.push((name, file, character, clip.index));
            }
        }
    }
    let judge = |(_, file, character, clip): &(String, &String, _, usize)| {
        judge(corpus.open(file, *character, &[("take.clip", json!(clip))]))
    };
    let verdicts: Vec<_> = cases.par_iter().map(judge).collect();
    for ((name, ..), (row, misses)) in cases.iter().zip(&verdicts) {
        if !misses.is_empty() || filter.is_some() || name.contains("cmu_12_01") {
            println!("| {} | {row} | {} |", name.trim(), misses.join(", "));
        }
    }
    let within = verdicts.iter().filter(|(_, misses)| misses.is_empty()).count();
    println!("\n{within} of {} cases are within every limit.", cases.len());
}

/// A row of ghost and solved figures, and the limits that were passed.
fn judge(mut review: Review) -> (String, Vec<&'static str>) {
    let (floor, [ghost, solved]) = (review.inspect().floor_velocity_mps.into(), play(&mut review));
    let stance = [&ghost, &solved].map(|paths| paths.stance_speed(floor));
    let [legs, arms] =
        [&LEGS[..], &ARMS].map(|joints| [&ghost, &solved].map(|paths| paths.jerk(joints).1));
    let deviation = solved.deviation(&ghost).0;
    let is_smooth = |[ghost, solved]: [f64; 2]| solved <= (1.25 * ghost).max(300.0);
    let is_quick = std::env::args().any(|argument| argument == "--quick");
    let limits = [
        ("stance", stance[1] <= stance[0] + 0.5),
        ("leg jerk", is_smooth(legs)),
        ("arm jerk", is_smooth(arms)),
        ("deviation", deviation <= 4.5),
        ("bone length", solved.stretch(&ghost) < 0.01),
        ("audit", is_quick || review.player_mut().audit().is_ok_and(|audit| audit.passed())),
    ];
    let row = format!(
        "{:.1} to {:.1} | {:.0} to {:.0} | {:.0} to {:.0} | {deviation:.1}",
        stance[0], stance[1], legs[0], legs[1], arms[0], arms[1]
    );
    (row, limits.into_iter().filter(|(_, holds)| !holds).map(|(name, _)| name).collect())
}
