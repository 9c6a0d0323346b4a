//! How the cost of opening a BVH grows with its length.

use std::time::Instant;

use stillpoint_review::{File, Input, MemoryHost, Review, Setup};

const WALK: &str = include_str!("../../../flags/inputs/skating-walk.bvh");
const TRIES: usize = 3;

/// The example walk, `times` over.
fn repeated(times: usize) -> MemoryHost {
    let lines: Vec<&str> = WALK.lines().collect();
    let (head, rows) = lines.split_at(lines.len() - 120);
    let head = head.join("\n").replace("Frames: 120", &format!("Frames: {}", 120 * times));
    let text = head + &format!("\n{}", rows.join("\n")).repeat(times);
    [File::new("walk.bvh", text.into_bytes())].into_iter().collect()
}

/// The least seconds, and the most bytes held, to read, guess, label contacts and seek to the end.
fn cost(times: usize) -> [f64; 2] {
    let (host, setup) = (repeated(times), Setup::default().with_take(Input::at("walk.bvh")));
    let open =
        || _ = Review::open(&setup, &host).expect("the walk opens").player_mut().seek(u64::MAX);
    let timed = |_| {
        let start = Instant::now();
        open();
        start.elapsed().as_secs_f64()
    };
    [
        (0..TRIES).map(timed).fold(f64::MAX, f64::min),
        allocation_counter::measure(open).bytes_max as f64,
    ]
}

fn main() {
    println!("| Frames | Time | Peak memory |\n| --- | --- | --- |");
    let lengths = [10, 100, 1000];
    for (times, costs) in lengths.iter().zip(lengths.map(cost).windows(2)) {
        let [time, memory] = [0, 1].map(|which| costs[1][which] / costs[0][which]);
        println!(
            "| {} against {} | {time:.1} times | {memory:.1} times |",
            1200 * times,
            120 * times
        );
    }
}
