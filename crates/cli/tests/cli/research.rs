//! Files as motion research saves them. `make.py`, beside them, says what each holds.

use std::{fs, path::Path};

use glam::{DQuat, DVec3};
use serde_json::{Value, from_value, json};
use stillpoint_motion::math::Angle;
use tempfile::TempDir;

use crate::{corpus::corpus, json, json_lines, refusal, run, text};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/research");
const LIMBS: [&str; 6] =
    ["hips", "leftLowerLeg", "rightFoot", "leftUpperArm", "rightLowerArm", "leftHand"];

fn frames(arguments: &str) -> Vec<Value> {
    json_lines(CASES, &format!("pose {arguments} --frames all --all-joints"))
}

fn place(frame: &Value, role: &str) -> DVec3 {
    from_value(frame["source"][role].clone()).unwrap()
}

/// The farthest that a joint of one is from that of the other.
fn gap<'a>(one: &[Value], other: impl IntoIterator<Item = &'a Value>) -> f64 {
    let gaps = one
        .iter()
        .zip(other)
        .flat_map(|(a, b)| LIMBS.map(|own| place(a, own).distance(place(b, own))));
    gaps.fold(0.0, f64::max)
}

fn warnings(arguments: &str) -> String {
    json(CASES, &format!("inspect {arguments}"))["warnings"].to_string()
}

fn folder_of(names: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in names.iter().map(Path::new) {
        fs::copy(Path::new(CASES).join(name), folder.path().join(name.file_name().unwrap()))
            .unwrap();
    }
    folder
}

fn npy(shape: &str, numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape}), }}");
    let start = [&b"\x93NUMPY\x01\0"[..], &[header.len() as u8, 0], header.as_bytes()].concat();
    start.into_iter().chain(numbers.into_iter().flat_map(f64::to_le_bytes)).collect()
}

fn numbers_of(name: &str) -> Vec<f64> {
    let bytes = fs::read(Path::new(CASES).join(name)).unwrap();
    bytes[128..].as_chunks().0.iter().map(|&own| f32::from_le_bytes(own).into()).collect()
}

#[test]
fn every_layout_of_one_walk_gives_that_walk() {
    let walk = frames("joints24.npy");
    assert!(place(&walk[29], "hips").distance(DVec3::new(0.0, 0.905, 1.16)) < 1e-6);
    let files = "results.npy features263.npy frames_last.npy joints.npz lafan_order.npy normalised/sample.npy";
    for file in files.split(' ') {
        let own = frames(file);
        assert!(own.len() == 30 && gap(&own, &walk) < 1e-5, "{file}");
        assert_eq!(warnings(file), "[]", "{file}");
        text(CASES, &format!("scan {file}"));
    }
    for (file, fps) in [("kit.npy", 12.5), ("human36m.npy", 30.0)] {
        assert!(
            gap(&frames(&format!("{file} --floor 0")), walk.iter().step_by(3)) < 1e-5,
            "{file}"
        );
        assert_eq!(json(CASES, &format!("inspect {file}"))["fps"], fps);
    }
}

#[test]
fn every_container_gives_the_same_frames_and_rate() {
    let walk = frames("joints24.npy");
    let files =
        "protocol2.pkl protocol5.pkl lists.pkl tensors.pkl joblib.pkl view.pt stream.pt flat.npz";
    for file in files.split(' ') {
        let own = frames(file);
        assert!(own.len() == 4 && gap(&own, &walk) < 1e-6 && own[1]["seconds"] == 0.08, "{file}");
    }
    // A stated rate is kept, and another only samples the take more often.
    assert_eq!(json(CASES, "inspect view.pt --fps 25")["frames"], 7);
}

#[test]
fn a_pickle_runs_nothing_and_names_what_it_skips() {
    let folder = folder_of(&["with_code.pkl"]);
    let inspected = json(&folder, "inspect with_code.pkl");
    assert!(inspected["warnings"][0].as_str().unwrap().ends_with("skipped: `hook` (posix.mkdir)"));
    assert_eq!((&inspected["frames"], fs::read_dir(&folder).unwrap().count()), (&json!(4), 1));
}

