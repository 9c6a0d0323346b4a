//! Animation trees.

use glam::DVec3;
use serde_json::{Value, json};
use stillpoint_review::{FlagsFile, NewFlag, Review};

use crate::{
    channel, host, playback,
    rigid::{SLIDE, Track, base, open, try_open},
};

/// Each bobs once between two heights, so that its phase shows.
const BOBS: [Track; 3] = [
    ("translation", "LINEAR", &[0.0, 0.5, 1.0], &[0., 0., 0., 0., 1., 0., 0., 0., 0.]),
    ("translation", "LINEAR", &[0.0, 1.0, 2.0], &[0., 10., 0., 0., 11., 0., 0., 10., 0.]),
    ("translation", "LINEAR", &[0.0, 1.0, 2.0], &[0., 50., 0., 0., 51., 0., 0., 50., 0.]),
];

fn when(from: &str, to: &str, op: &str, value: f64, crossfade_s: f64) -> Value {
    let conditions = [json!({ "parameter": "p", "op": op, "value": value })];
    json!({ "from": from, "to": to, "conditions": conditions, "crossfade_s": crossfade_s })
}

fn state(name: &str, clip: usize) -> Value {
    json!({ "name": name, "clip": format!("clip:{clip}") })
}

fn blend(name: &str, clips: &[usize]) -> Value {
    let clip =
        |(at, clip): (usize, &usize)| json!({ "clip": format!("clip:{clip}"), "threshold": at });
    json!({ "name": name, "blend": { "parameter": "p", "clips": Vec::from_iter(clips.iter().enumerate().map(clip)) } })
}

