//! The example walk, as other rigs and formats would hold it.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use stillpoint_motion::math::{Angle, Turn};
use stillpoint_review::{File, Input, Review, Role, Setup};

use crate::{WALK, host, open, open_bytes, playback, setup_of};

/// With `@` for the side.
const OWN_NAMES: &str =
    "Hips,Spine,Chest,Neck,Head,@UpLeg,@Leg,@Foot,@ToeBase,@Shoulder,@Arm,@ForeArm,@Hand";

fn each_side(names: &str, sides: [&str; 2]) -> Vec<String> {
    sides
        .iter()
        .flat_map(|side| names.split(',').map(move |name| name.replace('@', side)))
        .collect()
}

#[test]
fn roles_are_found_under_every_naming_and_under_none() {
    let ([long, lower, letter], small) =
        ([["Left", "Right"], ["left", "right"], ["L", "R"]], ["l", "r"]);
    let schemes = [
        ("mixamorig:", long, OWN_NAMES),
        (
            "",
            small,
            "pelvis,spine_01,spine_02,neck_01,head,thigh_@,calf_@,foot_@,ball_@,clavicle_@,upperarm_@,lowerarm_@,hand_@",
        ),
        (
            "DEF-",
            letter,
            "spine,spine.001,spine.002,spine.004,spine.006,thigh.@,shin.@,foot.@,toe.@,shoulder.@,upper_arm.@,forearm.@,hand.@",
        ),
        (
            "J_Bip_",
            letter,
            "C_Hips,C_Spine,C_Chest,C_Neck,C_Head,@_UpperLeg,@_LowerLeg,@_Foot,@_ToeBase,@_Shoulder,@_UpperArm,@_LowerArm,@_Hand",
        ),
        (
            "",
            small,
            "hip,abdomenLower,chestUpper,neckLower,head,@ThighBend,@Shin,@Foot,@Toe,@Collar,@ShldrBend,@ForearmBend,@Hand",
        ),
        (
            "",
            small,
            "root,lowerback,thorax,lowerneck,head,@femur,@tibia,@foot,@toes,@clavicle,@humerus,@radius,@wrist",
        ),
        (
            "",
            long,
            "Pelvis,L5,T8,Neck,Head,@UpperLeg,@LowerLeg,@Foot,@Toe,@Shoulder,@UpperArm,@ForeArm,@Hand",
        ),
        (
            "",
            long,
            "Hips,Chest,Chest2,Neck,Head,@Hip,@Knee,@Ankle,@Toe,@Collar,@Shoulder,@Elbow,@Wrist",
        ),
        (
            "Bip01 ",
            letter,
            "Pelvis,Spine,Spine1,Neck,Head,@ Thigh,@ Calf,@ Foot,@ Toe0,@ Clavicle,@ UpperArm,@ Forearm,@ Hand",
        ),
        (
            "",
            lower,
            "pelvis,spine1,spine2,neck,head,@_hip,@_knee,@_ankle,@_foot,@_collar,@_shoulder,@_elbow,@_wrist",
        ),
        (
            "m_avg_",
            letter,
            "Pelvis,Spine1,Spine2,Neck,Head,@_Hip,@_Knee,@_Ankle,@_Foot,@_Collar,@_Shoulder,@_Elbow,@_Wrist",
        ),
        ("joint", ["1", "2"], "1,2,3,4,5,6@,7@,8@,9@,10@,11@,12@,13@"),
    ];
    let roles = |review: &Review| json!(review.setup())["actors"][0]["roles"].clone();
    for (prefix, sides, names) in schemes {
        let renamed = |text: String, (own, other): (&String, &String)| {
            text.replace(&format!("T {own}\n"), &format!("T  {prefix}{other}\n"))
        };
        let text = each_side(OWN_NAMES, long)
            .iter()
            .zip(&each_side(names, sides))
            .fold(WALK.into(), renamed);
        assert_eq!(
            roles(&open_bytes("named.bvh", text.as_bytes(), &[]).unwrap()),
            roles(&open("walk.bvh", &[])),
            "{prefix}{names}"
        );
    }
}

#[test]
fn control_twist_and_ik_bones_are_passed_over() {
    let helpers = ["ik_foot_l", "LeftForeArm_twist", "LeftLegCtrl", "LeftHandIK"]
        .map(|name| format!("JOINT {name}\n{{ OFFSET 5 0 0 }}\n"));
    let text = WALK.replacen("JOINT LeftUpLeg", &(helpers.concat() + "JOINT LeftUpLeg"), 1);
    assert_eq!(
        open_bytes("helped.bvh", text.as_bytes(), &[]).unwrap().inspect().take.roles,
        open("walk.bvh", &[]).inspect().take.roles
    );
}

