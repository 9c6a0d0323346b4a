//! Posed length over rest length, edge by edge, and the gaps that open along seams.

use std::fmt;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Surface, Vertex};

/// An edge that is shorter than this is a sliver. It counts like any other, and in its own group too.
const SLIVER_M: f64 = 0.001;

/// Of a group of edges, each at its longest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Figures {
    pub edges: usize,
    pub max: f64,
    /// The 99.9th percentile.
    pub p999: f64,
    pub over_2x: usize,
    pub over_5x: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StretchReport {
    #[serde(flatten)]
    pub all: Figures,
    /// Of the edges under 1 mm.
    pub slivers: Figures,
    /// The most that two vertices at one place come apart.
    pub gap_m: f64,
    pub worst_edge: Option<Worst>,
    /// Only where a gap opens.
    pub worst_gap: Option<Worst>,
}

/// Two vertices, where they were farthest apart.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "WorstEdge")]
pub struct Worst {
    pub frame: u64,
    #[schemars(skip)]
    pub vertices: [Vertex; 2],
    /// In the world.
    #[schemars(with = "[[f64; 3]; 2]")]
    pub ends: [DVec3; 2],
    pub rest_m: f64,
    pub posed_m: f64,
}

/// The worst of every edge over some poses.
pub struct Stretch<'a> {
    surface: &'a Surface,
    /// Which of the surface's edges count, with their lengths at rest.
    edges: Vec<([usize; 2], f64)>,
    ratios: Vec<f64>,
    /// Each vertex that lies on an earlier one, with that one and the hair between them.
    seams: Vec<([usize; 2], f64)>,
    worst_edge: Option<(f64, Worst)>,
    worst_gap: Option<(f64, Worst)>,
}

impl fmt::Display for StretchReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Figures { edges, max, p999, over_2x, over_5x }, slivers) = (self.all, self.slivers);
        write!(
            out,
            "max {max:.2}x, p99.9 {p999:.2}x; of {edges} edges {over_2x} over 2x and {over_5x} over 5x"
        )?;
        if slivers.edges > 0 {
            write!(out, "; {} under 1 mm, up to {:.2}x", slivers.edges, slivers.max)?;
        }
        write!(out, "; seams open {:.3} mm", 1000.0 * self.gap_m)
    }
}

impl Figures {
    fn of(ratios: impl Iterator<Item = f64>) -> Self {
        let mut ratios = Vec::from_iter(ratios);
        ratios.sort_by(f64::total_cmp);
        let over = |limit: f64| ratios.len() - ratios.partition_point(|&ratio| ratio <= limit);
        let at_rank = |rank: usize| rank.checked_sub(1).map_or(0.0, |index| ratios[index]);
        let edges = ratios.len();
        Self {
            edges,
            max: at_rank(edges),
            p999: at_rank(edges - edges / 1000),
            over_2x: over(2.0),
            over_5x: over(5.0),
        }
    }
}

impl<'a> Stretch<'a> {
    pub fn new(surface: &'a Surface) -> Self {
        Self::round(surface, |_| true)
    }

    /// Of only the edges at the vertices that `counts`, so that the rest of a body cannot dilute a percentile.
    pub fn round(surface: &'a Surface, counts: impl Fn(usize) -> bool) -> Self {
        let measured = |[a, b]: [usize; 2]| ([a, b], surface.rest[a].distance(surface.rest[b]));
        let edges = Vec::from_iter(
            surface
                .edges
                .iter()
                .copied()
                .filter(|edge| edge.iter().any(|&end| counts(end)))
                .map(measured),
        );
        let twins = surface.welded.iter().enumerate().filter(|(own, first)| own != *first);
        let seams = twins.map(|(own, &first)| measured([first, own])).collect();
        Self {
            surface,
            ratios: vec![0.0; edges.len()],
            edges,
            seams,
            worst_edge: None,
            worst_gap: None,
        }
    }

    /// Takes in one pose. `visit` is given a vertex of each edge with its ratio, and `visit_gap` one of each seam with its gap.
    pub fn read(
        &mut self,
        frame: u64,
        points: &[DVec3],
        mut visit: impl FnMut(usize, f64),
        mut visit_gap: impl FnMut(usize, f64),
    ) {
        let note =
            |worst: &mut Option<(f64, Worst)>, amount: f64, (pair, rest_m): ([usize; 2], f64)| {
                if amount.is_finite() && amount > worst.as_ref().map_or(0.0, |(most, _)| *most) {
                    let (ends, vertices) =
                        (pair.map(|at| points[at]), pair.map(|at| self.surface.vertices[at]));
                    *worst = Some((
                        amount,
                        Worst { frame, vertices, ends, rest_m, posed_m: ends[0].distance(ends[1]) },
                    ));
                }
            };
        for (&([a, b], rest_m), most) in self.edges.iter().zip(&mut self.ratios) {
            let ratio = points[a].distance(points[b]) / rest_m;
            *most = most.max(ratio.min(f64::MAX));
            note(&mut self.worst_edge, ratio, ([a, b], rest_m));
            visit(a, ratio);
        }
        for &([a, b], rest_m) in &self.seams {
            let gap_m = points[a].distance(points[b]) - rest_m;
            note(&mut self.worst_gap, gap_m, ([a, b], rest_m));
            visit_gap(a, gap_m);
        }
    }

