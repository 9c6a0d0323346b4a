use stillpoint_motion::Wrap;
use wgpu::{BindingResource, BindingType, SamplerBindingType, TextureSampleType};

use crate::{meshes::Vertex, palette::Instance};

pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(crate) const SAMPLES: u32 = 4;

pub(crate) fn texture_descriptor(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// The shaders, and the shapes of their bind groups: 0 is the frame, 1 an image, 2 the shadow map.
pub(crate) struct Pipelines {
    pub(crate) shadow: wgpu::RenderPipeline,
    pub(crate) figure: wgpu::RenderPipeline,
    pub(crate) floor: wgpu::RenderPipeline,
    layouts: [wgpu::BindGroupLayout; 3],
}

impl Pipelines {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniforms = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layouts = [
            [uniforms, texture(TextureSampleType::Float { filterable: false })],
            [
                texture(TextureSampleType::Float { filterable: true }),
                BindingType::Sampler(SamplerBindingType::Filtering),
            ],
            [
                texture(TextureSampleType::Depth),
                BindingType::Sampler(SamplerBindingType::Comparison),
            ],
        ]
        .map(|types| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: types[binding as usize],
                count: None,
            });
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        });

        let module = device.create_shader_module(crate::shader::descriptor());
        let pipeline = |vertex: &str,
                        fragment: Option<&str>,
                        buffers: &[Option<wgpu::VertexBufferLayout>]| {
            let groups = &layouts.each_ref().map(Some)[..if fragment.is_some() { 3 } else { 2 }];
            let layout =
                wgpu::PipelineLayoutDescriptor { bind_group_layouts: groups, ..Default::default() };
            let write_mask = wgpu::ColorWrites::COLOR;
            let targets = [Some(wgpu::ColorTargetState { write_mask, ..format.into() })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(!buffers.is_empty()),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if fragment.is_some() { SAMPLES } else { 1 },
                    // What is see-through covers some samples of each pixel, and needs no sorting.
                    alpha_to_coverage_enabled: fragment.is_some() && !buffers.is_empty(),
                    ..Default::default()
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let mesh = [Some(Vertex::LAYOUT), Some(Instance::LAYOUT)];
        Self {
            shadow: pipeline("shadow_vertex", None, &mesh),
            figure: pipeline("figure_vertex", Some("figure_fragment"), &mesh),
            floor: pipeline("floor_vertex", Some("floor_fragment"), &[]),
            layouts,
        }
    }

    pub(crate) fn frame_group(
        &self,
        device: &wgpu::Device,
        uniforms: &wgpu::Buffer,
        palette: &wgpu::Texture,
    ) -> wgpu::BindGroup {
        self.group(
            device,
            0,
            [
                uniforms.as_entire_binding(),
                BindingResource::TextureView(&palette.create_view(&Default::default())),
            ],
        )
    }

    pub(crate) fn image_group(
        &self,
        device: &wgpu::Device,
        image: &wgpu::TextureView,
        wraps: [Wrap; 2],
    ) -> wgpu::BindGroup {
        let [address_mode_u, address_mode_v] = wraps.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth_sampler()
        });
        self.group(
            device,
            1,
            [BindingResource::TextureView(image), BindingResource::Sampler(&sampler)],
        )
    }

    pub(crate) fn shadow_group(
        &self,
        device: &wgpu::Device,
        map: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let compare = Some(wgpu::CompareFunction::LessEqual);
        let sampler =
            device.create_sampler(&wgpu::SamplerDescriptor { compare, ..smooth_sampler() });
        self.group(
            device,
            2,
            [BindingResource::TextureView(map), BindingResource::Sampler(&sampler)],
        )
    }

    fn group(
        &self,
        device: &wgpu::Device,
        index: usize,
        resources: [BindingResource; 2],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layouts[index],
            entries: &entries,
        })
    }
}

fn smooth_sampler() -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    }
}
