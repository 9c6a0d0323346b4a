//! The edits that the page's controls make to a setup.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use stillpoint_motion::Role;
use stillpoint_solver::ContactOverride;

use super::{Session, Workspace};
use crate::document::{
    EngineFile, Failure, Input, NamedFile, Setup, TakeId, Waiver, json,
    setup::{ActorSetup, IndexOrName, Prop, PropSpace, TreeEdit},
};

/// All but the first are about the chosen actor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SetupEdit {
    /// Values by their keys, as `--set` takes them.
    Set(Map<String, Value>),
    Tree(TreeEdit),
    /// A copy of it and of its props, with the metres between neighbours.
    AddActor(f64),
    RemoveActor,
    /// Plays another take, among other actors. With its file's corrections.
    Take(TakeId),
    /// A model with its side files. With none, the take goes back to its own body.
    Character(Vec<NamedFile>),
    /// The SMPL model that gives the take its joints, or none.
    BodyModel(Option<NamedFile>),
    /// Files of another engine. A recorder's output, ghost and telemetry are told apart by name.
    Recordings(EngineFile, Vec<NamedFile>),
    /// Gives a role to a node, or to none. The role that had that node gets the other's in exchange.
    Role {
        of_character: bool,
        role: Role,
        node: Option<usize>,
    },
    /// Changes fields of the prop at a place in the setup, or with null removes it. One past the
    /// last adds a prop. The ends of one that no joint carries are given in the world.
    Prop(usize, Value),
    /// Says that hands or feet are or are not in contact.
    Contacts(Vec<ContactOverride>),
    /// Adds a waiver, whose frames are this session's.
    Waive(Waiver),
    /// Removes the one at a place in the setup.
    RemoveWaiver(usize),
}

impl Session {
    /// `asked`, which this session was opened from, with its hand-set contacts, repairs and waivers tied to their moments.
    pub(crate) fn pinned(&self, mut asked: Setup) -> Setup {
        for actor in asked.actors.iter_mut().filter(|actor| !actor.contacts.overrides.is_empty()) {
            actor.overrides_fps.get_or_insert(self.rate);
        }
        asked.actors.iter_mut().for_each(|actor| actor.take.pin_repairs_to(self.rate));
        asked.checks.waivers.iter_mut().for_each(|waiver| waiver.pin_to(self.rate));
        asked
    }

    /// `setup` is the one that this session was opened from.
    pub(crate) fn edited(
        &self,
        mut setup: Setup,
        edit: SetupEdit,
        workspace: &Workspace,
    ) -> Result<Setup, Failure> {
        let inputs =
            |files: &[NamedFile]| -> Vec<Input> { files.iter().map(NamedFile::input).collect() };
        match edit {
            SetupEdit::Set(values) => {
                values.into_iter().try_for_each(|(key, value)| setup.set(&key, value))?
            }
            SetupEdit::Tree(edit) => {
                let mut tree = setup.actor().take.tree.clone().unwrap_or_default();
                let clips = &self.actor().clips.edited;
                let name = |at: usize| clips.get(at).and_then(|clip| clip.name.clone());
                edit.apply(&mut tree, self.rate, &|at| name(at).unwrap_or(format!("clip {at}")))?;
                setup.set(
                    "take.tree",
                    json::to_value(&Some(tree).filter(|it| !it.states.is_empty())),
                )?;
            }
            SetupEdit::AddActor(spacing_m) => setup = setup.with_another_actor(spacing_m)?,
            SetupEdit::RemoveActor => setup = setup.without_actor()?,
            SetupEdit::Take(take) => {
                let other = workspace.setup_alone(&take)?;
                setup = self.with_props_in_world(setup).with_take_of(other);
            }
            SetupEdit::Character(files) if files.is_empty() => setup = setup.with_character(None),
            SetupEdit::Character(files) => {
                setup = setup.with_character_files(&inputs(&files), &workspace.host)?
            }
            SetupEdit::BodyModel(file) => {
                setup = setup.with_body_model(file.as_ref().map(NamedFile::input))
            }
            SetupEdit::Recordings(which, files) => {
                setup = setup.with_recordings(which, &inputs(&files))?
            }
            SetupEdit::Role { of_character, role, node } => {
                self.give_role(setup.actor_mut(), of_character, role, node)
            }
            SetupEdit::Prop(index, fields) => self.change_prop(&mut setup, index, &fields)?,
            SetupEdit::Contacts(added) => {
                let actor = setup.actor_mut();
                actor.contacts.overrides =
                    [&self.setup().actor().contacts.overrides[..], &added].concat();
                actor.overrides_fps = None;
            }
            SetupEdit::Waive(waiver) => {
                let actor = (setup.actors.len() > 1).then(|| setup.actor_id().into());
                setup.checks.waivers.push(Waiver { actor, ..waiver });
            }
            SetupEdit::RemoveWaiver(index) => {
                let waivers = &mut setup.checks.waivers;
                let missing = Failure::NoSuchIndex { what: "waiver", index, count: waivers.len() };
                waivers.get(index).ok_or(missing)?;
                waivers.remove(index);
            }
        }
        // Reading it again refuses whatever is past a limit.
        let setup = self.pinned(setup.without_unused_inputs());
        Setup::from_written(&setup.registry, &json::to_value(&setup))
    }

