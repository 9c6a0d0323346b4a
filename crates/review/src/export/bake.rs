//! Takes the solved motion away as a file.

use std::cell::Cell;

use glam::DVec3;
use serde::Serialize;
use stillpoint_formats::{Baking, ClipHeader, GlbWriter, Problem, Writer};
use stillpoint_motion::{Pose, Thinning, Transform};

use crate::{
    document::{
        Failure, Finding, Layer, Origin,
        setup::{ModelRef, TakeKind},
    },
    session::{Session, folder_of},
};

/// What fitting fewer keys saved.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reduction {
    pub keys_before: usize,
    pub keys_after: usize,
    pub bytes_before: usize,
    pub bytes_after: usize,
    /// The farthest that a joint or the skin can be from the solved motion, on any frame.
    pub worst_error_mm: f64,
}

/// The solved motion of straight playback, one key a frame. The live frame is left alone.
pub(crate) fn bake(session: &Session, writer: Writer) -> Result<Vec<u8>, Failure> {
    baked(session, writer.write)
}

/// What `writer` cannot keep of this take. No frame is played for it.
pub(crate) fn warning(session: &Session, writer: Writer) -> Option<String> {
    baked(session, |baking| Ok((writer.warning)(&baking))).ok()?
}

/// As a GLB with only the keys that keep every joint and the skin within `tolerance_m`.
pub(crate) fn bake_reduced(
    session: &Session,
    tolerance_m: f64,
) -> Result<(Vec<u8>, Reduction), Failure> {
    baked(session, |baking| {
        let (rest, writer) = (baking.header.rest, GlbWriter::of(baking)?);
        let (clip, bytes_before) = (writer.clip(), writer.clone().finish().len());
        let Thinning { kept, worst_error_m } =
            Thinning::within(tolerance_m, &clip, rest, &session.parts());
        let bytes = writer.finish_with(&kept);
        let reduction = Reduction {
            keys_before: clip.tracks.len() * (session.last_frame() as usize + 1),
            keys_after: kept.iter().map(Vec::len).sum(),
            bytes_before,
            bytes_after: bytes.len(),
            worst_error_mm: 1000.0 * worst_error_m,
        };
        Ok((bytes, reduction))
    })
}

/// What `write` makes of the take, unless a frame of it cannot be evaluated.
fn baked<T>(
    session: &Session,
    write: impl FnOnce(Baking) -> Result<T, Problem>,
) -> Result<T, Failure> {
    session.check_is_replayable("baked")?;
    session.check_runs_are_whole()?;
    let (actor, asked, rig) = (session.actor(), session.setup().actor(), session.played());
    let (rest, unsound) = (asked.placement.rest_pose(rig), Cell::new(None));
    let play = |visit: &mut dyn FnMut(&Pose)| {
        session.player().replay(0..=session.last_frame(), |frame, layers, _| {
            let node = layers.solved.unsound_node();
            unsound.set(unsound.get().or(node.map(|node| (frame, node))));
            // The file is thrown away, but its writer must still be given sound numbers.
            visit(if node.is_some() { &rest } else { &layers.solved });
        });
    };
    let centimetres = Transform { scale: DVec3::splat(0.01), ..Transform::IDENTITY };
    let (joints, world_from_file) =
        match session.character().is_none() && rig.source.model.declared.is_none() {
            true => ((0..rest.locals().len()).collect(), rig.space.world_from_model()),
            false => (rig.figure_joints(), centimetres),
        };
    let input = match rig.source.origin {
        ModelRef::Input(input) if rig.source.model.has_mesh() => Some(input),
        _ => None,
    };
    // A module's mesh is in a file that it loads, and so are that file's buffers.
    let character = actor
        .module
        .as_ref()
        .filter(|_| actor.character.is_none())
        .and_then(|own| own.character.as_deref());
    let own_file = match (input, character) {
        (Some(input), Some(path)) => {
            Some((path, session.side_file(input, path).map_err(Failure::Reported)?))
        }
        _ => input.map(|input| (rig.source.name.as_str(), session.files()[input].bytes.clone())),
    };
    let folder = character.map_or("", folder_of);
    let clip_name = actor.clip.name.as_deref().filter(|_| asked.take.kind == TakeKind::Clip);
    let written = write(Baking {
        header: ClipHeader {
            name: clip_name.unwrap_or(&actor.take.source.name),
            rate: session.rate,
            rest: &rest,
            world_from_model: asked.placement.world_from_model(rig),
        },
        joints,
        world_from_file,
        own_file: own_file.as_ref().map(|(name, bytes)| (*name, &bytes[..])),
        side_files: Box::new(|uri| {
            session.side_file(input.unwrap_or_default(), &format!("{folder}{uri}"))
        }),
        parts: Box::new(|| session.parts()),
        play: Box::new(play),
    })?;
    unsound.get().map_or(Ok(written), |(frame, node)| Err(actor.unsound(rig, frame, node)))
}

pub(crate) fn solver_warning(session: &Session) -> Option<String> {
    const MOST_NAMED: usize = 3;
    session.player().correctors().next()?;
    let scan = crate::diagnose::scan(session, Layer::Solved);
    let is_caused = |own: &&Finding| matches!(own.origin, Origin::Solver(_) | Origin::Unclear);
    let caused = Vec::from_iter(scan.failures().into_iter().filter(is_caused));
    let named = caused
        .iter()
        .take(MOST_NAMED)
        .map(|own| format!("{} ({}): {}", own.check, own.origin, own.summary));
    let count = match caused.len() {
        0 => return None,
        1 => "1 finding".into(),
        count => format!("{count} findings"),
    };
    Some(format!(
        "it has {count} that the solver caused, which `fix` may remove. {}",
        Vec::from_iter(named).join("; ")
    ))
}
