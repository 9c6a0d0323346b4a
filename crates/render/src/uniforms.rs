use glam::{
    DVec3, DVec4, Mat4, Vec4,
    dcamera::rh::{proj::directx, view::look_at_mat4},
};
use stillpoint_motion::{Figure, Lineup};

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
    right: Vec4,
    /// See [`side_floors`].
    sides: Vec4,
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
            right: camera.right().extend(0.0).as_vec4(),
            sides: side_floors(scene, camera),
            backdrop: DVec3::from(BACKDROP).extend(scene.size_m).as_vec4(),
            occluders: std::array::from_fn(|index| {
                let (centre, radius) = scene.occluders.get(index).copied().unwrap_or_default();
                (centre - camera.target_m).extend(radius).as_vec4()
            }),
        }
    }
}

/// A side figure is sheared, so that it is seen as the middle one is. The floor's pattern under it
/// must be too, or its planted feet would seem to slide.
///
/// Gives the shear on the left and on the right, and then where each of those floors begins: all
/// in metres to the right for each metre of depth.
fn side_floors(scene: &Lineup, camera: &Orbit) -> Vec4 {
    const NOWHERE: f64 = 1e6;
    let (right, ahead) = (camera.right(), -camera.target_to_eye().normalize());
    let to_centre = scene.centre_m - camera.eye_m();
    let depth_m = to_centre.dot(ahead);
    let floor_of = |figure: Option<Figure>, way: f64| {
        let shown_ahead = figure.map_or(ahead, |own| own.shown_from_world.transform_vector3(ahead));
        let shear = shown_ahead.dot(right) / shown_ahead.dot(ahead);
        // Other actors may stand between, so a floor reaches only so far from its figure.
        let reach = (shear.abs() / 2.0).min((0.55 * scene.size_m).max(0.75) / depth_m);
        match shear * way > 1e-6 {
            true => (shear, to_centre.dot(right) / depth_m + shear - way * reach),
            false => (0.0, way * NOWHERE),
        }
    };
    let source = floor_of(scene.source.map(|(figure, _)| figure), -1.0);
    let ghost = floor_of(scene.ghost, 1.0);
    DVec4::new(source.0, ghost.0, source.1, ghost.1).as_vec4()
}
