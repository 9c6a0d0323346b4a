//! Hand shapes, the hand layer, and the check of the skin.

use serde_json::{Value, json};
use stillpoint_motion::{HandPose, Side, math::Angle};
use stillpoint_review::{Check, CheckStatus, File, Input, Layer, Review, SolveOptions};

use crate::{
    channel,
    explain::{explained, flag_at},
    host, open, open_bytes, playback, setup_of,
};

const BY_BONES: f64 = 1.0;
const BY_MORPH: f64 = 2.0;

fn mannequin() -> Review {
    open("walk.bvh", &[("character.input", json!("mannequin"))])
}

fn on_character(take: &str, glb: &[u8], changes: &[(&str, Value)]) -> Review {
    let mut host = host();
    host.add(File::new("body.glb", glb));
    let setup = setup_of(take, changes).with_character(Some(Input::at("body.glb")));
    Review::open(&setup, &host).unwrap()
}

/// A GLB with its JSON changed.
fn edited(glb: &[u8], change: impl Fn(&mut Value)) -> Vec<u8> {
    let end = 20 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&glb[20..end]).unwrap();
    change(&mut document);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] =
        [20 + text.len() + glb.len() - end, text.len()].map(|size| (size as u32).to_le_bytes());
    [&glb[..8], &whole, &own, b"JSON", &text, &glb[end..]].concat()
}

#[test]
fn reaching_the_iteration_cap_is_a_reported_failure() {
    let options = SolveOptions { most_iterations: 0, ..SolveOptions::default() };
    let (_, report) = mannequin().solve_hands(&options).unwrap();
    let fist = report.shapes.iter().find(|shape| shape.name == "hand_fist_l").unwrap();
    assert!(!report.passed && fist.after.all.p999 > 1.6);
    assert!(fist.failures.contains(&"smoothing reached its cap of 0 iterations".into()));
}

#[test]
fn the_self_test_writes_one_bump_of_3_cm() {
    let options = SolveOptions { is_selftest: true, ..SolveOptions::default() };
    let (glb, _) = mannequin().solve_hands(&options).unwrap();
    let report = open_bytes("bump.glb", &glb, &[]).unwrap().verify_hands().unwrap();
    let [bump] = &report.shapes[..] else { panic!("{report:?}") };
    assert!((bump.travel_m - 0.03).abs() < 1e-6 && bump.other_hand_m == 0.0 && report.passed);
}

#[test]
fn what_a_body_lacks_is_said() {
    let refusal =
        |take| open(take, &[]).solve_hands(&SolveOptions::default()).unwrap_err().to_string();
    assert!(refusal("walk.bvh").starts_with("walk.bvh: its left hand has no finger joints"));
    assert!(refusal("reed.gltf").starts_with("reed.gltf: it is no humanoid"));
    assert!(mannequin().verify_hands().unwrap_err().to_string().contains("no morph target named"));
}

