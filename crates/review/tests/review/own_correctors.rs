//! Correctors that are not built in, whether registered or pushed onto a player.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use stillpoint_review::{
    Checkpoint, File, FlagsFile, Input, Layer, MemoryHost, NewFlag, Origin, Registry, Review,
    Setup, diagnosis,
};
use stillpoint_solver::{
    CannotBind, Corrector, FrameInput, Goals, Pose, Rig, Role, Step, Telemetry,
    math::{DQuat, Turn},
};

use crate::{host, open};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Settings {
    #[schemars(range(min = 0))]
    angle_deg: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { angle_deg: 2.0 }
    }
}

/// Turns the head on frame 60 alone. It moves no joint's position, and reports nothing.
struct Twitch {
    head: usize,
    angle_deg: f64,
}

impl Twitch {
    fn bind(&Settings { angle_deg }: &Settings, rig: &Rig) -> Result<Self, CannotBind> {
        Ok(Self { head: rig.node(Role::Head)?, angle_deg })
    }
}

impl Corrector for Twitch {
    type State = ();

    fn name(&self) -> &'static str {
        "twitch"
    }

    fn init(&self, _: &FrameInput) {}

    fn advance(&self, (): &mut (), _: &FrameInput, _: &Goals, _: &Pose, _: Step) {}

    fn apply(&self, (): &(), input: &FrameInput, _: &Goals, pose: &mut Pose, _: &mut Telemetry) {
        if input.frame == 60 {
            let turn = DQuat::about_y(self.angle_deg.to_radians());
            pose.set_rotation(self.head, turn * pose.rotation(self.head));
        }
    }
}

fn registry() -> Registry {
    Registry::default().with("twitch", Twitch::bind)
}

fn setup(take: &str, changes: &[(&str, Value)]) -> Setup {
    let mut setup = Setup::new(&registry()).with_take(Input::at(take));
    changes.iter().for_each(|(key, value)| setup.set(key, value.clone()).unwrap());
    setup
}

fn twitching() -> Review {
    let setup = setup("walk.bvh", &[("correctors.twitch.angle_deg", json!(60))]);
    Review::open(&setup, &host()).unwrap()
}

fn flag_on_the_twitch(review: &mut Review) -> FlagsFile {
    review.player_mut().seek(60);
    let new = NewFlag { id: "a".into(), note: "the head pops".into(), ..NewFlag::default() };
    FlagsFile::of_live_frame(review, new).unwrap()
}

fn origin_of_the_pop(review: &Review) -> Origin {
    let scan = diagnosis::Scan::of(review, Layer::Solved);
    scan.ranked_findings().iter().find(|finding| finding.joint == "head").unwrap().origin
}

#[test]
fn a_registered_one_is_a_suspect_and_is_tried_off_and_at_its_defaults() {
    let mut review = twitching();
    let mut flags = flag_on_the_twitch(&mut review);
    flags.record_findings(&review);
    let flags = FlagsFile::read("", flags.to_json().as_bytes()).unwrap().with_registry(&registry());
    let answer = flags.explain(None, &host()).unwrap().flags.remove(0);
    assert_eq!((answer.origin, answer.reproduced), (Origin::Solver("twitch"), true));
    assert!(answer.summary.contains("gone with `twitch` off or `twitch` at its defaults"));
    // A point 10 cm out moves by 10 cm in a turn of 60 degrees.
    let acted = answer.evidence.unwrap().correctors.pop().unwrap();
    assert_eq!(acted.to_string(), "twitch head: up to 100 mm");

    let recorded = flags.findings_under(&review.setup_id()).unwrap();
    assert!(recorded.iter().any(|finding| finding.origin == Origin::Solver("twitch")));
}

#[test]
fn a_pushed_one_is_blamed_too_and_its_flag_says_why_it_cannot_replay() {
    let mut review = open("walk.bvh", &[]);
    let head = review.joint_named("head").unwrap();
    review.player_mut().push(Twitch { head, angle_deg: 60.0 });
    assert_eq!(origin_of_the_pop(&review), Origin::Solver("twitch"));
    let answer = flag_on_the_twitch(&mut review).explain(None, &host()).unwrap().flags.remove(0);
    assert_eq!(answer.origin, Origin::Unclear);
    assert!(answer.error.unwrap().contains("`twitch`, which was pushed"));
}

