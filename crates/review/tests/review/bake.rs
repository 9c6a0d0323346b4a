use serde_json::json;
use stillpoint_review::{BakeFormat, Review};

use crate::{open, open_bytes, playback};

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
        let baked = open_bytes(
            name,
            &review.bake(format).unwrap(),
            &[("fps", json!(30)), ("take.space.floor_m", json!(0))],
        )
        .unwrap();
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
