//! The parts of a glTF's JSON that are read. Numbers stay `f64`, and indices are checked on use.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::problem;
use crate::{Place, Problem};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Option<Asset>,
    pub(super) extensions: BTreeMap<String, Value>,
    pub(super) extensions_used: Value,
    pub(super) extensions_required: Value,
    pub(super) scene: usize,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) skins: Vec<Skin>,
    pub(super) animations: Vec<Animation>,
    pub(super) materials: Vec<Material>,
    pub(super) textures: Vec<Texture>,
    pub(super) samplers: Value,
    pub(super) images: Vec<Image>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
    pub(super) extras: serde_json::Value,
}

impl Document {
    pub(super) fn parse(json: &str) -> Result<Self, Problem> {
        // Version 1 has another shape altogether, so its number is the only useful thing to say.
        #[derive(Deserialize)]
        struct Header {
            asset: Option<Asset>,
        }
        let parsed: Result<Self, _> =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json));
        match parsed {
            Ok(document) => check_version(document.asset.as_ref()).map(|()| document),
            Err(error) if error.inner().is_data() => {
                if let Ok(header) = serde_json::from_str::<Header>(json) {
                    check_version(header.asset.as_ref())?;
                }
                Err(problem(error.path(), error.inner()))
            }
            Err(error) => {
                let error = error.inner();
                Err(Problem::at(Place::Line(error.line()), format!("the JSON is broken: {error}")))
            }
        }
    }
}

fn check_version(asset: Option<&Asset>) -> Result<(), Problem> {
    match asset {
        Some(Asset { version }) if version.starts_with('2') => Ok(()),
        Some(Asset { version }) => {
            Err(problem("asset.version", format!("only glTF 2 is supported, not {version}")))
        }
        None => Err(problem("asset", "it is missing, so this JSON is no glTF file")),
    }
}

/// Early UniVRM wrote -1 for an index that it should have left out.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct OptionalIndex(pub(super) Option<usize>);

impl TryFrom<Value> for OptionalIndex {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        match written.as_u64().and_then(|index| index.try_into().ok()) {
            None if !written.is_null() && written != -1 => Err(format!("{written} is no index")),
            index => Ok(Self(index)),
        }
    }
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Option<String>,
    pub(super) children: Vec<usize>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: [f64; 3],
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) mesh: OptionalIndex,
    pub(super) skin: OptionalIndex,
    pub(super) weights: Option<Vec<f64>>,
    extensions: Value,
}

impl Node {
    /// And so are all below it.
    pub(super) fn is_hidden(&self) -> bool {
        self.extensions["KHR_node_visibility"]["visible"] == false
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Vec<f64>,
    /// By custom, it names the morph targets.
    pub(super) extras: Value,
}

/// Of a primitive or of a morph target.
#[derive(Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub(super) struct Attributes {
    pub(super) indices: BTreeMap<String, usize>,
    /// Early UniVRM named a morph target among its attributes.
    pub(super) name: Option<String>,
}

impl TryFrom<BTreeMap<String, Value>> for Attributes {
    type Error = String;

    fn try_from(written: BTreeMap<String, Value>) -> Result<Self, String> {
        let mut attributes = Self::default();
        for (key, value) in written {
            if let "extra" | "extras" | "extensions" = key.as_str() {
                let name = value["targetName"].as_str().or(value["name"].as_str());
                attributes.name = attributes.name.or(name.map(Into::into));
            } else {
                let OptionalIndex(index) =
                    value.try_into().map_err(|cause| format!("{key}: {cause}"))?;
                attributes.indices.extend(index.map(|index| (key, index)));
            }
        }
        Ok(attributes)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) targets: Vec<Attributes>,
    pub(super) indices: OptionalIndex,
    pub(super) material: OptionalIndex,
    pub(super) mode: Option<u32>,
    pub(super) extensions: PrimitiveExtensions,
    /// UniVRM names the morph targets here.
    pub(super) extras: Value,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: usize,
    /// Draco's own id for each.
    pub(super) attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<usize>,
    pub(super) inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub(super) name: Option<String>,
    pub(super) channels: Vec<Channel>,
    pub(super) samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub(super) sampler: usize,
    pub(super) target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    node: Option<usize>,
    path: String,
    #[serde(default)]
    extensions: Value,
}

impl Target {
    /// As `KHR_animation_pointer` writes it, such as `/nodes/3/rotation`.
    pub(super) fn pointer(&self) -> String {
        match (self.node, self.extensions["KHR_animation_pointer"]["pointer"].as_str()) {
            (_, Some(pointer)) if self.path == "pointer" => pointer.into(),
            (Some(node), _) => format!("/nodes/{node}/{}", self.path),
            (None, _) => self.path.clone(),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub(super) input: usize,
    pub(super) output: usize,
    pub(super) interpolation: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub(super) pbr_metallic_roughness: BaseColor,
    pub(super) alpha_mode: Option<String>,
    pub(super) alpha_cutoff: Option<f32>,
    pub(super) extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub(super) specular_glossiness: Option<BaseColor>,
}

#[derive(Default, Deserialize)]
pub(super) struct BaseColor {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub(super) factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    pub(super) texture: Option<TextureUse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureUse {
    #[serde(default)]
    pub(super) index: OptionalIndex,
    #[serde(default)]
    pub(super) tex_coord: usize,
    #[serde(default)]
    pub(super) extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct TextureExtensions {
    #[serde(default, rename = "KHR_texture_transform")]
    pub(super) transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TextureTransform {
    pub(super) offset: [f32; 2],
    pub(super) rotation: f32,
    pub(super) scale: Option<[f32; 2]>,
    #[serde(rename = "texCoord")]
    pub(super) tex_coord: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Texture {
    #[serde(default)]
    source: OptionalIndex,
    #[serde(default)]
    pub(super) sampler: OptionalIndex,
    #[serde(default)]
    extensions: BTreeMap<String, Value>,
}

impl Texture {
    /// Its PNG or JPEG, or else its WebP, or else the image of any other extension.
    pub(super) fn source(&self) -> Option<usize> {
        let mut extensions =
            self.extensions.get("EXT_texture_webp").into_iter().chain(self.extensions.values());
        self.source.0.or_else(|| extensions.find_map(|own| own["source"].as_u64()?.try_into().ok()))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Image {
    pub(super) uri: Option<String>,
    #[serde(default)]
    pub(super) buffer_view: OptionalIndex,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default)]
    pub(super) buffer_view: OptionalIndex,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) component_type: u32,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: usize,
    #[serde(rename = "type")]
    pub(super) shape: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: usize,
    pub(super) indices: SparseList,
    pub(super) values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    pub(super) buffer_view: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    #[serde(default)]
    pub(super) component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: usize,
    pub(super) byte_length: usize,
    pub(super) byte_stride: Option<usize>,
    #[serde(default)]
    pub(super) extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<super::meshopt::Packed>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}
