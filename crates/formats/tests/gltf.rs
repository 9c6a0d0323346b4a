use base64::{Engine, prelude::BASE64_STANDARD};
use glam::DVec3;
use serde_json::{Value, json};
use stillpoint_formats::{Loaded, Problem, read};
use stillpoint_motion::{Pose, Transform};

const REED: &str = include_str!("../../../flags/inputs/reed.gltf");
const BUFFER: &[u8] = include_bytes!("../../../flags/inputs/reed.bin");

fn edited(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut document = serde_json::from_str(REED).unwrap();
    edit(&mut document);
    document.to_string().into_bytes()
}

fn load(bytes: &[u8]) -> Result<Loaded, Problem> {
    read("reed.gltf", bytes, &mut |path| {
        if path == "reed.bin" { Ok(BUFFER.into()) } else { Err(format!("{path} is missing")) }
    })
}

fn as_glb() -> Vec<u8> {
    let json = edited(|document| document["buffers"][0] = json!({}));
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let body = [chunk(b"JSON", &json), chunk(b"BIN\0", BUFFER)].concat();
    [b"glTF\x02\0\0\0", &(12 + body.len() as u32).to_le_bytes()[..], &body].concat()
}

/// A corner of the reed's top.
fn corner(loaded: &Loaded, clip: usize, time_s: f64) -> DVec3 {
    let mut pose = Pose::rest(&loaded.model.skeleton, Transform::IDENTITY);
    loaded.model.clips[clip].sample(time_s, &mut pose);
    loaded.model.parts[0].posed_vertices(0, &pose)[10]
}

#[test]
fn morphs_then_skins_with_joints_that_share_a_name() {
    for loaded in [load(REED.as_bytes()).unwrap(), load(&as_glb()).unwrap()] {
        assert!(corner(&loaded, 0, 1.0).abs_diff_eq(DVec3::new(-1.0, 1.375, 0.375), 1e-6));
        assert_eq!(corner(&loaded, 1, 0.99), DVec3::new(0.125, 2.0, 0.125));
        assert_eq!(corner(&loaded, 1, 1.0), DVec3::new(0.125, 2.0, 0.625));
    }
}

#[test]
fn node_positions_keep_more_than_f32() {
    let far = edited(|document| document["nodes"][0]["translation"] = json!([16_777_217.75, 0, 0]));
    assert_eq!(corner(&load(&far).unwrap(), 0, 0.0).x, 16_777_217.875);
}

#[test]
fn a_sparse_accessor_overrides_zeros() {
    let sparse = edited(|document| {
        // The morph becomes one offset: the first position, given to the first vertex of a triangle.
        let indices = json!({ "bufferView": 4, "byteOffset": 50, "componentType": 5121 });
        let sparse = json!({ "count": 1, "indices": indices, "values": { "bufferView": 0 } });
        document["accessors"][1] =
            json!({ "componentType": 5126, "type": "VEC3", "count": 12, "sparse": sparse });
    });
    assert!(corner(&load(&sparse).unwrap(), 0, 1.0).abs_diff_eq(DVec3::new(-1.0, 1.0, 0.0), 1e-6));
}

#[test]
fn a_missing_image_costs_only_its_texture() {
    let textured = edited(|document| {
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0 });
        document["textures"] = json!([{ "source": 0 }]);
        document["images"] = json!([{ "uri": "bark.png" }]);
    });
    let warning = load(&textured).unwrap().warnings[0].to_string();
    assert_eq!(warning, "reed.gltf: images[0]: bark.png is missing; drawn without this texture");
}

#[test]
fn errors_name_the_file_place_and_cause() {
    for (pointer, value, message) in [
        ("/buffers/0/uri", json!("gone.bin"), "buffers[0]: gone.bin is missing"),
        (
            "/accessors/0/count",
            json!(4_000_000_000u32),
            "accessors[0]: it counts 4000000000 elements",
        ),
        ("/accessors/2/count", json!(3), "meshes[0].primitives[0]: JOINTS_0 has 3 elements for 12"),
        ("/nodes/0/children", json!([0]), "nodes: node 0 has a loop"),
        ("/nodes/2/mesh", json!(5), "nodes[2].mesh: it refers to meshes[5]"),
        ("/nodes/1/translation", json!("up"), "nodes[1].translation: invalid type"),
        ("/skins/0/joints", json!([0]), "meshes[0]: it refers to the skin's joints[1]"),
        (
            "/animations/0/samplers/1/output",
            json!(0),
            "animations[0].samplers[1]: its keys need 3 values",
        ),
        ("/asset/version", json!("1.0"), "asset.version: only glTF 2"),
    ] {
        let error =
            load(&edited(|document| *document.pointer_mut(pointer).unwrap() = value)).unwrap_err();
        assert!(error.to_string().starts_with(&format!("reed.gltf: {message}")), "{error}");
    }
}

