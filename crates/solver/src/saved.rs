//! A player's whole state as JSON, and the way back from it.

use serde_json::Value;

use crate::{
    Hash, HashError, Player,
    actor::PlayingActor,
    clock::Time,
    solver::{Cursor, hash_of},
};

/// A state that has been checked and evaluated aside, and is ready to become a player's.
pub struct Restored {
    frame: u64,
    cursors: Vec<Cursor>,
}

impl Restored {
    pub fn hash(&self) -> Result<Hash, HashError> {
        hash_of(&self.cursors)
    }
}

impl Player {
    /// All that each actor remembers on the live frame.
    pub fn save(&self) -> Result<Vec<Value>, HashError> {
        // JSON would quietly write a NaN as null.
        self.hash()?;
        let save =
            |PlayingActor { solver, live, .. }: &PlayingActor| solver.stack.save(&live.memory);
        self.actors.iter().map(save).collect::<Result<_, _>>().map_err(serde::ser::Error::custom)
    }

    /// Whether it has anything to play past its last frame: a loop, or a tree.
    pub fn can_continue(&self) -> bool {
        self.actors.iter().any(|actor| actor.solver.take.is_endless())
    }

    /// Reads what [`Self::save`] gave, one state for each actor. An error is an actor's index and a cause.
    pub fn read_saved(&self, frame: u64, states: &[&Value]) -> Result<Restored, (usize, String)> {
        let read = |(index, actor): (usize, &PlayingActor)| {
            let (solver, mut cursor) = (&actor.solver, actor.live.duplicate());
            let state = states.get(index).ok_or((index, "it is missing".into()))?;
            solver.stack.load(&mut cursor.memory, state).map_err(|cause| (index, cause))?;
            let fits = match (solver.take.run(), &cursor.memory.take) {
                (Some(run), Some(state)) => run.allows(&state.run),
                (run, state) => run.is_none() && state.is_none(),
            };
            if !fits {
                return Err((index, "it is no state of this take".into()));
            }
            cursor.memory.frame = frame;
            solver.evaluate(&mut cursor, Time::Frozen);
            Ok(cursor)
        };
        let cursors = self.actors.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Restored { frame, cursors })
    }

    /// Stands on the frame of `restored`, without playing up to it.
    ///
    /// From the last frame or later, a player that [can continue](Self::can_continue) plays for as
    /// long again, and cannot seek back.
    pub fn restore(&mut self, Restored { frame, cursors }: Restored) {
        let first_frame = if frame >= self.length && self.can_continue() { frame } else { 0 };
        let has_moved = std::mem::replace(&mut self.first_frame, first_frame) != first_frame;
        let last_frame = self.last_frame();
        for (actor, cursor) in self.actors.iter_mut().zip(cursors) {
            if first_frame > 0 {
                actor.start_from(cursor.duplicate(), last_frame);
            } else if has_moved {
                actor.start_from(actor.solver.start_at(0), last_frame);
            }
            actor.live = cursor;
        }
    }
}
