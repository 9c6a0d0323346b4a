use std::sync::Arc;

use stillpoint_motion::{Body, Capsule, Clip, Hull, Limb, Part, Rate, Side, Skeleton};
use stillpoint_solver::{Contacts, Player};

use crate::{
    Error, File, Host, Setup,
    cast::{Loader, Rig},
    checks::seems_to_loop,
    engine::Engine,
    setup::{Actor, Correctors, IndexOrName},
    stage,
};

/// A setup brought to life: its take playing through its solver.
pub struct Review {
    setup: Setup,
    files: Vec<File>,
    pub(crate) take: Rig,
    /// Only where the take is retargeted.
    character: Option<Rig>,
    pub(crate) engine: Engine,
    pub(crate) clip: Arc<Clip>,
    pub(crate) rate: Rate,
    pub(crate) warnings: Vec<String>,
    player: Player,
    stage: stillpoint_solver::Rig,
}

impl Review {
    /// Loads the inputs, guesses what the setup leaves open, and stands at frame 0.
    pub fn open(asked: &Setup, host: &dyn Host) -> Result<Self, Error> {
        Self::open_labelled(asked, host, None)
    }

    /// As [`Self::open`], with the slow part done: `contacts` are those of another review of `asked`.
    pub fn open_labelled(
        asked: &Setup,
        host: &dyn Host,
        contacts: Option<Contacts>,
    ) -> Result<Self, Error> {
        let mut setup = asked.clone();
        let mut loader = Loader::new(host, &asked.inputs);
        let actor = setup.actor_mut();

        let source = loader.load(actor.take.input)?;
        let (clip_index, clip) = source.clip_at(actor.take.clip.as_ref(), asked.fps)?;
        (actor.take.input, actor.take.clip) = (source.origin, clip_index.map(IndexOrName::Index));
        let take = Rig::settle(source, &clip, &mut actor.roles, &mut actor.take.space)?;
        let character = cast_character(asked, actor, &mut loader)?;
        let mut engine = Engine::load(actor, &take, &clip, asked.fps, &mut loader)?;
        // A recording of another body is shown on that body, and the take is retargeted to it.
        let recorded = engine.against.as_ref().map(|reel| &reel.rig);
        let character =
            character.or_else(|| recorded.filter(|rig| !rig.has_skeleton_of(&take)).cloned());

        let own_rate = clip.grid.map_or(Rate::DEFAULT, |grid| grid.rate);
        let rate = *setup.fps.get_or_insert(engine.rate_for(own_rate));
        let mut warnings = loader.warnings;
        let (player, stage) = stage::start(
            &setup,
            &take,
            character.as_ref(),
            &mut engine,
            (&clip, rate),
            contacts,
            &mut warnings,
        )?;
        if asked.actor().take.space.metres_per_unit.is_none() && !take.space.has_known_unit() {
            let (name, unit_m) = (&take.source.name, take.space.metres_per_unit);
            warnings.push(format!("{name}: it is in no usual unit, so it is scaled to an adult's size: {unit_m:.4} m a unit"));
        }
        if asked.actor().take.space.floor_m.is_none()
            && take.body.is_some()
            && is_seldom_down(&player, rate)
        {
            warnings.push(format!(
                "{}: the feet seldom rest on the guessed floor. If they should, set its height",
                take.source.name
            ));
        }
        if let Some(rig) =
            character.as_ref().filter(|rig| rig.roles.leaves_spine_behind(&rig.source.model))
        {
            warnings.push(format!(
                "{}: its arms do not hang from the bones that bend its torso, so the torso will not follow. Export its deform bones as one hierarchy",
                rig.source.name
            ));
        }
        let files;
        (setup.inputs, files) = loader.used.into_iter().unzip();
        let mut review =
            Self { setup, files, take, character, engine, clip, rate, warnings, player, stage };
        review.setup.checks.loops = asked.checks.loops.or_else(|| Some(seems_to_loop(&review)));
        Ok(review)
    }

    /// With every value spelled out, guesses included.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The bytes of each of the setup's inputs.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// What was odd about the inputs, and what could not be applied to them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// In the world of the ghost and solved poses.
    pub fn props(&self) -> &[Capsule] {
        &self.stage.props
    }

    /// A point of the solved pose's world, in the units and axes of the take's file.
    pub fn in_take_space(&self, point: glam::DVec3) -> glam::DVec3 {
        let placement = self.setup.actor().placement;
        let unscaled = placement.origin() + (point - placement.origin()) / self.retarget_scale();
        placement.world_from_model(&self.take).to_affine().inverse().transform_point3(unscaled)
    }