#[test]
fn a_glb_cut_anywhere_says_so() {
    let glb = as_glb();
    for length in 4..glb.len() {
        assert!(load(&glb[..length]).unwrap_err().cause.ends_with("Was it cut short?"), "{length}");
    }
}

fn vertices(bytes: &[u8], clip: usize, time_s: f64) -> Vec<DVec3> {
    let model = load(bytes).unwrap().model;
    let mut pose = Pose::rest(&model.skeleton, Transform::IDENTITY);
    model.clips[clip].sample(time_s, &mut pose);
    let (part, corners) = (&model.parts[0], model.parts[0].posed_vertices(0, &pose));
    let centre =
        |triangle: &[u32; 3]| triangle.iter().map(|&at| corners[at as usize]).sum::<DVec3>() / 3.0;
    part.primitives[0].triangles.iter().map(centre).collect()
}

#[test]
fn draco_and_quantised_meshopt_give_the_plain_files_triangles() {
    let plain = vertices(REED.as_bytes(), 0, 1.0);
    for packed in
        [&include_bytes!("inputs/reed-draco.glb")[..], include_bytes!("inputs/reed-meshopt.glb")]
    {
        let found = vertices(packed, 0, 1.0);
        assert_eq!(found.len(), plain.len());
        assert!(
            plain.iter().all(|centre| found.iter().any(|own| own.distance(*centre) < 2e-3)),
            "{found:?}"
        );
    }
}

/// Adds an accessor of floats, and gives its index.
fn floats(document: &mut Value, shape: &str, count: usize, numbers: &[f32]) -> usize {
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let mut push = |list: &str, item| {
        document[list].as_array_mut().unwrap().push(item);
        document[list].as_array().unwrap().len() - 1
    };
    let buffer = push(
        "buffers",
        json!({ "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes)) }),
    );
    let view = push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
    push(
        "accessors",
        json!({ "bufferView": view, "componentType": 5126, "type": shape, "count": count }),
    )
}

/// The corner of the reed's top, after `edit`.
fn corner_with(edit: impl FnOnce(&mut Value), clip: usize, time_s: f64) -> DVec3 {
    corner(&load(&edited(edit)).unwrap(), clip, time_s)
}

#[test]
fn a_second_set_of_weights_counts_and_their_sum_need_not_be_one() {
    let eight = |document: &mut Value| {
        let (joints, weights) =
            (floats(document, "VEC4", 12, &[0.0; 48]), floats(document, "VEC4", 12, &[0.75; 48]));
        let attributes = &mut document["meshes"][0]["primitives"][0]["attributes"];
        (attributes["JOINTS_1"], attributes["WEIGHTS_1"]) = (json!(joints), json!(weights));
    };
    // A quarter bends with the top joint, and the rest stays with the root.
    let expected = 0.25 * DVec3::new(-1.0, 1.375, 0.375) + 0.75 * DVec3::new(0.375, 2.0, 0.375);
    assert!(corner_with(eight, 0, 1.0).abs_diff_eq(expected, 1e-6));
}

#[test]
fn binds_may_be_missing_and_a_root_may_have_any_scale() {
    let unbound = |document: &mut Value| document["skins"][0] = json!({ "joints": [0, 1] });
    assert_eq!(corner_with(unbound, 1, 0.0), DVec3::new(0.125, 3.0, 0.125));
    for scale in [[-1.0, 1.0, 1.0], [0.0; 3], [0.01; 3]] {
        let scaled = |document: &mut Value| {
            document["nodes"][0] = json!({ "children": [1], "scale": scale })
        };
        assert!(
            corner_with(scaled, 1, 0.0)
                .abs_diff_eq(DVec3::new(0.125, 2.0, 0.125) * DVec3::from(scale), 1e-9)
        );
    }
}

#[test]
fn keys_may_start_late_or_be_single_but_not_go_back() {
    let keyed = |times: &'static [f32]| {
        move |document: &mut Value| {
            let values = &[4.0, 0.0, 0.0, 8.0, 0.0, 0.0][..3 * times.len()];
            let (input, output) = (
                floats(document, "SCALAR", times.len(), times),
                floats(document, "VEC3", times.len(), values),
            );
            document["animations"][1]["samplers"][0] = json!({ "input": input, "output": output });
        }
    };
    assert_eq!(
        [0.0, 1.5, 9.0].map(|time_s| corner_with(keyed(&[1.0, 2.0]), 1, time_s).x),
        [4.125, 6.125, 8.125]
    );
    assert_eq!([0.0, 9.0].map(|time_s| corner_with(keyed(&[1.0]), 1, time_s).x), [4.125; 2]);
    for times in [&[2.0, 1.0], &[0.0, f32::NAN]] {
        assert!(load(&edited(keyed(times))).is_err());
    }
}

#[test]
fn a_channel_with_no_target_is_counted_and_a_webp_is_found() {
    let loaded = load(&edited(|document| {
        document["animations"][0]["channels"][1]["target"] = json!({ "path": "pointer" });
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0 });
        document["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        document["images"] = json!([{ "uri": "data:image/webp;base64,UklGRg==" }]);
    }))
    .unwrap();
    assert!(
        loaded.warnings[0].to_string().starts_with("reed.gltf: animations[0]: 1 of its channels")
    );
    assert_eq!(
        loaded.model.parts[0].primitives[0].material.base_color_image.as_deref(),
        Some(&b"RIFF"[..])
    );
}

