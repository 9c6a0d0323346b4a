//! A setup of several actors is kept whole, under the take that it was built on.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Workspace;
use crate::document::{Error, Scope, Setup, TakeId, json};

/// Under a take: a whole setup, which opens in its place.
pub(super) const SCENE: &str = "scene";
/// In a stored scene: the paths of those inputs that are known by their place on disk.
const SERVED: &str = "served";

impl Workspace {
    /// The setup, and its list of served paths.
    fn read_scene(&self, stored: &Value) -> Result<(Setup, Value), Error> {
        let mut stored = stored.clone();
        let served = stored.as_object_mut().and_then(|fields| fields.shift_remove(SERVED));
        Ok((Setup::from_written(&self.base.registry, &stored)?, served.unwrap_or_default()))
    }

    /// With the present export and the present corrections of each file.
    pub(super) fn scene_of(&self, take: &TakeId) -> Result<Option<Setup>, Error> {
        let Some(stored) = self.get(&take.owner(), SCENE) else { return Ok(None) };
        let (mut scene, served) = self.read_scene(stored)?;
        for input in &mut scene.inputs {
            let is_served =
                served.as_array().is_some_and(|all| all.contains(&input.path.as_str().into()));
            let now = self.served.iter().filter(|_| is_served);
            let mut now = now.chain(take.file.key.is_some().then_some(&take.file));
            if let Some(file) = now.find(|file| file.name == input.path) {
                input.sha256 = Some(file.sha256.clone());
            }
        }
        Ok(Some(self.dressed(scene)?))
    }

    pub(super) fn file_scene(
        &mut self,
        take: &TakeId,
        scene: Option<&Setup>,
        seen: Option<&Value>,
    ) {
        let stored = scene.map(|scene| {
            let served = self.served.iter().filter(|file| scene.inputs.contains(&file.input()));
            let mut stored = json::to_value(scene);
            stored[SERVED] = served.map(|file| file.name.as_str()).collect();
            stored
        });
        self.file(take.owner(), SCENE, stored, seen);
    }

    /// As [`Self::record`], where there are several actors before the edit or after it.
    pub(super) fn record_in_scene(
        &mut self,
        take: TakeId,
        before: &Setup,
        after: Setup,
    ) -> Result<(TakeId, Setup), Error> {
        // It is not, where a flag's setup or the command line's is on screen.
        let is_own =
            self.scene_of(&take).ok().flatten().is_some_and(|own| own.has_actors_of(before));
        if after.actors.len() == 1 {
            let left = self.take_of(&after)?;
            if !is_own {
                return Ok((left, after));
            }
            self.file_scene(&take, None, None);
            self.file_last_actor(&left, after, left == take)?;
            return Ok((left.clone(), self.setup_for(&left)?));
        }
        let [old, new] = [before, &after].map(|it| self.file_of(it, it.actor().take.input));
        if before.actor().id == after.actor().id && old == new {
            let own = TakeId { file: new, clip: 0 };
            self.file_differences(&own, [before, &after], &[Scope::File, Scope::Character]);
        }
        let after = self.dressed(after)?;
        self.file_scene(&take, Some(&after), (!is_own).then(|| json::to_value(before)).as_ref());
        Ok((take, after))
    }

    /// Gives a take what was set on its actor. Unless it is the scene's own take, it may have been
    /// edited alone meanwhile, so the actor's unedited values say nothing.
    fn file_last_actor(
        &mut self,
        take: &TakeId,
        mut setup: Setup,
        is_host: bool,
    ) -> Result<(), Error> {
        let alone = self.setup_alone(take)?;
        let (actor, own) = (setup.actor_mut(), alone.actor());
        (actor.id, actor.placement) = (own.id.clone(), own.placement);
        setup.props.iter_mut().for_each(|prop| prop.actor = None);
        setup.checks.waivers.iter_mut().for_each(|waiver| waiver.actor = None);
        if self.character().is_none()
            && self.character_of(&setup).is_some_and(|it| !it.sha256.is_empty())
        {
            self.file_character(take, &setup);
        }
        let shared = self.shared_values();
        let unedited =
            self.base.with_values(shared.iter().map(|(key, value)| (key.clone(), value)))?;
        let before = if is_host { &alone } else { &unedited };
        self.file_differences(take, [before, &setup], &[Scope::Clip, Scope::Take, Scope::Solver]);
        Ok(())
    }

    /// Gives the shared settings to each actor of a scene that has them as they were `before`.
    pub(super) fn share_with_scenes(&mut self, before: &BTreeMap<String, Value>) {
        let now = self.shared_values();
        let follow = |stored: &Value| -> Result<Value, Error> {
            let (mut scene, served) = self.read_scene(stored)?;
            let (chosen, loops) = (scene.actor_id().to_owned(), scene.checks.loops);
            for id in Vec::from_iter(scene.actors.iter().map(|actor| actor.id.clone())) {
                scene.choose(&id)?;
                let own = scene.values();
                let new = now.iter().filter(|&(key, _)| own.get(key) == before.get(key));
                scene = scene.with_values(new.map(|(key, value)| (key.clone(), value)))?;
            }
            scene.choose(&chosen)?;
            scene.checks.loops = loops;
            let mut stored = json::to_value(&scene);
            stored[SERVED] = served;
            Ok(stored)
        };
        let scenes = self.corrections.iter();
        let scenes =
            scenes.filter_map(|(owner, own)| Some((owner.clone(), follow(own.get(SCENE)?).ok()?)));
        for (owner, scene) in Vec::from_iter(scenes) {
            self.file(owner, SCENE, Some(scene), None);
        }
    }
}

impl Setup {
    /// Whichever of them is chosen.
    pub(super) fn has_actors_of(&self, other: &Self) -> bool {
        (&self.actors, &self.props, self.fps) == (&other.actors, &other.props, other.fps)
    }
}
