use glam::{
    DVec3, Mat4, Vec4,
    dcamera::rh::{proj::directx, view::look_at_mat4},
};
use stillpoint_motion::Lineup;

use crate::Orbit;

pub(crate) const SHADOW_MAP_SIDE: u32 = 2048;
/// In sRGB. The floor fades into it.
pub(crate) const BACKDROP: [f64; 3] = [0.105, 0.115, 0.135];

/// As in the shader. Positions are relative to the camera's target.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Uniforms {
    clip_from_scene: Mat4,
    shadow_from_scene: Mat4,
    eye: Vec4,
    /// W is the width of a texel of the shadow map, in metres.
    to_light: Vec4,
    /// X and Z place the target in the floor's pattern, Y is the floor's height and W its radius.
    floor: Vec4,
    /// W is the character's size.
    backdrop: Vec4,
    /// W is a radius, and 0 after the last.
    occluders: [Vec4; 12],
}

impl Uniforms {
    pub(crate) fn of(scene: &Lineup, camera: &Orbit, aspect: f64) -> Self {
        // The light keeps to the viewer's left shoulder, so that no orbit ends in the dark.
        let to_light = (DVec3::Y * 1.5 + camera.right().cross(DVec3::Y) * 0.8
            - camera.right() * 0.6)
            .normalize();
        let (centre, reach) =
            (scene.centre_m - camera.target_m, (1.9 * scene.size_m).max(1.6 + scene.size_m));
        let light = directx::orthographic(-reach, reach, -reach, reach, -2.0 * reach, 6.0 * reach)
            * look_at_mat4(centre, centre - to_light, DVec3::Y);
        let in_pattern = camera.target_m.rem_euclid(DVec3::splat(2.0));
        let radius = 3.0 * camera.distance_m + 5.0 * scene.size_m;
        Self {
            clip_from_scene: camera.clip_from_target(aspect).as_mat4(),
            shadow_from_scene: light.as_mat4(),
            eye: camera.target_to_eye().extend(1.0).as_vec4(),
            to_light: to_light.extend(2.0 * reach / f64::from(SHADOW_MAP_SIDE)).as_vec4(),
            floor: in_pattern.with_y(-camera.target_m.y).extend(radius).as_vec4(),
            backdrop: DVec3::from(BACKDROP).extend(scene.size_m).as_vec4(),
            occluders: std::array::from_fn(|index| {
                let (centre, radius) = scene.occluders.get(index).copied().unwrap_or_default();
                (centre - camera.target_m).extend(radius).as_vec4()
            }),
        }
    }
}
