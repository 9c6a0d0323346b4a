//! One actor of a review: its files loaded, and all that its setup left open settled.

use std::{collections::BTreeSet, sync::Arc};

use stillpoint_motion::{Clip, Part, Pose, Rate, Retarget};

use super::{Carried, Clips, LoadedModel, LoadedRig, Loader, Module, Recordings};
use crate::document::{
    BadValue, Failure, Setup,
    setup::{ActorSetup, IndexOrName, Playback, TakeKind},
};

pub(crate) struct Actor {
    pub(crate) take: LoadedRig,
    /// Only where the take is retargeted.
    pub(crate) character: Option<LoadedRig>,
    pub(crate) retarget: Option<Retarget>,
    pub(crate) recordings: Recordings,
    /// Where the take is a solver module. Its ghost is then the one clip.
    pub(crate) module: Option<Module>,
    pub(crate) clips: Clips,
    /// The one that plays. Under a tree, the one that roles and units were guessed from.
    pub(crate) clip: Arc<Clip>,
    /// None for the rest pose.
    pub(crate) clip_index: Option<usize>,
    /// What its correctors are bound to.
    pub(crate) solver_rig: stillpoint_solver::Rig,
    /// The place in the setup of each of that rig's props.
    pub(crate) prop_indices: Vec<usize>,
    pub(crate) carried: Vec<Carried>,
    /// How many passes its setup gave it. Any more were pushed onto the player.
    pub(super) bound_passes: usize,
}

impl Actor {
    /// Writes every guess back into `actor`. Its `solver_rig` is empty until it is bound.
    pub(crate) fn load(
        asked: &Setup,
        actor: &mut ActorSetup,
        loader: &mut Loader,
    ) -> Result<Self, Failure> {
        let (module, source) = load_take(asked, actor, loader)?;
        let clip_index = choose_clip(&source, actor)?;
        actor.take.input = source.origin;
        let unedited = source.clips_at(actor.take.fps.or(asked.fps));
        let of =
            |clips: &[Arc<Clip>]| clip_index.map_or(Arc::new(Clip::REST), |at| clips[at].clone());
        // Guessing from the file's own keys keeps an edit from moving the floor.
        let own = of(&unedited);
        let clips = Clips::new(
            unedited,
            &source.model.skeleton,
            &actor.take.curves,
            actor.take.align_rotations,
        )
        .map_err(|bad| source.error_at(actor, bad))?;
        let take = match &module {
            Some(module) => module.settle(source, &own, actor)?,
            None => LoadedRig::settle(source, &own, &mut actor.roles, &mut actor.take.space)?,
        };
        let character = cast_character(asked, actor, loader)?;
        let recordings = Recordings::load(actor, &take, &own, asked.fps, loader)?;
        // A recording of another body is shown on that body, and the take is retargeted to it.
        let recorded = recordings.output().map(|recording| &recording.rig);
        let character =
            character.or_else(|| recorded.filter(|rig| !rig.has_skeleton_of(&take)).cloned());
        actor.retarget.take_if(|_| character.is_none());
        let retarget = character.as_ref().map(|rig| take.retarget_to(rig, &mut actor.retarget));
        Ok(Self {
            retarget: retarget.transpose()?,
            clip: of(&clips.edited),
            solver_rig: stillpoint_solver::Rig::new(None, &[], Vec::new()),
            prop_indices: Vec::new(),
            carried: Vec::new(),
            bound_passes: 0,
            take,
            character,
            recordings,
            module,
            clips,
            clip_index,
        })
    }

    /// The rate that shows every frame of its files.
    pub(crate) fn own_rate(&self) -> Rate {
        self.recordings.rate_for(self.clip_rate())
    }

    pub(crate) fn clip_rate(&self) -> Rate {
        self.clip.grid.map_or(Rate::DEFAULT, |grid| grid.rate)
    }

    /// The rig that the ghost and solved poses are of.
    pub(crate) fn played(&self) -> &LoadedRig {
        self.character.as_ref().unwrap_or(&self.take)
    }

    /// For a `frame` on which `node` of one of its rigs is nowhere.
    pub(crate) fn unsound(&self, rig: &LoadedRig, frame: u64, node: usize) -> Failure {
        let name = rig.source.model.skeleton.nodes()[node].name.clone();
        let joint = name.unwrap_or_else(|| rig.joint_name(node));
        Failure::UnsoundPose { frame, joint }.of(&self.take.source.name)
    }

