use glam::{
    DMat4, DQuat, DVec2, DVec3,
    dcamera::rh::{proj::directx, view::look_at_mat4},
};
use stillpoint_motion::math::Turn;

const VERTICAL_FIELD_DEG: f64 = 32.0;
/// A view narrower than this keeps its width and gains height, so that the side figures stay in it.
const NARROWEST_ASPECT: f64 = 1.55;

/// A camera that circles a point in the world.
#[derive(Clone, Copy, Debug)]
pub struct Orbit {
    pub target_m: DVec3,
    /// At 0 the camera is on the +Z side of the target, and at 90 on the +X side.
    pub yaw_deg: f64,
    /// Above the horizon.
    pub pitch_deg: f64,
    pub distance_m: f64,
}

impl Orbit {
    fn rotation(&self) -> DQuat {
        DQuat::about_y(self.yaw_deg.to_radians()) * DQuat::about_x(-self.pitch_deg.to_radians())
    }

    /// To the right of the picture. It is always level.
    pub fn right(&self) -> DVec3 {
        self.rotation() * DVec3::X
    }

    #[doc(hidden)]
    pub fn eye_m(&self) -> DVec3 {
        self.target_m + self.target_to_eye()
    }

    /// A picture that is narrower than usual shows more above and below. This is how many times more.
    #[doc(hidden)]
    pub fn extra_height(aspect: f64) -> f64 {
        (NARROWEST_ASPECT / aspect).max(1.0)
    }

    pub(crate) fn target_to_eye(&self) -> DVec3 {
        self.rotation() * DVec3::Z * self.distance_m
    }

    /// Half the picture's height, a metre from the eye.
    fn half_height(aspect: f64) -> f64 {
        libm::tan(VERTICAL_FIELD_DEG.to_radians() / 2.0) * Self::extra_height(aspect)
    }

    /// For points that are given relative to the target.
    pub(crate) fn clip_from_target(&self, aspect: f64) -> DMat4 {
        let field = 2.0 * libm::atan(Self::half_height(aspect));
        directx::perspective_infinite(field, aspect, 0.03 * self.distance_m)
            * look_at_mat4(self.target_to_eye(), DVec3::ZERO, self.rotation() * DVec3::Y)
    }

    /// Where a point in the world falls in a picture of `size`, from its top left corner.
    pub fn project(&self, point: DVec3, size: DVec2) -> Option<DVec2> {
        let clip = self.clip_from_target(size.x / size.y) * (point - self.target_m).extend(1.0);
        (clip.w > 0.0).then(|| (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) / 2.0 * size)
    }

    /// Where `point` goes when it is dragged across a picture of `size`, at its own depth.
    pub fn dragged(&self, point: DVec3, drag: DVec2, size: DVec2) -> DVec3 {
        let depth = (point - self.target_m).dot(self.rotation() * DVec3::NEG_Z) + self.distance_m;
        point + (self.target_m - self.panned_target(drag, size)) * depth / self.distance_m
    }

    /// The target that makes what is at the present one follow a drag across a picture of `size`.
    fn panned_target(&self, drag: DVec2, size: DVec2) -> DVec3 {
        let metres_a_pixel = 2.0 * Self::half_height(size.x / size.y) * self.distance_m / size.y;
        self.target_m + self.rotation() * DVec3::new(-drag.x, drag.y, 0.0) * metres_a_pixel
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pan_keeps_the_point_under_the_pointer_far_from_the_origin() {
        let orbit =
            Orbit { target_m: DVec3::splat(1e5), yaw_deg: 40.0, pitch_deg: 20.0, distance_m: 5.0 };
        let (size, drag) = (DVec2::new(800.0, 600.0), DVec2::new(30.0, -12.0));
        let panned = Orbit { target_m: orbit.panned_target(drag, size), ..orbit };
        assert!(panned.project(orbit.target_m, size).unwrap().abs_diff_eq(size / 2.0 + drag, 1e-6));
        let point = orbit.target_m + DVec3::ONE;
        let [from, to] =
            [point, orbit.dragged(point, drag, size)].map(|at| orbit.project(at, size).unwrap());
        assert!((to - from).abs_diff_eq(drag, 1e-6));
    }
}
