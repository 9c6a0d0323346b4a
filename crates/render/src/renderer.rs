use glam::DVec3;
use stillpoint_motion::{Lineup, Part};
use wgpu::TextureUsages;

use crate::{
    Orbit, bones,
    cast::Cast,
    images,
    meshes::{Mesh, Uploader},
    palette::{Instance, Look, Palette},
    pipelines::{DEPTH_FORMAT, Pipelines, SAMPLES, texture_descriptor},
    uniforms::{BACKDROP, SHADOW_MAP_SIDE, Uniforms},
};

/// Draws scenes into textures of one format, which must not be sRGB: the shader encodes that itself.
pub(crate) struct Renderer {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    instances: wgpu::Buffer,
    palette: (wgpu::Texture, wgpu::BindGroup),
    shadow_map: (wgpu::TextureView, wgpu::BindGroup),
    /// Multisampled colour and depth, of the size of the last target.
    attachments: Option<[wgpu::TextureView; 2]>,
    rod_and_ball: [Mesh; 2],
    cast: Cast,
}

/// With the limits of WebGL2, so that every back end draws the same picture.
pub(crate) async fn open_device(
    adapter: &wgpu::Adapter,
) -> Result<(wgpu::Device, wgpu::Queue), wgpu::RequestDeviceError> {
    let required_limits =
        wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await
}

pub(crate) fn buffer(
    device: &wgpu::Device,
    size: usize,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}

/// The source's sticks, the props and the marks.
fn rods_and_balls(scene: &Lineup, palette: &mut Palette) -> [Vec<Instance>; 2] {
    let sticks = scene
        .source
        .map(|(figure, nodes)| (bones::place(&figure, nodes, scene.size_m), Look::Source));
    let marks = scene
        .marks
        .iter()
        .map(|mark| (bones::place_capsules(&[mark.shape]), Look::Mark(mark.tint)));
    let mut batches = [Vec::new(), Vec::new()];
    for (placed, look) in
        sticks.into_iter().chain([(bones::place_capsules(&scene.props), Look::Prop)]).chain(marks)
    {
        for (batch, matrices) in batches.iter_mut().zip(placed) {
            batch.extend(
                matrices
                    .into_iter()
                    .map(|matrix| Instance::new(palette.extend([matrix]), look, 0.0)),
            );
        }
    }
    batches
}

impl Renderer {
    pub(crate) fn new(
        device: wgpu::Device,
        queue: wgpu::Queue,
        format: wgpu::TextureFormat,
    ) -> Self {
        let pipelines = Pipelines::new(&device, format);
        let uniforms = buffer(&device, size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM);
        let palette = Palette::texture(&device, 1);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let shadow_map =
            device.create_texture(&texture_descriptor([SHADOW_MAP_SIDE; 2], DEPTH_FORMAT, usage));
        let shadow_map = shadow_map.create_view(&Default::default());
        let mut uploader = Uploader::new(&device, &queue, &pipelines, &|_| Ok(images::white()));
        Self {
            rod_and_ball: [bones::rod(), bones::ball()].map(|shape| uploader.upload(&shape, false)),
            instances: buffer(&device, 4096, wgpu::BufferUsages::VERTEX),
            palette: (palette.clone(), pipelines.frame_group(&device, &uniforms, &palette)),
            shadow_map: (shadow_map.clone(), pipelines.shadow_group(&device, &shadow_map)),
            attachments: None,
            cast: Cast::default(),
            uniforms,
            pipelines,
            device,
            queue,
        }
    }

    /// Returns a warning for each texture that had to be left out.
    pub(crate) fn set_cast(
        &mut self,
        bodies: Vec<Vec<Part>>,
        decode: images::Decode,
    ) -> Vec<String> {
        let mut uploader = Uploader::new(&self.device, &self.queue, &self.pipelines, decode);
        self.cast = Cast::upload(bodies, &mut uploader);
        uploader.warnings
    }

    pub(crate) fn draw(&mut self, scene: &Lineup, camera: &Orbit, target: &wgpu::Texture) {
        let aspect = f64::from(target.width()) / f64::from(target.height());
        self.queue.write_buffer(
            &self.uniforms,
            0,
            bytemuck::bytes_of(&Uniforms::of(scene, camera, aspect)),
        );
        let counts = self.upload_frame(scene, camera.target_m);
        let [color, depth] = self.attachments_for(target);
        let resolved = target.create_view(&Default::default());
        let [r, g, b] = BACKDROP;

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = self.begin(&mut encoder, &[], &self.shadow_map.0);
        pass.set_pipeline(&self.pipelines.shadow);
        self.draw_meshes(&mut pass, &counts);
        drop(pass);

        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
            store: wgpu::StoreOp::Discard,
        };
        let color = wgpu::RenderPassColorAttachment {
            view: &color,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops,
        };
        let mut pass = self.begin(&mut encoder, &[Some(color)], &depth);
        pass.set_bind_group(2, &self.shadow_map.1, &[]);
        pass.set_pipeline(&self.pipelines.figure);
        self.draw_meshes(&mut pass, &counts);
        // From below, the floor would only hide the figures.
        if camera.eye_m().y > 0.0 {
            pass.set_pipeline(&self.pipelines.floor);
            pass.draw(0..6, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Returns how many instances each of [`Self::meshes`] has.
    fn upload_frame(&mut self, scene: &Lineup, target_m: DVec3) -> Vec<u32> {
        let mut palette = Palette::about(target_m);
        let mut batches = Vec::from(rods_and_balls(scene, &mut palette));
        batches.extend(self.cast.place(scene, &mut palette, &self.queue));

        if palette.rows() > self.palette.0.height() {
            self.palette.0.destroy();
            let texture = Palette::texture(&self.device, palette.rows());
            self.palette = (
                texture.clone(),
                self.pipelines.frame_group(&self.device, &self.uniforms, &texture),
            );
        }
        palette.write(&self.queue, &self.palette.0);
        let instances = batches.concat();
        let bytes: &[u8] = bytemuck::cast_slice(&instances);
        if bytes.len() as u64 > self.instances.size() {
            self.instances.destroy();
            self.instances =
                buffer(&self.device, bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
        }
        self.queue.write_buffer(&self.instances, 0, bytes);
        batches.iter().map(|batch| batch.len() as u32).collect()
    }

    fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.rod_and_ball.iter().chain(self.cast.meshes())
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass, counts: &[u32]) {
        pass.set_bind_group(0, &self.palette.1, &[]);
        let mut offset = 0;
        for (mesh, &count) in self.meshes().zip(counts).filter(|(_, count)| **count > 0) {
            pass.set_vertex_buffer(1, self.instances.slice(offset..));
            mesh.draw(pass, count);
            offset += u64::from(count) * Instance::LAYOUT.array_stride;
        }
    }

    fn attachments_for(&mut self, target: &wgpu::Texture) -> [wgpu::TextureView; 2] {
        let outgrown =
            self.attachments.take_if(|[color, _]| color.texture().size() != target.size());
        outgrown.iter().flatten().for_each(|view| view.texture().destroy());
        let create = |format| {
            let descriptor = texture_descriptor(
                [target.width(), target.height()],
                format,
                TextureUsages::RENDER_ATTACHMENT,
            );
            self.device
                .create_texture(&wgpu::TextureDescriptor { sample_count: SAMPLES, ..descriptor })
                .create_view(&Default::default())
        };
        self.attachments.get_or_insert_with(|| [target.format(), DEPTH_FORMAT].map(create)).clone()
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let depth_stencil_attachment = Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        })
    }
}
