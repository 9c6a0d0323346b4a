//! A body with the shapes that are fitted to its mesh. Fitting reads every vertex, so it is done once and shared.

use std::sync::OnceLock;

use super::{Body, Flesh, Hull};
use crate::Part;

/// Each shape is fitted when it is first needed.
#[derive(Debug)]
pub struct Physique {
    body: Body,
    parts: Vec<Part>,
    hull: OnceLock<Hull>,
    flesh: OnceLock<Flesh>,
}

impl Physique {
    /// `parts` is its mesh, if it has one.
    pub fn new(body: Body, parts: &[Part]) -> Self {
        Self { body, parts: parts.to_vec(), hull: OnceLock::new(), flesh: OnceLock::new() }
    }

    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn hull(&self) -> &Hull {
        self.hull.get_or_init(|| Hull::fit(&self.body, &self.parts))
    }

    pub fn flesh(&self) -> &Flesh {
        self.flesh.get_or_init(|| Flesh::fit(&self.body, &self.parts))
    }
}
