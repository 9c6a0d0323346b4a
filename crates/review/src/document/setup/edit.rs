//! Changes to a setup, as the command line's options and the page's controls make them.

use stillpoint_mannequin::DEMO_POLE;
use stillpoint_solver::Repair;

use super::{
    BodyModelFile, Character, Input, ModelRef, Prop, PropSpace, RetargetMethod, Setup, SideFile,
    Take, TakeKind,
};
use crate::document::{Error, Failure, File, file_name, is_module};

impl Setup {
    /// The built-in routine on the built-in mannequin.
    pub fn demo() -> Self {
        Self::default().with_demo()
    }

    /// These settings, for the built-in routine.
    pub fn with_demo(mut self) -> Self {
        self.forget_other_take(ModelRef::Demo, None);
        (self.actor_mut().params, self.actor_mut().stages) = Default::default();
        if self.props.is_empty() {
            let [from, to] = DEMO_POLE.ends.map(Into::into);
            self.props.push(Prop {
                from,
                to,
                radius_m: DEMO_POLE.radius_m,
                space: PropSpace::Take,
                joint: None,
                actor: None,
            });
        }
        self.actor_mut().take.input = ModelRef::Demo;
        let has_none = |origin| matches!(origin, ModelRef::Input(at) if at >= self.inputs.len());
        for actor in &mut self.actors {
            if has_none(actor.take.input) || actor.take.input == ModelRef::Demo {
                actor.take.input = ModelRef::Demo;
                let mannequin =
                    Character { input: Some(ModelRef::Mannequin), ..Character::default() };
                actor.character.get_or_insert(mannequin);
            }
        }
        self
    }

    /// These settings, for the take in `input`.
    pub fn with_take(mut self, input: Input) -> Self {
        let origin = ModelRef::Input(self.inputs.len());
        // Parameters outlast an edit of the code that declares them.
        let is_tied = self.take_input().is_some_and(|own| own.sha256.is_some());
        if is_tied && !is_module(&input.path) {
            (self.actor_mut().params, self.actor_mut().stages) = Default::default();
        }
        self.forget_other_take(origin, input.sha256.as_deref());
        self.name_default_characters();
        self.inputs.push(input);
        self.actor_mut().take.input = origin;
        self
    }

    fn take_input(&self) -> Option<&Input> {
        let ModelRef::Input(index) = self.actor().take.input else { return None };
        self.inputs.get(index)
    }

    /// With the chosen actor playing the take of `other`, as that reads its file, and on its character.
    pub(crate) fn with_take_of(self, other: Self) -> Self {
        let (shift, new) = (self.inputs.len(), other.actor().clone());
        let moved = |origin| match origin {
            ModelRef::Input(index) => ModelRef::Input(index + shift),
            built_in => built_in,
        };
        let is_same_file = self.take_input() == other.take_input();
        let mut setup = self;
        setup.name_default_characters();
        setup.inputs.extend(other.inputs.into_iter().filter(|input| input.side_file.is_none()));
        setup.checks.loops = None;
        setup.forget_waivers();
        let actor = setup.actor_mut();
        actor.forget_clip();
        if is_same_file {
            (actor.take.kind, actor.take.clip) = (TakeKind::Clip, new.take.clip);
            return setup;
        }
        (actor.retarget, actor.params, actor.stages) = (new.retarget, new.params, new.stages);
        actor.body_model = new.body_model.map(|own| BodyModelFile { input: own.input + shift });
        (actor.take, actor.roles) = (Take { input: moved(new.take.input), ..new.take }, new.roles);
        actor.character = new.character.map(|own| Character { input: own.input.map(moved), ..own });
        setup
    }

