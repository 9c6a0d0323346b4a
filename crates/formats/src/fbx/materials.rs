use std::{collections::BTreeMap, sync::Arc};

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Material, Wrap};

use super::{affine, problem};
use crate::{Problem, SideFiles, gltf::uri, texture};

/// A material, and how a mesh's texture coordinates reach its image.
pub(super) struct Surface<'a> {
    pub(super) material: Material,
    uv_set: &'a str,
    image_from_uv: DAffine3,
}

impl Surface<'_> {
    pub(super) fn plain(color: [f32; 4]) -> Self {
        Self { material: Material::plain(color), uv_set: "", image_from_uv: DAffine3::IDENTITY }
    }

    /// Where a corner lies in the image, with V running down.
    pub(super) fn uv(&self, mesh: &ufbx::Mesh, corner: usize) -> Option<[f32; 2]> {
        let named = mesh.uv_sets.iter().find(|set| *set.name == *self.uv_set);
        let uvs = named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
        let uv = uvs.exists.then(|| uvs[corner])?;
        let at = self.image_from_uv.transform_point3(DVec3::new(uv.x, uv.y, 0.0));
        Some([at.x as f32, 1.0 - at.y as f32])
    }
}

pub(super) const GREY: [f32; 4] = [0.7, 0.7, 0.7, 1.0];

/// An image that cannot be had costs only its texture, and a warning.
pub(super) fn read<'a>(
    scene: &'a ufbx::Scene,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Vec<Surface<'a>> {
    let (mut images, mut surfaces) = (BTreeMap::new(), Vec::new());
    for material in &scene.materials {
        let mut warn = |cause: String| warnings.push(problem(&material.element.name, cause));
        let map = &material.pbr.base_color;
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        let color = [x, y, z, 1.0].map(|lane| if lane > 0.0 { lane.min(1.0) as f32 } else { 0.0 });
        let mut surface = Surface::plain(if map.has_value { color } else { GREY });
        if let Some(texture) = map.texture.as_deref() {
            if texture.file_textures.count > 1 {
                warn("its colour mixes several textures, and only the first is drawn".into());
            }
            let texture = texture.file_textures.first().map_or(texture, |file| file);
            let wraps = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
                ufbx::WrapMode::Repeat => Wrap::Repeat,
                ufbx::WrapMode::Clamp => Wrap::Clamp,
            });
            let fetch = || {
                let image = image(texture, side_files).map(|file| Wrap::attach(file, wraps));
                image.map_err(|cause| warn(format!("{cause}; drawn without this texture"))).ok()
            };
            let key = (&*texture.relative_filename, wraps);
            if let Some(image) = images.entry(key).or_insert_with(fetch) {
                // A texture takes the place of the colour.
                surface = Surface { uv_set: &texture.uv_set, ..Surface::plain([1.0; 4]) };
                surface.material.base_color_image = Some(image.clone());
                // Despite its name, this is the one by which a `Scaling` of 2 tiles twice.
                let placing = affine(&texture.texture_to_uv);
                if placing.is_finite() && placing.matrix3.determinant() != 0.0 {
                    surface.image_from_uv = placing;
                } else {
                    warn("its texture is swapped or flattened, which is not read".into());
                }
            }
        }
        surfaces.push(surface);
    }
    surfaces
}

/// Embedded, or else beside the file. The folders that its name gives are the artist's own.
fn image(texture: &ufbx::Texture, side_files: &mut SideFiles) -> Result<Arc<[u8]>, String> {
    let name = texture.filename.rsplit(['/', '\\']).next().unwrap_or_default();
    let file = if !texture.content.is_empty() {
        texture.content[..].into()
    } else if name.is_empty() && texture.relative_filename.is_empty() {
        return Err(format!("the texture `{}` has no image file", texture.element.name));
    } else {
        uri::fetch(&texture.relative_filename, side_files)
            .or_else(|_| uri::fetch(name, side_files))?
    };
    texture::usable(file).map_err(|cause| format!("{name}: {cause}"))
}
