//! Decides what dropped files mean: which is the take, and which the character.

use std::slice;

use stillpoint_motion::Roles;

use super::{Input, Origin, Setup};
use crate::{Error, Host, cast::Loader, files::file_name};

const SIDE_FILE_ENDINGS: [&str; 7] = [".bin", ".tga", ".png", ".jpg", ".jpeg", ".webp", ".ktx2"];

/// A character often comes with its T-pose as a clip of a frame or two.
const LONGEST_POSE_S: f64 = 0.1;

struct Arrival {
    input: Input,
    moves: bool,
    has_mesh: bool,
    is_humanoid: bool,
}

impl Arrival {
    fn read(input: &Input, host: &dyn Host) -> Result<Self, Error> {
        let source = Loader::new(host, slice::from_ref(input)).load(Origin::Input(0))?;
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

/// The models among `inputs`, without their side files.
fn models(inputs: &[Input], host: &dyn Host) -> Result<Vec<Arrival>, Error> {
    let is_model = |input: &&Input| {
        !SIDE_FILE_ENDINGS.iter().any(|ending| input.path.to_lowercase().ends_with(ending))
    };
    let models: Vec<_> = inputs
        .iter()
        .filter(is_model)
        .map(|input| Arrival::read(input, host))
        .collect::<Result<_, _>>()?;
    if models.is_empty() {
        let name = inputs.first().map_or("", |input| file_name(&input.path));
        return Err(Error::Unusable(format!(
            "{name}: this is no motion file. If a .gltf needs it, open the two together"
        )));
    }
    Ok(models)
}

impl Setup {
    /// These settings, for files that were given with no word of what each is.
    ///
    /// A humanoid body with no clip becomes the character of the present take, if `can_retarget`.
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
        let character =
            models[1..].iter().rfind(|model| model.has_mesh).map(|model| model.input.clone());
        if models.len() > 1 + usize::from(character.is_some()) {
            return Err(Error::Unusable(format!(
                "{} models were given. Open one take at a time, with at most one character",
                models.len()
            )));
        }
        let own_body = self.own_body(host);
        let mut setup = self.with_take(take.input.clone());
        // The last take's rate and place say nothing about this one's.
        (setup.fps, setup.actor_mut().placement) = Default::default();
        let keeps_character = character.is_none() && take.is_humanoid && !take.has_mesh;
        Ok(match keeps_character {
            true if own_body.is_some() => setup.with_character(own_body),
            true => setup,
            false => setup.with_character(character),
        })
    }

    /// The take's file, where it plays on a humanoid mesh of its own.
    fn own_body(&self, host: &dyn Host) -> Option<Input> {
        let (Origin::Input(index), None) = (self.actor().take.input, &self.actor().character)
        else {
            return None;
        };
        let present = Arrival::read(self.inputs.get(index)?, host).ok()?;
        (present.has_mesh && present.is_humanoid).then_some(present.input)
    }

    /// Played by the model among `inputs`; the others are its side files.
    pub fn with_character_files(self, inputs: &[Input], host: &dyn Host) -> Result<Self, Error> {
        Ok(self.with_character(Some(models(inputs, host)?.swap_remove(0).input)))
    }
}