    /// The same in all else, on a newer file of the recording of that name, or else of the take.
    pub(crate) fn with_export(mut self, input: &Input) -> Self {
        let has_name = |&origin: &ModelRef| self.name_of(origin) == file_name(&input.path);
        let take = self.actor().take.input;
        let ModelRef::Input(index) =
            [take].into_iter().chain(self.engine_inputs()).find(has_name).unwrap_or(take)
        else {
            return self.with_take(input.clone());
        };
        // The new export may have another skeleton.
        self.actor_mut().retarget.take_if(|method| *method == RetargetMethod::Names);
        for (own, held) in self.inputs.iter_mut().enumerate() {
            if own == index {
                *held = input.clone();
            } else if held.side_file.as_ref().is_some_and(|side| side.of == index) {
                held.sha256 = None;
            }
        }
        self
    }

    /// Without the inputs that earlier takes and characters left behind.
    pub fn without_unused_inputs(mut self) -> Self {
        let (old, default) = (self.inputs.clone(), self.default_character());
        let mut kept: Vec<usize> = Vec::new();
        let mut keep = |index: &mut usize| {
            if !kept.contains(index) {
                kept.push(*index);
            }
            *index = kept.iter().take_while(|&old| old != index).count();
        };
        for actor in &mut self.actors {
            if let Some(own) = &mut actor.character {
                own.input.get_or_insert(default.unwrap_or_default());
            }
            actor.inputs_mut().for_each(&mut keep);
        }
        let sides = old.iter().filter_map(|input| {
            let side = input.side_file.clone()?;
            let of = kept.iter().position(|&old| old == side.of)?;
            Some(Input { side_file: Some(SideFile { of, ..side }), ..input.clone() })
        });
        self.inputs =
            kept.iter().map_while(|&index| old.get(index).cloned()).chain(sides).collect();
        self
    }

    /// With roles, units, up axes and floors left to be guessed again.
    pub(crate) fn without_guesses(mut self) -> Self {
        for actor in &mut self.actors {
            (actor.roles, actor.take.space, actor.retarget) = Default::default();
            if let Some(character) = &mut actor.character {
                (character.roles, character.space) = Default::default();
            }
            for recording in actor.recordings_mut() {
                (recording.roles, recording.space) = Default::default();
            }
        }
        self
    }

    /// With whatever is at each input's path, and not only the bytes that it was saved with.
    pub fn following_paths(mut self) -> Self {
        self.inputs.iter_mut().for_each(|input| input.sha256 = None);
        self
    }

    /// Played by the character in `input`, or with none by the take's own body.
    pub fn with_character(mut self, input: Option<Input>) -> Self {
        let origin = ModelRef::Input(self.inputs.len());
        self.name_default_characters();
        let old = self.actor().character.as_ref().and_then(|own| own.input);
        if old.is_some_and(|old| {
            input.as_ref().is_none_or(|new| self.name_of(old) != file_name(&new.path))
        }) {
            self.actor_mut().retarget = None;
        }
        self.actor_mut().character =
            input.is_some().then(|| Character { input: Some(origin), ..Character::default() });
        self.inputs.extend(input);
        self
    }

    /// With the joints of the SMPL model in `input`, or with none on an approximate body.
    #[doc(hidden)]
    pub fn with_body_model(mut self, input: Option<Input>) -> Self {
        self.name_default_characters();
        let file = BodyModelFile { input: self.inputs.len() };
        // Other legs stand on another floor.
        let actor = self.actor_mut();
        (actor.body_model, actor.take.space.floor_m) = (input.is_some().then_some(file), None);
        self.inputs.extend(input);
        self
    }

