//! Edits to keys, as the page makes them.

use serde_json::{Value, json};
use stillpoint_motion::math::Angle;
use stillpoint_review::{BakeFormat, CurveEditor, Review, Setup};

use crate::{channel, host, open, open_bytes, playback, rigid, setup_of};

fn editor(review: &Review, target: &Value) -> CurveEditor {
    CurveEditor::open(review, &serde_json::from_value(target.clone()).unwrap()).unwrap()
}

fn edited(review: &Review, target: &Value, edit: Value) -> Review {
    let mut editor = editor(review, target);
    editor.try_edit(serde_json::from_value(edit).unwrap()).unwrap();
    let stored = editor.stored_in(review.setup().clone()).to_json();
    Review::open(&Setup::read("edited", stored.as_bytes()).unwrap(), &host()).unwrap()
}

fn knee() -> Value {
    json!({ "clip": "clip:0", "joint": "leftLowerLeg", "property": "rotation" })
}

fn bent_knee() -> Review {
    let review = open("walk.bvh", &[]);
    let time = editor(&review, &knee()).key(40).unwrap().time;
    edited(
        &review,
        &knee(),
        json!({ "kind": "move", "key": 40, "time": time, "lane": 0, "value": 0.9 }),
    )
}

#[test]
fn a_setup_holds_only_the_keys_that_differ_and_they_reach_bake() {
    let review = edited(&bent_knee(), &knee(), json!({ "kind": "remove", "key": 90 }));
    let setup: Value = serde_json::from_str(&review.setup().to_json()).unwrap();
    let edit = &setup["actors"][0]["take"]["curves"][0];
    assert_eq!(["keys", "removed"].map(|list| edit[list].as_array().unwrap().len()), [1, 1]);

    let ankle = |review: &Review| {
        review.player().layers().ghost.position(review.joint_named("leftFoot").unwrap())
    };
    let mut plain = review.setup().clone();
    plain.switch_off("all").unwrap();
    let baked = Review::open(&plain, &host()).unwrap().bake(BakeFormat::Bvh).unwrap();
    let [own, file, baked] =
        [review, open("walk.bvh", &[]), open_bytes("baked.bvh", &baked, &[]).unwrap()]
            .map(|review| playback(review, ankle));
    assert!(own[40].distance(file[40]) > 0.2 && own[40].distance(baked[40]) < 1e-3);
    assert!(own[..40] == file[..40] && own[41..90] == file[41..90]);
}

#[test]
fn an_easing_is_still_there_when_the_setup_is_opened_again() {
    let eased =
        edited(&bent_knee(), &knee(), json!({ "kind": "ease", "key": 39, "easing": "ease-in" }));
    assert_eq!(json!(editor(&eased, &knee()).key(39).unwrap().easing), "ease-in");
}

#[test]
fn reverting_gives_back_the_exact_bits_and_aligning_twice_changes_nothing() {
    let aligned = edited(&bent_knee(), &knee(), json!({ "kind": "align", "key": 40 }));
    assert_ne!(aligned.setup_id(), bent_knee().setup_id());
    assert_eq!(
        edited(&aligned, &knee(), json!({ "kind": "align", "key": 40 })).setup_id(),
        aligned.setup_id()
    );

    let mut reverted = editor(&aligned, &knee());
    reverted.revert();
    let [back, plain] = [reverted.stored_in(aligned.setup().clone()), setup_of("walk.bvh", &[])]
        .map(|setup| playback(Review::open(&setup, &host()).unwrap(), |r| r.hash().unwrap()));
    assert!(back == plain);
}

