//! Ranges, loops and root motion, judged on the files as they open again.

use glam::DVec3;
use serde_json::{Value, json};
use stillpoint_motion::{
    Limb, Pose, Side,
    math::{Angle, horizontal},
};
use stillpoint_review::{BakeOptions, Baked, File, Review, Role};

use crate::{bake::baked, host, open, open_bytes, playback, setup_of};

const CHARACTER: &[u8] = include_bytes!("../../../../tests/cases/root_motion_character.gltf");

/// The pose on each frame, and where the roles are.
struct Played(Vec<Pose>, Vec<(Role, usize)>);

impl Played {
    fn solved(review: Review) -> Self {
        let roles = review.body().map_or(Vec::new(), |body| body.roles().iter().collect());
        Self(playback(review, |review| review.player().layers().solved.clone()), roles)
    }

    fn of(name: &str, baked: &Baked) -> Self {
        let review = open_bytes(name, &baked.bytes, &[]).unwrap();
        let roles = review.body().map_or(Vec::new(), |body| body.roles().iter().collect());
        Self(playback(review, |review| review.player().layers().source.clone()), roles)
    }

    fn track(&self, role: Role) -> Vec<DVec3> {
        let (_, node) = self.1.iter().find(|(own, _)| *own == role).unwrap();
        self.0.iter().map(|pose| pose.position(*node)).collect()
    }

    fn node(&self, name: &str) -> usize {
        let nodes = self.0[0].skeleton().nodes();
        nodes.iter().position(|node| node.name.as_deref() == Some(name)).unwrap()
    }

    /// The farthest that a limb or the trunk is from where `other` has it, `skipped` frames later.
    fn gap_m(&self, other: &Self, skipped: usize) -> f64 {
        let roles = other.1.iter().map(|own| own.0).filter(|role| role.is_major());
        let pairs = roles.flat_map(|role| {
            self.track(role).into_iter().zip(other.track(role).split_off(skipped))
        });
        pairs.map(|(own, other)| own.distance(other)).fold(0.0, f64::max)
    }
}

fn on_character(take: &str, changes: &[(&str, Value)]) -> Review {
    let mut host = host();
    host.add(File::new("character.gltf", CHARACTER));
    let character = Some(stillpoint_review::Input::at("character.gltf"));
    Review::open(&setup_of(take, changes).with_character(character), &host).unwrap()
}

/// The walk, swaying ever more from side to side and turning, so that no two strides are alike.
fn uneven_walk(turn_deg: f64) -> Review {
    let (head, rows) = crate::WALK.split_at(crate::WALK.find("Frame Time").unwrap());
    let channels = head.lines().filter(|line| line.contains("CHANNELS"));
    let channels = Vec::from_iter(channels.flat_map(|line| line.split_whitespace().skip(2)));
    let yaw = channels.iter().position(|name| *name == "Yrotation").unwrap();
    let row = |(frame, row): (usize, &str)| {
        let Ok(mut values) =
            row.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()
        else {
            return row.into();
        };
        values[yaw] += turn_deg * frame as f64;
        for (at, value) in values.iter_mut().enumerate().skip(6) {
            *value += 1.5 * libm::sin(frame as f64 * 0.11 + at as f64);
        }
        Vec::from_iter(values.iter().map(f64::to_string)).join(" ")
    };
    let text = head.to_owned() + &Vec::from_iter(rows.lines().enumerate().map(row)).join("\n");
    open_bytes("uneven.bvh", text.as_bytes(), &[]).unwrap()
}

#[test]
fn a_range_holds_just_its_frames_in_every_format() {
    let solved = Played::solved(open("walk.bvh", &[("placement.yaw_deg", json!(100))]));
    let review = open("walk.bvh", &[("placement.yaw_deg", json!(100))]);
    for name in ["a.glb", "a.fbx", "a.bvh", "a.vrma", "a.npy"] {
        let played = Played::of(name, &baked(&review, name, json!({ "frames": [30, 70] })));
        assert_eq!(played.0.len(), 41, "{name}");
        // Bare positions state no floor.
        let within_m = if name == "a.npy" { 0.03 } else { 1e-4 };
        assert!(played.gap_m(&solved, 30) < within_m, "{name}: {}", played.gap_m(&solved, 30));
    }
}

