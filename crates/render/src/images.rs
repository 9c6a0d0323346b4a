use image::{RgbaImage, imageops};
use wgpu::util::{DeviceExt, TextureDataOrder};

use crate::pipelines::texture_descriptor;

/// The most that WebGL2 promises.
const LARGEST_SIDE: u32 = 2048;

pub(crate) fn white() -> RgbaImage {
    RgbaImage::from_pixel(1, 1, [255; 4].into())
}

/// Turns a texture's file into pixels, or says why not.
pub(crate) type Decode<'a> = &'a dyn Fn(&[u8]) -> Result<RgbaImage, String>;

pub(crate) fn fitted(image: RgbaImage) -> RgbaImage {
    let (width, height) = (image.width().min(LARGEST_SIDE), image.height().min(LARGEST_SIDE));
    if (width, height) == image.dimensions() {
        image
    } else {
        imageops::thumbnail(&image, width, height)
    }
}

/// With mipmaps, without which a fine texture sparkles in motion.
pub(crate) fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: RgbaImage,
) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING;
    let mut descriptor =
        texture_descriptor(image.dimensions().into(), wgpu::TextureFormat::Rgba8UnormSrgb, usage);
    let (mut pixels, mut level) = (image.to_vec(), image);
    while level.dimensions() != (1, 1) {
        level =
            imageops::thumbnail(&level, (level.width() / 2).max(1), (level.height() / 2).max(1));
        pixels.extend_from_slice(&level);
        descriptor.mip_level_count += 1;
    }
    device
        .create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, &pixels)
        .create_view(&Default::default())
}
