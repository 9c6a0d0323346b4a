use std::sync::Arc;

use glam::DVec3;
use stillpoint_motion::{Clip, Pose, Rate, Retarget};

use crate::Recording;

/// A clip on the solver's clock, and how it reaches the character.
#[derive(Clone)]
pub struct Take {
    clip: Arc<Clip>,
    rate: Rate,
    last_frame: u64,
    /// How far into the clip frame 0 lies.
    offset_s: f64,
    source_rest: Pose,
    character_rest: Pose,
    /// With the point that travel is scaled about.
    retarget: Option<(Retarget, DVec3)>,
    /// Takes the place of the retarget.
    ghost: Option<Recording>,
}

impl Take {
    /// Played on its own skeleton, of which `rest` is the rest pose in the world.
    pub fn new(clip: Arc<Clip>, rate: Rate, rest: Pose) -> Self {
        let last_frame = clip.last_frame(rate);
        Self {
            clip,
            rate,
            last_frame,
            character_rest: rest.clone(),
            source_rest: rest,
            offset_s: 0.0,
            retarget: None,
            ghost: None,
        }
    }

    /// Played on another character instead, with its travel scaled about `origin`.
    pub fn retargeted(self, retarget: Retarget, character_rest: Pose, origin: DVec3) -> Self {
        Self { character_rest, retarget: Some((retarget, origin)), ..self }
    }

    /// With frame 0 lying `offset_s` into the clip. It keeps its number of frames.
    pub fn starting_at(self, offset_s: f64) -> Self {
        Self { offset_s, ..self }
    }

    /// With no frame after `frame`.
    pub fn ending_by(self, frame: u64) -> Self {
        Self { last_frame: self.last_frame.min(frame), ..self }
    }

    /// With a ghost that another engine made.
    pub fn with_ghost(self, ghost: Recording) -> Self {
        Self { ghost: Some(ghost), ..self }
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    pub fn last_frame(&self) -> u64 {
        self.last_frame
    }

    /// Calls `visit` with the source and the ghost of each frame in turn.
    pub(crate) fn for_each_frame(&self, mut visit: impl FnMut(&Pose, &Pose)) {
        let (mut source, mut ghost) = self.rest_poses();
        for frame in 0..=self.last_frame {
            self.pose(frame, &mut source, &mut ghost);
            visit(&source, &ghost);
        }
    }

    /// Where a point of the source's world falls in the character's.
    pub fn retargeted_point(&self, point: DVec3) -> DVec3 {
        self.retarget
            .as_ref()
            .map_or(point, |(retarget, origin)| *origin + (point - *origin) * retarget.scale())
    }

    /// A source pose and a ghost pose for [`Self::pose`] to write into.
    pub(crate) fn rest_poses(&self) -> (Pose, Pose) {
        (self.source_rest.clone(), self.character_rest.clone())
    }

    pub(crate) fn pose(&self, frame: u64, source: &mut Pose, ghost: &mut Pose) {
        self.clip.sample(self.clip.time_of(frame, self.rate) + self.offset_s, source);
        if let Some(recording) = &self.ghost {
            return recording.pose(frame, ghost);
        }
        match &self.retarget {
            Some((retarget, origin)) => {
                // Starting from rest keeps the last frame's rounding out of this one.
                ghost.copy_from(&self.character_rest);
                retarget.apply(source, *origin, ghost);
            }
            None => ghost.copy_from(source),
        }
    }
}