    /// The capsules fitted to the character, where it is a humanoid.
    pub fn hull(&self) -> Option<&Hull> {
        self.stage.hull().ok()
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.player
    }

    pub fn into_player(self) -> Player {
        self.player
    }

    /// Refuses a frame that the take does not have.
    pub fn check_frame(&self, frame: u64) -> Result<u64, Error> {
        let (name, last) = (&self.take.source.name, self.player.last_frame());
        match frame <= last {
            true => Ok(frame),
            false => Err(Error::Unusable(format!(
                "{name}: frame {frame} is out of range: the take has frames 0 to {last}"
            ))),
        }
    }

    /// Of the live frame, as 32 hex digits.
    pub fn hash(&self) -> Result<String, Error> {
        let at = |error| {
            Error::Unusable(format!(
                "{}: frame {}: {error}",
                self.take.source.name,
                self.player.frame()
            ))
        };
        self.player.hash().map(|hash| hash.to_string()).map_err(at)
    }

    /// The rig that the ghost and solved poses are of.
    pub(crate) fn played(&self) -> &Rig {
        self.character.as_ref().unwrap_or(&self.take)
    }

    /// Of the character.
    pub(crate) fn skeleton(&self) -> &Skeleton {
        &self.played().source.model.skeleton
    }

    pub(crate) fn clip_index(&self) -> Option<usize> {
        match self.setup.actor().take.clip {
            Some(IndexOrName::Index(index)) => Some(index),
            _ => None,
        }
    }

    /// The same take and contacts, under other settings. A recording has none, and is left out.
    pub(crate) fn player_with(&self, correctors: &Correctors) -> Player {
        let stack =
            self.engine.against.is_none().then(|| stage::Binder::of(correctors, &self.stage).stack);
        self.player.with_stack(stack.unwrap_or_default())
    }

    pub(crate) fn character(&self) -> Option<&Rig> {
        self.character.as_ref()
    }

    /// The character, where it is a humanoid.
    pub fn body(&self) -> Option<&Body> {
        self.played().body.as_ref()
    }

    /// The character's joint `node`: by its role, or as `node:INDEX` where it has none.
    pub fn joint_name(&self, node: usize) -> String {
        self.played().joint_name(node)
    }

    pub fn joint_named(&self, name: &str) -> Result<usize, Error> {
        self.played().joint_named(name)
    }

    /// The character's meshes. A mannequin is generated here, which takes a moment.
    pub fn parts(&self) -> Vec<Part> {
        match (&self.played().source.model, self.body()) {
            (model, _) if model.has_mesh() => model.parts.clone(),
            (_, Some(body)) => vec![stillpoint_mannequin::figure(body)],
            (_, None) => vec![stillpoint_mannequin::sticks(&self.player.layers().ghost)],
        }
    }

    /// The character's legs over the take's: 1 where nothing is retargeted.
    pub(crate) fn retarget_scale(&self) -> f64 {
        self.body()
            .zip(self.take.body.as_ref())
            .map_or(1.0, |(to, from)| to.leg_length_m() / from.leg_length_m())
    }
}

/// Whether a take of some length has its feet in contact for under a tenth of it.
fn is_seldom_down(player: &Player, rate: Rate) -> bool {
    let contacts = Side::BOTH.into_iter().flat_map(|side| player.contacts().of(Limb::Leg, side));
    let frames_down: u64 = contacts.map(|contact| contact.end + 1 - contact.start).sum();
    player.last_frame() > rate.frames_in(5.0) && 10 * frames_down < player.last_frame()
}

/// Loads the actor's character, unless it has none or it is the take's own file.
fn cast_character(
    asked: &Setup,
    actor: &mut Actor,
    loader: &mut Loader,
) -> Result<Option<Rig>, Error> {
    let Some(character) = &mut actor.character else { return Ok(None) };
    let source = loader.load(character.input.or(asked.default_character()).unwrap_or_default())?;
    if source.origin == actor.take.input {
        actor.character = None;
        return Ok(None);
    }
    character.input = Some(source.origin);
    // A bare skeleton may need its motion to show how it stands.
    let clip = if source.model.has_mesh() { Arc::new(Clip::REST) } else { source.clip(None)?.1 };
    Rig::settle(source, &clip, &mut character.roles, &mut character.space).map(Some)
}
