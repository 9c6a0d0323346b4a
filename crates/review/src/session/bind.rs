//! Puts the take, the character and the props in one world, and binds the correctors to them.

use std::slice;

use glam::DQuat;
use stillpoint_motion::{
    ClipId, Pose, Rate, Role, Run, Start, Transform, Tree, TreeState, math::Turn,
};
use stillpoint_solver::{BoundActor, Contacts, Repairing, Rig, RunKind, Take};

use super::{Actor, Labels, LoadedRig, labels, passes::Passes};
use crate::document::{
    BadValue, Failure, Setup,
    setup::{ActorSetup, Placement, Playback, TakeKind},
};

const USUAL_TREE_S: f64 = 20.0;
/// Over 18 hours at 60 fps. A file that claims more has a broken key time.
pub(super) const MOST_FRAMES: u64 = 4_000_000;

impl Placement {
    pub(crate) fn world_from_model(self, rig: &LoadedRig) -> Transform {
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

    pub(crate) fn rest_pose(self, rig: &LoadedRig) -> Pose {
        Pose::rest(&rig.source.model.skeleton, self.world_from_model(rig))
    }
}

impl Actor {
    /// What a player needs of this actor, with the key of its contacts among a review's labels.
    pub(crate) fn bind(
        &mut self,
        setup: &Setup,
        actor: &ActorSetup,
        rate: Rate,
        known: &Labels,
        warnings: &mut Vec<String>,
    ) -> Result<(BoundActor, String), Failure> {
        let mut take = self.own_take(actor, rate)?;
        if take.last_frame() >= MOST_FRAMES {
            let duration_s = rate.seconds_at(take.last_frame()).max(self.clip.duration_s());
            return Err(
                Failure::TooLong { rate, duration_s, most: MOST_FRAMES }.of(&self.take.source.name)
            );
        }
        if let Some((character, retarget)) = self.character.as_ref().zip(self.retarget.clone()) {
            take = take.retargeted(
                retarget,
                actor.placement.rest_pose(character),
                actor.placement.origin(),
            );
        }
        let played = self.character.as_ref().unwrap_or(&self.take);
        let (take, recorded) = self.recordings.bind(
            take.focused_on(&played.roles),
            played,
            actor.placement,
            warnings,
        )?;

        let own_stack = self.module.as_mut().map(|own| own.bind(&take, &played.figure_joints()));

        let props = self.place_props(&setup.props, actor, &take, warnings);
        let (source, played) = (&self.take.source, self.played());
        check_overrides(actor).map_err(|bad| source.error_at(actor, bad))?;
        let carried = Vec::from_iter(self.carried.iter().map(|prop| (prop.node, prop.shape)));
        let key = labels::key_of(actor, setup.inputs(), (&props, &carried), rate);
        let rig = Rig::of(played.physique.clone(), &played.source.model.parts, props)
            .with_skeleton(&played.source.model.skeleton)
            .carrying(carried);
        let repaired = self.bind_repairs(&take, actor, warnings)?;
        let labelled = repaired.as_ref().unwrap_or(&take);
        let label =
            || Some(Contacts::label(labelled, self.take.body.as_ref()?, &rig, &actor.contacts));
        let contacts = known.0.get(&key).cloned().or_else(label).unwrap_or_default();

        let Passes { mut stack, refusals } = match own_stack {
            Some(stack) => Passes { stack, ..Passes::default() },
            None if self.recordings.output().is_some() => Passes::default(),
            None => Passes::bind(actor, &setup.registry, &rig, &contacts)
                .map_err(|bad| source.error_at(actor, bad))?,
        };
        if let Some(repaired) = repaired {
            stack = stack.after_repairs(Repairing::new(repaired));
        }
        recorded.push_onto(&mut stack);
        warnings.extend(refusals.into_iter().map(|(reason, names)| {
            let (file, names) = (&played.source.name, names.join(", "));
            format!("{file}: {reason}, so these correctors do not run: {names}")
        }));
        (self.solver_rig, self.bound_passes) = (rig, stack.channels_by_pass().count());
        Ok((BoundActor { name: actor.id.clone(), take, contacts, stack }, key))
    }

    /// On its own skeleton: a plain clip, a clip under playback settings, or a tree.
    pub(super) fn own_take(&self, actor: &ActorSetup, rate: Rate) -> Result<Take, Failure> {
        let (source, rest) = (&self.take.source, actor.placement.rest_pose(&self.take));
        let hips = self.take.body.as_ref().and_then(|body| body.roles().get(Role::Hips));
        let asked_frames = actor.take.duration_s.map(|duration_s| rate.frames_in(duration_s));
        if actor.take.kind == TakeKind::Tree {
            let tree = actor.take.tree.as_ref();
            let tree = tree.ok_or_else(|| {
                source.error_at(
                    actor,
                    BadValue::new("take.tree", "its kind is `tree`, but it has none"),
                )
            })?;
            let run = Run::new(
                tree,
                &self.clips.edited,
                rate,
                rest.clone(),
                Start { time_s: None, hips },
            )
            .map_err(|error| {
                source.error_at(
                    actor,
                    BadValue::new(format!("take.tree.{}", error.path), error.cause),
                )
            })?;
            let last_frame = asked_frames.unwrap_or(rate.frames_in(USUAL_TREE_S));
            return Ok(Take::of_run(run, RunKind::Tree, rate, rest, last_frame));
        }

        let playback = actor.playback.clone().unwrap_or_default();
        if playback.is_plain() && asked_frames.is_none() || self.module.is_some() {
            return Ok(Take::new(self.clip.clone(), rate, rest));
        }
        let Playback { time, speed, loops, laps, .. } = playback;
        let duration_s = self.duration_of(self.clip_index.map(ClipId)).max(self.clip.duration_s());
        // The end may be typed as it is shown, rounded.
        if time > duration_s + 1e-4 {
            let cause =
                format!("{time} s is out of range: the clip runs from 0 to {duration_s:.4} s");
            return Err(source.error_at(actor, BadValue::new("playback.time", cause)));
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
            .map_err(|error| source.error_at(actor, BadValue::new("playback", error.cause)))?;
        let last_frame = asked_frames.unwrap_or_else(|| run.frames_for(laps));
        Ok(Take::of_run(run, RunKind::Playback, rate, rest, last_frame))
    }
}

fn check_overrides(actor: &ActorSetup) -> Result<(), BadValue> {
    let bad = |index, cause| BadValue::new(format!("contacts.overrides[{index}]"), cause);
    actor.contacts.overrides.iter().enumerate().try_for_each(|(index, edit)| match edit.joint {
        _ if edit.end < edit.start => Err(bad(index, "it ends before it starts")),
        Role::LeftHand | Role::RightHand | Role::LeftFoot | Role::RightFoot => Ok(()),
        _ => Err(bad(index, "its joint must be leftFoot, rightFoot, leftHand or rightHand")),
    })
}
