use std::{ops::RangeInclusive, sync::Arc};

use glam::DVec3;
use stillpoint_motion::{
    Body, Clip, Pose, Property, Rate, Retarget, Role, Roles, Run, RunState, Sampler, Skeleton,
};

use crate::{Recording, RunKind, repair::Patches};

#[derive(Clone)]
enum Motion {
    Clip(Sampler),
    Run(Box<Run>, RunKind),
}

/// A clip or a run on the solver's clock, and how it reaches the character.
#[derive(Clone)]
pub struct Take {
    motion: Motion,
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
    /// Only in the copy that the repair pass plays, and that contacts are labelled from.
    patches: Arc<Patches>,
}

impl Take {
    /// Played on its own skeleton, of which `rest` is the rest pose in the world.
    pub fn new(clip: Arc<Clip>, rate: Rate, rest: Pose) -> Self {
        let last_frame = clip.last_frame(rate);
        Self::with_motion(Motion::Clip(Sampler::new(clip)), rate, rest, last_frame)
    }

    /// As [`Self::new`], for a run that was bound to the same `rate` and `rest`.
    pub fn of_run(run: Run, kind: RunKind, rate: Rate, rest: Pose, last_frame: u64) -> Self {
        Self::with_motion(Motion::Run(Box::new(run), kind), rate, rest, last_frame)
    }

    fn with_motion(motion: Motion, rate: Rate, rest: Pose, last_frame: u64) -> Self {
        Self {
            motion,
            rate,
            last_frame,
            character_rest: rest.clone(),
            source_rest: rest,
            offset_s: 0.0,
            retarget: None,
            ghost: None,
            patches: Arc::default(),
        }
    }

    /// Played on another character instead, with its travel scaled about `origin`.
    pub fn retargeted(self, retarget: Retarget, character_rest: Pose, origin: DVec3) -> Self {
        Self { character_rest, retarget: Some((retarget, origin)), ..self }
    }

    /// Quicker on a character that has `roles`, since its fingers and face are placed only once a step.
    pub fn focused_on(mut self, roles: &Roles) -> Self {
        self.character_rest.focus_on(nodes_of(roles, Role::is_major));
        self
    }

