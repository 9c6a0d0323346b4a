//! What a baked GLB keeps of its character, and what it leaves out.

use serde_json::{Value, json};
use stillpoint_motion::{Pose, Role, Transform};
use stillpoint_review::{BakeFormat, Review};

use crate::{REED, open, open_bytes, playback};

const ARM: &[u8] = include_bytes!("../../../formats/tests/inputs/arm.fbx");

/// The JSON of a GLB, and its binary chunk with that chunk's header.
fn split(glb: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..20 + length]).unwrap(), &glb[20 + length..])
}

fn joined(document: &Value, binary: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [total, own] = [20 + text.len() + binary.len(), text.len()].map(|n| n as u32);
    [b"glTF\x02\0\0\0", &total.to_le_bytes()[..], &own.to_le_bytes(), b"JSON", &text, binary]
        .concat()
}

fn baked_reed(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut document = serde_json::from_str(REED).unwrap();
    edit(&mut document);
    let review = open_bytes("edited.gltf", document.to_string().as_bytes(), &[]).unwrap();
    review.bake(BakeFormat::Glb).unwrap()
}

fn insert_first(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().insert(0, item);
}

/// Every vertex of the first mesh, in the file's own space.
fn vertices(file: &[u8], time_s: f64) -> Vec<glam::DVec3> {
    let model = stillpoint_formats::read("file", file, &mut |_| Err(String::new())).unwrap().model;
    let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
    model.clips[0].sample(time_s, &mut pose);
    model.parts[0].posed_vertices(0, &pose)
}

#[test]
fn the_data_of_dropped_clips_goes_even_from_a_view_that_the_mesh_shares() {
    let apart = baked_reed(|_| {});
    let (document, binary) = split(&apart);
    // Six for the mesh, and the times and two tracks of the new clip.
    assert_eq!(document["accessors"].as_array().unwrap().len(), 9);

    let shared = baked_reed(|document| {
        for index in 0..10 {
            let start = document["bufferViews"][index]["byteOffset"].clone();
            let accessor = &mut document["accessors"][index];
            (accessor["bufferView"], accessor["byteOffset"]) = (json!(0), start);
        }
        document["bufferViews"][0]["byteLength"] = json!(916);
    });
    assert_eq!(split(&shared).1, binary);
    assert_eq!(vertices(&shared, 1.0), vertices(&apart, 1.0));
}

#[test]
fn what_follows_a_gap_in_a_view_is_still_found() {
    let [whole, with_gap] = [json!([{ "POSITION": 1 }]), json!([])].map(|targets| {
        baked_reed(|document| {
            document["meshes"][0]["primitives"][0]["targets"] = targets;
            (document["accessors"][2]["bufferView"], document["accessors"][2]["byteOffset"]) =
                (json!(0), json!(288));
            document["bufferViews"][0]["byteLength"] = json!(336);
        })
    });
    assert_eq!(split(&with_gap).0["accessors"][1]["byteOffset"], 144);
    assert_eq!(vertices(&with_gap, 0.0), vertices(&whole, 0.0));
}

#[test]
fn the_meshes_materials_and_images_of_other_scenes_go() {
    let glb = baked_reed(|document| {
        let other = json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] });
        document["meshes"][0]["primitives"][0]["material"] = json!(1);
        document["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
        document["nodes"][2]["mesh"] = json!(1);
        insert_first(&mut document["meshes"], other);
        insert_first(&mut document["materials"], json!({ "normalTexture": { "index": 0 } }));
        document["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
        document["images"] =
            json!([{ "uri": "data:;base64,AAAA" }, { "uri": "data:;base64,AQID" }]);
        document["nodes"].as_array_mut().unwrap().push(json!({ "mesh": 0 }));
        document["scenes"].as_array_mut().unwrap().push(json!({ "nodes": [3] }));
    });
    let (document, binary) = split(&glb);
    for list in ["meshes", "materials", "textures", "images"] {
        assert_eq!(document[list].as_array().unwrap().len(), 1, "{list}");
    }
    assert_eq!(document["materials"][0]["emissiveTexture"]["index"], 0);
    let view =
        &document["bufferViews"][document["images"][0]["bufferView"].as_u64().unwrap() as usize];
    assert_eq!(binary[8 + view["byteOffset"].as_u64().unwrap() as usize..][..3], [1, 2, 3]);
    assert_eq!(vertices(&glb, 1.0), vertices(&baked_reed(|_| {}), 1.0));
}

