//! Decides the setup that a take opens with, and files each edit under what it was made on.

use std::{collections::BTreeMap, slice};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Loader, classify_files::Candidate, stored_scene::SCENE};
use crate::document::{
    Corrections, Error, Failure, MemoryHost, NamedFile, Scope, Setup, TakeId, WAIVERS, file_name,
    is_module, is_within, joined, json, key_in_file, key_of_character,
    setup::{Character, IndexOrName, ModelRef, TakeKind},
};

/// Under the reviewer: a [`Cast`].
const CAST: &str = "character";

/// The character that the reviewer's takes play on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Cast {
    /// None once it has been removed.
    pub(super) file: Option<NamedFile>,
    /// Whether it was asked for, and is not only the mesh of a take.
    pub(super) is_chosen: bool,
    /// The owners of files that play on it although they have a mesh of their own.
    pub(super) given_for: Vec<String>,
    /// Whether every served file counts as one of those.
    #[serde(default)]
    pub(super) is_given_for_served: bool,
}

/// One correction that was made or dropped.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Filing {
    pub owner: String,
    pub key: String,
    /// Left out where the correction is dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// What the setup had there before the edit.
    pub seen: Value,
}

/// All that decides how a take opens, beside its own file.
pub struct Workspace {
    /// What lies under every correction: the defaults, or what the command line asked for.
    pub base: Setup,
    /// The files that the command line's options were given for.
    pub served: Vec<NamedFile>,
    /// What the reviewer's own choices are filed under.
    pub reviewer: String,
    pub corrections: Corrections,
    /// What has been done to the corrections, in order.
    pub filings: Vec<Filing>,
    pub host: MemoryHost,
}

/// The owner and the key under which the waivers of a dropped take wait for its next export.
fn handover(take: &TakeId, setup: &Setup) -> Option<(String, String)> {
    let is_tree = setup.actor().take.kind == TakeKind::Tree;
    Some((take.file.exports_owner()?, if is_tree { "tree".into() } else { take.clip.to_string() }))
}

/// The files and the character.
impl Workspace {
    pub(super) fn file_of(&self, setup: &Setup, origin: ModelRef) -> NamedFile {
        let input = if let ModelRef::Input(at) = origin { setup.inputs.get(at) } else { None };
        let name = input.map_or(setup.name_of(origin), |input| &input.path);
        let sha256 = input.and_then(|input| input.sha256.clone()).unwrap_or_default();
        // A flag's setup has only the bare name.
        let copies = || self.served.iter().filter(|own| own.sha256 == sha256);
        let served = copies().find(|own| own.name == name);
        let served =
            served.or_else(|| copies().find(|own| file_name(&own.name) == file_name(name)));
        served.cloned().unwrap_or(NamedFile { name: name.into(), sha256, ..NamedFile::default() })
    }

    pub(super) fn character_of(&self, setup: &Setup) -> Option<NamedFile> {
        let origin = setup.actor().character.as_ref()?.input.or(setup.default_character())?;
        Some(self.file_of(setup, origin))
    }

    /// The take that the chosen actor plays.
    pub fn take_of(&self, setup: &Setup) -> Result<TakeId, Error> {
        let actor = setup.actor();
        let mut loader = Loader::new(&self.host, setup.inputs());
        let (_, chosen) = loader.clips_of(actor.take.input, actor.take.clip.as_ref())?;
        let played = actor.playback.as_ref().and_then(|playback| playback.clip.flatten());
        let clip = played.map(|id| id.0).or(chosen);
        Ok(TakeId { file: self.file_of(setup, actor.take.input), clip: clip.unwrap_or(0) })
    }

    /// The reviewer's choice, or else the command line's.
    pub(super) fn cast(&self) -> Cast {
        let Some(Ok(mut cast)) = self.get(&self.reviewer, CAST).map(Cast::deserialize) else {
            let file = self.character_of(&self.base).filter(|file| !file.sha256.is_empty());
            let is_chosen = file.is_some();
            return Cast { is_chosen, file, given_for: Vec::new(), is_given_for_served: true };
        };
        let is_export = |own: &&NamedFile| cast.file.iter().any(|old| old.owner() == own.owner());
        cast.file = self.served.iter().find(is_export).cloned().or(cast.file);
        cast
    }

