use serde_json::{Value, json};
use stillpoint_review::{FlagsFile, Host, NewFlag, Review};

use crate::{host, open};

fn flagged(mut review: Review, id: &str, frame: u64) -> FlagsFile {
    review.player_mut().seek(frame);
    FlagsFile::of_live_frame(
        &review,
        NewFlag { id: id.into(), note: "first".into(), ..NewFlag::default() },
    )
    .unwrap()
}

fn edited(
    flags: &FlagsFile,
    edit: impl FnOnce(&mut Value),
) -> Result<FlagsFile, stillpoint_review::Error> {
    let mut value = serde_json::from_str(&flags.to_json()).unwrap();
    edit(&mut value);
    FlagsFile::read("my.flags.json", value.to_string().as_bytes())
}

fn only_setup(flags: &mut Value) -> &mut Value {
    flags["setups"].as_object_mut().unwrap().values_mut().next().unwrap()
}

fn reproduces(flags: &FlagsFile, id: &str, host: &dyn Host) -> bool {
    let flag = flags.flag(id).unwrap();
    let mut review = Review::open(&flags.setup_of(flag).unwrap(), host).unwrap();
    review.player_mut().seek(flag.frame.0);
    review.hash().ok() == flag.hash
}

#[test]
fn flags_on_either_side_of_a_change_both_reproduce_from_a_zip() {
    let mut flags = flagged(open("walk.bvh", &[]), "before", 50);
    flags.merge(flagged(
        open("walk.bvh", &[("correctors.plant.release_s", json!(0.1 + 0.2 - 0.17))]),
        "after",
        50,
    ));
    flags.merge(flagged(open("reed.gltf", &[]), "side file", 50));
    assert_ne!(flags.flags()[0].hash, flags.flags()[1].hash);

    let (unpacked, inputs) =
        FlagsFile::read_json_or_zip("my.zip", &flags.to_zip(&host()).unwrap().0).unwrap();
    assert!(["before", "after", "side file"].iter().all(|id| reproduces(&unpacked, id, &inputs)));
}

#[test]
fn a_corrector_that_a_stored_setup_does_not_name_is_off() {
    let without_plant =
        flagged(open("walk.bvh", &[("correctors.plant.enabled", json!(false))]), "a", 50);
    let unnamed = edited(&without_plant, |flags| {
        only_setup(flags)["actors"][0]["correctors"].as_object_mut().unwrap().remove("plant");
    });
    assert!(reproduces(&unnamed.unwrap(), "a", &host()));
}

#[test]
fn a_corrector_that_is_not_registered_cannot_be_replayed() {
    let flags = flagged(open("walk.bvh", &[]), "a", 0);
    let flags =
        edited(&flags, |flags| only_setup(flags)["actors"][0]["correctors"]["tail"] = json!({}))
            .unwrap();
    assert!(
        flags
            .setup_of(&flags.flags()[0])
            .unwrap_err()
            .to_string()
            .contains("there is no corrector `tail`")
    );
}

#[test]
fn unknown_fields_survive_a_rewrite() {
    let mut flags = edited(&flagged(open("walk.bvh", &[]), "a", 5), |flags| {
        flags["studio"] = json!("kept 1");
        flags["flags"][0]["ticket"] = json!("kept 2");
        flags["flags"][0]["camera"] = json!({ "lens": "kept 3" });
        only_setup(flags)["actors"][0]["shot"] = json!("kept 4");
    })
    .unwrap();
    flags.merge(flagged(open("demo", &[]), "b", 5));
    assert_eq!(flags.to_json().matches("kept").count(), 4);
    assert!(reproduces(&flags, "a", &host()));
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let error =
        edited(&FlagsFile::default(), |flags| flags["version"] = json!(7)).unwrap_err().to_string();
    assert!(
        error.starts_with("my.flags.json: version: this is stillpoint.flags version 7"),
        "{error}"
    );
}

#[test]
fn importing_a_flag_again_keeps_one_flag_and_both_notes() {
    let mut flags = flagged(open("walk.bvh", &[]), "a", 5);
    let original = flags.clone();
    flags.merge(original.clone());
    assert_eq!(flags, original);
    flags.merge(edited(&original, |flags| flags["flags"][0]["note"] = json!("second")).unwrap());
    let [flag] = flags.flags() else { panic!("{:?}", flags.flags()) };
    assert_eq!((&*flag.note, &flag.replies[0]["text"]), ("second", &json!("Earlier note: first")));
}

#[test]
fn setups_that_share_a_key_are_kept_apart() {
    let keyed = |review, id| {
        let flags = flagged(review, id, 50);
        FlagsFile::read("", flags.to_json().replace(&flags.flags()[0].setup, "mine").as_bytes())
            .unwrap()
    };
    let mut flags = keyed(open("walk.bvh", &[]), "a");
    flags.merge(keyed(open("demo", &[]), "b"));
    assert!(reproduces(&flags, "a", &host()) && reproduces(&flags, "b", &host()));
}

#[test]
fn a_flag_holds_its_evidence_and_the_frame_in_the_file() {
    let flags = flagged(open("walk.bvh", &[("fps", json!(60))]), "a", 100);
    let flag = json!(flags.flags()[0]);
    assert_eq!((&flag["source_frame"], &flag["seconds"]), (&json!(50), &json!(100.0 / 60.0)));
    assert_eq!(flag["evidence"]["source"]["hips"][2], 140.0 * 0.01);
    assert_ne!(flag["evidence"]["solved"]["leftFoot"], flag["evidence"]["ghost"]["leftFoot"]);
    assert_eq!(flag["evidence"]["telemetry"]["plant.leftFoot.phase"], 2.0);
}
