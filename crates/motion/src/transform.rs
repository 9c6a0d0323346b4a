use glam::{DAffine3, DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::math::{slerp, unit_rotation};

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn from_translation(translation: DVec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Splits a matrix that has no shear. A mirror goes into the X scale.
    pub fn from_affine(affine: DAffine3) -> Self {
        let DMat3 { x_axis, y_axis, z_axis } = affine.matrix3;
        let mirror = if affine.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        let scale = DVec3::new(mirror * x_axis.length(), y_axis.length(), z_axis.length());
        let axes = DMat3::from_cols(x_axis / scale.x, y_axis / scale.y, z_axis / scale.z);
        let rotation = unit_rotation(DQuat::from_mat3(&axes).into());
        Self { translation: affine.translation, rotation, scale }
    }

    /// Past a `share` of 1, it carries on the same way.
    pub(crate) fn toward(self, other: Self, share: f64) -> Self {
        Self {
            translation: self.translation + (other.translation - self.translation) * share,
            rotation: slerp(self.rotation, other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }

    #[inline]
    pub fn to_affine(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Turn;

    #[test]
    fn splits_a_mirrored_matrix() {
        let rotation = DQuat::about_y(1.0);
        let scale = DVec3::new(2.0, -3.0, 4.0);
        let affine = Transform { translation: DVec3::X, rotation, scale }.to_affine();
        assert!(Transform::from_affine(affine).to_affine().abs_diff_eq(affine, 1e-12));
    }

    #[test]
    fn splits_a_matrix_of_zero_scale_without_nan() {
        let split = Transform::from_affine(DAffine3::ZERO);
        assert_eq!((split.rotation, split.scale), (DQuat::IDENTITY, DVec3::ZERO));
    }
}
