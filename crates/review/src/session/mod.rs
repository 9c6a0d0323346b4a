//! A setup brought to life: its inputs loaded, its rigs and actors settled, and its passes bound.

mod actor;
mod arrivals;
mod bind;
mod checkpoint;
mod classify_files;
mod clips;
mod doubts;
mod labels;
mod loader;
mod making;
mod module;
mod other_readings;
mod passes;
mod playback;
mod props;
mod recordings;
mod repairs;
mod rig;
mod setup_edit;
mod side_by_side;
mod snapshot;
mod source_alone;
mod source_clock;
mod stored_scene;
mod take_shape;
mod workspace;

use std::{cell::OnceCell, sync::Arc};

use stillpoint_mesh::Surface;
use stillpoint_motion::{Body, Capsule, Hull, Part, Pose, Rate, Retarget, Skeleton};
use stillpoint_solver::Player;

use self::doubts::doubts;
pub(crate) use self::{
    actor::Actor,
    clips::{Clips, at_time, difference, keys_of},
    loader::{LoadedModel, Loader, folder_of},
    making::Making,
    module::{ALL_STAGES, Module, Param, Plan, Probe, Request, Row, StopKind, Variant},
    props::Carried,
    recordings::Recordings,
    rig::LoadedRig,
    source_alone::source_alone,
};
pub use self::{
    arrivals::Arrival,
    classify_files::is_channels,
    labels::Labels,
    module::{Reads, Stage},
    other_readings::OtherReading,
    playback::{Slider, TreeStatus},
    setup_edit::SetupEdit,
    workspace::{Filing, Workspace},
};
use crate::document::{
    Failure, File, Host, Layer, MemoryHost, Setup,
    setup::{ActorSetup, SideFile},
};

/// Actors playing through their solvers.
///
/// Time and the hash are of them all. Everything else is of the chosen one.
pub(crate) struct Session {
    pub(crate) setup: Setup,
    files: Vec<File>,
    pub(crate) actors: Vec<Actor>,
    chosen: usize,
    /// Of each actor's contacts.
    label_keys: Vec<String>,
    pub(crate) rate: Rate,
    pub(crate) warnings: Vec<String>,
    player: Player,
    /// Made when it is first needed.
    surface: OnceCell<Surface>,
    /// Likewise.
    making: OnceCell<Making>,
}

impl Session {
    pub(crate) fn open(asked: &Setup, host: &dyn Host) -> Result<Self, Failure> {
        Self::open_labelled(asked, host, &Labels::default())
    }

    pub(crate) fn open_labelled(
        asked: &Setup,
        host: &dyn Host,
        known: &Labels,
    ) -> Result<Self, Failure> {
        let (mut setup, mut loader) = (asked.clone(), Loader::new(host, &asked.inputs));
        let load = |actor| Actor::load(asked, actor, &mut loader);
        let mut actors = setup.actors.iter_mut().map(load).collect::<Result<Vec<_>, _>>()?;
        // A module has been run at its rate, and has no pose between its frames.
        let has_module = actors.iter().any(|actor| actor.module.is_some());
        let leading = actors.iter().filter(|actor| actor.module.is_some() == has_module);
        let fastest = leading.map(Actor::own_rate).max_by(|a, b| a.fps().total_cmp(&b.fps()));
        let rate = *setup.fps.get_or_insert(fastest.unwrap_or(Rate::DEFAULT));
        for (actor, settled) in actors.iter().zip(&mut setup.actors) {
            let lacks_rate = actor.take.source.model.lacks_rate();
            // Beside a faster take, it keeps its own pace when this setup is opened again.
            let own_rate = Some(actor.clip_rate()).filter(|&own| lacks_rate && own != rate);
            settled.take.fps = settled.take.fps.or(own_rate);
            // Its keys are the solver's frames at any rate, so its frames stay the same frames.
            let keeps_frames = lacks_rate && settled.take.fps.is_none();
            settled.overrides_fps.take_if(|_| keeps_frames);
            settled.retime_overrides(rate);
            for repair in &mut settled.take.repairs {
                repair.fps.take_if(|_| keeps_frames);
            }
            settled.take.pin_repairs_to(rate);
            for waiver in setup.checks.waivers.iter_mut().filter(|own| own.is_of(&settled.id)) {
                waiver.fps.take_if(|_| keeps_frames);
                waiver.pin_to(rate);
            }
        }
        let (files, mut warnings);
        ((setup.inputs, files), warnings) = (loader.used.into_iter().unzip(), loader.warnings);

        let (mut bound_actors, mut label_keys) = (Vec::new(), Vec::new());
        for ((actor, settled), asked) in actors.iter_mut().zip(&setup.actors).zip(&asked.actors) {
            let (bound, key) = actor.bind(&setup, settled, rate, known, &mut warnings)?;
            warnings.extend(actor.other_readings().into_iter().map(|it| it.warning));
            warnings.extend(doubts(actor, asked, &bound));
            bound_actors.push(bound);
            label_keys.push(key);
        }
        let shares_place = |(index, actor): (usize, &ActorSetup)| {
            let twin =
                setup.actors[..index].iter().find(|other| other.placement == actor.placement)?;
            Some(format!(
                "`{}` and `{}` stand in one place. Set placement.x_m to part them",
                twin.id, actor.id
            ))
        };
        warnings.extend(setup.actors.iter().enumerate().find_map(shares_place));
        let is_new = |&index: &usize| !warnings[..index].contains(&warnings[index]);
        let warnings = (0..warnings.len()).filter(is_new).map(|at| warnings[at].clone()).collect();
        let chosen = setup.chosen();
        let player = Player::new(bound_actors, chosen);
        let mut session = Self {
            setup,
            files,
            actors,
            chosen,
            label_keys,
            rate,
            warnings,
            player,
            surface: OnceCell::new(),
            making: OnceCell::new(),
        };
        session.setup.checks.loops = asked.checks.loops.or_else(|| Some(session.seems_to_loop()));
        Ok(session)
    }

