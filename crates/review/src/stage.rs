//! Puts the take, the character and the props in one world, and binds the correctors to them.

use std::{collections::BTreeMap, slice};

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    ClipId, Keys, Limb, Pose, Rate, Retarget, Role, Run, Side, Start, Transform, Tree, TreeState,
    math::Turn,
};
use stillpoint_solver::{
    Act, Avoid, CannotBind, Contacts, Corrector, Faded, Grip, Hand, Plant, Root, RunKind, Stack,
    Swivel, Take,
};

use crate::{
    Error, Labels, Setup,
    cast::Rig,
    labels,
    member::Member,
    setup::{Actor, CorrectorName, Correctors, Placement, Playback, TakeKind, Weights},
};

const USUAL_TREE_S: f64 = 20.0;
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
        let (in_metres, yaw) = (rig.space.world_from_model(), DQuat::about_y(yaw_deg.to_radians()));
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

impl Member {
    /// What a player needs of this actor, with the key of its contacts among a review's labels.
    pub(crate) fn bind(
        &mut self,
        setup: &Setup,
        actor: &Actor,
        rate: Rate,
        known: &Labels,
        warnings: &mut Vec<String>,
    ) -> Result<(Act, String), Error> {
        let mut take = self.own_take(actor, rate)?;
        if take.last_frame() >= MOST_FRAMES {
            return Err(Error::Unusable(format!(
                "{}: at {rate} fps the take's {:.3e} s run past the limit of {MOST_FRAMES} frames",
                self.take.source.name,
                rate.seconds_at(take.last_frame()).max(self.clip.duration_s())
            )));
        }
        if let Some(character) = &self.character {
            let retarget = Retarget::new(self.take.humanoid()?, character.humanoid()?);
            take = take.retargeted(
                retarget,
                actor.placement.rest_pose(character),
                actor.placement.origin(),
            );
        }
        let played = self.character.as_ref().unwrap_or(&self.take);
        let (take, recorded) =
            self.engine.bind(take.focused_on(&played.roles), played, actor.placement, warnings)?;

        let props = self.place_props(&setup.props, actor, &take, warnings);
        let (source, played) = (&self.take.source, self.played());
        check_overrides(actor, !props.is_empty()).map_err(|(index, cause)| {
            source.error_at(actor, &format!("contacts.overrides[{index}]"), cause)
        })?;
        let key = labels::key_of(actor, setup.inputs(), &props, rate);
        let rig =
            stillpoint_solver::Rig::new(played.body.as_ref(), &played.source.model.parts, props);
        let label =
            || Some(Contacts::label(&take, self.take.body.as_ref()?, &rig, &actor.contacts));
        let contacts = known.0.get(&key).cloned().or_else(label).unwrap_or_default();

        let own = self
            .engine
            .against
            .is_none()
            .then(|| Binder::of(&actor.correctors, &actor.weights, &rig));
        let own = own
            .transpose()
            .map_err(|(name, cause)| source.error_at(actor, &format!("weights.{name}"), cause))?;
        let Binder { mut stack, mut refusals } = own.unwrap_or_default();
        // Most captures have no fingers, which is worth a word only where a hand should close.
        let (hand, grips) =
            (&actor.correctors.hand, Side::BOTH.map(|side| contacts.of(Limb::Arm, side)));
        if hand.left.blend + hand.right.blend == 0.0 && grips.iter().all(|own| own.is_empty()) {
            refusals.remove(Hand::NO_MEANS);
        }
        recorded.into_iter().for_each(|recorded| stack.push(recorded));
        warnings.extend(refusals.into_iter().map(|(reason, names)| {
            let (file, names) = (&played.source.name, names.join(", "));
            format!("{file}: {reason}, so these correctors do not run: {names}")
        }));
        self.stage = rig;
        Ok((Act { name: actor.id.clone(), take, contacts, stack }, key))
    }

