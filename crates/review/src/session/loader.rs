//! Loads the models that a setup names, and finds their clips and nodes.

use std::sync::Arc;

use stillpoint_formats::Loaded;

use stillpoint_motion::{Clip, ClipId, Model, Rate, Role, Roles};

use crate::document::{
    BadValue, Failure, File, Host, Input, Job, LastBody, Reading, Runner, file_name, is_module,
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
    pub(super) last_body: LastBody,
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

    /// A take of SMPL's parameters, with the joints of the model file at `body`. That then counts among the inputs that were used.
    pub(crate) fn load_on_body(
        &mut self,
        origin: ModelRef,
        body: &mut usize,
    ) -> Result<LoadedModel, Failure> {
        let ModelRef::Input(asked_index) = origin else { return self.load(origin) };
        let ((index, file), (used_as, model_file)) = (self.fetch(asked_index)?, self.fetch(*body)?);
        *body = used_as;
        let known = file.on_body.get().filter(|(sha256, _)| sha256 == model_file.sha256());
        let loaded = match known {
            Some((_, loaded)) => loaded.clone(),
            None => stillpoint_formats::read_on_body_model(
                (&file.path, &file.bytes),
                (&model_file.path, &model_file.bytes),
            )?,
        };
        file.on_body.get_or_init(|| (model_file.sha256().into(), loaded.clone()));
        Ok(self.received(index, &file, (loaded, LastBody::default())))
    }

    fn received(
        &mut self,
        index: usize,
        file: &File,
        (loaded, last_body): (Loaded, LastBody),
    ) -> LoadedModel {
        self.warnings.extend(loaded.warnings.iter().map(ToString::to_string));
        LoadedModel {
            name: file.name().into(),
            origin: ModelRef::Input(index),
            model: loaded.model,
            last_body,
        }
    }

    /// How many clips a take's file has, and which of them `choice` is. A module has one, and is not run for this.
    pub(crate) fn clips_of(
        &mut self,
        origin: ModelRef,
        choice: Option<&IndexOrName>,
    ) -> Result<(usize, Option<usize>), Failure> {
        if self.module_at(origin).is_some() {
            return Ok((1, Some(0)));
        }
        let source = self.load(origin)?;
        Ok((source.model.clips.len(), source.clip(choice)?.0))
    }

    /// Its index among the inputs that were asked for, where `origin` is a solver module.
    pub(crate) fn module_at(&self, origin: ModelRef) -> Option<usize> {
        let ModelRef::Input(index) = origin else { return None };
        is_module(&self.asked.get(index)?.path).then_some(index)
    }

    fn load_anew(&mut self, origin: ModelRef) -> Result<LoadedModel, Failure> {
        let (name, model) = match origin {
            ModelRef::Demo => ("demo", stillpoint_mannequin::demo()),
            ModelRef::Mannequin => ("mannequin", stillpoint_mannequin::mannequin()),
            ModelRef::Input(index) => return self.load_input(index),
        };
        Ok(LoadedModel { name: name.into(), origin, model, last_body: LastBody::default() })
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
        if let Some(input) = self.asked.get(asked_index).filter(|own| is_module(&own.path)) {
            return Err(Failure::ModuleAsModel.of(file_name(&input.path)));
        }
        let (index, file) = self.fetch(asked_index)?;
        let folder = folder_of(&file.path);
        let side_files = |uri: &str| {
            let side_file = |of| Some(SideFile { of, uri: uri.into() });
            let recorded =
                self.asked.iter().find(|input| input.side_file == side_file(asked_index));
            let sha256 = recorded.and_then(|input| input.sha256.clone());
            let side = self.host.read(&Input { sha256, ..Input::at(format!("{folder}{uri}")) })?;
            self.keep(&side, side_file(index));
            Ok(side.bytes)
        };
        let loaded = read(&file, side_files)?;
        Ok(self.received(index, &file, loaded))
    }

    /// The module that is an input: its index among those that were used, what runs it, and a job with no request yet.
    pub(super) fn fetch_module(
        &mut self,
        asked_index: usize,
    ) -> Result<(usize, Arc<dyn Runner>, Job), Failure> {
        let input = &self.asked[asked_index];
        let runner = self.host.runner().filter(|runner| runner.may_run(input));
        let runner =
            runner.ok_or_else(|| Failure::NotAllowedToRun(file_name(&input.path).into()))?;
        let (index, module) = self.fetch(asked_index)?;
        let pinned = self.asked.iter().filter(|own| own.sha256.is_some()).filter_map(|own| {
            let side = own.side_file.as_ref().filter(|side| side.of == asked_index)?;
            Some((side.uri.clone(), own.clone()))
        });
        let folder = folder_of(&input.path).into();
        Ok((
            index,
            runner,
            Job { module, folder, pinned: pinned.collect(), request: String::new() },
        ))
    }

    /// Makes an input of the `file` that the module at `index` loads by `path`. Each later run of `job` gets the same.
    pub(super) fn pin(&mut self, job: &mut Job, index: usize, path: &str, file: &File) {
        self.keep(file, Some(SideFile { of: index, uri: path.into() }));
        job.pinned.insert(path.into(), Input::of(file));
    }

    /// The model that the module at `index` has loaded by `path`. Its buffers and images count as loaded too.
    pub(super) fn load_for_module(
        &mut self,
        job: &mut Job,
        index: usize,
        path: &str,
    ) -> Result<Model, Failure> {
        let side = Some(SideFile { of: index, uri: path.into() });
        let used = self.used.iter().find(|(input, _)| input.side_file == side);
        let file = used.ok_or(Failure::BadTape)?.1.clone();
        let side_files = |uri: &str| {
            let path = format!("{}{uri}", folder_of(path));
            let side = self.host.read(&job.input(&path))?;
            self.pin(job, index, &path, &side);
            Ok(side.bytes)
        };
        let (loaded, _) = read(&file, side_files)?;
        self.warnings.extend(loaded.warnings.iter().map(ToString::to_string));
        Ok(loaded.model)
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

/// With its last slash.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// A file is read only once, for as long as its side files stay the same.
fn read(
    file: &File,
    mut side_files: impl FnMut(&str) -> Result<Arc<[u8]>, String>,
) -> Result<(Loaded, LastBody), Failure> {
    if let Some(Reading { loaded, sides, last_body }) = file.reading.get()
        && sides.iter().all(|(uri, given)| side_files(uri) == *given)
    {
        return Ok((loaded.clone(), last_body.clone()));
    }
    let mut sides = Vec::new();
    let loaded = stillpoint_formats::read(&file.path, &file.bytes, &mut |uri| {
        sides.push_mut((uri.into(), side_files(uri))).1.clone()
    })?;
    let last_body = LastBody::default();
    file.reading.get_or_init(|| Reading {
        loaded: loaded.clone(),
        sides,
        last_body: last_body.clone(),
    });
    Ok((loaded, last_body))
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
        let rate = rate.filter(|_| self.model.lacks_rate());
        rate.map(|rate| Arc::new(clip.keyed_at(rate))).unwrap_or(clip)
    }

    /// For a value in `actor` that does not fit this file.
    pub(crate) fn error_at(&self, actor: &ActorSetup, bad: BadValue) -> Failure {
        Self::error_in(&self.name, actor, bad)
    }

    /// The same, for the file `name`.
    pub(super) fn error_in(
        name: &str,
        actor: &ActorSetup,
        BadValue { path, cause }: BadValue,
    ) -> Failure {
        let owner = if actor.id == ActorSetup::default().id {
            "its setup".into()
        } else {
            format!("actor `{}`", actor.id)
        };
        Failure::at(name, format!("{path} of {owner}"), cause)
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
