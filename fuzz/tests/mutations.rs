//! A seeded sample of what the fuzzer does: sound files, cut short or with a few bytes changed.

use std::sync::LazyLock;

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

const WALK: &[u8] = include_bytes!("../../flags/inputs/skating-walk.bvh");
const MODELS: [&[u8]; 7] = [
    include_bytes!("../../flags/inputs/reed.gltf"),
    include_bytes!("../../crates/formats/tests/inputs/arm.fbx"),
    include_bytes!("../../crates/formats/tests/inputs/arm-binary.fbx"),
    include_bytes!("../../crates/formats/tests/inputs/reed-draco.glb"),
    include_bytes!("../../crates/formats/tests/inputs/reed-meshopt.glb"),
    include_bytes!("../../tests/cases/meshopt_cz.glb"),
    include_bytes!("../../tests/cases/cycle.fbx"),
];
const ARRAYS: [&[u8]; 9] = [
    include_bytes!("../../tests/cases/research/samples.npy"),
    include_bytes!("../../tests/cases/research/protocol2.pkl"),
    include_bytes!("../../tests/cases/research/protocol5.pkl"),
    include_bytes!("../../tests/cases/research/joblib.pkl"),
    include_bytes!("../../tests/cases/research/tensors.pkl"),
    include_bytes!("../../tests/cases/research/stream.pt"),
    include_bytes!("../../tests/cases/research/view.pt"),
    include_bytes!("../../tests/cases/research/flat.npz"),
    include_bytes!("../../tests/cases/research/human36m.npy"),
];
/// A zip's checksums stop nearly every change, so these are plain files.
const SMPL: &[u8] = include_bytes!("../../tests/cases/research/smpl.pkl");
const FEATURES: &[u8] = include_bytes!("../../tests/cases/research/features_short.npy");
const KIMODO: &[u8] = include_bytes!("../../tests/cases/research/kimodo.pkl");
const MEAN: &[u8] = include_bytes!("../../tests/cases/research/normalised/Mean.npy");
const BODY_MODEL: &[u8] = include_bytes!("../../tests/cases/research/body_model.pkl");
const CHANNELS: [&[u8]; 2] = [
    b"Run 7\ntime;grip;\"a;b\"\n0;0,5;1\n0,25;2e1;true\n",
    b"{\"frame\":0,\"grip\":[0.5,1]}\n{\"frame\":1,\"left\":{\"plant\":1}}\n",
];
const SETUP: &[u8] = br#"{"fps": "30000/1001", "inputs": [{"path": "reed.gltf"}], "props": [{"from": [0, 0, 0], "to": [0, 1, 0]}],
    "actors": [{"take": {"clip": 1}, "roles": {"hips": 0}, "against": {"input": 0, "offset_s": 0.5}}]}"#;
const FLAGS: &[u8] = br#"{"format": "stillpoint.flags", "version": 1, "solver_version": 1,
    "setups": {"s": {"inputs": [{"path": "reed.gltf"}]}}, "flags": [{"id": "f", "setup": "s", "frame": 10, "end": 12, "joint": "node:1"}]}"#;

static CHECKPOINT: LazyLock<String> = LazyLock::new(stillpoint_fuzz::sound_checkpoint);

fn positions() -> Vec<u8> {
    let header =
        b"\x93NUMPY\x01\0\x3f\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 22, 3), }";
    header
        .iter()
        .copied()
        .chain((0..132u8).flat_map(|at| (f32::from(at % 17) / 9.0).to_le_bytes()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_reader_panics(
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 0..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let damaged = |sound: &[u8]| {
            let mut bytes = sound.to_vec();
            changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            bytes.truncate(cut.map_or(sound.len(), |cut| cut.index(sound.len())));
            bytes
        };
        let rows = WALK[..6000].iter().rposition(|&byte| byte == b'\n').unwrap();
        MODELS.into_iter().chain([&WALK[..rows], &positions()]).for_each(|sound| stillpoint_fuzz::model(&damaged(sound)));
        ARRAYS.into_iter().chain([SMPL, FEATURES, KIMODO]).for_each(|sound| stillpoint_fuzz::model(&damaged(sound)));
        stillpoint_fuzz::statistics(&damaged(MEAN));
        stillpoint_fuzz::body_model(&damaged(BODY_MODEL));
        CHANNELS.into_iter().for_each(|sound| stillpoint_fuzz::channels(&damaged(sound)));
        stillpoint_fuzz::setup(&damaged(SETUP));
        stillpoint_fuzz::setup(&damaged(stillpoint_fuzz::TREE));
        stillpoint_fuzz::checkpoint(&damaged(CHECKPOINT.as_bytes()));
        stillpoint_fuzz::flags(&damaged(FLAGS));
    }
}