#[test]
fn what_an_unknown_extension_may_refer_to_keeps_its_index() {
    let glb = baked_reed(|document| {
        document["nodes"][0]["extensions"] = json!({ "ACME_sway": { "turns": 7 } });
    });
    let accessors = split(&glb).0["accessors"].take();
    assert_eq!((&accessors[7]["type"], &accessors[7]["count"]), (&json!("VEC4"), &json!(9)));
    assert_eq!(accessors.as_array().unwrap().len(), 8 + 3);
}

#[test]
fn a_compressed_view_that_misstates_its_length_is_written_with_its_true_one() {
    let packed = include_bytes!("../../../formats/tests/inputs/reed-meshopt.glb");
    let (mut document, binary) = split(packed);
    let bake =
        |glb: &[u8]| open_bytes("reed.glb", glb, &[]).unwrap().bake(BakeFormat::Glb).unwrap();
    let views = document["bufferViews"].as_array_mut().unwrap();
    let view = views.iter_mut().find(|view| view.get("extensions").is_some()).unwrap();
    view["byteLength"] = json!(1_000_000);
    assert_eq!(bake(&joined(&document, binary)), bake(packed));
}

/// A body with the extension that `extension` makes of its bones.
fn vrm(name: &str, extension: impl FnOnce(Vec<(Role, usize)>) -> Value) -> Review {
    let walk = open("walk.bvh", &[]);
    let glb = walk.bake(BakeFormat::Glb).unwrap();
    let (mut document, binary) = split(&glb);
    // No guess leaves out the neck.
    let roles = walk.inspect().take.roles.into_keys().filter(|&role| role != Role::Neck);
    let bones = roles.map(|role| (role, walk.joint_named(&role.to_string()).unwrap()));
    document["extensions"] = json!({ name: extension(bones.collect()) });
    document["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    document["images"] =
        json!([{ "uri": "data:;base64,AAAA" }, { "name": "face", "uri": "data:;base64,AQID" }]);
    document["extras"].take();
    open_bytes("body.vrm", &joined(&document, binary), &[]).unwrap()
}

#[test]
fn a_vrm_keeps_its_roles_its_licence_and_the_way_it_faces() {
    let old = vrm("VRM", |bones| {
        let bones = bones.iter().map(|(role, node)| json!({ "bone": role, "node": node }));
        let meta = json!({ "licenseName": "CC_BY", "texture": 1 });
        json!({ "meta": meta, "humanoid": { "humanBones": Value::from_iter(bones) } })
    });
    let new = vrm("VRMC_vrm", |bones| {
        let bones = bones.iter().map(|(role, node)| (role.to_string(), json!({ "node": node })));
        let meta = json!({ "licenseUrl": "https://vrm.dev/licenses/1.0/", "thumbnailImage": 1 });
        json!({ "meta": meta, "humanoid": { "humanBones": Value::from_iter(bones) } })
    });
    for (review, name, meta) in [
        (old, "VRM", json!({ "licenseName": "CC_BY", "texture": 0 })),
        (
            new,
            "VRMC_vrm",
            json!({ "licenseUrl": "https://vrm.dev/licenses/1.0/", "thumbnailImage": 0 }),
        ),
    ] {
        let glb = review.bake(BakeFormat::Glb).unwrap();
        let (document, baked) = (split(&glb).0, open_bytes("baked.glb", &glb, &[]).unwrap());
        assert_eq!(document["extensions"][name]["meta"], meta);
        assert_eq!(document["images"][0]["name"], "face");
        assert_eq!(baked.inspect().take.roles, review.inspect().take.roles);
        let hand = review.joint_named("leftHand").unwrap();
        let solved = review.player().layers().solved.position(hand);
        assert!(solved.distance(baked.player().layers().source.position(hand)) < 1e-4, "{name}");
    }
}

#[test]
fn an_fbx_keeps_its_blend_shapes_and_their_animation() {
    let review = open_bytes("arm.fbx", ARM, &[]).unwrap();
    let [full, thin] =
        [review.bake(BakeFormat::Glb).unwrap(), review.bake_reduced(1e-5).unwrap().0];
    let arm = stillpoint_formats::read("arm.fbx", ARM, &mut |_| Err(String::new())).unwrap().model;
    let solved =
        playback(review, |review| arm.parts[0].posed_vertices(0, &review.player().layers().solved));
    for glb in [full, thin] {
        assert_eq!(split(&glb).0["meshes"][0]["extras"]["targetNames"], json!(["puff"]));
        for (frame, solved) in solved.iter().enumerate() {
            let played = vertices(&glb, frame as f64 / 30.0);
            assert!(solved.iter().zip(played).all(|(a, b)| a.distance(b) < 1e-4), "{frame}");
        }
    }
}
