//! Solves a character's hand shapes into morph targets, and measures those of a finished file.

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;
use serde_json::Value;
use stillpoint_formats::{Delta, GlbWriter, NewTarget, add_morphs};
use stillpoint_mesh::{Fingertip, Shape, ShapedHand, Stretch, StretchReport, Surface, WELD_M};
use stillpoint_motion::{Body, Clip, HandPose, HandShapes, Model, Pose, Side, Space};

use crate::{Error, Review, cast::Rig, json, setup::Origin};

const MOST_P999: f64 = 1.6;
const MOST_STRETCH: f64 = 5.0;
const BUMP: &str = "selftest_bump";

pub struct SolveOptions {
    pub shapes: HandShapes,
    /// Without it seams tear, which shows what welding is for.
    pub welds: bool,
    pub most_iterations: usize,
    /// Whether to write only a bump on a palm, which proves the path on a new body.
    pub is_selftest: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self {
            shapes: HandShapes::usual().clone(),
            welds: true,
            most_iterations: 3000,
            is_selftest: false,
        }
    }
}

impl SolveOptions {
    /// Takes the angles that a file gives in place of the usual ones.
    pub fn read_shapes(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        fn merge(own: &mut Value, given: Value) {
            match (own, given) {
                (Value::Object(own), Value::Object(given)) => given
                    .into_iter()
                    .for_each(|(key, value)| merge(own.entry(key).or_insert(Value::Null), value)),
                (own, given) => *own = given,
            }
        }
        let mut shapes = json::to_value(&self.shapes);
        merge(&mut shapes, json::parse(file, bytes)?);
        let shapes: HandShapes = json::typed(file, "", &shapes)?;
        for pose in HandPose::ALL {
            shapes.of(pose).check().map_err(|cause| Error::at(file, pose, cause))?;
        }
        self.shapes = shapes;
        Ok(())
    }
}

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
struct Sitter<'a> {
    name: &'a str,
    model: &'a Model,
    body: &'a Body,
    rest: Pose,
    height_m: f64,
}

impl<'a> Sitter<'a> {
    fn new(
        name: &'a str,
        model: &'a Model,
        body: Option<&'a Body>,
        space: Space,
    ) -> Result<Self, Error> {
        let body = body.ok_or_else(|| {
            Error::Unusable(format!("{name}: it is no humanoid, so it has no hands to shape"))
        })?;
        let rest = Pose::rest(&model.skeleton, space.world_from_model());
        Ok(Self { name, model, body, rest, height_m: model.bounds(body.t_pose()).1.y })
    }