    /// The character's file, which must be at hand before a take is opened.
    pub fn character(&self) -> Option<NamedFile> {
        self.cast().file
    }

    pub(super) fn set_cast(&mut self, cast: &Cast) {
        self.file(self.reviewer.clone(), CAST, Some(json::to_value(cast)), None);
    }

    /// Whether a file can be retargeted, with the roles that it has been given.
    fn candidate(&self, file: &NamedFile) -> Result<Candidate, Failure> {
        let roles =
            self.get(&file.owner(), "roles").and_then(|it| Deserialize::deserialize(it).ok());
        Candidate::with_roles(&file.input(), &roles.unwrap_or_default(), &self.host)
    }
}

/// Opening a take.
impl Workspace {
    pub(super) fn get(&self, owner: &str, key: &str) -> Option<&Value> {
        self.corrections.get(owner)?.get(key)
    }

    pub(super) fn all_of(&self, owner: &str) -> impl Iterator<Item = (String, &Value)> + use<'_> {
        let own = self.corrections.get(owner).into_iter().flatten();
        own.filter(|(key, _)| ![CAST, SCENE].contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), value))
    }

    /// The first clip that moves, for a file that is opened as a whole.
    pub fn first_take(&self, file: NamedFile) -> Result<TakeId, Error> {
        let input = file.input();
        let mut loader = Loader::new(&self.host, slice::from_ref(&input));
        Ok(TakeId { clip: loader.clips_of(ModelRef::Input(0), None)?.1.unwrap_or(0), file })
    }

    /// As the reviewer left it.
    pub fn setup_for(&self, take: &TakeId) -> Result<Setup, Error> {
        self.scene_of(take)?.map_or_else(|| self.setup_alone(take), Ok)
    }

    /// With the corrections of each actor's character, and among several, of each one's skeleton.
    pub(super) fn dressed(&self, mut setup: Setup) -> Result<Setup, Failure> {
        let chosen = setup.actor_id().to_owned();
        let loops = setup.checks.loops;
        for id in Vec::from_iter(setup.actors.iter().map(|actor| actor.id.clone())) {
            setup.choose(&id)?;
            if setup.actors.len() > 1 {
                let own = self.all_of(&self.file_of(&setup, setup.actor().take.input).owner());
                setup =
                    setup.with_values(own.filter(|(key, _)| key_of_character(key).is_some()))?;
            }
            let Some(file) = self.character_of(&setup) else { continue };
            let own = self.all_of(&file.owner());
            setup = setup.with_values(
                own.filter_map(|(key, value)| Some((key_of_character(&key)?, value))),
            )?;
        }
        setup.choose(&chosen)?;
        setup.checks.loops = loops;
        Ok(setup)
    }

    /// With one actor: the base, and over it the corrections of the reviewer, the file and the take.
    pub fn setup_alone(&self, take: &TakeId) -> Result<Setup, Error> {
        let mut setup = self.uncorrected(take)?;
        let (file, clip) = (take.file.owner(), take.owner());
        let kind = self.all_of(&clip).filter(|(key, _)| Scope::of(key) == Scope::Clip);
        setup =
            setup.with_values(self.all_of(&self.reviewer).chain(self.all_of(&file)).chain(kind))?;
        // The tree may have been deleted while another clip was on screen.
        if setup.actor().take.tree.is_none() {
            setup.actor_mut().take.kind = TakeKind::Clip;
        }
        if setup.actor().take.kind != self.base.actor().take.kind {
            setup.actor_mut().take.duration_s.take_if(|_| self.is_base_file(&take.file));
        }
        let handed_on = handover(take, &setup).and_then(|(owner, key)| self.get(&owner, &key));
        let handed_on = handed_on.map(|waivers| (WAIVERS.to_owned(), waivers));
        let own =
            handed_on.into_iter().chain(self.all_of(&self.owner_of(Scope::Take, take, &setup)));
        setup = setup.with_values(own.filter(|(key, _)| Scope::of(key) != Scope::Clip))?;
        Ok(self.dressed(self.with_cast(setup, &take.file)?)?.without_unused_inputs())
    }

    fn is_base_file(&self, file: &NamedFile) -> bool {
        self.base.names_a_take()
            && self.file_of(&self.base, self.base.actor().take.input).owner() == file.owner()
    }

    fn uncorrected(&self, take: &TakeId) -> Result<Setup, Error> {
        let mut base = self.base.clone().with_chosen_actor_alone();
        // A folder's list can have a new export before the command line's setup does.
        if let (ModelRef::Input(at), true) =
            (base.actor().take.input, self.is_base_file(&take.file))
            && let Some(input) = base.inputs.get_mut(at)
        {
            input.sha256 = Some(take.file.sha256.clone());
        }
        let mut setup = base.clone();
        if self.is_base_file(&take.file) {
            if self.take_of(&base)?.clip == take.clip {
                return Ok(base);
            }
            setup.actor_mut().forget_clip();
        } else if take.file.sha256.is_empty() {
            return Ok(base.with_demo());
        } else {
            setup = setup.with_take(take.file.input());
            // The options of `open FOLDER` hold for all its takes.
            if take.file.key.is_some() {
                (setup.fps, setup.actor_mut().take.space) = (base.fps, base.actor().take.space);
            }
        }
        let mut loader = Loader::new(&self.host, setup.inputs());
        let has_clips = loader.clips_of(setup.actor().take.input, None)?.0 > 0;
        setup.set(
            "take.clip",
            json::to_value(&has_clips.then_some(IndexOrName::Index(take.clip))),
        )?;
        Ok(setup)
    }

    fn with_cast(&self, mut setup: Setup, file: &NamedFile) -> Result<Setup, Failure> {
        let cast = self.cast();
        let is_given = cast.given_for.contains(&file.owner())
            || (cast.is_given_for_served && file.key.is_some());
        if file.sha256.is_empty() && cast.file.is_none() && !is_given {
            return Ok(setup);
        }
        let can_play = |character: &NamedFile| {
            let Ok(body) = self.candidate(character) else { return false };
            let fits = |take: Candidate| (is_given || !take.has_mesh) && take.plays_on(&body);
            match file.sha256.is_empty() {
                true => body.is_humanoid,
                false if is_module(&file.name) => is_given,
                false => character.sha256 != file.sha256 && self.candidate(file).is_ok_and(fits),
            }
        };
        let character = cast.file.filter(can_play);
        if character.as_ref().map(NamedFile::owner)
            != self.character_of(&setup).map(|it| it.owner())
        {
            setup = setup.with_character(character.as_ref().map(NamedFile::input));
        }
        // The command line's own take lends its mesh with the roles and the units that it was given.
        if let Some(own) = &mut setup.actor_mut().character
            && character.is_some_and(|character| self.is_base_file(&character))
        {
            let lender = self.base.actor();
            *own =
                Character { space: lender.take.space, roles: lender.roles.clone(), ..own.clone() };
        }
        Ok(setup)
    }
}

