//! Loads the models that a setup names, and finds their clips and nodes.

use std::sync::Arc;

use stillpoint_motion::{Clip, ClipId, Model, Rate, Role, Roles};

use crate::document::{
    BadValue, Failure, File, Host, Input,
    setup::{ActorSetup, IndexOrName, ModelRef, RoleMap, SideFile},
};

/// Reads inputs through a host, and lists exactly those that were used.
pub(crate) struct Loader<'a> {
    host: &'a dyn Host,
    asked: &'a [Input],
    pub(crate) used: Vec<(Input, File)>,
    pub(crate) warnings: Vec<String>,
    /// By what was asked for, so that actors share a model.
    loaded: Vec<(ModelRef, LoadedModel)>,
}

/// A model, and where it came from.
#[derive(Clone)]
pub(crate) struct LoadedModel {
    pub(crate) name: String,
    /// Among the inputs that were used.
    pub(crate) origin: ModelRef,
    pub(crate) model: Model,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(host: &'a dyn Host, asked: &'a [Input]) -> Self {
        Self { host, asked, used: Vec::new(), warnings: Vec::new(), loaded: Vec::new() }
    }

    pub(crate) fn load(&mut self, origin: ModelRef) -> Result<LoadedModel, Failure> {
        if let Some((_, source)) = self.loaded.iter().find(|(asked, _)| *asked == origin) {
            return Ok(source.clone());
        }
        let source = self.load_anew(origin)?;
        self.loaded.push((origin, source.clone()));
        Ok(source)
    }

    fn load_anew(&mut self, origin: ModelRef) -> Result<LoadedModel, Failure> {
        let (name, model) = match origin {
            ModelRef::Demo => ("demo", stillpoint_mannequin::demo()),
            ModelRef::Mannequin => ("mannequin", stillpoint_mannequin::mannequin()),
            ModelRef::Input(index) => return self.load_input(index),
        };
        Ok(LoadedModel { name: name.into(), origin, model })
    }

    /// A file, with its index among the inputs that were used.
    pub(crate) fn fetch(&mut self, asked_index: usize) -> Result<(usize, File), Failure> {
        let input = self
            .asked
            .get(asked_index)
            .ok_or(Failure::UnlistedInput { index: asked_index, count: self.asked.len() })?;
        let file = self.host.read(input).map_err(Failure::Reported)?;
        Ok((self.keep(&file, None), file))
    }

    fn load_input(&mut self, asked_index: usize) -> Result<LoadedModel, Failure> {
        let (index, file) = self.fetch(asked_index)?;
        let folder = &file.path[..file.path.len() - file.name().len()];
        let mut stands_alone = true;
        let mut side_files = |uri: &str| {
            stands_alone = false;
            let side_file = |of| Some(SideFile { of, uri: uri.into() });
            let recorded =
                self.asked.iter().find(|input| input.side_file == side_file(asked_index));
            let sha256 = recorded.and_then(|input| input.sha256.clone());
            let side = self.host.read(&Input { sha256, ..Input::at(format!("{folder}{uri}")) })?;
            self.keep(&side, side_file(index));
            Ok(side.bytes)
        };
        let loaded = match file.loaded.get() {
            Some(loaded) => loaded.clone(),
            None => stillpoint_formats::read(&file.path, &file.bytes, &mut side_files)?,
        };
        if stands_alone {
            file.loaded.get_or_init(|| loaded.clone());
        }
        self.warnings.extend(loaded.warnings.iter().map(ToString::to_string));
        Ok(LoadedModel {
            name: file.name().into(),
            origin: ModelRef::Input(index),
            model: loaded.model,
        })
    }

    fn keep(&mut self, file: &File, side_file: Option<SideFile>) -> usize {
        let input = Input { side_file, ..Input::of(file) };
        let same = |(kept, _): &(Input, File)| {
            (&kept.sha256, &kept.side_file) == (&input.sha256, &input.side_file)
        };
        self.used.iter().position(same).unwrap_or_else(|| {
            self.used.push((input, file.clone()));
            self.used.len() - 1
        })
    }
}

