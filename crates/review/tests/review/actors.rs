//! Several actors on one clock.

use glam::DVec3;
use serde_json::json;
use stillpoint_review::{Check, CheckStatus, FlagsFile, Input, Layer, NewFlag, Review, Setup};

use crate::{host, open, playback, setup_of};

fn crowd(count: usize) -> Setup {
    (1..count).fold(setup_of("walk.bvh", &[]), |setup, index| {
        let mut setup = setup.with_another_actor(1.5).unwrap();
        setup.set("correctors.plant.weight", json!(index as f64 / 32.0)).unwrap();
        setup
    })
}

#[test]
fn thirty_two_pass_the_audit_and_a_thirty_third_is_refused() {
    let audit = Review::open(&crowd(32), &host()).unwrap().into_player().audit().unwrap();
    assert!(audit.passed() && audit.frozen.len() == 32 * 5);
    assert_eq!(audit.frozen[5].actor.as_deref(), Some("actor-2"));

    assert!(
        crowd(32).with_another_actor(1.5).unwrap_err().to_string().contains("at most 32 actors")
    );
    let written = json!({ "actors": vec![json!({}); 33] }).to_string();
    let message = Setup::read("crowd.json", written.as_bytes()).unwrap_err().to_string();
    assert!(
        message.contains("crowd.json") && message.contains("33 actors, and at most 32"),
        "{message}"
    );
}

#[test]
fn each_plays_as_it_would_alone_and_a_shorter_take_holds_its_end() {
    let mut setup = crowd(2).with_take(Input::at("reed.gltf"));
    setup.set("fps", json!(30)).unwrap();
    let solved = |review: &Review| review.player().layers().solved.clone();
    let reed = playback(Review::open(&setup, &host()).unwrap(), solved);
    let alone =
        playback(open("reed.gltf", &[("fps", json!(30)), ("placement.x_m", json!(1.5))]), solved);
    assert!(
        reed.len() > alone.len() && reed[..alone.len()] == alone && reed.last() == alone.last()
    );

    let hashes =
        |setup: &Setup| playback(Review::open(setup, &host()).unwrap(), |r| r.hash().unwrap());
    let as_reed = hashes(&setup);
    setup.choose("actor").unwrap();
    assert!(
        playback(Review::open(&setup, &host()).unwrap(), solved)
            == playback(open("walk.bvh", &[]), solved)
    );
    assert!(hashes(&setup) == as_reed, "the hash is of all, whoever is chosen");
    setup.set("actors.1.placement.x_m", json!(2)).unwrap();
    assert_ne!(hashes(&setup)[0], as_reed[0]);
}

#[test]
fn a_flag_names_its_actor_and_is_explained_on_it() {
    let mut flags = FlagsFile::default();
    for id in ["actor", "actor-2"] {
        let mut setup = crowd(2);
        setup.choose(id).unwrap();
        let mut review = Review::open(&setup, &host()).unwrap();
        review.player_mut().seek(54);
        flags.merge(
            FlagsFile::of_live_frame(&review, NewFlag { id: id.into(), ..NewFlag::default() })
                .unwrap(),
        );
    }
    assert_ne!(flags.flags()[0].evidence["solved"], flags.flags()[1].evidence["solved"]);
    for answer in flags.explain(None, &host()).unwrap().flags {
        assert!(
            answer.reproduced && answer.pose_gap_m == Some(0.0) && answer.actor == Some(answer.id)
        );
    }
}

#[test]
fn ids_are_filled_in_kept_apart_and_followed_by_props() {
    let read = |setup: serde_json::Value| Setup::read("s", setup.to_string().as_bytes());
    assert!(
        read(json!({ "actors": [{ "id": "a" }, { "id": "a" }] }))
            .unwrap_err()
            .to_string()
            .contains("actors[1].id")
    );
    let props = json!([{ "from": [0, 0, 0], "to": [0, 1, 0], "actor": "actor-2" }]);
    assert!(read(json!({ "props": props })).unwrap_err().to_string().contains("props[0].actor"));
    let mut setup =
        read(json!({ "actors": [{}, {}], "props": props, "actor": "actor-2" })).unwrap();
    setup.set("id", json!("fast")).unwrap();
    assert_eq!((setup.actor_id(), setup.to_json().matches("fast").count()), ("fast", 3));
    assert!(!setup.without_actor().unwrap().to_json().contains("radius_m"));
}

#[test]
fn a_prop_rides_on_its_joint_and_is_checked_against_the_rest_of_the_body() {
    let carrying = |to: [f64; 3]| {
        open(
            "walk.bvh",
            &[("props", json!([{ "from": [0, 0, 0], "to": to, "joint": "rightHand" }]))],
        )
    };
    let status =
        |review: &Review| review.scan(Layer::Solved).checks[Check::PropPenetration as usize].status;
    assert_eq!(status(&carrying([-0.1, 0.0, 0.0])), CheckStatus::Pass);
    assert_eq!(status(&carrying([0.0, -0.6, 0.0])), CheckStatus::Fail);

    playback(carrying([0.0, 0.0, 0.5]), |review| {
        let (prop, hand) =
            (&review.pose_line(false).unwrap().props[0], review.joint_named("rightHand").unwrap());
        assert_eq!(DVec3::from(prop.from), review.player().layers().solved.position(hand));
        assert!((DVec3::from(prop.from).distance(prop.to.into()) - 0.5).abs() < 1e-9);
    });
    let lacking = open(
        "reed.gltf",
        &[("props", json!([{ "from": [0, 0, 0], "to": [0, 1, 0], "joint": "head" }]))],
    );
    assert!(lacking.warnings().iter().any(|warning| warning.contains("props[0] is left out")));
}

#[test]
fn labels_are_reused_only_where_they_still_hold() {
    let known = open("walk.bvh", &[]).labels();
    for change in [
        ("correctors.plant.weight", json!(0.5)),
        ("contacts.height_m", json!(0.001)),
        ("placement.yaw_deg", json!(70)),
    ] {
        let setup = setup_of("walk.bvh", &[change]);
        let [quick, slow] =
            [Review::open_labelled(&setup, &host(), &known), Review::open(&setup, &host())]
                .map(|review| playback(review.unwrap(), |review| review.hash().unwrap()));
        assert!(quick == slow);
    }
}
