//! Stands the source and the ghost beside the solved figure, so that all three are seen alike.

use glam::{DAffine3, DMat3, DVec3};

/// Farther off the line of sight than this, in metres a metre, the solved figure is out of the picture.
const IN_VIEW: f64 = 0.7;

/// Where a picture is taken from, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Eye {
    pub(crate) at_m: DVec3,
    /// Of length 1.
    pub(crate) ahead: DVec3,
}

/// Moves a figure whose middle is at `centre_m` by `aside_m`, which is across the line of sight.
///
/// Moved rigidly, it would be seen from its side. So each point moves in proportion to its depth,
/// which shifts the figure's picture and changes nothing in it. Heights stay as they are.
pub(super) fn moved_aside(aside_m: DVec3, centre_m: DVec3, eye: Option<Eye>) -> DAffine3 {
    let sheared = |Eye { at_m, ahead }: Eye| {
        let depth_m = (centre_m - at_m).dot(ahead);
        let across_m = (centre_m - at_m).dot(aside_m.normalize_or_zero());
        // Whoever has moved in on a side figure has no middle one to hold it against.
        (depth_m > aside_m.length() && across_m.abs() < IN_VIEW * depth_m).then(|| {
            let lean = aside_m / depth_m;
            let shear = DMat3::from_cols(lean * ahead.x, lean * ahead.y, lean * ahead.z);
            DAffine3::from_mat3_translation(DMat3::IDENTITY + shear, -lean * at_m.dot(ahead))
        })
    };
    eye.and_then(sheared).unwrap_or(DAffine3::from_translation(aside_m))
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    const CENTRE: DVec3 = dvec3(100.0, 1.0, -40.0);
    const ASIDE: DVec3 = dvec3(1.5, 0.0, 0.0);

    #[test]
    fn every_point_shifts_equally_far_in_the_picture_from_the_front_and_from_above() {
        for ahead in [dvec3(0.0, -0.1, -1.0), dvec3(0.0, -1.0, -0.02)].map(DVec3::normalize) {
            let at_m = CENTRE - 5.0 * ahead;
            let moved = moved_aside(ASIDE, CENTRE, Some(Eye { at_m, ahead }));
            let seen = |point: DVec3| (point - at_m) / (point - at_m).dot(ahead);
            for point in [DVec3::ZERO, dvec3(0.3, -1.0, 0.6), DVec3::ONE].map(|own| CENTRE + own) {
                let shown = moved.transform_point3(point);
                assert!((seen(shown) - seen(point)).abs_diff_eq(ASIDE / 5.0, 1e-12));
                assert_eq!(shown.y, point.y);
            }
        }
    }

    #[test]
    fn an_eye_that_has_left_the_middle_figure_sees_the_side_one_as_it_is() {
        for from in [dvec3(1.5, 0.0, 2.0), dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -5.0)] {
            let eye = Eye { at_m: CENTRE + from, ahead: DVec3::NEG_Z };
            assert_eq!(moved_aside(ASIDE, CENTRE, Some(eye)), DAffine3::from_translation(ASIDE));
        }
    }
}