#[test]
fn its_settings_are_listed_checked_and_in_the_schema() {
    let settings = twitching().inspect().settings;
    let angle = settings.iter().find(|own| own.key == "correctors.twitch.angle_deg").unwrap();
    assert_eq!((&angle.value, angle.unit, angle.min), (&json!(60.0), "deg", Some(0.0)));
    for (key, value, cause) in [
        ("angle_deg", json!(-1), "-1 is below the least, which is 0"),
        ("angle_deg", json!("wide"), "expected f64"),
        ("angel_deg", json!(1), "Did you mean `angle_deg`?"),
    ] {
        let refusal = setup("walk.bvh", &[]).set(&format!("correctors.twitch.{key}"), value);
        assert!(refusal.as_ref().unwrap_err().to_string().contains(cause), "{refusal:?}");
    }
    let schema: Value = serde_json::from_str(&Setup::schema_with(&registry())).unwrap();
    let own = &schema["$defs"]["Correctors"]["properties"]["twitch"];
    assert_eq!(own["default"], json!({ "enabled": true, "angle_deg": 2.0 }));
}

#[test]
fn its_weight_can_be_keyed_and_a_rig_that_it_cannot_drive_gets_a_warning() {
    let head_turn = |changes: &[_]| {
        let mut review = Review::open(&setup("walk.bvh", changes), &host()).unwrap();
        review.player_mut().seek(60);
        review.player().layers().solved.rotation(review.joint_named("head").unwrap())
    };
    let off = head_turn(&[("correctors.twitch.enabled", json!(false))]);
    let faded = head_turn(&[("weights.twitch", json!([{ "time": 0, "value": [0] }]))]);
    assert!(faded.abs_diff_eq(off, 1e-12) && !head_turn(&[]).abs_diff_eq(off, 1e-3));

    let review = Review::open(&setup("reed.gltf", &[]), &host()).unwrap();
    assert!(review.warnings().iter().any(|warning| warning.ends_with("hand, twitch")));
}

#[test]
fn a_build_without_it_refuses_its_files_unless_it_was_off() {
    let mut review = twitching();
    let stock = |flags: FlagsFile| {
        let flags = FlagsFile::read("own.flags.json", flags.to_json().as_bytes()).unwrap();
        flags.explain(None, &host()).unwrap().flags.remove(0)
    };
    let refusal = stock(flag_on_the_twitch(&mut review)).error.unwrap();
    assert!(refusal.contains("no corrector `twitch`") && refusal.contains("registers it"));
    let saved = review.checkpoint().unwrap().to_json();
    let saved = Checkpoint::read("", saved.as_bytes()).unwrap();
    assert!(saved.setup().is_err());
    assert_eq!(saved.with_registry(&registry()).setup().unwrap(), *review.setup());

    let off = setup("walk.bvh", &[("correctors.twitch.enabled", json!(false))]);
    assert!(stock(flag_on_the_twitch(&mut Review::open(&off, &host()).unwrap())).reproduced);
}

#[test]
fn a_flag_from_before_it_was_registered_replays_without_it() {
    let flags = flag_on_the_twitch(&mut open("walk.bvh", &[])).with_registry(&registry());
    assert!(flags.explain(None, &host()).unwrap().flags[0].reproduced);
}

#[test]
fn a_build_without_it_keeps_it_off_in_a_saved_setup_and_a_checkpoint() {
    let weight = ("weights.twitch", json!([{ "time": 0, "value": [0.5] }]));
    let off = setup("walk.bvh", &[("correctors.twitch", json!({ "enabled": false })), weight]);
    let own = Review::open(&off, &host()).unwrap();
    let mut read = Setup::read("own.setup.json", own.setup().to_json().as_bytes()).unwrap();
    read.set("correctors.plant.weight", json!(1)).unwrap();
    assert_eq!(read.to_json(), own.setup().to_json());
    assert!(read.set("correctors.twitch.enabled", json!(true)).is_err());
    open("walk.bvh", &[]).restore(&own.checkpoint().unwrap()).unwrap();

    let refusal = read.set("correctors.plnt", json!({ "enabled": false, "weight": 1 }));
    assert!(refusal.unwrap_err().to_string().contains("Did you mean `plant`?"));
    let typed = br#"{"actors": [{"correctors": {"plnt": {"enabled": false, "weight": 1}}}]}"#;
    assert!(Setup::read("", typed).unwrap_err().to_string().contains("Did you mean `plant`?"));
}

