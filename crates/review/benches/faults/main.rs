//! Plants faults in real takes, flags each as a person would, and counts what `scan` and `explain` get right.
//!
//! `--seed=N` draws other faults, and `--only=pop,grip,untouched` keeps some rows. `--alarms`
//! lists each finding in the untouched takes.

mod bvh;
mod case;
#[path = "../corpus.rs"]
mod corpus;
mod retarget;
mod settings;
mod source;

use std::{collections::BTreeMap, process::ExitCode};

use case::{Case, Shelf, between};
use corpus::{Corpus, header};
use fastrand::Rng;
use rayon::prelude::*;
use serde_json::json;
use stillpoint_review::{
    BakeFormat, Explanation, File, Finding, FlagsFile, Host, Input, Layer, NewFlag, Origin, Review,
};

/// The checks were developed on the seeds below this one.
const SEED: u64 = 101;
/// Of each kind, in the source, the retarget and the correctors.
const COUNTS: [u64; 3] = [30, 20, 16];
const MOST_DRAWS: usize = 200;

fn main() -> ExitCode {
    let Some(corpus) = Corpus::from_environment() else { return ExitCode::from(2) };
    let option =
        |name| std::env::args().find_map(|argument| Some(argument.strip_prefix(name)?.to_owned()));
    let (seed, only) = (option("--seed=").and_then(|seed| seed.parse().ok()), option("--only="));
    planted(&corpus, seed.unwrap_or(SEED), only.as_deref());
    if only.is_none_or(|kinds| kinds.contains("untouched")) {
        untouched(&corpus, option("--alarms").is_some());
    }
    ExitCode::SUCCESS
}

/// The corpus's BVH files, and each clip of two seconds or more from its first two libraries as a BVH.
fn takes(corpus: &Corpus) -> [Vec<File>; 2] {
    let (files, libraries): (Vec<_>, Vec<_>) =
        corpus.humanoid_files().into_iter().partition(|file| file.ends_with(".bvh"));
    let mut clips = Vec::new();
    for library in &libraries[..2] {
        for clip in corpus
            .open(library, None, &[])
            .inspect()
            .clips
            .into_iter()
            .filter(|clip| clip.duration >= 2.0)
        {
            let mut setup = corpus::setup_of(
                library,
                None,
                &[("take.clip", json!(clip.index)), ("fps", json!(30))],
            );
            setup.switch_off("all").expect("`all` is known");
            let bytes =
                Review::open(&setup, corpus).and_then(|review| review.bake(BakeFormat::Bvh));
            clips.push(File::new(
                format!("{}.bvh", clip.name.unwrap_or_default()),
                bytes.expect("it bakes"),
            ));
        }
    }
    [files.iter().map(|file| corpus.read(&Input::at(file)).expect("it is there")).collect(), clips]
}

struct Score {
    is_found: bool,
    is_right: bool,
    is_confidently_wrong: bool,
}

fn planted(corpus: &Corpus, seed: u64, only: Option<&str>) {
    let (takes, shelf) = (takes(corpus), Shelf { corpus, made: Vec::new() });
    let kinds = [&source::KINDS[..], &retarget::KINDS, &settings::KINDS].into_iter().zip(COUNTS);
    let wanted: Vec<_> = kinds
        .flat_map(|(kinds, count)| {
            kinds.iter().flat_map(move |&kind| (0..count).map(move |_| kind))
        })
        .collect();
    let run = |(index, &kind): (usize, &&'static str)| {
        let mut random = Rng::with_seed(seed * 1_000_003 + index as u64);
        let draw = |_| {
            // Two draws in three are of captured or generated motion, and the third of keyed.
            let pool = &takes[usize::from(random.u8(..3) == 0)];
            let take = case::pick(&mut random, pool);
            match kind {
                _ if source::KINDS.contains(&kind) => {
                    source::plant(kind, &take, &shelf, &mut random)
                }
                _ if retarget::KINDS.contains(&kind) => {
                    retarget::plant(kind, &take, &shelf, &mut random)
                }
                _ => settings::plant(kind, &shelf, &mut random),
            }
        };
        let case = (0..MOST_DRAWS).find_map(draw).expect("some draw gives a fault that shows");
        (kind, judge(&case, index % 2 == 0, &mut random))
    };
    let is_asked = |(_, kind): &(usize, &&str)| only.is_none_or(|kinds| kinds.contains(**kind));
    let scores: Vec<_> =
        wanted.par_iter().enumerate().with_max_len(1).filter(is_asked).map(run).collect();
    header(&["Fault", "Planted", "Found by `scan`", "Right origin", "Confidently wrong"]);
    let row = |name: &str, scores: &[(&str, Score)]| {
        let count =
            |test: fn(&Score) -> bool| scores.iter().filter(|(_, score)| test(score)).count();
        let counts =
            [count(|s| s.is_found), count(|s| s.is_right), count(|s| s.is_confidently_wrong)];
        let percent =
            |count: usize| format!("{count} ({:.1}%)", 100.0 * count as f64 / scores.len() as f64);
        let cells =
            counts.map(|count| if name == "All" { percent(count) } else { count.to_string() });
        println!("| {name} | {} | {} |", scores.len(), cells.join(" | "));
    };
    scores.chunk_by(|a, b| a.0 == b.0).for_each(|scores| row(scores[0].0, scores));
    row("All", &scores);
}