    /// Its meshes. A mannequin is generated here, which takes a moment.
    pub(crate) fn parts(&self, ghost: &Pose) -> Vec<Part> {
        match (&self.played().source.model, &self.played().body) {
            (model, _) if model.has_mesh() => model.parts.clone(),
            (_, Some(body)) => [stillpoint_mannequin::figure(body)]
                .into_iter()
                .chain(self.appendages(ghost))
                .collect(),
            (_, None) => vec![stillpoint_mannequin::sticks(ghost)],
        }
    }

    /// A module's hair and tails, which the mannequin lacks.
    fn appendages(&self, ghost: &Pose) -> Option<Part> {
        self.module.as_ref().filter(|_| self.character.is_none())?;
        let (roles, skeleton) = (&self.played().roles, ghost.skeleton());
        let body = BTreeSet::from_iter(roles.iter().flat_map(|(_, node)| skeleton.lineage(node)));
        let is_chosen = |node| !body.contains(&node) && !skeleton.children(node).is_empty();
        Some(stillpoint_mannequin::some_sticks(ghost, is_chosen))
            .filter(|part| !part.primitives[0].triangles.is_empty())
    }

    /// Whether one's [`Self::parts`] will do for the other.
    pub(crate) fn has_body_of(&self, other: &Self) -> bool {
        let key = |actor: &Self| {
            let LoadedRig { source, roles, space, .. } = actor.played();
            let clip = actor.clip_index.filter(|_| actor.character.is_none());
            (source.origin, Vec::from_iter(roles.iter()), *space, clip)
        };
        key(self) == key(other)
    }
}

/// The model that `actor` plays, with the module that has made it if one has.
fn load_take(
    asked: &Setup,
    actor: &mut ActorSetup,
    loader: &mut Loader,
) -> Result<(Option<Module>, LoadedModel), Failure> {
    if let Some(input) = loader.module_at(actor.take.input) {
        let (module, source) =
            Module::load(actor, input, asked.fps.unwrap_or(Rate::DEFAULT), loader)?;
        return Ok((Some(module), source));
    }
    let source = match &mut actor.body_model {
        Some(body) => loader.load_on_body(actor.take.input, &mut body.input)?,
        None => loader.load(actor.take.input)?,
    };
    match (actor.params.is_empty(), actor.stages.is_empty()) {
        (true, true) => Ok((None, source)),
        (false, _) => Err(Failure::OnlyForModule("params").of(&source.name)),
        (_, false) => Err(Failure::OnlyForModule("stages").of(&source.name)),
    }
}

/// The index of the clip that `actor` plays, which is then spelled out in it.
fn choose_clip(source: &LoadedModel, actor: &mut ActorSetup) -> Result<Option<usize>, Failure> {
    let (clips, is_tree) = (&source.model.clips, actor.take.kind == TakeKind::Tree);
    if is_tree && actor.take.clip.is_none() {
        let first = actor
            .take
            .tree
            .iter()
            .flat_map(|tree| &tree.states)
            .flat_map(|state| state.clips())
            .next();
        actor.take.clip = first.filter(|id| id.0 < clips.len()).map(|id| IndexOrName::Index(id.0));
    }
    let index = match actor.playback.as_ref().filter(|_| !is_tree) {
        Some(Playback { clip: Some(None), .. }) => return Ok(None),
        Some(Playback { clip: Some(Some(id)), .. }) => {
            id.among(clips)
                .map_err(|cause| source.error_at(actor, BadValue::new("playback.clip", cause)))?;
            Some(id.0)
        }
        _ => source.clip(actor.take.clip.as_ref())?.0,
    };
    actor.take.clip = index.map(IndexOrName::Index);
    if let Some(playback) = actor.playback.as_mut().filter(|_| !is_tree) {
        playback.clip = Some(index.map(stillpoint_motion::ClipId));
    }
    Ok(index)
}

/// Loads the actor's character, unless it has none or it is the take's own file.
fn cast_character(
    asked: &Setup,
    actor: &mut ActorSetup,
    loader: &mut Loader,
) -> Result<Option<LoadedRig>, Failure> {
    let Some(character) = &mut actor.character else { return Ok(None) };
    let source = loader.load(character.input.or(asked.default_character()).unwrap_or_default())?;
    if source.origin == actor.take.input {
        actor.character = None;
        return Ok(None);
    }
    character.input = Some(source.origin);
    // A bare skeleton may need its motion to show how it stands.
    let clip = if source.model.has_mesh() { Arc::new(Clip::REST) } else { source.clip(None)?.1 };
    LoadedRig::settle(source, &clip, &mut character.roles, &mut character.space).map(Some)
}
