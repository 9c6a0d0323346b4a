//! What is found in takes that nothing was planted in.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::json;
use stillpoint_review::Layer;

use crate::{
    Plan,
    corpus::{Corpus, KNIGHT, header},
    takes::findings_of,
};

const LIBRARIES: [&str; 5] = [
    "gltf/characters/quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
    "gltf/characters/m2m-mannequin-clips.glb",
    KNIGHT,
    "gltf/characters/RobotExpressive.glb",
    "gltf/khronos/CesiumMan.glb",
];
/// As many as a person can look at.
const SAMPLE: usize = 50;

/// `captures` are the half's own. Of the keyed libraries, it gets every other clip.
pub(crate) fn run(corpus: &Corpus, captures: &[String], plan: &Plan) {
    let clips = LIBRARIES.iter().flat_map(|&file| {
        (0..corpus.open(file, None, &[]).inspect().clips.len()).map(move |clip| (file, clip))
    });
    let groups = [
        ("Captured or generated", Vec::from_iter(captures.iter().map(|file| (file.as_str(), 0)))),
        ("Keyed", plan.half.of(clips)),
    ];
    header(&["Untouched", "Takes", "Minutes", "Takes that pass", "Findings a minute", "Findings"]);
    let mut all = Vec::new();
    for (name, takes) in groups {
        let scan = |&(file, clip): &(&str, usize)| {
            let review = corpus.open(file, None, &[("take.clip", json!(clip))]);
            let lines = findings_of(&review, Layer::Source)
                .into_iter()
                .map(|found| (found.check, format!("{file} --clip {clip}: {found}")));
            (review.last_frame() as f64 / review.inspect().fps / 60.0, Vec::from_iter(lines))
        };
        let scans: Vec<_> = takes.par_iter().map(scan).collect();
        let (minutes, passing) = (
            scans.iter().map(|scan| scan.0).sum::<f64>(),
            scans.iter().filter(|scan| scan.1.is_empty()).count(),
        );
        let (findings, mut counts) =
            (Vec::from_iter(scans.into_iter().flat_map(|scan| scan.1)), BTreeMap::new());
        findings.iter().for_each(|(check, _)| *counts.entry(*check).or_insert(0) += 1);
        let counts =
            Vec::from_iter(counts.iter().map(|(check, count)| format!("{count} `{check}`")));
        println!(
            "| {name} | {} | {minutes:.1} | {passing} | {:.0} | {} |",
            takes.len(),
            findings.len() as f64 / minutes,
            counts.join(", ")
        );
        all.extend(findings.into_iter().map(|(_, line)| line));
    }
    plan.random([0; 3]).shuffle(&mut all);
    for (index, line) in all.iter().enumerate().filter(|_| plan.lists_alarms) {
        eprintln!("{} {line}", if index < SAMPLE { "drawn" } else { "other" });
    }
}
