mod actors;
mod audit;
mod bad_input;
mod bake;
mod bake_bvh;
mod bake_glb;
mod bake_options;
mod captions;
mod checkpoints;
mod checks;
mod correctors;
mod curves;
mod explain;
mod faults;
mod flags;
mod grips;
mod guesses;
mod hands;
mod humanoids;
mod layering;
mod overlays;
mod own_correctors;
mod playing;
mod recordings;
mod reliefs;
mod repairs;
mod rigid;
mod setups;
mod transport;
mod trees;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use stillpoint_review::{File, Input, MemoryHost, Review, Setup};

const WALK: &str = include_str!("../../../../flags/inputs/skating-walk.bvh");
const REED: &str = include_str!("../../../../flags/inputs/reed.gltf");

fn host() -> MemoryHost {
    let buffer = include_bytes!("../../../../flags/inputs/reed.bin");
    let files =
        [("walk.bvh", WALK.as_bytes()), ("reed.gltf", REED.as_bytes()), ("reed.bin", buffer)];
    files.into_iter().map(|(name, bytes)| File::new(name, bytes)).collect()
}

fn setup_of(take: &str, changes: &[(&str, Value)]) -> Setup {
    let mut setup =
        if take == "demo" { Setup::demo() } else { Setup::default().with_take(Input::at(take)) };
    changes.iter().for_each(|(key, value)| setup.set(key, value.clone()).unwrap());
    setup
}

fn open(take: &str, changes: &[(&str, Value)]) -> Review {
    Review::open(&setup_of(take, changes), &host()).unwrap()
}

fn open_bytes(
    name: &str,
    bytes: &[u8],
    changes: &[(&str, Value)],
) -> Result<Review, stillpoint_review::Error> {
    let mut host = host();
    host.add(File::new(name, bytes));
    Review::open(&setup_of(name, changes), &host)
}

/// What `read` gives on each frame of straight playback.
fn playback<T>(mut review: Review, read: impl Fn(&Review) -> T) -> Vec<T> {
    let mut frames = vec![read(&review)];
    while review.player_mut().step() {
        frames.push(read(&review));
    }
    frames
}

fn channel(review: &Review, name: &str) -> f64 {
    review.player().telemetry().find(|(channel, _)| channel.name == name).unwrap().1
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