impl LoadedModel {
    /// The chosen clip or the first that moves, with its index. A model with no clip holds its rest pose.
    pub(crate) fn clip(
        &self,
        choice: Option<&IndexOrName>,
    ) -> Result<(Option<usize>, Arc<Clip>), Failure> {
        let clips = &self.model.clips;
        let index = match choice {
            None if clips.is_empty() => return Ok((None, Arc::new(Clip::REST))),
            // An FBX often has an empty take before the real one.
            None => clips.iter().position(|clip| clip.duration_s() > 0.0).unwrap_or(0),
            Some(choice) => {
                let id =
                    if let IndexOrName::Name(name) = choice { name.parse().ok() } else { None };
                let choice = &id.map_or(choice.clone(), |ClipId(index)| IndexOrName::Index(index));
                self.find("clip", choice, clips.iter().map(|clip| clip.name.as_deref()).collect())?
            }
        };
        Ok((Some(index), clips[index].clone()))
    }

    /// As [`Self::clip`]. Where the file has no rate of its own, its keys are frames at `rate`.
    pub(crate) fn clip_at(
        &self,
        choice: Option<&IndexOrName>,
        rate: Option<Rate>,
    ) -> Result<(Option<usize>, Arc<Clip>), Failure> {
        let (index, clip) = self.clip(choice)?;
        Ok((index, self.timed(clip, rate)))
    }

    /// Every clip, as [`Self::clip_at`] gives it.
    pub(crate) fn clips_at(&self, rate: Option<Rate>) -> Vec<Arc<Clip>> {
        self.model.clips.iter().map(|clip| self.timed(clip.clone(), rate)).collect()
    }

    fn timed(&self, clip: Arc<Clip>, rate: Option<Rate>) -> Arc<Clip> {
        let rate = rate.filter(|_| self.model.is_bare_positions());
        rate.map(|rate| Arc::new(clip.keyed_at(rate))).unwrap_or(clip)
    }

    /// For a value in `actor` that does not fit this file.
    pub(crate) fn error_at(
        &self,
        actor: &ActorSetup,
        BadValue { path, cause }: BadValue,
    ) -> Failure {
        let owner = if actor.id == ActorSetup::default().id {
            "its setup".into()
        } else {
            format!("actor `{}`", actor.id)
        };
        Failure::at(&self.name, format!("{path} of {owner}"), cause)
    }

    fn find(
        &self,
        what: &'static str,
        choice: &IndexOrName,
        names: Vec<Option<&str>>,
    ) -> Result<usize, Failure> {
        let cause = match choice {
            IndexOrName::Index(index) if *index < names.len() => return Ok(*index),
            IndexOrName::Index(index) => {
                Failure::NoSuchIndex { what, index: *index, count: names.len() }
            }
            IndexOrName::Name(name) => {
                let matches: Vec<usize> =
                    (0..names.len()).filter(|&index| names[index] == Some(name)).collect();
                match matches[..] {
                    [index] => return Ok(index),
                    [] => Failure::no_such(what, name, names.into_iter().flatten()),
                    _ => Failure::SharedName { what, name: name.clone(), indices: matches },
                }
            }
        };
        Err(cause.of(&self.name))
    }

    pub(super) fn roles(&self, clip: &Clip, given: &RoleMap) -> Result<Roles, Failure> {
        let mut roles = match given.len() == Role::ALL.len() {
            true => Roles::default(),
            false => Roles::detect(&self.model, clip),
        };
        let names =
            || self.model.skeleton.nodes().iter().map(|node| node.name.as_deref()).collect();
        for (&role, choice) in given {
            let node =
                choice.as_ref().map(|choice| self.find("node", choice, names())).transpose()?;
            // A node has one role, and a given role outranks a guessed one.
            match node.and_then(|node| roles.role_of(node)).filter(|&holder| holder != role) {
                Some(holder) if holder < role && given.contains_key(&holder) => {
                    return Err(Failure::SharedNode(holder, role).of(&self.name));
                }
                Some(holder) => roles.set(holder, None),
                None => {}
            }
            roles.set(role, node);
        }
        Ok(roles)
    }
}
