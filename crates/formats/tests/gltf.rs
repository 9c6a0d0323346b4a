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
