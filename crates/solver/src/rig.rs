use std::sync::Arc;

use stillpoint_motion::{Body, Capsule, Hull, Part, Role, Skeleton};

use crate::CannotBind;

/// What a corrector binds to: the character, and the props round it.
pub struct Rig {
    humanoid: Option<(Body, Hull)>,
    skeleton: Option<Arc<Skeleton>>,
    pub(crate) parts: Vec<Part>,
    pub props: Vec<Capsule>,
    /// Each is from a node, along its own axes.
    pub(crate) carried: Vec<(usize, Capsule)>,
}

impl Rig {
    /// `body` is none for a character that is no humanoid. `parts` is its mesh, if it has one.
    pub fn new(body: Option<&Body>, parts: &[Part], props: Vec<Capsule>) -> Self {
        Self {
            humanoid: body.map(|body| (body.clone(), Hull::fit(body, parts))),
            skeleton: body.map(|body| body.t_pose().skeleton().clone()),
            parts: parts.to_vec(),
            props,
            carried: Vec::new(),
        }
    }

    /// For a character that is no humanoid, whose skeleton [`Self::new`] is not given.
    #[doc(hidden)]
    pub fn with_skeleton(self, skeleton: &Arc<Skeleton>) -> Self {
        Self { skeleton: Some(skeleton.clone()), ..self }
    }

    /// With props that ride on nodes, each given from its node and along that node's own axes.
    #[doc(hidden)]
    pub fn carrying(self, carried: Vec<(usize, Capsule)>) -> Self {
        Self { carried, ..self }
    }

    /// Of any character, humanoid or not.
    pub fn skeleton(&self) -> Result<&Skeleton, CannotBind> {
        self.skeleton.as_deref().ok_or_else(|| CannotBind("the rig has no skeleton".into()))
    }

    /// The first node that its file calls `name`.
    pub fn node_named(&self, name: &str) -> Result<usize, CannotBind> {
        let found =
            self.skeleton()?.nodes().iter().position(|node| node.name.as_deref() == Some(name));
        found.ok_or_else(|| CannotBind(format!("the rig has no joint `{name}`")))
    }

    fn humanoid(&self) -> Result<&(Body, Hull), CannotBind> {
        self.humanoid.as_ref().ok_or_else(|| CannotBind("the rig is no humanoid".into()))
    }

    pub fn body(&self) -> Result<&Body, CannotBind> {
        self.humanoid().map(|(body, _)| body)
    }

    pub fn hull(&self) -> Result<&Hull, CannotBind> {
        self.humanoid().map(|(_, hull)| hull)
    }

    pub fn node(&self, role: Role) -> Result<usize, CannotBind> {
        self.body()?.roles().get(role).ok_or_else(|| CannotBind::missing(role))
    }
}
