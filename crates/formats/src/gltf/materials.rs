use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine2, Vec2};
use stillpoint_motion::{Material, Wrap};

use super::{
    accessors::Accessors,
    document::{Document, OptionalIndex, TextureUse},
    follow, problem, uri,
};
use crate::{Problem, SideFiles, texture};

/// A material, and how a primitive's texture coordinates reach its image.
#[derive(Clone)]
pub(super) struct Surface {
    pub(super) material: Material,
    pub(super) uv_set: usize,
    pub(super) image_from_uv: Affine2,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            material: Material::plain([0.7, 0.7, 0.7, 1.0]),
            uv_set: 0,
            image_from_uv: Affine2::IDENTITY,
        }
    }
}

/// An image that cannot be had costs only its texture, and a warning.
pub(super) fn read(
    document: &Document,
    accessors: &Accessors,
    side_files: &mut SideFiles,
    warnings: &mut Vec<Problem>,
) -> Vec<Surface> {
    let mut images = BTreeMap::new();
    let mut surfaces = Vec::new();
    for (index, material) in document.materials.iter().enumerate() {
        let color = material
            .extensions
            .specular_glossiness
            .as_ref()
            .unwrap_or(&material.pbr_metallic_roughness);
        let mut surface = Surface {
            material: Material::plain(color.factor.unwrap_or([1.0; 4])),
            ..Surface::default()
        };
        surface.material.alpha_cutoff = match material.alpha_mode.as_deref() {
            Some("MASK") => material.alpha_cutoff.unwrap_or(0.5),
            // Nothing is blended: a reviewer needs solid limbs more than soft hair.
            Some("BLEND") => 0.2,
            _ => 0.0,
        };
        if let Some(TextureUse { index: OptionalIndex(Some(texture)), tex_coord, extensions }) =
            &color.texture
        {
            let own = document.textures.get(*texture);
            let sampler = own.and_then(|own| document.samplers.get(own.sampler.0?));
            let wraps =
                ["wrapS", "wrapT"].map(|axis| wrap(sampler.and_then(|own| own[axis].as_i64())));
            let fetch = || {
                image(document, accessors, *texture, &format!("materials[{index}]"), side_files)
                    .map(|file| Wrap::attach(file, wraps))
                    .map_err(|problem| {
                        warnings.push(Problem {
                            cause: format!("{}; drawn without this texture", problem.cause),
                            ..problem
                        })
                    })
                    .ok()
            };
            let key = (own.and_then(|own| own.source()), wraps);
            surface.material.base_color_image = images.entry(key).or_insert_with(fetch).clone();
            let transform = &extensions.transform;
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            surface.image_from_uv = Affine2::from_scale_angle_translation(
                scale,
                -transform.rotation,
                transform.offset.into(),
            );
            surface.uv_set = transform.tex_coord.unwrap_or(*tex_coord);
        }
        surfaces.push(surface);
    }
    surfaces
}

fn wrap(mode: Option<i64>) -> Wrap {
    match mode {
        Some(33071) => Wrap::Clamp,
        Some(33648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn image(
    document: &Document,
    accessors: &Accessors,
    texture: usize,
    used_at: &str,
    side_files: &mut SideFiles,
) -> Result<Arc<[u8]>, Problem> {
    let source = follow(&document.textures, "textures", texture, used_at)?.source();
    let path = format!("textures[{texture}]");
    let source = source.ok_or_else(|| problem(&path, "it has no image"))?;
    let image = follow(&document.images, "images", source, &path)?;
    let path = format!("images[{source}]");
    let file = match (&image.uri, image.buffer_view.0) {
        (Some(uri), _) => uri::fetch(uri, side_files),
        (None, Some(view)) => Ok(accessors.view(view, &path)?.into()),
        (None, None) => Err("it has no data".into()),
    };
    file.and_then(texture::usable).map_err(|cause| problem(path, cause))
}