#[test]
fn a_pickle_that_doubles_itself_is_refused_at_once() {
    let doubling = (0..30).flat_map(|level| [b'h', level, 0x86, b'q', level + 1]);
    let folder = TempDir::new().unwrap();
    let bytes = Vec::from_iter(b"\x80\x02]q\0".iter().copied().chain(doubling).chain([b'.']));
    fs::write(folder.path().join("a.pkl"), bytes).unwrap();
    assert!(refusal(&folder, "inspect a.pkl").contains("would not fit in memory"));
}

#[test]
fn each_sample_is_a_clip_with_its_prompt_and_its_length() {
    let clips = &json(CASES, "inspect samples.npy")["clips"];
    let [walk, stroll] = [("a walk", 0.25), ("a <b>stroll</b>", 0.1)];
    for (index, (name, duration)) in [walk, stroll].into_iter().enumerate() {
        assert_eq!(clips[index], json!({ "index": index, "name": name, "duration": duration }));
    }
    assert!(gap(&frames("samples.npy --clip 1"), &frames("joints24.npy")[6..]) < 1e-6);
}

#[test]
fn a_batch_loses_its_padding_and_a_gap_is_named() {
    let (folder, walk) = (TempDir::new().unwrap(), numbers_of("joints24.npy"));
    let mut batch = [&walk[..720], &walk[..360], &[0.0; 360]].concat();
    fs::write(folder.path().join("a.npy"), npy("2, 10, 24, 3", batch.clone())).unwrap();
    assert_eq!(json(&folder, "inspect a.npy --clip 1")["frames"], 5);
    batch[720 + 72 + 12] = f64::NAN;
    fs::write(folder.path().join("a.npy"), npy("2, 10, 24, 3", batch)).unwrap();
    assert!(refusal(&folder, "inspect a.npy").contains("sample 1, frame 1, left_knee: NaN"));
}

#[test]
fn people_within_each_frame_are_clips() {
    let (folder, walk) = (TempDir::new().unwrap(), numbers_of("joints24.npy"));
    let pair = |frame: &[f64]| {
        let mut other = frame.to_vec();
        other.iter_mut().step_by(3).for_each(|x| *x += 1.0);
        [frame, &other].concat()
    };
    fs::write(folder.path().join("a.npy"), npy("30, 2, 24, 3", walk.chunks(72).flat_map(pair)))
        .unwrap();
    let inspected = json(&folder, "inspect a.npy --clip 1");
    assert_eq!(
        (&inspected["frames"], inspected["clips"].as_array().unwrap().len()),
        (&json!(30), 2)
    );
}

#[test]
fn features_turn_by_twice_their_first_column() {
    let (folder, mut features) = (TempDir::new().unwrap(), numbers_of("features263.npy"));
    features[0] = std::f64::consts::FRAC_PI_4;
    fs::write(folder.path().join("a.npy"), npy("30, 263", features)).unwrap();
    let last = json(&folder, "pose a.npy --frame 29");
    assert!(place(&last, "hips").distance(DVec3::new(-1.16, 0.905, 0.0)) < 1e-5);
}

#[test]
fn normalised_features_ask_for_their_statistics_which_are_no_takes() {
    let folder = folder_of(&["normalised/sample.npy"]);
    assert!(refusal(&folder, "inspect sample.npy").contains("Put the Mean.npy and Std.npy"));
    assert!(text(CASES, "scan normalised").contains("1 take: 1 passed"));
}

#[test]
fn a_folder_may_hold_other_data_beside_its_takes() {
    let folder = folder_of(&["results.npy", "body_model.npz"]);
    let scanned = run(&folder, "scan .");
    assert!(scanned.status.success());
    assert!(String::from_utf8_lossy(&scanned.stderr).contains("body_model.npz: it is left out"));
    let take = fs::read(Path::new(CASES).join("amass.npz")).unwrap();
    fs::write(folder.path().join("cut.npz"), &take[..900]).unwrap();
    assert_eq!(run(&folder, "scan .").status.code(), Some(2));
}

