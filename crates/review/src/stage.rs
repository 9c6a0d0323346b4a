//! Puts the take, the character and the props in one world, and binds the correctors to them.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DQuat, DVec3};
use stillpoint_motion::{Capsule, Clip, Pose, Rate, Retarget, Role, Transform};
use stillpoint_solver::{
    Avoid, CannotBind, Contacts, Corrector, Grip, Plant, Player, Root, Stack, Swivel, Take,
};

use crate::{
    Error, Setup,
    cast::Rig,
    engine::Engine,
    setup::{Correctors, Placement, Prop, PropSpace},
};

/// Over 18 hours at 60 fps. A file that claims more has a broken key time.
const MOST_FRAMES: u64 = 4_000_000;

impl Placement {
    pub(crate) fn origin(self) -> DVec3 {
        DVec3::new(self.x_m, 0.0, self.z_m)
    }

    pub(crate) fn world_from_model(self, rig: &Rig) -> Transform {
        let faces_back =
            rig.source.model.declared.as_ref().is_some_and(|declared| declared.faces_back);
        let yaw_deg = self.yaw_deg + if faces_back { 180.0 } else { 0.0 };
        let (in_metres, yaw) =
            (rig.space.world_from_model(), DQuat::from_rotation_y(yaw_deg.to_radians()));
        Transform {
            translation: self.origin() + in_metres.translation,
            rotation: yaw * in_metres.rotation,
            ..in_metres
        }
    }

    pub(crate) fn rest_pose(self, rig: &Rig) -> Pose {
        Pose::rest(&rig.source.model.skeleton, self.world_from_model(rig))
    }
}

/// A player on frame 0, and what its correctors are bound to.
pub(crate) fn start(
    setup: &Setup,
    source: &Rig,
    character: Option<&Rig>,
    engine: &mut Engine,
    (clip, rate): (&Arc<Clip>, Rate),
    labelled: Option<Contacts>,
    warnings: &mut Vec<String>,
) -> Result<(Player, stillpoint_solver::Rig), Error> {
    let (actor, name) = (setup.actor(), &source.source.name);
    check_overrides(setup).map_err(|(index, cause)| {
        Error::at(name, format!("contacts.overrides[{index}] of its setup"), cause)
    })?;
    let mut take = Take::new(clip.clone(), rate, actor.placement.rest_pose(source));
    if take.last_frame() >= MOST_FRAMES {
        return Err(Error::Unusable(format!(
            "{name}: at {rate} fps the take's {:.3e} s run past the limit of {MOST_FRAMES} frames",
            clip.duration_s()
        )));
    }
    if let Some(character) = character {
        let retarget = Retarget::new(source.humanoid()?, character.humanoid()?);
        take = take.retargeted(
            retarget,
            actor.placement.rest_pose(character),
            actor.placement.origin(),
        );
    }

    let played = character.unwrap_or(source);
    let (take, recorded) = engine.bind(take, played, actor.placement, warnings)?;

    let world_from_take = actor.placement.world_from_model(source).to_affine();
    let place = |prop: &Prop| {
        let end = |end: [f64; 3]| match prop.space {
            PropSpace::World => end.into(),
            PropSpace::Take => take.retargeted_point(world_from_take.transform_point3(end.into())),
        };
        Capsule { ends: [prop.from, prop.to].map(end), radius_m: prop.radius_m }
    };
    let rig = stillpoint_solver::Rig::new(
        played.body.as_ref(),
        &played.source.model.parts,
        setup.props.iter().map(place).collect(),
    );
    let label = || Some(Contacts::label(&take, source.body.as_ref()?, &rig, &actor.contacts));
    let contacts = labelled.or_else(label).unwrap_or_default();

    let own = engine.against.is_none().then(|| Binder::of(&actor.correctors, &rig));
    let Binder { mut stack, refusals } = own.unwrap_or_default();
    recorded.into_iter().for_each(|recorded| stack.push(recorded));
    let refusal = |(reason, names): (String, Vec<&str>)| {
        format!(
            "{}: {reason}, so these correctors do not run: {}",
            played.source.name,
            names.join(", ")
        )
    };
    warnings.extend(refusals.into_iter().map(refusal));
    Ok((Player::new(take, contacts, stack), rig))
}

/// An error is an override's index and what is wrong with it.
fn check_overrides(setup: &Setup) -> Result<(), (usize, &'static str)> {
    setup.actor().contacts.overrides.iter().enumerate().try_for_each(|(index, edit)| {
        match edit.joint {
            _ if edit.end < edit.start => Err((index, "it ends before it starts")),
            Role::LeftHand | Role::RightHand if edit.contact && setup.props.is_empty() => {
                Err((index, "a hand needs a prop to hold"))
            }
            Role::LeftHand | Role::RightHand | Role::LeftFoot | Role::RightFoot => Ok(()),
            _ => Err((index, "its joint must be leftFoot, rightFoot, leftHand or rightHand")),
        }
    })
}

#[derive(Default)]
pub(crate) struct Binder {
    pub(crate) stack: Stack,
    /// The correctors that could not be bound, by reason.
    refusals: BTreeMap<String, Vec<&'static str>>,
}

impl Binder {
    pub(crate) fn of(
        Correctors { root, avoid, plant, grip, swivel }: &Correctors,
        rig: &stillpoint_solver::Rig,
    ) -> Self {
        let mut binder = Self::default();
        binder.add("root", root.enabled, Root::bind(root, rig));
        binder.add("avoid", avoid.enabled, Avoid::bind(avoid, rig));
        binder.add("plant", plant.enabled, Plant::bind(plant, rig));
        binder.add("grip", grip.enabled, Grip::bind(grip, rig));
        binder.add("swivel", swivel.enabled, Swivel::bind(swivel, rig));
        binder
    }

    fn add(
        &mut self,
        name: &'static str,
        enabled: bool,
        bound: Result<impl Corrector + 'static, CannotBind>,
    ) {
        match bound {
            _ if !enabled => {}
            Ok(corrector) => self.stack.push(corrector),
            Err(reason) => self.refusals.entry(reason.to_string()).or_default().push(name),
        }
    }
}
