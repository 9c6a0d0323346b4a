use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stillpoint_motion::{Capsule, Rate};
use stillpoint_solver::Contacts;

use crate::document::{Input, json, setup::ActorSetup, sha256};

/// The contacts of a review's actors. Labelling them is the slow part of opening one, so a review
/// that is given another's labels does it again only for what has changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Labels(pub(crate) BTreeMap<String, Contacts>);

/// From all that an actor's contacts depend on.
pub(crate) fn key_of(
    actor: &ActorSetup,
    inputs: &[Input],
    (props, carried): (&[Capsule], &[(usize, Capsule)]),
    rate: Rate,
) -> String {
    let ActorSetup { id, correctors, weights, .. } = ActorSetup::default();
    let actor = ActorSetup { id, correctors, weights, ..actor.clone() };
    let inputs = Vec::from_iter(inputs.iter().map(|input| &input.sha256));
    let props = props
        .iter()
        .map(|prop| (None, prop))
        .chain(carried.iter().map(|(node, prop)| (Some(node), prop)));
    let props = Vec::from_iter(props.map(|(node, prop)| (node, prop.ends, prop.radius_m)));
    sha256(json::to_value(&(actor, inputs, props, rate)).to_string().as_bytes())
}