#[test]
fn a_keyed_weight_fades_its_corrector() {
    let (mut review, plant) = (
        open("walk.bvh", &[("correctors.swivel.enabled", json!(false))]),
        json!({ "corrector": "plant" }),
    );
    for edit in [
        json!({ "kind": "insert", "time": 2 }),
        json!({ "kind": "insert", "time": 3 }),
        json!({ "kind": "move", "key": 2, "time": 3, "lane": 0, "value": -5 }),
    ] {
        review = edited(&review, &plant, edit);
    }
    assert!(review.player_mut().audit().unwrap().passed());
    review.player_mut().seek(0);
    let frames = playback(review, |review| {
        let layers = review.player().layers();
        let moves =
            layers.ghost.positions().zip(layers.solved.positions()).map(|(a, b)| a.distance(b));
        (channel(review, "plant.weight"), moves.fold(0.0, f64::max))
    });
    assert_eq!([30, 75, 110].map(|frame| frames[frame].0), [1.0, 0.5, 0.0]);
    assert!(
        frames[..60].iter().any(|frame| frame.1 > 0.02)
            && frames[110..].iter().all(|frame| frame.1 < 1e-6)
    );
}

#[test]
fn opposite_cubic_keys_warn_and_one_switch_takes_the_short_way() {
    let keys = [
        [0.0; 4],
        [0.0, 0.0, 0.0, 1.0],
        [0.0; 4],
        [0.0; 4],
        [0.0, 0.0, -0.0872, -0.9962],
        [0.0; 4],
    ];
    let travel_deg = |changes: &[(&str, Value)]| {
        let review =
            rigid::open(&[("rotation", "CUBICSPLINE", &[0.0, 1.0], keys.as_flattened())], changes);
        assert!(review.warnings().iter().any(|warning| warning.contains("opposite hemispheres")));
        let turns = playback(review, |review| review.player().layers().solved.rotation(0));
        turns.windows(2).map(|pair| pair[0].angle_from(pair[1]).to_degrees()).sum::<f64>()
    };
    assert!((travel_deg(&[]) - 350.0).abs() < 0.5);
    assert!((travel_deg(&[("take.align_rotations", json!(true))]) - 10.0).abs() < 0.1);
}

#[test]
fn a_pose_that_cannot_be_evaluated_says_why_and_later_frames_recover() {
    let plain = open("walk.bvh", &[]);
    let hips = json!({ "clip": "clip:0", "joint": "hips", "property": "translation" });
    let time = editor(&plain, &hips).key(50).unwrap().time;
    let broken = edited(
        &plain,
        &hips,
        json!({ "kind": "move", "key": 50, "time": time, "lane": 1, "value": 1e300 }),
    );
    assert!(broken.bake(BakeFormat::Glb).unwrap_err().to_string().contains("frame 50"));
    let hashes = playback(broken, Review::hash);
    assert_eq!(Vec::from_iter((0..hashes.len()).filter(|&frame| hashes[frame].is_err())), [50]);
    let message = hashes[50].as_ref().unwrap_err().to_string();
    assert!(
        message.starts_with("walk.bvh: frame 50: the pose cannot be evaluated")
            && message.contains("Hips"),
        "{message}"
    );
}

#[test]
fn an_edit_that_does_not_fit_the_file_is_named() {
    for (edit, expected) in [
        (json!({ "clip": "clip:4", "node": 0, "property": "scale" }), "there is no clip:4"),
        (json!({ "clip": "clip:0", "node": 9, "property": "scale" }), "there is no node 9"),
        (json!({ "clip": "clip:0", "node": 0, "property": "weights" }), "has no morphs"),
        (
            json!({ "clip": "clip:0", "node": 0, "property": "translation", "removed": [0, 1] }),
            "no key is left",
        ),
        (
            json!({ "clip": "clip:0", "node": 0, "property": "rotation", "keys": [{ "time": 0, "value": [1] }] }),
            "needs 4",
        ),
    ] {
        let message = rigid::try_open(&[rigid::SLIDE], &[("take.curves", json!([edit]))])
            .err()
            .unwrap()
            .to_string();
        assert!(message.contains("take.curves[0]") && message.contains(expected), "{message}");
    }
}
