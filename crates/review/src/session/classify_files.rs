//! Decides what dropped files mean: which is the take, and which the character.

use std::slice;

use stillpoint_formats::{Format, has_ending};
use stillpoint_motion::{Model, Retarget, Rigged, Sorting, Space};

use super::Loader;
use crate::document::{
    EngineFile, Error, Failure, Host, Input, Setup, file_name,
    setup::{Character, ModelRef, RoleMap},
};

/// A character often comes with its T-pose as a clip of a frame or two.
const LONGEST_POSE_S: f64 = 0.1;

/// In the name of a recording that was made with an engine's correctors off.
const GHOST_WORDS: [&str; 7] = ["ghost", "off", "raw", "base", "before", "unsolved", "uncorrected"];
const CHANNEL_ENDINGS: [&str; 4] = ["csv", "tsv", "jsonl", "ndjson"];

pub(super) struct Candidate {
    input: Input,
    model: Model,
    pub(super) moves: bool,
    pub(super) has_mesh: bool,
    pub(super) is_humanoid: bool,
}

impl Candidate {
    pub(super) fn read(input: &Input, host: &dyn Host) -> Result<Self, Failure> {
        Self::with_roles(input, &RoleMap::new(), host)
    }

    pub(super) fn with_roles(
        input: &Input,
        given: &RoleMap,
        host: &dyn Host,
    ) -> Result<Self, Failure> {
        let source = Loader::new(host, slice::from_ref(input)).load(ModelRef::Input(0))?;
        let model = &source.model;
        Ok(Self {
            input: input.clone(),
            model: model.clone(),
            moves: model.clips.iter().any(|clip| clip.duration_s() > LONGEST_POSE_S),
            has_mesh: model.has_mesh(),
            is_humanoid: source.roles(&source.clip(None)?.1, given)?.first_missing().is_none(),
        })
    }

    /// Whether its clips can be retargeted to `body`: from one humanoid to another, or within one skeleton.
    pub(super) fn plays_on(&self, body: &Self) -> bool {
        let [from, to] =
            [self, body].map(|own| Rigged { model: &own.model, space: Space::WORLD, body: None });
        let has_its_skeleton =
            || Retarget::by_name(from, to).is_some_and(|way| way.is_within_one_skeleton());
        self.is_humanoid == body.is_humanoid && (self.is_humanoid || has_its_skeleton())
    }
}

/// Whether a file is named as an engine's telemetry is.
pub fn is_channels(name: &str) -> bool {
    has_ending(name, &CHANNEL_ENDINGS)
}

fn is_named_as_ghost(input: &&Input) -> bool {
    let name = file_name(&input.path).to_lowercase();
    name.contains("ghost")
        || name
            .split(|letter: char| !letter.is_alphabetic())
            .any(|word| GHOST_WORDS.contains(&word))
}

fn is_model(input: &&Input) -> bool {
    !Format::is_side_file(&input.path)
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
        models.order_by_key(|model| (!model.moves, model.has_mesh));
        let take = &models[0];
        if models.len() == 1 && can_retarget && take.is_humanoid && take.has_mesh && !take.moves {
            return Ok(self.with_character(Some(take.input.clone())));
        }
        let can_play = |model: &&Candidate| {
            let is_body = !take.has_mesh || !model.moves || models.len() == 2;
            model.has_mesh && is_body && take.plays_on(model)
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
    ///
    /// A recorder's output, ghost and telemetry each go to their own place, where their names tell which is which.
    pub fn with_engine_files(self, which: EngineFile, inputs: &[Input]) -> Self {
        let first = inputs.iter().find(is_model).or(inputs.first()).cloned();
        self.clone().with_recordings(which, inputs).unwrap_or(self.with_engine_file(which, first))
    }

    /// As [`Self::with_engine_files`], but it refuses files that cannot be told apart.
    pub(super) fn with_recordings(
        mut self,
        which: EngineFile,
        inputs: &[Input],
    ) -> Result<Self, Failure> {
        let files = Vec::from_iter(inputs.iter().filter(is_model));
        if files.len() < 2 {
            let only = files.first().copied().or(inputs.first());
            let is_log = only.is_some_and(|input| is_channels(&input.path));
            return Ok(self.with_engine_file(
                if is_log { EngineFile::Channels } else { which },
                only.cloned(),
            ));
        }
        let (channels, motions): (Vec<&Input>, Vec<_>) =
            files.iter().partition(|input| is_channels(&input.path));
        let (ghosts, outputs): (Vec<&Input>, Vec<_>) = match motions.len() {
            1 => motions.into_iter().partition(|_| which == EngineFile::Ghost),
            _ => motions.into_iter().partition(is_named_as_ghost),
        };
        let places = [EngineFile::Against, EngineFile::Ghost, EngineFile::Channels];
        for (which, found) in places.into_iter().zip([outputs, ghosts, channels]) {
            match found[..] {
                [] => {}
                [input] => self = self.with_engine_file(which, Some(input.clone())),
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|input| file_name(&input.path).into());
                    return Err(Failure::LikeRecordings(one, other));
                }
            }
        }
        Ok(self)
    }

    /// Played by the model among `inputs`; the others are its side files.
    pub fn with_character_files(self, inputs: &[Input], host: &dyn Host) -> Result<Self, Error> {
        Ok(self.with_character(Some(models(inputs, host)?.swap_remove(0).input)))
    }
}