/// Filing edits.
impl Workspace {
    pub(super) fn file(
        &mut self,
        owner: String,
        key: &str,
        value: Option<Value>,
        seen: Option<&Value>,
    ) {
        let own = self.corrections.entry(owner.clone()).or_default();
        let old = match value.clone() {
            Some(value) => own.insert(key.into(), value),
            None => own.remove(key),
        };
        let seen = seen.cloned().or(old).unwrap_or_default();
        self.filings.push(Filing { owner, key: key.into(), value, seen });
    }

    fn drop_all(&mut self, owner: &str, is_meant: &dyn Fn(&str) -> bool) {
        let keys = self.corrections.get(owner).into_iter().flat_map(BTreeMap::keys).cloned();
        for key in Vec::from_iter(keys.filter(|key| is_meant(key))) {
            self.file(owner.into(), &key, None, None);
        }
    }

    fn owner_of(&self, scope: Scope, take: &TakeId, setup: &Setup) -> String {
        match scope {
            Scope::File => take.file.owner(),
            Scope::Character => self.character_of(setup).unwrap_or_default().owner(),
            Scope::Take | Scope::Solver if setup.actor().take.kind == TakeKind::Tree => {
                take.tree_owner()
            }
            _ => take.owner(),
        }
    }

    /// Files each value of one of `scopes` in which the two setups differ.
    pub(super) fn file_differences(
        &mut self,
        take: &TakeId,
        [before, after]: [&Setup; 2],
        scopes: &[Scope],
    ) {
        let (old, mut new) = (before.values(), after.values());
        old.keys().for_each(|key| _ = new.entry(key.clone()).or_default());
        let [was, is] = [before, after].map(|setup| self.character_of(setup).map(|it| it.owner()));
        for (key, value) in new {
            let (scope, seen) = (Scope::of(&key), old.get(&key).unwrap_or(&Value::Null));
            if *seen != value && scopes.contains(&scope) && (scope != Scope::Character || was == is)
            {
                let owner = self.owner_of(scope, take, after);
                let key = key_in_file(&key);
                let held = self.get(&owner, &key);
                let (value, seen) = match held.and_then(|held| joined(&key, held, seen, &value)) {
                    Some(joined) => (joined, None),
                    None => (value, Some(seen)),
                };
                if let Some((owner, key)) = handover(take, after).filter(|_| key == WAIVERS) {
                    self.file(owner, &key, Some(value.clone()), None);
                }
                self.file(owner, &key, Some(value), seen);
            }
        }
    }