#[test]
fn a_numpy_file_holds_smpl_s_joints_in_order_and_warns_of_its_rate() {
    let at_rate = |fps: u32| {
        baked(&open("demo", &[("fps", json!(fps))]), ".npy", json!({ "frames": [4, 5] }))
    };
    let Baked { bytes, warnings, .. } = at_rate(20);
    assert!(String::from_utf8_lossy(&bytes[..128]).contains("'shape': (2, 22, 3)"));
    let numbers = Vec::from_iter(
        bytes[128..].as_chunks().0.iter().map(|&four| f64::from(f32::from_le_bytes(four))),
    );
    let solved = Played::solved(open("demo", &[("fps", json!(20))]));
    for (joint, role) in
        [(0, Role::Hips), (8, Role::RightFoot), (15, Role::Head), (20, Role::LeftHand)]
    {
        assert!(
            DVec3::from_slice(&numbers[66 + 3 * joint..]).distance(solved.track(role)[5]) < 1e-6
        );
    }
    assert_eq!((numbers.len(), warnings.len()), (2 * 66, 0));
    assert!(at_rate(30).warnings[0].contains("--fps 30"));
}

#[test]
fn extracting_moves_no_joint_and_gives_the_root_a_smooth_path_on_the_floor() {
    let turned = [("placement.yaw_deg", json!(50)), ("placement.x_m", json!(2))];
    let cases: [&dyn Fn() -> Review; 2] =
        [&|| open("walk.bvh", &turned), &|| on_character("walk.bvh", &turned)];
    for (case, review) in cases.into_iter().enumerate() {
        let solved = Played::solved(review());
        for (name, no_mesh) in [("a.glb", false), ("a.glb", true), ("a.fbx", true), ("a.bvh", true)]
        {
            let baked =
                baked(&review(), name, json!({ "root_motion": "extract", "no_mesh": no_mesh }));
            let played = Played::of(name, &baked);
            assert!(played.gap_m(&solved, 0) < 1e-4, "{case}, {name}");
            let root = played.node(baked.root_bone.as_deref().unwrap());
            let path = Vec::from_iter(played.0.iter().map(|pose| pose.position(root)));
            let hips = played.track(Role::Hips);
            assert!(
                path.iter().zip(&hips).all(|(root, hips)| root.distance(horizontal(*hips)) < 0.1)
            );
            assert!(path.iter().all(|place| place.y.abs() < 1e-4), "{case}, {name}");
            let flat = Vec::from_iter(hips.into_iter().map(horizontal));
            assert!(hardest_turn(&path) < 0.3 * hardest_turn(&flat), "{case}, {name}");
        }
    }
}

#[test]
fn extracting_moves_no_joint_under_an_uneven_or_a_mirrored_scale() {
    for scale in [[1.0, 1.1, 1.4], [-1.0, 1.0, 1.0]] {
        let glb = baked(&uneven_walk(1.0), ".glb", json!({ "no_mesh": true })).bytes;
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let mut gltf: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
        let top = gltf["nodes"].as_array_mut().unwrap().last_mut().unwrap();
        top["scale"] = json!(scale.map(|own| 0.01 * own));
        gltf["buffers"][0]["uri"] = json!("a.bin");
        let mut host = host();
        host.add(File::new("a.bin", &glb[28 + length..]));
        host.add(File::new("a.gltf", gltf.to_string().as_bytes()));
        let review = Review::open(&setup_of("a.gltf", &[]), &host).unwrap();
        for name in ["a.glb", "a.fbx"] {
            let [kept, extracted] = ["keep", "extract"].map(|way| {
                Played::of(
                    name,
                    &baked(&review, name, json!({ "root_motion": way, "no_mesh": true })),
                )
            });
            assert!(extracted.gap_m(&kept, 0) < 1e-4, "{scale:?}, {name}");
            assert!(extracted.0[119].position(extracted.node("root")).length() > 2.0);
        }
    }
}

/// The largest second difference.
fn hardest_turn(track: &[DVec3]) -> f64 {
    track.windows(3).map(|own| (own[0] + own[2] - 2.0 * own[1]).length()).fold(0.0, f64::max)
}

#[test]
fn a_rig_s_own_root_is_used_and_another_gets_one_in_its_skin() {
    let nodes = |review: &Review, options| {
        let bytes = baked(review, ".glb", options).bytes;
        stillpoint_formats::read("a.glb", &bytes, &mut |_| Err(String::new())).unwrap().model
    };
    for (review, added) in [(on_character("walk.bvh", &[]), 0), (open("walk.bvh", &[]), 1)] {
        let [kept, extracted] =
            ["keep", "extract"].map(|way| nodes(&review, json!({ "root_motion": way })));
        assert_eq!(extracted.skeleton.nodes().len(), kept.skeleton.nodes().len() + added);
        let joints = |model: &stillpoint_motion::Model| {
            model.parts[0].skin.as_ref().map_or(0, |skin| skin.joints.len())
        };
        assert_eq!(joints(&extracted), joints(&kept) + added);
    }
}

