//! Checkpoint files, and one real file of each format that is stored.

use serde_json::{Value, json};
use stillpoint_review::{Checkpoint, FlagsFile, Host, NewFlag, Review, SOLVER_VERSION, Setup};

use crate::{WALK, host, open, open_bytes, playback};

const FAR: u64 = (1 << 53) + 1;

fn looping() -> Review {
    open("walk.bvh", &[("playback.loop", json!(true))])
}

fn saved(mut review: Review, frame: u64) -> Value {
    review.player_mut().seek(frame);
    serde_json::from_str(&review.checkpoint().unwrap().to_json()).unwrap()
}

fn read(saved: &Value) -> Checkpoint {
    Checkpoint::read("saved.json", saved.to_string().as_bytes()).unwrap()
}

fn restored(mut review: Review, saved: &Value) -> Review {
    review.restore(&read(saved)).unwrap();
    review
}

#[test]
fn it_continues_elsewhere_as_playback_would_and_can_seek_back() {
    let hash = |review: &Review| review.hash().unwrap();
    let straight = playback(open("demo", &[]), hash);
    let saved = saved(open("demo", &[]), 700);
    let elsewhere =
        || restored(Review::open(&read(&saved).setup().unwrap(), &host()).unwrap(), &saved);
    assert!(playback(elsewhere(), hash) == straight[700..]);
    let mut back = elsewhere();
    back.player_mut().seek(333);
    assert_eq!(hash(&back), straight[333]);
}

#[test]
fn a_frame_above_two_to_the_53_is_kept_and_continues_identically() {
    let mut far = restored(looping(), &saved(looping(), 100));
    far.renumber(FAR).unwrap();
    let text = far.checkpoint().unwrap().to_json();
    assert!(text.contains("\"frame\": \"9007199254740993\""));
    let mut again = restored(looping(), &serde_json::from_str(&text).unwrap());
    let mut near = restored(looping(), &saved(looping(), 100));
    for step in 1..=90 {
        assert!(
            [&mut far, &mut again, &mut near].map(|review| review.player_mut().step()) == [true; 3]
        );
        assert_eq!(
            (again.player().frame(), again.hash().unwrap()),
            (FAR + step, far.hash().unwrap())
        );
        assert!(again.player().layers() == near.player().layers());
    }
    again.player_mut().seek(FAR + 1);
    again.player_mut().seek(FAR + 90);
    assert_eq!(again.hash().unwrap(), far.hash().unwrap());
    assert!(
        again.check_frame(FAR - 1).is_err()
            && FlagsFile::of_live_frame(&again, NewFlag::default()).is_err()
    );
    assert!(
        open("walk.bvh", &[]).renumber(FAR).is_err(),
        "a clip that ends has nothing to continue"
    );
}

#[test]
fn a_bad_one_is_refused_and_changes_nothing() {
    let (sound, mut review) = (saved(looping(), 100), looping());
    review.player_mut().seek(30);
    let before = review.hash().unwrap();
    let changed = |pointer: &str, value: Value| {
        let mut changed = sound.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed
    };
    let other_file =
        open_bytes("walk.bvh", format!("{WALK}\n").as_bytes(), &[("playback.loop", json!(true))]);
    for (bad, expected) in [
        (
            changed("/actors/0/playback/clip", json!("clip:7")),
            "actors[0].playback.clip: there is no clip:7",
        ),
        (
            changed("/actors/0/playback/time", json!(99)),
            "actors[0].playback.time: 99 s is out of range",
        ),
        (changed("/actors/0/playback/time", json!(-1)), "out of range"),
        (changed("/actors/0/state/take/run/progress/count", json!(9)), "checksum"),
        (changed("/frame", json!(101)), "not that of frame 101"),
        (changed("/frame", json!(u64::MAX.to_string())), "out of range"),
        (changed("/signature", json!("0")), "signature"),
        (saved(other_file.unwrap(), 100), "other inputs: it needs the walk.bvh"),
        (
            saved(open("walk.bvh", &[("playback.speed", json!(2))]), 9),
            "`actors[0].playback.speed` differs",
        ),
    ] {
        let message = review.restore(&read(&bad)).unwrap_err().to_string();
        assert!(message.starts_with("saved.json") && message.contains(expected), "{message}");
        assert_eq!((review.player().frame(), review.hash().unwrap()), (30, before.clone()));
    }
    let newer = changed("/version", json!(2)).to_string();
    assert!(
        Checkpoint::read("saved.json", newer.as_bytes())
            .unwrap_err()
            .to_string()
            .contains("version 2")
    );
}

#[test]
fn one_of_another_solver_version_is_reached_by_playback() {
    let mut older = saved(looping(), 100);
    older["solver_version"] = json!(0);
    let review = restored(looping(), &older);
    assert_eq!(json!(review.hash().unwrap()), older["hash"]);
    assert!(review.warnings().last().unwrap().contains("solver version 0"));
}

/// These files are never written again. Where one no longer opens, the code must change.
#[test]
fn the_stored_files_of_version_1_open_whole() {
    let text = |name: &str| {
        std::fs::read(format!(
            "{}/../../tests/stored/v1/review.{name}.json",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap()
    };
    let host: &dyn Host = &host();
    let setup = Setup::read("setup", &text("setup")).unwrap();
    assert_holds(
        &serde_json::from_str(&setup.to_json()).unwrap(),
        &serde_json::from_slice(&text("setup")).unwrap(),
    );
    assert_eq!(Review::open(&setup, host).unwrap().inspect().actors.len(), 3);

    let flags = FlagsFile::read("flags", &text("flags")).unwrap();
    assert_holds(
        &serde_json::from_str(&flags.to_json()).unwrap(),
        &serde_json::from_slice(&text("flags")).unwrap(),
    );
    let answers = flags.explain(None, host).unwrap().flags;
    assert!(answers.len() == 2 && answers.iter().all(|answer| answer.error.is_none()));
    assert!(SOLVER_VERSION > 1 || answers.iter().all(|answer| answer.reproduced));

    let checkpoint = Checkpoint::read("checkpoint", &text("checkpoint")).unwrap();
    let mut review = Review::open(&checkpoint.setup().unwrap(), host).unwrap();
    review.restore(&checkpoint).unwrap();
    assert_eq!((review.player().frame(), review.tree_status().unwrap().clips.len()), (36, 3));
    assert!(review.player_mut().step());
}

/// A later version may add to what was stored, and must keep all of it.
fn assert_holds(now: &Value, stored: &Value) {
    match stored {
        Value::Object(map) => map.iter().for_each(|(key, value)| assert_holds(&now[key], value)),
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(at, value)| assert_holds(&now[at], value))
        }
        _ => assert_eq!(now, stored),
    }
}
