use std::collections::BTreeMap;

use glam::Vec3;
use stillpoint_motion::{Influence, Material, Primitive};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::{images, pipelines::Pipelines};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    position: Vec3,
    /// Zero asks for flat shading.
    normal: Vec3,
    uv: [f32; 2],
    color: [f32; 4],
    joints: [u16; 4],
    weights: [f32; 4],
    /// Of its longest edge, where that is shown.
    stretch: f32,
}

impl Vertex {
    pub(crate) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Float32x4, 9 => Float32],
    };
}

/// Morphs are applied here, and the four heaviest joints on the GPU.
fn vertices(
    primitive: &Primitive,
    is_skinned: bool,
    morph_weights: &[f64],
    stretch: &[f32],
) -> Vec<Vertex> {
    let vertex = |index: usize| {
        let (position, normal) = primitive.morphed(index, morph_weights);
        let influences = if is_skinned {
            primitive.influences_of(index)
        } else {
            &[Influence { joint: 0, weight: 1.0 }]
        };
        let heaviest = [0, 1, 2, 3].map(|rank| influences.get(rank).copied().unwrap_or_default());
        let total: f32 = heaviest.iter().map(|influence| influence.weight).sum();
        let tint = primitive.colors.get(index).unwrap_or(&[1.0; 4]);
        Vertex {
            position,
            normal,
            uv: primitive.uvs.get(index).copied().unwrap_or_default(),
            color: [0, 1, 2, 3]
                .map(|channel| primitive.material.base_color[channel] * tint[channel]),
            joints: heaviest.map(|influence| influence.joint),
            weights: heaviest.map(|influence| influence.weight / total),
            stretch: stretch.get(index).copied().unwrap_or(1.0),
        }
    };
    (0..primitive.positions.len()).map(vertex).collect()
}

/// A primitive on the GPU.
pub(crate) struct Mesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    image: (wgpu::Texture, wgpu::BindGroup),
    is_skinned: bool,
    /// Those that `vertices` holds.
    morph_weights: Vec<f64>,
}

impl Mesh {
    pub(crate) fn morph(
        &mut self,
        queue: &wgpu::Queue,
        primitive: &Primitive,
        weights: &[f64],
        stretch: &[f32],
    ) {
        if self.morph_weights != weights || !stretch.is_empty() {
            self.morph_weights = weights.to_vec();
            queue.write_buffer(
                &self.vertices,
                0,
                bytemuck::cast_slice(&vertices(primitive, self.is_skinned, weights, stretch)),
            );
        }
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, instances: u32) {
        pass.set_bind_group(1, &self.image.1, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(self.indices.size() / 4) as u32, 0, 0..instances);
    }
}

/// WebGPU would otherwise hold the memory until JavaScript next collects its garbage.
impl Drop for Mesh {
    fn drop(&mut self) {
        self.vertices.destroy();
        self.indices.destroy();
        self.image.0.destroy();
    }
}

/// Uploads primitives, and each image that they share only once.
pub(crate) struct Uploader<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    pipelines: &'a Pipelines,
    decode: images::Decode<'a>,
    images: BTreeMap<Option<*const u8>, (wgpu::Texture, wgpu::BindGroup)>,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Uploader<'a> {
    pub(crate) fn new(
        device: &'a wgpu::Device,
        queue: &'a wgpu::Queue,
        pipelines: &'a Pipelines,
        decode: images::Decode<'a>,
    ) -> Self {
        Self { device, queue, pipelines, decode, images: BTreeMap::new(), warnings: Vec::new() }
    }

    pub(crate) fn upload(&mut self, primitive: &Primitive, is_skinned: bool) -> Mesh {
        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        Mesh {
            vertices: buffer(
                bytemuck::cast_slice(&vertices(primitive, is_skinned, &[], &[])),
                usage,
            ),
            indices: buffer(bytemuck::cast_slice(&primitive.triangles), wgpu::BufferUsages::INDEX),
            image: self.image(&primitive.material),
            is_skinned,
            morph_weights: Vec::new(),
        }
    }

    fn image(&mut self, material: &Material) -> (wgpu::Texture, wgpu::BindGroup) {
        let (encoded, wraps) = material.texture().unzip();
        let upload = || {
            let decoded = encoded
                .map(|encoded| (self.decode)(encoded).map(images::fitted))
                .transpose()
                .unwrap_or_else(|error| {
                    self.warnings
                        .push(format!("a texture cannot be decoded, and is left out: {error}"));
                    None
                });
            let view =
                images::upload(self.device, self.queue, decoded.unwrap_or_else(images::white));
            (
                view.texture().clone(),
                self.pipelines.image_group(self.device, &view, wraps.unwrap_or_default()),
            )
        };
        self.images.entry(encoded.map(<[u8]>::as_ptr)).or_insert_with(upload).clone()
    }
}
