//! Cuts a mesh in the T-pose into level outlines.

use std::{array, f64::consts::TAU, sync::LazyLock};

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::{Body, Part, Role, humanoid::hull::owned_vertices, math::percentile};

const SPOKES: usize = 12;
/// A surface that is nearer than this share of the outermost is inside, as a mouth is. Beyond it
/// the nearest counts, and so a back under a cape, and a skull under long hair.
const INNER: f64 = 0.45;

static WAYS: LazyLock<[DVec2; SPOKES]> = LazyLock::new(|| {
    array::from_fn(|spoke| libm::sincos(TAU * spoke as f64 / SPOKES as f64).into())
});

/// A level cut through a body, in X and Z.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub(super) centre: DVec2,
    radii_m: [f64; SPOKES],
}

impl Outline {
    pub(super) fn oval(centre: DVec2, half_m: DVec2) -> Self {
        Self {
            centre,
            radii_m: WAYS.map(|way| (way / half_m.max(DVec2::splat(1e-9))).length_recip()),
        }
    }

    pub(super) fn reach_m(&self) -> f64 {
        self.centre.length() + self.radii_m.into_iter().fold(0.0, f64::max)
    }

    /// Below 0 inside it.
    pub(super) fn distance_m(&self, point: DVec2) -> f64 {
        let (point, ways) = (point - self.centre, &*WAYS);
        let (mut square, mut is_inside) = (f64::MAX, false);
        for spoke in 0..SPOKES {
            let next = (spoke + 1) % SPOKES;
            let [from, to] = [spoke, next].map(|spoke| ways[spoke] * self.radii_m[spoke]);
            let (edge, off) = (to - from, point - from);
            let along = (off.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
            square = square.min(off.distance_squared(edge * along));
            is_inside |= ways[spoke].perp_dot(point) <= 0.0
                && ways[next].perp_dot(point) >= 0.0
                && edge.perp_dot(off) < 0.0;
        }
        if is_inside { -square.sqrt() } else { square.sqrt() }
    }

    /// Of the lines in `cut`, as seen from `centre`. None where they do not surround it.
    fn within(cut: &[[DVec2; 2]], centre: DVec2) -> Option<Self> {
        let radius = |way: DVec2| {
            let hit = |&[from, to]: &[DVec2; 2]| {
                let [a, b] = [from, to].map(|end| way.perp_dot(end - centre));
                (a * b <= 0.0 && a != b).then(|| way.dot(from.lerp(to, a / (a - b)) - centre))
            };
            let hits = Vec::from_iter(cut.iter().filter_map(hit).filter(|&at_m| at_m > 0.0));
            let outermost_m = hits.iter().copied().reduce(f64::max)?;
            hits.into_iter().filter(|&at_m| at_m >= INNER * outermost_m).reduce(f64::min)
        };
        let radii_m = WAYS.map(radius);
        let found = || radii_m.into_iter().flatten();
        let usual_m = (4 * found().count() >= 3 * SPOKES).then(|| percentile(found(), 0.5))?;
        let radii_m = radii_m.map(|radius_m| radius_m.unwrap_or(usual_m));
        // A horn or a sword's hilt catches one spoke.
        let blunt = |spoke: usize| {
            let beside_m =
                radii_m[(spoke + 1) % SPOKES].max(radii_m[(spoke + SPOKES - 1) % SPOKES]);
            radii_m[spoke].min(1.15 * beside_m)
        };
        Some(Self { centre, radii_m: array::from_fn(blunt) })
    }

    fn middle(&self) -> DVec2 {
        let corners = WAYS.iter().zip(self.radii_m).map(|(way, radius_m)| *way * radius_m);
        self.centre + corners.sum::<DVec2>() * 2.0 / SPOKES as f64
    }
}

/// A character's triangles in the T-pose, by the role that moves their first corner most.
pub(super) struct Slicer(Vec<Vec<[DVec3; 3]>>);

impl Slicer {
    pub(super) fn new(body: &Body, parts: &[Part]) -> Self {
        let mut owned = vec![Vec::new(); Role::ALL.len()];
        for (primitive, vertices) in owned_vertices(body, parts) {
            for corners in &primitive.triangles {
                let corners = corners.map(|corner| vertices[corner as usize]);
                if let Some(role) = corners[0].1 {
                    owned[role as usize].push(corners.map(|(point, _)| point));
                }
            }
        }
        Self(owned)
    }

    /// An outline of the triangles of `owners` round each of `middles`. None where most have none.
    pub(super) fn outlines(&self, owners: &[Role], middles: &[DVec3]) -> Option<Vec<Outline>> {
        let outline = |middle: &DVec3| {
            let triangles = owners.iter().flat_map(|&role| &self.0[role as usize]);
            let cut = Vec::from_iter(triangles.filter_map(|corners| line_at(corners, middle.y)));
            // A bone need not run through the middle of its flesh.
            let first = Outline::within(&cut, middle.xz())?;
            Outline::within(&cut, first.middle()).or(Some(first))
        };
        let cuts = Vec::from_iter(middles.iter().map(outline));
        let nearest = |at: usize| {
            let known = cuts
                .iter()
                .enumerate()
                .filter_map(|(other, cut)| Some((other.abs_diff(at), cut.as_ref()?)));
            known.min_by_key(|&(apart, _)| apart).map(|(_, cut)| cut.clone())
        };
        (3 * cuts.iter().flatten().count() >= cuts.len())
            .then(|| (0..cuts.len()).map(nearest).collect())?
    }
}

/// Where a triangle crosses a height.
fn line_at(corners: &[DVec3; 3], height_m: f64) -> Option<[DVec2; 2]> {
    let mut crossings = (0..3).filter_map(|edge| {
        let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
        ((from.y < height_m) != (to.y < height_m))
            .then(|| from.lerp(to, (height_m - from.y) / (to.y - from.y)).xz())
    });
    Some([crossings.next()?, crossings.next()?])
}

#[test]
fn an_outline_passes_over_a_mouth_and_a_cape() {
    let square = |half_m: f64| {
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|way| DVec2::from(way) * half_m);
        [0, 1, 2, 3].map(|side| [corners[side], corners[(side + 1) % 4]])
    };
    let cape = [DVec2::new(-0.3, -0.18), DVec2::new(0.3, -0.18)];
    let cut = [&square(0.1)[..], &square(0.03), &[cape]].concat();
    let outline = Outline::within(&cut, DVec2::ZERO).unwrap();
    assert!((outline.distance_m(DVec2::new(0.0, 0.06)) + 0.04).abs() < 1e-9);
    assert!((outline.distance_m(DVec2::new(0.0, -0.15)) - 0.05).abs() < 1e-9);
}
