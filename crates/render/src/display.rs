use std::sync::Arc;

use image::RgbaImage;
use stillpoint_motion::{Lineup, Part};
use wgpu::CurrentSurfaceTexture;

use crate::{Orbit, renderer::Renderer};

#[derive(Debug, thiserror::Error)]
pub enum DisplayError {
    #[error(transparent)]
    Surface(#[from] wgpu::CreateSurfaceError),
    #[error(transparent)]
    Adapter(#[from] wgpu::RequestAdapterError),
    #[error(transparent)]
    Device(#[from] wgpu::RequestDeviceError),
    #[error("the surface offers no 8-bit colour format")]
    Format,
}

/// A renderer on a canvas or a window.
pub struct Display {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    backend: wgpu::Backend,
    renderer: Renderer,
}

impl Display {
    /// Uses WebGPU where a browser has it, and WebGL2 where not. `report` hears of GPU errors.
    pub async fn new(
        target: wgpu::SurfaceTarget<'static>,
        report: fn(String),
    ) -> Result<Self, DisplayError> {
        let instance = wgpu::util::new_instance_with_webgpu_detection(
            wgpu::InstanceDescriptor::new_without_display_handle(),
        )
        .await;
        let surface = instance.create_surface(target)?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = crate::renderer::open_device(&adapter).await?;
        device.on_uncaptured_error(Arc::new(move |error| report(error.to_string())));

        // The default is sRGB on one back end and not on the other, which would change the picture.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(|format| plain.contains(format));
        let (config, format) =
            surface.get_default_config(&adapter, 1, 1).zip(format).ok_or(DisplayError::Format)?;
        let config = wgpu::SurfaceConfiguration { format, ..config };
        surface.configure(&device, &config);
        Ok(Self {
            surface,
            config,
            backend: adapter.get_info().backend,
            renderer: Renderer::new(device, queue, format),
        })
    }

    /// WebGPU's news of a lost device. WebGL2 tells its canvas instead.
    pub fn on_loss(&self, lost: fn()) {
        self.renderer.device.set_device_lost_callback(move |_, _| lost());
    }

    pub fn backend(&self) -> &'static str {
        if self.backend == wgpu::Backend::Gl { "WebGL2" } else { "WebGPU" }
    }

    /// The meshes of the solved figure, and then of each other actor. Returns a warning for each texture left out.
    ///
    /// `decode` turns a texture's file into its width and its RGBA pixels.
    pub fn set_cast(
        &mut self,
        bodies: Vec<Vec<Part>>,
        decode: impl Fn(&[u8]) -> Result<(u32, Vec<u8>), String>,
    ) -> Vec<String> {
        self.renderer.set_cast(bodies, &|encoded| {
            let (width, pixels) = decode(encoded)?;
            let height = (pixels.len() as u32 / 4).checked_div(width).filter(|&height| height > 0);
            height
                .and_then(|height| RgbaImage::from_raw(width, height, pixels))
                .ok_or("it has no pixels".into())
        })
    }

    /// Draws `scene` at a size in pixels. Returns false if the surface could not take a picture.
    pub fn draw(&mut self, scene: &Lineup, camera: &Orbit, size: [u32; 2]) -> bool {
        let device = &self.renderer.device;
        let [width, height] =
            size.map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        if (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(device, &self.config);
        }
        let (CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture)) =
            self.surface.get_current_texture()
        else {
            return false;
        };
        self.renderer.draw(scene, camera, &picture.texture);
        self.renderer.queue.present(picture);
        true
    }
}

#[cfg(target_family = "wasm")]
impl Display {
    /// As [`Self::new`], on a canvas.
    pub async fn on_canvas(
        canvas: wgpu::web_sys::HtmlCanvasElement,
        report: fn(String),
    ) -> Result<Self, DisplayError> {
        Self::new(wgpu::SurfaceTarget::Canvas(canvas), report).await
    }
}
