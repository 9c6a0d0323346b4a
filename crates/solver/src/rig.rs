use stillpoint_motion::{Body, Capsule, Hull, Part, Role};

use crate::CannotBind;

/// What a corrector binds to: the character, and the props round it.
pub struct Rig {
    humanoid: Option<(Body, Hull)>,
    pub(crate) parts: Vec<Part>,
    pub props: Vec<Capsule>,
}

impl Rig {
    /// `body` is none for a character that is no humanoid. `parts` is its mesh, if it has one.
    pub fn new(body: Option<&Body>, parts: &[Part], props: Vec<Capsule>) -> Self {
        Self {
            humanoid: body.map(|body| (body.clone(), Hull::fit(body, parts))),
            parts: parts.to_vec(),
            props,
        }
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
