//! Sorts the models of a drop into takes and a character.

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::Sorting;

use super::{
    classify_files::Candidate,
    workspace::{Cast, Workspace},
};
use crate::document::{NamedFile, Setup};

/// Each file that was given is in exactly one of `takes`, `body` and `damaged`.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Arrival {
    /// The one to play comes first. One of them may also lend its mesh to the others.
    pub takes: Vec<NamedFile>,
    /// A character with no motion of its own.
    pub body: Option<NamedFile>,
    /// Each with why it cannot be read.
    pub damaged: Vec<(NamedFile, String)>,
}

impl Workspace {
    /// Sorts `files`, and decides the character of these takes and of the `unread` ones that came with them.
    ///
    /// A lone body is left to the caller, as the character of what is `on_screen`, if that can be retargeted.
    pub fn receive(
        &mut self,
        files: Vec<NamedFile>,
        unread: &[NamedFile],
        on_screen: Option<(&Setup, bool)>,
    ) -> Arrival {
        let (mut arrival, mut models) = (Arrival::default(), Vec::new());
        for file in files {
            match Candidate::read(&file.input(), &self.host) {
                Ok(model) => models.push((file, model)),
                Err(cause) => arrival.damaged.push((file, cause.to_string())),
            }
        }
        models.order_by_key(|(_, model)| (!model.moves, model.has_mesh));
        // An animal's clips may come apart from its mesh too.
        let bare = Vec::from_iter(
            models.iter().map(|it| &it.1).filter(|take| take.moves && !take.has_mesh),
        );
        let is_body = |model: &Candidate| {
            model.has_mesh && (model.is_humanoid || bare.iter().any(|take| take.plays_on(model)))
        };
        let can_retarget = on_screen.is_some_and(|(_, is_humanoid)| is_humanoid);
        let count = models.len() + unread.len();
        let needs_body =
            |(_, take): &(_, Candidate)| take.moves && (take.is_humanoid || !take.has_mesh);
        let has_takes = models.iter().any(needs_body) || !unread.is_empty();
        let has_bare_takes =
            models.iter().any(|it| needs_body(it) && !it.1.has_mesh) || !unread.is_empty();

        let mut cast = self.cast();
        let still = models.iter().rposition(|(_, model)| is_body(model) && !model.moves);
        // Among many takes, one that happens to have a skin does not displace a chosen character.
        let skinned = models.iter().rfind(|(_, model)| is_body(model));
        let skinned = skinned.filter(|_| has_bare_takes && (count == 2 || !cast.is_chosen));
        match (still, skinned.map(|(file, _)| file.clone())) {
            (Some(0), _) if count == 1 && can_retarget => {
                arrival.body = models.pop().map(|it| it.0)
            }
            (Some(at), _) if has_takes && (!cast.is_chosen || on_screen.is_some()) => {
                arrival.body = Some(models.remove(at).0);
                let with_mesh = models.iter().filter(|it| it.1.has_mesh).map(|it| &it.0);
                let given_for = with_mesh.chain(unread).map(NamedFile::owner).collect();
                let file = arrival.body.clone();
                self.set_cast(&Cast { file, is_chosen: true, given_for, ..Cast::default() });
            }
            (_, Some(file)) if !cast.is_chosen || on_screen.is_some() => {
                self.set_cast(&Cast { file: Some(file), ..Cast::default() })
            }
            _ if cast.is_chosen && cast.file.is_some() => {}
            _ => {
                let Some((setup, _)) = on_screen else { return arrival.with(models) };
                cast =
                    Cast { file: self.body_in(setup).filter(|_| can_retarget), ..Cast::default() };
                self.set_cast(&cast);
            }
        }
        arrival.with(models)
    }

    /// The character of `setup`, or the take's own mesh.
    fn body_in(&self, setup: &Setup) -> Option<NamedFile> {
        let own = || {
            let file = self.file_of(setup, setup.actor().take.input);
            Candidate::read(&file.input(), &self.host).ok()?.has_mesh.then_some(file)
        };
        self.character_of(setup).or_else(own).filter(|file| !file.sha256.is_empty())
    }
}

impl Arrival {
    fn with(self, takes: Vec<(NamedFile, Candidate)>) -> Self {
        Self { takes: takes.into_iter().map(|(file, _)| file).collect(), ..self }
    }
}
