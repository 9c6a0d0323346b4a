//! Puts takes in a row on one clock, to compare samples or models.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Role,
    math::{Turn, horizontal},
};

use super::{Session, Workspace};
use crate::document::{
    Error, Failure, Setup, TakeId,
    setup::{Placement, Prop, PropSpace},
};

/// Between neighbours, for an adult.
const SPACING_M: f64 = 1.8;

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

    /// The placement in which its take starts at `x_m`, facing +Z.
    fn starting_at(&self, x_m: f64) -> Placement {
        let (own, ghost) = (self.setup().actor().placement, &self.player().layers().ghost);
        let Some((body, hips)) = self.body().zip(self.played().roles.get(Role::Hips)) else {
            return Placement { x_m, ..own };
        };
        let left = ghost.rotation(hips) * body.joint_from_body(Role::Hips) * DVec3::X;
        let yaw = libm::atan2(left.z, left.x);
        let start = DQuat::about_y(yaw) * horizontal(ghost.position(hips) - own.origin());
        let to_mm = |value: f64| (value * 1000.0).round() / 1000.0;
        Placement {
            x_m: to_mm(x_m - start.x),
            z_m: to_mm(-start.z),
            yaw_deg: to_mm(own.yaw_deg + yaw.to_degrees()),
        }
    }
}

impl Workspace {
    /// One actor for each of `takes`, with its own corrections. Each is named by its clip, which a model names by its prompt.
    pub fn side_by_side(&self, takes: &[TakeId]) -> Result<Setup, Error> {
        if takes.len() > Setup::MOST_ACTORS {
            return Err(Failure::TooManyActors { most: Setup::MOST_ACTORS }.into());
        }
        let (mut setups, mut x_m) = (Vec::new(), 0.0);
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
            actor.placement = session.starting_at(x_m);
            x_m += SPACING_M * session.body().map_or(1.0, |body| body.bulk());
            setups.push(setup);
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
}