fn judge(case: &Case, names_joint: bool, random: &mut Rng) -> Score {
    let [clean, mut review] = [&case.untouched, &case.faulty]
        .map(|setup| Review::open(setup, &case.shelf).expect("it opened before"));
    let (fps, [start, end]) = (review.inspect().fps, case.sighting.frames);
    let scans = [&clean, &review].map(|review| review.scan(case.layer));
    let [before, after] = scans.each_ref().map(|scan| {
        let slack = (0.1 * fps).round() as u64;
        let is_there =
            |finding: &&Finding| finding.start.0 <= end + slack && start <= finding.end.0 + slack;
        scan.ranked_findings().into_iter().filter(is_there).collect::<Vec<_>>()
    });
    // What the untouched take has there too is no credit.
    let is_found = after.iter().any(|now| {
        before.iter().all(|old| {
            (old.check, &old.joint) != (now.check, &now.joint) || now.severity > 1.2 * old.severity
        })
    });

    let frame = between(random, start as f64, end as f64) + between(random, -0.3, 0.3) * fps;
    review.player_mut().seek(frame.round() as u64);
    let joint = names_joint
        .then(|| case.sighting.joint.to_string())
        .filter(|joint| review.joint_named(joint).is_ok());
    let new = NewFlag {
        id: "planted".into(),
        note: "looks wrong".into(),
        joint: joint.clone(),
        ..NewFlag::default()
    };
    let flags = FlagsFile::of_live_frame(&review, new).expect("the pose is finite");
    let answer = flags.explain(None, &case.shelf).expect("the flag is there").flags.remove(0);
    let is_right = answer.origin == case.origin;
    if !is_found || !is_right {
        let missed = if is_found { "" } else { "NOT FOUND; " };
        let (kind, name, Explanation { origin, summary, frame, .. }) =
            (case.kind, &case.name, &answer);
        eprintln!(
            "{kind}, {name}, {} {start}..{end}, flagged {frame} {joint:?}: {missed}{origin}: {summary}",
            case.sighting.joint
        );
    }
    Score {
        is_found,
        is_right,
        is_confidently_wrong: !is_right
            && answer.origin != Origin::Unclear
            && answer.origin != Origin::None,
    }
}

fn untouched(corpus: &Corpus, lists_each: bool) {
    header(&["Untouched", "Takes", "Seconds", "Takes with findings", "Findings"]);
    for file in corpus.humanoid_files() {
        let clips = corpus.open(&file, None, &[]).inspect().clips;
        let scan =
            |index| corpus.open(&file, None, &[("take.clip", json!(index))]).scan(Layer::Source);
        let scans: Vec<_> = (0..clips.len()).into_par_iter().map(scan).collect();
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for (scan, finding) in scans
            .iter()
            .flat_map(|scan| scan.ranked_findings().into_iter().map(move |finding| (scan, finding)))
        {
            *counts.entry(finding.check).or_default() += 1;
            if lists_each {
                eprintln!("{file} {}: {}", scan.clip_name.as_deref().unwrap_or_default(), finding);
            }
        }
        let counts: Vec<_> =
            counts.iter().map(|(check, count)| format!("{count} {check}")).collect();
        let (seconds, failing): (f64, _) = (
            clips.iter().map(|clip| clip.duration).sum(),
            scans.iter().filter(|scan| !scan.passed()).count(),
        );
        let name = stillpoint_review::file_name(&file);
        println!("| {name} | {} | {seconds:.0} | {failing} | {} |", clips.len(), counts.join(", "));
    }
}