#[test]
fn the_root_takes_a_turn_and_in_place_has_neither_travel_nor_turn() {
    let review = uneven_walk(1.5);
    let turn_deg = |played: &Played, node: usize| {
        played.0[119].rotation(node).angle_from(played.0[0].rotation(node)).to_degrees()
    };
    let extracted =
        Played::of("a.glb", &baked(&review, ".glb", json!({ "root_motion": "extract" })));
    assert!((turn_deg(&extracted, extracted.node("root")) - 178.5).abs() < 8.0);
    for name in ["a.glb", "a.vrma"] {
        let still = Played::of(name, &baked(&review, name, json!({ "root_motion": "in-place" })));
        assert!(still.track(Role::Hips).iter().all(|hips| horizontal(*hips).length() < 0.1));
        assert!(turn_deg(&still, still.1[0].1) < 15.0);
    }
}

#[test]
fn a_loop_ends_as_it_starts_and_moves_alike_across_its_seam() {
    for turn_deg in [0.0, 0.8] {
        for way in ["extract", "in-place"] {
            let baked =
                baked(&uneven_walk(turn_deg), ".glb", json!({ "loop": true, "root_motion": way }));
            let (played, cycle) = (Played::of("a.glb", &baked), baked.clips[0].cycle.unwrap());
            assert!(cycle.seam_cm > 0.5, "there was a seam to close: {cycle:?}");
            let last = played.0.len() - 1;
            assert!((cycle.turn_deg - turn_deg * last as f64).abs() < 4.0, "{cycle:?}");
            let root = baked.root_bone.as_deref().map(|name| played.node(name));
            for &(role, node) in &played.1 {
                let seen = |pose: &Pose| {
                    root.map_or(pose.position(node), |root| {
                        pose.world_from_node(root).inverse().transform_point3(pose.position(node))
                            / 100.0
                    })
                };
                let track = Vec::from_iter(played.0.iter().map(seen));
                assert!(track[0].distance(track[last]) < 1e-5, "{role}, {way}");
                let across = hardest_turn(&[track[last - 1], track[0], track[1]]);
                assert!(across <= hardest_turn(&track), "{role}, {way}: {across}");
            }
        }
    }
}

#[test]
fn a_loop_keeps_its_travel_and_its_planted_feet() {
    let review = uneven_walk(0.0);
    let baked = baked(&review, ".fbx", json!({ "loop": true }));
    let (played, first) = (Played::of("a.fbx", &baked), baked.clips[0].first_frame as usize);
    let (contacts, last) = (review.player().contacts().clone(), played.0.len() - 1);
    let solved = Played::solved(review);
    let travel = |hips: &[DVec3]| horizontal(hips[last] - hips[0]);
    let [own, before] = [played.track(Role::Hips), solved.track(Role::Hips).split_off(first)];
    assert!(travel(&own).length() > 0.8 && travel(&own).distance(travel(&before)) < 1e-4);
    assert!(played.gap_m(&solved, first) > 0.005, "it has been changed");

    let mut planted_steps = 0;
    for side in Side::BOTH {
        let toes = side.of(Role::LeftToes);
        let [own, before] = [played.track(toes), solved.track(toes).split_off(first)];
        for contact in contacts.of(Limb::Leg, side) {
            let down = (contact.start as usize..=contact.end as usize)
                .filter_map(|at| at.checked_sub(first));
            let offsets =
                Vec::from_iter(down.filter(|&at| at <= last).map(|at| own[at] - before[at]));
            assert!(
                offsets.iter().all(|own| own.distance(offsets[0]) < 0.002),
                "{side:?}: {offsets:?}"
            );
            planted_steps += offsets.len();
        }
    }
    assert!(planted_steps > last);
}

#[test]
fn a_take_with_no_cycle_gets_a_warning() {
    let warnings = |frames: [u64; 2]| {
        baked(&open("walk.bvh", &[]), ".bvh", json!({ "loop": true, "frames": frames })).warnings
    };
    assert!(warnings([10, 26])[0].contains("no good cycle"));
    assert_eq!(warnings([10, 60]), [""; 0]);
}

#[test]
fn takes_of_unlike_skeletons_and_rates_share_a_file_on_the_mannequin() {
    let (review, more) = (
        open("walk.bvh", &[]),
        [setup_of("demo", &[("fps", json!(12))]), setup_of("walk.bvh", &[])],
    );
    for name in ["a.glb", "a.fbx"] {
        let options = BakeOptions { frames: Some([0, 40]), ..BakeOptions::default() };
        let baked = review
            .bake_with(options.writer_for(name, true).unwrap(), &options, &more, &host())
            .unwrap();
        assert!(baked.warnings[0].contains("mannequin"));
        for (clip, fps) in [("walk", 30.0), ("demo", 12.0), ("walk_2", 30.0)] {
            let own = open_bytes(name, &baked.bytes, &[("take.clip", json!(clip))]).unwrap();
            assert_eq!((own.inspect().fps, own.last_frame()), (fps, 40), "{name}, {clip}");
        }
    }
}
