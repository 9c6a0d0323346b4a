//! Draws to images, with no window.

use std::sync::{Arc, Mutex};

use stillpoint_motion::{Lineup, Part};

use crate::{
    ContactSheet, Orbit,
    pipelines::texture_descriptor,
    renderer::{Renderer, buffer, open_device},
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Debug, thiserror::Error)]
pub enum StudioError {
    #[error(
        "there is no graphics adapter to draw with. A software one will do: on Debian or Ubuntu, \
         install `mesa-vulkan-drivers`; on Fedora, `mesa-vulkan-drivers` and `vulkan-loader`; from \
         conda-forge, `mesa-lavapipe` and `libvulkan-loader`"
    )]
    NoAdapter,
    #[error("the picture cannot be drawn: {0}")]
    Gpu(String),
}

pub(crate) fn gpu(error: impl ToString) -> StudioError {
    StudioError::Gpu(error.to_string())
}

/// The page's renderer, on any adapter of this machine.
pub struct Studio {
    renderer: Renderer,
    first_error: Arc<Mutex<Option<String>>>,
}

impl Studio {
    pub fn new() -> Result<Self, StudioError> {
        let descriptor = wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance = wgpu::Instance::new(descriptor);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let (device, queue) =
            pollster::block_on(open_device(&adapter.map_err(|_| StudioError::NoAdapter)?))
                .map_err(gpu)?;
        let first_error = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&first_error);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            slot.lock()
                .iter_mut()
                .for_each(|slot| _ = slot.get_or_insert_with(|| error.to_string()));
        }));
        Ok(Self { renderer: Renderer::new(device, queue, FORMAT), first_error })
    }

    /// The meshes of the solved figure and the ghost. Returns a warning for each texture left out.
    pub fn set_cast(&mut self, bodies: Vec<Vec<Part>>) -> Vec<String> {
        let decode =
            |encoded: &[u8]| image::load_from_memory(encoded).map_err(|error| error.to_string());
        self.renderer.set_cast(bodies, &|encoded| Ok(decode(encoded)?.into_rgba8()))
    }

    /// Draws the next cell of `sheet`, with `label` in its corner.
    pub fn draw(
        &mut self,
        scene: &Lineup,
        camera: &Orbit,
        label: &str,
        sheet: &mut ContactSheet,
    ) -> Result<(), StudioError> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target =
            self.renderer.device.create_texture(&texture_descriptor(sheet.cell, FORMAT, usage));
        self.renderer.draw(scene, camera, &target);

        let Renderer { device, queue, .. } = &self.renderer;
        let row_bytes = (4 * target.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let pixels =
            buffer(device, (row_bytes * target.height()) as usize, wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &pixels, layout };
        encoder.copy_texture_to_buffer(target.as_image_copy(), destination, target.size());
        queue.submit([encoder.finish()]);
        pixels.map_async(wgpu::MapMode::Read, .., drop);
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(gpu)?;
        if let Some(error) = self.first_error.lock().map_err(gpu)?.take() {
            return Err(gpu(error));
        }
        sheet.push(&pixels.get_mapped_range(..).map_err(gpu)?, row_bytes as usize, label);
        Ok(())
    }
}
