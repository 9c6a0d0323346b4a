use serde_json::{Value, json};
use stillpoint_review::{BakeFormat, BakeOptions, Baked, Review};

use crate::{host, open, open_bytes, playback};

/// In the format that `name` ends in.
pub(crate) fn baked(review: &Review, name: &str, options: Value) -> Baked {
    let options: BakeOptions = serde_json::from_value(options).unwrap();
    review.bake_with(options.writer_for(name, false).unwrap(), &options, &[], &host()).unwrap()
}

#[test]
fn a_baked_file_plays_as_the_solved_layer_did() {
    for (take, format, name) in [
        ("demo", BakeFormat::Glb, "baked.glb"),
        ("demo", BakeFormat::Bvh, "baked.bvh"),
        ("walk.bvh", BakeFormat::Glb, "baked.glb"),
        ("walk.bvh", BakeFormat::Bvh, "baked.bvh"),
        ("reed.gltf", BakeFormat::Glb, "baked.glb"),
    ] {
        let review = open(take, &[("fps", json!(30)), ("placement.yaw_deg", json!(70))]);
        let baked = open_bytes(name, &review.bake(format).unwrap(), &[]).unwrap();
        let nodes = review.player().layers().solved.locals().len();
        let solved = playback(review, |review| review.player().layers().solved.clone());
        let names = |pose: &stillpoint_motion::Pose| {
            pose.skeleton().nodes().iter().map(|node| node.name.clone()).collect::<Vec<_>>()
        };
        let played = playback(baked, |baked: &Review| baked.player().layers().source.clone());
        assert_eq!(played.len(), solved.len());
        // A GLB keeps the order of its nodes, and a BVH their names.
        let twin = |node: usize| match format {
            BakeFormat::Glb => Some(node),
            BakeFormat::Bvh => names(&solved[0])[node].as_ref().map(|name| {
                names(&played[0]).iter().position(|other| other.as_ref() == Some(name)).unwrap()
            }),
        };
        for (node, twin) in (0..nodes).filter_map(|node| Some((node, twin(node)?))) {
            let gap_m = solved
                .iter()
                .zip(&played)
                .map(|(a, b)| a.position(node).distance(b.position(twin)))
                .fold(0.0, f64::max);
            assert!(gap_m < 1e-4, "{take} as {name}, node {node}: {gap_m}");
        }
    }
}

#[test]
fn a_baked_file_reopens_with_its_size_floor_axis_and_rate() {
    let dog = include_bytes!("../../../../tests/cases/dog.gltf");
    let [unit, up, floor] =
        ["metres_per_unit", "up", "floor_m"].map(|key| format!("take.space.{key}"));
    let (unit, up, floor) = (unit.as_str(), up.as_str(), floor.as_str());
    // Each is one that guessing would change.
    for (case, review) in [
        ("short legs", open("walk.bvh", &[(unit, json!(0.0023))])),
        ("a giant", open("walk.bvh", &[(unit, json!(0.09)), ("fps", json!("30000/1001"))])),
        ("in the air", open("walk.bvh", &[(floor, json!(-0.6)), ("fps", json!(22.5))])),
        ("on its side", open("walk.bvh", &[(up, json!("-x")), ("fps", json!(7))])),
        (
            "an animal",
            open_bytes("dog.gltf", dog, &[(up, json!("y")), (floor, json!(0.1))]).unwrap(),
        ),
        ("a small rig", open("reed.gltf", &[(unit, json!(0.02)), ("fps", json!(24))])),
    ] {
        let thinned = review.bake_reduced(1e-5).unwrap().0;
        let [glb, bvh] = [BakeFormat::Glb, BakeFormat::Bvh].map(|to| review.bake(to).unwrap());
        let fbx = baked(&review, ".fbx", json!({})).bytes;
        for (name, bytes) in
            [("baked.glb", glb), ("thinned.glb", thinned), ("baked.bvh", bvh), ("baked.fbx", fbx)]
        {
            let baked = open_bytes(name, &bytes, &[]).unwrap();
            let clock = |review: &Review| (review.inspect().fps, review.last_frame());
            assert_eq!(clock(&baked), clock(&review), "{case} as {name}");
            let (solved, played) =
                (&review.player().layers().solved, &baked.player().layers().source);
            let is_played = |node: usize| {
                played.positions().any(|at| at.distance(solved.position(node)) < 1e-4)
            };
            assert!((0..solved.locals().len()).all(is_played), "{case} as {name}");
            let is_doubt =
                |warning: &String| warning.contains("unit") || warning.contains("guessed");
            assert!(!baked.warnings().iter().any(is_doubt), "{case}: {:?}", baked.warnings());
        }
    }
}

#[test]
fn a_setup_overrides_what_a_baked_file_states() {
    let bvh =
        open("walk.bvh", &[("take.space.floor_m", json!(-0.5))]).bake(BakeFormat::Bvh).unwrap();
    let space = |key, value| {
        let take = open_bytes("baked.bvh", &bvh, &[(key, value)]).unwrap().inspect().take;
        (take.metres_per_unit, take.floor_m)
    };
    assert_eq!(space("take.space.metres_per_unit", json!(0.02)), (0.02, -1.0));
    assert_eq!(space("take.space.floor_m", json!(0.1)), (0.01, 0.1));
    assert_ne!(space("take.space.up", json!("z")).1, -0.5);
}

#[test]
fn fewer_keys_keep_every_joint_and_vertex_within_the_error() {
    for (take, tolerance_m) in [("walk.bvh", 0.002), ("walk.bvh", 0.02), ("reed.gltf", 0.002)] {
        let review = open(take, &[]);
        let (bytes, saved) = review.bake_reduced(tolerance_m).unwrap();
        assert!(
            saved.keys_after * 10 < saved.keys_before * 9 && saved.bytes_after < saved.bytes_before,
            "{saved:?}"
        );
        assert!(saved.worst_error_mm <= 1000.0 * tolerance_m);

        let read = |bytes: &[u8]| {
            stillpoint_formats::read("baked.glb", bytes, &mut |_| Err(String::new())).unwrap().model
        };
        let models = [read(&review.bake(BakeFormat::Glb).unwrap()), read(&bytes)];
        assert_eq!(models[0].clips[0].duration_s(), models[1].clips[0].duration_s());
        let gap_m = |frame: u64| {
            let [full, thin] = models.each_ref().map(|model| {
                let mut pose = stillpoint_motion::Pose::rest(
                    &model.skeleton,
                    stillpoint_motion::Transform::IDENTITY,
                );
                model.clips[0].sample(frame as f64 / review.inspect().fps, &mut pose);
                Vec::from_iter(pose.positions().chain(model.parts[0].posed_vertices(0, &pose)))
            });
            full.iter().zip(thin).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
        };
        let worst_m = (0..=review.last_frame()).map(gap_m).fold(0.0, f64::max);
        assert!(worst_m <= tolerance_m && worst_m > 0.1 * tolerance_m, "{take}: {worst_m}");
        assert!(gap_m(0) < 1e-6 && gap_m(review.last_frame()) < 1e-6);
    }
}
