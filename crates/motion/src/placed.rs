use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::{Transform, math::turned};

/// Exporters leave some `f32` roundings between the three numbers of an even scale.
const EVEN_WITHIN: f64 = 1e-5;
/// Past this, the squares that solving takes would soon overflow, and a GPU's numbers do.
const LARGEST_SOUND: f64 = 1e30;

/// A node in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) position: DVec3,
    /// The product of the local rotations.
    pub(crate) rotation: DQuat,
    axes: Axes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Axes {
    /// The rotation's, at this scale. Nearly all joints are so, and need no matrix.
    Even(f64),
    /// Uneven scale under rotation gives shear.
    Skewed(DMat3),
}

impl Placed {
    pub(crate) fn new(transform: Transform) -> Self {
        Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY, axes: Axes::Even(1.0) }
            .child(&transform)
    }

    #[inline(always)]
    pub(crate) fn child(&self, local: &Transform) -> Self {
        let (rotation, DVec3 { x, y, z }) = (self.rotation * local.rotation, local.scale);
        match self.axes {
            Axes::Even(scale) if (x - y).abs() + (x - z).abs() <= EVEN_WITHIN * x.abs() => {
                let turned = turned(self.rotation, local.translation * scale);
                Self { position: self.position + turned, rotation, axes: Axes::Even(scale * x) }
            }
            _ => {
                let DAffine3 { matrix3, translation } = self.skewed_child(local);
                Self { position: translation, rotation, axes: Axes::Skewed(matrix3) }
            }
        }
    }

    #[cold]
    fn skewed_child(&self, local: &Transform) -> DAffine3 {
        self.affine() * local.to_affine()
    }

    pub(crate) fn affine(&self) -> DAffine3 {
        let matrix3 = match self.axes {
            Axes::Even(scale) => DMat3::from_quat(self.rotation) * scale,
            Axes::Skewed(matrix) => matrix,
        };
        DAffine3 { matrix3, translation: self.position }
    }

    /// The translation that puts a child at `position`. Under a scale of zero it is no number.
    pub(crate) fn offset_to(&self, position: DVec3) -> DVec3 {
        match self.axes {
            Axes::Even(scale) => self.rotation.conjugate() * (position - self.position) / scale,
            Axes::Skewed(matrix) => matrix.inverse() * (position - self.position),
        }
    }

    /// Whether its place and size are numbers, and small enough to work with.
    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        let size = match &self.axes {
            Axes::Even(scale) => scale.abs() + self.rotation.w.abs(),
            Axes::Skewed(matrix) => (matrix.abs() * DVec3::ONE).element_sum(),
        };
        size + self.position.abs().element_sum() < LARGEST_SOUND
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Turn;

    #[test]
    fn even_mirrored_and_uneven_scales_give_the_product_of_the_matrices() {
        let scales =
            [DVec3::splat(2.0), DVec3::splat(-0.5), DVec3::new(1.0, 3.0, -2.0), DVec3::ONE];
        let (mut placed, mut product) = (Placed::new(Transform::IDENTITY), DAffine3::IDENTITY);
        for (scale, axis) in scales.into_iter().zip(DVec3::AXES.into_iter().cycle()) {
            let local =
                Transform { translation: DVec3::ONE, rotation: DQuat::about(axis, 0.7), scale };
            let child = placed.child(&local);
            assert!(placed.offset_to(child.position).abs_diff_eq(local.translation, 1e-12));
            (placed, product) = (child, product * local.to_affine());
            assert!(placed.affine().abs_diff_eq(product, 1e-12));
        }
    }
}
