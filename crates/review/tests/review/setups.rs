use serde_json::json;
use stillpoint_review::{File, FlagsFile, Host, Input, Review, Setup};

use crate::{WALK, host, open, setup_of};

fn error_of(text: &str) -> String {
    Setup::read("my.setup.json", text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_written_setup_may_leave_anything_out() {
    let setup =
        Setup::read("", b"\xef\xbb\xbf{\"inputs\": [{\"path\": \"walk.bvh\"}]}\r\n").unwrap();
    assert_eq!(
        Review::open(&setup, &host()).unwrap().hash().unwrap(),
        open("walk.bvh", &[]).hash().unwrap()
    );
}

#[test]
fn a_saved_setup_leaves_nothing_to_guess() {
    let review = open("walk.bvh", &[("character.input", json!("mannequin"))]);
    let saved = Setup::read("", review.setup().to_json().as_bytes()).unwrap();
    assert_eq!(Review::open(&saved, &host()).unwrap().setup(), review.setup());
    let text = saved.to_json();
    let open_values = text.lines().filter(|line| line.contains("null"));
    let is_unfilled_role =
        |line: &str| stillpoint_motion::Role::from_name(line.split('"').nth(1).unwrap()).is_some();
    assert_eq!(open_values.filter(|line| !is_unfilled_role(line)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn mistakes_are_named_with_their_place() {
    for (text, message) in [
        (
            r#"{"actors": [{"correctors": {"plant": {"wieght": 1}}}]}"#,
            ": actors[0].correctors.plant.wieght: there is no setting `wieght`. Did you mean `weight`?",
        ),
        (
            r#"{"actors": [{"correctors": {"plant": {"weight": 2}}}]}"#,
            ": actors[0].correctors.plant.weight: 2 is outside the range 0 to 1",
        ),
        (
            r#"{"actors": [{"roles": {"leftFot": 3}}]}"#,
            ": actors[0].roles.leftFot: there is no setting `leftFot`. Did you mean `leftFoot`?",
        ),
        (r#"{"fps": 0}"#, ": fps: `0` is no frame rate"),
        (r#"{"version": 2}"#, ": version: this is stillpoint.setup version 2"),
        ("{\n\"fps\": 30,\n}", ":3: the JSON is broken"),
    ] {
        assert!(
            error_of(text).starts_with(&format!("my.setup.json{message}")),
            "{}",
            error_of(text)
        );
    }
}

#[test]
fn a_refused_change_leaves_the_setup_as_it_was() {
    let mut setup = Setup::demo();
    assert!(setup.set("correctors.root.half_life_s", json!(-1)).is_err());
    assert!(setup.switch_off("plnt").unwrap_err().to_string().contains("`plant`"));
    assert_eq!(setup, Setup::demo());
}

#[test]
fn clips_and_nodes_are_chosen_by_index_or_by_a_unique_name() {
    assert_eq!(open("reed.gltf", &[("take.clip", json!("Hop"))]).inspect().clip, Some(1));
    let error = |key, value| {
        Review::open(&setup_of("reed.gltf", &[(key, value)]), &host()).err().unwrap().to_string()
    };
    assert_eq!(
        error("take.clip", json!(2)),
        "reed.gltf: there is no clip 2: it has 2, counted from 0"
    );
    assert_eq!(
        error("roles.hips", json!("stem")),
        "reed.gltf: nodes [0, 1] are all named `stem`. Give an index"
    );
}

#[test]
fn settings_carry_over_to_another_take_but_guesses_do_not() {
    let saved = open("walk.bvh", &[("correctors.plant.weight", json!(0.5))]).setup().clone();
    let review = Review::open(&saved.with_take(Input::at("reed.gltf")), &host()).unwrap();
    assert_eq!(review.inspect().take.metres_per_unit, 1.0);
    assert!(
        review
            .inspect()
            .settings
            .iter()
            .any(|setting| setting.key == "correctors.plant.weight" && setting.value == 0.5)
    );
    assert_eq!(
        review.setup().inputs().iter().map(|input| &*input.path).collect::<Vec<_>>(),
        ["reed.gltf", "reed.bin"]
    );
}

#[test]
fn an_input_is_known_by_its_hash_and_not_its_name() {
    let input = Input::of(&File::new("walk.bvh", WALK.as_bytes()));
    let renamed: stillpoint_review::MemoryHost =
        [File::new("moved.bvh", WALK.as_bytes())].into_iter().collect();
    assert_eq!(renamed.read(&input).unwrap().path, "moved.bvh");
    let changed: stillpoint_review::MemoryHost =
        [File::new("walk.bvh", &b"other"[..])].into_iter().collect();
    assert!(changed.read(&input).unwrap_err().contains("SHA-256"));
}

#[test]
fn the_committed_schemas_are_those_of_the_types() {
    for (name, schema) in [
        ("flags", FlagsFile::schema()),
        ("setup", Setup::schema()),
        ("checkpoint", stillpoint_review::Checkpoint::schema()),
    ] {
        let path = format!("{}/../../flags/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("STILLPOINT_UPDATE_SCHEMAS").is_some() {
            std::fs::write(&path, &schema).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == schema,
            "run with STILLPOINT_UPDATE_SCHEMAS=1"
        );
    }
}

#[test]
fn another_rate_keeps_hand_set_contacts_at_their_moments() {
    let edit = json!([{ "joint": "leftFoot", "start": 30, "end": 45, "contact": true }]);
    let mut setup = open("walk.bvh", &[("contacts.overrides", edit)]).setup().clone();
    setup.set("fps", json!(60)).unwrap();
    let actor = &json!(Review::open(&setup, &host()).unwrap().setup())["actors"][0];
    let edit = &actor["contacts"]["overrides"][0];
    assert_eq!((&edit["start"], &edit["end"]), (&json!(60), &json!(90)));
    assert!(actor.get("overrides_fps").is_none());
}

#[test]
fn a_clip_does_not_keep_the_length_of_a_tree() {
    let tree = json!({ "states": [{ "name": "walk", "clip": "clip:0" }] });
    let changes = [("take.tree", tree), ("take.duration_s", json!(9)), ("take.tree", json!(null))];
    assert_eq!(open("walk.bvh", &changes).last_frame(), open("walk.bvh", &[]).last_frame());
}