    /// Another `setup` of the same files.
    pub(crate) fn reopened(&self, setup: &Setup) -> Result<Self, Failure> {
        let runner = self.actors.iter().find_map(|actor| Some(actor.module.as_ref()?.runner()));
        let host = self.files.iter().cloned().collect::<MemoryHost>().with_runner(runner);
        Self::open_labelled(setup, &host, &self.labels())
    }

    /// The same take with no character. None where it has none as it is.
    pub(crate) fn on_own_body(&self) -> Result<Option<Self>, Failure> {
        let open = |_| self.reopened(&self.setup.clone().with_character(None));
        self.character().map(open).transpose()
    }

    pub(crate) fn labels(&self) -> Labels {
        let contacts = self.player.actors().map(|(_, contacts, ..)| contacts.clone());
        Labels(self.label_keys.iter().cloned().zip(contacts).collect())
    }

    /// The chosen actor.
    pub(crate) fn actor(&self) -> &Actor {
        &self.actors[self.chosen]
    }

    /// The other actors, each with its index.
    pub(crate) fn others(&self) -> impl Iterator<Item = (usize, &Actor)> {
        self.actors.iter().enumerate().filter(|(index, _)| *index != self.chosen)
    }

    /// Their solved poses on any frame.
    pub(crate) fn others_at(&self, frame: u64) -> Vec<Pose> {
        self.others().map(|(index, _)| self.player.layers_of(index, frame).solved).collect()
    }

    /// Of the chosen actor's own take. The clock runs on while another's is longer.
    pub(crate) fn last_frame(&self) -> u64 {
        self.player.take().last_frame()
    }

    /// With every value spelled out, guesses included.
    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The bytes of each of the setup's inputs.
    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    /// The bytes of a buffer or an image of the input at index `of`.
    pub(crate) fn side_file(&self, of: usize, uri: &str) -> Result<Arc<[u8]>, String> {
        let wanted = Some(SideFile { of, uri: uri.into() });
        let index = self.setup.inputs().iter().position(|input| input.side_file == wanted);
        index.map(|index| self.files[index].bytes.clone()).ok_or(format!("{uri} is missing"))
    }

    /// What was odd about the inputs, and what could not be applied to them.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Those that stand still, in the world of the ghost and solved poses.
    pub(crate) fn props(&self) -> &[Capsule] {
        &self.actor().solver_rig.props
    }

    /// A point of the solved pose's world, in the units and axes of the take's file.
    pub(crate) fn in_take_space(&self, point: glam::DVec3) -> glam::DVec3 {
        let placement = self.setup.actor().placement;
        let unscaled = placement.origin() + (point - placement.origin()) / self.retarget_scale();
        placement
            .world_from_model(&self.actor().take)
            .to_affine()
            .inverse()
            .transform_point3(unscaled)
    }

    /// The capsules fitted to the character, where it is a humanoid.
    pub(crate) fn hull(&self) -> Option<&Hull> {
        self.actor().solver_rig.hull().ok()
    }

    pub(crate) fn player(&self) -> &Player {
        &self.player
    }

    pub(crate) fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    pub(crate) fn into_player(self) -> Player {
        self.player
    }

    /// Refuses a frame that the clock does not have.
    pub(crate) fn check_frame(&self, frame: u64) -> Result<u64, Failure> {
        let (first, last) = (self.player.first_frame(), self.player.last_frame());
        if frame > last {
            self.check_runs_are_whole()?;
        }
        match (first..=last).contains(&frame) {
            true => Ok(frame),
            false => Err(Failure::FrameOutOfRange { frame, first, last }.of(&self
                .actor()
                .take
                .source
                .name)),
        }
    }