#[test]
fn limits_lie_above_real_use() {
    let nodes = |count| {
        load(
            json!({ "asset": { "version": "2.0" }, "nodes": vec![json!({}); count] })
                .to_string()
                .as_bytes(),
        )
    };
    assert!(
        nodes(16_384).is_ok() && nodes(16_385).unwrap_err().cause.contains("the limit is 16384")
    );
    assert!(
        stillpoint_formats::check_size(1 << 31).is_ok()
            && stillpoint_formats::check_size((1 << 31) + 1).is_err()
    );
}

#[test]
fn pointers_key_single_morphs_in_their_own_ways() {
    let loaded = load(&edited(|document| {
        let primitive = &mut document["meshes"][0]["primitives"][0];
        primitive["targets"] = json!(vec![primitive["targets"][0].clone(); 4]);
        document["meshes"][0]["weights"] = json!([0, 0, 0, 0.25]);
        let node = mesh_node(document);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (morph, (interpolation, times, values)) in [
            ("LINEAR", [0.0, 2.0], &[0.0, 1.0][..]),
            ("STEP", [0.0, 1.0], &[0.0, 1.0]),
            ("CUBICSPLINE", [0.0, 2.0], &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        ]
        .into_iter()
        .enumerate()
        {
            let [input, output] =
                [&times, values].map(|list| floats(document, "SCALAR", list.len(), list));
            samplers
                .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
            let pointer = json!({ "pointer": format!("/nodes/{node}/weights/{morph}") });
            let target =
                json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": pointer } });
            channels.push(json!({ "sampler": morph, "target": target }));
        }
        document["animations"] = json!([{ "samplers": samplers, "channels": channels }]);
    }))
    .unwrap();
    let mut pose = Pose::rest(&loaded.model.skeleton, Transform::IDENTITY);
    for (time_s, weights) in [(0.5, [0.25, 0.0, 0.15625, 0.25]), (1.0, [0.5, 1.0, 0.5, 0.25])] {
        loaded.model.clips[0].sample(time_s, &mut pose);
        assert_eq!(pose.morph_weights(loaded.model.parts[0].node), weights);
    }
}

fn mesh_node(document: &Value) -> usize {
    document["nodes"].as_array().unwrap().iter().position(|node| node["mesh"] == 0).unwrap()
}

#[test]
fn a_hidden_parent_hides_a_visible_child() {
    let hidden = edited(|document| {
        let visibility = |visible| json!({ "KHR_node_visibility": { "visible": visible } });
        let node = mesh_node(document);
        document["nodes"][node]["extensions"] = visibility(true);
        let parent = json!({ "children": [node], "extensions": visibility(false) });
        document["nodes"].as_array_mut().unwrap().push(parent);
        document["scenes"] = json!([]);
    });
    assert!(load(&hidden).unwrap().model.parts.is_empty());
}

#[test]
fn early_univrm_names_its_morphs_and_writes_minus_one_for_nothing() {
    let with_index = |index: i32| {
        load(&edited(|document| {
            document["meshes"][0]["extras"] = json!({});
            let primitive = &mut document["meshes"][0]["primitives"][0];
            primitive["material"] = json!(index);
            primitive["targets"][0]["NORMAL"] = json!(index);
            primitive["targets"][0]["extra"] = json!({ "targetName": "smile" });
        }))
    };
    assert_eq!(with_index(-1).unwrap().model.parts[0].morph_named("smile"), Some(0));
    assert!(with_index(-2).unwrap_err().cause.contains("-2 is no index"));
}

#[test]
fn what_changes_the_picture_and_is_not_read_is_named() {
    let loaded = load(&edited(|document| {
        document["extensionsUsed"] = json!(["VRMC_springBone", "KHR_xmp_json_ld"]);
        document["meshes"][0]["primitives"][0]["mode"] = json!(1);
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({ "index": 0 });
        document["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
        document["images"] = json!([{ "uri": "data:image/ktx2;base64,q0tUWA==" }]);
    }))
    .unwrap();
    let expected = ["VRMC_springBone is not read", "points and lines", "its format is KTX2"];
    assert_eq!(loaded.warnings.len(), expected.len(), "{:?}", loaded.warnings);
    for (warning, words) in loaded.warnings.iter().zip(expected) {
        assert!(warning.cause.contains(words), "{warning}");
    }
}