    fn give_role(
        &self,
        actor: &mut ActorSetup,
        of_character: bool,
        role: Role,
        node: Option<usize>,
    ) {
        let (given, rig) = match (&mut actor.character, of_character) {
            (Some(character), true) => (&mut character.roles, self.played()),
            _ => (&mut actor.roles, &self.actor().take),
        };
        if let Some(holder) = node.and_then(|node| rig.roles.role_of(node)) {
            given.insert(holder, rig.roles.get(role).map(IndexOrName::Index));
        }
        given.insert(role, node.map(IndexOrName::Index));
    }

    fn change_prop(&self, setup: &mut Setup, index: usize, fields: &Value) -> Result<(), Failure> {
        let index = index.min(setup.props.len());
        let old = (index < setup.props.len()).then(|| setup.props.remove(index));
        if let Some(fields) = fields.as_object() {
            let mut prop = json::to_value(&old);
            fields.iter().for_each(|(key, value)| prop[key] = value.clone());
            let mut prop: Prop = json::typed("the prop", "", &prop)?;
            // In the take's space, it stays with the take on any character.
            if prop.joint.is_none() && fields.contains_key("from") {
                [prop.from, prop.to] =
                    [prop.from, prop.to].map(|end| self.in_take_space(end.into()).into());
                prop.space = PropSpace::Take;
            }
            if old.is_none() && setup.actors.len() > 1 {
                prop.actor = Some(setup.actor_id().into());
            }
            setup.props.insert(index, prop);
        }
        // Once its last prop is gone, a grip that was set by hand would come to mean the floor.
        for ActorSetup { id, contacts, .. } in &mut setup.actors {
            let has_any =
                |props: &[Prop]| props.iter().any(|prop| prop.joint.is_none() && prop.is_of(id));
            if has_any(&self.setup.props) && !has_any(&setup.props) {
                contacts
                    .overrides
                    .retain(|edit| ![Role::LeftHand, Role::RightHand].contains(&edit.joint));
            }
        }
        Ok(())
    }

    /// The chosen actor's props in metres, since its next take may be in other units.
    fn with_props_in_world(&self, mut setup: Setup) -> Setup {
        let id = setup.actor_id().to_owned();
        let others = Vec::from_iter(self.others().map(|(at, _)| setup.actors[at].id.clone()));
        for (&index, placed) in self.actor().prop_indices.iter().zip(self.props()) {
            let Some(old) = self.setup.props.get(index).cloned() else { continue };
            if old.space == PropSpace::Take {
                let ([from, to], actor) = (placed.ends.map(Into::into), Some(id.clone()));
                setup.props[index] =
                    Prop { from, to, space: PropSpace::World, actor, ..old.clone() };
                let sharers = others.iter().filter(|_| old.actor.is_none());
                setup
                    .props
                    .extend(sharers.map(|id| Prop { actor: Some(id.clone()), ..old.clone() }));
            }
        }
        setup
    }
}
