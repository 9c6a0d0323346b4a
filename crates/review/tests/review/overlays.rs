//! What the page draws and edits beside the pose.

use glam::DVec3;
use serde_json::json;
use stillpoint_review::{
    Edit, FlagsFile, Framing, Input, Overlays, Review, Scenery, Setup, SlideCache,
};

use crate::{explain::flag_at, host, open, playback, setup_of};

fn scenery(review: &Review, overlays: Overlays) -> Scenery {
    let framing = Framing::new(review, &[]);
    Scenery::new(
        review,
        &framing,
        &overlays,
        review.player().frame(),
        5.0,
        &mut SlideCache::default(),
    )
}

#[test]
fn a_pass_is_the_pose_after_that_corrector_and_no_overlay_changes_the_hash() {
    let mut review = open("walk.bvh", &[("correctors.root.enabled", json!(false))]);
    review.player_mut().seek(50);
    let hash = review.hash().unwrap();
    let after = |pass: &str| {
        let all = Overlays {
            trails: true,
            onion: true,
            markers: true,
            capsules: true,
            axes: true,
            ..Overlays::default()
        };
        scenery(&review, Overlays { pass: Some(pass.into()), ..all }).layers.solved
    };
    let layers = review.player().layers();
    assert!(after("avoid").positions().eq(layers.ghost.positions()));
    assert!(
        after("swivel") == layers.solved
            && !after("plant").positions().eq(layers.ghost.positions())
    );
    assert_eq!(review.hash().unwrap(), hash);
}

#[test]
fn trails_skins_and_slides_are_of_the_chosen_pass_on_any_frame() {
    // `root` heeds the goals of later passes, so it would act differently without them.
    let no_root = ("correctors.root.enabled", json!(false));
    let usual = open("walk.bvh", std::slice::from_ref(&no_root));
    let [first, rest @ ..] = &Vec::from_iter(usual.player().correctors())[..] else { panic!() };
    let keys = Vec::from_iter(rest.iter().map(|name| format!("correctors.{name}.enabled")));
    let off = keys.iter().map(|key| (key.as_str(), json!(false)));
    let mut only_first = open("walk.bvh", &Vec::from_iter(off.chain([no_root])));
    let frame = usual.inspect().contacts.values().next().unwrap()[1][1].0;
    only_first.player_mut().seek(frame);
    // One cache serves them all, as it does in the page when the pass is changed.
    let mut slides = SlideCache::default();
    let mut seen = |review: &Review, pass: Option<&str>| {
        let overlays = Overlays {
            pass: pass.map(Into::into),
            trails: true,
            onion: true,
            markers: true,
            ..Overlays::default()
        };
        let framing = Framing::new(review, &[]);
        let scenery = Scenery::new(review, &framing, &overlays, frame, 5.0, &mut slides);
        let lineup = scenery.lineup(review, &framing, DVec3::X);
        let skins = lineup.veils.iter().flat_map(|(skin, _)| skin.pose.positions());
        let marks = lineup.marks.iter().flat_map(|mark| mark.shape.ends);
        let slid = scenery
            .labels
            .iter()
            .map(|(_, words)| DVec3::splat(words.split(' ').nth(1).unwrap().parse().unwrap()));
        [
            Vec::from_iter(scenery.layers.solved.positions()),
            skins.collect(),
            marks.collect(),
            slid.collect(),
        ]
    };
    let (expected, after_first) = (seen(&only_first, None), seen(&usual, Some(first)));
    let after_last = seen(&usual, rest.last().copied());
    for part in 0..4 {
        let is_expected = |found: &[Vec<DVec3>; 4]| {
            let mut pairs = found[part].iter().zip(&expected[part]);
            found[part].len() == expected[part].len() && pairs.all(|(a, b)| a.distance(*b) < 1e-9)
        };
        assert!(is_expected(&after_first) && !is_expected(&after_last), "{part}");
    }
}

