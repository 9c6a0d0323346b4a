//! Decides what dropped files mean: which is the take, and which the character.

use std::slice;

use stillpoint_formats::{Format, has_ending};
use stillpoint_motion::Roles;

use super::Loader;
use crate::document::{
    EngineFile, Error, Failure, Host, Input, Setup, file_name,
    setup::{Character, ModelRef},
};

/// A character often comes with its T-pose as a clip of a frame or two.
const LONGEST_POSE_S: f64 = 0.1;

struct Candidate {
    input: Input,
    moves: bool,
    has_mesh: bool,
    is_humanoid: bool,
}

impl Candidate {
    fn read(input: &Input, host: &dyn Host) -> Result<Self, Failure> {
        let source = Loader::new(host, slice::from_ref(input)).load(ModelRef::Input(0))?;
        let model = &source.model;
        let clip = source.clip(None)?.1;
        let is_humanoid = Roles::detect(model, &clip).first_missing().is_none();
        Ok(Self {
            input: input.clone(),
            moves: model.clips.iter().any(|clip| clip.duration_s() > LONGEST_POSE_S),
            has_mesh: model.has_mesh(),
            is_humanoid,
        })
    }
}

fn is_model(input: &&Input) -> bool {
    !has_ending(&input.path, &Format::endings(|format| format.side_endings))
}

/// The models among `inputs` that can be read, without their side files. There is at least one.
fn models(inputs: &[Input], host: &dyn Host) -> Result<Vec<Candidate>, Failure> {
    let read: Vec<_> =
        inputs.iter().filter(is_model).map(|input| Candidate::read(input, host)).collect();
    // Of many takes, a bad one is reported when it is chosen.
    let is_lenient = read.len() > 2 && read.iter().any(Result::is_ok);
    let models: Vec<_> =
        read.into_iter().filter(|model| model.is_ok() || !is_lenient).collect::<Result<_, _>>()?;
    if models.is_empty() {
        let name = inputs.first().map_or("", |input| file_name(&input.path));
        return Err(Failure::OnlySideFiles.of(name));
    }
    Ok(models)
}

impl Setup {
    /// These settings, for files that were given with no word of what each is.
    ///
    /// Of several takes, the first is played. A humanoid body with no clip becomes the character of the present take, if `can_retarget`.
    /// A bare humanoid take keeps the present character, which may be the last take's own mesh.
    pub fn with_files(
        self,
        inputs: &[Input],
        can_retarget: bool,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        let mut models = models(inputs, host)?;
        models.sort_by_key(|model| (!model.moves, model.has_mesh));
        let take = &models[0];
        if models.len() == 1 && can_retarget && take.is_humanoid && take.has_mesh && !take.moves {
            return Ok(self.with_character(Some(take.input.clone())));
        }
        let can_play = |model: &&Candidate| {
            let is_body = model.is_humanoid && take.is_humanoid && (!take.has_mesh || !model.moves);
            model.has_mesh && (is_body || models.len() == 2)
        };
        let character = models[1..].iter().rfind(can_play).map(|model| model.input.clone());
        let own_body = self.own_body(host).filter(|_| can_retarget);
        let mut setup = self.with_take(take.input.clone());
        // The last take's rate and place say nothing about this one's.
        if setup.actors.len() == 1 {
            (setup.fps, setup.actor_mut().placement) = Default::default();
        }
        if character.is_some() || !take.is_humanoid || take.has_mesh {
            return Ok(setup.with_character(character));
        }
        if let Some(own_body) = own_body {
            setup.actor_mut().character = Some(own_body);
        }
        Ok(setup)
    }

    /// The take's file as a character, with the roles and space that it was given, where it plays on its own mesh.
    fn own_body(&self, host: &dyn Host) -> Option<Character> {
        let actor = self.actor();
        let (ModelRef::Input(index), None) = (actor.take.input, &actor.character) else {
            return None;
        };
        let character = Character {
            input: Some(actor.take.input),
            space: actor.take.space,
            roles: actor.roles.clone(),
        };
        Candidate::read(self.inputs.get(index)?, host).ok()?.has_mesh.then_some(character)
    }

    /// With the first of `inputs` that is no side file as that file. With no inputs, without it.
    pub fn with_engine_files(self, which: EngineFile, inputs: &[Input]) -> Self {
        self.with_engine_file(which, inputs.iter().find(is_model).or(inputs.first()).cloned())
    }

    /// Played by the model among `inputs`; the others are its side files.
    pub fn with_character_files(self, inputs: &[Input], host: &dyn Host) -> Result<Self, Error> {
        Ok(self.with_character(Some(models(inputs, host)?.swap_remove(0).input)))
    }
}
