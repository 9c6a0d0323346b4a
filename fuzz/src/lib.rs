//! What must hold for any bytes: a reader gives an error that names the file, or a result that can be used.

use stillpoint_review::{
    Checkpoint, EngineFile, Error, File, FlagsFile, Input, MemoryHost, Review, Setup,
};

const NAME: &str = "damaged";
const REED: &[u8] = include_bytes!("../../flags/inputs/reed.gltf");
const REED_BUFFER: &[u8] = include_bytes!("../../flags/inputs/reed.bin");
const SMPL_TAKE: &[u8] = include_bytes!("../../tests/cases/research/smplx.npz");
const NORMALISED: &[u8] = include_bytes!("../../tests/cases/research/normalised/sample.npy");
/// Longer takes are sound too, but would use up the time.
const LONGEST_S: f64 = 20.0;

/// A setup with a tree, an edited curve, playback settings and two actors.
pub const TREE: &[u8] = br#"{"inputs": [{"path": "reed.gltf"}], "actors": [{"take": {"duration_s": 1,
    "curves": [{"clip": "clip:0", "node": 1, "property": "scale", "keys": [{"time": 0.5, "value": [1, 2, 1], "out": [0, 3, 0], "easing": "cubic"}]}],
    "tree": {"parameters": [{"name": "p", "max_rate": 4, "keys": [[0.1, 1], [0.3, 0.5]]}],
    "states": [{"name": "a", "clip": "clip:0", "speed": -2}, {"name": "b", "blend": {"parameter": "p", "clips": [{"clip": "clip:0", "threshold": 0}, {"clip": "clip:1", "threshold": 1}]}}],
    "transitions": [{"from": "*", "to": "b", "conditions": [{"parameter": "p", "op": "gt", "value": 0.2}], "crossfade_s": 0.5}]}}},
    {"playback": {"clip": "clip:1", "time": 0.25, "speed": 2, "loop": true, "laps": 2}}]}"#;

fn host(bytes: &[u8]) -> MemoryHost {
    let files = [(NAME, bytes), ("reed.gltf", REED), ("reed.bin", REED_BUFFER)];
    files.into_iter().map(|(name, bytes)| File::new(name, bytes)).collect()
}

fn named<T>(result: Result<T, impl ToString>) -> Option<T> {
    let check = |message: String| assert!(message.starts_with(NAME), "{message}");
    result.map_err(|error| check(error.to_string())).ok()
}

fn play(setup: &Setup, bytes: &[u8]) -> Result<String, Error> {
    let mut review = Review::open(setup, &host(bytes))?;
    review.player_mut().seek(3);
    review.inspect();
    review.hash()
}

/// BVH, glTF, VRM, FBX, NumPy, PyTorch or a pickle.
pub fn model(bytes: &[u8]) {
    let read = stillpoint_formats::read(NAME, bytes, &mut |_| Ok(REED_BUFFER.into()));
    let Some(loaded) = named(read) else { return };
    if loaded.model.clips.iter().all(|clip| clip.duration_s() < LONGEST_S) {
        // A side file may be missing, so this error need not name the model.
        _ = play(&Setup::default().with_take(Input::at(NAME)), bytes);
    }
}

/// A mean or a standard deviation, beside normalised features.
pub fn statistics(bytes: &[u8]) {
    named(stillpoint_formats::read(NAME, NORMALISED, &mut |_| Ok(bytes.into())));
}

pub fn body_model(bytes: &[u8]) {
    named(stillpoint_formats::read_on_body_model((NAME, SMPL_TAKE), (NAME, bytes)));
}

pub fn channels(bytes: &[u8]) {
    if named(stillpoint_formats::read_channels(NAME, bytes)).is_some() {
        let setup = Setup::default().with_take(Input::at("reed.gltf"));
        play(&setup.with_engine_file(EngineFile::Channels, Some(Input::at(NAME))), bytes)
            .expect("channels that were read can be played");
    }
}

pub fn setup(bytes: &[u8]) {
    let Some(setup) = named(Setup::read(NAME, bytes)) else { return };
    assert_eq!(Setup::read(NAME, setup.to_json().as_bytes()).ok().as_ref(), Some(&setup));
    if setup.take_name() != "demo" {
        _ = play(&setup, &[]);
    }
}

pub fn flags(bytes: &[u8]) {
    let Some((flags, _)) = named(FlagsFile::read_json_or_zip(NAME, bytes)) else { return };
    let again =
        FlagsFile::read(NAME, flags.to_json().as_bytes()).expect("what was written can be read");
    assert_eq!(again.flags().len(), flags.flags().len());
    _ = (
        flags.to_csv(),
        flags.to_markdown(),
        flags.to_html(|_| None),
        flags.explain(None, &host(&[])),
    );
}

pub fn checkpoint(bytes: &[u8]) {
    let Some(checkpoint) = named(Checkpoint::read(NAME, bytes)) else { return };
    let Some(setup) = named(checkpoint.setup()).filter(|setup| setup.take_name() != "demo") else {
        return;
    };
    if let Ok(mut review) = Review::open(&setup, &host(&[])) {
        let before = review.hash().ok();
        match named(review.restore(&checkpoint)) {
            Some(()) => _ = review.player_mut().step(),
            None => assert_eq!(review.hash().ok(), before),
        }
    }
}

/// Of a tree on the reed, in mid-crossfade: something for [`checkpoint`] to start from.
pub fn sound_checkpoint() -> String {
    let setup = Setup::read(NAME, TREE).expect("the tree is sound");
    let mut review = Review::open(&setup, &host(&[])).expect("the reed is sound");
    review.player_mut().seek(20);
    review.checkpoint().expect("its pose is sound").to_json()
}