    pub(super) fn file_character(&mut self, take: &TakeId, setup: &Setup) {
        let file = self.character_of(setup).filter(|file| !file.sha256.is_empty());
        let mut cast = if file.is_some() { self.cast() } else { Cast::default() };
        cast.given_for.retain(|owner| *owner != take.file.owner());
        cast.given_for.push(take.file.owner());
        self.set_cast(&Cast { file, is_chosen: true, ..cast });
    }

    /// Files the edit that turned `before`, which was `take` on screen, into `after`.
    ///
    /// Returns the take and the setup that are then on screen.
    pub fn record(
        &mut self,
        take: TakeId,
        before: &Setup,
        mut after: Setup,
    ) -> Result<(TakeId, Setup), Error> {
        use Scope::{Character, Clip, File, Solver, Take};
        let [was, is] = [before, &after].map(|setup| setup.actor());
        let has_new_character = self.character_of(before) != self.character_of(&after);
        if before.side_by_side {
            return self.record_in_comparison(take, before, after);
        }
        if before.actors.len() > 1 || after.actors.len() > 1 {
            return self.record_in_scene(take, before, after);
        }
        // One that was kept whole is filed piece by piece once it is edited.
        if self.scene_of(&take).ok().flatten().as_ref() == Some(before) {
            self.file_scene(&take, None, None);
            return self.adopt(after);
        }
        if was.take.kind == is.take.kind {
            self.file_differences(&take, [before, &after], &[File, Character, Clip, Take, Solver]);
            if has_new_character {
                self.file_character(&take, &after);
                after = self.dressed(after)?;
            }
            return Ok((take, after));
        }
        self.file_differences(&take, [before, &after], &[File, Clip]);
        if is.take.tree.is_none() {
            self.drop_all(&take.tree_owner(), &|_| true);
        } else if was.take.tree.is_none() {
            // A new tree starts with the clip's props and settings, but has a clock of its own.
            after.actor_mut().forget_clip();
            self.file_differences(&take, [&self.setup_alone(&take)?, &after], &[Take, Solver]);
        }
        Ok((take.clone(), self.setup_alone(&take)?))
    }

    /// Makes a whole setup the corrections of the take that it plays.
    pub fn adopt(&mut self, setup: Setup) -> Result<(TakeId, Setup), Error> {
        let take = self.take_of(&setup)?;
        Ok((take.clone(), self.adopt_as(&take, setup)?))
    }

    fn adopt_as(&mut self, take: &TakeId, setup: Setup) -> Result<Setup, Error> {
        use Scope::{Character, Clip, File, Solver, Take};
        self.file_scene(take, (setup.actors.len() > 1).then_some(&setup), None);
        if setup.actors.len() == 1 {
            self.file_differences(take, [&self.setup_alone(take)?, &setup], &[File, Clip]);
            if self.character_of(&self.setup_alone(take)?) != self.character_of(&setup) {
                self.file_character(take, &setup);
            }
            let own = self.setup_alone(take)?;
            self.file_differences(take, [&own, &setup], &[Character, Take, Solver]);
        }
        Ok(setup)
    }

