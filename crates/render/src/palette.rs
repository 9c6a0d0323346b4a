//! A frame's matrices and instances. The matrices go in a texture, since WebGL2 has no storage buffers.

use glam::{DAffine3, DMat4, DVec3, Mat4};
use stillpoint_motion::Tint;

use crate::pipelines::texture_descriptor;

/// As in the shader.
const MATRICES_A_ROW: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum Look {
    Solved,
    Ghost,
    Source,
    Prop,
    Veil(Tint),
    Mark(Tint),
    /// With the first matrix of the pose that it is measured against.
    Heat(u32),
    Stretch,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The first matrix, the look as the shader numbers it, and the first matrix for heat.
    indices: [u32; 3],
    alpha_cutoff: f32,
    tint: Tint,
}

impl Instance {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Uint32x3, 7 => Float32, 8 => Unorm8x4],
    };

    pub(crate) fn new(first_matrix: u32, look: Look, alpha_cutoff: f32) -> Self {
        let (number, other, tint) = match look {
            Look::Solved => (0, 0, [255; 4]),
            Look::Ghost => (1, 0, [255; 4]),
            Look::Source => (2, 0, [255; 4]),
            Look::Prop => (3, 0, [255; 4]),
            Look::Heat(other) => (4, other, [255; 4]),
            Look::Stretch => (5, 0, [255; 4]),
            Look::Veil(tint) => (6, 0, tint),
            Look::Mark(tint) => (7, 0, tint),
        };
        Self { indices: [first_matrix, number, other], alpha_cutoff, tint }
    }
}

pub(crate) struct Palette {
    /// Taken from every position while it is still `f64`.
    origin: DVec3,
    matrices: Vec<Mat4>,
}

impl Palette {
    pub(crate) fn about(origin: DVec3) -> Self {
        Self { origin, matrices: Vec::new() }
    }

    /// Returns the index of the first.
    pub(crate) fn extend(&mut self, matrices: impl IntoIterator<Item = DAffine3>) -> u32 {
        let first = self.matrices.len() as u32;
        let relative =
            |matrix: DAffine3| DAffine3 { translation: matrix.translation - self.origin, ..matrix };
        self.matrices
            .extend(matrices.into_iter().map(|matrix| DMat4::from(relative(matrix)).as_mat4()));
        first
    }

    pub(crate) fn rows(&self) -> u32 {
        self.matrices.len().div_ceil(MATRICES_A_ROW).max(1) as u32
    }

    pub(crate) fn texture(device: &wgpu::Device, rows: u32) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        device.create_texture(&texture_descriptor(
            [4 * MATRICES_A_ROW as u32, rows],
            wgpu::TextureFormat::Rgba32Float,
            usage,
        ))
    }

    pub(crate) fn write(mut self, queue: &wgpu::Queue, texture: &wgpu::Texture) {
        let size = wgpu::Extent3d { height: self.rows(), ..texture.size() };
        self.matrices.resize(size.height as usize * MATRICES_A_ROW, Mat4::ZERO);
        let bytes_per_row = Some((MATRICES_A_ROW * size_of::<Mat4>()) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        queue.write_texture(
            texture.as_image_copy(),
            bytemuck::cast_slice(&self.matrices),
            layout,
            size,
        );
    }
}
