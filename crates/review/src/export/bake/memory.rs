//! Refuses a bake that there is no memory for, before its frames are played.

use stillpoint_formats::Writer;
use stillpoint_motion::{Rate, Skeleton};

use super::BakeOptions;
use crate::{
    document::{Error, Failure, Host, Setup, setup::TakeKind},
    session::Loader,
};

/// What a bake may take. A browser gives WebAssembly 4 GiB, and the take is in there too.
const MOST_GIB: u64 = if cfg!(target_family = "wasm") { 1 } else { 3 };
/// What fitting fewer keys takes besides, for each joint on each frame.
const THINNING_BYTES: u64 = 120;
/// Few captures are faster.
const USUAL_FPS: f64 = 120.0;

pub(super) fn check(
    frames: u64,
    skeleton: &Skeleton,
    writer: Writer,
    options: &BakeOptions,
) -> Result<(), Failure> {
    let nodes = skeleton.nodes();
    // Four morph weights take as much room as a joint's rotation.
    let joints = nodes.len() + nodes.iter().map(|node| node.morph_weights.len()).sum::<usize>() / 4;
    let a_key = writer.bytes_a_key + options.reduce_mm.map_or(0, |_| THINNING_BYTES);
    match (MOST_GIB << 30) / (joints as u64 * a_key).max(1) {
        most if frames > most => Err(Failure::BakeTooLarge { frames, most, gib: MOST_GIB }),
        _ => Ok(()),
    }
}

impl BakeOptions {
    /// Refuses a `setup` that asks for far more frames than its file has, without the wait of opening it.
    pub fn check_fits(&self, writer: Writer, setup: &Setup, host: &dyn Host) -> Result<(), Error> {
        let actor = setup.actor();
        let is_plain = actor.take.kind == TakeKind::Clip && actor.playback.is_none();
        let is_dense = is_plain && setup.fps.is_some_and(|rate| rate.fps() > USUAL_FPS);
        let is_whole = self.frames.is_none() && !self.loops;
        let is_ours = !setup.plays_module() && actor.output().is_none();
        if !(is_whole && is_ours && (is_dense || actor.take.duration_s.is_some())) {
            return Ok(());
        }
        let mut loader = Loader::new(host, setup.inputs());
        let take = loader.load(actor.take.input)?;
        let (_, clip) = take.clip(actor.take.clip.as_ref())?;
        let rate = setup.fps.or(clip.grid.map(|grid| grid.rate)).unwrap_or(Rate::DEFAULT);
        let last = match actor.take.duration_s {
            Some(duration_s) => rate.frames_in(duration_s),
            None if take.model.is_bare_positions() => return Ok(()),
            None => clip.last_frame(rate),
        };
        let character =
            actor.character.as_ref().and_then(|own| own.input.or(setup.default_character()));
        let played = loader.load(character.unwrap_or(actor.take.input))?;
        let fits = check(last.saturating_add(1), &played.model.skeleton, writer, self);
        Ok(fits.map_err(|failure| failure.of(&take.name))?)
    }
}
