//! `shader.wgsl`, in the form that each target hands to wgpu.

#[cfg(not(target_family = "wasm"))]
pub(crate) fn descriptor() -> wgpu::ShaderModuleDescriptor<'static> {
    wgpu::include_wgsl!("shader.wgsl")
}

/// As `build.rs` has parsed it.
#[cfg(target_family = "wasm")]
pub(crate) fn descriptor() -> wgpu::ShaderModuleDescriptor<'static> {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/shader.bin"));
    let module = postcard::from_bytes(bytes).expect("the same version of naga has written it");
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
    wgpu::ShaderModuleDescriptor { label: None, source }
}
