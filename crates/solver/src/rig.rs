use std::sync::Arc;

use stillpoint_motion::{Body, Capsule, Flesh, Hull, Part, Physique, Role, Skeleton};

use crate::CannotBind;

/// What a corrector binds to: the character, and the props round it.
pub struct Rig {
    humanoid: Option<Arc<Physique>>,
    skeleton: Option<Arc<Skeleton>>,
    pub(crate) parts: Vec<Part>,
    pub props: Vec<Capsule>,
    /// Each is from a node, along its own axes.
    pub(crate) carried: Vec<(usize, Capsule)>,
}

impl Rig {
    /// `body` is none for a character that is no humanoid. `parts` is its mesh, if it has one.
    pub fn new(body: Option<&Body>, parts: &[Part], props: Vec<Capsule>) -> Self {
        Self::of(body.map(|body| Arc::new(Physique::new(body.clone(), parts))), parts, props)
    }

    /// As [`Self::new`], for a body that may have been fitted before.
    #[doc(hidden)]
    pub fn of(humanoid: Option<Arc<Physique>>, parts: &[Part], props: Vec<Capsule>) -> Self {
        Self {
            skeleton: humanoid.as_ref().map(|own| own.body().t_pose().skeleton().clone()),
            humanoid,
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

    fn humanoid(&self) -> Result<&Physique, CannotBind> {
        self.humanoid.as_deref().ok_or_else(|| CannotBind("the rig is no humanoid".into()))
    }

    pub fn body(&self) -> Result<&Body, CannotBind> {
        self.humanoid().map(Physique::body)
    }

    pub fn hull(&self) -> Result<&Hull, CannotBind> {
        self.humanoid().map(Physique::hull)
    }

    pub(crate) fn flesh(&self) -> Result<&Flesh, CannotBind> {
        self.humanoid().map(Physique::flesh)
    }

    pub fn node(&self, role: Role) -> Result<usize, CannotBind> {
        self.body()?.roles().get(role).ok_or_else(|| CannotBind::missing(role))
    }
}