    /// On its own skeleton: a plain clip, a clip under playback settings, or a tree.
    fn own_take(&self, actor: &Actor, rate: Rate) -> Result<Take, Error> {
        let (source, rest) = (&self.take.source, actor.placement.rest_pose(&self.take));
        let hips = self.take.body.as_ref().and_then(|body| body.roles().get(Role::Hips));
        let asked_frames = actor.take.duration_s.map(|duration_s| rate.frames_in(duration_s));
        if actor.take.kind == TakeKind::Tree {
            let tree = actor.take.tree.as_ref();
            let tree = tree.ok_or_else(|| {
                source.error_at(actor, "take.tree", "its kind is `tree`, but it has none")
            })?;
            let run = Run::new(
                tree,
                &self.clips.edited,
                rate,
                rest.clone(),
                Start { time_s: None, hips },
            )
            .map_err(|error| {
                source.error_at(actor, &format!("take.tree.{}", error.path), error.cause)
            })?;
            let last_frame = asked_frames.unwrap_or(rate.frames_in(USUAL_TREE_S));
            return Ok(Take::of_run(run, RunKind::Tree, rate, rest, last_frame));
        }

        let playback = actor.playback.clone().unwrap_or_default();
        if playback.is_plain() && asked_frames.is_none() {
            return Ok(Take::new(self.clip.clone(), rate, rest));
        }
        let Playback { time, speed, loops, laps, .. } = playback;
        let duration_s = self.duration_of(self.clip_index.map(ClipId)).max(self.clip.duration_s());
        // The end may be typed as it is shown, rounded.
        if time > duration_s + 1e-4 {
            let cause =
                format!("{time} s is out of range: the clip runs from 0 to {duration_s:.4} s");
            return Err(source.error_at(actor, "playback.time", cause));
        }
        let clips = if self.clip_index.is_some() {
            &self.clips.edited
        } else {
            slice::from_ref(&self.clip)
        };
        let clip = Some(ClipId(self.clip_index.unwrap_or(0)));
        let state = TreeState { name: "clip".into(), clip, blend: None, speed, loops };
        // A humanoid walks on from lap to lap. Anything else starts each lap afresh.
        let tree =
            Tree { states: vec![state], root_motion: loops && hips.is_some(), ..Tree::default() };
        let run = Run::new(&tree, clips, rate, rest.clone(), Start { time_s: Some(time), hips })
            .map_err(|error| source.error_at(actor, "playback", error.cause))?;
        let last_frame = asked_frames.unwrap_or_else(|| run.frames_for(laps));
        Ok(Take::of_run(run, RunKind::Playback, rate, rest, last_frame))
    }
}

/// An error is an override's index and what is wrong with it.
fn check_overrides(actor: &Actor, has_props: bool) -> Result<(), (usize, &'static str)> {
    actor.contacts.overrides.iter().enumerate().try_for_each(|(index, edit)| match edit.joint {
        _ if edit.end < edit.start => Err((index, "it ends before it starts")),
        Role::LeftHand | Role::RightHand if edit.contact && !has_props => {
            Err((index, "a hand needs a prop to hold"))
        }
        Role::LeftHand | Role::RightHand | Role::LeftFoot | Role::RightFoot => Ok(()),
        _ => Err((index, "its joint must be leftFoot, rightFoot, leftHand or rightHand")),
    })
}

#[derive(Default)]
pub(crate) struct Binder {
    pub(crate) stack: Stack,
    /// The correctors that could not be bound, by reason.
    refusals: BTreeMap<String, Vec<&'static str>>,
}

/// A corrector's name, and what is wrong with the keys of its weight.
type BadWeight = (&'static str, String);

impl Binder {
    pub(crate) fn of(
        Correctors { root, avoid, plant, grip, swivel, hand }: &Correctors,
        weights: &Weights,
        rig: &stillpoint_solver::Rig,
    ) -> Result<Self, BadWeight> {
        let mut binder = Self::default();
        binder.add(CorrectorName::Root, root.enabled, weights, Root::bind(root, rig))?;
        binder.add(CorrectorName::Avoid, avoid.enabled, weights, Avoid::bind(avoid, rig))?;
        binder.add(CorrectorName::Plant, plant.enabled, weights, Plant::bind(plant, rig))?;
        binder.add(CorrectorName::Grip, grip.enabled, weights, Grip::bind(grip, rig))?;
        binder.add(CorrectorName::Swivel, swivel.enabled, weights, Swivel::bind(swivel, rig))?;
        binder.add(CorrectorName::Hand, hand.enabled, weights, Hand::bind(hand, rig))?;
        Ok(binder)
    }

    fn add(
        &mut self,
        which: CorrectorName,
        enabled: bool,
        weights: &Weights,
        bound: Result<impl Corrector + 'static, CannotBind>,
    ) -> Result<(), BadWeight> {
        let name = Correctors::NAMES[which as usize];
        let curve = |keys: &Vec<_>| {
            Keys::new(keys.clone(), 1, false)?.to_curve().map_err(|error| error.to_string())
        };
        match (bound, weights.get(&which).map(curve).transpose().map_err(|cause| (name, cause))?) {
            _ if !enabled => {}
            (Ok(corrector), None) => self.stack.push(corrector),
            (Ok(corrector), Some(weight)) => self.stack.push(Faded::new(corrector, weight)),
            (Err(reason), _) => self.refusals.entry(reason.to_string()).or_default().push(name),
        }
        Ok(())
    }
}
