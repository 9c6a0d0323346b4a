//! The words on the picture.

use glam::DVec3;
use serde_json::{Value, json};
use stillpoint_review::{Framing, Review, Scenery, SlideCache};

use crate::{host, open, setup_of};

/// Of the live frame, seen flat from the front.
fn captions(review: &Review, overlays: Value) -> Value {
    let (framing, overlays) =
        (Framing::new(review, &review.parts()), serde_json::from_value(overlays).unwrap());
    let frame = review.player().frame();
    let scenery = Scenery::new(review, &framing, &overlays, frame, 5.0, &mut SlideCache::default());
    json!(scenery.captions(review, &framing, DVec3::X, &|point| Some(point.truncate())))
}

fn words(review: &Review, overlays: Value) -> Vec<String> {
    let said = |label: &Value| format!("{}: {}", label["kind"], label["text"]).replace('"', "");
    captions(review, overlays)["labels"].as_array().unwrap().iter().map(said).collect()
}

#[test]
fn each_figure_that_stands_apart_is_named_and_so_is_a_pass_that_runs() {
    let review = open("walk.bvh", &[]);
    assert_eq!(
        words(&review, json!({ "source": true, "pass": "absent" })),
        ["source: Source", "solved: Solved", "ghost: Ghost"]
    );
    assert_eq!(
        words(&review, json!({ "ghost": "over", "pass": "plant" })),
        ["solved: After plant"]
    );
}

#[test]
fn among_several_actors_each_goes_by_its_id() {
    let pair = setup_of("walk.bvh", &[]).with_another_actor(1.5).unwrap();
    let review = Review::open(&pair, &host()).unwrap();
    assert_eq!(words(&review, json!({ "ghost": "hidden" })), ["solved: actor-2", "actor: actor"]);
}

#[test]
fn a_joint_goes_by_its_role_or_else_by_its_name_in_the_file() {
    let chosen = |joint| json!({ "ghost": "hidden", "selected": joint, "axes": true });
    assert_eq!(
        words(&open("walk.bvh", &[]), chosen("leftFoot"))[1..],
        ["selected: leftFoot", "axis: X", "axis: Y", "axis: Z"]
    );
    let reed = open("reed.gltf", &[]);
    let name = reed.player().layers().solved.skeleton().nodes()[1].name.clone().unwrap();
    assert_eq!(words(&reed, chosen("node:1"))[1], format!("selected: {name}"));
}

#[test]
fn the_slides_of_two_feet_are_written_away_from_each_other() {
    for yaw_deg in [0, 180] {
        let review = open("demo", &[("placement.yaw_deg", json!(yaw_deg))]);
        let found = captions(&review, json!({ "markers": true }));
        let x_of = |kind: &str| {
            let mut labels = found["labels"].as_array().unwrap().iter();
            labels.find(|label| label["kind"] == kind).unwrap()["at"][0].as_f64().unwrap()
        };
        assert!(x_of("slide-left") < x_of("slide-right"), "{found}");
    }
}

#[test]
fn the_legend_gives_the_shaders_scale() {
    let shader = include_str!("../../../render/src/shader.wgsl");
    let constant = |name: &str| -> f64 {
        let rest = shader.split(&format!("const {name} = ")).nth(1).unwrap();
        rest.split(';').next().unwrap().parse().unwrap()
    };
    let review = open("walk.bvh", &[]);
    let legend = |overlays| captions(&review, overlays)["legend"].take();
    let hottest_cm = 100.0 * constant("HOTTEST") * Framing::new(&review, &review.parts()).size_m;
    assert_eq!(legend(json!({})), Value::Null);
    assert_eq!(
        legend(json!({ "heat": true })),
        json!({ "low": "0", "high": format!("{hottest_cm:.0} cm from the ghost") })
    );
    assert_eq!(
        legend(json!({ "heat": true, "stretch": true })),
        json!({ "low": "1×", "high": format!("{}× or torn", constant("HOTTEST_STRETCH")) })
    );
}
