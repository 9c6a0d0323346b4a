//! Places a setup's props for one actor: those that stand still, and those that a joint carries.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Capsule, Pose};
use stillpoint_solver::Take;

use super::Actor;
use crate::document::setup::{ActorSetup, Prop, PropSpace};

/// A prop that rides on a joint.
#[derive(Clone, Debug)]
pub(crate) struct Carried {
    /// Its place in the setup.
    pub(crate) index: usize,
    pub(crate) node: usize,
    /// From the joint, along its own axes.
    pub(super) shape: Capsule,
}

impl Carried {
    pub(crate) fn place(&self, pose: &Pose) -> Capsule {
        let place = |end: DVec3| pose.position(self.node) + pose.rotation(self.node) * end;
        Capsule { ends: self.shape.ends.map(place), ..self.shape }
    }
}

impl Actor {
    /// Returns those that stand still, in the world.
    pub(crate) fn place_props(
        &mut self,
        props: &[Prop],
        actor: &ActorSetup,
        take: &Take,
        warnings: &mut Vec<String>,
    ) -> Vec<Capsule> {
        let world_from_take = actor.placement.world_from_model(&self.take).to_affine();
        let mut standing = Vec::new();
        for (index, prop) in props.iter().enumerate().filter(|(_, prop)| prop.is_of(&actor.id)) {
            let shape = |place: &dyn Fn(DVec3) -> DVec3| Capsule {
                ends: [prop.from, prop.to].map(|end| place(end.into())),
                radius_m: prop.radius_m,
            };
            match prop.joint.as_deref().map(|joint| self.played().joint_named(joint)) {
                Some(Ok(node)) => {
                    // The body's axes are the same on every humanoid, where a joint's own are not.
                    let humanoid =
                        self.played().body.as_ref().zip(self.played().roles.role_of(node));
                    let axes =
                        humanoid.map_or(DQuat::IDENTITY, |(body, role)| body.joint_from_body(role));
                    self.carried.push(Carried { index, node, shape: shape(&|end| axes * end) });
                }
                Some(Err(error)) => warnings.push(format!("{error} So props[{index}] is left out")),
                None => {
                    self.prop_indices.push(index);
                    standing.push(shape(&|end| match prop.space {
                        PropSpace::World => end,
                        PropSpace::Take => {
                            take.retargeted_point(world_from_take.transform_point3(end))
                        }
                    }));
                }
            }
        }
        // Those of a module come after the setup's, in which they have no place.
        for (index, prop) in (props.len()..).zip(self.module.iter().flat_map(|own| &own.props)) {
            let place = |end| take.retargeted_point(world_from_take.transform_point3(end));
            self.prop_indices.push(index);
            standing.push(Capsule { ends: prop.ends.map(place), ..*prop });
        }
        standing
    }

    /// All of its props, with the character in `pose`.
    pub(crate) fn props_with(&self, pose: &Pose) -> impl Iterator<Item = Capsule> {
        self.solver_rig
            .props
            .iter()
            .copied()
            .chain(self.carried.iter().map(|prop| prop.place(pose)))
    }
}