#[test]
fn a_marker_tells_the_slide_that_the_solver_left_from_the_takes_own() {
    let slides = |weight: f64| {
        let mut review = open("walk.bvh", &[("correctors.plant.weight", json!(weight))]);
        let end = review.inspect().contacts.values().next().unwrap()[1][1];
        review.player_mut().seek(end.0);
        let labels = scenery(&review, Overlays { markers: true, ..Overlays::default() }).labels;
        labels[0].1.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<f64>>()
    };
    let (on, off) = (slides(1.0), slides(0.0));
    assert!(on[0] < 10.0 && on[1] > 30.0 && off[0] > 30.0, "{on:?} {off:?}");
}

#[test]
fn a_trace_has_playbacks_values_however_it_is_cut() {
    let review = open("walk.bvh", &[]);
    let (node, width) =
        (review.joint_named("leftFoot").unwrap(), review.player().telemetry().count() + 9);
    let (fine, coarse) =
        (review.trace(40..=49, 1, Some("leftFoot")), review.trace(40..=49, 10, Some("leftFoot")));
    let places = playback(review, |review| 100.0 * review.player().layers().solved.position(node));
    for (frame, values) in (40..).zip(fine.chunks(width)) {
        assert_eq!(values[width - 7][0], places[frame].y as f32);
        assert_eq!(values[width - 4][0], (30.0 * places[frame].distance(places[frame - 1])) as f32);
    }
    let highest = places[40..50].iter().map(|at| at.y as f32).fold(0.0, f32::max);
    assert_eq!((coarse.len(), coarse[width - 7][1]), (width, highest));
}

#[test]
fn contacts_that_were_labelled_elsewhere_give_the_same_bits() {
    let first = open("demo", &[]);
    let sent = serde_json::to_string(&first.labels()).unwrap();
    let second =
        Review::open_labelled(&Setup::demo(), &host(), &serde_json::from_str(&sent).unwrap())
            .unwrap();
    assert!(
        playback(first, |review| review.hash().unwrap())
            == playback(second, |review| review.hash().unwrap())
    );
}

#[test]
fn a_prop_that_is_placed_in_the_world_stays_there_in_the_takes_space() {
    let mut changes = vec![
        ("character.input", json!("mannequin")),
        ("placement.yaw_deg", json!(70)),
        ("placement.x_m", json!(3)),
    ];
    let (place, review) = (DVec3::new(1.0, 2.0, 3.0), open("walk.bvh", &changes));
    changes.push((
        "props",
        json!([{ "from": review.in_take_space(place), "to": [0, 0, 0], "space": "take" }]),
    ));
    assert!(open("walk.bvh", &changes).props()[0].ends[0].abs_diff_eq(place, 1e-9));
}

#[test]
fn inputs_that_are_left_behind_are_dropped() {
    let setup = open("reed.gltf", &[]).setup().clone();
    assert_eq!(setup.clone().without_unused_inputs(), setup);
    let tidied = setup.with_take(Input::at("walk.bvh")).without_unused_inputs();
    assert_eq!(tidied.inputs(), setup_of("walk.bvh", &[]).inputs());
    assert!(Review::open(&tidied, &host()).is_ok());
}

#[test]
fn drawings_ranges_and_verdicts_are_kept_and_reach_the_report() {
    let mut flags = flag_at(open("walk.bvh", &[]), 10, None, "look");
    let verdict = |decision| json!({ "kind": "verdict", "verdict": { "take": "a.bvh", "sha256": "1", "decision": decision } });
    let edits = json!([
        { "kind": "draw", "id": "f", "drawing": [[[0, 0.5], [1, -1]]] },
        { "kind": "extend", "id": "f", "end": 20 },
        verdict("approved"),
        verdict("retake"),
    ]);
    serde_json::from_value::<Vec<Edit>>(edits)
        .unwrap()
        .into_iter()
        .for_each(|edit| flags.apply(edit).unwrap());
    let flags = FlagsFile::read("flags", flags.to_json().as_bytes()).unwrap();
    let page = flags.to_html(|_| Some(Vec::new()));
    assert!(page.contains("points=\"0,0.5 1,-1 \"") && page.contains("10..20"), "{page}");
    assert!(page.contains("retake") && flags.verdicts().len() == 1);
}
