//! Saves the live frame as a checkpoint, and continues from one.

use stillpoint_solver::{Restored, SOLVER_VERSION};

use super::{Actor, Session};
use crate::document::{BadValue, Checkpoint, Failure, Frame, PlaybackState, SavedActor};

/// Leaves the clock all the room that it needs to play on.
const LATEST_FRAME: u64 = 1 << 63;

impl Actor {
    fn check_playback(&self, saved: &PlaybackState) -> Result<(), BadValue> {
        saved
            .clip
            .map(|id| id.among(&self.clips.edited))
            .transpose()
            .map_err(|cause| BadValue::new("clip", cause))?;
        let duration_s = self.duration_of(saved.clip);
        if !(0.0..=duration_s).contains(&saved.time) {
            let cause = format!(
                "{} s is out of range: the clip runs from 0 to {duration_s:.4} s",
                saved.time
            );
            return Err(BadValue::new("time", cause));
        }
        match (-8.0..=8.0).contains(&saved.speed) {
            true => Ok(()),
            false => {
                Err(BadValue::new("speed", format!("{} is outside the range -8 to 8", saved.speed)))
            }
        }
    }
}

impl Session {
    /// Of the live frame.
    pub(crate) fn checkpoint(&self) -> Result<Checkpoint, Failure> {
        let (player, hash) = (self.player(), self.hash()?);
        let states = player
            .save()
            .map_err(|error| Failure::UnsoundState { frame: player.frame(), cause: error })?;
        let actors = self.actors.iter().zip(&self.setup().actors).zip(player.actors());
        let saved = actors.zip(states).map(|(((actor, asked), (take, _, _, progress)), state)| {
            let playback = actor.playback_on(player.frame(), take, progress);
            SavedActor { id: asked.id.clone(), playback, state }
        });
        Ok(Checkpoint::new(self.setup(), Frame(player.frame()), hash, &Vec::from_iter(saved)))
    }

    /// Gives the live frame another number past the end, as on a clock that has run for that long.
    pub(crate) fn renumber(&mut self, frame: u64) -> Result<(), Failure> {
        let last = self.player().last_frame() - self.player().first_frame();
        if frame <= last {
            return Err(Failure::FrameHasState { frame, last });
        }
        let mut saved = self.checkpoint()?;
        saved.frame = Frame(frame);
        self.restore(&saved)
    }

    /// Stands on the checkpoint's frame. All of it is checked first, and an error changes nothing.
    pub(crate) fn restore(&mut self, saved: &Checkpoint) -> Result<(), Failure> {
        let (file, frame) = (&saved.file, saved.frame.0);
        saved.check_inputs(self.setup())?;
        let actors = saved.actors()?;
        for (index, (actor, stored)) in self.actors.iter().zip(&actors).enumerate() {
            actor
                .check_playback(&stored.playback)
                .map_err(|bad| bad.in_file(file, &format!("actors[{index}].playback.")))?;
        }
        saved.check_is_undamaged()?;
        let last = self.player().last_frame() - self.player().first_frame();
        let is_usable = saved.solver_version == SOLVER_VERSION;
        let latest = if is_usable && self.player().can_continue() { LATEST_FRAME } else { last };
        if frame > latest {
            let cause = format!("frame {frame} is out of range: it can be 0 to {latest}");
            return Err(Failure::at(file, "frame", cause));
        }
        if !is_usable {
            self.warnings.push(format!(
                "{file}: it is of solver version {}, and this is {SOLVER_VERSION}, so its frame was reached by playback",
                saved.solver_version
            ));
            self.player_mut().seek(frame);
            return Ok(());
        }
        let restored = self.read_states(saved, &actors)?;
        // Past the end, the number of a frame has no bearing on its pose.
        if frame <= last && restored.hash().ok().is_none_or(|hash| hash.to_string() != saved.hash) {
            return Err(Failure::at(
                file,
                "hash",
                format!("the state is not that of frame {frame}"),
            ));
        }
        self.player_mut().restore(restored);
        Ok(())
    }

    fn read_states(&self, saved: &Checkpoint, actors: &[SavedActor]) -> Result<Restored, Failure> {
        let states = Vec::from_iter(actors.iter().map(|actor| &actor.state));
        self.player().read_saved(saved.frame.0, &states).map_err(|(index, cause)| {
            Failure::at(&saved.file, format!("actors[{index}].state"), cause)
        })
    }

    /// Refuses `what` where the review continues a checkpoint past its own end, which no replay reaches.
    pub(crate) fn check_is_replayable(&self, what: &'static str) -> Result<(), Failure> {
        match self.player().first_frame() {
            0 => Ok(()),
            first => Err(Failure::PastTheEnd { first, what }),
        }
    }
}