#[test]
fn an_unknown_layout_lists_its_shapes_and_a_way_to_convert_it() {
    let (folder, walk) = (TempDir::new().unwrap(), numbers_of("joints24.npy"));
    let reversed = walk.chunks(72).flat_map(|frame| frame.rchunks(3).flatten().copied());
    fs::write(folder.path().join("order.npy"), npy("30, 24, 3", reversed)).unwrap();
    fs::write(folder.path().join("count.npy"), npy("36, 20, 3", walk)).unwrap();
    for (file, shape) in [("order.npy", "[30, 24, 3]"), ("count.npy", "[36, 20, 3]")] {
        let message = refusal(&folder, &format!("inspect {file}"));
        assert!(message.contains(shape) && message.contains("x[:, ORDER])"), "{message}");
    }
    assert!(refusal(CASES, "inspect body_model.npz").contains("--body-model"));
}

#[test]
fn smpl_takes_get_legs_that_keep_their_feet_still() {
    let truth = frames("smpl_joints.npy");
    let leg = |frame: &Value| {
        let [hip, knee, ankle] =
            ["leftUpperLeg", "leftLowerLeg", "leftFoot"].map(|own| place(frame, own));
        hip.distance(knee) + knee.distance(ankle)
    };
    for (file, up) in
        [("amass.npz", "z"), ("smplx.npz", "z"), ("hy_motion.npz", "y"), ("gvhmr.pt", "y")]
    {
        let (own, inspected) = (frames(file), json(CASES, &format!("inspect {file}")));
        assert_eq!((&inspected["up"], &inspected["fps"]), (&json!(up), &json!(30.0)), "{file}");
        assert!(warnings(file).contains("its body is approximate"));
        assert!((leg(&own[0]) - leg(&truth[0])).abs() < 0.015, "{file}");
        assert!(place(&own[0], "leftFoot").distance(place(&own[14], "leftFoot")) < 0.012, "{file}");
        // The way from `trans` to the pelvis is not turned with the body.
        let off = place(&own[60], "hips") - place(&truth[60], "hips");
        assert!(off.with_y(0.0).length() < 0.03, "{file}");
    }
    let turns = &frames("smplx.npz")[0]["rotations"]["source"];
    let [hand, finger] = ["leftHand", "leftIndexProximal"]
        .map(|own| from_value::<DQuat>(turns[own].clone()).unwrap());
    assert!((finger.angle_from(hand) - 1.0).abs() < 1e-6);
}

#[test]
fn a_body_model_gives_the_true_joints_and_stays_in_the_setup() {
    let truth = frames("smpl_joints.npy");
    for model in ["body_model.npz", "body_model.pkl"] {
        let arguments = format!("amass.npz --body-model {model} --floor 0");
        assert!(gap(&frames(&arguments), &truth) < 1e-5 && warnings(&arguments) == "[]", "{model}");
    }
    let folder = folder_of(&["amass.npz", "body_model.npz", "results.npy"]);
    let given =
        "amass.npz --body-model body_model.npz --character mannequin --save-setup a.setup.json";
    let hash = |arguments| json(&folder, &format!("pose {arguments} --frame 40"))["hash"].clone();
    assert_eq!(hash(given), hash("a.setup.json"));
    assert!(
        refusal(&folder, "inspect results.npy --body-model body_model.npz").contains("only for")
    );
    assert!(refusal(&folder, "inspect amass.npz --body-model results.npy").contains("is no SMPL"));
}

