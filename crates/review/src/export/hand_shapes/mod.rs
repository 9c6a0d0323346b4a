//! Solves a character's hand shapes into the morph targets of a GLB.

mod options;
mod verify;

use std::sync::Arc;

use stillpoint_formats::{Delta, GlbWriter, NewTarget, add_morphs};
use stillpoint_mesh::{Shape, Surface};
use stillpoint_motion::{Body, Clip, HandPose, Model, Pose, Side, Space};

use self::verify::{Bytes, Sitter, Solving, stretch_of};
pub use self::{options::SolveOptions, verify::HandsReport};
use crate::{
    document::{Failure, setup::ModelRef},
    session::{LoadedRig, Session},
};

const BUMP: &str = "selftest_bump";

/// A character as a file that targets can be added to.
struct Gltf {
    bytes: Arc<[u8]>,
    model: Model,
    space: Space,
    /// The one whose side files it uses.
    input: usize,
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

fn read_whole(name: &str, glb: &[u8]) -> Result<Model, Failure> {
    Ok(stillpoint_formats::read(name, glb, &mut |uri| Err(format!("{uri} is missing")))?.model)
}

/// Measures the hand shapes that the character has.
pub(crate) fn verify_hands(session: &Session) -> Result<HandsReport, Failure> {
    let LoadedRig { source, body, space, .. } = session.played();
    Sitter::new(&source.name, &source.model, body.as_ref(), *space)?.verify()
}

/// The character as a GLB with its hand shapes, and what is measured on that file.
pub(crate) fn solve_hands(
    session: &Session,
    options: &SolveOptions,
) -> Result<(Vec<u8>, HandsReport), Failure> {
    let (rig, Gltf { bytes, model, space, input }) = (session.played(), as_gltf(session)?);
    let (name, measured) =
        (&rig.source.name, |model| Body::measure(model, &Clip::REST, &rig.roles, space));
    let body = measured(&model);
    let sitter = Sitter::new(name, &model, body.as_ref(), space)?;
    let welded = Surface::new(&model.parts, &sitter.rest);
    let unwelded = (!options.welds).then(|| Surface::unwelded(&model.parts, &sitter.rest));
    let hands = sitter.hands(unwelded.as_ref().unwrap_or(&welded))?;
    let solve = |side: Side, pose: HandPose| {
        let hand = &hands[side as usize];
        (pose.target_name(side), hand, hand.solve(options.shapes.of(pose), options.most_iterations))
    };
    let shapes: Vec<_> = match options.is_selftest {
        true => vec![(BUMP.into(), &hands[0], hands[0].bump())],
        false => Side::BOTH
            .into_iter()
            .flat_map(|side| HandPose::ALL.map(|pose| solve(side, pose)))
            .collect(),
    };
    let targets = Vec::from_iter(shapes.iter().map(|(name, _, shape)| target_of(name, shape)));
    let glb = add_morphs(name, &bytes, &mut |uri| session.side_file(input, uri), &model, &targets)?;

    let (finished, at_rest) = (read_whole(name, &glb)?, welded.posed(&sitter.rest));
    let mut report = Sitter::new(name, &finished, measured(&finished).as_ref(), space)?.verify()?;
    report.shapes.retain_mut(|report| {
        let Some((_, hand, shape)) = shapes.iter().find(|(name, ..)| *name == report.name) else {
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

/// The character's own glTF, or else one that is made of it.
fn as_gltf(session: &Session) -> Result<Gltf, Failure> {
    let LoadedRig { source, space, .. } = session.played();
    if let ModelRef::Input(input) = source.origin
        && source.model.has_mesh()
        && GlbWriter::can_extend(&session.files()[input].bytes)
    {
        let (bytes, model) = (session.files()[input].bytes.clone(), source.model.clone());
        return Ok(Gltf { bytes, model, space: *space, input });
    }
    let rest = Pose::rest(&source.model.skeleton, space.world_from_model());
    let header = stillpoint_formats::ClipHeader {
        name: "rest",
        rate: session.rate,
        rest: &rest,
        world_from_model: space.world_from_model(),
    };
    let mut writer = GlbWriter::with_parts(header, &session.parts());
    writer.push(&rest);
    let glb = writer.finish();
    let model = read_whole(&source.name, &glb)?;
    Ok(Gltf { bytes: glb.into(), model, space: Space::WORLD, input: 0 })
}
