//! Puts takes in a row on one clock, to compare samples or models.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Role,
    math::{Turn, horizontal},
};

use super::{Session, Workspace};
use crate::document::{
    Error, Failure, Scope, Setup, TakeId,
    setup::{Placement, Prop, PropSpace},
};

/// Between neighbours, for an adult.
const SPACING_M: f64 = 1.8;
/// A take is given room for its way to the side, up to this.
const MOST_REACH_M: f64 = 2.5;
/// How many places along that way are looked at.
const STEPS: u64 = 32;

impl Session {
    /// `setup`, with the props that stand in the world going wherever the take is placed.
    fn with_props_in_take_space(&self, mut setup: Setup) -> Setup {
        let stands = |prop: &&mut Prop| prop.space == PropSpace::World && prop.joint.is_none();
        for prop in setup.props.iter_mut().filter(stands) {
            [prop.from, prop.to] =
                [prop.from, prop.to].map(|end| self.in_take_space(end.into()).into());
            prop.space = PropSpace::Take;
        }
        setup
    }

    /// The placement in which its take starts on the origin, facing +Z, and how far it then goes to either side.
    fn lane(&self) -> (Placement, [f64; 2]) {
        let (own, ghost) = (self.setup().actor().placement, &self.player().layers().ghost);
        let Some((body, hips)) = self.body().zip(self.played().roles.get(Role::Hips)) else {
            return (own, [0.0; 2]);
        };
        let left = ghost.rotation(hips) * body.joint_from_body(Role::Hips) * DVec3::X;
        let yaw = libm::atan2(left.z, left.x);
        let start = DQuat::about_y(yaw) * horizontal(ghost.position(hips) - own.origin());
        let source_hips = self.actor().take.roles.get(Role::Hips).unwrap_or_default();
        let at = |step: u64| {
            self.player().source_at(self.last_frame() * step / STEPS).position(source_hips)
        };
        let aside = |step| (DQuat::about_y(yaw) * (at(step) - at(0))).x * self.retarget_scale();
        let reach =
            (1..=STEPS).map(aside).fold([0.0, 0.0], |[low, high], x| [x.min(low), x.max(high)]);
        (
            Placement { x_m: -start.x, z_m: -start.z, yaw_deg: own.yaw_deg + yaw.to_degrees() },
            reach.map(|x: f64| x.abs().min(MOST_REACH_M)),
        )
    }
}

impl Workspace {
    /// One actor for each of `takes`, with its own corrections. Each is named by its clip, which a model names by its prompt.
    pub fn side_by_side(&self, takes: &[TakeId]) -> Result<Setup, Error> {
        if takes.len() > Setup::MOST_ACTORS {
            return Err(Failure::TooManyActors { most: Setup::MOST_ACTORS }.into());
        }
        let (mut setups, mut paces, mut x_m) = (Vec::new(), Vec::new(), 0.0);
        for take in takes {
            let asked = self.setup_alone(take)?;
            let session = Session::open(&asked, &self.host)?;
            let mut setup = session.with_props_in_take_space(session.pinned(asked));
            let (name, actor) = (session.actor().clip.name.as_deref(), setup.actor_mut());
            let is_of_one_file = takes.iter().all(|other| other.file == take.file);
            actor.id = match name.filter(|name| !name.trim().is_empty()) {
                Some(name) if is_of_one_file => name.into(),
                Some(name) => format!("{name} ({})", take.file.name),
                None if session.actor().clips.edited.len() > 1 => {
                    format!("{}: clip {}", take.file.name, take.clip)
                }
                None => take.file.name.clone(),
            };
            let (start, [right_m, left_m]) = session.lane();
            x_m += if setups.is_empty() { 0.0 } else { right_m };
            let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
            actor.placement = Placement {
                x_m: rounded(x_m + start.x_m),
                z_m: rounded(start.z_m),
                yaw_deg: rounded(start.yaw_deg),
            };
            x_m += left_m + SPACING_M * session.body().map_or(1.0, |body| body.bulk());
            paces.push((
                session.actor().clip_rate(),
                session.actor().take.source.model.lacks_rate(),
            ));
            setups.push(setup);
        }
        let fastest = paces.iter().map(|(rate, _)| rate.fps()).fold(0.0, f64::max);
        for (setup, (rate, lacks_rate)) in setups.iter_mut().zip(paces) {
            setup.actor_mut().take.fps = (lacks_rate && rate.fps() < fastest).then_some(rate);
            // The clock is that of the fastest.
            setup.fps.take_if(|_| !lacks_rate);
        }
        // The repetitions of one prompt are told apart by their clips' indices.
        let ids = Vec::from_iter(setups.iter().map(|own| own.actor_id().to_owned()));
        for (setup, take) in setups.iter_mut().zip(takes) {
            if ids.iter().filter(|id| *id == setup.actor_id()).count() > 1 {
                setup.actor_mut().id = format!("{}: {}", take.clip, setup.actor_id());
            }
        }
        Ok(setups.into_iter().reduce(Setup::beside).unwrap_or_else(|| self.base.clone()))
    }

    /// As [`Self::record`]. The edit goes to the chosen actor's own take, and the row itself is not kept.
    pub(super) fn record_in_comparison(
        &mut self,
        take: TakeId,
        before: &Setup,
        after: Setup,
    ) -> Result<(TakeId, Setup), Error> {
        use Scope::{Character, Clip, File, Solver, Take};
        let own = self.take_of(&after)?;
        if after.actors.len() == 1 {
            return Ok((own.clone(), self.setup_for(&own)?));
        }
        if before.chosen() == after.chosen() && self.take_of(before)? == own {
            let [mut was, is] = [before, &after].map(Setup::out_of_the_row);
            // Frames that were set on this clock keep their moments only while the take's own pace is known.
            let frames = |setup: &Setup| {
                let actor = setup.actor();
                (
                    actor.take.repairs.clone(),
                    actor.contacts.overrides.clone(),
                    setup.checks.waivers.clone(),
                )
            };
            if frames(&was) != frames(&is) {
                was.actor_mut().take.fps = None;
            }
            self.file_differences(&own, [&was, &is], &[File, Character, Clip, Take, Solver]);
            if self.character_of(before) != self.character_of(&after) {
                self.file_character(&own, &after);
            }
        }
        Ok((take, after))
    }
}
