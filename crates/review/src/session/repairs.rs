//! Makes the repairs that an actor's setup lists, and plays its take again with others.

use stillpoint_solver::{BoundActor, Contacts, Player, Repair, Repaired, Repairing, Stack, Take};

use super::{Actor, Session, passes::Passes};
use crate::document::{BadValue, Failure, setup::ActorSetup};

impl Actor {
    /// Why no repair can run on `take`, if none can.
    pub(crate) fn bar_to_repairs(&self, take: &Take) -> Option<&'static str> {
        match (take.run(), self.recordings.output()) {
            _ if self.module.is_some() => Some("the take is a solver module"),
            (_, Some(_)) => Some("the solved layer is a recording"),
            (Some(_), _) => Some("the take plays through a tree or playback settings"),
            _ => None,
        }
    }

    /// `take`, with the repairs that `asked` has switched on. None where no repair can run.
    pub(crate) fn repaired(
        &self,
        take: &Take,
        asked: &ActorSetup,
    ) -> Result<Option<Repaired<'_>>, Failure> {
        if self.bar_to_repairs(take).is_some() {
            return Ok(None);
        }
        let first_frame = self.first_true_frame(take, &|frame| take.source_on(frame));
        let mut repaired = Repaired::new(
            take.clone(),
            self.take.body.as_ref(),
            first_frame,
            self.key_stride(take.rate()),
        );
        for (index, repair) in asked.take.enabled_repairs() {
            self.make_repair(&mut repaired, repair).map_err(|cause| {
                self.take
                    .source
                    .error_at(asked, BadValue::new(format!("take.repairs[{index}]"), cause))
            })?;
        }
        Ok(Some(repaired))
    }

    pub(crate) fn make_repair(
        &self,
        repaired: &mut Repaired,
        repair: &Repair,
    ) -> Result<(), String> {
        let node_of = |name: &str| {
            self.take.joint_named(name).map_err(|_| format!("the take has no joint {name}"))
        };
        let node = repair.joint.as_deref().map(node_of).transpose()?;
        Ok(repaired.add(&repair.at_rate(repaired.take().rate()), node)?)
    }

    /// The repaired take, where `asked` has repairs that run. Says which do not.
    pub(super) fn bind_repairs(
        &self,
        take: &Take,
        asked: &ActorSetup,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Take>, Failure> {
        if asked.take.enabled_repairs().next().is_none() {
            return Ok(None);
        }
        let (name, last) = (&self.take.source.name, take.last_frame());
        let Some(repaired) = self.repaired(take, asked)? else {
            let bar = self.bar_to_repairs(take);
            warnings.extend(bar.map(|bar| format!("{name}: {bar}, so its repairs do not run")));
            return Ok(None);
        };
        let late =
            asked.take.enabled_repairs().filter(|(_, own)| own.at_rate(take.rate()).start > last);
        warnings.extend(late.map(|(index, _)| {
            format!("{name}: take.repairs[{index}] starts after the last frame, {last}, so it does nothing")
        }));
        Ok(Some(repaired.take().clone()))
    }
}

impl Session {
    /// The same take and contacts, with the repairs of `repaired` and no corrector.
    pub(crate) fn player_repaired(&self, repaired: &Repaired) -> Player {
        self.player()
            .with_stack(Stack::default().after_repairs(Repairing::new(repaired.take().clone())))
    }

    /// The same take and repairs, with the contacts, correctors and weights of `asked`.
    pub(crate) fn player_under(
        &self,
        asked: &ActorSetup,
        repaired: Option<&Repaired>,
    ) -> Option<Player> {
        let (own, take, rig) = (self.actor(), self.player().take(), &self.actor().solver_rig);
        let labelled = repaired.map_or(take, Repaired::take);
        let contacts = match own
            .take
            .body
            .as_ref()
            .filter(|_| asked.contacts != self.setup().actor().contacts)
        {
            Some(body) => Contacts::label(labelled, body, rig, &asked.contacts),
            None => self.player().contacts().clone(),
        };
        let mut stack = Passes::bind(asked, &self.setup().registry, rig, &contacts).ok()?.stack;
        if let Some(repairing) = self.player().stack().repairing() {
            stack = stack.after_repairs(repairing.clone());
        }
        Some(Player::new(
            vec![BoundActor { name: asked.id.clone(), take: take.clone(), contacts, stack }],
            0,
        ))
    }
}