#[test]
fn a_body_is_measured_the_same_whatever_its_file_was_opened_as_before() {
    let glb = open("walk.bvh", &[]).bake(stillpoint_review::BakeFormat::Glb).unwrap();
    let mut used = host();
    used.add(File::new("body.glb", &glb[..]));
    let hashes = |review| playback(review, |review| review.hash().unwrap());
    for changes in [
        vec![],
        vec![("take.space.metres_per_unit", json!(0.5))],
        vec![("roles.leftToes", Value::Null)],
        vec![],
    ] {
        let again = Review::open(&setup_of("body.glb", &changes), &used).unwrap();
        let fresh = open_bytes("body.glb", &glb, &changes).unwrap();
        assert_eq!(hashes(again), hashes(fresh), "{changes:?}");
    }
}

#[test]
fn of_a_control_rigs_chains_the_one_that_bends_the_skin_is_chosen() {
    let glb = open("walk.bvh", &[]).bake(stillpoint_review::BakeFormat::Glb).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let mut document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let nodes = document["nodes"].as_array_mut().unwrap();
    let (first, hips) =
        (nodes.len(), nodes.iter().position(|node| node["name"] == "Hips").unwrap());
    nodes[hips]["children"].as_array_mut().unwrap().insert(0, json!(first));
    nodes.extend([
        json!({ "name": "ORG-thigh.L", "children": [first + 1] }),
        json!({ "name": "ORG-shin.L", "translation": [0, -0.4, 0], "children": [first + 2] }),
        json!({ "name": "ORG-foot.L", "translation": [0, -0.4, 0] }),
    ]);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [total, own] =
        [glb.len() - length + text.len(), text.len()].map(|size| (size as u32).to_le_bytes());
    let rigged = [&glb[..8], &total, &own, b"JSON", &text, &glb[20 + length..]].concat();
    let roles = open_bytes("rig.glb", &rigged, &[]).unwrap().inspect().take.roles;
    assert_eq!(roles[&Role::LeftLowerLeg], "LeftLeg");
}

/// The mannequin's skeleton with no names, as a glTF with the extension `name`.
fn vrm(name: &str, turn: DQuat) -> Vec<u8> {
    let review = open("walk.bvh", &[("character.input", json!("mannequin"))]);
    let (body, mut bones) = (review.body().unwrap(), serde_json::Map::new());
    let (pose, skeleton) = (body.t_pose(), body.t_pose().skeleton());
    let node = |node| {
        let from = skeleton.parent(node).map_or(DVec3::ZERO, |parent| pose.position(parent));
        json!({ "translation": turn * (pose.position(node) - from), "children": skeleton.children(node) })
    };
    for (role, node) in body.roles().iter() {
        let old_name = role
            .to_string()
            .replace("ThumbProximal", "ThumbIntermediate")
            .replace("Metacarpal", "Proximal");
        bones.insert(role.to_string(), json!({ "bone": old_name, "node": node }));
    }
    let bones = if name == "VRM" {
        bones.into_iter().map(|(_, bone)| bone).collect()
    } else {
        Value::Object(bones)
    };
    let nodes: Value = (0..pose.locals().len()).map(node).collect();
    json!({ "asset": { "version": "2.0" }, "nodes": nodes, "extensions": { name: { "humanoid": { "humanBones": bones } } } }).to_string().into()
}

#[test]
fn each_vrm_gives_its_own_roles_and_ends_up_facing_forward() {
    let half_turn = DQuat::about_y(std::f64::consts::PI);
    for (name, turn) in
        [("VRM", half_turn), ("VRMC_vrm", DQuat::IDENTITY), ("VRMC_vrm_animation", DQuat::IDENTITY)]
    {
        let review = open_bytes("avatar.vrm", &vrm(name, turn), &[]).unwrap();
        let at =
            |joint| review.player().layers().ghost.position(review.joint_named(joint).unwrap());
        assert!(at("leftHand").x > 0.5 && at("leftToes").z > at("leftFoot").z, "{name}");
        assert!(at("leftThumbMetacarpal").x < at("leftThumbProximal").x, "{name}");
    }
}

