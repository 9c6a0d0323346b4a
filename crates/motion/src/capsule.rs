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
        Self { ends: [self.ends[0] + by, self.ends[1] + by], ..self }
    }

    #[inline]
    pub fn point_at(&self, along: f64) -> DVec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * along
    }

    /// Where on the segment `point` is nearest, from 0 to 1.
    #[inline]
    pub fn nearest_along(&self, point: DVec3) -> f64 {
        let axis = self.ends[1] - self.ends[0];
        ((point - self.ends[0]).dot(axis) / axis.length_squared().max(1e-18)).clamp(0.0, 1.0)
    }

    /// A quick test by their bounding boxes. Where it is false, they may still be that far apart.
    #[inline(always)]
    pub fn is_surely_clear_of(&self, other: &Self, gap_m: f64) -> bool {
        // Everything is doubled, which spares halving.
        let reach = 2.0 * (self.radius_m + other.radius_m + gap_m);
        let apart = (self.ends[0] + self.ends[1] - (other.ends[0] + other.ends[1])).abs();
        let free = apart - self.axis().abs() - other.axis().abs();
        free.y > reach || free.x > reach || free.z > reach
    }

    /// Between their surfaces; below 0 where they overlap.
    #[inline]
    pub fn distance_to(&self, other: &Self) -> f64 {
        self.nearest_to(other).0.length() - self.radius_m - other.radius_m
    }

    pub fn gap_to(&self, other: &Self) -> Gap {
        let (apart, along) = self.nearest_to(other);
        let apart_m = apart.length();
        let away = match apart_m > 1e-100 {
            true => apart * apart_m.recip(),
            false => self.axis().cross(other.axis()).normalize_or(DVec3::X),
        };
        Gap { distance_m: apart_m - self.radius_m - other.radius_m, away, along }
    }

    fn axis(&self) -> DVec3 {
        self.ends[1] - self.ends[0]
    }

    /// The shortest way from the other's segment to this one, and where on this one it ends.
    #[inline(always)]
    fn nearest_to(&self, other: &Self) -> (DVec3, f64) {
        let (own, theirs, apart) = (self.axis(), other.axis(), self.ends[0] - other.ends[0]);
        let (own_square, their_square) = (own.length_squared(), theirs.length_squared());
        let (shared, on_own, on_theirs) = (own.dot(theirs), own.dot(apart), theirs.dot(apart));
        // None of the three divisions waits for another.
        let (per_own, per_theirs) = ((own_square + 1e-30).recip(), (their_square + 1e-30).recip());
        let skew = own_square * their_square - shared * shared;
        // Parallel segments are equally near all along, so any start will do.
        let on_line = match skew > 1e-12 * own_square * their_square {
            true => (shared * on_theirs - on_own * their_square) / skew,
            false => 0.5,
        };
        let near = ((shared * on_line.clamp(0.0, 1.0) + on_theirs) * per_theirs).clamp(0.0, 1.0);
        let along = ((shared * near - on_own) * per_own).clamp(0.0, 1.0);
        (apart + own * along - theirs * near, along)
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
    fn the_quick_test_never_clears_what_is_near() {
        let steps = || (-4..12).map(|step| f64::from(step) * 0.3);
        let parts = steps().flat_map(|x| {
            steps()
                .map(move |y| Capsule { ends: [dvec3(x, y, 0.1), dvec3(y, 1.0, x)], radius_m: 0.1 })
        });
        let cleared = Vec::from_iter(parts.filter(|part| part.is_surely_clear_of(&POLE, 0.2)));
        assert!(cleared.len() > 50 && cleared.iter().all(|part| part.distance_to(&POLE) > 0.2));
    }

    #[test]
    fn crossing_axes_still_give_a_way_out() {
        assert_eq!(gap(dvec3(-1.0, 1.0, 0.0), dvec3(1.0, 1.0, 0.0)), (-0.5, DVec3::Z, 0.5));
    }
}