#[test]
fn a_file_of_angles_changes_only_what_it_names_and_a_bad_one_is_refused_by_place() {
    let mut options = SolveOptions::default();
    options.read_shapes("own.json", br#"{"fist": {"curl_deg": [5, 5, 5]}}"#).unwrap();
    let (_, report) = mannequin().solve_hands(&options).unwrap();
    let travel_m = |shape: usize| report.shapes[shape].fingertips[2].travel_m;
    assert!(travel_m(2) < 0.03 && travel_m(3) > 0.05);
    for (text, place) in [
        (r#"{"fist": {"curl_deg": [5]}}"#, "fist.curl_deg"),
        (r#"{"grip": {"spread_deg": 1e9}}"#, "grip"),
        (r#"{"claw": {}}"#, "claw"),
    ] {
        let said = options.read_shapes("own.json", text.as_bytes()).unwrap_err().to_string();
        assert!(said.starts_with("own.json") && said.contains(place), "{said}");
    }
}

#[test]
fn verify_gives_the_same_figures_whatever_the_node_transforms() {
    let (glb, solved) = mannequin().solve_hands(&SolveOptions::default()).unwrap();
    let moved = edited(&glb, |document| {
        let nodes = document["nodes"].as_array_mut().unwrap();
        let mesh = nodes.iter_mut().find(|node| node["mesh"] == 0).unwrap();
        mesh["scale"] = json!([100, 3, 0.01]);
        mesh["translation"] = json!([5, 6, 7]);
        document["scenes"][0]["nodes"] = json!([nodes.len()]);
    });
    let moved = edited(&moved, |document| {
        let nodes = document["nodes"].as_array_mut().unwrap();
        let is_child = |at: usize| {
            nodes
                .iter()
                .flat_map(|node| node["children"].as_array())
                .flatten()
                .any(|child| *child == at)
        };
        let roots = Vec::from_iter((0..nodes.len()).filter(|&at| !is_child(at)));
        nodes.push(
            json!({ "children": roots, "scale": [0.75, 0.75, 0.75], "rotation": [0, 0.6, 0, 0.8] }),
        );
    });
    let again = open_bytes("moved.glb", &moved, &[]).unwrap().verify_hands().unwrap();
    assert!(again.passed && again.shapes.len() == 8);
    for (own, other) in solved.shapes.iter().zip(&again.shapes) {
        assert!((own.after.all.max - other.after.all.max).abs() < 1e-3, "{}", own.name);
        assert!((own.fingertips[1].travel_m - other.fingertips[1].travel_m).abs() < 1e-3);
    }
}

#[test]
fn morphs_that_a_file_has_are_kept_with_their_animation() {
    let options = SolveOptions { is_selftest: true, ..SolveOptions::default() };
    let (bumped, _) = mannequin().solve_hands(&options).unwrap();
    let animated = edited(&bumped, |document| {
        let node = document["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0);
        // Two keys at 0 s and 1 s, which serve as their own values.
        let counts = ["buffers", "bufferViews", "accessors"]
            .map(|list| document[list].as_array().unwrap().len());
        let added = [
            (
                "buffers",
                json!({ "byteLength": 8, "uri": "data:application/octet-stream;base64,AAAAAAAAgD8=" }),
            ),
            ("bufferViews", json!({ "buffer": counts[0], "byteLength": 8 })),
            (
                "accessors",
                json!({ "bufferView": counts[1], "componentType": 5126, "type": "SCALAR", "count": 2, "min": [0], "max": [1] }),
            ),
        ];
        added
            .into_iter()
            .for_each(|(list, item)| document[list].as_array_mut().unwrap().push(item));
        document["animations"] = json!([{
            "samplers": [{ "input": counts[2], "output": counts[2] }],
            "channels": [{ "sampler": 0, "target": { "node": node, "path": "weights" } }],
        }]);
    });
    let halfway = |glb: &[u8]| {
        let mut review = open_bytes("body.glb", glb, &[("fps", json!(30))]).unwrap();
        review.player_mut().seek(15);
        let (part, pose) = (&review.parts()[0], &review.player().layers().ghost);
        let vertices =
            Vec::from_iter((0..part.primitives.len()).map(|at| part.posed_vertices(at, pose)));
        (pose.morph_weights(part.node).to_vec(), vertices)
    };
    let solved = |glb: &[u8]| {
        open_bytes("body.glb", glb, &[]).unwrap().solve_hands(&SolveOptions::default()).unwrap().0
    };
    let once = solved(&animated);
    let (before, after) = (halfway(&animated), halfway(&once));
    assert_eq!((before.0, &after.0[..]), (vec![0.5], &[0.5, 0., 0., 0., 0., 0., 0., 0., 0.][..]));
    assert!(before.1 == after.1);
    assert!(halfway(&solved(&once)) == after, "a second solve replaces its own targets");
}

#[test]
fn a_grip_closes_the_hand_by_morph_or_by_bones_and_never_by_both() {
    let (glb, _) = mannequin().solve_hands(&SolveOptions::default()).unwrap();
    for (review, means) in
        [(open("demo", &[]), BY_BONES), (on_character("demo", &glb, &[]), BY_MORPH)]
    {
        let (part, finger) =
            (review.parts().remove(0), review.joint_named("leftMiddleIntermediate").unwrap());
        let target = part.morph_named(&HandPose::Grip.target_name(Side::Left));
        let frames = playback(review, |review| {
            let pose = &review.player().layers().solved;
            let rest = pose.skeleton().nodes()[finger].rest.rotation;
            let curl_deg = pose.locals()[finger].rotation.angle_from(rest).to_degrees();
            let weight = target.map_or(0.0, |target| pose.morph_weights(part.node)[target]);
            let [closure, by] =
                ["closure", "by"].map(|name| channel(review, &format!("hand.leftHand.{name}")));
            (closure, by, curl_deg, weight)
        });
        let closed = Vec::from_iter(frames.iter().filter(|frame| frame.0 == 1.0));
        assert!(closed.len() > 13 * 60 && frames[0].0 == 0.0 && frames.last().unwrap().0 == 0.0);
        for &&(_, by, curl_deg, weight) in &closed {
            let is_right = if means == BY_MORPH {
                curl_deg < 0.01 && weight == 1.0
            } else {
                curl_deg > 45.0 && weight == 0.0
            };
            assert!(by == means && is_right, "{by}: {curl_deg} degrees, weight {weight}");
        }
        assert!(frames.windows(2).all(|pair| (pair[1].0 - pair[0].0).abs() < 0.1));
    }
    assert!(on_character("demo", &glb, &[]).into_player().audit().unwrap().passed());
}

#[test]
fn each_hand_blends_on_its_own() {
    let (glb, _) = mannequin().solve_hands(&SolveOptions::default()).unwrap();
    let held = [("correctors.hand.right", json!({ "pose": "fist", "blend": 0.25 }))];
    let review = on_character("walk.bvh", &glb, &held);
    let (node, layers) = (review.parts()[0].node, review.player().layers());
    assert_eq!(layers.solved.morph_weights(node), [0., 0., 0., 0., 0., 0., 0.25, 0.]);
    assert_eq!(layers.ghost.morph_weights(node), [0.0; 8]);
}

#[test]
fn a_hand_with_neither_morphs_nor_fingers_says_so_once_and_does_nothing() {
    let asked = open("walk.bvh", &[("correctors.hand.left.blend", json!(1))]);
    let said = |review: &Review| {
        review.warnings().iter().filter(|words| words.contains("nor finger joints")).count()
    };
    let plain = open("walk.bvh", &[]);
    assert_eq!((said(&asked), said(&plain)), (1, 0));
    let solved = |review: &Review| review.player().layers().solved.clone();
    assert!(playback(asked, solved) == playback(plain, solved));
}

#[test]
fn the_skin_is_measured_on_request_and_for_a_flag_that_speaks_of_it() {
    // A shape that tears: the fingers are spread far apart, and nothing is smoothed.
    let mut options = SolveOptions { most_iterations: 0, ..SolveOptions::default() };
    options.read_shapes("own.json", br#"{"fist": {"spread_deg": 70}}"#).unwrap();
    let (glb, _) = mannequin().solve_hands(&options).unwrap();
    let fist = ("correctors.hand.left", json!({ "pose": "fist", "blend": 1 }));
    let status = |review: &Review| {
        let scan = review.scan(Layer::Solved);
        (
            scan.checks.iter().find(|check| check.id == Check::MeshStretch).unwrap().status,
            scan.mesh_stretch,
        )
    };
    let torn = on_character("walk.bvh", &glb, std::slice::from_ref(&fist));
    assert_eq!(status(&torn), (CheckStatus::NotApplicable, None));
    let asked = ("checks.mesh-stretch.enabled", json!(true));
    assert_eq!(
        status(&on_character("walk.bvh", &glb, std::slice::from_ref(&asked))).0,
        CheckStatus::Pass
    );
    let (verdict, figures) = status(&on_character("walk.bvh", &glb, &[fist, asked]));
    assert!(verdict == CheckStatus::Fail && figures.unwrap().all.over_5x > 0);

    let mut host = host();
    host.add(File::new("body.glb", &glb[..]));
    let answer = explained(&flag_at(torn, 40, None, "the skin tears here"), &host);
    let words = serde_json::to_value(&answer).unwrap();
    assert_eq!(
        (&words["finding"]["check"], &words["origin"]),
        (&json!("mesh-stretch"), &json!("solver:hand")),
        "{words}"
    );
}
