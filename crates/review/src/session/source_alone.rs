//! A take's source, without the contacts that solving it must wait for.

use stillpoint_solver::Take;

use super::{Actor, LoadedRig, Loader};
use crate::document::{Failure, Host, Setup};

/// The rig and the take of a lone actor that plays a plain clip. Any other setup has no source until it is bound.
pub(crate) fn source_alone(
    asked: &Setup,
    host: &dyn Host,
) -> Result<Option<(LoadedRig, Take)>, Failure> {
    let ([actor], false) = (&asked.actors[..], asked.plays_module()) else { return Ok(None) };
    let (mut settled, mut loader) = (actor.clone(), Loader::new(host, &asked.inputs));
    let actor = Actor::load(asked, &mut settled, &mut loader)?;
    let take = actor.own_take(&settled, asked.fps.unwrap_or(actor.own_rate()))?;
    Ok(take.run().is_none().then_some((actor.take, take)))
}
