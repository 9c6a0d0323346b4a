//! A setup's actors: which one is meant, and adding and removing them.

use glam::DVec3;
use serde_json::Value;

use super::{ActorSetup, Placement, Prop, PropSpace, Setup, TakeKind};
use crate::document::{BadValue, Error, Failure, Waiver};

const ACTORS_A_ROW: usize = 8;

fn usual_id(index: usize) -> String {
    if index == 0 { "actor".into() } else { format!("actor-{}", index + 1) }
}

impl Setup {
    pub(crate) const MOST_ACTORS: usize = 32;

    /// Fills in what `written`, which this setup was read from, left out.
    pub(super) fn settle_actors(&mut self, written: &Value) -> Result<(), BadValue> {
        self.actors.resize_with(self.actors.len().max(1), ActorSetup::default);
        for (index, actor) in self.actors.iter_mut().enumerate() {
            let written = &written["actors"][index];
            if written.get("id").is_none() {
                actor.id = usual_id(index);
            }
            if written["take"].get("kind").is_none() && actor.take.tree.is_some() {
                actor.take.kind = TakeKind::Tree;
            }
        }
        for (index, actor) in self.actors.iter().enumerate() {
            let cause = match self.index_of(&actor.id) {
                _ if actor.id.trim().is_empty() => "an actor needs an id".to_owned(),
                Ok(first) if first < index => format!("an earlier actor is `{}` too", actor.id),
                _ => continue,
            };
            return Err(BadValue::new(format!("actors[{index}].id"), cause));
        }
        for (index, prop) in self.props.iter().enumerate() {
            let owner = prop.actor.as_deref().map(|id| self.index_of(id)).transpose();
            owner.map_err(|cause| BadValue::new(format!("props[{index}].actor"), cause))?;
        }
        let chosen = self.actor.as_deref().map(|id| self.index_of(id)).transpose();
        self.choose_index(chosen.map_err(|cause| BadValue::new("actor", cause))?.unwrap_or(0));
        Ok(())
    }

    fn index_of(&self, id: &str) -> Result<usize, Failure> {
        self.actors.iter().position(|actor| actor.id == id).ok_or_else(|| {
            Failure::no_such("actor", id, self.actors.iter().map(|actor| actor.id.as_str()))
        })
    }

    fn choose_index(&mut self, index: usize) {
        self.actor = (index > 0).then(|| self.actors[index].id.clone());
    }

    /// Makes this the actor that settings, checks and flags are about. No pose changes.
    pub fn choose(&mut self, id: &str) -> Result<(), Error> {
        let index = self.index_of(id)?;
        if index != self.chosen() {
            self.checks.loops = None;
        }
        self.choose_index(index);
        Ok(())
    }

    pub(crate) fn chosen(&self) -> usize {
        self.actor.as_deref().and_then(|id| self.index_of(id).ok()).unwrap_or(0)
    }

    pub fn actor_id(&self) -> &str {
        &self.actor().id
    }

    pub(crate) fn actor(&self) -> &ActorSetup {
        &self.actors[self.chosen()]
    }

    pub(crate) fn actor_mut(&mut self) -> &mut ActorSetup {
        let chosen = self.chosen();
        &mut self.actors[chosen]
    }

