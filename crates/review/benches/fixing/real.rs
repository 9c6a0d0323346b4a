//! What `fix` makes of the faults that takes really have, and how long it takes.

use std::{collections::BTreeMap, time::Instant};

use rayon::prelude::*;
use stillpoint_review::{
    File, Host, Input, Layer, MemoryHost, Review,
    diagnosis::{Fix, FixTarget},
};

use crate::{
    bvh::Bvh,
    corpus::{Corpus, FEMALE, header, setup_of},
    takes::Take,
};

const MOST_SECONDS: f64 = 10.0;
/// Each is played forth and back until it lasts a minute.
const NOISY: [&str; 3] =
    ["bvh/rokoko_dance.bvh", "bvh/cmu_05_20_dance.bvh", "bvh/neural_walk_raw.bvh"];

fn fix(file: &File, character: Option<File>) -> Fix {
    let layer = if character.is_some() { Layer::Solved } else { Layer::Source };
    let setup = setup_of(&file.path, character.as_ref().map(|own| own.path.as_str()), &[]);
    let review =
        Review::open(&setup, &MemoryHost::from_iter(character.into_iter().chain([file.clone()])));
    Fix::of(&review.expect("it opens"), FixTarget::All, layer, &|_| {}).expect("it is no recording")
}

pub(crate) fn untouched(takes: &[Take]) {
    header(&["Check", "Fixed", "Remaining", "New"]);
    let mut counts = BTreeMap::<_, [usize; 3]>::new();
    for fix in takes.par_iter().map(|take| fix(&take.file, None)).collect::<Vec<_>>() {
        for (column, findings) in [fix.fixed, fix.remaining, fix.new].into_iter().enumerate() {
            findings.iter().for_each(|own| counts.entry(own.check).or_default()[column] += 1);
        }
    }
    for (check, [fixed, remaining, new]) in counts {
        println!("| `{check}` | {fixed} | {remaining} | {new} |");
    }
}

/// Prints the table, and returns the targets that are missed. The time includes opening the take.
pub(crate) fn speed(corpus: &Corpus) -> Vec<String> {
    header(&["A minute of", "Frames", "Fixed", "Remaining", "New", "Seconds"]);
    let (read, mut missed) =
        (|path| corpus.read(&Input::at(path)).expect("it is in the corpus"), Vec::new());
    for path in NOISY {
        let mut bvh = Bvh::parse(&read(path).bytes);
        let frames = (60.0 * corpus.open(path, None, &[]).inspect().fps) as usize;
        let lap = bvh.rows[1..].iter().chain(bvh.rows[2..bvh.rows.len() - 1].iter().rev());
        bvh.rows = lap.cycle().take(frames).cloned().collect();
        let file = File::new(stillpoint_review::file_name(path), bvh.to_bytes());
        for character in [None, Some(read(FEMALE))] {
            let name = format!(
                "{}{}",
                file.path,
                if character.is_some() { ", on a character" } else { "" }
            );
            let start = Instant::now();
            let fix = fix(&file, character);
            let (seconds, [fixed, remaining, new]) = (
                start.elapsed().as_secs_f64(),
                [fix.fixed, fix.remaining, fix.new].map(|own| own.len()),
            );
            println!("| {name} | {frames} | {fixed} | {remaining} | {new} | {seconds:.1} |");
            missed
                .extend((seconds >= MOST_SECONDS).then(|| format!("{name} takes {seconds:.1} s")));
        }
    }
    missed
}