    pub fn report(&self) -> StretchReport {
        let slivers =
            self.edges.iter().zip(&self.ratios).filter(|((_, rest_m), _)| *rest_m < SLIVER_M);
        let gap = self.worst_gap.as_ref();
        StretchReport {
            all: Figures::of(self.ratios.iter().copied()),
            slivers: Figures::of(slivers.map(|(_, &ratio)| ratio)),
            gap_m: gap.map_or(0.0, |(gap_m, _)| *gap_m),
            worst_edge: self.worst_edge.clone().map(|(_, worst)| worst),
            worst_gap: gap
                .filter(|(gap_m, _)| *gap_m > crate::WELD_M)
                .map(|(_, worst)| worst.clone()),
        }
    }

    /// Of one pose.
    pub fn of(mut self, points: &[DVec3]) -> StretchReport {
        self.read(0, points, |_, _| {}, |_, _| {});
        self.report()
    }
}

impl Surface {
    /// For each primitive of each part, and each of its vertices: the worst ratio of an edge there.
    ///
    /// A seam that has opened by more than `gap_m` counts as torn without bound.
    pub fn heat(&self, points: &[DVec3], gap_m: f64) -> Vec<Vec<Vec<f32>>> {
        let mut heat = vec![1f32; points.len()];
        for &[a, b] in &self.edges {
            let ratio =
                (points[a].distance(points[b]) / self.rest[a].distance(self.rest[b])) as f32;
            [a, b]
                .into_iter()
                .for_each(|end| heat[self.welded[end]] = heat[self.welded[end]].max(ratio));
        }
        for (own, &first) in self.welded.iter().enumerate() {
            if points[own].distance(points[first]) > gap_m {
                heat[first] = f32::MAX;
            }
        }
        let mut heats = self.welded.iter().map(|&first| heat[first]);
        let mut of_primitive = |count: usize| heats.by_ref().take(count).collect();
        let counts =
            self.parts.iter().map(|part| part.primitives.iter().map(|own| own.positions.len()));
        counts.map(|counts| counts.map(&mut of_primitive).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{Vec3, vec3};
    use stillpoint_motion::{Material, Node, Part, Pose, Primitive, Skeleton, Transform};

    use super::*;

    /// A square of two triangles in two primitives, and a sliver on its first corner.
    fn patches() -> Surface {
        let (x, y) = (Vec3::X, Vec3::Y);
        let patch = |corners: [Vec3; 3]| {
            Primitive::new(corners.into(), vec![[0, 1, 2]], Material::plain([1.0; 4]))
        };
        let primitives =
            [[Vec3::ZERO, x, y], [x, x + y, y + x * 5e-6], [Vec3::ZERO, vec3(-1e-4, 0.0, 0.0), y]];
        let skeleton =
            Arc::new(Skeleton::new(vec![Node::new(None, None, Transform::IDENTITY)]).unwrap());
        let part = Part { node: 0, primitives: primitives.map(patch).into(), skin: None };
        Surface::new(&[part], &Pose::rest(&skeleton, Transform::IDENTITY))
    }

    #[test]
    fn shared_edges_count_once_and_a_sliver_that_opens_is_seen() {
        let surface = patches();
        let mut points = surface.rest.clone();
        points[7].x = -0.04;
        let report = Stretch::new(&surface).of(&points);
        assert_eq!((report.all.edges, report.all.over_5x, report.slivers.edges), (7, 1, 1));
        assert!((report.slivers.max - 400.0).abs() < 0.01 && report.all.p999 == report.all.max);
        assert_eq!((report.gap_m, report.worst_edge.unwrap().vertices[0].primitive), (0.0, 2));
    }

    #[test]
    fn vertices_at_one_place_have_a_gap_and_no_ratio() {
        let surface = patches();
        let mut points = surface.rest.clone();
        points[3..6].iter_mut().for_each(|point| point.z += 0.03);
        let report = Stretch::new(&surface).of(&points);
        assert!((report.gap_m - 0.03).abs() < 1e-9 && report.all.max < 1.0 + 1e-9);
        assert_eq!(surface.heat(&points, 0.001)[0][1], [f32::MAX, 1.0, f32::MAX]);
    }
}
