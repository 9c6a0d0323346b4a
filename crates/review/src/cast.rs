//! Loads the take's and the character's models, and settles all that their setup leaves open.

use std::sync::Arc;

use stillpoint_motion::{Body, Clip, ClipId, Model, Rate, Role, Roles, Space};

use crate::{
    Error, File, Host, Input,
    error::suggest,
    setup::{Actor, IndexOrName, Origin, RoleMap, SideFile, SpaceSetup},
};

/// Reads inputs through a host, and lists exactly those that were used.
pub(crate) struct Loader<'a> {
    host: &'a dyn Host,
    asked: &'a [Input],
    pub(crate) used: Vec<(Input, File)>,
    pub(crate) warnings: Vec<String>,
    /// By what was asked for, so that actors share a model.
    loaded: Vec<(Origin, Source)>,
}

/// A model, and where it came from.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) name: String,
    /// Among the inputs that were used.
    pub(crate) origin: Origin,
    pub(crate) model: Model,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(host: &'a dyn Host, asked: &'a [Input]) -> Self {
        Self { host, asked, used: Vec::new(), warnings: Vec::new(), loaded: Vec::new() }
    }

    pub(crate) fn load(&mut self, origin: Origin) -> Result<Source, Error> {
        if let Some((_, source)) = self.loaded.iter().find(|(asked, _)| *asked == origin) {
            return Ok(source.clone());
        }
        let source = self.load_anew(origin)?;
        self.loaded.push((origin, source.clone()));
        Ok(source)
    }

    fn load_anew(&mut self, origin: Origin) -> Result<Source, Error> {
        let (name, model) = match origin {
            Origin::Demo => ("demo", stillpoint_mannequin::demo()),
            Origin::Mannequin => ("mannequin", stillpoint_mannequin::mannequin()),
            Origin::Input(index) => return self.load_input(index),
        };
        Ok(Source { name: name.into(), origin, model })
    }

    /// A file, with its index among the inputs that were used.
    pub(crate) fn fetch(&mut self, asked_index: usize) -> Result<(usize, File), Error> {
        let input = self.asked.get(asked_index).ok_or_else(|| {
            Error::Unusable(format!(
                "the setup needs input {asked_index}, but its `inputs` lists {}",
                self.asked.len()
            ))
        })?;
        let file = self.host.read(input).map_err(Error::Unusable)?;
        Ok((self.keep(&file, None), file))
    }

    fn load_input(&mut self, asked_index: usize) -> Result<Source, Error> {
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
        Ok(Source { name: file.name().into(), origin: Origin::Input(index), model: loaded.model })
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

impl Source {
    /// The chosen clip or the first that moves, with its index. A model with no clip holds its rest pose.
    pub(crate) fn clip(
        &self,
        choice: Option<&IndexOrName>,
    ) -> Result<(Option<usize>, Arc<Clip>), Error> {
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
    ) -> Result<(Option<usize>, Arc<Clip>), Error> {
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

    /// For a value at `path` in `actor` that does not fit this file.
    pub(crate) fn error_at(&self, actor: &Actor, path: &str, cause: impl ToString) -> Error {
        let owner = if actor.id == Actor::default().id {
            "its setup".into()
        } else {
            format!("actor `{}`", actor.id)
        };
        Error::at(&self.name, format!("{path} of {owner}"), cause)
    }

    fn find(
        &self,
        what: &str,
        choice: &IndexOrName,
        names: Vec<Option<&str>>,
    ) -> Result<usize, Error> {
        let cause = match choice {
            IndexOrName::Index(index) if *index < names.len() => return Ok(*index),
            IndexOrName::Index(index) => {
                format!("there is no {what} {index}: it has {}, counted from 0", names.len())
            }
            IndexOrName::Name(name) => {
                let matches: Vec<usize> =
                    (0..names.len()).filter(|&index| names[index] == Some(name)).collect();
                match matches[..] {
                    [index] => return Ok(index),
                    [] => format!(
                        "there is no {what} `{name}`. {}",
                        suggest(name, names.into_iter().flatten())
                    ),
                    _ => format!("{what}s {matches:?} are all named `{name}`. Give an index"),
                }
            }
        };
        Err(Error::Unusable(format!("{}: {cause}", self.name)))
    }

    fn roles(&self, clip: &Clip, given: &RoleMap) -> Result<Roles, Error> {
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
                    return Err(Error::Unusable(format!(
                        "{}: {holder} and {role} are given the same node",
                        self.name
                    )));
                }
                Some(holder) => roles.set(holder, None),
                None => {}
            }
            roles.set(role, node);
        }
        Ok(roles)
    }
}

/// A model with its roles and space settled.
#[derive(Clone)]
pub(crate) struct Rig {
    pub(crate) source: Source,
    pub(crate) roles: Roles,
    pub(crate) space: Space,
    /// Only for a humanoid.
    pub(crate) body: Option<Body>,
}

impl Rig {
    /// Guesses what `roles` and `space` leave open, and writes every value back into them.
    pub(crate) fn settle(
        source: Source,
        clip: &Clip,
        role_map: &mut RoleMap,
        given: &mut SpaceSetup,
    ) -> Result<Self, Error> {
        let (model, roles) = (&source.model, source.roles(clip, role_map)?);
        *role_map = Role::ALL
            .into_iter()
            .map(|role| (role, roles.get(role).map(IndexOrName::Index)))
            .collect();
        let mut space = Space {
            metres_per_unit: *given
                .metres_per_unit
                .get_or_insert_with(|| Space::guess_unit(model, clip, &roles)),
            up: *given.up.get_or_insert_with(|| Space::guess_up(model, clip, &roles)),
            floor_m: 0.0,
        };
        let body = Body::measure(model, clip, &roles, space);
        space.floor_m =
            *given.floor_m.get_or_insert_with(|| space.guess_floor(model, clip, body.as_ref()));
        Ok(Self { source, roles, space, body })
    }

    /// The body, which retargeting cannot do without.
    pub(crate) fn humanoid(&self) -> Result<&Body, Error> {
        self.body.as_ref().ok_or_else(|| {
            let reason = match self.roles.first_missing() {
                Some(role) => format!(
                    "no joint has the role {role}. If it is a humanoid, give its roles in the setup, or open it alone in the page and edit them"
                ),
                None => "its legs have no length".into(),
            };
            Error::Unusable(format!("{}: cannot retarget, because {reason}", self.source.name))
        })
    }

    /// By its role, or as `node:INDEX` where it has none.
    pub(crate) fn joint_name(&self, node: usize) -> String {
        self.roles.role_of(node).map_or_else(|| format!("node:{node}"), |role| role.to_string())
    }

    pub(crate) fn joint_named(&self, name: &str) -> Result<usize, Error> {
        let by_index = name.strip_prefix("node:").and_then(|index| index.parse().ok());
        let node = by_index.or_else(|| self.roles.get(Role::from_name(name)?));
        let count = self.source.model.skeleton.nodes().len();
        node.filter(|&node| node < count).ok_or_else(|| {
            let roles: Vec<String> = self.roles.iter().map(|(role, _)| role.to_string()).collect();
            let hint =
                match roles.is_empty() || by_index.is_some() || Role::from_name(name).is_some() {
                    true => format!("Give node:0 to node:{}.", count - 1),
                    false => suggest(name, roles.iter().map(String::as_str)),
                };
            Error::Unusable(format!("{}: there is no joint `{name}`. {hint}", self.source.name))
        })
    }
}