fn tree(keys: Value, states: &[Value], transitions: &[Value]) -> [(&'static str, Value); 2] {
    let parameters = [json!({ "name": "p", "keys": keys })];
    let tree = json!({ "parameters": parameters, "states": states, "transitions": transitions });
    [("take.tree", tree), ("take.duration_s", json!(6))]
}

fn state_of(review: &Review) -> String {
    review.tree_status().unwrap().state
}

#[test]
fn only_the_two_neighbours_of_a_blend_count_and_they_keep_in_step() {
    // Half way between laps of 1 and 2 s, a lap takes 1.5 s.
    let heights =
        playback(open(&BOBS, &tree(json!([[0, 0.5]]), &[blend("b", &[0, 1, 2])], &[])), |r| {
            base(r).y
        });
    for (frame, height) in heights.into_iter().enumerate() {
        let bob = 1.0 - ((frame % 90) as f64 / 45.0 - 1.0).abs();
        assert!((height - 5.0 - bob).abs() < 1e-6, "{frame}: {height}");
    }
    for (value, height) in [(-4.0, 0.0), (1.0, 10.0), (1.25, 20.0), (9.0, 50.0)] {
        let review = open(&BOBS, &tree(json!([[0, value]]), &[blend("b", &[0, 1, 2])], &[]));
        assert_eq!(base(&review).y, height);
    }
}

#[test]
fn each_comparison_decides_as_its_name_says() {
    let cases = [
        ("gt", [0, 0, 1]),
        ("gte", [0, 1, 1]),
        ("lt", [1, 0, 0]),
        ("lte", [1, 1, 0]),
        ("eq", [0, 1, 0]),
        ("neq", [1, 0, 1]),
    ];
    for (op, expected) in cases {
        let is_taken = |value: i32| {
            let states = [state("a", 0), state("b", 1)];
            let mut review =
                open(&BOBS, &tree(json!([[0, value]]), &states, &[when("a", "b", op, 2.0, 0.0)]));
            review.player_mut().step();
            i32::from(state_of(&review) == "b")
        };
        assert_eq!([1, 2, 3].map(is_taken), expected, "{op}");
    }
}

#[test]
fn the_first_transition_that_is_due_is_taken_and_fades_evenly() {
    let mut late = when("a", "c", "gt", 0.0, 1.0);
    late["min_time_s"] = json!(2);
    let transitions = [late, when("*", "b", "gt", 1.0, 0.5), when("a", "c", "gt", 1.0, 0.0)];
    let states = [state("a", 0), state("b", 1), state("c", 2)];
    let run = |keys| {
        playback(open(&BOBS, &tree(keys, &states, &transitions)), |r| {
            (state_of(r), channel(r, "tree.weight.a"))
        })
    };

    let waited = run(json!([[1, 1]]));
    assert_eq!((&*waited[119].0, &*waited[120].0), ("a", "c"));
    assert_eq!([120, 135, 180].map(|frame| waited[frame].1), [1.0, 0.75, 0.0]);
    let hurried = run(json!([[1, 5]]));
    assert_eq!([59, 60, 360].map(|frame| &*hurried[frame].0), ["a", "b", "b"]);
}

/// Blends that interrupt each other every tenth of a second, in fades of a second.
fn restless() -> [(&'static str, Value); 2] {
    let states = [blend("a", &[0, 1, 0]), blend("b", &[2, 1, 2]), state("c", 2), state("d", 0)];
    let hasty = |(from, to)| json!({ "from": from, "to": to, "min_time_s": 0.1, "crossfade_s": 1 });
    tree(json!([[0, 0.5]]), &states, &[("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")].map(hasty))
}

#[test]
fn at_most_four_poses_count_and_an_interrupted_fade_does_not_pop() {
    let frames = playback(open(&BOBS, &restless()), |review| {
        (base(review).y, review.tree_status().unwrap())
    });
    for (_, status) in &frames {
        assert!(status.clips.len() + usize::from(status.held_weight > 0.0) <= 4);
        let total = status.held_weight + status.clips.iter().map(|clip| clip.weight).sum::<f64>();
        assert!((total - 1.0).abs() < 1e-12);
    }
    assert!(frames.iter().any(|(_, status)| status.held_weight > 0.5));
    // One fade covers up to 51 m in 60 frames. A pop would be tens of metres in one.
    for run in frames.windows(3) {
        let [a, b, c] = [0, 1, 2].map(|at| run[at].0);
        assert!((c - b).abs() < 2.0 && (a - 2.0 * b + c).abs() < 0.9, "{a} {b} {c}");
    }
}

#[test]
fn root_motion_carries_across_laps_and_transitions() {
    let north: Track = ("translation", "LINEAR", &[0.0, 0.5], &[0., 0., 0., 0., 0., 1.]);
    let states = [state("east", 0), state("north", 1)];
    let mut settings = tree(json!([[2.5, 1]]), &states, &[when("east", "north", "gt", 0.5, 1.0)]);
    let path = playback(open(&[SLIDE, north], &settings), base);
    assert!(path[150].distance(DVec3::X * 2.5) < 1e-9);
    assert!((path[360] - path[240]).distance(DVec3::Z * 4.0) < 1e-9);
    assert!(path.windows(2).all(|step| step[0].distance(step[1]) < 2.001 / 60.0));

    settings[0].1["root_motion"] = json!(false);
    assert_eq!(playback(open(&[SLIDE, north], &settings), base)[150], DVec3::X * 0.5);
}

#[test]
fn a_turn_carries_too() {
    let half = 0.5f32.sqrt();
    let quarter: Track = ("rotation", "LINEAR", &[0.0, 1.0], &[0., 0., 0., 1., 0., half, 0., half]);
    let tips = playback(open(&[quarter], &tree(json!([]), &[state("turn", 0)], &[])), |review| {
        review.player().layers().solved.position(1)
    });
    for (frame, tip) in [(60, DVec3::NEG_Z), (120, DVec3::NEG_X), (240, DVec3::X)] {
        assert!(tips[frame].distance(tip) < 1e-6, "{frame}: {}", tips[frame]);
    }
}

fn walking() -> [(&'static str, Value); 2] {
    let mut fast = state("fast", 0);
    fast["speed"] = json!(1.5);
    let transitions = [when("slow", "fast", "gt", 0.5, 0.4), when("fast", "slow", "lt", 0.5, 0.4)];
    tree(json!([[1, 1], [1.2, 0], [3, 1]]), &[state("slow", 0), fast], &transitions)
}

#[test]
fn the_audit_passes_and_no_step_allocates() {
    for mut review in [open(&BOBS, &restless()), crate::open("walk.bvh", &walking())] {
        let player = review.player_mut();
        let counted = allocation_counter::measure(|| {
            while player.step() {}
            player.seek(50);
        });
        assert_eq!(counted.count_total, 0);
        let audit = player.audit().unwrap();
        assert!(audit.passed() && audit.frozen[0].corrector == "tree");
    }
}

#[test]
fn feet_are_planted_under_a_tree() {
    let review = crate::open("walk.bvh", &walking());
    let ankle = review.joint_named("leftFoot").unwrap();
    let frames = playback(review, |review| {
        let layers = review.player().layers();
        (
            channel(review, "plant.leftFoot.phase") == 2.0,
            [&layers.ghost, &layers.solved].map(|pose| pose.position(ankle)),
        )
    });
    let planted = Vec::from_iter(frames.windows(2).filter(|step| step[0].0 && step[1].0));
    let slide_m = |layer: usize| {
        planted
            .iter()
            .map(|step| (step[1].1[layer] - step[0].1[layer]).with_y(0.0).length())
            .sum::<f64>()
    };
    assert!(planted.len() > 50 && slide_m(1) < 0.6 * slide_m(0), "{} {}", slide_m(1), slide_m(0));
}

#[test]
fn a_foot_that_a_fade_to_an_idle_leaves_behind_steps_back() {
    let mut idle = state("idle", 0);
    idle["speed"] = json!(0);
    let fade = when("walk", "idle", "gt", 0.5, 0.4);
    let mut changes = tree(json!([[0, 0], [1.3, 1]]), &[state("walk", 0), idle], &[fade]);
    changes[0].1["root_motion"] = json!(true);
    let offsets = playback(crate::open("walk.bvh", &changes), |review| {
        let (layers, toes) = (review.player().layers(), review.joint_named("leftToes").unwrap());
        layers.solved.position(toes) - layers.ghost.position(toes)
    });
    let most = |of: fn(&DVec3) -> f64| offsets[50..].iter().map(of).fold(0.0, f64::max);
    let (left_m, stepped_m) = (most(|offset| offset.with_y(0.0).length()), most(|offset| offset.y));
    assert!(left_m > 0.1 && stepped_m > 0.03, "{left_m} {stepped_m}");
    assert!(offsets[120].length() < 0.01, "{}", offsets[120]);
}

#[test]
fn what_is_recorded_live_replays_from_the_setup() {
    let (mut review, mut seen) = (crate::open("walk.bvh", &walking()), Vec::new());
    review.player_mut().build_checkpoints(1000);
    loop {
        seen.push(review.hash().unwrap());
        if let frame @ (20 | 21 | 70) = review.player().frame() {
            review.record("p", (frame % 2) as f64).unwrap();
        }
        if !review.player_mut().step() {
            break;
        }
    }
    review.player_mut().seek(150);
    assert_eq!(review.hash().unwrap(), seen[150]);
    assert!(
        playback(Review::open(review.setup(), &host()).unwrap(), |r| r.hash().unwrap()) == seen
    );
    assert!(playback(crate::open("walk.bvh", &walking()), |r| r.hash().unwrap()) != seen);
    assert!(review.record("q", 1.0).is_err());
}

#[test]
fn an_explanation_tells_of_the_crossfade() {
    let mut review = crate::open("walk.bvh", &walking());
    review.player_mut().seek(96);
    let flags = FlagsFile::of_live_frame(&review, NewFlag::default()).unwrap();
    let answer = flags.explain(None, &host()).unwrap().flags.remove(0);
    assert!(
        answer.reproduced && answer.summary.contains("crossfade from `slow` to `fast`"),
        "{}",
        answer.summary
    );
    assert_eq!(answer.evidence.unwrap().tree.unwrap().clips[1].weight, 0.5);
}

#[test]
fn a_bad_tree_is_refused_with_its_place() {
    let error = |states: &[Value], transitions: &[Value]| {
        try_open(&BOBS, &tree(json!([]), states, transitions)).err().unwrap().to_string()
    };
    let mut falling = blend("b", &[0, 1]);
    falling["blend"]["clips"][1]["threshold"] = json!(0);
    for (message, expected) in [
        (error(&[state("a", 3)], &[]), "states[0].clip of its setup: there is no clip:3"),
        (error(&[state("a", 0), state("a", 1)], &[]), "states[1].name"),
        (error(&[state("a,b", 0)], &[]), "no comma"),
        (error(&[falling], &[]), "states[0].blend.clips[1].threshold"),
        (error(&[json!({ "name": "a" })], &[]), "either a `clip`"),
        (error(&[], &[]), "1 to 16 states"),
        (
            error(&[state("a", 0)], &[when("a", "z", "gt", 0.0, 0.0)]),
            "transitions[0].to of its setup: there is no state `z`",
        ),
    ] {
        assert!(message.starts_with("rigid.gltf") && message.contains(expected), "{message}");
    }
    let edge = when("a", "a", "gt", 0.0, 0.0);
    for over in [
        json!({ "states": vec![state("a", 0); 17] }),
        json!({ "parameters": vec![json!({ "name": "p" }); 17] }),
        json!({ "transitions": vec![edge; 65] }),
        json!({ "states": [blend("b", &[0; 9])] }),
        json!({ "transitions": [when("a", "a", "gt", 0.0, 5.1)] }),
    ] {
        assert!(crate::setup_of("demo", &[]).set("take.tree", over).is_err());
    }
}