#[test]
fn adopted_settings_neither_drop_it_nor_switch_it_on_for_others() {
    let mut own = twitching().setup().clone();
    own.adopt_settings(&Setup::default());
    assert_eq!(origin_of_the_pop(&Review::open(&own, &host()).unwrap()), Origin::Solver("twitch"));

    let mut pair = open("walk.bvh", &[]).setup().clone().with_another_actor(2.0).unwrap();
    pair.adopt_settings(&own);
    pair.set("fps", json!(30)).unwrap();
    assert_eq!(pair.enabled_correctors().filter(|name| *name == "twitch").count(), 1);
}

#[test]
fn a_scan_names_one_that_writes_no_number() {
    let mut review = open("walk.bvh", &[]);
    let head = review.joint_named("head").unwrap();
    review.player_mut().push(Twitch { head, angle_deg: f64::NAN });
    let warnings = diagnosis::Scan::of(&review, Layer::Solved).warnings;
    assert!(warnings[0].starts_with("walk.bvh: frame 60: `twitch` gave head"), "{warnings:?}");
}

#[test]
fn one_finds_the_joints_of_a_rig_that_is_no_humanoid_by_name() {
    let bind = |(): &(), rig: &Rig| {
        let name = rig.skeleton()?.nodes()[1].name.clone().unwrap();
        assert_eq!(rig.node_named("tail").unwrap_err().0, "the rig has no joint `tail`");
        Ok(Twitch { head: rig.node_named(&name)?, angle_deg: 1.0 })
    };
    let setup =
        Setup::new(&Registry::default().with("sway", bind)).with_take(Input::at("reed.gltf"));
    assert_eq!(Review::open(&setup, &host()).unwrap().inspect().correctors, ["sway"]);
}

/// Shakes the left elbow all the time.
struct Shake(usize);

impl Corrector for Shake {
    type State = ();

    fn name(&self) -> &'static str {
        "shake"
    }

    fn init(&self, _: &FrameInput) {}

    fn advance(&self, (): &mut (), _: &FrameInput, _: &Goals, _: &Pose, _: Step) {}

    fn apply(&self, (): &(), input: &FrameInput, _: &Goals, pose: &mut Pose, _: &mut Telemetry) {
        let turn = DQuat::about_x([0.1, -0.1][input.frame as usize % 2]);
        pose.set_rotation(self.0, turn * pose.rotation(self.0));
    }
}

#[test]
fn a_shake_of_the_source_does_not_take_the_blame_for_one_that_a_corrector_adds() {
    let text = crate::checks::tampered(1, |frame| [1.5, -1.5][frame as usize % 2]);
    let host = MemoryHost::from_iter([File::new("take.bvh", text.as_bytes())]);
    let answer = |registry: Registry| {
        let setup = Setup::new(&registry).with_take(Input::at("take.bvh"));
        let review = Review::open(&setup, &host).unwrap();
        let flags = crate::explain::flag_at(review, 60, Some("leftLowerArm"), "shaky");
        diagnosis::Answers::of(&flags, None, &host).unwrap().flags.remove(0)
    };
    let bind = |_: &Settings, rig: &Rig| Ok(Shake(rig.node(Role::LeftLowerArm)?));
    let [alone, added] = [Registry::default(), Registry::default().with("shake", bind)].map(answer);
    assert_eq!(alone.origin, Origin::Source, "{}", alone.summary);
    assert_eq!(added.origin, Origin::Unclear, "{}", added.summary);
    assert!(added.summary.contains("may as well mean left elbow"), "{}", added.summary);
}