    /// Takes the rate, props, limits, contact settings, correctors and playback or tree of `other`, and keeps its own inputs.
    pub fn adopt_settings(&mut self, other: &Self) {
        self.fps = other.fps.or(self.fps);
        if !other.props.is_empty() {
            self.props = other.props.clone();
        }
        self.registry.widen_to(&other.registry);
        let own = std::mem::replace(&mut self.checks, other.checks.clone());
        self.checks.loops = own.loops.or(other.checks.loops);
        if other.checks.waivers.is_empty() {
            self.checks.waivers = own.waivers;
        }
        let other = other.actor().clone();
        let correctors = other.correctors.completed(&self.actor().correctors, &self.registry);
        for actor in &mut self.actors {
            actor.correctors = actor.correctors.completed(&actor.correctors, &self.registry);
        }
        let plays_module = self.plays_module();
        let own = self.actor_mut();
        if plays_module {
            own.params.extend(other.params);
            own.stages.extend(other.stages);
        }
        (own.contacts, own.correctors, own.weights) = (other.contacts, correctors, other.weights);
        own.overrides_fps = other.overrides_fps;
        own.playback = other.playback.or(own.playback.take());
        own.take.duration_s = other.take.duration_s.or(own.take.duration_s);
        own.take.align_rotations |= other.take.align_rotations;
        if !other.take.repairs.is_empty() {
            (own.take.repairs, own.take.repairs_off) = (other.take.repairs, other.take.repairs_off);
        }
        if other.take.tree.is_some() {
            (own.take.kind, own.take.tree) = (other.take.kind, other.take.tree);
        }
    }

    /// Ties each input that has no hash to the one of `files` at its path.
    pub fn identify_inputs(&mut self, files: &[File]) {
        for input in self.inputs.iter_mut().filter(|input| input.sha256.is_none()) {
            input.sha256 =
                files.iter().find(|file| file.path == input.path).map(|file| file.sha256().into());
        }
    }

    pub(crate) fn default_character(&self) -> Option<ModelRef> {
        let is_body =
            |index| self.actor().body_model.as_ref().is_some_and(|own| own.input == index);
        let inputs = self.inputs.iter().enumerate();
        let models = inputs.filter(|&(index, input)| input.side_file.is_none() && !is_body(index));
        let mut origins = models.map(|(index, _)| ModelRef::Input(index));
        origins.rfind(|origin| self.engine_inputs().all(|recorded| recorded != *origin))
    }

    /// Spells out each character that would mean another file once an input is added.
    pub(super) fn name_default_characters(&mut self) {
        let default = self.default_character();
        for character in self.actors.iter_mut().filter_map(|actor| actor.character.as_mut()) {
            character.input = character.input.or(default);
        }
    }

    /// Drops what holds only for one take's file, if this setup is tied to another than the new one.
    fn forget_other_take(&mut self, new: ModelRef, new_sha256: Option<&str>) {
        let is_other = match self.actor().take.input {
            ModelRef::Input(index) => {
                let tied_to = self.inputs.get(index).and_then(|input| input.sha256.as_deref());
                tied_to.is_some() && tied_to != new_sha256
            }
            built_in => built_in != new,
        };
        let actor = self.actor_mut();
        if is_other {
            actor.character.take_if(|character| character.input == Some(ModelRef::Mannequin));
            actor.take = Take::default();
            (actor.roles, actor.retarget, actor.body_model) = Default::default();
            actor.forget_clip();
            self.checks.loops = None;
            if self.actors.len() == 1 {
                self.fps = None;
                self.props.retain(|prop| prop.space == PropSpace::World || prop.joint.is_some());
            }
        }
    }

    /// Switches off one corrector, one stage of a solver module, the pass `repair`, or `all`.
    pub fn switch_off(&mut self, corrector: &str) -> Result<(), Error> {
        if self.plays_module() {
            // Only its run can tell whether it has such a stage.
            let stages = &mut self.actor_mut().stages;
            stages.retain(|_, _| corrector != "all");
            stages.insert(corrector.into(), false);
            return Ok(());
        }
        if self.actor().passes.iter().any(|pass| pass.name == corrector) {
            return Err(Failure::RecordedPassOff(corrector.into()).into());
        }
        let registry = self.registry.clone();
        let others = [Repair::PASS, "all"];
        if others.contains(&corrector) {
            let take = &mut self.actor_mut().take;
            take.repairs_off = !take.repairs.is_empty();
        } else if registry.get(corrector).is_none() {
            return Err(
                Failure::no_such("corrector", corrector, registry.names().chain(others)).into()
            );
        }
        for name in registry.names().filter(|&name| corrector == "all" || corrector == name) {
            self.actor_mut().correctors.switch(name, false);
        }
        Ok(())
    }
}