    /// With a copy of the chosen actor and its own props, chosen in its turn, on the first free place of a grid.
    pub fn with_another_actor(mut self, spacing_m: f64) -> Result<Self, Error> {
        if self.actors.len() >= Self::MOST_ACTORS {
            return Err(Failure::TooManyActors { most: Self::MOST_ACTORS }.into());
        }
        let (first, own) = (self.actors[0].placement, self.actor().placement);
        let place = |slot: usize| Placement {
            x_m: first.x_m + spacing_m * (slot % ACTORS_A_ROW) as f64,
            z_m: first.z_m - 1.5 * spacing_m * (slot / ACTORS_A_ROW) as f64,
            ..own
        };
        let is_free = |place: &Placement| {
            let gap_m = |actor: &ActorSetup| actor.placement.origin().distance(place.origin());
            self.actors.iter().all(|actor| gap_m(actor) > 0.5 * spacing_m)
        };
        let placement = (1..4 * Self::MOST_ACTORS).map(place).find(is_free).unwrap_or(own);
        let id = (1..).map(usual_id).find(|id| self.index_of(id).is_err()).unwrap_or_default();
        let copy = |prop: &Prop| {
            let stands_apart = prop.space == PropSpace::World && prop.joint.is_none();
            let shift = (placement.origin() - own.origin()) * f64::from(stands_apart);
            let [from, to] = [prop.from, prop.to].map(|end| (DVec3::from(end) + shift).into());
            Prop { from, to, actor: Some(id.clone()), ..prop.clone() }
        };
        let props = self.props.iter().filter(|prop| prop.actor.as_deref() == Some(self.actor_id()));
        self.props.extend(Vec::from_iter(props.map(copy)));
        self.actors.push(ActorSetup { id, placement, ..self.actor().clone() });
        self.choose_index(self.actors.len() - 1);
        Ok(self)
    }

    /// With the only actor of `other` too. Every actor keeps its own props, waivers and pace.
    pub(crate) fn beside(mut self, mut other: Self) -> Self {
        for setup in [&mut self, &mut other] {
            setup.name_default_characters();
            let (id, fps) = (Some(setup.actor_id().to_owned()), setup.fps.take());
            let props = setup.props.iter_mut().map(|prop| &mut prop.actor);
            let owners = props.chain(setup.checks.waivers.iter_mut().map(|own| &mut own.actor));
            owners.filter(|owner| owner.is_none()).for_each(|owner| owner.clone_from(&id));
            let take = &mut setup.actor_mut().take;
            take.fps = take.fps.or(fps);
        }
        let (shift, mut actor) = (self.inputs.len(), other.actor().clone());
        actor.inputs_mut().for_each(|index| *index += shift);
        let sides = other.inputs.iter_mut().filter_map(|input| input.side_file.as_mut());
        sides.for_each(|side| side.of += shift);
        self.inputs.extend(other.inputs);
        self.props.extend(other.props);
        self.checks.waivers.extend(other.checks.waivers);
        self.actors.push(actor);
        Self { side_by_side: true, ..self }
    }

    /// Leaves the chosen actor with no waiver, and the others with theirs.
    pub(super) fn forget_waivers(&mut self) {
        let chosen = self.actor_id().to_owned();
        for waiver in std::mem::take(&mut self.checks.waivers) {
            let ids = self.actors.iter().map(|actor| &actor.id);
            for id in ids.filter(|&id| *id != chosen && waiver.is_of(id)) {
                self.checks.waivers.push(Waiver { actor: Some(id.clone()), ..waiver.clone() });
            }
        }
    }

    pub(crate) fn with_chosen_actor_alone(mut self) -> Self {
        let actor = self.actor().clone();
        self.props.retain(|prop| prop.is_of(&actor.id));
        self.checks.waivers.retain(|waiver| waiver.is_of(&actor.id));
        (self.actors, self.actor, self.side_by_side) = (vec![actor], None, false);
        self
    }

    /// The chosen actor alone, without what standing side by side has given it.
    pub(crate) fn out_of_the_row(&self) -> Self {
        let mut alone = self.clone().with_chosen_actor_alone();
        let actor = alone.actor_mut();
        (actor.id, actor.placement) = Default::default();
        alone.props.iter_mut().for_each(|prop| prop.actor = None);
        alone.checks.waivers.iter_mut().for_each(|waiver| waiver.actor = None);
        alone.fps = None;
        alone
    }

    /// Without the chosen actor and the props that are its alone.
    pub fn without_actor(mut self) -> Result<Self, Error> {
        if self.actors.len() == 1 {
            return Err(Failure::OnlyActor.into());
        }
        let index = self.chosen();
        let gone = Some(self.actors.remove(index).id);
        self.props.retain(|prop| prop.actor != gone);
        self.checks.waivers.retain(|waiver| waiver.actor != gone);
        self.choose_index(index.saturating_sub(1));
        self.checks.loops = None;
        Ok(self.without_unused_inputs())
    }
}