#[test]
fn a_character_keeps_the_roles_that_it_was_given_when_takes_are_dropped_on_it() {
    let mut host = host();
    host.add(File::new(
        "body.glb",
        open("walk.bvh", &[]).bake(stillpoint_review::BakeFormat::Glb).unwrap(),
    ));
    let input = |name| Input::of(host.files().iter().find(|file| file.path == name).unwrap());
    let mut setup = Setup::default().with_take(input("body.glb"));
    setup.set("roles.neck", Value::Null).unwrap();
    let setup = setup.with_files(&["walk.bvh"; 3].map(input), true, &host).unwrap();
    let character = Review::open(&setup, &host).unwrap().inspect().character.unwrap();
    assert!(character.name == "body.glb" && !character.roles.contains_key(&Role::Neck));
}

const HUMANML3D: &str = "hips leftUpperLeg rightUpperLeg spine leftLowerLeg rightLowerLeg chest leftFoot rightFoot upperChest leftToes rightToes \
    neck leftShoulder rightShoulder head leftUpperArm rightUpperArm leftLowerArm rightLowerArm leftHand rightHand";

fn npy(header: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let start =
        [&b"\x93NUMPY\x01\0"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
    start.into_iter().chain(data).collect()
}

#[test]
fn joint_positions_are_kept_and_get_rotations_that_retarget() {
    let on_mannequin = [("character.input", json!("mannequin"))];
    let places = |review: &Review, layer: &str| -> Vec<DVec3> {
        let line = json!(review.pose_line(false).unwrap());
        HUMANML3D
            .split_whitespace()
            .map(|role| serde_json::from_value(line[layer][role].clone()).unwrap())
            .collect()
    };
    let frames = playback(open("walk.bvh", &on_mannequin), |review| places(review, "ghost"));
    let numbers = frames.iter().flatten().flat_map(DVec3::to_array);
    let reversed = (0..66 * 120).map(|at| frames[at % 120][at / 120 % 22][at / 120 / 22]);
    for bytes in [
        npy(
            "{'descr': '<f4', 'fortran_order': False, 'shape': (120, 22, 3), }",
            numbers.flat_map(|x| (x as f32).to_le_bytes()),
        ),
        npy(
            "{'descr': '>f8', 'fortran_order': True, 'shape': (120, 22, 3), }",
            reversed.flat_map(f64::to_be_bytes),
        ),
    ] {
        let review = open_bytes("take.npy", &bytes, &on_mannequin).unwrap();
        assert_eq!(review.inspect().fps, 20.0);
        let found = playback(review, |review| [places(review, "source"), places(review, "ghost")]);
        for (given, [source, ghost]) in frames.iter().zip(found) {
            assert!(given.iter().zip(source).all(|(a, b)| a.distance(b) < 1e-6));
            let limbs = [(1, 4), (4, 7), (17, 19), (19, 21)];
            assert!(
                limbs
                    .iter()
                    .all(|&(a, b)| (given[b] - given[a]).angle_from(ghost[b] - ghost[a]) < 0.01)
            );
        }
        let faster = open_bytes("take.npy", &bytes, &[("fps", json!(30))]).unwrap().inspect();
        assert_eq!((faster.fps, faster.frames.0), (30.0, 120));
        assert!((faster.clips[0].duration - 119.0 / 30.0).abs() < 1e-9);
    }

    let moved = |change: &dyn Fn(DVec3) -> DVec3| {
        let numbers = frames.iter().flatten().flat_map(|&place| change(place).to_array());
        let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (120, 22, 3), }";
        open_bytes("take.npy", &npy(header, numbers.flat_map(f64::to_le_bytes)), &[]).unwrap()
    };
    for (turn_deg, lift_m) in [(90.0, 0.0), (180.0, 0.0), (0.0, -0.9), (90.0, -0.9)] {
        let turn = DQuat::about_x(f64::to_radians(turn_deg));
        let review = moved(&|place| turn * (place + DVec3::Y * lift_m));
        let mut pairs = frames[0].iter().zip(places(&review, "source"));
        assert!(
            pairs.all(|(a, b)| a.distance(b) < 0.03) && review.warnings().is_empty(),
            "{turn_deg}, {lift_m}"
        );
    }
    assert!(moved(&|place| place.with_x(-place.x)).warnings()[0].contains("mirror"));
}

#[test]
fn arrays_that_are_no_joint_positions_say_what_to_do() {
    for (kind, shape, way_out) in [
        ("|O", "()", "pickle cannot be read"),
        ("<f4", "(9, 19)", "np.save("),
        ("<f4", "(9000000000, 22, 3)", "cut short"),
        ("<c8", "(1, 22, 3)", "an array of `c8`"),
    ] {
        let bytes = npy(
            &format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}"),
            [0; 999],
        );
        let error = open_bytes("take.npy", &bytes, &[]).err().unwrap().to_string();
        assert!(error.starts_with("take.npy: ") && error.contains(way_out), "{error}");
    }
}