    /// Quicker still, and true only of the roles that are `wanted`, which must include both legs.
    /// `bodies` are the source's and the character's.
    pub(crate) fn in_outline(&self, bodies: [&Body; 2], wanted: fn(Role) -> bool) -> Self {
        let mut outline = self.clone();
        let bearers = self.retarget.iter().flat_map(|(own, _)| own.bearers());
        outline.character_rest.focus_on(nodes_of(bodies[1].roles(), wanted).chain(bearers));
        let retargets = self.retarget.iter();
        let twins = retargets.flat_map(|(own, _)| own.sources_for(&outline.character_rest));
        outline.source_rest.focus_on(nodes_of(bodies[0].roles(), wanted).chain(twins));
        outline.source_rest.keep_to_focus();
        outline.character_rest.keep_to_focus();
        if let Motion::Clip(sampler) = &mut outline.motion {
            sampler.keep_to_focus_of(&outline.source_rest);
        }
        outline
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

    /// Another clip of its skeleton, played alone on the same character.
    #[doc(hidden)]
    pub fn of_clip(&self, clip: &Arc<Clip>) -> Self {
        let plain = Self::new(clip.clone(), self.rate, self.source_rest.clone());
        Self {
            character_rest: self.character_rest.clone(),
            retarget: self.retarget.clone(),
            ..plain
        }
    }

    /// None for a plain clip.
    pub fn run(&self) -> Option<&Run> {
        self.run_and_kind().map(|(run, _)| run)
    }

    pub fn run_and_kind(&self) -> Option<(&Run, RunKind)> {
        match &self.motion {
            Motion::Clip(_) => None,
            Motion::Run(run, kind) => Some((run, *kind)),
        }
    }

    pub(crate) fn run_mut(&mut self) -> Option<&mut Run> {
        match &mut self.motion {
            Motion::Clip(_) => None,
            Motion::Run(run, _) => Some(run),
        }
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.run_and_kind().is_some_and(|(run, kind)| kind == RunKind::Tree || run.pace_of(0).1)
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
        let mut run = self.run().map(|run| (run, run.start()));
        for frame in 0..=self.last_frame {
            self.pose(frame, run.as_ref().map(|(_, state)| state), &mut source, &mut ghost);
            // One frame that cannot be evaluated must not spoil what is measured of the others.
            match ghost.unsound_node() {
                None => visit(&source, &ghost),
                Some(_) => visit(&self.source_rest, &self.character_rest),
            }
            run.iter_mut().for_each(|(run, state)| run.advance(state, frame + 1));
        }
    }

    pub(crate) fn is_retargeted(&self) -> bool {
        self.retarget.is_some()
    }

    /// Where a point of the source's world falls in the character's.
    pub fn retargeted_point(&self, point: DVec3) -> DVec3 {
        self.retarget
            .as_ref()
            .map_or(point, |(retarget, origin)| *origin + (point - *origin) * retarget.scale())
    }

    /// A source pose and a ghost pose for [`Self::pose`] to write into.
    pub(crate) fn rest_poses(&self) -> (Pose, Pose) {
        let mut source = self.source_rest.clone();
        if let Motion::Clip(sampler) = &self.motion {
            sampler.clip().sample(sampler.clip().start_s(), &mut source);
        }
        (source, self.character_rest.clone())
    }

    pub(crate) fn source_skeleton(&self) -> &Skeleton {
        self.source_rest.skeleton()
    }

    pub(crate) fn patches(&self) -> &Patches {
        &self.patches
    }

    pub(crate) fn patches_mut(&mut self) -> &mut Patches {
        Arc::make_mut(&mut self.patches)
    }

    /// A plain clip on its own skeleton.
    #[doc(hidden)]
    pub fn source_on(&self, frame: u64) -> Pose {
        let (mut source, mut ghost) = self.rest_poses();
        self.pose(frame, None, &mut source, &mut ghost);
        source
    }

    /// Visits `frames` of a plain clip's source, in which only `nodes` and what they hang from are true.
    pub(crate) fn for_each_source(
        &self,
        nodes: &[usize],
        frames: RangeInclusive<u64>,
        is_shifted: bool,
        mut visit: impl FnMut(&Pose),
    ) {
        let Motion::Clip(sampler) = &self.motion else { return };
        let (mut sampler, mut source) = (sampler.clone(), self.rest_poses().0);
        source.focus_on(nodes.iter().copied());
        source.keep_to_focus();
        sampler.keep_to_focus_of(&source);
        for frame in frames {
            self.sample(&sampler, frame, &mut source);
            if is_shifted {
                self.patches.shift_in(frame, &mut source);
            }
            visit(&source);
        }
    }

    fn sample(&self, sampler: &Sampler, frame: u64, source: &mut Pose) {
        let time_s = sampler.clip().time_of(frame, self.rate) + self.offset_s;
        match self.patches.hips().filter(|&hips| !sampler.moves(hips, Property::Translation)) {
            // A clip that never moves the hips would not undo the last frame's shift.
            Some(hips) => {
                source.edit_locals(|locals| locals[hips] = self.source_rest.locals()[hips]);
                sampler.clip().sample(time_s, source);
            }
            None => sampler.resample(time_s, source),
        }
        self.patches.replace_in(frame, source);
    }

    /// A run needs its `state` on that frame.
    pub(crate) fn pose(
        &self,
        frame: u64,
        state: Option<&RunState>,
        source: &mut Pose,
        ghost: &mut Pose,
    ) {
        match &self.motion {
            Motion::Clip(sampler) => {
                self.sample(sampler, frame, source);
                self.patches.shift_in(frame, source);
            }
            Motion::Run(run, _) => state.into_iter().for_each(|state| run.pose(state, source)),
        }
        if let Some(recording) = &self.ghost {
            return recording.pose(frame, ghost);
        }
        match &self.retarget {
            Some((retarget, origin)) => {
                // Starting from rest keeps the last frame's rounding out of this one.
                ghost.copy_from(&self.character_rest);
                retarget.apply(source, *origin, ghost);
                ghost.settle();
            }
            None => ghost.copy_from(source),
        }
    }
}

fn nodes_of(roles: &Roles, wanted: fn(Role) -> bool) -> impl Iterator<Item = usize> {
    roles.iter().filter(move |(role, _)| wanted(*role)).map(|(_, node)| node)
}