    fn hands<'s>(&'s self, surface: &'s Surface) -> Result<[ShapedHand<'s>; 2], Error> {
        let hand = |side: Side, word: &str| {
            ShapedHand::new(surface, &self.rest, self.body, side, self.height_m).map_err(|lack| {
                Error::Unusable(format!(
                    "{}: its {word} hand {lack}, so it cannot be shaped. A finger needs two joints with roles, though no weights; `inspect` lists the roles",
                    self.name
                ))
            })
        };
        Ok([hand(Side::Left, "left")?, hand(Side::Right, "right")?])
    }

    fn verify(&self) -> Result<HandsReport, Error> {
        let is_in_file = |(name, _): &(String, Side)| {
            self.model.parts.iter().any(|part| part.morph_named(name).is_some())
        };
        let names = Side::BOTH
            .into_iter()
            .flat_map(|side| HandPose::ALL.map(|pose| (pose.target_name(side), side)));
        let names = Vec::from_iter(names.chain([(BUMP.into(), Side::Left)]).filter(is_in_file));
        if names.is_empty() {
            return Err(Error::Unusable(format!(
                "{}: it has no morph target named like hand_fist_l. `morph solve` adds them",
                self.name
            )));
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

fn stretch_of(surface: &Surface, hand: &ShapedHand, [rest, posed]: [&[DVec3]; 2]) -> StretchReport {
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

fn bytes_of(shape: &Shape, model: &Model) -> Bytes {
    let mut bytes = Bytes { dense: 0, sparse: 0, quantised: 0 };
    for moved in
        shape.deltas.chunk_by(|(a, _), (b, _)| (a.part, a.primitive) == (b.part, b.primitive))
    {
        let primitive = &model.parts[moved[0].0.part].primitives[moved[0].0.primitive];
        let normals = usize::from(!primitive.normals.is_empty());
        bytes.dense += primitive.positions.len() * (12 + 12 * normals);
        bytes.sparse += moved.len() * (4 + 12 + 12 * normals);
        bytes.quantised += moved.len() * (4 + 6 + 3 * normals);
    }
    bytes
}

fn target_of(name: &str, shape: &Shape) -> NewTarget {
    let delta =
        |&(vertex, [position, normal]): &(stillpoint_mesh::Vertex, [glam::Vec3; 2])| Delta {
            node: vertex.node,
            primitive: vertex.primitive,
            vertex: vertex.index,
            position,
            normal,
        };
    NewTarget { name: name.into(), deltas: shape.deltas.iter().map(delta).collect() }
}

fn read_whole(name: &str, glb: &[u8]) -> Result<Model, Error> {
    Ok(stillpoint_formats::read(name, glb, &mut |uri| Err(format!("{uri} is missing")))?.model)
}

impl Review {
    /// Measures the hand shapes that the character has.
    pub fn verify_hands(&self) -> Result<HandsReport, Error> {
        let Rig { source, body, space, .. } = self.played();
        Sitter::new(&source.name, &source.model, body.as_ref(), *space)?.verify()
    }

    /// The character as a GLB with its hand shapes, and what is measured on that file.
    pub fn solve_hands(&self, options: &SolveOptions) -> Result<(Vec<u8>, HandsReport), Error> {
        let (rig, (bytes, model, space, of)) = (self.played(), self.as_gltf()?);
        let (name, measured) =
            (&rig.source.name, |model| Body::measure(model, &Clip::REST, &rig.roles, space));
        let body = measured(&model);
        let sitter = Sitter::new(name, &model, body.as_ref(), space)?;
        let welded = Surface::new(&model.parts, &sitter.rest);
        let unwelded = (!options.welds).then(|| Surface::unwelded(&model.parts, &sitter.rest));
        let hands = sitter.hands(unwelded.as_ref().unwrap_or(&welded))?;
        let solve = |side: Side, pose: HandPose| {
            let hand = &hands[side as usize];
            (
                pose.target_name(side),
                hand,
                hand.solve(options.shapes.of(pose), options.most_iterations),
            )
        };
        let shapes: Vec<_> = match options.is_selftest {
            true => vec![(BUMP.into(), &hands[0], hands[0].bump())],
            false => Side::BOTH
                .into_iter()
                .flat_map(|side| HandPose::ALL.map(|pose| solve(side, pose)))
                .collect(),
        };
        let targets = Vec::from_iter(shapes.iter().map(|(name, _, shape)| target_of(name, shape)));
        let glb = add_morphs(name, &bytes, &mut |uri| self.side_file(of, uri), &model, &targets)?;

        let (finished, at_rest) = (read_whole(name, &glb)?, welded.posed(&sitter.rest));
        let mut report =
            Sitter::new(name, &finished, measured(&finished).as_ref(), space)?.verify()?;
        report.shapes.retain_mut(|report| {
            let Some((_, hand, shape)) = shapes.iter().find(|(name, ..)| *name == report.name)
            else {
                return false;
            };
            if shape.iterations.is_none() {
                report.failures.push(format!(
                    "smoothing reached its cap of {} iterations",
                    options.most_iterations
                ));
                report.passed = false;
            }
            report.solving = Some(Solving {
                before: stretch_of(&welded, hand, [&at_rest, &shape.skinned]),
                iterations: shape.iterations.unwrap_or(options.most_iterations),
                bytes: bytes_of(shape, &model),
            });
            true
        });
        report.passed = report.shapes.iter().all(|shape| shape.passed);
        Ok((glb, report))
    }

    /// The character's own glTF with its space and its index among the inputs, or else one that is made of it.
    fn as_gltf(&self) -> Result<(Arc<[u8]>, Model, Space, usize), Error> {
        let Rig { source, space, .. } = self.played();
        if let Origin::Input(of) = source.origin
            && source.model.has_mesh()
            && GlbWriter::can_extend(&self.files()[of].bytes)
        {
            return Ok((self.files()[of].bytes.clone(), source.model.clone(), *space, of));
        }
        let rest = Pose::rest(&source.model.skeleton, space.world_from_model());
        let header = stillpoint_formats::ClipHeader {
            name: "rest",
            rate: self.rate,
            rest: &rest,
            world_from_model: space.world_from_model(),
        };
        let mut writer = GlbWriter::with_parts(header, &self.parts());
        writer.push(&rest);
        let glb = writer.finish();
        Ok((glb.as_slice().into(), read_whole(&source.name, &glb)?, Space::WORLD, 0))
    }
}