    /// Refuses where a module has stopped before its end.
    pub(crate) fn check_runs_are_whole(&self) -> Result<(), Failure> {
        self.actors.iter().flat_map(|actor| &actor.module).try_for_each(Module::check_is_whole)
    }

    /// Refuses where the end of a recording or of a module would go unjudged on `layer`.
    pub(crate) fn check_is_whole(&self, layer: Layer) -> Result<(), Failure> {
        self.actor().recordings.check_is_whole(layer)?;
        self.check_runs_are_whole()
    }

    /// The ids of those whose solved layer is a recording or a module's.
    pub(crate) fn actors_solved_elsewhere(&self) -> Vec<&str> {
        let actors = self.actors.iter().zip(&self.setup.actors);
        let others =
            actors.filter(|(own, _)| own.module.is_some() || own.recordings.output().is_some());
        others.map(|(_, asked)| asked.id.as_str()).collect()
    }

    /// Whether the passes are a module's stages or recordings with names of their own, and no correctors.
    pub(crate) fn has_own_passes(&self) -> bool {
        self.actor().module.is_some() || !self.actor().recordings.passes.is_empty()
    }

    /// Refuses a live frame on which a pose cannot be evaluated, and says why.
    pub(crate) fn check_pose(&self) -> Result<(), Failure> {
        for (actor, (_, _, layers, _)) in self.actors.iter().zip(self.player.actors()) {
            let poses = [(&actor.take, &layers.source), (actor.played(), &layers.solved)];
            let unsound =
                poses.into_iter().find_map(|(rig, pose)| Some((rig, pose.unsound_node()?)));
            if let Some((rig, node)) = unsound {
                return Err(actor.unsound(rig, self.player.frame(), node));
            }
        }
        Ok(())
    }

    /// Of the live frame, as 32 hex digits.
    pub(crate) fn hash(&self) -> Result<String, Failure> {
        self.check_pose()?;
        let (name, frame) = (&self.actor().take.source.name, self.player.frame());
        let at = |error| Failure::UnsoundState { frame, cause: error }.of(name);
        self.player.hash().map(|hash| hash.to_string()).map_err(at)
    }

    /// The rig that the ghost and solved poses are of.
    pub(crate) fn played(&self) -> &LoadedRig {
        self.actor().played()
    }

    /// Of the character.
    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.played().source.model.skeleton
    }

    pub(crate) fn clip_index(&self) -> Option<usize> {
        self.actor().clip_index
    }

    pub(crate) fn character(&self) -> Option<&LoadedRig> {
        self.actor().character.as_ref()
    }

    /// The character, where it is a humanoid.
    pub(crate) fn body(&self) -> Option<&Body> {
        self.played().body.as_ref()
    }

    /// The character's joint `node`: by its role, or as `node:INDEX` where it has none.
    pub(crate) fn joint_name(&self, node: usize) -> String {
        self.played().joint_name(node)
    }

    /// Its role, or else the name that its file gives it.
    pub(crate) fn joint_label(&self, node: usize) -> String {
        match (self.played().roles.role_of(node), &self.skeleton().nodes()[node].name) {
            (None, Some(name)) if !name.is_empty() => name.clone(),
            _ => self.joint_name(node),
        }
    }

    pub(crate) fn joint_named(&self, name: &str) -> Result<usize, Failure> {
        self.played().joint_named(name)
    }

    /// The character's meshes. A mannequin is generated here, which takes a moment.
    pub(crate) fn parts(&self) -> Vec<Part> {
        self.actor().parts(&self.player.layers().ghost)
    }

    /// The character's skin, welded.
    pub(crate) fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| {
            let rig = self.played();
            // A mannequin is made in the T-pose, and a stick figure is no skin.
            match (rig.source.model.has_mesh(), &rig.body) {
                (false, Some(body)) => Surface::new(&self.parts(), body.t_pose()),
                _ => Surface::new(
                    &rig.source.model.parts,
                    &self.setup.actor().placement.rest_pose(rig),
                ),
            }
        })
    }

    /// The meshes of the chosen actor, and then of each of the others. Those of one body share them.
    pub(crate) fn cast(&self) -> Vec<Vec<Part>> {
        let mut cast = vec![(self.actor(), self.parts())];
        for (index, actor) in self.others() {
            let twin = cast.iter().find(|(earlier, _)| earlier.has_body_of(actor));
            let own = || actor.parts(&self.player.layers_of(index, self.player.frame()).ghost);
            cast.push((actor, twin.map_or_else(own, |(_, parts)| parts.clone())));
        }
        cast.into_iter().map(|(_, parts)| parts).collect()
    }

    /// The character's legs over the take's: 1 where nothing is retargeted.
    pub(crate) fn retarget_scale(&self) -> f64 {
        self.actor().retarget.as_ref().map_or(1.0, Retarget::scale)
    }
}
