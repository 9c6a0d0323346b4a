//! Measures the hand shapes of a finished file against their gates.

use glam::DVec3;
use serde::Serialize;
use stillpoint_mesh::{Fingertip, ShapedHand, Stretch, StretchReport, Surface, WELD_M};
use stillpoint_motion::{Body, HandPose, Model, Pose, Side, Space};

use super::BUMP;
use crate::document::Failure;

const MOST_P999: f64 = 1.6;
const MOST_STRETCH: f64 = 5.0;

#[derive(Debug, Serialize)]
pub struct HandsReport {
    pub passed: bool,
    /// Lengths "on a body of 1.8 m" are scaled by this.
    pub height_m: f64,
    pub shapes: Vec<ShapeReport>,
}

/// Stretch is of the edges in and round the hand, and of any other that moves.
#[derive(Debug, Serialize)]
pub struct ShapeReport {
    pub name: String,
    pub passed: bool,
    /// Each gate that it fails, in words.
    pub failures: Vec<String>,
    /// As the file has it.
    pub after: StretchReport,
    pub fingertips: Vec<Fingertip>,
    /// The farthest that any vertex moves.
    pub travel_m: f64,
    /// The farthest that a vertex of the other hand moves.
    pub other_hand_m: f64,
    pub region_vertices: usize,
    pub islands: usize,
    #[serde(flatten)]
    pub solving: Option<Solving>,
}

#[derive(Debug, Serialize)]
pub struct Solving {
    /// Posed with the weights alone.
    pub before: StretchReport,
    pub iterations: usize,
    pub bytes: Bytes,
}

/// What a target's positions and normals take up.
#[derive(Debug, Serialize)]
pub struct Bytes {
    /// With an entry for every vertex of the primitives that it moves.
    pub dense: usize,
    /// As it is written.
    pub sparse: usize,
    /// Sparse, with 16 bits for each number of a position and 8 for a normal's.
    pub quantised: usize,
}

/// A character at rest.
pub(super) struct Sitter<'a> {
    name: &'a str,
    model: &'a Model,
    body: &'a Body,
    pub(super) rest: Pose,
    height_m: f64,
}

impl<'a> Sitter<'a> {
    pub(super) fn new(
        name: &'a str,
        model: &'a Model,
        body: Option<&'a Body>,
        space: Space,
    ) -> Result<Self, Failure> {
        let body = body.ok_or_else(|| Failure::NoHands.of(name))?;
        let rest = Pose::rest(&model.skeleton, space.world_from_model());
        Ok(Self { name, model, body, rest, height_m: model.bounds(body.t_pose()).1.y })
    }

    pub(super) fn hands<'s>(
        &'s self,
        surface: &'s Surface,
    ) -> Result<[ShapedHand<'s>; 2], Failure> {
        let hand = |side: Side, word| {
            ShapedHand::new(surface, &self.rest, self.body, side, self.height_m).map_err(|lack| {
                Failure::UnshapeableHand { side: word, lack: lack.to_string() }.of(self.name)
            })
        };
        Ok([hand(Side::Left, "left")?, hand(Side::Right, "right")?])
    }

    pub(super) fn verify(&self) -> Result<HandsReport, Failure> {
        let is_in_file = |(name, _): &(String, Side)| {
            self.model.parts.iter().any(|part| part.morph_named(name).is_some())
        };
        let names = Side::BOTH
            .into_iter()
            .flat_map(|side| HandPose::ALL.map(|pose| (pose.target_name(side), side)));
        let names = Vec::from_iter(names.chain([(BUMP.into(), Side::Left)]).filter(is_in_file));
        if names.is_empty() {
            return Err(Failure::NoHandShapes.of(self.name));
        }
        let surface = Surface::new(&self.model.parts, &self.rest);
        let (hands, at_rest) = (self.hands(&surface)?, surface.posed(&self.rest));
        let of_target = |(name, side): (String, Side)| {
            let mut pose = self.rest.clone();
            for part in &self.model.parts {
                if let Some(target) = part.morph_named(&name) {
                    pose.set_morph_weight(part.node, target, 1.0);
                }
            }
            let hands = [&hands[side as usize], &hands[1 - side as usize]];
            measure(name, &surface, hands, [&at_rest, &surface.posed(&pose)])
        };
        let shapes = Vec::from_iter(names.into_iter().map(of_target));
        Ok(HandsReport {
            passed: shapes.iter().all(|shape| shape.passed),
            height_m: self.height_m,
            shapes,
        })
    }
}

pub(super) fn stretch_of(
    surface: &Surface,
    hand: &ShapedHand,
    [rest, posed]: [&[DVec3]; 2],
) -> StretchReport {
    let mut counts = Vec::from_iter(rest.iter().zip(posed).map(|(rest, posed)| rest != posed));
    hand.vertices().for_each(|vertex| counts[vertex] = true);
    Stretch::round(surface, |vertex| counts[vertex]).of(posed)
}

fn measure(
    name: String,
    surface: &Surface,
    [hand, other]: [&ShapedHand; 2],
    [rest, posed]: [&[DVec3]; 2],
) -> ShapeReport {
    let after = stretch_of(surface, hand, [rest, posed]);
    let travel_m = |vertex: usize| rest[vertex].distance(posed[vertex]);
    let other_hand_m = other.vertices().map(travel_m).fold(0.0, f64::max);
    let (is_shape, all) = (name != BUMP, after.all);
    let gates = [
        (
            is_shape && all.p999 > MOST_P999,
            format!("stretch p99.9 is {:.2}x, over {MOST_P999}x", all.p999),
        ),
        (
            is_shape && all.max > MOST_STRETCH,
            format!("{} edges stretch over {MOST_STRETCH}x, up to {:.1}x", all.over_5x, all.max),
        ),
        (after.gap_m > WELD_M, format!("a seam opens by {:.3} mm", 1000.0 * after.gap_m)),
        (other_hand_m > 0.0, format!("the other hand moves by {:.3} mm", 1000.0 * other_hand_m)),
    ];
    let failures =
        Vec::from_iter(gates.into_iter().filter_map(|(fails, words)| fails.then_some(words)));
    ShapeReport {
        name,
        passed: failures.is_empty(),
        failures,
        after,
        fingertips: hand.fingertips(posed),
        travel_m: (0..rest.len()).map(travel_m).fold(0.0, f64::max),
        other_hand_m,
        region_vertices: hand.vertices().count(),
        islands: hand.islands(),
        solving: None,
    }
}
