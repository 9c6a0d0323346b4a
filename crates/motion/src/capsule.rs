use glam::DVec3;

/// All points within a radius of a segment. Props are capsules, and so are a body's parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub ends: [DVec3; 2],
    pub radius_m: f64,
}

/// How one capsule stands to another.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Between their surfaces; below 0 where they overlap.
    pub distance_m: f64,
    /// The way to move the first to widen the gap.
    pub away: DVec3,
    /// Where on the first the gap is narrowest: 0 at one end and 1 at the other.
    pub along: f64,
}

impl Capsule {
    pub fn ball(centre: DVec3, radius_m: f64) -> Self {
        Self { ends: [centre; 2], radius_m }
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self { ends: self.ends.map(|end| end + by), ..self }
    }

    pub fn point_at(&self, along: f64) -> DVec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * along
    }

    /// Where on the segment `point` is nearest, from 0 to 1.
    pub fn nearest_along(&self, point: DVec3) -> f64 {
        let axis = self.ends[1] - self.ends[0];
        ((point - self.ends[0]).dot(axis) / axis.length_squared().max(1e-18)).clamp(0.0, 1.0)
    }

    pub fn gap_to(&self, other: &Self) -> Gap {
        let (own, theirs) = (self.ends[1] - self.ends[0], other.ends[1] - other.ends[0]);
        let across = own.cross(theirs);
        // Parallel segments are equally near all along, so any start will do.
        let on_line = match across.length_squared() > 1e-18 {
            true => {
                (other.ends[0] - self.ends[0]).cross(theirs).dot(across) / across.length_squared()
            }
            false => 0.5,
        };
        let near = other.point_at(other.nearest_along(self.point_at(on_line.clamp(0.0, 1.0))));
        let along = self.nearest_along(near);
        let apart = self.point_at(along) - near;
        let away = apart.try_normalize().unwrap_or_else(|| across.normalize_or(DVec3::X));
        Gap { distance_m: apart.length() - self.radius_m - other.radius_m, away, along }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;

    const POLE: Capsule = Capsule { ends: [DVec3::ZERO, dvec3(0.0, 2.0, 0.0)], radius_m: 0.25 };

    fn gap(from: DVec3, to: DVec3) -> (f64, DVec3, f64) {
        let gap = Capsule { ends: [from, to], radius_m: 0.25 }.gap_to(&POLE);
        (gap.distance_m, gap.away, gap.along)
    }

    #[test]
    fn skew_parallel_and_point_like_capsules() {
        assert_eq!(gap(dvec3(-1.0, 1.0, 2.0), dvec3(3.0, 1.0, 2.0)), (1.5, DVec3::Z, 0.25));
        assert_eq!(gap(dvec3(0.0, 3.0, 0.0), dvec3(0.0, 9.0, 0.0)), (0.5, DVec3::Y, 0.0));
        assert_eq!(gap(DVec3::X, DVec3::X), (0.5, DVec3::X, 0.0));
    }

    #[test]
    fn crossing_axes_still_give_a_way_out() {
        assert_eq!(gap(dvec3(-1.0, 1.0, 0.0), dvec3(1.0, 1.0, 0.0)), (-0.5, DVec3::Z, 0.5));
    }
}