#[test]
fn fitted_rotations_are_near_the_true_ones_on_a_character() {
    let on = |file| frames(&format!("{file} --character mannequin --off all"));
    for (fitted, given) in on("smpl_joints.npy").iter().zip(on("kimodo/motion.npz")) {
        for role in [
            "hips",
            "spine",
            "upperChest",
            "neck",
            "head",
            "leftUpperLeg",
            "leftFoot",
            "rightUpperArm",
        ] {
            let [a, b] = [fitted, &given]
                .map(|own| from_value::<DQuat>(own["rotations"]["ghost"][role].clone()).unwrap());
            assert!(a.angle_from(b).to_degrees() < 6.0, "{role}: {}", a.angle_from(b).to_degrees());
        }
    }
}

#[test]
fn kimodo_has_its_prompt_and_its_labels_are_held_against_ours() {
    let agreement = |arguments: &str| {
        let inspected = json(CASES, &format!("inspect kimodo/motion.npz{arguments}"));
        assert_eq!(inspected["clips"][0]["name"], "A tall person walks.");
        inspected["arrays"]["contact_agreement"].as_f64().unwrap()
    };
    assert!(agreement("") > 0.85);
    assert!(agreement(" --floor -1") < 0.6);
}

#[test]
fn a_take_with_no_rate_keeps_its_pace_beside_a_faster_one() {
    let folder = folder_of(&["results.npy", "amass.npz"]);
    let setup = r#"{"inputs": [{"path": "results.npy"}, {"path": "amass.npz"}], "actors": [{}, {"take": {"input": 1}}]}"#;
    fs::write(folder.path().join("a.setup.json"), setup).unwrap();
    let hash = |arguments| json(&folder, &format!("pose {arguments} --frame 20"))["hash"].clone();
    assert_eq!(hash("a.setup.json --save-setup b.setup.json"), hash("b.setup.json"));
    // Frame 30 of the clock is a second in, which is the walk's frame 20.
    let second = json(&folder, "pose b.setup.json --frame 30");
    assert!(gap(&[second], [&frames("results.npy")[20]]) < 1e-6);
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn real_research_files_open_as_their_projects_mean_them() {
    let research = corpus().join("research");
    for (file, frames, fps, up) in [
        ("mdm_results.npy --clip 2", 60, 20.0, "y"),
        ("kimodo_01/motion.npz", 150, 30.0, "y"),
        ("kimodo_08/motion.npz", 121, 30.0, "y"),
        ("video2bvh_3d_pose.npy", 900, 30.0, "z"),
    ] {
        let own = json(&research, &format!("inspect {file}"));
        let found = json!([own["frames"], own["fps"], own["up"], own["warnings"]]);
        assert_eq!(found, json!([frames, fps, up, []]), "{file}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn a_real_sample_is_fixed_and_baked_with_its_feet_on_the_floor() {
    let folder = TempDir::new().unwrap();
    for (from, to) in
        [("research/mdm_results.npy", "results.npy"), ("bodies/m2m-male.glb", "hero.glb")]
    {
        fs::copy(corpus().join(from), folder.path().join(to)).unwrap();
    }
    let fixed = run(&folder, "fix results.npy --clip 1 --character hero.glb -o a.setup.json");
    assert_eq!(fixed.status.code(), Some(0), "{}", String::from_utf8_lossy(&fixed.stdout));
    text(&folder, "bake a.setup.json --root-motion extract -o walk.fbx");
    text(&folder, "bake a.setup.json --root-motion extract -o walk.glb");
    text(&folder, "scan walk.glb");
    let [solved, baked] =
        ["a.setup.json", "walk.fbx"].map(|file| json(&folder, &format!("pose {file} --frame 45")));
    let solved = json!({ "source": solved["solved"] });
    assert!(gap(&[solved], [&baked]) < 1e-3);
}

#[test]
fn a_scan_says_where_it_leaves_samples_out() {
    let warns = |options: &str| {
        let said = run(CASES, &format!("scan samples.npy{options}")).stderr;
        String::from_utf8_lossy(&said).contains("only one of its 2 clips is scanned")
    };
    assert_eq!(["", " --clip 1", " --clip all"].map(warns), [true, false, false]);
}
