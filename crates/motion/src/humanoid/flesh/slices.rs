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
    /// From the centre, clockwise.
    corners_m: [DVec2; SPOKES],
}

impl Outline {
    pub(super) fn oval(centre: DVec2, half_m: DVec2) -> Self {
        Self { centre, corners_m: WAYS.map(|way| way * half_m) }
    }

    /// Its least and its greatest X and Z.
    pub(super) fn bounds_m(&self) -> [DVec2; 2] {
        [DVec2::min, DVec2::max]
            .map(|end| self.centre + self.corners_m.into_iter().fold(DVec2::ZERO, end))
    }

    /// Below 0 inside it.
    pub(super) fn distance_m(&self, point: DVec2) -> f64 {
        let (point, mut square, mut is_inside) = (point - self.centre, f64::MAX, false);
        let mut last = self.corners_m[SPOKES - 1];
        for &to in &self.corners_m {
            let from = std::mem::replace(&mut last, to);
            let (edge, off) = (to - from, point - from);
            let along = (off.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0);
            square = square.min(off.distance_squared(edge * along));
            is_inside |= from.perp_dot(point) <= 0.0
                && to.perp_dot(point) >= 0.0
                && edge.perp_dot(off) < 0.0;
        }
        if is_inside { -square.sqrt() } else { square.sqrt() }
    }

    /// Of the lines in `cut`, round `inside`. None where they do not surround it.
    fn within(cut: &[[DVec2; 2]], inside: DVec2) -> Option<Self> {
        // A bone need not run through the middle of its flesh, and a body may be as flat as a card.
        let first = radii(cut, inside, DVec2::ONE)?;
        let [front, left, back, right] = [0, 1, 2, 3].map(|quarter| first[quarter * SPOKES / 4]);
        let (centre, half_m) = (
            inside + DVec2::new(left - right, front - back) / 2.0,
            DVec2::new(left + right, front + back) / 2.0,
        );
        let (centre, half_m, radii) = radii(cut, centre, half_m)
            .map_or((inside, DVec2::ONE, first), |radii| (centre, half_m, radii));
        // A horn or a sword's hilt catches one spoke.
        let blunt = |spoke: usize| {
            radii[spoke]
                .min(1.15 * radii[(spoke + 1) % SPOKES].max(radii[(spoke + SPOKES - 1) % SPOKES]))
        };
        Some(Self {
            centre,
            corners_m: array::from_fn(|spoke| WAYS[spoke] * half_m * blunt(spoke)),
        })
    }
}

/// How far out each spoke meets `cut`, where the spokes are stretched by `stretch`.
fn radii(cut: &[[DVec2; 2]], centre: DVec2, stretch: DVec2) -> Option<[f64; SPOKES]> {
    let radius = |way: DVec2| {
        let hit = |line: &[DVec2; 2]| {
            let [from, to] = line.map(|end| (end - centre) / stretch);
            let [a, b] = [from, to].map(|end| way.perp_dot(end));
            (a * b <= 0.0 && a != b).then(|| way.dot(from.lerp(to, a / (a - b))))
        };
        let hits = Vec::from_iter(cut.iter().filter_map(hit).filter(|&at| at > 0.0));
        let outermost = hits.iter().copied().reduce(f64::max)?;
        hits.into_iter().filter(|&at| at >= INNER * outermost).reduce(f64::min)
    };
    let radii = WAYS.map(radius);
    let found = || radii.into_iter().flatten();
    let usual = (4 * found().count() >= 3 * SPOKES).then(|| percentile(found(), 0.5))?;
    Some(radii.map(|radius| radius.unwrap_or(usual)))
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
            Outline::within(&cut, middle.xz())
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