    /// Files a setup that was stored whole for `clip` of its take's file, without reading that file.
    ///
    /// One that disagrees with another clip's about the file, or has another character, is kept whole.
    pub fn adopt_stored(&mut self, setup: &Setup, clip: usize) {
        let take = TakeId { file: self.file_of(setup, setup.actor().take.input), clip };
        let mut plain = Setup::new(&setup.registry);
        plain.inputs.clone_from(&setup.inputs);
        let character = setup.actor().character.as_ref();
        plain.actor_mut().character =
            character.map(|own| Character { input: own.input, ..Character::default() });
        let own = setup.values();
        let has_other =
            |(key, value): (String, &Value)| own.get(&key).is_some_and(|it| it != value);
        let is_tree = setup.actor().take.kind == TakeKind::Tree;
        if setup.actors.len() > 1
            || self.character_of(setup).filter(|file| !file.sha256.is_empty()) != self.character()
            || self.all_of(&take.file.owner()).any(has_other)
            || (is_tree && self.corrections.contains_key(&take.tree_owner()))
        {
            return self.file_scene(&take, Some(setup), None);
        }
        use Scope::{Character as Body, Clip, File, Solver, Take};
        self.file_differences(&take, [&plain, setup], &[File, Body, Clip, Take, Solver]);
    }

    /// Makes the character of `setup`, if it has one, that of every take without a mesh.
    pub fn adopt_character(&mut self, setup: &Setup) {
        if self.character_of(setup).is_some_and(|file| !file.sha256.is_empty()) {
            let file = self.file_of(setup, setup.actor().take.input);
            self.file_character(&TakeId { file, clip: 0 }, setup);
        }
    }

    /// Gives the solver's settings and the limits of `setup`, which is `take`, to every take.
    /// A take keeps those that were edited on it.
    pub fn share(&mut self, take: &TakeId, setup: &Setup) {
        let (usual, is_solver) = (self.base.values(), |key: &str| Scope::of(key) == Scope::Solver);
        let (shared, shown) = (self.shared_values(), setup.values());
        let owner = self.owner_of(Scope::Solver, take, setup);
        // A flag's setup can be on screen without the take's own edits.
        let own = self
            .all_of(&owner)
            .filter(|(key, value)| shown.get(key).unwrap_or(&Value::Null) == *value);
        let own = Vec::from_iter(own.map(|(key, _)| key));
        self.drop_all(&owner, &|key| is_solver(key) && own.iter().any(|it| it == key));
        self.drop_all(&self.reviewer.clone(), &is_solver);
        for (key, value) in shown {
            if is_solver(&key) && usual.get(&key) != Some(&value) {
                self.file(self.reviewer.clone(), &key, Some(value), None);
            }
        }
        self.share_with_scenes(&shared);
    }

    /// Takes back what [`Self::share`] gave.
    pub fn unshare(&mut self) {
        let shared = self.shared_values();
        self.drop_all(&self.reviewer.clone(), &|key| key != CAST);
        self.share_with_scenes(&shared);
    }

    /// The settings of a take that has none of its own.
    pub(super) fn shared_values(&self) -> BTreeMap<String, Value> {
        let mut values = self.base.values();
        values.extend(self.all_of(&self.reviewer).map(|(key, value)| (key, value.clone())));
        values.retain(|key, _| Scope::of(key) == Scope::Solver);
        values
    }

    /// Whether `setup`, which is `take` on screen, lacks one of that take's corrections.
    pub fn hides_edits(&self, take: &TakeId, setup: &Setup) -> bool {
        if let Ok(Some(scene)) = self.scene_of(take) {
            return !scene.has_actors_of(setup);
        }
        let (shown, owners) =
            (setup.values(), [take.file.owner(), self.owner_of(Scope::Take, take, setup)]);
        let is_shown = |(key, value): (String, &Value)| {
            is_within(value, shown.get(&key).unwrap_or(&Value::Null))
        };
        setup.actors.len() == 1 && !owners.iter().flat_map(|owner| self.all_of(owner)).all(is_shown)
    }

    /// Drops the corrections of a take, of its file and of that file's tree.
    pub fn forget(&mut self, take: &TakeId) {
        for owner in [take.owner(), take.tree_owner(), take.file.owner()] {
            self.drop_all(&owner, &|_| true);
        }
        if let Some(owner) = take.file.exports_owner() {
            self.drop_all(&owner, &|key| key == "tree" || key == take.clip.to_string());
        }
    }
}
